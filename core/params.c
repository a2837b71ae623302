#include "core/params.h"

#include <math.h>
#include <string.h>

#include "core/names.h"
#include "core/status.h"

const fc_param *fc_params_find(const fc_params *params, const char *name)
{
    for (int i = 0; params && i < params->count && i < FC_MAX_PARAMS; i++)
        if (strcmp(params->list[i].name, name) == 0)
            return &params->list[i];
    return NULL;
}

void fc_params_put(fc_params *params, fc_param param)
{
    const fc_param *old = fc_params_find(params, param.name);
    /* An overflow still counts, so that fc_params_complete can report it. */
    const ptrdiff_t slot = old ? old - params->list : params->count++;
    params->size = sizeof *params;
    if (slot < FC_MAX_PARAMS)
        params->list[slot] = param;
}

void fc_params_remove(fc_params *params, const char *name)
{
    int kept = 0;
    for (int i = 0; i < params->count && i < FC_MAX_PARAMS; i++)
        if (strcmp(params->list[i].name, name) != 0)
            params->list[kept++] = params->list[i];
    params->count = kept;
}

void fc_params_set(fc_params *params, const char *name, double number)
{
    fc_params_put(params, (fc_param){.name = name, .count = 1, .number = {number}});
}

void fc_params_set3(fc_params *params, const char *name, double x, double y, double z)
{
    fc_params_put(params, (fc_param){.name = name, .count = 3, .number = {x, y, z}});
}

void fc_params_set_text(fc_params *params, const char *name, const char *text)
{
    fc_params_put(params, (fc_param){.name = name, .text = text});
}

double fc_params_number(const fc_params *params, const char *name, double absent)
{
    const fc_param *param = fc_params_find(params, name);
    return param ? param->number[0] : absent;
}

int fc_params_choice(const fc_params *params, const fc_param_spec *spec)
{
    const fc_param *param = fc_params_find(params, spec->name);
    return param ? fc_names_find(spec->choices, param->text) : 0;
}

const fc_param_spec *fc_method_param(const fc_method *method, const char *name)
{
    for (const fc_param_spec *const *spec = method->params; *spec; spec++)
        if (strcmp((*spec)->name, name) == 0)
            return *spec;
    return NULL;
}

static fc_status check_numbers(const fc_param_spec *spec, const fc_param *param, fc_error *err)
{
    const char *name = spec->name;
    if (param->text && fc_names_find(spec->choices, param->text) >= 0)
        return FC_OK;
    if (param->text)
        return fc_fail(err, FC_ERR_INPUT, "%s is '%.80s', which is not %s", name, param->text,
                       spec->type == FC_PARAM_BOOLEAN ? "true or false" : "a number");
    if (param->count < 1 || param->count > (spec->per_axis ? 3 : 1))
        return fc_fail(err, FC_ERR_INPUT, "%s takes one number%s, not %d", name,
                       spec->per_axis ? " for each axis" : "", param->count);
    for (int i = 0; i < param->count; i++) {
        const double value = param->number[i];
        if (spec->type == FC_PARAM_BOOLEAN && value != 0 && value != 1)
            return fc_fail(err, FC_ERR_INPUT, "%s %.15g is not true or false", name, value);
        if (spec->type != FC_PARAM_BOOLEAN && !(value >= spec->min && value <= spec->max))
            return fc_fail(err, FC_ERR_INPUT, "%s %.15g is outside %.15g..%.15g", name, value,
                           spec->min, spec->max);
        if (spec->type == FC_PARAM_INTEGER && value != floor(value))
            return fc_fail(err, FC_ERR_INPUT, "%s %.15g is not a whole number", name, value);
    }
    return FC_OK;
}

fc_status fc_param_check(const fc_param_spec *spec, const fc_param *param, fc_error *err)
{
    if (spec->type == FC_PARAM_NESTED)
        return FC_OK;
    if (spec->type != FC_PARAM_CHOICE)
        return check_numbers(spec, param, err);
    if (param->text && fc_names_find(spec->choices, param->text) >= 0)
        return FC_OK;
    if (param->text)
        return fc_names_reject(spec->choices, spec->name, param->text, err);
    char choices[128];
    fc_names_join(spec->choices, choices, sizeof choices);
    return fc_fail(err, FC_ERR_INPUT, "%s is %g, but takes one of: %s", spec->name,
                   param->number[0], choices);
}

fc_status fc_params_check_chosen(const fc_method *method, const fc_params *params, fc_error *err)
{
    for (const fc_param_spec *const *spec = method->params; *spec; spec++) {
        const fc_param *param = fc_params_find(params, (*spec)->name);
        if ((*spec)->type == FC_PARAM_REAL && param && param->text)
            return fc_fail(err, FC_ERR_INPUT,
                           "%s is %s, but a solver needs a number: let fc_method_choose pick it",
                           param->name, param->text);
    }
    return FC_OK;
}

static fc_status reject_name(const fc_method *method, const char *name, fc_error *err)
{
    const char *names[FC_MAX_PARAMS + 1] = {0};
    for (int i = 0; i < FC_MAX_PARAMS && method->params[i]; i++)
        names[i] = method->params[i]->name;
    return fc_names_reject(names, "parameter", name, err);
}

fc_status fc_params_complete(const fc_method *method, const fc_params *given, fc_params *complete,
                             fc_error *err)
{
    const int count = given ? given->count : 0;
    if (count < 0 || count > FC_MAX_PARAMS)
        return fc_fail(err, FC_ERR_INPUT, "%d parameters are outside 0..%d", count, FC_MAX_PARAMS);
    for (int i = 0; i < count; i++) {
        const fc_param *param = &given->list[i];
        const fc_param_spec *spec = fc_method_param(method, param->name);
        const fc_status status =
            spec ? fc_param_check(spec, param, err) : reject_name(method, param->name, err);
        if (status)
            return status;
    }

    fc_params result = {.size = sizeof result};
    for (const fc_param_spec *const *next = method->params; *next; next++) {
        const fc_param_spec *spec = *next;
        const fc_param *param = fc_params_find(given, spec->name);
        if (param)
            fc_params_put(&result, *param);
        else if (spec->type == FC_PARAM_CHOICE)
            fc_params_set_text(&result, spec->name, spec->choices[0]);
        else if (spec->has_default)
            fc_params_set(&result, spec->name, spec->default_number);
    }
    *complete = result;
    return FC_OK;
}
