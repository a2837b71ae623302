#include "core/nbody_params.h"

#include "core/params.h"

const fc_param_spec fc_param_softening =
    FC_SPEC("softening", "Plummer softening: the potential is -G m / sqrt(r^2 + this^2)",
            FC_REAL_IN(0, 1e30), FC_DEFAULT(0), .dimension = FC_LENGTH);

fc_nbody_params fc_nbody_params_read(const fc_setup *setup)
{
    return (fc_nbody_params){.softening = fc_params_number(setup->params, "softening", 0),
                             .gravity = fc_params_number(setup->params, "G", 1)};
}
