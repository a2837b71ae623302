/* How far one set of outputs lies from another. NaN in either gives NaN. */
#pragma once

#include "bench/values.h"

typedef struct fc_worst {
    double error;
    size_t particle;
} fc_worst;

/* Absolute. Only the outputs that both sets have are compared. */
typedef struct fc_difference {
    unsigned outputs;
    double force_rms;
    double force_interval[2]; /* 95%, were the rows a random sample */
    fc_worst force_max;
    double energies_rms, energy, virial; /* the virial's is a Frobenius norm */
} fc_difference;

/* With `targets`, row r of `reference` belongs to row targets[r] of `values`. */
fc_difference fc_difference_of(const fc_values *values, const fc_values *reference,
                               const int32_t *targets);

/* The largest |dF| / max(|F|, scale). */
fc_worst fc_worst_relative_force(const fc_values *values, const fc_values *reference, double scale);

/* |a - b|, or |a| if `b` is NULL. */
double fc_distance(const double *a, const double *b, size_t count);

double fc_rms_force(const fc_values *values);

/* error / scale, and 0 where both vanish. */
double fc_relative(double error, double scale);
