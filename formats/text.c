#include "formats/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

fc_status fc_lines_open(const char *path, fc_lines *lines, fc_error *err)
{
    *lines = (fc_lines){.path = path, .file = fopen(path, "re")};
    struct stat about;
    if (!lines->file || fstat(fileno(lines->file), &about) != 0)
        return fc_fail(err, FC_ERR_INPUT, "%s: %s", path, strerror(errno));
    lines->bytes = S_ISREG(about.st_mode) ? (size_t)about.st_size : SIZE_MAX;
    return FC_OK;
}

void fc_lines_close(fc_lines *lines)
{
    if (lines->file)
        fclose(lines->file);
    free(lines->buffer);
    *lines = (fc_lines){0};
}

fc_status fc_lines_next(fc_lines *lines, fc_error *err)
{
    lines->text = NULL;
    const ssize_t length = getline(&lines->buffer, &lines->capacity, lines->file);
    if (length < 0)
        return feof(lines->file)
                   ? FC_OK
                   : fc_fail(err, FC_ERR_INPUT, "%s: %s", lines->path, strerror(errno));
    lines->number++;
    char *start = lines->buffer, *end = start + length;
    if (strlen(start) != (size_t)length)
        return fc_fail(err, FC_ERR_INPUT,
                       "%s:%zu: a zero byte: the file is binary, compressed or UTF-16, and must "
                       "be plain text (UTF-8)",
                       lines->path, lines->number);
    if (strncmp(start, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        start += strlen(BYTE_ORDER_MARK);
    for (char *at = start; (at = strstr(at, FC_NO_BREAK_SPACE));)
        at[0] = at[1] = ' ';
    while (end > start && isspace((unsigned char)end[-1]))
        *--end = '\0';
    if (strchr(start, '\r'))
        return fc_fail(err, FC_ERR_INPUT,
                       "%s:%zu: a line ends in a lone carriage return: save the file with LF or "
                       "CRLF line ends",
                       lines->path, lines->number);
    lines->text = start + strspn(start, FC_BLANKS);
    return FC_OK;
}

fc_status fc_lines_next_filled(fc_lines *lines, fc_error *err)
{
    fc_status status = fc_lines_next(lines, err);
    while (lines->text && (lines->text[0] == '\0' || lines->text[0] == '#'))
        status = fc_lines_next(lines, err);
    return status;
}

char *fc_next_word(char **rest)
{
    char *word = *rest + strspn(*rest, FC_BLANKS);
    char *end = word + strcspn(word, FC_BLANKS);
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return end > word ? word : NULL;
}

static bool has_comma_between_digits(const char *text, size_t length)
{
    for (size_t i = 1; i + 1 < length; i++)
        if (text[i] == ',' && isdigit((unsigned char)text[i - 1]) &&
            isdigit((unsigned char)text[i + 1]))
            return true;
    return false;
}

static fc_status reject_number(const char *word, size_t length, fc_error *err)
{
    const int shown = length < 80 ? (int)length : 80;
    if (has_comma_between_digits(word, length))
        return fc_fail(err, FC_ERR_INPUT,
                       "'%.*s' has a comma: write numbers with a decimal point and no grouping",
                       shown, word);
    return fc_fail(err, FC_ERR_INPUT, "'%.*s' is not a finite number", shown, word);
}

fc_status fc_parse_number(const char *word, size_t length, double *number, fc_error *err)
{
    char digits[400]; /* room for DBL_MAX written in full */
    if (length == 0 || length >= sizeof digits || strspn(word, "0123456789+-.eEdD") < length)
        return reject_number(word, length, err);
    memcpy(digits, word, length);
    digits[length] = '\0';
    char *end = strpbrk(digits, "dD");
    if (end)
        *end = 'e';
    *number = strtod(digits, &end);
    return *end == '\0' && isfinite(*number) ? FC_OK : reject_number(word, length, err);
}

fc_status fc_parse_numbers(const char *text, size_t count, double *numbers, fc_error *err)
{
    /* Among numbers that blanks separate, as in "1,5 2", a comma between digits is a decimal. */
    const bool decimal_commas =
        text[0] != '[' && strpbrk(text, FC_BLANKS) && has_comma_between_digits(text, strlen(text));
    const char *separators = decimal_commas ? FC_BLANKS : FC_BLANKS "[],";
    size_t found = 0;
    for (const char *word = text + strspn(text, separators); *word; found++) {
        const size_t length = strcspn(word, separators);
        double number = 0;
        const fc_status status = fc_parse_number(word, length, &number, err);
        if (status)
            return status;
        if (found < count)
            numbers[found] = number;
        word += length + strspn(word + length, separators);
    }
    if (found != count)
        return fc_fail(err, FC_ERR_INPUT, "'%.200s' holds %zu numbers, not %zu", text, found,
                       count);
    return FC_OK;
}

fc_status fc_file_create(const char *path, FILE **file, fc_error *err)
{
    *file = fopen(path, "we");
    if (!*file)
        return fc_fail(err, FC_ERR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    return FC_OK;
}

fc_status fc_file_finish(const char *path, FILE *file, fc_error *err)
{
    const bool failed = ferror(file) != 0;
    if (fclose(file) != 0 || failed)
        return fc_fail(err, FC_ERR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    return FC_OK;
}
