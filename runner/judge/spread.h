/* Answers in which the forces on virtual sites have been handed to their parents. */
#pragma once

#include "runner/judge/oracle.h"

/* Fills `values`, which arrive empty, with a row for each target of the question. */
typedef fc_status fc_answerer(fc_cache *cache, const fc_question *question, fc_values *values,
                              fc_error *err);

/* The same answer with spread forces. For a sampled question, `answer` is also asked for the sites
 * that load on the targets. The caller frees `values`, also after a failure. */
fc_status fc_answer_spread(fc_answerer *answer, fc_cache *cache, const fc_question *question,
                           fc_values *values, fc_error *err);

/* Distinct targets, and after them the virtual sites that load on them. */
typedef struct fc_loads {
    const fc_system *system;
    int32_t *particles;
    size_t count;
} fc_loads;

/* The caller frees loads->particles, also after a failure. */
fc_status fc_list_loads(const fc_system *system, const int32_t *targets, size_t count,
                        fc_loads *loads, fc_error *err);

/* `forces` has a row for each of the loads. Those of the targets become their spread forces. */
fc_status fc_spread_loads(const fc_loads *loads, double (*forces)[3], fc_error *err);
