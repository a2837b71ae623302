/* Computes the coefficients that self_force.cuh describes. */
#include "gpu/mesh/engine.cuh"
#include "gpu/reduce.cuh"

namespace FC_PRECISION
{

static __global__ void load_multiplier_kernel(const real *__restrict__ d_multiplier, int modes,
                                              complex *__restrict__ d_modes)
{
    const int offset = thread_index();
    if (offset < modes)
        d_modes[offset] = {d_multiplier[offset], 0};
}

/* Mapping: one block per coefficient, its threads across the (2 order - 1)^3 lags. */
static __global__ void self_energy_kernel(Grid grid, Pieces autocorrelation,
                                          const real *__restrict__ d_kernel,
                                          real *__restrict__ d_coefficients)
{
    const int order = grid.order, lags = 2 * order - 1;
    const int power[3] = {(int)blockIdx.x, (int)blockIdx.y, (int)blockIdx.z};
    double sum = 0;
    for (int n = (int)threadIdx.x; n < lags * lags * lags; n += (int)blockDim.x) {
        const int shifted_lag[3] = {n / (lags * lags), n / lags % lags, n % lags};
        double weight = 1;
        int node = 0;
        for (int axis = 0; axis < 3; axis++) {
            const int lag = shifted_lag[axis] - (order - 1), size = grid.size[axis];
            weight *= autocorrelation.coefficient[abs(lag)][power[axis]];
            node = node * size + (lag % size + size) % size;
        }
        sum += weight * d_kernel[node];
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        d_coefficients[(power[0] * order + power[1]) * order + power[2]] = (real)sum;
}

fc_status mesh_remove_self_force(const Mesh &mesh, const real *d_multiplier, fc_error *err)
{
    const Grid &grid = mesh.grid;
    cudaStream_t stream = mesh.context->stream;
    load_multiplier_kernel<<<blocks_for(grid.modes), PLAIN_BLOCK, 0, stream>>>(
        d_multiplier, grid.modes, mesh.d_modes);
    const fc_status status =
        fft_backward(mesh.fft, FFT_POTENTIALS, mesh.d_modes, mesh.d_nodes, err);
    if (!status)
        self_energy_kernel<<<dim3(grid.order, grid.order, grid.order), PLAIN_BLOCK, 0, stream>>>(
            grid, window_autocorrelation(grid.order), mesh.d_nodes, mesh.d_self_energy);
    return status;
}

void mesh_keep_self_force(const Mesh &mesh)
{
    const int order = mesh.grid.order;
    cudaMemsetAsync(mesh.d_self_energy, 0, sizeof(real) * order * order * order,
                    mesh.context->stream);
}

} // namespace FC_PRECISION
