/* pair-mesh: the mesh engine with a channel for each type, multiplied by the pair potentials. */
#include "gpu/pairs/solver.h"

#include <utility>

#include "core/params.h"
#include "core/solver.h"
#include "gpu/pairs/multiplier.cuh"
#include "gpu/solver.cuh"

namespace FC_PRECISION
{

/* Up to this many nodes in a window, scattered accesses cost less than sorting the particles. */
constexpr int MOST_NODES_UNSORTED = 4;

struct PairSolver {
    Context context;
    fc_pair_params params;
    fc_tuning tuning;
    Mesh mesh;
    Multiplier multiplier;
    PairTotals totals;
};

static void destroy(void *state)
{
    PairSolver *solver = (PairSolver *)state;
    if (!solver)
        return;
    mesh_release(&solver->mesh);
    fc_pair_params_free(&solver->params);
    solver_destroy(solver);
}

static fc_status read_setup(const fc_setup *setup, fc_pair_params *params, fc_tuning *tuning,
                            fc_error *err)
{
    fc_status status = fc_tuning_read(setup->params, tuning, err);
    if (!status)
        status = fc_pair_mesh_params_require(setup, params, err);
    if (!status && tuning->kernel == FC_KERNEL_AUTO &&
        pow(params->shape.order, params->dimensions) <= MOST_NODES_UNSORTED)
        tuning->kernel = FC_KERNEL_ATOMIC;
    return status;
}

/* Enqueues the upload of the box and the amplitudes. */
static fc_status apply(const PairSolver &solver, fc_error *err)
{
    mesh_set_box(solver.mesh, solver.params.box);
    multiplier_set(solver.multiplier, solver.params, solver.context.stream);
    return launched(err);
}

static fc_status init(void *state, const fc_setup *setup, fc_error *err)
{
    PairSolver *solver = (PairSolver *)state;
    fc_pair_params params = {};
    const fc_status status = read_setup(setup, &params, &solver->tuning, err);
    if (status)
        return status;
    solver->params = params;
    mesh_init(&solver->mesh, &solver->context, params.shape, solver->tuning);
    multiplier_init(&solver->multiplier, solver->mesh, params);
    solver->totals = pair_totals_alloc(solver->mesh, solver->multiplier);
    return solver->context.status ? FC_OK : apply(*solver, err);
}

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    return solver_create(setup, sizeof(PairSolver), init, destroy, state, err);
}

static fc_status update(void *state, const fc_setup *setup, fc_error *err)
{
    PairSolver *solver = (PairSolver *)state;
    fc_pair_params params = {};
    fc_tuning tuning = {};
    const fc_status status = read_setup(setup, &params, &tuning, err);
    if (status)
        return status;
    const bool fits = fc_pair_kernels_equal(&params, &solver->params) &&
                      fc_mesh_shape_equal(&params.shape, &solver->params.shape) &&
                      params.deconvolve == solver->params.deconvolve &&
                      fc_tuning_equal(&tuning, &solver->tuning);
    if (fits)
        std::swap(params, solver->params);
    fc_pair_params_free(&params);
    return fits ? apply(*solver, err) : FC_ERR_UNSUPPORTED;
}

static Particles typed_particles(const PairSolver &solver, const fc_input *in)
{
    Particles particles = particles_of(in, solver.context);
    particles.d_charges = nullptr;
    particles.d_types = in->types;
    particles.type_count = solver.params.type_count;
    return particles;
}

static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    const PairSolver &solver = *(const PairSolver *)state;
    const Mesh &mesh = solver.mesh;
    const Particles particles = typed_particles(solver, in);
    const Results results = results_of(out, 1);
    fc_status status = mesh_transform_particles(mesh, in, particles, results, err);
    if (status)
        return status;
    const Spectra spectra = mesh_spectra(mesh, results);
    if (fc_wants_totals(out))
        write_pair_totals(solver.totals, solver.multiplier, spectra, *out, solver.context.stream);
    if (results.d_forces || results.d_energies)
        mix_potentials(solver.multiplier, spectra, true, solver.context.stream);
    status = mesh_read_out(mesh, in, particles, results, err);
    fc_stage_issued(in, STAGE_GATHER);
    return status ? status : launched(err);
}

/* The engine's fields lie along Frame.axes. This gives their three Cartesian components. */
static fc_status download_field(const PairSolver &solver, int channel, double *values,
                                fc_error *err)
{
    const Grid &grid = solver.mesh.grid;
    const size_t nodes = grid.nodes, components = dimensions_of(grid);
    const fc_status status =
        download(solver.context, solver.mesh.d_nodes + channel * components * nodes,
                 components * nodes, values, err);
    const Frame frame = frame_of(grid, solver.params.box);
    for (size_t node = 0; grid.flat && node < nodes; node++) {
        const double first = values[node], second = values[nodes + node];
        for (size_t i = 0; i < 3; i++)
            values[i * nodes + node] = first * frame.axes[0][i] + second * frame.axes[1][i];
    }
    return status;
}

/* Transforms the spectra back to the mesh, and copies the first `channels` to the host. */
static fc_status download_meshes(const PairSolver &solver, Quantity quantity, size_t channels,
                                 double *values, fc_error *err)
{
    const size_t nodes = solver.mesh.grid.nodes;
    fc_status status = mesh_backward(solver.mesh, quantity, err);
    if (!status && quantity == Quantity::ENERGIES)
        return download(solver.context, solver.mesh.d_nodes, channels * nodes, values, err);
    for (size_t channel = 0; channel < channels && !status; channel++)
        status = download_field(solver, (int)channel, values + 3 * channel * nodes, err);
    return status;
}

static fc_status inspect(void *state, const fc_input *in, int intermediate, double *values,
                         size_t *count, fc_error *err)
{
    const PairSolver &solver = *(const PairSolver *)state;
    const Mesh &mesh = solver.mesh;
    cudaStream_t stream = solver.context.stream;
    *count = fc_pair_intermediate_count(&solver.params, (fc_pair_intermediate)intermediate);
    if (!values)
        return FC_OK;
    const bool vector = intermediate == FC_PAIR_PAIR_FORCE || intermediate == FC_PAIR_FORCE_FIELD;
    const Quantity quantity = vector ? Quantity::FORCES : Quantity::ENERGIES;
    const Spectra spectra = {mesh.grid, mesh.d_frame, mesh.d_modes, mesh.d_gradient, true};
    fc_status status = FC_OK;
    if (intermediate == FC_PAIR_PAIR_POTENTIAL || intermediate == FC_PAIR_PAIR_FORCE) {
        for (int pair = 0; pair < solver.params.pair_count && !status; pair++) {
            load_pair_kernel(solver.multiplier, spectra, pair, stream);
            status = download_meshes(solver, quantity, 1,
                                     values + *count / solver.params.pair_count * pair, err);
        }
        return status;
    }

    status = mesh_transform_particles(mesh, in, typed_particles(solver, in), {}, err);
    if (!status && intermediate == FC_PAIR_DENSITY) {
        status = download(solver.context, mesh.d_nodes, *count, values, err);
        const double per_volume = mesh.grid.nodes / fc_lattice_of(&solver.params.box).volume;
        for (size_t n = 0; n < *count; n++)
            values[n] *= per_volume;
        return status;
    }
    mix_potentials(solver.multiplier, spectra, false, stream);
    return status ? status : download_meshes(solver, quantity, mesh.grid.channels, values, err);
}

static constexpr fc_method functions()
{
    fc_method method = solver_functions(create, compute, update);
    method.destroy = destroy;
    method.inspect = inspect;
    return method;
}

extern "C" const fc_method *FC_IN_PRECISION(fc_pair_mesh_functions)(void)
{
    static constexpr fc_method FUNCTIONS = functions();
    return &FUNCTIONS;
}

} // namespace FC_PRECISION
