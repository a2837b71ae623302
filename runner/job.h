/* A job: one point of a case, on one back end, in one precision. */
#pragma once

#include <stdbool.h>

#include "runner/cache.h"

typedef struct fc_job {
    const json_t *point; /* from fc_case_load */
    const fc_method *method;
    fc_precision precision;
    int device;
    bool bench; /* time at length, and judge only the part asked for */
} fc_job;

/* "double" and "single", by fc_precision; ends with NULL. */
extern const char *const fc_precision_names[];

/* Evaluates, judges and times. On success the caller releases *result. */
fc_status fc_job_run(const fc_job *job, fc_cache *cache, json_t **result, fc_error *err);

/* Evaluates once, saves that to `xyz_path` unless it is NULL, and answers as `eval --json` prints.
 * On success the caller releases *answer. */
fc_status fc_job_eval(const fc_job *job, fc_cache *cache, const char *xyz_path, json_t **answer,
                      fc_error *err);

/* The result of a job that gave none of its own: `status` is "skip" or "error". */
json_t *fc_job_unfinished(const fc_job *job, const char *status, const char *message);
