#include "runner/results/text.h"

#include <float.h>
#include <stdio.h>

#include "core/names.h"

const char *const fc_status_words[] = {[FC_SKIP] = "skip",
                                       [FC_PASS] = "pass",
                                       [FC_FAIL] = "FAIL",
                                       [FC_MEASURED] = "measured",
                                       [FC_ERROR] = "ERROR"};

static const char NO_MEMORY[] = "";

char *fc_vsprintf(const char *format, va_list args)
{
    char *text = NULL;
    return vasprintf(&text, format, args) < 0 ? (char *)NO_MEMORY : text;
}

char *fc_sprintf(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = fc_vsprintf(format, args);
    va_end(args);
    return text;
}

void fc_append(char **text, const char *separator, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fc_auto_text *start = *text, *addition = fc_vsprintf(format, args);
    va_end(args);
    *text = fc_sprintf("%s%s%s", fc_or_empty(start), start && *start ? separator : "", addition);
}

void fc_text_free(char **text)
{
    if (*text != NO_MEMORY)
        free(*text);
}

const char *fc_after_last(const char *text, char separator)
{
    const char *last = strrchr(text, separator);
    return last ? last + 1 : text;
}

static const char *style_of(const json_t *map)
{
    return *fc_get_text(map, "style") ? fc_get_text(map, "style") : "...";
}

static void append_scalar(char **text, const json_t *value)
{
    if (json_is_string(value))
        fc_append(text, "", "%s", fc_after_last(json_string_value(value), '/'));
    else if (json_is_number(value))
        fc_append(text, "", json_is_integer(value) ? "%.0f" : "%g", json_number_value(value));
    else if (json_is_boolean(value))
        fc_append(text, "", json_is_true(value) ? "true" : "false");
    else
        fc_append(text, "", "%s", style_of(value));
}

fc_label fc_label_of(const json_t *settings)
{
    fc_auto_text *text = fc_sprintf("%s", "");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)settings, key, value) {
        const bool is_file = strcmp(key, "system.file") == 0;
        fc_append(&text, " ", "%s%s", is_file ? "" : fc_after_last(key, '.'), is_file ? "" : "=");
        if (!json_is_array(value))
            append_scalar(&text, value);
        for (size_t i = 0; i < json_array_size(value); i++) {
            if (i > 0)
                fc_append(&text, "", json_is_number(json_array_get(value, i)) ? "x" : "+");
            append_scalar(&text, json_array_get(value, i));
        }
    }
    fc_label label;
    snprintf(label.text, sizeof label.text, "%s", text);
    return label;
}

char *fc_value_label(const json_t *value, int digits)
{
    if (json_is_string(value))
        return fc_sprintf("%s", json_string_value(value));
    if (json_is_object(json_array_get(value, 0)))
        return fc_sprintf("%s", style_of(json_array_get(value, 0)));
    char *dumped =
        json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION((size_t)digits));
    return dumped ? dumped : (char *)NO_MEMORY;
}

char *fc_result_label(const fc_result *result, const char *const *omitted)
{
    char *label =
        fc_sprintf("%s", fc_names_find(omitted, "run") < 0 ? fc_or_empty(result->run) : "");
    fc_append(&label, ": ", "%s", result->case_name);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (result->point, key, value) {
        fc_auto_text *text = fc_value_label(value, 10);
        const bool is_file = strcmp(key, "system.file") == 0;
        if (fc_names_find(omitted, key) < 0)
            fc_append(&label, "", ", %s%s%s", is_file ? "" : key, is_file ? "" : " ", text);
    }
    return label;
}

char *fc_job_label(const fc_result *result, const char *const *omitted)
{
    char *label = fc_result_label(result, omitted);
    fc_append(&label, "", " (%s, %s)", result->backend, result->precision);
    return label;
}

char *fc_clues_of(const fc_check *check)
{
    char *clues =
        check->has_found ? fc_sprintf("; found %.10g", check->found) : fc_sprintf("%s", "");
    if (check->has_worst_particle)
        fc_append(&clues, "", "; worst particle %zu", check->worst_particle);
    if (check->first_stage)
        fc_append(&clues, "", "; first stage that differs: %s", check->first_stage);
    return clues;
}

const char *fc_status_word(const fc_result *result)
{
    return fc_is_known_failure(result) ? "known" : fc_status_words[result->status];
}

char *fc_known_remark(const fc_result *result)
{
    if (result->known == FC_FAILS_ANEW)
        return fc_sprintf("It is a known failure, but this is new or has grown: %s",
                          fc_or_empty(result->not_listed));
    return fc_sprintf("%s", result->known == FC_PASSES_NOW
                                ? "It is listed as a known failure, but now passes"
                                : "");
}

char *fc_account_of(const fc_result *result)
{
    const fc_label point = fc_label_of(result->point);
    char *text = fc_sprintf("%s %s%s%s, %s %s", fc_status_word(result), result->case_name,
                            *point.text ? " " : "", point.text, result->backend, result->precision);
    fc_auto_text *remark = fc_known_remark(result);
    if (*remark)
        fc_append(&text, "\n  ", "%s", remark);
    const json_t *adapted = json_object_get(result->details, "adapted");
    if (adapted)
        fc_append(&text, "\n  ", "adapted to the back end: %s", fc_label_of(adapted).text);
    if (result->message)
        fc_append(&text, "\n  ", "%s", result->message);
    FC_EACH (check, result->checks) {
        fc_auto_text *clues = fc_clues_of(check);
        if (check->verdict == FC_FAIL)
            fc_append(&text, "\n  ", "%s: %.3g, limit %.3g%s\n      the limit is: %s", check->name,
                      check->value, check->limit, clues, check->reason);
    }
    if (result->shrunk.case_path)
        fc_append(&text, "\n  ", "shrunk to %zu particles, in %s%s", result->shrunk.count,
                  result->shrunk.case_path,
                  result->shrunk.is_intermittent ? ", which does not fail every time" : "");
    if (result->replay)
        fc_append(&text, "\n  ", "replay: %s", result->replay);
    return text;
}

/* A small system far from the origin needs every digit of a position. Fifteen digits give back a
 * decimal as it was typed, and seventeen give back any double. */
char *fc_method_as_line(const json_t *method)
{
    size_t digits = DBL_DIG;
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)method, key, value)
        for (size_t a = 0; a < json_array_size(value); a++) {
            const double x = fc_along_axis(value, (int)a);
            digits = fc_rounded(x, DBL_DIG) == x ? digits : DBL_DECIMAL_DIG;
        }
    fc_auto_text *dumped = json_dumps(method, JSON_REAL_PRECISION(digits));
    return fc_sprintf("method: %s", fc_or_empty(dumped));
}
