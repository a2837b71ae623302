/* A warp's product of small matrices of doubles, on tensor cores from sm_80 on.
 *
 * It adds A B to a tile of 16 rows and 8 columns, in steps of depth 4. With g = lane / 4 and
 * t = lane % 4, in each step a lane supplies A[g][t], A[g + 8][t] and B[t][g]. It holds rows g and
 * g + 8 of the tile, in columns 2t and 2t + 1. */
#pragma once

#include "gpu/real.cuh"

namespace FC_PRECISION
{

constexpr int TILE_ROWS = 16, TILE_COLUMNS = 8, STEP_DEPTH = 4;

struct Tile {
    double sum[2][2]; /* [row / 8][column % 2] */
};

/* One step for 8 rows. */
__device__ __forceinline__ void multiply_add_half(double (&sum)[2], double a, double b)
{
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(sum[0]), "+d"(sum[1])
        : "d"(a), "d"(b));
#else
    const int t = (int)(threadIdx.x % 4);
#pragma unroll 1
    for (int k = 0; k < STEP_DEPTH; k++) {
        const double a_k = __shfl_sync(ALL_LANES, a, k, STEP_DEPTH);
        for (int column = 0; column < 2; column++)
            sum[column] += a_k * __shfl_sync(ALL_LANES, b, (2 * t + column) * STEP_DEPTH + k);
    }
#endif
}

/* The whole warp calls this. On sm_90 the tensor cores share a pipe with plain arithmetic in
 * double, and each change between the two idles it. So one instruction takes up to four steps. */
template <int STEPS>
__device__ __forceinline__ void multiply_add(Tile *tile, const double2 *a, const double *b)
{
    auto &[upper, lower] = tile->sum;
#if __CUDA_ARCH__ >= 900
    constexpr int TAKEN = STEPS >= 4 ? 4 : STEPS >= 2 ? 2 : 1;
    if constexpr (TAKEN == 4)
        asm("mma.sync.aligned.m16n8k16.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, "
            "{%4, %5, %6, %7, %8, %9, %10, %11}, {%12, %13, %14, %15}, {%0, %1, %2, %3};"
            : "+d"(upper[0]), "+d"(upper[1]), "+d"(lower[0]), "+d"(lower[1])
            : "d"(a[0].x), "d"(a[0].y), "d"(a[1].x), "d"(a[1].y), "d"(a[2].x), "d"(a[2].y),
              "d"(a[3].x), "d"(a[3].y), "d"(b[0]), "d"(b[1]), "d"(b[2]), "d"(b[3]));
    else if constexpr (TAKEN == 2)
        asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, "
            "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+d"(upper[0]), "+d"(upper[1]), "+d"(lower[0]), "+d"(lower[1])
            : "d"(a[0].x), "d"(a[0].y), "d"(a[1].x), "d"(a[1].y), "d"(b[0]), "d"(b[1]));
    else
        asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, "
            "{%4, %5}, {%6}, {%0, %1, %2, %3};"
            : "+d"(upper[0]), "+d"(upper[1]), "+d"(lower[0]), "+d"(lower[1])
            : "d"(a[0].x), "d"(a[0].y), "d"(b[0]));
#else
    constexpr int TAKEN = 1;
    multiply_add_half(upper, a->x, *b);
    multiply_add_half(lower, a->y, *b);
#endif
    if constexpr (STEPS > TAKEN)
        multiply_add<STEPS - TAKEN>(tile, a + TAKEN, b + TAKEN);
}

} // namespace FC_PRECISION
