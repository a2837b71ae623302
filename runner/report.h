/* Figures and report.html, from a results document. */
#pragma once

#include <jansson.h>

#include "fieldcheck.h"

/* Writes into `out_dir`, which must exist: report.html, and for each figure its data, its script
 * (made from one in `plots_dir`) and its SVG.
 *
 * FC_ERR_UNSUPPORTED means only that gnuplot is not installed: all but the SVGs has been written,
 * and `err` holds a note for the user. */
fc_status fc_report_write(const json_t *results_document, const char *out_dir,
                          const char *plots_dir, fc_error *err);

/* Writes any text so that it stays text in HTML and XML. */
void fc_write_markup(FILE *page, const char *text);
