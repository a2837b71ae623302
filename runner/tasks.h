/* The requests that a worker answers. */
#pragma once

#include "runner/job.h"

/* Answered by fc_job_run. */
json_t *fc_task_run(const fc_job *job);

/* Answered by fc_job_eval. */
json_t *fc_task_eval(const fc_job *job, const char *xyz_path);

/* Answered by a description of the GPU, or FC_ERR_NO_DEVICE. */
json_t *fc_task_gpu(void);
