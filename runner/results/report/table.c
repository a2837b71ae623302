/* The tables of a page. */
#include <assert.h>

#include "runner/results/report/parts.h"

enum { SURVEYING = 1, WRITING };

bool fc_next_pass(fc_html_table *table)
{
    if (++table->pass == SURVEYING)
        return true;
    if (table->column == 0) /* there was no row */
        return false;
    if (table->pass > WRITING) {
        fputs("\n</table></div>\n", table->page);
        return false;
    }
    fputs("<div class=\"wide\"><table>\n<tr>", table->page);
    for (size_t c = 0; c < table->column; c++)
        fc_html_unless_empty(table->page,
                             table->columns[c].is_numeric ? "<th class=\"number\">%s" : "<th>%s",
                             table->columns[c].heading);
    return true;
}

static const char *status_name(const fc_result *result)
{
    return fc_is_known_failure(result) ? fc_status_word(result) : fc_verdict_names[result->status];
}

void fc_begin_row(fc_html_table *table, const fc_result *job)
{
    table->column = 0;
    if (table->pass != WRITING)
        return;
    fputs(job && fc_has_gross_error(job) ? "\n<tr class=\"is-gross\"" : "\n<tr", table->page);
    if (job)
        fc_html(table->page,
                " data-status=\"%s\" data-method=\"%s\" data-backend=\"%s\" data-precision=\"%s\"",
                status_name(job), fc_method_name_of(job), job->backend, job->precision);
    fputc('>', table->page);
}

/* `style` is the cell's class, or NULL. */
static void add_cell(fc_html_table *table, const char *heading, const char *style, const char *text)
{
    const size_t c = table->column++;
    assert(c < sizeof table->columns / sizeof *table->columns);
    const bool is_filled = text && *text, is_numeric = style && strcmp(style, "number") == 0;
    if (table->pass == SURVEYING && is_filled) {
        table->columns[c].heading = heading;
        table->columns[c].is_numeric = is_numeric;
    } else if (table->pass == WRITING && table->columns[c].heading) {
        fc_html(table->page, style ? "<td class=\"%s\">" : "<td>", style);
        fc_html(table->page, is_numeric && !is_filled ? "&ndash;</td>" : "%s</td>", text);
    }
}

void fc_text_cell(fc_html_table *table, const char *heading, const char *text)
{
    add_cell(table, heading, NULL, text);
}

void fc_word_cell(fc_html_table *table, const char *heading, const char *word)
{
    add_cell(table, heading, "word", word);
}

void fc_digits_cell(fc_html_table *table, const char *heading, const char *digits)
{
    add_cell(table, heading, "number", digits);
}

void fc_status_cell(fc_html_table *table, const char *heading, const fc_result *result)
{
    const char *name = result ? status_name(result) : "";
    add_cell(table, heading, name, name);
}

void fc_verdict_cell(fc_html_table *table, const char *heading, bool is_present, fc_verdict verdict)
{
    const char *name = is_present ? fc_verdict_names[verdict] : "";
    add_cell(table, heading, name, is_present && verdict == FC_SKIP ? "not judged" : name);
}

static char *format_number(fc_number_style style, double x)
{
    if (isnan(x))
        return fc_sprintf("%s", style == FC_CELL_NUMBER ? "not finite" : "");
    if (style == FC_CELL_PERCENT || style == FC_CELL_CHANGE)
        return fc_sprintf(style == FC_CELL_CHANGE ? "%+.1f%%" : "%.1f%%", 100 * x);
    if (style != FC_CELL_SECONDS)
        return fc_sprintf(style == FC_CELL_COUNT ? "%.0f" : "%.2e", x);
    if (x < 0.9995e-3)
        return fc_sprintf("%.3g µs", x * 1e6);
    return x < 0.9995 ? fc_sprintf("%.3g ms", x * 1e3) : fc_sprintf("%.2f s", x);
}

void fc_number_cell(fc_html_table *table, const char *heading, fc_number_style style,
                    fc_optional number)
{
    fc_auto_text *digits = number.is_present ? format_number(style, number.value) : NULL;
    fc_digits_cell(table, heading, digits);
}

void fc_write_check(fc_html_table *table, const fc_check *check, const char *name, bool with_kind)
{
    fc_begin_row(table, NULL);
    fc_text_cell(table, "check", name);
    fc_verdict_cell(table, "verdict", true, check->verdict);
    fc_number_cell(table, "value", FC_CELL_NUMBER, fc_number_if(true, check->value));
    fc_number_cell(table, "limit", FC_CELL_NUMBER,
                   fc_number_if(check->verdict != FC_SKIP, check->limit));
    fc_word_cell(table, "kind", with_kind ? fc_check_kind_names[check->kind] : NULL);
    fc_text_cell(table, "why this limit", check->reason);
}
