#include "gpu/mesh/fused_fft.cuh"

#include <cuda_pipeline.h>

#include <algorithm>

namespace FC_PRECISION
{

/* The most threads that leave each the registers for a butterfly of 16. */
constexpr int MOST_THREADS = FC_SINGLE_BUILD ? 1024 : 512;

/* A bundle is this many neighbouring lines along axis 0, and is the work of one block. */
constexpr int BUNDLE = 16, MOST_BUNDLE_THREADS = 256;

#define FC_BUNDLE_BOUNDS __launch_bounds__(MOST_BUNDLE_THREADS, MOST_THREADS / MOST_BUNDLE_THREADS)

/* Mapping: one thread per node of each axis. It runs once. */
static __global__ void axis_entries_kernel(FusedPlan plan, AxisEntry *d_table)
{
    int axis = 0, n = thread_index();
    for (; axis < 3 && n >= plan.size[axis]; axis++)
        n -= plan.size[axis];
    if (axis < 3)
        d_table[thread_index()] = axis_entry(plan.passes[axis], n, plan.size[axis]);
}

static __device__ __forceinline__ void fetch_table(AxisEntry *s_table, const AxisEntry *d_table,
                                                   int entries)
{
    const int words = entries * (int)(sizeof(AxisEntry) / sizeof(int4));
    for (int word = (int)threadIdx.x; word < words; word += (int)blockDim.x)
        __pipeline_memcpy_async((int4 *)s_table + word, (const int4 *)d_table + word, sizeof(int4));
}

static __device__ __forceinline__ void await_fetches()
{
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
}

/* A block's shared memory. */
struct Plane {
    AxisEntry *s_along_y, *s_along_z;
    complex *s_points;
};

/* Also starts to fetch the tables. */
static __device__ __forceinline__ Plane begin_plane(const FusedPlan &plan)
{
    extern __shared__ int4 s_memory[];
    AxisEntry *s_table = (AxisEntry *)s_memory;
    const int entries = plan.size[1] + plan.size[2];
    fetch_table(s_table, plan.d_table + plan.size[0], entries);
    return {s_table, s_table + plan.size[1], (complex *)(s_table + entries)};
}

/* A loop, so that the kernel holds the passes' code only once. */
static __device__ __forceinline__ void transform_plane(const FusedPlan &plan, const Plane &plane)
{
#pragma unroll 1
    for (int axis = 2; axis >= 1; axis--)
        transform_lines(plan.passes[axis],
                        axis == 2 ? Lines{plane.s_points, plan.rows, plan.pitch, 1}
                                  : Lines{plane.s_points, plan.columns, 1, plan.pitch},
                        axis == 2 ? plane.s_along_z : plane.s_along_y);
}

/* Where the passes leave a frequency. */
static __device__ __forceinline__ complex transformed(const FusedPlan &plan, const Plane &plane,
                                                      int y, int z)
{
    return plane.s_points[plane.s_along_y[y].place * plan.pitch + plane.s_along_z[z].place];
}

/* The values at (y, z) and at (-y, M - z), with M the number of columns. */
struct Mirrored {
    complex own, image;
};

/* Let Z be the transform of the points even + i odd, and X that of the real nodes. With
 * w = exp(-2 pi i / 2 M), S = Z(y, z) + Z*(-y, M - z) and D = Z(y, z) - Z*(-y, M - z),
 *
 *     2 X(y, z) = S - i w^z D   and   2 X*(-y, M - z) = S + i w^z D.
 *
 * The same step turns X* into 2 Z*. */
static __device__ __forceinline__ Mirrored untangle(Mirrored pair, complex root)
{
    const complex sum = plus(pair.own, conjugate(pair.image));
    const complex turned = times_minus_i(times(root, minus(pair.own, conjugate(pair.image))));
    return {plus(sum, turned), conjugate(minus(sum, turned))};
}

static __device__ __forceinline__ int negated(int index, int length)
{
    return index ? length - index : 0;
}

/* Sums the block's plane of strips into its points, here and in d_points unless that is NULL, and
 * clears the strips. It ends with the points complete for the whole block. */
static __device__ __forceinline__ void collect_strips(const FusedPlan &plan, const Plane &plane,
                                                      const DensityStrips &strips,
                                                      complex *d_points)
{
    const int rows = plan.rows.value, columns = plan.columns.value, nodes = rows * plan.size[2];
    Strip *d_sums = strips.d_sums + blockIdx.x * nodes,
          *d_errors = strips.d_errors + blockIdx.x * nodes;
    const bool has_errors = strips.d_has_errors[blockIdx.x];
#pragma unroll 2
    for (int n = (int)threadIdx.x; n < rows * columns; n += (int)blockDim.x) {
        const auto [z, y] = divide(n, plan.rows);
        plane.s_points[y * plan.pitch + z] = sum_of_strips(d_sums + y, rows, 2 * z, plan.size[2]);
    }
#pragma unroll 1
    for (int n = (int)threadIdx.x; n < rows * columns && has_errors; n += (int)blockDim.x) {
        const auto [z, y] = divide(n, plan.rows);
        complex &point = plane.s_points[y * plan.pitch + z];
        point = plus(point, sum_of_strips(d_errors + y, rows, 2 * z, plan.size[2]));
    }
    await_fetches();

    for (int n = (int)threadIdx.x; n < nodes; n += (int)blockDim.x) {
        d_sums[n] = {};
        if (has_errors)
            d_errors[n] = {};
    }
    if (threadIdx.x == 0)
        strips.d_has_errors[blockIdx.x] = 0;
    if (!d_points)
        return;
    for (int n = (int)threadIdx.x; n < rows * columns; n += (int)blockDim.x) {
        const auto [y, z] = divide(n, plan.columns);
        d_points[n] = plane.s_points[y * plan.pitch + z];
    }
    __syncthreads();
}

/* Stores a plane that has been transformed back as strips. A point starts two of them. */
static __device__ __forceinline__ void store_strips(const FusedPlan &plan, const Plane &plane,
                                                    Strip *d_strips)
{
    const int rows = plan.rows.value, columns = plan.columns.value;
    Strip *d_plane = d_strips + blockIdx.x * rows * plan.size[2];
    for (int n = (int)threadIdx.x; n < rows * columns; n += (int)blockDim.x) {
        const auto [z, y] = divide(n, plan.rows);
        complex point[3];
        for (int k = 0, at = z; k < 3; k++, at = at + 1 < columns ? at + 1 : 0)
            point[k] = conjugate(transformed(plan, plane, y, at));
        d_plane[2 * z * rows + y] = {{point[0].x, point[0].y, point[1].x, point[1].y}};
        d_plane[(2 * z + 1) * rows + y] = {{point[0].y, point[1].x, point[1].y, point[2].x}};
    }
}

/* mode(y, z) = sum over a plane of node(m, n) exp(-2 pi i (y m / N_y + z n / N_z)).
 * CPU twin: fc_fft_forward. Mapping: one block per plane. Traffic: each node is read and each mode
 * written once, coalesced; every pass reads and writes the plane in shared memory. */
static __global__ void __launch_bounds__(MOST_THREADS)
    planes_forward_kernel(FusedPlan plan, real *d_nodes, complex *d_modes, DensityStrips strips)
{
    const int rows = plan.rows.value, columns = plan.columns.value;
    complex *d_points = (complex *)d_nodes + (size_t)blockIdx.x * rows * columns;
    complex *d_plane = d_modes + (size_t)blockIdx.x * plan.plane_modes;
    const Plane plane = begin_plane(plan);
    follow_previous_kernel();
    if (strips.d_sums) {
        collect_strips(plan, plane, strips, d_nodes ? d_points : nullptr);
    } else {
        for (int n = (int)threadIdx.x; n < rows * columns; n += (int)blockDim.x) {
            const auto [y, z] = divide(n, plan.columns);
            __pipeline_memcpy_async(&plane.s_points[y * plan.pitch + z], &d_points[n],
                                    sizeof(complex));
        }
        await_fetches();
    }

    transform_plane(plan, plane);

    for (int n = (int)threadIdx.x; n < rows * plan.mirror_columns.value; n += (int)blockDim.x) {
        const auto [y, z] = divide(n, plan.mirror_columns);
        const int image_y = negated(y, rows);
        const Mirrored twice = untangle({transformed(plan, plane, y, z),
                                         transformed(plan, plane, image_y, negated(z, columns))},
                                        plane.s_along_z[z].root);
        d_plane[y * (columns + 1) + z] = times((real)0.5, twice.own);
        if (2 * z < columns)
            d_plane[image_y * (columns + 1) + columns - z] = times((real)0.5, twice.image);
    }
}

/* The inverse, not normalised. CPU twin: fc_fft_backward. Mapping and traffic as above.
 * Requires: the modes are those of a real mesh. */
static __global__ void __launch_bounds__(MOST_THREADS)
    planes_backward_kernel(FusedPlan plan, const complex *d_modes, real *d_nodes, Strip *d_strips)
{
    const int rows = plan.rows.value, columns = plan.columns.value;
    const complex *d_plane = d_modes + (size_t)blockIdx.x * plan.plane_modes;
    complex *d_points = (complex *)d_nodes + (size_t)blockIdx.x * rows * columns;
    const Plane plane = begin_plane(plan);
    await_fetches();
    follow_previous_kernel();
    for (int n = (int)threadIdx.x; n < rows * plan.mirror_columns.value; n += (int)blockDim.x) {
        const auto [y, z] = divide(n, plan.mirror_columns);
        const int image_y = negated(y, rows);
        const Mirrored pair = untangle({conjugate(d_plane[y * (columns + 1) + z]),
                                        conjugate(d_plane[image_y * (columns + 1) + columns - z])},
                                       plane.s_along_z[z].root);
        plane.s_points[y * plan.pitch + z] = pair.own;
        if (z > 0 && 2 * z < columns)
            plane.s_points[image_y * plan.pitch + columns - z] = pair.image;
    }
    __syncthreads();

    transform_plane(plan, plane);

    if (d_strips) {
        store_strips(plan, plane, d_strips);
        return;
    }
    for (int n = (int)threadIdx.x; n < rows * columns; n += (int)blockDim.x) {
        const auto [y, z] = divide(n, plan.columns);
        d_points[n] = conjugate(transformed(plan, plane, y, z));
    }
}

/* A thread's part of a bundle: of one line, the points from first_x on, x_step apart. */
struct Bundle {
    AxisEntry *s_table;
    complex *s_points; /* [x][line] */
    int line, first_x, x_step;
    int end_x;     /* 0 for a line past the plane's last */
    size_t offset; /* of the line's first mode */
};

/* Also starts to fetch the table. */
static __device__ __forceinline__ Bundle begin_bundle(const FusedPlan &plan)
{
    extern __shared__ int4 s_memory[];
    AxisEntry *s_table = (AxisEntry *)s_memory;
    fetch_table(s_table, plan.d_table, plan.size[0]);
    const int line = (int)(threadIdx.x % BUNDLE), in_plane = (int)blockIdx.x * BUNDLE + line;
    return {s_table,
            (complex *)(s_table + plan.size[0]),
            line,
            (int)(threadIdx.x / BUNDLE),
            (int)(blockDim.x / BUNDLE),
            in_plane < plan.plane_modes ? plan.size[0] : 0,
            (size_t)blockIdx.y * plan.size[0] * plan.plane_modes + in_plane};
}

template <typename Number>
static __device__ __forceinline__ void fetch_line(const FusedPlan &plan, const Bundle &bundle,
                                                  Number *s_values, const Number *d_values)
{
    for (int x = bundle.first_x; x < plan.size[0]; x += bundle.x_step)
        if (x < bundle.end_x)
            __pipeline_memcpy_async(&s_values[x * BUNDLE + bundle.line],
                                    &d_values[bundle.offset + x * plan.plane_modes],
                                    sizeof(Number));
        else
            s_values[x * BUNDLE + bundle.line] = {};
}

static __device__ __forceinline__ void transform_bundle(const FusedPlan &plan, const Bundle &bundle,
                                                        complex *s_points)
{
    transform_lines(plan.passes[0], {s_points, divisor_of(BUNDLE), 1, BUNDLE}, bundle.s_table);
}

/* Stores the transform, or with `backward` its value at the negated frequency: the inverse. */
static __device__ __forceinline__ void store_line(const FusedPlan &plan, const Bundle &bundle,
                                                  const complex *s_points, bool backward,
                                                  complex *d_modes)
{
    for (int x = bundle.first_x; x < bundle.end_x; x += bundle.x_step) {
        const int place = bundle.s_table[backward ? negated(x, plan.size[0]) : x].place;
        d_modes[bundle.offset + x * plan.plane_modes] = s_points[place * BUNDLE + bundle.line];
    }
}

/* The transform along axis 0, in place. CPU twins: fc_fft_forward and fc_fft_backward.
 * Mapping: one block per bundle of each mesh. Traffic: each mode is read and written once. */
static __global__ void FC_BUNDLE_BOUNDS lines_kernel(FusedPlan plan, bool backward,
                                                     complex *d_modes)
{
    const Bundle bundle = begin_bundle(plan);
    follow_previous_kernel();
    fetch_line(plan, bundle, bundle.s_points, d_modes);
    await_fetches();
    transform_bundle(plan, bundle, bundle.s_points);
    store_line(plan, bundle, bundle.s_points, backward, d_modes);
}

/* potential(k) = G(k) density(k), and field(k) = -i k potential(k), between the transforms along
 * axis 0. CPU twin: fc_mesh_convolve. Mapping: one block per bundle.
 * Traffic: three reals read for each mode, and two written for the potential and for each field. */
static __global__ void FC_BUNDLE_BOUNDS convolve_lines_kernel(FusedPlan plan, Spectra spectra,
                                                              const real *d_multiplier)
{
    constexpr int POTENTIAL = 3; /* after the field's components */
    const Bundle bundle = begin_bundle(plan);
    complex *s_density = bundle.s_points, *s_product = s_density + plan.size[0] * BUNDLE;
    real *s_multiplier = (real *)(s_product + plan.size[0] * BUNDLE);
    follow_previous_kernel();
    fetch_line(plan, bundle, s_density, spectra.d_modes);
    fetch_line(plan, bundle, s_multiplier, d_multiplier);
    await_fetches();
    transform_bundle(plan, bundle, s_density);

#pragma unroll 1
    for (int c = spectra.d_gradient ? 0 : POTENTIAL; c < POTENTIAL + spectra.keep_potential; c++) {
        real k_in_plane = 0, k_per_index = 0;
        if (c != POTENTIAL) {
            k_in_plane =
                wave_component(*spectra.d_frame, mode_of(spectra.grid, (int)bundle.offset), c);
            k_per_index = spectra.d_frame->wave[0][c];
        }
        for (int x = bundle.first_x; x < plan.size[0]; x += bundle.x_step) {
            /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): no thread index is negative. */
            const complex density = s_density[bundle.s_table[x].place * BUNDLE + bundle.line];
            const complex potential = times(s_multiplier[x * BUNDLE + bundle.line], density);
            const real k = k_in_plane + (real)signed_index(x, plan.size[0]) * k_per_index;
            s_product[x * BUNDLE + bundle.line] =
                c == POTENTIAL ? potential : times(k, times_minus_i(potential));
        }
        __syncthreads();
        transform_bundle(plan, bundle, s_product);
        store_line(plan, bundle, s_product, true,
                   c == POTENTIAL ? spectra.d_modes
                                  : spectra.d_gradient + (size_t)c * spectra.grid.modes);
        __syncthreads();
    }
}

static bool plan_axes(const Grid &grid, FusedPlan *plan)
{
    if (grid.flat || grid.size[2] % 2 != 0)
        return false;
    const int rows = grid.size[1], columns = grid.size[2] / 2;
    *plan = {{grid.size[0], grid.size[1], grid.size[2]},
             {},
             nullptr,
             divisor_of(rows),
             divisor_of(columns),
             divisor_of(columns / 2 + 1),
             columns | 1,
             rows * (columns + 1)};
    for (int axis = 0; axis < 3; axis++)
        if (!plan_passes(axis == 2 ? columns : grid.size[axis], grid.size[axis],
                         &plan->passes[axis]))
            return false;
    return true;
}

/* A thread for every few points. */
static int threads_for(int points, int per_thread, int most)
{
    return std::min(round_up(divide_up(points, per_thread), WARP), most);
}

/* Four points for a thread suit most planes. A small one is bound by latency, and takes more
 * threads if it has a multiprocessor to itself. Where planes must queue, or must find room among
 * another stream's blocks, each takes half of one if it fits in that. */
static BlockShape plane_shape(const FusedFft &fft, int planes)
{
    constexpr int HALF = MOST_THREADS / 2, MOST_FOR_SMALL = HALF + 2 * WARP;
    const int points = fft.plan.rows.value * fft.plan.columns.value;
    int threads = threads_for(points, 4, MOST_THREADS);
    if (planes <= fft.context->multiprocessors && threads < HALF)
        threads = threads_for(points, 2, MOST_FOR_SMALL);
    else if ((planes > fft.context->multiprocessors || fft.start.priority) && fft.two_planes_fit)
        threads = std::min(threads, HALF);
    return {threads, fft.plane_bytes};
}

static int bundle_bytes(const FusedPlan &plan, size_t per_point)
{
    return plan.size[0] * (int)(sizeof(AxisEntry) + BUNDLE * per_point);
}

bool fused_init(FusedFft *fft, Context *context, const Grid &grid)
{
    *fft = {};
    FusedPlan &plan = fft->plan;
    if (!plan_axes(grid, &plan))
        return false;
    fft->plane_bytes = (plan.size[1] + plan.size[2]) * (int)sizeof(AxisEntry) +
                       plan.size[1] * plan.pitch * (int)sizeof(complex);
    fft->two_planes_fit = 2 * (fft->plane_bytes + 1024) <= context->shared_bytes;
    fft->context = context;
    fft->start = {context->starts_early};
    fft->bundle = {threads_for(plan.size[0] * BUNDLE, 4, MOST_BUNDLE_THREADS),
                   bundle_bytes(plan, 2 * sizeof(complex) + sizeof(real))};
    if (std::max(fft->plane_bytes, fft->bundle.shared_bytes) > context->shared_bytes)
        return false;

    for (const void *kernel :
         {(const void *)planes_forward_kernel, (const void *)planes_backward_kernel,
          (const void *)lines_kernel, (const void *)convolve_lines_kernel})
        context_load_kernel(context, kernel);
    const int entries = plan.size[0] + plan.size[1] + plan.size[2];
    AxisEntry *d_table = FC_ALLOC(context, AxisEntry, entries);
    plan.d_table = d_table;
    if (!context->status)
        axis_entries_kernel<<<blocks_for(entries), PLAIN_BLOCK, 0, context->stream>>>(plan,
                                                                                      d_table);
    return true;
}

void fused_planes_forward(const FusedFft &fft, int meshes, real *d_nodes, complex *d_modes,
                          const DensityStrips &strips)
{
    const int planes = meshes * fft.plan.size[0];
    launch_with(fft.start, planes_forward_kernel, planes, plane_shape(fft, planes),
                fft.context->stream, fft.plan, d_nodes, d_modes, strips);
}

void fused_planes_backward(const FusedFft &fft, int meshes, const complex *d_modes, real *d_nodes,
                           Strip *d_strips)
{
    const int planes = meshes * fft.plan.size[0];
    launch_with(fft.start, planes_backward_kernel, planes, plane_shape(fft, planes),
                fft.context->stream, fft.plan, d_modes, d_nodes, d_strips);
}

static dim3 bundles_of(const FusedFft &fft, int meshes)
{
    return dim3(divide_up(fft.plan.plane_modes, BUNDLE), meshes);
}

static void launch_lines(const FusedFft &fft, int meshes, bool backward, complex *d_modes)
{
    launch_with(fft.start, lines_kernel, bundles_of(fft, meshes),
                {fft.bundle.threads, bundle_bytes(fft.plan, sizeof(complex))}, fft.context->stream,
                fft.plan, backward, d_modes);
}

void fused_lines_forward(const FusedFft &fft, int meshes, complex *d_modes)
{
    launch_lines(fft, meshes, false, d_modes);
}

void fused_lines_backward(const FusedFft &fft, int meshes, complex *d_modes)
{
    launch_lines(fft, meshes, true, d_modes);
}

void fused_lines_convolve(const FusedFft &fft, const Spectra &spectra, const real *d_multiplier)
{
    launch_with(fft.start, convolve_lines_kernel, bundles_of(fft, 1), fft.bundle,
                fft.context->stream, fft.plan, spectra, d_multiplier);
}

} // namespace FC_PRECISION
