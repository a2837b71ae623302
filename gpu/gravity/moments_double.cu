#include <algorithm>

#include "gpu/gravity/panel.cuh"
#include "gpu/gravity/tile_product.cuh"

namespace FC_PRECISION
{

/* A lane keeps this many particles in registers, so that sums leave the warp seldom. */
constexpr int ROUNDS = 4;
constexpr int MOST_PAIRS = 2 * TILE_PAIRS;
constexpr int TILE_ORDERS = TILE_ROWS / 2; /* values of m: each has a real and an imaginary row */

struct Tables {
    RadialRow *s_radial;
    HarmonicRow *s_harmonic;
};

/* Writes one particle per lane into the tables. Rows past the panel's end are computed and dropped,
 * because without branches the three recurrences hide one another's latency. */
template <int PAIRS, int ORDERS>
static __device__ __forceinline__ void tabulate(const Source (&source)[1], const Panel &panel,
                                                int pairs, const Tables &tables)
{
    constexpr int FEWEST = ORDERS - TILE_ORDERS + 1; /* only the last tile can be partly empty */
    const int lane = (int)(threadIdx.x % WARP);
    Recurrence p[1];
    start_radial(source, panel, p);
    Harmonics<ORDERS, 1> harmonics = start_harmonics<ORDERS, FEWEST>(source, panel);
#pragma unroll
    for (int pair = 0; pair < PAIRS; pair++) {
        const int n = panel.first_n + 2 * pair;
        if (pair > 0)
            radial_step(p, panel.l, n - 1, source->xi);
        radial_step(p, panel.l, n, source->xi);
        if (pair < pairs)
            tables.s_radial[pair][lane] = {p->previous, p->value};
    }
#pragma unroll
    for (int order = 0; order < ORDERS; order++) {
        const complex harmonic = next_harmonic(&harmonics, source, 0, order);
        if (order < FEWEST || order < panel.orders) {
            tables.s_harmonic[2 * order][lane] = harmonic.x;
            tables.s_harmonic[2 * order + 1][lane] = harmonic.y;
        }
    }
}

static __device__ __forceinline__ void flush_tile(const Tile &tile, const Panel &panel, int pairs,
                                                  int down, int across, const Moments &moments,
                                                  double *d_slot)
{
    const int pair = down * TILE_PAIRS + (int)(threadIdx.x % WARP / 4);
    const int order = across * TILE_ORDERS + (int)(threadIdx.x % 4);
    if (pair >= pairs || order >= panel.orders)
        return;
    d_slot += panel.first_n / 2 + pair;
    for (int n = 0; n < 2; n++)
        for (int part = 0; part < 2; part++)
            atomicAdd(d_slot + moment_index(moments, panel.l, panel.first_m + order, n, part),
                      tile.sum[n][part]);
}

/* Recurses to the instance with the fewest tiles along m that cover the panel. */
template <int PAIRS, int ACROSS>
static __device__ __forceinline__ void add_panel(const Source (&sources)[ROUNDS],
                                                 const Panel &panel, const Tables &tables,
                                                 const Moments &moments, double *d_slot)
{
    if constexpr (ACROSS > 1)
        if (panel.orders <= (ACROSS - 1) * TILE_ORDERS) {
            add_panel<PAIRS, ACROSS - 1>(sources, panel, tables, moments, d_slot);
            return;
        }
    const int pairs = min(moments.pairs - panel.first_n / 2, PAIRS);
    constexpr int DOWN = divide_up(PAIRS, TILE_PAIRS);
    Tile tiles[DOWN][ACROSS] = {};
#pragma unroll 1
    for (int round = 0; round < ROUNDS; round++) {
        Source source[1] = {sources[0]};
#pragma unroll
        for (int n = 1; n < ROUNDS; n++)
            if (n == round)
                source[0] = sources[n];
        __syncwarp();
        tabulate<PAIRS, ACROSS * TILE_ORDERS>(source, panel, pairs, tables);
        __syncwarp();
        add_product(tiles, tables.s_radial, pairs, tables.s_harmonic, 2 * panel.orders);
    }
#pragma unroll
    for (int n = 0; n < DOWN * ACROSS; n++)
        flush_tile(tiles[n / ACROSS][n % ACROSS], panel, pairs, n / ACROSS, n % ACROSS, moments,
                   d_slot);
    __syncwarp();
}

FC_INLINE static int radial_rows(const Basis &basis, int pairs)
{
    return std::min(basis.nmax / 2 + 1, pairs);
}

FC_INLINE static int table_bytes(const Basis &basis, int pairs, int across)
{
    return radial_rows(basis, pairs) * (int)sizeof(RadialRow) +
           std::min(2 * (basis.lmax + 1), across * TILE_ROWS) * (int)sizeof(HarmonicRow);
}

/* The moments, sum of mass q v^l p_n q_m zeta^m, in double. CPU twin: fc_project_particles.
 * Mapping: each warp tabulates a panel's radial and harmonic factors for 32 particles in its own
 * shared memory, and multiplies the tables, on tensor cores from sm_80 on. A panel has up to PAIRS
 * pairs of n by ACROSS tiles of m.
 * Traffic: 4 reals read per particle. Each table entry is written to shared memory and read back
 * once, so judge it against the bandwidth of shared memory. */
template <int PAIRS, int ACROSS>
static __global__ void __launch_bounds__(PAIRS <= TILE_PAIRS && ACROSS <= 2 ? 512 : 256)
    moments_kernel(Basis basis, Particles bodies, Moments moments)
{
    extern __shared__ int4 s_memory[];
    auto *s_radial =
        (RadialRow *)((char *)s_memory + threadIdx.x / WARP * table_bytes(basis, PAIRS, ACROSS));
    const Tables tables = {s_radial, (HarmonicRow *)(s_radial + radial_rows(basis, PAIRS))};
    double *d_slot = warp_slot(moments);
    constexpr int ORDERS = ACROSS * TILE_ORDERS;
    int faulty = -1;
    const int64_t per_block = blockDim.x * ROUNDS;
    for (int64_t first = blockIdx.x * per_block; first < bodies.count;
         first += gridDim.x * per_block) {
        Source sources[ROUNDS];
        load_sources(basis, bodies, lane_start(first, ROUNDS), sources, &faulty);
        for (int l = 0; basis.kept_l >> l; l++)
            for (int n = 0; n <= basis.nmax && keeps(basis.kept_l, l); n += 2 * PAIRS)
                for (int m = 0; m <= l; m += ORDERS)
                    add_panel<PAIRS, ACROSS>(sources, {l, n, m, min(l + 1 - m, ORDERS)}, tables,
                                             moments, d_slot);
    }
    if (faulty >= 0)
        raise_fault(bodies, FAULT_NOT_FINITE, faulty);
}

/* Smaller panels need fewer registers. */
template <int PAIRS = MOST_PAIRS>
static MomentsKernel kernel_for(int pairs, int across)
{
    if constexpr (PAIRS > 2)
        if (pairs < PAIRS)
            return kernel_for<PAIRS - 2>(pairs, across);
    return across == 2 ? moments_kernel<PAIRS, 2> : moments_kernel<PAIRS, 4>;
}

void plan_tiled_moments(Expansion *expansion, Context *context, LaunchRequest request)
{
    const Basis &basis = expansion->basis;
    const int all_pairs = basis.nmax / 2 + 1;
    const int pairs = round_up(divide_up(all_pairs, divide_up(all_pairs, MOST_PAIRS)), 2);
    const int across = basis.lmax < 2 * TILE_ORDERS ? 2 : 4;
    const MomentsKernel kernel = kernel_for(pairs, across);
    request.waves = request.waves ? request.waves : 4;
    expansion->moments_kernel = {kernel, ROUNDS,
                                 plan_launch(context, (const void *)kernel, request, 128,
                                             {0, table_bytes(basis, pairs, across)})};
}

} // namespace FC_PRECISION
