/* Two results documents, side by side. See docs/benchmarks.md. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* A list of {old, new}, either of which may be missing: the old results in their order, and then
 * those that are only new. */
json_t *fc_pair_results(const json_t *old_results, const json_t *new_results);

typedef struct fc_thresholds {
    double error_factor;
    double slowdown; /* 0.1 is 10% more time */
} fc_thresholds;

/* {regressions, notes, rows}, as `compare --json` prints it. */
json_t *fc_compare(const json_t *old_document, const json_t *new_document, fc_thresholds limits);

void fc_print_comparison(const json_t *comparison, bool as_markdown);
