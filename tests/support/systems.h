/* Small systems. They last as long as the test. */
#pragma once

#include "core/system.h"

/* Uniform in [0, 1); advances `state`. */
double test_random(uint64_t *state);

/* `count` rows of x, y, z and charge. */
fc_system *test_charges(fc_box box, size_t count, const double rows[][4]);

/* Uniform positions, and neutral pairs of charges of magnitude 0.5 to 1.5. Every number is a float,
 * so that both precisions see the same input. */
fc_system *test_random_charges(fc_box box, size_t count, uint64_t seed);

/* The first `count` particles. */
fc_system *test_head(const fc_system *system, size_t count);

fc_system *test_copy(const fc_system *system);

/* A copy as a solver of this precision sees it. */
fc_system *test_rounded(const fc_system *system, fc_precision precision);

/* A triclinic cell of volume near 1000 with all nine components set. */
fc_box test_triclinic_box(void);

/* A cell of like volume whose tilts exceed its sides, so that its basis is far from the shortest.
 */
fc_box test_sheared_box(void);
