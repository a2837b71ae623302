#include "core/params.h"
#include "core/solver.h"
#include "gpu/gravity/expansion.cuh"
#include "gpu/gravity/solvers.h"
#include "gpu/solver.cuh"

namespace FC_PRECISION
{

/* Enough copies of the moments that atomics seldom collide, and few enough to stay in cache. */
constexpr int SHARED_SLOTS = 64;
constexpr size_t MOST_SLOT_BYTES = 48 << 20;

struct Tuning {
    bool tiled, deterministic;
    LaunchRequest request;
};

struct Scf {
    Context context;
    Tuning tuning;
    Expansion expansion;
    WarpTotals *d_totals;
};

static fc_status read_setup(const fc_setup *setup, Basis *basis, Tuning *tuning, fc_error *err)
{
    const fc_params *given = setup->params;
    *tuning = {
        fc_params_choice(given, &fc_param_scf_kernel) == 0,
        fc_params_number(given, "deterministic", 0) != 0,
        {(int)fc_params_number(given, "block", 0), (int)fc_params_number(given, "waves", 0)}};
    if (tuning->request.block % WARP != 0)
        return fc_fail(err, FC_ERR_INPUT, "block %d is not a multiple of 32",
                       tuning->request.block);
    fc_scf_params params;
    const fc_status status = fc_scf_params_read(setup, &params, err);
    if (status)
        return status;
    *basis = basis_of(params);
    if (!std::isnormal(basis->scale) || !std::isnormal(basis->inverse_scale))
        return fc_fail(err, FC_ERR_INPUT, "scale %g is out of this precision's range",
                       params.scale);
    return FC_OK;
}

static size_t coefficient_count(const void *state)
{
    const Basis &basis = ((const Scf *)state)->expansion.basis;
    return fc_scf_coefficient_count(basis.nmax, basis.lmax);
}

/* Additions have a fixed order if each warp has its own slot. If those slots would exceed
 * MOST_SLOT_BYTES, fewer warps run. */
static void alloc_moments(Expansion *expansion, Context *context, bool deterministic)
{
    Moments *moments = &expansion->moments;
    moments->length = round_up(expansion->basis.nmax + 1, 4);
    moments->slot_size = moment_index(*moments, expansion->basis.lmax + 1, 0, 0, 0);
    moments->slots = SHARED_SLOTS;
    if (deterministic) {
        Launch *launch = &expansion->moments_kernel.launch;
        const size_t block_bytes = sizeof(double) * moments->slot_size * (launch->block / WARP);
        launch->most_blocks = std::min(launch->most_blocks, (int)(MOST_SLOT_BYTES / block_bytes));
        moments->slots = most_warps(*launch);
    }
    moments->d_slots = FC_ALLOC(context, double, (size_t)moments->slots * moments->slot_size);
}

static fc_status init(void *state, const fc_setup *setup, fc_error *err)
{
    Scf *scf = (Scf *)state;
    Context *context = &scf->context;
    Expansion *expansion = &scf->expansion;
    const fc_status status = read_setup(setup, &expansion->basis, &scf->tuning, err);
    if (status)
        return status;
    const Tuning &tuning = scf->tuning;
    LaunchRequest moments_request = tuning.request;
    if (tuning.deterministic) /* every further warp would need a slot */
        moments_request.waves = 1;
    (tuning.tiled ? plan_tiled_moments : plan_simple_moments)(expansion, context, moments_request);
    (tuning.tiled ? plan_tiled_field : plan_simple_field)(expansion, context, tuning.request);
    alloc_moments(expansion, context, tuning.deterministic);
    expansion->d_coefficients = FC_ALLOC(context, double, coefficient_count(scf));
    expansion->terms.d_table =
        FC_ALLOC(context, Term, table_size(expansion->terms, expansion->basis.lmax));
    scf->d_totals = FC_ALLOC(context, WarpTotals, most_warps(expansion->field_kernel.launch));
    return FC_OK;
}

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    return solver_create(setup, sizeof(Scf), init, solver_destroy, state, err);
}

/* The basis, the scale, the centre, G and the filters change in place. */
static fc_status update(void *state, const fc_setup *setup, fc_error *err)
{
    Scf *scf = (Scf *)state;
    Basis basis = {};
    Tuning tuning = {};
    const fc_status status = read_setup(setup, &basis, &tuning, err);
    if (status)
        return status;
    const Tuning &old = scf->tuning;
    if (basis.nmax != scf->expansion.basis.nmax || basis.lmax != scf->expansion.basis.lmax ||
        tuning.tiled != old.tiled || tuning.deterministic != old.deterministic ||
        tuning.request.block != old.request.block || tuning.request.waves != old.request.waves)
        return FC_ERR_UNSUPPORTED;
    scf->expansion.basis = basis;
    settle_coefficients(scf->expansion, false, scf->context.stream);
    return launched(err);
}

template <typename Kernel>
static int planned_blocks(const PlannedKernel<Kernel> &planned, int count)
{
    return blocks_of(planned.launch, divide_up(count, planned.per_thread));
}

template <typename Kernel, typename... Arguments>
static void launch_planned(const PlannedKernel<Kernel> &planned, int count, cudaStream_t stream,
                           const Arguments &...arguments)
{
    const Launch &launch = planned.launch;
    planned.kernel<<<planned_blocks(planned, count), launch.block, launch.shared_bytes, stream>>>(
        arguments...);
}

static fc_status expand(void *state, const fc_input *in, int accumulate, fc_error *err)
{
    const Scf &scf = *(const Scf *)state;
    const Expansion &expansion = scf.expansion;
    const Particles bodies = bodies_of(in, scf.context);
    launch_planned(expansion.moments_kernel, bodies.count, scf.context.stream, expansion.basis,
                   bodies, expansion.moments);
    settle_coefficients(expansion, accumulate != 0, scf.context.stream);
    fc_stage_issued(in, FC_STAGE_COEFFICIENTS);
    return launched(err);
}

static fc_status evaluate(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    const Scf &scf = *(const Scf *)state;
    const Expansion &expansion = scf.expansion;
    const PlannedKernel<FieldKernel> &planned = expansion.field_kernel;
    const Rows rows = rows_of(in, out, scf.context, scf.d_totals);
    const int threads = planned_blocks(planned, rows.bodies.target_count) * planned.launch.block;
    clear_totals(rows, threads, scf.context.stream);
    launch_planned(planned, rows.bodies.target_count, scf.context.stream, expansion.basis,
                   expansion.terms, rows);
    sum_totals(rows, threads, out, scf.context.stream);
    fc_stage_issued(in, FC_STAGE_FIELD);
    return launched(err);
}

static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    const fc_status status = expand(state, in, false, err);
    return status ? status : evaluate(state, in, out, err);
}

static fc_status get_coefficients(void *state, double *values, fc_error *err)
{
    const Scf &scf = *(const Scf *)state;
    cudaMemcpyAsync(values, scf.expansion.d_coefficients, coefficient_count(state) * sizeof *values,
                    cudaMemcpyDeviceToHost, scf.context.stream);
    return context_wait(&scf.context, err);
}

static fc_status set_coefficients(void *state, const double *values, fc_error *err)
{
    const Scf &scf = *(const Scf *)state;
    cudaMemcpyAsync(scf.expansion.d_coefficients, values, coefficient_count(state) * sizeof *values,
                    cudaMemcpyHostToDevice, scf.context.stream);
    settle_coefficients(scf.expansion, true, scf.context.stream);
    return context_wait(&scf.context, err);
}

static fc_status inspect(void *state, const fc_input *in, int /*intermediate*/, double *values,
                         size_t *count, fc_error *err)
{
    *count = coefficient_count(state);
    if (!values)
        return FC_OK;
    const fc_status status = expand(state, in, false, err);
    return status ? status : get_coefficients(state, values, err);
}

static constexpr fc_method functions()
{
    fc_method method = solver_functions(create, compute, update);
    method.inspect = inspect;
    method.coefficient_count = coefficient_count;
    method.expand = expand;
    method.evaluate = evaluate;
    method.get_coefficients = get_coefficients;
    method.set_coefficients = set_coefficients;
    return method;
}

extern "C" const fc_method *FC_IN_PRECISION(fc_scf_functions)(void)
{
    static constexpr fc_method FUNCTIONS = functions();
    return &FUNCTIONS;
}

} // namespace FC_PRECISION
