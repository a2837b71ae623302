/* The baseline: no sort, and each node of a window is added to or read in global memory.
 * Mapping of its kernels: a team of lanes per particle, with a lane for each node along axis 2, so
 * that one memory transaction serves a row of the window. */
#include <algorithm>

#include "gpu/mesh/kernels.cuh"
#include "gpu/mesh/self_force.cuh"
#include "gpu/reduce.cuh"

namespace FC_PRECISION
{

FC_INLINE static constexpr int team_size(int order)
{
    return order <= 2 ? order : round_up(order, 4);
}

/* A particle's window along one axis. */
template <int ORDER>
struct Stencil {
    int offset[ORDER]; /* of each node in the mesh */
    Weights<ORDER> weights;
    real t;
};

/* A lane's share of a window: every node along x and y, at one node along z. */
template <int ORDER>
struct Share {
    int row; /* of the results */
    int member;
    Particle particle;
    int planes; /* along x; none if the lane has nothing to do */
    Stencil<ORDER> x, y;
    Stencil<1> z;
};

template <int ORDER>
static __device__ __forceinline__ Stencil<ORDER>
stencil_of(const Grid &grid, const WeightTable &weights, const Frame &frame,
           const Particle &particle, int axis)
{
    if (axis == 0 && grid.flat)
        return {{0}, {{1}, {0}}, 0};
    const int pitch = (axis < 1 ? grid.size[1] : 1) * (axis < 2 ? grid.size[2] : 1);
    const double coordinate = window_coordinate(grid, frame, axis, particle.position);
    const real t = (real)(coordinate - floor(coordinate) - 0.5);
    Stencil<ORDER> stencil = {{}, window_weights<ORDER>(weights, t), t};
    for (int n = 0, node = (int)coordinate; n < ORDER; n++, node++) {
        node = node < grid.size[axis] ? node : 0;
        stencil.offset[n] = node * pitch;
    }
    return stencil;
}

template <int ORDER>
static __device__ __forceinline__ Share<ORDER>
share_of(const Grid &grid, const WeightTable &weights, const Frame &frame,
         const Particles &particles)
{
    constexpr int TEAM = team_size(ORDER);
    Share<ORDER> share = {};
    share.row = (int)(blockIdx.x * (PLAIN_BLOCK / TEAM) + threadIdx.x / TEAM);
    share.member = (int)(threadIdx.x % TEAM);
    if (share.row < particles.count)
        share.particle = load_particle(particles, share.row);
    if (share.particle.charge != 0 && share.member < ORDER)
        share.planes = grid.flat ? 1 : ORDER;
    share.x = stencil_of<ORDER>(grid, weights, frame, share.particle, 0);
    share.y = stencil_of<ORDER>(grid, weights, frame, share.particle, 1);
    const Stencil<ORDER> z = stencil_of<ORDER>(grid, weights, frame, share.particle, 2);
#pragma unroll
    for (int k = 0; k < ORDER; k++) /* selecting, unlike indexing, keeps z in registers */
        if (k == 0 || k == share.member)
            share.z = {{z.offset[k]}, {{z.weights.value[k]}, {z.weights.slope[k]}}, z.t};
    return share;
}

static __global__ void measure_particles_kernel(Particles particles, real per_charge,
                                                Extent *d_extent)
{
    const int i = thread_index();
    raise_maximum(&d_extent->largest_term,
                  i < particles.count ? per_charge * fabs(load_particle(particles, i).charge) : 0);
    if (i == 0)
        d_extent->most_contributors = particles.count;
}

/* density(node) += q W(node - u). CPU twin: fc_mesh_spread. Traffic: ORDER^3 atomics a particle. */
template <int ORDER>
static __global__ void spread_atomic_kernel(Grid grid, WeightTable weights,
                                            const Frame *__restrict__ d_frame, Particles particles,
                                            real *d_nodes, unsigned long long *d_fixed,
                                            const Extent *d_extent)
{
    const Share<ORDER> s = share_of<ORDER>(grid, weights, *d_frame, particles);
    const size_t start = (size_t)s.particle.type * grid.nodes + s.z.offset[0];
    const real weight = s.particle.charge * s.z.weights.value[0];
    const double units = d_fixed ? ldexp(1.0, fixed_exponent(*d_extent)) : 0;
#pragma unroll
    for (int i = 0; i < ORDER; i++)
        for (int j = 0; j < ORDER && i < s.planes; j++) {
            const size_t node = start + (s.x.offset[i] + s.y.offset[j]);
            const real term = weight * s.x.weights.value[i] * s.y.weights.value[j];
            if (d_fixed)
                atomicAdd(d_fixed + node, (unsigned long long)llrint(term * units));
            else
                atomicAdd(d_nodes + node, term);
        }
}

/* The whole warp calls this, and each lane gets its team's sums. */
template <int ORDER>
static __device__ __forceinline__ Sample interpolate(const Share<ORDER> &s, const real *d_mesh)
{
    const Weights<ORDER> &x = s.x.weights, &y = s.y.weights;
    Sample sample = {};
#pragma unroll
    for (int i = 0; i < ORDER; i++)
        for (int j = 0; j < ORDER; j++) {
            const real node =
                i < s.planes ? __ldg(d_mesh + (s.x.offset[i] + s.y.offset[j] + s.z.offset[0])) : 0;
            sample.value += x.value[i] * y.value[j] * node;
            sample.slope[0] += x.slope[i] * y.value[j] * node;
            sample.slope[1] += x.value[i] * y.slope[j] * node;
        }
    constexpr int TEAM = team_size(ORDER);
    const real z = s.z.weights.value[0];
    return {lane_sum(sample.value * z, TEAM),
            {lane_sum(sample.slope[0] * z, TEAM), lane_sum(sample.slope[1] * z, TEAM),
             lane_sum(sample.value * s.z.weights.slope[0], TEAM)}};
}

template <int ORDER>
static __device__ __forceinline__ void write_force(const Share<ORDER> &s, int count,
                                                   const Results &results, const real field[3])
{
#pragma unroll
    for (int axis = 0; axis < 3; axis++)
        if (s.row < count && s.member == axis % team_size(ORDER))
            put_force(results, s.row, axis, s.particle.charge * field[axis]);
}

/* F = q sum W field, or with one field to a channel E = q / 2 sum W potential.
 * CPU twin: fc_mesh_gather. Traffic: ORDER^3 cached loads per particle and field. */
template <int ORDER>
static __global__ void direct_value_kernel(Grid grid, WeightTable weights, Fields fields,
                                           Particles particles, Results results)
{
    const Share<ORDER> s = share_of<ORDER>(grid, weights, *fields.d_frame, particles);
    const real *d_channel = fields.d_nodes + (size_t)s.particle.type * fields.count * grid.nodes;
    real value[3] = {interpolate(s, d_channel).value};
    if (fields.count == 1) {
        if (s.row < particles.count && s.member == 0)
            set_energy(results, s.row, s.particle.charge * value[0] / 2);
        return;
    }
    value[1] = interpolate(s, d_channel + grid.nodes).value;
    if (!grid.flat)
        value[2] = interpolate(s, d_channel + 2 * (size_t)grid.nodes).value;
    to_cartesian(grid, *fields.d_frame, value);
    write_force(s, particles.count, results, value);
}

/* F = -q sum grad(W) potential, less the self-force. CPU twin and traffic as above. */
template <int ORDER>
static __global__ void direct_slope_kernel(Grid grid, WeightTable weights, Fields fields,
                                           Particles particles, Results results)
{
    const Share<ORDER> s = share_of<ORDER>(grid, weights, *fields.d_frame, particles);
    Sample sample = interpolate(s, fields.d_nodes + (size_t)s.particle.type * grid.nodes);
    const real t[3] = {s.x.t, s.y.t, s.z.t};
    if constexpr (ORDER > 1)
        remove_own_slopes(fields.d_self_energy, ORDER, t, s.particle.charge, sample.slope);
    real field[3];
    for (int axis = 0; axis < 3; axis++)
        field[axis] = force_from_slopes(*fields.d_frame, sample.slope, axis);
    write_force(s, particles.count, results, field);
}

/* Up to so many rows of windows, the atomics take less time than a sort, even in a clump. A node's
 * sum rounds once for each particle, so it takes doubles: 2^15 roundings stay under 4e-12. */
bool baseline_suits(const Mesh &mesh)
{
    constexpr int MOST_ROWS = 300000, MOST_PARTICLES = 1 << 15;
    return !FC_SINGLE_BUILD &&
           mesh.context->capacity <=
               std::min(MOST_ROWS / (mesh.grid.order * mesh.grid.order), MOST_PARTICLES);
}

static int team_blocks(const Mesh &mesh, const Particles &particles)
{
    return blocks_for((int64_t)particles.count * team_size(mesh.grid.order));
}

void spread_atomic(const Mesh &mesh, const Particles &particles)
{
    cudaStream_t stream = mesh.context->stream;
    cudaMemsetAsync(density_memory(mesh), 0, density_bytes(mesh), stream);
    if (mesh.d_fixed)
        measure_particles_kernel<<<blocks_for(particles.count), PLAIN_BLOCK, 0, stream>>>(
            particles, term_per_charge(mesh), mesh.d_extent);
    const auto kernel = FC_BY_ORDER(spread_atomic_kernel, mesh.grid.order);
    kernel<<<team_blocks(mesh, particles), PLAIN_BLOCK, 0, stream>>>(
        mesh.grid, mesh.weights, mesh.d_frame, particles, mesh.d_nodes, mesh.d_fixed,
        mesh.d_extent);
}

void gather_direct(const Mesh &mesh, Reading reading, const Particles &particles,
                   const Results &results)
{
    const int order = mesh.grid.order;
    const auto kernel = reading == Reading::SLOPE ? FC_BY_ORDER(direct_slope_kernel, order)
                                                  : FC_BY_ORDER(direct_value_kernel, order);
    kernel<<<team_blocks(mesh, particles), PLAIN_BLOCK, 0, mesh.context->stream>>>(
        mesh.grid, mesh.weights, fields_of(mesh, reading), particles, results);
}

} // namespace FC_PRECISION
