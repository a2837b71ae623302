#include "gpu/mesh/tiling.cuh"

#include <algorithm>

namespace FC_PRECISION
{

/* A larger tile wastes less on its halo and on idle lanes, until it meets one of these limits. */
constexpr double ENOUGH_PARTICLES = 400;
constexpr int FEWEST_BINS_PER_MULTIPROCESSOR = 3;
constexpr int BLOCKS_PER_MULTIPROCESSOR = 3; /* that should fit in its shared memory */
constexpr int SMALL_BLOCKS = 8;              /* of 128 threads, that fill it */

static double mean_population(const Tiling &tiling, const TilingRequest &request)
{
    const Grid &grid = request.grid;
    double share = 1.0 / grid.channels;
    for (int axis = 0; axis < 3; axis++)
        share *= std::min(1.0, (double)tiling.cells[axis] / grid.size[axis]);
    return share * request.capacity;
}

static bool fits(const Tiling &tiling, const TilingRequest &request)
{
    return block_shared_bytes(tiling, request.patches) <= request.room;
}

static bool several_fit(const Tiling &tiling, const TilingRequest &request)
{
    return block_shared_bytes(tiling, request.patches) <=
           round_up(request.shared_bytes / BLOCKS_PER_MULTIPROCESSOR, 1024);
}

/* Small blocks wait less at their barriers, but must be enough to fill the device. If they are not,
 * those that start early crowd onto the multiprocessors that are free first. */
static void choose_blocks(const TilingRequest &request, Tiling *tiling)
{
    const int asked = request.tuning.block;
    const int bins_each = tiling->bin_count / request.multiprocessors;
    const bool small_fill = bins_each >= SMALL_BLOCKS &&
                            SMALL_BLOCKS * block_shared_bytes(*tiling, 1) <= request.shared_bytes;
    const int block = tiling->chunk > 256 && !small_fill ? 256 : 128;
    tiling->spread_block = asked ? asked : block;
    /* In double precision, a gather has registers for only two large blocks. */
    const bool shrinks = !FC_SINGLE_BUILD && !asked && bins_each >= BLOCKS_PER_MULTIPROCESSOR &&
                         several_fit(*tiling, request);
    tiling->gather_block = shrinks ? 128 : tiling->spread_block;
}

static Tiling tile_by(const TilingRequest &request, int planes, int rows)
{
    const Grid &grid = request.grid;
    const fc_tuning &tuning = request.tuning;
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
    tiling.index_bits = site_index_bits(request.capacity);
    tiling.run = 16 / sizeof(real);
    while (grid.size[2] % tiling.run != 0)
        tiling.run /= 2;

    /* Four standard deviations above the mean, few bins of a uniform system are split. */
    const double mean = mean_population(tiling, request);
    const int roomy = (int)std::clamp(mean + 4 * sqrt(mean), 128.0, (double)FC_MAX_CHUNK);
    tiling.chunk = tuning.chunk ? tuning.chunk : round_up(roomy, WARP);
    while (!tuning.chunk && tiling.chunk > WARP && !fits(tiling, request))
        tiling.chunk -= WARP;
    choose_blocks(request, &tiling);
    return tiling;
}

Tiling tiling_of(const TilingRequest &request)
{
    if (request.tuning.tile)
        return tile_by(request, request.tuning.tile, request.tuning.tile);
    int planes = 4, rows = 4;
    Tiling tiling = tile_by(request, planes, rows);
    while (rows > 1 && !fits(tiling, request)) {
        (rows == planes ? planes : rows) /= 2;
        tiling = tile_by(request, planes, rows);
    }
    while (planes < FC_MAX_TILE && mean_population(tiling, request) < ENOUGH_PARTICLES) {
        (rows == planes ? rows : planes) *= 2;
        const Tiling larger = tile_by(request, planes, rows);
        if (larger.bin_count < FEWEST_BINS_PER_MULTIPROCESSOR * request.multiprocessors ||
            !several_fit(larger, request))
            break;
        tiling = larger;
    }
    return tiling;
}

} // namespace FC_PRECISION
