/* What a radial basis provides. The kernels serve the family of Zhao (1996), in which
 *
 *     f_nl = -sqrt(4 pi) s^l q^(2l+1) C_n^alpha(xi),    alpha = nu (2l + 1) + 1/2,
 *
 * with t = s^(1/nu), q = (1 + t)^-nu and xi = (t - 1) / (t + 1). A basis is a struct with
 *
 *     static constexpr double NU;               a multiple of 1/2
 *     static Radius radius(real s, real s2);    for any s whose square s2 is finite
 *
 * Its recurrence, its slopes and its norms all follow from NU. */
#pragma once

#include "gpu/real.cuh"

namespace FC_PRECISION
{

struct Radius {
    real q, xi;
    real v_over_s; /* v = 4^nu s q^2, which is at most 1 */
    real decay;    /* -d ln q / ds */
};

/* 1 / x, for an x far from overflow and underflow. Unlike a division, it has no slow branch. */
FC_INLINE real reciprocal(real x)
{
#if FC_SINGLE_BUILD && defined(__CUDA_ARCH__)
    const real guess = __fdividef(1, x);
    return fma(fma(-x, guess, 1.0F), guess, guess);
#elif defined(__CUDA_ARCH__)
    real guess = 0; /* 20 bits, which a step of third order takes to 60 */
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    const real miss = fma(-x, guess, 1.0);
    return fma(fma(miss, miss, miss), guess, guess);
#else
    return 1 / x;
#endif
}

} // namespace FC_PRECISION
