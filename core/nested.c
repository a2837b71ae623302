#include "core/nested.h"

#include <math.h>
#include <string.h>

#include "core/names.h"
#include "core/status.h"

const fc_param *fc_nested_find(const fc_param *map, const char *key)
{
    for (size_t i = 0; i < map->item_count; i++)
        if (map->items[i].name && strcmp(map->items[i].name, key) == 0)
            return &map->items[i];
    return NULL;
}

fc_status fc_nested_check_keys(const fc_param *map, const char *const *keys, fc_error *err)
{
    if (map->text || map->count || (map->item_count && !map->items[0].name))
        return fc_fail(err, FC_ERR_INPUT, "expected a map, such as {%s: ...}", keys[0]);
    for (size_t i = 0; i < map->item_count; i++) {
        const char *name = map->items[i].name ? map->items[i].name : "";
        if (fc_names_find(keys, name) < 0)
            return fc_names_reject(keys, "key", name, err);
        if (fc_nested_find(map, name) != &map->items[i])
            return fc_fail(err, FC_ERR_INPUT, "%s is given twice", name);
    }
    return FC_OK;
}

static fc_status require(const fc_param *map, const char *key, const fc_param **value,
                         fc_error *err)
{
    *value = fc_nested_find(map, key);
    return *value ? FC_OK : fc_fail(err, FC_ERR_INPUT, "%s is missing", key);
}

fc_status fc_nested_list(const fc_param *map, const char *key, const fc_param **list, fc_error *err)
{
    const fc_status status = require(map, key, list, err);
    if (status)
        return status;
    const fc_param *value = *list;
    if (value->text || value->count || (value->item_count && value->items[0].name))
        return fc_fail(err, FC_ERR_INPUT, "%s is not a list", key);
    return FC_OK;
}

size_t fc_nested_length(const fc_param *value)
{
    return value->item_count ? value->item_count : (size_t)value->count;
}

/* NaN for what is no number. */
static double number_at(const fc_param *value, size_t i)
{
    if (!value->item_count)
        return i < 3 ? value->number[i] : NAN;
    return value->items[i].count == 1 ? value->items[i].number[0] : NAN;
}

fc_status fc_nested_numbers(const fc_param *map, const char *key, size_t count, double *numbers,
                            fc_error *err)
{
    const fc_param *value = NULL;
    const fc_status status = require(map, key, &value, err);
    if (status)
        return status;
    if (value->text)
        return fc_fail(err, FC_ERR_INPUT, "%s is '%.80s', which is not a number", key, value->text);
    if (value->item_count && value->items[0].name)
        return fc_fail(err, FC_ERR_INPUT, "%s is a map, but takes %s", key,
                       count == 1 ? "a number" : "a list of numbers");
    if (fc_nested_length(value) != count)
        return fc_fail(err, FC_ERR_INPUT, "%s takes %zu number%s, not %zu", key, count,
                       count == 1 ? "" : "s", fc_nested_length(value));
    for (size_t i = 0; i < count; i++) {
        numbers[i] = number_at(value, i);
        if (!isfinite(numbers[i]))
            return fc_fail(err, FC_ERR_INPUT, "%s has a value that is not a finite number", key);
    }
    return FC_OK;
}

fc_status fc_nested_positive(const fc_param *map, const char *key, double *number, fc_error *err)
{
    const fc_status status = fc_nested_numbers(map, key, 1, number, err);
    if (!status && *number <= 0)
        return fc_fail(err, FC_ERR_INPUT, "%s %.15g is not positive", key, *number);
    return status;
}

fc_status fc_nested_choice(const fc_param *map, const char *key, const char *const *choices,
                           int *choice, fc_error *err)
{
    const fc_param *value = NULL;
    const fc_status status = require(map, key, &value, err);
    if (status)
        return status;
    if (!value->text) {
        char listed[256];
        fc_names_join(choices, listed, sizeof listed);
        return fc_fail(err, FC_ERR_INPUT, "%s takes one of: %s", key, listed);
    }
    *choice = fc_names_find(choices, value->text);
    return *choice < 0 ? fc_names_reject(choices, key, value->text, err) : FC_OK;
}

fc_status fc_setup_type(const fc_setup *setup, const char *name, int *type, fc_error *err)
{
    enum { MOST_LISTED = 32 };
    const char *listed[MOST_LISTED + 1] = {0};
    if (setup->type_count < 1 || !setup->type_names)
        return fc_fail(err, FC_ERR_INPUT, "type '%.80s' is named, but the particles have no types",
                       name);
    for (*type = 0; *type < setup->type_count; ++*type) {
        if (strcmp(setup->type_names[*type], name) == 0)
            return FC_OK;
        if (*type < MOST_LISTED)
            listed[*type] = setup->type_names[*type];
    }
    return fc_names_reject(listed, "type", name, err);
}
