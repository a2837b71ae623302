/* Where the C of a sum of -C C / r^6 come from. See docs/dispersion.md. */
#pragma once

#include "runner/systems/build.h"

/* In fc_system_spec.lennard_jones, the name that stands for every type without one of its own. */
#define FC_ANY_TYPE "*"

/* These put the C in place of the frame's charges, and set its `lennard_jones` if the C come from
 * those. `topology` is zeroed if there is none. */
fc_status fc_dispersion_of_file(const fc_system_spec *spec, const fc_frame *topology,
                                fc_frame *frame, fc_error *err);
fc_status fc_dispersion_of_generated(const fc_system_spec *spec, fc_frame *frame, fc_error *err);
