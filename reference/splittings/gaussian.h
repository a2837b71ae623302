/* What the Gaussian splittings of all powers have in common, and the real part of 1 / r. */
#pragma once

#include "reference/parallel.h"
#include "reference/splittings/splitting.h"

/* exp(-k^2 / 4 alpha^2) is below rounding past k = this times alpha. */
#define FC_GAUSSIAN_REACH 12.0

/* erfc(alpha r) / r */
static inline fc_pair_term fc_screened_pair(double alpha, double r2)
{
    const double r = sqrt(r2), inverse = 1 / r;
    const double energy = erfc(alpha * r) * inverse;
    const double gaussian = M_2_SQRTPI * alpha * exp(-alpha * alpha * r2);
    return (fc_pair_term){energy, (energy + gaussian) * inverse * inverse};
}

/* The integrals over r > cutoff of the real part's size and of its square. */
typedef struct fc_tail_integrals {
    double plain, squared;
} fc_tail_integrals;

/* As fc_splitting_type.errors. */
fc_errors fc_dropped_pair_errors(const fc_splitting *s, const fc_charge_summary *charges,
                                 const fc_lattice *reduced, fc_tail_integrals tail);
