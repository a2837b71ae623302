#include "reference/ewald/bound.h"
#include "reference/ewald/choose.h"
#include "reference/ewald/fourier.h"

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    return fc_coulomb_create(&fc_ewald_fourier, setup, state, err);
}

static const fc_method ewald = {
    FC_CPU_COULOMB_METHOD,
    .name = "ewald",
    .about = "direct Ewald sum with a rigorous error bound",
    .inputs = FC_IN_CHARGES | FC_IN_EXCLUSIONS | FC_IN_TARGETS,
    .params = (const fc_param_spec *const[]){FC_EWALD_PARAMS, NULL},
    .stages = (const char *const[]){FC_EWALD_STAGES, FC_REAL_STAGES, NULL},
    .create = create,
    .choose = fc_ewald_choose,
    .estimate = fc_ewald_estimate,
};

const fc_method *fc_ewald_cpu(void)
{
    return &ewald;
}
