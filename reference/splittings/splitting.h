/* A pair law, cut into a real part that is summed over near pairs and a smooth part that is summed
 * over waves. Everything is for unit charges. See docs/conventions.md. */
#pragma once

#include "core/box.h"
#include "reference/coulomb/charges.h"
#include "reference/prolate.h"

typedef struct fc_pair_term {
    double energy;
    double force_over_r;
} fc_pair_term;

typedef struct fc_splitting {
    const struct fc_splitting_type *type;
    double alpha, cutoff, bandwidth;
    double zero_wave; /* phi at k = 0, less any pole */
    double last_k2;   /* past this k^2, phi is 0 or below rounding */
    fc_prolate prolate;
} fc_splitting;

typedef struct fc_splitting_type {
    int power;                      /* of 1 / r in the whole law, */
    double sign;                    /* and its factor */
    fc_coulomb_term zero_wave_term; /* that the wave k = 0 is booked to */

    /* The real part ends at the cutoff, and the waves past a band are dropped. Otherwise both parts
     * fall as Gaussians, and it is the pairs past the cutoff that are dropped. */
    bool is_band_limited;

    /* The range of alpha times the cutoff in which the estimates hold and a choice makes sense. */
    double least_screening, most_screening;

    /* Sets what follows from alpha, cutoff and bandwidth. */
    void (*complete)(fc_splitting *s);

    /* The real part of `count` pairs, which is a multiple of FC_LANES. */
    void (*real_pairs)(const fc_splitting *s, int count, const double *r2, double *energy,
                       double *force_over_r);
    /* The smooth part, at any distance from 0 on. */
    fc_pair_term (*smooth_pair)(const fc_splitting *s, double r2);

    /* phi, the transform of the smooth part, for k > 0; and -phi' / (k phi), or 0 where phi is. */
    double (*transform)(const fc_splitting *s, double k2);
    double (*strain)(const fc_splitting *s, double k2);

    /* |phi| is at most this times exp(-k^2 / 4 alpha^2) / k^2. NULL if it is band-limited. */
    double (*envelope)(const fc_splitting *s);

    /* What the dropped pairs or waves cost a particle among charges placed at random: the rms force
     * error in a large cell, which a search can afford to call often, and all errors in this one.
     */
    double (*force_error)(const fc_charge_summary *charges, double alpha, double cutoff);
    fc_errors (*errors)(const fc_splitting *s, const fc_charge_summary *charges,
                        const fc_lattice *reduced);
} fc_splitting_type;

extern const fc_splitting_type fc_gaussian_splitting, fc_prolate_splitting, fc_dispersion_splitting;

const fc_splitting_type *fc_splitting_type_of(const fc_coulomb_params *params);

/* `params` have an alpha. */
fc_splitting fc_splitting_of(const fc_coulomb_params *params);

fc_pair_term fc_whole_pair(const fc_splitting *s, double r2);
fc_pair_term fc_real_pair(const fc_splitting *s, double r2);

/* The energy of the term `self`, which takes a charge's own smooth part out of the wave sum. */
static inline double fc_self_energy(const fc_splitting *s)
{
    return -s->type->smooth_pair(s, 0).energy / 2;
}

/* Whether the part asked for has the error of the dropped pairs or waves. */
static inline bool fc_is_truncated(const fc_coulomb_params *params)
{
    return fc_splitting_type_of(params)->is_band_limited ? params->has_reciprocal
                                                         : params->has_real;
}

/* Whether that part depends on the cutoff. */
static inline bool fc_needs_cutoff(const fc_coulomb_params *params)
{
    return params->has_real || fc_is_truncated(params);
}
