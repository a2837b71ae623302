/* The methods, from their declarations, and the cases. */
#include "core/names.h"
#include "runner/cli/commands.h"
#include "runner/methods/params.h"

static json_t *describe_names(const char *const *names)
{
    return fc_json_texts(names, fc_names_count(names));
}

static json_t *describe_param(const fc_param_spec *spec)
{
    static const char *const types[] = {"real", "integer", "boolean", "choice", "nested"};
    json_t *param = json_pack("{s:s, s:s, s:s, s:b}", "name", spec->name, "about", spec->about,
                              "type", types[spec->type], "per_axis", spec->per_axis);
    if (spec->type == FC_PARAM_REAL || spec->type == FC_PARAM_INTEGER) {
        fc_set_number(param, "min", spec->min);
        fc_set_number(param, "max", spec->max);
    }
    if (spec->type == FC_PARAM_CHOICE) {
        json_object_set_new(param, "choices", describe_names(spec->choices));
        fc_set_text(param, "default", spec->choices[0]);
    } else if (spec->has_default) {
        const fc_param value = {.count = 1, .number = {spec->default_number}};
        json_object_set_new(param, "default", fc_param_to_json(spec, &value));
    }
    return param;
}

enum { PRECISIONS = FC_MIXED + 1 };

static void precisions_of(const fc_method *method, const char *names[PRECISIONS + 1])
{
    int count = 0;
    for (int precision = 0; precision < PRECISIONS; precision++)
        if (method->precisions & (1U << precision))
            names[count++] = fc_precision_names[precision];
    names[count] = NULL;
}

static json_t *describe_methods(const fc_registry *registry)
{
    json_t *methods = json_array();
    for (size_t m = 0; registry->methods[m]; m++) {
        const fc_method *method = registry->methods[m];
        if (!method->precisions)
            continue;
        json_t *params = json_array();
        for (const fc_param_spec *const *spec = method->params; *spec; spec++)
            json_array_append_new(params, describe_param(*spec));
        const char *precisions[PRECISIONS + 1];
        precisions_of(method, precisions);
        json_array_append_new(
            methods, json_pack("{s:s, s:s, s:s, s:s, s:o, s:o, s:o, s:o}", "name", method->name,
                               "backend", method->backend, "family", method->family, "about",
                               method->about, "precisions", describe_names(precisions), "stages",
                               describe_names(method->stages), "intermediates",
                               describe_names(method->intermediates), "parameters", params));
    }
    return methods;
}

/* A case's points follow one another. */
static json_t *describe_cases(const fc_suite *suite)
{
    json_t *cases = json_array(), *last = NULL;
    for (size_t p = 0; p < suite->count; p++) {
        const fc_case *point = &suite->points[p];
        if (!last || !fc_text_is(last, "source", point->source)) {
            last = json_pack("{s:s, s:s, s:s, s:O, s:[]}", "name", point->name, "about",
                             fc_or_empty(point->about), "source", point->source, "method",
                             point->method.values, "points");
            json_array_append_new(cases, last);
        }
        json_array_append(json_object_get(last, "points"), point->swept);
    }
    return cases;
}

static void print_param(const fc_param_spec *spec)
{
    char values[128] = "";
    if (spec->type == FC_PARAM_CHOICE)
        fc_names_join(spec->choices, values, sizeof values);
    else if (spec->type == FC_PARAM_BOOLEAN)
        snprintf(values, sizeof values, spec->default_number != 0 ? "true, false" : "false, true");
    else if (spec->has_default)
        snprintf(values, sizeof values, "%g; %g..%g", spec->default_number, spec->min, spec->max);
    else if (spec->type != FC_PARAM_NESTED)
        snprintf(values, sizeof values, "%.9g..%.9g", spec->min, spec->max);
    printf("  %-14s %-24s %s\n", spec->name, values, spec->about);
}

static void print_method(const fc_method *method, const fc_method *twin)
{
    const char *precisions[PRECISIONS + 1];
    char joined[32];
    precisions_of(method, precisions);
    fc_names_join(precisions, joined, sizeof joined);
    printf("%s on the %s (%s): %s\n", method->name, method->backend, joined, method->about);
    char understood[256];
    fc_names_join(method->understands, understood, sizeof understood);
    if (method == twin && fc_is_plugin(method))
        printf("  a method of its own, held to the exact sum of the family %s\n", method->family);
    else if (method->understands)
        printf("  of the cpu's parameters: %s\n", understood);
    else if (method != twin)
        printf("  the parameters of %s on the cpu\n", method->name);
    for (const fc_param_spec *const *spec = method->params; *spec; spec++)
        if (method == twin || !fc_method_param(twin, (*spec)->name))
            print_param(*spec);
}

static void print_lists(const fc_registry *registry, const json_t *cases)
{
    puts("Methods. A parameter's default, if it has one, comes first.\n");
    for (const fc_method *const *method = registry->methods; *method; method++)
        if ((*method)->precisions)
            print_method(*method, fc_algorithm_twin(fc_algorithm_find(registry, (*method)->name)));
    printf("\n%-28s %-11s %6s  %s\n", "case", "method", "points", "about");
    for (size_t c = 0; c < json_array_size(cases); c++) {
        const json_t *entry = json_array_get(cases, c);
        printf("%-28s %-11s %6zu  %s\n", fc_get_text(entry, "name"),
               fc_get_text(json_object_get(entry, "method"), "name"),
               json_array_size(json_object_get(entry, "points")), fc_get_text(entry, "about"));
    }
}

fc_status fc_command_list(fc_invocation *call, fc_error *err)
{
    fc_auto_suite suite = {0};
    const fc_status status = fc_load_suite(call, "cases", &suite, err);
    json_auto_t *document = json_pack("{s:o, s:o}", "methods", describe_methods(&call->registry),
                                      "cases", describe_cases(&suite));
    if (!status && call->options.json)
        fc_print_json(document, JSON_INDENT(1));
    else if (!status)
        print_lists(&call->registry, json_object_get(document, "cases"));
    return status;
}
