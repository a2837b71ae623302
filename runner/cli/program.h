/* The command line. */
#pragma once

#include "runner/exec/interpreter.h"
#include "runner/exec/ranks.h"

/* Returns the exit status. `ranks` may be NULL. */
int fc_program_run(int argc, char **argv, const fc_ranks *ranks);

/* The same within an interpreter, for a command line whose back end may be a script. */
int fc_program_run_in(const fc_interpreter *interpreter, int argc, char **argv);
