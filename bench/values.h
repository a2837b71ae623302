/* The outputs of one evaluation, on the host and in double precision. */
#pragma once

#include "fieldcheck.h"

enum { FC_MAX_TERMS = 16 };

/* Owns its arrays. Whatever is not in `outputs` is NULL or zero. */
typedef struct fc_values {
    unsigned outputs; /* fc_output_bits */
    size_t rows;
    double (*forces)[3];
    double *energies;
    double energy, virial[9], terms[FC_MAX_TERMS];
} fc_values;

/* Zeroed. Values that failed to fill are still released with fc_values_free. */
fc_status fc_values_alloc(fc_values *values, unsigned outputs, size_t rows, fc_error *err);

/* sum += factor * term. Both have the same outputs and rows. */
void fc_values_add(fc_values *sum, double factor, const fc_values *term);

size_t fc_values_count_nonfinite(const fc_values *values);

void fc_values_free(fc_values *values);
