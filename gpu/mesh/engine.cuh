/* The mesh engine: bin, spread, transform, and gather, for any number of channels in 2D or 3D.
 *
 * One evaluation is mesh_transform_particles; then the method's own multiplier kernel, which reads
 * Spectra.d_modes and calls store_potential; then mesh_read_out. Nothing allocates or waits. */
#pragma once

#include "gpu/mesh/fft.cuh"
#include "gpu/mesh/tiling.cuh"
#include "gpu/particles.cuh"
#include "gpu/tuning.h"

namespace FC_PRECISION
{

/* The first stages of every mesh method. */
enum { STAGE_BIN, STAGE_SPREAD, STAGE_FFT, STAGE_GATHER };

enum class Quantity { FORCES, ENERGIES };

/* How particles reach the nodes: sorted into tiles, unsorted through strips, or by the baseline. */
enum class Path { TILES, STRIPS, BASELINE };

struct Mesh {
    Context *context;
    Start start; /* of the kernels that follow the first of an evaluation */
    Grid grid;
    Window window;
    WeightTable weights;
    double peak_weight; /* see window_peak */
    fc_diff diff;
    fc_tuning tuning;
    Path path;
    Frame *d_frame;
    Tiling tiling;
    Bins bins;
    Fft fft;
    real *d_nodes;       /* [channel] densities; later [channel][component] fields or potentials */
    complex *d_modes;    /* [channel] */
    complex *d_gradient; /* ik: [channel][component] */
    DensityStrips density_strips;
    Strip *d_field_strips;
    /* Deterministic only: densities in fixed point, in the memory of d_gradient. */
    unsigned long long *d_fixed;
    Extent *d_extent;
    real *d_self_energy; /* ad, once mesh_remove_self_force has filled it; else zeros */
    double *d_window_spectra, *d_self_planes; /* see self_force.cu */
};

void mesh_init(Mesh *mesh, Context *context, const fc_mesh_shape &shape, const fc_tuning &tuning);
void mesh_release(Mesh *mesh);

/* For a mesh that runs beside a long kernel of small blocks on another stream. */
void mesh_share_device(Mesh *mesh);

void mesh_set_box(const Mesh &mesh, const fc_box &box);

/* ad, one channel, 3D: from mesh_remove_self_force on, forces leave out each particle's pull on
 * itself through d_multiplier, a real number for each mode. */
void mesh_init_self_force(Mesh *mesh);
void mesh_remove_self_force(const Mesh &mesh, const real *d_multiplier);
void mesh_keep_self_force(const Mesh &mesh); /* undoes that */

/* Leaves the densities in d_nodes and their spectra in d_modes. It also clears the rows of
 * uncharged particles. */
fc_status mesh_transform_particles(const Mesh &mesh, const fc_input *in, const Particles &particles,
                                   const Results &results, fc_error *err);
Spectra mesh_spectra(const Mesh &mesh, const Results &results);

/* Writes the forces and the energies. A particle's energy is half its charge times the potential.
 * The caller issues STAGE_GATHER. */
fc_status mesh_read_out(const Mesh &mesh, const fc_input *in, const Particles &particles,
                        const Results &results, fc_error *err);

/* A whole evaluation of one channel, whose multiplier is a real number for each mode. It is faster
 * than the three steps, but never holds the spectra in memory. Requires: mesh.fft.is_fused. */
fc_status mesh_convolve(const Mesh &mesh, const fc_input *in, const Particles &particles,
                        const Results &results, const real *d_multiplier, fc_error *err);

/* Only transforms back, into d_nodes. */
fc_status mesh_backward(const Mesh &mesh, Quantity quantity, fc_error *err);

/* The transforms are not normalised, so `potential` carries the 1 / volume. */
__device__ __forceinline__ void store_potential(const Spectra &spectra, int channel, int offset,
                                                complex potential)
{
    const Grid &grid = spectra.grid;
    if (spectra.keep_potential)
        spectra.d_modes[(size_t)channel * grid.modes + offset] = potential;
    if (!spectra.d_gradient)
        return;
    const Mode mode = mode_of(grid, offset);
    const int components = dimensions_of(grid);
    for (int c = 0; c < components; c++) {
        const real k = wave_component(*spectra.d_frame, mode, c);
        /* The field is -i k potential. */
        spectra.d_gradient[((size_t)channel * components + c) * grid.modes + offset] = {
            k * potential.y, -k * potential.x};
    }
}

} // namespace FC_PRECISION
