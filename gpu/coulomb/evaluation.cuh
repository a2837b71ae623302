/* One call to a Coulomb solver, as each of its parts receives it. */
#pragma once

#include "core/solver.h"
#include "gpu/coulomb/totals.cuh"
#include "gpu/particles.cuh"

namespace FC_PRECISION
{

struct Evaluation {
    const Context *context;
    const fc_input *in;
    Particles particles;
    Results results;
    Totals totals;
    bool wants_totals;
    cudaStream_t stream;
};

} // namespace FC_PRECISION
