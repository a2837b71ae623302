/* A job: one point of a case, on one back end, in one precision. */
#pragma once

#include "core/solver.h"
#include "runner/judge/judging.h"

typedef struct fc_job {
    const fc_case *point;
    const fc_method *method; /* any descriptor that has the name of the point's method */
    fc_precision precision;
    int device;
    bool bench; /* time at length, and judge only the part asked for */
} fc_job;

/* FC_ERR_UNSUPPORTED, with the reason, if the case alone shows that a plugin cannot take it. */
fc_status fc_job_admits(const fc_job *job, fc_error *err);

/* Evaluates, judges and times. The caller frees `result`, also after a failure. It borrows text
 * from the job's point and method. */
fc_status fc_job_run(const fc_job *job, fc_cache *cache, fc_result *result, fc_error *err);

/* Has the job's method read the parameters of the case and of its steps, and does nothing else. */
fc_status fc_job_rehearse(const fc_job *job, fc_cache *cache, fc_error *err);

/* A result for a job that gave none of its own: `status` is FC_SKIP or FC_ERROR. */
fc_result fc_job_unfinished(const fc_job *job, fc_verdict status, const char *message);

/* The same point on the CPU twin. */
static inline fc_job fc_twin_job(const fc_job *job)
{
    return (fc_job){.point = job->point, .method = fc_twin_of(job->point->method)};
}
