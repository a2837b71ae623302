/* The plain way: no binning, one thread per particle, and every node of its window touched in
 * global memory. It is the yardstick for the tiled kernels, and beats them when a window has few
 * nodes. */
#include "gpu/mesh/kernels.cuh"
#include "gpu/mesh/self_force.cuh"
#include "gpu/reduce.cuh"

namespace FC_PRECISION
{

/* As a template's ORDER: the order is known only at run time. */
constexpr int ANY_ORDER = 0;

struct Geometry {
    Grid grid;
    const Frame *d_frame;
    Pieces pieces;
};

/* A particle's window along one axis. */
template <int ORDER>
struct Stencil {
    static constexpr int MOST = ORDER == ANY_ORDER ? FC_MAX_ORDER : ORDER;
    int length;
    int offset[MOST]; /* of each node in the mesh */
    real value[MOST], slope[MOST];
    real t;
};

template <int ORDER>
static __device__ __forceinline__ Stencil<ORDER> stencil_of(const Geometry &geometry,
                                                            const Particle &particle, int axis)
{
    const Grid &grid = geometry.grid;
    if (axis == 0 && grid.flat)
        return {1, {0}, {1}, {0}, 0};
    const int order = ORDER == ANY_ORDER ? grid.order : ORDER;
    const int pitch = (axis < 1 ? grid.size[1] : 1) * (axis < 2 ? grid.size[2] : 1);
    const double coordinate = window_coordinate(grid, *geometry.d_frame, axis, particle.position);
    Stencil<ORDER> stencil = {order, {}, {}, {}, (real)(coordinate - floor(coordinate) - 0.5)};
    constexpr Pieces KNOWN = window_pieces(ORDER);
    const Pieces &pieces = ORDER == ANY_ORDER ? geometry.pieces : KNOWN;
    for (int n = 0, node = (int)coordinate; n < order; n++, node++) {
        node = node < grid.size[axis] ? node : 0;
        stencil.offset[n] = node * pitch;
        stencil.value[n] = piece_value(pieces, order, n, stencil.t);
        stencil.slope[n] = piece_slope(pieces, order, n, stencil.t);
    }
    return stencil;
}

/* Visits the nodes (i, j, k) of stencils x, y and z. The bound MOST lets the loop unroll. */
#define FC_FOR_WINDOW(x, y, z)                                                                     \
    for (int i = 0; i < (x).MOST; i++)                                                             \
        for (int j = 0; j < (y).length && i < (x).length; j++)                                     \
            for (int k = 0; k < (z).length; k++)

static __global__ void measure_particles_kernel(Particles particles, Extent *d_extent)
{
    const int i = thread_index();
    raise_maximum(&d_extent->largest_charge,
                  i < particles.count ? fabs(load_particle(particles, i).charge) : 0);
    if (i == 0)
        d_extent->most_contributors = particles.count;
}

template <int ORDER>
static __global__ void spread_atomic_kernel(const __grid_constant__ Geometry geometry,
                                            Particles particles, real *d_nodes,
                                            unsigned long long *d_fixed, const Extent *d_extent)
{
    const int index = thread_index();
    const Particle particle =
        index < particles.count ? load_particle(particles, index) : Particle{};
    if (particle.charge == 0)
        return;
    const Stencil<ORDER> x = stencil_of<ORDER>(geometry, particle, 0),
                         y = stencil_of<ORDER>(geometry, particle, 1),
                         z = stencil_of<ORDER>(geometry, particle, 2);
    const size_t channel_start = (size_t)particle.type * geometry.grid.nodes;
    const double units = d_fixed ? ldexp(1.0, fixed_exponent(*d_extent)) : 0;
    FC_FOR_WINDOW (x, y, z) {
        const size_t node = channel_start + (x.offset[i] + y.offset[j] + z.offset[k]);
        const real term = particle.charge * x.value[i] * y.value[j] * z.value[k];
        if (d_fixed)
            atomicAdd(d_fixed + node, (unsigned long long)llrint(term * units));
        else
            atomicAdd(d_nodes + node, term);
    }
}

template <int ORDER>
static __device__ __forceinline__ void add_slopes(const Stencil<ORDER> &x, const Stencil<ORDER> &y,
                                                  const Stencil<ORDER> &z, const real *d_potential,
                                                  real sum[3])
{
    FC_FOR_WINDOW (x, y, z) {
        const real node = d_potential[x.offset[i] + y.offset[j] + z.offset[k]];
        sum[0] += x.slope[i] * y.value[j] * z.value[k] * node;
        sum[1] += x.value[i] * y.slope[j] * z.value[k] * node;
        sum[2] += x.value[i] * y.value[j] * z.slope[k] * node;
    }
}

template <int ORDER>
static __device__ __forceinline__ void add_fields(const Stencil<ORDER> &x, const Stencil<ORDER> &y,
                                                  const Stencil<ORDER> &z, const real *d_fields,
                                                  int fields, size_t nodes, real sum[3])
{
    FC_FOR_WINDOW (x, y, z) {
        const real *d_node = d_fields + (x.offset[i] + y.offset[j] + z.offset[k]);
        for (int f = 0; f < 3; f++)
            if (f < fields)
                sum[f] += x.value[i] * y.value[j] * z.value[k] * d_node[f * nodes];
    }
}

template <int ORDER>
static __global__ void gather_direct_kernel(const __grid_constant__ Geometry geometry,
                                            Reading reading, const real *__restrict__ d_nodes,
                                            const real *__restrict__ d_self_energy,
                                            Particles particles, Results results)
{
    const int index = thread_index();
    if (index >= particles.count)
        return;
    const Grid &grid = geometry.grid;
    const Particle particle = load_particle(particles, index);
    const Stencil<ORDER> x = stencil_of<ORDER>(geometry, particle, 0),
                         y = stencil_of<ORDER>(geometry, particle, 1),
                         z = stencil_of<ORDER>(geometry, particle, 2);
    const int fields = reading == Reading::FIELD ? dimensions_of(grid) : 1;
    const real *d_channel = d_nodes + (size_t)particle.type * fields * grid.nodes;

    real sum[3] = {};
    if (particle.charge != 0 && reading == Reading::SLOPE) {
        real slope[3] = {};
        add_slopes(x, y, z, d_channel, slope);
        const real t[3] = {x.t, y.t, z.t};
        remove_own_slopes(d_self_energy, z.length, t, particle.charge, slope);
        for (int axis = 0; axis < 3; axis++)
            sum[axis] = force_from_slopes(*geometry.d_frame, slope, axis);
    } else if (particle.charge != 0) {
        add_fields(x, y, z, d_channel, fields, grid.nodes, sum);
    }

    if (reading == Reading::POTENTIAL) {
        set_energy(results, index, particle.charge * sum[0] / 2);
        return;
    }
    if (reading == Reading::FIELD)
        to_cartesian(grid, *geometry.d_frame, sum);
    for (int axis = 0; axis < 3; axis++)
        put_force(results, index, axis, particle.charge * sum[axis]);
}

static Geometry geometry_of(const Mesh &mesh)
{
    return {mesh.grid, mesh.d_frame, window_pieces(mesh.grid.order)};
}

/* Only the orders at which these kernels can win have their own instance. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a template name cannot be in parentheses. */
#define FC_BY_LOW_ORDER(kernel, order)                                                             \
    ((order) == 1   ? kernel<1>                                                                    \
     : (order) == 2 ? kernel<2>                                                                    \
     : (order) == 3 ? kernel<3>                                                                    \
                    : kernel<ANY_ORDER>)
/* NOLINTEND(bugprone-macro-parentheses) */

void spread_atomic(const Mesh &mesh, const Particles &particles)
{
    cudaStream_t stream = mesh.context->stream;
    const int blocks = blocks_for(particles.count);
    cudaMemsetAsync(density_memory(mesh), 0, density_bytes(mesh), stream);
    if (mesh.d_fixed)
        measure_particles_kernel<<<blocks, PLAIN_BLOCK, 0, stream>>>(particles, mesh.d_extent);
    const auto kernel = FC_BY_LOW_ORDER(spread_atomic_kernel, mesh.grid.order);
    kernel<<<blocks, PLAIN_BLOCK, 0, stream>>>(geometry_of(mesh), particles, mesh.d_nodes,
                                               mesh.d_fixed, mesh.d_extent);
}

void gather_direct(const Mesh &mesh, Reading reading, const Particles &particles,
                   const Results &results)
{
    const auto kernel = FC_BY_LOW_ORDER(gather_direct_kernel, mesh.grid.order);
    kernel<<<blocks_for(particles.count), PLAIN_BLOCK, 0, mesh.context->stream>>>(
        geometry_of(mesh), reading, mesh.d_nodes, mesh.d_self_energy, particles, results);
}

} // namespace FC_PRECISION
