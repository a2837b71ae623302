/* The real-space part. Both add to rows that are already written, and need a built cell list. */
#pragma once

#include "gpu/coulomb/columns.cuh"

namespace FC_PRECISION
{

/* Every image within the cutoff, leaving out all images of excluded partners. */
void pairs_add(const CellList &cells, const Evaluation &evaluation);

/* All images of excluded partners: the nearest by the law for exclusions, the others as usual.
 * Since one kernel sees them all, no two kernels need agree on which image is the nearest. */
void exclusions_add(const CellList &cells, const Evaluation &evaluation);

struct Exclusions {
    const int *d_start; /* NULL: there are none */
    const int *d_partner;
    const caller_real *d_scale;
};

inline Exclusions exclusions_of(const fc_input *in)
{
    return {in->exclusion_start, in->exclusion_partner, (const caller_real *)in->exclusion_scale};
}

struct Target {
    int particle; /* -1: this thread has none */
    int row;
    int site;
};

/* Without a list of targets, threads follow the sorted order: neighbours then read the same
 * sites, and totals are summed in an order that does not depend on the caller's. */
__device__ __forceinline__ Target target_of(const CellList &cells, const Particles &particles,
                                            int n)
{
    if (particles.d_targets) {
        const int i = target_particle(particles, n);
        const int site = i < 0 ? -1 : cells.sort.d_rank[i];
        return {site < 0 ? -1 : i, n, site};
    }
    const int i = n < cells.d_first[cells.most_cells] ? cells.d_index[n] : -1;
    return {i, i, n};
}

/* The vector from particle j to particle i, as written. */
__device__ __forceinline__ void separation(const Particle &i, const Particle &j, double d[3])
{
    for (int axis = 0; axis < 3; axis++)
        d[axis] = (double)i.position[axis] - (double)j.position[axis];
}

/* d += sum cells[a] lattice.cell[a] */
__device__ __forceinline__ void shift_by_cells(const fc_lattice &lattice, const double cells[3],
                                               double d[3])
{
    for (int a = 0; a < 3; a++)
        for (int axis = 0; axis < 3; axis++)
            d[axis] += cells[a] * lattice.cell[a][axis];
}

} // namespace FC_PRECISION
