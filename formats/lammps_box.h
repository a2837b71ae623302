/* The cell as LAMMPS describes it: a along x, and b in the xy plane. */
#pragma once

#include "fieldcheck.h"

enum { FC_XY, FC_XZ, FC_YZ };

/* `bounds` are the low and high end along each axis, and `tilt` the displacements xy, xz, yz. */
static inline void fc_box_from_bounds(double bounds[3][2], const double tilt[3], fc_box *box)
{
    for (int a = 0; a < 3; a++) {
        box->origin[a] = bounds[a][0];
        box->cell[a][a] = bounds[a][1] - bounds[a][0];
    }
    box->cell[1][0] = tilt[FC_XY];
    box->cell[2][0] = tilt[FC_XZ];
    box->cell[2][1] = tilt[FC_YZ];
}
