#include "runner/methods/settings.h"

#include "core/params.h"

const fc_param_spec fc_any_accuracy = {.name = "accuracy"};

fc_settings fc_settings_new(const fc_algorithm *algorithm)
{
    return (fc_settings){algorithm, json_pack("{s:s}", "name", fc_algorithm_twin(algorithm)->name)};
}

fc_settings fc_settings_copy(fc_settings from)
{
    return (fc_settings){from.algorithm, json_deep_copy(from.values)};
}

fc_settings fc_settings_for(const fc_algorithm *algorithm, fc_settings from)
{
    const fc_settings share = fc_settings_new(algorithm);
    fc_settings_take(share, from, fc_algorithm_twin(algorithm)->params);
    return share;
}

void fc_settings_free(fc_settings *settings)
{
    json_decref(settings->values);
    *settings = (fc_settings){0};
}

static bool is_among(const fc_param_spec *const *specs, const fc_param_spec *spec)
{
    while (*specs && *specs != spec)
        specs++;
    return *specs;
}

/* Whether a value of this name is one of this parameter. */
static bool applies(fc_settings settings, const fc_param_spec *spec)
{
    return spec && (!fc_is_own(settings) || fc_is_accuracy(spec) ||
                    is_among(settings.algorithm->own->params, spec) ||
                    is_among(settings.algorithm->family->physical, spec));
}

json_t *fc_setting_json(fc_settings settings, const fc_param_spec *spec)
{
    return applies(settings, spec) ? json_object_get(settings.values, spec->name) : NULL;
}

bool fc_has_setting(fc_settings settings, const fc_param_spec *spec)
{
    return fc_setting_json(settings, spec);
}

double fc_setting_along(fc_settings settings, const fc_param_spec *spec, int axis)
{
    const json_t *value = fc_setting_json(settings, spec);
    if (!value)
        return spec ? spec->default_number : 0;
    return fc_along_axis(value, axis);
}

double fc_setting(fc_settings settings, const fc_param_spec *spec)
{
    return fc_setting_along(settings, spec, 0);
}

bool fc_setting_is(fc_settings settings, const fc_param_spec *spec, int choice)
{
    return choice == (applies(settings, spec)
                          ? fc_get_choice(settings.values, spec->name, spec->choices)
                          : 0);
}

json_t *fc_number_as(const fc_param_spec *spec, double number)
{
    if (spec->type == FC_PARAM_CHOICE)
        return json_string(spec->choices[(int)number]);
    if (spec->type == FC_PARAM_BOOLEAN)
        return json_boolean(number != 0);
    return spec->type == FC_PARAM_INTEGER ? json_integer((json_int_t)number)
                                          : fc_json_number(number);
}

void fc_set_json(fc_settings settings, const fc_param_spec *spec, json_t *value)
{
    if (applies(settings, spec))
        json_object_set_new(settings.values, spec->name, value);
    else
        json_decref(value);
}

void fc_set(fc_settings settings, const fc_param_spec *spec, double number)
{
    fc_set_json(settings, spec, fc_number_as(spec, number));
}

void fc_set_axes(fc_settings settings, const fc_param_spec *spec, const double *numbers, int count)
{
    json_t *list = json_array();
    for (int a = 0; a < count; a++)
        json_array_append_new(list, fc_number_as(spec, numbers[a]));
    fc_set_json(settings, spec, list);
}

bool fc_unset(fc_settings settings, const fc_param_spec *spec)
{
    return applies(settings, spec) && json_object_del(settings.values, spec->name) == 0;
}

void fc_settings_take(fc_settings to, fc_settings from, const fc_param_spec *const *specs)
{
    for (; *specs; specs++)
        fc_set_json(to, *specs, json_incref(fc_setting_json(from, *specs)));
}

fc_box fc_summed_box(fc_settings settings, const fc_box *box)
{
    const double factor = fmax(fc_setting(settings, settings.algorithm->family->padding), 1);
    fc_box padded = *box;
    for (int i = 0; i < 3; i++)
        padded.cell[2][i] *= factor;
    return padded;
}

fc_lattice fc_summed_lattice(fc_settings settings, const fc_box *box)
{
    const fc_box summed = fc_summed_box(settings, box);
    return fc_lattice_reduced(&summed);
}

const fc_param_spec *fc_param_measuring(fc_settings settings, fc_dimension dimension)
{
    const fc_param_spec *const *spec = fc_twin_of(settings)->params;
    while (*spec && (*spec)->dimension != dimension)
        spec++;
    return *spec;
}

void fc_settings_center(fc_settings settings, double center[3])
{
    const fc_param_spec *spec = fc_param_measuring(settings, FC_POSITION);
    for (int a = 0; a < 3; a++)
        center[a] = fc_setting_along(settings, spec, a);
}

/* NOLINTNEXTLINE(misc-no-recursion): the YAML reader limits the depth */
void fc_visit_within(const fc_param_spec *spec, json_t *value, const char *path,
                     fc_value_visitor *visit, void *context)
{
    char below[256];
    const char *key = NULL;
    json_t *member = NULL;
    size_t index = 0;
    fc_param_spec of_one_type = *spec;
    of_one_type.by_type = false;
    json_object_foreach (value, key, member) {
        const fc_param_spec *own = spec->by_type ? &of_one_type : fc_spec_find(spec->members, key);
        snprintf(below, sizeof below, "%s%s%s", path, *path ? "." : "", key);
        if (own && json_object_set_new(value, key, visit(context, own, below, member)) != 0)
            fc_visit_within(own, member, below, visit, context);
    }
    json_array_foreach (value, index, member) {
        snprintf(below, sizeof below, "%s.%zu", path, index);
        if (json_array_set_new(value, index, visit(context, spec, below, member)) != 0)
            fc_visit_within(spec, member, below, visit, context);
    }
}

void fc_visit_settings(fc_settings settings, fc_value_visitor *visit, void *context)
{
    const fc_param_spec all = {.members = fc_twin_of(settings)->params};
    fc_visit_within(&all, settings.values, "", visit, context);
}

typedef struct scaling {
    fc_dimension dimension;
    double factor;
} scaling;

static json_t *scale_one(void *context, const fc_param_spec *spec, const char *path, json_t *value)
{
    (void)path;
    const scaling *s = context;
    return json_is_number(value) && spec->dimension == s->dimension
               ? fc_json_number(s->factor * json_number_value(value))
               : NULL;
}

void fc_settings_scale(fc_settings settings, fc_dimension dimension, double factor)
{
    fc_visit_settings(settings, scale_one, &(scaling){dimension, factor});
}

void fc_settings_scale_lengths(fc_settings settings, double factor)
{
    fc_settings_scale(settings, FC_LENGTH, factor);
    fc_settings_scale(settings, FC_POSITION, factor);
    fc_settings_scale(settings, FC_INVERSE_LENGTH, 1 / factor);
}
