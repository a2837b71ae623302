#include "runner/methods/plugin.h"

#include <dlfcn.h>

#include "bench/timer.h"
#include "core/names.h"
#include "core/params.h"
#include "core/solver.h"
#include "core/status.h"
#include "runner/methods/own.h"

/* A plugin's descriptor in this release's layout, completed from its twin's. */
typedef struct fc_adopted_method {
    fc_method method;
    const fc_param_spec *params[FC_MAX_PARAMS + 1];
    fc_param_spec own_params[FC_MAX_PARAMS];
    fc_algorithm algorithm; /* of a method with a new name */
} adopted;

/* Beside ours, which sum to 1. Only the plugin's methods are ever drawn for it. */
static const double OWN_ODDS = 0.25;

bool fc_is_plugin(const fc_method *method)
{
    return fc_names_find(fc_backend_names, method->backend) < 0;
}

/* Puts the method's own parameters after the `count` that it shares with ours. */
static fc_status append_params(adopted *place, size_t count, fc_error *err)
{
    fc_method *method = &place->method;
    const fc_param_spec **merged = place->params;
    for (const fc_param_spec *const *spec = method->params; spec && *spec; spec++) {
        fc_param_spec *own = &place->own_params[count];
        if (count == FC_MAX_PARAMS || fc_param_spec_adopt(*spec, own, NULL) || !own->name ||
            !own->about || own->type > FC_PARAM_NESTED ||
            (own->type == FC_PARAM_CHOICE && fc_names_count(own->choices) == 0))
            return fc_fail(err, FC_ERR_INPUT,
                           "each of at most %d parameters needs its size, name, about and type",
                           FC_MAX_PARAMS);
        merged[count++] = own;
    }
    method->params = merged;
    return fc_capabilities_check(method, err);
}

static fc_status merge_params(adopted *place, const fc_method *twin, fc_error *err)
{
    const fc_method *method = &place->method;
    size_t count = 0;
    for (const char *const *name = method->understands; name && *name; name++)
        if (!fc_method_param(twin, *name))
            return fc_fail(err, FC_ERR_INPUT, "it understands '%.80s', which is no parameter of %s",
                           *name, twin->name);
    for (const fc_param_spec *const *spec = twin->params; *spec; spec++)
        if (fc_names_find(method->understands, (*spec)->name) >= 0)
            place->params[count++] = *spec;
    return append_params(place, count, err);
}

static fc_status merge_own_params(adopted *place, const fc_family *family, fc_error *err)
{
    const char *const *understands = place->method.understands;
    size_t count = 0;
    for (int n = 0; n < fc_names_count(understands); n++)
        if (fc_own_shared_param(family, understands[n]) &&
            fc_names_find(understands, understands[n]) == n)
            place->params[count++] = fc_own_shared_param(family, understands[n]);
    const fc_status status = append_params(place, count, err);
    return status ? status : fc_own_check_params(family, &place->method, err);
}

static fc_status check_functions(const fc_method *m, const fc_method *twin, fc_error *err)
{
    const bool expands =
        m->coefficient_count && m->get_coefficients && m->set_coefficients && m->evaluate;
    if (!m->create || !m->compute || !m->destroy || (m->expand && !expands))
        return fc_fail(
            err, FC_ERR_INPUT,
            "it needs create, compute and destroy, and all five functions of an expansion or none");
    if (!(m->precisions & ((2U << FC_MIXED) - 1)) || !(m->outputs & FC_OUT_FORCES) ||
        (m->outputs & ~twin->outputs))
        return fc_fail(err, FC_ERR_INPUT,
                       "it needs a precision and the output FC_OUT_FORCES, and no output that %s "
                       "lacks",
                       strcmp(m->name, twin->name) != 0 ? twin->name : "the twin");
    if (m->memory > FC_DEVICE || !(m->error_floor >= 0 && m->error_floor < 0.1) ||
        fc_names_count(m->stages) > FC_MAX_STAGES || fc_names_count(m->terms) > FC_MAX_TERMS)
        return fc_fail(err, FC_ERR_INPUT,
                       "its memory, error_floor (0 to 0.1), stages or terms are out of range");
    return FC_OK;
}

/* A new name makes a new algorithm. Its scheme and its stages are its own, and so nothing is known
 * of its conventions, intermediates or coefficients. */
static fc_status adopt_as_new(fc_registry *registry, fc_method own, fc_error *err)
{
    const fc_family *family = NULL;
    fc_status status = fc_own_family(registry, &own, &family, err);
    const int index = fc_names_count(registry->names);
    if (!status && index == FC_MOST_ALGORITHMS)
        status = fc_fail(err, FC_ERR_INPUT, "there is no room for its method '%s'", own.name);
    if (status)
        return status;
    const fc_method *sum = family->exact_sum->twin();
    adopted *place = &registry->adopted[index];
    own.backend = registry->plugin_name;
    own.about = own.about ? own.about : "";
    own.required_inputs |= sum->required_inputs & own.inputs;
    own.conventions = NULL;
    own.expand = NULL;
    place->method = own;
    if ((status = check_functions(&own, sum, err)) ||
        (status = merge_own_params(place, family, err)))
        return fc_fail_in(err, status, "%s", own.name);
    place->algorithm = (fc_algorithm){family, .odds = OWN_ODDS, .own = &place->method};
    fc_registry_add_algorithm(registry, &place->algorithm);
    fc_registry_add(registry, &place->method);
    return FC_OK;
}

static fc_status adopt(fc_registry *registry, const fc_method *theirs, fc_error *err)
{
    fc_method own;
    if (fc_method_adopt(theirs, &own, NULL) || !own.name)
        return fc_fail(err, FC_ERR_INPUT,
                       "a method needs its name, and size = sizeof(fc_method), which is %zu",
                       sizeof own);
    const int index = fc_names_find(registry->names, own.name);
    if (index < 0)
        return adopt_as_new(registry, own, err);
    if (registry->adopted[index].method.name)
        return fc_fail(err, FC_ERR_INPUT, "its method '%.80s' is there twice", own.name);
    const fc_method *twin = registry->algorithms[index]->twin();
    adopted *place = &registry->adopted[index];
    own.backend = registry->plugin_name;
    own.family = twin->family;
    own.about = own.about ? own.about : twin->about;
    own.required_inputs |= twin->required_inputs & own.inputs;
    place->method = own;
    fc_status status = check_functions(&own, twin, err);
    if (status || (status = merge_params(place, twin, err)))
        return fc_fail_in(err, status, "%s", twin->name);
    fc_registry_add(registry, &place->method);
    return FC_OK;
}

static void add_lacking(fc_registry *registry)
{
    for (int a = 0; registry->names[a]; a++) {
        adopted *place = &registry->adopted[a];
        if (place->method.name)
            continue;
        place->method = (fc_method){.name = registry->names[a],
                                    .backend = registry->plugin_name,
                                    .family = registry->algorithms[a]->family->name,
                                    .params = place->params};
        fc_registry_add(registry, &place->method);
    }
}

static fc_status check_plugin(const fc_plugin *plugin, fc_error *err)
{
    if (!plugin)
        return fc_fail(err, FC_ERR_INPUT, "fieldcheck_plugin returned NULL");
    if (plugin->interface_version < 1 || plugin->interface_version > FC_PLUGIN_INTERFACE)
        return fc_fail(err, FC_ERR_INPUT,
                       "it has plugin interface %d, and fieldcheck " FC_VERSION " has interface %d",
                       plugin->interface_version, FC_PLUGIN_INTERFACE);
    if (plugin->size < offsetof(fc_plugin, methods) + sizeof plugin->methods || !plugin->methods ||
        !plugin->methods[0])
        return fc_fail(err, FC_ERR_INPUT, "its fc_plugin needs its size and a method");
    json_auto_t *name = json_string(plugin->name);
    if (!name || !*plugin->name || fc_names_find(fc_backend_names, plugin->name) >= 0)
        return fc_fail(err, FC_ERR_INPUT,
                       "its fc_plugin needs a name in UTF-8, other than cpu and gpu");
    return FC_OK;
}

fc_status fc_plugin_add(fc_registry *registry, const fc_plugin *plugin, fc_error *err)
{
    fc_status status = registry->adopted ? fc_fail(err, FC_ERR_INPUT, "there is a plugin already")
                                         : check_plugin(plugin, err);
    if (status)
        return status;
    if (!(registry->adopted = calloc(FC_MOST_ALGORITHMS, sizeof *registry->adopted)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a plugin's methods");
    registry->plugin_name = plugin->name;
    for (size_t m = 0; !status && plugin->methods[m]; m++)
        status = adopt(registry, plugin->methods[m], err);
    add_lacking(registry);
    return status;
}

void fc_plugin_close(fc_registry *registry)
{
    free(registry->adopted);
    *registry = (fc_registry){0};
}

fc_status fc_plugin_load(fc_registry *registry, const char *path, fc_error *err)
{
    char file[PATH_MAX]; /* without a slash, dlopen would search the system's folders */
    snprintf(file, sizeof file, "%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    const fc_plugin *(*entry)(void) = NULL;
    if (library)
        *(void **)&entry = dlsym(library, "fieldcheck_plugin");
    if (!entry)
        return fc_fail(err, FC_ERR_INPUT, "cannot load a plugin of interface %d: %s",
                       FC_PLUGIN_INTERFACE, dlerror());
    const fc_status status = fc_plugin_add(registry, entry(), err);
    return status ? fc_fail_in(err, status, "plugin %s", path) : FC_OK;
}
