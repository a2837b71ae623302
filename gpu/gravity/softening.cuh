/* The softening kernels of the direct sum. CPU twin: reference/gravity/softening.h. */
#pragma once

#include "gpu/real.cuh"

namespace FC_PRECISION
{

/* Minus the potential, and the acceleration over the distance, for G = 1. */
struct Attraction {
    double depth, over_r;
};

struct PlummerKernel {
    static __device__ __forceinline__ Attraction attraction(double mass, double r2, double length)
    {
        const double inverse = rsqrt(r2 + length * length), depth = mass * inverse;
        return {depth, depth * (inverse * inverse)};
    }
};

/* The cubic spline of Gadget, in powers of u = r / h. Its support h makes the potential at r = 0
 * that of Plummer's kernel. */
struct SplineKernel {
    static __device__ __forceinline__ Attraction attraction(double mass, double r2, double length)
    {
        const double h = 2.8 * length;
        if (r2 >= h * h)
            return PlummerKernel::attraction(mass, r2, 0);
        const double u = sqrt(r2) / h, u2 = u * u, depth = mass / (15 * h),
                     over_r = depth / (h * h);
        if (u < 0.5)
            return {depth * (42 + u2 * (-80 + u2 * (144 - 96 * u))),
                    over_r * (160 + u2 * (-576 + 480 * u))};
        return {depth * (48 - 1 / u + u2 * (-160 + u * (240 + u * (-144 + 32 * u)))),
                over_r * (320 - 1 / (u2 * u) + u * (-720 + u * (576 - 160 * u)))};
    }
};

} // namespace FC_PRECISION
