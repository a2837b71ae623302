/* What a solver may have been through before it is asked the job's own question. */
#pragma once

#include "runner/judge/variations/variant.h"

typedef struct fc_history {
    const char *name;
    /* Ends in the job's own outputs, which the caller frees. `other` is a copy of the job's problem
     * for it to change, or to rename. It leaves `values` empty if it has no meaning for this back
     * end. The trial's driver arrives configured for the job. */
    fc_status (*play)(const fc_trial *trial, fc_variant *other, fc_values *values, fc_error *err);
} fc_history;

/* A list of them ends with one that has no name. */
extern const fc_history fc_solver_histories[];

/* Loads the trial's particles, and evaluates them. */
fc_status fc_evaluate_again(const fc_trial *trial, fc_driver *driver, fc_values *values,
                            fc_error *err);

/* Launches the first `count` particles of the variant, and ignores the outputs. */
fc_status fc_compute_first(fc_driver *driver, const fc_variant *variant, size_t count,
                           unsigned outputs, fc_error *err);

/* Whether a fresh twin answers the question, which must hold its own system. */
bool fc_twin_takes(const fc_question *question);
