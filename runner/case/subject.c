#include "runner/case/subject.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "core/params.h"
#include "runner/methods/own.h"

static bool has_case_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (strcasecmp(dot, ".yaml") == 0 || strcasecmp(dot, ".yml") == 0 ||
                   strcasecmp(dot, ".json") == 0);
}

/* A case resolves relative paths against its own folder, which is not where these are meant. */
static fc_status put_path(json_t *system, const char *key, const char *path, fc_error *err)
{
    char folder[PATH_MAX] = "";
    if (access(path, R_OK) != 0 || (*path != '/' && !getcwd(folder, sizeof folder)))
        return fc_fail(err, FC_ERR_INPUT, "%.300s: %s", path, strerror(errno));
    json_t *whole = json_sprintf("%s%s%s", folder, *folder ? "/" : "", path);
    if (!whole)
        return fc_fail(err, FC_ERR_INPUT, "%.300s: the path is not valid UTF-8", path);
    fc_node_put(system, key, whole);
    return FC_OK;
}

/* The member's map, which is made if there is none; NULL if the member is something else. */
static json_t *map_at(fc_node root, const char *key)
{
    if (!fc_node_member(root, key).content)
        fc_node_put(root.content, key, json_object());
    json_t *content = fc_node_member(root, key).content;
    return json_is_object(content) ? content : NULL;
}

static fc_status put_scales(json_t *system, const char *text, fc_error *err)
{
    double scales[3];
    fc_node list = {0};
    fc_status status = fc_parse_numbers(text, 3, scales, err);
    char yaml[96];
    if (!status) {
        snprintf(yaml, sizeof yaml, "[%.17g, %.17g, %.17g]", scales[0], scales[1], scales[2]);
        status = fc_yaml_parse(yaml, "--special-bonds", &list, err);
    }
    if (status)
        return fc_fail_in(err, status, "--special-bonds");
    fc_node_put(system, "special_bonds", list.content);
    return FC_OK;
}

static void put_keys(fc_node root, const char *map, json_t *keys)
{
    const char *key = NULL;
    json_t *text = NULL;
    json_object_foreach (keys, key, text)
        fc_node_put(map_at(root, map), key, json_incref(text));
}

static fc_status add_keys(const fc_subject *subject, fc_node root, fc_error *err)
{
    put_keys(root, "system", subject->system);
    put_keys(root, "method", subject->method);
    const char *const paths[][2] = {
        {"topology", subject->topology}, {"minus", subject->minus}, {"log", subject->log}};
    fc_status status = FC_OK;
    for (size_t p = 0; p < sizeof paths / sizeof *paths && !status; p++)
        if (paths[p][1])
            status = put_path(map_at(root, "system"), paths[p][0], paths[p][1], err);
    return status || !subject->bond_scales
               ? status
               : put_scales(map_at(root, "system"), subject->bond_scales, err);
}

static void drop(json_t *map, const char *const *keys)
{
    for (; *keys; keys++)
        json_object_del(map, *keys);
}

static void drop_checks(json_t *root)
{
    drop(root, FC_WORDS("sweep", "steps", "limits", "expect", "require", "figures", "outputs",
                        "backends", "precisions", "beside"));
}

/* The first method that needs what such a file usually holds. */
static const char *usual_method(const fc_registry *registry, const fc_format *format)
{
    const unsigned weights = format->holds_masses ? FC_IN_MASSES : FC_IN_CHARGES;
    const fc_method *const *method = registry->methods;
    while (method[1] && !((*method)->required_inputs & weights))
        method++;
    return (*method)->name;
}

/* The case of the force, or an empty one, without its particles. */
static fc_status wrap_particles(const fc_subject *subject, const char *method, fc_node *root,
                                fc_error *err)
{
    const char *file = subject->path, *other = subject->force_case;
    *root = (fc_node){.source = file, .key = "the file"};
    const fc_status status = other ? fc_yaml_read(other, root, err) : FC_OK;
    if (status)
        return status;
    if (!other)
        root->content = json_object();
    if (!json_is_object(root->content))
        return FC_OK; /* the case's reader says what is wrong */
    json_t *system = map_at(*root, "system");
    drop_checks(root->content);
    json_object_del(root->content, "about");
    drop(system, FC_WORDS("file", "generate", "n", "seed", "box", "types", "min_distance",
                          "replicate", "frame", "format", "minus", "log"));
    fc_node_put(root->content, "name", fc_json_text(basename(file)));
    if (!other)
        fc_node_put(map_at(*root, "method"), "name", json_string(method));
    return FC_OK;
}

static fc_status wrap_file(const fc_subject *subject, const char *method, fc_node *root,
                           fc_error *err)
{
    const fc_status status = wrap_particles(subject, method, root, err);
    return status || !json_is_object(root->content)
               ? status
               : put_path(map_at(*root, "system"), "file", subject->path, err);
}

static bool reads_as_case(const char *path, fc_node *root)
{
    if (fc_yaml_read(path, root, NULL) == FC_OK && fc_node_member(*root, "method").content)
        return true;
    json_decref(root->content);
    root->content = NULL;
    return false;
}

static fc_status read_subject(const fc_registry *registry, const fc_subject *subject, fc_node *root,
                              fc_error *err)
{
    const char *path = subject->path;
    const fc_format *format = NULL;
    const bool is_case = has_case_extension(path);
    const fc_status status =
        is_case
            ? fc_yaml_read(path, root, err)
            : fc_format_of(path,
                           &(fc_read_options){.format = fc_find_text(subject->system, "format"),
                                              .columns = fc_find_text(subject->system, "columns")},
                           &format, err);
    if (format)
        return wrap_file(subject, usual_method(registry, format), root, err);
    if (status && (is_case || !reads_as_case(path, root)))
        return status;
    if (subject->force_case)
        return fc_fail(err, FC_ERR_INPUT,
                       "--case goes with a file of particles, and %.300s is a case", path);
    return FC_OK;
}

static const fc_algorithm *algorithm_of(const fc_registry *registry, fc_node root)
{
    const fc_node name = fc_node_member(fc_node_member(root, "method"), "name");
    return json_is_string(name.content)
               ? fc_algorithm_find(registry, json_string_value(name.content))
               : NULL;
}

/* A plugin's method of its own takes the place of ours, and keeps what the two share. `eval` stays
 * with our method if the plugin implements that too. */
static void lend_to_plugin(const fc_registry *registry, const fc_subject *subject, fc_node root)
{
    const fc_algorithm *ours = algorithm_of(registry, root);
    const fc_algorithm *own = ours && !ours->own ? fc_own_in_family(registry, ours->family) : NULL;
    if (!own || (!subject->edit &&
                 fc_method_find(registry, ours->twin()->name, registry->plugin_name)->precisions))
        return;
    json_t *method = map_at(root, "method"), *value = NULL;
    const char *key = NULL;
    void *next = NULL;
    json_object_foreach_safe(method, next, key, value)
    {
        const bool is_accuracy = strcmp(key, fc_any_accuracy.name) == 0;
        if (is_accuracy ? ours == ours->family->exact_sum || !fc_method_param(own->own, key)
                        : !fc_is_physical(ours->family, key))
            json_object_del(method, key);
    }
    fc_node_put(method, "name", json_string(own->own->name));
    drop_checks(root.content);
}

fc_status fc_subject_load(const fc_loader *loader, const fc_subject *subject, fc_suite *suite,
                          fc_error *err)
{
    fc_node root = {0};
    fc_status status = loader->has_particles
                           ? wrap_particles(subject, *loader->registry->names, &root, err)
                           : read_subject(loader->registry, subject, &root, err);
    if (!status)
        lend_to_plugin(loader->registry, subject, root);
    if (!status && json_is_object(root.content))
        status = add_keys(subject, root, err);
    const fc_node method = fc_node_member(root, "method");
    const fc_algorithm *algorithm = algorithm_of(loader->registry, root);
    if (!status && fc_node_member(method, "name").content && subject->drops_checks)
        drop_checks(root.content);
    if (!status && algorithm && subject->edit)
        subject->edit(algorithm, method.content);
    if (!status)
        status = fc_case_expand(loader, root, suite, err);
    json_decref(root.content);
    return status;
}
