/* The direct sum: Phi(r) = -G sum m_j / sqrt(|r - r_j|^2 + softening^2). */
#include <stdlib.h>

#include "core/nbody_params.h"
#include "core/status.h"
#include "core/vec3.h"
#include "reference/gravity/bodies.h"
#include "reference/parallel.h"

enum { COLUMNS = 5 };

typedef struct nbody_solver {
    fc_nbody_params params;
    /* The sources, with one array for each quantity so that the loop over them vectorises. */
    double *x, *y, *z, *mass;
    double *softening2; /* softening^2; 1 without mass, so that such a source may lie anywhere */
    double columns[];
} nbody_solver;

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    *state = NULL;
    const size_t capacity = setup->capacity, bytes = COLUMNS * capacity * sizeof(double);
    const fc_status status = fc_check_host_memory((double)bytes, "this capacity", err);
    if (status)
        return status;
    nbody_solver *solver = malloc(sizeof *solver + bytes);
    if (!solver)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu particles", capacity);
    solver->params = fc_nbody_params_read(setup);
    solver->x = solver->columns;
    solver->y = solver->x + capacity;
    solver->z = solver->y + capacity;
    solver->mass = solver->z + capacity;
    solver->softening2 = solver->mass + capacity;
    *state = solver;
    return FC_OK;
}

FC_VECTORISED static void add_sources(const nbody_solver *solver, size_t begin, size_t end,
                                      const double at[3], fc_gravity *field)
{
    double depth = 0, ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : depth, ax, ay, az)
    for (size_t j = begin; j < end; j++) {
        const double dx = solver->x[j] - at[0], dy = solver->y[j] - at[1];
        const double dz = solver->z[j] - at[2];
        const double inverse = 1 / sqrt(dx * dx + dy * dy + dz * dz + solver->softening2[j]);
        const double well = solver->mass[j] * inverse, pull = well * inverse;
        depth += well;
        ax += pull * (dx * inverse);
        ay += pull * (dy * inverse);
        az += pull * (dz * inverse);
    }
    const double gravity = solver->params.gravity;
    field->potential -= gravity * depth;
    fc_add_scaled(field->acceleration, gravity, (const double[3]){ax, ay, az}, field->acceleration);
}

static bool is_finite(const fc_gravity *field)
{
    const double *a = field->acceleration;
    return isfinite(field->potential) && isfinite(a[0]) && isfinite(a[1]) && isfinite(a[2]);
}

static fc_status explain_infinity(const nbody_solver *solver, const fc_input *in,
                                  const fc_target *target, fc_error *err)
{
    const char *kind = in->target_positions ? "target" : "particle";
    const size_t index = in->target_positions ? target->row : target->particle;
    for (size_t j = 0; j < in->count; j++) {
        double apart[3];
        fc_add_scaled(fc_position(in, j), -1, target->position, apart);
        if (j != target->particle && fc_dot(apart, apart) + solver->softening2[j] == 0)
            return fc_fail(err, FC_ERR_INPUT,
                           "%s %zu coincides with particle %zu: move one, or set softening", kind,
                           index, j);
    }
    return fc_fail(err, FC_ERR_INPUT, "the field at %s %zu overflows: choose other units", kind,
                   index);
}

static fc_status field_at(const void *state, const fc_input *in, const fc_target *target,
                          fc_gravity *field, fc_error *err)
{
    add_sources(state, 0, target->particle, target->position, field);
    if (target->particle < in->count)
        add_sources(state, target->particle + 1, in->count, target->position, field);
    return is_finite(field) ? FC_OK : explain_infinity(state, in, target, err);
}

static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    nbody_solver *solver = state;
    const fc_status status = fc_bodies_check(in, err);
    if (status)
        return status;
    const double softening = solver->params.softening;
    for (size_t j = 0; j < in->count; j++) {
        const double *r = fc_position(in, j);
        solver->x[j] = r[0];
        solver->y[j] = r[1];
        solver->z[j] = r[2];
        solver->mass[j] = fc_mass(in, j);
        solver->softening2[j] = solver->mass[j] != 0 ? softening * softening : 1;
    }
    const double row_ns = 30 + 1.5 * (double)in->count;
    return fc_bodies_evaluate(field_at, solver, row_ns, (const double[3]){0}, in, out, err);
}

static const fc_method nbody = {
    FC_CPU_GRAVITY_METHOD,
    .name = "nbody",
    .about = "direct sum over all pairs",
    .params = (const fc_param_spec *const[]){FC_NBODY_PARAMS, NULL},
    .create = create,
    .compute = compute,
    .destroy = free,
};

const fc_method *fc_nbody_cpu(void)
{
    return &nbody;
}
