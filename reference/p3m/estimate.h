/* The error to expect of P3M, and whether theory applies. See docs/estimates.md. */
#pragma once

#include "reference/splittings/splitting.h"

/* h, the largest distance between neighbouring nodes along a cell vector. */
double fc_coarsest_spacing(const fc_coulomb_params *params);

/* The error of the pairs or waves that the splitting drops, and of the mesh if `params` have one.
 * Without a mesh, a band-limited splitting has its waves up to kcut and kmax. */
fc_status fc_expected_error(const fc_setup *setup, const fc_coulomb_params *params,
                            const fc_input *in, fc_estimate *estimate, fc_error *err);

/* For a slab, this is the error against the converged padded sum, not the two-dimensional one. */
fc_status fc_p3m_padded_estimate(const fc_setup *setup, const fc_input *in, fc_estimate *estimate,
                                 fc_error *err);

fc_status fc_p3m_estimate(const fc_setup *setup, const fc_input *in, fc_estimate *estimate,
                          fc_error *err);
