/* The energy terms and the virial, summed in double and in a fixed order. */
#pragma once

#include "core/coulomb_params.h"
#include "gpu/context.cuh"
#include "gpu/tally.cuh"

namespace FC_PRECISION
{

struct Totals {
    Tally *d_by_block; /* of the kernel that ran last, which may leave two sets */
    Tally *d_by_term;
};

/* The reciprocal part's kernels that tally launch no more than TALLY_BLOCKS blocks. */
constexpr int TALLY_BLOCKS = 2048, TALLY_BLOCK = 128;

Totals totals_alloc(Context *context);
void totals_clear(const Totals &totals, cudaStream_t stream);

/* Adds the tallies of the kernel just launched to a term, and a second set to the next term. */
void totals_collect(const Totals &totals, fc_coulomb_term term, int blocks, cudaStream_t stream,
                    int sets = 1);

/* Multiplies all that has been collected so far. */
void totals_scale(const Totals &totals, double factor, cudaStream_t stream);

void totals_write(const Totals &totals, double prefactor, const fc_output *out,
                  cudaStream_t stream);

} // namespace FC_PRECISION
