/* The Fourier sum of Ewald's method, wave by wave. */
#pragma once

#include "reference/coulomb/solver.h"

extern const fc_fourier_sum fc_ewald_fourier;

#define FC_EWALD_STAGES "structure factor", "wave sum"
