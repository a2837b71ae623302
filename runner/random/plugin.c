/* Keeps a drawn case within what a plugin accepts. See docs/capabilities.md. */
#include "runner/methods/capabilities.h"
#include "runner/random/draw.h"

/* A method of one's own is drawn as its family's exact sum, whose settings are not its own. */
static bool has_plugins_settings(const fc_drawn *drawn)
{
    return drawn->plugin && strcmp(drawn->plugin->name, fc_twin_of(drawn->method)->name) == 0;
}

double fc_drawn_longest_cutoff(const fc_drawn *drawn)
{
    return has_plugins_settings(drawn)
               ? fc_longest_cutoff(drawn->plugin, drawn->method, &drawn->system.box)
               : (double)INFINITY;
}

/* The mesh and the cutoff depend on the padding, which the first pass may take out. */
void fc_fit_drawn_settings(fc_drawn *drawn)
{
    for (int pass = 0; pass < 2 && has_plugins_settings(drawn); pass++)
        for (const fc_param_spec *const *spec = fc_twin_of(drawn->method)->params; *spec; spec++)
            fc_fit_setting(drawn->plugin, drawn->method, *spec, pass ? &drawn->system.box : NULL);
}

fc_status fc_fit_drawn_system(fc_drawn *drawn, fc_error *err)
{
    const fc_method *plugin = drawn->plugin;
    const fc_capabilities *limits = fc_capabilities_of(plugin);
    fc_system *system = &drawn->system;
    if (limits->max_particles > 0 && system->count > limits->max_particles)
        system->count = limits->max_particles;
    if (limits->neutral_only && system->charges && system->count > 0 &&
        !fc_takes_dispersion(drawn->method)) {
        system->charges[0] = 0;
        for (size_t i = 1; i < system->count; i++)
            system->charges[0] -= system->charges[i];
    }
    if (!(plugin->inputs & FC_IN_EXCLUSIONS))
        json_array_clear(drawn->exclusions);
    fc_status status = fc_accepts_particles(plugin, system, err);
    if (!status)
        status = fc_accepts_cell(plugin, &system->box, err);
    return status ? status : fc_plugin_accepts(plugin, drawn->method, &system->box, err);
}
