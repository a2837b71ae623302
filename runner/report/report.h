/* Figures, report.html and results.csv, from a results document. */
#pragma once

#include <jansson.h>

#include "fieldcheck.h"

/* Turns a list such as "png,pdf", or NULL, into what fc_report_write takes. */
fc_status fc_read_figure_formats(const char *list, unsigned *formats, fc_error *err);

/* Writes into `out_dir`, which must exist: the page, the table, and for each figure its data, its
 * script (made from one in `plots_dir`), its SVG and the other `formats`.
 *
 * FC_ERR_UNSUPPORTED means only that gnuplot is not installed: all but the drawings has been
 * written, and `err` holds a note for the user. */
fc_status fc_report_write(const json_t *document, const char *out_dir, const char *plots_dir,
                          unsigned formats, fc_error *err);
