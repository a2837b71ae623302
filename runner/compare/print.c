/* A comparison as a table: aligned for a terminal, or in Markdown. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "runner/compare/compare.h"
#include "runner/result_fields.h"

enum { COLUMNS = 8 };

static json_t *figure(const json_t *row, const char *side, const char *field, const char *format,
                      double unit)
{
    const double number = fc_number_at(row, side, field);
    return isnan(number) ? json_string("-") : json_sprintf(format, number / unit);
}

static json_t *verdict(const json_t *row)
{
    const json_t *changes = json_object_get(row, "changes");
    json_t *text = json_string(json_is_true(json_object_get(row, "regression")) ? "FAIL: " : "");
    for (size_t c = 0; c < json_array_size(changes); c++) {
        json_auto_t *shorter = text;
        text = json_sprintf("%s%s%s", json_string_value(shorter), c ? ", " : "",
                            json_string_value(json_array_get(changes, c)));
    }
    return text;
}

static json_t *cells_of(const json_t *row)
{
    const double ratio =
        fc_number_at(row, "new", "median_s") / fc_number_at(row, "old", "median_s");
    return json_pack(
        "[O, s++, o, o, o, o, o, o]", json_object_get(row, "job"), fc_get_text(row, "backend"), " ",
        fc_get_text(row, "precision"), figure(row, "old", "force_error", "%.1e", 1),
        figure(row, "new", "force_error", "%.1e", 1), figure(row, "old", "median_s", "%.1f", 1e-6),
        figure(row, "new", "median_s", "%.1f", 1e-6),
        isfinite(ratio) ? json_sprintf("%+.1f%%", 100 * (ratio - 1)) : json_string("-"),
        verdict(row));
}

/* Regressions come first, and then the other changes. */
static json_t *table_of(const json_t *rows, bool with_unchanged)
{
    json_t *table = json_pack("[[s, s, s, s, s, s, s, s]]", "job", "back end", "old error",
                              "new error", "old us", "new us", "time", "change");
    for (int rank = 2; rank >= (with_unchanged ? 0 : 1); rank--)
        for (size_t r = 0; r < json_array_size(rows); r++) {
            const json_t *row = json_array_get(rows, r);
            if (json_is_true(json_object_get(row, "regression")) +
                    (json_array_size(json_object_get(row, "changes")) > 0) ==
                rank)
                json_array_append_new(table, cells_of(row));
        }
    return table;
}

static const char *cell(const json_t *table, size_t row, size_t column)
{
    return json_string_value(json_array_get(json_array_get(table, row), column));
}

static void print_text(const char *text, bool as_markdown)
{
    for (const char *c = text; *c; c++)
        if (as_markdown && *c == '@') /* a backslash does not stop a mention */
            fputs("@&#8203;", stdout);
        else if (as_markdown && strchr("\\`*_[]<>|&~#$!", *c))
            printf("\\%c", *c);
        else
            putchar(iscntrl((unsigned char)*c) ? ' ' : *c);
}

static void print_markdown(const json_t *table)
{
    for (size_t r = 0; r < json_array_size(table); r++) {
        for (size_t c = 0; c < COLUMNS; c++) {
            fputs("| ", stdout);
            print_text(cell(table, r, c), true);
            putchar(' ');
        }
        puts(r == 0 ? "|\n|---|---|--:|--:|--:|--:|--:|---|" : "|");
    }
}

static void print_aligned(const json_t *table)
{
    int widths[COLUMNS] = {0};
    for (size_t r = 0; r < json_array_size(table); r++)
        for (size_t c = 0; c < COLUMNS; c++)
            if ((int)strlen(cell(table, r, c)) > widths[c])
                widths[c] = (int)strlen(cell(table, r, c));
    for (size_t r = 0; r < json_array_size(table); r++) {
        print_text(cell(table, r, 0), false);
        printf("%*s  ", widths[0] - (int)strlen(cell(table, r, 0)), "");
        printf("%-*s", widths[1], cell(table, r, 1));
        for (size_t c = 2; c + 1 < COLUMNS; c++)
            printf("  %*s", widths[c], cell(table, r, c));
        printf("%s%s\n", *cell(table, r, COLUMNS - 1) ? "  " : "", cell(table, r, COLUMNS - 1));
    }
}

void fc_print_comparison(const json_t *comparison, bool as_markdown)
{
    enum { SHORT_TABLE = 40 };
    const json_t *rows = json_object_get(comparison, "rows"),
                 *notes = json_object_get(comparison, "notes");
    json_auto_t *table = table_of(rows, json_array_size(rows) <= SHORT_TABLE);
    if (json_array_size(table) > 1) {
        (as_markdown ? print_markdown : print_aligned)(table);
        putchar('\n');
    }
    for (size_t n = 0; n < json_array_size(notes); n++) {
        print_text(json_string_value(json_array_get(notes, n)), as_markdown);
        puts(as_markdown ? "\n" : "");
    }
    printf("%zu results compared, %.0f regressed", json_array_size(rows),
           fc_get_number(comparison, "regressions"));
    const size_t unlisted = json_array_size(rows) + 1 - json_array_size(table);
    printf(unlisted ? "; %zu did not change and are not listed\n" : "\n", unlisted);
}
