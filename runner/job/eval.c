#include "runner/job/eval.h"

#include "core/names.h"
#include "formats/xyz.h"
#include "runner/job/setup.h"
#include "runner/job/suit.h"
#include "runner/judge/trial.h"

static json_t *describe_column(const fc_values *values, int column, size_t count)
{
    const size_t width = fc_columns[column].width;
    if (width == 1)
        return fc_json_numbers(values->column[column], count);
    json_t *rows = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(rows, fc_json_numbers(fc_values_row(values, column, i), width));
    return rows;
}

static json_t *describe_pairs(const fc_system *system, const fc_values *values)
{
    json_t *pairs = json_array();
    for (size_t i = 0; i < values->type_count; i++)
        for (size_t j = i; j < values->type_count; j++) {
            const char *const types[] = {system->type_names[i], system->type_names[j]};
            const size_t at = i * values->type_count + j;
            json_array_append_new(
                pairs, json_pack("{s:o, s:o, s:o}", "types", fc_json_texts(types, 2), "energy",
                                 fc_json_number(values->pair_energies[at]), "virial",
                                 fc_json_numbers(values->pair_virials + 9 * at, 9)));
        }
    return pairs;
}

static json_t *describe(const fc_method *method, const fc_system *system, fc_settings chosen,
                        const fc_values *values, size_t most_rows)
{
    const size_t rows = most_rows && most_rows < values->rows ? most_rows : values->rows;
    json_t *answer = json_pack("{s:I}", "n", (json_int_t)values->rows), *terms = json_object();
    if (values->outputs & FC_OUT_ENERGY)
        fc_set_number(answer, "energy", values->energy);
    if (values->outputs & FC_OUT_VIRIAL)
        json_object_set_new(answer, "virial", fc_json_numbers(values->virial, 9));
    for (int c = 0; c < FC_COLUMNS; c++)
        if (values->column[c])
            json_object_set_new(answer, fc_columns[c].name, describe_column(values, c, rows));
    if (values->outputs & FC_OUT_PAIR_TOTALS)
        json_object_set_new(answer, "pair_totals", describe_pairs(system, values));
    for (int t = 0; t < fc_names_count(method->terms); t++)
        fc_set_number(terms, method->terms[t], values->terms[t]);
    json_object_set_new(answer, "terms", terms);
    json_object_set(answer, "method", chosen.values);
    fc_set_count(answer, "nonfinite", fc_values_count_nonfinite(values));
    return answer;
}

static fc_status save(const char *path, const char *unit_name, const fc_system *system,
                      fc_settings chosen, const fc_values *values, fc_error *err)
{
    const fc_units *units = fc_units_named(unit_name);
    fc_auto_frame header = {0};
    fc_status status = fc_frame_set_text(&header, "method", fc_twin_of(chosen)->name, err);
    if (!status && units && fc_coulomb_constant_of(chosen) &&
        units->coulomb == fc_setting(chosen, fc_coulomb_constant_of(chosen)))
        status = fc_frame_set_text(&header, "units", unit_name, err);
    if (!status && (values->outputs & FC_OUT_ENERGY))
        status = fc_frame_set_numbers(&header, "energy", 1, &values->energy, err);
    if (!status && (values->outputs & FC_OUT_VIRIAL))
        status = fc_frame_set_numbers(&header, "virial", 9, values->virial, err);
    fc_auto_system atoms = {0};
    if (!status && system->sites.count > 0)
        status = fc_system_copy(system, system->count, &atoms, err);
    fc_sites_return_to_atoms(&atoms);
    fc_frame borrowed = header;
    borrowed.system = system->sites.count > 0 ? atoms : *system;
    borrowed.holds_dispersion = fc_takes_dispersion(chosen);
    borrowed.forces = (double (*)[3])values->column[FC_FORCES];
    borrowed.energies = values->column[FC_ENERGIES];
    borrowed.potential = values->column[FC_POTENTIAL];
    borrowed.torques = (double (*)[3])values->column[FC_TORQUES];
    borrowed.virials = (double (*)[6])values->column[FC_VIRIALS];
    return status ? status : fc_xyz_write(path, &borrowed, err);
}

static fc_status save_exports(json_t *exports, fc_driver *driver, const fc_system *system,
                              fc_settings chosen, fc_error *err)
{
    fc_status status = FC_OK;
    const char *name = NULL;
    const json_t *path = NULL;
    json_object_foreach (exports, name, path)
        if (!status)
            status = fc_export(driver, system, chosen, name, json_string_value(path), err);
    return status;
}

/* A padding that was given is kept even if it misses the accuracy. The other parameters are then
 * chosen for the padded cell, as if it were the system. */
static fc_status choose(const fc_job *job, fc_cache *cache, const fc_question *question,
                        const fc_system *system, fc_settings *chosen, fc_error *err)
{
    const fc_param_spec *padding = question->method.algorithm->family->padding;
    const double factor = fc_setting(question->method, padding);
    const fc_status status =
        fc_job_choose_within(job, job->method, cache, question, &system->box, chosen, err);
    if (status != FC_ERR_INPUT || factor == 0)
        return status;
    fc_system padded = *system;
    padded.box = fc_summed_box(question->method, &system->box);
    padded.box.periodic[2] = 1;
    fc_auto_settings periodic = *chosen;
    fc_unset(periodic, padding);
    fc_auto_cache of_padded = {0};
    const fc_question for_padded = {.point = question->point, .given = &padded, .method = periodic};
    const bool found = fc_job_choose(job, &of_padded, &for_padded, chosen, &(fc_error){0}) == FC_OK;
    fc_set(*chosen, padding, factor);
    return found ? FC_OK : status;
}

/* A run input states its units and its dielectric. The other formats leave both to the case. */
static fc_status take_units_of_run(fc_cache *cache, const fc_question *question, const char **units,
                                   fc_error *err)
{
    const fc_frame *frame = NULL;
    const fc_status status = fc_question_frame(cache, question, &frame, err);
    *units = question->point->system.units;
    if (status || !frame->run.code[0])
        return status;
    *units = *units ? *units : fc_frame_text(frame, "units");
    fc_take_coulomb_constant(question->method, fc_units_named(*units), &frame->run);
    return FC_OK;
}

fc_status fc_job_eval(const fc_job *job, fc_cache *cache, const fc_eval_request *request,
                      json_t **answer, fc_error *err)
{
    fc_auto_settings asked = fc_settings_copy(job->point->method);
    fc_question question = {.point = job->point, .method = asked, .divide = request->divide};
    fc_driver driver = fc_job_driver(job);
    const fc_system *system = NULL;
    fc_auto_settings chosen = {0};
    fc_auto_values values = {0};
    fc_estimate estimate;
    fc_status status = fc_job_foresee_memory(job, false, err);
    const char *units = NULL;
    if (!status)
        status = take_units_of_run(cache, &question, &units, err);
    if (!status)
        status = fc_question_system(cache, &question, &system, err);
    if (!status)
        status = fc_suit_case(job->point, job->method, NULL, &system->box, asked, err);
    if (!status)
        status = fc_admits(system, question.method, err);
    if (!status)
        status = choose(job, cache, &question, system, &chosen, err);
    if (!status)
        status = fc_job_check_memory(job, false, system, chosen, err);
    question.method = chosen;
    if (!status) /* first, since it refuses charges that do not fit, which a back end may not */
        status = fc_oracle_estimate(cache, &question, &estimate, err);
    if (!status)
        status = fc_oracle_compute(cache, &question, &driver, &values, err);
    if (!status)
        fc_sites_spread(system, (double (*)[3])values.column[FC_FORCES], values.virial);
    if (!status && request->xyz)
        status = save(request->xyz, units, system, chosen, &values, err);
    if (!status)
        status = save_exports(request->exports, &driver, system, chosen, err);
    *answer = status ? NULL : describe(job->method, system, chosen, &values, request->most_rows);
    fc_driver_close(&driver);
    question.on_gpu = job->method->memory == FC_DEVICE;
    question.device = job->device;
    if (!status) {
        fc_auto_result findings = {0};
        fc_describe_estimate(&estimate, &findings);
        fc_measure_eval_error(cache, &question, system, &values, &findings);
        fc_result_add_findings(&findings, *answer);
    }
    return status;
}
