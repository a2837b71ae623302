/* What spreading and gathering share: a block's patch of the mesh, and its chunk of particles. */
#pragma once

#include <cuda_pipeline.h>

#include "gpu/mesh/kernels.cuh"

namespace FC_PRECISION
{

/* In single precision, a register limit that lets 1024 threads share a multiprocessor. */
#define FC_TILED_BOUNDS __launch_bounds__(FC_MAX_BLOCK, FC_SINGLE_BUILD ? 2 : 1)

struct TiledWork {
    Grid grid;
    Tiling tiling;
    Bins bins;
    SortSpace sort;
};

inline TiledWork tiled_work(const Mesh &mesh)
{
    return {mesh.grid, mesh.tiling, mesh.bins, mesh.context->sort};
}

/* Launches cover the most chunks there could be, so that the host need not know how many are. */
__device__ __forceinline__ bool claim_chunk(const Bins &bins, Chunk *chunk)
{
    *chunk = bins.d_chunks[blockIdx.x];
    return (int)blockIdx.x < *bins.d_chunk_count;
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
    return ((int)site.coordinate[0] * tiling.patch_rows + (int)site.coordinate[1]) *
               patch_pitch(ORDER) +
           (int)site.coordinate[2];
}

__device__ __forceinline__ real window_argument(const Site &site, int axis)
{
    return site.coordinate[axis] - floor(site.coordinate[axis]) - (real)0.5;
}

/* Along a flat axis the window is one node of weight 1. */
template <int ORDER>
__device__ __forceinline__ Weights<ORDER> site_weights(const Grid &grid, const Site &site, int axis)
{
    Weights<ORDER> weights = window_weights<ORDER>(window_argument(site, axis));
    if (axis == 0 && grid.flat) {
        weights.value[0] = 1;
        weights.slope[0] = 0;
    }
    return weights;
}

/* A chunk in shared memory, dealt into rounds of one site per lane.
 *
 * The lanes of a warp walk their windows in step, so they collide in shared memory at every node
 * or at none, according to the banks where their windows start. The chunk is therefore sorted by
 * that bank and dealt out like cards, which gives each round an even share of every bank. */
struct Deal {
    Site *s_sites;
    int *s_index;
    uint16_t *s_key;  /* by site: rank within its bank * WARP + bank */
    uint16_t *s_seat; /* by round * WARP + lane: the site */
    int *s_bank_population;
    int count, rounds;
};

/* A barrier must follow. `s_memory` is the end of the block's patches. */
__device__ __forceinline__ Deal begin_deal(const Tiling &tiling, const Chunk &chunk, void *s_memory)
{
    __shared__ int s_bank_population[WARP];
    if (threadIdx.x < WARP)
        s_bank_population[threadIdx.x] = 0;
    const int room = (tiling.chunk + WARP - 1) & -WARP;
    Site *s_sites = (Site *)s_memory;
    int *s_index = (int *)(s_sites + room);
    uint16_t *s_key = (uint16_t *)(s_index + room);
    return {s_sites,
            s_index,
            s_key,
            s_key + room,
            s_bank_population,
            chunk.count,
            (chunk.count + WARP - 1) / WARP};
}

/* Starts the copy of the chunk as one pipeline batch. A thread copies the sites that it ranks. */
__device__ __forceinline__ void fetch_sites(const TiledWork &work, const Chunk &chunk,
                                            const Deal &deal, bool with_index)
{
    const Site *d_sites = (const Site *)work.sort.d_sites + chunk.first;
    for (int n = (int)threadIdx.x; n < chunk.count; n += (int)blockDim.x) {
        for (size_t byte = 0; byte < sizeof(Site); byte += 16)
            __pipeline_memcpy_async((char *)&deal.s_sites[n] + byte,
                                    (const char *)&d_sites[n] + byte, 16);
        if (with_index)
            __pipeline_memcpy_async(&deal.s_index[n], &work.sort.d_index[chunk.first + n],
                                    sizeof(int));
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
    int bank_end = population;
    for (int distance = 1; distance < WARP; distance *= 2) {
        const int lower = __shfl_up_sync(ALL_LANES, bank_end, distance);
        bank_end += lane >= distance ? lower : 0;
    }
    for (int n = (int)threadIdx.x; n < deal.rounds * WARP; n += (int)blockDim.x) {
        const unsigned key = n < deal.count ? deal.s_key[n] : 0;
        const unsigned sorted =
            __shfl_sync(ALL_LANES, bank_end - population, (int)(key % WARP)) + key / WARP;
        if (n < deal.count)
            deal.s_seat[sorted % deal.rounds * WARP + sorted / deal.rounds] = (uint16_t)n;
    }
}

/* Threads take seats threadIdx.x, + blockDim.x, ... below rounds * WARP. -1: the seat is empty. */
__device__ __forceinline__ int seated_site(const Deal &deal, int seat)
{
    return seat % WARP * deal.rounds + seat / WARP < deal.count ? deal.s_seat[seat] : -1;
}

} // namespace FC_PRECISION
