/* What the functions of all GPU methods share. Each solver's state is a struct of plain data whose
 * first member is its Context. */
#pragma once

#include "gpu/context.cuh"

namespace FC_PRECISION
{

/* Fills in a zeroed state whose context is ready. A failure may also be left in the context. */
using SolverInit = fc_status (*)(void *state, const fc_setup *setup, fc_error *err);

/* Waits for the set-up to finish. `destroy` must accept a half-built state. */
fc_status solver_create(const fc_setup *setup, size_t bytes, SolverInit init,
                        void (*destroy)(void *), void **state, fc_error *err);

void solver_destroy(void *state);
fc_status solver_check(void *state, fc_error *err);
size_t solver_device_bytes(const void *state);

constexpr fc_method solver_functions(decltype(fc_method::create) create,
                                     decltype(fc_method::compute) compute,
                                     decltype(fc_method::update) update)
{
    fc_method method = {};
    method.create = create;
    method.compute = compute;
    method.update = update;
    method.destroy = solver_destroy;
    method.check = solver_check;
    method.device_bytes = solver_device_bytes;
    return method;
}

/* Whether the kernels just issued could start. */
inline fc_status launched(fc_error *err)
{
    return fc_cuda_status(cudaGetLastError(), "to launch", err);
}

/* Copies to the host as doubles, and waits. */
fc_status download(const Context &context, const real *d_values, size_t count, double *values,
                   fc_error *err);

} // namespace FC_PRECISION
