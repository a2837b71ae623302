/* SCF approximates the smooth field of which the particles are a sample, and no sum gives that. So
 * the error is estimated from two independent halves of them, A and B, at particles in neither:
 *
 *     noise^2      = |F_A - F_B|^2 / 4
 *     truncation^2 = (R_A - F_A) . (R_B - F_B)
 *
 * F is a candidate's field and R that of much higher orders. The halves' noise drops out of the
 * product. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/gravity_params.h"
#include "core/status.h"
#include "core/vec3.h"
#include "runner/difference.h"
#include "runner/fields.h"
#include "runner/scf_files.h"
#include "runner/tune/tuner.h"

enum { MOST_PROBES = 1024, FEWEST_PARTICLES = 100, SCALES = 5, SHORTLIST = 5 };

/* The highest orders are (2 L, L), with L as large as leaves this many particles for each term. */
enum { PARTICLES_PER_TERM = 10, LEAST_DEGREE = 2, MOST_DEGREE = 10 };

typedef struct field {
    double at[MOST_PROBES][3];
} field;

typedef struct candidate {
    int nmax, lmax;
    double scale, truncation, noise, error; /* relative */
} candidate;

typedef struct study {
    fc_tuner *tuner;
    fc_system halves[2], probes;
    int nmax, lmax; /* of the reference */
    field reference[2];
    double rms; /* of its acceleration */
    candidate list[SCALES * (2 * MOST_DEGREE + 1) * (MOST_DEGREE + 1)];
    size_t count;
} study;

static double terms_of(int nmax, int lmax)
{
    return (nmax + 1.0) * (lmax + 1) * (lmax + 1);
}

static void take(fc_system *part, const fc_system *system, size_t i, double weight)
{
    memcpy(part->positions[part->count], system->positions[i], sizeof *part->positions);
    part->masses[part->count++] = weight * system->masses[i];
}

/* At random, since files are sorted by radius, by type or along a curve. Each half stands for all.
 */
static fc_status split(study *s, fc_error *err)
{
    const fc_system *system = s->tuner->system;
    fc_status status = fc_system_alloc(&s->probes, MOST_PROBES, FC_IN_MASSES, err);
    for (int h = 0; h < 2 && !status; h++)
        status = fc_system_alloc(&s->halves[h], system->count, FC_IN_MASSES, err);
    s->probes.count = s->halves[0].count = s->halves[1].count = 0;
    const double probe_share = fmin(0.9 * MOST_PROBES / (double)system->count, 0.2);
    double total = 0, mass[2] = {0};
    for (size_t i = 0; i < system->count && !status; i++) {
        const int half = fc_random_at(2 * i) < 0.5;
        total += system->masses[i];
        if (fc_random_at(2 * i + 1) < probe_share && s->probes.count < MOST_PROBES &&
            system->masses[i] > 0) {
            take(&s->probes, system, i, 1);
        } else {
            take(&s->halves[half], system, i, 1);
            mass[half] += system->masses[i];
        }
    }
    if (!status && !(s->probes.count > 0 && mass[0] > 0 && mass[1] > 0))
        return fc_fail(err, FC_ERR_INPUT, "too few particles have mass to estimate an error from");
    for (int h = 0; h < 2; h++)
        for (size_t i = 0; i < s->halves[h].count; i++)
            s->halves[h].masses[i] *= total / mass[h];
    return status;
}

static json_t *method_of(const study *s, int nmax, int lmax, double scale)
{
    json_t *method = json_copy(s->tuner->fixed);
    json_object_set_new(method, "nmax", json_integer(nmax));
    json_object_set_new(method, "lmax", json_integer(lmax));
    fc_set_number(method, "scale", scale);
    return method;
}

/* A twin for `system`. End with fc_driver_close, also after a failure. */
static fc_status open_twin(const study *s, const json_t *method, const fc_system *system,
                           fc_driver *driver, fc_error *err)
{
    *driver = (fc_driver){.method = fc_scf_cpu(), .unwanted = ~(unsigned)FC_OUT_FORCES};
    const fc_question question = {.scene = {.point = s->tuner->point, .given = system},
                                  .method = method};
    return fc_oracle_configure(NULL, &question, driver, err);
}

/* The caller frees *coefficients, also after a failure. */
static fc_status expand(const study *s, int half, double scale, double **coefficients,
                        fc_error *err)
{
    json_auto_t *method = method_of(s, s->nmax, s->lmax, scale);
    const fc_input in = fc_system_input(&s->halves[half]);
    fc_driver driver;
    fc_status status = open_twin(s, method, &s->halves[half], &driver, err);
    if (!status)
        status = fc_solver_expand(driver.solver, &in, 0, err);
    if (!status)
        status = fc_scf_coefficients(driver.solver, coefficients, err);
    fc_driver_close(&driver);
    return status;
}

/* The basis is orthogonal, so lower orders have the same coefficients. */
static fc_status accelerate(const study *s, const candidate *c, const double *all, field *out,
                            fc_error *err)
{
    double kept[2 * (2 * MOST_DEGREE + 1) * (MOST_DEGREE + 1) * (MOST_DEGREE + 1)];
    for (int n = 0; n <= c->nmax; n++)
        for (int l = 0; l <= c->lmax; l++)
            memcpy(kept + fc_scf_index(c->lmax, n, l, 0), all + fc_scf_index(s->lmax, n, l, 0),
                   2 * (size_t)(c->lmax + 1) * sizeof *kept);
    json_auto_t *method = method_of(s, c->nmax, c->lmax, c->scale);
    const fc_input in = {
        .size = sizeof in, .count = s->probes.count, .positions = s->probes.positions};
    fc_driver driver;
    fc_status status = open_twin(s, method, &s->probes, &driver, err);
    if (!status)
        status = fc_solver_set_coefficients(driver.solver, kept,
                                            fc_scf_coefficient_count(c->nmax, c->lmax), err);
    if (!status)
        status = fc_solver_evaluate(driver.solver, &in,
                                    &(fc_output){sizeof(fc_output), .forces = out->at}, err);
    fc_driver_close(&driver);
    return status;
}

static void estimate(const study *s, const field fields[2], candidate *c)
{
    const double count = (double)s->probes.count;
    double truncation2 = 0;
    for (size_t p = 0; p < s->probes.count; p++) {
        double lost[2][3];
        for (int h = 0; h < 2; h++)
            fc_add_scaled(s->reference[h].at[p], -1, fields[h].at[p], lost[h]);
        truncation2 += fc_dot(lost[0], lost[1]) / count;
    }
    c->truncation = sqrt(fmax(truncation2, 0)) / s->rms;
    c->noise =
        fc_distance(*fields[0].at, *fields[1].at, 3 * s->probes.count) / (2 * sqrt(count) * s->rms);
    c->error = hypot(c->truncation, c->noise);
}

static fc_status set_reference(study *s, double scale, double *const coefficients[2], fc_error *err)
{
    const candidate top = {s->nmax, s->lmax, .scale = scale};
    fc_status status = FC_OK;
    for (int h = 0; h < 2 && !status; h++)
        status = accelerate(s, &top, coefficients[h], &s->reference[h], err);
    double sum = 0;
    for (size_t p = 0; p < s->probes.count; p++)
        sum += fc_dot(s->reference[0].at[p], s->reference[1].at[p]);
    s->rms = sqrt(sum / (double)s->probes.count);
    if (!status && !(s->rms > 0))
        return fc_fail(err, FC_ERR_INPUT,
                       "the two halves of the particles have no field in common");
    return status;
}

static bool is_tried(const study *s, const char *key, int order, int most)
{
    const double given = fc_get_number(s->tuner->fixed, key);
    return isnan(given) ? order <= 2 || order % 2 == 0 : order == (int)fmin(given, most);
}

/* The first scale to be tried gives the reference. */
static fc_status try_scale(study *s, double scale, fc_error *err)
{
    double *coefficients[2] = {0};
    fc_status status = FC_OK;
    for (int h = 0; h < 2 && !status; h++)
        status = expand(s, h, scale, &coefficients[h], err);
    if (!status && s->rms == 0)
        status = set_reference(s, scale, coefficients, err);
    for (int nmax = 0; nmax <= s->nmax; nmax++)
        for (int lmax = 0; lmax <= s->lmax && !status; lmax++) {
            if (!is_tried(s, "nmax", nmax, s->nmax) || !is_tried(s, "lmax", lmax, s->lmax))
                continue;
            candidate *c = &s->list[s->count++];
            *c = (candidate){nmax, lmax, .scale = scale};
            field fields[2];
            for (int h = 0; h < 2 && !status; h++)
                status = accelerate(s, c, coefficients[h], &fields[h], err);
            if (!status)
                estimate(s, fields, c);
        }
    free(coefficients[0]);
    free(coefficients[1]);
    return status;
}

typedef struct shell {
    double radius, mass;
} shell;

static int compare_radii(const void *left, const void *right)
{
    const shell *a = left, *b = right;
    return (a->radius > b->radius) - (a->radius < b->radius);
}

/* That of the Hernquist sphere with the probes' half-mass radius. */
static double natural_scale(const study *s)
{
    json_auto_t *method = method_of(s, 0, 0, 1);
    const fc_scf_params params = fc_scf_params_of(method);
    shell shells[MOST_PROBES];
    double outside = 0, inside = 0;
    for (size_t p = 0; p < s->probes.count; p++) {
        shells[p] =
            (shell){fc_distance(s->probes.positions[p], params.center, 3), s->probes.masses[p]};
        outside += shells[p].mass;
    }
    qsort(shells, s->probes.count, sizeof *shells, compare_radii);
    size_t p = 0;
    for (; p + 1 < s->probes.count && (inside += shells[p].mass) < outside / 2; p++)
        ;
    return shells[p].radius / (1 + M_SQRT2);
}

/* Those that meet the accuracy come first, by their cost; then the others, by their error. */
static int compare_candidates(const void *left, const void *right, void *accuracy)
{
    const candidate *a = left, *b = right;
    const double limit = *(const double *)accuracy;
    const double cost_a = a->error <= limit ? terms_of(a->nmax, a->lmax) : (double)INFINITY,
                 cost_b = b->error <= limit ? terms_of(b->nmax, b->lmax) : (double)INFINITY;
    if (cost_a != cost_b)
        return cost_a < cost_b ? -1 : 1;
    return (a->error > b->error) - (a->error < b->error);
}

static fc_status add_shortlist(study *s, fc_error *err)
{
    fc_tuner *tuner = s->tuner;
    qsort_r(s->list, s->count, sizeof *s->list, compare_candidates, &tuner->accuracy);
    fc_status status = FC_OK;
    for (size_t i = 0; i < s->count && i < SHORTLIST && !status; i++) {
        const candidate *c = &s->list[i];
        json_auto_t *method = method_of(s, c->nmax, c->lmax, c->scale);
        const json_t *result = NULL;
        const double rms_force = s->rms * fc_distance(s->probes.masses, NULL, s->probes.count) /
                                 sqrt((double)s->probes.count);
        status = fc_tuner_add(
            tuner, method,
            json_pack("{s:o, s:o, s:o, s:o, s:I}", "rms", fc_json_number(c->error * rms_force),
                      "relative", fc_json_number(c->error), "truncation",
                      fc_json_number(c->truncation), "noise", fc_json_number(c->noise), "sample",
                      (json_int_t)s->probes.count),
            c->error, &result, err);
    }
    return status;
}

static fc_status search(study *s, fc_error *err)
{
    static const double FACTORS[SCALES] = {1, 0.5, 0.7, 1.5, 2.5};
    const fc_tuner *tuner = s->tuner;
    for (s->lmax = MOST_DEGREE;
         s->lmax > LEAST_DEGREE &&
         PARTICLES_PER_TERM * terms_of(2 * s->lmax, s->lmax) > (double)tuner->system->count;)
        s->lmax--;
    s->nmax = 2 * s->lmax;
    if (fc_get_number(tuner->fixed, "nmax") > s->nmax ||
        fc_get_number(tuner->fixed, "lmax") > s->lmax)
        return fc_fail(err, FC_ERR_INPUT, "%zu particles can judge orders up to (%d, %d) only",
                       tuner->system->count, s->nmax, s->lmax);
    fc_status status = split(s, err);
    const double given = fc_get_number(tuner->fixed, "scale"),
                 natural = status ? 0 : natural_scale(s);
    for (int f = 0; f < (given > 0 ? 1 : SCALES) && !status; f++)
        status = try_scale(s, given > 0 ? given : fc_rounded(FACTORS[f] * natural, 2), err);
    return status ? status : add_shortlist(s, err);
}

fc_status fc_tune_scf(fc_tuner *tuner, fc_error *err)
{
    if (!tuner->system->masses || tuner->system->count < FEWEST_PARTICLES)
        return fc_fail(err, FC_ERR_INPUT, "scf is tuned on %d particles or more, with masses",
                       FEWEST_PARTICLES);
    study *s = calloc(1, sizeof *s);
    if (!s)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to tune scf");
    s->tuner = tuner;
    const fc_status status = search(s, err);
    fc_system_free(&s->halves[0]);
    fc_system_free(&s->halves[1]);
    fc_system_free(&s->probes);
    free(s);
    return status;
}
