/* The convolution of the pair styles in Fourier space. Each u(k) is evaluated where needed, not
 * tabulated, so memory does not grow with the pairs and a new amplitude or box costs one launch. */
#pragma once

#include "gpu/launch.cuh"
#include "gpu/mesh/engine.cuh"
#include "gpu/pairs/styles.cuh"
#include "gpu/tally.cuh"

namespace FC_PRECISION
{

struct Multiplier {
    int pair_count;
    fc_type_pair *d_pairs;
    StyleTerm *d_terms;
    real *d_sharpening[3]; /* by axis and |index|: the factors of w, which divides out the window */
    Launch launch;
};

/* Failures go to the context's status. */
void multiplier_init(Multiplier *multiplier, const Mesh &mesh, const fc_pair_params &params);

/* Enqueues the upload of the amplitudes and the volume. */
void multiplier_set(const Multiplier &multiplier, const fc_pair_params &params,
                    cudaStream_t stream);

/* Turns each type's density into its potential. `less_self` lowers the potential by u_II(0). */
void mix_potentials(const Multiplier &multiplier, const Spectra &spectra, bool less_self,
                    cudaStream_t stream);

/* Makes one pair's u(k) / V the potential of channel 0. */
void load_pair_kernel(const Multiplier &multiplier, const Spectra &spectra, int pair,
                      cudaStream_t stream);

struct PairTotals {
    Tally *d_by_block; /* [pair][block] */
    int blocks;
};

PairTotals pair_totals_alloc(const Mesh &mesh, const Multiplier &multiplier);

/* Writes the energies and virials that `out` asks for, from the densities' spectra. */
void write_pair_totals(const PairTotals &totals, const Multiplier &multiplier,
                       const Spectra &spectra, const fc_output &out, cudaStream_t stream);

__device__ __forceinline__ real sharpening(const Multiplier &multiplier, const Grid &grid,
                                           const Mode &mode)
{
    real product = 1;
    for (int axis = 0; axis < 3; axis++)
        product *= __ldg(multiplier.d_sharpening[axis] +
                         (mode.nyquist[axis] ? grid.size[axis] / 2 : abs(mode.index[axis])));
    return product;
}

/* u_IJ(r = 0) for like types, else 0. */
__device__ __forceinline__ double self_potential(const Multiplier &multiplier,
                                                 const fc_type_pair &pair)
{
    double sum = 0;
    for (int n = 0; n < pair.count && pair.types[0] == pair.types[1]; n++)
        sum += multiplier.d_terms[pair.first + n].origin;
    return sum;
}

} // namespace FC_PRECISION
