/* The method p3m: its Fourier sum, on the mesh engine. */
#include <stdlib.h>
#include <string.h>

#include "core/cancel.h"
#include "core/solver.h"
#include "core/status.h"
#include "reference/coulomb/solver.h"
#include "reference/mesh/mesh.h"
#include "reference/p3m/estimate.h"
#include "reference/p3m/influence.h"
#include "reference/p3m/plan.h"
#include "reference/particles.h"

enum { STAGE_BIN, STAGE_SPREAD, STAGE_FFT, STAGE_GATHER, STAGE_COUNT };

typedef struct p3m {
    fc_mesh *mesh;
    fc_coulomb_params params;
    fc_influence influence;
    fc_alias_line *lines[3]; /* for every index of each axis */
    bool is_configured;      /* false if that was cancelled; the next call then starts it again */
} p3m;

static void multiplier(const void *context, const int index[3], double *matrix)
{
    const p3m *sum = context;
    const fc_alias_line *const lines[3] = {&sum->lines[0][index[0]], &sum->lines[1][index[1]],
                                           &sum->lines[2][index[2]]};
    *matrix = fc_influence_at(&sum->influence, lines) / sum->mesh->lattice.volume;
}

static void configure(p3m *sum, const fc_coulomb_params *params)
{
    const int *size = params->shape.size;
    sum->params = *params;
    sum->influence = fc_influence_of(params);
    for (int a = 0; a < 3; a++)
        for (int i = 0; i < size[a]; i++)
            fc_alias_line_of(&sum->influence, a, fc_centred_index(i, size[a]), &sum->lines[a][i]);
    sum->mesh->has_mirrored_multiplier = fc_influence_is_mirrored(&sum->influence);
    sum->is_configured = fc_mesh_configure(sum->mesh, &params->box, multiplier, sum);
    if (params->keeps_self_force)
        fc_mesh_keep_self_force(sum->mesh);
}

static void finish_configuring(p3m *sum)
{
    const fc_coulomb_params params = sum->params;
    if (!sum->is_configured)
        configure(sum, &params);
}

static void destroy(void *state)
{
    p3m *sum = state;
    if (!sum)
        return;
    fc_mesh_destroy(sum->mesh);
    for (int a = 0; a < 3; a++)
        free(sum->lines[a]);
    free(sum);
}

static fc_status create(const fc_coulomb_params *params, size_t capacity, void **state,
                        fc_error *err)
{
    p3m *sum = *state = calloc(1, sizeof *sum);
    if (!sum)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a mesh");
    fc_status status = fc_mesh_create(&params->shape, capacity, &sum->mesh, err);
    for (int a = 0; a < 3 && !status; a++) {
        sum->lines[a] = calloc((size_t)params->shape.size[a], sizeof(fc_alias_line));
        if (!sum->lines[a])
            status = fc_fail(err, FC_ERR_MEMORY, "no memory for the influence function");
    }
    if (!status)
        configure(sum, params);
    return status;
}

static bool adapt(void *state, const fc_coulomb_params *params)
{
    p3m *sum = state;
    if (!fc_mesh_shape_equal(&sum->mesh->shape, &params->shape))
        return false;
    if (!fc_box_equal(&sum->params.box, &params->box) ||
        !fc_splittings_equal(&sum->params, params) || sum->params.aliases != params->aliases ||
        sum->params.influence != params->influence ||
        sum->params.keeps_self_force != params->keeps_self_force)
        configure(sum, params);
    return true;
}

static void add_row_totals(const p3m *sum, int a, int b, fc_totals *totals)
{
    fc_totals row = {0};
    for (int c = a == 0 && b == 0; c <= sum->mesh->shape.size[2] / 2; c++) {
        const int index[3] = {a, b, c};
        double kk[3][3];
        fc_mesh_mode_tensor(sum->mesh, index, kk);
        fc_totals_add_wave(&row, fc_mesh_mode_energy(sum->mesh, index), kk,
                           &sum->influence.splitting);
    }
    fc_totals_add(totals, &row);
}

static void add_totals(const p3m *sum, fc_totals *totals)
{
    const int *size = sum->mesh->shape.size;
    fc_totals shares[FC_SHARES] = {0};
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for if (fc_worth_threads(sum->mesh->modes, 30))
    for (int s = 0; s < FC_SHARES; s++) {
        const fc_range planes = fc_share((size_t)size[0], s, FC_SHARES);
        for (size_t a = planes.begin; a < planes.end && !fc_is_cancelled(cancel); a++)
            for (int b = 0; b < size[1]; b++)
                add_row_totals(sum, (int)a, b, &shares[s]);
    }
    for (int s = 0; s < FC_SHARES; s++)
        fc_totals_add(totals, &shares[s]);
}

static void add(void *state, const fc_input *in, fc_sums *sums)
{
    p3m *sum = state;
    finish_configuring(sum);
    fc_mesh_bin(sum->mesh, in);
    fc_stage_issued(in, STAGE_BIN);
    fc_mesh_spread(sum->mesh);
    fc_stage_issued(in, STAGE_SPREAD);
    fc_mesh_convolve(sum->mesh, sums->forces != NULL, sums->energies != NULL);
    if (sums->wants_totals)
        add_totals(sum, &sums->totals);
    fc_stage_issued(in, STAGE_FFT);
    if (sums->forces || sums->energies)
        fc_mesh_gather(sum->mesh, sums->forces, sums->energies);
    fc_stage_issued(in, STAGE_GATHER);
}

static const fc_fourier_sum fourier_sum = {
    .require = fc_p3m_params_require,
    .create = create,
    .adapt = adapt,
    .add = add,
    .destroy = destroy,
    .stage_count = STAGE_COUNT,
};

static const double *intermediate_of(fc_mesh *mesh, const fc_input *in, int intermediate)
{
    if (intermediate == FC_P3M_INFLUENCE)
        return mesh->multiplier;
    fc_mesh_bin(mesh, in);
    fc_mesh_spread(mesh);
    if (intermediate == FC_P3M_DENSITY)
        return mesh->density;
    fc_mesh_convolve(mesh, false, true);
    return mesh->potential;
}

static fc_status inspect(void *state, const fc_input *in, int intermediate, double *values,
                         size_t *count, fc_error *err)
{
    const fc_coulomb_solver *solver = state;
    if (!solver->params.has_reciprocal)
        return fc_fail(err, FC_ERR_UNSUPPORTED, "part real has no mesh, and so no %s",
                       fc_p3m_intermediates[intermediate]);
    fc_mesh *mesh = ((const p3m *)solver->fourier_state)->mesh;
    *count = intermediate == FC_P3M_INFLUENCE ? mesh->modes : mesh->nodes;
    if (!values)
        return FC_OK;
    finish_configuring(solver->fourier_state);
    const fc_status status = fc_particles_check(in, err);
    if (!status)
        memcpy(values, intermediate_of(mesh, in, intermediate), *count * sizeof *values);
    return status;
}

static fc_status create_solver(const fc_setup *setup, void **state, fc_error *err)
{
    return fc_coulomb_create(&fourier_sum, setup, state, err);
}

static const fc_method method = {
    FC_CPU_COULOMB_METHOD,
    .name = "p3m",
    .about = "particle-particle particle-mesh electrostatics on FFTW",
    .inputs = FC_IN_CHARGES | FC_IN_EXCLUSIONS,
    .params = (const fc_param_spec *const[]){FC_P3M_PARAMS, NULL},
    .stages = (const char *const[]){"bin", "spread", "fft", "gather", FC_REAL_STAGES, NULL},
    .intermediates = fc_p3m_intermediates,
    .create = create_solver,
    .inspect = inspect,
    .choose = fc_p3m_choose,
    .estimate = fc_p3m_estimate,
};

const fc_method *fc_p3m_cpu(void)
{
    return &method;
}
