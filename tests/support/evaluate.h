/* Runs any method, on the host or the device, in either precision.
 *
 * Outputs start as NaN. Every call also checks that the inputs, the lanes that a stride skips and
 * the memory after each array stay as they were. */
#pragma once

#include <stdbool.h>

#include "core/system.h"

/* What was not asked for is NULL. The arrays last as long as the test. */
typedef struct test_result {
    size_t rows;
    double (*forces)[3], (*torques)[3];
    double *energies, *potential;
    double *virials; /* [6][rows] */
    double *energy, *virial, *terms;
    double *pair_energies, *pair_virials;
    int term_count, type_count;
} test_result;

typedef enum test_half { TEST_WHOLE, TEST_EXPAND, TEST_EXPAND_MORE, TEST_EVALUATE } test_half;

/* How a solver is called. Zero means packed arrays and every output that can be had. */
typedef struct test_call {
    unsigned omitted; /* fc_output_bits */
    test_half half;   /* of an expansion; expanding has no outputs */
    int position_stride, force_stride, energy_stride;
    bool charges_in_positions;          /* in the fourth lane */
    bool masses_in_positions;           /* likewise */
    const double (*accumulate_into)[3]; /* the forces before the call */
    size_t target_count;
    const int32_t *targets;
    const double (*target_positions)[3];
} test_call;

typedef struct test_solver {
    const fc_method *method;
    fc_precision precision;
    fc_solver *handle; /* the caller destroys it */
} test_solver;

/* Skips the test if the method needs a GPU and there is none. */
test_solver test_solver_create(const fc_method *method, const fc_setup *setup);

/* The status is that of fc_solver_compute, then of fc_solver_check. `call` may be NULL. */
fc_status test_try_compute(test_solver solver, const fc_system *system, const test_call *call,
                           test_result *result, fc_error *err);

/* The same, but it must succeed. */
test_result test_compute(test_solver solver, const fc_system *system, const test_call *call);

/* Creates a solver from complete parameters, computes everything once and destroys it. */
test_result test_evaluate(const fc_method *method, fc_precision precision, const fc_system *system,
                          const fc_params *params);
