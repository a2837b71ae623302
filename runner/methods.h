/* The table of methods, and their parameters as JSON. */
#pragma once

#include <jansson.h>

#include "fieldcheck.h"

/* Row `index` of the table; NULL past its end. */
const fc_method *fc_method_at(size_t index);

/* NULL if there is none. */
const fc_method *fc_method_find(const char *name, const char *backend);

/* Takes from a case's `method` object what this back end declares. Borrows the object's text. */
void fc_params_from_json(const fc_method *method, const json_t *object, fc_params *params);

/* A case's `method` object, name included. */
json_t *fc_params_to_json(const fc_method *method, const fc_params *params);

/* One checked parameter, typed as declared. */
json_t *fc_param_to_json(const fc_param_spec *spec, const fc_param *param);
