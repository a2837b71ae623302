/* pair-mesh's expected error. See docs/pairs.md. */
#pragma once

#include "fieldcheck.h"

fc_status fc_pair_mesh_estimate(const fc_setup *setup, const fc_input *given, fc_estimate *estimate,
                                fc_error *err);
