#include "runner/judge/oracle.h"

#include "runner/judge/judging.h"
#include "runner/methods/capabilities.h"
#include "runner/methods/own.h"
#include "runner/methods/params.h"

fc_status fc_oracle_configure(fc_cache *cache, const fc_question *question, fc_driver *driver,
                              fc_error *err)
{
    const fc_judging *judging = fc_judging_of(question->method);
    const fc_system *system = NULL;
    fc_auto_params params = {0};
    fc_status status = fc_params_for(driver->method, question->method, &params, err);
    if (!status)
        status = fc_question_system(cache, question, &system, err);
    if (!status)
        status = fc_within_capabilities(driver->method, question->method, &system->box, err);
    if (!status)
        status = fc_driver_configure(driver, &params, system, err);
    return !status && judging->prime ? judging->prime(driver, system, question, err) : status;
}

fc_status fc_oracle_open(fc_cache *cache, const fc_question *question, fc_driver *driver,
                         fc_error *err)
{
    const fc_system *system = NULL;
    fc_status status = fc_oracle_configure(cache, question, driver, err);
    if (!status)
        status = fc_question_system(cache, question, &system, err);
    if (status || !question->sampled)
        return status ? status : fc_driver_load(driver, system, NULL, 0, err);
    return fc_driver_load(driver, system, question->targets, fc_target_count(question), err);
}

fc_status fc_oracle_compute(fc_cache *cache, const fc_question *question, fc_driver *driver,
                            fc_values *values, fc_error *err)
{
    if (!question->divide || !fc_is_divisible(question->method, driver->method) ||
        question->point->system.coefficients.path) {
        const fc_status status = fc_oracle_open(cache, question, driver, err);
        return status ? status : fc_driver_evaluate(driver, fc_driver_outputs(driver), values, err);
    }
    fc_sum sum = {driver->method, question->method, driver->precision, .unwanted = driver->unwanted,
                  .device = driver->device};
    const fc_status status = fc_question_system(cache, question, &sum.system, err);
    if (!status && question->sampled) {
        sum.targets = question->targets;
        sum.target_count = fc_target_count(question);
    }
    return status ? status : question->divide(&sum, values, err);
}

/* A question in the library's terms. It points into itself. */
typedef struct arguments {
    fc_params params;
    fc_setup setup;
    fc_input in;
} arguments;

/* The caller releases args->params, also after a failure. */
static fc_status translate(fc_cache *cache, const fc_question *question, const fc_method *method,
                           arguments *args, fc_error *err)
{
    const fc_system *system = NULL;
    fc_status status = fc_params_for(method, question->method, &args->params, err);
    if (!status)
        status = fc_question_system(cache, question, &system, err);
    if (status)
        return status;
    args->setup = (fc_setup){.size = sizeof(fc_setup),
                             .params = &args->params,
                             .box = system->box,
                             .capacity = system->count,
                             .type_count = system->type_count,
                             .type_names = (const char *const *)system->type_names};
    args->in = fc_system_input(system);
    if (question->sampled) {
        args->in.targets = question->targets;
        args->in.target_count = fc_target_count(question);
    }
    return FC_OK;
}

/* The caller releases *choice, which is set only on success. */
static fc_status choose(fc_cache *cache, const fc_question *question, const fc_method *method,
                        json_t **choice, fc_error *err)
{
    arguments args = {0};
    fc_params chosen;
    fc_status status = translate(cache, question, method, &args, err);
    if (!status && method->choose)
        status = fc_method_choose(method, &args.setup, &args.in, &chosen, err);
    else if (!status)
        status = fc_params_complete(method, &args.params, &chosen, err);
    if (!status)
        *choice = fc_params_to_json(method, &chosen, question->method);
    fc_params_release(&args.params);
    return status;
}

/* A method of one's own is given a slab's padding as a number, which the exact sum chooses. The
 * padding then takes a tenth of the accuracy or, if none is asked for, leaves no error. */
static fc_status choose_padding(fc_cache *cache, const fc_question *question, fc_error *err)
{
    const fc_settings method = question->method;
    const fc_family *family = method.algorithm->family;
    const fc_system *system = NULL;
    fc_status status = fc_question_system(cache, question, &system, err);
    if (status || !family->padding || fc_setting(method, family->padding) > 0 ||
        (!fc_is_padded(method) && system->box.periodic[2]))
        return status;
    if (!fc_method_param(method.algorithm->own, family->padding->name))
        return fc_fail(err, FC_ERR_UNSUPPORTED, "%s does not read `%s`", fc_twin_of(method)->name,
                       family->padding->name);
    fc_auto_settings sum = fc_same_physics(family->exact_sum, method);
    fc_set(sum, &fc_any_accuracy,
           fmax(fc_setting(method, &fc_any_accuracy) / 10, FC_DOUBLE_ROUNDING));
    fc_question of_sum = *question;
    of_sum.method = sum;
    json_auto_t *choice = NULL;
    if (!(status = choose(cache, &of_sum, fc_twin_of(sum), &choice, err)))
        fc_settings_take(method, (fc_settings){sum.algorithm, choice}, FC_SPECS(family->padding));
    return status;
}

static fc_status make_choice(fc_cache *cache, const void *request, void *item, size_t *bytes,
                             fc_error *err)
{
    fc_question question = *(const fc_question *)request;
    fc_auto_settings method = question.method = fc_settings_copy(question.method);
    *bytes = sizeof(fc_params);
    const fc_status status = fc_is_own(method) ? choose_padding(cache, &question, err) : FC_OK;
    return status ? status : choose(cache, &question, fc_twin_of(method), (json_t **)item, err);
}

static void release_choice(void *item)
{
    json_decref(*(json_t **)item);
}

fc_status fc_oracle_choose(fc_cache *cache, const fc_question *question, fc_settings *chosen,
                           fc_error *err)
{
    static const fc_cached_type choices = {sizeof(json_t *), make_choice, release_choice};
    const void *item = NULL;
    const fc_status status =
        fc_cache_get(cache, &choices, fc_question_key(question), question, &item, err);
    *chosen = fc_settings_copy(question->method);
    if (!status)
        json_object_update_new(chosen->values, json_deep_copy(*(json_t *const *)item));
    return status;
}

fc_status fc_oracle_choose_by(fc_cache *cache, const fc_question *question,
                              const fc_method *chooser, fc_error *err)
{
    json_auto_t *choice = NULL;
    const fc_status status =
        chooser->choose ? choose(cache, question, chooser, &choice, err) : FC_OK;
    json_object_update(question->method.values, choice);
    return status;
}

fc_status fc_oracle_estimate_by(fc_cache *cache, const fc_question *question,
                                const fc_method *method, fc_estimate *estimate, fc_error *err)
{
    *estimate = (fc_estimate){.size = sizeof *estimate,
                              .basis = "the method has no error estimate",
                              .force_error = (double)NAN};
    arguments args = {0};
    fc_status status = translate(cache, question, method, &args, err);
    if (!status && method->estimate)
        status = fc_method_estimate(method, &args.setup, &args.in, estimate, err);
    fc_params_release(&args.params);
    return status;
}

static fc_status make_estimate(fc_cache *cache, const void *request, void *item, size_t *bytes,
                               fc_error *err)
{
    const fc_question *question = request;
    *bytes = sizeof(fc_estimate);
    return fc_oracle_estimate_by(cache, question, fc_twin_of(question->method), item, err);
}

fc_status fc_oracle_estimate(fc_cache *cache, const fc_question *question, fc_estimate *estimate,
                             fc_error *err)
{
    static const fc_cached_type estimates = {sizeof(fc_estimate), make_estimate, NULL};
    const void *item = NULL;
    const fc_status status =
        fc_cache_get(cache, &estimates, fc_question_key(question), question, &item, err);
    if (!status)
        *estimate = *(const fc_estimate *)item;
    return status;
}

static fc_status make_values(fc_cache *cache, const void *request, void *item, size_t *bytes,
                             fc_error *err)
{
    const fc_question *question = request;
    const fc_algorithm *algorithm = question->method.algorithm;
    fc_auto_driver driver = {.method = question->on_gpu && algorithm->gpu
                                           ? algorithm->gpu()
                                           : fc_algorithm_twin(algorithm),
                             .precision = FC_DOUBLE,
                             .device = question->device,
                             .unwanted = question->unwanted};
    const fc_status status = fc_oracle_compute(cache, question, &driver, item, err);
    *bytes = fc_values_bytes(item);
    return status;
}

static void release_values(void *item)
{
    fc_values_free(item);
}

fc_status fc_oracle_evaluate(fc_cache *cache, const fc_question *question, const fc_values **values,
                             fc_error *err)
{
    static const fc_cached_type results = {sizeof(fc_values), make_values, release_values};
    const void *item = NULL;
    const fc_status status =
        fc_cache_get(cache, &results, fc_question_key(question), question, &item, err);
    *values = item;
    return status;
}

fc_status fc_oracle_add(fc_cache *cache, const fc_question *question, fc_settings method,
                        double sign, fc_values *sum, fc_error *err)
{
    fc_question other = *question;
    other.method = method;
    const fc_values *term = NULL;
    const fc_status status = fc_oracle_evaluate(cache, &other, &term, err);
    return status ? status : fc_values_add(sum, sign, term, err);
}

fc_status fc_oracle_choose_for(const fc_case *point, const fc_system *system, fc_settings asked,
                               fc_settings *chosen, fc_error *err)
{
    fc_auto_cache cache = {0};
    const fc_question question = {.point = point, .given = system, .method = asked};
    return fc_oracle_choose(&cache, &question, chosen, err);
}
