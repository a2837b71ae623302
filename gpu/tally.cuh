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

/* Lanes of a warp that share one number of a folded tally. */
constexpr int TALLY_NUMBERS = 8, TALLY_LANES = WARP / TALLY_NUMBERS;

/* The whole warp calls this. Lane l gets a part of the warp's sum of number l / TALLY_LANES, the
 * energy being number 0. In each round a lane keeps one half of its numbers, and trades the other.
 */
__device__ __forceinline__ double fold_tally(const Tally &tally)
{
    double number[TALLY_NUMBERS] = {tally.energy};
    for (int n = 0; n < 6; n++)
        number[n + 1] = tally.virial[n];
#pragma unroll
    for (int half = TALLY_NUMBERS / 2; half > 0; half /= 2)
#pragma unroll
        for (int n = 0; n < half; n++)
            number[n] = traded_sum(number[n], number[n + half], half * TALLY_LANES);
    return number[0];
}

/* The whole block calls this with folded tallies; thread 0 gets the sum. */
template <int MOST_WARPS = WARP>
__device__ __forceinline__ Tally block_tally(double folded)
{
    __shared__ double s_sums[MOST_WARPS][TALLY_NUMBERS];
    const int lane = (int)(threadIdx.x % WARP);
    folded = lane_sum(folded, TALLY_LANES);
    __syncthreads();
    if (lane % TALLY_LANES == 0)
        s_sums[threadIdx.x / WARP][lane / TALLY_LANES] = folded;
    __syncthreads();
    Tally total = {};
    if (threadIdx.x < WARP) {
        for (unsigned warp = 0; warp < blockDim.x / WARP; warp++)
            total.energy += s_sums[warp][lane % TALLY_NUMBERS];
        for (int n = 0; n < 6; n++)
            total.virial[n] = __shfl_sync(ALL_LANES, total.energy, n + 1);
    }
    return total;
}

__device__ __forceinline__ Tally block_tally(const Tally &tally)
{
    return block_tally(fold_tally(tally));
}

/* The whole block calls this. */
__device__ __forceinline__ void store_block_tally(const Tally &tally, Tally *d_by_block)
{
    const Tally sum = block_tally(tally);
    if (threadIdx.x == 0)
        d_by_block[blockIdx.x] = sum;
}

} // namespace FC_PRECISION
