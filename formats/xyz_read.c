/* Reads extended XYZ, as ASE and OVITO write it. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/box.h"
#include "formats/columns.h"
#include "formats/reader.h"

typedef struct known_property {
    const char *name;
    int slot, width;
} known_property;

static const known_property KNOWN_PROPERTIES[] = {
    {"pos", FC_SLOT_POSITION, 3},
    {"position", FC_SLOT_POSITION, 3},
    {"positions", FC_SLOT_POSITION, 3},
    {"force", FC_SLOT_FORCE, 3},
    {"forces", FC_SLOT_FORCE, 3},
    {"fx", FC_SLOT_FORCE, 1},
    {"fy", FC_SLOT_FORCE + 1, 1},
    {"fz", FC_SLOT_FORCE + 2, 1},
    {"q", FC_SLOT_CHARGE, 1},
    {"charge", FC_SLOT_CHARGE, 1},
    {"charges", FC_SLOT_CHARGE, 1},
    {"initial_charge", FC_SLOT_CHARGE, 1},
    {"initial_charges", FC_SLOT_CHARGE, 1},
    {"partial_charge", FC_SLOT_CHARGE, 1},
    {"partial_charges", FC_SLOT_CHARGE, 1},
    {"mass", FC_SLOT_MASS, 1},
    {"masses", FC_SLOT_MASS, 1},
    {"energies", FC_SLOT_ENERGY, 1},
    {"orientation", FC_SLOT_ORIENTATION, 4},
    {"orientations", FC_SLOT_ORIENTATION, 4},
    {"potential", FC_SLOT_POTENTIAL, 1},
    {"torque", FC_SLOT_TORQUE, 3},
    {"torques", FC_SLOT_TORQUE, 3},
    {"virials", FC_SLOT_VIRIAL, 6},
    {"id", FC_SLOT_ID, 1},
    {0},
};

/* The first of these that a file has names the types. */
static const char *const SPECIES_NAMES[] = {"species", "element", "type", "Z", NULL};
static const char *const BOX_AND_LAYOUT_KEYS[] = {"Lattice", "origin", "pbc", "Properties", NULL};
static const char *const TRUTHS[] = {"F", "T", "false", "true", "0", "1", NULL};

static int find_ignoring_case(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (strcasecmp(names[i], name) == 0)
            return i;
    return -1;
}

/* ---- key=value pairs. Each `cut` function ends a value in place and moves *rest past it. ---- */

static char *cut_quoted(char **rest, char closer)
{
    char *value = *rest + 1, *to = value;
    for (char *from = value; *from; *to++ = *from++) {
        if (*from == closer) {
            *to = '\0';
            *rest = from + 1;
            return value;
        }
        from += from[0] == '\\' && (from[1] == closer || from[1] == '\\');
    }
    return NULL;
}

/* The value keeps its brackets, which show that commas separate its numbers. */
static char *cut_bracketed(char **rest)
{
    char *value = *rest;
    size_t depth = 0;
    for (char *at = value; *at; at++) {
        depth += *at == '[';
        if (*at == ']' && --depth == 0) {
            *rest = at;
            fc_next_word(rest);
            return value;
        }
    }
    return NULL;
}

/* The end of a quoted or bare key. In a comment, a word may start with an unmatched apostrophe. */
static char *end_of_key(char *key)
{
    if (*key == '"' || *key == '\'')
        for (char *at = key + 1; *at; at += 1 + (at[0] == '\\' && at[1]))
            if (*at == *key)
                return at + 1;
    return key + strcspn(key, FC_BLANKS "=");
}

static bool starts_pair(char *text)
{
    const char *end = end_of_key(text);
    return end > text && end[strspn(end, FC_BLANKS)] == '=';
}

/* NULL if a quote or bracket is never closed. ASE writes an empty value as nothing at all, so what
 * follows "key= " may be the next pair. */
static const char *cut_value(char **rest)
{
    const size_t gap = strspn(*rest, FC_BLANKS);
    *rest += gap;
    if (gap > 0 && starts_pair(*rest))
        return "";
    switch (**rest) {
    case '"':
    case '\'':
        return cut_quoted(rest, **rest);
    case '{':
        return cut_quoted(rest, '}');
    case '[':
        return cut_bracketed(rest);
    case '\0':
        return "";
    default:
        return fc_next_word(rest);
    }
}

/* A repeated key keeps its first value. If we use the key, two different values are an error. */
static fc_status add_pair(const char *key, const char *value, fc_frame *geometry, fc_frame *frame,
                          fc_error *err)
{
    static const char *const USED_KEYS[] = {"energy", "virial", "units", "exclusions", NULL};
    fc_frame *holder = find_ignoring_case(BOX_AND_LAYOUT_KEYS, key) >= 0 ? geometry : frame;
    const char *earlier = fc_frame_text(holder, key);
    if (earlier && strcmp(earlier, value) != 0 &&
        (holder == geometry || find_ignoring_case(USED_KEYS, key) >= 0))
        return fc_fail(err, FC_ERR_INPUT, "%.80s is given twice, as '%.80s' and '%.80s'", key,
                       earlier, value);
    return *key && !earlier ? fc_frame_set_text(holder, key, value, err) : FC_OK;
}

/* Words without a value are passed over: in plain XYZ the line is a comment. */
static fc_status parse_pairs(char *rest, fc_frame *geometry, fc_frame *frame, fc_error *err)
{
    fc_status status = FC_OK;
    while (*rest && !status) {
        char *key = rest, *key_end = end_of_key(key);
        rest = key_end + strspn(key_end, FC_BLANKS);
        if (*rest != '=')
            continue;
        *key_end = '\0';
        char *quoted = key,
             *inside = *key == '"' || *key == '\'' ? cut_quoted(&quoted, *key) : NULL;
        key = inside ? inside : key;
        rest++;
        const char *value = cut_value(&rest);
        /* ASE does not escape a backslash, so one that ends a value hides its closing quote. */
        if (!value || (*value && value[strlen(value) - 1] == '=' && *rest && rest[-1] == '"' &&
                       !strchr(FC_BLANKS ",;", *rest)))
            return fc_fail(err, FC_ERR_INPUT, "the quote or bracket after %.80s= is never closed",
                           key);
        status = add_pair(key, value, geometry, frame, err);
        rest += strspn(rest, FC_BLANKS ",;");
    }
    return status;
}

/* ---- The box ---- */

static fc_status parse_periodicity(const char *text, int periodic[3], fc_error *err)
{
    char copy[64], *rest = NULL;
    bool valid = snprintf(copy, sizeof copy, "%s", text) < (int)sizeof copy;
    int count = 0;
    for (const char *word = strtok_r(copy, FC_BLANKS "[],", &rest); word && valid;
         word = strtok_r(NULL, FC_BLANKS "[],", &rest)) {
        const int truth = find_ignoring_case(TRUTHS, word);
        valid = truth >= 0 && count < 3;
        for (int a = count++; a < 3; a++) /* a single word serves all axes */
            periodic[a] = truth % 2;
    }
    if (!valid || (count != 1 && count != 3))
        return fc_fail(err, FC_ERR_INPUT, "pbc is '%.80s', but takes T or F for each axis", text);
    return FC_OK;
}

static fc_status parse_box(const fc_frame *geometry, fc_box *box, fc_error *err)
{
    const char *lattice = fc_frame_text(geometry, "Lattice"), *pbc = fc_frame_text(geometry, "pbc");
    const int periodic = lattice != NULL;
    *box = (fc_box){.periodic = {periodic, periodic, periodic}};
    double cell[9] = {0};
    fc_status status = lattice ? fc_frame_numbers(geometry, "Lattice", 9, cell, err) : FC_OK;
    memcpy(box->cell, cell, sizeof cell);
    if (!status && fc_frame_text(geometry, "origin"))
        status = fc_frame_numbers(geometry, "origin", 3, box->origin, err);
    if (!status && pbc)
        status = parse_periodicity(pbc, box->periodic, err);
    if (status)
        return status;
    if (!lattice && (box->periodic[0] || box->periodic[1] || box->periodic[2]))
        return fc_fail(err, FC_ERR_INPUT, "pbc is '%s', but there is no Lattice", pbc);
    fc_box_give_height(box);
    status = fc_box_check(box, err);
    return status ? fc_fail_in(err, status, "Lattice '%.200s'", lattice ? lattice : "") : FC_OK;
}

/* ---- The columns ---- */

static const known_property *property_named(const char *name, int width,
                                            const fc_read_options *options)
{
    static const known_property forces = {"forces", FC_SLOT_FORCE, 3},
                                charges = {"charges", FC_SLOT_CHARGE, 1};
    if (options->forces && strcasecmp(name, options->forces) == 0)
        return &forces;
    const char *of_charges =
        options->dispersion && !options->charges ? FC_DISPERSION_COLUMN : options->charges;
    if (of_charges && strcasecmp(name, of_charges) == 0)
        return &charges;
    for (const known_property *known = KNOWN_PROPERTIES; known->name; known++) {
        const bool is_force = known->slot >= FC_SLOT_FORCE && known->slot < FC_SLOT_CHARGE;
        const bool replaced =
            (options->forces && is_force) || (of_charges && known->slot == FC_SLOT_CHARGE);
        /* Other programs use the later names for other things too, such as three Euler angles. */
        const bool other = known->slot >= FC_SLOT_ORIENTATION && known->width != width;
        if (strcasecmp(known->name, name) == 0 && !replaced && !other)
            return known;
    }
    return NULL;
}

static fc_status add_columns(fc_row_layout *layout, const char *name, int width,
                             const fc_read_options *options, fc_error *err)
{
    const known_property *known = property_named(name, width, options);
    if (known && known->width != width)
        return fc_fail(err, FC_ERR_INPUT, "%s has %d columns, but needs %d", name, width,
                       known->width);
    for (int i = 0; known && i < width; i++)
        fc_layout_use(layout, layout->count + i, known->name, known->slot + i);
    layout->count += width;
    return FC_OK;
}

static bool is_electric_charge(const char *name, long width)
{
    const known_property *known = property_named(name, (int)width, &(fc_read_options){0});
    return known && known->slot == FC_SLOT_CHARGE && width == 1;
}

static fc_status check_columns(const fc_row_layout *layout, const fc_read_options *options,
                               fc_error *err)
{
    if (options->forces && !layout->has[FC_SLOT_FORCE])
        return fc_fail(err, FC_ERR_INPUT, "forces: there is no property '%.80s'", options->forces);
    if (options->charges && !layout->has[FC_SLOT_CHARGE])
        return fc_fail(err, FC_ERR_INPUT, "charges: there is no property '%.80s'",
                       options->charges);
    if (!layout->has[FC_SLOT_POSITION])
        return fc_fail(err, FC_ERR_INPUT, "the positions, pos:R:3, are missing");
    const bool *force = layout->has + FC_SLOT_FORCE;
    if (force[0] != force[1] || force[1] != force[2])
        return fc_fail(err, FC_ERR_INPUT, "one of fx, fy and fz is missing");
    return FC_OK;
}

static fc_status parse_properties(char *rest, const fc_read_options *options, fc_row_layout *layout,
                                  bool *holds_dispersion, fc_error *err)
{
    int best_species = -1, species = -1, electric = -1;
    while (rest && *rest) {
        const char *name = strsep(&rest, ":"), *kind = strsep(&rest, ":");
        const char *digits = strsep(&rest, ":");
        char *end = NULL;
        const long width = digits ? strtol(digits, &end, 10) : 0;
        if (width < 1 || *end || strlen(kind) != 1 || !strchr("SRILsril", *kind))
            return fc_fail(err, FC_ERR_INPUT,
                           "'%.80s' needs a type (S, R, I or L) and a count, as in pos:R:3", name);
        if (width > FC_MOST_COLUMNS - layout->count)
            return fc_fail(err, FC_ERR_INPUT, "%.80s is past the limit of %d columns", name,
                           FC_MOST_COLUMNS);
        const int rank = find_ignoring_case(SPECIES_NAMES, name);
        if (rank >= 0 && (best_species < 0 || rank < best_species)) {
            best_species = rank;
            species = layout->count;
        }
        if (electric < 0 && is_electric_charge(name, width))
            electric = layout->count;
        const fc_status status = add_columns(layout, name, (int)width, options, err);
        if (status)
            return status;
    }
    if (species >= 0)
        fc_layout_use(layout, species, "species", FC_SLOT_TYPE);
    *holds_dispersion = options->dispersion && layout->has[FC_SLOT_CHARGE];
    if (electric >= 0 && !options->charges &&
        !layout->has[FC_SLOT_CHARGE]) /* passed over in search of the C */
        fc_layout_use(layout, electric, "charge", FC_SLOT_CHARGE);
    return check_columns(layout, options, err);
}

static fc_status parse_layout(const char *properties, const fc_read_options *options,
                              fc_row_layout *layout, bool *holds_dispersion, fc_error *err)
{
    *layout = (fc_row_layout){.source = properties ? "Properties lists"
                                                   : "a header without Properties means"};
    if (!properties)
        properties = "species:S:1:pos:R:3";
    char *copy = strdup(properties);
    if (!copy)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for Properties");
    const fc_status status = parse_properties(copy, options, layout, holds_dispersion, err);
    free(copy);
    return status ? fc_fail_in(err, status, "Properties '%.200s'", properties) : FC_OK;
}

/* ---- A frame ---- */

/* The second line: the box, the columns and the other keys. Overwrites `line`. */
static fc_status parse_header(char *line, const fc_read_options *options, fc_frame *frame,
                              fc_row_layout *layout, fc_error *err)
{
    fc_frame geometry = {0};
    fc_status status = parse_pairs(line, &geometry, frame, err);
    if (!status)
        status = parse_box(&geometry, &frame->system.box, err);
    if (!status)
        status = parse_layout(fc_frame_text(&geometry, "Properties"), options, layout,
                              &frame->holds_dispersion, err);
    fc_frame_free(&geometry);
    return status;
}

/* What a frame's first line promises. */
typedef struct promise {
    size_t count, line;
} promise;

/* Reads the count on the current line, and moves to the header. */
static fc_status begin_frame(fc_lines *lines, promise *frame, fc_error *err)
{
    if (!fc_is_count(lines->text))
        return fc_lines_fail(lines, err,
                             "an XYZ frame starts with the number of particles, not '%.80s'",
                             lines->text);
    *frame = (promise){strtoull(lines->text, NULL, 10), lines->number};
    fc_status status = fc_lines_expect(lines, strtod(lines->text, NULL), "particles", err);
    if (!status)
        status = fc_lines_next(lines, err);
    if (!status && !lines->text)
        return fc_lines_fail(lines, err, "the file ends before the frame's header line");
    return status;
}

static fc_status next_row(fc_lines *lines, promise frame, size_t row, fc_error *err)
{
    const fc_status status = fc_lines_next_filled(lines, err);
    if (status || (lines->text && !fc_is_count(lines->text)))
        return status;
    return fc_lines_fail(lines, err,
                         "the %s ends after %zu of the %zu particles that line %zu announces",
                         lines->text ? "frame" : "file", row, frame.count, frame.line);
}

/* Moves to the next frame's count. Without this look ahead, a count that is too small would
 * silently drop particles. */
static fc_status end_frame(fc_lines *lines, promise frame, fc_error *err)
{
    const fc_status status = fc_lines_next_filled(lines, err);
    if (status || !lines->text || fc_is_count(lines->text))
        return status;
    return fc_lines_fail(lines, err,
                         "'%.80s' follows the last of the %zu particles that line %zu announces",
                         lines->text, frame.count, frame.line);
}

static fc_status next_frame(fc_reader *reader, fc_frame *frame, fc_error *err)
{
    fc_lines *lines = &reader->lines;
    fc_status status = reader->frames == 0 ? fc_lines_next_filled(lines, err) : FC_OK;
    reader->finished = !status && !lines->text;
    promise promised = {0};
    if (status || reader->finished || (status = begin_frame(lines, &promised, err)))
        return status;
    fc_row_layout layout;
    status = parse_header(lines->text, &reader->options, frame, &layout, err);
    if (!status)
        status = fc_frame_alloc(frame, promised.count, layout.has, err);
    for (size_t i = 0; i < promised.count && !status; i++) {
        if ((status = next_row(lines, promised, i, err)))
            return status;
        status = fc_read_row(lines->text, &layout, i, frame, err);
    }
    frame->unfinished = lines->at_end;
    return status ? fc_lines_blame(lines, err, status) : end_frame(lines, promised, err);
}

const fc_format fc_xyz_format = {.is_text = true, .names_columns = true, .next = next_frame};
