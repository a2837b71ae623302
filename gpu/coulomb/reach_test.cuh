/* Whether a source may be within the cutoff of one of a cluster's targets. It works in half
 * precision, on two targets at a time, and errs only towards yes. */
#pragma once

#include <cuda_fp16.h>

#include "gpu/coulomb/columns.cuh"

namespace FC_PRECISION
{

/* A source s is within the cutoff of a target t if (1 - |t|^2) + 2 t . s > |s|^2. */
struct alignas(16) ReachTest {
    __half2 twice[3][CLUSTER / 2]; /* 2 t */
    __half2 constant[CLUSTER / 2]; /* 1 - |t|^2, plus the most that rounding can take away */
};

/* A target that is missing reaches nothing, and one too far out for a half reaches everything.
 * `rounding` is the largest error of a distance. */
__device__ __forceinline__ void set_reach(ReachTest *s_test, int target, bool exists,
                                          const real v[3], real rounding)
{
    constexpr float HALF_ROUNDING = 0x1.04p-11F, FARTHEST = 100;
    const float t2 = (float)(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]), t = sqrtf(t2);
    const float radius = 1 + (float)rounding, radius2 = radius * radius;
    const float s = t + radius; /* the largest |s| that matters */
    /* Each factor, the constant, |s|^2 and three partial sums are rounded once. */
    const float margin = HALF_ROUNDING * (10 * t * s + 4 * (radius2 + t2) + s * s);
    const bool tested = exists && s < FARTHEST;
    const float untested = exists ? NAN : -INFINITY;
    for (int a = 0; a < 3; a++)
        ((__half *)s_test->twice[a])[target] = __float2half(tested ? 2 * (float)v[a] : 0);
    ((__half *)s_test->constant)[target] =
        __float2half_ru(tested ? radius2 - t2 + margin : untested);
}

__device__ __forceinline__ unsigned bits_of(__half2_raw halves)
{
    unsigned bits = 0;
    memcpy(&bits, &halves, sizeof bits);
    return bits;
}

/* Against a half that is not negative, halves compare as signed integers do, with NaN on top. */
__device__ __forceinline__ bool may_reach(const ReachTest &test, const Charge &source)
{
    const float x = (float)source.v[0], y = (float)source.v[1], z = (float)source.v[2];
    const __half2 s[3] = {__float2half2_rn(x), __float2half2_rn(y), __float2half2_rn(z)};
    const unsigned square = bits_of(__float2half2_rn(x * x + y * y + z * z));
    unsigned sum[CLUSTER / 2];
    for (int k = 0; k < CLUSTER / 2; k++) {
        __half2 partial = test.constant[k];
        for (int a = 0; a < 3; a++)
            partial = __hfma2(test.twice[a][k], s[a], partial);
        sum[k] = bits_of(partial);
    }
    unsigned largest = square;
    for (int k = 0; k < CLUSTER / 2; k += 2)
        largest = __vimax3_s16x2(largest, sum[k], sum[k + 1]);
    return largest != square;
}

} // namespace FC_PRECISION
