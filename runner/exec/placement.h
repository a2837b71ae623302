/* Whether `verify` and `tune` work on the CPU or on a GPU. */
#pragma once

#include "runner/exec/machine.h"
#include "runner/verify/reference.h"

/* What the user has asked for. */
typedef struct fc_placement {
    const char *backend; /* NULL leaves the choice to us */
    int device;
    bool requires_gpu;
    bool all; /* the exact sum on every particle */
} fc_placement;

/* Opens the GPU in this process if it is required, or if it is wanted and there is one. The caller
 * releases machine->facts, also after a failure. */
fc_status fc_place_sums(const fc_placement *placement, bool wants_gpu, const fc_observer *observer,
                        fc_machine *machine, fc_exact_options *exact, fc_error *err);

/* Refuses a precision other than double on the CPU. `backend` is as in fc_placement. */
fc_status fc_check_precision(fc_precision precision, const char *backend,
                             const fc_exact_options *exact, fc_error *err);
