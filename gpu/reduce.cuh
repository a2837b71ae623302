/* Reductions across a warp or a block. Their order is fixed, so their bits repeat. */
#pragma once

#include "gpu/real.cuh"

namespace FC_PRECISION
{

/* Over each aligned group of `lanes` lanes, a power of two. Every lane gets its group's sum. */
__device__ __forceinline__ double lane_sum(double value, int lanes = WARP)
{
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

template <typename Number>
__device__ __forceinline__ Number lane_max(Number value)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value = fmax(value, __shfl_xor_sync(ALL_LANES, value, distance));
    return value;
}

/* The whole block calls this; thread 0 gets the sum. */
__device__ __forceinline__ double block_sum(double value)
{
    __shared__ double s_sums[WARP];
    const unsigned lane = threadIdx.x % WARP;
    value = lane_sum(value);
    __syncthreads();
    if (lane == 0)
        s_sums[threadIdx.x / WARP] = value;
    __syncthreads();
    return threadIdx.x < WARP ? lane_sum(lane < blockDim.x / WARP ? s_sums[lane] : 0) : 0;
}

/* The whole warp calls this. Non-negative doubles order as their bits do. */
__device__ __forceinline__ void raise_maximum(double *maximum, double magnitude)
{
    const double largest = lane_max(magnitude);
    if (threadIdx.x % WARP == 0)
        atomicMax((long long *)maximum, __double_as_longlong(largest));
}

} // namespace FC_PRECISION
