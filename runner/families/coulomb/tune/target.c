/* The error to reach, and how much of it a measured setting may use. Both may depend on the frame's
 * rms force, which the first measurement shows. */
#include "runner/families/coulomb/tune/codes.h"

/* Until the accuracy is known, a large frame is screened as if it were this. */
static const double PRESUMED_ACCURACY = 1e-5;

/* The share of the accuracy that is kept for other frames lies between these. */
static const double LEAST_RESERVE = 0.01, MOST_RESERVE = 0.25;

/* The rms error of N charges differs from frame to frame by about half of 1 / sqrt(N). */
static fc_status set_target(fc_tuner *tuner, double accuracy, fc_error *err)
{
    double charged = 0;
    for (size_t i = 0; i < tuner->system->count; i++)
        charged += tuner->system->charges[i] != 0;
    const fc_status status = fc_tuner_set_accuracy(tuner, accuracy, err);
    tuner->allowance *= 1 - fmin(LEAST_RESERVE + 1 / sqrt(charged), MOST_RESERVE);
    return status || !tuner->code ? status : fc_code_limit_allowance(tuner, err);
}

static fc_status take_run_error(fc_tuner *tuner, fc_error *err)
{
    const double error = tuner->baseline.force_error.relative;
    if (!(error < 1))
        return fc_fail(err, FC_ERR_INPUT,
                       "the run's own error is %.2g, which is no target: give --accuracy", error);
    return set_target(tuner, fc_code_reachable(tuner, error), err);
}

static fc_status take_absolute(fc_tuner *tuner, fc_accuracy asked, fc_error *err)
{
    double relative = 0;
    fc_status status = fc_accuracy_to_relative(asked, fc_p3m_tuning_of(tuner)->units,
                                               tuner->frames.scale, &relative, err);
    if (!status && (status = set_target(tuner, relative, err)))
        fc_fail_in(err, status, "%s:%g, over the rms force", asked.meaning->key, asked.value);
    return status;
}

fc_status fc_settle_target(fc_tuner *tuner, fc_error *err)
{
    const fc_accuracy asked = {tuner->accuracy, tuner->meaning};
    const bool has_baseline = fc_has_baseline(tuner),
               is_relative = asked.value > 0 && !asked.meaning;
    if (asked.value == 0 && !has_baseline)
        return fc_fail(err, FC_ERR_INPUT, FC_NEEDS_ACCURACY);
    if (!is_relative)
        tuner->accuracy = tuner->allowance = tuner->exact.tolerance = PRESUMED_ACCURACY;
    fc_status status = is_relative ? set_target(tuner, asked.value, err) : FC_OK;
    if (!status)
        status = has_baseline ? fc_measure_baseline(tuner, err) : fc_measure_pilot(tuner, err);
    if (!status && !is_relative && tuner->frames.scale > 0)
        status = asked.meaning ? take_absolute(tuner, asked, err) : take_run_error(tuner, err);
    return status || !has_baseline ? status : fc_enter_baseline(tuner, asked.value == 0, err);
}
