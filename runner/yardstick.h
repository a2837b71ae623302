/* The exact forces of one system, to measure any other forces by. */
#pragma once

#include "runner/oracle.h"

/* A few close pairs or a few wrong numbers can hold most of an error, and a random sample would
 * miss them. So the sample starts with the particles that have the largest forces. */
enum { FC_STRONGEST = 24 };

/* Where and how the exact sum is taken. */
typedef struct fc_exact_options {
    bool on_gpu, all; /* `all` forbids a sample */
    int device;
    const fc_crew *crew; /* may be NULL */
} fc_exact_options;

/* It points into itself. */
typedef struct fc_yardstick {
    fc_cache cache;
    fc_question question; /* its method is the family's standard */
    json_t *standard;
    const fc_system *system;
    int32_t targets[FC_SAMPLE_SIZE];
    fc_values exact;  /* a row for each target, or for each particle */
    double rms_force; /* over all particles */
    double scale;     /* what a relative error divides by: that, unless the forces vanish */
} fc_yardstick;

/* Borrows `point` and `system`. `rough` are some forces on all particles, which guide the sample.
 * End with fc_yardstick_close, also after a failure. */
fc_status fc_yardstick_open(fc_yardstick *stick, const json_t *point, const json_t *method,
                            const fc_system *system, const double (*rough)[3],
                            fc_exact_options options, fc_error *err);
void fc_yardstick_close(fc_yardstick *stick);

/* The same sum at the same rows for another system of as many particles, or with another method.
 * The caller frees `forces`, which arrives empty, also after a failure. */
fc_status fc_yardstick_repeat(const fc_yardstick *stick, const fc_system *system,
                              const json_t *method, fc_values *forces, fc_error *err);

size_t fc_yardstick_particle(const fc_yardstick *stick, size_t row);

/* The share of all particles that a row stands for. */
double fc_yardstick_weight(const fc_yardstick *stick, size_t row);

/* A row's force, less the exact one. */
void fc_yardstick_miss(const fc_yardstick *stick, const double (*forces)[3], size_t row,
                       double miss[3]);

typedef struct fc_force_error {
    double rms, relative, max;
    double interval[2]; /* 95%; both are `rms` without a sample */
} fc_force_error;

fc_force_error fc_yardstick_measure(const fc_yardstick *stick, const double (*forces)[3]);

/* As a result's `force_error`. */
json_t *fc_yardstick_describe(const fc_yardstick *stick, const fc_force_error *error);
