/* The settings that a plugin's method accepts, and the nearest ones to those that it does not. See
 * docs/capabilities.md. Where `box` is NULL, the limits that depend on the cell are left out. */
#pragma once

#include "driver/limits.h"
#include "runner/methods/settings.h"

/* Checks the declaration of a method whose `params` include those that it understands. */
fc_status fc_capabilities_check(const fc_method *method, fc_error *err);

/* FC_ERR_UNSUPPORTED, with the reason, if the settings give a value to a parameter of the twin that
 * the method does not read. It need not read one that was chosen for it. */
fc_status fc_plugin_reads(const fc_method *method, fc_settings settings, fc_error *err);

/* The same if a value is outside its capabilities. */
fc_status fc_within_capabilities(const fc_method *method, fc_settings settings, const fc_box *box,
                                 fc_error *err);

/* Both of those. */
fc_status fc_plugin_accepts(const fc_method *method, fc_settings settings, const fc_box *box,
                            fc_error *err);

/* Infinite if the method sets no limit. */
double fc_longest_cutoff(const fc_method *method, fc_settings settings, const fc_box *box);

/* If the method does not accept this parameter's value, sets the nearest one that it does, or takes
 * out one that it does not read. Returns whether anything changed. */
bool fc_fit_setting(const fc_method *method, fc_settings settings, const fc_param_spec *spec,
                    const fc_box *box);
