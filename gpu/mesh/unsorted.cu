/* Spreading and gathering for small systems, where a sort would take longer than either. They work
 * on strips in global memory, which stay in the cache.
 * Mapping of its kernels: a team of lanes per particle, with a lane for each node along axis 1. */
#include "gpu/mesh/kernels.cuh"
#include "gpu/mesh/self_force.cuh"
#include "gpu/reduce.cuh"

namespace FC_PRECISION
{

constexpr int UNSORTED_BLOCK = 128, TEAM = STRIP;

/* Gathering blocks on a multiprocessor: enough that most can wait beside the last transform's.
 * An sm_75 has threads for only eight. */
#if __CUDA_ARCH__ >= 800
constexpr int GATHERING_BLOCKS = 10;
#else
constexpr int GATHERING_BLOCKS = 8;
#endif

/* A lane's part of a window: every node along x and z, at one node along y. */
template <int ORDER>
struct WindowSlice {
    int row; /* of the results */
    int member;
    Particle particle;
    bool has_nodes;
    int plane[ORDER], in_plane; /* where its strips are */
    real t[3];
    Weights<ORDER> x, z;
    Weights<1> y;
};

/* Each of a team's first three lanes finds one coordinate, which takes arithmetic in double. */
template <int ORDER>
static __device__ __forceinline__ WindowSlice<ORDER>
slice_of(const Grid &grid, const WeightTable &weights, const Frame &frame,
         const Particles &particles)
{
    WindowSlice<ORDER> s = {};
    s.row = thread_index() / TEAM;
    s.member = (int)(threadIdx.x % TEAM);
    const int i = min(s.row, particles.count - 1);
    const Particle fetched = fetch_particle(particles, i);
    const int own_axis = min(s.member, 2);
    /* A particle that is not finite has the coordinate 0. */
    const double coordinate = window_coordinate(grid, frame, own_axis, fetched.position);
    const int own_first = (int)coordinate;
    const real own_t = (real)(coordinate - own_first - 0.5);
    s.particle = validated(particles, i, fetched);
    s.has_nodes = s.row < particles.count && s.particle.charge != 0 && s.member < ORDER;

    int first[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = __shfl_sync(ALL_LANES, own_first, axis, TEAM);
        s.t[axis] = __shfl_sync(ALL_LANES, own_t, axis, TEAM);
    }
    for (int n = 0, x = first[0]; n < ORDER; n++, x = x + 1 < grid.size[0] ? x + 1 : 0)
        s.plane[n] = x;
    s.in_plane = first[2] * grid.size[1] + wrap_node(first[1] + s.member, grid.size[1]);
    s.x = window_weights<ORDER>(weights, s.t[0]);
    s.z = window_weights<ORDER>(weights, s.t[2]);
    const Weights<ORDER> y = window_weights<ORDER>(weights, s.t[1]);
#pragma unroll
    for (int j = 0; j < ORDER; j++) /* selecting, unlike indexing, keeps y in registers */
        if (j == s.member)
            s.y = {{y.value[j]}, {y.slope[j]}};
    return s;
}

/* Returns the strip as it was. An atomic whose result goes unused costs less. */
static __device__ __forceinline__ Strip add_to_strip(Strip *d_strip, const Strip &terms)
{
    const real *term = terms.node;
#if FC_SINGLE_BUILD && __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12010 /* has atomics on float4 */
    const float4 old = atomicAdd((float4 *)d_strip, {term[0], term[1], term[2], term[3]});
    return {{old.x, old.y, old.z, old.w}};
#else
    Strip old;
    for (int k = 0; k < STRIP; k++)
        old.node[k] = atomicAdd(&d_strip->node[k], term[k]);
    return old;
#endif
}

/* Whether a sum is so large that it rounds a particle's terms more than a tile's fixed point does.
 */
static __device__ __forceinline__ bool dwarfs(const Strip &sums, real charge)
{
    real largest = 0;
    for (const real sum : sums.node)
        largest = fmax(largest, fabs(sum));
    return largest > 4 * fabs(charge);
}

/* What rounding takes from old + terms, by Knuth's two-sum. */
static __device__ __forceinline__ Strip rounding_errors(const Strip &old, const Strip &terms)
{
    Strip errors;
    for (int k = 0; k < STRIP; k++) {
        const real sum = old.node[k] + terms.node[k], added = sum - old.node[k];
        errors.node[k] = (old.node[k] - (sum - added)) + (terms.node[k] - added);
    }
    return errors;
}

/* Never fused into an addition, so that rounding_errors sees the term that the atomic added. */
static __device__ __forceinline__ real rounded_product(real a, real b)
{
#if FC_SINGLE_BUILD
    return __fmul_rn(a, b);
#else
    return __dmul_rn(a, b);
#endif
}

/* density(node) += q W(node - u). CPU twin: fc_mesh_spread.
 * Traffic: ORDER^2 atomics on a strip for each particle, which bound it. A lane's middle strip goes
 * first. If its sums are large, as in a crowd, the lane also adds up what each atomic rounds away.
 */
template <int ORDER>
static __global__ void __launch_bounds__(UNSORTED_BLOCK)
    spread_strips_kernel(const __grid_constant__ Grid grid, WeightTable weights,
                         const Frame *__restrict__ d_frame, Particles particles,
                         DensityStrips density)
{
    let_next_kernel_start();
    const WindowSlice<ORDER> s = slice_of<ORDER>(grid, weights, *d_frame, particles);
    if (!s.has_nodes)
        return;
    const real weight = s.particle.charge * s.y.value[0];
    bool is_crowded = false;
#pragma unroll
    for (int n = 0; n < ORDER; n++) {
        const int i = (n + ORDER / 2) % ORDER, plane = s.particle.type * grid.size[0] + s.plane[i];
        const int offset = plane * grid.size[1] * grid.size[2] + s.in_plane;
        Strip terms = {};
        for (int k = 0; k < ORDER; k++)
            terms.node[k] = rounded_product(weight * s.x.value[i], s.z.value[k]);
        if (n > 0 && !is_crowded) {
            add_to_strip(density.d_sums + offset, terms);
            continue;
        }
        const Strip old = add_to_strip(density.d_sums + offset, terms);
        is_crowded = n > 0 || dwarfs(old, s.particle.charge);
        if (is_crowded) {
            add_to_strip(density.d_errors + offset, rounding_errors(old, terms));
            density.d_has_errors[plane] = 1;
        }
    }
}

/* The lane's part of the sums over the window. */
template <int ORDER>
static __device__ __forceinline__ Sample interpolate(const Grid &grid, const WindowSlice<ORDER> &s,
                                                     const Strip *d_mesh)
{
    Strip strips[ORDER];
    for (int i = 0; i < ORDER; i++)
        strips[i] = d_mesh[s.plane[i] * grid.size[1] * grid.size[2] + s.in_plane];
    Sample sample = {};
#pragma unroll
    for (int i = 0; i < ORDER; i++) {
        const Strip &strip = strips[i];
        real row = 0, row_z = 0;
        for (int k = 0; k < ORDER; k++) {
            row += s.z.value[k] * strip.node[k];
            row_z += s.z.slope[k] * strip.node[k];
        }
        sample.value += s.x.value[i] * row;
        sample.slope[0] += s.x.slope[i] * row;
        sample.slope[2] += s.x.value[i] * row_z;
    }
    const real y = s.y.value[0];
    return {sample.value * y,
            {sample.slope[0] * y, sample.value * s.y.slope[0], sample.slope[2] * y}};
}

/* F = q sum W field, or with one field to a channel E = q / 2 sum W potential.
 * CPU twin: fc_mesh_gather. Traffic: as many cached loads for each field as the spreading has
 * atomics. The weights are found while the transform ends. */
template <int ORDER>
static __global__ void __launch_bounds__(UNSORTED_BLOCK, GATHERING_BLOCKS)
    strips_value_kernel(const __grid_constant__ Grid grid, WeightTable weights, Fields fields,
                        const Strip *d_strips, Particles particles, Results results)
{
    const WindowSlice<ORDER> s = slice_of<ORDER>(grid, weights, *fields.d_frame, particles);
    const Strip *d_channel = d_strips + s.particle.type * fields.count * grid.nodes;
    await_previous_kernel();
    real value = 0; /* of field `member` */
#pragma unroll
    for (int p = 0; p < 3; p++)
        if (p < fields.count) {
            const real sum = lane_sum(interpolate(grid, s, d_channel + p * grid.nodes).value, TEAM);
            value = p == s.member ? s.particle.charge * sum : value;
        }
    if (s.row >= particles.count || s.member >= fields.count)
        return;
    if (fields.count == 1)
        set_energy(results, s.row, value / 2);
    else
        put_force(results, s.row, s.member, value);
}

/* F = -q sum grad(W) potential, less the self-force. CPU twin and traffic as above. */
template <int ORDER>
static __global__ void __launch_bounds__(UNSORTED_BLOCK, GATHERING_BLOCKS)
    strips_slope_kernel(const __grid_constant__ Grid grid, WeightTable weights, Fields fields,
                        const Strip *d_strips, Particles particles, Results results)
{
    const WindowSlice<ORDER> s = slice_of<ORDER>(grid, weights, *fields.d_frame, particles);
    real slope[3] = {};
    if constexpr (ORDER > 1)
        remove_own_terms((const real *)__builtin_assume_aligned(fields.d_self_energy, 16), ORDER,
                         min(s.member, ORDER - 1), s.t, s.has_nodes ? s.particle.charge : 0, slope);
    real per_slope[3]; /* the force along axis `member` */
    for (int axis = 0; axis < 3; axis++)
        per_slope[axis] = -s.particle.charge * fields.d_frame->gradient[axis][min(s.member, 2)];
    await_previous_kernel();
    const Sample sample = interpolate(grid, s, d_strips + s.particle.type * grid.nodes);
    real force = 0;
    for (int axis = 0; axis < 3; axis++)
        force += per_slope[axis] * lane_sum(slope[axis] + sample.slope[axis], TEAM);
    if (s.row < particles.count && s.member < 3)
        put_force(results, s.row, s.member, force);
}

/* Past these sizes a sort pays, or the transforms take too long over four times the nodes.
 * Kernels that can start early were compiled for a card that adds a whole strip at once. */
bool strips_suit(const Mesh &mesh)
{
    constexpr int MOST_PARTICLES = 75000, MOST_NODES = 400000;
    constexpr bool HAS_WIDE_ATOMICS = FC_SINGLE_BUILD && CUDART_VERSION >= 12010;
    const Grid &grid = mesh.grid;
    return HAS_WIDE_ATOMICS && mesh.context->starts_early && mesh.fft.is_fused &&
           grid.order <= STRIP && mesh.context->capacity <= MOST_PARTICLES &&
           (int64_t)grid.channels * grid.nodes <= MOST_NODES;
}

void strips_init(Mesh *mesh, int fields)
{
    Context *context = mesh->context;
    const Grid &grid = mesh->grid;
    const size_t nodes = (size_t)grid.channels * grid.nodes;
    mesh->density_strips = {FC_ALLOC(context, Strip, nodes), FC_ALLOC(context, Strip, nodes),
                            FC_ALLOC(context, int, (size_t)grid.channels *grid.size[0])};
    mesh->d_field_strips = FC_ALLOC(context, Strip, fields * nodes);
}

/* As FC_BY_ORDER, for the orders that a strip holds. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a template name cannot be in parentheses. */
#define FC_BY_LOW_ORDER(kernel, order)                                                             \
    ((order) == 1 ? kernel<1> : (order) == 2 ? kernel<2> : (order) == 3 ? kernel<3> : kernel<STRIP>)
/* NOLINTEND(bugprone-macro-parentheses) */

static int unsorted_blocks(const Particles &particles)
{
    return blocks_for((int64_t)particles.count * TEAM, UNSORTED_BLOCK);
}

void spread_strips(const Mesh &mesh, const Particles &particles)
{
    if (particles.count == 0)
        return;
    const auto kernel = FC_BY_LOW_ORDER(spread_strips_kernel, mesh.grid.order);
    kernel<<<unsorted_blocks(particles), UNSORTED_BLOCK, 0, mesh.context->stream>>>(
        mesh.grid, mesh.weights, mesh.d_frame, particles, mesh.density_strips);
}

void gather_strips(const Mesh &mesh, Reading reading, const Particles &particles,
                   const Results &results)
{
    if (particles.count == 0)
        return;
    const int order = mesh.grid.order;
    const auto kernel = reading == Reading::SLOPE ? FC_BY_LOW_ORDER(strips_slope_kernel, order)
                                                  : FC_BY_LOW_ORDER(strips_value_kernel, order);
    launch_with(mesh.start, kernel, unsorted_blocks(particles), {UNSORTED_BLOCK, 0},
                mesh.context->stream, mesh.grid, mesh.weights, fields_of(mesh, reading),
                (const Strip *)mesh.d_field_strips, particles, results);
}

} // namespace FC_PRECISION
