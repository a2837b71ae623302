/* What spreading and gathering share: a block's patch of the mesh, and its chunk of particles. */
#pragma once

#include <cuda_pipeline.h>

#include "gpu/mesh/kernels.cuh"

namespace FC_PRECISION
{

/* A register limit that lets 1024 threads share a multiprocessor. Every kernel fits in it in single
 * precision. */
#define FC_TILED_BOUNDS(fits_in_double)                                                            \
    __launch_bounds__(FC_MAX_BLOCK, FC_SINGLE_BUILD || (fits_in_double) ? 2 : 1)

struct TiledWork {
    Grid grid;
    Tiling tiling;
    Bins bins;
    WeightTable weights;
};

inline TiledWork tiled_work(const Mesh &mesh)
{
    return {mesh.grid, mesh.tiling, mesh.bins, mesh.weights};
}

/* The host does not know how many chunks there are. Most blocks get one, and in a clustered system
 * some get more. A barrier lies between two. */
template <typename Visit>
__device__ __forceinline__ void for_own_chunks(const Bins &bins, Visit visit)
{
    int n = (int)blockIdx.x;
    Chunk chunk = bins.d_chunks[n]; /* before the count arrives */
    if (n >= *bins.d_chunk_count)
        return;
#pragma unroll 1
    for (;;) {
        visit(chunk);
        n += (int)gridDim.x;
        if (n >= *bins.d_chunk_count)
            return;
        chunk = bins.d_chunks[n];
        __syncthreads();
    }
}

struct Patch {
    int corner[3];
    int channel;
    unsigned row_reciprocal; /* 2^20 / patch_rows, rounded up: divides exactly within a patch */
};

__device__ __forceinline__ Patch patch_of(const Tiling &tiling, unsigned bin)
{
    Patch patch = {};
    for (int axis = 2; axis >= 0; axis--) {
        patch.corner[axis] = (int)(bin % tiling.tiles[axis]) * tiling.cells[axis];
        bin /= tiling.tiles[axis];
    }
    patch.channel = (int)bin;
    patch.row_reciprocal = (1U << 20) / tiling.patch_rows + 1;
    return patch;
}

/* The mesh node behind an offset in the patch. */
template <int ORDER>
__device__ __forceinline__ int mesh_node(const TiledWork &work, const Patch &patch, unsigned offset)
{
    constexpr unsigned PITCH = patch_pitch(ORDER);
    const unsigned row = offset / PITCH, plane = row * patch.row_reciprocal >> 20;
    const unsigned within[3] = {plane, row - plane * work.tiling.patch_rows, offset % PITCH};
    int node = 0;
    for (int axis = 0; axis < 3; axis++)
        node = node * work.grid.size[axis] +
               wrap_node(patch.corner[axis] + (int)within[axis], work.grid.size[axis]);
    return node;
}

/* Where a site's window starts in the patch. */
template <int ORDER>
__device__ __forceinline__ int window_offset(const Tiling &tiling, const Site &site)
{
    return (site_cell(site, 0) * tiling.patch_rows + site_cell(site, 1)) * patch_pitch(ORDER) +
           site_cell(site, 2);
}

/* Along a flat axis the window is one node of weight 1. */
template <int ORDER>
__device__ __forceinline__ Weights<ORDER> site_weights(const TiledWork &work, const Site &site,
                                                       int axis)
{
    Weights<ORDER> weights =
        window_weights<ORDER>(work.weights, site_argument(site, axis, work.tiling.index_bits));
    if (axis == 0 && work.grid.flat)
        weights.value[0] = 1;
    return weights;
}

/* A chunk in shared memory, dealt into rounds of one site per lane.
 *
 * The lanes of a warp walk their windows in step, so they collide in shared memory at every node
 * or at none, according to the banks where their windows start. The chunk is therefore sorted by
 * that bank and dealt out like cards, which gives each round an even share of every bank. */
struct Deal {
    Site *s_sites;
    uint16_t *s_key;  /* by site: rank within its bank * WARP + bank */
    uint16_t *s_seat; /* by round * WARP + lane: the site */
    int *s_bank_population;
    int count, rounds;
};

/* The shuffle tells the compiler that a warp's lanes agree, so loops over rounds do not diverge. */
__device__ __forceinline__ int first_round()
{
    return __shfl_sync(ALL_LANES, (int)(threadIdx.x / WARP), 0);
}

__device__ __forceinline__ int warps_in_block()
{
    return (int)(blockDim.x / WARP);
}

/* A barrier must follow. `s_memory` is the end of the block's patches. */
__device__ __forceinline__ Deal begin_deal(const Tiling &tiling, const Chunk &chunk, void *s_memory)
{
    __shared__ int s_bank_population[WARP];
    if (threadIdx.x < WARP)
        s_bank_population[threadIdx.x] = 0;
    const int room = (tiling.chunk + WARP - 1) & -WARP;
    Site *s_sites = (Site *)s_memory;
    uint16_t *s_key = (uint16_t *)(s_sites + room);
    return {s_sites,           s_key,       s_key + room,
            s_bank_population, chunk.count, (chunk.count + WARP - 1) / WARP};
}

/* Starts the copy of the chunk as one pipeline batch. A thread copies the sites that it ranks. */
__device__ __forceinline__ void fetch_sites(const TiledWork &work, const Chunk &chunk,
                                            const Deal &deal)
{
    const Site *d_sites = work.bins.d_sites + chunk.first;
    for (int n = (int)threadIdx.x; n < chunk.count; n += (int)blockDim.x) {
        for (size_t byte = 0; byte < sizeof(Site); byte += 16)
            __pipeline_memcpy_async((char *)&deal.s_sites[n] + byte,
                                    (const char *)&d_sites[n] + byte, 16);
    }
    __pipeline_commit();
}

/* A barrier must follow. */
template <int ORDER>
__device__ __forceinline__ void rank_by_bank(const Tiling &tiling, const Deal &deal, int n)
{
    const int bank = window_offset<ORDER>(tiling, deal.s_sites[n]) % WARP;
    deal.s_key[n] = (uint16_t)(atomicAdd(&deal.s_bank_population[bank], 1) * WARP + bank);
}

/* A barrier must follow. */
__device__ __forceinline__ void seat_sites(const Deal &deal)
{
    const int lane = (int)threadIdx.x % WARP;
    const int population = deal.s_bank_population[lane];
    const unsigned rounds_reciprocal = (1U << 16) / deal.rounds + 1; /* exact within a chunk */
    int bank_end = population;
    for (int distance = 1; distance < WARP; distance *= 2) {
        const int lower = __shfl_up_sync(ALL_LANES, bank_end, distance);
        bank_end += lane >= distance ? lower : 0;
    }
    for (int round = first_round(); round < deal.rounds; round += warps_in_block()) {
        const int n = round * WARP + lane;
        const unsigned key = n < deal.count ? deal.s_key[n] : 0;
        const unsigned sorted =
            __shfl_sync(ALL_LANES, bank_end - population, (int)(key % WARP)) + key / WARP;
        const unsigned seat_lane = sorted * rounds_reciprocal >> 16;
        if (n < deal.count)
            deal.s_seat[(sorted - seat_lane * deal.rounds) * WARP + seat_lane] = (uint16_t)n;
    }
}

/* This lane's site in a round; NULL if its seat is empty. */
__device__ __forceinline__ const Site *seated_site(const Deal &deal, int round)
{
    const int lane = (int)(threadIdx.x % WARP);
    return lane * deal.rounds + round < deal.count ? &deal.s_sites[deal.s_seat[round * WARP + lane]]
                                                   : nullptr;
}

} // namespace FC_PRECISION
