/* The converged reciprocal part of a prolate splitting, whose own waves fall too slowly to be
 * summed: those of the Gaussian that fc_ewald_stand_in gives, plus the difference of the two smooth
 * parts in real space. Its arithmetic is double. */
#pragma once

#include "gpu/coulomb/waves.cuh"

namespace FC_PRECISION
{

struct StandIn {
    Splitting *d_gaussian; /* NULL: there is none */
    fc_lattice lattice;    /* reduced */
    double cutoff, prolate_cutoff;
    double background; /* the Gaussian's zero wave less the prolate's, over V */
};

/* Also sets up the Gaussian's waves. */
void stand_in_init(StandIn *stand_in, Waves *waves, Context *context,
                   const fc_coulomb_params &params, const Splitting &prolate);

/* Adds all but the waves to rows that are already written. The totals get those of all particles.
 */
void stand_in_add(const StandIn &stand_in, const Evaluation &evaluation);

} // namespace FC_PRECISION
