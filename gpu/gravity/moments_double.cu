#include <algorithm>

#include "gpu/gravity/panel.cuh"
#include "gpu/gravity/tile_product.cuh"

namespace FC_PRECISION
{

/* A lane keeps this many particles in registers, so that sums leave the warp seldom. */
constexpr int ROUNDS = 4;
constexpr int LONGEST_PIECE = 2 * TILE_ROWS;

/* The values of m in a tile: each has a real and an imaginary column. */
constexpr int TILE_ORDERS = TILE_COLUMNS / 2;

/* Each l below this has code of its own. More would overflow the instruction cache. */
constexpr int LOW_DEGREES = 2 * TILE_ORDERS;

/* Only multiples of this length have a kernel. */
constexpr int LENGTH_STEP = 4;

struct Tables {
    TableRow *s_radial, *s_harmonic;
};

/* Writes one particle per lane into the tables. The panel has at least FEWEST orders. Those past
 * its end are computed and dropped, because without branches the three recurrences hide one
 * another's latency. */
template <int LENGTH, int ORDERS, int FEWEST>
static __device__ __forceinline__ void tabulate(const Source (&source)[1], const Panel &panel,
                                                const Tables &tables)
{
    const int lane = (int)(threadIdx.x % WARP);
    Recurrence p[1];
    start_radial(source, panel, p);
    Harmonics<ORDERS, 1> harmonics = start_harmonics<ORDERS, FEWEST>(source, panel);
#pragma unroll
    for (int n = 0; n < LENGTH; n++) {
        if (n > 0)
            radial_step(p, panel.kind, panel.l, panel.first_n + n - 1, source->xi);
        tables.s_radial[n][lane] = p->value;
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

/* For a panel that starts at n = 0 and holds every m. It recurses to the instance for this l, where
 * the compiler drops the lead-in steps and folds the angular factors. */
template <int LENGTH, int ORDERS>
static __device__ __forceinline__ void
tabulate_whole_degree(const Source (&source)[1], const Panel &panel, const Tables &tables)
{
    if constexpr (ORDERS % TILE_ORDERS != 1)
        if (panel.l + 1 < ORDERS) {
            tabulate_whole_degree<LENGTH, ORDERS - 1>(source, panel, tables);
            return;
        }
    tabulate<LENGTH, ORDERS, ORDERS>(source, {panel.kind, ORDERS - 1, 0, 0, ORDERS}, tables);
}

static __device__ __forceinline__ void flush_tile(const Tile &tile, const Panel &panel, int end_n,
                                                  int down, int across, const Moments &moments,
                                                  double *d_slot)
{
    const int order = across * TILE_ORDERS + (int)(threadIdx.x % 4);
    for (int half = 0; half < 2; half++) {
        const int n = panel.first_n + down * TILE_ROWS + 8 * half + (int)(threadIdx.x % WARP / 4);
        if (n < end_n && order < panel.orders)
            for (int part = 0; part < 2; part++)
                atomicAdd(d_slot + moment_index(moments, panel.l, panel.first_m + order, n, part),
                          tile.sum[half][part]);
    }
}

/* Recurses to the instance with the fewest tiles along m that cover the panel. */
template <int LENGTH, int ACROSS>
static __device__ __forceinline__ void add_panel(const Source (&sources)[ROUNDS],
                                                 const Panel &panel, const Tables &tables,
                                                 const Moments &moments, double *d_slot)
{
    if constexpr (ACROSS > 1)
        if (panel.orders <= (ACROSS - 1) * TILE_ORDERS) {
            add_panel<LENGTH, ACROSS - 1>(sources, panel, tables, moments, d_slot);
            return;
        }
    const int end_n = min(panel.first_n + LENGTH, moments.length);
    constexpr int DOWN = divide_up(LENGTH, TILE_ROWS);
    constexpr int ORDERS = ACROSS * TILE_ORDERS;
    Tile tiles[DOWN][ACROSS] = {};
#pragma unroll 1
    for (int round = 0; round < ROUNDS; round++) {
        Source source[1] = {sources[0]};
#pragma unroll
        for (int n = 1; n < ROUNDS; n++)
            if (n == round)
                source[0] = sources[n];
        __syncwarp();
        if (ORDERS <= LOW_DEGREES && panel.first_n == 0 && panel.orders == panel.l + 1)
            tabulate_whole_degree<LENGTH, ORDERS>(source, panel, tables);
        else
            tabulate<LENGTH, ORDERS, ORDERS - TILE_ORDERS + 1>(source, panel, tables);
        __syncwarp();
        add_product<LENGTH>(tiles, tables.s_radial, tables.s_harmonic, 2 * panel.orders);
    }
#pragma unroll
    for (int n = 0; n < DOWN * ACROSS; n++)
        flush_tile(tiles[n / ACROSS][n % ACROSS], panel, end_n, n / ACROSS, n % ACROSS, moments,
                   d_slot);
    __syncwarp();
}

FC_INLINE static int table_bytes(const Basis &basis, int length, int across)
{
    return (length + std::min(2 * (basis.lmax + 1), across * TILE_COLUMNS)) * (int)sizeof(TableRow);
}

/* The moments, sum of mass q v^l p_n q_m zeta^m, in double. CPU twin: fc_project_particles.
 * Mapping: each warp tabulates a panel's radial and harmonic factors for 32 particles in its own
 * shared memory, and multiplies the tables, on tensor cores from sm_80 on. A panel has up to LENGTH
 * values of n by ACROSS tiles of m.
 * Traffic: 4 reals read per particle. Each table entry is written to shared memory and read back
 * once, so judge it against the bandwidth of shared memory. */
template <int LENGTH, int ACROSS>
static __global__ void __launch_bounds__(LENGTH <= TILE_ROWS && ACROSS <= 2 ? 512 : 256)
    moments_kernel(Basis basis, Particles bodies, Moments moments)
{
    extern __shared__ int4 s_memory[];
    auto *s_radial =
        (TableRow *)((char *)s_memory + threadIdx.x / WARP * table_bytes(basis, LENGTH, ACROSS));
    const Tables tables = {s_radial, s_radial + LENGTH};
    double *d_slot = warp_slot(moments);
    constexpr int ORDERS = ACROSS * TILE_ORDERS;
    int faulty = -1;
    const int64_t per_block = blockDim.x * ROUNDS;
    for (int64_t first = blockIdx.x * per_block; first < bodies.count;
         first += gridDim.x * per_block) {
        Source sources[ROUNDS];
        load_sources(basis, bodies, lane_start(first, ROUNDS), sources, &faulty);
        for (int l = 0; basis.kept_l >> l; l++)
            for (int n = 0; n <= basis.nmax && keeps(basis.kept_l, l); n += LENGTH)
                for (int m = 0; m <= l; m += ORDERS)
                    add_panel<LENGTH, ACROSS>(sources,
                                              {basis.kind, l, n, m, min(l + 1 - m, ORDERS)}, tables,
                                              moments, d_slot);
    }
    if (faulty >= 0)
        raise_fault(bodies, FAULT_NOT_FINITE, faulty);
}

/* Smaller panels need fewer registers. */
template <int LENGTH = LONGEST_PIECE>
static MomentsKernel kernel_for(int length, int across)
{
    if constexpr (LENGTH > LENGTH_STEP)
        if (length < LENGTH)
            return kernel_for<LENGTH - LENGTH_STEP>(length, across);
    return across == 2 ? moments_kernel<LENGTH, 2> : moments_kernel<LENGTH, 4>;
}

void plan_tiled_moments(Expansion *expansion, Context *context, LaunchRequest request)
{
    const Basis &basis = expansion->basis;
    const int terms = basis.nmax + 1;
    const int length = round_up(divide_up(terms, divide_up(terms, LONGEST_PIECE)), LENGTH_STEP);
    const int across = basis.lmax < 2 * TILE_ORDERS ? 2 : 4;
    const MomentsKernel kernel = kernel_for(length, across);
    request.waves = request.waves ? request.waves : 16;
    expansion->moments_kernel = {kernel, ROUNDS,
                                 plan_launch(context, (const void *)kernel, request, 128,
                                             {0, table_bytes(basis, length, across)})};
}

} // namespace FC_PRECISION
