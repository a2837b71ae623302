/* From compute capability 9.0 on, a kernel can start while the one before it is finishing. */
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

template <typename... Parameters, typename... Arguments>
void launch_early(bool early, void (*kernel)(Parameters...), dim3 blocks, BlockShape shape,
                  cudaStream_t stream, Arguments... arguments)
{
    cudaLaunchAttribute attribute = {};
    attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attribute.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config = {blocks, dim3(shape.threads), (size_t)shape.shared_bytes,
                                       stream, &attribute,          early ? 1U : 0U};
    cudaLaunchKernelEx(&config, kernel, arguments...);
}

} // namespace FC_PRECISION
