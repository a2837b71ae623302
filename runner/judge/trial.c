#include "runner/judge/trial.h"

#include <float.h>
#include <stdio.h>

#include "runner/judge/own.h"
#include "runner/methods/plugin.h"

fc_question fc_trial_exact_question(const fc_trial *trial)
{
    fc_question question = trial->question;
    question.sampled = trial->sample.count > 0;
    question.targets = trial->sample.particles;
    question.on_gpu = question.sampled && trial->driver->method->memory == FC_DEVICE;
    question.device = trial->driver->device;
    return question;
}

double fc_trial_conditioning(const fc_trial *trial)
{
    const fc_scales *scales = &trial->scales;
    const double noise = fc_relative(scales->noise, scales->column[FC_FORCES]) / 2;
    return trial->driver->precision == FC_DOUBLE
               ? fmax(1, noise * DBL_EPSILON / FC_DOUBLE_ROUNDING)
               : fmax(scales->conditioning, noise * (double)FLT_EPSILON / FC_SINGLE_ROUNDING);
}

double fc_trial_rounding(const fc_trial *trial)
{
    const fc_driver *driver = trial->driver;
    const double usual = driver->precision == FC_DOUBLE ? FC_DOUBLE_ROUNDING : FC_SINGLE_ROUNDING;
    return fmax(usual * fc_trial_conditioning(trial), driver->method->error_floor);
}

fc_trial fc_trial_with_latitude(const fc_trial *trial)
{
    const fc_latitude *latitude = &trial->scales.latitude;
    const double rounding = fc_trial_rounding(trial);
    fc_trial wider = *trial;
    for (int c = 0; c < FC_COLUMNS; c++)
        wider.scales.column[c] += latitude->column[c] / rounding;
    wider.scales.energy += latitude->energy / rounding;
    wider.scales.virial += latitude->virial / rounding;
    return wider;
}

fc_worst fc_trial_worst_row(const fc_trial *trial, const fc_values *values,
                            const fc_values *reference, int column)
{
    const fc_row_floor floor = {.all = trial->row_forces ? 0 : trial->scales.column[column],
                                .each = column == FC_FORCES ? trial->row_forces : NULL};
    return fc_worst_relative(values, reference, column, floor);
}

void fc_trial_blame(const fc_trial *trial, fc_check *check, fc_worst worst)
{
    check->has_worst_particle = trial->values.rows > 0;
    check->worst_particle = worst.particle;
}

fc_check *fc_trial_check(const fc_trial *trial, fc_check_kind kind, const char *name, double value,
                         double limit, const char *reason)
{
    const size_t step = trial->question.steps;
    char when[32] = "", full_name[384];
    if (step > 0)
        snprintf(when, sizeof when, "step %zu: ", step);
    snprintf(full_name, sizeof full_name, "%s%s%s%s", when, trial->part ? trial->part : "",
             trial->part ? " part: " : "", name);
    return fc_checks_add(trial->checks, kind, full_name, value, limit, reason);
}

void fc_trial_skip(const fc_trial *trial, fc_check_kind kind, const char *name, const char *reason)
{
    fc_trial_check(trial, kind, name, (double)NAN, FC_NO_LIMIT, reason);
}

static fc_scales scales_of(const fc_values *twin, fc_natural_scales natural)
{
    const double n = (double)twin->rows;
    double energy = 0;
    for (int t = 0; t < FC_MAX_TERMS; t++)
        energy += fabs(twin->terms[t]);
    energy = fmax(energy, n * FC_FLOOR_SHARE * natural.energy);
    energy = fmax(energy, n * fc_rms(twin, FC_ENERGIES));

    const double rms_force = fc_rms(twin, FC_FORCES), force_floor = FC_FLOOR_SHARE * natural.force;
    const double one_energy = fc_relative(energy, n);
    const double one_virial =
        fmax(fc_rms(twin, FC_VIRIALS), fmax(one_energy, FC_FLOOR_SHARE * natural.virial));
    return (fc_scales){
        .rms_force = rms_force,
        .force_floor = force_floor,
        .column = {[FC_FORCES] = fmax(rms_force, force_floor),
                   [FC_ENERGIES] = one_energy,
                   [FC_POTENTIAL] = fc_rms(twin, FC_POTENTIAL),
                   [FC_TORQUES] = fmax(fc_rms(twin, FC_TORQUES),
                                       FC_FLOOR_SHARE * fmax(one_energy, natural.torque)),
                   [FC_VIRIALS] = one_virial},
        .energy = energy,
        .virial = fmax(n * one_virial, fc_distance(twin->virial, NULL, 9)),
        .length = natural.force > 0 ? natural.energy / natural.force : 0,
        .contrast = natural.contrast,
        .conditioning = fmax(natural.conditioning, 1),
        .noise = natural.noise,
    };
}

fc_status fc_trial_find_scales(fc_trial *trial, fc_error *err)
{
    const fc_judging *judging = fc_judging_of(trial->question.method);
    const fc_settings method = trial->question.method;
    trial->scales = scales_of(trial->twin, judging->scales(trial->system, method, trial->twin));
    const fc_status status = judging->latitude && fc_is_plugin(trial->driver->method)
                                 ? judging->latitude(trial->driver->method, trial->system, method,
                                                     &trial->scales.latitude, err)
                                 : FC_OK;
    /* Only a method of one's own can lack the potential that the rows' sizes come from. */
    if (status || !judging->row_forces || (fc_is_own(method) && !trial->twin->column[FC_POTENTIAL]))
        return status;
    trial->row_forces = calloc(trial->twin->rows + 1, sizeof *trial->row_forces);
    if (!trial->row_forces)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to judge %zu rows", trial->twin->rows);
    judging->row_forces(trial->system, method, trial->twin, trial->row_forces);
    return FC_OK;
}

fc_status fc_trial_evaluate(fc_trial *trial, fc_error *err)
{
    fc_driver *driver = trial->driver;
    const fc_question *question = &trial->question;
    fc_status status = fc_question_system(trial->cache, question, &trial->system, err);
    if (!status)
        status = fc_driver_evaluate(driver, fc_driver_outputs(driver), &trial->values, err);
    if (status)
        return status;
    fc_trial_check(trial, FC_CHECK_OUTPUT, "non-finite outputs",
                   (double)fc_values_count_nonfinite(&trial->values), 0,
                   "every output is written and finite; they start as NaN");

    trial->twin = &trial->values;
    if (!trial->without_twin && fc_is_own(question->method)) {
        status = fc_own_find_reference(trial, err);
        return status ? fc_fail_in(err, status, "the exact sum") : fc_trial_find_scales(trial, err);
    }
    if (!trial->without_twin &&
        (driver->method != fc_twin_of(question->method) || question->steps > 0))
        status = fc_oracle_evaluate(trial->cache, question, &trial->twin, err);
    return status ? fc_fail_in(err, status, "the CPU twin") : fc_trial_find_scales(trial, err);
}

/* The twin's forces are the screen: the suspects are the particles that differ most from them. */
static fc_status draw_sample(fc_trial *trial, fc_error *err)
{
    const fc_population population = {
        .count = trial->twin->rows,
        .forces = (const double (*)[3])trial->values.column[FC_FORCES],
        .screen = (const double (*)[3])trial->twin->column[FC_FORCES],
        .rounding = FC_WORST_FACTOR * fc_trial_rounding(trial) * trial->scales.column[FC_FORCES],
        .types = trial->system->types,
        .type_count = trial->system->type_count};
    return fc_sample_draw(&population, FC_SAMPLE_SIZE, &trial->sample, err);
}

fc_status fc_trial_find_exact(fc_trial *trial, fc_error *err)
{
    const bool has_limits = trial->question.point->limits.reason;
    fc_question unrounded = trial->question;
    unrounded.rounded = false;
    trial->estimate =
        (fc_estimate){.basis = "the twin refuses this case", .force_error = (double)NAN};
    if (trial->without_twin && !has_limits)
        return fc_fail(&trial->no_exact, FC_OK, "%s", trial->estimate.basis);
    fc_status status = trial->without_twin
                           ? FC_OK
                           : fc_oracle_estimate(trial->cache, &unrounded, &trial->estimate, err);
    if (!status && trial->twin->rows > FC_SAMPLE_ABOVE)
        status = draw_sample(trial, err);
    if (status || trial->twin == &trial->exact)
        return status;

    const fc_question question = fc_trial_exact_question(trial);
    status =
        fc_judging_of(trial->question.method)->exact(trial->cache, &question, &trial->exact, err);
    if (status != FC_ERR_UNSUPPORTED)
        return status ? fc_fail_in(err, status, "the exact sum") : FC_OK;
    fc_values_free(&trial->exact);
    trial->no_exact = *err;
    return has_limits ? fc_fail_in(err, FC_ERR_INPUT, "limits cannot be checked") : FC_OK;
}

fc_difference fc_trial_from_exact(const fc_trial *trial, const fc_values *values)
{
    return trial->sample.count > 0
               ? fc_difference_on_sample(values, trial->twin, &trial->exact, &trial->sample)
               : fc_difference_of(values, &trial->exact, NULL);
}

void fc_trial_free(fc_trial *trial)
{
    fc_sample_free(&trial->sample);
    fc_values_free(&trial->exact);
    fc_values_free(&trial->values);
    free(trial->row_forces);
    trial->row_forces = NULL;
}
