#include "core/pair_params.h"
#include "gpu/descriptor.h"
#include "gpu/pairs/solver.h"
#include "gpu/tuning.h"

FC_DEFINE_CREATE(create, fc_pair_mesh_functions_double(), fc_pair_mesh_functions_single())

static const fc_method pair_mesh = {
    .size = sizeof(fc_method),
    .name = "pair-mesh",
    .backend = "gpu",
    .family = "pairs",
    .about = "soft pair potentials by convolution on a mesh",
    .memory = FC_DEVICE,
    .precisions = 1U << FC_DOUBLE | 1U << FC_SINGLE,
    .inputs = FC_PAIR_INPUTS,
    .required_inputs = FC_PAIR_INPUTS,
    .outputs = FC_PAIR_OUTPUTS,
    .params = (const fc_param_spec *const[]){FC_PAIR_MESH_PARAMS, FC_TUNING_PARAMS, NULL},
    .terms = fc_pair_energy_terms,
    .stages = fc_pair_mesh_stages,
    .intermediates = fc_pair_intermediates,
    .create = create,
    FC_GPU_FUNCTIONS,
};

const fc_method *fc_pair_mesh_gpu(void)
{
    return &pair_mesh;
}
