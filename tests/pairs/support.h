/* What the tests of the pair styles share. Everything returned lasts as long as the test. */
#pragma once

#include "core/box.h"
#include "core/pair_params.h"
#include "core/params.h"
#include "tests/support/compare.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

/* `pairs` is the list in YAML, without its brackets; `text` is as for test_params. */
fc_params *pair_params(const char *pairs, const char *text);

/* Uniform positions that are floats. Particle i has type i % types, named A, B, ... Z, T26, ...
 * The charges that it has must be ignored. In two dimensions the positions lie off the plane. */
fc_system *typed_system(fc_box box, size_t count, int types, uint64_t seed);

/* Of area 93.5, with a third vector that must play no part. */
fc_box sheared_plane(void);

/* One style at a time on types A and B, with every width near 1; then all together. Ends with NULL.
 */
const char *const *style_examples(void);
const char *all_styles(void);

/* "k: [...], u: [...]" for exp(-k^2 / 2) at `points` even steps up to `last`. */
const char *gaussian_table(int points, double last);

/* Gaussians of many amplitudes and widths between most pairs of the system's types. */
const char *many_pairs(const fc_system *system);

test_result exact_result(const fc_system *system, const char *pairs);

/* Relative limits. Forces can cancel, so their size counts as at least that of one pair's peak. */
test_limits pair_limits(const test_result *expected, double tolerance);

/* Compares the virial with central differences of the method's energy under all nine strains. */
void expect_virial_is_derivative(const fc_method *method, const fc_system *system,
                                 const fc_params *params, const char *what);

/* For a central difference over this step, of an energy that varies on a scale near 1: 1e-8 / 6 of
 * a third derivative some tens of times the first, and rounding of 1e-14 / 1e-4. */
#define DIFFERENCE_STEP 1e-4
#define DIFFERENCE_ERROR 2e-7
