/* A splitting cuts a pair law into a screened part, for real space, and a smooth part, whose
 * transform is phi(k). Each kind has a file here, with a struct Form of plain data and these:
 *
 *   Form::Bare                  the law that it cuts
 *   Form::Spectral              the type in which phi keeps the digits of a `real`
 *   Form::FITS_ENERGY           whether FittedLaw is faster than screened_pair with energies too
 *   form_set(form, params)      fills it in on the host, and returns its Scales
 *   screened_pair(form, r2)     the screened part, up to the cutoff
 *   excluded_pair(form, r2)     minus the smooth part, at any distance from 0 on
 *   wave_shape(form, k2)        k^2 phi(k) over Scales.amplitude
 *   wave_strain(form, k2)       -phi' / (k phi): a wave of energy E adds E (I - strain k k) to the
 *                               virial
 *   wave_reach2(form, k2, e)    the k^2 from which on phi is under exp(-e) times its value at k2
 *
 * Distances are in cutoffs, as floats or doubles, and wave numbers are in Scales.unit. So a float
 * holds every number in any unit of length. */
#pragma once

#include "core/coulomb_params.h"
#include "gpu/coulomb/pair_laws.cuh"

namespace FC_PRECISION
{

/* In the caller's units. */
struct Scales {
    double unit, amplitude;
    double self;               /* a unit charge's energy with itself */
    double zero_wave;          /* what is finite of phi(0) */
    fc_coulomb_term zero_term; /* that its energy belongs to */
};

} // namespace FC_PRECISION
