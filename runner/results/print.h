/* Results as text on standard output, unless a stream is given. */
#pragma once

#include "runner/results/list.h"

/* ---- `run` and `bench`: a row for each job as it ends ---- */

/* Starts zeroed, but for `bench`. */
typedef struct fc_table {
    bool bench, has_header;
    int case_width, point_width;
} fc_table;

/* Makes room for a case's name and swept keys. Call it for every point before the first row. */
void fc_table_fit(fc_table *table, const char *case_name, const json_t *point);

/* Skipped results get no row: fc_table_finish counts them by reason. */
void fc_table_row(fc_table *table, const fc_result *result);

/* Prints the first warning of each case, to standard error. */
void fc_table_warn(fc_results results);

/* Explains failures, skips and what was only measured, names the report if `out` is not NULL, and
 * ends with the tally. */
void fc_table_finish(fc_results results, const char *out);

/* ---- `verify`: a row for each frame, and then the details of one ---- */

void fc_print_frame_row(const fc_result *result, bool first, FILE *out);
void fc_print_frame_details(const fc_result *result, FILE *out);
