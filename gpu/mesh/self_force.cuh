/* Under ad a particle feels its own spread charge. With K the multiplier in real space, a unit
 * charge's own potential is S = sum over lags d of K(d) A(d_0, t_0) A(d_1, t_1) A(d_2, t_2), where
 * A is the window's autocorrelation. So S is exactly a polynomial in the three t^2, with order^3
 * coefficients, [power 0][power 1][power 2]. */
#pragma once

#include "gpu/real.cuh"

namespace FC_PRECISION
{

/* The compiler may not drop the first step's 0 * x by itself, since x could be infinite. */
FC_INLINE real horner_step(bool first, real sum, real x, real term)
{
    return first ? term : sum * x + term;
}

/* Removes a particle's own part, charge / 2 dS/dt, from the slopes that it gathered. Horner's rule
 * runs along each axis in turn and carries the derivatives. */
FC_INLINE void remove_own_slopes(const real *coefficient, int order, const real t[3], real charge,
                                 real slope[3])
{
    const real x = t[0] * t[0], y = t[1] * t[1], z = t[2] * t[2];
    real sum = 0, sum_x = 0, sum_y = 0, sum_z = 0;
    FC_UNROLL
    for (int i = order - 1; i >= 0; i--) {
        real plane = 0, plane_y = 0, plane_z = 0;
        FC_UNROLL
        for (int j = order - 1; j >= 0; j--) {
            const real *row_coefficient = coefficient + (i * order + j) * order;
            real row_z = row_coefficient[order - 1];
            real row = row_z * z + row_coefficient[order - 2];
            FC_UNROLL
            for (int k = order - 3; k >= 0; k--) {
                row_z = row_z * z + row;
                row = row * z + row_coefficient[k];
            }
            plane_y = horner_step(j >= order - 2, plane_y, y, plane);
            plane = horner_step(j == order - 1, plane, y, row);
            plane_z = horner_step(j == order - 1, plane_z, y, row_z);
        }
        sum_x = sum_x * x + sum;
        sum = sum * x + plane;
        sum_y = sum_y * x + plane_y;
        sum_z = sum_z * x + plane_z;
    }
    slope[0] -= charge * t[0] * sum_x;
    slope[1] -= charge * t[1] * sum_y;
    slope[2] -= charge * t[2] * sum_z;
}

} // namespace FC_PRECISION
