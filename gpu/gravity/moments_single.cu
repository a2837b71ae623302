/* The moments in single precision: each lane sums a whole panel over its own particles. */
#include "gpu/gravity/panel.cuh"

namespace FC_PRECISION
{

constexpr int PACK = 2;       /* particles that share a pass through the loops */
constexpr int LOAD_GROUP = 4; /* rounds whose loads are in flight together */
constexpr int LONGEST_PIECE = 15;

/* One block fills a multiprocessor: the sums take most registers, and the stash its shared memory.
 */
constexpr int BLOCK = 256, MOST_SUMS = 176, MOST_ROUNDS = 32;

/* A panel is LENGTH values of n by this many of m. */
template <int LENGTH>
constexpr int ORDERS_OF = std::min(8, MOST_SUMS / (2 * LENGTH));

/* A warp's shared memory. */
template <int LENGTH>
struct Desk {

    float4 places[MOST_ROUNDS][WARP];
    float weights[MOST_ROUNDS][WARP];
    float4 sums[2 * LENGTH][WARP / 4 + 1]; /* one harmonic's, by lane; padded against conflicts */
};

template <int LENGTH>
static __device__ __forceinline__ void stash_sources(const Basis &basis, const Particles &bodies,
                                                     int first, int rounds, Desk<LENGTH> *s_desk,
                                                     int *faulty)
{
    const int lane = (int)(threadIdx.x % WARP);
#pragma unroll 1
    for (int round = 0; round < rounds; round += LOAD_GROUP) {
        Source sources[LOAD_GROUP];
        load_sources(basis, bodies, first + round * WARP, sources, faulty);
        for (int n = 0; n < LOAD_GROUP; n++) {
            const Source &s = sources[n];
            s_desk->places[round + n][lane] = {s.solid[0], s.solid[1], s.solid[2], s.xi};
            s_desk->weights[round + n][lane] = s.weight;
        }
    }
}

template <int ORDERS, int LENGTH>
static __device__ __forceinline__ void add_pack(const Source (&pack)[PACK], const Panel &panel,
                                                complex (*sums)[LENGTH])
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

template <int ORDERS, int LENGTH>
static __device__ __forceinline__ void add_packs(const Desk<LENGTH> *s_desk, int rounds,
                                                 const Panel &panel, complex (*sums)[LENGTH])
{
    const int lane = (int)(threadIdx.x % WARP);
#pragma unroll 1
    for (int round = 0; round < rounds; round += PACK) {
        Source pack[PACK];
        for (int i = 0; i < PACK; i++) {
            const float4 at = s_desk->places[round + i][lane];
            pack[i] = {{at.x, at.y, at.z}, at.w, s_desk->weights[round + i][lane]};
        }
        add_pack<ORDERS>(pack, panel, sums);
    }
}

/* Takes the instance with as many orders as the panel. Most panels of a low order hold all of their
 * l; knowing that, the compiler drops the lead-in steps and folds the factors into the code. */
template <int ORDERS, int LENGTH>
static __device__ __forceinline__ void sum_panel(const Desk<LENGTH> *s_desk, int rounds,
                                                 const Panel &panel, complex (*sums)[LENGTH])
{
    if constexpr (ORDERS > 1)
        if (panel.orders < ORDERS) {
            sum_panel<ORDERS - 1>(s_desk, rounds, panel, sums);
            return;
        }
    if (panel.first_n == 0 && panel.first_m == 0 && panel.l == ORDERS - 1)
        add_packs<ORDERS>(s_desk, rounds, {ORDERS - 1, 0, 0, ORDERS}, sums);
    else
        add_packs<ORDERS>(s_desk, rounds, panel, sums);
}

/* Adds up a row of the lanes' sums. */
static __device__ __noinline__ void add_row(const float4 *s_row, double *d_moment)
{
    __builtin_assume(__isShared(s_row) && __isGlobal(d_moment));
    float total = 0;
    for (int k = 0; k < WARP / 4; k++)
        total += (s_row[k].x + s_row[k].y) + (s_row[k].z + s_row[k].w);
    atomicAdd(d_moment, (double)total);
}

/* Sums one harmonic over the lanes, by way of a transposition: lane 2n + part adds up one moment.
 */
template <int LENGTH>
static __device__ __forceinline__ void flush_harmonic(const complex (&sums)[LENGTH],
                                                      Desk<LENGTH> *s_desk, double *d_moment)
{
    const int lane = (int)(threadIdx.x % WARP);
    for (int n = 0; n < LENGTH; n++) {
        ((float *)s_desk->sums[2 * n])[lane] = sums[n].x;
        ((float *)s_desk->sums[2 * n + 1])[lane] = sums[n].y;
    }
    __syncwarp();
    if (d_moment)
        add_row(s_desk->sums[lane], d_moment);
    __syncwarp();
}

template <int ORDERS, int LENGTH>
static __device__ __forceinline__ void add_panel(Desk<LENGTH> *s_desk, int rounds,
                                                 const Panel &panel, const Moments &moments,
                                                 double *d_slot)
{
    const int lane = (int)(threadIdx.x % WARP);
    complex sums[ORDERS][LENGTH] = {};
    __syncthreads(); /* warps in step share the instruction cache */
    sum_panel<ORDERS>(s_desk, rounds, panel, sums);
    const int n = panel.first_n + lane / 2;
    const bool has_moment = lane < 2 * LENGTH && n < 2 * moments.pairs;
#pragma unroll
    for (int order = 0; order < ORDERS; order++) {
        const int index = moment_index(moments, panel.l, panel.first_m + order, n, lane % 2);
        flush_harmonic(sums[order], s_desk, has_moment ? d_slot + index : nullptr);
        if (order + 1 == panel.orders)
            break;
    }
}

/* The rounds in a batch, such that every block gets the same number of batches. */
static __device__ int even_rounds(int count)
{
    const unsigned threads = gridDim.x * blockDim.x, share = (max(count, 1) - 1) / threads + 1;
    const unsigned batches = (share - 1) / MOST_ROUNDS + 1;
    return round_up((int)((share - 1) / batches + 1), PACK);
}

/* Mapping: each warp stashes a batch of particles and passes over it once per panel.
 * Work: two multiply-adds per moment and particle, and about as much again for the recurrences. */
template <int LENGTH>
static __global__ void __launch_bounds__(BLOCK)
    moments_kernel(Basis basis, Particles bodies, Moments moments)
{
    extern __shared__ int4 s_memory[];
    constexpr int ORDERS = ORDERS_OF<LENGTH>;
    Desk<LENGTH> *s_desk = (Desk<LENGTH> *)s_memory + threadIdx.x / WARP;
    double *d_slot = warp_slot(moments);
    const int rounds = even_rounds(bodies.count);
    int faulty = -1;
    const int64_t per_block = blockDim.x * rounds;
    for (int64_t first = blockIdx.x * per_block; first < bodies.count;
         first += gridDim.x * per_block) {
        stash_sources(basis, bodies, lane_start(first, rounds), rounds, s_desk, &faulty);
        for (int l = 0; basis.kept_l >> l; l++)
            for (int n = 0; n <= basis.nmax && keeps(basis.kept_l, l); n += LENGTH)
                for (int m = 0; m <= l; m += ORDERS)
                    add_panel<ORDERS>(s_desk, rounds, {l, n, m, min(l + 1 - m, ORDERS)}, moments,
                                      d_slot);
    }
    if (faulty >= 0)
        raise_fault(bodies, FAULT_NOT_FINITE, faulty);
}

/* Only odd lengths have an instance, which halves the time to compile. */
template <int LENGTH = LONGEST_PIECE>
static void plan_length(int length, Expansion *expansion, Context *context, LaunchWish wish)
{
    if constexpr (LENGTH > 3)
        if (length <= LENGTH - 2) {
            plan_length<LENGTH - 2>(length, expansion, context, wish);
            return;
        }
    const MomentsKernel kernel = moments_kernel<LENGTH>;
    expansion->moments_sweep = {
        kernel, 2 * PACK,
        plan_launch(context, (const void *)kernel, wish, BLOCK, {0, sizeof(Desk<LENGTH>)})};
}

void plan_tiled_moments(Expansion *expansion, Context *context, LaunchWish wish)
{
    const int terms = expansion->basis.nmax + 1;
    plan_length(divide_up(terms, divide_up(terms, LONGEST_PIECE)), expansion, context, wish);
}

} // namespace FC_PRECISION
