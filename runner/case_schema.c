#include "runner/case_schema.h"

#include <string.h>

#include "core/names.h"
#include "core/solver.h"
#include "runner/case_system.h"
#include "runner/methods.h"

enum { MOST_METHODS = 64 };

#define ANY_NUMBER .min = -1e300, .max = 1e300
#define POSITIVE .min = 1e-300, .max = 1e300
#define REASON {.spec = {.name = "reason"}, .read = fc_read_text, .required = true}

/* Holds the place of a key that can be read only once the method is known. */
static fc_status read_later(fc_node node, json_t **value, fc_error *err)
{
    (void)node, (void)err;
    *value = json_null();
    return FC_OK;
}

/* ---- method ---- */

static void add_field(fc_field *fields, fc_field field)
{
    size_t i = 0;
    while (fields[i].spec.name && strcmp(fields[i].spec.name, field.spec.name) != 0)
        i++;
    if (i < FC_MOST_FIELDS && !fields[i].spec.name)
        fields[i] = field;
}

static fc_status read_method_name(fc_node node, json_t **value, fc_error *err)
{
    const char *names[MOST_METHODS + 1] = {0};
    const fc_method *method = NULL;
    for (size_t i = 0; i < MOST_METHODS && (method = fc_method_at(i)); i++)
        if (fc_names_find(names, method->name) < 0)
            names[fc_names_count(names)] = method->name;
    const fc_param_spec spec = {.name = "method", .type = FC_PARAM_CHOICE, .choices = names};
    return fc_read_param(&spec, node, value, err);
}

/* Adds the parameters of every method of that name or, for NULL, of all methods. */
static void add_params(const char *name, fc_field *fields)
{
    const fc_method *method = NULL;
    for (size_t i = 0; (method = fc_method_at(i)); i++)
        if (!name || strcmp(method->name, name) == 0)
            for (const fc_param_spec *const *spec = method->params; *spec; spec++)
                add_field(fields, (fc_field){.spec = **spec});
}

static fc_status read_method(fc_node node, fc_schema *schema, json_t **value, fc_error *err)
{
    const fc_node name_node = fc_node_member(node, "name");
    json_auto_t *name = NULL;
    const fc_status status = name_node.content ? read_method_name(name_node, &name, err) : FC_OK;
    if (status)
        return status;
    fc_field fields[FC_MOST_FIELDS + 1] = {
        {.spec = {.name = "name"}, .read = fc_read_text, .required = true}};
    add_params(json_string_value(name), fields);
    add_params(json_string_value(name), schema->params);
    add_params(json_string_value(name), schema->settings);
    for (const fc_field *field = fc_system_settings; field->spec.name; field++)
        add_field(schema->settings, *field);
    return fc_read_map(fields, node, value, err);
}

/* ---- steps ---- */

static fc_status read_factors(fc_node node, json_t **value, fc_error *err)
{
    static const fc_param_spec factors = {.name = "resize", .per_axis = 1, .min = 1e-6, .max = 1e6};
    if (json_array_size(node.content) == 2)
        return fc_reject_node(node, "one number or three", err);
    return fc_read_param(&factors, node, value, err);
}

static fc_status read_step(fc_node node, json_t **value, fc_error *err)
{
    static const fc_field fields[] = {
        {.spec = {.name = "move", .max = 1e30}},
        {.spec = {.name = "resize"}, .read = read_factors},
        {.spec = {.name = "count", .type = FC_PARAM_INTEGER, .max = FC_MAX_PARTICLES}},
        {.spec = {.name = "set"}, .read = read_later},
        {.spec = {0}},
    };
    node.key = "a step";
    if (json_object_size(node.content) != 1)
        return fc_reject_node(node, "a map with one key: move, resize, count or set", err);
    return fc_read_map(fields, node, value, err);
}

static fc_status read_steps(fc_node node, json_t **value, fc_error *err)
{
    return fc_read_list(read_step, node, value, err);
}

static fc_status read_step_params(fc_node node, const fc_schema *schema, const json_t *steps,
                                  fc_error *err)
{
    fc_status status = FC_OK;
    for (size_t i = 0; i < json_array_size(steps) && !status; i++) {
        const fc_node set = fc_node_member(fc_node_item(node, i), "set");
        if (!set.content)
            continue;
        json_t *params = NULL;
        status = fc_read_map(schema->params, set, &params, err);
        json_object_set_new(json_array_get(steps, i), "set", params);
    }
    return status;
}

/* ---- limits, expect and outputs ---- */

static fc_status read_limits(fc_node node, json_t **value, fc_error *err)
{
    static const fc_field fields[] = {
        {.spec = {.name = "force_error", POSITIVE}},
        {.spec = {.name = "relative_force_error", POSITIVE}},
        REASON,
        {.spec = {0}},
    };
    const fc_status status = fc_read_map(fields, node, value, err);
    if (!status && json_object_size(*value) == 1)
        return fc_node_fail(node, err, "limits needs force_error or relative_force_error");
    return status;
}

static bool says_file(fc_node node)
{
    return json_is_string(node.content) && strcmp(json_string_value(node.content), "file") == 0;
}

static fc_status read_number(fc_node node, json_t **value, fc_error *err)
{
    return fc_read_param(&(fc_param_spec){.name = node.key, ANY_NUMBER}, node, value, err);
}

static fc_status read_forces(fc_node node, json_t **value, fc_error *err)
{
    return says_file(node) ? fc_read_text(node, value, err)
                           : fc_reject_node(node, "the word 'file', for the system's file", err);
}

static fc_status read_energy(fc_node node, json_t **value, fc_error *err)
{
    return says_file(node) ? fc_read_text(node, value, err) : read_number(node, value, err);
}

static fc_status read_virial(fc_node node, json_t **value, fc_error *err)
{
    if (says_file(node))
        return fc_read_text(node, value, err);
    return json_array_size(node.content) == 9
               ? fc_read_list(read_number, node, value, err)
               : fc_reject_node(node, "the word 'file' or a list of 9 numbers", err);
}

static fc_status read_expect(fc_node node, json_t **value, fc_error *err)
{
    static const fc_field fields[] = {
        {.spec = {.name = "forces"}, .read = read_forces},
        {.spec = {.name = "energy"}, .read = read_energy},
        {.spec = {.name = "virial"}, .read = read_virial},
        {.spec = {.name = "tolerance", POSITIVE}, .required = true},
        REASON,
        {.spec = {0}},
    };
    const fc_status status = fc_read_map(fields, node, value, err);
    if (!status && json_object_size(*value) == 2)
        return fc_node_fail(node, err, "expect needs forces, energy or virial");
    return status;
}

static fc_status read_output(fc_node node, json_t **value, fc_error *err)
{
    static const char *const outputs[] = {"energy", "virial", "energies", NULL};
    static const fc_param_spec spec = {
        .name = "output", .type = FC_PARAM_CHOICE, .choices = outputs};
    return fc_read_param(&spec, node, value, err);
}

static fc_status read_outputs(fc_node node, json_t **value, fc_error *err)
{
    return fc_read_list(read_output, node, value, err);
}

/* ---- The whole ---- */

fc_status fc_read_case(fc_node root, fc_schema *schema, json_t **value, fc_error *err)
{
    static const fc_field fields[] = {
        {.spec = {.name = "name"}, .read = fc_read_text},
        {.spec = {.name = "about"}, .read = fc_read_text},
        {.spec = {.name = "system"}, .read = fc_read_system, .required = true},
        {.spec = {.name = "method"}, .read = read_later, .required = true},
        {.spec = {.name = "sweep"}, .read = read_later},
        {.spec = {.name = "steps"}, .read = read_steps},
        {.spec = {.name = "limits"}, .read = read_limits},
        {.spec = {.name = "expect"}, .read = read_expect},
        {.spec = {.name = "outputs"}, .read = read_outputs},
        {.spec = {0}},
    };
    memset(schema, 0, sizeof *schema);
    fc_status status = fc_read_map(fields, root, value, err);
    if (status)
        return status;
    json_t *method = NULL;
    status = read_method(fc_node_member(root, "method"), schema, &method, err);
    json_object_set_new(*value, "method", method);
    json_object_del(*value, "sweep");
    return status ? status
                  : read_step_params(fc_node_member(root, "steps"), schema,
                                     json_object_get(*value, "steps"), err);
}
