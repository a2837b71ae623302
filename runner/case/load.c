#include "runner/case/load.h"

#include <errno.h>
#include <fts.h>
#include <strings.h>
#include <sys/stat.h>

#include "core/names.h"
#include "core/params.h"
#include "runner/case/adapt.h"
#include "runner/case/sections.h"
#include "runner/case/sweep.h"
#include "runner/methods/plugin.h"

/* The state of one case while it is expanded into points. */
typedef struct expansion {
    fc_node root;
    const fc_loader *loader;
    size_t first;      /* the place of the case's first point in the suite */
    bool is_baseline;  /* it is an entry of the case's `beside` */
    bool names_method; /* the case has points of several methods */

    fc_schema schema;
    json_t *common;     /* what all its points have */
    json_t *fixed;      /* the overrides' keys and values */
    json_t *taken;      /* the overrides whose key it has */
    json_t *unknown;    /* maps each of the other overrides to the reason */
    fc_error bad_value; /* empty unless it cannot take some override's value */
} expansion;

static fc_status read_overrides(const char *const *overrides, expansion *e, fc_error *err)
{
    for (int i = 0; i < fc_names_count(overrides); i++) {
        if (e->is_baseline && !fc_is_shared_key(e->schema.algorithm->family, overrides[i],
                                                strcspn(overrides[i], "=")))
            continue;
        fc_error refusal = {0};
        const fc_status status = fc_read_override(overrides[i], &e->schema, e->fixed, &refusal);
        if (status && !e->loader->in_suite)
            return fc_fail(err, FC_ERR_INPUT, "%s", refusal.message);
        if (status == FC_ERR_UNSUPPORTED)
            fc_set_text(e->unknown, overrides[i], refusal.message);
        else
            json_array_append_new(e->taken, fc_json_text(overrides[i]));
        if (status && status != FC_ERR_UNSUPPORTED)
            e->bad_value = refusal;
    }
    return FC_OK;
}

/* These keys say how a point is judged, so they are no part of its name. */
static bool is_about_judging(const char *key)
{
    return fc_key_has_prefix(key, FC_REQUIRE_PREFIX) || strcmp(key, "backends") == 0;
}

static fc_status apply_settings(json_t *settings, json_t *point, fc_error *err)
{
    json_auto_t *params = json_object();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (settings, key, value) {
        const bool is_motion = fc_key_has_prefix(key, FC_MOTION_PREFIX);
        if (is_motion && !json_object_get(point, "motion"))
            fc_new_member(point, "motion");
        if (!is_motion && !fc_key_has_prefix(key, FC_SYSTEM_PREFIX) && !is_about_judging(key))
            json_object_set(params, key, value);
        else if (!fc_set_path(point, key, value))
            return fc_fail(err, FC_ERR_INPUT, "the case has no '%.200s' to set", key);
    }
    return fc_apply_params(params, json_object_get(point, "method"), err);
}

static json_t *name_point(const expansion *e, json_t *swept)
{
    json_t *named = json_object(), *value = NULL;
    if (e->names_method)
        fc_set_text(named, "method", fc_algorithm_twin(e->schema.algorithm)->name);
    const char *key = NULL;
    json_object_foreach (swept, key, value)
        if (!is_about_judging(key))
            json_object_set(named, key, value);
    return named;
}

/* A file's stored answers hold only for the system exactly as it is written there. */
static fc_status check_expectations(fc_node expect, const json_t *point, fc_error *err)
{
    const json_t *system = json_object_get(point, "system"), *value = NULL;
    const bool as_written =
        json_object_get(system, "file") && !json_object_get(system, "replicate");
    const char *key = NULL;
    json_object_foreach (json_object_get(point, "expect"), key, value)
        if (!as_written && fc_output_named(key) && json_is_string(value))
            return fc_node_fail(fc_node_member(expect, key), err,
                                "'%s: file' needs a system that is a file, without replicate", key);
    return FC_OK;
}

static fc_status check_step_paths(fc_node node, const json_t *point, fc_error *err)
{
    const json_t *steps = json_object_get(point, "steps");
    json_auto_t *method = json_deep_copy(json_object_get(point, "method"));
    for (size_t s = 0; s < json_array_size(steps); s++)
        if (fc_apply_params(json_object_get(json_array_get(steps, s), "set"), method, err))
            return fc_node_blame(fc_node_item(node, s), err, FC_ERR_INPUT);
    return FC_OK;
}

static fc_status resolve_files(fc_node root, const fc_method *twin, json_t *point, fc_error *err)
{
    fc_status status = FC_OK;
    for (const char *const *key = FC_WORDS("file", "topology", "minus", "log"); *key && !status;
         key++)
        status = fc_resolve_file(root, "system", *key, point, err);
    for (const char *const *map = FC_WORDS("system", "expect"); *map && !status; map++) {
        if (!twin->expand && json_object_get(json_object_get(point, *map), "coefficients"))
            return fc_node_fail(fc_node_member(root, *map), err, "%s has no coefficients",
                                twin->name);
        status = fc_resolve_file(root, *map, "coefficients", point, err);
    }
    return status;
}

static fc_status complete_point(const expansion *e, json_t *point, fc_error *err)
{
    const fc_node root = e->root, system_node = fc_node_member(root, "system");
    const json_t *system = json_object_get(point, "system");
    const fc_settings method = {e->schema.algorithm, json_object_get(point, "method")};
    const fc_units *units = fc_units_named(fc_get_text(system, "units"));
    const fc_param_spec *constant = fc_coulomb_constant_of(method);
    if (units && constant && !fc_has_setting(method, constant))
        fc_set(method, constant, units->coulomb);

    fc_status status = fc_check_system(system_node, system, e->loader->has_particles, err);
    if (!status)
        status = fc_check_dispersion_keys(system_node, system, fc_takes_dispersion(method), err);
    if (!status)
        status = check_expectations(fc_node_member(root, "expect"), point, err);
    if (!status)
        status = check_step_paths(fc_node_member(root, "steps"), point, err);
    return status ? status : resolve_files(root, fc_twin_of(method), point, err);
}

/* Gives `common` the keys `case` and `source`, which every point has. */
static fc_status name_case(const char *path, json_t *common, fc_error *err)
{
    const char *file = basename(path), *dot = strrchr(file, '.');
    json_t *name = json_object_get(common, "name");
    json_object_set_new(
        common, "case",
        name ? json_incref(name)
             : json_stringn(file, dot && dot != file ? (size_t)(dot - file) : strlen(file)));
    json_object_del(common, "name");
    if (json_object_set_new(common, "source", json_string(path)) != 0)
        return fc_fail(err, FC_ERR_INPUT, "%s: the path is not valid UTF-8", path);
    return FC_OK;
}

/* The caller releases *point, also after a failure. `fixed` may be NULL. */
static fc_status make_point(const expansion *e, json_t *swept, json_t *fixed, json_t **point,
                            fc_error *err)
{
    *point = json_deep_copy(e->common);
    json_object_set_new(*point, "point", name_point(e, swept));
    /* A path may lead into a value that an earlier setting brought, which other points share. */
    json_auto_t *own_swept = json_deep_copy(swept), *own_fixed = json_deep_copy(fixed);
    if (apply_settings(own_swept, *point, err))
        return fc_node_blame(fc_node_member(e->root, "sweep"), err, FC_ERR_INPUT);
    if (apply_settings(own_fixed, *point, err))
        return fc_fail_in(err, FC_ERR_INPUT, "%s: --set", e->root.source);
    return complete_point(e, *point, err);
}

/* `swept` has the point's swept keys, and `kept` has those that no override replaces. */
static fc_status add_point(const expansion *e, json_t *swept, json_t *kept, size_t index,
                           fc_suite *suite, fc_error *err)
{
    json_auto_t *point = NULL, *plain = NULL;
    fc_error problem = e->bad_value, own_problem;
    const bool bad_value = *problem.message;
    const fc_status status =
        make_point(e, kept, e->fixed, &point, bad_value ? &own_problem : &problem);
    const bool has_plain = json_array_size(e->taken) > 0 && e->loader->in_suite &&
                           make_point(e, swept, NULL, &plain, &own_problem) == FC_OK;
    if (status && !has_plain)
        return fc_fail(err, status, "%s", problem.message);
    if (status || bad_value)
        fc_set_text(point, "invalid", problem.message);
    fc_set_count(point, "index", index);
    if (json_array_size(e->taken) > 0)
        json_object_set(point, "overrides", e->taken);
    if (json_object_size(e->unknown) > 0)
        json_object_set(point, "unknown_overrides", e->unknown);
    if (has_plain)
        json_object_set(point, "without_overrides", plain);
    return fc_suite_add(suite, fc_case_of(point, e->schema.algorithm, e->loader->observer), err);
}

/* Points that differ only in an overridden key become one. */
static fc_status add_points(const expansion *e, const json_t *sweep, fc_suite *suite, fc_error *err)
{
    json_auto_t *seen = json_object();
    fc_status status = FC_OK;
    for (size_t p = 0; p < json_array_size(sweep) && !status; p++) {
        json_auto_t *kept = json_copy(json_array_get(sweep, p));
        const char *key = NULL;
        const json_t *unused = NULL;
        json_object_foreach (e->fixed, key, unused)
            json_object_del(kept, key);
        fc_auto_free char *text = json_dumps(kept, JSON_SORT_KEYS);
        if (json_object_size(e->fixed) == 0 || !text || !json_object_get(seen, text))
            status =
                add_point(e, json_array_get(sweep, p), kept, suite->count - e->first, suite, err);
        json_object_set_new(seen, text, json_true());
    }
    return status;
}

/* Reads the overrides by the expansion's schema, and adds the points of the sweep. */
static fc_status expand(expansion *e, const json_t *sweep, fc_suite *suite, fc_error *err)
{
    json_auto_t *fixed = json_object(), *taken = json_array(), *unknown = json_object();
    e->fixed = fixed;
    e->taken = taken;
    e->unknown = unknown;
    e->bad_value = (fc_error){0};
    fc_status status = read_overrides(e->loader->overrides, e, err);
    if (!status)
        status = add_points(e, sweep, suite, err);
    e->fixed = e->taken = e->unknown = NULL;
    return status;
}

/* ---- Our cases, for a plugin's methods of its own ---- */

static fc_status expand_adapted(const expansion *ours, const fc_algorithm *own,
                                const json_t *our_sweep, fc_suite *suite, fc_error *err)
{
    const fc_registry *registry = ours->loader->registry;
    const fc_algorithm *algorithm = ours->schema.algorithm;
    json_auto_t *common = fc_adapt_common(own, algorithm, ours->common),
                *sweep = fc_adapt_sweep(own, algorithm, ours->common, our_sweep);
    expansion e = {
        .root = ours->root, .loader = ours->loader, .first = ours->first, .common = common};
    for (const fc_method *const *other = registry->methods; *other; other++)
        e.names_method |= fc_is_plugin(*other) && (*other)->precisions && *other != own->own &&
                          strcmp((*other)->family, own->family->name) == 0;
    fc_schema_of(registry, own, &e.schema);
    return expand(&e, sweep, suite, err);
}

/* The case's own points stay, unless others took their place for a plugin that lacks its method. */
static fc_status expand_for_plugin(expansion *e, const json_t *sweep, fc_suite *suite,
                                   fc_error *err)
{
    const fc_registry *registry = e->loader->registry;
    const fc_algorithm *ours = e->schema.algorithm;
    fc_status status = FC_OK;
    for (const fc_algorithm *const *other = registry->algorithms; *other && !status; other++)
        if ((*other)->own && (*other)->family == ours->family)
            status = expand_adapted(e, *other, sweep, suite, err);
    const fc_method *same = fc_method_find(registry, ours->twin()->name, registry->plugin_name);
    return status || (suite->count > e->first && !same->precisions) ? status
                                                                    : expand(e, sweep, suite, err);
}

/* ---- A case, and what it puts beside its method ---- */

static json_t *time_against_error(void)
{
    return json_pack("[{s:s, s:s, s:[s], s:[s, s, s], s:s, s:s, s:s, s:f, s:b}]", "title",
                     "Time against error", "x", "force_error.relative", "y", "time.median_s",
                     "series", "method", "backend", "precision", "log", "xy", "x_label",
                     "relative rms force error", "y_label", "time, ms", "y_unit", 1e-3, "front",
                     true);
}

/* `e` has its first block. */
static fc_status expand_root(expansion *e, fc_suite *suite, fc_error *err)
{
    const fc_loader *loader = e->loader;
    json_auto_t *sweep = NULL;
    fc_status status = fc_read_case(loader->registry, e->root, &e->schema, &e->common, err);
    json_auto_t *common = e->common;
    if (!status)
        status = name_case(e->root.source, common, err);
    if (!status)
        status = fc_read_sweep(fc_node_member(e->root, "sweep"), &e->schema, &sweep, err);
    if (status)
        return status;
    fc_set_flag(common, "baseline", e->is_baseline);
    if (e->names_method && !json_object_get(common, "figures"))
        json_object_set_new(common, "figures", time_against_error());
    const bool may_adapt = loader->in_suite && loader->registry->plugin_name && !e->is_baseline &&
                           !e->schema.algorithm->own;
    return may_adapt ? expand_for_plugin(e, sweep, suite, err) : expand(e, sweep, suite, err);
}

/* A baseline has the case's system, and none of what the case says of its own method. */
static fc_status expand_baseline(const expansion *of_case, fc_node entry, fc_suite *suite,
                                 fc_error *err)
{
    json_auto_t *content = json_copy(of_case->root.content);
    for (const char *const *key =
             FC_WORDS("sweep", "beside", "steps", "limits", "expect", "require");
         *key; key++)
        json_object_del(content, *key);
    json_object_update(content, entry.content);
    expansion e = {of_case->root, of_case->loader, of_case->first, .is_baseline = true,
                   .names_method = true};
    e.root.content = content;
    return expand_root(&e, suite, err);
}

fc_status fc_case_expand(const fc_loader *loader, fc_node root, fc_suite *suite, fc_error *err)
{
    const fc_node beside = fc_node_member(root, "beside");
    const size_t baselines = loader->in_suite ? json_array_size(beside.content) : 0;
    expansion e = {root, loader, suite->count, .names_method = baselines > 0};
    fc_status status = expand_root(&e, suite, err);
    for (size_t b = 0; b < baselines && !status; b++)
        status = expand_baseline(&e, fc_node_item(beside, b), suite, err);
    return status;
}

static fc_status load_file(const fc_loader *loader, const char *path, fc_suite *suite,
                           fc_error *err)
{
    fc_node root;
    fc_status status = fc_yaml_read(path, &root, err);
    if (status)
        return status;
    status = fc_case_expand(loader, root, suite, err);
    json_decref(root.content);
    return status;
}

static bool is_folder(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

/* ---- Folders ---- */

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* JSON files are left out, since a folder of cases may also hold results. */
static bool is_case_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && (strcasecmp(dot, ".yaml") == 0 || strcasecmp(dot, ".yml") == 0);
}

static fc_status load_tree(const fc_loader *loader, FTS *tree, fc_suite *suite, fc_error *err)
{
    fc_status status = FC_OK;
    for (FTSENT *entry = fts_read(tree); entry && !status; entry = fts_read(tree)) {
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            status =
                fc_fail(err, FC_ERR_INPUT, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
        else if (is_case_name(entry->fts_name) && !is_folder(entry->fts_path))
            status = load_file(loader, entry->fts_path, suite, err);
    }
    return status;
}

fc_status fc_cases_load(const fc_loader *loader, const char *path, fc_suite *suite, fc_error *err)
{
    if (!is_folder(path))
        return load_file(loader, path, suite, err);
    if (!loader->in_suite)
        return fc_fail(err, FC_ERR_INPUT, "%s is a folder, not a case file", path);
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    if (!tree)
        return fc_fail(err, FC_ERR_INPUT, "%s: %s", path, strerror(errno));
    const size_t before = suite->count;
    const fc_status status = load_tree(loader, tree, suite, err);
    fts_close(tree);
    if (status)
        return status;
    if (suite->count == before)
        return fc_fail(err, FC_ERR_INPUT, "%s holds no case files (*.yaml or *.yml)", path);
    return FC_OK;
}
