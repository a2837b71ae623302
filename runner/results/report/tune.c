/* The page of `tune`: the lines to paste, and after the figures all that was tried. */
#include "runner/results/report/parts.h"

static void write_settings(FILE *page, fc_results settings, bool ranked)
{
    for (fc_html_table table = {.page = page}; fc_next_pass(&table);)
        FC_EACH (setting, settings) {
            const double rank = (double)(setting - settings.list + 1);
            fc_begin_row(&table, NULL);
            fc_number_cell(&table, "rank", FC_CELL_COUNT, fc_number_if(ranked, rank));
            fc_word_cell(&table, "settings", fc_label_of(setting->point).text);
            fc_number_cell(&table, "relative error", FC_CELL_NUMBER, fc_relative_error(setting));
            fc_number_cell(&table, "time", FC_CELL_SECONDS, fc_median_time(setting));
            fc_status_cell(&table, "accuracy", setting);
        }
}

static void write_lines(FILE *page, const fc_result *result)
{
    fc_auto_text *line = fc_method_as_line(result->method);
    fc_html(page, "<pre>%s</pre>\n", *fc_or_empty(result->settings) ? result->settings : line);
}

static void write_caveats(FILE *page, const fc_result *best)
{
    const json_t *error = json_object_get(best->details, "force_error");
    if (json_object_get(error, "noise"))
        fc_html(page,
                "<p>The truncation error is %.2g, and the particle noise %.2g. These are "
                "estimates, so they must meet the accuracy by 2.5 standard errors.</p>\n",
                fc_get_number(error, "truncation"), fc_get_number(error, "noise"));
    if (json_is_null(json_object_get(error, "unresolved")))
        fputs("<p class=\"alert\">The field still changes on scales below the spacing of the "
              "particles, so the errors are lower bounds and no setting can pass.</p>\n",
              page);
    if (best->slab_error.is_present)
        fc_html(page, "<p>The padding of slab %g alone leaves an error of %.2g.%s</p>\n",
                best->padding, best->slab_error.value,
                fc_is_failure(best->status) ? " With --slab auto, tune finds enough padding." : "");
    fc_html_unless_empty(page, "<p>%s</p>\n", best->note);
}

void fc_write_choice(FILE *page, fc_results shortlist)
{
    const fc_result *best = shortlist.list;
    const char *status = fc_verdict_names[best->status];
    const char *code = *fc_or_empty(best->code) ? best->code : "your code";
    fc_html(page, "<div class=\"card is-%s\">\n<h2 class=\"%s\">", status, status);
    fc_html(page,
            fc_is_failure(best->status)
                ? "Nothing that was tried reaches %g</h2>\n<p>The most accurate setting has"
                : "The fastest setting that reaches %g</h2>\n<p>It has",
            fc_accuracy_asked(best));
    fc_html(page, " a relative rms force error of <b>%.2e</b>. ", fc_relative_error(best).value);
    fc_html(page, best->settings ? "Its lines for %s:</p>\n" : "Its line for a case:</p>\n", code);
    write_lines(page, best);
    write_caveats(page, best);
    fc_html(page, "<p class=\"about\">%s on %.0f particles, timed on the %s in %s precision.",
            fc_method_name_of(best), fc_particle_count(best).value, best->backend, best->precision);
    if (best->settings)
        fc_html(page,
                " The rank comes from a model of %s's costs: time the shortlist there, then verify "
                "the setting "
                "that you keep.",
                code);
    fputs("</p>\n</div>\n", page);
    if (shortlist.count < 2)
        return;
    fputs("<h2>Shortlist</h2>\n", page);
    write_settings(page, shortlist, true);
    fputs("<details>\n<summary>The lines of the others</summary>\n", page);
    for (size_t r = 1; r < shortlist.count; r++) {
        fc_html(page, "<h3>Rank %zu</h3>\n", r + 1);
        write_lines(page, &shortlist.list[r]);
    }
    fputs("</details>\n", page);
}

void fc_write_search(FILE *page, fc_results shortlist)
{
    fc_auto_results tried = fc_settings_tried(shortlist.list);
    if (tried.count <= shortlist.count)
        return;
    fc_html(page, "<h2>The search</h2>\n<details>\n<summary>All %zu settings, as tried</summary>\n",
            tried.count);
    write_settings(page, tried, false);
    fputs("</details>\n", page);
}
