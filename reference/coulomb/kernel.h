/* The two halves of 1 / r, for unit charges. */
#pragma once

#include "reference/parallel.h"

typedef struct fc_pair_term {
    double energy;
    double force_over_r;
} fc_pair_term;

/* erfc(alpha r) / r */
static inline fc_pair_term fc_screened_pair(double alpha, double r2)
{
    const double r = sqrt(r2), inverse = 1 / r;
    const double energy = erfc(alpha * r) * inverse;
    const double gaussian = M_2_SQRTPI * alpha * exp(-alpha * alpha * r2);
    return (fc_pair_term){energy, (energy + gaussian) * inverse * inverse};
}

/* The Fourier transform of erf(alpha r) / r. */
static inline double fc_smooth_transform(double alpha, double k2)
{
    return 4 * M_PI * exp(-k2 / (4 * alpha * alpha)) / k2;
}
