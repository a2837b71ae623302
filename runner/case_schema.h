/* The keys of a case file and the values that each takes. */
#pragma once

#include "runner/case_fields.h"

/* The keys that depend on the case's method. */
typedef struct fc_schema {
    fc_field params[FC_MOST_FIELDS + 1];   /* those of every back end of the method */
    fc_field settings[FC_MOST_FIELDS + 1]; /* what can be swept: the params, and system.KEY */
} fc_schema;

/* Reads all of a case but its sweep, and fills in `schema`. As with any field reader, the caller
 * releases *value. */
fc_status fc_read_case(fc_node root, fc_schema *schema, json_t **value, fc_error *err);
