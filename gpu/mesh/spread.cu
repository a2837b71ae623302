/* Spreading through shared memory, in fixed point: only 32-bit integer atomics are native there. */
#include <algorithm>

#include "gpu/mesh/patch.cuh"
#include "gpu/reduce.cuh"

namespace FC_PRECISION
{

#if FC_SINGLE_BUILD
static __device__ __forceinline__ void add_term(int *s_node, int /*nodes*/, float term)
{
    atomicAdd(s_node, __float2int_rn(term));
}

static __device__ __forceinline__ int node_sum(const int *s_node, int /*nodes*/)
{
    return *s_node;
}
#else
/* A node is two limbs, the high one `nodes` words after the low one. */
static __device__ __forceinline__ void add_term(int *s_node, int nodes, double term)
{
    const long long whole = __double2ll_rn(term);
    const unsigned low = (unsigned)whole;
    const bool carry = atomicAdd((unsigned *)s_node, low) > ~low;
    atomicAdd(s_node + nodes, (int)(whole >> 32) + carry);
}

static __device__ __forceinline__ long long node_sum(const int *s_node, int nodes)
{
    return (long long)((uint64_t)s_node[nodes] << 32 | (unsigned)*s_node);
}
#endif

struct Density {
    real *d_nodes;
    unsigned long long *d_fixed; /* deterministic: used instead */
    const Extent *d_extent;
    double peak_weight;
};

/* The finest units, 2^-exponent, in which a node cannot overflow if the charges of either sign sum
 * to no more than `magnitude`. Going by sums, not by the largest charge, lets small charges keep
 * their digits beside a large one. */
static __device__ __forceinline__ int patch_exponent(const Density &density, double magnitude)
{
    return WORD_BITS - 1 - exponent_above(density.peak_weight * magnitude);
}

template <int ORDER>
static __device__ __forceinline__ void spread_site(const TiledWork &work, const Site &site,
                                                   int exponent, int *s_patch)
{
    constexpr int PITCH = patch_pitch(ORDER);
    const Weights<ORDER> x = site_weights<ORDER>(work, site, 0),
                         y = site_weights<ORDER>(work, site, 1),
                         z = site_weights<ORDER>(work, site, 2);
    const real charge = ldexp(site.charge, exponent);
    int *s_plane = s_patch + window_offset<ORDER>(work.tiling, site);
#pragma unroll
    for (int i = 0; i < ORDER; i++, s_plane += work.tiling.patch_rows * PITCH) {
        if (i == 1 && work.grid.flat)
            break;
#pragma unroll
        for (int j = 0; j < ORDER; j++)
#pragma unroll
            for (int k = 0; k < ORDER; k++)
                add_term(s_plane + j * PITCH + k, work.tiling.patch_nodes,
                         charge * x.value[i] * y.value[j] * z.value[k]);
    }
}

template <int ORDER>
static __device__ __forceinline__ void flush_patch(const TiledWork &work, const Patch &patch,
                                                   const int *s_patch, real unit, real *d_nodes)
{
    const int nodes = work.tiling.patch_nodes;
#if FC_SINGLE_BUILD && __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12010 /* has atomics on float4 */
    if (work.tiling.run == 4) {
        for (int offset = 4 * (int)threadIdx.x; offset < nodes; offset += 4 * (int)blockDim.x) {
            const int4 sum = *(const int4 *)(s_patch + offset);
            if (sum.x | sum.y | sum.z | sum.w)
                atomicAdd((float4 *)(d_nodes + mesh_node<ORDER>(work, patch, offset)),
                          {unit * sum.x, unit * sum.y, unit * sum.z, unit * sum.w});
        }
        return;
    }
#endif
    for (int offset = (int)threadIdx.x; offset < nodes; offset += (int)blockDim.x)
        if (const auto sum = node_sum(s_patch + offset, nodes))
            atomicAdd(d_nodes + mesh_node<ORDER>(work, patch, offset), unit * (real)sum);
}

template <int ORDER>
static __device__ __forceinline__ void flush_patch_fixed(const TiledWork &work, const Patch &patch,
                                                         const int *s_patch, int shift,
                                                         unsigned long long *d_fixed)
{
    const int nodes = work.tiling.patch_nodes;
    for (int offset = (int)threadIdx.x; offset < nodes; offset += (int)blockDim.x)
        if (const long long sum = node_sum(s_patch + offset, nodes))
            atomicAdd(d_fixed + mesh_node<ORDER>(work, patch, offset), (uint64_t)sum << shift);
}

/* Deterministic: the fixed-point unit depends on the bin, not on its chunks, and is never finer
 * than the mesh's. So each term is rounded once, always in the same way, and all sums are exact. */
template <int ORDER>
static __device__ __forceinline__ void spread_chunk(const TiledWork &work, const Density &density,
                                                    const Chunk &chunk)
{
    extern __shared__ int4 s_memory[];
    __shared__ real s_by_sign[FC_MAX_BLOCK / WARP][2];
    const int patch_words = work.tiling.patch_nodes * (int)sizeof(real) / (int)sizeof(int4);
    const Deal deal = begin_deal(work.tiling, chunk, s_memory + patch_words);
    fetch_sites(work, chunk, deal);
    for (int word = (int)threadIdx.x; word < patch_words; word += (int)blockDim.x)
        s_memory[word] = {};
    if (threadIdx.x < FC_MAX_BLOCK / WARP)
        s_by_sign[threadIdx.x][0] = s_by_sign[threadIdx.x][1] = 0;
    __pipeline_wait_prior(0);
    __syncthreads();

    real by_sign[2] = {};
    for (int n = (int)threadIdx.x; n < chunk.count; n += (int)blockDim.x) {
        by_sign[0] += fmax(deal.s_sites[n].charge, (real)0);
        by_sign[1] += fmax(-deal.s_sites[n].charge, (real)0);
        rank_by_bank<ORDER>(work.tiling, deal, n);
    }
    for (int sign = 0; sign < 2; sign++) {
        const real sum = lane_sum(by_sign[sign]);
        if (threadIdx.x % WARP == 0)
            s_by_sign[threadIdx.x / WARP][sign] = sum;
    }
    __syncthreads();
    seat_sites(deal);

    int exponent = 0, mesh_exponent = 0;
    if (density.d_fixed) {
        const BinCharge bin = work.bins.d_charge[chunk.bin];
        mesh_exponent = fixed_exponent(*density.d_extent);
        const double magnitude =
            fmin(fmax(bin.by_sign[0], bin.by_sign[1]), (double)work.tiling.chunk * bin.largest);
        exponent = min(mesh_exponent, patch_exponent(density, magnitude));
    } else {
        static_assert(2 * FC_MAX_BLOCK / WARP == WARP);
        const unsigned lane = threadIdx.x % WARP; /* each half of a warp sums one sign */
        const real sum = lane_sum(s_by_sign[lane % (WARP / 2)][lane / (WARP / 2)], WARP / 2);
        exponent = patch_exponent(density, fmax(sum, __shfl_xor_sync(ALL_LANES, sum, WARP / 2)));
    }
    __syncthreads();

    int *s_patch = (int *)s_memory;
    for (int round = first_round(); round < deal.rounds; round += warps_in_block())
        if (const Site *s_site = seated_site(deal, round))
            spread_site<ORDER>(work, Site(*s_site), exponent, s_patch);
    __syncthreads();

    const Patch patch = patch_of(work.tiling, chunk.bin);
    const size_t channel_start = (size_t)patch.channel * work.grid.nodes;
    if (density.d_fixed)
        flush_patch_fixed<ORDER>(work, patch, s_patch, mesh_exponent - exponent,
                                 density.d_fixed + channel_start);
    else
        flush_patch<ORDER>(work, patch, s_patch, ldexp((real)1, -exponent),
                           density.d_nodes + channel_start);
}

/* density(node) += q W(node - u). CPU twin: fc_mesh_spread.
 * Mapping: one block per chunk and one thread per particle.
 * Traffic: ORDER^3 shared atomics per particle, which bound it, and one global add per patch node.
 */
template <int ORDER>
static __global__ void FC_TILED_BOUNDS(ORDER <= 5) spread_kernel(TiledWork work, Density density)
{
    follow_previous_kernel();
    clear_group_sums(work.bins.sort);
    for_own_chunks(work.bins,
                   [&](const Chunk &chunk) { spread_chunk<ORDER>(work, density, chunk); });
}

/* |charge| rounded up to 8 bits. Such numbers sum exactly, in any order, if within 2^35 in size. */
static __device__ __forceinline__ double coarse_magnitude(real charge)
{
    return __hiloint2double((__double2hiint(fabs(charge)) | 0x1fff) + 1, 0);
}

static __device__ void measure_chunk(const TiledWork &work, const Chunk &chunk, int bins_per_node,
                                     int count, real per_charge, Extent *d_extent)
{
    real largest = 0;
    double by_sign[2] = {};
    for (int n = (int)threadIdx.x; n < chunk.count; n += (int)blockDim.x) {
        const real charge = work.bins.d_sites[chunk.first + n].charge;
        largest = fmax(largest, fabs(charge));
        by_sign[0] += charge > 0 ? coarse_magnitude(charge) : 0;
        by_sign[1] += charge < 0 ? coarse_magnitude(charge) : 0;
    }
    for (int sign = 0; sign < 2; sign++) {
        const double sum = lane_sum(by_sign[sign]);
        if (threadIdx.x % WARP == 0)
            atomicAdd(&work.bins.d_charge[chunk.bin].by_sign[sign], sum);
    }
    raise_maximum(&work.bins.d_charge[chunk.bin].largest, largest);
    raise_maximum(&d_extent->largest_term, per_charge * largest);
    if (threadIdx.x == 0) { /* the bin's last chunk sees its whole population */
        const int population =
            atomicAdd(&work.bins.d_charge[chunk.bin].count, chunk.count) + chunk.count;
        atomicMax(&d_extent->most_contributors,
                  (int)min((long long)count, (long long)bins_per_node * population));
    }
}

/* Sums each bin's positive and negative charges, and finds the largest, to set the fixed point.
 * Mapping: one block per chunk. Traffic: each site is read once. The CPU needs no such pass. */
static __global__ void measure_bins_kernel(TiledWork work, int bins_per_node, int count,
                                           real per_charge, Extent *d_extent)
{
    for_own_chunks(work.bins, [&](const Chunk &chunk) {
        measure_chunk(work, chunk, bins_per_node, count, per_charge, d_extent);
    });
}

static void measure_bins(const Mesh &mesh, int count)
{
    /* A node is reached from its own tile and from earlier ones: one more if a tile is short. */
    int bins_per_node = 1;
    for (int axis = 0; axis < 3; axis++)
        bins_per_node *= std::min(mesh.tiling.tiles[axis],
                                  divide_up(mesh.grid.order - 1, mesh.tiling.cells[axis]) + 2);
    cudaStream_t stream = mesh.context->stream;
    cudaMemsetAsync(mesh.bins.d_charge, 0, mesh.tiling.bin_count * sizeof(BinCharge), stream);
    measure_bins_kernel<<<chunk_blocks(mesh, count), 2 * WARP, 0, stream>>>(
        tiled_work(mesh), bins_per_node, count, term_per_charge(mesh), mesh.d_extent);
}

int spread_init(const Mesh &mesh)
{
    const auto kernel = FC_BY_ORDER(spread_kernel, mesh.grid.order);
    return context_load_kernel(mesh.context, (const void *)kernel).dynamic_bytes;
}

void spread_tiled(const Mesh &mesh, int count)
{
    if (count == 0)
        return;
    if (mesh.d_fixed)
        measure_bins(mesh, count);
    const auto kernel = FC_BY_ORDER(spread_kernel, mesh.grid.order);
    launch_with(mesh.start, kernel, chunk_blocks(mesh, count),
                {mesh.tiling.spread_block, block_shared_bytes(mesh.tiling, 1)},
                mesh.context->stream, tiled_work(mesh),
                Density{mesh.d_nodes, mesh.d_fixed, mesh.d_extent, mesh.peak_weight});
}

} // namespace FC_PRECISION
