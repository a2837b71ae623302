/* The command line. */
#pragma once

#include "runner/crew.h"

/* Returns the exit status. `crew` may be NULL. */
int fc_program_run(int argc, char **argv, const fc_crew *crew);
