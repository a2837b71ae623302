/* What is asked of a method: which particles, at which moment of a job, with which settings. */
#pragma once

#include "core/random.h"
#include "reference/sample.h"
#include "runner/base/cache.h"
#include "runner/base/cleanup.h"
#include "runner/case/case.h"

/* One evaluation, which other processes may share. */
typedef struct fc_sum {
    const fc_method *method;
    fc_settings settings; /* complete */
    fc_precision precision;
    unsigned unwanted; /* fc_output_bits that are not needed */
    const fc_system *system;
    const int32_t *targets; /* NULL for all particles */
    size_t target_count;
    int device;
} fc_sum;

/* Has MPI ranks evaluate it. The caller frees `values`, also after a failure. */
typedef fc_status fc_sum_divider(const fc_sum *sum, fc_values *values, fc_error *err);

typedef struct fc_question {
    const fc_case *point;
    size_t steps;           /* how many of the point's steps have been taken */
    bool rounded;           /* the particles' numbers are rounded to float */
    const fc_system *given; /* in place of the point's system; a cache then serves only this one */

    fc_settings method;
    unsigned unwanted;      /* fc_output_bits that are not needed */
    bool sampled;           /* the outputs are wanted only at */
    const int32_t *targets; /* these particles, */
    size_t target_count;    /* which are FC_SAMPLE_SIZE if this is 0 */
    double accuracy;        /* what is enough for an exact answer; 0 asks for all digits */

    bool on_gpu;
    int device;
    fc_sum_divider *divide; /* may be NULL */
} fc_question;

static inline size_t fc_target_count(const fc_question *question)
{
    return question->target_count ? question->target_count : FC_SAMPLE_SIZE;
}

/* The particles that the question is about. The cache owns them. */
fc_status fc_question_system(fc_cache *cache, const fc_question *question, const fc_system **system,
                             fc_error *err);

/* The same for a question without given particles, with the settings of their file's run. */
fc_status fc_question_frame(fc_cache *cache, const fc_question *question, const fc_frame **frame,
                            fc_error *err);

/* Whether no step so far has changed the particles. */
bool fc_is_as_built(const fc_question *question);

/* A cache key that is equal for questions with the same answer, even in different cases. */
json_t *fc_question_key(const fc_question *question);

/* Draws the targets of a sampled question, each particle with the same chance. The same count gives
 * the same targets, so answers are shared. End with fc_sample_free, also after a failure. */
fc_status fc_sample_evenly(fc_question *question, size_t count, fc_sample *sample, fc_error *err);
