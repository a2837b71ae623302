/* What the Python package needs to make a function a plugin. */
#pragma once

#include "runner/exec/interpreter.h"

/* The method whose inputs, outputs and parameters a back end starts from: the twin of that name or,
 * for a new method, the exact sum of its family. `family` may be NULL. */
fc_status fc_bridge_model_of(const char *name, const char *family, const fc_method **model,
                             fc_error *err);

/* Fails as loading the plugin would. */
fc_status fc_bridge_check_plugin(const fc_plugin *plugin, fc_error *err);

/* The command line. Returns its exit status. */
int fc_bridge_run_program(const fc_interpreter *interpreter, int argc, char **argv);
