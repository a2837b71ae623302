/* The parameters that choose how the GPU mesh engine runs, not what it computes. */
#pragma once

#include <stdbool.h>

#include "fieldcheck.h"

__BEGIN_DECLS

enum { FC_MAX_BLOCK = 512, FC_MAX_CHUNK = 1024, FC_MAX_TILE = 16 };

typedef enum fc_kernel { FC_KERNEL_AUTO, FC_KERNEL_TILED, FC_KERNEL_ATOMIC } fc_kernel;

typedef enum fc_unsort { FC_UNSORT_AUTO, FC_UNSORT_ALWAYS, FC_UNSORT_NEVER } fc_unsort;

typedef enum fc_transform { FC_TRANSFORM_AUTO, FC_TRANSFORM_CUFFT } fc_transform;

typedef struct fc_tuning {
    fc_kernel kernel;
    bool deterministic;
    fc_unsort unsort;
    fc_transform transform;
    int block, chunk, tile; /* 0 lets the engine choose */
} fc_tuning;

extern const fc_param_spec fc_param_kernel, fc_param_deterministic, fc_param_block, fc_param_chunk,
    fc_param_tile, fc_param_unsort, fc_param_transform;

#define FC_TUNING_PARAMS                                                                           \
    &fc_param_kernel, &fc_param_deterministic, &fc_param_block, &fc_param_chunk, &fc_param_tile,   \
        &fc_param_unsort, &fc_param_transform

fc_status fc_tuning_read(const fc_params *params, fc_tuning *tuning, fc_error *err);
bool fc_tuning_equal(const fc_tuning *a, const fc_tuning *b);

__END_DECLS
