/* Sorts the particles by bin, and cuts the bins into chunks. */
#include <algorithm>

#include "gpu/mesh/kernels.cuh"
#include "gpu/sort.cuh"

namespace FC_PRECISION
{

/* Makes the particle's site, and returns its bin. */
static __device__ __forceinline__ int place_in_bin(const Grid &grid, const Frame &frame,
                                                   const Tiling &tiling, const Particle &particle,
                                                   int index, Site *site)
{
    int bin = particle.type;
    site->charge = particle.charge;
    for (int axis = 0; axis < 3; axis++) {
        const double coordinate = window_coordinate(grid, frame, axis, particle.position);
        const unsigned cells = axis == 2 ? TILE_DEPTH : tiling.cells[axis];
        const unsigned tile = (unsigned)coordinate / cells;
        bin = bin * tiling.tiles[axis] + (int)tile;
        site->coordinate[axis] =
            pack_coordinate(coordinate - tile * cells, index, axis, tiling.index_bits);
    }
    return bin;
}

/* Stages each charged particle's site, and clears the rows of the others. CPU twin: fc_mesh_bin.
 * Mapping: one block per batch. Traffic: 16 B read and 20 B written per particle, coalesced. */
static __global__ void __launch_bounds__(SORT_BLOCK, 2)
    stage_sites_kernel(Grid grid, const Frame *__restrict__ d_frame, Tiling tiling, Bins bins,
                       Particles particles, Results results)
{
    __shared__ Frame s_frame;
    let_next_kernel_start();
    copy_to_shared(&s_frame, d_frame);
    if (thread_index() == 0)
        *bins.d_chunk_count = 0;
    stage_batch<Site>(bins.sort, particles, [&](int i, const Particle &particle, Site *site) {
        if (particle.charge != 0)
            return place_in_bin(grid, s_frame, tiling, particle, i, site);
        clear_row(results, i);
        return -1;
    });
}

/* Cuts the piece's share of each bin into chunks of equal size. */
static __device__ __forceinline__ void add_chunks(const Tiling &tiling, const Bins &bins,
                                                  const Piece &piece, const int *s_ends)
{
    for (int key = (int)threadIdx.x; key < bins.sort.group_keys; key += SORT_BLOCK) {
        const int bin = piece.group * bins.sort.group_keys + key, end = s_ends[key];
        int start = key_start(s_ends, key), left = (end - start + tiling.chunk - 1) / tiling.chunk;
        for (int n = left > 0 ? atomicAdd(bins.d_chunk_count, left) : 0; left > 0; n++, left--) {
            const int count = (end - start) / left;
            bins.d_chunks[n] = {piece.first + start, count, bin};
            start += count;
        }
    }
}

/* Writes the sites in the order of their bins. CPU twin: fc_mesh_bin. While the staging ends, it
 * also clears the density, which saves a launch and leaves the mesh in the cache.
 * Mapping: one block per group, and per later piece. Traffic: 20 B read in runs and 16 B written
 * per particle. */
static __global__ void __launch_bounds__(SORT_BLOCK, 2)
    sort_sites_kernel(Tiling tiling, Bins bins, int count, bool park, int4 *d_density,
                      size_t density_words)
{
    for (size_t word = thread_index(); word < density_words; word += (size_t)gridDim.x * SORT_BLOCK)
        d_density[word] = {};
    follow_previous_kernel();
    extern __shared__ int4 s_memory[];
    __shared__ Runs s_runs;
    const Sort &sort = bins.sort;
    int *s_ends = (int *)s_memory;
    __shared__ Piece s_pieces[2];
    const Piece own = (int)blockIdx.x < sort.groups ? piece_at(sort, (int)blockIdx.x, 0) : Piece{};
    const Piece later = later_piece(sort);
    if (threadIdx.x < 2)
        s_pieces[threadIdx.x] = threadIdx.x == 0 ? own : later;
#pragma unroll 1
    for (const Piece &piece : s_pieces) {
        __syncthreads();
        if (piece.count == 0)
            continue;
        sort_piece<Site>(sort, count, piece, &s_runs, s_ends,
                         [&](const Staged<Site> &staged, int n) {
                             bins.d_sites[piece.first + n] = staged.site;
                             if (park)
                                 sort.d_tags[staged.place] = piece.first + n;
                         });
        add_chunks(tiling, bins, piece, s_ends);
    }
}

static int most_chunks(const Mesh &mesh, int count)
{
    const Sort &sort = mesh.bins.sort;
    const int64_t pieces = sort.groups + count / sort.piece;
    const int64_t most = pieces * sort.group_keys + count / mesh.tiling.chunk;
    return (int)std::min<int64_t>(most, count);
}

void bins_init(Mesh *mesh)
{
    Context *context = mesh->context;
    const int bin_count = mesh->tiling.bin_count, capacity = context->capacity;
    if (!context->status && bin_count > MOST_KEYS)
        context->status = fc_fail(&context->error, FC_ERR_INPUT,
                                  "tile %d cuts the mesh into %d bins, past the limit of %d",
                                  mesh->tiling.cells[1], bin_count, MOST_KEYS);
    if (context->status)
        return;
    Bins &bins = mesh->bins;
    bins.sort = sort_alloc(context, bin_count, true, (const void *)stage_sites_kernel,
                           (const void *)sort_sites_kernel);
    bins.sort.d_staged = mesh->d_modes;
    bins.sort.d_tags = FC_ALLOC(context, int, capacity);
    bins.d_sites = FC_ALLOC(context, Site, capacity);
    bins.d_chunks = FC_ALLOC(context, Chunk, most_chunks(*mesh, capacity));
    bins.d_chunk_count = FC_ALLOC(context, int, 1);
    bins.d_charge = FC_ALLOC(context, BinCharge, mesh->tuning.deterministic ? bin_count : 0);
}

/* The chunks of a uniform system, and some to spare. A launch for the most that there can be would
 * spend a twentieth of its time on idle blocks. */
int chunk_blocks(const Mesh &mesh, int count)
{
    const int usual = std::max(mesh.tiling.bin_count, count / mesh.tiling.chunk);
    return std::min(usual + 8 * mesh.context->multiprocessors, most_chunks(mesh, count));
}

void bin_tiled(const Mesh &mesh, const Particles &particles, const Results &results)
{
    cudaStream_t stream = mesh.context->stream;
    const Sort &sort = mesh.bins.sort;
    const bool park = parks_forces(mesh, particles.count, results);
    stage_sites_kernel<<<blocks_for(particles.count, sort.batch), SORT_BLOCK,
                         sort.staging.shared_bytes, stream>>>(mesh.grid, mesh.d_frame, mesh.tiling,
                                                              mesh.bins, particles, results);
    const size_t words = (density_bytes(mesh) + sizeof(int4) - 1) / sizeof(int4);
    const int clearing =
        std::min(blocks_for((int64_t)words, 4 * SORT_BLOCK), mesh.context->multiprocessors);
    const int blocks = std::max({sort.groups, divide_up(particles.count, sort.piece), clearing});
    launch_with(mesh.start, sort_sites_kernel, blocks, sort.sorting, stream, mesh.tiling, mesh.bins,
                particles.count, park, (int4 *)density_memory(mesh), words);
}

} // namespace FC_PRECISION
