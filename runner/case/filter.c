#include "runner/case/filter.h"

#include <fnmatch.h>

#include "runner/case/adapt.h"

typedef struct word {
    char text[256];
} word;

/* Moves past the next word of a list, which commas separate. False if there is none. */
static bool next_word(const char **list, word *next)
{
    *list += strspn(*list, ", ");
    const size_t length = strcspn(*list, ",");
    size_t kept = length;
    while (kept > 0 && (*list)[kept - 1] == ' ')
        kept--;
    snprintf(next->text, sizeof next->text, "%.*s", (int)kept, *list);
    *list += length;
    return length > 0;
}

bool fc_filter_allows(const char *list, const char *text)
{
    for (word pattern; list && next_word(&list, &pattern);)
        if (fnmatch(pattern.text, text, 0) == 0)
            return true;
    return !list;
}

/* `known` has a key for each name. Unchecked, a misspelt word would silently leave cases out. */
static fc_status check_words(const char *list, const char *flag, json_t *known, const char *hint,
                             fc_error *err)
{
    for (word pattern; list && next_word(&list, &pattern);) {
        bool matches = false;
        for (void *at = json_object_iter(known); at && !matches;
             at = json_object_iter_next(known, at))
            matches = fnmatch(pattern.text, json_object_iter_key(at), 0) == 0;
        if (!matches)
            return fc_fail(err, FC_ERR_INPUT, "no case matches '%s' of --%s; %s", pattern.text,
                           flag, hint);
    }
    return FC_OK;
}

static const char CASES_HINT[] = "`fieldcheck list` shows the cases";

fc_status fc_filter_check_families(const char *list, const fc_registry *registry, fc_error *err)
{
    json_auto_t *families = json_object();
    char hint[128] = "the families are";
    for (const fc_family *const *family = registry->families; *family; family++) {
        const char *separator = family[1] ? "," : " and";
        const size_t used = strlen(hint);
        snprintf(hint + used, sizeof hint - used, "%s %s",
                 family == registry->families ? "" : separator, (*family)->name);
        json_object_set(families, (*family)->name, json_null());
    }
    return check_words(list, "family", families, hint, err);
}

static fc_status check_every_word(const fc_filter *filter, const fc_registry *registry,
                                  const fc_suite *suite, fc_error *err)
{
    json_auto_t *names = json_object(), *families = json_object(), *tags = json_object();
    for (const fc_case *point = suite->points; point < suite->points + suite->count; point++) {
        json_object_set(names, point->name, json_null());
        json_object_set(families, point->method.algorithm->family->name, json_null());
        for (size_t t = 0; t < json_array_size(point->tags); t++)
            json_object_set(tags, json_string_value(json_array_get(point->tags, t)), json_null());
    }
    fc_status status = check_words(filter->names, "name", names, CASES_HINT, err);
    if (!status)
        status = check_words(filter->tags, "tag", tags, CASES_HINT, err);
    if (!status)
        status = fc_filter_check_families(filter->families, registry, err);
    return status ? status
                  : check_words(filter->families, "family", families,
                                "the cases that were given are of other families", err);
}

static bool matches(const fc_filter *filter, const fc_case *point)
{
    bool has_tag = !filter->tags;
    for (size_t t = 0; t < json_array_size(point->tags); t++)
        has_tag |=
            fc_filter_allows(filter->tags, json_string_value(json_array_get(point->tags, t)));
    return has_tag && fc_filter_allows(filter->names, point->name) &&
           fc_filter_allows(filter->families, point->method.algorithm->family->name) &&
           (filter->index < 0 || filter->index == (double)point->index);
}

fc_status fc_filter_suite(const fc_filter *filter, const fc_registry *registry, fc_suite *suite,
                          fc_error *err)
{
    const fc_status status = check_every_word(filter, registry, suite, err);
    if (status)
        return status;
    const size_t before = suite->count;
    suite->count = 0;
    for (size_t p = 0; p < before; p++)
        if (matches(filter, &suite->points[p]))
            suite->points[suite->count++] = suite->points[p];
        else
            json_decref(suite->points[p].json);
    fc_drop_repeated_points(suite);
    if (before > 0 && suite->count == 0)
        return fc_fail(err, FC_ERR_INPUT,
                       "no case matches the filters together; %s, and --point counts from 0",
                       CASES_HINT);
    return FC_OK;
}
