/* Batched real transforms of a mesh, by the fused kernels where they apply and else through cuFFT.
 * The inverses overwrite their input. */
#pragma once

#include <cufft.h>

#include "gpu/mesh/fused_fft.cuh"
#include "gpu/tuning.h"

namespace FC_PRECISION
{

/* Each transforms every channel: once, or for FFT_FIELDS once per component. */
enum FftPlan { FFT_DENSITIES, FFT_POTENTIALS, FFT_FIELDS, FFT_PLANS };

struct Fft {
    int meshes[FFT_PLANS];
    bool is_fused;
    FusedFft fused;
    cufftHandle plans[FFT_PLANS];
    int plan_count;
};

void fft_init(Fft *fft, Context *context, const Grid &grid, bool with_fields,
              fc_transform transform);
void fft_release(Fft *fft);

/* Only the fused kernels take strips, as fused_fft.cuh describes. */
fc_status fft_forward(const Fft &fft, real *d_nodes, complex *d_modes, fc_error *err,
                      const DensityStrips &strips = {});
fc_status fft_backward(const Fft &fft, FftPlan plan, complex *d_modes, real *d_nodes, fc_error *err,
                       Strip *d_strips = nullptr);

} // namespace FC_PRECISION
