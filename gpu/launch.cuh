/* Launch sizes for kernels that stride over their work, from what the device can hold at once. */
#pragma once

#include <algorithm>

#include "gpu/context.cuh"

namespace FC_PRECISION
{

/* 0 leaves the choice to the kernel. */
struct LaunchRequest {
    int block;
    int waves; /* the grid, in multiples of the blocks that are resident together */
};

struct SharedNeed {
    int per_block, per_warp; /* bytes */
};

struct Launch {
    int block, most_blocks, shared_bytes;
};

/* The block is clamped to what the kernel's registers and shared memory allow. If not even one warp
 * fits, that is a failure in the context, so that the solver is never made. */
inline Launch plan_launch(Context *context, const void *kernel, LaunchRequest request,
                          int usual_block, SharedNeed shared = {})
{
    const BlockLimits limits = context_load_kernel(context, kernel);
    const int least_bytes = shared.per_block + shared.per_warp;
    if (!context->status && least_bytes > limits.dynamic_bytes)
        context->status =
            fc_fail(&context->error, FC_ERR_UNSUPPORTED,
                    "a kernel needs %d bytes of shared memory for one warp, and this device has %d",
                    least_bytes, limits.dynamic_bytes);
    if (context->status)
        return {WARP, 0, 0};

    int warps = std::min(request.block ? request.block : usual_block, limits.threads) / WARP;
    if (shared.per_warp)
        warps = std::min(warps, (limits.dynamic_bytes - shared.per_block) / shared.per_warp);
    Launch launch = {warps * WARP, 0, shared.per_block + warps * shared.per_warp};

    int resident = 0;
    context_note(context,
                 cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, launch.block,
                                                               launch.shared_bytes),
                 "to find a kernel's occupancy");
    launch.most_blocks = std::max(request.waves, 1) * resident * context->multiprocessors;
    return launch;
}

inline int most_warps(const Launch &launch)
{
    return launch.most_blocks * (launch.block / WARP);
}

inline int blocks_of(const Launch &launch, int64_t threads)
{
    return std::min(blocks_for(threads, launch.block), launch.most_blocks);
}

} // namespace FC_PRECISION
