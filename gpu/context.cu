#include "gpu/context.cuh"

#include "gpu/card.h"

namespace FC_PRECISION
{

void context_note(Context *context, cudaError_t code, const char *doing)
{
    if (!context->status)
        context->status = fc_cuda_status(code, doing, &context->error);
}

static int attribute(Context *context, cudaDeviceAttr which, int device)
{
    int value = 0;
    context_note(context, cudaDeviceGetAttribute(&value, which, device), "to describe the device");
    return value;
}

static __global__ void empty_kernel()
{
}

/* False for code that was compiled for an older device, and so would not wait. */
static bool can_start_early(Context *context)
{
    cudaFuncAttributes attributes = {};
    context_note(context, cudaFuncGetAttributes(&attributes, empty_kernel), "to load a kernel");
    return attributes.ptxVersion >= 90;
}

void context_init(Context *context, const fc_setup *setup)
{
    *context = {};
    context->stream = (cudaStream_t)setup->stream;
    context->capacity = (int)setup->capacity;
    context->multiprocessors = attribute(context, cudaDevAttrMultiProcessorCount, setup->device);
    context->resident_threads =
        context->multiprocessors *
        attribute(context, cudaDevAttrMaxThreadsPerMultiProcessor, setup->device);
    context->cache_bytes = attribute(context, cudaDevAttrL2CacheSize, setup->device);
    if (!context->status)
        context->status =
            fc_card_shared_bytes(setup->device, &context->shared_bytes, &context->error);
    context->starts_early = can_start_early(context);
    context_note(context, cudaDeviceGetStreamPriorityRange(nullptr, &context->top_priority),
                 "to describe the device");
    context->d_faults = FC_ALLOC(context, Faults, 1);
}

void context_release(Context *context)
{
    for (int i = 0; i < context->allocation_count; i++)
        cudaFree(context->allocations[i]);
    context->allocation_count = 0;
}

void *context_alloc(Context *context, size_t count, size_t item_bytes)
{
    const size_t bytes = count * item_bytes;
    if (context->status || bytes == 0)
        return nullptr;
    void *d_memory = nullptr;
    const bool has_slot = context->allocation_count < Context::MOST_ALLOCATIONS;
    context_note(context, has_slot ? cudaMalloc(&d_memory, bytes) : cudaErrorMemoryAllocation,
                 "to allocate");
    if (context->status) {
        fc_error_prefix(&context->error, "%.1f MB of device memory, after %.1f MB",
                        (double)bytes / 1e6, (double)context->bytes / 1e6);
        return nullptr;
    }
    context->allocations[context->allocation_count++] = d_memory;
    context->bytes += bytes;
    context_note(context, cudaMemsetAsync(d_memory, 0, bytes, context->stream), "to clear memory");
    return d_memory;
}

void context_fill(Context *context, void *d_memory, const void *from, size_t bytes)
{
    if (context->status || bytes == 0)
        return;
    cudaMemcpyAsync(d_memory, from, bytes, cudaMemcpyHostToDevice, context->stream);
    context->status = context_wait(context, &context->error);
}

BlockLimits context_load_kernel(Context *context, const void *kernel)
{
    context_note(context, cudaGetLastError(), "to launch"); /* the calls below would clear it */
    cudaFuncAttributes attributes = {};
    context_note(context, cudaFuncGetAttributes(&attributes, kernel), "to load a kernel");
    const int dynamic_bytes = context->shared_bytes - (int)attributes.sharedSizeBytes;
    if (!context->status)
        context_note(context,
                     cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                          dynamic_bytes),
                     "to load a kernel");
    return {attributes.maxThreadsPerBlock, dynamic_bytes};
}

fc_status context_wait(const Context *context, fc_error *err)
{
    cudaStreamSynchronize(context->stream);
    return fc_cuda_status(cudaGetLastError(), "while running", err);
}

fc_status context_check(const Context *context, fc_error *err)
{
    static const char *const WHAT[FAULTS][2] = {
        {"particle", "has a position, charge or mass that is not finite"},
        {"particle", "has a type that is out of range"},
        {"target", "is not the index of a particle"},
        {"particle", "has an excluded partner that is not the index of another particle"},
        {"particle", "lists an excluded partner twice"},
        {"particle", "has an exclusion whose scale is not finite"},
        {"particle", "coincides with another"},
        {"particle", "has a negative C, but with power 6 each C must be 0 or more"},
    };
    Faults faults = {};
    cudaMemcpyAsync(&faults, context->d_faults, sizeof faults, cudaMemcpyDeviceToHost,
                    context->stream);
    cudaMemsetAsync(context->d_faults, 0, sizeof faults, context->stream);
    const fc_status status = context_wait(context, err);
    for (int fault = 0; fault < FAULTS && !status; fault++)
        if (faults.flag[fault])
            return fc_fail(err, FC_ERR_INPUT, "%s %d %s", WHAT[fault][0], faults.flag[fault] - 1,
                           WHAT[fault][1]);
    unsigned checksum = 0;
    for (const auto &line : faults.checksum)
        checksum += line.share;
    if (!status && checksum != 0)
        return fc_fail(err, FC_ERR_INPUT,
                       "each exclusion must be listed once from each end, with the same scale");
    return status;
}

} // namespace FC_PRECISION
