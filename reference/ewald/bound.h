/* A rigorous bound on what a truncated Ewald sum leaves out: the sum of the terms' magnitudes. */
#pragma once

#include "reference/splittings/splitting.h"

/* For a unit charge, from the images of another unit charge at `radius` and beyond. */
fc_errors fc_real_tail(const fc_lattice *reduced, const fc_splitting *splitting, double radius);

/* The same from the waves with |k| >= kcut. A band-limited splitting has no such bound. */
fc_errors fc_wave_tail(const fc_lattice *reduced, const fc_splitting *splitting, double kcut);

/* No wave that kcut and kmax leave out is shorter than this. Infinite if neither is given. */
double fc_shortest_neglected_wave(const fc_coulomb_params *params);

/* For a slab, this is the error against the converged padded sum, not the two-dimensional one. */
fc_status fc_ewald_padded_estimate(const fc_setup *setup, const fc_input *in, fc_estimate *estimate,
                                   fc_error *err);

fc_status fc_ewald_estimate(const fc_setup *setup, const fc_input *in, fc_estimate *estimate,
                            fc_error *err);

/* The cheapest parameters whose bound meets `accuracy`. */
fc_status fc_ewald_choose(const fc_setup *setup, const fc_input *in, fc_params *chosen,
                          fc_error *err);
