#include "runner/report/junit.h"

#include <math.h>

#include "core/status.h"
#include "formats/output.h"
#include "runner/report/page.h"
#include "runner/result_fields.h"
#include "runner/table.h"

static void write_failed_checks(FILE *file, const json_t *result)
{
    const json_t *checks = json_object_get(result, "checks");
    for (size_t c = 0; c < json_array_size(checks); c++) {
        const json_t *check = json_array_get(checks, c);
        if (!json_is_false(json_object_get(check, "pass")))
            continue;
        json_auto_t *line =
            json_sprintf("%s: %.3g, limit %.3g (%s)%s\n", fc_get_text(check, "name"),
                         fc_get_number(check, "value"), fc_get_number(check, "limit"),
                         fc_get_text(check, "reason"), fc_clues_of(check).text);
        fc_write_markup(file, json_string_value(line));
    }
    fc_write_markup(file, fc_get_text(result, "replay"));
}

/* The element that marks a result which did not pass; NULL if it did. */
static const char *element_of(const json_t *result)
{
    static const char *const ELEMENTS[][2] = {
        {"fail", "failure"}, {"error", "error"}, {"skip", "skipped"}};
    for (size_t e = 0; e < sizeof ELEMENTS / sizeof *ELEMENTS; e++)
        if (fc_text_is(result, "status", ELEMENTS[e][0]))
            return ELEMENTS[e][1];
    return NULL;
}

static void write_case(FILE *file, const json_t *result)
{
    json_auto_t *label = fc_result_label(result, NULL);
    json_auto_t *name =
        json_sprintf("%s (%s, %s)", json_string_value(label), fc_get_text(result, "backend"),
                     fc_get_text(result, "precision"));
    fputs("<testcase classname=\"", file);
    fc_write_markup(file, fc_get_text(result, "case"));
    fputs("\" name=\"", file);
    fc_write_markup(file, json_string_value(name));
    fprintf(file, "\" time=\"%.3f\">", fmax(fc_get_number(result, "wall_s"), 0));
    const char *element = element_of(result);
    if (element) {
        fprintf(file, "<%s message=\"", element);
        fc_write_markup(file, json_object_get(result, "message") ? fc_get_text(result, "message")
                                                                 : "a check failed");
        fputs("\">", file);
        write_failed_checks(file, result);
        fprintf(file, "</%s>", element);
    }
    fputs("</testcase>\n", file);
}

static size_t count_of(const json_t *results, const char *status)
{
    size_t count = 0;
    for (size_t r = 0; r < json_array_size(results); r++)
        count += fc_text_is(json_array_get(results, r), "status", status);
    return count;
}

fc_status fc_junit_write(const char *path, const json_t *results, fc_error *err)
{
    FILE *file = NULL;
    const fc_status status = fc_file_create(path, &file, err);
    if (status)
        return status;
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "<testsuite name=\"fieldcheck\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
            "skipped=\"%zu\">\n",
            json_array_size(results), count_of(results, "fail"), count_of(results, "error"),
            count_of(results, "skip"));
    for (size_t r = 0; r < json_array_size(results); r++)
        write_case(file, json_array_get(results, r));
    fputs("</testsuite>\n</testsuites>\n", file);
    return fc_file_finish(path, file, err);
}
