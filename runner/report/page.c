#include "runner/report/page.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "runner/result_fields.h"
#include "runner/table.h"

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>fieldcheck report</title>\n<style>\n"
    "body { font: 15px/1.4 sans-serif; max-width: 72em; margin: 1.5em auto; padding: 0 1em;\n"
    "       overflow-wrap: anywhere }\n"
    "h1 { font-size: 1.6em } h3 { font-size: 1.05em; margin-bottom: 0.2em } p { margin: 0.4em 0 }\n"
    "table { display: block; overflow-x: auto; overflow-wrap: normal; border-collapse: collapse;\n"
    "        margin: 0.5em 0 }\n"
    "th, td { padding: 0.15em 0.6em; text-align: left; border-bottom: 1px solid #ddd }\n"
    "td { vertical-align: top; font-variant-numeric: tabular-nums } .number { white-space: nowrap "
    "}\n"
    "summary { cursor: pointer; padding: 0.1em 0 }\n"
    "figure { margin: 2em 0 } img { max-width: 100% }\n"
    ".pass { color: #0072b2 } .fail, .error, .gross { color: #b34700; font-weight: bold }\n"
    ".measured { color: #666; font-style: italic }\n"
    ".skip, .about, figcaption { color: #666 }\n"
    "</style>\n</head>\n<body>\n";

void fc_write_markup(FILE *page, const char *text)
{
    for (const char *c = text; *c; c++)
        if (strchr("&<>\"'", *c))
            fprintf(page, "&#%d;", *c);
        else
            fputc((unsigned char)*c < ' ' && !strchr("\t\n", *c) ? '?' : *c,
                  page); /* XML has no way to hold those */
}

static void write_element(FILE *page, const char *tag, const char *style, const char *text)
{
    fprintf(page, "<%s%s", tag, *style ? " class=\"" : "");
    fc_write_markup(page, style);
    fputs(*style ? "\">" : ">", page);
    fc_write_markup(page, text);
    fprintf(page, "</%s>", tag);
}

static void write_number_cell(FILE *page, double number)
{
    if (isnan(number))
        fputs("<td>&ndash;</td>", page);
    else
        fprintf(page, "<td class=\"number\">%.2e</td>", number);
}

static bool has_status(const json_t *result, const char *status)
{
    return fc_text_is(result, "status", status);
}

/* Such as "2 fail, 40 pass; 1 with a gross error". */
static void write_tally(FILE *page, const json_t *results)
{
    const char *separator = "";
    for (const char *const *status = fc_result_statuses; *status; status++) {
        const size_t count = fc_count_status(results, *status);
        if (count == 0)
            continue;
        fprintf(page, "%s<span class=\"%s\">%zu %s</span>", separator, *status, count, *status);
        separator = ", ";
    }
    if (fc_count_gross(results) > 0)
        fprintf(page, "; <span class=\"gross\">%zu with a gross error</span>",
                fc_count_gross(results));
}

static void write_fact(FILE *page, const char *owner, const char *fact, const json_t *value)
{
    if (!json_is_string(value) && !json_is_number(value))
        return;
    json_auto_t *name = json_sprintf("%s%s%s", owner, *owner ? " " : "", fact),
                *number = json_sprintf("%.15g", json_number_value(value));
    fputs("<tr>", page);
    write_element(page, "td", "about", json_string_value(name));
    write_element(page, "td", "", json_string_value(json_is_string(value) ? value : number));
    fputc('\n', page);
}

static void write_machine(FILE *page, const char *run, json_t *machine)
{
    const char *name = NULL, *fact = NULL;
    json_t *value = NULL, *member = NULL;
    if (run)
        write_element(page, "h3", "", run);
    fputs("<table>\n", page);
    json_object_foreach (machine, name, value) {
        write_fact(page, "", name, value);
        json_object_foreach (value, fact, member)
            write_fact(page, name, fact, member);
    }
    fputs("</table>\n", page);
}

static void write_machines(FILE *page, const json_t *document)
{
    json_t *machines = json_object_get(document, "machines"), *machine = NULL;
    const char *run = NULL;
    fputs("<h2>Machine</h2>\n", page);
    if (json_object_size(machines) < 2)
        write_machine(page, NULL, json_object_get(document, "machine"));
    else
        json_object_foreach (machines, run, machine)
            write_machine(page, run, machine);
}

static void write_failed_checks(FILE *page, const json_t *checks)
{
    const char *header = "<table>\n<tr><th>check<th>kind<th>value<th>limit<th>why this limit\n";
    for (size_t c = 0; c < json_array_size(checks); c++) {
        const json_t *check = json_array_get(checks, c);
        if (!json_is_false(json_object_get(check, "pass")))
            continue;
        fprintf(page, "%s<tr>", header);
        header = "";
        fputs("<td>", page);
        fc_write_markup(page, fc_get_text(check, "name"));
        fc_write_markup(page, fc_clues_of(check).text);
        fputs("</td>", page);
        write_element(page, "td", "", fc_get_text(check, "kind"));
        write_number_cell(page, fc_get_number(check, "value"));
        write_number_cell(page, fc_get_number(check, "limit"));
        write_element(page, "td", "", fc_get_text(check, "reason"));
        fputc('\n', page);
    }
    fputs(*header ? "" : "</table>\n", page);
}

static void write_failures(FILE *page, const json_t *results)
{
    const char *heading = "<h2>Failures</h2>\n";
    for (size_t r = 0; r < json_array_size(results); r++) {
        const json_t *result = json_array_get(results, r);
        if (!fc_result_failed(result))
            continue;
        json_auto_t *label = fc_result_label(result, NULL);
        json_auto_t *title =
            json_sprintf("%s: %s (%s, %s)", fc_get_text(result, "status"), json_string_value(label),
                         fc_get_text(result, "backend"), fc_get_text(result, "precision"));
        fputs(heading, page);
        heading = "";
        write_element(page, "h3", "fail", json_string_value(title));
        write_element(page, "p", "", fc_get_text(result, "message"));
        write_failed_checks(page, json_object_get(result, "checks"));
        write_element(page, "code", "", fc_get_text(result, "replay"));
    }
}

static void write_note_cell(FILE *page, const json_t *result)
{
    fputs("<td class=\"about\">", page);
    if (fc_result_is_gross(result))
        fputs("<span class=\"gross\">gross error:</span> over 10%. ", page);
    if (has_status(result, "measured")) {
        fputs("Not judged: ", page);
        fc_write_markup(page, fc_why_not_judged(result));
    } else {
        fc_write_markup(
            page, fc_get_text(result, json_object_get(result, "message") ? "message" : "warning"));
    }
    fputs("</td>", page);
}

static void write_row(FILE *page, const json_t *result)
{
    const json_t *verdicts = json_object_get(result, "verdicts");
    const char *words[] = {fc_get_text(result, "status"), fc_get_text(verdicts, "implementation"),
                           fc_get_text(verdicts, "method")};
    json_auto_t *label = fc_result_label(result, NULL);
    fputs("<tr>", page);
    write_element(page, "td", "", json_string_value(label));
    write_element(page, "td", "", fc_get_text(result, "backend"));
    write_element(page, "td", "", fc_get_text(result, "precision"));
    for (int w = 0; w < 3; w++)
        write_element(page, "td", words[w], words[w]);
    write_number_cell(page, fc_number_at(result, "force_error", "rms"));
    write_number_cell(page, fc_number_at(result, "estimate", "force_error"));
    write_number_cell(page, fc_number_at(result, "force_error", "relative"));
    write_number_cell(page, fc_number_at(result, "time", "median_s"));
    write_note_cell(page, result);
    fputc('\n', page);
}

static void write_case(FILE *page, const char *name, const json_t *results)
{
    fputs("<details>\n<summary>", page);
    write_element(page, "b", "", name);
    fputc(' ', page);
    write_tally(page, results);
    fputc(' ', page);
    write_element(page, "span", "about", fc_get_text(json_array_get(results, 0), "about"));
    fputs("</summary>\n<table>\n<tr><th>job<th>back end<th>precision<th>status<th>implementation"
          "<th>method<th>force error<th>estimate<th>relative<th>seconds<th>note\n",
          page);
    for (const char *const *status = fc_result_statuses; *status; status++)
        for (size_t r = 0; r < json_array_size(results); r++)
            if (has_status(json_array_get(results, r), *status))
                write_row(page, json_array_get(results, r));
    fputs("</table>\n</details>\n", page);
}

static void write_cases(FILE *page, const json_t *results)
{
    json_auto_t *cases = json_object();
    for (size_t r = 0; r < json_array_size(results); r++)
        fc_group_result(cases, fc_get_text(json_array_get(results, r), "case"),
                        json_array_get(results, r));
    fputs("<h2>Cases</h2>\n", page);
    const char *name = NULL;
    json_object_foreach (cases, name, results)
        write_case(page, name, results);
}

/* As an image, an SVG can run no script, and its ids cannot clash with another's. */
static void write_image(FILE *page, FILE *svg, const char *title)
{
    fputs("<img src=\"data:image/svg+xml,", page);
    for (int c = fgetc(svg); c != EOF; c = fgetc(svg))
        fprintf(page, c >= ' ' && c <= 'z' && !strchr("\"#%&<>?\\", c) ? "%c" : "%%%02X", c);
    fputs("\" alt=\"", page);
    fc_write_markup(page, title);
    fputs("\">\n", page);
}

static void write_figure(FILE *page, const char *folder, const json_t *figure)
{
    const char *name = fc_get_text(figure, "name");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.svg", folder, name);
    FILE *svg = json_is_true(json_object_get(figure, "drawn")) ? fopen(path, "re") : NULL;
    fputs("<figure>\n", page);
    if (svg) {
        write_image(page, svg, fc_get_text(figure, "title"));
        fclose(svg);
    } else {
        fprintf(page, "<p>Not drawn: run <code>gnuplot %s.gp</code> in this folder.</p>\n", name);
    }
    fputs("<figcaption>", page);
    write_element(page, "b", "", fc_get_text(figure, "title"));
    fputc(' ', page);
    fc_write_markup(page, fc_get_text(figure, "caption"));
    fprintf(page, " Data and script: <code>%s.dat</code> and <code>.gp</code>.", name);
    fputs("</figcaption>\n</figure>\n", page);
}

void fc_write_page(FILE *page, const json_t *document, const fc_plots *plots)
{
    const json_t *results = json_object_get(document, "results");
    fprintf(page, "%s<h1>fieldcheck: ", HEAD);
    write_tally(page, results);
    fputs(json_array_size(results) ? "</h1>\n" : "no results</h1>\n", page);
    if (json_is_true(json_object_get(document, "unfinished")))
        write_element(page, "p", "fail", "This run was interrupted, so results are missing.");
    if (fc_count_status(results, "measured") > 0)
        write_element(page, "p", "about",
                      "A measured result has its error and time, but no limit was applied: it is "
                      "not a pass.");
    write_failures(page, results);
    write_cases(page, results);
    fputs(json_array_size(plots->figures) ? "<h2>Figures</h2>\n" : "", page);
    for (size_t f = 0; f < json_array_size(plots->figures); f++)
        write_figure(page, plots->out_dir, json_array_get(plots->figures, f));
    write_machines(page, document);
    fputs("</body>\n</html>\n", page);
}
