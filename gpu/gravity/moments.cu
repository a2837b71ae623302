/* The moments as matrix products: for each l, a table over n times a table over m. */
#include "gpu/gravity/expansion.cuh"
#include "gpu/gravity/tile_product.cuh"

#ifndef X_ROUNDS
#define X_ROUNDS 4
#endif
#ifndef X_MBLOCK
#define X_MBLOCK 512
#endif
#ifndef X_MBLOCK2
#define X_MBLOCK2 256
#endif

namespace FC_PRECISION
{

/* A lane keeps ROUNDS packs of particles in registers, so that sums leave the warp seldom. */
constexpr int ROUNDS = X_ROUNDS;
constexpr int TILE_ORDERS = TILE_ROWS / 2; /* values of m: each has a real and an imaginary row */

struct Source {
    real u[3], xi, v;
    real weight; /* mass q v^l */
};

/* The part of one l's moments that a warp holds in registers. */
struct Panel {
    int l, first_n, first_m;
    int pairs, orders;
};

struct Tables {
    RadialRow *s_radial;
    HarmonicRow *s_harmonic;
};

template <int DOWN>
static __device__ __forceinline__ void tabulate_radial(const Source (&pack)[PACK],
                                                       const Panel &panel, RadialRow *s_radial)
{
    Recurrence p[PACK];
    for (int i = 0; i < PACK; i++)
        p[i] = {pack[i].weight, 0};
#pragma unroll 1
    for (int n = 0; n < panel.first_n; n++)
        for (int i = 0; i < PACK; i++)
            radial_step(&p[i], panel.l, n, pack[i].xi);
#pragma unroll
    for (int pair = 0; pair < DOWN * TILE_PAIRS; pair++) {
        const int n = panel.first_n + 2 * pair;
        RadialCell cell;
        for (int i = 0; i < PACK; i++) {
            if (pair > 0)
                radial_step(&p[i], panel.l, n - 1, pack[i].xi);
            radial_step(&p[i], panel.l, n, pack[i].xi);
            cell.of[i][0] = p[i].previous;
            cell.of[i][1] = p[i].value;
        }
        s_radial[pair][threadIdx.x % WARP] = cell;
        if (pair + 1 == panel.pairs)
            break;
    }
}

/* q_m runs downward and zeta^m upward, so q_m waits in registers. */
template <int ORDERS>
static __device__ __forceinline__ void
tabulate_harmonics(const Source (&pack)[PACK], const Panel &panel, HarmonicRow *s_harmonic)
{
    constexpr int FULL = ORDERS - TILE_ORDERS; /* only the last tile can reach m = l */
    Recurrence legendre[PACK];
    complex power[PACK];
    for (int i = 0; i < PACK; i++) {
        legendre[i] = {1, 0};
        power[i] = {1, 0};
    }
#pragma unroll 1
    for (int m = panel.l - 1; m >= panel.first_m + ORDERS; m--)
        for (int i = 0; i < PACK; i++)
            legendre_step(&legendre[i], panel.l, m, pack[i].u);
#pragma unroll 1
    for (int m = 0; m < panel.first_m; m++)
        for (int i = 0; i < PACK; i++)
            power[i] = times_zeta(power[i], pack[i].u);

    real q[ORDERS][PACK];
#pragma unroll
    for (int order = ORDERS - 1; order >= 0; order--)
        for (int i = 0; i < PACK; i++) {
            if (order < FULL || panel.first_m + order < panel.l)
                legendre_step(&legendre[i], panel.l, panel.first_m + order, pack[i].u);
            q[order][i] = legendre[i].value;
        }
#pragma unroll
    for (int order = 0; order < ORDERS; order++) {
        if (order > FULL && order == panel.orders)
            break;
        HarmonicCell cells[2];
        for (int i = 0; i < PACK; i++) {
            if (order > 0)
                power[i] = times_zeta(power[i], pack[i].u);
            cells[0].of[i] = q[order][i] * power[i].x;
            cells[1].of[i] = q[order][i] * power[i].y;
        }
        for (int part = 0; part < 2; part++)
            s_harmonic[2 * order + part][threadIdx.x % WARP] = cells[part];
    }
}

static __device__ __forceinline__ void flush_tile(const Tile &tile, const Panel &panel, int down,
                                                  int across, const Moments &moments,
                                                  double *d_slot)
{
    const int pair = down * TILE_PAIRS + (int)(threadIdx.x % WARP / 4);
    const int order = across * TILE_ORDERS + (int)(threadIdx.x % 4);
    if (pair >= panel.pairs || order >= panel.orders)
        return;
    double *d_pair = d_slot + panel.first_n / 2 + pair;
    for (int n = 0; n < 2; n++)
        for (int part = 0; part < 2; part++)
            atomicAdd(d_pair + moment_index(moments, panel.l, panel.first_m + order, n, part),
                      (double)tile.sum[n][part]);
}

/* Selecting, unlike indexing, keeps the sources in registers. */
static __device__ __forceinline__ void pick_pack(const Source (&sources)[ROUNDS][PACK], int round,
                                                 Source (&pack)[PACK])
{
#pragma unroll
    for (int n = 0; n < ROUNDS * PACK; n++)
        if (n < PACK || n / PACK == round)
            pack[n % PACK] = sources[n / PACK][n % PACK];
}

/* Takes the fewest tiles across that cover the panel. */
template <int DOWN, int ACROSS>
static __device__ __forceinline__ void add_panel(const Source (&sources)[ROUNDS][PACK],
                                                 const Panel &panel, const Tables &tables,
                                                 const Moments &moments, double *d_slot)
{
    if constexpr (ACROSS > 1)
        if (panel.orders <= (ACROSS - 1) * TILE_ORDERS) {
            add_panel<DOWN, ACROSS - 1>(sources, panel, tables, moments, d_slot);
            return;
        }
    Tile tiles[DOWN][ACROSS] = {};
#pragma unroll 1
    for (int round = 0; round < ROUNDS; round++) {
        Source pack[PACK];
        pick_pack(sources, round, pack);
        __syncwarp();
        tabulate_radial<DOWN>(pack, panel, tables.s_radial);
        tabulate_harmonics<ACROSS * TILE_ORDERS>(pack, panel, tables.s_harmonic);
        __syncwarp();
#if FC_SINGLE_BUILD
        /* Tensor cores round a float sum towards zero, so keep their sums short. */
        Tile fresh[DOWN][ACROSS] = {};
        add_product(fresh, tables.s_radial, panel.pairs, tables.s_harmonic, 2 * panel.orders);
#pragma unroll
        for (int n = 0; n < DOWN * ACROSS * 4; n++)
            tiles[n / 4 / ACROSS][n / 4 % ACROSS].sum[n / 2 % 2][n % 2] +=
                fresh[n / 4 / ACROSS][n / 4 % ACROSS].sum[n / 2 % 2][n % 2];
#else
        add_product(tiles, tables.s_radial, panel.pairs, tables.s_harmonic, 2 * panel.orders);
#endif
    }
#pragma unroll
    for (int n = 0; n < DOWN * ACROSS; n++)
        flush_tile(tiles[n / ACROSS][n % ACROSS], panel, n / ACROSS, n % ACROSS, moments, d_slot);
}

static __device__ __forceinline__ void load_sources(const Basis &basis, const Particles &bodies,
                                                    int64_t first, Source (&sources)[ROUNDS][PACK])
{
    Particle fetched[ROUNDS * PACK] = {};
#pragma unroll
    for (int n = 0; n < ROUNDS * PACK; n++)
        if (first + n * WARP < bodies.count)
            fetched[n] = fetch_particle(bodies, (int)first + n * WARP);
#pragma unroll
    for (int n = 0; n < ROUNDS * PACK; n++) {
        const Particle body = vetted(bodies, (int)(first + n * WARP), fetched[n]);
        const Place place = place_of(basis, body.position);
        sources[n / PACK][n % PACK] = {
            {place.u[0], place.u[1], place.u[2]}, place.xi, place.v, body.charge * place.q};
    }
}

/* The rows of a warp's two tables. */
FC_INLINE static int radial_rows(const Basis &basis, int down)
{
    return min(basis.nmax / 2 + 1, down * TILE_PAIRS);
}

FC_INLINE static int table_bytes(const Basis &basis, int down, int across)
{
    return radial_rows(basis, down) * (int)sizeof(RadialRow) +
           min(2 * (basis.lmax + 1), across * TILE_ROWS) * (int)sizeof(HarmonicRow);
}

/* Mapping: warps work alone, each on its own tables in shared memory, in panels of up to DOWN x
 * ACROSS tiles. Traffic: each table entry is written and read once, which bounds it. */
template <int DOWN, int ACROSS>
static __global__ void __launch_bounds__(DOWN *ACROSS <= 2 ? X_MBLOCK : X_MBLOCK2)
    moments_kernel(Basis basis, Particles bodies, Moments moments)
{
#if __CUDA_ARCH__ >= 800 || !defined(__CUDA_ARCH__)
    extern __shared__ int4 s_memory[];
    auto *s_radial =
        (RadialRow *)((char *)s_memory + threadIdx.x / WARP * table_bytes(basis, DOWN, ACROSS));
    const Tables tables = {s_radial, (HarmonicRow *)(s_radial + radial_rows(basis, DOWN))};
    double *d_slot = warp_slot(moments);
    constexpr int64_t PER_THREAD = ROUNDS * PACK;
    const int lane = (int)(threadIdx.x % WARP);
    for (int64_t first = __shfl_sync(ALL_LANES, thread_index(), 0) * PER_THREAD;
         first < bodies.count; first += gridDim.x * blockDim.x * PER_THREAD) {
        Source sources[ROUNDS][PACK];
        load_sources(basis, bodies, first + lane, sources);
        for (int l = 0; basis.kept_l >> l; l++) {
            for (int n = 0; n <= basis.nmax && keeps(basis.kept_l, l); n += 2 * DOWN * TILE_PAIRS)
                for (int m = 0; m <= l; m += ACROSS * TILE_ORDERS) {
                    const Panel panel = {l, n, m, min(moments.pairs - n / 2, DOWN * TILE_PAIRS),
                                         min(l + 1 - m, ACROSS * TILE_ORDERS)};
                    add_panel<DOWN, ACROSS>(sources, panel, tables, moments, d_slot);
                }
            for (auto &pack : sources)
                for (Source &source : pack)
                    source.weight *= source.v;
        }
    }
#endif
}

void plan_tiled_moments(Expansion *expansion, Context *context, LaunchWish wish)
{
    /* Smaller panels need fewer registers. */
    const Basis &basis = expansion->basis;
    const int down = basis.nmax < 2 * TILE_PAIRS ? 1 : 2,
              across = basis.lmax < 2 * TILE_ORDERS ? 2 : 4;
    const MomentsKernel kernels[2][2] = {{moments_kernel<1, 2>, moments_kernel<1, 4>},
                                         {moments_kernel<2, 2>, moments_kernel<2, 4>}};
    const MomentsKernel kernel = kernels[down - 1][across / 2 - 1];

    cudaFuncAttributes attributes = {};
    context_note(context, cudaFuncGetAttributes(&attributes, (const void *)kernel),
                 "to load a kernel");
    if (attributes.ptxVersion < 80) { /* no such tensor cores */
        plan_simple_moments(expansion, context, wish);
        return;
    }
    expansion->moments_sweep = {kernel, ROUNDS * PACK,
                                plan_launch(context, (const void *)kernel, wish, 128,
                                            {0, table_bytes(basis, down, across)})};
}

} // namespace FC_PRECISION
