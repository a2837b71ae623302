/* Distances between results. */
#pragma once

#include "tests/support/evaluate.h"

/* sqrt(mean |F|^2); 0 for no rows. */
double test_rms_force(const test_result *result);

/* sqrt(mean |F - F'|^2) */
double test_force_distance(const test_result *a, const test_result *b);

/* Absolute limits: on the rms over particles, on each total, and on the virial's Frobenius norm. */
typedef struct test_limits {
    double force, energies, energy, virial;
    double torque, potential, virials;
} test_limits;

/* `tolerance` times the size of each output. Totals can cancel, so their size is at least the sum
 * of the magnitudes of the energy's terms, or of its shares by particle. */
test_limits test_relative_limits(const test_result *expected, double tolerance);

/* Compares every output that both results have. */
void test_expect_within(const test_result *actual, const test_result *expected, test_limits limits,
                        const char *what);

/* The same, with test_relative_limits. */
void test_expect_same(const test_result *actual, const test_result *expected, double tolerance,
                      const char *what);

/* a + factor b, for the outputs that both have. */
test_result test_add_scaled(const test_result *a, double factor, const test_result *b);
