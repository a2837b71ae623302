#include "core/nbody_params.h"
#include "gpu/gravity/rows.cuh"
#include "gpu/gravity/solvers.h"
#include "gpu/launch.cuh"
#include "gpu/solver.cuh"

namespace FC_PRECISION
{

constexpr int ROWS_PER_WARP = 4;

struct Nbody {
    Context context;
    fc_nbody_params params;
    Launch launch;
    WarpTotals *d_totals;
};

struct Pull {
    double potential, acceleration[3];
};

/* Returns false if the two particles coincide without softening, where the force is undefined. */
static __device__ __forceinline__ bool add_pull(Pull *pull, const Particle &target,
                                                const Particle &source, double softening2)
{
    double d[3];
    for (int axis = 0; axis < 3; axis++)
        d[axis] = (double)source.position[axis] - target.position[axis];
    const double r2 = softening2 + dot(d, d);
    const double inverse = r2 > 0 ? rsqrt(r2) : 0, depth = source.charge * inverse;
    pull->potential -= depth;
    for (int axis = 0; axis < 3; axis++)
        pull->acceleration[axis] += depth * (inverse * inverse) * d[axis];
    return r2 > 0;
}

static __device__ __forceinline__ Field field_of_warp(const Pull &pull, double gravity)
{
    Field field = {(real)(gravity * lane_sum(pull.potential)), {}};
    for (int axis = 0; axis < 3; axis++)
        field.acceleration[axis] = (real)(gravity * lane_sum(pull.acceleration[axis]));
    return field;
}

/* Phi_i = -G sum_(j != i) m_j / sqrt(r_ij^2 + softening^2), and -grad Phi. It serves as an exact
 * sum, so it works in double. CPU twin: add_sources, in reference/gravity/nbody.c.
 * Mapping: a warp takes ROWS_PER_WARP output rows and its lanes divide the sources, so that a
 * sample of a thousand rows already keeps most of the device busy.
 * Work: 13 operations and a reciprocal square root per pair, so arithmetic bounds it. */
static __global__ void __launch_bounds__(PLAIN_BLOCK)
    nbody_kernel(fc_nbody_params params, Particles sources, Rows rows, bool rows_are_sources)
{
    const int lane = (int)(threadIdx.x % WARP), row_count = rows.bodies.target_count;
    for (int64_t first = thread_index() / WARP * ROWS_PER_WARP; first < row_count;
         first += gridDim.x * blockDim.x / WARP * ROWS_PER_WARP) {
        Particle targets[ROWS_PER_WARP];
        row_bodies(rows, first, 1, targets);
        int own[ROWS_PER_WARP];
        for (int n = 0; n < ROWS_PER_WARP; n++)
            own[n] = rows_are_sources ? target_particle(rows.bodies, (int)first + n) : -1;

        Pull pulls[ROWS_PER_WARP] = {};
        for (int i = lane; i < sources.count; i += WARP) {
            const Particle source = load_particle(sources, i);
#pragma unroll
            for (int n = 0; n < ROWS_PER_WARP; n++)
                if (i != own[n] && source.charge != 0 && first + n < row_count &&
                    !add_pull(&pulls[n], targets[n], source, params.softening * params.softening))
                    raise_fault(sources, FAULT_COINCIDENT, i);
        }

#pragma unroll
        for (int n = 0; n < ROWS_PER_WARP; n++) {
            const Field field = field_of_warp(pulls[n], params.gravity);
            const real *r = targets[n].position;
            put_row(rows, lane == 0 ? first + n : row_count, lane == 0 ? targets[n].charge : 0,
                    field, {r[0], r[1], r[2]});
        }
    }
}

static fc_status update(void *state, const fc_setup *setup, fc_error * /*err*/)
{
    ((Nbody *)state)->params = fc_nbody_params_read(setup);
    return FC_OK;
}

static fc_status init(void *state, const fc_setup *setup, fc_error *err)
{
    Nbody *nbody = (Nbody *)state;
    nbody->launch = plan_launch(&nbody->context, (const void *)nbody_kernel, {}, 2 * WARP);
    nbody->d_totals = FC_ALLOC(&nbody->context, WarpTotals, most_warps(nbody->launch));
    return update(state, setup, err);
}

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    return solver_create(setup, sizeof(Nbody), init, solver_destroy, state, err);
}

static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    const Nbody &nbody = *(const Nbody *)state;
    const Context &context = nbody.context;
    const Rows rows = rows_of(in, out, context, nbody.d_totals);
    const int64_t warps = divide_up(rows.bodies.target_count, ROWS_PER_WARP);
    const int blocks = blocks_of(nbody.launch, warps * WARP), block = nbody.launch.block;
    clear_totals(rows, blocks * block, context.stream);
    nbody_kernel<<<blocks, block, 0, context.stream>>>(nbody.params, bodies_of(in, context), rows,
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
