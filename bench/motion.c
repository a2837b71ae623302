#include "bench/motion.h"

#include <math.h>

#include "core/random.h"
#include "core/status.h"
#include "core/vec3.h"
#include "gpu/move.h"

/* A box that has grown or shrunk by more than this share no longer holds the case's work. */
static const double MOST_STRAIN = 0.2;

/* A lifetime one step too long would add a rebuild to every round, and one too short only shortens
 * the round by that step. So a list counts as stale within this share of its limit. */
static const double EARLY = 1e-3;

int fc_list_lifetime(fc_motion motion, double cutoff, double skin, int most)
{
    double scale = 1, travel = 0;
    for (int step = 1; step <= most && skin > 0 && fabs(scale - 1) < MOST_STRAIN; step++) {
        scale *= 1 + motion.strain;
        travel = (travel + motion.drift) * (1 + motion.strain);
        const double least_stretch = 1 - sqrt(3) * fabs(scale - 1);
        if (cutoff + 2 * travel >= least_stretch * (cutoff + (1 - EARLY) * skin))
            return step;
    }
    return 0;
}

/* Uniform on the sphere: by Archimedes' theorem, z is then uniform in [-1, 1]. */
static void draw_direction(size_t particle, double direction[3])
{
    const double z = 2 * fc_random_at(2 * particle) - 1, radius = sqrt(1 - z * z);
    const double angle = 2 * M_PI * fc_random_at(2 * particle + 1);
    direction[0] = radius * cos(angle);
    direction[1] = radius * sin(angle);
    direction[2] = z;
}

fc_status fc_mover_open(fc_mover *mover, fc_error *err)
{
    const fc_arena *inputs = &mover->driver->inputs;
    const size_t count = mover->start->count;
    const fc_box *box = &mover->start->box;
    const double longest =
        fmax(fc_norm(box->cell[0]), fmax(fc_norm(box->cell[1]), fc_norm(box->cell[2])));
    if (box->periodic[0] && mover->motion.drift > longest)
        return fc_fail(err, FC_ERR_INPUT, "a step of %g is longer than the cell, which is %g long",
                       mover->motion.drift, longest);
    mover->box = *box;
    mover->arena = (fc_arena){
        .on_device = inputs->on_device, .precision = inputs->precision, .stream = inputs->stream};
    fc_auto_free double (*directions)[3] = fc_scratch(count, sizeof *directions);
    if (!directions)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to move %zu particles", count);
    for (size_t i = 0; i < count; i++)
        draw_direction(i, directions[i]);
    const fc_rows packed = {count, 3, 3, 3};
    const fc_status status =
        fc_arena_put_reals(&mover->arena, (const double *)mover->start->positions, packed,
                           (fc_spare_lanes){0}, &mover->origins, err);
    return status ? status
                  : fc_arena_put_reals(&mover->arena, (const double *)directions, packed,
                                       (fc_spare_lanes){0}, &mover->directions, err);
}

void fc_mover_close(fc_mover *mover)
{
    fc_arena_release(&mover->arena);
}

static void move_on_host(const fc_move *move, bool is_single)
{
    for (size_t i = 0; i < move->count; i++)
        for (size_t a = 0; a < 3; a++) {
            const size_t from = 3 * i + a, to = move->stride * i + a;
            if (is_single)
                ((float *)move->positions)[to] =
                    (float)(move->scale * (double)((const float *)move->origins)[from] +
                            move->travel * (double)((const float *)move->directions)[from]);
            else
                ((double *)move->positions)[to] =
                    move->scale * ((const double *)move->origins)[from] +
                    move->travel * ((const double *)move->directions)[from];
        }
}

fc_status fc_mover_place(fc_mover *mover, int steps, fc_error *err)
{
    const fc_input *in = &mover->driver->in;
    fc_move move = {.count = in->count,
                    .stride = (size_t)in->position_stride,
                    .origins = mover->origins,
                    .directions = mover->directions,
                    .positions = (void *)in->positions,
                    .scale = 1};
    for (int step = 0; step < steps; step++) {
        move.scale *= 1 + mover->motion.strain;
        move.travel = (move.travel + mover->motion.drift) * (1 + mover->motion.strain);
    }
    for (int a = 0; a < 3; a++) {
        mover->box.origin[a] = move.scale * mover->start->box.origin[a];
        for (int i = 0; i < 3; i++)
            mover->box.cell[a][i] = move.scale * mover->start->box.cell[a][i];
    }
    const bool is_single = mover->arena.precision == FC_SINGLE;
    if (mover->arena.on_device)
        return (is_single ? fc_device_move_single
                          : fc_device_move_double)(&move, mover->arena.stream, err);
    move_on_host(&move, is_single);
    return FC_OK;
}

fc_status fc_mover_update(const fc_mover *mover, fc_error *err)
{
    if (mover->motion.strain == 0)
        return FC_OK;
    fc_system resized = *mover->start;
    resized.box = mover->box;
    const bool coefficients_given = mover->driver->coefficients_given;
    const fc_status status = fc_driver_configure(mover->driver, mover->params, &resized, err);
    mover->driver->coefficients_given = coefficients_given;
    return status;
}

/* The driver must not take the mover's writes for the solver's. */
static fc_status accept_positions(fc_mover *mover, fc_error *err)
{
    return fc_arena_seal(&mover->driver->inputs, err);
}

fc_status fc_mover_snapshot(fc_mover *mover, fc_system *moved, fc_error *err)
{
    const fc_input *in = &mover->driver->in;
    fc_status status = fc_system_copy(mover->start, in->count, moved, err);
    moved->box = mover->box;
    if (!status)
        status = fc_arena_get_reals(&mover->arena, in->positions,
                                    (fc_rows){in->count, 3, (size_t)in->position_stride, 3},
                                    (double *)moved->positions, err);
    return status ? status : accept_positions(mover, err);
}

fc_status fc_mover_rewind(fc_mover *mover, fc_error *err)
{
    fc_status status = fc_mover_place(mover, 0, err);
    if (!status)
        status = fc_mover_update(mover, err);
    return status ? status : accept_positions(mover, err);
}
