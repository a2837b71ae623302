/* P3M and Ewald: a reciprocal part of either kind, the corrections and the real-space part. */
#include "gpu/coulomb/solver.h"

#include "gpu/coulomb/corrections.cuh"
#include "gpu/coulomb/p3m.cuh"
#include "gpu/coulomb/real_space.cuh"
#include "gpu/coulomb/waves.cuh"

namespace FC_PRECISION
{

struct Solver {
    Context context;
    bool is_p3m;
    fc_tuning tuning;
    fc_coulomb_params params;
    fc_coulomb_params mesh_params; /* those of the influence function as it stands */
    Totals totals;
    /* A part that `create` was not asked for stays zero. */
    P3m p3m;
    Waves waves;
    Corrections corrections;
    CellList cells;
};

static void destroy(void *state)
{
    Solver *solver = (Solver *)state;
    if (!solver)
        return;
    cudaStreamSynchronize(solver->context.stream);
    mesh_release(&solver->p3m.mesh);
    context_release(&solver->context);
    free(solver);
}

static bool same_influence(const fc_coulomb_params &a, const fc_coulomb_params &b)
{
    return a.alpha == b.alpha && a.aliases == b.aliases && fc_box_equal(&a.box, &b.box);
}

/* Everything that changes without allocating. It is only enqueued. */
static fc_status apply(Solver *solver, const fc_coulomb_params &params, fc_error *err)
{
    cudaStream_t stream = solver->context.stream;
    solver->params = params;
    if (params.has_real)
        cell_list_set(solver->cells, params, stream);
    if (params.has_reciprocal)
        corrections_set(&solver->corrections, params, stream);
    if (params.has_reciprocal && solver->is_p3m && !same_influence(solver->mesh_params, params)) {
        const fc_status status = p3m_set(&solver->p3m, params, err);
        if (status)
            return status;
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

static fc_status create(const fc_setup *setup, bool is_p3m, void **state, fc_error *err)
{
    *state = nullptr;
    fc_coulomb_params params;
    fc_tuning tuning;
    fc_status status = read_setup(setup, is_p3m, &params, &tuning, err);
    if (status)
        return status;
    Solver *solver = (Solver *)calloc(1, sizeof *solver);
    if (!solver)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a solver");
    solver->is_p3m = is_p3m;
    solver->tuning = tuning;

    Context *context = &solver->context;
    context_init(context, setup);
    context_alloc_sort_space(context);
    solver->totals = totals_alloc(context);
    solver->corrections = corrections_alloc(context);
    if (params.has_real)
        solver->cells = cell_list_alloc(context, tuning.deterministic);
    if (params.has_reciprocal && is_p3m)
        p3m_init(&solver->p3m, context, params.shape, tuning);
    else if (params.has_reciprocal)
        waves_init(&solver->waves, context, params);

    status = context->status ? fc_fail(err, context->status, "%s", context->error.message)
                             : apply(solver, params, err);
    if (!status)
        status = context_check(context, err);
    if (status)
        destroy(solver);
    else
        *state = solver;
    return status;
}

static fc_status create_p3m(const fc_setup *setup, void **state, fc_error *err)
{
    return create(setup, true, state, err);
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
    const bool cells_fit = !params.has_real || solver->cells.d_first;
    if (!mesh_fits || !cells_fit || !fc_tuning_equal(&tuning, &solver->tuning))
        return FC_ERR_UNSUPPORTED;
    return apply(solver, params, err);
}

static __global__ void clear_rows_kernel(int rows, Results results)
{
    if (thread_index() < rows)
        clear_row(results, thread_index());
}

static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    const Solver &solver = *(const Solver *)state;
    const fc_coulomb_params &params = solver.params;
    const Evaluation evaluation = {in,
                                   particles_of(in, solver.context),
                                   results_of(out, params.prefactor),
                                   solver.totals,
                                   out->energy || out->virial || out->terms,
                                   solver.context.stream};
    const int rows = evaluation.particles.target_count;
    const int last_reciprocal_stage = solver.is_p3m ? (int)FC_STAGE_GATHER : (int)FC_STAGE_WAVE_SUM;
    fc_status status = FC_OK;
    if (evaluation.wants_totals)
        totals_clear(solver.totals, evaluation.stream);

    if (params.has_reciprocal && solver.is_p3m)
        status = p3m_evaluate(solver.p3m, evaluation, err);
    else
        clear_rows_kernel<<<blocks_for(rows), PLAIN_BLOCK, 0, evaluation.stream>>>(
            rows, evaluation.results);
    if (!status && params.has_reciprocal) {
        if (!solver.is_p3m)
            waves_add(solver.waves, evaluation);
        corrections_add(solver.corrections, evaluation);
        fc_stage_issued(in, last_reciprocal_stage);
    }

    if (!status && params.has_real)
        status = cell_list_build(solver.cells, evaluation, err);
    if (!status && params.has_real) {
        fc_stage_issued(in, last_reciprocal_stage + 1);
        pairs_add(solver.cells, evaluation);
        if (in->exclusion_start)
            exclusions_add(solver.cells, evaluation);
        fc_stage_issued(in, last_reciprocal_stage + 2);
    }
    if (!status && evaluation.wants_totals)
        totals_write(solver.totals, params.prefactor, out, evaluation.stream);
    return status ? status : fc_cuda_status(cudaGetLastError(), "to launch", err);
}

static fc_status check(void *state, fc_error *err)
{
    return context_check(&((const Solver *)state)->context, err);
}

static fc_status inspect_p3m(void *state, const fc_input *in, int intermediate, double *values,
                             size_t *count, fc_error *err)
{
    const Solver &solver = *(const Solver *)state;
    if (!solver.params.has_reciprocal)
        return fc_fail(err, FC_ERR_UNSUPPORTED, "part real has no mesh to show");
    return p3m_inspect(solver.p3m, particles_of(in, solver.context),
                       (fc_p3m_intermediate)intermediate, values, count, err);
}

static size_t device_bytes(const void *state)
{
    return ((const Solver *)state)->context.bytes;
}

static constexpr fc_method functions(bool is_p3m, decltype(fc_method::create) create_function)
{
    fc_method method = {};
    method.create = create_function;
    method.compute = compute;
    method.destroy = destroy;
    method.update = is_p3m ? update_p3m : nullptr; /* Ewald's wave vectors change with the box */
    method.check = check;
    method.inspect = is_p3m ? inspect_p3m : nullptr;
    method.device_bytes = device_bytes;
    return method;
}

static constexpr fc_method P3M = functions(true, create_p3m);

#if FC_SINGLE_BUILD
extern "C" const fc_method *fc_p3m_functions_single(void)
{
    return &P3M;
}
#else
extern "C" const fc_method *fc_p3m_functions_double(void)
{
    return &P3M;
}

static fc_status create_ewald(const fc_setup *setup, void **state, fc_error *err)
{
    return create(setup, false, state, err);
}

extern "C" const fc_method *fc_ewald_functions_double(void)
{
    static constexpr fc_method EWALD = functions(false, create_ewald);
    return &EWALD;
}
#endif

} // namespace FC_PRECISION
