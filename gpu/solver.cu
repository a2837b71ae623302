#include "gpu/solver.cuh"

namespace FC_PRECISION
{

fc_status solver_create(const fc_setup *setup, size_t bytes, SolverInit init,
                        void (*destroy)(void *), void **state, fc_error *err)
{
    *state = nullptr;
    Context *context = (Context *)calloc(1, bytes);
    if (!context)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a solver");
    context_init(context, setup);
    fc_status status = context->status ? FC_OK : init(context, setup, err);
    if (!status)
        status = context->status ? fc_fail(err, context->status, "%s", context->error.message)
                                 : context_check(context, err);
    if (status)
        destroy(context);
    else
        *state = context;
    return status;
}

void solver_destroy(void *state)
{
    Context *context = (Context *)state;
    if (!context)
        return;
    cudaStreamSynchronize(context->stream);
    context_release(context);
    free(state);
}

fc_status solver_check(void *state, fc_error *err)
{
    return context_check((const Context *)state, err);
}

size_t solver_device_bytes(const void *state)
{
    return ((const Context *)state)->bytes;
}

/* Copies into the end of `values` and widens towards it, so that no second buffer is needed. */
fc_status download(const Context &context, const real *d_values, size_t count, double *values,
                   fc_error *err)
{
    char *narrow = (char *)(values + count) - count * sizeof(real);
    cudaMemcpyAsync(narrow, d_values, count * sizeof(real), cudaMemcpyDeviceToHost, context.stream);
    const fc_status status = context_wait(&context, err);
    for (size_t i = 0; i < count; i++) {
        real value = 0;
        memcpy(&value, narrow + i * sizeof value, sizeof value);
        values[i] = value;
    }
    return status;
}

} // namespace FC_PRECISION
