/* Moves a driver's particles and box between timed calls. See docs/benchmarks.md. */
#pragma once

#include "driver/driver.h"

/* In each step every particle moves `drift` along a random direction of its own, and then the box
 * and the positions grow by the factor 1 + `strain`. */
typedef struct fc_motion {
    double drift, strain;
} fc_motion;

static inline bool fc_is_moving(fc_motion motion)
{
    return motion.drift != 0 || motion.strain != 0;
}

/* The steps after which a list that reaches `skin` past `cutoff` is built again, by the rule in
 * docs/gpu.md. 0 if there is no skin, or if that takes more than `most` steps or a large strain. */
int fc_list_lifetime(fc_motion motion, double cutoff, double skin, int most);

/* Set the first four fields, zero the rest, and end with fc_mover_close whatever happened. */
typedef struct fc_mover {
    fc_motion motion;
    fc_driver *driver; /* configured with `params` and loaded with `start` */
    const fc_params *params;
    const fc_system *start;

    fc_box box; /* of the step last taken */
    fc_arena arena;
    const void *origins, *directions;
} fc_mover;

fc_status fc_mover_open(fc_mover *mover, fc_error *err);
void fc_mover_close(fc_mover *mover);

/* Puts the particles where they are after so many steps. On a device this does not wait. */
fc_status fc_mover_place(fc_mover *mover, int steps, fc_error *err);

/* Tells the solver the box that goes with that place, if the box changes at all. */
fc_status fc_mover_update(const fc_mover *mover, fc_error *err);

/* The system as the solver now sees it. The caller frees it, also after a failure. */
fc_status fc_mover_snapshot(fc_mover *mover, fc_system *moved, fc_error *err);

/* Brings the particles and the solver back to the start. */
fc_status fc_mover_rewind(fc_mover *mover, fc_error *err);
