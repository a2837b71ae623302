/* The real part: the erfc sum over images, and the correction for excluded pairs. */
#pragma once

#include "reference/cells.h"
#include "reference/coulomb/sums.h"

/* `cells` were filled from `in`, with the cutoff as their range. Fails if two charges coincide. */
fc_status fc_real_add(const fc_cells *cells, double alpha, const fc_input *in, fc_sums *sums,
                      fc_error *err);
