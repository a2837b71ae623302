#include "gpu/ceilings.h"

#include "gpu/device.h"
#include "gpu/mesh/fft.cuh"

namespace FC_PRECISION
{

constexpr int REPEATS = 4, ROUNDS = 5;
constexpr int CHAINS = 8, CHAIN_LENGTH = 4096;

/* The least time of `work`, replayed as a graph so that the host is not timed. */
template <typename Work>
static double least_seconds(Context *context, Work work)
{
    fc_status &status = context->status;
    fc_error *err = &context->error;
    void *graph = nullptr, *events[2] = {};
    for (void *&event : events)
        status = status ? status : fc_event_create(&event, err);
    if (!status && !(status = fc_graph_begin(context->stream, err))) {
        for (int repeat = 0; repeat < REPEATS && !status; repeat++)
            status = work();
        const fc_status ended = fc_graph_end(context->stream, &graph, status ? nullptr : err);
        status = status ? status : ended;
    }
    double least = INFINITY;
    for (int round = 0; round < ROUNDS && !status; round++) {
        double seconds = 0;
        for (void *event : events) { /* the first replay only keeps the device busy */
            status = status ? status : fc_graph_launch(graph, context->stream, err);
            status = status ? status : fc_event_record(event, context->stream, err);
        }
        status = status ? status : fc_event_seconds(events[0], events[1], &seconds, err);
        least = fmin(least, seconds / REPEATS);
    }
    fc_graph_destroy(graph);
    for (void *event : events)
        fc_event_destroy(event);
    return least;
}

/* Mapping: one thread per 16 B, read once and written once. */
static __global__ void copy_kernel(const int4 *__restrict__ d_from, int4 *__restrict__ d_to)
{
    d_to[thread_index()] = d_from[thread_index()];
}

static double copy_rate(Context *context)
{
    const int blocks = blocks_for(8 * (int64_t)context->cache_bytes / (int)sizeof(int4));
    const size_t words = (size_t)blocks * PLAIN_BLOCK;
    int4 *d_from = FC_ALLOC(context, int4, words), *d_to = FC_ALLOC(context, int4, words);
    return 2.0 * sizeof(int4) * (double)words / least_seconds(context, [&] {
               copy_kernel<<<blocks, PLAIN_BLOCK, 0, context->stream>>>(d_from, d_to);
               return FC_OK;
           });
}

/* Work: CHAINS independent chains a thread. The factor is an argument, so that none is folded. */
static __global__ void fma_kernel(real factor, real *d_sums)
{
    real chains[CHAINS], sum = 0;
    for (int c = 0; c < CHAINS; c++)
        chains[c] = (real)(threadIdx.x + c);
#pragma unroll 32
    for (int step = 0; step < CHAIN_LENGTH; step++)
        for (real &chain : chains)
            chain = fma(chain, factor, (real)1);
    for (const real chain : chains)
        sum += chain;
    d_sums[thread_index()] = sum;
}

static double fma_rate(Context *context)
{
    const int blocks = filling_blocks(*context);
    real *d_sums = FC_ALLOC(context, real, (size_t)blocks * PLAIN_BLOCK);
    return (double)blocks * PLAIN_BLOCK * CHAINS * CHAIN_LENGTH / least_seconds(context, [&] {
               fma_kernel<<<blocks, PLAIN_BLOCK, 0, context->stream>>>((real)0.5, d_sums);
               return FC_OK;
           });
}

static double fft_seconds(Context *context, const fc_mesh_shape &shape)
{
    const Grid grid = grid_of(shape);
    const bool ik = shape.diff == FC_DIFF_IK;
    const size_t meshes = (size_t)shape.channels * (ik ? shape.dimensions : 1);
    real *d_nodes = FC_ALLOC(context, real, meshes * grid.nodes);
    complex *d_modes = FC_ALLOC(context, complex, meshes * grid.modes);
    Fft fft;
    fft_init(&fft, context, grid, ik, FC_TRANSFORM_AUTO);
    const double seconds = least_seconds(context, [&] {
        const fc_status status = fft_forward(fft, d_nodes, d_modes, &context->error);
        return status ? status
                      : fft_backward(fft, ik ? FFT_FIELDS : FFT_POTENTIALS, d_modes, d_nodes,
                                     &context->error);
    });
    fft_release(&fft);
    return seconds;
}

extern "C" fc_status FC_IN_PRECISION(fc_device_ceilings)(const fc_mesh_shape *shape,
                                                         const fc_setup *setup,
                                                         fc_ceilings *ceilings, fc_error *err)
{
    Context context;
    context_init(&context, setup);
    *ceilings = {copy_rate(&context), fma_rate(&context),
                 shape ? fft_seconds(&context, *shape) : 0};
    context_release(&context);
    return context.status ? fc_fail(err, context.status, "%s", context.error.message) : FC_OK;
}

} // namespace FC_PRECISION
