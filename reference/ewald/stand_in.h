/* From the wave sum of a Gaussian stand-in to that of the splitting asked for, with all its waves.
 * The two smooth parts differ only at short range. See fc_ewald_stand_in. */
#pragma once

#include "reference/coulomb/sums.h"

typedef struct fc_stand_in {
    fc_box box;
    fc_splitting wanted, summed;
    fc_cells cells;
} fc_stand_in;

/* Adds the difference to the term `fourier`. As for the waves, the totals are those of all
 * particles, whatever the targets. */
void fc_stand_in_correct(fc_stand_in *stand_in, const fc_input *in, fc_sums *sums);
