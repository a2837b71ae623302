#include "formats/coefficients.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/coefficients_header.h"
#include "formats/output.h"
#include "formats/text.h"

const char *const fc_convention_names[] = {"fieldcheck", "galpy", "gala", NULL};

/* A file's cosine coefficient over S. */
static double cosine_factor(fc_convention convention, int m)
{
    return convention == FC_CONVENTION_GALPY && m == 0 ? 2 : 1;
}

typedef struct row {
    size_t line; /* 0 if the file has no such row */
    double cosine, sine;
} row;

/* Rows come in any order, so they are collected in a table sized for the highest orders. */
typedef struct table {
    fc_coefficients_header header;
    size_t row_count, last_line;
    int most_n, most_l, most_m;
    row rows[FC_SCF_MOST_N + 1][FC_SCF_MOST_L + 1][FC_SCF_MOST_L + 1];
} table;

static fc_status add_row(table *t, const char *text, size_t line, fc_error *err)
{
    double numbers[5];
    int n = 0, l = 0, m = 0;
    fc_status status = fc_parse_numbers(text, 5, numbers, err);
    if (status)
        return fc_fail_in(err, status, "a row is n l m cos sin");
    if ((status = fc_coefficients_order("n", numbers[0], FC_SCF_MOST_N, &n, err)) ||
        (status = fc_coefficients_order("l", numbers[1], FC_SCF_MOST_L, &l, err)) ||
        (status = fc_coefficients_order("m", numbers[2], FC_SCF_MOST_L, &m, err)))
        return status;
    if (m > l && (numbers[3] != 0 || numbers[4] != 0))
        return fc_fail(err, FC_ERR_INPUT,
                       "m = %d exceeds l = %d, but the row is not zero: the columns must be n l m "
                       "cos sin",
                       m, l);
    row *slot = &t->rows[n][l][m];
    if (slot->line)
        return fc_fail(err, FC_ERR_INPUT, "n l m = %d %d %d repeats line %zu", n, l, m, slot->line);
    *slot = (row){.line = line, .cosine = numbers[3], .sine = numbers[4]};
    t->row_count++;
    t->last_line = line;
    t->most_n = n > t->most_n ? n : t->most_n;
    t->most_l = l > t->most_l ? l : t->most_l;
    t->most_m = m > t->most_m ? m : t->most_m;
    return FC_OK;
}

/* As pandas writes them, without a #: "n,l,m,Snlm,Tnlm". */
static bool names_columns(const char *text)
{
    for (const char *name = "nlm"; *name; name++) {
        text += strspn(text, FC_BLANKS ",\"");
        if (*text != *name)
            return false;
        text++;
    }
    return true;
}

static fc_status add_line(table *t, char *text, size_t line, fc_error *err)
{
    if (text[0] == '#' || (t->row_count == 0 && names_columns(text)))
        return fc_coefficients_header_add(&t->header, text + strspn(text, "#"), err);
    size_t length = strcspn(text, "#");
    while (length > 0 && strchr(FC_BLANKS, text[length - 1]))
        length--;
    text[length] = '\0';
    return length ? add_row(t, text, line, err) : FC_OK;
}

static fc_status read_table(const char *path, table *t, fc_error *err)
{
    fc_auto_lines lines;
    fc_status status = fc_lines_open(path, &lines, err);
    while (!status && !(status = fc_lines_next(&lines, err)) && lines.text)
        if ((status = add_line(t, lines.text, lines.number, err)))
            status = fc_lines_blame(&lines, err, status);
    return status;
}

static fc_status check_rows(const table *t, const fc_coefficients *shape, fc_error *err)
{
    if (t->most_n > shape->nmax || t->most_l > shape->lmax)
        return fc_fail(err, FC_ERR_INPUT,
                       "the rows reach n = %d and l = %d, past the stated nmax %d and lmax %d",
                       t->most_n, t->most_l, shape->nmax, shape->lmax);
    /* galpy's axisymmetric arrays have only m = 0. */
    const bool axisymmetric = t->most_m == 0 && !t->header.is_ours;
    for (int n = 0; n <= shape->nmax; n++)
        for (int l = 0; l <= shape->lmax; l++)
            for (int m = 0; m <= (axisymmetric ? 0 : l); m++)
                if (!t->rows[n][l][m].line)
                    return fc_fail(err, FC_ERR_INPUT,
                                   "the rows end at line %zu without n l m = %d %d %d: the file is "
                                   "cut short, or leaves out rows that are zero",
                                   t->last_line, n, l, m);
    if (t->header.is_ours && !t->header.has_end)
        return fc_fail(err, FC_ERR_INPUT,
                       "'# " FC_COEFFICIENTS_END "' is missing after line %zu: the file is cut "
                       "short",
                       t->last_line);
    return FC_OK;
}

static fc_status convert(const table *t, fc_convention convention, fc_coefficients *out,
                         fc_error *err)
{
    if (t->row_count == 0)
        return fc_fail(err, FC_ERR_INPUT, "the file has no rows of n l m cos sin");
    fc_coefficients read = t->header.stated;
    read.nmax = read.nmax < 0 ? t->most_n : read.nmax;
    read.lmax = read.lmax < 0 ? t->most_l : read.lmax;
    fc_status status = fc_coefficients_header_finish(&t->header, &convention, err);
    if (status || (status = check_rows(t, &read, err)))
        return status;
    read.values = calloc(fc_scf_coefficient_count(read.nmax, read.lmax), sizeof *read.values);
    if (!read.values)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the coefficients");
    for (int n = 0; n <= read.nmax; n++)
        for (int l = 0; l <= read.lmax; l++)
            for (int m = 0; m <= l; m++) {
                double *pair = read.values + fc_scf_index(read.lmax, n, l, m);
                pair[0] = t->rows[n][l][m].cosine / cosine_factor(convention, m);
                pair[1] = t->rows[n][l][m].sine;
            }
    *out = read;
    return FC_OK;
}

fc_status fc_coefficients_read(const char *path, fc_convention convention,
                               fc_coefficients *coefficients, fc_error *err)
{
    *coefficients = (fc_coefficients){0};
    fc_auto_free table *t = fc_scratch(1, sizeof *t);
    if (!t)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to read %s", path);
    t->header.stated.nmax = t->header.stated.lmax = -1;
    fc_status status = read_table(path, t, err);
    if (!status && (status = convert(t, convention, coefficients, err)))
        fc_error_prefix(err, "%s", path);
    return status;
}

void fc_coefficients_free(fc_coefficients *coefficients)
{
    free(coefficients->values);
    *coefficients = (fc_coefficients){0};
}

fc_status fc_coefficients_match(const fc_coefficients *coefficients, const fc_scf_params *params,
                                fc_error *err)
{
    const double *stated = coefficients->center, *center = params->center;
    if (coefficients->basis != params->basis)
        return fc_fail(err, FC_ERR_INPUT, "the coefficients have basis %s, and the method %s",
                       fc_param_basis.choices[coefficients->basis],
                       fc_param_basis.choices[params->basis]);
    if (coefficients->nmax != params->nmax || coefficients->lmax != params->lmax)
        return fc_fail(err, FC_ERR_INPUT,
                       "the coefficients have nmax %d and lmax %d, and the method %d and %d",
                       coefficients->nmax, coefficients->lmax, params->nmax, params->lmax);
    if (coefficients->has_scale && coefficients->scale != params->scale)
        return fc_fail(err, FC_ERR_INPUT, "the coefficients have scale %.17g, and the method %.17g",
                       coefficients->scale, params->scale);
    if (coefficients->has_center &&
        (stated[0] != center[0] || stated[1] != center[1] || stated[2] != center[2]))
        return fc_fail(err, FC_ERR_INPUT,
                       "the coefficients have center [%.17g, %.17g, %.17g], and the method "
                       "[%.17g, %.17g, %.17g]",
                       stated[0], stated[1], stated[2], center[0], center[1], center[2]);
    return FC_OK;
}

static void write_header(FILE *file, fc_convention convention, const fc_scf_params *params)
{
    if (convention == FC_CONVENTION_FIELDCHECK)
        fprintf(file, "# " FC_COEFFICIENTS_TITLE ", version %d", FC_COEFFICIENTS_VERSION);
    else
        fprintf(file, "# %s of %s", convention == FC_CONVENTION_GALPY ? "Acos, Asin" : "Snlm, Tnlm",
                fc_convention_names[convention]);
    fprintf(file, ", basis %s", fc_param_basis.choices[params->basis]);
    fprintf(file, ", nmax %d, lmax %d, scale %.17g, center %.17g %.17g %.17g\n# n l m cos sin\n",
            params->nmax, params->lmax, params->scale, params->center[0], params->center[1],
            params->center[2]);
}

fc_status fc_coefficients_write(const char *path, fc_convention convention,
                                const fc_scf_params *params, const double *values, fc_error *err)
{
    if (convention == FC_CONVENTION_UNSTATED)
        convention = FC_CONVENTION_FIELDCHECK;
    if (convention != FC_CONVENTION_FIELDCHECK && params->basis != FC_BASIS_HERNQUIST)
        return fc_fail(
            err, FC_ERR_INPUT,
            "cannot write %s: %s has only the basis hernquist, and these coefficients are in %s",
            path, fc_convention_names[convention], fc_param_basis.choices[params->basis]);
    for (size_t i = 0; i < fc_scf_coefficient_count(params->nmax, params->lmax); i++)
        if (!isfinite(cosine_factor(convention, 0) * values[i]))
            return fc_fail(err, FC_ERR_INPUT, "cannot write %s: coefficient %zu is %g", path, i,
                           values[i]);
    FILE *file = NULL;
    const fc_status status = fc_file_create(path, &file, err);
    if (status)
        return status;
    write_header(file, convention, params);
    for (int n = 0; n <= params->nmax; n++)
        for (int l = 0; l <= params->lmax; l++)
            for (int m = 0; m <= l; m++) {
                const double *pair = values + fc_scf_index(params->lmax, n, l, m);
                fprintf(file, "%d %d %d %.16e %.16e\n", n, l, m,
                        cosine_factor(convention, m) * pair[0], pair[1]);
            }
    if (convention == FC_CONVENTION_FIELDCHECK)
        fputs("# " FC_COEFFICIENTS_END "\n", file);
    return fc_file_finish(path, file, err);
}
