/* The error of the mesh for charges placed at random, after Hockney and Eastwood. */
#pragma once

#include "reference/coulomb/charges.h"

typedef struct fc_mesh_error {
    fc_errors errors;
    double modes; /* how many independent modes share the force error */
} fc_mesh_error;

/* Needs some charge. */
fc_mesh_error fc_p3m_mesh_error(const fc_coulomb_params *params, const fc_charge_summary *charges);
