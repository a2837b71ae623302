/* A result against the exact answer. */
#include <math.h>
#include <stdio.h>

#include "core/status.h"
#include "runner/difference.h"
#include "runner/fields.h"
#include "runner/trial.h"

/* An expected error is a mean over random systems, and holds to within this. */
static const double EXPECTED_FACTOR = 2;

/* Truncation errors come from a few close terms each, so their tail is longer than a Gaussian's. */
static const double WORST_FACTOR = 10;

/* Forces this far below their floor are rounding noise around a symmetric zero. */
static const double VANISHING = 1e-3;

typedef struct method_error {
    fc_difference difference;
    bool sampled;
    double force_scale; /* what `relative` is relative to */
    double relative;
} method_error;

static fc_status measure(const fc_trial *trial, method_error *error, fc_error *err)
{
    const fc_driver *driver = trial->driver;
    fc_question question = trial->question;
    question.sampled = error->sampled = trial->values.rows > FC_SAMPLE_ABOVE;
    question.on_gpu = question.sampled && driver->method->memory == FC_DEVICE;
    question.device = driver->device;
    int32_t targets[FC_SAMPLE_SIZE];
    fc_sample_targets(trial->values.rows, targets);

    fc_values exact;
    const fc_status status =
        fc_family_of(driver->method)->exact(trial->cache, &question, &exact, err);
    if (!status) {
        error->difference =
            fc_difference_of(&trial->values, &exact, error->sampled ? targets : NULL);
        const double rms_force = fc_rms_force(&exact);
        error->force_scale = error->sampled ? trial->scales.rms_force : rms_force;
        if (rms_force < VANISHING * trial->scales.force_floor)
            error->force_scale = trial->scales.force_floor;
        error->relative = fc_relative(error->difference.force_rms, error->force_scale);
    }
    fc_values_free(&exact);
    return status ? fc_fail_in(err, status, "the exact sum") : FC_OK;
}

static void name_worst_particle(json_t *check, const fc_trial *trial, const method_error *error)
{
    if (trial->values.rows > 0)
        json_object_set_new(check, "worst_particle",
                            json_integer((json_int_t)error->difference.force_max.particle));
}

/* Why the estimate sets no limit; NULL if it does. */
static const char *theory_excuse(const fc_trial *trial, fc_method_rules rules,
                                 const fc_estimate *estimate)
{
    if (!rules.theory)
        return "bench judges method error only against a stated limit";
    if (json_object_get(trial->question.scene.point, "limits"))
        return "the case states its own limit";
    return estimate->kind == FC_ESTIMATE_ROUGH ? estimate->basis : NULL;
}

static void judge_by_theory(const fc_trial *trial, const method_error *error,
                            const fc_estimate *estimate, const char *excuse)
{
    const fc_difference *d = &error->difference;
    const fc_scales *scale = &trial->scales;
    const double factor = estimate->kind == FC_ESTIMATE_BOUND ? 1 : EXPECTED_FACTOR;
    const double n = (double)trial->values.rows, worst = WORST_FACTOR * scale->contrast;
    const struct {
        unsigned bit;
        const char *name;
        double value, multiple, estimate, scale;
    } rows[] = {
        {FC_OUT_FORCES, "rms force vs exact", d->force_rms, factor, estimate->force_error,
         scale->force},
        /* No particle's force, and so its rounding, exceeds sqrt(N) times the rms. */
        {FC_OUT_FORCES, "worst force vs exact", d->force_max.error, factor * worst,
         estimate->force_error, fmax(WORST_FACTOR, sqrt(n)) * scale->force},
        {FC_OUT_ENERGIES, "particle energies vs exact", d->energies_rms, factor,
         estimate->energy_error, scale->particle_energy},
        {FC_OUT_ENERGY, "energy vs exact", d->energy, factor * n, estimate->energy_error,
         scale->energy},
        {FC_OUT_VIRIAL, "virial vs exact", d->virial, factor * n, estimate->virial_error,
         scale->virial},
    };
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++) {
        if (!(trial->values.outputs & rows[r].bit))
            continue;
        if (!(d->outputs & rows[r].bit)) {
            fc_trial_check(trial, "method", rows[r].name, (double)NAN, FC_NO_LIMIT,
                           "a sample of the exact sum gives no totals");
            continue;
        }
        char reason[512];
        snprintf(reason, sizeof reason, "%.4g x %.3g (%s), plus rounding", rows[r].multiple,
                 rows[r].estimate, estimate->basis);
        const double limit =
            rows[r].multiple * rows[r].estimate + fc_trial_rounding(trial) * rows[r].scale;
        json_t *check = fc_trial_check(trial, "method", rows[r].name, rows[r].value,
                                       excuse ? FC_NO_LIMIT : limit, excuse ? excuse : reason);
        if (rows[r].bit == FC_OUT_FORCES)
            name_worst_particle(check, trial, error);
    }
}

static void judge_by_case(const fc_trial *trial, const method_error *error, double accuracy)
{
    const json_t *limits = json_object_get(trial->question.scene.point, "limits");
    const char *reason = fc_get_text(limits, "reason");
    const double floor =
        fc_trial_rounding(trial) * fc_relative(trial->scales.force, error->force_scale);
    const struct {
        const char *name;
        double value, limit;
        const char *reason;
    } rows[] = {
        {"accuracy", error->relative, accuracy < floor ? floor : accuracy,
         accuracy < floor ? "the rounding floor, which is above the accuracy asked for"
                          : "the accuracy asked for"},
        {"stated force error", error->difference.force_rms, fc_get_number(limits, "force_error"),
         reason},
        {"stated relative force error", error->relative,
         fc_get_number(limits, "relative_force_error"), reason},
    };
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++)
        if (!isnan(rows[r].limit))
            name_worst_particle(fc_trial_check(trial, "method", rows[r].name, rows[r].value,
                                               rows[r].limit, rows[r].reason),
                                trial, error);
}

static void describe(const method_error *error, const fc_estimate *estimate, json_t *result)
{
    static const char *const kinds[] = {"rough", "expected", "bound"};
    json_t *measured = json_object();
    fc_set_number(measured, "rms", error->difference.force_rms);
    fc_set_number(measured, "relative", error->relative);
    fc_set_number(measured, "max", error->difference.force_max.error);
    if (error->sampled) {
        json_object_set_new(measured, "sample", json_integer(FC_SAMPLE_SIZE));
        json_object_set_new(measured, "interval",
                            fc_json_numbers(error->difference.force_interval, 2));
    }
    json_object_set_new(result, "force_error", measured);
    json_object_set_new(result, "estimate",
                        json_pack("{s:o, s:s, s:s}", "force_error",
                                  fc_json_number(estimate->force_error), "kind",
                                  kinds[estimate->kind], "basis", estimate->basis));
}

fc_status fc_judge_method(const fc_trial *trial, fc_method_rules rules, json_t *result,
                          fc_error *err)
{
    fc_question unrounded = trial->question;
    unrounded.scene.rounded = false;
    fc_estimate estimate;
    method_error error = {0};
    fc_status status = fc_oracle_estimate(trial->cache, &unrounded, &estimate, err);
    if (!status)
        status = measure(trial, &error, err);
    if (status)
        return status;
    judge_by_theory(trial, &error, &estimate, theory_excuse(trial, rules, &estimate));
    if (!trial->part)
        judge_by_case(trial, &error, rules.accuracy);
    if (result)
        describe(&error, &estimate, result);
    return FC_OK;
}
