#include "runner/judge/scheme.h"

/* A total's error is one number, which may happen to be small for the twin. So the limits of the
 * energies and the virial rest on the errors of single particles too, and are wider than those of
 * the forces. */
static const double TOTALS_FACTOR = 10;

const fc_values *fc_twin_with_self_force(const fc_trial *trial)
{
    fc_question question = trial->question;
    const fc_param_spec *keep = question.method.algorithm->family->keep_self_force;
    if (!keep || !fc_is_plugin(trial->driver->method) || fc_is_own(question.method) ||
        fc_setting(question.method, keep) != 0)
        return NULL;
    fc_auto_settings keeping = question.method = fc_settings_copy(question.method);
    fc_set(keeping, keep, true);
    const fc_values *values = NULL;
    return fc_oracle_evaluate(trial->cache, &question, &values, NULL) ? NULL : values;
}

fc_difference fc_twins_error(const fc_trial *trial)
{
    fc_difference error = fc_trial_from_exact(trial, trial->twin);
    const fc_values *kept = fc_twin_with_self_force(trial);
    if (kept) {
        const fc_column_difference other = fc_trial_from_exact(trial, kept).column[FC_FORCES];
        fc_column_difference *force = &error.column[FC_FORCES];
        force->rms = fmax(force->rms, other.rms);
        force->max = fc_worse(force->max, other.max);
    }
    return error;
}

/* A force's error over a natural length is an energy's. The virial has that along three axes. */
static void judge_energies(const fc_trial *trial, const fc_difference *twins)
{
    const fc_scales *scale = &trial->scales;
    const fc_difference gap = fc_difference_of(&trial->values, trial->twin, NULL);
    const double one =
        fmax(twins->column[FC_ENERGIES].rms, twins->column[FC_FORCES].rms * scale->length);
    const double all = fmax(twins->energy, (double)trial->values.rows * one);
    const struct {
        unsigned bit;
        const char *name;
        double value, twins_error, latitude, scale;
    } rows[] = {
        {FC_OUT_ENERGIES, "rms particle energy beside the twin's", gap.column[FC_ENERGIES].rms, one,
         scale->latitude.column[FC_ENERGIES], scale->column[FC_ENERGIES]},
        {FC_OUT_ENERGY, "energy beside the twin's", gap.energy, all, scale->latitude.energy,
         scale->energy},
        {FC_OUT_VIRIAL, "virial beside the twin's", gap.virial, fmax(twins->virial, 3 * all),
         scale->latitude.virial, scale->virial},
    };
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++)
        if (gap.outputs & rows[r].bit)
            fc_trial_check(trial, FC_CHECK_METHOD, rows[r].name, rows[r].value,
                           TOTALS_FACTOR * rows[r].twins_error + rows[r].latitude +
                               fc_trial_rounding(trial) * rows[r].scale,
                           "10 x the twin's error with the same parameters, plus rounding");
}

void fc_judge_beside_twin(fc_trial *trial, const fc_difference *own, double force_scale)
{
    const fc_difference twins = fc_twins_error(trial);
    const fc_column_difference force = own->column[FC_FORCES],
                               twins_force = twins.column[FC_FORCES];
    const double rounding = fc_trial_rounding(trial);
    trial->twin_error = fc_relative(twins_force.rms, force_scale);
    fc_trial_blame(trial,
                   fc_trial_check(trial, FC_CHECK_METHOD, "rms force error vs the twin's",
                                  force.rms,
                                  FC_CONVENTION_FACTOR * twins_force.rms +
                                      rounding * trial->scales.column[FC_FORCES],
                                  "3 x the twin's error with the same parameters, plus rounding"),
                   force.max);
    fc_trial_blame(trial,
                   fc_trial_check(trial, FC_CHECK_METHOD, "worst force error vs the twin's",
                                  force.max.error,
                                  FC_WORST_FACTOR * twins_force.max.error +
                                      rounding * fc_trial_largest_force(trial),
                                  "10 x the twin's worst with the same parameters, plus rounding"),
                   force.max);
    if (twins.outputs & FC_OUT_ENERGIES)
        judge_energies(trial, &twins);
}
