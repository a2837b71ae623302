/* Real transforms of a 3D mesh whose planes fit in shared memory. One kernel takes axes 1 and 2
 * together, and another takes axis 0. Layouts and signs are cuFFT's, and nothing is normalised. */
#pragma once

#include "gpu/context.cuh"
#include "gpu/mesh/grid.cuh"
#include "gpu/mesh/passes.cuh"
#include "gpu/mesh/strips.cuh"
#include "gpu/overlap.cuh"

namespace FC_PRECISION
{

struct FusedPlan {
    int size[3];
    Passes passes[3];
    const AxisEntry *d_table; /* the entries of each axis in turn */
    Divisor rows, columns;    /* of a plane; a column holds two nodes as one complex number */
    Divisor mirror_columns;   /* those up to the middle one */
    int pitch;                /* of a plane's rows in shared memory */
    int plane_modes;
};

struct FusedFft {
    const Context *context;
    Start start;
    FusedPlan plan;
    int plane_bytes;     /* of shared memory */
    bool two_planes_fit; /* on one of the multiprocessors */
    BlockShape bundle;
};

/* False for a mesh that these kernels cannot take. Failures go to the context's status. */
bool fused_init(FusedFft *fft, Context *context, const Grid &grid);

/* Along axes 1 and 2 of `meshes` meshes. If there are strips, the forward transform first sums them
 * into d_nodes, which may be NULL, and clears them, and the backward one writes them instead of
 * d_nodes. */
void fused_planes_forward(const FusedFft &fft, int meshes, real *d_nodes, complex *d_modes,
                          const DensityStrips &strips);
void fused_planes_backward(const FusedFft &fft, int meshes, const complex *d_modes, real *d_nodes,
                           Strip *d_strips);

/* Along axis 0, in place. */
void fused_lines_forward(const FusedFft &fft, int meshes, complex *d_modes);
void fused_lines_backward(const FusedFft &fft, int meshes, complex *d_modes);

/* For one channel: forward along axis 0, times a real number for each mode, and back along axis 0.
 * It leaves the potential and the fields where store_potential would. */
void fused_lines_convolve(const FusedFft &fft, const Spectra &spectra, const real *d_multiplier);

} // namespace FC_PRECISION
