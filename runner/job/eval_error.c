/* How far the forces of one evaluation are from the exact ones. */

#include "runner/job/eval.h"
#include "runner/judge/spread.h"
#include "runner/judge/trial.h"

/* `eval` samples smaller systems than `run` does, since it should not wait for its check. */
enum { MOST_UNSAMPLED = 4 * FC_SAMPLE_SIZE };

/* Nothing is measured if theory bounds the relative error by SMALL_BOUND, or expects less than
 * SMALL_EXPECTATION of a system that is large enough to need a sample. */
static const double SMALL_BOUND = 1e-6, SMALL_EXPECTATION = 1e-2;

/* A sampled sum's accuracy is this share of the error that theory expects, or COARSEST_SUM. */
static const double RESOLUTION = 1e-2, COARSEST_SUM = 1e-3;

static bool needs_measuring(const fc_question *question, const fc_values *values,
                            fc_estimate_kind kind, double expected)
{
    /* A family with a judge of its own has no method error but rounding. */
    if (fc_judging_of(question->method)->judge || question->method.algorithm->is_exact ||
        values->rows == 0 || fc_values_count_nonfinite(values) > 0)
        return false;
    if (fc_is_padded(question->method) || kind == FC_ESTIMATE_ROUGH)
        return true;
    if (kind == FC_ESTIMATE_BOUND)
        return !(expected <= SMALL_BOUND);
    return !question->sampled || !(expected <= SMALL_EXPECTATION);
}

/* Returns what the relative error divides by. */
static double compare_forces(const fc_sample *sample, const fc_values *values,
                             const fc_values *exact, double floor, fc_result *findings)
{
    const double *forces = values->column[FC_FORCES], *right = exact->column[FC_FORCES];
    const fc_sampled_rms error = fc_sample_rms(sample, forces, NULL, right, 3);
    const double rms_force = fc_sample_rms(sample, NULL, forces, right, 3).rms;
    const double scale = rms_force < FC_VANISHING * floor ? floor : rms_force;
    findings->has_force_error = true;
    findings->force_error = (fc_force_error){error.rms, fc_relative(error.rms, scale), error.max,
                                             sample->count < sample->population ? sample->count : 0,
                                             .interval = {error.interval[0], error.interval[1]}};
    return scale;
}

static fc_status measure(fc_cache *cache, fc_question question, const fc_system *system,
                         const fc_values *values, fc_result *findings, fc_error *err)
{
    const fc_judging *judging = fc_judging_of(question.method);
    fc_sample sample;
    fc_auto_values exact = {0};
    fc_status status = fc_sample_evenly(&question, system->count, &sample, err);
    if (!status && !(status = fc_answer_spread(judging->exact, cache, &question, &exact, err))) {
        const double floor =
            FC_FLOOR_SHARE * judging->scales(system, question.method, values).force;
        const double scale = compare_forces(&sample, values, &exact, floor, findings);
        if (fc_is_padded(question.method))
            status =
                judging->measure_padding(cache, &question, system->count, scale, findings, err);
    }
    fc_sample_free(&sample);
    return status;
}

void fc_measure_eval_error(fc_cache *cache, const fc_question *question, const fc_system *system,
                           const fc_values *values, fc_result *findings)
{
    const double expected = fc_relative(findings->estimate.force_error, fc_rms(values, FC_FORCES));
    fc_question exact = *question;
    exact.sampled = system->count > MOST_UNSAMPLED;
    exact.on_gpu &= exact.sampled;
    exact.unwanted = ~(unsigned)FC_OUT_FORCES;
    exact.accuracy = exact.sampled && expected > 0 ? fmin(RESOLUTION * expected, COARSEST_SUM) : 0;
    fc_error reason;
    if (needs_measuring(&exact, values, findings->estimate.kind, expected) &&
        measure(cache, exact, system, values, findings, &reason))
        fc_set_text(fc_result_details(findings), "unmeasured", reason.message);
}
