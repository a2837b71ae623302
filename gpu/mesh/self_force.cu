/* Computes the coefficients that self_force.cuh describes. With G the multiplier, and A_i(n) the
 * transform over the lags of the autocorrelation's coefficient of t^(2 i),
 *
 *   coefficient[i][j][l] = sum over modes G(x, y, z) A_i(x) A_j(y) A_l(z).
 *
 * A does not depend on the box. Sums are in double and in a fixed order.
 * CPU twin: fc_self_kernel_fold, which works in real space. */
#include "gpu/mesh/engine.cuh"
#include "gpu/reduce.cuh"

namespace FC_PRECISION
{

/* A, as [index, for each axis in turn][power]. Mapping: one thread per index. It runs once. */
static __global__ void window_spectra_kernel(Grid grid, Pieces autocorrelation, double *d_spectra)
{
    int axis = 0, n = thread_index();
    for (; axis < 3 && n >= grid.size[axis]; axis++)
        n -= grid.size[axis];
    for (int power = 0; axis < 3 && power < grid.order; power++) {
        double sum = autocorrelation.coefficient[0][power];
        for (int lag = 1; lag < grid.order; lag++)
            sum += 2 * autocorrelation.coefficient[lag][power] *
                   cospi(2.0 * lag * n / grid.size[axis]);
        d_spectra[thread_index() * grid.order + power] = sum;
    }
}

constexpr int SLICES = 16;

/* planes[i][y][z] = sum over x of G(x, y, z) A_i(x).
 * Mapping: a lane for each (y, z), and a warp for every SLICES-th x. Traffic: G is read once. */
static __global__ void __launch_bounds__(WARP *SLICES)
    sum_planes_kernel(Grid grid, const real *d_multiplier, const double *__restrict__ d_spectra,
                      double *__restrict__ d_planes)
{
    __shared__ double s_sums[FC_MAX_ORDER][SLICES][WARP];
    const int plane = grid.modes / grid.size[0];
    const int lane = (int)threadIdx.x % WARP, slice = (int)threadIdx.x / WARP;
    const int place = (int)blockIdx.x * WARP + lane;
    double sum[FC_MAX_ORDER] = {};
    follow_previous_kernel();
#pragma unroll 8
    for (int x = slice; x < grid.size[0] && place < plane; x += SLICES) {
        const double g = d_multiplier[x * plane + place];
        for (int i = 0; i < FC_MAX_ORDER; i++)
            sum[i] += i < grid.order ? g * d_spectra[x * grid.order + i] : 0;
    }
    for (int i = 0; i < FC_MAX_ORDER; i++)
        s_sums[i][slice][lane] = sum[i];
    __syncthreads();

    static_assert(SLICES >= FC_MAX_ORDER);
    const int power = slice;
    if (power >= grid.order || place >= plane)
        return;
    double total = 0;
    for (int n = 0; n < SLICES; n++)
        total += s_sums[power][n][lane];
    d_planes[(size_t)power * plane + place] = total;
}

/* coefficient[i][j][l] = sum over y and z of planes[i][y][z] A_j(y) A_l(z).
 * Mapping: one block per coefficient. Traffic: each block reads one plane, from the cache. */
static __global__ void __launch_bounds__(1024)
    self_energy_kernel(Grid grid, const double *d_planes, const double *__restrict__ d_spectra,
                       real *__restrict__ d_coefficients)
{
    const int order = grid.order, plane = grid.modes / grid.size[0], row = grid.size[2] / 2 + 1;
    const double *d_plane = d_planes + (size_t)blockIdx.x * plane;
    const double *d_along_y = d_spectra + grid.size[0] * order + blockIdx.y;
    const double *d_along_z = d_spectra + (grid.size[0] + grid.size[1]) * order + blockIdx.z;
    double sum = 0;
    await_previous_kernel();
    for (int z = (int)threadIdx.x % WARP; z < row; z += WARP) {
        double column = 0;
#pragma unroll 4
        for (int y = (int)threadIdx.x / WARP; y < grid.size[1]; y += (int)blockDim.x / WARP)
            column += d_plane[y * row + z] * d_along_y[y * order];
        const int with_conjugate = z == 0 || 2 * z == grid.size[2] ? 1 : 2;
        sum += with_conjugate * column * d_along_z[z * order];
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        d_coefficients[(blockIdx.x * order + blockIdx.y) * order + blockIdx.z] = (real)sum;
}

void mesh_init_self_force(Mesh *mesh)
{
    const Grid &grid = mesh->grid;
    Context *context = mesh->context;
    const int indices = grid.size[0] + grid.size[1] + grid.size[2];
    mesh->d_window_spectra = FC_ALLOC(context, double, (size_t)indices *grid.order);
    mesh->d_self_planes = FC_ALLOC(context, double, (size_t)grid.modes / grid.size[0] * grid.order);
    if (!context->status)
        window_spectra_kernel<<<blocks_for(indices), PLAIN_BLOCK, 0, context->stream>>>(
            grid, window_autocorrelation(mesh->window), mesh->d_window_spectra);
}

void mesh_remove_self_force(const Mesh &mesh, const real *d_multiplier)
{
    const Grid &grid = mesh.grid;
    cudaStream_t stream = mesh.context->stream;
    launch_with({mesh.context->starts_early}, sum_planes_kernel,
                blocks_for(grid.modes / grid.size[0], WARP), {WARP * SLICES, 0}, stream, grid,
                d_multiplier, mesh.d_window_spectra, mesh.d_self_planes);
    launch_with({mesh.context->starts_early}, self_energy_kernel,
                dim3(grid.order, grid.order, grid.order), {1024, 0}, stream, grid,
                mesh.d_self_planes, mesh.d_window_spectra, mesh.d_self_energy);
}

void mesh_keep_self_force(const Mesh &mesh)
{
    const int order = mesh.grid.order;
    cudaMemsetAsync(mesh.d_self_energy, 0, sizeof(real) * order * order * order,
                    mesh.context->stream);
}

} // namespace FC_PRECISION
