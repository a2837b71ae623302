/* Other people's kernels, as one more back end of a registry. See docs/plugins.md. */
#pragma once

#include "runner/methods/capabilities.h"
#include "runner/methods/registry.h"

/* These add the plugin's methods to a registry that has none yet. A method that the plugin lacks is
 * there too, without any precision. The first borrows all that the plugin points to, and the second
 * loads a shared library, which stays loaded. */
fc_status fc_plugin_add(fc_registry *registry, const fc_plugin *plugin, fc_error *err);
fc_status fc_plugin_load(fc_registry *registry, const char *path, fc_error *err);

/* Ends the use of the registry, with or without a plugin. */
void fc_plugin_close(fc_registry *registry);

bool fc_is_plugin(const fc_method *method);
