/* The keys of a case file and the values that each takes. */
#pragma once

#include "runner/case/case.h"
#include "runner/case/keys.h"

/* The keys that depend on the case's method. */
typedef struct fc_schema {
    const fc_algorithm *algorithm;
    fc_key params[FC_MOST_KEYS + 1];   /* the parameters of all the method's back ends */
    fc_key settings[FC_MOST_KEYS + 1]; /* what can be swept: those, system.KEY and require.I.KEY */
} fc_schema;

/* Reads all of a case but its sweep, and fills in `schema`. As with any key reader, the caller
 * releases *value. */
fc_status fc_read_case(const fc_registry *registry, fc_node root, fc_schema *schema, json_t **value,
                       fc_error *err);

/* The schema of a case with that algorithm. */
void fc_schema_of(const fc_registry *registry, const fc_algorithm *algorithm, fc_schema *schema);

/* Sets the parameters, or the paths into nested ones, of the map `changes` in `method`. */
fc_status fc_apply_params(json_t *changes, json_t *method, fc_error *err);
