/* The solver that Ewald and P3M share. They differ only in how they do the Fourier sum. */
#pragma once

#include "reference/coulomb/sums.h"

typedef struct fc_fourier_sum {
    fc_status (*require)(const fc_setup *setup, fc_coulomb_params *params, fc_error *err);
    /* The caller destroys *state, also after a failure. */
    fc_status (*create)(const fc_coulomb_params *params, size_t capacity, void **state,
                        fc_error *err);
    /* Takes new parameters if that needs no new memory. May be NULL. */
    bool (*adapt)(void *state, const fc_coulomb_params *params);
    void (*add)(void *state, const fc_input *in, fc_sums *sums);
    void (*destroy)(void *state); /* accepts NULL */
    int stage_count;              /* the stages of FC_REAL_STAGES follow these */
} fc_fourier_sum;

#define FC_REAL_STAGES "cells", "real"

typedef struct fc_coulomb_solver {
    const fc_fourier_sum *fourier;
    void *fourier_state; /* NULL until a reciprocal part is asked for */
    fc_cells cells;      /* empty until a real part is asked for */
    fc_coulomb_params params;
    fc_splitting splitting;
    double (*forces)[3];
    double *energies;
} fc_coulomb_solver;

fc_status fc_coulomb_create(const fc_fourier_sum *fourier, const fc_setup *setup, void **state,
                            fc_error *err);
fc_status fc_coulomb_update(void *state, const fc_setup *setup, fc_error *err);
fc_status fc_coulomb_compute(void *state, const fc_input *in, const fc_output *out, fc_error *err);
void fc_coulomb_destroy(void *state);

#define FC_CPU_COULOMB_METHOD                                                                      \
    .size = sizeof(fc_method), .backend = "cpu", .family = "coulomb", .memory = FC_HOST,           \
    .precisions = 1U << FC_DOUBLE, .required_inputs = FC_IN_CHARGES,                               \
    .outputs = FC_COULOMB_OUTPUTS, .terms = fc_coulomb_terms, .compute = fc_coulomb_compute,       \
    .destroy = fc_coulomb_destroy, .update = fc_coulomb_update
