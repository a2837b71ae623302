/* An energy and its virial, summed in double and in a fixed order. */
#pragma once

#include "gpu/reduce.cuh"

namespace FC_PRECISION
{

struct Tally {
    double energy;
    double virial[6]; /* xx, xy, xz, yy, yz, zz */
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

FC_INLINE void add_tally(Tally *sum, const Tally &tally)
{
    sum->energy += tally.energy;
    for (int n = 0; n < 6; n++)
        sum->virial[n] += tally.virial[n];
}

FC_INLINE Tally scaled(Tally tally, double factor)
{
    tally.energy *= factor;
    for (double &component : tally.virial)
        component *= factor;
    return tally;
}

/* Writes all nine numbers, unless `virial` is NULL. */
FC_INLINE void write_virial(const Tally &tally, double factor, double *virial)
{
    for (int n = 0; virial && n < 9; n++)
        virial[n] = factor * tally.virial[virial_index(n / 3, n % 3)];
}

/* The whole block calls this; thread 0 gets the sum. */
__device__ __forceinline__ Tally block_tally(const Tally &tally)
{
    Tally sum = {block_sum(tally.energy), {}};
    for (int n = 0; n < 6; n++)
        sum.virial[n] = block_sum(tally.virial[n]);
    return sum;
}

/* The whole block calls this. */
__device__ __forceinline__ void store_block_tally(const Tally &tally, Tally *d_by_block)
{
    const Tally sum = block_tally(tally);
    if (threadIdx.x == 0)
        d_by_block[blockIdx.x] = sum;
}

} // namespace FC_PRECISION
