/* SCF approximates the smooth field of which the particles are a sample, and no sum gives that. So
 * it is estimated from how the coefficients scatter among random batches of the particles:
 *
 *   - the smooth field is that of the terms, up to high orders, that stand out of their scatter;
 *   - truncation is what a candidate's orders lose of it;
 *   - noise is the field of sums of batches with opposite signs, in which all else cancels. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/gravity_params.h"
#include "core/status.h"
#include "core/vec3.h"
#include "runner/difference.h"
#include "runner/fields.h"
#include "runner/scf_files.h"
#include "runner/tune/extent.h"
#include "runner/tune/tuner.h"

enum { MOST_PROBES = 1024, FEWEST_PARTICLES = 200, SCALES = 5, SHORTLIST = 5 };
enum { BATCHES = 16, NOISE_DRAWS = 4 };

/* In standard errors. One term in three hundred gets there by chance. */
static const double SIGNIFICANT = 3.5;

/* The estimate cannot see structure that the noise hides, and is a single draw of that noise. */
static const double SAFETY = 2;

/* The highest orders are (2 L, L), with L as large as leaves this many particles for each term. */
enum { PARTICLES_PER_TERM = 3, LEAST_DEGREE = 4, MOST_DEGREE = 10 };

typedef struct field {
    double at[MOST_PROBES][3];
} field;

typedef struct candidate {
    int nmax, lmax;
    double scale, truncation, noise, error; /* relative */
} candidate;

enum { MOST_COEFFICIENTS = 2 * (2 * MOST_DEGREE + 1) * (MOST_DEGREE + 1) * (MOST_DEGREE + 1) };

typedef struct study {
    fc_tuner *tuner;
    fc_system batches[BATCHES], probes; /* no particle is in both */
    int nmax, lmax;                     /* the highest orders */
    field reference;
    double rms; /* of its acceleration */
    /* At the present scale. */
    double of_batch[BATCHES][MOST_COEFFICIENTS];
    double smooth[MOST_COEFFICIENTS], noise[NOISE_DRAWS][MOST_COEFFICIENTS];
    candidate list[SCALES * (2 * MOST_DEGREE + 1) * (MOST_DEGREE + 1)];
    size_t count;
} study;

static double terms_of(int nmax, int lmax)
{
    return (nmax + 1.0) * (lmax + 1) * (lmax + 1);
}

/* At random, since files are sorted by radius, by type or along a curve. */
static fc_system *part_of(study *s, size_t i)
{
    const fc_system *system = s->tuner->system;
    const double probe_share = fmin(0.9 * MOST_PROBES / (double)system->count, 0.2);
    if (fc_random_at(2 * i) < probe_share && s->probes.count < MOST_PROBES && system->masses[i] > 0)
        return &s->probes;
    return &s->batches[(int)(BATCHES * fc_random_at(2 * i + 1))];
}

/* Each batch is weighted to stand for all. */
static fc_status split(study *s, fc_error *err)
{
    const fc_system *system = s->tuner->system;
    for (size_t i = 0; i < system->count; i++)
        part_of(s, i)->count++;
    fc_status status = FC_OK;
    for (int b = 0; b <= BATCHES && !status; b++) {
        fc_system *part = b < BATCHES ? &s->batches[b] : &s->probes;
        status = fc_system_alloc(part, part->count, FC_IN_MASSES, err);
        part->count = 0;
    }
    double total = 0;
    for (size_t i = 0; i < system->count && !status; i++) {
        fc_system *part = part_of(s, i);
        memcpy(part->positions[part->count], system->positions[i], sizeof *part->positions);
        total += part->masses[part->count++] = system->masses[i];
    }
    for (fc_system *batch = s->batches; batch < s->batches + BATCHES && !status; batch++) {
        double mass = 0;
        for (size_t i = 0; i < batch->count; i++)
            mass += batch->masses[i];
        if (!(mass > 0) || s->probes.count == 0)
            return fc_fail(err, FC_ERR_INPUT,
                           "too few particles have mass to estimate an error from");
        for (size_t i = 0; i < batch->count; i++)
            batch->masses[i] *= total / mass;
    }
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

static fc_status expand(study *s, int batch, double scale, fc_error *err)
{
    json_auto_t *method = method_of(s, s->nmax, s->lmax, scale);
    const fc_input in = fc_system_input(&s->batches[batch]);
    fc_driver driver;
    fc_status status = open_twin(s, method, &s->batches[batch], &driver, err);
    if (!status)
        status = fc_solver_expand(driver.solver, &in, 0, err);
    if (!status)
        status = fc_solver_get_coefficients(driver.solver, s->of_batch[batch],
                                            fc_scf_coefficient_count(s->nmax, s->lmax), err);
    fc_driver_close(&driver);
    return status;
}

static void separate_noise(study *s)
{
    for (size_t k = 0; k < fc_scf_coefficient_count(s->nmax, s->lmax); k++) {
        double mean = 0, variance = 0;
        for (int b = 0; b < BATCHES; b++)
            mean += s->of_batch[b][k] / BATCHES;
        for (int b = 0; b < BATCHES; b++)
            variance += pow(s->of_batch[b][k] - mean, 2) / (BATCHES * (BATCHES - 1));
        s->smooth[k] = fabs(mean) > SIGNIFICANT * sqrt(variance) ? mean : 0;
        for (int draw = 0; draw < NOISE_DRAWS; draw++) {
            s->noise[draw][k] = 0;
            for (int b = 0; b < BATCHES; b++)
                s->noise[draw][k] += (b >> draw & 1 ? 1 : -1) * s->of_batch[b][k] / BATCHES;
        }
    }
}

/* The basis is orthogonal, so lower orders have the same coefficients. */
static fc_status accelerate(const study *s, const candidate *c, const double *all, field *out,
                            fc_error *err)
{
    double kept[MOST_COEFFICIENTS];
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

/* The rms of a - b over the probes; `b` may be NULL. */
static double rms_between(const study *s, const field *a, const field *b)
{
    return fc_distance((const double *)a, (const double *)b, 3 * s->probes.count) /
           sqrt((double)s->probes.count);
}

static fc_status estimate(const study *s, candidate *c, fc_error *err)
{
    field own;
    fc_status status = accelerate(s, c, s->smooth, &own, err);
    if (!status)
        c->truncation = rms_between(s, &own, &s->reference) / s->rms;
    /* The next radial order may hide a loss as large as its own noise. */
    const candidate wider = {c->nmax + (c->nmax < s->nmax), c->lmax, .scale = c->scale};
    for (int draw = 0; draw < NOISE_DRAWS && !status; draw++)
        if (!(status = accelerate(s, &wider, s->noise[draw], &own, err)))
            c->noise = hypot(c->noise, rms_between(s, &own, NULL) / (s->rms * sqrt(NOISE_DRAWS)));
    c->error = hypot(c->truncation, c->noise);
    return status;
}

static fc_status set_reference(study *s, double scale, fc_error *err)
{
    const fc_status status = accelerate(s, &(candidate){s->nmax, s->lmax, .scale = scale},
                                        s->smooth, &s->reference, err);
    s->rms = rms_between(s, &s->reference, NULL);
    if (!status && !(s->rms > 0))
        return fc_fail(err, FC_ERR_INPUT,
                       "no term of the expansion stands out of the particles' noise");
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
    fc_status status = FC_OK;
    for (int b = 0; b < BATCHES && !status; b++)
        status = expand(s, b, scale, err);
    separate_noise(s);
    if (!status && s->rms == 0)
        status = set_reference(s, scale, err);
    for (int nmax = 0; nmax <= s->nmax; nmax++)
        for (int lmax = 0; lmax <= s->lmax && !status; lmax++)
            if (is_tried(s, "nmax", nmax, s->nmax) && is_tried(s, "lmax", lmax, s->lmax)) {
                s->list[s->count] = (candidate){nmax, lmax, .scale = scale};
                status = estimate(s, &s->list[s->count++], err);
            }
    return status;
}

/* Settles the centre, and returns the scale of the Hernquist sphere with the same half-mass radius.
 */
static double locate(const study *s)
{
    const fc_tuner *tuner = s->tuner;
    double center[3];
    if (!json_object_get(tuner->fixed, "center") && fc_find_center(tuner->system, center)) {
        for (int a = 0; a < 3; a++)
            center[a] = fc_rounded(center[a], 6);
        json_object_set_new(tuner->fixed, "center", fc_json_numbers(center, 3));
    }
    json_auto_t *method = method_of(s, 0, 0, 1);
    const fc_scf_params params = fc_scf_params_of(method);
    return fc_half_mass_radius(tuner->system, params.center) / (1 + M_SQRT2);
}

/* Those that meet the accuracy come first, by their cost; then the others, by their error. */
static int compare_candidates(const void *left, const void *right, void *accuracy)
{
    const candidate *a = left, *b = right;
    const double limit = *(const double *)accuracy / SAFETY;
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
        json_auto_t *time = NULL;
        status = fc_tuner_measure(tuner, method, NULL, &time, err);
        const double rms_force = s->rms * fc_distance(s->probes.masses, NULL, s->probes.count) /
                                 sqrt((double)s->probes.count);
        fc_tuner_add(tuner, method, time,
                     json_pack("{s:o, s:o, s:o, s:o, s:I}", "rms",
                               fc_json_number(c->error * rms_force), "relative",
                               fc_json_number(c->error), "truncation",
                               fc_json_number(c->truncation), "noise", fc_json_number(c->noise),
                               "sample", (json_int_t)s->probes.count),
                     SAFETY * c->error);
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
    const double given = fc_get_number(tuner->fixed, "scale"), natural = status ? 0 : locate(s);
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
    for (int b = 0; b < BATCHES; b++)
        fc_system_free(&s->batches[b]);
    fc_system_free(&s->probes);
    free(s);
    return status;
}
