/* Reductions across a warp or a block. Their order is fixed, so their bits repeat. */
#pragma once

#include "gpu/real.cuh"

namespace FC_PRECISION
{

/* Over each aligned group of `lanes` lanes, a power of two. Every lane gets its group's sum. */
template <typename Number>
__device__ __forceinline__ Number lane_sum(Number value, int lanes = WARP)
{
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

/* Of two lanes `distance` apart, the lower gets the sum of their `low`, and the upper of `high`. */
template <typename Number>
__device__ __forceinline__ Number traded_sum(Number low, Number high, int distance)
{
    const bool upper = threadIdx.x & distance;
    return (upper ? high : low) + __shfl_xor_sync(ALL_LANES, upper ? low : high, distance);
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

/* The whole warp calls these. Non-negative numbers order as their bits do. */
__device__ __forceinline__ void raise_maximum(double *maximum, double magnitude)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        magnitude = fmax(magnitude, __shfl_xor_sync(ALL_LANES, magnitude, distance));
    if (threadIdx.x % WARP == 0)
        atomicMax((long long *)maximum, __double_as_longlong(magnitude));
}

__device__ __forceinline__ void raise_maximum(float *maximum, float magnitude)
{
#if __CUDA_ARCH__ >= 800
    const int bits = __reduce_max_sync(ALL_LANES, __float_as_int(magnitude));
    if (threadIdx.x % WARP == 0)
        atomicMax((int *)maximum, bits);
#else
    atomicMax((int *)maximum, __float_as_int(magnitude));
#endif
}

} // namespace FC_PRECISION
