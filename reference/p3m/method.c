#include "reference/p3m/choose.h"
#include "reference/p3m/estimate.h"
#include "reference/p3m/fourier.h"

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    return fc_coulomb_create(&fc_p3m_fourier, setup, state, err);
}

static const fc_method p3m = {
    FC_CPU_COULOMB_METHOD,
    .name = "p3m",
    .about = "particle-particle particle-mesh electrostatics on FFTW",
    .inputs = FC_IN_CHARGES | FC_IN_EXCLUSIONS,
    .params = (const fc_param_spec *const[]){FC_P3M_PARAMS, NULL},
    .stages = (const char *const[]){FC_P3M_STAGES, FC_REAL_STAGES, NULL},
    .intermediates = fc_p3m_intermediates,
    .create = create,
    .inspect = fc_p3m_inspect,
    .choose = fc_p3m_choose,
    .estimate = fc_p3m_estimate,
};

const fc_method *fc_p3m_cpu(void)
{
    return &p3m;
}
