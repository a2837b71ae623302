/* The Python package's help with the arrays of an fc_input. */
#pragma once

#include "fieldcheck.h"

/* Turns `pair_count` excluded pairs, two indices each, into the lists of fc_input. `start` has room
 * for count + 1 entries, and `partner` and `scale` for 2 * pair_count. */
fc_status fc_bridge_list_partners(size_t count, size_t pair_count, const int32_t *pairs,
                                  const double *pair_scales, int32_t *start, int32_t *partner,
                                  double *scale, fc_error *err);
