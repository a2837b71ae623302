/* The moments in single precision: each lane sums a whole panel over its own particles. */
#include "gpu/gravity/panel.cuh"

namespace FC_PRECISION
{

#ifndef X_PACK
#define X_PACK 2
#endif
constexpr int PACK = X_PACK;  /* particles that share a pass through the loops */
constexpr int LOAD_GROUP = 8; /* rounds whose loads are in flight together */
constexpr int LONGEST_PIECE = 16;

/* A panel is LENGTH values of n by this many of m: at most 96 sums. */
template <int LENGTH>
constexpr int ORDERS_OF = LENGTH <= 12 ? 4 : 3;

/* A warp's shared memory. Twelve fit in a multiprocessor. */
template <int LENGTH>
struct Desk {
    static constexpr int ROUNDS = LENGTH <= 12 ? 24 : 16;
    float4 places[ROUNDS][WARP];
    float weights[ROUNDS][WARP];
    float4 sums[2 * LENGTH][WARP / 4 + 1]; /* one harmonic's, by lane; padded against conflicts */
};

template <int LENGTH>
static __device__ __forceinline__ void stash_sources(const Basis &basis, const Particles &bodies,
                                                     int64_t first, int rounds,
                                                     Desk<LENGTH> *s_desk)
{
    const int lane = (int)(threadIdx.x % WARP);
    for (int round = 0; round < rounds; round += LOAD_GROUP) {
        Source sources[LOAD_GROUP];
        load_sources(basis, bodies, first + round * WARP + lane, sources);
        for (int n = 0; n < LOAD_GROUP; n++) {
            const Source &s = sources[n];
            s_desk->places[round + n][lane] = {s.solid[0], s.solid[1], s.solid[2], s.xi};
            s_desk->weights[round + n][lane] = s.weight;
        }
    }
}

template <int ORDERS, int LENGTH>
static __device__ __forceinline__ void add_pack(const Source (&pack)[PACK], const Panel &panel,
                                                complex (&sums)[ORDERS][LENGTH])
{
    Recurrence radial[PACK];
    start_radial(pack, panel, radial);
    Harmonics<ORDERS, PACK> harmonics = start_harmonics<ORDERS, ORDERS>(pack, panel);
#pragma unroll
    for (int i = 0; i < PACK; i++) {
        complex harmonic[ORDERS];
        for (int order = 0; order < ORDERS; order++)
            harmonic[order] = next_harmonic(&harmonics, pack, i, order);
#pragma unroll
        for (int n = 0; n < LENGTH; n++) {
            if (n > 0)
                radial_step(&radial[i], panel.l, panel.first_n + n - 1, pack[i].xi);
            for (int order = 0; order < ORDERS; order++) {
                sums[order][n].x += radial[i].value * harmonic[order].x;
                sums[order][n].y += radial[i].value * harmonic[order].y;
            }
        }
    }
}

/* Sums one harmonic's moments over the lanes, by way of a transposition: lane 2n + part gets one.
 */
template <int LENGTH>
static __device__ __forceinline__ float sum_over_lanes(const complex (&sums)[LENGTH],
                                                       Desk<LENGTH> *s_desk)
{
    const int lane = (int)(threadIdx.x % WARP);
    __syncwarp();
    for (int n = 0; n < LENGTH; n++) {
        ((float *)s_desk->sums[2 * n])[lane] = sums[n].x;
        ((float *)s_desk->sums[2 * n + 1])[lane] = sums[n].y;
    }
    __syncwarp();
    float total = 0;
    for (int k = 0; k < WARP / 4; k++) {
        const float4 four = s_desk->sums[min(lane, 2 * LENGTH - 1)][k];
        total += (four.x + four.y) + (four.z + four.w);
    }
    return total;
}

/* Takes the instance with as many orders as the panel. */
template <int ORDERS, int LENGTH>
static __device__ __forceinline__ void add_panel(Desk<LENGTH> *s_desk, int rounds,
                                                 const Panel &panel, const Moments &moments)
{
    if constexpr (ORDERS > 1)
        if (panel.orders < ORDERS) {
            add_panel<ORDERS - 1>(s_desk, rounds, panel, moments);
            return;
        }
    const int lane = (int)(threadIdx.x % WARP);
    complex sums[ORDERS][LENGTH] = {};
#pragma unroll 1
    for (int round = 0; round < rounds; round += PACK) {
        Source pack[PACK];
        for (int i = 0; i < PACK; i++) {
            const float4 at = s_desk->places[round + i][lane];
            pack[i] = {{at.x, at.y, at.z}, at.w, s_desk->weights[round + i][lane]};
        }
        add_pack(pack, panel, sums);
    }
    const int n = panel.first_n + lane / 2;
    double *d_slot = warp_slot(moments);
#pragma unroll
    for (int order = 0; order < ORDERS; order++) {
        const double total = sum_over_lanes(sums[order], s_desk);
        if (lane < 2 * LENGTH && n < 2 * moments.pairs)
            atomicAdd(d_slot + moment_index(moments, panel.l, panel.first_m + order, n, lane % 2),
                      total);
    }
}

/* The rounds in a batch, such that every warp gets the same number of batches. */
static __device__ int even_rounds(int count, int most)
{
    const int share = max(divide_up(count, (int)warps_in_grid() * WARP), 1);
    return round_up(divide_up(share, divide_up(share, most)), PACK);
}

/* Mapping: warps work alone. Each stashes a batch of particles and passes over it once per panel.
 * Work: two multiply-adds per moment and particle, and about as much again for the recurrences. */
template <int LENGTH>
static __global__ void __launch_bounds__(384)
    moments_kernel(Basis basis, Particles bodies, Moments moments)
{
    extern __shared__ int4 s_memory[];
    constexpr int ORDERS = ORDERS_OF<LENGTH>;
    Desk<LENGTH> *s_desk = (Desk<LENGTH> *)s_memory + threadIdx.x / WARP;
    const int rounds = even_rounds(bodies.count, Desk<LENGTH>::ROUNDS);
    for (int64_t first = warp_index() * rounds * WARP; first < bodies.count;
         first += warps_in_grid() * rounds * WARP) {
        stash_sources(basis, bodies, first, rounds, s_desk);
        for (int l = 0; basis.kept_l >> l; l++)
            for (int n = 0; n <= basis.nmax && keeps(basis.kept_l, l); n += LENGTH)
                for (int m = 0; m <= l; m += ORDERS)
                    add_panel<ORDERS>(s_desk, rounds, {l, n, m, min(l + 1 - m, ORDERS)}, moments);
    }
}

template <int LENGTH = LONGEST_PIECE>
static void plan_length(int length, Expansion *expansion, Context *context, LaunchWish wish)
{
    if constexpr (LENGTH > 1)
        if (length < LENGTH) {
            plan_length<LENGTH - 1>(length, expansion, context, wish);
            return;
        }
    const MomentsKernel kernel = moments_kernel<LENGTH>;
    expansion->moments_sweep = {
        kernel, 2 * PACK,
        plan_launch(context, (const void *)kernel, wish, 128, {0, sizeof(Desk<LENGTH>)})};
}

void plan_tiled_moments(Expansion *expansion, Context *context, LaunchWish wish)
{
    const int terms = expansion->basis.nmax + 1;
    plan_length(divide_up(terms, divide_up(terms, LONGEST_PIECE)), expansion, context, wish);
}

} // namespace FC_PRECISION
