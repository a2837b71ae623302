/* The mesh's error for randomly placed charges: Hockney and Eastwood's Q (1988, eq. 8-23), which
 * gives the rms force error as in Deserno and Holm (1998, part II). */
#pragma once

#include "reference/coulomb/charges.h"

typedef struct fc_mesh_error {
    fc_errors errors;
    double modes; /* how many independent modes share the force error */
    /* The part of the energy's error that the other charges cause, and how many modes share it. */
    double random_energy, energy_modes;
} fc_mesh_error;

/* Requires sum q^2 > 0. */
fc_mesh_error fc_p3m_mesh_error(const fc_coulomb_params *params, const fc_charge_summary *charges);

/* Its `errors.force` alone, which takes less time. */
double fc_p3m_mesh_force_error(const fc_coulomb_params *params, const fc_charge_summary *charges);
