/* Interpolation from patches in shared memory back to the particles. */
#include <algorithm>

#include "gpu/mesh/patch.cuh"
#include "gpu/mesh/self_force.cuh"

namespace FC_PRECISION
{

/* A block without a chunk waits too, so that the kernel never ends before the transform. */
template <typename Visit>
static __device__ __forceinline__ void gather_own_chunks(const TiledWork &work, Visit visit)
{
    for_own_chunks(work.bins, visit);
    await_previous_kernel();
}

/* Brings the block's chunk and patches into shared memory; the chunk is dealt while they arrive.
 * Only the patches need the kernel before this one. */
template <int ORDER>
static __device__ __forceinline__ Deal load_block(const TiledWork &work, const Fields &fields,
                                                  const Chunk &chunk, real *s_patches)
{
    const Tiling &tiling = work.tiling;
    const Deal deal = begin_deal(tiling, chunk, s_patches + fields.count * tiling.patch_nodes);
    fetch_sites(work, chunk, deal);

    const Patch patch = patch_of(tiling, chunk.bin);
    const real *d_channel = fields.d_nodes + (size_t)patch.channel * fields.count * work.grid.nodes;
    await_previous_kernel();
    for (int offset = tiling.run * (int)threadIdx.x; offset < tiling.patch_nodes;
         offset += tiling.run * (int)blockDim.x) {
        const real *d_run = d_channel + mesh_node<ORDER>(work, patch, offset);
        real *s_run = s_patches + offset;
#pragma unroll 1
        for (int p = 0; p < fields.count;
             p++, d_run += work.grid.nodes, s_run += tiling.patch_nodes)
            __pipeline_memcpy_async(s_run, d_run, tiling.run * sizeof(real));
    }
    __pipeline_commit();

    __pipeline_wait_prior(1);
    __syncthreads();
    for (int n = (int)threadIdx.x; n < chunk.count; n += (int)blockDim.x)
        rank_by_bank<ORDER>(tiling, deal, n);
    __syncthreads();
    seat_sites(deal);
    __pipeline_wait_prior(0);
    __syncthreads();
    return deal;
}

/* The whole warp calls this; `row` is -1 for an empty seat. Rows are scattered, so neighbouring
 * lanes write the three components of one force together: one memory transaction, not three. */
static __device__ __forceinline__ void write_forces(const Results &results, int row,
                                                    const real force[3])
{
    const int axis = (int)threadIdx.x % 4;
#pragma unroll
    for (int owner = 0; owner < 4; owner++) {
        const int its_row = __shfl_sync(ALL_LANES, row, owner, 4);
        real component = 0;
#pragma unroll
        for (int a = 0; a < 3; a++) {
            const real offered = __shfl_sync(ALL_LANES, force[a], owner, 4);
            component = a == axis ? offered : component;
        }
        if (its_row >= 0 && axis < 3)
            put_force(results, its_row, axis, component);
    }
}

struct alignas(16) ParkedForce {
    real along[3];
    SignedWord row;
};
static_assert(sizeof(ParkedForce) == sizeof(Site));

/* The whole warp calls this; `s_site` is NULL for an empty seat. With `park`, a force takes the
 * place of its site in global memory, for unsort_kernel to hand out. */
static __device__ __forceinline__ void deliver_force(const TiledWork &work, const Chunk &chunk,
                                                     const Deal &deal, const Site *s_site,
                                                     const real force[3], bool park,
                                                     const Results &results)
{
    const int row = s_site ? site_index(*s_site, work.tiling.index_bits) : -1;
    if (!park) {
        write_forces(results, row, force);
    } else if (s_site) {
        const int slot = chunk.first + (int)(s_site - deal.s_sites);
        ((ParkedForce *)work.bins.d_sites)[slot] = {{force[0], force[1], force[2]}, row};
    }
}

/* Copies the parked forces to the caller's rows, which it puts in order in shared memory.
 * Mapping: one block per batch of the sort. Traffic: 16 B read scattered, and 16 B coalesced. */
static __global__ void __launch_bounds__(SORT_BLOCK)
    unsort_kernel(Bins bins, int count, Results results)
{
    extern __shared__ int4 s_memory[];
    Word *s_forces = (Word *)s_memory;
    const Sort &sort = bins.sort;
    const int first = (int)blockIdx.x * sort.batch, numbers = 3 * min(sort.batch, count - first);
    const int staged = sort.d_runs[(size_t)blockIdx.x * (sort.groups + 1) + sort.groups];
    for (int n = (int)threadIdx.x; n < numbers; n += SORT_BLOCK)
        s_forces[n] = 0;
    __syncthreads();
    /* Four lanes read one force, a word each, so that it takes one transaction in any precision. */
    constexpr int LANES = 4, AT_ONCE = SORT_BLOCK / LANES, IN_FLIGHT = 8;
    const int part = (int)threadIdx.x % LANES;
    for (int base = 0; base < staged; base += IN_FLIGHT * AT_ONCE) {
        int slot[IN_FLIGHT];
        Word word[IN_FLIGHT];
        for (int k = 0; k < IN_FLIGHT; k++) {
            const int place = base + k * AT_ONCE + (int)threadIdx.x / LANES;
            slot[k] = place < staged ? __ldcs(sort.d_tags + first + place) : -1;
        }
        for (int k = 0; k < IN_FLIGHT; k++)
            word[k] = slot[k] >= 0 ? ((const Word *)&bins.d_sites[slot[k]])[part] : 0;
        for (int k = 0; k < IN_FLIGHT; k++) {
            const int row = __shfl_sync(ALL_LANES, (int)word[k], 3, LANES);
            if (slot[k] >= 0 && part < 3)
                s_forces[3 * (row - first) + part] = word[k];
        }
    }
    __syncthreads();
    for (int n = (int)threadIdx.x; n < numbers; n += SORT_BLOCK)
        put_force(results, first + n / 3, n % 3, ((const real *)s_memory)[n]);
}

template <int ORDER>
struct SiteWindow {
    Weights<ORDER> x, y, z;
    int offset;
};

template <int ORDER>
static __device__ __forceinline__ SiteWindow<ORDER> site_window(const TiledWork &work,
                                                                const Site &site)
{
    return {site_weights<ORDER>(work, site, 0), site_weights<ORDER>(work, site, 1),
            site_weights<ORDER>(work, site, 2), window_offset<ORDER>(work.tiling, site)};
}

/* Sums along z and then y. A derivative that goes unused is never computed. */
template <int ORDER>
static __device__ __forceinline__ PlaneSum interpolate_plane(const Weights<ORDER> &y,
                                                             const Weights<ORDER> &z,
                                                             const real *s_plane)
{
    constexpr int PITCH = patch_pitch(ORDER);
    PlaneSum plane = {};
#pragma unroll
    for (int j = 0; j < ORDER; j++) {
        real row = 0, row_z = 0;
#pragma unroll
        for (int k = 0; k < ORDER; k++) {
            row += z.value[k] * s_plane[j * PITCH + k];
            row_z += z.slope[k] * s_plane[j * PITCH + k];
        }
        plane.value += y.value[j] * row;
        plane.along_y += y.slope[j] * row;
        plane.along_z += y.value[j] * row_z;
    }
    return plane;
}

template <int ORDER>
static __device__ __forceinline__ real interpolate_value(const TiledWork &work,
                                                         const SiteWindow<ORDER> &w,
                                                         const real *s_patch)
{
    real value = 0;
    const real *s_plane = s_patch + w.offset;
#pragma unroll
    for (int i = 0; i < ORDER; i++, s_plane += work.tiling.patch_rows * patch_pitch(ORDER)) {
        if (i == 1 && work.grid.flat)
            break;
        value += w.x.value[i] * interpolate_plane(w.y, w.z, s_plane).value;
    }
    return value;
}

/* Past order 5, the weights and slopes of all three axes do not fit in the registers. So the planes
 * go in mirrored pairs, and each pair's weights along x are computed in its turn. */
template <int ORDER>
static __device__ __forceinline__ void add_slopes(const TiledWork &work, const Site &site,
                                                  const real *s_patch, real slope[3])
{
    const Weights<ORDER> y = site_weights<ORDER>(work, site, 1),
                         z = site_weights<ORDER>(work, site, 2);
    const real t = site_argument(site, 0, work.tiling.index_bits);
    const real *s_window = s_patch + window_offset<ORDER>(work.tiling, site);
    const int plane_nodes = work.tiling.patch_rows * patch_pitch(ORDER);
    const auto add_plane = [&](int i, Weight x) {
        const PlaneSum plane = interpolate_plane(y, z, s_window + i * plane_nodes);
        slope[0] += x.slope * plane.value;
        slope[1] += x.value * plane.along_y;
        slope[2] += x.value * plane.along_z;
    };
    const bool flat = work.grid.flat;
    if (flat || ORDER % 2)
        add_plane(flat ? 0 : ORDER / 2,
                  flat ? Weight{1, 0} : middle_weight<ORDER>(work.weights, t));
    if (flat)
        return;
    constexpr int UNROLLED = ORDER <= 5 ? ORDER : 1;
#pragma unroll UNROLLED
    for (int i = 0; 2 * i + 1 < ORDER; i++) {
        const auto [own, mirror] = mirrored_weights<ORDER>(work.weights, i, t);
        add_plane(i, own);
        add_plane(ORDER - 1 - i, mirror);
    }
}

/* F = q sum W field, or with a single patch E = q / 2 sum W potential. CPU twin: fc_mesh_gather.
 * Mapping: one block per chunk and one thread per particle.
 * Traffic: ORDER^3 shared loads per particle and patch, which bound it. */
template <int ORDER>
static __global__ void FC_TILED_BOUNDS(false)
    gather_value_kernel(TiledWork work, Fields fields, bool park, Results results)
{
    extern __shared__ int4 s_memory[];
    gather_own_chunks(work, [&](const Chunk &chunk) {
        const Deal deal = load_block<ORDER>(work, fields, chunk, (real *)s_memory);
        for (int round = first_round(); round < deal.rounds; round += warps_in_block()) {
            real value[3] = {};
            const Site *s_site = seated_site(deal, round);
            if (s_site) {
                const Site site = *s_site;
                const SiteWindow<ORDER> window = site_window<ORDER>(work, site);
#pragma unroll 1
                for (int p = fields.count - 1; p >= 0; p--) {
                    const real *s_patch = (const real *)s_memory + p * work.tiling.patch_nodes;
                    /* Shifting, unlike indexing by p, keeps `value` in registers. */
                    value[2] = value[1];
                    value[1] = value[0];
                    value[0] = site.charge * interpolate_value(work, window, s_patch);
                }
            }
            if (fields.count > 1) {
                to_cartesian(work.grid, *fields.d_frame, value);
                deliver_force(work, chunk, deal, s_site, value, park, results);
            } else if (s_site) {
                set_energy(results, site_index(*s_site, work.tiling.index_bits), value[0] / 2);
            }
        }
    });
}

/* F = -q sum grad(W) potential, less the self-force. CPU twin, mapping and traffic as above. */
template <int ORDER>
static __global__ void FC_TILED_BOUNDS(false)
    gather_slope_kernel(const __grid_constant__ TiledWork work, Fields fields, bool park,
                        Results results)
{
    extern __shared__ int4 s_memory[];
    __shared__ __align__(16) real s_self_energy[ORDER * ORDER * ORDER];
    gather_own_chunks(work, [&](const Chunk &chunk) {
        for (int n = (int)threadIdx.x; n < ORDER * ORDER * ORDER; n += (int)blockDim.x)
            __pipeline_memcpy_async(&s_self_energy[n], &fields.d_self_energy[n], sizeof(real));
        const Deal deal = load_block<ORDER>(work, fields, chunk, (real *)s_memory);
        for (int round = first_round(); round < deal.rounds; round += warps_in_block()) {
            real force[3] = {};
            const Site *s_site = seated_site(deal, round);
            if (s_site) {
                const Site site = *s_site;
                real slope[3] = {}, t[3];
                for (int axis = 0; axis < 3; axis++)
                    t[axis] = site_argument(site, axis, work.tiling.index_bits);
                if constexpr (ORDER > 1)
                    remove_own_slopes(s_self_energy, ORDER, t, site.charge, slope);
                add_slopes<ORDER>(work, site, (const real *)s_memory, slope);
                for (int axis = 0; axis < 3; axis++)
                    force[axis] = site.charge * force_from_slopes(*fields.d_frame, slope, axis);
            }
            deliver_force(work, chunk, deal, s_site, force, park, results);
        }
    });
}

int gather_init(const Mesh &mesh)
{
    const auto load = [&](auto kernel) {
        return context_load_kernel(mesh.context, (const void *)kernel).dynamic_bytes;
    };
    load(unsort_kernel);
    const int order = mesh.grid.order, room = load(FC_BY_ORDER(gather_value_kernel, order));
    return mesh.diff == FC_DIFF_IK ? room
                                   : std::min(room, load(FC_BY_ORDER(gather_slope_kernel, order)));
}

/* A scattered write of a force that misses the cache reads and writes a whole sector. Parking the
 * forces for unsort_kernel is then cheaper, unless a long interpolation hides those writes. */
bool parks_forces(const Mesh &mesh, int count, const Results &results)
{
    constexpr int MOST_LOADS = 256;
    if (!results.d_forces || results.d_energies) /* energies need the sites afterwards */
        return false;
    if (mesh.tuning.unsort != FC_UNSORT_AUTO)
        return mesh.tuning.unsort == FC_UNSORT_ALWAYS;
    const int dimensions = dimensions_of(mesh.grid);
    const double loads =
        pow(mesh.grid.order, dimensions) * (mesh.diff == FC_DIFF_IK ? dimensions : 1);
    const size_t bytes = (size_t)count * results.force_stride * sizeof(caller_real);
    return loads <= MOST_LOADS && bytes > (size_t)mesh.context->cache_bytes / 2;
}

void gather_tiled(const Mesh &mesh, Reading reading, int count, const Results &results)
{
    if (count == 0)
        return;
    const Context &context = *mesh.context;
    const Fields fields = fields_of(mesh, reading);
    const int order = mesh.grid.order;
    const auto kernel = reading == Reading::SLOPE ? FC_BY_ORDER(gather_slope_kernel, order)
                                                  : FC_BY_ORDER(gather_value_kernel, order);
    const bool park = parks_forces(mesh, count, results);
    launch_with(mesh.start, kernel, chunk_blocks(mesh, count),
                {mesh.tiling.gather_block, block_shared_bytes(mesh.tiling, fields.count)},
                context.stream, tiled_work(mesh), fields, park, results);
    const int batch = mesh.bins.sort.batch;
    if (park)
        unsort_kernel<<<blocks_for(count, batch), SORT_BLOCK, 3 * sizeof(real) * batch,
                        context.stream>>>(mesh.bins, count, results);
}

} // namespace FC_PRECISION
