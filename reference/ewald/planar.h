/* Charges that repeat along a and b only: Parry's Ewald sum, pair by pair. */
#pragma once

#include "core/system.h"

/* Returns the energy and writes the forces, for Coulomb constant 1. Both are converged to rounding
 * and do not depend on `splitting`, which multiplies the usual alpha. */
double fc_planar_ewald(const fc_system *system, double splitting, double (*forces)[3]);
