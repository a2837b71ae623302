/* The pieces of a line of `gmx dump`, and its tables of vectors. */
#pragma once

#include "formats/frame.h"
#include "formats/text.h"

/* The next line. The text must not end here. */
fc_status fc_gmx_next_line(fc_lines *lines, fc_error *err);

/* The number after `label`, as 0.5 after "a=" in "n= 3, a= 5.0e-01". */
fc_status fc_gmx_number(const char *text, const char *label, double *number, fc_error *err);

/* The same for a whole number from 0 to below `limit`. */
fc_status fc_gmx_index(const char *text, const char *label, size_t limit, int32_t *index,
                       fc_error *err);

/* The next of the whole numbers in *rest, which blanks or commas separate. It is -1 if none is
 * left before a brace or the end. */
fc_status fc_gmx_next_index(char **rest, size_t limit, int32_t *index, fc_error *err);

/* Whether the line heads a table of that name, as "x (5955x3):" does. */
bool fc_gmx_heads_table(char *text, const char *name);

/* Reads the table whose heading is the current line, and says how finely its numbers were
 * stored. It must have `count` rows. */
fc_status fc_gmx_read_table(fc_lines *lines, size_t count, double (*rows)[3], fc_digits *digits,
                            fc_error *err);
