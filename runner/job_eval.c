/* One evaluation, with no checks. */
#include <stdlib.h>

#include "bench/driver.h"
#include "core/names.h"
#include "core/status.h"
#include "formats/xyz.h"
#include "runner/fields.h"
#include "runner/job.h"
#include "runner/methods.h"
#include "runner/oracle.h"

static json_t *describe(const fc_method *method, json_t *chosen, const fc_values *values)
{
    json_t *forces = json_array(), *terms = json_object();
    for (size_t i = 0; i < values->rows; i++)
        json_array_append_new(forces, fc_json_numbers(values->forces[i], 3));
    for (int t = 0; t < fc_names_count(method->terms); t++)
        fc_set_number(terms, method->terms[t], values->terms[t]);
    return json_pack("{s:I, s:o, s:o, s:o, s:o, s:o, s:O, s:I}", "n", (json_int_t)values->rows,
                     "energy", fc_json_number(values->energy), "virial",
                     fc_json_numbers(values->virial, 9), "forces", forces, "energies",
                     fc_json_numbers(values->energies, values->rows), "terms", terms, "method",
                     chosen, "nonfinite", (json_int_t)fc_values_count_nonfinite(values));
}

static fc_status save(const char *path, const fc_system *system, const json_t *chosen,
                      const fc_values *values, fc_error *err)
{
    fc_frame header = {0};
    fc_status status = fc_frame_set_numbers(&header, "energy", 1, &values->energy, err);
    if (!status)
        status = fc_frame_set_numbers(&header, "virial", 9, values->virial, err);
    if (!status)
        status = fc_frame_set_text(&header, "method", fc_get_text(chosen, "name"), err);
    fc_frame borrowed = header;
    borrowed.system = *system;
    borrowed.forces = values->forces;
    borrowed.energies = values->energies;
    if (!status)
        status = fc_xyz_write(path, &borrowed, err);
    fc_frame_free(&header);
    return status;
}

static fc_status evaluate(const fc_job *job, const fc_system *system, const json_t *chosen,
                          fc_values *values, fc_error *err)
{
    fc_driver driver = {.method = job->method, .precision = job->precision, .device = job->device};
    fc_params params = {0};
    fc_params_from_json(job->method, chosen, &params);
    fc_status status = fc_driver_configure(&driver, &params, system, err);
    if (!status)
        status = fc_driver_load(&driver, system, NULL, 0, err);
    if (!status)
        status = fc_driver_evaluate(&driver, fc_driver_outputs(&driver), values, err);
    fc_driver_close(&driver);
    return status;
}

fc_status fc_job_eval(const fc_job *job, fc_cache *cache, const char *xyz_path, json_t **answer,
                      fc_error *err)
{
    const fc_question question = {.scene = {.point = job->point},
                                  .method = json_object_get(job->point, "method")};
    const fc_system *system = NULL;
    json_t *chosen = NULL;
    fc_values values = {0};
    fc_status status = fc_scene_system(cache, &question.scene, &system, err);
    if (!status)
        status = fc_oracle_choose(cache, &question, &chosen, err);
    if (!status)
        status = evaluate(job, system, chosen, &values, err);
    if (!status && xyz_path)
        status = save(xyz_path, system, chosen, &values, err);
    *answer = status ? NULL : describe(job->method, chosen, &values);
    json_decref(chosen);
    fc_values_free(&values);
    return status;
}
