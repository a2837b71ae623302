#include "gpu/mesh/tiling.cuh"

#include <algorithm>

namespace FC_PRECISION
{

/* A larger tile wastes less on its halo and on idle lanes, until one of these stops it. */
constexpr double ENOUGH_PARTICLES = 400;
constexpr int FEWEST_BINS_PER_MULTIPROCESSOR = 3;
constexpr int MOST_SHARED_BYTES = 76 * 1024; /* leaves room for a second block, or a third */

static double mean_population(const Tiling &tiling, const Grid &grid, int capacity)
{
    double share = 1.0 / grid.channels;
    for (int axis = 0; axis < 3; axis++)
        share *= std::min(1.0, (double)tiling.cells[axis] / grid.size[axis]);
    return share * capacity;
}

static Tiling tile_by(const Grid &grid, const fc_tuning &tuning, int capacity, int planes, int rows)
{
    Tiling tiling = {};
    tiling.cells[0] = std::min(planes, grid.size[0]);
    tiling.cells[1] = std::min(rows, grid.size[1]);
    tiling.cells[2] = TILE_DEPTH;
    tiling.bin_count = grid.channels;
    for (int axis = 0; axis < 3; axis++) {
        tiling.tiles[axis] = divide_up(grid.size[axis], tiling.cells[axis]);
        tiling.bin_count *= tiling.tiles[axis];
    }
    const int halo = grid.order - 1;
    tiling.patch_rows = tiling.cells[1] + halo;
    tiling.patch_nodes =
        (grid.flat ? 1 : tiling.cells[0] + halo) * tiling.patch_rows * patch_pitch(grid.order);
    tiling.index_bits = site_index_bits(capacity);
    tiling.run = 16 / sizeof(real);
    while (grid.size[2] % tiling.run != 0)
        tiling.run /= 2;

    /* Four standard deviations above the mean, few bins of a uniform system are split. */
    const double mean = mean_population(tiling, grid, capacity);
    const int roomy = (int)std::clamp(mean + 4 * sqrt(mean), 128.0, (double)FC_MAX_CHUNK);
    tiling.chunk = tuning.chunk ? tuning.chunk : round_up(roomy, WARP);
    const int block = tiling.chunk > 256 ? 256 : 128;
    tiling.block = tuning.block ? tuning.block : block;
    return tiling;
}

Tiling tiling_of(const Grid &grid, const fc_tuning &tuning, int patches, int capacity,
                 int multiprocessors)
{
    if (tuning.tile)
        return tile_by(grid, tuning, capacity, tuning.tile, tuning.tile);
    int planes = 4, rows = 4;
    Tiling tiling = tile_by(grid, tuning, capacity, planes, rows);
    while (planes < FC_MAX_TILE && mean_population(tiling, grid, capacity) < ENOUGH_PARTICLES) {
        (rows == planes ? rows : planes) *= 2;
        const Tiling larger = tile_by(grid, tuning, capacity, planes, rows);
        if (larger.bin_count < FEWEST_BINS_PER_MULTIPROCESSOR * multiprocessors ||
            block_shared_bytes(larger, patches) > MOST_SHARED_BYTES)
            break;
        tiling = larger;
    }
    return tiling;
}

} // namespace FC_PRECISION
