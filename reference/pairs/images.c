/* Each particle sums over all its neighbours, so no thread writes to another's particle, and a
 * target needs nothing but its own row. */
#include "reference/pairs/images.h"

#include <stdlib.h>
#include <string.h>

#include "core/cancel.h"
#include "core/solver.h"
#include "core/status.h"
#include "core/vec3.h"
#include "reference/particles.h"

/* In 2D the cell list's box is this many ranges high, so that no image above is in range. */
static const double HEIGHT = 1.25;

fc_status fc_images_init(fc_images *images, const fc_pair_params *params, size_t capacity,
                         fc_error *err)
{
    memset(images->pair_of, -1, sizeof images->pair_of);
    for (int p = 0; p < params->pair_count; p++) {
        const int *types = params->pairs[p].types;
        images->pair_of[types[0]][types[1]] = images->pair_of[types[1]][types[0]] = p;
    }
    images->slot_type = calloc(capacity + 1, sizeof *images->slot_type);
    images->flattened =
        calloc(params->dimensions == 2 ? capacity + 1 : 1, sizeof *images->flattened);
    if (!images->slot_type || !images->flattened)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu particles", capacity);
    return fc_cells_alloc(&images->cells, capacity, err);
}

void fc_images_free(fc_images *images)
{
    fc_cells_free(&images->cells);
    free(images->slot_type);
    free(images->flattened);
}

static void fill_cells(fc_images *images, const fc_pair_params *params, double range, fc_input in)
{
    fc_box box = params->box;
    if (params->dimensions == 2) {
        const double *normal = params->box.cell[2];
        for (size_t i = 0; i < in.count; i++) {
            const double *position = fc_position(&in, i);
            fc_add_scaled(position, -fc_dot(position, normal), normal, images->flattened[i]);
        }
        in.positions = images->flattened;
        in.position_stride = 3;
        for (int i = 0; i < 3; i++)
            box.cell[2][i] *= HEIGHT * range;
        fc_add_scaled(box.origin, -fc_dot(box.origin, normal) - HEIGHT * range / 2, normal,
                      box.origin);
    }
    fc_cells_fill(&images->cells, &box, range, &in);
    for (size_t i = 0; i < in.count; i++)
        images->slot_type[images->cells.slot[i]] = (uint8_t)fc_type(&in, i);
}

typedef struct row_sum {
    const fc_images *images;
    const fc_pair_solver *solver;
    const fc_split *split;
    const int *pair_with; /* each type */
    bool wants_virial;
    double force[3];
    fc_pair_total by_type[FC_MAX_PAIR_TYPES];
} row_sum;

static void add_batch(void *context, fc_neighbours *batch)
{
    row_sum *sum = context;
    for (int n = 0; n < batch->count; n++) {
        const int type = sum->images->slot_type[batch->slot[n]];
        if (sum->pair_with[type] < 0)
            continue;
        const fc_type_pair *pair = &sum->solver->params.pairs[sum->pair_with[type]];
        const double d[3] = {batch->d[0][n], batch->d[1][n], batch->d[2][n]};
        double force_over_r = 0;
        for (int term = pair->first; term < pair->first + pair->count; term++) {
            const fc_radial u = fc_split_near_at(sum->split, sum->solver, term, batch->r2[n]);
            sum->by_type[type].energy += u.energy;
            force_over_r += u.force_over_r;
        }
        fc_add_scaled(sum->force, force_over_r, d, sum->force);
        if (sum->wants_virial)
            fc_add_outer(sum->by_type[type].virial, force_over_r, d);
    }
}

static void add_row(row_sum *sum, const fc_pair_sums *sums, size_t row, int share)
{
    const fc_pair_params *params = &sum->solver->params;
    const int32_t slot = sum->images->cells.slot[fc_row_particle(&sums->in, row)];
    sum->pair_with = sum->images->pair_of[sum->images->slot_type[slot]];
    memset(sum->force, 0, sizeof sum->force);
    memset(sum->by_type, 0, (size_t)params->type_count * sizeof *sum->by_type);
    fc_cells_visit(&sum->images->cells, slot, add_batch, sum);
    if (sums->forces)
        fc_add_scaled(sums->forces[row], 1, sum->force, sums->forces[row]);
    for (int type = 0; type < params->type_count; type++) {
        if (sums->energies)
            sums->energies[row] += sum->by_type[type].energy / 2;
        if (sums->totals && sum->pair_with[type] >= 0)
            fc_pair_total_add(&sums->totals[share * params->pair_count + sum->pair_with[type]], 0.5,
                              &sum->by_type[type]);
    }
}

void fc_images_add(fc_images *images, const fc_pair_solver *solver, const fc_split *split,
                   const fc_pair_sums *sums)
{
    fill_cells(images, &solver->params, split->range, sums->in);
    const double row_ns = 150 + 40 * fc_cells_neighbours(&images->cells);
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic) if (fc_worth_threads(fc_output_rows(&sums->in), row_ns))
    for (int share = 0; share < FC_SHARES; share++) {
        row_sum sum = {images, solver, split, .wants_virial = sums->totals != NULL};
        const fc_range range = fc_share(fc_output_rows(&sums->in), share, FC_SHARES);
        /* Without targets, the order of the cells keeps the neighbours in the cache. */
        for (size_t n = range.begin; n < range.end && !fc_is_cancelled(cancel); n++)
            add_row(&sum, sums, sums->in.targets ? n : (size_t)images->cells.particle[n], share);
    }
}
