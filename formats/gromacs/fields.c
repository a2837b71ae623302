#include "formats/gromacs/fields.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

fc_status fc_gmx_next_line(fc_lines *lines, fc_error *err)
{
    const fc_status status = fc_lines_next(lines, err);
    return status || lines->text ? status : fc_lines_fail(lines, err, "the text is truncated");
}

fc_status fc_gmx_number(const char *text, const char *label, double *number, fc_error *err)
{
    const char *word = strstr(text, label);
    if (!word)
        return fc_fail(err, FC_ERR_INPUT, "'%.100s' lacks '%s'", text, label);
    word += strlen(label);
    word += strspn(word, FC_BLANKS);
    return fc_parse_number(word, strcspn(word, FC_BLANKS ",)]}x"), number, err);
}

static fc_status check_index(double number, size_t limit, int32_t *index, fc_error *err)
{
    if (number < 0 || number >= fmin((double)limit, INT32_MAX) || number != floor(number))
        return fc_fail(err, FC_ERR_INPUT, "%.10g is not a whole number from 0 to below %zu", number,
                       limit);
    *index = (int32_t)number;
    return FC_OK;
}

fc_status fc_gmx_index(const char *text, const char *label, size_t limit, int32_t *index,
                       fc_error *err)
{
    double number = 0;
    const fc_status status = fc_gmx_number(text, label, &number, err);
    return status ? status : check_index(number, limit, index, err);
}

fc_status fc_gmx_next_index(char **rest, size_t limit, int32_t *index, fc_error *err)
{
    char *word = *rest + strspn(*rest, FC_BLANKS ",");
    const size_t length = strcspn(word, FC_BLANKS ",}");
    *rest = word + length;
    *index = -1;
    double number = 0;
    const fc_status status = length ? fc_parse_number(word, length, &number, err) : FC_OK;
    return status || length == 0 ? status : check_index(number, limit, index, err);
}

bool fc_gmx_heads_table(char *text, const char *name)
{
    char *size = fc_after_words(fc_after_words(text, name), " (");
    return size && strstr(size, "x3):");
}

/* What the numbers of a table show of how they were stored and printed. */
typedef struct evidence {
    int printed;     /* the most digits */
    bool has_double; /* one of them is not a float */
} evidence;

static void examine(const char *word, double number, evidence *seen)
{
    const char *first = word + (*word == '-'), *exponent = first + strspn(first, "0123456789.");
    const int digits = (int)(exponent - first) - 1;
    seen->printed = digits > seen->printed ? digits : seen->printed;
    if (seen->has_double || number == 0)
        return;
    const double last_digit = pow(10, floor(log10(fabs(number))) + 1 - digits);
    seen->has_double =
        fabs(number) > FLT_MAX || fabs((double)(float)number - number) > 0.51 * last_digit;
}

/* Such as "x[    0]={ 3.31599998e+00,  2.33800006e+00,  1.52499998e+00}". */
static fc_status read_row(const char *text, double row[3], evidence *seen, fc_error *err)
{
    const char *word = strchr(text, '{');
    for (int a = 0; a < 3; a++) {
        if (word)
            word += 1 + strspn(word + 1, " ");
        const size_t length = word ? strcspn(word, ",}") : 0;
        if (!word || word[length] != ",,}"[a])
            return fc_fail(err, FC_ERR_INPUT, "'%.100s' is not a row of three numbers", text);
        const fc_status status = fc_parse_number(word, length, &row[a], err);
        if (status)
            return status;
        examine(word, row[a], seen);
        word += length;
    }
    return FC_OK;
}

fc_status fc_gmx_read_table(fc_lines *lines, size_t count, double (*rows)[3], fc_digits *digits,
                            fc_error *err)
{
    double stated = 0;
    if (fc_gmx_number(lines->text, "(", &stated, NULL) || stated != (double)count)
        return fc_lines_fail(lines, err, "'%.80s' should have %zu rows", lines->text, count);
    evidence seen = {0};
    for (size_t i = 0; i < count; i++) {
        fc_status status = fc_gmx_next_line(lines, err);
        if (status)
            return status;
        if ((status = read_row(lines->text, rows[i], &seen, err)))
            return fc_lines_blame(lines, err, status);
    }
    /* Nine digits give a float back exactly. */
    const bool are_floats = !seen.has_double && seen.printed >= FLT_DECIMAL_DIG;
    if (are_floats)
        fc_round_to_float((double *)rows, 3 * count);
    *digits =
        are_floats ? (fc_digits){.bits = FLT_MANT_DIG} : (fc_digits){.significant = seen.printed};
    return FC_OK;
}
