#include "runner/methods.h"

#include <string.h>

#include "core/params.h"

/* A CPU twin comes before the back ends that are judged against it. */
static const fc_method *(*const METHODS[])(void) = {
    fc_ewald_cpu,
    fc_ewald_gpu,
    fc_p3m_cpu,
    fc_p3m_gpu,
};

const fc_method *fc_method_at(size_t index)
{
    return index < sizeof METHODS / sizeof *METHODS ? METHODS[index]() : NULL;
}

const fc_method *fc_method_find(const char *name, const char *backend)
{
    const fc_method *method = NULL;
    for (size_t i = 0; (method = fc_method_at(i)); i++)
        if (strcmp(method->name, name) == 0 && strcmp(method->backend, backend) == 0)
            break;
    return method;
}

static fc_param param_from_json(const char *name, const json_t *value)
{
    fc_param param = {.name = name, .text = json_string_value(value)};
    if (json_is_array(value)) {
        param.count = (int)json_array_size(value);
        for (size_t i = 0; i < 3; i++)
            param.number[i] = json_number_value(json_array_get(value, i));
    } else if (!param.text) {
        param.count = 1;
        param.number[0] = json_is_true(value) ? 1 : json_number_value(value);
    }
    return param;
}

void fc_params_from_json(const fc_method *method, const json_t *object, fc_params *params)
{
    *params = (fc_params){.size = sizeof *params};
    for (const fc_param_spec *const *spec = method->params; *spec; spec++) {
        const json_t *value = json_object_get(object, (*spec)->name);
        if (value)
            fc_params_put(params, param_from_json((*spec)->name, value));
    }
}

static json_t *number_to_json(fc_param_type type, double number)
{
    if (type == FC_PARAM_BOOLEAN)
        return json_boolean(number != 0);
    return type == FC_PARAM_INTEGER ? json_integer((json_int_t)number) : json_real(number);
}

json_t *fc_param_to_json(const fc_param_spec *spec, const fc_param *param)
{
    if (param->text)
        return json_string(param->text);
    if (param->count == 1)
        return number_to_json(spec->type, param->number[0]);
    json_t *list = json_array();
    for (int i = 0; i < param->count; i++)
        json_array_append_new(list, number_to_json(spec->type, param->number[i]));
    return list;
}

json_t *fc_params_to_json(const fc_method *method, const fc_params *params)
{
    json_t *object = json_pack("{ss}", "name", method->name);
    for (const fc_param_spec *const *spec = method->params; *spec; spec++) {
        const fc_param *param = fc_params_find(params, (*spec)->name);
        if (param)
            json_object_set_new(object, param->name, fc_param_to_json(*spec, param));
    }
    return object;
}
