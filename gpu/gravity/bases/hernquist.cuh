/* The basis of Hernquist and Ostriker (1992), which starts from a Hernquist sphere. */
#pragma once

#include "gpu/gravity/bases/form.cuh"

namespace FC_PRECISION
{

struct Hernquist {
    static constexpr double NU = 1;

    FC_INLINE static Radius radius(real s, real /*s2*/)
    {
        const real q = reciprocal(1 + s);
        return {q, (s - 1) * q, 4 * q * q, q};
    }
};

} // namespace FC_PRECISION
