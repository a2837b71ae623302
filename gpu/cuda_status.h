/* CUDA's errors as statuses. */
#pragma once

#include <cuda_runtime_api.h>

#include "core/status.h"

static inline fc_status fc_cuda_status(cudaError_t code, const char *doing, fc_error *err)
{
    if (code == cudaSuccess)
        return FC_OK;
    cudaGetLastError(); /* or the next launch would be blamed for it */
    return fc_fail(err, code == cudaErrorMemoryAllocation ? FC_ERR_MEMORY : FC_ERR_DEVICE,
                   "CUDA failed %s: %s (%s)", doing, cudaGetErrorString(code),
                   cudaGetErrorName(code));
}
