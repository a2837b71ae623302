/* The requests that a worker answers. */
#pragma once

#include "runner/job.h"

/* Answered by fc_job_run. */
json_t *fc_task_run(const fc_job *job);

/* Answered by fc_job_eval. */
json_t *fc_task_eval(const fc_job *job, json_t *files);

/* Answered by the status of fc_job_rehearse. */
json_t *fc_task_rehearse(const fc_job *job);

/* Answered by a description of the GPU, or FC_ERR_NO_DEVICE. */
json_t *fc_task_gpu(void);
