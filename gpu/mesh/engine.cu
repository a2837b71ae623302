#include "gpu/mesh/engine.cuh"

#include <algorithm>

#include "core/solver.h"
#include "gpu/mesh/kernels.cuh"
#include "gpu/upload.cuh"

namespace FC_PRECISION
{

/* density = fixed-point sum * 2^-exponent. Mapping: threads stride over the nodes, once. */
static __global__ void leave_fixed_point_kernel(const unsigned long long *__restrict__ d_fixed,
                                                const Extent *__restrict__ d_extent, size_t nodes,
                                                real *__restrict__ d_nodes)
{
    const double unit = ldexp(1.0, -fixed_exponent(*d_extent));
    for (size_t node = thread_index(); node < nodes; node += (size_t)gridDim.x * blockDim.x)
        d_nodes[node] = (real)(unit * (double)(long long)d_fixed[node]);
}

static void init_tiles(Mesh *mesh, int patches)
{
    Context *context = mesh->context;
    const int room = std::min(spread_init(*mesh), gather_init(*mesh));
    mesh->tiling = tiling_of({mesh->grid, mesh->tuning, patches, context->capacity,
                              context->multiprocessors, context->shared_bytes, room});
    const int needed = block_shared_bytes(mesh->tiling, patches);
    if (!context->status && needed > room)
        context->status = fc_fail(&context->error, FC_ERR_INPUT,
                                  "tile %d with chunk %d needs %d bytes of shared memory, and this "
                                  "device has %d: lower them, or leave them out",
                                  mesh->tuning.tile ? mesh->tuning.tile : mesh->tiling.cells[1],
                                  mesh->tiling.chunk, needed, room);
    bins_init(mesh);
}

/* A parameter of the tiles asks for them. Only they and the baseline can sum in fixed point. */
static Path path_of(const Mesh &mesh)
{
    const fc_tuning &tuning = mesh.tuning;
    if (tuning.kernel == FC_KERNEL_ATOMIC)
        return Path::BASELINE;
    const bool needs_tiles = tuning.kernel == FC_KERNEL_TILED || tuning.deterministic ||
                             tuning.unsort != FC_UNSORT_AUTO || tuning.block || tuning.chunk ||
                             tuning.tile;
    if (needs_tiles)
        return Path::TILES;
    if (strips_suit(mesh))
        return Path::STRIPS;
    return baseline_suits(mesh) ? Path::BASELINE : Path::TILES;
}

void mesh_init(Mesh *mesh, Context *context, const fc_mesh_shape &shape, const fc_tuning &tuning)
{
    *mesh = {};
    mesh->context = context;
    mesh->start = {context->starts_early};
    mesh->grid = grid_of(shape);
    mesh->diff = shape.diff;
    mesh->tuning = tuning;
    if (shape.order < 1 || shape.order > FC_MAX_ORDER) {
        context->status = fc_fail(&context->error, FC_ERR_INPUT, "order %d is outside 1..%d",
                                  shape.order, FC_MAX_ORDER);
        return;
    }

    mesh->window = window_of(shape);
    mesh->weights = weight_table_of(mesh->window);
    mesh->peak_weight = window_peak(mesh->window, shape.dimensions);

    const bool ik = shape.diff == FC_DIFF_IK;
    fft_init(&mesh->fft, context, mesh->grid, ik, tuning.transform);
    mesh->path = path_of(*mesh);

    const int fields = ik ? shape.dimensions : 1;
    const size_t nodes = (size_t)shape.channels * mesh->grid.nodes;
    const size_t modes = (size_t)shape.channels * mesh->grid.modes;
    constexpr size_t SLACK = 4; /* densities are cleared 16 bytes at a time */
    mesh->d_frame = FC_ALLOC(context, Frame, 1);
    mesh->d_nodes = FC_ALLOC(context, real, fields * nodes + SLACK);
    const size_t staged =
        mesh->path == Path::TILES ? context->capacity * (sizeof(Site) / sizeof(complex)) : 0;
    mesh->d_modes = FC_ALLOC(context, complex, std::max(modes, staged));
    if (ik)
        mesh->d_gradient = FC_ALLOC(context, complex, fields * modes + SLACK);
    else
        mesh->d_self_energy =
            FC_ALLOC(context, real, (size_t)shape.order * shape.order * shape.order);
    if (tuning.deterministic) {
        mesh->d_fixed = ik ? (unsigned long long *)mesh->d_gradient
                           : FC_ALLOC(context, unsigned long long, nodes + SLACK);
        mesh->d_extent = FC_ALLOC(context, Extent, 1);
    }
    if (mesh->path == Path::TILES)
        init_tiles(mesh, fields);
    else if (mesh->path == Path::STRIPS)
        strips_init(mesh, fields);
}

void mesh_release(Mesh *mesh)
{
    fft_release(&mesh->fft);
}

/* The mesh's kernels go first, and the other kernel fills the gaps in and between them. Blocks that
 * started early would only wait, in room that it could use. cuFFT's kernels take no priority. */
void mesh_share_device(Mesh *mesh)
{
    if (mesh->fft.is_fused)
        mesh->start = mesh->fft.fused.start = {false, mesh->context->top_priority};
}

void mesh_set_box(const Mesh &mesh, const fc_box &box)
{
    upload(*mesh.context, mesh.d_frame, frame_of(mesh.grid, box));
}

static void spread(const Mesh &mesh, const Particles &particles)
{
    const Context &context = *mesh.context;
    if (mesh.d_fixed)
        cudaMemsetAsync(mesh.d_extent, 0, sizeof(Extent), context.stream);
    if (mesh.path == Path::TILES)
        spread_tiled(mesh, particles.count);
    else if (mesh.path == Path::STRIPS)
        spread_strips(mesh, particles);
    else
        spread_atomic(mesh, particles);
    if (mesh.d_fixed)
        leave_fixed_point_kernel<<<filling_blocks(context), PLAIN_BLOCK, 0, context.stream>>>(
            mesh.d_fixed, mesh.d_extent, (size_t)mesh.grid.channels * mesh.grid.nodes,
            mesh.d_nodes);
}

static void make_densities(const Mesh &mesh, const fc_input *in, const Particles &particles,
                           const Results &results)
{
    if (mesh.path == Path::TILES)
        bin_tiled(mesh, particles, results);
    fc_stage_issued(in, STAGE_BIN);
    spread(mesh, particles);
    fc_stage_issued(in, STAGE_SPREAD);
}

fc_status mesh_transform_particles(const Mesh &mesh, const fc_input *in, const Particles &particles,
                                   const Results &results, fc_error *err)
{
    make_densities(mesh, in, particles, results);
    return fft_forward(mesh.fft, mesh.d_nodes, mesh.d_modes, err, mesh.density_strips);
}

Spectra mesh_spectra(const Mesh &mesh, const Results &results)
{
    return {mesh.grid, mesh.d_frame, mesh.d_modes, results.d_forces ? mesh.d_gradient : nullptr,
            mesh.diff == FC_DIFF_AD || results.d_energies};
}

/* Along which a spectrum has yet to be transformed back. */
enum class Axes { ALL, OF_PLANES };

static fc_status backward(const Mesh &mesh, Quantity quantity, Axes axes, Strip *d_strips,
                          fc_error *err)
{
    const bool fields = mesh.diff == FC_DIFF_IK && quantity == Quantity::FORCES;
    const FftPlan plan = fields ? FFT_FIELDS : FFT_POTENTIALS;
    complex *d_modes = fields ? mesh.d_gradient : mesh.d_modes;
    if (axes == Axes::ALL)
        return fft_backward(mesh.fft, plan, d_modes, mesh.d_nodes, err, d_strips);
    fused_planes_backward(mesh.fft.fused, mesh.fft.meshes[plan], d_modes, mesh.d_nodes, d_strips);
    return FC_OK;
}

fc_status mesh_backward(const Mesh &mesh, Quantity quantity, fc_error *err)
{
    return backward(mesh, quantity, Axes::ALL, nullptr, err);
}

static void gather(const Mesh &mesh, Reading reading, const Particles &particles,
                   const Results &results)
{
    if (mesh.path == Path::TILES)
        gather_tiled(mesh, reading, particles.count, results);
    else if (mesh.path == Path::STRIPS)
        gather_strips(mesh, reading, particles, results);
    else
        gather_direct(mesh, reading, particles, results);
}

static fc_status read_out(const Mesh &mesh, Axes axes, const fc_input *in,
                          const Particles &particles, const Results &results, fc_error *err)
{
    const bool ik = mesh.diff == FC_DIFF_IK;
    fc_status status =
        results.d_forces ? backward(mesh, Quantity::FORCES, axes, mesh.d_field_strips, err) : FC_OK;
    fc_stage_issued(in, STAGE_FFT);
    if (!status && results.d_forces)
        gather(mesh, ik ? Reading::FIELD : Reading::SLOPE, particles, results);
    const bool has_potential = !ik && results.d_forces;
    if (!status && results.d_energies && !has_potential)
        status = backward(mesh, Quantity::ENERGIES, axes, mesh.d_field_strips, err);
    if (!status && results.d_energies)
        gather(mesh, Reading::POTENTIAL, particles, results);
    return status;
}

fc_status mesh_read_out(const Mesh &mesh, const fc_input *in, const Particles &particles,
                        const Results &results, fc_error *err)
{
    return read_out(mesh, Axes::ALL, in, particles, results, err);
}

fc_status mesh_convolve(const Mesh &mesh, const fc_input *in, const Particles &particles,
                        const Results &results, const real *d_multiplier, fc_error *err)
{
    make_densities(mesh, in, particles, results);
    fused_planes_forward(mesh.fft.fused, 1, mesh.path == Path::STRIPS ? nullptr : mesh.d_nodes,
                         mesh.d_modes, mesh.density_strips);
    fused_lines_convolve(mesh.fft.fused, mesh_spectra(mesh, results), d_multiplier);
    return read_out(mesh, Axes::OF_PLANES, in, particles, results, err);
}

} // namespace FC_PRECISION
