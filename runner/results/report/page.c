/* report.html: its heading, the order of its sections, and the last of them, on the machine. */
#include "runner/results/report/parts.h"

void fc_begin_page(FILE *page, const char *command, const char *subject)
{
    fc_html(page,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"generator\" content=\"fieldcheck\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>fieldcheck %s%s%s</title>\n",
            command, *subject ? ": " : "", subject);
    fprintf(page, "<style>\n%s</style>\n</head>\n<body>\n", fc_page_style);
}

void fc_end_page(FILE *page)
{
    fprintf(page, "<script>\n%s</script>\n</body>\n</html>\n", fc_page_script);
}

/* A click on this link makes the script filter the cases by the result's method and back end, and
 * by `key`. Without a result it writes nothing. */
static void open_link(FILE *page, const fc_result *result, const char *key, const char *value)
{
    if (result)
        fc_html(page, "<a href=\"#cases\" data-method=\"%s\" data-backend=\"%s\" data-%s=\"%s\">",
                fc_method_name_of(result), result->backend, key, value);
}

void fc_write_tally(FILE *page, fc_results results, bool linked)
{
    const fc_tally tally = fc_tally_of(results);
    const fc_result *first = linked ? results.list : NULL;
    const char *separator = "", *end = linked ? "</span></a>" : "</span>";
    for (size_t s = 0; s < FC_VERDICTS; s++) {
        const size_t count = tally.with[fc_worst_first[s]];
        const char *status = fc_verdict_names[fc_worst_first[s]];
        if (count == 0)
            continue;
        fputs(separator, page);
        open_link(page, first, "status", status);
        fprintf(page, "<span class=\"%s\">%zu %s%s", status, count, status, end);
        separator = ", ";
    }
    if (tally.known > 0) {
        fputs(separator, page);
        open_link(page, first, "status", "known");
        fprintf(page, "<span class=\"known\">%zu known to fail%s", tally.known, end);
    }
    if (tally.gross == 0)
        return;
    fputs(linked ? "<br>" : "; ", page);
    open_link(page, first, "text", "gross error");
    fprintf(page, "<span class=\"gross\">%zu with a gross error%s", tally.gross, end);
}

/* ---- The machine ---- */

static void write_fact(FILE *page, const char *owner, const char *fact, const json_t *value)
{
    if (json_is_string(value))
        fc_html(page, "<dt>%s %s<dd>%s\n", owner, fact, json_string_value(value));
    else if (json_is_number(value))
        fc_html(page, "<dt>%s %s<dd>%.15g\n", owner, fact, json_number_value(value));
}

static void write_machine(FILE *page, json_t *machine)
{
    const char *name = NULL, *fact = NULL;
    json_t *value = NULL, *member = NULL;
    fputs("<dl>\n", page);
    json_object_foreach (machine, name, value) {
        write_fact(page, "", name, value);
        json_object_foreach (value, fact, member)
            write_fact(page, name, fact, member);
    }
    fputs("</dl>\n", page);
}

static void write_machines(FILE *page, const fc_document *document)
{
    json_t *machines = document->machines, *machine = NULL;
    const char *run = NULL;
    fputs("<section id=\"machine\">\n<h2>Machine</h2>\n", page);
    if (json_object_size(machines) < 2)
        write_machine(page, document->machine);
    else
        json_object_foreach (machines, run, machine) {
            fc_html(page, "<h3>%s</h3>\n", run);
            write_machine(page, machine);
        }
    fputs("</section>\n", page);
}

/* ---- The page ---- */

/* The command that gave every result; "report" if they come from several. */
static const char *sole_command(const fc_document *document)
{
    const char *command =
        document->results.count ? document->results.list->command : document->command;
    FC_EACH (result, document->results)
        if (strcmp(result->command, command) != 0)
            return "report";
    return *command ? command : "report";
}

/* Warns of problems with the run as a whole, which no single result shows. */
static void write_alerts(FILE *page, const fc_document *document)
{
    if (document->is_unfinished)
        fputs("<p class=\"alert\">This run stopped early, so results are missing.</p>\n", page);
    if (document->is_cut_short)
        fputs("<p class=\"alert\">The file's last frame is cut short, and was not judged.</p>\n",
              page);
    fc_html_unless_empty(page, "<p class=\"alert\">The run failed: %s</p>\n", document->message);
    FC_EACH (result, document->results)
        if (result->known == FC_PASSES_NOW) {
            fc_auto_text *label = fc_job_label(result, NULL), *remark = fc_known_remark(result);
            fc_html(page, "<p class=\"alert\">%s: %s.</p>\n", label, remark);
        }
}

static void write_jobs(FILE *page, fc_results results, const fc_plots *plots)
{
    const fc_tally tally = fc_tally_of(results);
    fputs("<nav>", page);
    if (tally.failures > 0)
        fputs("<a href=\"#failures\">Failures</a> ", page);
    else if (tally.with[FC_PASS] > 0)
        fputs(tally.known ? "<span>No new failure</span> " : "<span>No job failed</span> ", page);
    if (plots->count > 0)
        fputs("<a href=\"#figures\">Figures</a> ", page);
    fputs("<a href=\"#cases\">Cases</a> <a href=\"#machine\">Machine</a></nav>\n", page);
    fc_write_summary(page, plots->registry, results);
    fc_write_failures(page, results);
    fc_write_figures(page, plots, true);
    fc_write_cases(page, results, plots);
}

/* `plot` may have been given the results for several files. */
static void write_each_file(FILE *page, const fc_groups *files,
                            void (*write)(FILE *page, fc_results results))
{
    FC_EACH (file, *files) {
        if (files->count > 1)
            fc_html(page, "<h2 class=\"file\">%s</h2>\n", file->name);
        write(page, file->results);
    }
}

void fc_write_page(FILE *page, const fc_document *document, const fc_plots *plots)
{
    const fc_results results = document->results;
    const char *command = sole_command(document);
    const bool verifies = strcmp(command, "verify") == 0, tunes = strcmp(command, "tune") == 0;
    fc_auto_groups cases = fc_group_by_case(results);
    const char *subject = cases.count == 1 ? cases.list->name : "";

    fc_begin_page(page, command, subject);
    fc_html(page, "<h1><small>fieldcheck %s%s%s</small> ", command, *subject ? ": " : "", subject);
    if (!tunes) /* a shortlist's count of passes says nothing */
        fc_write_tally(page, results, false);
    fputs(results.count ? "</h1>\n" : "no results</h1>\n", page);
    write_alerts(page, document);
    if (verifies || tunes) {
        fc_auto_groups files = fc_group_by_file(results, command);
        write_each_file(page, &files, verifies ? fc_write_worst_frame : fc_write_choice);
        fc_write_figures(page, plots, false);
        write_each_file(page, &files, verifies ? fc_write_frames : fc_write_search);
    } else if (results.count > 0) {
        write_jobs(page, results, plots);
    }
    write_machines(page, document);
    fc_end_page(page);
}
