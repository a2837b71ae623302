/* The energy terms and the virial, summed in double and in a fixed order. */
#pragma once

#include "core/coulomb_params.h"
#include "gpu/context.cuh"
#include "gpu/reduce.cuh"

namespace FC_PRECISION
{

struct Tally {
    double energy;
    double virial[6]; /* xx, xy, xz, yy, yz, zz */
};

struct Totals {
    Tally *d_by_block; /* of the kernel that ran last, which may leave two sets */
    Tally *d_by_term;
};

FC_INLINE constexpr int virial_index(int a, int b)
{
    const int low = a < b ? a : b, high = a < b ? b : a;
    return low * (5 - low) / 2 + high;
}

/* virial += isotropic I + along v v */
FC_INLINE void add_virial(Tally *tally, double isotropic, double along, const double v[3])
{
    for (int a = 0; a < 3; a++)
        for (int b = a; b < 3; b++)
            tally->virial[virial_index(a, b)] += (a == b ? isotropic : 0) + along * v[a] * v[b];
}

/* A wave of energy E adds E (I - wave_strain k k) to the virial. */
FC_INLINE double wave_strain(double k2, double alpha)
{
    return 2 / k2 + 0.5 / (alpha * alpha);
}

/* The whole block calls this. */
__device__ __forceinline__ void store_block_tally(const Tally &tally, Tally *d_by_block)
{
    Tally sum = {block_sum(tally.energy), {}};
    for (int n = 0; n < 6; n++)
        sum.virial[n] = block_sum(tally.virial[n]);
    if (threadIdx.x == 0)
        d_by_block[blockIdx.x] = sum;
}

/* Kernels that tally launch no more blocks than this, or than one per TALLY_BLOCK particles. */
constexpr int TALLY_BLOCKS = 2048, TALLY_BLOCK = 128;

Totals totals_alloc(Context *context);
void totals_clear(const Totals &totals, cudaStream_t stream);

/* Adds the tallies of the kernel just launched to a term. */
void totals_collect(const Totals &totals, fc_coulomb_term term, int blocks, cudaStream_t stream,
                    int set = 0);

void totals_write(const Totals &totals, double prefactor, const fc_output *out,
                  cudaStream_t stream);

} // namespace FC_PRECISION
