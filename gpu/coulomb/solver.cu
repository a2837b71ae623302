/* P3M and Ewald: a reciprocal part of either kind, the corrections and the real-space part. */
#include "gpu/coulomb/solver.h"

#include "gpu/coulomb/corrections.cuh"
#include "gpu/coulomb/p3m.cuh"
#include "gpu/coulomb/real_space.cuh"
#include "gpu/coulomb/stand_in.cuh"
#include "gpu/coulomb/waves.cuh"
#include "gpu/side_stream.cuh"
#include "gpu/solver.cuh"
#include "gpu/upload.cuh"

namespace FC_PRECISION
{

struct Solver {
    Context context;
    bool is_p3m;
    fc_tuning tuning;
    fc_coulomb_params params;
    fc_coulomb_params mesh_params; /* those of the influence function as it stands */
    Splitting splitting, *d_splitting;
    Totals totals;
    /* A part that `create` was not asked for stays zero. */
    P3m p3m;
    Waves waves;
    StandIn stand_in;
    Corrections corrections;
    RealSpace real_space;
    SideStream side; /* for the real part, beside a mesh */
};

static void destroy(void *state)
{
    Solver *solver = (Solver *)state;
    if (!solver)
        return;
    cudaStreamSynchronize(solver->context.stream);
    side_stream_release(&solver->side);
    mesh_release(&solver->p3m.mesh);
    solver_destroy(solver);
}

static bool same_influence(const fc_coulomb_params &a, const fc_coulomb_params &b)
{
    return fc_splittings_equal(&a, &b) && a.aliases == b.aliases && a.influence == b.influence &&
           a.keeps_self_force == b.keeps_self_force && fc_box_equal(&a.box, &b.box);
}

static bool same_splitting(const fc_coulomb_params &a, const fc_coulomb_params &b)
{
    return fc_splittings_equal(&a, &b) && a.cutoff == b.cutoff;
}

/* Everything that changes without allocating. It is only enqueued. */
static fc_status apply(Solver *solver, const fc_coulomb_params &params, const Splitting &splitting,
                       fc_error *err)
{
    if (!same_splitting(solver->params, params)) {
        solver->splitting = splitting;
        upload(solver->context, solver->d_splitting, splitting);
    }
    solver->params = params;
    if (params.has_real)
        real_space_set(&solver->real_space, params, splitting, solver->context);
    if (params.has_reciprocal)
        corrections_set(&solver->corrections, params, splitting.scales, solver->context);
    if (params.has_reciprocal && solver->is_p3m && !same_influence(solver->mesh_params, params)) {
        p3m_set(&solver->p3m, params, splitting, solver->d_splitting);
        solver->mesh_params = params;
    }
    return fc_cuda_status(cudaGetLastError(), "to apply the parameters", err);
}

static fc_status read_setup(const fc_setup *setup, bool is_p3m, fc_coulomb_params *params,
                            fc_tuning *tuning, fc_error *err)
{
    const fc_status status =
        (is_p3m ? fc_p3m_params_require : fc_ewald_params_require)(setup, params, err);
    return status ? status : fc_tuning_read(setup->params, tuning, err);
}

/* Whether the mesh runs beside a pair kernel that fills the device. */
static bool pairs_fill_device(const Solver &solver)
{
    constexpr int FILLING_PARTICLES = 50000;
    return solver.side.stream && solver.context.capacity > FILLING_PARTICLES;
}

/* Beside it, a fused transform's blocks run slowly. With planes for under half of the
 * multiprocessors, they end after cuFFT's many small blocks would. */
static fc_tuning mesh_tuning(const Solver &solver, const fc_coulomb_params &params)
{
    fc_tuning tuning = solver.tuning;
    if (FC_SINGLE_BUILD && pairs_fill_device(solver) &&
        2 * params.shape.size[0] < solver.context.multiprocessors)
        tuning.transform = FC_TRANSFORM_CUFFT;
    return tuning;
}

static fc_status init(void *state, const fc_setup *setup, fc_error *err)
{
    Solver *solver = (Solver *)state;
    fc_coulomb_params params;
    const bool is_p3m = solver->is_p3m;
    const fc_status status = read_setup(setup, is_p3m, &params, &solver->tuning, err);
    if (status)
        return status;
    Context *context = &solver->context;
    const Splitting splitting = splitting_of(params);
    solver->d_splitting = FC_ALLOC(context, Splitting, 1);
    solver->totals = totals_alloc(context);
    solver->corrections = corrections_alloc(context);
    if (params.has_real)
        solver->real_space =
            real_space_alloc(context, params, solver->tuning.deterministic, !is_p3m);
    if (params.has_real && params.has_reciprocal && is_p3m)
        side_stream_init(&solver->side, context);
    if (params.has_reciprocal && is_p3m)
        p3m_init(&solver->p3m, context, params.shape, mesh_tuning(*solver, params));
    else if (fc_ewald_needs_stand_in(&params))
        stand_in_init(&solver->stand_in, &solver->waves, context, params, splitting);
    else if (params.has_reciprocal)
        waves_init(&solver->waves, context, params, splitting, solver->d_splitting);
    if (pairs_fill_device(*solver))
        mesh_share_device(&solver->p3m.mesh);
    return context->status ? FC_OK : apply(solver, params, splitting, err);
}

static fc_status init_p3m(void *state, const fc_setup *setup, fc_error *err)
{
    ((Solver *)state)->is_p3m = true;
    return init(state, setup, err);
}

static fc_status create_p3m(const fc_setup *setup, void **state, fc_error *err)
{
    return solver_create(setup, sizeof(Solver), init_p3m, destroy, state, err);
}

static fc_status update_p3m(void *state, const fc_setup *setup, fc_error *err)
{
    Solver *solver = (Solver *)state;
    fc_coulomb_params params;
    fc_tuning tuning;
    const fc_status status = read_setup(setup, true, &params, &tuning, err);
    if (status)
        return status;
    const bool mesh_fits =
        !params.has_reciprocal || fc_mesh_shape_equal(&params.shape, &solver->mesh_params.shape);
    const bool cells_fit = params.skin == solver->params.skin &&
                           (!params.has_real || solver->real_space.cells.d_first);
    if (!mesh_fits || !cells_fit || params.splitting != solver->params.splitting ||
        !fc_tuning_equal(&tuning, &solver->tuning))
        return FC_ERR_UNSUPPORTED;
    return apply(solver, params,
                 same_splitting(solver->params, params) ? solver->splitting : splitting_of(params),
                 err);
}

static __global__ void clear_rows_kernel(int rows, Results results)
{
    if (thread_index() < rows)
        clear_row(results, thread_index());
}

/* A C is the root of a pair's coefficient. CPU twin: the solver's check of its input.
 * Mapping: one thread per particle. Traffic: each charge is read once. */
static __global__ void check_signs_kernel(Particles particles)
{
    const int i = thread_index();
    if (i < particles.count && fetch_particle(particles, i).charge < 0)
        raise_fault(particles, FAULT_NEGATIVE, i);
}

static int last_reciprocal_stage(const Solver &solver)
{
    return solver.is_p3m ? (int)STAGE_GATHER : (int)FC_STAGE_WAVE_SUM;
}

/* Writes every row. */
static fc_status reciprocal_part(const Solver &solver, const Evaluation &evaluation, fc_error *err)
{
    if (solver.is_p3m) {
        const fc_status status = p3m_evaluate(solver.p3m, evaluation, err);
        if (status)
            return status;
    } else {
        const int rows = evaluation.particles.target_count;
        clear_rows_kernel<<<blocks_for(rows), PLAIN_BLOCK, 0, evaluation.stream>>>(
            rows, evaluation.results);
        waves_add(solver.waves, evaluation);
    }
    if (solver.stand_in.d_gaussian)
        stand_in_add(solver.stand_in, evaluation);
    corrections_add(solver.corrections, evaluation);
    if (evaluation.wants_totals && evaluation.in->targets)
        totals_scale(solver.totals, fc_row_share(evaluation.in), evaluation.stream);
    fc_stage_issued(evaluation.in, last_reciprocal_stage(solver));
    return FC_OK;
}

/* Writes no row. */
static void real_part(const Solver &solver, Evaluation evaluation, cudaStream_t stream)
{
    evaluation.stream = stream;
    real_space_prepare(solver.real_space, evaluation);
    fc_stage_issued(evaluation.in, last_reciprocal_stage(solver) + 1);
    real_space_sum(solver.real_space, evaluation);
}

static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    const Solver &solver = *(const Solver *)state;
    const fc_coulomb_params &params = solver.params;
    cudaStream_t stream = solver.context.stream;
    const Evaluation evaluation = {&solver.context,
                                   &solver.splitting,
                                   solver.d_splitting,
                                   in,
                                   particles_of(in, solver.context),
                                   results_of(out, params.prefactor),
                                   solver.totals,
                                   out->energy || out->virial || out->terms,
                                   stream};
    if (evaluation.wants_totals)
        totals_clear(solver.totals, stream);

    /* Stages can be timed only one after the other. */
    const bool side_by_side =
        solver.side.stream && params.has_real && params.has_reciprocal && !in->on_stage;
    if (side_by_side)
        side_stream_fork(solver.side, stream);
    if (params.splitting == FC_SPLITTING_DISPERSION)
        check_signs_kernel<<<blocks_for(evaluation.particles.count), PLAIN_BLOCK, 0, stream>>>(
            evaluation.particles);
    const fc_status status =
        params.has_reciprocal ? reciprocal_part(solver, evaluation, err) : FC_OK;
    if (!status && params.has_real)
        real_part(solver, evaluation, side_by_side ? solver.side.stream : stream);
    if (side_by_side)
        side_stream_join(solver.side, stream);
    if (status)
        return status;

    if (params.has_real) {
        real_space_hand_out(solver.real_space, evaluation, params.has_reciprocal);
        fc_stage_issued(in, last_reciprocal_stage(solver) + 2);
    }
    if (evaluation.wants_totals)
        totals_write(solver.totals, params.prefactor, out, stream);
    return launched(err);
}

static fc_status inspect_p3m(void *state, const fc_input *in, int intermediate, double *values,
                             size_t *count, fc_error *err)
{
    const Solver &solver = *(const Solver *)state;
    if (!solver.params.has_reciprocal)
        return fc_fail(err, FC_ERR_UNSUPPORTED, "part real has no mesh to show");
    return p3m_inspect(solver.p3m, in, (fc_p3m_intermediate)intermediate, values, count, err);
}

static constexpr fc_method p3m_functions()
{
    fc_method method = solver_functions(create_p3m, compute, update_p3m);
    method.destroy = destroy;
    method.inspect = inspect_p3m;
    return method;
}

extern "C" const fc_method *FC_IN_PRECISION(fc_p3m_functions)(void)
{
    static constexpr fc_method FUNCTIONS = p3m_functions();
    return &FUNCTIONS;
}

#if !FC_SINGLE_BUILD
static fc_status create_ewald(const fc_setup *setup, void **state, fc_error *err)
{
    return solver_create(setup, sizeof(Solver), init, solver_destroy, state, err);
}

extern "C" const fc_method *fc_ewald_functions_double(void)
{
    /* No update: the wave vectors change with the box. */
    static constexpr fc_method FUNCTIONS = solver_functions(create_ewald, compute, nullptr);
    return &FUNCTIONS;
}
#endif

} // namespace FC_PRECISION
