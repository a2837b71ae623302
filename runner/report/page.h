/* report.html, which needs no other file. */
#pragma once

#include "runner/report/plot.h"

void fc_write_page(FILE *page, const json_t *document, const fc_plots *plots);

/* Writes any text so that it stays text in HTML and XML. */
void fc_write_markup(FILE *page, const char *text);
