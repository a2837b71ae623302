/* The built-in methods by name, for Python's Solver. */
#pragma once

#include "fieldcheck.h"

/* The method's CPU twin, and its GPU method or NULL. */
fc_status fc_bridge_find_method(const char *name, const fc_method **twin, const fc_method **gpu,
                                fc_error *err);

/* Checks the parameters against the method's declarations, and adds the defaults. */
fc_status fc_bridge_complete_params(const fc_method *method, const fc_params *given,
                                    fc_params *complete, fc_error *err);

/* The Coulomb constant in a system of units, such as "metal". */
fc_status fc_bridge_coulomb_constant(const char *units, double *constant, fc_error *err);

/* FC_VERSION, which cffi cannot read. */
const char *fc_bridge_version(void);
