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

/* A polynomial in y and z, and its derivatives. */
struct PlaneSum {
    real value, along_y, along_z;
};

/* Horner's rule runs along each axis in turn and carries the derivatives. */
FC_INLINE PlaneSum self_plane(const real *coefficient, int order, real y, real z)
{
    PlaneSum plane = {};
    FC_UNROLL
    for (int j = order - 1; j >= 0; j--) {
        const real *row_coefficient = coefficient + j * order;
        real row_z = row_coefficient[order - 1];
        real row = row_z * z + row_coefficient[order - 2];
        FC_UNROLL
        for (int k = order - 3; k >= 0; k--) {
            row_z = row_z * z + row;
            row = row * z + row_coefficient[k];
        }
        plane.along_y = horner_step(j >= order - 2, plane.along_y, y, plane.value);
        plane.value = horner_step(j == order - 1, plane.value, y, row);
        plane.along_z = horner_step(j == order - 1, plane.along_z, y, row_z);
    }
    return plane;
}

/* Removes a particle's own part, charge / 2 dS/dt, from the slopes that it gathered. */
FC_INLINE void remove_own_slopes(const real *coefficient, int order, const real t[3], real charge,
                                 real slope[3])
{
    const real x = t[0] * t[0], y = t[1] * t[1], z = t[2] * t[2];
    real sum = 0, sum_x = 0, sum_y = 0, sum_z = 0;
    FC_UNROLL
    for (int i = order - 1; i >= 0; i--) {
        const auto [plane, plane_y, plane_z] =
            self_plane(coefficient + i * order * order, order, y, z);
        sum_x = sum_x * x + sum;
        sum = sum * x + plane;
        sum_y = sum_y * x + plane_y;
        sum_z = sum_z * x + plane_z;
    }
    slope[0] -= charge * t[0] * sum_x;
    slope[1] -= charge * t[1] * sum_y;
    slope[2] -= charge * t[2] * sum_z;
}

/* The same for only the terms of S in t_0^(2 power), so that several threads can share the work. */
FC_INLINE void remove_own_terms(const real *coefficient, int order, int power, const real t[3],
                                real charge, real slope[3])
{
    const real x = t[0] * t[0];
    const PlaneSum plane =
        self_plane(coefficient + power * order * order, order, t[1] * t[1], t[2] * t[2]);
    real value = charge, along_x = 0; /* charge x^power, and its derivative */
    FC_UNROLL
    for (int i = 1; i < order; i++) {
        along_x = i <= power ? (real)i * value : along_x;
        value = i <= power ? value * x : value;
    }
    slope[0] -= t[0] * along_x * plane.value;
    slope[1] -= t[1] * value * plane.along_y;
    slope[2] -= t[2] * value * plane.along_z;
}

} // namespace FC_PRECISION
