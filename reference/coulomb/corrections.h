/* The terms of the reciprocal part that need no wave vectors: self, background and slab. */
#pragma once

#include "reference/coulomb/sums.h"

void fc_corrections_add(const fc_coulomb_params *params, const fc_input *in, fc_sums *sums);
