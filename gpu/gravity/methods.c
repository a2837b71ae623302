#include "core/nbody_params.h"
#include "core/params.h"
#include "gpu/descriptor.h"
#include "gpu/gravity/solvers.h"
#include "gpu/tuning.h"

FC_DEFINE_CREATE(create_scf, fc_scf_functions_double(), fc_scf_functions_single())
FC_DEFINE_CREATE(create_nbody, fc_nbody_functions_double(), fc_nbody_functions_single())

const fc_param_spec fc_param_scf_kernel = FC_SPEC(
    "kernel", "matrix products over tiles of particles, or one term at a time as a baseline",
    FC_ONE_OF("tiled", "simple"));
const fc_param_spec fc_param_scf_block =
    FC_SPEC("block", "threads in a block, a multiple of 32; clamped to what each kernel allows",
            FC_INTEGER_IN(32, 1024));
const fc_param_spec fc_param_scf_waves =
    FC_SPEC("waves", "blocks to launch, as a multiple of those that the device holds at once",
            FC_INTEGER_IN(1, 32));
const fc_param_spec fc_param_scf_deterministic =
    FC_SPEC("deterministic", "the same bits on every run", FC_BOOLEAN(false));

static const fc_method scf = {
    .size = sizeof(fc_method),
    .name = "scf",
    .backend = "gpu",
    .family = "gravity",
    .about = "self-consistent field: an expansion in a biorthogonal basis",
    .memory = FC_DEVICE,
    .precisions = 1U << FC_DOUBLE | 1U << FC_SINGLE,
    .inputs = FC_GRAVITY_INPUTS,
    .required_inputs = FC_IN_MASSES,
    .outputs = FC_GRAVITY_OUTPUTS,
    .params = (const fc_param_spec *const[]){FC_SCF_PARAMS, &fc_param_scf_kernel,
                                             &fc_param_scf_deterministic, &fc_param_scf_block,
                                             &fc_param_scf_waves, NULL},
    .stages = fc_scf_stages,
    .intermediates = fc_scf_intermediates,
    .create = create_scf,
    FC_GPU_EXPANSION_FUNCTIONS,
};

static const fc_method nbody = {
    .size = sizeof(fc_method),
    .name = "nbody",
    .backend = "gpu",
    .family = "gravity",
    .about = "direct sum over all pairs",
    .memory = FC_DEVICE,
    .precisions = 1U << FC_DOUBLE | 1U << FC_SINGLE,
    .inputs = FC_NBODY_INPUTS,
    .required_inputs = FC_IN_MASSES,
    .outputs = FC_GRAVITY_OUTPUTS,
    .params = (const fc_param_spec *const[]){FC_NBODY_PARAMS, NULL},
    .create = create_nbody,
    FC_GPU_FUNCTIONS,
};

const fc_method *fc_scf_gpu(void)
{
    return &scf;
}

const fc_method *fc_nbody_gpu(void)
{
    return &nbody;
}
