/* The moments in double precision: a warp tabulates a panel's two factors in shared memory, and the
 * tensor cores multiply them. */
#include "gpu/gravity/panel.cuh"
#include "gpu/gravity/tile_product.cuh"

#ifndef X_ROUNDS
#define X_ROUNDS 4
#endif
#ifndef X_MBLOCK
#define X_MBLOCK 512
#endif
#ifndef X_MBLOCK2
#define X_MBLOCK2 384
#endif

namespace FC_PRECISION
{

/* A lane keeps this many particles in registers, so that sums leave the warp seldom. */
constexpr int ROUNDS = X_ROUNDS;
constexpr int TILE_ORDERS = TILE_ROWS / 2; /* values of m: each has a real and an imaginary row */

struct Tables {
    RadialRow *s_radial;
    HarmonicRow *s_harmonic;
};

template <int DOWN>
static __device__ __forceinline__ void
tabulate_radial(const Source (&source)[1], const Panel &panel, int pairs, RadialRow *s_radial)
{
    Recurrence p[1];
    start_radial(source, panel, p);
#pragma unroll
    for (int pair = 0; pair < DOWN * TILE_PAIRS; pair++) {
        const int n = panel.first_n + 2 * pair;
        if (pair > 0)
            radial_step(p, panel.l, n - 1, source->xi);
        radial_step(p, panel.l, n, source->xi);
        s_radial[pair][threadIdx.x % WARP] = {p->previous, p->value};
        if (pair + 1 == pairs)
            break;
    }
}

template <int ORDERS>
static __device__ __forceinline__ void
tabulate_harmonics(const Source (&source)[1], const Panel &panel, HarmonicRow *s_harmonic)
{
    constexpr int FEWEST = ORDERS - TILE_ORDERS + 1; /* only the last tile can be partly empty */
    Harmonics<ORDERS, 1> harmonics = start_harmonics<ORDERS, FEWEST>(source, panel);
#pragma unroll
    for (int order = 0; order < ORDERS; order++) {
        if (order >= FEWEST && order == panel.orders)
            break;
        const complex harmonic = next_harmonic(&harmonics, source, 0, order);
        s_harmonic[2 * order][threadIdx.x % WARP] = harmonic.x;
        s_harmonic[2 * order + 1][threadIdx.x % WARP] = harmonic.y;
    }
}

static __device__ __forceinline__ void flush_tile(const Tile &tile, const Panel &panel, int down,
                                                  int across, const Moments &moments,
                                                  double *d_slot)
{
    const int pair = panel.first_n / 2 + down * TILE_PAIRS + (int)(threadIdx.x % WARP / 4);
    const int order = across * TILE_ORDERS + (int)(threadIdx.x % 4);
    if (pair >= moments.pairs || order >= panel.orders)
        return;
    for (int n = 0; n < 2; n++)
        for (int part = 0; part < 2; part++)
            atomicAdd(d_slot + pair +
                          moment_index(moments, panel.l, panel.first_m + order, n, part),
                      tile.sum[n][part]);
}

/* Takes the fewest tiles across that cover the panel. */
template <int DOWN, int ACROSS>
static __device__ __forceinline__ void add_panel(const Source (&sources)[ROUNDS],
                                                 const Panel &panel, const Tables &tables,
                                                 const Moments &moments, double *d_slot)
{
    if constexpr (ACROSS > 1)
        if (panel.orders <= (ACROSS - 1) * TILE_ORDERS) {
            add_panel<DOWN, ACROSS - 1>(sources, panel, tables, moments, d_slot);
            return;
        }
    const int pairs = min(moments.pairs - panel.first_n / 2, DOWN * TILE_PAIRS);
    Tile tiles[DOWN][ACROSS] = {};
#ifdef X_ROLL
#pragma unroll 1
#else
#pragma unroll
#endif
    for (int round = 0; round < ROUNDS; round++) {
        Source source[1] = {sources[0]};
#pragma unroll
        for (int n = 1; n < ROUNDS; n++)
            if (n == round)
                source[0] = sources[n];
        __syncwarp();
        tabulate_radial<DOWN>(source, panel, pairs, tables.s_radial);
        tabulate_harmonics<ACROSS * TILE_ORDERS>(source, panel, tables.s_harmonic);
        __syncwarp();
        add_product(tiles, tables.s_radial, pairs, tables.s_harmonic, 2 * panel.orders);
    }
#pragma unroll
    for (int n = 0; n < DOWN * ACROSS; n++)
        flush_tile(tiles[n / ACROSS][n % ACROSS], panel, n / ACROSS, n % ACROSS, moments, d_slot);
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
    constexpr int ORDERS = ACROSS * TILE_ORDERS;
    for (int64_t first = warp_index() * ROUNDS * WARP; first < bodies.count;
         first += warps_in_grid() * ROUNDS * WARP) {
        Source sources[ROUNDS];
        load_sources(basis, bodies, first + threadIdx.x % WARP, sources);
        for (int l = 0; basis.kept_l >> l; l++)
            for (int n = 0; n <= basis.nmax && keeps(basis.kept_l, l); n += 2 * DOWN * TILE_PAIRS)
                for (int m = 0; m <= l; m += ORDERS)
                    add_panel<DOWN, ACROSS>(sources, {l, n, m, min(l + 1 - m, ORDERS)}, tables,
                                            moments, d_slot);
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
    expansion->moments_sweep = {kernel, ROUNDS,
                                plan_launch(context, (const void *)kernel, wish, 128,
                                            {0, table_bytes(basis, down, across)})};
}

} // namespace FC_PRECISION
