/* The error to expect of P3M, and whether theory applies. See docs/estimates.md. */
#pragma once

#include "reference/coulomb/charges.h"

/* Kolafa and Perram's rms force error from cutting off the real part. Needs some charge. */
double fc_cutoff_force_error(const fc_charge_summary *charges, double alpha, double cutoff);

/* h, the largest distance between neighbouring nodes along a cell vector. */
double fc_coarsest_spacing(const fc_coulomb_params *params);

/* Takes a slab's padded sum as the truth. */
fc_status fc_p3m_padded_estimate(const fc_setup *setup, const fc_input *in, fc_estimate *estimate,
                                 fc_error *err);

fc_status fc_p3m_estimate(const fc_setup *setup, const fc_input *in, fc_estimate *estimate,
                          fc_error *err);
