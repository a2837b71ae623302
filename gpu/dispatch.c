#include "gpu/dispatch.h"

#include <stdlib.h>

#include "gpu/cuda_status.h"
#include "gpu/device.h"

typedef struct dispatch {
    const fc_method *functions;
    void *state;
    int device;
} dispatch;

/* Returns the device that was current. A failure shows at the next CUDA call. */
static int switch_device(int device)
{
    int previous = device;
    cudaGetDevice(&previous);
    if (previous != device)
        cudaSetDevice(device);
    return previous;
}

fc_status fc_dispatch_create(const fc_method *functions, const fc_setup *setup, void **state,
                             fc_error *err)
{
    *state = NULL;
    dispatch *solver = malloc(sizeof *solver);
    if (!solver)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a solver");
    *solver = (dispatch){.functions = functions, .device = setup->device};
    int previous = setup->device;
    cudaGetDevice(&previous);
    fc_status status = fc_device_open(setup->device, NULL, err);
    if (!status) {
        status = functions->create(setup, &solver->state, err);
        switch_device(previous);
    }
    if (status)
        free(solver);
    else
        *state = solver;
    return status;
}

fc_status fc_dispatch_compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    const dispatch *solver = state;
    const int previous = switch_device(solver->device);
    const fc_status status = solver->functions->compute(solver->state, in, out, err);
    switch_device(previous);
    return status;
}

void fc_dispatch_destroy(void *state)
{
    dispatch *solver = state;
    if (!solver)
        return;
    const int previous = switch_device(solver->device);
    solver->functions->destroy(solver->state);
    switch_device(previous);
    free(solver);
}

fc_status fc_dispatch_update(void *state, const fc_setup *setup, fc_error *err)
{
    const dispatch *solver = state;
    if (!solver->functions->update)
        return FC_ERR_UNSUPPORTED;
    const int previous = switch_device(solver->device);
    const fc_status status = solver->functions->update(solver->state, setup, err);
    switch_device(previous);
    return status;
}

fc_status fc_dispatch_check(void *state, fc_error *err)
{
    const dispatch *solver = state;
    const int previous = switch_device(solver->device);
    const fc_status status = solver->functions->check(solver->state, err);
    switch_device(previous);
    return status;
}

fc_status fc_dispatch_inspect(void *state, const fc_input *in, int intermediate, double *values,
                              size_t *count, fc_error *err)
{
    const dispatch *solver = state;
    if (!solver->functions->inspect)
        return fc_fail(err, FC_ERR_UNSUPPORTED, "this method shows no intermediates");
    const int previous = switch_device(solver->device);
    const fc_status status =
        solver->functions->inspect(solver->state, in, intermediate, values, count, err);
    switch_device(previous);
    return status;
}

size_t fc_dispatch_device_bytes(const void *state)
{
    const dispatch *solver = state;
    return solver->functions->device_bytes(solver->state);
}
