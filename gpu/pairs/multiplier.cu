#include "gpu/pairs/multiplier.cuh"

namespace FC_PRECISION
{

/* phi_I(k) = w(k) sum_J u_IJ(k) rho_J(k) / V, where w = 1 / U^2 divides out the window, or is 1.
 * CPU twin: multiplier, in reference/pairs/pair_mesh.c, which fc_mesh_convolve applies.
 * Mapping: one thread per mode, with a column of shared memory for its densities and potentials, so
 * that each pair's u(k) is evaluated once.
 * Traffic: per type and mode, one complex read, and one written for each component of the field and
 * for the potential if energies are wanted. Judge it against memory bandwidth. */
static __global__ void mix_kernel(Multiplier multiplier, Spectra spectra, bool less_self)
{
    extern __shared__ int4 s_memory[];
    const Grid &grid = spectra.grid;
    const int pitch = (int)blockDim.x;
    complex *s_density = (complex *)s_memory + threadIdx.x;
    complex *s_potential = s_density + grid.channels * pitch;
    for (int offset = thread_index(); offset < grid.modes; offset += (int)gridDim.x * pitch) {
        const Mode mode = mode_of(grid, offset);
        const real w = sharpening(multiplier, grid, mode);
        for (int type = 0; type < grid.channels; type++) {
            s_density[type * pitch] = spectra.d_modes[(size_t)type * grid.modes + offset];
            s_potential[type * pitch] = {};
        }
        const double k2 = wave_of(grid, *spectra.d_frame, mode).square;
        for (int p = 0; p < multiplier.pair_count; p++) {
            const fc_type_pair pair = multiplier.d_pairs[p];
            const real u = w * pair_kernel(multiplier.d_terms, pair, k2).value;
            for (int end = 0; end <= (pair.types[0] != pair.types[1]); end++) {
                const complex density = s_density[(end ? pair.types[0] : pair.types[1]) * pitch];
                complex *s_sum = s_potential + (end ? pair.types[1] : pair.types[0]) * pitch;
                *s_sum = {s_sum->x + u * density.x, s_sum->y + u * density.y};
            }
            if (offset == 0 && less_self)
                s_potential[pair.types[0] * pitch].x -= (real)self_potential(multiplier, pair);
        }
        for (int type = 0; type < grid.channels; type++)
            store_potential(spectra, type, offset, s_potential[type * pitch]);
    }
}

void mix_potentials(const Multiplier &multiplier, const Spectra &spectra, bool less_self,
                    cudaStream_t stream)
{
    const Launch &launch = multiplier.launch;
    mix_kernel<<<blocks_of(launch, spectra.grid.modes), launch.block, launch.shared_bytes,
                 stream>>>(multiplier, spectra, less_self);
}

static __global__ void load_pair_kernel_kernel(Multiplier multiplier, Spectra spectra, int pair)
{
    const int offset = thread_index();
    if (offset >= spectra.grid.modes)
        return;
    const double k2 = wave_of(spectra.grid, *spectra.d_frame, mode_of(spectra.grid, offset)).square;
    store_potential(spectra, 0, offset,
                    {pair_kernel(multiplier.d_terms, multiplier.d_pairs[pair], k2).value, 0});
}

void load_pair_kernel(const Multiplier &multiplier, const Spectra &spectra, int pair,
                      cudaStream_t stream)
{
    load_pair_kernel_kernel<<<blocks_for(spectra.grid.modes), PLAIN_BLOCK, 0, stream>>>(
        multiplier, spectra, pair);
}

/* Passed as a kernel's argument, which is copied at launch: unlike a memcpy, that never waits. */
struct Amplitudes {
    static constexpr int MOST = 256;
    double of[MOST];
};

static __global__ void set_amplitudes_kernel(StyleTerm *d_terms,
                                             const __grid_constant__ Amplitudes amplitudes,
                                             double volume)
{
    StyleTerm *d_term = d_terms + threadIdx.x;
    d_term->scale = (real)(amplitudes.of[threadIdx.x] * d_term->unit / volume);
    d_term->origin = amplitudes.of[threadIdx.x] * d_term->unit_origin;
}

void multiplier_set(const Multiplier &multiplier, const fc_pair_params &params, cudaStream_t stream)
{
    const double volume = fc_lattice_of(&params.box).volume;
    for (int first = 0; first < params.term_count; first += Amplitudes::MOST) {
        const int count = std::min(params.term_count - first, Amplitudes::MOST);
        Amplitudes amplitudes = {};
        for (int n = 0; n < count; n++)
            amplitudes.of[n] = params.terms[first + n].amplitude;
        set_amplitudes_kernel<<<1, count, 0, stream>>>(multiplier.d_terms + first, amplitudes,
                                                       volume);
    }
}

static __global__ void sharpening_kernel(int size, const __grid_constant__ Window window,
                                         bool deconvolve, real *d_sharpening)
{
    const int index = thread_index();
    if (index > size / 2)
        return;
    const double u = deconvolve ? window_transform(window, (double)index / size).value : 1;
    d_sharpening[index] = (real)(1 / (u * u));
}

static void upload_terms(const Multiplier &multiplier, Context *context,
                         const fc_pair_params &params)
{
    size_t knot_count = 0;
    for (int n = 0; n < params.term_count; n++)
        knot_count += params.terms[n].point_count;
    Knot *d_knots = FC_ALLOC(context, Knot, knot_count);
    Knot *knots = (Knot *)calloc(knot_count + 1, sizeof *knots);
    StyleTerm *terms = (StyleTerm *)calloc(params.term_count + 1, sizeof *terms);
    if ((!knots || !terms) && !context->status)
        context->status = fc_fail(&context->error, FC_ERR_MEMORY, "no memory for the pairs' terms");
    for (size_t n = 0, first = 0; (int)n < params.term_count && !context->status; n++) {
        terms[n] = style_term_of(params.terms[n], params.dimensions, knots + first);
        terms[n].knots = d_knots + first;
        first += params.terms[n].point_count;
    }
    context_fill(context, d_knots, knots, knot_count * sizeof *knots);
    context_fill(context, multiplier.d_terms, terms, params.term_count * sizeof *terms);
    free(knots);
    free(terms);
}

void multiplier_init(Multiplier *multiplier, const Mesh &mesh, const fc_pair_params &params)
{
    Context *context = mesh.context;
    multiplier->pair_count = params.pair_count;
    multiplier->d_pairs = FC_ALLOC(context, fc_type_pair, params.pair_count);
    multiplier->d_terms = FC_ALLOC(context, StyleTerm, params.term_count);
    context_fill(context, multiplier->d_pairs, params.pairs,
                 params.pair_count * sizeof *params.pairs);
    upload_terms(*multiplier, context, params);
    for (int axis = 0; axis < 3; axis++) {
        const int size = mesh.grid.size[axis];
        multiplier->d_sharpening[axis] = FC_ALLOC(context, real, size / 2 + 1);
        if (!context->status)
            sharpening_kernel<<<blocks_for(size / 2 + 1), PLAIN_BLOCK, 0, context->stream>>>(
                size, mesh.window, params.deconvolve, multiplier->d_sharpening[axis]);
        context_note(context, cudaGetLastError(), "to launch");
    }
    static_assert(WARP * 2 * FC_MAX_PAIR_TYPES * sizeof(complex) <= 64 << 10, "a T4 holds a warp");
    const int column_bytes = 2 * mesh.grid.channels * (int)sizeof(complex);
    multiplier->launch =
        plan_launch(context, (const void *)mix_kernel, {0, 4}, 128, {0, WARP * column_bytes});
}

} // namespace FC_PRECISION
