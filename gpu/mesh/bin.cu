/* A counting sort of the particles by bin, in two kernels. */
#include <algorithm>

#include <cub/block/block_scan.cuh>

#include "gpu/mesh/kernels.cuh"
#include "gpu/overlap.cuh"

namespace FC_PRECISION
{

constexpr int COUNT_BLOCK = 1024, MOST_PER_THREAD = 8;

struct Placement {
    int bin;
    Site site;
};

static __device__ __forceinline__ Placement place(const Grid &grid, const Frame &frame,
                                                  const Tiling &tiling, const Particle &particle,
                                                  int index)
{
    Placement placement = {particle.type, {{}, particle.charge}};
    for (int axis = 0; axis < 3; axis++) {
        const double coordinate = window_coordinate(grid, frame, axis, particle.position);
        const unsigned cells = axis == 2 ? TILE_DEPTH : tiling.cells[axis];
        const unsigned tile = (unsigned)coordinate / cells;
        placement.bin = placement.bin * tiling.tiles[axis] + (int)tile;
        placement.site.coordinate[axis] =
            pack_coordinate(coordinate - tile * cells, index, axis, tiling.index_bits);
    }
    return placement;
}

/* One block turns the populations into first sites and chunks, and zeroes them for next time. */
static __device__ void plan_chunks(const Tiling &tiling, const Bins &bins)
{
    /* Sites are summed in the low half of a word and chunks in the high half. */
    using Scan = cub::BlockScan<uint64_t, COUNT_BLOCK, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ Scan::TempStorage s_scan;
    uint64_t before = 0;
    for (int base = 0; base < tiling.bin_count; base += COUNT_BLOCK) {
        const int bin = base + (int)threadIdx.x;
        const int population = bin < tiling.bin_count ? __ldcg(&bins.d_population[bin]) : 0;
        const int pieces = (population + tiling.chunk - 1) / tiling.chunk;
        uint64_t offset = 0, total = 0;
        Scan(s_scan).ExclusiveSum((uint64_t)pieces << 32 | (unsigned)population, offset, total);
        offset += before;
        before += total;
        if (population > 0) {
            bins.d_population[bin] = 0;
            bins.d_first[bin] = (int)(uint32_t)offset;
        }
        for (int piece = 0, done = 0; piece < pieces; piece++) {
            const int count = (population - done) / (pieces - piece);
            bins.d_chunks[(offset >> 32) + piece] = {(int)(uint32_t)offset + done, count, bin,
                                                     population};
            done += count;
        }
        __syncthreads();
    }
    if (threadIdx.x == 0) {
        *bins.d_chunk_count = (int)(before >> 32);
        *bins.d_blocks_done = 0;
    }
}

static __device__ bool is_last_block(unsigned *d_blocks_done)
{
    __syncthreads();
    bool last = false;
    if (threadIdx.x == 0) {
        __threadfence();
        last = atomicAdd(d_blocks_done, 1) == gridDim.x - 1;
        __threadfence();
    }
    return __syncthreads_or(last);
}

/* Ranks each particle in its bin; the last block then plans the chunks. CPU twin: fc_mesh_bin.
 * Mapping: `per_thread` particles a thread. With `in_shared`, a block counts in shared memory and
 * claims its share of each bin with one global atomic, so a crowded bin costs no more than others.
 * Traffic: 16 B read and 4 B written per particle, coalesced. */
static __global__ void __launch_bounds__(COUNT_BLOCK)
    count_kernel(Grid grid, const Frame *__restrict__ d_frame, Tiling tiling, Bins bins,
                 Particles particles, int *__restrict__ d_rank, int per_thread, bool in_shared)
{
    extern __shared__ int s_population[];
    let_next_kernel_start();
    const int first = (int)(blockIdx.x * per_thread * COUNT_BLOCK + threadIdx.x);
    const int shared_bins = in_shared ? tiling.bin_count : 0;

    Particle fetched[MOST_PER_THREAD] = {};
#pragma unroll
    for (int n = 0; n < MOST_PER_THREAD; n++)
        if (n < per_thread && first + n * COUNT_BLOCK < particles.count)
            fetched[n] = fetch_particle(particles, first + n * COUNT_BLOCK);
    __shared__ Frame s_frame;
    copy_to_shared(&s_frame, d_frame);
    for (int b = (int)threadIdx.x; b < shared_bins; b += COUNT_BLOCK)
        s_population[b] = 0;
    __syncthreads();

    int bin[MOST_PER_THREAD], rank[MOST_PER_THREAD];
#pragma unroll
    for (int n = 0; n < MOST_PER_THREAD; n++) {
        const Particle particle = vetted(particles, first + n * COUNT_BLOCK, fetched[n]);
        bin[n] = -1;
        if (particle.charge == 0)
            continue;
        bin[n] = place(grid, s_frame, tiling, particle, 0).bin;
        rank[n] = in_shared ? atomicAdd(&s_population[bin[n]], 1)
                            : atomicAdd(&bins.d_population[bin[n]], 1);
    }
    __syncthreads();
    for (int b = (int)threadIdx.x; b < shared_bins; b += COUNT_BLOCK)
        if (s_population[b] > 0)
            s_population[b] = atomicAdd(&bins.d_population[b], s_population[b]);

    const bool last = is_last_block(bins.d_blocks_done);
#pragma unroll
    for (int n = 0; n < MOST_PER_THREAD; n++)
        if (bin[n] >= 0)
            d_rank[first + n * COUNT_BLOCK] = rank[n] + (in_shared ? s_population[bin[n]] : 0);
    if (last)
        plan_chunks(tiling, bins);
}

/* sites[first site of the bin + rank] = the particle. CPU twin: fc_mesh_bin. While count_kernel
 * ends, it also clears the density, which saves a launch and leaves the mesh in the cache.
 * Mapping: one thread per particle. Traffic: 20 B read coalesced, 16 B written scattered. */
static __global__ void __launch_bounds__(PLAIN_BLOCK)
    scatter_kernel(Grid grid, const Frame *__restrict__ d_frame, Tiling tiling, const int *d_first,
                   Particles particles, Results results, SortSpace sort, bool keep_slots,
                   int4 *__restrict__ d_density, size_t density_words)
{
    const int i = thread_index();
    const Particle fetched = i < particles.count ? fetch_particle(particles, i) : Particle{};
    for (size_t word = i; word < density_words; word += (size_t)gridDim.x * PLAIN_BLOCK)
        d_density[word] = {};
    follow_previous_kernel();
    if (i >= particles.count)
        return;
    const int rank = __ldcs(&sort.d_rank[i]);
    const Particle particle = vetted(particles, i, fetched);
    int slot = -1;
    if (particle.charge == 0) {
        clear_row(results, i);
    } else {
        const Placement placement = place(grid, *d_frame, tiling, particle, i);
        slot = d_first[placement.bin] + rank;
        ((Site *)sort.d_sites)[slot] = placement.site;
    }
    if (keep_slots)
        sort.d_rank[i] = slot;
}

void bins_init(Mesh *mesh)
{
    Context *context = mesh->context;
    const int bin_count = mesh->tiling.bin_count;
    mesh->bins = {
        FC_ALLOC(context, int, bin_count),
        FC_ALLOC(context, int, bin_count),
        FC_ALLOC(context, Chunk, most_chunks(mesh->tiling, context->capacity)),
        FC_ALLOC(context, int, 1),
        FC_ALLOC(context, unsigned, 1),
        FC_ALLOC(context, BinCharge, mesh->tuning.deterministic ? bin_count : 0),
    };
    const BlockLimits limits = context_load_kernel(context, (const void *)count_kernel);
    mesh->counts_in_shared = bin_count <= limits.dynamic_bytes / (int)sizeof(int);
}

void bin_tiled(const Mesh &mesh, const Particles &particles, const Results &results)
{
    const Context &context = *mesh.context;
    const int per_thread = std::clamp(
        divide_up(particles.count, context.multiprocessors * COUNT_BLOCK), 1, MOST_PER_THREAD);
    const size_t histogram_bytes = mesh.counts_in_shared ? mesh.tiling.bin_count * sizeof(int) : 0;
    count_kernel<<<blocks_for(particles.count, per_thread * COUNT_BLOCK), COUNT_BLOCK,
                   histogram_bytes, context.stream>>>(mesh.grid, mesh.d_frame, mesh.tiling,
                                                      mesh.bins, particles, context.sort.d_rank,
                                                      per_thread, mesh.counts_in_shared);

    const size_t words = (density_bytes(mesh) + sizeof(int4) - 1) / sizeof(int4);
    const int clearing_blocks = std::min(blocks_for((int64_t)words), filling_blocks(context));
    launch_early(mesh.starts_early, scatter_kernel,
                 std::max(blocks_for(particles.count), clearing_blocks), {PLAIN_BLOCK, 0},
                 context.stream, mesh.grid, mesh.d_frame, mesh.tiling, mesh.bins.d_first, particles,
                 results, context.sort, parks_forces(mesh, particles.count, results),
                 (int4 *)density_memory(mesh), words);
}

} // namespace FC_PRECISION
