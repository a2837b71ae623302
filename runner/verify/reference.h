/* The exact forces of one system, to measure any other forces by. A large system is screened, and
 * gets the exact sum on a sample. */
#pragma once

#include "runner/judge/judging.h"

/* The quantity that is compared, which the names here all call a force. */
typedef enum fc_quantity {
    FC_AS_FORCES,
    FC_AS_ACCELERATIONS,        /* zero for massless particles */
    FC_AS_TRACER_ACCELERATIONS, /* massless particles have one too */
} fc_quantity;

/* Where and how the exact sum is taken. */
typedef struct fc_exact_options {
    bool on_gpu, all; /* `all` forbids a sample */
    int device;
    fc_sum_divider *divide; /* may be NULL */
    double tolerance; /* the relative error that the screen must resolve; 0 for the usual 1e-3 */
    fc_quantity quantity;
} fc_exact_options;

typedef struct fc_reference {
    fc_question question; /* its method is the family's standard */
    fc_settings standard;
    const fc_system *system;
    fc_quantity quantity;
    fc_sample sample;  /* of all particles, unless the question is sampled */
    fc_values exact;   /* a row for each particle of the sample */
    fc_values screen;  /* a row for every particle; empty unless the question is sampled */
    int32_t *rows;     /* each particle's row of `exact`, or -1 */
    double *sizes;     /* what each particle's error is relative to */
    double rms_force;  /* over all particles */
    double weak_force; /* a tenth of what particles at this density exert on each other; may be 0 */
    bool vanishing;    /* the forces are rounding noise around a symmetric zero */
    double scale;      /* what a relative error divides by: the rms force, unless that vanishes */
} fc_reference;

/* Borrows `point` and `system`. The sample takes in the particles where `forces` look wrong. End
 * with fc_reference_close, also after a failure. */
fc_status fc_reference_open(fc_reference *reference, const fc_case *point, fc_settings method,
                            const fc_system *system, const double (*forces)[3],
                            fc_exact_options options, fc_error *err);
void fc_reference_close(fc_reference *reference);

/* The forces that complete settings give on `count` distinct particles of the reference's system,
 * in any order, with a row for each; on all if `targets` is NULL. Like all forces here, they are
 * spread from the virtual sites. The caller frees `forces`, which arrives empty, also after a
 * failure. */
fc_status fc_reference_evaluate(const fc_reference *reference, fc_settings method,
                                const int32_t *targets, size_t count, fc_values *forces,
                                fc_error *err);

/* The same sum at the same rows for another system of as many particles. The caller frees `forces`,
 * which arrives empty, also after a failure. */
fc_status fc_reference_repeat(const fc_reference *reference, const fc_system *system,
                              fc_values *forces, fc_error *err);

/* One particle's force, against the best that is known of the right one. */
typedef struct fc_miss {
    double weight;        /* in the sample; 0 outside it */
    const double *right;  /* the exact force in the sample, and the screen's outside it */
    const double *screen; /* `right` itself if there is none */
    double error[3], screen_error[3]; /* the force less each of those */
} fc_miss;

fc_miss fc_reference_miss(const fc_reference *reference, const double (*forces)[3],
                          size_t particle);

fc_force_error fc_reference_measure(const fc_reference *reference, const double (*forces)[3]);

/* Divides the forces that answer `question` by the masses. With `tracers`, the rows of massless
 * particles get the field at their places; without, they stay zero. */
fc_status fc_forces_to_accelerations(const fc_question *question, bool tracers, fc_values *values,
                                     fc_error *err);
