/* Finds the new result that is of the same job as each old one. */
#include "runner/results/compare/compare.h"

/* As json_equal, but 4 is 4.0 at any depth: tools such as jq turn one into the other. */
// NOLINTNEXTLINE(misc-no-recursion): jansson bounds the depth
static bool is_equal(const json_t *a, const json_t *b)
{
    if (json_is_number(a) && json_is_number(b))
        return json_number_value(a) == json_number_value(b);
    if (!(json_is_array(a) && json_is_array(b)) && !(json_is_object(a) && json_is_object(b)))
        return json_equal(a, b);
    bool equal =
        json_array_size(a) == json_array_size(b) && json_object_size(a) == json_object_size(b);
    const json_t *item = NULL;
    const char *key = NULL;
    size_t index = 0;
    json_array_foreach (a, index, item)
        equal = equal && is_equal(item, json_array_get(b, index));
    json_object_foreach ((json_t *)a, key, item)
        equal = equal && is_equal(item, json_object_get(b, key));
    return equal;
}

/* `mesh: 32` in a case is [32, 32, 32] in its result. */
static bool same_value(const json_t *a, const json_t *b)
{
    const json_t *list = json_is_array(a) ? a : b, *other = list == a ? b : a;
    if (!json_is_number(other) || json_array_size(list) == 0)
        return is_equal(a, b);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!is_equal(json_array_get(list, i), other))
            return false;
    return true;
}

static bool is_absent(const json_t *value)
{
    return !value || json_is_null(value);
}

/* `auto` leaves the choice to the solver, and may replace an earlier release's fixed default. */
static bool is_absent_or_auto(const json_t *value)
{
    return is_absent(value) ||
           (json_is_string(value) && strcmp(json_string_value(value), "auto") == 0);
}

/* A key that either map leaves open is no disagreement. */
static bool shared_keys_agree(json_t *a, const json_t *b, bool (*is_open)(const json_t *))
{
    const char *key = NULL;
    const json_t *first = NULL;
    json_object_foreach (a, key, first) {
        const json_t *second = json_object_get(b, key);
        if (!is_open(first) && !is_open(second) && !same_value(first, second))
            return false;
    }
    return true;
}

static bool same_motion(const fc_result *a, const fc_result *b)
{
    const json_t *first = json_object_get(a->details, "motion"),
                 *second = json_object_get(b->details, "motion");
    return fc_number_or(first, "drift", 0) == fc_number_or(second, "drift", 0) &&
           fc_number_or(first, "strain", 0) == fc_number_or(second, "strain", 0);
}

/* A job that did not run has only the parameters that its case gave. A later release may have more
 * parameters, and may choose other values for the same `accuracy`. */
static bool is_same_job(const fc_result *a, const fc_result *b)
{
    const bool chosen =
        fc_get_number(a->method, "accuracy") == fc_get_number(b->method, "accuracy");
    return (!a->has_count || !b->has_count || a->count == b->count) &&
           (!fc_is_finished(a->status) || !fc_is_finished(b->status) || same_motion(a, b)) &&
           shared_keys_agree(a->point, b->point, is_absent) &&
           (chosen || shared_keys_agree(a->method, b->method, is_absent_or_auto));
}

static char *group_name(const fc_result *result)
{
    return fc_sprintf("%s\n%s\n%s\n%s", result->case_name, fc_method_name_of(result),
                      result->backend, result->precision);
}

/* Gives the row its new result. With `is_strict`, that must have the very same parameters. */
static void find_partner(fc_row *row, fc_results new, json_t *unpaired, bool is_strict)
{
    fc_auto_text *name = group_name(row->old);
    json_t *group = json_object_get(unpaired, name);
    for (size_t i = 0; i < json_array_size(group) && !row->new; i++) {
        const fc_result *candidate = &new.list[json_integer_value(json_array_get(group, i))];
        if ((!is_strict || is_equal(row->old->method, candidate->method)) &&
            is_same_job(row->old, candidate)) {
            row->new = candidate;
            json_array_remove(group, i);
        }
    }
}

size_t fc_pair_results(fc_results old, fc_results new, fc_row *rows)
{
    json_auto_t *unpaired = json_object(); /* from a group's name to positions in `new` */
    FC_EACH (result, new) {
        fc_auto_text *name = group_name(result);
        if (!json_object_get(unpaired, name))
            json_object_set_new(unpaired, name, json_array());
        json_array_append_new(json_object_get(unpaired, name), json_integer(result - new.list));
    }
    for (size_t r = 0; r < old.count; r++) {
        rows[r] = (fc_row){.old = &old.list[r]};
        find_partner(&rows[r], new, unpaired, true);
    }
    for (size_t r = 0; r < old.count; r++)
        find_partner(&rows[r], new, unpaired, false);

    size_t count = old.count, i = 0;
    const char *name = NULL;
    const json_t *group = NULL, *position = NULL;
    json_object_foreach (unpaired, name, group)
        json_array_foreach (group, i, position)
            rows[count++] = (fc_row){.new = &new.list[json_integer_value(position)]};
    return count;
}
