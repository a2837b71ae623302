/* LAMMPS's text dumps of the styles `custom` and `atom`. */
#include <math.h>
#include <string.h>

#include "core/vec3.h"
#include "formats/columns.h"
#include "formats/lammps_box.h"
#include "formats/reader.h"

/* What follows "ITEM: name"; NULL if the line is no such item. */
static char *after_item(char *text, const char *name)
{
    return fc_after_words(fc_after_words(text, "ITEM: "), name);
}

/* Moves to a line of an item's body, and cuts off its comment. */
static fc_status next_value(fc_lines *lines, fc_error *err)
{
    const fc_status status = fc_lines_next_filled(lines, err);
    if (status)
        return status;
    if (!lines->text || after_item(lines->text, ""))
        return fc_lines_fail(lines, err, "the %s ends within a frame's header",
                             lines->text ? "item" : "file");
    lines->text[strcspn(lines->text, "#")] = '\0';
    return FC_OK;
}

static fc_status next_numbers(fc_lines *lines, size_t count, double *numbers, fc_error *err)
{
    fc_status status = next_value(lines, err);
    if (!status && (status = fc_parse_numbers(lines->text, count, numbers, err)))
        return fc_lines_blame(lines, err, status);
    return status;
}

/* ---- The box ---- */

/* A triclinic dump gives the box that bounds its cell. */
static void set_restricted_box(double rows[3][4], fc_box *box)
{
    const double tilt[3] = {rows[0][2], rows[1][2], rows[2][2]};
    const double xy = tilt[FC_XY], xz = tilt[FC_XZ], yz = tilt[FC_YZ];
    double bounds[3][2] = {
        {rows[0][0] - fmin(0, xy) - fmin(0, xz), rows[0][1] - fmax(0, xy) - fmax(0, xz)},
        {rows[1][0] - fmin(0, yz), rows[1][1] - fmax(0, yz)},
        {rows[2][0], rows[2][1]}};
    fc_box_from_bounds(bounds, tilt, box);
}

static fc_status read_box(fc_lines *lines, char *flags, fc_box *box, fc_error *err)
{
    const bool general = strstr(flags, "abc") != NULL;
    const size_t width = general ? 4 : 2 + (strstr(flags, "xy") != NULL);
    *box = (fc_box){.periodic = {1, 1, 1}};
    int axis = 0;
    for (const char *word = fc_next_word(&flags); word && axis < 3; word = fc_next_word(&flags))
        if (strlen(word) == 2 && strspn(word, "pfsm") == 2)
            box->periodic[axis++] = word[0] == 'p';
    double rows[3][4] = {{0}};
    fc_status status = FC_OK;
    for (int a = 0; a < 3 && !status; a++) {
        status = next_numbers(lines, width, rows[a], err);
        if (general) {
            memcpy(box->cell[a], rows[a], sizeof box->cell[a]);
            box->origin[a] = rows[a][3];
        }
    }
    if (!general)
        set_restricted_box(rows, box);
    return status;
}

/* ---- The columns ---- */

/* Unwrapping adds whole cell vectors. Where one has components along a wrapped and an unwrapped
 * axis, the atom gets only a part of it, and lands on no image of itself. */
static fc_status check_unwrapping(const fc_box *box, const bool unwrapped[3], fc_error *err)
{
    for (int v = 0; v < 3; v++)
        for (int a = 0; a < 3; a++)
            for (int b = 0; b < 3; b++)
                if (box->periodic[v] && box->cell[v][a] != 0 && box->cell[v][b] != 0 &&
                    unwrapped[a] && !unwrapped[b])
                    return fc_fail(err, FC_ERR_INPUT,
                                   "%cu is unwrapped and %c is not, which in a tilted box is no "
                                   "position of the atom: dump x y z, or xu yu zu",
                                   'x' + a, 'x' + b);
    return FC_OK;
}

/* For each axis, uses the column of kinds[0] if the dump has it, and else that of kinds[1]. */
static bool find_axes(fc_row_layout *layout, char *const *words, const int kinds[2],
                      bool is_second[3])
{
    static const char *const NAMES[][3] = {
        {"x", "y", "z"}, {"xu", "yu", "zu"}, {"xs", "ys", "zs"}, {"xsu", "ysu", "zsu"}};
    memset(layout->columns, 0, (size_t)layout->count * sizeof *layout->columns);
    bool found = true;
    for (int a = 0; a < 3 && found; a++) {
        is_second[a] = !fc_layout_find(layout, words, NAMES[kinds[0]][a], FC_SLOT_POSITION + a);
        found = !is_second[a] ||
                fc_layout_find(layout, words, NAMES[kinds[1]][a], FC_SLOT_POSITION + a);
    }
    return found;
}

/* Scaled columns may be mixed freely, since each counts a whole cell vector. */
static fc_status find_positions(fc_row_layout *layout, char *const *words, fc_frame *frame,
                                fc_error *err)
{
    enum { WRAPPED, UNWRAPPED, SCALED, SCALED_UNWRAPPED };
    bool unwrapped[3];
    if (find_axes(layout, words, (const int[]){WRAPPED, WRAPPED}, unwrapped) ||
        find_axes(layout, words, (const int[]){UNWRAPPED, UNWRAPPED}, unwrapped))
        return FC_OK;
    const bool mixed = find_axes(layout, words, (const int[]){WRAPPED, UNWRAPPED}, unwrapped);
    const fc_status status =
        mixed
            ? check_unwrapping(&frame->system.box, unwrapped, err)
            : fc_fail(err, FC_ERR_INPUT, "the positions are missing: dump x y z, or xs, xu or xsu");
    frame->fractional =
        status && find_axes(layout, words, (const int[]){SCALED, SCALED_UNWRAPPED}, unwrapped);
    return frame->fractional ? FC_OK : status;
}

static fc_status find_forces(fc_row_layout *layout, char *const *words, const char *names,
                             fc_error *err)
{
    if (names)
        return fc_layout_find_forces(layout, words, names, err);
    const int components = fc_layout_find(layout, words, "fx", FC_SLOT_FORCE) +
                           fc_layout_find(layout, words, "fy", FC_SLOT_FORCE + 1) +
                           fc_layout_find(layout, words, "fz", FC_SLOT_FORCE + 2);
    return components % 3 ? fc_fail(err, FC_ERR_INPUT, "one of fx, fy and fz is missing") : FC_OK;
}

/* Comes last, since a column fills only one slot. */
static fc_status find_charges(fc_row_layout *layout, char *const *words,
                              const fc_read_options *options, fc_frame *frame, fc_error *err)
{
    if (options->charges) {
        for (int c = 0; c < layout->count; c++)
            if (layout->columns[c].name && strcasecmp(words[c], options->charges) == 0)
                return fc_fail(err, FC_ERR_INPUT, "charges: the column '%.80s' has another use",
                               words[c]);
        return fc_layout_find_charges(layout, words, options->charges, err);
    }
    frame->holds_dispersion =
        options->dispersion && fc_layout_find(layout, words, FC_DISPERSION_COLUMN, FC_SLOT_CHARGE);
    if (!frame->holds_dispersion)
        fc_layout_find(layout, words, "q", FC_SLOT_CHARGE);
    return FC_OK;
}

static fc_status read_layout(char *header, const fc_read_options *options, fc_row_layout *layout,
                             fc_frame *frame, fc_error *err)
{
    char *words[FC_MOST_COLUMNS];
    fc_status status = fc_layout_split(header, words, layout, err);
    if (!status)
        status = find_positions(layout, words, frame, err);
    if (status)
        return status;
    fc_layout_find(layout, words, "id", FC_SLOT_ID);
    fc_layout_find(layout, words, "mass", FC_SLOT_MASS);
    for (const char *const *name = (const char *const[]){"typelabel", "type", "element", NULL};
         *name && !layout->has[FC_SLOT_TYPE]; name++)
        fc_layout_find(layout, words, *name, FC_SLOT_TYPE);
    status = find_forces(layout, words, options->forces, err);
    return status ? status : find_charges(layout, words, options, frame, err);
}

/* ---- A frame ---- */

typedef struct heading {
    double count; /* NaN until it is read */
    size_t count_line;
    bool has_box;
} heading;

static fc_status read_count(fc_lines *lines, heading *seen, fc_error *err)
{
    const fc_status status = next_numbers(lines, 1, &seen->count, err);
    seen->count_line = lines->number;
    if (!status && (seen->count < 0 || seen->count != rint(seen->count)))
        return fc_lines_fail(lines, err, "'%.80s' is not a number of atoms", lines->text);
    return status ? status : fc_lines_expect(lines, seen->count, "atoms", err);
}

static fc_status read_item(fc_lines *lines, heading *seen, fc_frame *frame, fc_error *err)
{
    static const char *const KEYS[][2] = {
        {"TIMESTEP", "step"}, {"TIME", "time"}, {"UNITS", "units"}};
    char *flags = after_item(lines->text, "BOX BOUNDS");
    seen->has_box |= flags != NULL;
    if (flags)
        return read_box(lines, flags, &frame->system.box, err);
    if (after_item(lines->text, "NUMBER OF ATOMS"))
        return read_count(lines, seen, err);
    for (size_t k = 0; k < sizeof KEYS / sizeof *KEYS; k++)
        if (after_item(lines->text, KEYS[k][0])) {
            const fc_status status = next_value(lines, err);
            return status ? status
                          : fc_frame_set_text(frame, KEYS[k][1], fc_next_word(&lines->text), err);
        }
    return fc_lines_fail(lines, err, "'%.80s' is not an item of a dump of atoms", lines->text);
}

/* Reads the items up to ATOMS, which stays the current line. */
static fc_status read_heading(fc_lines *lines, heading *seen, fc_frame *frame, fc_error *err)
{
    fc_status status = FC_OK;
    while (!status && lines->text && !after_item(lines->text, "ATOMS"))
        if (!(status = read_item(lines, seen, frame, err)))
            status = fc_lines_next_filled(lines, err);
    if (status || (lines->text && seen->has_box && !isnan(seen->count)))
        return status;
    return fc_lines_fail(lines, err, "%s",
                         lines->text ? "NUMBER OF ATOMS and BOX BOUNDS must come before ATOMS"
                                     : "the file ends within a frame's header");
}

/* Reads on to the next frame, so that a count that is too small cannot silently drop atoms. */
static fc_status read_atoms(fc_lines *lines, const fc_row_layout *layout, size_t count_line,
                            fc_frame *frame, fc_error *err)
{
    const size_t count = frame->system.count;
    for (size_t i = 0;; i++) {
        fc_status status = fc_lines_next_filled(lines, err);
        if (status)
            return status;
        /* The file may be cut within the next frame's first word. */
        const bool is_row =
            lines->text && strncmp(lines->text, "ITEM:", strnlen(lines->text, 5)) != 0;
        if (is_row == (i == count))
            return fc_lines_fail(lines, err,
                                 "the frame %s after %zu of the %zu atoms that line %zu announces",
                                 is_row ? "goes on" : "ends", i, count, count_line);
        if (!is_row)
            return FC_OK;
        frame->unfinished = lines->at_end;
        if ((status = fc_read_row(lines->text, layout, i, frame, err)))
            return fc_lines_blame(lines, err, status);
    }
}

static void unscale(fc_system *system)
{
    const fc_box *box = &system->box;
    for (size_t i = 0; i < system->count; i++) {
        double offset[3];
        fc_combine(system->positions[i], box->cell, offset);
        fc_add_scaled(box->origin, 1, offset, system->positions[i]);
    }
}

/* LAMMPS writes ITEM: UNITS in the first frame only. */
static fc_status carry_units(fc_reader *reader, fc_frame *frame, fc_error *err)
{
    const char *own = fc_frame_text(frame, "units");
    if (own)
        snprintf(reader->units, sizeof reader->units, "%s", own);
    return own || !*reader->units ? FC_OK : fc_frame_set_text(frame, "units", reader->units, err);
}

static fc_status next_frame(fc_reader *reader, fc_frame *frame, fc_error *err)
{
    fc_lines *lines = &reader->lines;
    fc_status status = reader->frames == 0 ? fc_lines_next_filled(lines, err) : FC_OK;
    reader->finished = !status && !lines->text;
    heading seen = {.count = (double)NAN};
    if (status || reader->finished || (status = read_heading(lines, &seen, frame, err)) ||
        (status = carry_units(reader, frame, err)))
        return status;
    fc_row_layout layout = {.source = "ITEM: ATOMS lists"};
    status = read_layout(after_item(lines->text, "ATOMS"), &reader->options, &layout, frame, err);
    if (!status)
        status = fc_frame_alloc(frame, (size_t)fmin(seen.count, 1e18), layout.has, err);
    if (status)
        return fc_lines_blame(lines, err, status);
    status = read_atoms(lines, &layout, seen.count_line, frame, err);
    if (!status && frame->fractional)
        unscale(&frame->system);
    return status;
}

const fc_format fc_lammps_dump_format = {
    .is_text = true, .names_columns = true, .magic = FC_MAGIC("ITEM:"), .next = next_frame};
