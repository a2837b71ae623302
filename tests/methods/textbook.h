/* The Ewald sum as it is printed: slow, and sharing no code with the methods that it judges. */
#pragma once

#include "tests/support/evaluate.h"

/* Every image of every pair within the cutoff, and the exclusions. */
test_result textbook_real(const fc_system *system, double alpha, double cutoff);

/* Converged, with the self, background and (unless `slab` is 0) slab terms. */
test_result textbook_reciprocal(const fc_system *system, double alpha, double slab);

/* Reads alpha, cutoff, part, slab and prefactor. */
test_result textbook_ewald(const fc_system *system, const fc_params *params);
