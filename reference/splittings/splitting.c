#include "reference/splittings/splitting.h"

#include <gsl/gsl_pow_int.h>

#include "reference/parallel.h"

static const fc_splitting_type *const TYPES[FC_SPLITTINGS] = {
    [FC_SPLITTING_GAUSSIAN] = &fc_gaussian_splitting,
    [FC_SPLITTING_PROLATE] = &fc_prolate_splitting,
    [FC_SPLITTING_DISPERSION] = &fc_dispersion_splitting,
};

const fc_splitting_type *fc_splitting_type_of(const fc_coulomb_params *params)
{
    return TYPES[params->splitting];
}

fc_splitting fc_splitting_of(const fc_coulomb_params *params)
{
    fc_splitting splitting = {.type = fc_splitting_type_of(params),
                              .alpha = params->alpha,
                              .cutoff = params->cutoff,
                              .bandwidth = params->bandwidth};
    splitting.type->complete(&splitting);
    return splitting;
}

fc_pair_term fc_whole_pair(const fc_splitting *s, double r2)
{
    const double energy = s->type->sign / gsl_pow_int(sqrt(r2), s->type->power);
    return (fc_pair_term){energy, s->type->power * energy / r2};
}

fc_pair_term fc_real_pair(const fc_splitting *s, double r2)
{
    double same[FC_LANES], energy[FC_LANES], force_over_r[FC_LANES];
    for (int n = 0; n < FC_LANES; n++)
        same[n] = r2;
    s->type->real_pairs(s, FC_LANES, same, energy, force_over_r);
    return (fc_pair_term){energy[0], force_over_r[0]};
}
