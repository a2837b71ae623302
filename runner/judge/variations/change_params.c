/* Changes of the parameters, found from the twin's declaration and from the values themselves. */
#include <stdio.h>

#include "core/names.h"
#include "runner/judge/variations/varying.h"
#include "runner/methods/own.h"
#include "runner/methods/plugin.h"

bool fc_scale_strength(fc_variant *v, double factor)
{
    json_auto_t *before = json_deep_copy(v->method.values);
    fc_settings_scale(v->method, FC_STRENGTH, factor);
    v->rescales = true;
    return !json_equal(before, v->method.values);
}

static bool change_energy_unit(fc_variant *v, double exponent)
{
    return fc_scale_strength(v, ldexp(1, (int)exponent / (v->is_float ? 4 : 1)));
}

static bool is_foreign(const fc_variant *v)
{
    const fc_varying *varying = fc_varying_of(v->method);
    return fc_is_plugin(v->backend) && varying->is_unusual && varying->is_unusual(v->method);
}

/* A padding is physical only in that there is one. */
static bool is_tuning(const fc_variant *v, const char *path)
{
    const fc_family *family = v->method.algorithm->family;
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(path, "."), path);
    return !fc_is_physical(family, name) ||
           (family->padding && strcmp(name, family->padding->name) == 0);
}

/* Takes over `value`. Particles may lie on nodes, where a force that jumps has no right value. */
static bool set(fc_variant *v, const char *path, json_t *value)
{
    const bool jumped = fc_force_jumps(v->method), was_foreign = is_foreign(v);
    const bool changes = value && !json_equal(fc_get_path(v->method.values, path), value) &&
                         fc_set_path(v->method.values, path, value);
    json_auto_t *text = json_is_string(value) ? json_incref(value)
                        : json_is_boolean(value)
                            ? json_string(json_is_true(value) ? "true" : "false")
                            : json_sprintf("%.9g", json_number_value(value));
    snprintf(v->name, sizeof v->name, "%.60s %s", path, json_string_value(text));
    v->retunes = is_tuning(v, path);
    json_decref(value);
    v->rescales = true;
    return changes && (jumped || !fc_force_jumps(v->method)) && (was_foreign || !is_foreign(v));
}

/* A value near this one; for a zero, a small share of the system's length. */
static json_t *neighbour_of(fc_variant *v, const json_t *value)
{
    if (json_is_boolean(value))
        return json_boolean(json_is_false(value));
    const json_int_t whole = json_integer_value(value);
    if (json_is_integer(value))
        return json_integer(whole > 1 && fc_roll_odds(&v->dice, 0.5) ? whole - 1 : whole + 1);
    const double real = json_real_value(value);
    return json_real(real == 0 ? 0.0625 * v->length
                               : real * (fc_roll_odds(&v->dice, 0.5) ? 1.125 : 0.875));
}

bool fc_change_declared(fc_variant *v, double index)
{
    const fc_param_spec *const *specs = fc_twin_of(v->method)->params;
    for (int p = 0; p <= (int)index; p++)
        if (!specs[p])
            return false;
    const fc_param_spec *spec = specs[(int)index];
    json_t *value = fc_setting_json(v->method, spec);
    if (!value || spec->type == FC_PARAM_NESTED || fc_is_accuracy(spec))
        return false;
    if (spec->type == FC_PARAM_CHOICE) {
        const int count = fc_names_count(spec->choices);
        const int next = fc_names_find(spec->choices, json_string_value(value)) + 1 +
                         fc_roll_index(&v->dice, count - 1);
        return set(v, spec->name, json_string(spec->choices[next % count]));
    }
    if (!spec->per_axis)
        return set(v, spec->name, neighbour_of(v, value));
    if (!json_is_array(value)) {
        const bool is_plane =
            v->system.box.periodic[0] && !v->system.box.periodic[2] && !fc_is_padded(v->method);
        value = json_pack(is_plane ? "[O, O]" : "[O, O, O]", value, value, value);
        fc_set_json(v->method, spec, value);
    }
    char path[96];
    snprintf(path, sizeof path, "%s.%d", spec->name,
             fc_roll_index(&v->dice, (int)json_array_size(value)));
    return set(v, path, neighbour_of(v, fc_get_path(v->method.values, path)));
}

static json_t *list_path(void *paths, const fc_param_spec *spec, const char *path, json_t *value)
{
    if ((json_is_number(value) || json_is_boolean(value)) && !fc_is_accuracy(spec))
        json_array_append_new(paths, json_string(path));
    return NULL;
}

/* The path of one number or boolean, or NULL. The caller releases it. */
static json_t *roll_path(fc_variant *v)
{
    json_auto_t *paths = json_array();
    fc_visit_settings(v->method, list_path, paths);
    return json_incref(
        json_array_get(paths, (size_t)fc_roll_index(&v->dice, (int)json_array_size(paths))));
}

static bool change_nested(fc_variant *v, double unused)
{
    (void)unused;
    json_auto_t *found = roll_path(v);
    const char *path = json_string_value(found);
    return path && strchr(path, '.') &&
           set(v, path, neighbour_of(v, fc_get_path(v->method.values, path)));
}

static bool multiply_any(fc_variant *v, double factor)
{
    json_auto_t *found = roll_path(v);
    const json_t *value = found ? fc_get_path(v->method.values, json_string_value(found)) : NULL;
    const double product = factor * json_number_value(value);
    if (!json_is_number(value) || (v->is_float && fabs(factor - 1) < 1e-3))
        return false;
    return set(v, json_string_value(found),
               json_is_integer(value) && product == rint(product)
                   ? json_integer((json_int_t)product)
                   : json_real(product));
}

/* Replaces a list with a number for each axis by one number for all. */
static bool collapse_axes(fc_variant *v, double unused)
{
    (void)unused;
    for (const fc_param_spec *const *spec = fc_twin_of(v->method)->params; *spec; spec++) {
        json_t *first = json_array_get(fc_setting_json(v->method, *spec), 0);
        if ((*spec)->per_axis && first)
            return set(v, (*spec)->name, json_incref(first));
    }
    return false;
}

static bool leave_out(fc_variant *v, double unused)
{
    (void)unused;
    v->rescales = v->retunes = true;
    for (const fc_param_spec *const *spec = fc_varying_of(v->method)->optional; spec && *spec;
         spec++)
        if (fc_unset(v->method, *spec)) {
            snprintf(v->name, sizeof v->name, "no %s", (*spec)->name);
            return true;
        }
    return false;
}

/* Keeps the place on every ramp, but in a run so long that a narrow counter overflows. */
static bool lengthen_run(fc_variant *v, double factor)
{
    fc_settings_scale(v->method, FC_TIME_STEPS, factor);
    return fc_setting(v->method, fc_param_measuring(v->method, FC_TIME_STEPS)) > 0;
}

/* The changes that `set` makes name themselves. Those that draw what they change are listed several
 * times. */
#define DECLARED(index) {"a parameter", fc_change_declared, index}
#define TWICE(...) __VA_ARGS__, __VA_ARGS__

const fc_change fc_param_changes[] = {
    DECLARED(0),
    DECLARED(1),
    DECLARED(2),
    DECLARED(3),
    DECLARED(4),
    DECLARED(5),
    DECLARED(6),
    DECLARED(7),
    DECLARED(8),
    DECLARED(9),
    DECLARED(10),
    DECLARED(11),
    DECLARED(12),
    DECLARED(13),
    DECLARED(14),
    DECLARED(15),
    DECLARED(16),
    DECLARED(17),
    TWICE(TWICE(TWICE({"a nested value", change_nested, 0}))),
    TWICE(TWICE({"a zero", multiply_any, 0})),
    TWICE({"a negative value", multiply_any, -1}),
    TWICE({"a slight change", multiply_any, 1 + 1e-7}),
    {"one number for all axes", collapse_axes, 0},
    {"a parameter left out", leave_out, 0},
    {"a step past 2^16", lengthen_run, 70001},
    {"a step past 2^32", lengthen_run, 5e9},
    {"the opposite force", fc_scale_strength, -1},
    {"tiny forces", change_energy_unit, -80},
    {"huge forces", change_energy_unit, 80},
    {0},
};
