#include "runner/methods/params.h"

#include "core/status.h"

static bool is_number(const json_t *value)
{
    return json_is_number(value) || json_is_boolean(value);
}

/* Whether it fits in fc_param.number. */
static bool is_few_numbers(const json_t *value)
{
    bool few = json_is_array(value) && json_array_size(value) <= 3;
    for (size_t i = 0; few && i < json_array_size(value); i++)
        few = is_number(json_array_get(value, i));
    return few || is_number(value);
}

/* The YAML reader limits how deep these two functions recurse. */
/* NOLINTBEGIN(misc-no-recursion) */

/* False if memory ran out. */
static bool fill_param(const char *name, json_t *value, fc_param *param)
{
    *param = (fc_param){.name = name, .text = json_string_value(value)};
    if (is_few_numbers(value)) {
        param->count = json_is_array(value) ? (int)json_array_size(value) : 1;
        for (int i = 0; i < param->count; i++)
            param->number[i] = fc_along_axis(value, i);
        return true;
    }
    const size_t count = json_array_size(value) + json_object_size(value);
    fc_param *items = count ? calloc(count, sizeof *items) : NULL;
    if (!items)
        return count == 0;
    param->items = items;
    param->item_count = count;
    bool filled = true;
    void *member = json_object_iter(value);
    for (size_t i = 0; i < count && filled; i++, member = json_object_iter_next(value, member))
        filled = member ? fill_param(json_object_iter_key(member), json_object_iter_value(member),
                                     &items[i])
                        : fill_param(NULL, json_array_get(value, i), &items[i]);
    return filled;
}

static void release_items(const fc_param *param)
{
    for (size_t i = 0; i < param->item_count; i++)
        release_items(&param->items[i]);
    free((void *)param->items);
}

/* NOLINTEND(misc-no-recursion) */

fc_status fc_params_for(const fc_method *method, fc_settings settings, fc_params *params,
                        fc_error *err)
{
    *params = (fc_params){.size = sizeof *params};
    for (const fc_param_spec *const *spec = method->params; *spec; spec++) {
        json_t *value = fc_setting_json(settings, *spec);
        if (!value || params->count == FC_MAX_PARAMS)
            continue;
        if (!fill_param((*spec)->name, value, &params->list[params->count++]))
            return fc_fail(err, FC_ERR_MEMORY, "no memory for %s", (*spec)->name);
    }
    return FC_OK;
}

void fc_params_release(fc_params *params)
{
    while (params->count > 0)
        release_items(&params->list[--params->count]);
}

json_t *fc_param_to_json(const fc_param_spec *spec, const fc_param *param)
{
    if (param->text)
        return json_string(param->text);
    if (param->count == 1)
        return fc_number_as(spec, param->number[0]);
    json_t *list = json_array();
    for (int i = 0; i < param->count; i++)
        json_array_append_new(list, fc_number_as(spec, param->number[i]));
    return list;
}

json_t *fc_params_to_json(const fc_method *method, const fc_params *params, fc_settings given)
{
    json_t *object = json_pack("{ss}", "name", method->name);
    for (const fc_param_spec *const *spec = method->params; *spec; spec++) {
        const fc_param *param = fc_params_find(params, (*spec)->name);
        if (param && (*spec)->type == FC_PARAM_NESTED)
            json_object_set(object, param->name, fc_setting_json(given, *spec));
        else if (param)
            json_object_set_new(object, param->name, fc_param_to_json(*spec, param));
    }
    return object;
}
