/* Results as JUnit XML, which CI services display. */
#include "formats/output.h"
#include "runner/results/report/parts.h"

static void write_problem(FILE *file, const char *element, const fc_result *result)
{
    fc_html(file, "<%s message=\"%s%s\">", element,
            fc_is_known_failure(result) ? "known failure: " : "",
            result->message ? result->message : "a check failed");
    FC_EACH (check, result->checks) {
        fc_auto_text *clues = fc_clues_of(check);
        if (check->verdict == FC_FAIL)
            fc_html(file, "%s: %.3g, limit %.3g (%s)%s\n", check->name, check->value, check->limit,
                    check->reason, clues);
    }
    fc_html(file, "%s</%s>", result->replay, element);
}

static void write_error_and_time(FILE *file, const fc_result *result)
{
    const double relative = fc_relative_error(result).value;
    if (fc_has_gross_error(result))
        fputs("GROSS ERROR: ", file);
    if (isnan(relative))
        fputs("no force error was measured", file);
    else
        fprintf(file, "relative force error %.3g, rms %.3g", relative, fc_rms_error(result).value);
    if (fc_median_time(result).is_present)
        fprintf(file, "; %.3g s a call", result->time.median_s);
}

static void write_outcome(FILE *file, const fc_result *result)
{
    static const char *const ELEMENTS[FC_VERDICTS] = {
        [FC_SKIP] = "skipped", [FC_FAIL] = "failure", [FC_ERROR] = "error"};
    /* JUnit has no "measured", and anything but `skipped` would count as a pass or a failure. */
    if (result->status == FC_MEASURED) {
        fputs("<skipped message=\"measured, not judged: ", file);
        write_error_and_time(file, result);
        fc_html(file, "\">%s</skipped>", fc_why_not_judged(result));
        return;
    }
    if (result->status != FC_PASS)
        write_problem(file, ELEMENTS[fc_is_known_failure(result) ? FC_SKIP : result->status],
                      result);
    fc_auto_text *remark = fc_known_remark(result);
    if (!*remark && !fc_has_gross_error(result))
        return;
    fputs("<system-out>", file);
    fc_html_unless_empty(file, "%s\n", remark);
    if (fc_has_gross_error(result))
        write_error_and_time(file, result);
    fputs("</system-out>", file);
}

fc_status fc_junit_write(const char *path, fc_results results, const char *run_error, fc_error *err)
{
    FILE *file = NULL;
    const fc_status status = fc_file_create(path, &file, err);
    if (status)
        return status;
    const fc_tally tally = fc_tally_of(results);
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "<testsuite name=\"fieldcheck\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
            "skipped=\"%zu\">\n",
            results.count + (run_error != NULL), tally.with[FC_FAIL],
            tally.with[FC_ERROR] + (run_error != NULL),
            tally.with[FC_SKIP] + tally.with[FC_MEASURED] + tally.known);
    FC_EACH (result, results) {
        fc_auto_text *name = fc_job_label(result, NULL);
        fc_html(file, "<testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">", result->case_name,
                name, fmax(fc_get_number(result->details, "wall_s"), 0));
        write_outcome(file, result);
        fputs("</testcase>\n", file);
    }
    if (run_error)
        fc_html(file,
                "<testcase classname=\"fieldcheck\" name=\"the run\"><error "
                "message=\"%s\"/></testcase>\n",
                run_error);
    fputs("</testsuite>\n</testsuites>\n", file);
    return fc_file_finish(path, file, err);
}
