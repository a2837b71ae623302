/* Figures. Each is NAME.dat, NAME.gp and, once gnuplot has run that script, NAME.svg and so on. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "fieldcheck.h"

typedef struct fc_plots {
    const char *out_dir, *plots_dir;
    unsigned formats; /* besides SVG, from fc_read_figure_formats */
    json_t *figures;  /* {name, title, caption} for each, and `drawn` once its SVG exists */
} fc_plots;

/* Writes a figure's numbers, and the variables that its script needs besides `name` and `heading`.
 */
typedef void fc_figure_writer(const json_t *results, FILE *data, FILE *script);

typedef struct fc_figure_kind {
    const char *name; /* of its script in plots_dir, and the start of its files' names */
    const char *caption;
    fc_figure_writer *write;
    const char *preamble; /* another script that it needs; may be NULL */
} fc_figure_kind;

/* Writes the data and script of one figure of `results`. `title` may be any text. */
fc_status fc_plots_add(const fc_plots *plots, const fc_figure_kind *kind, const char *title,
                       const json_t *results, fc_error *err);

/* Runs every script. FC_ERR_UNSUPPORTED if gnuplot is not installed. */
fc_status fc_plots_draw(const fc_plots *plots, fc_error *err);

/* Writes any text as a gnuplot string, in which nothing is evaluated. */
void fc_plot_quote(FILE *script, const char *text);

/* These add the figures of their kind that a results document calls for. */
fc_status fc_plot_errors(const fc_plots *plots, const json_t *document, fc_error *err);
fc_status fc_plot_curves(const fc_plots *plots, const json_t *document, fc_error *err);
fc_status fc_plot_bars(const fc_plots *plots, const json_t *document, fc_error *err);
