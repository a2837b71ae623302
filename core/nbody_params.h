/* The parameters of the direct sum, which its back ends share. */
#pragma once

#include "core/gravity_params.h"

__BEGIN_DECLS

extern const fc_param_spec fc_param_softening;

#define FC_NBODY_PARAMS &fc_param_softening, &fc_param_gravity

typedef struct fc_nbody_params {
    double softening, gravity;
} fc_nbody_params;

/* Gravity has no periodic images, so this ignores the box. */
fc_nbody_params fc_nbody_params_read(const fc_setup *setup);

__END_DECLS
