#include "formats/coefficients_header.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/names.h"
#include "formats/text.h"

fc_status fc_coefficients_order(const char *name, double number, int most, int *order,
                                fc_error *err)
{
    if (number != floor(number) || number < 0 || number > most)
        return fc_fail(err, FC_ERR_INPUT, "%s is %.15g, but must be a whole number in 0..%d", name,
                       number, most);
    *order = (int)number;
    return FC_OK;
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strcasestr(at, word)); at++)
        if ((at == text || !isalpha((unsigned char)at[-1])) &&
            !isalpha((unsigned char)at[strlen(word)]))
            return true;
    return false;
}

static fc_status set_key(fc_coefficients_header *header, const char *key, const double *numbers,
                         fc_error *err)
{
    fc_coefficients *stated = &header->stated;
    if (strcmp(key, "nmax") == 0)
        return fc_coefficients_order(key, numbers[0], FC_SCF_MOST_N, &stated->nmax, err);
    if (strcmp(key, "lmax") == 0)
        return fc_coefficients_order(key, numbers[0], FC_SCF_MOST_L, &stated->lmax, err);
    if (strcmp(key, "scale") == 0) {
        stated->has_scale = true;
        stated->scale = numbers[0];
        if (numbers[0] <= 0)
            return fc_fail(err, FC_ERR_INPUT, "scale %g is not positive", numbers[0]);
    } else if (strcmp(key, "center") == 0) {
        stated->has_center = true;
        memcpy(stated->center, numbers, sizeof stated->center);
    } else if (strcmp(key, "version") == 0 && header->is_ours) {
        if (numbers[0] != 1 && numbers[0] != FC_COEFFICIENTS_VERSION)
            return fc_fail(err, FC_ERR_INPUT,
                           "the file is version %g, and this release reads 1 to %d", numbers[0],
                           FC_COEFFICIENTS_VERSION);
        header->version = (int)numbers[0];
    }
    return FC_OK;
}

/* In another program's file, words that name none of our bases are a remark. */
static fc_status set_basis(fc_coefficients_header *header, char *name, fc_error *err)
{
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    name[strcspn(name, " ")] = '\0';
    const int kind = fc_names_find(fc_param_basis.choices, name);
    if (kind < 0)
        return header->is_ours ? fc_names_reject(fc_param_basis.choices, "basis", name, err)
                               : FC_OK;
    header->has_basis = true;
    header->stated.basis = (fc_basis_kind)kind;
    return FC_OK;
}

/* Leaves single spaces between words. "scale=2" and "scale: 2" become "scale 2". */
static void tidy_blanks(char *text)
{
    char *to = text;
    for (const char *from = text; *from; from++) {
        if (!strchr(FC_BLANKS "=:", *from))
            *to++ = *from;
        else if (to > text && to[-1] != ' ')
            *to++ = ' ';
    }
    *to = '\0';
}

static const char *const KEYS[] = {"version", "basis", "nmax", "lmax", "scale", "center", NULL};

/* The key whose clause begins here, or NULL. */
static const char *key_at(const char *text)
{
    for (const char *const *key = KEYS; *key; key++)
        if (strncasecmp(text, *key, strlen(*key)) == 0 && text[strlen(*key)] == ' ')
            return *key;
    return NULL;
}

/* A clause ends at another key, or at a comma that no number follows. */
static char *clause_end(char *text)
{
    for (; *text; text++) {
        const char next = text[1 + (text[1] == ' ')];
        if (*text == ',' ? !next || !strchr("0123456789+-.", next)
                         : *text == ' ' && key_at(text + 1))
            break;
    }
    return text;
}

/* Reads clauses such as "scale 0.7". Any other, such as "scale 10 kpc", is a remark. */
static fc_status add_clauses(fc_coefficients_header *header, char *text, fc_error *err)
{
    fc_status status = FC_OK;
    for (bool more = true; more && !status;) {
        char *end = clause_end(text);
        more = *end != '\0';
        *end = '\0';
        const char *key = key_at(text);
        double numbers[3];
        if (key && strcmp(key, "basis") == 0)
            status = set_basis(header, text + strlen(key) + 1, err);
        else if (key && !fc_parse_numbers(text + strlen(key) + 1,
                                          strcmp(key, "center") == 0 ? 3 : 1, numbers, NULL))
            status = set_key(header, key, numbers, err);
        text = end + 1;
    }
    return status;
}

fc_status fc_coefficients_header_add(fc_coefficients_header *header, char *comment, fc_error *err)
{
    tidy_blanks(comment);
    const bool is_title =
        strncmp(comment, FC_COEFFICIENTS_TITLE ",", strlen(FC_COEFFICIENTS_TITLE ",")) == 0;
    const bool galpy = has_word(comment, "Acos"), gala = has_word(comment, "Snlm");
    header->is_ours |= is_title;
    header->has_end |= strcmp(comment, FC_COEFFICIENTS_END) == 0;
    header->names_arrays[FC_CONVENTION_GALPY] |= galpy;
    header->names_arrays[FC_CONVENTION_GALA] |= gala;
    for (int c = FC_CONVENTION_GALPY; c <= FC_CONVENTION_GALA; c++)
        header->names_program[c] |= has_word(comment, fc_convention_names[c]);

    /* Parameters are taken only from the line that says what the numbers are. */
    const bool describes = is_title || (!header->is_ours && (galpy || gala));
    return describes ? add_clauses(header, comment, err) : FC_OK;
}

/* "Acos converted for gala" states nothing. */
static fc_convention stated_convention(const fc_coefficients_header *header)
{
    const bool *arrays = header->names_arrays, *program = header->names_program;
    const bool galpy = arrays[FC_CONVENTION_GALPY] || program[FC_CONVENTION_GALPY];
    const bool gala = arrays[FC_CONVENTION_GALA] || program[FC_CONVENTION_GALA];
    if (header->is_ours)
        return FC_CONVENTION_FIELDCHECK;
    if (arrays[FC_CONVENTION_GALPY] && !gala)
        return FC_CONVENTION_GALPY;
    return arrays[FC_CONVENTION_GALA] && !galpy ? FC_CONVENTION_GALA : FC_CONVENTION_UNSTATED;
}

static const char *missing_key(const fc_coefficients_header *header)
{
    const fc_coefficients *stated = &header->stated;
    if (!header->version)
        return "version";
    if (header->version > 1 && !header->has_basis)
        return "basis";
    if (stated->nmax < 0 || stated->lmax < 0)
        return stated->nmax < 0 ? "nmax" : "lmax";
    if (!stated->has_scale)
        return "scale";
    return stated->has_center ? NULL : "center";
}

fc_status fc_coefficients_header_finish(const fc_coefficients_header *header,
                                        fc_convention *convention, fc_error *err)
{
    const fc_convention stated = stated_convention(header);
    if (*convention == FC_CONVENTION_UNSTATED)
        *convention = stated;
    if (*convention == FC_CONVENTION_UNSTATED)
        return fc_fail(err, FC_ERR_INPUT,
                       "the file does not say whether its convention is galpy's or gala's, which "
                       "differ by a factor of 2 at m = 0: name one, or begin the file with "
                       "'# Acos, Asin' (galpy) or '# Snlm, Tnlm' (gala)");
    if (stated != FC_CONVENTION_UNSTATED && stated != *convention)
        return fc_fail(err, FC_ERR_INPUT, "the file says that its convention is %s's, not %s's",
                       fc_convention_names[stated], fc_convention_names[*convention]);
    if (*convention != FC_CONVENTION_FIELDCHECK)
        return FC_OK;
    if (!header->is_ours)
        return fc_fail(err, FC_ERR_INPUT, "the line '# " FC_COEFFICIENTS_TITLE ", ...' is missing");
    if (missing_key(header))
        return fc_fail(err, FC_ERR_INPUT, "the title line has no valid %s", missing_key(header));
    return FC_OK;
}
