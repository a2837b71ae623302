/* A result against the outside answers that its case names. */
#include <stdio.h>

#include "runner/judge/trial.h"

/* Borrows the frame's arrays. */
static fc_status read_answers(const fc_expect *expect, const fc_frame *frame, fc_values *answers,
                              fc_error *err)
{
    *answers = (fc_values){.outputs = expect->outputs,
                           .rows = frame->system.count,
                           .energy = expect->energy,
                           .column = {[FC_FORCES] = (double *)frame->forces,
                                      [FC_ENERGIES] = frame->energies,
                                      [FC_POTENTIAL] = frame->potential,
                                      [FC_TORQUES] = (double *)frame->torques,
                                      [FC_VIRIALS] = (double *)frame->virials}};
    memcpy(answers->virial, expect->virial, sizeof answers->virial);
    for (int c = 0; c < FC_COLUMNS; c++)
        if ((expect->outputs & fc_columns[c].bit) && !answers->column[c])
            return fc_fail(err, FC_ERR_INPUT, "%s is 'file', but the system has none stored",
                           fc_columns[c].name);
    const fc_status status = expect->in_file & FC_OUT_ENERGY
                                 ? fc_frame_numbers(frame, "energy", 1, &answers->energy, err)
                                 : FC_OK;
    return !status && (expect->in_file & FC_OUT_VIRIAL)
               ? fc_frame_numbers(frame, "virial", 9, answers->virial, err)
               : status;
}

double fc_expected_limit(const fc_trial *trial, double factor)
{
    const bool coarse =
        trial->driver->precision != FC_DOUBLE || trial->driver->method->error_floor > 0;
    return fmax(trial->question.point->expect.tolerance,
                coarse ? factor * fc_trial_rounding(trial) : 0) +
           factor * (FC_CONVENTION_FACTOR * trial->twin_error +
                     fc_relative(trial->scales.latitude.column[FC_FORCES],
                                 trial->scales.column[FC_FORCES]));
}

static void compare_column(const fc_trial *trial, const fc_expect *expect, const fc_values *values,
                           const fc_values *answers, int column, fc_column_difference d)
{
    const char *reason = expect->reason;
    const double floor = column == FC_FORCES ? trial->scales.force_floor
                                             : FC_FLOOR_SHARE * trial->scales.column[column];
    const double rms = fc_relative(d.rms, fmax(fc_rms(answers, column), floor));
    char name[64];
    snprintf(name, sizeof name, "rms %s vs expected", fc_columns[column].one);
    fc_trial_blame(
        trial,
        fc_trial_check(trial, FC_CHECK_METHOD, name, rms, fc_expected_limit(trial, 1), reason),
        d.max);
    if (!expect->each_row)
        return;
    const fc_worst worst = fc_trial_worst_row(trial, values, answers, column);
    const double limit = fc_expected_limit(trial, FC_WORST_FACTOR);
    snprintf(name, sizeof name, "worst %s vs expected", fc_columns[column].one);
    fc_trial_blame(trial, fc_trial_check(trial, FC_CHECK_METHOD, name, worst.error, limit, reason),
                   worst);
}

static void compare(const fc_trial *trial, const fc_expect *expect, const fc_values *values,
                    const fc_values *answers)
{
    const fc_difference d = fc_difference_of(values, answers, NULL);
    const fc_scales *scale = &trial->scales;
    const double limit = fc_expected_limit(trial, 1);
    const char *reason = expect->reason;
    for (int c = 0; c < FC_COLUMNS; c++)
        if (d.outputs & fc_columns[c].bit)
            compare_column(trial, expect, values, answers, c, d.column[c]);
    if (d.outputs & FC_OUT_ENERGY) {
        const double size = fmax(fabs(answers->energy), FC_FLOOR_SHARE * scale->energy);
        fc_trial_check(trial, FC_CHECK_METHOD, "energy vs expected", fc_relative(d.energy, size),
                       limit, reason);
    }
    if (d.outputs & FC_OUT_VIRIAL) {
        const double size =
            fmax(fc_distance(answers->virial, NULL, 9), FC_FLOOR_SHARE * scale->virial);
        fc_trial_check(trial, FC_CHECK_METHOD, "virial vs expected", fc_relative(d.virial, size),
                       limit, reason);
    }
}

/* Whether a --set has given the twin other parameters than the case does. */
static bool is_overridden(const fc_trial *trial)
{
    fc_case plain;
    if (!fc_case_without_overrides(trial->question.point, &plain))
        return false;
    fc_question as_written = trial->question;
    as_written.rounded = false;
    as_written.method = plain.method;
    fc_auto_settings chosen = {0};
    if (fc_oracle_choose(trial->cache, &as_written, &chosen, NULL))
        return false;
    fc_auto_settings before = fc_settings_for(chosen.algorithm, chosen);
    fc_auto_settings after = fc_settings_for(chosen.algorithm, trial->question.method);
    return !json_equal(before.values, after.values);
}

fc_status fc_judge_expected(const fc_trial *trial, fc_error *err)
{
    const fc_case *point = trial->question.point;
    const fc_expect *expect = &point->expect;
    if (!expect->reason)
        return FC_OK;
    if (expect->same_parameters && is_overridden(trial)) {
        fc_trial_skip(trial, FC_CHECK_METHOD, "expected answers",
                      "they hold for the case's own parameters, which --set has changed");
        return FC_OK;
    }
    fc_auto_frame frame = {0};
    fc_values answers;
    fc_status status = fc_system_build(&point->system, point->observer, &frame, err);
    if (!status)
        status = read_answers(expect, &frame, &answers, err);
    /* A method sees virtual sites as particles, while outside answers are about the atoms. */
    fc_auto_values spread = {0};
    if (status || (status = fc_values_add(&spread, 1, &trial->values, err)))
        return fc_fail_in(err, status, "expect");
    fc_sites_spread(&frame.system, (double (*)[3])spread.column[FC_FORCES], spread.virial);
    if (frame.forces)
        fc_sites_drop_forces(&frame.system, frame.forces);
    compare(trial, expect, &spread, &answers);
    return FC_OK;
}

fc_status fc_judge_required(const fc_trial *trial, const fc_result *result, fc_error *err)
{
    const fc_case *point = trial->question.point;
    json_auto_t *stored = point->requirement_count ? fc_result_to_json(result) : NULL;
    for (size_t i = 0; i < point->requirement_count; i++) {
        const fc_requirement wanted = fc_case_requirement(point, i);
        const char *quantity = wanted.quantity;
        const json_t *found = fc_get_path(stored, quantity);
        const fc_method *method = trial->driver->method;
        if (method->conventions || (!found && fc_is_plugin(method))) {
            fc_trial_skip(trial, FC_CHECK_METHOD, quantity,
                          found ? method->conventions : "the method does not give it");
            continue;
        }
        if (!found && trial->bench) {
            fc_trial_skip(trial, FC_CHECK_METHOD, quantity,
                          "bench does not give it; run judges it");
            continue;
        }
        /* Outputs that are not finite leave some quantities out; that is the kernel's fault. */
        if (!json_is_number(found) && !json_is_null(found) &&
            fc_values_count_nonfinite(&trial->values) == 0)
            return fc_fail(err, FC_ERR_INPUT, "require: the result has no number '%.80s'",
                           quantity);
        const double value = json_is_number(found) ? json_number_value(found) : (double)NAN;
        const double right = wanted.value;
        char name[112];
        snprintf(name, sizeof name, "%.80s vs %.10g", quantity, right);
        const double deviation = fabs(value - right) / (right == 0 ? 1 : fabs(right));
        fc_check *check = fc_trial_check(trial, FC_CHECK_METHOD, name, deviation, wanted.tolerance,
                                         wanted.reason);
        check->has_found = true;
        check->found = value;
    }
    return FC_OK;
}
