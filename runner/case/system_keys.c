#include "runner/case/sections.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/names.h"
#include "core/params.h"
#include "core/solver.h"
#include "formats/coefficients.h"
#include "formats/lammps_styles.h"
#include "formats/tip4p.h"
#include "formats/topology.h"
#include "runner/base/units.h"
#include "runner/systems/generate.h"

#define DATA_VARIABLE "FIELDCHECK_DATA"
static const char DATA_PREFIX[] = "$" DATA_VARIABLE "/";

static fc_status read_pair(fc_node node, json_t **value, fc_error *err)
{
    static const fc_param_spec index = {
        .name = "excluded particle", .type = FC_PARAM_INTEGER, .max = FC_MAX_PARTICLES};
    static const fc_param_spec scale = {.name = "exclusion scale", .max = 1};
    const size_t count = json_array_size(node.content);
    node.key = "an exclusion";
    if (count != 2 && count != 3)
        return fc_reject_node(node, "[i, j] or [i, j, scale]", err);
    *value = json_array();
    fc_status status = FC_OK;
    for (size_t i = 0; i < count && !status; i++) {
        json_t *number = NULL;
        status = fc_read_param(i < 2 ? &index : &scale, fc_node_item(node, i), &number, err);
        json_array_append_new(*value, number);
    }
    return status;
}

static fc_status read_copies(fc_node node, json_t **value, fc_error *err)
{
    static const fc_param_spec copies = {
        .name = "replicate", .type = FC_PARAM_INTEGER, .per_axis = 1, .min = 1, .max = 10000};
    if (json_array_size(node.content) == 2)
        return fc_reject_node(node, "one number or three", err);
    return fc_read_param(&copies, node, value, err);
}

/* A list of names becomes "a,b,c", as the command line gives it. */
static fc_status read_names(fc_node node, json_t **value, fc_error *err)
{
    json_auto_t *words = NULL;
    const fc_status status = fc_read_words(node.key, NULL, node, &words, err);
    *value = json_string("");
    for (size_t w = 0; !status && w < json_array_size(words); w++) {
        json_t *longer = json_sprintf("%s%s%s", json_string_value(*value), w ? "," : "",
                                      json_string_value(json_array_get(words, w)));
        json_decref(*value);
        *value = longer;
    }
    return status;
}

static fc_status read_atom_style(fc_node node, json_t **value, fc_error *err)
{
    fc_style_columns style;
    const fc_status status = read_names(node, value, err);
    if (status || !fc_atom_style_parse(json_string_value(*value), &style, err))
        return status;
    return fc_node_blame(node, err, FC_ERR_INPUT);
}

static fc_status read_tip4p(fc_node node, json_t **value, fc_error *err)
{
    fc_tip4p model;
    const fc_status status = read_names(node, value, err);
    if (status || !fc_tip4p_parse(json_string_value(*value), &model, err))
        return status;
    return fc_node_blame(node, err, FC_ERR_INPUT);
}

/* Reads the kinds of link from a list, or from "a,b" as the command line gives them. */
static fc_status read_links(fc_node node, json_t **value, fc_error *err)
{
    json_auto_t *list = NULL;
    const fc_status status = read_names(node, &list, err);
    *value = json_array();
    for (const char *at = status ? "" : json_string_value(list); *(at += strspn(at, ", "));) {
        char word[64];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(at, ", "), at);
        if (fc_names_find(fc_link_names, word) < 0) {
            fc_names_reject(fc_link_names, "exclusion", word, err);
            return fc_node_blame(node, err, FC_ERR_INPUT);
        }
        json_array_append_new(*value, json_string(word));
        at += strlen(word);
    }
    return status;
}

static fc_status read_bond_scales(fc_node node, json_t **value, fc_error *err)
{
    static const fc_param_spec scales = {.name = "special_bonds", .per_axis = 1, .max = 1};
    if (json_array_size(node.content) != 3)
        return fc_reject_node(node, "three numbers, for 1-2, 1-3 and 1-4 pairs", err);
    return fc_read_param(&scales, node, value, err);
}

#define KEY(key) .name = FC_SYSTEM_PREFIX key

const fc_key fc_system_settings[] = {
    {.spec = {KEY("file")}, .read = fc_read_text},
    {.spec = {KEY("frame"), FC_INTEGER_IN(0, 1e15)}},
    {.spec = {KEY("generate"), .type = FC_PARAM_CHOICE, .choices = fc_generator_names}},
    {.spec = {KEY("n"), FC_INTEGER_IN(0, FC_MAX_PARTICLES)}},
    {.spec = {KEY("seed"), FC_INTEGER_IN(0, UINT32_MAX - 1)}},
    {.spec = {KEY("box"), .per_axis = 1, .min = 1e-30, .max = 1e30}},
    {.spec = {KEY("types"), FC_INTEGER_IN(1, FC_MOST_GENERATED_TYPES)}},
    {.spec = {KEY("min_distance"), .max = 1e30}},
    {.spec = {KEY("sorted"), .type = FC_PARAM_BOOLEAN}},
    {.spec = {KEY("units"), .type = FC_PARAM_CHOICE, .choices = fc_unit_names}},
    {.spec = {KEY("format"), .type = FC_PARAM_CHOICE, .choices = fc_format_names}},
    {.spec = {KEY("atom_style")}, .read = read_atom_style},
    {.spec = {KEY("columns")}, .read = read_names},
    {.spec = {KEY("forces")}, .read = read_names},
    {.spec = {KEY("charges")}, .read = fc_read_text},
    {.spec = {KEY("topology")}, .read = fc_read_text},
    {.spec = {KEY("minus")}, .read = fc_read_text},
    {.spec = {KEY("log")}, .read = fc_read_text},
    {.spec = {KEY("tip4p")}, .read = read_tip4p},
    {.spec = {KEY("special_bonds")}, .read = read_bond_scales},
    {.spec = {KEY("exclude")}, .read = read_links},
    {.spec = {KEY("lennard_jones")}, .read = fc_read_lennard_jones},
    {.spec = {KEY("mixing")}, .read = fc_read_mixing},
    {.spec = {KEY("repulsion"), FC_REAL_IN(1e-30, 1e30)}},
    {.spec = {KEY("replicate")}, .read = read_copies},
    {.spec = {KEY("molecule_size"), FC_INTEGER_IN(1, FC_MAX_PARTICLES)}},
    {.spec = {KEY("exclusions")}, .read = read_pair, .is_list = true},
    {.spec = {KEY("coefficients")}, .read = fc_read_text},
    {.spec = {KEY("convention"), .type = FC_PARAM_CHOICE, .choices = fc_convention_names}},
    {.spec = {0}},
};

fc_status fc_read_system(fc_node node, json_t **value, fc_error *err)
{
    fc_key keys[sizeof fc_system_settings / sizeof *fc_system_settings];
    memcpy(keys, fc_system_settings, sizeof keys);
    for (fc_key *key = keys; key->spec.name; key++)
        key->spec.name += strlen(FC_SYSTEM_PREFIX);
    return fc_read_map(keys, node, value, err);
}

#define FILE_KEYS                                                                                  \
    "frame", "format", "atom_style", "columns", "forces", "charges", "topology", "special_bonds",  \
        "exclude", "repulsion", "minus", "log", "tip4p"

/* The keys that one kind of system needs, and those that mean nothing to it. */
typedef struct key_rule {
    const char *needed[3], *refused[24];
} key_rule;

fc_status fc_check_system(fc_node node, const json_t *system, bool has_particles, fc_error *err)
{
    static const key_rule file = {
        {0}, {"generate", "n", "seed", "box", "types", "min_distance", "sorted"}};
    static const key_rule in_box = {{"n", "box"}, {FILE_KEYS}};
    static const key_rule of_model = {{"n"}, {FILE_KEYS, "box", "min_distance", "replicate"}};
    fc_model model;
    const char *kind = json_string_value(json_object_get(system, "generate"));
    const key_rule *rule = &file;
    if (has_particles || json_object_get(system, "file"))
        kind = "file";
    else if (kind)
        rule = fc_generator_model((fc_generator)fc_names_find(fc_generator_names, kind), &model)
                   ? &of_model
                   : &in_box;
    else
        return fc_node_fail(node, err, "system needs the key 'file' or 'generate'");

    for (const char *const *key = rule->needed; *key; key++)
        if (!json_object_get(system, *key))
            return fc_node_fail(node, err, "a %s system needs the key '%s'", kind, *key);
    for (const char *const *key = rule->refused; *key; key++)
        if (json_object_get(system, *key))
            return fc_node_fail(fc_node_member(node, *key), err, "a %s system takes no key '%s'",
                                kind, *key);
    if (json_object_get(system, "convention") && !json_object_get(system, "coefficients"))
        return fc_node_fail(node, err, "convention needs the key 'coefficients'");
    return FC_OK;
}

fc_status fc_resolve_file(fc_node root, const char *map, const char *key, json_t *point,
                          fc_error *err)
{
    const fc_node node = fc_node_member(fc_node_member(root, map), key);
    json_t *holder = json_object_get(point, map);
    const char *file = json_string_value(json_object_get(holder, key));
    if (!file)
        return FC_OK;
    json_t *path = NULL;
    if (strncmp(file, DATA_PREFIX, strlen(DATA_PREFIX)) == 0) {
        const char *data = getenv(DATA_VARIABLE);
        if (!data || !*data) {
            json_object_set_new(point, "skip", json_string(DATA_VARIABLE " is not set"));
            return FC_OK;
        }
        path = json_sprintf("%s/%s", data, file + strlen(DATA_PREFIX));
    } else {
        const char *slash = strrchr(node.source, '/');
        const int folder = slash && file[0] != '/' ? (int)(slash + 1 - node.source) : 0;
        path = json_sprintf("%.*s%s", folder, node.source, file);
    }
    if (!path)
        return fc_node_fail(node, err, "the path to file '%.200s' is not valid UTF-8", file);
    json_object_set_new(holder, key, path);
    if (access(json_string_value(path), R_OK) != 0)
        return fc_node_fail(node, err, "file '%s': %s", json_string_value(path), strerror(errno));
    return FC_OK;
}
