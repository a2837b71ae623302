/* With complete parameters the library leaves `accuracy` to the runner, which Python's Solver
 * lacks. */
#pragma once

#include "fieldcheck.h"

/* The relative force error of a twin's complete parameters, in the sense in which the twin would
 * choose them for their `accuracy`: measured for p3m, a bound for ewald, expected for pair-mesh.
 * The arrays are packed, and fc_method_choose has accepted them. */
fc_status fc_bridge_relative_error(const fc_method *twin, const fc_setup *setup, const fc_input *in,
                                   double *error, fc_error *err);
