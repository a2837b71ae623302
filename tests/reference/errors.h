/* Systems that strain an error estimate, and errors measured as estimates state them. */
#pragma once

#include "reference/coulomb/charges.h"
#include "tests/support/evaluate.h"

/* All in a cube of side 10. They last as long as the test. */
fc_system *test_uniform(size_t count, uint64_t seed);
/* Half the charges in a cube of side 1.5. */
fc_system *test_blob(size_t count);
/* Neutral pairs with a bond of 0.3. */
fc_system *test_dimers(size_t count);
/* A simple cubic crystal of side^3 charges: rock salt if they alternate, else all +1. */
fc_system *test_crystal(int side, bool alternating);

/* The converged Ewald sum, for the part and slab of `params`. */
test_result test_exact(const fc_system *system, const fc_params *params);

/* The rms errors of the forces and of the energies, and the virial's error over the count. */
fc_errors test_measure(const test_result *result, const test_result *exact);

fc_estimate test_estimate(const fc_method *method, const fc_system *system,
                          const fc_params *params);
