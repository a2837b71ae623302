/* What the declarations of the GPU methods share. They exist without CUDA too, so that any build
 * can list them and check a case against them. */
#pragma once

#include "gpu/device.h"

#ifdef FC_WITH_CUDA
#include "gpu/dispatch.h"

/* Defines `name`, a create function that picks from tables of functions, listed by fc_precision. */
#define FC_DEFINE_CREATE(name, ...)                                                                \
    static fc_status name(const fc_setup *setup, void **state, fc_error *err)                      \
    {                                                                                              \
        const fc_method *const tables[] = {__VA_ARGS__};                                           \
        return fc_dispatch_create(tables[setup->precision], setup, state, err);                    \
    }

#define FC_GPU_FUNCTIONS                                                                           \
    .compute = fc_dispatch_compute, .destroy = fc_dispatch_destroy, .update = fc_dispatch_update,  \
    .check = fc_dispatch_check, .inspect = fc_dispatch_inspect,                                    \
    .device_bytes = fc_dispatch_device_bytes, .capturable = 1

#define FC_GPU_EXPANSION_FUNCTIONS                                                                 \
    FC_GPU_FUNCTIONS, .coefficient_count = fc_dispatch_coefficient_count,                          \
        .expand = fc_dispatch_expand, .evaluate = fc_dispatch_evaluate,                            \
        .get_coefficients = fc_dispatch_get_coefficients,                                          \
        .set_coefficients = fc_dispatch_set_coefficients
#else
#define FC_DEFINE_CREATE(name, ...)                                                                \
    static fc_status name(const fc_setup *setup, void **state, fc_error *err)                      \
    {                                                                                              \
        *state = NULL;                                                                             \
        return fc_device_open(setup->device, NULL, err);                                           \
    }

#define FC_GPU_FUNCTIONS .compute = NULL
#define FC_GPU_EXPANSION_FUNCTIONS FC_GPU_FUNCTIONS
#endif
