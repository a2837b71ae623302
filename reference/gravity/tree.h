/* Approximate gravity in N log N time, to find the particles worth a direct sum (see sample.h). */
#pragma once

#include "core/nbody_params.h"
#include "core/system.h"

/* Writes the field of all other particles at each particle. A cluster counts as one quadrupole if
 * its radius is less than `opening`, which is below 1, times its distance. */
fc_status fc_tree_field(const fc_system *system, const fc_nbody_params *params, double opening,
                        double (*accelerations)[3], double *potential, fc_error *err);

/* The same with each cluster as one point mass, as in the plainest tree codes. */
fc_status fc_tree_monopole_field(const fc_system *system, const fc_nbody_params *params,
                                 double opening, double (*accelerations)[3], double *potential,
                                 fc_error *err);
