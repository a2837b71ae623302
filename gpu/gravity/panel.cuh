/* For each l the moments are a matrix product: a table over n times a table over m, summed over the
 * particles. A warp holds one panel of that product in registers at a time. */
#pragma once

#include "gpu/gravity/expansion.cuh"

namespace FC_PRECISION
{

struct Source {
    real solid[3]; /* v u: q_m zeta^m has degree l in this, which supplies the v^l */
    real xi;
    real weight; /* mass q */
};

struct Panel {
    fc_basis_kind kind;
    int l, first_n, first_m;
    int orders; /* values of m */
};

/* Loads particles first, first + WARP, ... Those past the last get no weight. Nor does one that is
 * not finite, and *faulty becomes its index. All loads are issued before any is awaited. */
template <int COUNT>
__device__ __forceinline__ void load_sources(const Basis &basis, const Particles &bodies, int first,
                                             Source (&sources)[COUNT], int *faulty)
{
    Particle fetched[COUNT];
#pragma unroll
    for (int n = 0; n < COUNT; n++)
        fetched[n] = fetch_body(bodies, min(first + n * WARP, bodies.count - 1));

    with_basis(basis.kind, [&](auto form) {
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            const Particle &body = fetched[n];
            const bool present = first + n * WARP < bodies.count, sound = is_finite(body);
            *faulty = present && !sound ? first + n * WARP : *faulty;
            const Place at = place_in(form, basis, body.position);
            sources[n] = {{at.v * at.u[0], at.v * at.u[1], at.v * at.u[2]},
                          at.xi,
                          present && sound ? body.charge * at.q : 0};
        }
    });
}

/* Starts each recurrence at the panel's first n. */
template <int PACK>
__device__ __forceinline__ void start_radial(const Source (&pack)[PACK], const Panel &panel,
                                             Recurrence (&p)[PACK])
{
    for (int i = 0; i < PACK; i++)
        p[i] = {1, 0};
#pragma unroll 1
    for (int n = 0; n < panel.first_n; n++)
        for (int i = 0; i < PACK; i++)
            radial_step(&p[i], panel.kind, panel.l, n, pack[i].xi);
}

/* q_m runs downward and zeta^m upward, so q_m waits in registers. */
template <int ORDERS, int PACK>
struct Harmonics {
    real q[PACK][ORDERS];
    complex power[PACK]; /* weight zeta^m */
};

/* The panel has at least FEWEST orders. */
template <int ORDERS, int FEWEST, int PACK>
__device__ __forceinline__ Harmonics<ORDERS, PACK> start_harmonics(const Source (&pack)[PACK],
                                                                   const Panel &panel)
{
    Harmonics<ORDERS, PACK> harmonics;
    Recurrence legendre[PACK];
    for (int i = 0; i < PACK; i++) {
        legendre[i] = {1, 0};
        harmonics.power[i] = {pack[i].weight, 0};
    }
#pragma unroll 1
    for (int m = 0; m < panel.first_m; m++)
        for (int i = 0; i < PACK; i++)
            harmonics.power[i] = times_zeta(harmonics.power[i], pack[i].solid);
#pragma unroll 1
    for (int m = panel.l - 1; m >= panel.first_m + ORDERS; m--)
        for (int i = 0; i < PACK; i++)
            legendre_step(&legendre[i], panel.l, m, pack[i].solid);
#pragma unroll
    for (int order = ORDERS - 1; order >= 0; order--) {
        if (order < FEWEST - 1 || panel.first_m + order < panel.l)
            for (int i = 0; i < PACK; i++)
                legendre_step(&legendre[i], panel.l, panel.first_m + order, pack[i].solid);
        for (int i = 0; i < PACK; i++)
            harmonics.q[i][order] = legendre[i].value;
    }
    return harmonics;
}

/* Source i's weight v^l q_m zeta^m. Ask for the orders in turn. */
template <int ORDERS, int PACK>
__device__ __forceinline__ complex next_harmonic(Harmonics<ORDERS, PACK> *harmonics,
                                                 const Source (&pack)[PACK], int i, int order)
{
    complex &power = harmonics->power[i];
    if (order > 0)
        power = times_zeta(power, pack[i].solid);
    return {harmonics->q[i][order] * power.x, harmonics->q[i][order] * power.y};
}

/* A lane's first particle, in a block's batch of `rounds` particles per thread. Kernels loop over
 * batches by block, not by warp, so that the compiler sees that a warp never diverges. */
__device__ __forceinline__ int lane_start(int64_t batch_start, int rounds)
{
    return (int)(batch_start + threadIdx.x / WARP * WARP * rounds + threadIdx.x % WARP);
}

} // namespace FC_PRECISION
