/* Picks pair-mesh's mesh and order. See docs/pairs.md. */
#pragma once

#include "fieldcheck.h"

fc_status fc_pair_mesh_choose(const fc_setup *setup, const fc_input *in, fc_params *chosen,
                              fc_error *err);
