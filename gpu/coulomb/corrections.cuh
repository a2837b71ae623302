/* The self, background and slab terms, which need only four sums over the charges. */
#pragma once

#include "gpu/coulomb/evaluation.cuh"

namespace FC_PRECISION
{

struct Corrections {
    struct CorrectionConstants *d_constants;
    struct ChargeMoments *d_moments;
    bool slab;
};

Corrections corrections_alloc(Context *context);
void corrections_set(Corrections *corrections, const fc_coulomb_params &params,
                     const Scales &scales, const Context &context);

/* Adds to rows that are already written. */
void corrections_add(const Corrections &corrections, const Evaluation &evaluation);

} // namespace FC_PRECISION
