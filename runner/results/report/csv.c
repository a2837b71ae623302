/* results.csv. Its columns are paths into the stored results, such as time.median_s. */
#include "runner/results/report/parts.h"

// clang-format off
static const char *const KEYS[] = {
    "run", "case", "backend", "precision", "n", "status", "known", "gross_error", "message", "point",
    "method", "force_error", "slab_error", "estimate", "implementation_error", "time",
    "device_bytes", "ceiling", "quoted", NULL};
// clang-format on

/* A spreadsheet would run text that starts like a formula, even in quotes. */
static void write_text(FILE *file, const char *text)
{
    const char first = text[strspn(text, " ")];
    fputs(first && strchr("=+-@\t\r\n", first) ? "\"'" : "\"", file);
    for (const char *c = text; *c; c++) {
        if (*c == '"')
            fputc('"', file);
        fputc(*c, file);
    }
    fputc('"', file);
}

static void write_cell(FILE *file, const json_t *value)
{
    char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | FC_JSON_DIGITS);
    if (json_is_string(value))
        write_text(file, json_string_value(value));
    else if (dumped && json_is_array(value))
        write_text(file, dumped);
    else if (dumped && !json_is_null(value))
        fputs(dumped, file);
    free(dumped);
}

// NOLINTNEXTLINE(misc-no-recursion): the parser bounds the depth
static void flatten(const char *path, json_t *value, json_t *row, json_t *columns)
{
    if (value && !json_is_object(value)) {
        json_object_set(row, path, value);
        fc_set_text(columns, path, path);
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (value, key, member) {
        fc_auto_text *longer = fc_sprintf("%s.%s", path, key);
        flatten(longer, member, row, columns);
    }
}

void fc_write_csv(FILE *file, fc_results results)
{
    json_auto_t *columns = json_object(), *rows = json_array();
    FC_EACH (result, results)
        json_array_append_new(rows, json_object());
    for (const char *const *key = KEYS; *key; key++)
        for (size_t r = 0; r < results.count; r++)
            flatten(*key, json_object_get(results.list[r].details, *key), json_array_get(rows, r),
                    columns);
    json_array_insert(rows, 0, columns); /* the headings */
    for (size_t r = 0; r < json_array_size(rows); r++) {
        const char *path = NULL, *separator = "";
        const json_t *heading = NULL;
        json_object_foreach (columns, path, heading) {
            fputs(separator, file);
            write_cell(file, json_object_get(json_array_get(rows, r), path));
            separator = ",";
        }
        fputs("\r\n", file);
    }
}
