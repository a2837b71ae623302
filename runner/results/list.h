/* Lists of results, and groups of them. */
#pragma once

#include "runner/results/text.h"

typedef struct fc_results {
    fc_result *list;
    size_t count;
} fc_results;

/* Leaves out items that are not objects. The caller frees *results, also after a failure. */
fc_status fc_results_from_json(const json_t *stored, fc_results *results, fc_error *err);
void fc_results_free(fc_results *results);
#define fc_auto_results __attribute__((cleanup(fc_results_free))) fc_results

/* The statuses, in the order in which reports list them. */
extern const fc_verdict fc_worst_first[FC_VERDICTS];

typedef struct fc_tally {
    size_t with[FC_VERDICTS]; /* how many results have each status, known failures aside */
    size_t known;             /* how many are known failures */
    size_t failures, gross;   /* how many fail or are errors, and how many have a gross error */
} fc_tally;

fc_tally fc_tally_of(fc_results results);

/* A failed frame is worse than one that passed, and that is worse than one that was not judged.
 * Among equals, the frame with the larger error is worse. `b` may be NULL. */
bool fc_frame_is_worse(const fc_result *a, const fc_result *b);
/* There must be at least one. */
const fc_result *fc_worst_frame(fc_results frames);

/* Every setting that `tune` timed, read from its best result. The caller frees the list. */
fc_results fc_settings_tried(const fc_result *best);

typedef struct fc_result_group {
    char *name;
    fc_results results; /* at least one; shallow copies, valid as long as their originals */
} fc_result_group;

/* Starts zeroed. Groups, and the results in each, keep the order in which they were added. */
typedef struct fc_groups {
    fc_result_group *list;
    size_t count;
    json_t *positions; /* from each name to its place in `list` */
} fc_groups;

/* Adds the result to the group that `format` names, which it starts if need be. */
__attribute__((format(printf, 3, 4))) void fc_groups_add(fc_groups *groups, const fc_result *result,
                                                         const char *format, ...);
/* An empty list if no group has that name. */
fc_results fc_groups_find(const fc_groups *groups, const char *name);
void fc_groups_free(fc_groups *groups);
#define fc_auto_groups __attribute__((cleanup(fc_groups_free))) fc_groups

fc_groups fc_group_by_case(fc_results results);
/* The results of `command`, which is "verify" or "tune", by the file that it was given. */
fc_groups fc_group_by_file(fc_results results, const char *command);
