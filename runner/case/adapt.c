#include "runner/case/adapt.h"

#include "core/params.h"
#include "runner/base/cleanup.h"
#include "runner/case/sections.h"
#include "runner/methods/own.h"

bool fc_is_shared_key(const fc_family *family, const char *key, size_t length)
{
    char name[64];
    const size_t before_path = strcspn(key, ".");
    snprintf(name, sizeof name, "%.*s", (int)(before_path < length ? before_path : length), key);
    return fc_key_has_prefix(key, FC_SYSTEM_PREFIX) || fc_key_has_prefix(key, FC_MOTION_PREFIX) ||
           fc_own_shared_param(family, name);
}

/* The settings of a swept point or of a step that still mean something. */
static json_t *adapt_changes(const fc_algorithm *own, const fc_algorithm *ours, json_t *changes)
{
    const fc_family *family = own->family;
    json_t *kept = json_object(), *value = NULL;
    const char *key = NULL;
    json_object_foreach (changes, key, value) {
        const bool is_accuracy = strcmp(key, fc_any_accuracy.name) == 0;
        if (family->padding && strcmp(key, family->padding->name) == 0)
            fc_set_text(kept, key, family->padding->choices[0]);
        else if (is_accuracy ? ours != family->exact_sum &&
                                   fc_own_takes_accuracy(own, json_number_value(value))
                             : fc_is_shared_key(family, key, strlen(key)))
            json_object_set(kept, key, value);
    }
    return kept;
}

static void adapt_steps(const fc_algorithm *own, const fc_algorithm *ours, json_t *steps)
{
    for (size_t s = json_array_size(steps); s-- > 0;) {
        json_t *step = json_array_get(steps, s), *changes = json_object_get(step, "set");
        json_t *kept = changes ? adapt_changes(own, ours, changes) : NULL;
        if (kept && json_object_size(kept) == 0)
            json_array_remove(steps, s);
        else if (kept)
            json_object_set(step, "set", kept);
        json_decref(kept);
    }
}

json_t *fc_adapt_common(const fc_algorithm *own, const fc_algorithm *ours, const json_t *common)
{
    json_t *adapted = json_deep_copy(common);
    /* These hold for our method's parameters. The exact sum takes their place. */
    for (const char *const *key = FC_WORDS("limits", "expect", "require", "figures"); *key; key++)
        json_object_del(adapted, *key);
    const fc_settings method = {ours, json_object_get(common, "method")};
    json_object_set_new(adapted, "method", fc_own_settings(own, method).values);
    adapt_steps(own, ours, json_object_get(adapted, "steps"));
    if (json_array_size(json_object_get(adapted, "steps")) == 0)
        json_object_del(adapted, "steps");
    fc_set_flag(adapted, "adapted", true);
    return adapted;
}

/* A case about one part of our splitting, about an expansion's coefficients, or about refusing our
 * parameters, says nothing of another method. */
static bool keeps_its_point(const fc_algorithm *ours, const json_t *common, json_t *swept)
{
    const fc_param_spec *part = ours->family->part;
    const fc_settings method = {ours, json_object_get(common, "method")}, point = {ours, swept};
    if (part && !fc_setting_is(fc_has_setting(point, part) ? point : method, part, 0))
        return false;
    return !fc_get_flag(common, "may_refuse") && !fc_get_path(common, "system.coefficients") &&
           !json_object_get(swept, FC_SYSTEM_PREFIX "coefficients");
}

json_t *fc_adapt_sweep(const fc_algorithm *own, const fc_algorithm *ours, const json_t *common,
                       const json_t *sweep)
{
    json_t *points = json_array();
    for (size_t p = 0; p < json_array_size(sweep); p++) {
        json_t *swept = json_array_get(sweep, p);
        json_auto_t *kept = adapt_changes(own, ours, swept);
        bool is_new = keeps_its_point(ours, common, swept);
        for (size_t k = 0; k < json_array_size(points) && is_new; k++)
            is_new = !json_equal(json_array_get(points, k), kept);
        if (is_new)
            json_array_append(points, kept);
    }
    return points;
}

/* All of a point that bears on its jobs, as text. The caller frees it. */
static char *substance_of(const fc_case *point)
{
    json_auto_t *json = json_copy(point->json);
    for (const char *const *key = FC_WORDS("case", "about", "source", "tags", "point", "index",
                                           "overrides", "unknown_overrides", "without_overrides");
         *key; key++)
        json_object_del(json, *key);
    return json_dumps(json, JSON_SORT_KEYS);
}

void fc_drop_repeated_points(fc_suite *suite)
{
    json_auto_t *seen = json_object();
    const size_t before = suite->count;
    suite->count = 0;
    for (size_t p = 0; p < before; p++) {
        const fc_case point = suite->points[p];
        fc_auto_free char *substance = point.is_adapted ? substance_of(&point) : NULL;
        if (substance && json_object_get(seen, substance)) {
            json_decref(point.json);
            continue;
        }
        if (substance)
            json_object_set_new(seen, substance, json_true());
        suite->points[suite->count++] = point;
    }
}
