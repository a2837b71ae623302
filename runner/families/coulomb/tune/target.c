/* The error to reach, and how much of it a measured setting may use. Both may depend on the frame's
 * rms force, which the first measurement shows. */
#include <stdio.h>

#include "runner/families/coulomb/run.h"
#include "runner/families/coulomb/tune/codes.h"

/* Until the accuracy is known, a large frame is screened as if it were this. */
static const double PRESUMED_ACCURACY = 1e-5;

/* The share of the accuracy that is kept in reserve lies between these. The least covers the digits
 * that the lines drop. */
static const double LEAST_RESERVE = 0.002, MOST_RESERVE = 0.25;

/* A precision serves an accuracy of this many times its floor. */
static const double FLOOR_MARGIN = 2;

/* The floor of single precision was seen to differ by this factor from one system to another. */
static const double SINGLE_SPREAD = 1.3;

/* A usual cutoff, in spacings of the particles. */
static const double USUAL_SPACINGS = 4.5;

/* The code's floor with the run's arithmetic, or with its best. A slab's mesh spans the padding
 * too. */
static double floor_of_code(const fc_tuner *tuner, bool at_best)
{
    const fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    const fc_system *system = tuner->system;
    if (fc_takes_dispersion(tuner->fixed))
        return 0;
    fc_run_settings run =
        fc_tunes_own_run(tuner) ? *own->run : (fc_run_settings){.is_double = !own->code->is_single};
    snprintf(run.code, sizeof run.code, "%s", tuner->code);
    run.is_double |= at_best;
    run.table_bits = at_best ? 0 : run.table_bits;
    run.cutoff = fc_setting(tuner->fixed, &fc_param_cutoff);
    if (run.cutoff == 0)
        run.cutoff =
            USUAL_SPACINGS * cbrt(fc_lattice_of(&system->box).volume / (double)system->count);
    fc_auto_settings padded = fc_settings_copy(tuner->fixed);
    if (fc_has_auto_slab(padded))
        fc_set(padded, &fc_param_slab, fc_code_least_padding(tuner));
    const fc_box box = fc_summed_box(padded, &system->box);
    return fc_code_floor(&run, &box) * (run.is_double ? 1 : SINGLE_SPREAD);
}

/* The floor adds in squares. An error near it leaves the search something to aim at. */
static double with_floor(const fc_tuner *tuner, double error)
{
    const double floor = floor_of_code(tuner, false);
    return fmax(hypot(error, floor), FLOOR_MARGIN * floor);
}

/* At the floor itself, half of the accuracy is left. */
static fc_status allow_for_code(fc_tuner *tuner, fc_error *err)
{
    fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    const fc_code *code = own->code;
    const double usual = floor_of_code(tuner, false), least = floor_of_code(tuner, true);
    if (tuner->accuracy < code->least_accuracy)
        return fc_fail(err, FC_ERR_INPUT,
                       "%s cannot reach %g: its error has a floor near %g, because %s", code->name,
                       tuner->accuracy, code->least_accuracy, code->floor_reason);
    if (tuner->accuracy < FLOOR_MARGIN * least)
        fc_tell(tuner->point->observer, FC_NEWS_WARNING,
                "%g is close to %s's floor, so verify the result", tuner->accuracy, code->name);
    own->needs_precision = usual > least && tuner->accuracy < FLOOR_MARGIN * usual;
    const double floor = own->needs_precision ? least : usual;
    tuner->allowance *= (1 - code->reserve) * sqrt(fmax(1 - pow(floor / tuner->accuracy, 2), 0.25));
    return FC_OK;
}

/* The rms error of N charges differs from frame to frame by about half of 1 / sqrt(N). A free
 * cutoff buys room for that at next to no cost. At a fixed one it would take a whole step of the
 * mesh. */
static double reserve_of(const fc_tuner *tuner)
{
    if (fc_has_setting(tuner->fixed, &fc_param_cutoff))
        return LEAST_RESERVE;
    double charged = 0;
    for (size_t i = 0; i < tuner->system->count; i++)
        charged += tuner->system->charges[i] != 0;
    return fmin(LEAST_RESERVE + 1 / sqrt(charged), MOST_RESERVE);
}

static fc_status set_target(fc_tuner *tuner, double accuracy, fc_error *err)
{
    const fc_status status = fc_tuner_set_accuracy(tuner, accuracy, err);
    tuner->allowance *= 1 - reserve_of(tuner);
    return status || !tuner->code ? status : allow_for_code(tuner, err);
}

static fc_status take_run_error(fc_tuner *tuner, fc_error *err)
{
    const double error = tuner->baseline.force_error.relative;
    if (!(error < 1))
        return fc_fail(err, FC_ERR_INPUT,
                       "the run's own error is %.2g, which is no target: give --accuracy", error);
    return set_target(tuner, with_floor(tuner, error), err);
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
    if (status || !has_baseline)
        return status;
    /* The run needs no reserve, since the user has it already. But LAMMPS's ad errs more than ours,
     * so our figure cannot vouch for that. */
    const double used = with_floor(tuner, tuner->baseline.force_error.relative) / tuner->accuracy;
    const bool is_enough = asked.value == 0 || (used <= 1 && !fc_p3m_tuning_of(tuner)->run->is_ad);
    tuner->baseline.status = is_enough ? FC_PASS : FC_FAIL;
    if (!fc_tunes_own_run(tuner))
        tuner->baseline.status = FC_SKIP;
    return tuner->baseline.status == FC_PASS ? fc_enter_baseline(tuner, used, err) : FC_OK;
}
