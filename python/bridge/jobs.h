/* The jobs of `run` for a back end in Python, which run one at a time in the caller's process. */
#pragma once

#include "runner/exec/interpreter.h"

/* Lists end with NULL. Other pointers may be NULL. The jobs borrow all of it. */
typedef struct fc_bridge_selection {
    const char *const *paths; /* of cases, or of folders with cases */
    const char *names, *families, *tags;
    size_t random;
    uint64_t seed;
    const char *const *overrides;
    const char *known_failures;
    const char *script; /* with the back end, for the lines that replay a failure */
} fc_bridge_selection;

typedef struct fc_bridge_jobs fc_bridge_jobs;

/* Lists the jobs that the plugin accepts, and does not call it. The caller closes *jobs, also after
 * a failure. */
fc_status fc_bridge_jobs_open(const fc_interpreter *interpreter, const fc_plugin *plugin,
                              const fc_bridge_selection *selection, fc_bridge_jobs **jobs,
                              fc_error *err);
void fc_bridge_jobs_close(fc_bridge_jobs *jobs);

size_t fc_bridge_job_count(const fc_bridge_jobs *jobs);

/* These give text that lasts until the next call of any of them. The second gives the result as
 * JSON, with the terminal's words for it as `text`. The third says what share was judged of the
 * jobs that have run and of those that the plugin does not accept. */
const char *fc_bridge_job_name(fc_bridge_jobs *jobs, size_t index);
fc_status fc_bridge_job_run(fc_bridge_jobs *jobs, size_t index, const char **result, fc_error *err);
fc_status fc_bridge_jobs_summary(fc_bridge_jobs *jobs, const char **text, fc_error *err);
