/* LAMMPS's data files: a title, a header of counts and bounds, then sections. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/names.h"
#include "core/vec3.h"
#include "formats/lammps_box.h"
#include "formats/lammps_styles.h"
#include "formats/topology.h"

typedef struct data_file {
    fc_reader *reader;
    fc_lines *lines;
    fc_frame *frame;
    double atoms, types, bonds, angles, dihedrals; /* as the header counts them */
    double shapes[4];                              /* in the order of FC_SHAPE_LETTERS */
    double bounds[3][2], tilt[3];
    fc_style_columns style;
    fc_system weighed;               /* holds only the names of the types that have a mass */
    double masses[FC_MOST_TYPES];    /* by type of `weighed` */
    char *labels[FC_MOST_TYPES + 1]; /* by the file's type, from 1 */
    bool has_header, has_height;
    char comment[128]; /* of the current line */
} data_file;

/* Reads the next line, cuts off its comment, and leaves one blank between words. */
static fc_status next_line(data_file *file, fc_error *err)
{
    const fc_status status = fc_lines_next_filled(file->lines, err);
    char *text = file->lines->text, *to = text;
    if (status || !text)
        return status;
    const char *comment = text + strcspn(text, "#");
    *file->comment = '\0';
    if (*comment)
        snprintf(file->comment, sizeof file->comment, "%s",
                 comment + strspn(comment, "#" FC_BLANKS));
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

/* Where the keyword starts, after the numbers that lead the line. */
static char *keyword_of(char *text)
{
    while (*text && strchr("0123456789+-.", *text)) {
        text += strcspn(text, " ");
        text += *text == ' ';
    }
    return text;
}

static bool starts_with_words(const char *text, const char *words)
{
    const size_t length = strlen(words);
    return strncmp(text, words, length) == 0 && (!text[length] || text[length] == ' ');
}

/* Skips the lines that LAMMPS gives to a fix, and the counts of impropers and the like. A line that
 * seems to describe the box but is not understood is an error. */
static fc_status read_header_line(data_file *file, fc_error *err)
{
    fc_box *box = &file->frame->system.box;
    const struct {
        const char *keyword;
        size_t count;
        double *numbers;
    } known[] = {{"atoms", 1, &file->atoms},         {"atom types", 1, &file->types},
                 {"bonds", 1, &file->bonds},         {"ellipsoids", 1, &file->shapes[0]},
                 {"bodies", 1, &file->shapes[1]},    {"lines", 1, &file->shapes[2]},
                 {"triangles", 1, &file->shapes[3]}, {"xlo xhi", 2, file->bounds[0]},
                 {"ylo yhi", 2, file->bounds[1]},    {"zlo zhi", 2, file->bounds[2]},
                 {"xy xz yz", 3, file->tilt},        {"avec", 3, box->cell[0]},
                 {"bvec", 3, box->cell[1]},          {"cvec", 3, box->cell[2]},
                 {"abc origin", 3, box->origin},     {"angles", 1, &file->angles},
                 {"dihedrals", 1, &file->dihedrals}};
    char *text = file->lines->text, *keyword = keyword_of(text);
    /* The first line is a title whatever it says, unless the title is missing. */
    if (file->lines->number == 1 ? strcmp(keyword, "atoms") != 0
                                 : keyword == text && !file->has_header)
        return read_title(file, err);
    for (size_t k = 0; k < sizeof known / sizeof *known; k++) {
        if (keyword == text || !starts_with_words(keyword, known[k].keyword))
            continue;
        keyword[-1] = '\0';
        file->has_header = true;
        file->has_height |= known[k].numbers == file->bounds[2];
        if (known[k].count == 1 && !fc_is_count(text))
            return fc_fail(err, FC_ERR_INPUT, "'%.80s' is not a number of %s", text,
                           known[k].keyword);
        return fc_parse_numbers(text, known[k].count, known[k].numbers, err);
    }
    static const char *const BOX_WORDS[] = {"xlo", "ylo", "zlo", "xy", "xz", "yz", "vec", "origin"};
    for (size_t w = 0; w < sizeof BOX_WORDS / sizeof *BOX_WORDS; w++)
        if (strcasestr(keyword, BOX_WORDS[w]) && strpbrk(text, "0123456789"))
            return fc_fail(err, FC_ERR_INPUT, "'%.80s' is no header line or section", text);
    return FC_OK;
}

static fc_status finish_header(data_file *file, fc_error *err)
{
    fc_box *box = &file->frame->system.box;
    box->periodic[0] = box->periodic[1] = box->periodic[2] = 1;
    const bool has_vectors = box->cell[0][0] != 0 || box->cell[0][1] != 0 || box->cell[0][2] != 0;
    file->has_height |= has_vectors;
    if (!file->has_height) /* LAMMPS's default, on which a file of two dimensions relies */
        memcpy(file->bounds[2], (const double[]){-0.5, 0.5}, sizeof file->bounds[2]);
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
    return fc_lines_expect(file->lines, file->atoms + file->bonds, "atoms and bonds", err);
}

/* ---- Sections. Each function reads one row. ---- */

typedef struct section {
    const char *title;
    size_t rows;
    fc_status (*read)(data_file *file, struct section *rows, size_t row, fc_error *err);
    fc_row_layout *layout;
    int corners; /* of a shape, an angle or a dihedral */
    int types;   /* the leading words of a row that are types, and so may be labels */
    bool seen;
    char comment[128];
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

/* A type's name is its label if it has one, whichever of the two the row gives, and else its
 * number, however that is written. */
static fc_status find_type(const data_file *file, const char *word, fc_system *system,
                           int32_t *type, fc_error *err)
{
    int64_t number = 0;
    if (!strchr("0123456789+-.", *word))
        return fc_system_type(system, word, type, err);
    if (fc_parse_integer(word, &number, NULL) || number < 1)
        return fc_fail(err, FC_ERR_INPUT,
                       "'%.80s' is no atom type: those count from 1, or are labels", word);
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, number);
    const char *label = number <= FC_MOST_TYPES ? file->labels[number] : NULL;
    return fc_system_type(system, label ? label : digits, type, err);
}

static fc_status read_mass(data_file *file, section *masses, size_t row, fc_error *err)
{
    (void)masses, (void)row;
    char *words[2];
    int32_t type = 0;
    fc_status status = split(file, 2, words, err);
    if (!status)
        status = find_type(file, words[0], &file->weighed, &type, err);
    if (!status)
        status = fc_parse_number(words[1], strlen(words[1]), &file->masses[type], err);
    if (!status && file->masses[type] < 0)
        return fc_fail(err, FC_ERR_INPUT, "%g is a negative mass", file->masses[type]);
    return status;
}

/* At the title of either section of pair coefficients, whose comment names the pair style. */
static bool wants_pair_coeffs(const data_file *file)
{
    fc_pair_coeffs *coeffs = &file->frame->pair_coeffs;
    if (!file->reader->options.dispersion)
        return false;
    coeffs->is_present = true;
    if (*file->comment)
        snprintf(coeffs->style, sizeof coeffs->style, "%.*s",
                 (int)strcspn(file->comment, FC_BLANKS), file->comment);
    return fc_is_lennard_jones_style(coeffs->style);
}

static fc_status grow_pair_coeffs(data_file *file, size_t more, fc_error *err)
{
    fc_pair_coeffs *coeffs = &file->frame->pair_coeffs;
    fc_pair_coeff *rows = reallocarray(coeffs->rows, coeffs->count + more, sizeof *rows);
    if (!rows)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu pair coefficients", more);
    coeffs->rows = rows;
    return FC_OK;
}

static fc_status read_pair_coeff(data_file *file, section *pairs, size_t row, fc_error *err)
{
    fc_pair_coeffs *coeffs = &file->frame->pair_coeffs;
    char *words[4] = {0};
    int32_t types[2] = {0};
    double numbers[2] = {0};
    fc_status status = row == 0 ? grow_pair_coeffs(file, pairs->rows, err) : FC_OK;
    if (status || (status = split(file, pairs->types + 2, words, err)))
        return status;
    for (int k = 0; k < 2 && !status; k++) {
        const char *number = words[pairs->types + k];
        status = find_type(file, words[k < pairs->types ? k : 0], &coeffs->names, &types[k], err);
        if (!status)
            status = fc_parse_number(number, strlen(number), &numbers[k], err);
    }
    if (!status && (numbers[0] < 0 || numbers[1] < 0))
        return fc_fail(err, FC_ERR_INPUT, "epsilon is %g and sigma %g, but neither may be negative",
                       numbers[0], numbers[1]);
    if (!status)
        coeffs->rows[coeffs->count++] =
            (fc_pair_coeff){{types[0], types[1]}, {numbers[0], numbers[1]}};
    return status;
}

static fc_status begin_atoms(data_file *file, section *atoms, fc_error *err)
{
    const fc_style_clues clues = {.comment = atoms->comment,
                                  .atoms = atoms->rows,
                                  .types = (size_t)file->types,
                                  .has_bonds = file->bonds > 0,
                                  .shapes = file->shapes,
                                  .left = file->frame->system.box.origin[0],
                                  .width = fc_norm(file->frame->system.box.cell[0])};
    const fc_status status =
        fc_choose_atom_style(file->reader, &clues, &file->style, atoms->layout, err);
    file->frame->has_templates = !status && strchr(file->style.letters, 'I');
    return status ? status : fc_frame_alloc(file->frame, atoms->rows, atoms->layout->has, err);
}

static fc_status read_atom(data_file *file, section *atoms, size_t row, fc_error *err)
{
    fc_system *system = &file->frame->system;
    fc_status status = row == 0 ? begin_atoms(file, atoms, err) : FC_OK;
    const int known = system->type_count;
    if (!status)
        status = fc_read_row(file->lines->text, atoms->layout, row, file->frame, err);
    if (!status && !file->has_height && fabs(system->positions[row][2]) > 0.5)
        return fc_fail(err, FC_ERR_INPUT, "z is %g, so the header needs a line 'zlo zhi'",
                       system->positions[row][2]);
    if (status || system->type_count == known)
        return status;
    /* A new name, which may be the number of a labelled type. */
    char *word = system->type_names[--system->type_count];
    status = find_type(file, word, system, &system->types[row], err);
    free(word);
    return status;
}

/* For a section that refers to atoms by their ids. */
static fc_status sort_atoms(data_file *file, const section *rows, fc_error *err)
{
    return file->frame->ids ? fc_frame_sort(file->frame, err)
                            : fc_fail(err, FC_ERR_INPUT, "%s must come after Atoms", rows->title);
}

static fc_status find_atom(const fc_frame *frame, const char *word, int32_t *atom, fc_error *err)
{
    int64_t id = 0;
    const fc_status status = fc_parse_integer(word, &id, err);
    *atom = (int32_t)fc_frame_find(frame, id);
    if (!status && *atom < 0)
        return fc_fail(err, FC_ERR_INPUT, "the row names atom %" PRId64 ", which does not exist",
                       id);
    return status;
}

static fc_status read_bond(data_file *file, section *bonds, size_t row, fc_error *err)
{
    fc_frame *frame = file->frame;
    fc_status status = row == 0 ? sort_atoms(file, bonds, err) : FC_OK;
    if (!status && row == 0 && !(frame->bonds = calloc(bonds->rows, sizeof *frame->bonds)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu bonds", bonds->rows);
    char *words[4];
    if (!status)
        status = split(file, 4, words, err);
    for (int end = 0; end < 2 && !status; end++)
        status = find_atom(frame, words[2 + end], &frame->bonds[row][end], err);
    frame->bond_count = status ? row : row + 1;
    return status;
}

/* A row of Angles or Dihedrals. */
static fc_status read_spans(data_file *file, section *rows, size_t row, fc_error *err)
{
    static const int PLACES[FC_SPANS][2] = {
        [FC_ONE_THREE] = {0, 2}, [FC_ONE_FOUR] = {0, 3}, [FC_TWO_FOUR] = {1, 3}};
    const int corners = rows->corners == 3 ? 3 : 4; /* shows the analyzer their range */
    char *words[2 + 4];
    int32_t atoms[4] = {0};
    fc_status status = row == 0 ? sort_atoms(file, rows, err) : FC_OK;
    if (!status)
        status = split(file, 2 + corners, words, err);
    for (int c = 0; c < corners && !status; c++)
        status = find_atom(file->frame, words[2 + c], &atoms[c], err);
    for (int span = 0; span < FC_SPANS && PLACES[span][1] < corners && !status; span++) {
        fc_links *spanned = &file->frame->spanned[span];
        if (row == 0) {
            void *more =
                reallocarray(spanned->ends, spanned->count + rows->rows, sizeof *spanned->ends);
            if (!more)
                return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu %s", rows->rows, rows->title);
            spanned->ends = more;
        }
        spanned->ends[spanned->count][0] = atoms[PLACES[span][0]];
        spanned->ends[spanned->count++][1] = atoms[PLACES[span][1]];
    }
    return status;
}

/* LAMMPS moves a line's atom to the middle of its two ends in the plane, and a triangle's to that
 * of its three corners in space. */
static fc_status read_corners(data_file *file, section *shapes, size_t row, fc_error *err)
{
    const int corners = shapes->corners == 2 ? 2 : 3; /* shows the analyzer their range */
    char *words[1 + 3 * 3];
    int32_t atom = 0;
    fc_status status = row == 0 ? sort_atoms(file, shapes, err) : FC_OK;
    if (status || (status = split(file, 1 + corners * corners, words, err)) ||
        (status = find_atom(file->frame, words[0], &atom, err)))
        return status;
    for (int a = 0; a < corners && !status; a++) {
        double sum = 0, number = 0;
        for (int c = 0; c < corners && !status; c++) {
            const char *word = words[1 + c * corners + a];
            status = fc_parse_number(word, strlen(word), &number, err);
            sum += number / corners;
        }
        file->frame->system.positions[atom][a] = sum;
    }
    return status;
}

static bool starts_with_digit(const char *text)
{
    return isdigit((unsigned char)text[*text == '-' || *text == '+']);
}

/* A line that is no row is a section's title, which can be any text if a fix owns the section. */
static bool is_row(const char *text, const section *rows)
{
    if (!text || starts_with_digit(text))
        return text != NULL;
    const char *next = text;
    for (int t = 0; t < rows->types && next; t++)
        next = strchr(next + 1, ' ');
    return rows->types > 0 && next && (starts_with_digit(next + 1) || next[1] == '.');
}

/* LAMMPS does not look at the line below a title, so it may name the columns. */
static fc_status first_row(data_file *file, const section *rows, fc_error *err)
{
    const fc_lines *lines = file->lines;
    const size_t title_line = lines->number;
    const fc_status status = next_line(file, err);
    const bool is_caption = !status && lines->text && lines->number == title_line + 1 &&
                            !is_row(lines->text, rows) && !is_section(lines->text);
    return is_caption ? next_line(file, err) : status;
}

static fc_status read_rows(data_file *file, section *rows, fc_error *err)
{
    fc_lines *lines = file->lines;
    if (rows->seen)
        return fc_lines_fail(lines, err, "a second %s section", rows->title);
    rows->seen = true;
    memcpy(rows->comment, file->comment, sizeof rows->comment);
    for (size_t row = 0;; row++) {
        fc_status status = row == 0 ? first_row(file, rows, err) : next_line(file, err);
        if (status)
            return status;
        const bool goes_on = is_row(lines->text, rows);
        if (goes_on == (row == rows->rows))
            return fc_lines_fail(lines, err,
                                 "%s %s after %zu of the %zu rows that the header announces",
                                 rows->title, goes_on ? "goes on" : "ends", row, rows->rows);
        if (!goes_on)
            return FC_OK;
        if ((status = rows->read(file, rows, row, err)))
            return fc_lines_blame(lines, err, status);
    }
}

static fc_status read_sections(data_file *file, fc_error *err)
{
    enum {
        ATOMS,
        BONDS,
        ANGLES,
        DIHEDRALS,
        MASSES,
        LABELS,
        LINES,
        TRIANGLES,
        PAIRS,
        ALL_PAIRS,
        SECTIONS
    };
    fc_row_layout layout = {0};
    section sections[SECTIONS] = {
        [ATOMS] = {"Atoms", (size_t)fmin(file->atoms, 1e18), read_atom, .layout = &layout},
        [BONDS] = {"Bonds", (size_t)fmin(file->bonds, 1e18), read_bond},
        [ANGLES] = {"Angles", (size_t)fmin(file->angles, 1e18), read_spans, .corners = 3},
        [DIHEDRALS] = {"Dihedrals", (size_t)fmin(file->dihedrals, 1e18), read_spans, .corners = 4},
        [MASSES] = {"Masses", (size_t)file->types, read_mass, .types = 1},
        [LABELS] = {"Atom Type Labels", (size_t)file->types, read_label},
        [LINES] = {"Lines", (size_t)fmin(file->shapes[2], 1e18), read_corners, .corners = 2},
        [TRIANGLES] = {"Triangles", (size_t)fmin(file->shapes[3], 1e18), read_corners,
                       .corners = 3},
        [PAIRS] = {"Pair Coeffs", (size_t)file->types, read_pair_coeff, .types = 1},
        [ALL_PAIRS] = {"PairIJ Coeffs", (size_t)(file->types * (file->types + 1) / 2),
                       read_pair_coeff, .types = 2}};
    fc_status status = FC_OK;
    while (!status && file->lines->text) {
        section *found = sections;
        while (found < sections + SECTIONS && strcmp(found->title, file->lines->text) != 0)
            found++;
        const bool is_read = found < sections + SECTIONS &&
                             (found->read != read_pair_coeff || wants_pair_coeffs(file));
        status = is_read ? read_rows(file, found, err) : next_line(file, err);
    }
    for (int s = ATOMS; s <= BONDS && !status; s++)
        if (sections[s].rows > 0 && !sections[s].seen)
            return fc_fail(err, FC_ERR_INPUT,
                           "%s: the header announces %zu rows of %s, but there is no such section",
                           file->lines->path, sections[s].rows, sections[s].title);
    return status;
}

/* A style such as sphere gives each atom a mass of its own, which overrules that of its type. */
static fc_status assign_masses(data_file *file, fc_error *err)
{
    fc_system *system = &file->frame->system;
    const int weighed = file->weighed.type_count;
    if (weighed == 0 || strchr(file->style.letters, 'M'))
        return FC_OK;
    int32_t rows[FC_MOST_TYPES];
    for (int t = 0; t < system->type_count; t++)
        if (fc_system_type(&file->weighed, system->type_names[t], &rows[t], NULL) ||
            rows[t] >= weighed)
            return FC_OK; /* if one type lacks a mass, the frame gets no masses */
    if (!(system->masses = calloc(system->count, sizeof *system->masses)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu masses", system->count);
    for (size_t i = 0; i < system->count; i++)
        system->masses[i] = file->masses[rows[system->types[i]]];
    return FC_OK;
}

/* LAMMPS takes atoms that all have the id 0 as having none. */
static void drop_null_ids(fc_frame *frame)
{
    for (size_t i = 0; i < frame->system.count; i++)
        if (frame->ids[i] != 0)
            return;
    free(frame->ids);
    frame->ids = NULL;
}

static fc_status next_frame(fc_reader *reader, fc_frame *frame, fc_error *err)
{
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
    if (!status)
        status = assign_masses(&file, err);
    if (!status && frame->ids)
        drop_null_ids(frame);
    for (int span = 0; span < FC_SPANS; span++)
        fc_links_sort(&frame->spanned[span]);
    fc_system_free(&file.weighed);
    for (int t = 0; t <= FC_MOST_TYPES; t++)
        free(file.labels[t]);
    return status;
}

const fc_format fc_lammps_data_format = {
    .is_text = true, .has_one_frame = true, .next = next_frame};
