#include "gpu/tuning.h"

#include "core/params.h"
#include "core/status.h"

const fc_param_spec fc_param_kernel = {
    .size = sizeof(fc_param_spec),
    .name = "kernel",
    .about = "shared-memory tiles, or plain global atomics as a baseline",
    .type = FC_PARAM_CHOICE,
    .choices = (const char *const[]){"tiled", "atomic", NULL},
};

const fc_param_spec fc_param_deterministic = {
    .size = sizeof(fc_param_spec),
    .name = "deterministic",
    .about = "the same bits on every run and for every order of the particles",
    .type = FC_PARAM_BOOLEAN,
    .has_default = 1,
};

const fc_param_spec fc_param_unsort = {
    .size = sizeof(fc_param_spec),
    .name = "unsort",
    .about = "write forces in sorted order, and hand them out in a last pass",
    .type = FC_PARAM_CHOICE,
    .choices = (const char *const[]){"auto", "always", "never", NULL},
};

#define LAUNCH_PARAM(key, text, least, most)                                                       \
    {.size = sizeof(fc_param_spec),                                                                \
     .name = (key),                                                                                \
     .about = (text),                                                                              \
     .type = FC_PARAM_INTEGER,                                                                     \
     .min = (least),                                                                               \
     .max = (most)}

const fc_param_spec fc_param_block = LAUNCH_PARAM(
    "block", "threads in a spread or gather block; a multiple of 32", 32, FC_MAX_BLOCK);
const fc_param_spec fc_param_chunk =
    LAUNCH_PARAM("chunk", "most particles that one block spreads or gathers", 1, FC_MAX_CHUNK);
const fc_param_spec fc_param_tile =
    LAUNCH_PARAM("tile", "a tile is tile x tile x 16 mesh cells", 1, FC_MAX_TILE);

fc_status fc_tuning_read(const fc_params *params, fc_tuning *tuning, fc_error *err)
{
    *tuning = (fc_tuning){
        .tiled = fc_params_choice(params, &fc_param_kernel) != 1,
        .deterministic = fc_params_number(params, "deterministic", 0) != 0,
        .unsort = (fc_unsort)fc_params_choice(params, &fc_param_unsort),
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
    return a->tiled == b->tiled && a->deterministic == b->deterministic && a->unsort == b->unsort &&
           a->block == b->block && a->chunk == b->chunk && a->tile == b->tile;
}
