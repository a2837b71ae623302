#include "formats/subtract.h"

#include <stdlib.h>
#include <string.h>

#include "core/box.h"
#include "core/status.h"
#include "core/vec3.h"

/* A code that wraps its atoms, or turns them into fractions and back, moves them by rounding. */
static const double CODE_ROUNDING = 1e-13;

static bool has_charge(const fc_system *system)
{
    for (size_t i = 0; system->charges && i < system->count; i++)
        if (system->charges[i] != 0)
            return true;
    return false;
}

static fc_status check_particles(const fc_frame *frame, const fc_frame *other, fc_error *err)
{
    if (other->system.count != frame->system.count)
        return fc_fail(err, FC_ERR_INPUT, "it has %zu particles, not %zu", other->system.count,
                       frame->system.count);
    for (size_t i = 0; frame->ids && other->ids && i < frame->system.count; i++)
        if (frame->ids[i] != other->ids[i])
            return fc_fail(err, FC_ERR_INPUT, "it has the id %s in place of %s",
                           fc_frame_id(other, i).text, fc_frame_id(frame, i).text);
    if (frame->system.charges && !has_charge(&frame->system) && has_charge(&other->system))
        return fc_fail(err, FC_ERR_INPUT,
                       "it has charges, and the first file's are all zero: the two are swapped");
    double steps[2];
    if (!fc_frame_numbers(frame, "step", 1, &steps[0], NULL) &&
        !fc_frame_numbers(other, "step", 1, &steps[1], NULL) && steps[0] != steps[1])
        return fc_fail(err, FC_ERR_INPUT, "it is at step %.0f, not %.0f", steps[1], steps[0]);
    return FC_OK;
}

/* How far rounding alone may move a point that lies up to `reach` from the origin. */
static double slack_of(const fc_frame *frame, double reach)
{
    const fc_digits *digits = &frame->position_digits;
    const double step =
        frame->fractional ? reach * fc_digits_step(digits, 1) : fc_digits_step(digits, reach);
    return 2 * step + CODE_ROUNDING * reach;
}

static bool is_within(const double d[3], const fc_frame *frame, const fc_frame *other, double reach)
{
    return fc_norm(d) == 0 || fc_norm(d) <= slack_of(frame, reach) + slack_of(other, reach);
}

/* A particle may be at another of its periodic images. */
static fc_status check_places(const fc_frame *frame, const fc_frame *other, fc_error *err)
{
    const fc_box *box = &frame->system.box;
    double size = 0, d[3];
    for (int a = 0; a < 3; a++) {
        size = fmax(size, fc_norm(box->cell[a]));
        fc_add_scaled(box->cell[a], -1, other->system.box.cell[a], d);
        if (!is_within(d, frame, other, size))
            return fc_fail(err, FC_ERR_INPUT, "its cell vector %c differs by %.3g", 'a' + a,
                           fc_norm(d));
    }
    const fc_lattice lattice = fc_lattice_of(box);
    for (size_t i = 0; i < frame->system.count; i++) {
        const double *here = frame->system.positions[i], *there = other->system.positions[i];
        fc_add_scaled(here, -1, there, d);
        for (int a = 0; a < 3; a++)
            if (box->periodic[a])
                fc_add_scaled(d, -rint(fc_dot(lattice.dual[a], d)), box->cell[a], d);
        if (!is_within(d, frame, other, fmax(size, fmax(fc_norm(here), fc_norm(there)))))
            return fc_fail(err, FC_ERR_INPUT,
                           "its particle %s lies %.3g away: both files need the same positions",
                           fc_frame_id(frame, i).text, fc_norm(d));
    }
    return FC_OK;
}

static void drop_other_answers(fc_frame *frame)
{
    free(frame->energies);
    free(frame->potential);
    free(frame->torques);
    free(frame->virials);
    frame->energies = frame->potential = NULL;
    frame->torques = NULL;
    frame->virials = NULL;
    fc_frame_drop_key(frame, "energy");
    fc_frame_drop_key(frame, "virial");
}

fc_status fc_frame_subtract(fc_frame *frame, const fc_frame *other, fc_error *err)
{
    fc_status status = check_particles(frame, other, err);
    if (status || (status = check_places(frame, other, err)) || (!frame->forces && !other->forces))
        return status;
    if (!frame->forces || !other->forces || !frame->accelerations != !other->accelerations)
        return fc_fail(err, FC_ERR_INPUT, "only one of the two files has %s",
                       frame->forces && other->forces ? "accelerations" : "forces");
    double *rounding = fc_scratch(frame->system.count, sizeof *rounding);
    if (!rounding)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu forces", frame->system.count);
    for (size_t i = 0; i < frame->system.count; i++) {
        rounding[i] = hypot(fc_frame_force_rounding(frame, i), fc_frame_force_rounding(other, i));
        fc_add_scaled(frame->forces[i], -1, other->forces[i], frame->forces[i]);
        if (frame->accelerations)
            fc_add_scaled(frame->accelerations[i], -1, other->accelerations[i],
                          frame->accelerations[i]);
    }
    free(frame->force_rounding);
    frame->force_rounding = rounding;
    frame->holds_all_forces = false;
    drop_other_answers(frame);
    return FC_OK;
}
