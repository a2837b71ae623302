/* The CPU twin of the self-consistent field method. */
#include <stdlib.h>
#include <string.h>

#include "core/solver.h"
#include "core/status.h"
#include "reference/gravity/bodies.h"
#include "reference/gravity/projection.h"

typedef struct scf_solver {
    fc_basis basis;
    double complex *coefficients;
    double complex *sums; /* for fc_project */
} scf_solver;

static void destroy(void *state)
{
    scf_solver *solver = state;
    if (!solver)
        return;
    free(solver->coefficients);
    free(solver->sums);
    free(solver);
}

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    *state = NULL;
    scf_solver *solver = calloc(1, sizeof *solver);
    if (!solver)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a solver");
    fc_scf_params params;
    fc_status status = fc_scf_params_read(setup, &params, err);
    if (!status)
        status = fc_basis_init(&solver->basis, &params, err);
    if (!status) {
        solver->coefficients = calloc(fc_basis_size(&solver->basis), sizeof(double complex));
        solver->sums = fc_projection_alloc(&solver->basis, setup->capacity);
        if (!solver->coefficients || !solver->sums)
            status = fc_fail(err, FC_ERR_MEMORY, "no memory for nmax %d and lmax %d", params.nmax,
                             params.lmax);
    }
    if (status)
        destroy(solver);
    else
        *state = solver;
    return status;
}

static fc_status expand(void *state, const fc_input *in, int accumulate, fc_error *err)
{
    scf_solver *solver = state;
    fc_status status = fc_bodies_check(in, err);
    if (!status)
        status = fc_project_particles(&solver->basis, in, solver->sums, err);
    if (status)
        return status;
    for (size_t i = 0; i < fc_basis_size(&solver->basis); i++)
        solver->coefficients[i] = (accumulate ? solver->coefficients[i] : 0) + solver->sums[i];
    fc_stage_issued(in, FC_STAGE_COEFFICIENTS);
    return FC_OK;
}

static fc_status field_at(const void *state, const fc_input *in, const fc_target *target,
                          fc_gravity *field, fc_error *err)
{
    (void)in;
    const scf_solver *solver = state;
    const fc_scf_params *params = &solver->basis.params;
    fc_polar place;
    if (!fc_basis_locate(&solver->basis, target->position, &place))
        return FC_OK;
    double value = 0, gradient[3];
    const int status = fc_basis_sum(&solver->basis, solver->coefficients, &place, &value, gradient);
    const double unit = params->gravity / params->scale;
    field->potential = unit * value;
    for (int i = 0; i < 3; i++)
        field->acceleration[i] = -unit / params->scale * gradient[i];
    return fc_basis_status(status, err);
}

static fc_status write_field(const scf_solver *solver, const fc_input *in, const fc_output *out,
                             fc_error *err)
{
    const fc_status status = fc_bodies_evaluate(field_at, solver, fc_basis_point_ns(&solver->basis),
                                                solver->basis.params.center, in, out, err);
    fc_stage_issued(in, FC_STAGE_FIELD);
    return status;
}

static fc_status evaluate(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    const fc_status status = fc_bodies_check(in, err);
    return status ? status : write_field(state, in, out, err);
}

static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    const fc_status status = expand(state, in, false, err);
    return status ? status : write_field(state, in, out, err);
}

static size_t coefficient_count(const void *state)
{
    return 2 * fc_basis_size(&((const scf_solver *)state)->basis);
}

static fc_status get_coefficients(void *state, double *values, fc_error *err)
{
    (void)err;
    const scf_solver *solver = state;
    memcpy(values, solver->coefficients, coefficient_count(solver) * sizeof *values);
    return FC_OK;
}

static fc_status set_coefficients(void *state, const double *values, fc_error *err)
{
    (void)err;
    scf_solver *solver = state;
    memcpy(solver->coefficients, values, coefficient_count(solver) * sizeof *values);
    fc_basis_filter(&solver->basis, solver->coefficients);
    return FC_OK;
}

static fc_status inspect(void *state, const fc_input *in, int intermediate, double *values,
                         size_t *count, fc_error *err)
{
    (void)intermediate; /* there is only one */
    *count = coefficient_count(state);
    if (!values)
        return FC_OK;
    const fc_status status = expand(state, in, false, err);
    return status ? status : get_coefficients(state, values, err);
}

static const fc_method scf = {
    FC_CPU_GRAVITY_METHOD,
    .name = "scf",
    .inputs = FC_GRAVITY_INPUTS,
    .about = "self-consistent field: an expansion in a biorthogonal basis",
    .params = (const fc_param_spec *const[]){FC_SCF_PARAMS, NULL},
    .stages = fc_scf_stages,
    .intermediates = fc_scf_intermediates,
    .create = create,
    .compute = compute,
    .destroy = destroy,
    .inspect = inspect,
    .coefficient_count = coefficient_count,
    .expand = expand,
    .get_coefficients = get_coefficients,
    .set_coefficients = set_coefficients,
    .evaluate = evaluate,
};

const fc_method *fc_scf_cpu(void)
{
    return &scf;
}
