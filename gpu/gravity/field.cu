#include <utility>

#include "gpu/gravity/expansion.cuh"

namespace FC_PRECISION
{

/* The particles that share each load of a term, and the longest piece: registers limit both. */
constexpr int PER_THREAD = FC_SINGLE_BUILD ? 4 : 2;
constexpr int LONGEST_PIECE = 24;

/* Blocks run at unequal speeds, so with a single wave of them the slowest would finish alone. */
constexpr int USUAL_WAVES = 32;

/* Unrolling the loop over m twice saves the register moves between steps, but takes registers. */
constexpr int UNROLL = FC_SINGLE_BUILD ? 1 : 2;

template <int LENGTH>
static __device__ __forceinline__ void
sum_over_n(const Term *s_terms, const real (&p)[PER_THREAD][LENGTH], Term (&sums)[PER_THREAD])
{
    for (Term &sum : sums)
        sum = {};
#pragma unroll
    for (int n = 0; n < LENGTH; n++) {
        const Term term = s_terms[n];
        for (int i = 0; i < PER_THREAD; i++)
            add_term(&sums[i], term, p[i][n]);
    }
}

/* `radial` comes in at p_(first_n - 1), or at p_0 for the first piece. */
template <int LENGTH>
static __device__ __forceinline__ void add_piece(Series (&series)[PER_THREAD],
                                                 Recurrence (&radial)[PER_THREAD], int l,
                                                 int first_n, const Term *s_terms)
{
    real p[PER_THREAD][LENGTH];
#pragma unroll
    for (int n = 0; n < LENGTH; n++)
        for (int i = 0; i < PER_THREAD; i++) {
            if (first_n > 0 || n > 0)
                radial_step(&radial[i], l, first_n + n - 1, series[i].place.xi);
            p[i][n] = radial[i].value;
        }

    Term sums[PER_THREAD];
    Horner horner[PER_THREAD];
    sum_over_n(s_terms, p, sums);
    for (int i = 0; i < PER_THREAD; i++)
        horner[i] = horner_start(sums[i]);
#pragma unroll UNROLL
    for (int m = l - 1; m > 0; m--) {
        sum_over_n(s_terms += LENGTH, p, sums);
        for (int i = 0; i < PER_THREAD; i++)
            horner_step(&horner[i], series[i].place.u, l, m, sums[i]);
    }
    /* Outside the loop, the compiler sees that m = 0 needs no imaginary parts. */
    if (l > 0) {
        sum_over_n(s_terms + LENGTH, p, sums);
        for (int i = 0; i < PER_THREAD; i++)
            horner_step(&horner[i], series[i].place.u, l, 0, sums[i]);
    }
    for (int i = 0; i < PER_THREAD; i++)
        series_add(&series[i], l, horner[i]);
}

/* The whole block calls this. */
static __device__ __forceinline__ void stage_terms(Term *s_terms, const Term *d_terms, int count)
{
    __syncthreads();
    for (int n = (int)threadIdx.x; n < count; n += (int)blockDim.x)
        s_terms[n] = d_terms[n];
    __syncthreads();
}

/* Phi = (G / a) sum f_nl y_lm (S cos m phi + T sin m phi), and -grad Phi. CPU twin: fc_basis_sum.
 * Mapping: a thread takes PER_THREAD output rows, with their p_n in registers. The table of terms
 * lies in shared memory or, if it does not fit, passes through it piece by piece.
 * Work: per row, four multiply-adds per term and 26 operations per harmonic and piece, for 4 reals
 * read and at most 5 written. So judge it against the rate of arithmetic. */
template <int LENGTH>
static __global__ void __launch_bounds__(LENGTH <= 12 ? 384 : 256)
    field_kernel(Basis basis, Terms terms, Rows rows, bool table_fits)
{
    extern __shared__ int4 s_memory[];
    Term *s_table = (Term *)s_memory;
    if (table_fits)
        stage_terms(s_table, terms.d_table, piece_start(terms, basis.lmax + 1, 0));
    const int64_t per_block = blockDim.x * PER_THREAD;
    for (int64_t first = blockIdx.x * per_block; first < rows.bodies.target_count;
         first += gridDim.x * per_block) {
        Particle bodies[PER_THREAD];
        Series series[PER_THREAD];
        row_bodies(rows, first + threadIdx.x, (int)blockDim.x, bodies);
        for (int i = 0; i < PER_THREAD; i++)
            series[i] = series_start(place_of(basis, bodies[i].position));

        for (int l = 0; basis.kept_l >> l; l++) {
            Recurrence radial[PER_THREAD];
            for (int i = 0; i < PER_THREAD; i++) {
                radial[i] = {series[i].weight, 0};
                series_advance(&series[i], l);
            }
            for (int piece = 0; piece < terms.pieces && keeps(basis.kept_l, l); piece++) {
                const int start = piece_start(terms, l, piece);
                if (!table_fits)
                    stage_terms(s_table, terms.d_table + start, (l + 1) * LENGTH);
                add_piece<LENGTH>(series, radial, l, piece * LENGTH,
                                  s_table + (table_fits ? start : 0));
            }
        }
#pragma unroll
        for (int i = 0; i < PER_THREAD; i++)
            put_series(rows, first + threadIdx.x + i * blockDim.x, bodies[i].charge, basis,
                       series[i]);
    }
}

template <int LENGTH = LONGEST_PIECE>
static FieldKernel field_kernel_for(int length)
{
    if constexpr (LENGTH > 1)
        if (length < LENGTH)
            return field_kernel_for<LENGTH - 1>(length);
    return field_kernel<LENGTH>;
}

void plan_tiled_field(Expansion *expansion, Context *context, LaunchRequest request)
{
    const Basis &basis = expansion->basis;
    Terms *terms = &expansion->terms;
    terms->pieces = divide_up(basis.nmax + 1, LONGEST_PIECE);
    terms->piece_length = divide_up(basis.nmax + 1, terms->pieces);

    const int whole = piece_start(*terms, basis.lmax + 1, 0) * (int)sizeof(Term);
    const int largest_piece = (basis.lmax + 1) * terms->piece_length * (int)sizeof(Term);
    /* Two blocks should fit, and CUDA keeps up to 1 KB for itself in each. */
    expansion->table_fits = 2 * (whole + 1024) <= context->shared_bytes;
    const FieldKernel kernel = field_kernel_for(terms->piece_length);
    request.waves = request.waves ? request.waves : USUAL_WAVES;
    expansion->field_kernel = {kernel, PER_THREAD,
                               plan_launch(context, (const void *)kernel, request, 128,
                                           {expansion->table_fits ? whole : largest_piece, 0})};
}

} // namespace FC_PRECISION
