/* The plain way, kept as the yardstick for the tiled kernels: no binning, one thread per particle,
 * and every node of its window touched in global memory. */
#include "gpu/mesh/kernels.cuh"
#include "gpu/mesh/self_force.cuh"
#include "gpu/reduce.cuh"

namespace FC_PRECISION
{

struct Geometry {
    Grid grid;
    const Frame *d_frame;
    Pieces pieces;
};

struct Stencil {
    int length;
    int node[FC_MAX_ORDER];
    real value[FC_MAX_ORDER], slope[FC_MAX_ORDER];
    real t;
};

static __device__ Stencil stencil_of(const Geometry &geometry, const Particle &particle, int axis)
{
    const Grid &grid = geometry.grid;
    if (axis == 0 && grid.flat)
        return {1, {0}, {1}, {0}, 0};
    const double coordinate = window_coordinate(grid, *geometry.d_frame, axis, particle.position);
    Stencil stencil = {grid.order, {}, {}, {}, (real)(coordinate - floor(coordinate) - 0.5)};
    for (int n = 0; n < grid.order; n++) {
        stencil.node[n] = wrap_node((int)coordinate + n, grid.size[axis]);
        stencil.value[n] = piece_value(geometry.pieces, grid.order, n, stencil.t);
        stencil.slope[n] = piece_slope(geometry.pieces, grid.order, n, stencil.t);
    }
    return stencil;
}

static __device__ int node_at(const Grid &grid, int i, int j, int k)
{
    return (i * grid.size[1] + j) * grid.size[2] + k;
}

static __global__ void measure_particles_kernel(Particles particles, Extent *d_extent)
{
    const int i = thread_index();
    raise_maximum(&d_extent->largest_charge,
                  i < particles.count ? fabs(load_particle(particles, i).charge) : 0);
    if (i == 0)
        d_extent->most_contributors = particles.count;
}

static __global__ void spread_atomic_kernel(Geometry geometry, Particles particles, real *d_nodes,
                                            unsigned long long *d_fixed, const Extent *d_extent)
{
    const int index = thread_index();
    const Particle particle =
        index < particles.count ? load_particle(particles, index) : Particle{};
    if (particle.charge == 0)
        return;
    const Grid &grid = geometry.grid;
    const Stencil x = stencil_of(geometry, particle, 0), y = stencil_of(geometry, particle, 1),
                  z = stencil_of(geometry, particle, 2);
    const double units = d_fixed ? ldexp(1.0, fixed_exponent(*d_extent)) : 0;
    for (int i = 0; i < x.length; i++)
        for (int j = 0; j < y.length; j++)
            for (int k = 0; k < z.length; k++) {
                const size_t node = (size_t)particle.type * grid.nodes +
                                    node_at(grid, x.node[i], y.node[j], z.node[k]);
                const real term = particle.charge * x.value[i] * y.value[j] * z.value[k];
                if (d_fixed)
                    atomicAdd(d_fixed + node, (unsigned long long)llrint(term * units));
                else
                    atomicAdd(d_nodes + node, term);
            }
}

static __device__ void add_slopes(const Grid &grid, const Stencil &x, const Stencil &y,
                                  const Stencil &z, const real *d_potential, real sum[3])
{
    for (int i = 0; i < x.length; i++)
        for (int j = 0; j < y.length; j++)
            for (int k = 0; k < z.length; k++) {
                const real node = d_potential[node_at(grid, x.node[i], y.node[j], z.node[k])];
                sum[0] += x.slope[i] * y.value[j] * z.value[k] * node;
                sum[1] += x.value[i] * y.slope[j] * z.value[k] * node;
                sum[2] += x.value[i] * y.value[j] * z.slope[k] * node;
            }
}

static __device__ void add_fields(const Grid &grid, const Stencil &x, const Stencil &y,
                                  const Stencil &z, const real *d_fields, int fields, real sum[3])
{
    for (int i = 0; i < x.length; i++)
        for (int j = 0; j < y.length; j++)
            for (int k = 0; k < z.length; k++) {
                const real *d_node = d_fields + node_at(grid, x.node[i], y.node[j], z.node[k]);
                for (int f = 0; f < 3; f++)
                    if (f < fields)
                        sum[f] +=
                            x.value[i] * y.value[j] * z.value[k] * d_node[(size_t)f * grid.nodes];
            }
}

static __global__ void gather_direct_kernel(Geometry geometry, Reading reading,
                                            const real *__restrict__ d_nodes,
                                            const real *__restrict__ d_self_energy,
                                            Particles particles, Results results)
{
    const int index = thread_index();
    if (index >= particles.count)
        return;
    const Grid &grid = geometry.grid;
    const Particle particle = load_particle(particles, index);
    const Stencil x = stencil_of(geometry, particle, 0), y = stencil_of(geometry, particle, 1),
                  z = stencil_of(geometry, particle, 2);
    const int fields = reading == Reading::FIELD ? dimensions_of(grid) : 1;
    const real *d_channel = d_nodes + (size_t)particle.type * fields * grid.nodes;

    real sum[3] = {};
    if (particle.charge != 0 && reading == Reading::SLOPE)
        add_slopes(grid, x, y, z, d_channel, sum);
    else if (particle.charge != 0)
        add_fields(grid, x, y, z, d_channel, fields, sum);

    if (reading == Reading::POTENTIAL) {
        set_energy(results, index, particle.charge * sum[0] / 2);
        return;
    }
    const real t[3] = {x.t, y.t, z.t};
    if (reading == Reading::SLOPE)
        remove_own_slopes(d_self_energy, grid.order, t, particle.charge, sum);
    for (int axis = 0; axis < 3; axis++) {
        const real field =
            reading == Reading::SLOPE ? force_from_slopes(*geometry.d_frame, sum, axis) : sum[axis];
        put_force(results, index, axis, particle.charge * field);
    }
}

static Geometry geometry_of(const Mesh &mesh)
{
    return {mesh.grid, mesh.d_frame, window_pieces(mesh.grid.order)};
}

void spread_atomic(const Mesh &mesh, const Particles &particles)
{
    cudaStream_t stream = mesh.context->stream;
    const int blocks = blocks_for(particles.count);
    cudaMemsetAsync(density_memory(mesh), 0, density_bytes(mesh), stream);
    if (mesh.d_fixed)
        measure_particles_kernel<<<blocks, PLAIN_BLOCK, 0, stream>>>(particles, mesh.d_extent);
    spread_atomic_kernel<<<blocks, PLAIN_BLOCK, 0, stream>>>(
        geometry_of(mesh), particles, mesh.d_nodes, mesh.d_fixed, mesh.d_extent);
}

void gather_direct(const Mesh &mesh, Reading reading, const Particles &particles,
                   const Results &results)
{
    gather_direct_kernel<<<blocks_for(particles.count), PLAIN_BLOCK, 0, mesh.context->stream>>>(
        geometry_of(mesh), reading, mesh.d_nodes, mesh.d_self_energy, particles, results);
}

} // namespace FC_PRECISION
