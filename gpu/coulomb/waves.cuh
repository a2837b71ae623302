/* The reciprocal part of the direct Ewald sum. Its arithmetic is double in either build. */
#pragma once

#include "core/box.h"
#include "gpu/coulomb/evaluation.cuh"

namespace FC_PRECISION
{

struct Waves {
    fc_lattice lattice;
    const Splitting *d_splitting;
    void (*weigh)(Waves waves, Tally *d_by_block); /* the kernel for that splitting */
    struct Run *d_runs; /* half of all wave vectors: one of each pair k, -k */
    int run_count;
    double2 *d_amplitudes;
    int resident_threads; /* as in Context */
};

void waves_init(Waves *waves, Context *context, const fc_coulomb_params &params,
                const Splitting &splitting, const Splitting *d_splitting);

/* Adds to rows that are already written. */
void waves_add(const Waves &waves, const Evaluation &evaluation);

} // namespace FC_PRECISION
