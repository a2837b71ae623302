/* The caller's arrays as kernels see them. */
#pragma once

#include "gpu/context.cuh"

namespace FC_PRECISION
{

struct Particles {
    int count;
    const caller_real *d_positions;
    const caller_real *d_charges; /* NULL: all 1 */
    const int *d_types;           /* NULL: all 0 */
    int position_stride, charge_stride, type_stride;
    int type_count;
    const int *d_targets; /* NULL: every particle */
    int target_count;
    Faults *d_faults;
};

struct Particle {
    caller_real position[3];
    real charge; /* 0: takes no part */
    int type;
};

struct Results {
    caller_real *d_forces, *d_energies; /* either may be NULL */
    int force_stride, energy_stride;
    bool accumulate; /* into the forces */
    caller_real prefactor;
};

/* With one type, the caller's types are not read. */
inline Particles particles_of(const fc_input *in, const Context &context, int type_count = 1)
{
    return {(int)in->count,
            (const caller_real *)in->positions,
            (const caller_real *)in->charges,
            type_count > 1 ? in->types : nullptr,
            in->position_stride,
            in->charge_stride,
            in->type_stride,
            type_count,
            in->targets,
            (int)(in->targets ? in->target_count : in->count),
            context.d_faults};
}

inline Results results_of(const fc_output *out, double prefactor)
{
    return {(caller_real *)out->forces, (caller_real *)out->energies, out->force_stride,
            out->energy_stride,         out->accumulate != 0,         (caller_real)prefactor};
}

__device__ __forceinline__ void raise_fault(const Particles &particles, Fault fault, int index)
{
    atomicMax(&particles.d_faults->flag[fault], index + 1);
}

/* Only loads, so that several can be in flight; pass the result to `validated`. */
__device__ __forceinline__ Particle fetch_particle(const Particles &particles, int i)
{
    const caller_real *position = particles.d_positions + (size_t)i * particles.position_stride;
    return {{__ldg(position), __ldg(position + 1), __ldg(position + 2)},
            particles.d_charges
                ? (real)__ldg(particles.d_charges + (size_t)i * particles.charge_stride)
                : 1,
            particles.d_types ? __ldg(particles.d_types + (size_t)i * particles.type_stride) : 0};
}

__device__ __forceinline__ bool is_finite(const Particle &p)
{
    return isfinite(p.position[0]) && isfinite(p.position[1]) && isfinite(p.position[2]) &&
           isfinite(p.charge);
}

/* A bad particle raises a fault and becomes an uncharged one at 0, so no index is made from it. */
__device__ __forceinline__ Particle validated(const Particles &particles, int i, const Particle &p)
{
    const bool finite = is_finite(p);
    if (finite && (unsigned)p.type < (unsigned)particles.type_count)
        return p;
    raise_fault(particles, finite ? FAULT_TYPE : FAULT_NOT_FINITE, i);
    return {};
}

__device__ __forceinline__ Particle load_particle(const Particles &particles, int i)
{
    return validated(particles, i, fetch_particle(particles, i));
}

/* The particle behind a row of the results; -1 past the last row, and for a bad target. */
__device__ __forceinline__ int target_particle(const Particles &particles, int row)
{
    if (row >= particles.target_count)
        return -1;
    const int i = particles.d_targets ? particles.d_targets[row] : row;
    if ((unsigned)i < (unsigned)particles.count)
        return i;
    raise_fault(particles, FAULT_TARGET, row);
    return -1;
}

/* Additions are atomic because an atomic without a result does not wait for the old value. */
__device__ __forceinline__ void set_or_add(caller_real *d_number, caller_real value, bool add)
{
    if (add)
        atomicAdd(d_number, value);
    else
        *d_number = value;
}

__device__ __forceinline__ void put_force(const Results &results, int row, int axis, real force)
{
    set_or_add(results.d_forces + (size_t)row * results.force_stride + axis,
               results.prefactor * force, results.accumulate);
}

__device__ __forceinline__ void set_energy(const Results &results, int row, real energy)
{
    results.d_energies[(size_t)row * results.energy_stride] = results.prefactor * energy;
}

/* Makes a row ready to be added to. */
__device__ __forceinline__ void clear_row(const Results &results, int row)
{
    if (results.d_forces && !results.accumulate)
        for (int axis = 0; axis < 3; axis++)
            put_force(results, row, axis, 0);
    if (results.d_energies)
        set_energy(results, row, 0);
}

__device__ __forceinline__ void add_to_row(const Results &results, int row, const double force[3],
                                           double energy)
{
    if (results.d_forces)
        for (int axis = 0; axis < 3; axis++)
            atomicAdd(results.d_forces + (size_t)row * results.force_stride + axis,
                      (caller_real)(results.prefactor * force[axis]));
    if (results.d_energies)
        atomicAdd(results.d_energies + (size_t)row * results.energy_stride,
                  (caller_real)(results.prefactor * energy));
}

} // namespace FC_PRECISION
