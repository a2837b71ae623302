/* A back end against its CPU twin, with the same parameters and the same inputs. */
#include <stdio.h>
#include <stdlib.h>

#include "core/status.h"
#include "runner/difference.h"
#include "runner/fields.h"
#include "runner/methods.h"
#include "runner/trial.h"

/* The worst of a billion Gaussian errors is about four times their rms. */
static const double WORST_FACTOR = 10;

/* Returns the first output that differs, or NULL. */
static const char *compare(const fc_trial *trial, const fc_values *values, const char *prefix,
                           double *relative_rms)
{
    const fc_scales *scale = &trial->scales;
    const fc_difference d = fc_difference_of(values, trial->twin, NULL);
    const fc_worst worst = fc_worst_relative_force(values, trial->twin, scale->force);
    const double limit = fc_trial_rounding(trial);
    const struct {
        unsigned bit;
        const char *name, *output;
        double value, limit;
        const char *reason;
    } rows[] = {
        {FC_OUT_FORCES, "rms force", "forces", fc_relative(d.force_rms, scale->force), limit,
         "rounding, relative to the rms force"},
        {FC_OUT_FORCES, "worst force", "forces", worst.error, WORST_FACTOR * limit,
         "10 x rounding, relative to the larger of that force and the rms"},
        {FC_OUT_ENERGIES, "particle energies", "energies",
         fc_relative(d.energies_rms, scale->particle_energy), limit,
         "rounding, rms relative to a particle's gross energy"},
        {FC_OUT_ENERGY, "energy", "energy", fc_relative(d.energy, scale->energy), limit,
         "rounding, relative to the gross energy"},
        {FC_OUT_VIRIAL, "virial", "virial", fc_relative(d.virial, scale->virial), limit,
         "rounding, relative to the gross virial"},
    };
    /* A twin that agrees with itself has shown nothing about its implementation. */
    const char *kind = trial->twin == &trial->values ? "output" : "implementation";
    const char *first = NULL;
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++) {
        if (!(d.outputs & rows[r].bit))
            continue;
        char name[64];
        snprintf(name, sizeof name, "%s%s vs twin", prefix, rows[r].name);
        json_t *check =
            fc_trial_check(trial, kind, name, rows[r].value, rows[r].limit, rows[r].reason);
        if (rows[r].bit == FC_OUT_FORCES && values->rows > 0)
            json_object_set_new(check, "worst_particle", json_integer((json_int_t)worst.particle));
        if (!first && !json_is_true(json_object_get(check, "pass")))
            first = rows[r].output;
    }
    *relative_rms = rows[0].value;
    return first;
}

/* The caller frees *values, also after a failure. */
static fc_status inspect(fc_driver *driver, const char *name, double **values, size_t *count,
                         fc_error *err)
{
    const fc_status status = fc_solver_inspect(driver->solver, &driver->in, name, NULL, count, err);
    if (status)
        return status;
    *values = calloc(*count + 1, sizeof **values);
    if (!*values)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to inspect the %s", name);
    return fc_solver_inspect(driver->solver, &driver->in, name, *values, count, err);
}

static fc_status intermediate_differs(const fc_trial *trial, fc_driver *twin, const char *name,
                                      bool *differs, fc_error *err)
{
    double *ours = NULL, *theirs = NULL;
    size_t count = 0, their_count = 0;
    fc_status status = inspect(twin, name, &theirs, &their_count, err);
    if (!status)
        status = inspect(trial->driver, name, &ours, &count, err);
    *differs = !status && (count != their_count ||
                           !(fc_distance(ours, theirs, count) <=
                             fc_trial_rounding(trial) * fc_distance(theirs, NULL, count)));
    free(ours);
    free(theirs);
    /* Not every back end shows every intermediate, and not every part has them. */
    return status == FC_ERR_UNSUPPORTED || status == FC_ERR_INPUT ? FC_OK : status;
}

/* Leaves *stage as it is if every intermediate agrees. */
static fc_status find_first_stage(const fc_trial *trial, const char **stage, fc_error *err)
{
    fc_driver twin = {.method = fc_twin_of(trial->question.method)};
    const fc_system *system = NULL;
    fc_params params = {0};
    fc_params_from_json(twin.method, trial->question.method, &params);
    fc_status status = fc_scene_system(trial->cache, &trial->question.scene, &system, err);
    if (!status)
        status = fc_driver_configure(&twin, &params, system, err);
    if (!status)
        status = fc_driver_load(&twin, system, NULL, 0, err);
    bool differs = false;
    for (const char *const *name = twin.method->intermediates; name && *name && !status && !differs;
         name++) {
        status = intermediate_differs(trial, &twin, *name, &differs, err);
        if (differs)
            *stage = *name;
    }
    fc_driver_close(&twin);
    return status;
}

fc_status fc_judge_implementation(const fc_trial *trial, json_t *result, fc_error *err)
{
    if (trial->twin == &trial->values)
        return FC_OK;
    const size_t first_check = json_array_size(trial->checks);
    double relative = 0;
    const char *stage = compare(trial, &trial->values, "", &relative);
    if (result)
        json_object_set_new(result, "implementation_error",
                            json_pack("{s:o}", "relative", fc_json_number(relative)));
    if (!stage)
        return FC_OK;

    const fc_status status = find_first_stage(trial, &stage, err);
    for (size_t c = first_check; c < json_array_size(trial->checks); c++) {
        json_t *check = json_array_get(trial->checks, c);
        if (json_is_false(json_object_get(check, "pass")))
            fc_set_text(check, "first_stage", stage);
    }
    return status;
}

void fc_judge_timed(const fc_trial *trial, const fc_values *timed)
{
    double relative = 0;
    compare(trial, timed, "timed ", &relative);
}
