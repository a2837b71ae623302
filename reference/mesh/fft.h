/* Unnormalised transforms between a real mesh [a][b][c] and its half spectrum [a][b][c / 2 + 1].
 *
 * They go plane by plane and then row by row, with one serial FFTW plan for each. So they use the
 * program's OpenMP threads, and give the same bits with any number of them. */
#pragma once

#include <complex.h>
#include <fftw3.h>

#include "fieldcheck.h"

typedef struct fc_fft {
    int size[3];
    fftw_plan planes_forward, planes_backward, rows_forward, rows_backward;
} fc_fft;

/* The arrays are not touched. Later ones must be aligned as these are, to 16 bytes, unless a plane
 * has an odd number of nodes. A plan that failed is still released with fc_fft_free. */
fc_status fc_fft_plan(fc_fft *fft, const int size[3], double *real, double complex *spectrum,
                      fc_error *err);
void fc_fft_free(fc_fft *fft);

void fc_fft_forward(const fc_fft *fft, double *real, double complex *spectrum);

/* Destroys the spectrum. */
void fc_fft_backward(const fc_fft *fft, double complex *spectrum, double *real);

/* The first size from `least` on that has no larger prime factor. */
int fc_smooth_size(int least, int largest_prime);

enum { FC_FFT_FRIENDLY_PRIME = 5 };

static inline int fc_fft_friendly_size(int least)
{
    return fc_smooth_size(least, FC_FFT_FRIENDLY_PRIME);
}
