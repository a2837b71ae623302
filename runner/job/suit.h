/* Changes a job's settings to suit a plugin, as far as its case allows. See docs/capabilities.md.
 */
#pragma once

#include "runner/job/job.h"

/* Whether a --set that applies to the point is about the parameter, or about a part of it. */
bool fc_is_overridden(const fc_case *point, const fc_param_spec *spec);

/* Fits each adaptable parameter that the case leaves out or lists under `adapt`, unless the point,
 * a --set or the step's `changes` are about it. Then fails if the method still does not accept the
 * settings. `changes` and `box` may be NULL. */
fc_status fc_suit_case(const fc_case *point, const fc_method *method, const json_t *changes,
                       const fc_box *box, fc_settings settings, fc_error *err);

/* If the method does not accept a value that was chosen for it, gives `open` the nearest that it
 * does, so that the others can be chosen again. Returns false once there is no such value. */
bool fc_narrow_choice(const fc_method *method, const fc_box *box, fc_settings chosen,
                      fc_settings open);

/* An object of the values that differ, with "default" for one that was taken out; NULL if none
 * does. */
json_t *fc_settings_changes(fc_settings before, fc_settings after);
