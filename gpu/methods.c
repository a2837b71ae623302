/* The declarations of the GPU methods. They exist without CUDA too, so that any build can list
 * them and check a case against them. */
#include "core/coulomb_params.h"
#include "gpu/device.h"
#include "gpu/tuning.h"

#ifdef FC_WITH_CUDA
#include "gpu/coulomb/solver.h"
#include "gpu/dispatch.h"

static fc_status create_p3m(const fc_setup *setup, void **state, fc_error *err)
{
    return fc_dispatch_create(setup->precision == FC_SINGLE ? fc_p3m_functions_single()
                                                            : fc_p3m_functions_double(),
                              setup, state, err);
}

static fc_status create_ewald(const fc_setup *setup, void **state, fc_error *err)
{
    return fc_dispatch_create(fc_ewald_functions_double(), setup, state, err);
}

#define FUNCTIONS(create_function)                                                                 \
    .create = (create_function), .compute = fc_dispatch_compute, .destroy = fc_dispatch_destroy,   \
    .update = fc_dispatch_update, .check = fc_dispatch_check, .inspect = fc_dispatch_inspect,      \
    .device_bytes = fc_dispatch_device_bytes
#else
static fc_status refuse(const fc_setup *setup, void **state, fc_error *err)
{
    *state = NULL;
    return fc_device_open(setup->device, NULL, err);
}

#define FUNCTIONS(create_function) .create = refuse
#endif

static const fc_method p3m = {
    .size = sizeof(fc_method),
    .name = "p3m",
    .backend = "gpu",
    .family = "coulomb",
    .about = "particle-particle particle-mesh electrostatics on cuFFT",
    .memory = FC_DEVICE,
    .precisions = 1U << FC_DOUBLE | 1U << FC_SINGLE,
    .inputs = FC_IN_CHARGES | FC_IN_EXCLUSIONS,
    .required_inputs = FC_IN_CHARGES,
    .outputs = FC_COULOMB_OUTPUTS,
    .params = (const fc_param_spec *const[]){FC_P3M_PARAMS, FC_TUNING_PARAMS, NULL},
    .terms = fc_coulomb_terms,
    .stages = (const char *const[]){"bin", "spread", "fft", "gather", "cells", "real", NULL},
    .intermediates = fc_p3m_intermediates,
    FUNCTIONS(create_p3m),
};

static const fc_method ewald = {
    .size = sizeof(fc_method),
    .name = "ewald",
    .backend = "gpu",
    .family = "coulomb",
    .about = "direct Ewald sum",
    .memory = FC_DEVICE,
    .precisions = 1U << FC_DOUBLE,
    .inputs = FC_IN_CHARGES | FC_IN_EXCLUSIONS | FC_IN_TARGETS,
    .required_inputs = FC_IN_CHARGES,
    .outputs = FC_COULOMB_OUTPUTS,
    .params = (const fc_param_spec *const[]){FC_EWALD_PARAMS, NULL},
    .terms = fc_coulomb_terms,
    .stages = (const char *const[]){"structure factor", "wave sum", "cells", "real", NULL},
    FUNCTIONS(create_ewald),
};

const fc_method *fc_p3m_gpu(void)
{
    return &p3m;
}

const fc_method *fc_ewald_gpu(void)
{
    return &ewald;
}
