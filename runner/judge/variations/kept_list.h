/* The variations that expose a stale neighbour list, for a job that has a skin. */
#pragma once

#include "runner/judge/variations/histories.h"

/* Each makes the solver build its list on another system, which then turns into the job's own. */
extern const fc_history fc_kept_list_histories[];

/* Each meets a solver that has a list for the job's own system. */
extern const fc_change fc_kept_list_changes[];
