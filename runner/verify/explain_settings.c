/* Causes that follow from a run's settings: they are too coarse, or the code does not keep to them.
 */
#include "core/vec3.h"
#include "runner/judge/difference.h"
#include "runner/verify/mismatch.h"

static fc_pattern predicted_rows(const fc_mismatch *mismatch)
{
    fc_pattern predicted = {0};
    for (size_t r = 0; r < mismatch->rows; r++)
        memcpy(predicted.at[r], mismatch->audit->prediction.forces[mismatch->particle[r]],
               sizeof predicted.at[r]);
    return predicted;
}

/* Whether the predicted forces would fail as well. */
static fc_status settings_fail(const fc_audit *audit, bool *fail, fc_error *err)
{
    fc_audit of_settings = *audit;
    of_settings.forces = (const double (*)[3])audit->prediction.forces;
    of_settings.error = audit->prediction.error;
    fc_auto_result result = {0};
    const fc_status status = fc_verify_judge(&of_settings, &result, err);
    *fail = result.method_verdict == FC_FAIL;
    return status;
}

/* Errors add in squares, so a part that is this large a share of the whole is most of it. */
static bool is_most_of(double part, double whole)
{
    return part > M_SQRT1_2 * whole;
}

fc_status fc_cause_settings(fc_mismatch *mismatch, fc_error *err)
{
    const fc_audit *audit = mismatch->audit;
    const fc_prediction *prediction = &audit->prediction;
    bool fail = false;
    const fc_status status = settings_fail(audit, &fail, err);
    if (status || !fail)
        return status;
    const char *subject =
        fc_judges_settings(audit) ? "The settings" : "The code is right, but its settings";
    if (is_most_of(audit->padding_error, prediction->error.rms))
        fc_explain(mismatch, "padding",
                   "%s give the slab too little padding: its images across the gap still pull. "
                   "`fieldcheck tune --slab auto` finds a factor that is enough.",
                   subject);
    else if (is_most_of(prediction->uncorrected, prediction->error.rms))
        fc_explain(mismatch, "excluded pairs",
                   "%s have a cutoff that some excluded pairs lie beyond. %s leaves those on its "
                   "mesh, so the cutoff must be longer.",
                   subject, prediction->code);
    else
        fc_explain(mismatch, "coarse",
                   "%s are too coarse for this tolerance. `fieldcheck tune` finds better ones.",
                   subject);
    return FC_OK;
}

fc_status fc_cause_floor(fc_mismatch *mismatch, fc_error *err)
{
    (void)err;
    const fc_audit *audit = mismatch->audit;
    const fc_prediction *prediction = &audit->prediction;
    fc_explain(mismatch, "floor",
               "The code is right, and its settings alone would meet the tolerance. The rest of "
               "the error is from %s's own arithmetic, about %.1e relative, and from the details "
               "of its scheme.",
               prediction->code, fc_relative(prediction->floor, audit->reference.scale));
    return FC_OK;
}

fc_status fc_cause_other_settings(fc_mismatch *mismatch, fc_error *err)
{
    (void)err;
    const fc_audit *audit = mismatch->audit;
    const fc_pattern predicted = predicted_rows(mismatch);
    double factor = 0;
    if (fc_fit(mismatch, &mismatch->given, &predicted, 1, &factor) <
        FC_MOST_LEFT * fc_pattern_distance(mismatch, &mismatch->given, &predicted)) {
        fc_explain(mismatch, "factor",
                   "The forces are what the settings should give, but for one overall factor, "
                   "%.8g: the units may differ, or a constant.",
                   factor);
        fc_set_number(mismatch->explanation, "factor", factor);
        return FC_OK;
    }
    fc_explain(mismatch, "not as set",
               "The forces are %snot what the run's settings should give. Either %s computed them "
               "with other settings, as after tuning itself, or they hold another force, or it has "
               "a fault.",
               audit->error.relative <= audit->tolerance ? "within the tolerance, but " : "",
               audit->prediction.code);
    return FC_OK;
}
