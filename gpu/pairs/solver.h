/* The pair solver as C sees it: one table of functions for each precision. */
#pragma once

#include "fieldcheck.h"

__BEGIN_DECLS

/* Only the functions are set. They expect the solver's device to be current. */
const fc_method *fc_pair_mesh_functions_single(void);
const fc_method *fc_pair_mesh_functions_double(void);

__END_DECLS
