/* The terms of a Coulomb sum, and what they add into. Nothing here carries the prefactor. */
#pragma once

#include <stdbool.h>

#include "reference/cells.h"
#include "reference/splittings/splitting.h"

typedef struct fc_totals {
    double terms[FC_COULOMB_TERMS];
    double virial[3][3];
} fc_totals;

typedef struct fc_sums {
    double (*forces)[3]; /* one for each row of the output; NULL if not wanted */
    double *energies;    /* likewise */
    bool wants_totals;
    fc_totals totals;
} fc_sums;

void fc_sums_add_row(const fc_sums *sums, size_t row, const double force[3], double energy);

void fc_totals_scale(fc_totals *totals, double factor);
void fc_totals_add(fc_totals *totals, const fc_totals *share);

/* Adds a Fourier term and its virial, E [delta_ab + k_a k_b phi' / (k phi)]. `kk` is k_a k_b, and
 * its trace k^2. */
void fc_totals_add_wave(fc_totals *totals, double energy, const double kk[3][3],
                        const fc_splitting *splitting);

/* The real part: the sum over images, and the correction for excluded pairs. `cells` were filled
 * from `in`, with the cutoff as their range. Fails if two charges coincide. */
fc_status fc_real_add(const fc_cells *cells, const fc_splitting *splitting, const fc_input *in,
                      fc_sums *sums, fc_error *err);

/* The terms of the reciprocal part that need no sum over waves: self, k = 0 and slab. */
void fc_corrections_add(const fc_coulomb_params *params, const fc_splitting *splitting,
                        const fc_input *in, fc_sums *sums);
