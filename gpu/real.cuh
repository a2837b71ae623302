/* Every .cu file is compiled once for each precision, into a namespace of its own. A mixed build is
 * a single build whose caller's arrays hold doubles. */
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdint>

#ifdef FC_MIXED_BUILD
#define FC_IN_PRECISION(name) name##_mixed
#elif FC_SINGLE_BUILD
#define FC_IN_PRECISION(name) name##_single
#else
#define FC_IN_PRECISION(name) name##_double
#endif
#define FC_PRECISION FC_IN_PRECISION(fc)

#define FC_INLINE __host__ __device__ __forceinline__

/* For FC_INLINE functions, since the host compiler does not know the pragma. */
#ifdef __CUDA_ARCH__
#define FC_UNROLL _Pragma("unroll")
#define FC_NO_UNROLL _Pragma("unroll 1")
#else
#define FC_UNROLL
#define FC_NO_UNROLL
#endif

namespace FC_PRECISION
{

#if FC_SINGLE_BUILD
using real = float;
using complex = float2;
using Word = uint32_t;
using SignedWord = int32_t;
#else
using real = double;
using complex = double2;
using Word = uint64_t;
using SignedWord = int64_t;
#endif

#ifdef FC_MIXED_BUILD
using caller_real = double;
#else
using caller_real = real;
#endif

/* A Word is as wide as a real, and holds fixed-point numbers. */
constexpr int WORD_BITS = 8 * sizeof(Word);
constexpr double WORD_RANGE = WORD_BITS == 32 ? 0x1p32 : 0x1p64;

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffffU;

/* For kernels with one thread per item and no cooperation worth tuning. */
constexpr int PLAIN_BLOCK = 256;

FC_INLINE constexpr int divide_up(int64_t count, int by)
{
    return (int)((count + by - 1) / by);
}

FC_INLINE constexpr int round_up(int count, int multiple)
{
    return divide_up(count, multiple) * multiple;
}

/* At least one, since an empty launch is an error. */
inline int blocks_for(int64_t threads, int block = PLAIN_BLOCK)
{
    return threads > 0 ? divide_up(threads, block) : 1;
}

__device__ __forceinline__ int thread_index()
{
    return (int)(blockIdx.x * blockDim.x + threadIdx.x);
}

FC_INLINE double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* For a float on the device these are the hardware's approximations, without the fix-ups for
 * subnormal numbers. Otherwise they are exact. */
#ifdef __CUDA_ARCH__
#define FC_IN_HARDWARE(instruction, exact) asm(instruction ".approx.ftz.f32 %0, %0;" : "+f"(x))
#else
#define FC_IN_HARDWARE(instruction, exact) x = (float)(exact)
#endif
#define FC_APPROXIMATE(name, instruction, exact)                                                   \
    FC_INLINE float name(float x)                                                                  \
    {                                                                                              \
        FC_IN_HARDWARE(instruction, exact);                                                        \
        return x;                                                                                  \
    }                                                                                              \
    FC_INLINE double name(double x)                                                                \
    {                                                                                              \
        return exact;                                                                              \
    }
FC_APPROXIMATE(fast_sqrt, "sqrt", std::sqrt(x))
FC_APPROXIMATE(fast_rsqrt, "rsqrt", rsqrt(x))
FC_APPROXIMATE(fast_reciprocal, "rcp", 1 / x)
FC_APPROXIMATE(fast_exp2, "ex2", std::exp2(x))

FC_INLINE float fast_exp(float x)
{
    return fast_exp2((float)M_LOG2E * x);
}

FC_INLINE double fast_exp(double x)
{
    return exp(x);
}

/* The least b with count <= 2^b. */
FC_INLINE int bits_for(int64_t count)
{
    int bits = 0;
    while (((int64_t)1 << bits) < count)
        bits++;
    return bits;
}

/* An e with |value| < 2^e: the least, unless the value is 0. */
FC_INLINE int exponent_above(double value)
{
    int exponent = 0;
    frexp(value, &exponent);
    return exponent;
}

} // namespace FC_PRECISION
