/* The basis of Clutton-Brock (1973), which starts from a Plummer sphere. */
#pragma once

#include "gpu/gravity/bases/form.cuh"

namespace FC_PRECISION
{

struct CluttonBrock {
    static constexpr double NU = 0.5;

    /* The polynomials are steepest at xi = -1 and 1, so xi is measured from the nearer end. */
    FC_INLINE static Radius radius(real s, real s2)
    {
        const real twice_q2 = 2 * reciprocal(1 + s2);
        const real xi = s2 < 1 ? s2 * twice_q2 - 1 : 1 - twice_q2;
        return {rsqrt(1 + s2), xi, twice_q2, s * twice_q2 / 2};
    }
};

} // namespace FC_PRECISION
