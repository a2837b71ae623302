/* Moves particles in device memory, as a simulation's integrator would between two calls. */
#pragma once

#include "fieldcheck.h"

__BEGIN_DECLS

/* positions[i] = scale * origins[i] + travel * directions[i]. The three arrays hold the same type
 * of real. Only `positions` has a stride, and its lanes past the third are left alone. */
typedef struct fc_move {
    size_t count, stride;
    const void *origins, *directions;
    void *positions;
    double scale, travel;
} fc_move;

/* These only enqueue the work. */
fc_status fc_device_move_single(const fc_move *move, void *stream, fc_error *err);
fc_status fc_device_move_double(const fc_move *move, void *stream, fc_error *err);

__END_DECLS
