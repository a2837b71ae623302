#include "runner/case/schema.h"

#include "core/solver.h"
#include "runner/case/sections.h"

/* Holds the place of a key that can be read only once the method is known. */
static fc_status read_later(fc_node node, json_t **value, fc_error *err)
{
    (void)node, (void)err;
    *value = json_null();
    return FC_OK;
}

/* ---- motion ---- */

/* At the limits of `strain`, a round ends with three times as many pairs, or in a box that is 41
 * times as long. */
#define MOTION_KEYS(prefix)                                                                        \
    {                                                                                              \
        {.spec = {.name = prefix "drift", .max = 1e30}},                                           \
            {.spec = {.name = prefix "strain", .min = -0.01, .max = 0.1}},                         \
        {                                                                                          \
            .spec = {0}                                                                            \
        }                                                                                          \
    }

static const fc_key motion_settings[] = MOTION_KEYS(FC_MOTION_PREFIX);

static fc_status read_motion(fc_node node, json_t **value, fc_error *err)
{
    static const fc_key keys[] = MOTION_KEYS("");
    return fc_read_map(keys, node, value, err);
}

/* ---- method ---- */

static void add_key(fc_key *keys, fc_key added)
{
    size_t i = 0;
    while (keys[i].spec.name && strcmp(keys[i].spec.name, added.spec.name) != 0)
        i++;
    if (i < FC_MOST_KEYS && !keys[i].spec.name)
        keys[i] = added;
}

/* Adds the parameters of every back end of that method or, for NULL, of all methods. */
static void add_params(const fc_registry *registry, const char *name, fc_key *keys)
{
    for (const fc_method *const *method = registry->methods; *method; method++)
        if (!name || strcmp((*method)->name, name) == 0)
            for (const fc_param_spec *const *spec = (*method)->params; *spec; spec++)
                add_key(keys, (fc_key){.spec = **spec});
}

void fc_schema_of(const fc_registry *registry, const fc_algorithm *algorithm, fc_schema *schema)
{
    const char *name = algorithm ? fc_algorithm_twin(algorithm)->name : NULL;
    memset(schema, 0, sizeof *schema);
    schema->algorithm = algorithm;
    add_params(registry, name, schema->params);
    add_params(registry, name, schema->settings);
    for (const fc_key *setting = fc_system_settings; setting->spec.name; setting++)
        add_key(schema->settings, *setting);
    for (const fc_key *setting = motion_settings; setting->spec.name; setting++)
        add_key(schema->settings, *setting);
    add_key(schema->settings, fc_requirement_setting);
    add_key(schema->settings, (fc_key){.spec = {.name = "backends", .choices = fc_backend_names},
                                       .word_kind = "back end"});
}

static fc_status read_method(const fc_registry *registry, fc_node node, fc_schema *schema,
                             json_t **value, fc_error *err)
{
    const fc_param_spec any = {
        .name = "method", .type = FC_PARAM_CHOICE, .choices = registry->names};
    const fc_node name_node = fc_node_member(node, "name");
    json_auto_t *word = NULL;
    const fc_status status = name_node.content ? fc_read_param(&any, name_node, &word, err) : FC_OK;
    if (status)
        return status;
    const char *name = json_string_value(word);
    fc_key keys[FC_MOST_KEYS + 1] = {
        {.spec = {.name = "name"}, .read = fc_read_text, .required = true}};
    fc_schema_of(registry, name ? fc_algorithm_find(registry, name) : NULL, schema);
    add_params(registry, name, keys);
    /* Paths change a nested parameter; they do not build one. */
    const char *key = NULL;
    const json_t *member = NULL;
    json_object_foreach (node.content, key, member)
        if (strchr(key, '.') && fc_key_find(keys, key))
            return fc_node_fail(fc_node_member(node, key), err,
                                "the path '%.80s' belongs in a sweep, a step or --set", key);
    return fc_read_map(keys, node, value, err);
}

fc_status fc_apply_params(json_t *changes, json_t *method, fc_error *err)
{
    const char *path = NULL;
    json_t *value = NULL;
    json_object_foreach (changes, path, value)
        if (!fc_set_path(method, path, value))
            return fc_fail(err, FC_ERR_INPUT,
                           "the method has no '%.200s' to set; a list's items count from 0", path);
    return FC_OK;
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
    static const fc_key keys[] = {
        {.spec = {.name = "move", .max = 1e30}},
        {.spec = {.name = "resize"}, .read = read_factors},
        {.spec = {.name = "count", .type = FC_PARAM_INTEGER, .max = FC_MAX_PARTICLES}},
        {.spec = {.name = "set"}, .read = read_later},
        {.spec = {0}},
    };
    node.key = "a step";
    if (json_object_size(node.content) != 1)
        return fc_reject_node(node, "a map with one key: move, resize, count or set", err);
    return fc_read_map(keys, node, value, err);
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

/* ---- beside ---- */

/* The loader reads each entry's method and sweep as those of a case. */
static fc_status read_baseline(fc_node node, json_t **value, fc_error *err)
{
    static const fc_key keys[] = {
        {.spec = {.name = "method"}, .read = read_later, .required = true},
        {.spec = {.name = "sweep"}, .read = read_later},
        {.spec = {0}},
    };
    node.key = "an entry of beside";
    return fc_read_map(keys, node, value, err);
}

/* ---- What is run, and how ---- */

static fc_status check_output(fc_node node, const fc_method *twin, const char *name, fc_error *err)
{
    if (fc_output_named(name) & ~twin->outputs)
        return fc_node_fail(node, err, "%s gives no %s", twin->name, name);
    return FC_OK;
}

/* The method must offer every output that the case times or expects, and one of its back ends. */
static fc_status check_offer(const fc_registry *registry, fc_node root, const fc_case *read,
                             fc_error *err)
{
    const fc_method *twin = fc_twin_of(read->method);
    const json_t *outputs = json_object_get(read->json, "outputs"), *member = NULL;
    fc_status status = FC_OK;
    for (size_t i = 0; i < json_array_size(outputs) && !status; i++)
        status = check_output(fc_node_member(root, "outputs"), twin,
                              json_string_value(json_array_get(outputs, i)), err);
    const char *key = NULL;
    json_object_foreach (json_object_get(read->json, "expect"), key, member)
        if (!status)
            status = check_output(fc_node_member(root, "expect"), twin, key, err);
    for (const fc_method *const *method = registry->methods; !status && *method; method++)
        if (strcmp((*method)->name, twin->name) == 0 && (read->memories >> (*method)->memory & 1) &&
            (read->precisions & (*method)->precisions))
            return FC_OK;
    if (status)
        return status;
    return fc_node_fail(root, err, "%s runs on none of these backends and precisions", twin->name);
}

static fc_status check_adapt(fc_node node, const fc_case *read, fc_error *err)
{
    const char *names[FC_MAX_PARAMS + 2] = {"all"};
    const fc_param_spec *const *adaptable = read->method.algorithm->family->adaptable;
    for (int p = 0; adaptable && adaptable[p]; p++)
        names[p + 1] = adaptable[p]->name;
    json_auto_t *words = NULL;
    return node.content ? fc_read_words("adaptable parameter", names, node, &words, err) : FC_OK;
}

/* ---- The whole ---- */

fc_status fc_read_case(const fc_registry *registry, fc_node root, fc_schema *schema, json_t **value,
                       fc_error *err)
{
    static const char *const layouts[] = {"packed", "hoomd", NULL};
    static const fc_key keys[] = {
        {.spec = {.name = "name"}, .read = fc_read_text},
        {.spec = {.name = "about"}, .read = fc_read_text},
        {.spec = {.name = "system"}, .read = fc_read_system, .required = true},
        {.spec = {.name = "method"}, .read = read_later, .required = true},
        {.spec = {.name = "sweep"}, .read = read_later},
        {.spec = {.name = "beside"}, .read = read_baseline, .is_list = true},
        {.spec = {.name = "steps"}, .read = read_step, .is_list = true},
        {.spec = {.name = "motion"}, .read = read_motion},
        {.spec = {.name = "limits"}, .read = fc_read_limits},
        {.spec = {.name = "expect"}, .read = fc_read_expect},
        {.spec = {.name = "require"}, .read = fc_read_requirement, .is_list = true},
        {.spec = {.name = "figures"}, .read = fc_read_figure, .is_list = true},
        {.spec = {.name = "outputs", .choices = fc_output_names}, .word_kind = "output"},
        {.spec = {.name = "backends", .choices = fc_backend_names}, .word_kind = "back end"},
        {.spec = {.name = "precisions", .choices = fc_precision_names}, .word_kind = "precision"},
        {.spec = {.name = "tags"}, .word_kind = "tag"},
        {.spec = {.name = "properties", .choices = fc_property_names}, .word_kind = "property"},
        {.spec = {.name = "repeats", .type = FC_PARAM_INTEGER, .min = 1, .max = 1e6}},
        {.spec = {.name = "adapt"}, .word_kind = "parameter"},
        {.spec = {.name = "adversarial", .type = FC_PARAM_BOOLEAN}},
        {.spec = {.name = "may_refuse", .type = FC_PARAM_BOOLEAN}},
        {.spec = {.name = "layout", .type = FC_PARAM_CHOICE, .choices = layouts}},
        {.spec = {.name = "threads", .type = FC_PARAM_INTEGER, .min = 1, .max = 1024}},
        {.spec = {0}},
    };
    memset(schema, 0, sizeof *schema);
    fc_status status = fc_read_map(keys, root, value, err);
    if (status)
        return status;
    json_t *method = NULL;
    status = read_method(registry, fc_node_member(root, "method"), schema, &method, err);
    json_object_set_new(*value, "method", method);
    json_object_del(*value, "sweep");
    json_object_del(*value, "beside");
    if (status)
        return status;
    const fc_case read = fc_case_of(*value, schema->algorithm, NULL);
    status = check_offer(registry, root, &read, err);
    if (!status)
        status = check_adapt(fc_node_member(root, "adapt"), &read, err);
    return status ? status
                  : read_step_params(fc_node_member(root, "steps"), schema,
                                     json_object_get(*value, "steps"), err);
}
