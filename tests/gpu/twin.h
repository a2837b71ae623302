/* What the tests of the GPU's P3M against its twin share. */
#pragma once

#include "core/system.h"

/* The limit on implementation error, which docs/verdicts.md derives. */
double test_tolerance_of(fc_precision precision);

/* Each of `tunings`, a NULL-terminated list, must match the twin in every precision. Fewer outputs
 * take other kernels, so it asks for all, for all but the totals, and for forces alone. */
void test_expect_twin(const fc_system *system, const char *method, const char *const *tunings);

/* No close pair, whose force would hide the errors of all others. */
fc_system *test_jittered_lattice(fc_box box, size_t side);

/* Each `size` consecutive particles are gathered within `spread` of the first, and exclude each
 * other. Only neighbours in that order have the scale 0. */
fc_system *test_molecules(fc_system *system, size_t size, double spread);

/* Makes every charge positive, as power 6 needs. */
fc_system *test_positive(fc_system *system);

/* Half of the particles lie in 1/1728 of the box, and a quarter in 1/27. */
fc_system *test_crowd_beside_a_gas(size_t count);
