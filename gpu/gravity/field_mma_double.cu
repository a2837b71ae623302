/* The field at high orders. The lanes' g and t are those of mma.cuh. */
#include "gpu/gravity/expansion.cuh"
#include "gpu/gravity/mma.cuh"

namespace FC_PRECISION
{

/* A piece is a whole number of the product's steps. */
constexpr int FEWEST_STEPS = divide_up(MMA_NMAX, STEP_DEPTH), MOST_STEPS = 8;

/* A warp's particles are the rows of two tiles. */
constexpr int TILES = WARP / TILE_ROWS;

constexpr int TERM_REALS = 4;

/* Rows of the table are padded so that the terms of one step fill one line of the cache. */
FC_INLINE static constexpr int pitch_of(int piece_length)
{
    return piece_length + STEP_DEPTH;
}

/* A warp's shared memory, through which values pass between the lane that owns a particle and the
 * lanes that hold its row of a tile. The padding keeps both free of bank conflicts. */
template <int STEPS>
union Exchange {
    double2 radial[STEPS * STEP_DEPTH][WARP / 2 + 2]; /* [n][8 tile + g]: rows g and g + 8 */
    double2 sums[4][WARP + 2];                        /* [t][particle]: columns 2t and 2t + 1 */
};

/* A lane's part of the left factor: the p_n of a piece, for the warp's particles. */
template <int STEPS>
struct RadialOperand {
    double2 p[TILES][STEPS];
};

/* The sums over n for two successive m. */
struct TermPair {
    Term higher, lower;
};

/* Takes `radial` from p_n to the end of the piece. */
template <int STEPS>
static __device__ __forceinline__ RadialOperand<STEPS>
radial_operand(Recurrence *radial, fc_basis_kind kind, int l, int n, double xi,
               Exchange<STEPS> *s_exchange)
{
    const int lane = (int)(threadIdx.x % WARP), g = lane / 4, t = lane % 4;
    const int cell = lane / TILE_ROWS * 8 + lane % 8, half = lane / 8 % 2;
    __syncwarp();
#pragma unroll
    for (int k = 0; k < STEPS * STEP_DEPTH; k++) {
        radial_step(radial, kind, l, n + k, xi);
        ((double *)s_exchange->radial[k])[2 * cell + half] = radial->value;
    }
    __syncwarp();
    RadialOperand<STEPS> operand;
    for (int tile = 0; tile < TILES; tile++)
        for (int step = 0; step < STEPS; step++)
            operand.p[tile][step] = s_exchange->radial[step * STEP_DEPTH + t][8 * tile + g];
    return operand;
}

/* A lane's part of the right factor, whose columns are the reals of two harmonics' terms. */
template <int STEPS>
struct TermOperand {
    double terms[STEPS];
    double2 start; /* of the sums in the lane's two columns */
};

/* For m and m - 1. `d_terms` are those of m. */
template <int STEPS>
static __device__ __forceinline__ TermOperand<STEPS> term_operand(const Term *d_terms)
{
    constexpr int LENGTH = STEPS * STEP_DEPTH, PITCH = pitch_of(LENGTH);
    const int g = (int)(threadIdx.x % WARP / 4), t = (int)(threadIdx.x % 4);
    TermOperand<STEPS> operand;
    const double *d_column =
        (const double *)(d_terms + (g / TERM_REALS * PITCH + t)) + g % TERM_REALS;
    for (int step = 0; step < STEPS; step++)
        operand.terms[step] = __ldg(d_column + step * STEP_DEPTH * TERM_REALS);
    operand.start = __ldg((const double2 *)&d_terms[t / 2 * PITCH + LENGTH] + t % 2);
    return operand;
}

template <int STEPS>
static __device__ __forceinline__ TermPair sum_over_n(const RadialOperand<STEPS> &radial,
                                                      const TermOperand<STEPS> &terms,
                                                      Exchange<STEPS> *s_exchange)
{
    const int lane = (int)(threadIdx.x % WARP), g = lane / 4, t = lane % 4;
    const double2 start = terms.start;
    Tile tiles[TILES];
    for (int tile = 0; tile < TILES; tile++) {
        tiles[tile] = {{{start.x, start.y}, {start.x, start.y}}};
        multiply_add<STEPS>(&tiles[tile], radial.p[tile], terms.terms);
    }
    auto &s_sums = s_exchange->sums;
    __syncwarp();
    for (int tile = 0; tile < TILES; tile++)
        for (int half = 0; half < 2; half++) {
            const double *sum = tiles[tile].sum[half];
            s_sums[t][tile * TILE_ROWS + 8 * half + g] = {sum[0], sum[1]};
        }
    __syncwarp();
    const double2 own[4] = {s_sums[0][lane], s_sums[1][lane], s_sums[2][lane], s_sums[3][lane]};
    return {{own[0].x, own[0].y, own[1].x, own[1].y}, {own[2].x, own[2].y, own[3].x, own[3].y}};
}

/* Each pair of rows is loaded while the pair before it is summed over m. What lies past m = 0 is
 * loaded too, and ignored. */
template <int STEPS>
static __device__ __forceinline__ void add_piece(Series *series, Recurrence *radial,
                                                 fc_basis_kind kind, int l, int n,
                                                 const Term *d_terms, Exchange<STEPS> *s_exchange)
{
    constexpr int PITCH = pitch_of(STEPS * STEP_DEPTH);
    const double *u = series->place.u;
    TermOperand<STEPS> terms = term_operand<STEPS>(d_terms);
    const RadialOperand<STEPS> p = radial_operand(radial, kind, l, n, series->place.xi, s_exchange);
    TermPair sums = sum_over_n(p, terms, s_exchange);
    terms = term_operand<STEPS>(d_terms += 2 * PITCH);
    Horner horner = horner_start(sums.higher);
    if (l > 0)
        horner_first_step(&horner, u, sums.lower);
    int m = l - 2;
#pragma unroll 1
    for (; m > 0; m -= 2) {
        sums = sum_over_n(p, terms, s_exchange);
        terms = term_operand<STEPS>(d_terms += 2 * PITCH);
        horner_step(&horner, u, l, m, sums.higher);
        horner_step(&horner, u, l, m - 1, sums.lower);
    }
    if (m == 0)
        horner_step(&horner, u, l, 0, sum_over_n(p, terms, s_exchange).higher);
    series_add(series, l, horner);
}

template <int STEPS>
static __device__ __forceinline__ void add_degree(Series *series, const Basis &basis,
                                                  const Terms &terms, int l,
                                                  Exchange<STEPS> *s_exchange)
{
    Recurrence radial = series_radial(*series);
    for (int piece = 0; piece < terms.pieces && keeps(basis.kept_l, l); piece++)
        add_piece(series, &radial, basis.kind, l, piece * STEPS * STEP_DEPTH,
                  terms.d_table + piece_start(terms, l, piece), s_exchange);
    series_advance(series, l);
}

/* Phi and -grad Phi, with the sums over n as matrix products. CPU twin: fc_basis_sum.
 * Mapping: one thread per output row, for the recurrences and the sum over m. In between, the warp
 * multiplies its particles' p_n by the terms of two harmonics at a time, read through the cache.
 * Work: as in field.cu, but tensor cores do the four multiply-adds per term at twice the rate. Each
 * p_n and each sum crosses shared memory, so judge it against both that and arithmetic. */
template <int STEPS>
static __global__ void __launch_bounds__(STEPS <= 4 ? 512 : 384)
    mma_field_kernel(Basis basis, Terms terms, Rows rows)
{
    extern __shared__ int4 s_memory[];
    Exchange<STEPS> *s_exchange = (Exchange<STEPS> *)s_memory + threadIdx.x / WARP;
    for (int64_t first = blockIdx.x * blockDim.x; first < rows.bodies.target_count;
         first += gridDim.x * blockDim.x) {
        Particle body[1];
        row_bodies(rows, first + threadIdx.x, 0, body);
        Series series = series_start(place_of(basis, body->position));
        /* Taking l = 0 apart frees the loop of its special cases. */
        add_degree(&series, basis, terms, 0, s_exchange);
#pragma unroll 1
        for (int l = 1; basis.kept_l >> l; l++)
            add_degree(&series, basis, terms, l, s_exchange);
        put_series(rows, first + threadIdx.x, body->charge, basis, series);
    }
}

template <int STEPS = MOST_STEPS>
static void plan_steps(Expansion *expansion, Context *context, LaunchRequest request)
{
    if constexpr (STEPS > FEWEST_STEPS)
        if (expansion->terms.piece_length < STEPS * STEP_DEPTH) {
            plan_steps<STEPS - 1>(expansion, context, request);
            return;
        }
    const FieldKernel kernel = mma_field_kernel<STEPS>;
    expansion->field_kernel = {kernel, 1,
                               plan_launch(context, (const void *)kernel, request, 128,
                                           {0, (int)sizeof(Exchange<STEPS>)})};
}

void plan_mma_field(Expansion *expansion, Context *context, LaunchRequest request)
{
    expansion->terms = terms_in_pieces(expansion->basis.nmax, MOST_STEPS * STEP_DEPTH, STEP_DEPTH);
    expansion->terms.pitch = pitch_of(expansion->terms.piece_length);
    plan_steps(expansion, context, request);
}

} // namespace FC_PRECISION
