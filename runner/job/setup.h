/* A job's solver, kept configured as the job's steps change its particles and settings. */
#pragma once

#include "runner/job/job.h"

typedef struct fc_job_setup {
    const fc_job *job;
    fc_cache *cache;
    fc_driver driver;
    /* Its method is `asked` with the parameters filled in that the case leaves open. */
    fc_question question;
    fc_settings asked; /* the case's, with the `set` steps so far */
    double accuracy;   /* what the parameters were just chosen for; 0 for nothing */

    const fc_method *suited_to; /* whose capabilities the settings follow: the job's, at first */
    json_t *adapted;            /* what that has just changed; NULL for nothing */
} fc_job_setup;

/* End with fc_job_setup_close. */
fc_job_setup fc_job_setup_open(const fc_job *job, fc_cache *cache);
void fc_job_setup_close(fc_job_setup *setup);

/* Applies a step's changes, which may be NULL, and chooses the open parameters anew. */
fc_status fc_job_setup_choose(fc_job_setup *setup, json_t *changes, fc_error *err);

/* These bring the solver up to the question: its cell and these settings, and its particles. */
fc_status fc_job_setup_configure(fc_job_setup *setup, fc_settings method, fc_error *err);
fc_status fc_job_setup_load(fc_job_setup *setup, fc_error *err);

/* The job's driver, ready for fc_driver_configure. */
fc_driver fc_job_driver(const fc_job *job);

/* Fills in the open parameters with the twin's choice, by the costs of the job's back end. */
fc_status fc_job_choose(const fc_job *job, fc_cache *cache, const fc_question *question,
                        fc_settings *chosen, fc_error *err);

/* The same within the capabilities of `method`. The values that those fix are added to the
 * question's settings. `chosen` starts zeroed, or is replaced. */
fc_status fc_job_choose_within(const fc_job *job, const fc_method *method, fc_cache *cache,
                               const fc_question *question, const fc_box *box, fc_settings *chosen,
                               fc_error *err);

/* Refuses a generated or replicated system before seconds are spent on making it. `with_twin` is
 * false if only the job's own back end will run. */
fc_status fc_job_foresee_memory(const fc_job *job, bool with_twin, fc_error *err);

/* Checks any system, once the method's parameters are known. */
fc_status fc_job_check_memory(const fc_job *job, bool with_twin, const fc_system *system,
                              fc_settings chosen, fc_error *err);
