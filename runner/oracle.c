#include "runner/oracle.h"

#include "bench/driver.h"
#include "runner/fields.h"
#include "runner/methods.h"

/* A question in the library's terms. It points into itself. */
typedef struct arguments {
    const fc_method *method;
    const fc_system *system;
    fc_params params;
    fc_setup setup;
    fc_input in;
    int32_t targets[FC_SAMPLE_SIZE];
} arguments;

const fc_method *fc_twin_of(const json_t *method)
{
    return fc_method_find(fc_get_text(method, "name"), "cpu");
}

static fc_status translate(fc_cache *cache, const fc_question *question, bool on_gpu,
                           arguments *args, fc_error *err)
{
    const fc_status status = fc_scene_system(cache, &question->scene, &args->system, err);
    if (status)
        return status;
    args->method = fc_method_find(fc_get_text(question->method, "name"), on_gpu ? "gpu" : "cpu");
    fc_params_from_json(args->method, question->method, &args->params);
    args->setup = (fc_setup){.size = sizeof(fc_setup),
                             .params = &args->params,
                             .box = args->system->box,
                             .capacity = args->system->count};
    args->in = fc_system_input(args->system);
    if (question->sampled) {
        fc_sample_targets(args->system->count, args->targets);
        args->in.targets = args->targets;
        args->in.target_count = FC_SAMPLE_SIZE;
    }
    return FC_OK;
}

/* Holds only what the twin declares, so a sweep over a GPU's tuning shares its answers. */
static json_t *key_of(const fc_question *question)
{
    const fc_method *twin = fc_twin_of(question->method);
    fc_params params = {0};
    fc_params_from_json(twin, question->method, &params);
    return json_pack("[o, o, b, b]", fc_scene_key(&question->scene),
                     fc_params_to_json(twin, &params), question->sampled, question->on_gpu);
}

typedef struct choice {
    json_t *method;
} choice;

static fc_status make_choice(fc_cache *cache, const void *question, void *item, size_t *bytes,
                             fc_error *err)
{
    arguments args = {0};
    fc_status status = translate(cache, question, false, &args, err);
    if (!status)
        status = fc_method_choose(args.method, &args.setup, &args.in, &args.params, err);
    if (!status)
        ((choice *)item)->method = fc_params_to_json(args.method, &args.params);
    *bytes = sizeof(fc_params);
    return status;
}

static void release_choice(void *item)
{
    json_decref(((choice *)item)->method);
}

fc_status fc_oracle_choose(fc_cache *cache, const fc_question *question, json_t **chosen,
                           fc_error *err)
{
    static const fc_cached_type choices = {sizeof(choice), make_choice, release_choice};
    const void *item = NULL;
    *chosen = NULL;
    const fc_status status = fc_cache_get(cache, &choices, key_of(question), question, &item, err);
    if (status)
        return status;
    *chosen = json_deep_copy(question->method);
    json_object_update(*chosen, ((const choice *)item)->method);
    return FC_OK;
}

static fc_status make_estimate(fc_cache *cache, const void *question, void *item, size_t *bytes,
                               fc_error *err)
{
    fc_estimate *estimate = item;
    *bytes = estimate->size = sizeof *estimate;
    arguments args = {0};
    const fc_status status = translate(cache, question, false, &args, err);
    return status ? status : fc_method_estimate(args.method, &args.setup, &args.in, estimate, err);
}

fc_status fc_oracle_estimate(fc_cache *cache, const fc_question *question, fc_estimate *estimate,
                             fc_error *err)
{
    static const fc_cached_type estimates = {sizeof(fc_estimate), make_estimate, NULL};
    const void *item = NULL;
    const fc_status status =
        fc_cache_get(cache, &estimates, key_of(question), question, &item, err);
    if (!status)
        *estimate = *(const fc_estimate *)item;
    return status;
}

static fc_status make_values(fc_cache *cache, const void *request, void *item, size_t *bytes,
                             fc_error *err)
{
    const fc_question *question = request;
    fc_values *values = item;
    arguments args = {0};
    fc_status status = translate(cache, question, question->on_gpu, &args, err);
    if (status)
        return status;
    fc_driver driver = {.method = args.method, .precision = FC_DOUBLE, .device = question->device};
    status = fc_driver_configure(&driver, &args.params, args.system, err);
    if (!status)
        status = fc_driver_load(&driver, args.system, args.in.targets, args.in.target_count, err);
    if (!status)
        status = fc_driver_evaluate(&driver, fc_driver_outputs(&driver), values, err);
    fc_driver_close(&driver);
    *bytes = 4 * sizeof(double) * values->rows;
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
    const fc_status status = fc_cache_get(cache, &results, key_of(question), question, &item, err);
    *values = item;
    return status;
}
