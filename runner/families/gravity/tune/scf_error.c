/* How far expansions of many orders lie from the smooth field. */
#include <stdlib.h>

#include "core/cancel.h"
#include "core/status.h"
#include "core/vec3.h"
#include "reference/gravity/projection.h"
#include "reference/parallel.h"
#include "runner/families/gravity/tune/smooth_field.h"

/* Each batch's expansion, to the highest orders. The basis is orthogonal, so lower orders have the
 * same coefficients. */
typedef struct expansions {
    fc_basis basis;
    double complex *coefficients[FC_BATCHES];
} expansions;

/* Sums over probes, for one candidate. */
typedef struct squares {
    fc_probe_mean truncation;
    double noise;
} squares;

typedef struct comparison {
    const fc_smooth_field *field;
    fc_scf_candidate *candidates;
    size_t count;
    expansions expanded;
} comparison;

static fc_status expand(const fc_system *batch, const fc_basis *basis,
                        double complex **coefficients, fc_error *err)
{
    if (!(*coefficients = fc_projection_alloc(basis, batch->count)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory to tune scf");
    fc_input in = fc_system_input(batch);
    in.position_stride = 3;
    in.mass_stride = 1;
    return fc_project_particles(basis, &in, *coefficients, err);
}

/* Turns the gradient of each term (n, l) into the acceleration of all terms up to it. */
static void add_up(const fc_scf_params *params, fc_term_gradients terms)
{
    double row[3];
    for (int n = 0; n <= params->nmax; n++) {
        row[0] = row[1] = row[2] = 0;
        for (int l = 0; l <= params->lmax; l++) {
            fc_add_scaled(row, -1 / (params->scale * params->scale), terms[n][l], row);
            for (int a = 0; a < 3; a++)
                terms[n][l][a] = row[a] + (n > 0 ? terms[n - 1][l][a] : 0);
        }
    }
}

static void add_probe(const fc_field_probe *probe, const fc_batch_vectors *expanded, squares *sums)
{
    fc_batch_vectors residual;
    for (int b = 0; b < FC_BATCHES; b++)
        fc_add_scaled(expanded->of[b], -1, probe->direct.of[b], residual.of[b]);
    fc_probe_mean_add(&sums->truncation, probe->share, fc_smooth_square(&residual));
    sums->noise += probe->share * fc_noise_square(expanded);
}

/* Returns GSL's status. `scratch` has room for every batch. */
static int compare_at(const comparison *c, const fc_field_probe *probe, fc_term_gradients *scratch,
                      squares *sums)
{
    const fc_basis *basis = &c->expanded.basis;
    fc_polar place;
    if (!fc_basis_locate(basis, probe->position, &place))
        return 0;
    for (int b = 0; b < FC_BATCHES; b++) {
        const int status =
            fc_basis_term_gradients(basis, c->expanded.coefficients[b], &place, scratch[b]);
        if (status)
            return status;
        add_up(&basis->params, scratch[b]);
    }
    for (size_t k = 0; k < c->count; k++) {
        const fc_scf_params *orders = &c->candidates[k].params;
        fc_batch_vectors expanded;
        for (int b = 0; b < FC_BATCHES; b++)
            for (int a = 0; a < 3; a++)
                expanded.of[b][a] = scratch[b][orders->nmax][orders->lmax][a];
        add_probe(probe, &expanded, &sums[k]);
    }
    return 0;
}

static fc_status compare_share(const comparison *c, int share, squares *sums, fc_error *err)
{
    fc_auto_free fc_term_gradients *scratch = fc_scratch(FC_BATCHES, sizeof *scratch);
    if (!scratch)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to tune scf");
    const fc_range range = fc_share(c->field->probe_count, share, FC_SHARES);
    int status = 0;
    for (size_t p = range.begin; p < range.end && !status; p++)
        status = compare_at(c, &c->field->probes[p], scratch, sums);
    return fc_basis_status(status, err);
}

static void conclude(const comparison *c, const squares *by_share)
{
    for (size_t k = 0; k < c->count; k++) {
        squares total = {0};
        for (size_t share = 0; share < FC_SHARES; share++) {
            const squares *sums = &by_share[share * c->count + k];
            total.truncation.value += sums->truncation.value;
            total.truncation.variance += sums->truncation.variance;
            total.noise += sums->noise;
        }
        fc_scf_candidate *candidate = &c->candidates[k];
        candidate->truncation = fc_probe_rms(total.truncation, 0) / c->field->rms;
        candidate->square_error = sqrt(total.truncation.variance) / (c->field->rms * c->field->rms);
        candidate->noise = sqrt(total.noise) / c->field->rms;
    }
}

static fc_status compare(const comparison *c, fc_error *err)
{
    fc_auto_free squares *by_share = fc_scratch(FC_SHARES * c->count, sizeof *by_share);
    if (!by_share)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to tune scf");
    fc_status status = FC_OK;
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic)
    for (int share = 0; share < FC_SHARES; share++) {
        if (fc_is_cancelled(cancel))
            continue;
        fc_error own;
        const fc_status failure =
            compare_share(c, share, by_share + (size_t)share * c->count, &own);
        if (failure) {
#pragma omp critical
            status = fc_fail(err, failure, "%s", own.message);
        }
    }
    conclude(c, by_share);
    return status ? status : fc_check_cancelled(err);
}

fc_status fc_scf_estimate_errors(const fc_smooth_field *field, fc_scf_candidate *candidates,
                                 size_t count, fc_error *err)
{
    comparison c = {field, candidates, .count = count};
    fc_status status = fc_basis_init(&c.expanded.basis, &candidates[count - 1].params, err);
    for (int b = 0; b < FC_BATCHES && !status; b++)
        status = expand(&field->batches[b], &c.expanded.basis, &c.expanded.coefficients[b], err);
    if (!status)
        status = compare(&c, err);
    for (int b = 0; b < FC_BATCHES; b++)
        free(c.expanded.coefficients[b]);
    return status;
}
