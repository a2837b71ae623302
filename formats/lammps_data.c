/* LAMMPS's data files: a title, a header of counts and bounds, then sections. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/names.h"
#include "formats/lammps_box.h"
#include "formats/lammps_styles.h"

typedef struct data_file {
    fc_reader *reader;
    fc_lines *lines;
    fc_frame *frame;
    double atoms, types, bonds; /* as the header counts them */
    double bounds[3][2], tilt[3];
    fc_system weighed; /* only names the types that have a mass, */
    double *masses;    /* which is here */
    char **labels;     /* by the file's type, from 1 */
    bool has_header;
    char comment[32]; /* the first word of the current line's */
} data_file;

/* Moves on, cuts off the comment, and leaves one blank between words. */
static fc_status next_line(data_file *file, fc_error *err)
{
    const fc_status status = fc_lines_next_filled(file->lines, err);
    char *text = file->lines->text, *to = text;
    if (status || !text)
        return status;
    const char *comment = text + strcspn(text, "#");
    *file->comment = '\0';
    if (*comment && sscanf(comment + 1, " %31[a-z]", file->comment) != 1)
        *file->comment = '\0';
    for (const char *from = text; from < comment; from++)
        if (!isspace((unsigned char)*from))
            *to++ = *from;
        else if (from + 1 < comment && !isspace((unsigned char)from[1]))
            *to++ = ' ';
    *to = '\0';
    return FC_OK;
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static bool is_section(const char *text)
{
    static const char *const TITLES[] = {
        "Atoms",      "Velocities", "Masses",    "Bonds",  "Angles", "Dihedrals", "Impropers",
        "Ellipsoids", "Lines",      "Triangles", "Bodies", "CMAP",   NULL};
    return isupper((unsigned char)*text) &&
           (fc_names_find(TITLES, text) >= 0 || ends_with(text, " Coeffs") ||
            ends_with(text, " Type Labels"));
}

/* ---- The header ---- */

/* Newer versions of write_data end the title with "units = real". */
static fc_status read_title(data_file *file, fc_error *err)
{
    char units[16];
    const char *found = strstr(file->lines->text, "units = ");
    if (found && sscanf(found, "units = %15[a-z]", units) == 1)
        return fc_frame_set_text(file->frame, "units", units, err);
    return FC_OK;
}

static fc_status read_header_line(data_file *file, fc_error *err)
{
    fc_box *box = &file->frame->system.box;
    const struct {
        const char *keyword;
        size_t count;
        double *numbers;
    } known[] = {{" atoms", 1, &file->atoms},      {" atom types", 1, &file->types},
                 {" bonds", 1, &file->bonds},      {" xlo xhi", 2, file->bounds[0]},
                 {" ylo yhi", 2, file->bounds[1]}, {" zlo zhi", 2, file->bounds[2]},
                 {" xy xz yz", 3, file->tilt},     {" avec", 3, box->cell[0]},
                 {" bvec", 3, box->cell[1]},       {" cvec", 3, box->cell[2]},
                 {" abc origin", 3, box->origin}};
    char *text = file->lines->text;
    const bool numeric = strchr("0123456789+-.", *text) != NULL;
    if (!numeric && file->has_header)
        return fc_fail(err, FC_ERR_INPUT, "'%.80s' is no header line or section", text);
    if (!numeric || (file->lines->number == 1 && !ends_with(text, " atoms")))
        return read_title(file, err);
    for (size_t k = 0; k < sizeof known / sizeof *known; k++) {
        if (!ends_with(text, known[k].keyword))
            continue;
        text[strlen(text) - strlen(known[k].keyword)] = '\0';
        if (file->lines->number == 1 && !fc_is_count(text))
            break; /* a title such as "2 boxes of atoms" */
        file->has_header = true;
        if (known[k].count == 1 && !fc_is_count(text))
            return fc_fail(err, FC_ERR_INPUT, "'%.80s' is not a number of%s", text,
                           known[k].keyword);
        return fc_parse_numbers(text, known[k].count, known[k].numbers, err);
    }
    return FC_OK; /* the counts of angles and the like */
}

static fc_status finish_header(data_file *file, fc_error *err)
{
    fc_box *box = &file->frame->system.box;
    box->periodic[0] = box->periodic[1] = box->periodic[2] = 1;
    const bool has_vectors = box->cell[0][0] != 0 || box->cell[0][1] != 0 || box->cell[0][2] != 0;
    for (int a = 0; a < 3 && !has_vectors; a++)
        if (!(file->bounds[a][1] > file->bounds[a][0]))
            return fc_fail(err, FC_ERR_INPUT,
                           "%s: the header needs a line '%clo %chi', with %clo below %chi",
                           file->lines->path, 'x' + a, 'x' + a, 'x' + a, 'x' + a);
    if (!has_vectors)
        fc_box_from_bounds(file->bounds, file->tilt, box);
    if (file->atoms < 1 || file->types < 1 || file->types > FC_MOST_TYPES)
        return fc_fail(err, FC_ERR_INPUT,
                       "%s: the header has %.0f atoms and %.0f atom types; it needs "
                       "some of each, and at most %d types",
                       file->lines->path, file->atoms, file->types, FC_MOST_TYPES);
    file->masses = calloc(FC_MOST_TYPES, sizeof *file->masses);
    file->labels = (char **)calloc(FC_MOST_TYPES + 1, sizeof *file->labels);
    if (!file->masses || !file->labels)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the atom types");
    return fc_lines_expect(file->lines, file->atoms + file->bonds, "atoms and bonds", err);
}

/* ---- Sections. Each function reads one row. ---- */

typedef struct section {
    const char *title;
    size_t rows;
    fc_status (*read)(data_file *file, struct section *rows, size_t row, fc_error *err);
    char hint[32];
    fc_row_layout *layout;
    bool seen;
} section;

/* Cuts the row into at least `count` words. */
static fc_status split(data_file *file, int count, char **words, fc_error *err)
{
    char *rest = file->lines->text;
    for (int w = 0; w < count; w++)
        if (!(words[w] = fc_next_word(&rest)))
            return fc_fail(err, FC_ERR_INPUT, "the row has %d columns, but needs %d", w, count);
    return FC_OK;
}

static fc_status read_label(data_file *file, section *labels, size_t row, fc_error *err)
{
    (void)row;
    char *words[2];
    int64_t type = 0;
    fc_status status = split(file, 2, words, err);
    if (!status)
        status = fc_parse_integer(words[0], &type, err);
    if (!status && (type < 1 || (size_t)type > labels->rows || file->labels[type]))
        return fc_fail(err, FC_ERR_INPUT, "type %.80s is labelled twice or is not in 1..%zu",
                       words[0], labels->rows);
    if (!status && !(file->labels[type] = strdup(words[1])))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a label");
    return status;
}

/* A type's name is its label if it has one, whichever of the two the row gives. */
static const char *name_of_type(const data_file *file, const char *word)
{
    int64_t type = 0;
    const bool numbered =
        !fc_parse_integer(word, &type, NULL) && type >= 1 && type <= FC_MOST_TYPES;
    return numbered && file->labels[type] ? file->labels[type] : word;
}

static fc_status read_mass(data_file *file, section *masses, size_t row, fc_error *err)
{
    (void)masses, (void)row;
    char *words[2];
    int32_t type = 0;
    fc_status status = split(file, 2, words, err);
    if (!status)
        status = fc_system_type(&file->weighed, name_of_type(file, words[0]), &type, err);
    return status ? status : fc_parse_number(words[1], strlen(words[1]), &file->masses[type], err);
}

static fc_status read_atom(data_file *file, section *atoms, size_t row, fc_error *err)
{
    fc_system *system = &file->frame->system;
    fc_status status =
        row == 0 ? fc_frame_alloc(file->frame, atoms->rows, atoms->layout->has, err) : FC_OK;
    const int known = system->type_count;
    if (!status)
        status = fc_read_row(file->lines->text, atoms->layout, row, file->frame, err);
    if (status || system->type_count == known)
        return status;
    /* A new name, which may be the number of a labelled type. */
    char *word = system->type_names[--system->type_count];
    status = fc_system_type(system, name_of_type(file, word), &system->types[row], err);
    free(word);
    return status;
}

static fc_status read_bond(data_file *file, section *bonds, size_t row, fc_error *err)
{
    fc_frame *frame = file->frame;
    if (!frame->ids)
        return fc_fail(err, FC_ERR_INPUT, "Bonds must come after Atoms");
    if (row == 0 && !(frame->bonds = calloc(bonds->rows, sizeof *frame->bonds)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu bonds", bonds->rows);
    char *words[4];
    fc_status status = row == 0 ? fc_frame_sort(frame, err) : FC_OK;
    if (!status)
        status = split(file, 4, words, err);
    for (int end = 0; end < 2 && !status; end++) {
        int64_t id = 0;
        status = fc_parse_integer(words[2 + end], &id, err);
        frame->bonds[row][end] = (int32_t)fc_frame_find(frame, id);
        if (!status && frame->bonds[row][end] < 0)
            return fc_fail(err, FC_ERR_INPUT,
                           "the bond names atom %" PRId64 ", which does not exist", id);
    }
    frame->bond_count = row + 1;
    return status;
}

static fc_status read_rows(data_file *file, section *rows, fc_error *err)
{
    fc_lines *lines = file->lines;
    if (rows->seen)
        return fc_fail(err, FC_ERR_INPUT, "%s:%zu: a second %s section", lines->path, lines->number,
                       rows->title);
    rows->seen = true;
    memcpy(rows->hint, file->comment, sizeof rows->hint);
    for (size_t row = 0;; row++) {
        fc_status status = next_line(file, err);
        if (status)
            return status;
        const bool is_row = lines->text && !is_section(lines->text);
        if (is_row == (row == rows->rows))
            return fc_fail(err, FC_ERR_INPUT,
                           "%s:%zu: %s %s after %zu of the %zu rows that the header announces",
                           lines->path, lines->number, rows->title, is_row ? "goes on" : "ends",
                           row, rows->rows);
        if (!is_row)
            return FC_OK;
        const fc_style_clues clues = {rows->hint, rows->rows, (size_t)file->types, file->bonds > 0};
        if (row == 0 && rows->layout &&
            (status = fc_atom_style_layout(file->reader, &clues, rows->layout, err)))
            return status;
        if ((status = rows->read(file, rows, row, err)))
            return fc_lines_blame(lines, err, status);
    }
}

static fc_status read_sections(data_file *file, fc_error *err)
{
    enum { ATOMS, BONDS, MASSES, LABELS, SECTIONS };
    fc_row_layout layout = {0};
    section sections[SECTIONS] = {
        [ATOMS] = {"Atoms", (size_t)fmin(file->atoms, 1e18), read_atom, .layout = &layout},
        [BONDS] = {"Bonds", (size_t)fmin(file->bonds, 1e18), read_bond},
        [MASSES] = {"Masses", (size_t)file->types, read_mass},
        [LABELS] = {"Atom Type Labels", (size_t)file->types, read_label}};
    fc_status status = FC_OK;
    while (!status && file->lines->text) {
        section *found = sections;
        while (found < sections + SECTIONS && strcmp(found->title, file->lines->text) != 0)
            found++;
        status = found < sections + SECTIONS ? read_rows(file, found, err) : next_line(file, err);
    }
    for (int s = ATOMS; s <= BONDS && !status; s++)
        if (sections[s].rows > 0 && !sections[s].seen)
            return fc_fail(err, FC_ERR_INPUT,
                           "%s: the header announces %zu rows of %s, but there is no such section",
                           file->lines->path, sections[s].rows, sections[s].title);
    return status;
}

static fc_status assign_masses(data_file *file, fc_error *err)
{
    fc_system *system = &file->frame->system;
    if (!(system->masses = calloc(system->count, sizeof *system->masses)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu masses", system->count);
    fc_status status = FC_OK;
    for (size_t i = 0; i < system->count && !status; i++) {
        int32_t type = 0;
        status = fc_system_type(&file->weighed, system->type_names[system->types[i]], &type, err);
        system->masses[i] = status ? 0 : file->masses[type];
    }
    return status;
}

static fc_status next_frame(fc_reader *reader, fc_frame *frame, fc_error *err)
{
    reader->finished = reader->frames > 0;
    if (reader->finished)
        return FC_OK;
    data_file file = {.reader = reader, .lines = &reader->lines, .frame = frame};
    fc_status status = next_line(&file, err);
    while (!status && file.lines->text && !(file.has_header && is_section(file.lines->text)))
        if ((status = read_header_line(&file, err)))
            status = fc_lines_blame(file.lines, err, status);
        else
            status = next_line(&file, err);
    if (!status)
        status = finish_header(&file, err);
    if (!status)
        status = read_sections(&file, err);
    if (!status && file.weighed.type_count > 0)
        status = assign_masses(&file, err);
    fc_system_free(&file.weighed);
    for (int t = 0; file.labels && t <= FC_MOST_TYPES; t++)
        free(file.labels[t]);
    free((void *)file.labels);
    free(file.masses);
    return status;
}

const fc_format fc_lammps_data_format = {.is_text = true, .next = next_frame};
