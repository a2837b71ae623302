/* A result against the exact answer. */
#include <stdio.h>

#include "runner/judge/own.h"
#include "runner/judge/scheme.h"

/* An expected error is a mean over random systems, and holds to within this. */
static const double EXPECTED_FACTOR = 2;

typedef struct method_error {
    fc_difference difference;
    double force_scale; /* what `relative` is relative to */
    double relative;
} method_error;

static method_error measure(const fc_trial *trial)
{
    method_error error = {.difference = fc_trial_from_exact(trial, &trial->values)};
    const double rms_force = fc_rms(&trial->exact, FC_FORCES);
    /* A few close pairs dominate the rms force, and a sample would miss them. */
    error.force_scale = trial->sample.count > 0 ? trial->scales.rms_force : rms_force;
    if (rms_force < FC_VANISHING * trial->scales.force_floor)
        error.force_scale = trial->scales.force_floor;
    error.relative = fc_relative(error.difference.column[FC_FORCES].rms, error.force_scale);
    return error;
}

static double leeway(const fc_trial *trial)
{
    return trial->driver->method->conventions ? FC_CONVENTION_FACTOR : 1;
}

double fc_theory_factor(const fc_trial *trial, const fc_estimate *estimate)
{
    return (estimate->kind == FC_ESTIMATE_BOUND ? 1 : EXPECTED_FACTOR) * leeway(trial);
}

const char *fc_theory_exemption(const fc_trial *trial, const fc_estimate *estimate)
{
    if (trial->question.method.algorithm->is_exact && !trial->driver->method->conventions)
        return "the method is itself the exact sum";
    if (trial->bench)
        return "bench judges method error only against a stated limit";
    if (trial->question.point->limits.reason)
        return "the case states its own limit";
    if (estimate->kind == FC_ESTIMATE_EXPECTED && trial->question.point->is_adversarial)
        return "the estimate is for random particles, and these are placed to be hard";
    return estimate->kind == FC_ESTIMATE_ROUGH ? estimate->basis : NULL;
}

static void judge_by_theory(const fc_trial *trial, const method_error *error,
                            const fc_estimate *estimate)
{
    const char *exemption = fc_theory_exemption(trial, estimate);
    const fc_difference *d = &error->difference;
    const fc_column_difference *force = &d->column[FC_FORCES];
    const fc_scales *scale = &trial->scales;
    const double factor = fc_theory_factor(trial, estimate);
    const double n = (double)trial->values.rows, worst = FC_WORST_FACTOR * scale->contrast;
    const struct {
        unsigned bit;
        const char *name;
        double value, multiple, estimate, scale;
    } rows[] = {
        {FC_OUT_FORCES, "rms force vs exact", force->rms, factor, estimate->force_error,
         scale->column[FC_FORCES]},
        {FC_OUT_FORCES, "worst force vs exact", force->max.error, factor * worst,
         estimate->force_error, fc_trial_largest_force(trial)},
        {FC_OUT_ENERGIES, "rms particle energy vs exact", d->column[FC_ENERGIES].rms, factor,
         estimate->energy_error, scale->column[FC_ENERGIES]},
        {FC_OUT_ENERGY, "energy vs exact", d->energy, factor * n, estimate->energy_error,
         scale->energy},
        {FC_OUT_VIRIAL, "virial vs exact", d->virial, factor * n, estimate->virial_error,
         scale->virial},
    };
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++) {
        if (!(trial->values.outputs & rows[r].bit))
            continue;
        if (!(d->outputs & rows[r].bit)) {
            fc_trial_skip(trial, FC_CHECK_METHOD, rows[r].name,
                          trial->sample.count > 0 ? "a sample of the exact sum gives no totals"
                                                  : "the exact answer does not include it");
            continue;
        }
        char reason[512];
        snprintf(reason, sizeof reason, "%.4g x %.3g (%s), plus rounding", rows[r].multiple,
                 rows[r].estimate, estimate->basis);
        const double limit =
            rows[r].multiple * rows[r].estimate + fc_trial_rounding(trial) * rows[r].scale;
        fc_check *check =
            fc_trial_check(trial, FC_CHECK_METHOD, rows[r].name, rows[r].value,
                           exemption ? FC_NO_LIMIT : limit, exemption ? exemption : reason);
        if (rows[r].bit == FC_OUT_FORCES)
            fc_trial_blame(trial, check, force->max);
    }
}

static void judge_by_case(const fc_trial *trial, const method_error *error)
{
    const fc_limits *limits = &trial->question.point->limits;
    const char *reason = limits->reason;
    const double floor =
        fc_trial_rounding(trial) * fc_relative(trial->scales.column[FC_FORCES], error->force_scale);
    const fc_method *method = trial->driver->method;
    const double own_floor = method->error_floor > 0 ? floor : 0;
    /* Without a `choose` of its own, the twin chose the parameters, for the twin's scheme. */
    const double asked = trial->accuracy * (method->choose ? 1 : leeway(trial));
    const double accuracy = fc_is_own(trial->question.method) ? 0 : asked; /* judged already */
    const double absolute = limits->force_error, relative = limits->relative_force_error;
    const struct {
        const char *name;
        double stated, value, limit;
        const char *reason;
    } rows[] = {
        {"accuracy", accuracy, error->relative, accuracy < floor ? floor : accuracy,
         accuracy < floor ? "the rounding floor, which is above the accuracy asked for"
                          : "the accuracy asked for"},
        {"stated force error", absolute, error->difference.column[FC_FORCES].rms,
         absolute + own_floor * error->force_scale, reason},
        {"stated relative force error", relative, error->relative, relative + own_floor, reason},
    };
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++)
        if (rows[r].stated > 0)
            fc_trial_blame(trial,
                           fc_trial_check(trial, FC_CHECK_METHOD, rows[r].name, rows[r].value,
                                          rows[r].limit, rows[r].reason),
                           error->difference.column[FC_FORCES].max);
}

static void describe(const fc_trial *trial, const method_error *error, fc_result *result)
{
    const fc_column_difference *d = &error->difference.column[FC_FORCES];
    result->has_force_error = true;
    result->force_error =
        (fc_force_error){d->rms, error->relative, d->max.error, trial->sample.count,
                         .interval = {d->interval[0], d->interval[1]}};
}

void fc_describe_estimate(const fc_estimate *estimate, fc_result *result)
{
    result->estimate = *estimate;
    if (estimate->warning)
        result->warning = fc_result_text(result, "%s; expect an rms force error of about %.2g",
                                         estimate->warning, estimate->force_error);
}

fc_status fc_judge_method(fc_trial *trial, fc_result *result, fc_error *err)
{
    const fc_judging *judging = fc_judging_of(trial->question.method);
    if (result)
        fc_describe_estimate(&trial->estimate, result);
    if (!trial->exact.outputs) {
        fc_trial_skip(trial, FC_CHECK_METHOD, "rms force vs exact", trial->no_exact.message);
        return FC_OK;
    }
    const method_error error = measure(trial);
    fc_status status = FC_OK;
    if (fc_is_own(trial->question.method))
        fc_judge_own_error(trial, &error.difference);
    else if (judging->judge && !trial->bench)
        status = judging->judge(trial, err);
    else
        judge_by_theory(trial, &error, &trial->estimate);
    if (trial->driver->method->conventions && !trial->without_twin)
        fc_judge_beside_twin(trial, &error.difference, error.force_scale);
    if (!trial->part)
        judge_by_case(trial, &error);
    if (result)
        describe(trial, &error, result);
    return status;
}
