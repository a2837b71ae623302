/* The field of a softened unit mass, without branches, so that loops over pairs vectorise. */
#pragma once

#include <math.h>

#include "core/nbody_params.h"

/* For code that is compiled once for each kernel. */
#define FC_FOR_EACH_KERNEL static inline __attribute__((always_inline))

/* The spline's support, in softening lengths. */
static const double FC_SPLINE_REACH = 2.8;

/* With D = -(1 / r) d/dr, D^k of minus the potential is the k-th factor times inverse^(2k+1). For a
 * bare mass, `inverse` is 1 / r and the factors are 1, 1, 3, 15. The last has no value at r = 0. */
typedef struct fc_softened {
    double inverse;
    double depth, pull, tide, tide_slope;
} fc_softened;

FC_FOR_EACH_KERNEL fc_softened fc_plummer_softened(double r2, double length)
{
    return (fc_softened){1 / sqrt(r2 + length * length), 1, 1, 3, 15};
}

/* The mass has the density (8 / (pi h^3)) (2 (1 - u)^3 - 8 (1/2 - u)^3) at u = r / h, where each
 * cube counts while it is positive (Monaghan and Lattanzio 1985). In the outer half, the first two
 * factors are 1 less what the mass beyond r takes away, so they are exactly 1 from r = h on. */
FC_FOR_EACH_KERNEL fc_softened fc_spline_softened(double r2, double length)
{
    const double h = FC_SPLINE_REACH * length, r = sqrt(r2);
    const double u = r / (r > h ? r : h), u2 = u * u, w = 1 - u, w4 = w * w * w * w;
    const double inner = u < 0.5, outer = 1 - inner;
    return (fc_softened){1 / (inner * h + outer * r),
                         inner * (2.8 - u2 * (16.0 / 3 - u2 * (9.6 - 6.4 * u))) +
                             outer * (1 - w4 * w * (3.2 - 32.0 / 15 * w)),
                         inner * (32.0 / 3 - u2 * (38.4 - 32 * u)) +
                             outer * (1 - w4 * (16 - w * (25.6 - 32.0 / 3 * w))),
                         inner * (76.8 - 96 * u) +
                             outer * (u2 * u2 * (48 - u * (76.8 - 32 * u)) - 0.2),
                         inner * (96 / u) + outer * (u2 * u2 * (48 - 32 * u2) - 1)};
}

FC_FOR_EACH_KERNEL fc_softened fc_soften(fc_softening_kernel kernel, double r2, double length)
{
    return kernel == FC_SOFTENING_SPLINE ? fc_spline_softened(r2, length)
                                         : fc_plummer_softened(r2, length);
}
