/* The text of `run` and `bench`. */
#include <stdio.h>

#include "runner/results/print.h"
#include "runner/results/share.h"

/* A longer label gets a line to itself, so that it does not widen every row. */
enum { WIDEST_COLUMN = 32 };

static void widen(int *width, const char *heading, const char *text)
{
    const size_t length = strlen(text) <= WIDEST_COLUMN ? strlen(text) : 0;
    const int needed = (int)(length > strlen(heading) ? length : strlen(heading));
    *width = needed > *width ? needed : *width;
}

void fc_table_fit(fc_table *table, const char *case_name, const json_t *point)
{
    widen(&table->case_width, "case", case_name);
    widen(&table->point_width, "point", fc_label_of(point).text);
}

static fc_label cell(fc_optional number, const char *format, double unit)
{
    fc_label label = {"-"};
    if (number.is_present)
        snprintf(label.text, sizeof label.text, format, number.value / unit);
    return label;
}

static fc_label duration(fc_optional seconds)
{
    if (seconds.value < 1e-3)
        return cell(seconds, "%.0f us", 1e-6);
    return seconds.value < 1 ? cell(seconds, "%.1f ms", 1e-3) : cell(seconds, "%.2f s ", 1);
}

static void print_header(const fc_table *table)
{
    printf("%-*s  %-*s  %-10s %8s  %-14s  ", table->case_width, "case", table->point_width, "point",
           "back end", "N", "implementation");
    if (table->bench)
        printf("%7s %12s  %-8s %10s %7s %-6s %10s %8s %6s  %s\n", "error", "relative    ", "status",
               "us", "spread", "launch", "cold us", "MB", "limit", "stages, us");
    else
        printf("%-12s  %9s  %s\n", "method", "time", "status");
}

static void print_bench_columns(const fc_result *result)
{
    const fc_times *time = &result->time;
    printf(
        "%-8s %10s %7s %-6s %10s %8s %6s ", fc_status_word(result),
        cell(fc_median_time(result), "%.1f", 1e-6).text,
        cell(fc_number_if(time->launch && !time->lacks_spread, time->spread_s), "%.1f", 1e-6).text,
        fc_or_empty(time->launch),
        cell(fc_number_if(time->cold_s > 0, time->cold_s), "%.1f", 1e-6).text,
        cell(fc_get_optional(result->details, "device_bytes"), "%.1f", 1e6).text,
        cell(result->ceiling_share, "%.0f%%", 0.01).text);
    const char *name = NULL;
    json_t *seconds = NULL;
    json_object_foreach (time->stages, name, seconds)
        if (json_number_value(seconds) > 0)
            printf(" %s %.1f", name, json_number_value(seconds) * 1e6);
}

void fc_table_row(fc_table *table, const fc_result *result)
{
    if (result->status == FC_SKIP)
        return;
    if (!table->has_header)
        print_header(table);
    table->has_header = true;

    const int width = table->case_width + 2 + table->point_width;
    const int used = printf("%-*s  %-*s", table->case_width, result->case_name, table->point_width,
                            fc_label_of(result->point).text);
    if (used > width)
        printf("\n%*s", width, "");
    const fc_optional from_twin =
        fc_number_if(result->has_implementation_error, result->implementation_error);
    printf("  %-3s %-6s %8s  %7s %-6s  ", result->backend, result->precision,
           cell(fc_particle_count(result), "%.0f", 1).text, cell(from_twin, "%.1e", 1).text,
           result->lacks_verdicts ? "" : fc_status_words[result->implementation_verdict]);
    if (table->bench)
        printf("%7s ", cell(fc_rms_error(result), "%.1e", 1).text);
    printf("%7s %-4s  ", cell(fc_relative_error(result), "%.1e", 1).text,
           result->lacks_verdicts ? "" : fc_status_words[result->method_verdict]);
    if (table->bench)
        print_bench_columns(result);
    else
        printf("%9s  %s", duration(fc_median_time(result)).text, fc_status_word(result));
    puts(fc_has_gross_error(result) ? "  GROSS ERROR" : "");
    fflush(stdout);
}

void fc_table_warn(fc_results results)
{
    fc_auto_groups cases = {0};
    FC_EACH (result, results)
        if (result->warning)
            fc_groups_add(&cases, result, "%s", result->case_name);
    FC_EACH (group, cases) {
        const fc_result *first = group->results.list;
        const fc_label point = fc_label_of(first->point);
        fprintf(stderr, "fieldcheck: warning: %s%s%s: %s", group->name, *point.text ? " " : "",
                point.text, first->warning);
        if (group->results.count > 1)
            fprintf(stderr, " (%zu results of this case have a warning)", group->results.count);
        fputc('\n', stderr);
    }
}

/* Counts by reason what was not judged in the results whose status has its bit in `statuses`. */
static void print_reasons(fc_results results, unsigned statuses, const char *what)
{
    fc_auto_groups reasons = {0};
    FC_EACH (result, results)
        if ((statuses >> result->status & 1) && *fc_why_not_judged(result))
            fc_groups_add(&reasons, result, "%s", fc_why_not_judged(result));
    FC_EACH (reason, reasons)
        printf("%s (%zu): %s\n", what, reason->results.count, reason->name);
}

void fc_table_finish(fc_results results, const char *out)
{
    FC_EACH (result, results)
        if (fc_fails_the_run(result) || result->known == FC_PASSES_NOW) {
            fc_auto_text *account = fc_account_of(result);
            printf("\n%s\n", account);
        }
    putchar('\n');
    print_reasons(results, 1U << FC_PASS | 1U << FC_FAIL | 1U << FC_ERROR,
                  "Method error not judged");
    print_reasons(results, 1U << FC_MEASURED, "Measured, not judged");
    print_reasons(results, 1U << FC_SKIP, "Skipped");
    const fc_tally tally = fc_tally_of(results);
    if (tally.gross > 0)
        printf("Gross error (%zu): the forces are over 10%% from the exact ones\n", tally.gross);
    fc_auto_text *share = fc_share_judged(results);
    if (*share)
        puts(share);
    if (out)
        printf("Report: %s/report.html\n", out);
    printf("%zu passed, %zu failed, %zu skipped", tally.with[FC_PASS], tally.failures,
           tally.with[FC_SKIP]);
    if (tally.with[FC_MEASURED] > 0)
        printf(", %zu measured", tally.with[FC_MEASURED]);
    if (tally.known > 0)
        printf(", %zu known to fail", tally.known);
    putchar('\n');
}
