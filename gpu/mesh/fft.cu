#include "gpu/mesh/fft.cuh"

#include <algorithm>

namespace FC_PRECISION
{

#if FC_SINGLE_BUILD
constexpr cufftType FORWARD = CUFFT_R2C, BACKWARD = CUFFT_C2R;
constexpr auto run_forward = cufftExecR2C;
constexpr auto run_backward = cufftExecC2R;
#else
constexpr cufftType FORWARD = CUFFT_D2Z, BACKWARD = CUFFT_Z2D;
constexpr auto run_forward = cufftExecD2Z;
constexpr auto run_backward = cufftExecZ2D;
#endif

/* cuFFT has no function that describes its error codes. */
static const char *cufft_text(cufftResult code)
{
    constexpr std::pair<cufftResult, const char *> TEXTS[] = {
        {CUFFT_INVALID_PLAN, "invalid plan"},
        {CUFFT_ALLOC_FAILED, "out of memory"},
        {CUFFT_INVALID_VALUE, "invalid pointer or parameter"},
        {CUFFT_INTERNAL_ERROR, "driver or internal error"},
        {CUFFT_EXEC_FAILED, "the transform did not run"},
        {CUFFT_SETUP_FAILED, "the library did not start"},
        {CUFFT_INVALID_SIZE, "unsupported size"},
        {CUFFT_NOT_SUPPORTED, "not supported"}};
    for (const auto &[known, text] : TEXTS)
        if (known == code)
            return text;
    return "see cufft.h";
}

static fc_status cufft_status(cufftResult code, const char *doing, fc_error *err)
{
    if (code == CUFFT_SUCCESS)
        return FC_OK;
    cudaGetLastError(); /* or the next launch would be blamed for it */
    return fc_fail(err, code == CUFFT_ALLOC_FAILED ? FC_ERR_MEMORY : FC_ERR_DEVICE,
                   "cuFFT failed %s: %s (code %d)", doing, cufft_text(code), (int)code);
}

static cufftResult add_plan(Fft *fft, const Grid &grid, cudaStream_t stream, size_t *work_bytes)
{
    const int which = fft->plan_count;
    cufftHandle *plan = &fft->plans[which];
    cufftResult code = cufftCreate(plan);
    if (code)
        return code;
    fft->plan_count++;

    long long size[3] = {grid.size[0], grid.size[1], grid.size[2]};
    code = cufftSetAutoAllocation(*plan, 0);
    if (!code)
        code = cufftMakePlanMany64(*plan, dimensions_of(grid), size + grid.flat, nullptr, 1, 0,
                                   nullptr, 1, 0, which == FFT_DENSITIES ? FORWARD : BACKWARD,
                                   fft->meshes[which], work_bytes);
    return code ? code : cufftSetStream(*plan, stream);
}

void fft_init(Fft *fft, Context *context, const Grid &grid, bool with_fields,
              fc_transform transform)
{
    *fft = {};
    for (int plan = 0; plan < FFT_PLANS; plan++)
        fft->meshes[plan] = grid.channels * (plan == FFT_FIELDS ? dimensions_of(grid) : 1);
    fft->is_fused = transform == FC_TRANSFORM_AUTO && fused_init(&fft->fused, context, grid);
    if (fft->is_fused)
        return;

    size_t most_bytes = 0;
    const int plans = with_fields ? FFT_PLANS : FFT_FIELDS;
    while (!context->status && fft->plan_count < plans) {
        size_t bytes = 0;
        context->status =
            cufft_status(add_plan(fft, grid, context->stream, &bytes), "to plan", &context->error);
        most_bytes = std::max(most_bytes, bytes);
    }
    /* The plans run one after another, so one workspace serves them all. */
    void *d_work = context_alloc(context, most_bytes, 1);
    for (int i = 0; i < plans && d_work && !context->status; i++)
        context->status = cufft_status(cufftSetWorkArea(fft->plans[i], d_work),
                                       "to take its workspace", &context->error);
}

void fft_release(Fft *fft)
{
    for (int i = 0; i < fft->plan_count; i++)
        cufftDestroy(fft->plans[i]);
    fft->plan_count = 0;
}

fc_status fft_forward(const Fft &fft, real *d_nodes, complex *d_modes, fc_error *err,
                      const DensityStrips &strips)
{
    if (!fft.is_fused)
        return cufft_status(run_forward(fft.plans[FFT_DENSITIES], d_nodes, d_modes), "to transform",
                            err);
    fused_planes_forward(fft.fused, fft.meshes[FFT_DENSITIES], d_nodes, d_modes, strips);
    fused_lines_forward(fft.fused, fft.meshes[FFT_DENSITIES], d_modes);
    return FC_OK;
}

fc_status fft_backward(const Fft &fft, FftPlan plan, complex *d_modes, real *d_nodes, fc_error *err,
                       Strip *d_strips)
{
    if (!fft.is_fused)
        return cufft_status(run_backward(fft.plans[plan], d_modes, d_nodes), "to transform back",
                            err);
    fused_lines_backward(fft.fused, fft.meshes[plan], d_modes);
    fused_planes_backward(fft.fused, fft.meshes[plan], d_modes, d_nodes, d_strips);
    return FC_OK;
}

} // namespace FC_PRECISION
