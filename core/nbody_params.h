/* The parameters of the direct sum, which its back ends share. */
#pragma once

#include "core/gravity_params.h"

__BEGIN_DECLS

/* In the order of the choices of `softening_kernel`. */
typedef enum fc_softening_kernel {
    FC_SOFTENING_PLUMMER,
    FC_SOFTENING_SPLINE,
    FC_SOFTENING_KERNELS
} fc_softening_kernel;

extern const fc_param_spec fc_param_softening, fc_param_softening_kernel,
    fc_param_softening_by_type;

#define FC_NBODY_PARAMS                                                                            \
    &fc_param_softening, &fc_param_gravity, &fc_param_softening_kernel, &fc_param_softening_by_type
#define FC_NBODY_INPUTS (FC_GRAVITY_INPUTS | FC_IN_TYPES)

/* A pair takes the larger of its two softening lengths, and a target position has none. */
typedef struct fc_nbody_params {
    double softening, gravity;
    fc_softening_kernel kernel;
    int type_count;  /* 0 if all particles have `softening`; their types are then not read */
    double *by_type; /* each type's length */
} fc_nbody_params;

/* Gravity has no periodic images, so this ignores the box. End with fc_nbody_params_free, also
 * after a failure. */
fc_status fc_nbody_params_read(const fc_setup *setup, fc_nbody_params *params, fc_error *err);
void fc_nbody_params_free(fc_nbody_params *params);
#define fc_auto_nbody_params __attribute__((cleanup(fc_nbody_params_free))) fc_nbody_params

/* Fails if several types have their own lengths, and the particles come without types. */
fc_status fc_nbody_check_has_types(int type_count, const fc_input *in, fc_error *err);

static inline double fc_softening_of(const fc_nbody_params *params, int type)
{
    return params->type_count ? params->by_type[type] : params->softening;
}

__END_DECLS
