#include "reference/mesh/fft.h"

#include "core/cancel.h"
#include "core/status.h"
#include "reference/parallel.h"

static ptrdiff_t row_modes(const fc_fft *fft)
{
    return fft->size[2] / 2 + 1;
}

static ptrdiff_t plane_modes(const fc_fft *fft)
{
    return fft->size[1] * row_modes(fft);
}

static ptrdiff_t plane_nodes(const fc_fft *fft)
{
    return (ptrdiff_t)fft->size[1] * fft->size[2];
}

/* Along a, in place, for every mode of one row. */
static fftw_plan plan_rows(const fc_fft *fft, double complex *spectrum, int sign)
{
    const fftw_iodim64 along = {fft->size[0], plane_modes(fft), plane_modes(fft)};
    const fftw_iodim64 across = {row_modes(fft), 1, 1};
    return fftw_plan_guru64_dft(1, &along, 1, &across, spectrum, spectrum, sign, FFTW_ESTIMATE);
}

fc_status fc_fft_plan(fc_fft *fft, const int size[3], double *real, double complex *spectrum,
                      fc_error *err)
{
    *fft = (fc_fft){.size = {size[0], size[1], size[2]}};
    const unsigned flags = FFTW_ESTIMATE | (plane_nodes(fft) % 2 ? FFTW_UNALIGNED : 0);
    fftw_make_planner_thread_safe();
    fft->planes_forward = fftw_plan_dft_r2c_2d(size[1], size[2], real, spectrum, flags);
    fft->planes_backward = fftw_plan_dft_c2r_2d(size[1], size[2], spectrum, real, flags);
    fft->rows_forward = plan_rows(fft, spectrum, FFTW_FORWARD);
    fft->rows_backward = plan_rows(fft, spectrum, FFTW_BACKWARD);
    if (fft->planes_forward && fft->planes_backward && fft->rows_forward && fft->rows_backward)
        return FC_OK;
    return fc_fail(err, FC_ERR_MEMORY, "FFTW cannot plan mesh %dx%dx%d", size[0], size[1], size[2]);
}

void fc_fft_free(fc_fft *fft)
{
    fftw_destroy_plan(fft->planes_forward);
    fftw_destroy_plan(fft->planes_backward);
    fftw_destroy_plan(fft->rows_forward);
    fftw_destroy_plan(fft->rows_backward);
}

static bool is_threaded(const fc_fft *fft)
{
    return fc_worth_threads((size_t)(fft->size[0] * plane_nodes(fft)), 4);
}

static void transform_rows(const fc_fft *fft, fftw_plan plan, double complex *spectrum)
{
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for if (is_threaded(fft))
    for (int b = 0; b < fft->size[1]; b++)
        if (!fc_is_cancelled(cancel))
            fftw_execute_dft(plan, spectrum + b * row_modes(fft), spectrum + b * row_modes(fft));
}

void fc_fft_forward(const fc_fft *fft, double *real, double complex *spectrum)
{
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for if (is_threaded(fft))
    for (int a = 0; a < fft->size[0]; a++)
        if (!fc_is_cancelled(cancel))
            fftw_execute_dft_r2c(fft->planes_forward, real + a * plane_nodes(fft),
                                 spectrum + a * plane_modes(fft));
    transform_rows(fft, fft->rows_forward, spectrum);
}

void fc_fft_backward(const fc_fft *fft, double complex *spectrum, double *real)
{
    transform_rows(fft, fft->rows_backward, spectrum);
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for if (is_threaded(fft))
    for (int a = 0; a < fft->size[0]; a++)
        if (!fc_is_cancelled(cancel))
            fftw_execute_dft_c2r(fft->planes_backward, spectrum + a * plane_modes(fft),
                                 real + a * plane_nodes(fft));
}

int fc_smooth_size(int least, int largest_prime)
{
    for (int size = least;; size++) {
        int rest = size;
        for (int factor = 2; factor <= largest_prime; factor++)
            while (rest % factor == 0)
                rest /= factor;
        if (rest == 1)
            return size;
    }
}
