/* Where a self-gravitating system lies, and how large it is. */
#pragma once

#include <stdbool.h>

#include "core/system.h"

/* The centre of mass of a sphere that shrinks onto the densest part. False if that part holds the
 * origin, which is then as good a centre. */
bool fc_find_center(const fc_system *system, double center[3]);

/* To a thousandth. */
double fc_half_mass_radius(const fc_system *system, const double center[3]);
