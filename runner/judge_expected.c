/* A result against the outside answers that its case names. */
#include <math.h>
#include <string.h>

#include "core/status.h"
#include "runner/difference.h"
#include "runner/fields.h"
#include "runner/systems.h"
#include "runner/trial.h"

/* `given` is the numbers themselves, or "file" for the header key of the system's file. */
static fc_status read_numbers(const json_t *given, const fc_frame *frame, const char *key,
                              size_t count, double *numbers, fc_error *err)
{
    if (json_is_string(given))
        return fc_frame_numbers(frame, key, count, numbers, err);
    for (size_t i = 0; i < count; i++)
        numbers[i] = json_number_value(json_is_array(given) ? json_array_get(given, i) : given);
    return FC_OK;
}

/* Borrows the frame's forces. */
static fc_status read_answers(const json_t *expect, const fc_frame *frame, fc_values *answers,
                              fc_error *err)
{
    const json_t *energy = json_object_get(expect, "energy");
    const json_t *virial = json_object_get(expect, "virial");
    fc_status status = FC_OK;
    *answers = (fc_values){.rows = frame->system.count, .forces = frame->forces};
    if (json_object_get(expect, "forces")) {
        answers->outputs |= FC_OUT_FORCES;
        if (!frame->forces)
            return fc_fail(err, FC_ERR_INPUT, "forces is 'file', but the system has none stored");
    }
    if (energy) {
        answers->outputs |= FC_OUT_ENERGY;
        status = read_numbers(energy, frame, "energy", 1, &answers->energy, err);
    }
    if (virial && !status) {
        answers->outputs |= FC_OUT_VIRIAL;
        status = read_numbers(virial, frame, "virial", 9, answers->virial, err);
    }
    return status;
}

static void compare(const fc_trial *trial, const json_t *expect, const fc_values *answers)
{
    const fc_difference d = fc_difference_of(&trial->values, answers, NULL);
    const fc_scales *scale = &trial->scales;
    const bool single = trial->driver->precision == FC_SINGLE;
    const double limit =
        fmax(fc_get_number(expect, "tolerance"), single ? fc_trial_rounding(trial) : 0);
    const char *reason = fc_get_text(expect, "reason");

    if (d.outputs & FC_OUT_FORCES) {
        const double size = fmax(fc_rms_force(answers), scale->force_floor);
        json_t *check = fc_trial_check(trial, "method", "rms force vs expected",
                                       fc_relative(d.force_rms, size), limit, reason);
        json_object_set_new(check, "worst_particle",
                            json_integer((json_int_t)d.force_max.particle));
    }
    if (d.outputs & FC_OUT_ENERGY) {
        const double size = fmax(fabs(answers->energy), FC_FLOOR_SHARE * scale->energy);
        fc_trial_check(trial, "method", "energy vs expected", fc_relative(d.energy, size), limit,
                       reason);
    }
    if (d.outputs & FC_OUT_VIRIAL) {
        const double size =
            fmax(fc_distance(answers->virial, NULL, 9), FC_FLOOR_SHARE * scale->virial);
        fc_trial_check(trial, "method", "virial vs expected", fc_relative(d.virial, size), limit,
                       reason);
    }
}

fc_status fc_judge_expected(const fc_trial *trial, fc_error *err)
{
    const json_t *point = trial->question.scene.point, *expect = json_object_get(point, "expect");
    if (!expect)
        return FC_OK;
    fc_frame frame;
    fc_values answers;
    fc_status status = fc_system_build(json_object_get(point, "system"), &frame, err);
    if (!status)
        status = read_answers(expect, &frame, &answers, err);
    if (!status)
        compare(trial, expect, &answers);
    fc_frame_free(&frame);
    return status ? fc_fail_in(err, status, "expect") : FC_OK;
}
