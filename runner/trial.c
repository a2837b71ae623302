#include "runner/trial.h"

#include <math.h>
#include <stdio.h>

#include "core/status.h"
#include "runner/difference.h"
#include "runner/fields.h"

double fc_trial_rounding(const fc_trial *trial)
{
    return trial->driver->precision == FC_SINGLE ? 1e-5 : 1e-11;
}

json_t *fc_trial_check(const fc_trial *trial, const char *kind, const char *name, double value,
                       double limit, const char *reason)
{
    const size_t step = trial->question.scene.steps;
    char when[32] = "", full_name[128];
    if (step > 0)
        snprintf(when, sizeof when, "step %zu: ", step);
    snprintf(full_name, sizeof full_name, "%s%s%s%s", when, trial->part ? trial->part : "",
             trial->part ? " part: " : "", name);

    const bool skipped = limit < 0;
    json_t *check =
        json_pack("{s:s, s:s, s:o, s:o, s:o, s:o}", "name", full_name, "kind", kind, "value",
                  fc_json_number(value), "limit", skipped ? json_null() : fc_json_number(limit),
                  "pass", skipped ? json_null() : json_boolean(value <= limit && isfinite(limit)),
                  "reason", fc_json_text(reason));
    json_array_append_new(trial->checks, check);
    return check;
}

static fc_scales scales_of(const fc_values *twin, fc_natural_scales natural)
{
    const double n = (double)twin->rows;
    double energy = 0;
    for (int t = 0; t < FC_MAX_TERMS; t++)
        energy += fabs(twin->terms[t]);
    energy = fmax(energy, n * FC_FLOOR_SHARE * natural.energy);
    if (twin->energies)
        energy = fmax(energy, sqrt(n) * fc_distance(twin->energies, NULL, twin->rows));

    const double rms_force = fc_rms_force(twin), force_floor = FC_FLOOR_SHARE * natural.force;
    return (fc_scales){
        .rms_force = rms_force,
        .force_floor = force_floor,
        .force = fmax(rms_force, force_floor),
        .particle_energy = fc_relative(energy, n),
        .energy = energy,
        .virial = fmax(energy, fc_distance(twin->virial, NULL, 9)),
        .contrast = natural.contrast,
    };
}

fc_status fc_trial_evaluate(fc_trial *trial, fc_error *err)
{
    fc_driver *driver = trial->driver;
    const fc_question *question = &trial->question;
    const fc_system *system = NULL;
    fc_status status = fc_scene_system(trial->cache, &question->scene, &system, err);
    if (!status)
        status = fc_driver_evaluate(driver, fc_driver_outputs(driver), &trial->values, err);
    if (status)
        return status;
    fc_trial_check(trial, "output", "non-finite outputs",
                   (double)fc_values_count_nonfinite(&trial->values), 0,
                   "every output is written and finite; they start as NaN");

    trial->twin = &trial->values;
    if (driver->method != fc_twin_of(question->method) || question->scene.steps > 0)
        status = fc_oracle_evaluate(trial->cache, question, &trial->twin, err);
    if (status)
        return fc_fail_in(err, status, "the CPU twin");
    trial->scales =
        scales_of(trial->twin, fc_family_of(driver->method)->scales(system, question->method));
    return FC_OK;
}
