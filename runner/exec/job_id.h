/* What --resume knows a job by, and what people do. */
#pragma once

#include "runner/job/job.h"

/* All that the jobs of one run have in common. End with fc_job_namer_close. */
typedef struct fc_job_namer {
    const json_t *machine;
    json_t *code;    /* the digests of the program and of the libraries that are judged */
    json_t *digests; /* by path, so that each file is read once */
} fc_job_namer;

/* `plugin` is the path of one that is loaded, or NULL. `script_digest` may be NULL. */
fc_job_namer fc_job_namer_open(const json_t *machine, const char *plugin,
                               const char *script_digest);
void fc_job_namer_close(fc_job_namer *namer);

/* Changes with all that a result depends on: the case, the contents of its files and of the code,
 * the back end, and the hardware that matters to it. Where a file lies does not count. */
json_t *fc_job_id(const fc_job_namer *namer, const fc_job *job);

/* "salt-melt order=5", as the file of known failures and pytest name the job. It has the overrides
 * too, and the back end and the precision unless they are a plugin and double. Free it with
 * fc_text_free. */
char *fc_job_name(const fc_job *job);
