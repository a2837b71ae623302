#include "runner/job/suit.h"

#include "core/params.h"

/* Whether `key` is the name, or starts with it and goes on with a path or a value. */
static bool is_about(const char *key, const char *name)
{
    const size_t length = strlen(name);
    return strncmp(key, name, length) == 0 && strchr(".=", key[length]);
}

/* `names` is a list of them, or a map by them. */
static bool mentions(const json_t *names, const fc_param_spec *spec)
{
    bool found = false;
    for (size_t i = 0; i < json_array_size(names); i++)
        found = found || is_about(json_string_value(json_array_get(names, i)), spec->name);
    for (void *at = json_object_iter((json_t *)names); at;
         at = json_object_iter_next((json_t *)names, at))
        found = found || is_about(json_object_iter_key(at), spec->name);
    return found;
}

bool fc_is_overridden(const fc_case *point, const fc_param_spec *spec)
{
    return mentions(point->overrides, spec);
}

static bool may_change(const fc_case *point, const json_t *changes, const fc_param_spec *spec)
{
    const fc_param_spec all = {.name = "all"};
    if (point->expect.same_parameters || mentions(point->swept, spec) ||
        fc_is_overridden(point, spec) || mentions(changes, spec))
        return false;
    return !fc_has_setting(point->method, spec) || mentions(point->adapt, spec) ||
           (mentions(point->adapt, &all) && spec != point->method.algorithm->family->part);
}

fc_status fc_suit_case(const fc_case *point, const fc_method *method, const json_t *changes,
                       const fc_box *box, fc_settings settings, fc_error *err)
{
    const bool adapts = fc_is_plugin(method) && !fc_is_own(settings);
    for (const fc_param_spec *const *spec = settings.algorithm->family->adaptable;
         adapts && spec && *spec; spec++)
        if (fc_method_param(fc_twin_of(settings), (*spec)->name) &&
            may_change(point, changes, *spec))
            fc_fit_setting(method, settings, *spec, box);
    return fc_plugin_accepts(method, settings, box, err);
}

static bool narrow(const fc_method *method, const fc_box *box, fc_settings chosen, fc_settings open,
                   const fc_param_spec *spec)
{
    if (fc_has_setting(open, spec) || !fc_has_setting(chosen, spec) ||
        !fc_method_param(method, spec->name) || !fc_fit_setting(method, chosen, spec, box))
        return false;
    fc_settings_take(open, chosen, FC_SPECS(spec));
    return true;
}

/* The mesh comes last, since a finer one makes up for what the others lose. */
bool fc_narrow_choice(const fc_method *method, const fc_box *box, fc_settings chosen,
                      fc_settings open)
{
    const fc_param_spec *mesh = open.algorithm->family->mesh;
    for (const fc_param_spec *const *spec = fc_twin_of(open)->params; *spec; spec++)
        if (*spec != mesh && narrow(method, box, chosen, open, *spec))
            return true;
    return mesh && narrow(method, box, chosen, open, mesh);
}

json_t *fc_settings_changes(fc_settings before, fc_settings after)
{
    json_auto_t *changes = json_object(), *none = json_string("default");
    for (const fc_param_spec *const *spec = fc_twin_of(before)->params; *spec; spec++) {
        json_t *old = fc_setting_json(before, *spec), *now = fc_setting_json(after, *spec);
        if ((old || now) && !json_equal(old, now))
            json_object_set(changes, (*spec)->name, now ? now : none);
    }
    return json_object_size(changes) > 0 ? json_incref(changes) : NULL;
}

/* A replicated or stored system's size is not known before it is built. */
fc_status fc_job_admits(const fc_job *job, fc_error *err)
{
    const fc_system_spec *system = &job->point->system;
    if (!system->file && !system->is_replicated &&
        fc_accepts_count(job->method, system->recipe.count, err))
        return FC_ERR_UNSUPPORTED;
    fc_auto_settings settings = fc_settings_copy(job->point->method);
    return fc_suit_case(job->point, job->method, NULL, NULL, settings, err);
}
