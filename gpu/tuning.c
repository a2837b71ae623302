#include "gpu/tuning.h"

#include "core/params.h"
#include "core/status.h"

const fc_param_spec fc_param_kernel =
    FC_SPEC("kernel", "whichever suits the sizes, shared-memory tiles, or plain global atomics",
            FC_ONE_OF("auto", "tiled", "atomic"));
const fc_param_spec fc_param_deterministic =
    FC_SPEC("deterministic", "the same bits on every run and for every order of the particles",
            FC_BOOLEAN(false));
const fc_param_spec fc_param_unsort =
    FC_SPEC("unsort", "write forces in sorted order, and hand them out in a last pass",
            FC_ONE_OF("auto", "always", "never"));
const fc_param_spec fc_param_transform =
    FC_SPEC("transform", "fused Fourier transforms for the meshes that they suit, or cuFFT for all",
            FC_ONE_OF("auto", "cufft"));
const fc_param_spec fc_param_block =
    FC_SPEC("block", "threads in a spread or gather block; a multiple of 32",
            FC_INTEGER_IN(32, FC_MAX_BLOCK));
const fc_param_spec fc_param_chunk = FC_SPEC(
    "chunk", "most particles that one block spreads or gathers", FC_INTEGER_IN(1, FC_MAX_CHUNK));
const fc_param_spec fc_param_tile =
    FC_SPEC("tile", "a tile is tile x tile x 16 mesh cells", FC_INTEGER_IN(1, FC_MAX_TILE));

fc_status fc_tuning_read(const fc_params *params, fc_tuning *tuning, fc_error *err)
{
    *tuning = (fc_tuning){
        .kernel = (fc_kernel)fc_params_choice(params, &fc_param_kernel),
        .deterministic = fc_params_number(params, "deterministic", 0) != 0,
        .unsort = (fc_unsort)fc_params_choice(params, &fc_param_unsort),
        .transform = (fc_transform)fc_params_choice(params, &fc_param_transform),
        .block = (int)fc_params_number(params, "block", 0),
        .chunk = (int)fc_params_number(params, "chunk", 0),
        .tile = (int)fc_params_number(params, "tile", 0),
    };
    if (tuning->block % 32 != 0)
        return fc_fail(err, FC_ERR_INPUT, "block %d is not a multiple of 32", tuning->block);
    return FC_OK;
}

bool fc_tuning_equal(const fc_tuning *a, const fc_tuning *b)
{
    return a->kernel == b->kernel && a->deterministic == b->deterministic &&
           a->unsort == b->unsort && a->transform == b->transform && a->block == b->block &&
           a->chunk == b->chunk && a->tile == b->tile;
}
