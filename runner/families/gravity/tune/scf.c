/* The cheapest expansion whose error, estimated against the smooth field, meets the accuracy. */
#include <float.h>
#include <stdio.h>

#include "core/vec3.h"
#include "reference/gravity/basis.h"
#include "runner/families/gravity/judge/coefficients.h"
#include "runner/families/gravity/tune/extent.h"
#include "runner/families/gravity/tune/smooth_field.h"
#include "runner/tune/trials.h"

enum { FEWEST_PARTICLES = 200, SHORTLIST = 4, PROFILE_ORDER = 4 };

static const int ORDERS[] = {0, 1, 2, 4, 6, 8, 10, 12, 16, 20, 24, 32};

/* The scales to try, as multiples of the one that gives the first function the particles' half-mass
 * radius. */
static const double SCALE_FACTORS[] = {1, 0.7, 1.5, 1.2, 0.85, 0.5, 2.5, 0.25};

/* Each stage is tried only if those before it find nothing. Without the terms m > 0, a disc can
 * have the many degrees that it needs without their noise. */
static const struct stage {
    int nmax, lmax;
    bool axisymmetric;
} STAGES[] = {{20, 10, false}, {16, 32, false}, {16, 32, true}};

/* The later stages are dear, and try only this many scales, about the best so far. */
enum { LATER_SCALES = 3 };

enum {
    ORDER_COUNT = sizeof ORDERS / sizeof *ORDERS,
    SCALE_COUNT = sizeof SCALE_FACTORS / sizeof *SCALE_FACTORS,
    STAGE_COUNT = sizeof STAGES / sizeof *STAGES
};

/* The noise is an expectation. These particles are one draw of it, and at low orders a draw of
 * three numbers, the dipole's. Its square then scatters by this share, sqrt(2/3). */
static const double NOISE_SCATTER = 0.82;

/* A setting passes if the square of its error is this many standard errors below the accuracy's. */
static const double MARGIN = 2.5;

/* Errors within this factor are alike, as far as their estimates can tell. */
static const double ALIKE = 1.1;

typedef struct study {
    fc_tuner *tuner;
    fc_scf_params given; /* with the centre, and the scale that the others are multiples of */
    fc_center center;    /* its uncertainty is 0 unless it was fitted */
    double center_noise, radial_noise; /* relative, like a candidate's */
    double cusp_rise;
    fc_smooth_field field;
    fc_scf_candidate list[STAGE_COUNT * SCALE_COUNT * ORDER_COUNT * ORDER_COUNT];
    size_t count;
} study;

static double unresolved(const study *s)
{
    return s->field.unresolved / s->field.rms;
}

/* What the reference misses, an expansion misses too, and in the same places. */
static double truncation_of(const study *s, const fc_scf_candidate *c)
{
    return hypot(c->truncation + (isfinite(unresolved(s)) ? unresolved(s) : 0),
                 s->cusp_rise / s->field.rms);
}

/* The sample's radial profile is off by chance, and a scale that is picked for its fit is off in
 * the same way, even with no terms to follow that noise. The first scale is not picked. */
static double noise_of(const study *s, const fc_scf_candidate *c)
{
    const bool is_picked = c->params.scale != s->list[0].params.scale;
    return hypot(is_picked ? fmax(c->noise, s->radial_noise) : c->noise, s->center_noise);
}

static double error_of(const study *s, const fc_scf_candidate *c)
{
    return hypot(truncation_of(s, c), noise_of(s, c));
}

static double worst_case(const study *s, const fc_scf_candidate *c)
{
    const double truncation = hypot(c->truncation + unresolved(s), s->cusp_rise / s->field.rms);
    const double noise = pow(noise_of(s, c), 2);
    const double scatter[] = {c->square_error, NOISE_SCATTER * noise,
                              s->radial_noise * s->radial_noise};
    return sqrt(truncation * truncation + noise + MARGIN * fc_norm(scatter));
}

static bool passes(const study *s, const fc_scf_candidate *c)
{
    return worst_case(s, c) <= s->tuner->accuracy;
}

static double cost_of(const fc_scf_candidate *c)
{
    return (double)fc_scf_coefficient_count(c->params.nmax, c->params.lmax);
}

/* ---- The centre and the scale ---- */

/* Rounds to the decimal place of a tenth of `uncertainty`, however far the value lies from 0. */
static double rounded_within(double value, double uncertainty)
{
    const double digits = floor(log10(fabs(value))) - floor(log10(uncertainty / 10)) + 1;
    if (!(digits < DBL_DECIMAL_DIG))
        return value;
    return digits < 1 ? 0 : fc_rounded(value, (int)digits);
}

/* Models are mostly made about the origin, which is then better than any fit. */
static void find_center(study *s)
{
    fc_center center = fc_find_center(s->tuner->system);
    if (fc_norm(center.position) <= 2 * center.uncertainty)
        return;
    for (int a = 0; a < 3; a++)
        center.position[a] = rounded_within(center.position[a], center.uncertainty);
    fc_set_axes(s->tuner->fixed, &fc_param_center, center.position, 3);
    s->center.uncertainty = center.uncertainty;
}

/* A fitted centre follows the particles' noise, and so do the direct sums, which therefore cannot
 * show its error. Seen from r, that error turns or scales the field by about its size over r. */
static double noise_of_center(const study *s)
{
    const double shift = s->center.uncertainty;
    fc_probe_mean square = {0};
    for (size_t p = 0; p < s->field.probe_count && shift > 0; p++) {
        const fc_field_probe *probe = &s->field.probes[p];
        const double turn =
            shift / hypot(fc_distance(probe->position, s->center.position, 3), shift);
        fc_probe_mean_add(&square, probe->share, turn * turn * fc_smooth_square(&probe->direct));
    }
    return fc_probe_rms(square, 0) / s->field.rms;
}

static fc_status find_radial_noise(study *s, double scale, fc_error *err)
{
    fc_scf_candidate monopoles = {.params = s->given};
    monopoles.params.nmax = PROFILE_ORDER;
    monopoles.params.scale = scale;
    const fc_status status = fc_scf_estimate_errors(&s->field, &monopoles, 1, err);
    s->radial_noise = monopoles.noise;
    return status;
}

static fc_settings method_of(const study *s, const fc_scf_params *params)
{
    const fc_settings method = fc_settings_copy(s->tuner->fixed);
    fc_set(method, &fc_param_nmax, params->nmax);
    fc_set(method, &fc_param_lmax, params->lmax);
    fc_set(method, &fc_param_scale, params->scale);
    if (params->axisymmetric)
        fc_set(method, &fc_param_axisymmetric, true);
    return method;
}

static bool is_fixed(const study *s, const fc_param_spec *spec)
{
    return fc_has_setting(s->tuner->fixed, spec);
}

static fc_status locate(study *s, fc_error *err)
{
    if (!is_fixed(s, &fc_param_center))
        find_center(s);
    fc_auto_settings method = method_of(s, &(fc_scf_params){.scale = 1});
    s->given = fc_scf_params_of(method);
    const double half_mass = fc_half_mass_radius(s->tuner->system, s->given.center);
    if (!(half_mass > 0))
        return fc_fail(err, FC_ERR_INPUT, "half of the mass lies in one point");
    const double natural = half_mass / fc_radial_basis_of(s->given.basis)->half_mass_radius;
    s->given.scale =
        is_fixed(s, &fc_param_scale) ? fc_setting(s->tuner->fixed, &fc_param_scale) : natural;
    memcpy(s->center.position, s->given.center, sizeof s->center.position);
    fc_status status =
        fc_smooth_field_estimate(s->tuner->system, s->given.center,
                                 half_mass / fc_hernquist_basis.half_mass_radius, &s->field, err);
    if (status || (status = find_radial_noise(s, natural, err)))
        return status;
    s->center_noise = noise_of_center(s);
    return fc_find_cusp_rise(s->tuner->system, &s->center, &s->cusp_rise, err);
}

/* ---- The search ---- */

/* Lists the orders up to `most`, or the one that is fixed. Returns how many. */
static int orders_to_try(const study *s, const fc_param_spec *spec, int most,
                         int orders[ORDER_COUNT])
{
    int count = 0;
    if (is_fixed(s, spec))
        orders[count++] = (int)fc_setting(s->tuner->fixed, spec);
    else
        for (; count < ORDER_COUNT && ORDERS[count] <= most; count++)
            orders[count] = ORDERS[count];
    return count;
}

static fc_status try_scale(study *s, struct stage stage, double scale, fc_error *err)
{
    int radial[ORDER_COUNT], angular[ORDER_COUNT];
    const int radial_count = orders_to_try(s, &fc_param_nmax, stage.nmax, radial),
              angular_count = orders_to_try(s, &fc_param_lmax, stage.lmax, angular);
    const size_t first = s->count;
    fc_tell(s->tuner->point->observer, FC_NEWS_TASK, "trying expansions at scale %g", scale);
    for (int n = 0; n < radial_count; n++)
        for (int l = 0; l < angular_count; l++) {
            fc_scf_params *params = &s->list[s->count++].params;
            *params = s->given;
            params->nmax = radial[n];
            params->lmax = angular[l];
            params->scale = scale;
            params->axisymmetric |= stage.axisymmetric;
        }
    return fc_scf_estimate_errors(&s->field, s->list + first, s->count - first, err);
}

static fc_status try_stage(study *s, struct stage stage, double scale, int scales, fc_error *err)
{
    if (is_fixed(s, &fc_param_scale))
        return try_scale(s, stage, s->given.scale, err);
    fc_status status = FC_OK;
    for (int f = 0; f < scales && !status; f++)
        status = try_scale(s, stage, fc_rounded(SCALE_FACTORS[f] * scale, 2), err);
    return status;
}

/* Compares only the parts of the two errors that the candidates do not share. */
static bool is_clearly_more_accurate(const fc_scf_candidate *a, const fc_scf_candidate *b)
{
    return ALIKE * hypot(a->truncation, a->noise) < hypot(b->truncation, b->noise);
}

/* Of two candidates that pass, the cheaper wins. If both fail, the later must be clearly better. */
static bool is_better(const study *s, const fc_scf_candidate *later, const fc_scf_candidate *best)
{
    if (passes(s, later) != passes(s, best))
        return passes(s, later);
    if (!passes(s, best))
        return is_clearly_more_accurate(later, best);
    if (cost_of(later) != cost_of(best))
        return cost_of(later) < cost_of(best);
    return ALIKE * worst_case(s, later) < worst_case(s, best);
}

static const fc_scf_candidate *best_so_far(const study *s)
{
    const fc_scf_candidate *best = s->list;
    for (size_t k = 1; k < s->count; k++)
        if (is_better(s, &s->list[k], best))
            best = &s->list[k];
    return best;
}

/* More terms only cut the truncation. None has less noise than the first candidate. */
static bool is_worth_trying(const study *s, struct stage stage)
{
    const bool is_new = stage.axisymmetric
                            ? !is_fixed(s, &fc_param_axisymmetric) && !s->given.spherical
                            : !is_fixed(s, &fc_param_nmax) || !is_fixed(s, &fc_param_lmax);
    const fc_scf_candidate ideal = {s->list[0].params,
                                    .noise = is_fixed(s, &fc_param_lmax) ? 0 : s->list[0].noise};
    return is_new && !passes(s, best_so_far(s)) && passes(s, &ideal);
}

/* ---- The results ---- */

static fc_status add_result(const study *s, const fc_scf_candidate *c, fc_error *err)
{
    const fc_system *system = s->tuner->system;
    fc_auto_settings method = method_of(s, &c->params);
    json_auto_t *details = json_object();
    fc_measured measured = {
        .error.relative = error_of(s, c), .worst_case = worst_case(s, c), .details = details};
    const fc_status status = fc_tuner_time(s->tuner, method, &measured.time, err);
    const double rms_force = fabs(s->given.gravity) * s->field.rms *
                             fc_distance(system->masses, NULL, system->count) /
                             sqrt((double)system->count);
    json_t *error = fc_new_member(details, "force_error"); /* an estimate has other parts */
    fc_set_count(error, "sample", s->field.probe_count);
    fc_set_number(error, "rms", error_of(s, c) * rms_force);
    fc_set_number(error, "relative", error_of(s, c));
    fc_set_number(error, "truncation", truncation_of(s, c));
    fc_set_number(error, "noise", noise_of(s, c));
    fc_set_number(error, "unresolved", unresolved(s));
    if (!status)
        fc_tuner_add(s->tuner, method, &measured);
    json_decref(measured.time.stages);
    return status;
}

/* The cheapest that passes with the basis of `last`, and is clearly more accurate; or NULL. */
static const fc_scf_candidate *next_after(const study *s, const fc_scf_candidate *last)
{
    const fc_scf_candidate *next = NULL;
    for (const fc_scf_candidate *c = s->list; c < s->list + s->count; c++)
        if (passes(s, c) && c->params.scale == last->params.scale &&
            c->params.axisymmetric == last->params.axisymmetric &&
            is_clearly_more_accurate(c, last) && (!next || cost_of(c) < cost_of(next)))
            next = c;
    return next;
}

static fc_status search(study *s, fc_error *err)
{
    fc_tell(s->tuner->point->observer, FC_NEWS_TASK, "estimating the true field");
    fc_status status = locate(s, err);
    if (!status)
        status = try_stage(s, STAGES[0], s->given.scale, SCALE_COUNT, err);
    for (int stage = 1; stage < STAGE_COUNT && !status; stage++)
        if (is_worth_trying(s, STAGES[stage]))
            status = try_stage(s, STAGES[stage], best_so_far(s)->params.scale, LATER_SCALES, err);
    if (status)
        return status;
    if (!isfinite(unresolved(s)))
        fc_tell(s->tuner->point->observer, FC_NEWS_WARNING,
                "the field still changes on scales below the spacing of the particles, so the "
                "errors shown are lower bounds and no setting can pass");
    const fc_scf_candidate *c = best_so_far(s);
    for (int listed = 0; c && listed < SHORTLIST && !status; listed++, c = next_after(s, c))
        status = add_result(s, c, err);
    return status;
}

static fc_status check_masses(const fc_system *system, fc_error *err)
{
    size_t massive = 0;
    for (size_t i = 0; system->masses && i < system->count; i++) {
        if (!(system->masses[i] >= 0))
            return fc_fail(err, FC_ERR_INPUT,
                           "particle %zu has the mass %g, so these are no sample of a density", i,
                           system->masses[i]);
        massive += system->masses[i] > 0;
    }
    if (massive < FEWEST_PARTICLES)
        return fc_fail(err, FC_ERR_INPUT, "scf is tuned on %d particles or more, with masses",
                       FEWEST_PARTICLES);
    return FC_OK;
}

static fc_status tune(fc_tuner *tuner, const fc_frame *frame, fc_error *err)
{
    if (check_masses(&frame->system, err))
        return FC_ERR_INPUT;
    study *s = calloc(1, sizeof *s);
    if (!s)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to tune scf");
    s->tuner = tuner;
    const fc_status status = search(s, err);
    fc_smooth_field_free(&s->field);
    free(s);
    return status;
}

static void remark(const fc_tuner *tuner, const fc_result *best, FILE *out)
{
    (void)tuner;
    const json_t *error = json_object_get(best->details, "force_error");
    fprintf(out,
            "\nThe first has truncation error %.2g and particle noise %.2g, which falls as "
            "N^-1/2.\nThese are estimates, so they must meet the accuracy by %g standard errors.\n",
            fc_get_number(error, "truncation"), fc_get_number(error, "noise"), MARGIN);
}

const fc_tunable fc_scf_tunable = {&fc_scf_algorithm,
                                   FC_SPECS(&fc_param_nmax, &fc_param_lmax, &fc_param_scale,
                                            &fc_param_softening, &fc_param_softening_kernel,
                                            &fc_param_softening_by_type),
                                   tune, .remark = remark};
