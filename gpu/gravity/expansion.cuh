/* An expansion on the device, and its three steps: particles to moments, moments to coefficients
 * and terms, and terms to the field. Nothing is kept per particle. */
#pragma once

#include "gpu/gravity/series.cuh"
#include "gpu/launch.cuh"

namespace FC_PRECISION
{

/* The moments are the sums of mass q v^l p_n q_m zeta^m. Warps add into several copies of them,
 * called slots, so that few atomics collide. All slots are zero between calls. */
struct Moments {
    double *d_slots;
    int slots, slot_size;
    int length;      /* of a run over n: nmax + 1, padded to whole sectors of memory */
    int most_rounds; /* single precision: particles that a lane keeps in shared memory */
};

/* `part` is 0 for the real part and 1 for the imaginary. */
FC_INLINE int moment_index(const Moments &moments, int l, int m, int n, int part)
{
    return (harmonic_index(l, m) * 2 + part) * moments.length + n;
}

__device__ __forceinline__ double *warp_slot(const Moments &moments)
{
    return moments.d_slots + (size_t)(thread_index() / WARP % moments.slots) * moments.slot_size;
}

using MomentsKernel = void (*)(Basis, Particles, Moments);
using FieldKernel = void (*)(Basis, Terms, Rows);

/* A kernel that strides over the particles, so that any number of blocks will do. */
template <typename Kernel>
struct PlannedKernel {
    Kernel kernel;
    int per_thread; /* particles in one stride */
    Launch launch;
};

struct Expansion {
    Basis basis;
    Moments moments;
    double *d_coefficients; /* as fc_scf_index says */
    Terms terms;
    PlannedKernel<MomentsKernel> moments_kernel;
    PlannedKernel<FieldKernel> field_kernel;
};

/* Each of these chooses a kernel and its launch, and leaves failures in the context. Those for the
 * field also choose the pieces of the table. */
void plan_tiled_moments(Expansion *expansion, Context *context, LaunchRequest request);
void plan_tiled_field(Expansion *expansion, Context *context, LaunchRequest request);
void plan_simple_moments(Expansion *expansion, Context *context, LaunchRequest request);
void plan_simple_field(Expansion *expansion, Context *context, LaunchRequest request);

/* In double, plan_tiled_field turns to this from these orders on, where tensor cores save more than
 * it costs to hand them the sums. */
constexpr int MMA_NMAX = 11, MMA_LMAX = 5;
void plan_mma_field(Expansion *expansion, Context *context, LaunchRequest request);

/* Moves the moments into the coefficients, filters those, and tabulates the terms. */
void settle_coefficients(const Expansion &expansion, bool accumulate, cudaStream_t stream);

} // namespace FC_PRECISION
