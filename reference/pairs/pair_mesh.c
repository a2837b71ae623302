/* pair-mesh on the mesh engine, with a channel for each type. */
#include <stdlib.h>
#include <string.h>

#include "core/cancel.h"
#include "core/solver.h"
#include "core/status.h"
#include "reference/mesh/mesh.h"
#include "reference/pairs/mesh_error.h"
#include "reference/pairs/solver.h"

typedef struct pair_mesh {
    fc_pair_solver solver;
    fc_mesh *mesh;
    bool configured;    /* the mesh knows the present box and amplitudes */
    double *window2[3]; /* U^2 for every index of each axis */
} pair_mesh;

static double wave_number2(const fc_mesh *mesh, const int index[3], double kk[3][3])
{
    fc_mesh_mode_tensor(mesh, index, kk);
    return kk[0][0] + kk[1][1] + kk[2][2];
}

/* w / V */
static double mode_weight(const pair_mesh *m, const int index[3])
{
    double divisor = m->mesh->lattice.volume;
    for (int a = 0; a < 3 && m->solver.params.deconvolve; a++)
        divisor *= m->window2[a][index[a]];
    return 1 / divisor;
}

static void multiplier(const void *context, const int index[3], double *matrix)
{
    const pair_mesh *m = context;
    const fc_pair_params *params = &m->solver.params;
    const int types = params->type_count;
    double kk[3][3];
    const double k2 = wave_number2(m->mesh, index, kk), weight = mode_weight(m, index);
    memset(matrix, 0, (size_t)types * (size_t)types * sizeof *matrix);
    for (int p = 0; p < params->pair_count; p++) {
        const int i = params->pairs[p].types[0], j = params->pairs[p].types[1];
        matrix[i * types + j] = matrix[j * types + i] =
            weight * fc_pair_at(m->solver.kernels, &params->pairs[p], k2).value;
    }
}

static void destroy(void *state)
{
    pair_mesh *m = state;
    if (!m)
        return;
    fc_pair_solver_free(&m->solver);
    fc_mesh_destroy(m->mesh);
    for (int a = 0; a < 3; a++)
        free(m->window2[a]);
    free(m);
}

static fc_status tabulate_window(pair_mesh *m, fc_error *err)
{
    for (int a = 0; a < 3; a++) {
        const int size = m->mesh->shape.size[a];
        m->window2[a] = calloc((size_t)size, sizeof(double));
        if (!m->window2[a])
            return fc_fail(err, FC_ERR_MEMORY, "no memory for the window's transform");
        for (int i = 0; i < size; i++) {
            const double frequency = (double)fc_centred_index(i, size) / size;
            m->window2[a][i] = pow(fc_window_transform(&m->mesh->window, frequency).u, 2);
        }
    }
    return FC_OK;
}

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    *state = NULL;
    pair_mesh *m = calloc(1, sizeof *m);
    if (!m)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a solver");
    fc_pair_params params;
    fc_status status = fc_pair_mesh_params_require(setup, &params, err);
    if (!status)
        status = fc_pair_solver_init(&m->solver, params, setup->capacity, err);
    if (!status)
        status = fc_mesh_create(&params.shape, setup->capacity, &m->mesh, err);
    if (!status)
        status = tabulate_window(m, err);
    if (status)
        destroy(m);
    else
        *state = m;
    return status;
}

static fc_status update(void *state, const fc_setup *setup, fc_error *err)
{
    pair_mesh *m = state;
    fc_pair_params params;
    const fc_status status = fc_pair_mesh_params_require(setup, &params, err);
    if (status)
        return status;
    m->configured = false;
    return fc_pair_solver_adopt(&m->solver, params,
                                fc_mesh_shape_equal(&params.shape, &m->mesh->shape));
}

static void add_mode_totals(const pair_mesh *m, const int index[3], fc_pair_total *totals)
{
    const fc_pair_params *params = &m->solver.params;
    const fc_mesh *mesh = m->mesh;
    const double complex *density = mesh->spectrum + fc_mode_at(mesh, index);
    double kk[3][3];
    const double k2 = wave_number2(mesh, index, kk);
    const double weight = fc_mode_copies(mesh, index) * mode_weight(m, index);
    for (int p = 0; p < params->pair_count; p++) {
        const size_t i = (size_t)params->pairs[p].types[0], j = (size_t)params->pairs[p].types[1];
        const double overlap = creal(density[i * mesh->modes] * conj(density[j * mesh->modes]));
        fc_pair_total_add_wave(&totals[p], params, (i == j ? weight / 2 : weight) * overlap,
                               fc_pair_at(m->solver.kernels, &params->pairs[p], k2), kk);
    }
}

static void add_totals(const pair_mesh *m, fc_pair_total *totals)
{
    const int *size = m->mesh->shape.size;
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for if (fc_worth_threads(m->mesh->modes, 30.0 * m->solver.params.pair_count))
    for (int s = 0; s < FC_SHARES; s++) {
        const fc_range planes = fc_share((size_t)size[0], s, FC_SHARES);
        fc_pair_total *share = totals + (size_t)s * (size_t)m->solver.params.pair_count;
        for (size_t a = planes.begin; a < planes.end && !fc_is_cancelled(cancel); a++)
            for (int b = 0; b < size[1]; b++)
                for (int c = 0; c <= size[2] / 2; c++)
                    add_mode_totals(m, (const int[3]){(int)a, b, c}, share);
    }
}

static void spread(pair_mesh *m, const fc_input *in)
{
    if (!m->configured)
        m->configured = fc_mesh_configure(m->mesh, &m->solver.params.box, multiplier, m);
    fc_mesh_bin(m->mesh, in);
    fc_stage_issued(in, FC_PAIR_STAGE_BIN);
    fc_mesh_spread(m->mesh);
    fc_stage_issued(in, FC_PAIR_STAGE_SPREAD);
}

static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    pair_mesh *m = state;
    fc_pair_sums sums;
    const fc_status status = fc_pair_sums_begin(&m->solver, in, out, &sums, err);
    if (status)
        return status;
    spread(m, &sums.in);
    fc_mesh_convolve(m->mesh, sums.forces != NULL, sums.energies != NULL);
    if (sums.totals)
        add_totals(m, sums.totals);
    fc_stage_issued(in, FC_PAIR_STAGE_FFT);
    if (sums.forces || sums.energies)
        fc_mesh_gather(m->mesh, sums.forces, sums.energies);
    fc_pair_sums_finish(&m->solver, m->solver.kernels, &sums, out);
    fc_stage_issued(in, FC_PAIR_STAGE_GATHER);
    return FC_OK;
}

typedef struct one_pair {
    const fc_mesh *mesh;
    const fc_kernel *kernels;
    const fc_type_pair *pair;
} one_pair;

static void bare_multiplier(const void *context, const int index[3], double *matrix)
{
    const one_pair *one = context;
    double kk[3][3];
    *matrix = fc_pair_at(one->kernels, one->pair, wave_number2(one->mesh, index, kk)).value /
              one->mesh->lattice.volume;
}

/* u(r) and f(r) are the potential and the field of a unit weight on node 0. */
static fc_status inspect_pairs(const fc_pair_solver *solver, bool forces, double *values,
                               fc_error *err)
{
    fc_mesh_shape shape = solver->params.shape;
    shape.channels = 1;
    fc_mesh *mesh = NULL;
    const fc_status status = fc_mesh_create(&shape, 0, &mesh, err);
    if (status)
        return status;
    memset(mesh->density, 0, mesh->nodes * sizeof *mesh->density);
    mesh->density[0] = 1;
    for (size_t p = 0; p < (size_t)solver->params.pair_count; p++) {
        const one_pair one = {mesh, solver->kernels, &solver->params.pairs[p]};
        fc_mesh_configure(mesh, &solver->params.box, bare_multiplier, &one);
        fc_mesh_convolve(mesh, forces, !forces);
        if (forces)
            fc_mesh_field(mesh, 0, values + 3 * p * mesh->nodes);
        else
            memcpy(values + p * mesh->nodes, mesh->potential, mesh->nodes * sizeof *values);
    }
    fc_mesh_destroy(mesh);
    return FC_OK;
}

static fc_status inspect(void *state, const fc_input *given, int intermediate, double *values,
                         size_t *count, fc_error *err)
{
    pair_mesh *m = state;
    fc_mesh *mesh = m->mesh;
    *count = fc_pair_intermediate_count(&m->solver.params, (fc_pair_intermediate)intermediate);
    if (!values)
        return FC_OK;
    if (intermediate == FC_PAIR_PAIR_POTENTIAL || intermediate == FC_PAIR_PAIR_FORCE)
        return inspect_pairs(&m->solver, intermediate == FC_PAIR_PAIR_FORCE, values, err);
    fc_input in;
    const fc_status status = fc_pair_input_check(given, m->solver.params.type_count, &in, err);
    if (status)
        return status;
    in.on_stage = NULL;
    spread(m, &in);
    if (intermediate == FC_PAIR_DENSITY) {
        for (size_t i = 0; i < *count; i++)
            values[i] = mesh->density[i] * (double)mesh->nodes / mesh->lattice.volume;
    } else if (intermediate == FC_PAIR_POTENTIAL) {
        fc_mesh_convolve(mesh, false, true);
        memcpy(values, mesh->potential, *count * sizeof *values);
    } else {
        fc_mesh_convolve(mesh, true, false);
        for (size_t type = 0; type < (size_t)mesh->shape.channels; type++)
            fc_mesh_field(mesh, type, values + 3 * type * mesh->nodes);
    }
    return FC_OK;
}

static const fc_method method = {
    FC_CPU_PAIR_METHOD,
    .name = "pair-mesh",
    .about = "soft pair potentials, by convolving the density of each type on FFTW",
    .inputs = FC_PAIR_INPUTS,
    .params = (const fc_param_spec *const[]){FC_PAIR_MESH_PARAMS, NULL},
    .stages = fc_pair_mesh_stages,
    .intermediates = fc_pair_intermediates,
    .create = create,
    .compute = compute,
    .destroy = destroy,
    .update = update,
    .inspect = inspect,
    .choose = fc_pair_mesh_choose,
    .estimate = fc_pair_mesh_estimate,
};

const fc_method *fc_pair_mesh_cpu(void)
{
    return &method;
}
