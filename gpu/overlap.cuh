/* How kernels overlap. From compute capability 9.0 on, one can start while the one before it is
 * finishing. On any card, its priority decides whether it waits for those of other streams. */
#pragma once

#include "gpu/context.cuh"

namespace FC_PRECISION
{

/* In the earlier kernel. The next may start once every block has called this. */
__device__ __forceinline__ void let_next_kernel_start()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/* In the later kernel, before it touches anything that the earlier one writes. */
__device__ __forceinline__ void await_previous_kernel()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/* In a kernel in the middle of a chain. As it lets the next start only after its own wait, the next
 * may at once read what all kernels before this one wrote. */
__device__ __forceinline__ void follow_previous_kernel()
{
    await_previous_kernel();
    let_next_kernel_start();
}

struct BlockShape {
    int threads, shared_bytes;
};

struct Start {
    bool early;       /* the kernel must then call await_previous_kernel */
    int priority = 0; /* as CUDA counts it; 0 leaves the stream's */
};

template <typename... Parameters, typename... Arguments>
void launch_with(Start start, void (*kernel)(Parameters...), dim3 blocks, BlockShape shape,
                 cudaStream_t stream, Arguments... arguments)
{
    cudaLaunchAttribute attributes[2] = {};
    attributes[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[0].val.programmaticStreamSerializationAllowed = 1;
    attributes[1].id = cudaLaunchAttributePriority;
    attributes[1].val.priority = start.priority;
    const unsigned first = start.early ? 0 : 1, end = start.priority ? 2 : 1;
    const cudaLaunchConfig_t config = {blocks, dim3(shape.threads), (size_t)shape.shared_bytes,
                                       stream, attributes + first,  end - first};
    cudaLaunchKernelEx(&config, kernel, arguments...);
}

} // namespace FC_PRECISION
