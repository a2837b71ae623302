/* From a worker's reply to a job's result, as JSON. */
#pragma once

#include "runner/exec/ranks.h"
#include "runner/job/job.h"

/* A job that gave no result of its own gets one that says why. This may ask the worker whose fault
 * that was, and fails only for what must stop the run. The caller releases *result. */
fc_status fc_result_of_reply(fc_worker *worker, const fc_job *job, const fc_reply *reply,
                             json_t **result, fc_error *err);

/* The result of a job that fc_plan_admits refused with this status and reason. */
json_t *fc_result_of_refusal(const fc_job *job, fc_status status, const char *reason);
