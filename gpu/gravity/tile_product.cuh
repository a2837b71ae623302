/* The product of a radial and a harmonic table, summed over the particles, on the tensor cores.
 *
 * A tile is 16 values of n by 8 harmonic rows. With g = lane / 4 and t = lane % 4, a lane supplies
 * n = 2g and 2g + 1 and harmonic row g of some particles, and receives those n for rows 2t and
 * 2t + 1. The tables are laid out so that one 16-byte load is a whole operand, or two. */
#pragma once

#include "gpu/real.cuh"

namespace FC_PRECISION
{

constexpr int TILE_PAIRS = 8, TILE_ROWS = 8;

/* The particles that a lane tabulates at once. */
constexpr int PACK = 8 / sizeof(real);

struct alignas(16) RadialCell {
    real of[PACK][2]; /* p_n and p_(n+1) */
};

struct alignas(8) HarmonicCell {
    real of[PACK];
};

struct alignas(16) TwoHarmonicCells {
    HarmonicCell cell[2];
};

/* A row has a cell for each lane. The padding keeps the loads below free of bank conflicts. */
using RadialRow = RadialCell[WARP + 1];
using HarmonicRow = HarmonicCell[WARP + 8];

struct Tile {
    real sum[2][2]; /* [n - 2g][row - 2t] */
};

#if FC_SINGLE_BUILD
/* TF32 keeps 11 bits, so a float goes in as two parts and a product as three. */
struct Split {
    unsigned high, low;
};

__device__ __forceinline__ Split split(float value)
{
    const unsigned high = (__float_as_uint(value) + 0x1000) & ~0x1fffU;
    return {high, __float_as_uint(value - __uint_as_float(high))};
}

__device__ __forceinline__ void multiply_add_tf32(Tile *tile, uint4 a, uint2 b)
{
    asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(tile->sum[0][0]), "+f"(tile->sum[0][1]), "+f"(tile->sum[1][0]), "+f"(tile->sum[1][1])
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
}

__device__ __forceinline__ void multiply_add(Tile *tile, const RadialCell &radial,
                                             const HarmonicCell &harmonic)
{
    const Split a[4] = {split(radial.of[0][0]), split(radial.of[0][1]), split(radial.of[1][0]),
                        split(radial.of[1][1])};
    const Split b[2] = {split(harmonic.of[0]), split(harmonic.of[1])};
    const uint4 a_high = {a[0].high, a[1].high, a[2].high, a[3].high};
    multiply_add_tf32(tile, {a[0].low, a[1].low, a[2].low, a[3].low}, {b[0].high, b[1].high});
    multiply_add_tf32(tile, a_high, {b[0].low, b[1].low});
    multiply_add_tf32(tile, a_high, {b[0].high, b[1].high});
}
#else
__device__ __forceinline__ void multiply_add(Tile *tile, const RadialCell &radial,
                                             const HarmonicCell &harmonic)
{
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
        "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(tile->sum[0][0]), "+d"(tile->sum[0][1]), "+d"(tile->sum[1][0]), "+d"(tile->sum[1][1])
        : "d"(radial.of[0][0]), "d"(radial.of[0][1]), "d"(harmonic.of[0]));
#else
    for (int n = 0; n < 2; n++)
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(tile->sum[n][0]), "+d"(tile->sum[n][1])
            : "d"(radial.of[0][n]), "d"(harmonic.of[0]));
#endif
}
#endif

/* Adds the product of the first `pairs` radial rows and `rows` harmonic rows. */
template <int DOWN, int ACROSS>
__device__ __forceinline__ void add_product(Tile (&tiles)[DOWN][ACROSS], const RadialRow *s_radial,
                                            int pairs, const HarmonicRow *s_harmonic, int rows)
{
    const int g = (int)(threadIdx.x % WARP / 4), t = (int)(threadIdx.x % 4);
    RadialCell radial[DOWN][2] = {};
    TwoHarmonicCells harmonic[ACROSS] = {};
#pragma unroll
    for (int cell = 2 * t, step = 0; step < WARP / 8; step++, cell += 8) {
#pragma unroll
        for (int i = 0; i < DOWN; i++)
            if (i * TILE_PAIRS + g < pairs) {
                radial[i][0] = s_radial[i * TILE_PAIRS + g][cell];
                radial[i][1] = s_radial[i * TILE_PAIRS + g][cell + 1];
            }
#pragma unroll
        for (int j = 0; j < ACROSS; j++)
            if (j < ACROSS - 1 || j * TILE_ROWS + g < rows)
                harmonic[j] = *(const TwoHarmonicCells *)&s_harmonic[j * TILE_ROWS + g][cell];
#pragma unroll
        for (int k = 0; k < 2; k++)
#pragma unroll
            for (int n = 0; n < DOWN * ACROSS; n++)
                multiply_add(&tiles[n / ACROSS][n % ACROSS], radial[n / ACROSS][k],
                             harmonic[n % ACROSS].cell[k]);
    }
}

} // namespace FC_PRECISION
