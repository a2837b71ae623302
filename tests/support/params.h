/* Method parameters, written briefly. They last as long as the test. */
#pragma once

#include "core/system.h"

/* Those of `base` (which may be NULL), changed by text such as "mesh=24,27,32 order=5 diff=ad". */
fc_params *test_params(const fc_params *base, const char *text);

/* What a CPU method chooses for this system. */
fc_params *test_choose(const fc_method *method, const fc_system *system, const fc_params *given);

/* The system's box, and room for its particles. */
fc_setup test_setup(const fc_system *system, const fc_params *params, fc_precision precision);
