#include "gpu/move.h"

#include "gpu/cuda_status.h"
#include "gpu/real.cuh"

namespace FC_PRECISION
{

/* Formula: as in fc_move, summed in double so that each position is rounded once.
 * Mapping: one thread per particle. Traffic: 6 reals read and 3 written.
 * CPU twin: move_on_host in bench/motion.c. */
static __global__ void move_kernel(fc_move move)
{
    const size_t i = thread_index();
    if (i >= move.count)
        return;
    const real *origin = (const real *)move.origins + 3 * i;
    const real *direction = (const real *)move.directions + 3 * i;
    real *position = (real *)move.positions + move.stride * i;
    for (int a = 0; a < 3; a++)
        position[a] = (real)(move.scale * origin[a] + move.travel * direction[a]);
}

extern "C" fc_status FC_IN_PRECISION(fc_device_move)(const fc_move *move, void *stream,
                                                     fc_error *err)
{
    move_kernel<<<blocks_for((int64_t)move->count), PLAIN_BLOCK, 0, (cudaStream_t)stream>>>(*move);
    return fc_cuda_status(cudaGetLastError(), "to move the particles", err);
}

} // namespace FC_PRECISION
