/* What the Python package needs to make a function a plugin. */
#pragma once

#include "runner/exec/interpreter.h"

/* All that a back end may read and give. */
typedef struct fc_bridge_offer {
    bool is_own; /* the name is new */
    unsigned inputs, outputs;
    const fc_param_spec *params[FC_MAX_PARAMS + 1]; /* ends with NULL */
} fc_bridge_offer;

/* That of the twin with this name or, for a new name, what the family shares with such a method.
 * `family` may be NULL. */
fc_status fc_bridge_offer_to(const char *name, const char *family, fc_bridge_offer *offer,
                             fc_error *err);

/* Fails as loading the plugin would. */
fc_status fc_bridge_check_plugin(const fc_plugin *plugin, fc_error *err);

/* The command line. Returns its exit status. */
int fc_bridge_run_program(const fc_interpreter *interpreter, int argc, char **argv);
