/* How the mesh is cut into tiles, and the particles into chunks.
 *
 * A bin holds the particles of one channel whose windows start in one tile. A chunk is a bin, or a
 * share of a crowded one, and is the work of one block. The block keeps the tile's patch,
 * which is every node that those windows reach, in shared memory. */
#pragma once

#include "gpu/mesh/grid.cuh"
#include "gpu/mesh/site.cuh"
#include "gpu/sort_plan.cuh"
#include "gpu/tuning.h"

namespace FC_PRECISION
{

/* Cells along axis 2. With this fixed, a window's nodes lie at constant offsets in a patch. */
constexpr int TILE_DEPTH = 16;
static_assert(TILE_DEPTH <= 1 << CELL_BITS && FC_MAX_TILE <= 1 << CELL_BITS);

/* Nodes in a row of a patch, rounded up so that rows move 16 bytes at a time. */
FC_INLINE constexpr int patch_pitch(int order)
{
    return round_up(TILE_DEPTH + order - 1, 4);
}

struct Tiling {
    int cells[3]; /* in a tile; the last along an axis may be cut short */
    int tiles[3];
    int bin_count;
    int patch_rows; /* along axis 1 */
    int patch_nodes;
    int run;   /* nodes, at most 16 bytes, that stay contiguous and aligned in the mesh */
    int chunk; /* the most particles in a chunk */
    int spread_block, gather_block;
    int index_bits; /* of a site */
};

struct alignas(16) Chunk {
    int first, count; /* of its sites */
    int bin;
};

/* The magnitudes of a bin's charges. */
struct BinCharge {
    double by_sign[2]; /* summed */
    real largest;
    int count;
};

struct Bins {
    /* It stages the sites in the memory of the modes. For parked forces, each tag is then replaced
     * by its site's place in the sorted order. */
    Sort sort;
    Site *d_sites;
    Chunk *d_chunks;
    int *d_chunk_count;
    BinCharge *d_charge; /* deterministic only */
};

/* Deterministic only: what bounds the density, and so sets its fixed point. */
struct Extent {
    real largest_term;     /* the largest charge, times the window's peak if that is above 1 */
    int most_contributors; /* to one node */
};

/* The fixed-point density counts units of 2^-exponent. */
__device__ __forceinline__ int fixed_exponent(const Extent &extent)
{
    return 62 - exponent_above(extent.largest_term) - bits_for(extent.most_contributors);
}

/* Dynamic shared memory of a block that holds `patches` patches and a chunk. */
inline int block_shared_bytes(const Tiling &tiling, int patches)
{
    constexpr int PER_SITE = sizeof(Site) + 2 * sizeof(uint16_t);
    return patches * tiling.patch_nodes * (int)sizeof(real) +
           round_up(tiling.chunk, WARP) * PER_SITE;
}

struct TilingRequest {
    Grid grid;
    fc_tuning tuning;
    int patches; /* that gathering holds at once */
    int capacity;
    int multiprocessors;
    int shared_bytes; /* as in Context */
    int room;         /* what the kernels' static shared memory leaves of that */
};

/* Chooses what `tuning` leaves open. The tiling exceeds the room only if no choice would fit. */
Tiling tiling_of(const TilingRequest &request);

} // namespace FC_PRECISION
