/* What SCF and the direct sum share: the particles as masses, and the rows of results. */
#pragma once

#include "gpu/particles.cuh"
#include "gpu/reduce.cuh"

namespace FC_PRECISION
{

/* A Particle's charge is its mass. */
inline Particles bodies_of(const fc_input *in, const Context &context)
{
    Particles bodies = particles_of(in, context);
    bodies.d_charges = (const real *)in->masses;
    bodies.charge_stride = in->mass_stride;
    return bodies;
}

/* Like fetch_particle, but the compiler can see that there are no types. */
__device__ __forceinline__ Particle fetch_body(Particles bodies, int i)
{
    bodies.d_types = nullptr;
    return fetch_particle(bodies, i);
}

struct Field {
    real potential, acceleration[3];
};

enum { TOTAL_ENERGY = 9, TOTALS }; /* after the virial */

/* Each warp of a launch keeps its own totals until sum_totals adds them up. */
struct WarpTotals {
    double sums[TOTALS];
};

struct Rows {
    Particles bodies; /* target_count is the number of rows */
    Results results;
    real *d_potential;
    WarpTotals *d_by_warp; /* NULL if no total is wanted */
};

Rows rows_of(const fc_input *in, const fc_output *out, const Context &context,
             WarpTotals *d_by_warp);

/* Call these before and after a kernel that uses put_row. `threads` is the size of its launch. */
void clear_totals(const Rows &rows, int threads, cudaStream_t stream);
void sum_totals(const Rows &rows, int threads, const fc_output *out, cudaStream_t stream);

/* Loads the particles of rows first, first + step, ... A row past the last, or a bad target, gets a
 * massless particle at 0. All loads are issued before any is awaited. */
template <int COUNT>
__device__ __forceinline__ void row_bodies(const Rows &rows, int64_t first, int step,
                                           Particle (&bodies)[COUNT])
{
    int index[COUNT];
    for (int n = 0; n < COUNT; n++) {
        const int64_t row = first + n * step;
        index[n] = row < rows.bodies.target_count ? target_particle(rows.bodies, (int)row) : -1;
    }
    for (int n = 0; n < COUNT; n++)
        bodies[n] = index[n] >= 0 ? fetch_body(rows.bodies, index[n]) : Particle{};
    for (int n = 0; n < COUNT; n++)
        bodies[n] = validated(rows.bodies, index[n], bodies[n]);
}

/* One lane makes all of a warp's additions, so their order is fixed. */
static __device__ __noinline__ void add_to_totals(double *d_totals, double energy, double3 force,
                                                  double3 arm)
{
    const double terms[TOTALS] = {
        force.x * arm.x, force.x * arm.y, force.x * arm.z, force.y * arm.x, force.y * arm.y,
        force.y * arm.z, force.z * arm.x, force.z * arm.y, force.z * arm.z, energy};
#pragma unroll
    for (int n = 0; n < TOTALS; n++) {
        const double sum = lane_sum(terms[n]);
        if (threadIdx.x % WARP == 0)
            atomicAdd(d_totals + n, sum);
    }
}

/* The whole warp calls this; a lane past the last row passes no mass. The virial is force x arm. */
__device__ __forceinline__ void put_row(const Rows &rows, int64_t row, real mass,
                                        const Field &field, double3 arm)
{
    const real *a = field.acceleration;
    if (row < rows.bodies.target_count) {
        if (rows.results.d_forces)
            for (int axis = 0; axis < 3; axis++)
                put_force(rows.results, (int)row, axis, mass * a[axis]);
        if (rows.results.d_energies)
            set_energy(rows.results, (int)row, mass * field.potential / 2);
        if (rows.d_potential)
            rows.d_potential[row] = field.potential;
    }
    const double m = mass;
    if (rows.d_by_warp)
        add_to_totals(rows.d_by_warp[thread_index() / WARP].sums, m * field.potential / 2,
                      {m * a[0], m * a[1], m * a[2]}, arm);
}

} // namespace FC_PRECISION
