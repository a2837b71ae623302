/* The product of a radial and a harmonic table, summed over a warp's particles. A tile's rows are
 * values of n, and its columns are rows of the harmonic table. */
#pragma once

#include "gpu/gravity/mma.cuh"

namespace FC_PRECISION
{

/* A cell for each lane. The padding keeps the loads below free of bank conflicts. */
using TableRow = double[WARP + STEP_DEPTH];

/* Adds the product of LENGTH radial and `rows` harmonic rows. Lanes beyond them load nothing, which
 * spares shared memory, and their sums mean nothing. */
template <int LENGTH, int DOWN, int ACROSS>
__device__ __forceinline__ void add_product(Tile (&tiles)[DOWN][ACROSS], const TableRow *s_radial,
                                            const TableRow *s_harmonic, int rows)
{
    constexpr int STEPS = 4;
    const int g = (int)(threadIdx.x % WARP / 4), t = (int)(threadIdx.x % 4);
    double2 radial[DOWN][STEPS] = {};
    double harmonic[ACROSS][STEPS] = {};
#pragma unroll
    for (int first = 0; first < WARP; first += STEPS * STEP_DEPTH) {
#pragma unroll
        for (int i = 0; i < DOWN; i++)
            for (int step = 0; step < STEPS; step++) {
                const int n = i * TILE_ROWS + g, cell = first + step * STEP_DEPTH + t;
                if (n < LENGTH)
                    radial[i][step].x = s_radial[n][cell];
                if (n + 8 < LENGTH)
                    radial[i][step].y = s_radial[n + 8][cell];
            }
#pragma unroll
        for (int j = 0; j < ACROSS; j++) {
            const int row = j * TILE_COLUMNS + g;
            if (j < ACROSS - 1 || row < rows)
                for (int step = 0; step < STEPS; step++)
                    harmonic[j][step] = s_harmonic[row][first + step * STEP_DEPTH + t];
            for (int i = 0; i < DOWN; i++)
                multiply_add<STEPS>(&tiles[i][j], radial[i], harmonic[j]);
        }
    }
}

} // namespace FC_PRECISION
