/* The requests that a worker answers. Both ends of the pipe are in requests.c. */
#pragma once

#include "runner/exec/interpreter.h"
#include "runner/job/eval.h"

/* Answered by the result of fc_job_run, as JSON. */
json_t *fc_request_run(const fc_job *job);

/* Answered by fc_job_eval. */
json_t *fc_request_eval(const fc_job *job, const fc_eval_request *wanted);

/* Answered by the status of fc_job_rehearse. */
json_t *fc_request_rehearse(const fc_job *job);

/* Answered by fc_describe_gpu. */
json_t *fc_request_gpu(void);

/* What answers requests. Zero the cache, and free it in the end. */
typedef struct fc_server {
    const fc_registry *registry;
    const fc_interpreter *interpreter; /* NULL unless the registry's plugin is a script */
    size_t cache_bytes;
    fc_cache cache;
} fc_server;

/* On success the caller releases *answer. */
fc_status fc_answer_request(fc_server *server, const json_t *request, json_t **answer,
                            fc_error *err);

/* The worker's end: answers requests on standard input until it closes. `plugin` is the path of one
 * to load, or NULL; `interpreter` is NULL unless that is a script. Returns the exit status. */
int fc_serve_requests(const char *plugin, const fc_interpreter *interpreter);
