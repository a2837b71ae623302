/* The jobs that failed. A broken kernel fails hundreds alike, so all but a few are folded. */
#include "runner/results/report/parts.h"

enum { OPEN_CASES = 3, OPEN_CHECKS = 4 };

/* Writes the first few checks that failed or, with `the_rest`, the others. Counts them all. */
static size_t write_failed_checks(FILE *page, const fc_checks *checks, bool the_rest)
{
    size_t failed = 0;
    for (fc_html_table table = {.page = page}; fc_next_pass(&table);) {
        failed = 0;
        FC_EACH (check, *checks)
            if (check->verdict == FC_FAIL && (failed++ >= OPEN_CHECKS) == the_rest) {
                fc_auto_text *clues = fc_clues_of(check),
                             *name = fc_sprintf("%s%s", check->name, clues);
                fc_write_check(&table, check, name, true);
            }
    }
    return failed;
}

static void write_failure(FILE *page, const fc_result *result, bool with_purpose)
{
    fc_auto_text *label = fc_job_label(result, NULL);
    fc_write_anchor(page, "<h3><a class=\"fail\" href=\"#", result->case_name);
    fc_html(page, "\">%s: %s</a></h3>\n", fc_verdict_names[result->status], label);
    if (with_purpose)
        fc_write_purpose(page, result);
    fc_auto_text *remark = fc_known_remark(result);
    fc_html_unless_empty(page, "<p>%s</p>\n", remark);
    fc_html_unless_empty(page, "<p>%s</p>\n", result->message);
    fc_html_unless_empty(page, "<p>%s</p>\n", result->explanation);
    const size_t failed = write_failed_checks(page, &result->checks, false);
    if (failed > OPEN_CHECKS) {
        fc_html(page, "<details>\n<summary>More checks that failed: %zu</summary>\n",
                failed - OPEN_CHECKS);
        write_failed_checks(page, &result->checks, true);
        fputs("</details>\n", page);
    }
    fc_html_unless_empty(page, "<pre>%s</pre>\n", result->replay);
    if (result->shrunk.case_path)
        fc_html(page, "<p>Shrunk to %zu particles%s:</p>\n", result->shrunk.count,
                result->shrunk.is_intermittent ? ", which do not fail every time" : "");
    fc_html_unless_empty(page, "<pre>%s</pre>\n", result->shrunk.replay);
}

static void write_failures_of_case(FILE *page, fc_results failures)
{
    fputs("<div class=\"card is-fail\">\n", page);
    write_failure(page, failures.list, true);
    if (failures.count > 1)
        fc_html(page, "<details>\n<summary>More jobs of this case that failed: %zu</summary>\n",
                failures.count - 1);
    for (size_t f = 1; f < failures.count; f++)
        write_failure(page, &failures.list[f], false);
    fputs(failures.count > 1 ? "</details>\n</div>\n" : "</div>\n", page);
}

void fc_write_failures(FILE *page, fc_results results)
{
    fc_auto_groups cases = {0};
    FC_EACH (result, results)
        if (fc_fails_the_run(result))
            fc_groups_add(&cases, result, "%s", result->case_name);
    if (cases.count == 0)
        return;
    fputs("<section id=\"failures\">\n<h2>Failures</h2>\n", page);
    for (size_t c = 0; c < cases.count; c++) {
        if (c == OPEN_CASES)
            fc_html(page,
                    "<details>\n<summary class=\"fail\">More cases that failed: %zu</summary>\n",
                    cases.count - OPEN_CASES);
        write_failures_of_case(page, cases.list[c].results);
    }
    fputs(cases.count > OPEN_CASES ? "</details>\n</section>\n" : "</section>\n", page);
}
