#include "core/nbody_params.h"
#include "gpu/gravity/rows.cuh"
#include "gpu/gravity/softening.cuh"
#include "gpu/gravity/solvers.h"
#include "gpu/launch.cuh"
#include "gpu/solver.cuh"

namespace FC_PRECISION
{

constexpr int ROWS_PER_WARP = 4;

struct Law {
    double gravity, softening;
    const double *d_by_type; /* NULL if all have `softening` */
};

using NbodyKernel = void (*)(Law, Particles, Rows, bool);

struct Nbody {
    Context context;
    Law law;
    int type_count; /* as in fc_nbody_params */
    NbodyKernel kernel;
    Launch launch;
    WarpTotals *d_totals;
};

struct Pull {
    double potential, acceleration[3];
};

static __device__ __forceinline__ double softening_of(const Law &law, const Particle &particle)
{
    return law.d_by_type ? __ldg(law.d_by_type + particle.type) : law.softening;
}

/* Returns false if the two particles coincide without softening, where the force is undefined. */
template <typename Kernel>
static __device__ __forceinline__ bool add_pull(Pull *pull, const Particle &target,
                                                const Particle &source, double softening)
{
    double d[3];
    for (int axis = 0; axis < 3; axis++)
        d[axis] = (double)source.position[axis] - target.position[axis];
    const double r2 = dot(d, d);
    if (r2 + softening * softening == 0)
        return false;
    const Attraction attraction = Kernel::attraction(source.charge, r2, softening);
    pull->potential -= attraction.depth;
    for (int axis = 0; axis < 3; axis++)
        pull->acceleration[axis] += attraction.over_r * d[axis];
    return true;
}

static __device__ __forceinline__ Field field_of_warp(const Pull &pull, double gravity)
{
    Field field = {(real)(gravity * lane_sum(pull.potential)), {}};
    for (int axis = 0; axis < 3; axis++)
        field.acceleration[axis] = (real)(gravity * lane_sum(pull.acceleration[axis]));
    return field;
}

/* The whole warp calls this. Its first lane writes the row, and the others name one past the end.
 */
static __device__ __forceinline__ void put_row_of_warp(const Rows &rows, int64_t row,
                                                       const Particle &target, const Field &field)
{
    const bool writes = threadIdx.x % WARP == 0;
    const real *r = target.position;
    put_row(rows, writes ? row : rows.bodies.target_count, writes ? target.charge : 0, field,
            {r[0], r[1], r[2]});
}

/* Phi_i = -G sum_(j != i) m_j / r_ij, softened by the kernel, and -grad Phi. It serves as an exact
 * sum, so it works in double. CPU twin: add_sources, in reference/gravity/nbody.c.
 * Mapping: a warp takes ROWS_PER_WARP output rows and its lanes divide the sources, so that a
 * sample of a thousand rows already keeps most of the device busy.
 * Work: 13 operations and a reciprocal square root per pair, and more within a spline's
 * support, so arithmetic bounds it. */
template <typename Kernel>
static __global__ void __launch_bounds__(PLAIN_BLOCK)
    nbody_kernel(Law law, Particles sources, Rows rows, bool rows_are_sources)
{
    const int lane = (int)(threadIdx.x % WARP), row_count = rows.bodies.target_count;
    for (int64_t first = thread_index() / WARP * ROWS_PER_WARP; first < row_count;
         first += gridDim.x * blockDim.x / WARP * ROWS_PER_WARP) {
        Particle targets[ROWS_PER_WARP];
        row_bodies(rows, first, 1, targets);
        int own[ROWS_PER_WARP];
        double own_softening[ROWS_PER_WARP];
        for (int n = 0; n < ROWS_PER_WARP; n++) {
            own[n] = rows_are_sources ? target_particle(rows.bodies, (int)first + n) : -1;
            own_softening[n] = own[n] < 0 ? 0 : softening_of(law, load_particle(sources, own[n]));
        }

        Pull pulls[ROWS_PER_WARP] = {};
        for (int i = lane; i < sources.count; i += WARP) {
            const Particle source = load_particle(sources, i);
            const double softening = softening_of(law, source);
#pragma unroll
            for (int n = 0; n < ROWS_PER_WARP; n++)
                if (i != own[n] && source.charge != 0 && first + n < row_count &&
                    !add_pull<Kernel>(&pulls[n], targets[n], source,
                                      fmax(softening, own_softening[n])))
                    raise_fault(sources, FAULT_COINCIDENT, i);
        }

#pragma unroll
        for (int n = 0; n < ROWS_PER_WARP; n++)
            put_row_of_warp(rows, first + n, targets[n], field_of_warp(pulls[n], law.gravity));
    }
}

static NbodyKernel kernel_for(fc_softening_kernel kernel)
{
    static_assert(FC_SOFTENING_KERNELS == 2);
    return kernel == FC_SOFTENING_SPLINE ? nbody_kernel<SplineKernel> : nbody_kernel<PlummerKernel>;
}

/* G and a common softening length change in place. */
static fc_status update(void *state, const fc_setup *setup, fc_error *err)
{
    Nbody *nbody = (Nbody *)state;
    fc_auto_nbody_params params = {};
    const fc_status status = fc_nbody_params_read(setup, &params, err);
    if (status)
        return status;
    if (params.type_count || nbody->type_count || kernel_for(params.kernel) != nbody->kernel)
        return FC_ERR_UNSUPPORTED;
    nbody->law = {params.gravity, params.softening, nullptr};
    return FC_OK;
}

static fc_status init(void *state, const fc_setup *setup, fc_error *err)
{
    Nbody *nbody = (Nbody *)state;
    Context *context = &nbody->context;
    fc_auto_nbody_params params = {};
    const fc_status status = fc_nbody_params_read(setup, &params, err);
    if (status)
        return status;
    double *d_by_type = nullptr;
    if (params.type_count) {
        d_by_type = FC_ALLOC(context, double, params.type_count);
        context_fill(context, d_by_type, params.by_type, params.type_count * sizeof(double));
    }
    nbody->law = {params.gravity, params.softening, d_by_type};
    nbody->type_count = params.type_count;
    nbody->kernel = kernel_for(params.kernel);
    nbody->launch = plan_launch(context, (const void *)nbody->kernel, {}, 2 * WARP);
    nbody->d_totals = FC_ALLOC(context, WarpTotals, most_warps(nbody->launch));
    return FC_OK;
}

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    return solver_create(setup, sizeof(Nbody), init, solver_destroy, state, err);
}

static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    const Nbody &nbody = *(const Nbody *)state;
    const Context &context = nbody.context;
    const fc_status status = fc_nbody_check_has_types(nbody.type_count, in, err);
    if (status)
        return status;
    Particles sources = bodies_of(in, context);
    if (nbody.type_count) {
        sources.d_types = in->types;
        sources.type_count = nbody.type_count;
    }
    const Rows rows = rows_of(in, out, context, nbody.d_totals);
    const int64_t warps = divide_up(rows.bodies.target_count, ROWS_PER_WARP);
    const int blocks = blocks_of(nbody.launch, warps * WARP), block = nbody.launch.block;
    clear_totals(rows, blocks * block, context.stream);
    nbody.kernel<<<blocks, block, 0, context.stream>>>(nbody.law, sources, rows,
                                                       !in->target_positions);
    sum_totals(rows, blocks * block, out, context.stream);
    return launched(err);
}

extern "C" const fc_method *FC_IN_PRECISION(fc_nbody_functions)(void)
{
    static constexpr fc_method FUNCTIONS = solver_functions(create, compute, update);
    return &FUNCTIONS;
}

} // namespace FC_PRECISION
