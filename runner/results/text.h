/* The words that the terminal, the pages and the figures share. */
#pragma once

#include <stdarg.h>

#include "runner/results/result.h"

/* ---- Text of any length. It is never NULL: without memory it is "", or does not grow. ---- */

char *fc_vsprintf(const char *format, va_list args);
__attribute__((format(printf, 1, 2))) char *fc_sprintf(const char *format, ...);
/* Adds `separator` first, unless *text is empty or NULL. */
__attribute__((format(printf, 3, 4))) void fc_append(char **text, const char *separator,
                                                     const char *format, ...);
void fc_text_free(char **text);
#define fc_auto_text __attribute__((cleanup(fc_text_free))) char

static inline const char *fc_or_empty(const char *text)
{
    return text ? text : "";
}

/* The part after the last `separator`, or all of the text. */
const char *fc_after_last(const char *text, char separator);

/* ---- Labels. Free a `char *` with fc_text_free. ---- */

typedef struct fc_label {
    char text[256];
} fc_label;

/* "order=5 mesh=32x32x48". A file is named without its key and its folder. */
fc_label fc_label_of(const json_t *settings);

/* "salt-melt, order 5, diff ad": the result's run, case and swept keys, apart from those in the
 * NULL-terminated `omitted`, which may be NULL. */
char *fc_result_label(const fc_result *result, const char *const *omitted);
/* The same, followed by " (cpu, double)". */
char *fc_job_label(const fc_result *result, const char *const *omitted);

/* A value as a label shows it. A list of maps is shown by the `style` of the first, or as "...". */
char *fc_value_label(const json_t *value, int digits);

/* What else a failed check knows, such as "; worst particle 7". May be empty. */
char *fc_clues_of(const fc_check *check);

/* By fc_verdict, as a terminal shows them. */
extern const char *const fc_status_words[];
/* The same, or "known" for a known failure. */
const char *fc_status_word(const fc_result *result);

/* A sentence on what the file of known failures says of the result; "" if it says nothing. */
char *fc_known_remark(const fc_result *result);

/* Lines that say which job this is, what became of it and, if it failed, how. */
char *fc_account_of(const fc_result *result);

/* The line that gives a case this method. */
char *fc_method_as_line(const json_t *method);
