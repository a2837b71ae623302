/* The direct sum over softened point masses. */
#include <stdlib.h>

#include "core/status.h"
#include "core/vec3.h"
#include "reference/gravity/bodies.h"
#include "reference/gravity/softening.h"
#include "reference/parallel.h"

enum { COLUMNS = 5 };

typedef struct nbody_solver {
    fc_nbody_params params;
    /* The sources, with one array for each quantity so that the loop over them vectorises. */
    double *x, *y, *z, *mass;
    double *softening; /* 1 without mass, so that such a source may lie anywhere */
    double columns[];
} nbody_solver;

static void destroy(void *state)
{
    nbody_solver *solver = state;
    if (solver)
        fc_nbody_params_free(&solver->params);
    free(solver);
}

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    *state = NULL;
    const size_t capacity = setup->capacity, bytes = COLUMNS * capacity * sizeof(double);
    fc_status status = fc_check_host_memory((double)bytes, "this capacity", err);
    if (status)
        return status;
    nbody_solver *solver = malloc(sizeof *solver + bytes);
    if (!solver)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu particles", capacity);
    if ((status = fc_nbody_params_read(setup, &solver->params, err))) {
        destroy(solver);
        return status;
    }
    solver->x = solver->columns;
    solver->y = solver->x + capacity;
    solver->z = solver->y + capacity;
    solver->mass = solver->z + capacity;
    solver->softening = solver->mass + capacity;
    *state = solver;
    return FC_OK;
}

/* Where the field is taken, with the softening length of the particle that lies there. */
typedef struct probe {
    const double *position;
    double softening;
} probe;

static probe probe_of(const nbody_solver *solver, const fc_input *in, const fc_target *target)
{
    const bool is_particle = target->particle < in->count;
    return (probe){target->position,
                   is_particle ? fc_softening_of(&solver->params, fc_type(in, target->particle))
                               : 0};
}

FC_FOR_EACH_KERNEL void add_range(fc_softening_kernel kernel, const nbody_solver *solver,
                                  fc_range sources, probe at, fc_gravity *field)
{
    const double x = at.position[0], y = at.position[1], z = at.position[2];
    double depth = 0, ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : depth, ax, ay, az)
    for (size_t j = sources.begin; j < sources.end; j++) {
        const double dx = solver->x[j] - x, dy = solver->y[j] - y, dz = solver->z[j] - z;
        const double length =
            solver->softening[j] > at.softening ? solver->softening[j] : at.softening;
        const fc_softened unit = fc_soften(kernel, dx * dx + dy * dy + dz * dz, length);
        const double well = solver->mass[j] * unit.inverse, pull = well * unit.inverse * unit.pull;
        depth += well * unit.depth;
        ax += pull * (dx * unit.inverse);
        ay += pull * (dy * unit.inverse);
        az += pull * (dz * unit.inverse);
    }
    const double gravity = solver->params.gravity;
    field->potential -= gravity * depth;
    fc_add_scaled(field->acceleration, gravity, (const double[3]){ax, ay, az}, field->acceleration);
}

FC_VECTORISED static void add_sources(const nbody_solver *solver, fc_range sources, probe at,
                                      fc_gravity *field)
{
    if (solver->params.kernel == FC_SOFTENING_SPLINE)
        add_range(FC_SOFTENING_SPLINE, solver, sources, at, field);
    else
        add_range(FC_SOFTENING_PLUMMER, solver, sources, at, field);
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
    const double own = probe_of(solver, in, target).softening;
    for (size_t j = 0; j < in->count; j++) {
        double apart[3];
        fc_add_scaled(fc_position(in, j), -1, target->position, apart);
        if (j != target->particle &&
            fc_dot(apart, apart) + pow(fmax(own, solver->softening[j]), 2) == 0)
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
    const probe at = probe_of(state, in, target);
    add_sources(state, (fc_range){0, target->particle}, at, field);
    if (target->particle < in->count)
        add_sources(state, (fc_range){target->particle + 1, in->count}, at, field);
    return is_finite(field) ? FC_OK : explain_infinity(state, in, target, err);
}

static fc_status compute(void *state, const fc_input *given, const fc_output *out, fc_error *err)
{
    nbody_solver *solver = state;
    const int type_count = solver->params.type_count;
    fc_input used = *given;
    used.types = type_count ? given->types : NULL;
    const fc_input *in = &used;
    fc_status status = fc_nbody_check_has_types(type_count, in, err);
    if (status || (status = fc_bodies_check(in, err)) ||
        (status = fc_types_check(in, type_count, err)))
        return status;
    for (size_t j = 0; j < in->count; j++) {
        const double *r = fc_position(in, j);
        solver->x[j] = r[0];
        solver->y[j] = r[1];
        solver->z[j] = r[2];
        solver->mass[j] = fc_mass(in, j);
        solver->softening[j] =
            solver->mass[j] != 0 ? fc_softening_of(&solver->params, fc_type(in, j)) : 1;
    }
    const double row_ns = 30 + 1.5 * (double)in->count;
    return fc_bodies_evaluate(field_at, solver, row_ns, (const double[3]){0}, in, out, err);
}

static const fc_method nbody = {
    FC_CPU_GRAVITY_METHOD,
    .name = "nbody",
    .inputs = FC_NBODY_INPUTS,
    .about = "direct sum over all pairs",
    .params = (const fc_param_spec *const[]){FC_NBODY_PARAMS, NULL},
    .create = create,
    .compute = compute,
    .destroy = destroy,
};

const fc_method *fc_nbody_cpu(void)
{
    return &nbody;
}
