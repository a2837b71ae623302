/* One call to a Coulomb solver, as each of its parts receives it. */
#pragma once

#include "core/solver.h"
#include "gpu/coulomb/splitting.cuh"
#include "gpu/coulomb/totals.cuh"
#include "gpu/particles.cuh"

namespace FC_PRECISION
{

struct Evaluation {
    const Context *context;
    const Splitting *splitting, *d_splitting;
    const fc_input *in;
    Particles particles;
    Results results;
    Totals totals;
    bool wants_totals;
    cudaStream_t stream;
};

/* The vector from particle j to particle i, as written. */
__device__ __forceinline__ void separation(const Particle &i, const Particle &j, double d[3])
{
    for (int axis = 0; axis < 3; axis++)
        d[axis] = (double)i.position[axis] - (double)j.position[axis];
}

/* d += sum cells[a] edges[a] */
__device__ __forceinline__ void shift_by_cells(const double edges[3][3], const double cells[3],
                                               double d[3])
{
    for (int a = 0; a < 3; a++)
        for (int axis = 0; axis < 3; axis++)
            d[axis] += cells[a] * edges[a][axis];
}

} // namespace FC_PRECISION
