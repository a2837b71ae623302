#include "gpu/gravity/expansion.cuh"

namespace FC_PRECISION
{

/* The particles that share each load of a term, and the longest piece: registers limit both. */
constexpr int PER_THREAD = 2;
constexpr int LONGEST_PIECE = 24;

/* Unless the table is resident, only multiples of this length have a kernel: it saves compiling. */
constexpr int LENGTH_STEP = 2;

/* Blocks run at unequal speeds, so with a single wave of them the slowest would finish alone. */
constexpr int USUAL_WAVES = 32;

/* `p` and `s_row` are in the table's order, with the sum's start last. */
template <int PITCH>
static __device__ __forceinline__ void
sum_over_n(const Term *s_row, const real (&p)[PER_THREAD][PITCH], Term (&sums)[PER_THREAD])
{
    const Term start = s_row[PITCH - 1];
    for (int i = 0; i < PER_THREAD; i++)
        sums[i] = scaled_term(start, p[i][PITCH - 1]);
#pragma unroll
    for (int k = 0; k < PITCH - 1; k++) {
        const Term term = s_row[k];
        for (int i = 0; i < PER_THREAD; i++)
            add_term(&sums[i], term, p[i][k]);
    }
}

/* Takes `radial` from p_n to p_(n + LENGTH). `s_row` is the piece's first. */
template <int LENGTH>
static __device__ __forceinline__ void
add_piece(Series (&series)[PER_THREAD], Recurrence (&radial)[PER_THREAD], fc_basis_kind kind, int l,
          int n, const Term *s_row)
{
    constexpr int PITCH = LENGTH + 1;
    real p[PER_THREAD][PITCH];
    for (int i = 0; i < PER_THREAD; i++)
        p[i][LENGTH] = series_radial(series[i]).value;
#pragma unroll
    for (int k = 0; k < LENGTH; k++)
        for (int i = 0; i < PER_THREAD; i++) {
            radial_step(&radial[i], kind, l, n + k, series[i].place.xi);
            p[i][k] = radial[i].value;
        }

    Term sums[PER_THREAD];
    Horner horner[PER_THREAD];
    sum_over_n(s_row, p, sums);
    for (int i = 0; i < PER_THREAD; i++)
        horner[i] = horner_start(sums[i]);
    if (l > 0) {
        sum_over_n(s_row += PITCH, p, sums);
        for (int i = 0; i < PER_THREAD; i++)
            horner_first_step(&horner[i], series[i].place.u, sums[i]);
    }
    if (l > 1) {
#pragma unroll 1
        for (int m = l - 2; m > 0; m--) {
            sum_over_n(s_row += PITCH, p, sums);
            for (int i = 0; i < PER_THREAD; i++)
                horner_step(&horner[i], series[i].place.u, l, m, sums[i]);
        }
        /* Outside the loop, the compiler sees that m = 0 needs no imaginary parts. */
        sum_over_n(s_row + PITCH, p, sums);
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
#pragma unroll 1
    for (int k = (int)threadIdx.x; k < count; k += (int)blockDim.x)
        s_terms[k] = d_terms[k];
    __syncthreads();
}

/* The whole block calls this. */
template <int LENGTH, bool RESIDENT>
static __device__ __forceinline__ void add_degree(Series (&series)[PER_THREAD], const Basis &basis,
                                                  const Terms &terms, int l, Term *s_terms)
{
    Recurrence radial[PER_THREAD];
    for (int i = 0; i < PER_THREAD; i++)
        radial[i] = series_radial(series[i]);
    for (int piece = 0; piece < terms.pieces && keeps(basis.kept_l, l); piece++) {
        const int start = piece_start(terms, l, piece);
        if (!RESIDENT)
            stage_terms(s_terms, terms.d_table + start, (l + 1) * terms.pitch);
        add_piece<LENGTH>(series, radial, basis.kind, l, piece * LENGTH,
                          s_terms + (RESIDENT ? start : 0));
    }
    for (int i = 0; i < PER_THREAD; i++)
        series_advance(&series[i], l);
}

/* A larger block leaves a thread fewer registers, so that more warps run together. */
static constexpr int most_threads(int length, bool resident)
{
    if (!FC_SINGLE_BUILD)
        return length < 8 && resident ? 384 : 256;
    if (length < 12)
        return 640;
    return resident ? 512 : 384;
}

/* Phi = (G / a) sum f_nl y_lm (S cos m phi + T sin m phi), and -grad Phi. CPU twin: fc_basis_sum.
 * Mapping: a thread takes PER_THREAD output rows, with their p_n in registers. A RESIDENT table of
 * terms has one piece and stays in shared memory; any other passes through it piece by piece.
 * Work: per row, four multiply-adds per term and 26 operations per harmonic and piece, for 4 reals
 * read and at most 5 written. So judge it against the rate of arithmetic. */
template <int LENGTH, bool RESIDENT>
static __global__ void __launch_bounds__(most_threads(LENGTH, RESIDENT), 1)
    field_kernel(Basis basis, Terms terms, Rows rows)
{
    extern __shared__ int4 s_memory[];
    Term *s_terms = (Term *)s_memory;
    if (RESIDENT) {
        terms = {terms.d_table, 1, LENGTH, LENGTH + 1}; /* the same, but now constants */
        stage_terms(s_terms, terms.d_table, piece_start(terms, basis.lmax + 1, 0));
    }
    const int64_t per_block = blockDim.x * PER_THREAD;
    for (int64_t first = blockIdx.x * per_block; first < rows.bodies.target_count;
         first += gridDim.x * per_block) {
        Particle bodies[PER_THREAD];
        Series series[PER_THREAD];
        row_bodies(rows, first + threadIdx.x, (int)blockDim.x, bodies);
        with_basis(basis.kind, [&](auto form) {
            for (int i = 0; i < PER_THREAD; i++)
                series[i] = series_start(place_in(form, basis, bodies[i].position));
        });

        /* Taking l = 0 apart frees the loop of its special cases. */
        add_degree<LENGTH, RESIDENT>(series, basis, terms, 0, s_terms);
#pragma unroll 1
        for (int l = 1; basis.kept_l >> l; l++)
            add_degree<LENGTH, RESIDENT>(series, basis, terms, l, s_terms);
#pragma unroll
        for (int i = 0; i < PER_THREAD; i++)
            put_series(rows, first + threadIdx.x + i * blockDim.x, bodies[i].charge, basis,
                       series[i]);
    }
}

template <bool RESIDENT, int LENGTH = LONGEST_PIECE>
static FieldKernel field_kernel_for(int length)
{
    constexpr int SHORTER = LENGTH - (RESIDENT ? 1 : LENGTH_STEP);
    if constexpr (SHORTER > 0)
        if (length < LENGTH)
            return field_kernel_for<RESIDENT, SHORTER>(length);
    return field_kernel<LENGTH, RESIDENT>;
}

void plan_tiled_field(Expansion *expansion, Context *context, LaunchRequest request)
{
    const Basis &basis = expansion->basis;
    request.waves = request.waves ? request.waves : USUAL_WAVES;
    if constexpr (!FC_SINGLE_BUILD)
        if (basis.nmax >= MMA_NMAX && basis.lmax >= MMA_LMAX) {
            plan_mma_field(expansion, context, request);
            return;
        }

    Terms terms = terms_in_pieces(basis.nmax, LONGEST_PIECE);
    const int table_bytes = piece_start(terms, basis.lmax + 1, 0) * (int)sizeof(Term);
    /* Four blocks should fit, and CUDA keeps up to 1 KB for itself in each. */
    const bool resident = terms.pieces == 1 && 4 * (table_bytes + 1024) <= context->shared_bytes;
    if (!resident)
        terms = terms_in_pieces(basis.nmax, LONGEST_PIECE, LENGTH_STEP);
    const int largest_piece = (basis.lmax + 1) * terms.pitch * (int)sizeof(Term);
    const FieldKernel kernel = resident ? field_kernel_for<true>(terms.piece_length)
                                        : field_kernel_for<false>(terms.piece_length);
    expansion->terms = terms;
    expansion->field_kernel = {kernel, PER_THREAD,
                               plan_launch(context, (const void *)kernel, request, 128,
                                           {resident ? table_bytes : largest_piece, 0})};
}

} // namespace FC_PRECISION
