/* The keys of `system` that say where the C of a sum of -C C / r^6 come from. */
#include "runner/case/sections.h"

#include "core/names.h"
#include "runner/systems/dispersion.h"
#include "runner/systems/mixing.h"

static const char FORMS[] = "TYPE:EPSILON:SIGMA for each type, with commas between them, or in a "
                            "case {TYPE: [EPSILON, SIGMA]}";

static fc_status add_type(fc_node node, const char *type, const char *const words[2], json_t *map,
                          fc_error *err)
{
    double numbers[2];
    for (int w = 0; w < 2; w++)
        if (!words[w] || fc_parse_number(words[w], strlen(words[w]), &numbers[w], NULL))
            return fc_reject_node(node, FORMS, err);
    if (numbers[0] < 0 || numbers[1] < 0)
        return fc_node_fail(node, err,
                            "lennard_jones gives the type '%.80s' epsilon %g and sigma %g, but "
                            "neither may be negative",
                            type, numbers[0], numbers[1]);
    if (json_object_get(map, type))
        return fc_node_fail(node, err, "lennard_jones has the type '%.80s' twice", type);
    json_object_set_new(map, type, fc_json_numbers(numbers, 2));
    return FC_OK;
}

static fc_status add_list(fc_node list, const char *type, json_t *map, fc_error *err)
{
    const char *const words[2] = {json_string_value(fc_node_item(list, 0).content),
                                  json_string_value(fc_node_item(list, 1).content)};
    return json_array_size(list.content) == 2 ? add_type(list, type, words, map, err)
                                              : fc_reject_node(list, FORMS, err);
}

/* Cuts the part after the last colon off the item; NULL if it has none. */
static char *cut_last(char *item)
{
    char *colon = strrchr(item, ':');
    if (colon)
        *colon++ = '\0';
    return colon;
}

static fc_status add_items(fc_node node, json_t *map, fc_error *err)
{
    char *copy = strdup(json_string_value(node.content));
    if (!copy)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for lennard_jones");
    fc_status status = FC_OK;
    char *rest = NULL;
    for (char *item = strtok_r(copy, ", ", &rest); item && !status;
         item = strtok_r(NULL, ", ", &rest)) {
        const char *sigma = cut_last(item), *epsilon = cut_last(item);
        status = add_type(node, epsilon ? item : FC_ANY_TYPE,
                          (const char *const[]){epsilon ? epsilon : item, sigma}, map, err);
    }
    free(copy);
    return status;
}

fc_status fc_read_lennard_jones(fc_node node, json_t **value, fc_error *err)
{
    *value = json_object();
    fc_status status = FC_OK;
    if (json_is_string(node.content))
        status = add_items(node, *value, err);
    if (json_is_array(node.content))
        status = add_list(node, FC_ANY_TYPE, *value, err);
    const char *type = NULL;
    const json_t *unused = NULL;
    json_object_foreach (node.content, type, unused)
        if (!status)
            status = add_list(fc_node_member(node, type), type, *value, err);
    return status || json_object_size(*value) > 0 ? status : fc_reject_node(node, FORMS, err);
}

fc_status fc_read_mixing(fc_node node, json_t **value, fc_error *err)
{
    static const fc_param_spec rule = {
        .name = "mixing", .type = FC_PARAM_CHOICE, .choices = fc_mixing_names};
    const fc_status status = fc_read_param(&rule, node, value, err);
    if (status || fc_names_find(fc_mixing_names, json_string_value(*value)) == FC_MIXING_GEOMETRIC)
        return status;
    return fc_node_fail(node, err,
                        "mixing is %s, but power 6 has only geometric mixing; if all types have "
                        "the same sigma the rules agree, and you can leave mixing out",
                        json_string_value(*value));
}

fc_status fc_check_dispersion_keys(fc_node node, const json_t *system, bool is_dispersion,
                                   fc_error *err)
{
    static const char *const KEYS[] = {"lennard_jones", "mixing", "repulsion", NULL};
    for (const char *const *key = KEYS; *key && !is_dispersion; key++)
        if (json_object_get(system, *key))
            return fc_node_fail(fc_node_member(node, *key), err,
                                "%s goes only with dispersion: add --set power=6 (in a case, the "
                                "method's power)",
                                *key);
    if (json_object_get(system, "lennard_jones") && json_object_get(system, "charges"))
        return fc_node_fail(fc_node_member(node, "charges"), err,
                            "charges and lennard_jones both give the C: leave one out");
    return FC_OK;
}
