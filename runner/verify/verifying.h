/* What `verify` and `tune` must know about a kind of force. Any of it may be left out. */
#pragma once

#include "runner/verify/mismatch.h"

typedef struct fc_verifying {
    /* The settings whose exact answer other programs' forces are held to; the caller frees them.
     * Without this, forces are held to the twin itself. */
    fc_settings (*standard)(fc_settings method);
    unsigned outputs;   /* fc_output_bits that its scales need, besides forces and potential */
    bool per_unit_mass; /* `verify` judges accelerations */

    /* A cheap approximation of the answer for all particles, at that relative rms error. It shows
     * where to take the exact sum of a large frame. `screen` arrives empty, and stays so if the
     * exact sum would cost no more. With `per_unit_mass` it holds accelerations. */
    fc_status (*screen)(const fc_question *question, double accuracy, fc_values *screen,
                        fc_error *err);
    /* A typical force for each particle, which no close pair or heavy body can inflate. `least`
     * stands in for one that nearly vanishes, and `scratch` has room for a number per particle.
     * Without this it is the median of the particle's type. */
    void (*typical_forces)(const fc_reference *reference, const fc_values *right, double least,
                           double *scratch, double *sizes);
    /* Whether even a lone particle feels a force, which one that is cut off does not. */
    bool (*has_endless_range)(fc_settings standard);

    /* Checks the frame, and completes the method from it. It may set *forces, which the caller
     * frees, to stand in for the file's. */
    fc_status (*prepare)(fc_audit *audit, fc_settings method, fc_exact_options options,
                         double (**forces)[3], fc_error *err);
    /* For a frame that states its run's settings, after `prepare`. It fails as input or as
     * unsupported, with the reason, if they predict nothing. The caller frees the prediction. */
    fc_status (*predict)(const fc_audit *audit, fc_settings method, fc_exact_options options,
                         fc_prediction *prediction, fc_error *err);
    /* Adds `sign` times the forces that `prepare` subtracted, as they are among these particles, to
     * a row for each particle of the sample. They too feel the rounding of the positions. */
    fc_status (*add_subtracted)(const fc_audit *audit, const fc_system *system, double sign,
                                fc_values *forces, fc_error *err);
    /* For a frame that failed the default tolerance: it may raise audit->tolerance, and then notes
     * why in the result. */
    fc_status (*widen_tolerance)(fc_audit *audit, fc_result *result, fc_error *err);
    /* Adds the family's own details to the result. */
    fc_status (*describe)(fc_audit *audit, fc_result *result, fc_error *err);

    /* What may have made a frame fail, in the order to try; else fc_usual_causes. */
    fc_cause *const *(*causes)(fc_settings standard);
    /* Goes with `predict`: the cause to try first for a code that delivers its settings. */
    fc_cause *cause_in_settings;
    /* What it may mean that forces are right but for one factor. */
    const char *(*meaning_of_factor)(fc_settings standard);
} fc_verifying;

static inline const fc_verifying *fc_verifying_of(fc_settings method)
{
    static const fc_verifying NOTHING = {0};
    return method.algorithm->family->verifying ? method.algorithm->family->verifying : &NOTHING;
}

/* Ends with NULL, like any list of causes. */
extern fc_cause *const fc_usual_causes[];

/* For a screen: the most nodes that its mesh may have, and a function that adds `sign` times the
 * outputs of that mesh to `sum`. */
double fc_screen_most_nodes(const fc_system *system);
fc_status fc_screen_add(const fc_question *question, fc_settings mesh, double sign, fc_values *sum,
                        fc_error *err);
