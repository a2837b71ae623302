/* A padded slab against the sum that is truly periodic in two directions only. */
#include <math.h>

#include "core/status.h"
#include "reference/ewald/planar.h"
#include "runner/fields.h"
#include "runner/properties/properties.h"

/* Pairs times waves take about a second. */
enum { MOST_PARTICLES = 500 };

static fc_status judge(const fc_trial *trial, const fc_values *planar, json_t *result,
                       fc_error *err)
{
    fc_estimate estimate;
    const fc_status status = fc_oracle_estimate(trial->cache, &trial->question, &estimate, err);
    if (status)
        return status;
    const json_t *method = trial->question.method;
    const fc_column_difference miss =
        fc_difference_of(&trial->values, planar, NULL).column[FC_FORCES];
    const double relative = fc_relative(miss.rms, trial->scales.column[FC_FORCES]);
    const double own = 2 * FC_CONVENTION_FACTOR * estimate.force_error +
                       fc_trial_rounding(trial) * trial->scales.column[FC_FORCES];
    const double layers = fabs(fc_get_number(method, "prefactor")) *
                          fc_layer_force_bound(trial->system, fc_get_number(method, "slab"));
    const bool judged = estimate.kind != FC_ESTIMATE_ROUGH && isfinite(layers);
    fc_trial_blame(
        trial,
        fc_trial_check(trial, "method", "true-slab", miss.rms, judged ? own + layers : FC_NO_LIMIT,
                       judged
                           ? "the most that the padded images can pull, plus the method's own error"
                           : estimate.basis),
        miss.max);
    fc_set_number(result, "slab_error", relative);
    if (miss.rms > own)
        json_object_set_new(
            result, "warning",
            json_sprintf(
                "slab %g is too little padding for this cell: the forces are %.2g from a true "
                "two-dimensional sum",
                fc_get_number(method, "slab"), relative));
    return FC_OK;
}

fc_status fc_judge_true_slab(const fc_trial *trial, fc_property property, json_t *result,
                             fc_error *err)
{
    (void)property;
    const fc_system *system = trial->system;
    if (system->count > MOST_PARTICLES || fc_system_exclusion_entries(system) > 0)
        return fc_fail(err, FC_ERR_UNSUPPORTED,
                       "the two-dimensional sum takes up to %d particles, and no exclusions",
                       MOST_PARTICLES);
    fc_values planar;
    fc_status status = fc_values_alloc(&planar, FC_OUT_FORCES, system->count, 0, err);
    if (!status) {
        fc_planar_ewald(system, 1, (double (*)[3])planar.column[FC_FORCES]);
        for (size_t i = 0; i < 3 * system->count; i++)
            planar.column[FC_FORCES][i] *= fc_get_number(trial->question.method, "prefactor");
        status = judge(trial, &planar, result, err);
    }
    fc_values_free(&planar);
    return status;
}
