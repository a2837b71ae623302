#include "gpu/device.h"

#include <stdio.h>

#include "gpu/card.h"
#include "gpu/cuda_status.h"

const char *fc_device_architectures(void)
{
    return FC_CUDA_ARCH;
}

static fc_status describe(int device, fc_device_info *info, fc_error *err)
{
    struct cudaDeviceProp properties;
    const cudaError_t code = cudaGetDeviceProperties(&properties, device);
    if (code != cudaSuccess)
        return fc_cuda_status(code, "to describe the device", err);
    *info = (fc_device_info){
        .compute_capability = 10 * properties.major + properties.minor,
        .multiprocessors = properties.multiProcessorCount,
        .memory_bytes = properties.totalGlobalMem,
        .cache_bytes = (size_t)properties.l2CacheSize,
    };
    snprintf(info->name, sizeof info->name, "%s", properties.name);
    cudaDeviceGetAttribute(&info->clock_khz, cudaDevAttrClockRate, device);
    cudaDeviceGetAttribute(&info->memory_clock_khz, cudaDevAttrMemoryClockRate, device);
    cudaDriverGetVersion(&info->driver_version);
    cudaRuntimeGetVersion(&info->runtime_version);
    return fc_card_shared_bytes(device, &info->shared_bytes, err);
}

int fc_device_count(void)
{
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

int fc_device_address(int device)
{
    int domain = 0, bus = 0, slot = 0;
    if (cudaDeviceGetAttribute(&domain, cudaDevAttrPciDomainId, device) ||
        cudaDeviceGetAttribute(&bus, cudaDevAttrPciBusId, device) ||
        cudaDeviceGetAttribute(&slot, cudaDevAttrPciDeviceId, device))
        return -1;
    return (domain & 0xffff) << 13 | bus << 5 | slot;
}

fc_status fc_device_open(int device, fc_device_info *info, fc_error *err)
{
    fc_status status = fc_card_exists(device, err);
    if (!status)
        status = fc_cuda_status(cudaSetDevice(device), "to open the device", err);
    if (!status)
        status = fc_card_has_code(device, err);
    return status || !info ? status : describe(device, info, err);
}

fc_status fc_device_alloc(size_t bytes, void **d_memory, fc_error *err)
{
    *d_memory = NULL;
    char doing[64];
    snprintf(doing, sizeof doing, "to allocate %.1f MB", (double)bytes / 1e6);
    return fc_cuda_status(cudaMalloc(d_memory, bytes ? bytes : 1), doing, err);
}

void fc_device_free(void *d_memory)
{
    if (d_memory)
        cudaFree(d_memory);
}

fc_status fc_device_copy(void *to, const void *from, size_t bytes, void *stream, fc_error *err)
{
    const fc_status status =
        fc_cuda_status(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "to copy", err);
    return status ? status : fc_stream_wait(stream, err);
}

fc_status fc_device_fill(void *d_memory, int byte, size_t bytes, void *stream, fc_error *err)
{
    return fc_cuda_status(cudaMemsetAsync(d_memory, byte, bytes, stream), "to fill memory", err);
}

fc_status fc_stream_create(void **stream, fc_error *err)
{
    cudaStream_t created = NULL;
    const cudaError_t code = cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking);
    *stream = created;
    return fc_cuda_status(code, "to create a stream", err);
}

fc_status fc_stream_wait(void *stream, fc_error *err)
{
    return fc_cuda_status(cudaStreamSynchronize(stream), "while running", err);
}

void fc_stream_destroy(void *stream)
{
    if (stream)
        cudaStreamDestroy(stream);
}

fc_status fc_event_create(void **event, fc_error *err)
{
    cudaEvent_t created = NULL;
    const cudaError_t code = cudaEventCreate(&created);
    *event = created;
    return fc_cuda_status(code, "to create an event", err);
}

fc_status fc_event_record(void *event, void *stream, fc_error *err)
{
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    cudaError_t code = cudaStreamIsCapturing(stream, &capture);
    if (code == cudaSuccess)
        code = cudaEventRecordWithFlags(event, stream,
                                        capture == cudaStreamCaptureStatusActive
                                            ? cudaEventRecordExternal
                                            : cudaEventRecordDefault);
    return fc_cuda_status(code, "to record an event", err);
}

fc_status fc_event_seconds(void *start, void *stop, double *seconds, fc_error *err)
{
    float milliseconds = 0;
    cudaError_t code = cudaEventSynchronize(stop);
    if (code == cudaSuccess)
        code = cudaEventElapsedTime(&milliseconds, start, stop);
    *seconds = 1e-3 * (double)milliseconds;
    return fc_cuda_status(code, "while timing", err);
}

void fc_event_destroy(void *event)
{
    if (event)
        cudaEventDestroy(event);
}

fc_status fc_graph_begin(void *stream, fc_error *err)
{
    return fc_cuda_status(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal),
                          "to begin a graph", err);
}

fc_status fc_graph_end(void *stream, void **graph, fc_error *err)
{
    cudaGraph_t captured = NULL;
    cudaGraphExec_t executable = NULL;
    cudaError_t code = cudaStreamEndCapture(stream, &captured);
    if (code == cudaSuccess) {
        code = cudaGraphInstantiateWithFlags(&executable, captured,
                                             cudaGraphInstantiateFlagUseNodePriority);
        cudaGraphDestroy(captured);
    }
    *graph = executable;
    return fc_cuda_status(code, "to capture a graph", err);
}

fc_status fc_graph_launch(void *graph, void *stream, fc_error *err)
{
    return fc_cuda_status(cudaGraphLaunch(graph, stream), "to launch a graph", err);
}

void fc_graph_destroy(void *graph)
{
    if (graph)
        cudaGraphExecDestroy(graph);
}
