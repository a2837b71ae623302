#include <algorithm>

#include "gpu/gravity/panel.cuh"

namespace FC_PRECISION
{

constexpr int PACK = 2;       /* particles that share a pass through the loops */
constexpr int LOAD_GROUP = 4; /* rounds whose loads are in flight together */
static_assert(LOAD_GROUP % PACK == 0);
constexpr int LONGEST_PIECE = 15;

/* One block fills a multiprocessor: the sums take its registers, and staging its shared memory. */
constexpr int BLOCK = 256, MOST_SUMS = 176, MOST_ROUNDS = 32;

/* A panel is LENGTH values of n by this many of m. */
template <int LENGTH>
constexpr int ORDERS_OF = std::min(8, MOST_SUMS / (2 * LENGTH));

/* A round is one particle for each lane of a warp. */
struct Round {
    float4 places[WARP];
    float weights[WARP];
};

/* A warp's shared memory. It ends after Moments.most_rounds rounds. */
template <int LENGTH>
struct StagingBuffer {
    float4 sums[2 * LENGTH][WARP / 4 + 1]; /* one harmonic's, by lane; padded against conflicts */
    Round rounds[MOST_ROUNDS];
};

template <int LENGTH>
FC_INLINE static int staging_bytes(int rounds)
{
    return (int)sizeof(StagingBuffer<LENGTH>) - (MOST_ROUNDS - rounds) * (int)sizeof(Round);
}

template <int LENGTH>
static __device__ __forceinline__ void stage_sources(const Basis &basis, const Particles &bodies,
                                                     int first, int rounds,
                                                     StagingBuffer<LENGTH> *s_staged, int *faulty)
{
    const int lane = (int)(threadIdx.x % WARP);
#pragma unroll 1
    for (int round = 0; round < rounds; round += LOAD_GROUP) {
        Source sources[LOAD_GROUP];
        load_sources(basis, bodies, first + round * WARP, sources, faulty);
        for (int n = 0; n < LOAD_GROUP; n++) {
            const Source &s = sources[n];
            s_staged->rounds[round + n].places[lane] = {s.solid[0], s.solid[1], s.solid[2], s.xi};
            s_staged->rounds[round + n].weights[lane] = s.weight;
        }
    }
}

/* FROM_ZERO says that the panel starts at m = 0, which has no imaginary part. */
template <int ORDERS, bool FROM_ZERO, int LENGTH>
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
                radial_step(&radial[i], panel.kind, panel.l, panel.first_n + n - 1, pack[i].xi);
            for (int order = 0; order < ORDERS; order++) {
                sums[order][n].x += radial[i].value * harmonic[order].x;
                if (order > 0 || !FROM_ZERO)
                    sums[order][n].y += radial[i].value * harmonic[order].y;
            }
        }
    }
}

template <int ORDERS, bool FROM_ZERO, int LENGTH>
static __device__ __forceinline__ void add_packs(const StagingBuffer<LENGTH> *s_staged, int rounds,
                                                 const Panel &panel, complex (*sums)[LENGTH])
{
    const int lane = (int)(threadIdx.x % WARP);
#pragma unroll 1
    for (int round = 0; round < rounds; round += PACK) {
        Source pack[PACK];
        for (int i = 0; i < PACK; i++) {
            const float4 at = s_staged->rounds[round + i].places[lane];
            pack[i] = {{at.x, at.y, at.z}, at.w, s_staged->rounds[round + i].weights[lane]};
        }
        add_pack<ORDERS, FROM_ZERO>(pack, panel, sums);
    }
}

/* Recurses to the instance with as many orders as the panel. A panel of low l mostly holds every m.
 * It gets its own call, where the compiler drops the lead-in steps and folds the angular factors.
 */
template <int ORDERS, int LENGTH>
static __device__ __forceinline__ void sum_panel(const StagingBuffer<LENGTH> *s_staged, int rounds,
                                                 const Panel &panel, complex (*sums)[LENGTH])
{
    if constexpr (ORDERS > 1)
        if (panel.orders < ORDERS) {
            sum_panel<ORDERS - 1>(s_staged, rounds, panel, sums);
            return;
        }
    if (panel.first_n == 0 && panel.first_m == 0 && panel.l == ORDERS - 1)
        add_packs<ORDERS, true>(s_staged, rounds, {panel.kind, ORDERS - 1, 0, 0, ORDERS}, sums);
    else
        add_packs<ORDERS, false>(s_staged, rounds, panel, sums);
}

/* Sums one harmonic over the lanes by a transposition: lane 2n + part gets one moment. The lanes
 * left over repeat the last, so that the warp does not diverge. */
template <int LENGTH>
static __device__ __forceinline__ float sum_over_lanes(const complex (&sums)[LENGTH],
                                                       StagingBuffer<LENGTH> *s_staged)
{
    const int lane = (int)(threadIdx.x % WARP);
    for (int n = 0; n < LENGTH; n++) {
        ((float *)s_staged->sums[2 * n])[lane] = sums[n].x;
        ((float *)s_staged->sums[2 * n + 1])[lane] = sums[n].y;
    }
    __syncwarp();
    const float4 *s_row = s_staged->sums[min(lane, 2 * LENGTH - 1)];
    float4 total = s_row[0];
    for (int k = 1; k < WARP / 4; k++) {
        const float4 more = s_row[k];
        total = {total.x + more.x, total.y + more.y, total.z + more.z, total.w + more.w};
    }
    __syncwarp();
    return (total.x + total.y) + (total.z + total.w);
}

template <int ORDERS, int LENGTH>
static __device__ __forceinline__ void add_panel(StagingBuffer<LENGTH> *s_staged, int rounds,
                                                 const Panel &panel, const Moments &moments,
                                                 double *d_slot)
{
    const int lane = (int)(threadIdx.x % WARP);
    complex sums[ORDERS][LENGTH] = {};
    sum_panel<ORDERS>(s_staged, rounds, panel, sums);
    const int n = panel.first_n + lane / 2;
    const bool has_moment = lane < 2 * LENGTH && n < moments.length;
#pragma unroll
    for (int order = 0; order < ORDERS; order++) {
        const int index = moment_index(moments, panel.l, panel.first_m + order, n, lane % 2);
        const float total = sum_over_lanes(sums[order], s_staged);
        if (has_moment)
            atomicAdd(d_slot + index, (double)total);
        if (order + 1 == panel.orders)
            break;
    }
}

/* The rounds in a batch, such that every block gets the same number of batches. */
static __device__ int even_rounds(int count, int most_rounds)
{
    const unsigned threads = gridDim.x * blockDim.x, share = (max(count, 1) - 1) / threads + 1;
    const unsigned batches = (share - 1) / most_rounds + 1;
    return round_up((int)((share - 1) / batches + 1), PACK);
}

/* The moments, sum of mass q v^l p_n q_m zeta^m, in float. CPU twin: fc_project_particles.
 * Mapping: each warp keeps a batch of particles in shared memory and passes over it once per panel.
 * A lane sums the whole panel over its own particles, and the warp's sum is added in double.
 * Work: per particle, two multiply-adds for each (n, l, m) and about as much again for the
 * recurrences, for 4 floats read. So judge it against the rate of arithmetic. */
template <int LENGTH>
static __global__ void __launch_bounds__(BLOCK)
    moments_kernel(Basis basis, Particles bodies, Moments moments)
{
    extern __shared__ int4 s_memory[];
    constexpr int ORDERS = ORDERS_OF<LENGTH>;
    auto *s_staged =
        (StagingBuffer<LENGTH> *)((char *)s_memory +
                                  threadIdx.x / WARP * staging_bytes<LENGTH>(moments.most_rounds));
    double *d_slot = warp_slot(moments);
    const int rounds = even_rounds(bodies.count, moments.most_rounds);
    int faulty = -1;
    const int64_t per_block = blockDim.x * rounds;
    for (int64_t first = blockIdx.x * per_block; first < bodies.count;
         first += gridDim.x * per_block) {
        stage_sources(basis, bodies, lane_start(first, rounds), rounds, s_staged, &faulty);
        for (int l = 0; basis.kept_l >> l; l++)
            for (int n = 0; n <= basis.nmax && keeps(basis.kept_l, l); n += LENGTH)
                for (int m = 0; m <= l; m += ORDERS)
                    add_panel<ORDERS>(s_staged, rounds,
                                      {basis.kind, l, n, m, min(l + 1 - m, ORDERS)}, moments,
                                      d_slot);
    }
    if (faulty >= 0)
        raise_fault(bodies, FAULT_NOT_FINITE, faulty);
}

/* The most rounds for which every warp of the block has room. */
template <int LENGTH>
static int rounds_that_fit(const Context &context, int block)
{
    const int room = context.shared_bytes / (block / WARP) - staging_bytes<LENGTH>(0);
    return std::clamp(room / (int)sizeof(Round) / LOAD_GROUP * LOAD_GROUP, LOAD_GROUP, MOST_ROUNDS);
}

/* Only odd lengths have an instance, which halves the time to compile. */
template <int LENGTH = LONGEST_PIECE>
static void plan_length(int length, Expansion *expansion, Context *context, LaunchRequest request)
{
    if constexpr (LENGTH > 3)
        if (length <= LENGTH - 2) {
            plan_length<LENGTH - 2>(length, expansion, context, request);
            return;
        }
    /* With short batches the sum over the lanes dominates, so halve the block to lengthen them.
     * Half a block still gives each of a multiprocessor's four schedulers a warp. */
    const int block =
        rounds_that_fit<LENGTH>(*context, BLOCK) >= MOST_ROUNDS / 2 ? BLOCK : BLOCK / 2;
    const int rounds = rounds_that_fit<LENGTH>(*context, block);
    expansion->moments.most_rounds = rounds;
    const MomentsKernel kernel = moments_kernel<LENGTH>;
    expansion->moments_kernel = {kernel, 2 * PACK,
                                 plan_launch(context, (const void *)kernel, request, block,
                                             {0, staging_bytes<LENGTH>(rounds)})};
}

void plan_tiled_moments(Expansion *expansion, Context *context, LaunchRequest request)
{
    const int terms = expansion->basis.nmax + 1;
    plan_length(divide_up(terms, divide_up(terms, LONGEST_PIECE)), expansion, context, request);
}

} // namespace FC_PRECISION
