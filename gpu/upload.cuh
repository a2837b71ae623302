/* Sends a small struct to the device, in stream order. */
#pragma once

#include "gpu/overlap.cuh"

namespace FC_PRECISION
{

template <typename Constants>
__global__ void upload_kernel(Constants *d_constants, Constants constants)
{
    follow_previous_kernel();
    *d_constants = constants;
}

/* A kernel's argument is copied at launch, so unlike a memcpy this never waits for the stream. */
template <typename Constants>
void upload(const Context &context, Constants *d_constants, const Constants &constants)
{
    launch_with({context.starts_early}, upload_kernel<Constants>, 1, {1, 0}, context.stream,
                d_constants, constants);
}

} // namespace FC_PRECISION
