/* The declarations of the GPU's Coulomb methods. */
#include "core/coulomb_params.h"
#include "gpu/coulomb/solver.h"
#include "gpu/descriptor.h"
#include "gpu/tuning.h"

FC_DEFINE_CREATE(create_p3m, fc_p3m_functions_double(), fc_p3m_functions_single(),
                 fc_p3m_functions_mixed())
FC_DEFINE_CREATE(create_ewald, fc_ewald_functions_double())

static const fc_method p3m = {
    .size = sizeof(fc_method),
    .name = "p3m",
    .backend = "gpu",
    .family = "coulomb",
    .about = "particle-particle particle-mesh electrostatics",
    .memory = FC_DEVICE,
    .precisions = 1U << FC_DOUBLE | 1U << FC_SINGLE | 1U << FC_MIXED,
    .inputs = FC_IN_CHARGES | FC_IN_EXCLUSIONS,
    .required_inputs = FC_IN_CHARGES,
    .outputs = FC_COULOMB_OUTPUTS,
    .params = (const fc_param_spec *const[]){FC_P3M_PARAMS, FC_TUNING_PARAMS, NULL},
    .terms = fc_coulomb_terms,
    .stages = (const char *const[]){"bin", "spread", "fft", "gather", "cells", "real", NULL},
    .intermediates = fc_p3m_intermediates,
    .create = create_p3m,
    FC_GPU_FUNCTIONS,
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
    .create = create_ewald,
    FC_GPU_FUNCTIONS,
};

const fc_method *fc_p3m_gpu(void)
{
    return &p3m;
}

const fc_method *fc_ewald_gpu(void)
{
    return &ewald;
}
