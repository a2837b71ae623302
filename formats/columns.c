#include "formats/columns.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "formats/text.h"

void fc_frame_arrays(const fc_frame *frame, fc_array arrays[FC_ARRAYS])
{
    const fc_system *system = &frame->system;
    const fc_array all[FC_ARRAYS] = {
        {"pos", FC_SLOT_POSITION, 3, (double *)system->positions},
        {frame->holds_dispersion ? FC_DISPERSION_COLUMN : "charge", FC_SLOT_CHARGE, 1,
         system->charges},
        {"mass", FC_SLOT_MASS, 1, system->masses},
        {"orientation", FC_SLOT_ORIENTATION, 4, (double *)system->orientations},
        {"forces", FC_SLOT_FORCE, 3, (double *)frame->forces},
        {"energies", FC_SLOT_ENERGY, 1, frame->energies},
        {"potential", FC_SLOT_POTENTIAL, 1, frame->potential},
        {"torques", FC_SLOT_TORQUE, 3, (double *)frame->torques},
        {"virials", FC_SLOT_VIRIAL, 6, (double *)frame->virials},
    };
    memcpy(arrays, all, sizeof all);
}

/* ---- The layout ---- */

void fc_layout_use(fc_row_layout *layout, int column, const char *name, int slot)
{
    layout->columns[column].name = name;
    layout->columns[column].slot = slot;
    layout->has[slot] = true;
}

static int find_word(const fc_row_layout *layout, char *const *words, const char *name,
                     size_t length)
{
    for (int c = 0; c < layout->count; c++)
        if (strlen(words[c]) == length && strncasecmp(words[c], name, length) == 0)
            return c;
    return -1;
}

bool fc_layout_find(fc_row_layout *layout, char *const *words, const char *name, int slot)
{
    const int column = find_word(layout, words, name, strlen(name));
    if (column >= 0)
        fc_layout_use(layout, column, name, slot);
    return column >= 0;
}

fc_status fc_layout_split(char *header, char *words[FC_MOST_COLUMNS], fc_row_layout *layout,
                          fc_error *err)
{
    for (char *word = fc_next_word(&header); word && *word != '#'; word = fc_next_word(&header)) {
        if (layout->count == FC_MOST_COLUMNS)
            return fc_fail(err, FC_ERR_INPUT, "%.80s is past the limit of %d columns", word,
                           FC_MOST_COLUMNS);
        words[layout->count++] = word;
    }
    return FC_OK;
}

fc_status fc_layout_find_forces(fc_row_layout *layout, char *const *words, const char *names,
                                fc_error *err)
{
    const char *name = names;
    for (int axis = 0; axis < 3; axis++) {
        const size_t length = strcspn(name, ",");
        if ((name[length] == ',') != (axis < 2))
            return fc_fail(err, FC_ERR_INPUT,
                           "forces '%.80s' must name three columns, as fx,fy,fz does", names);
        const int column = find_word(layout, words, name, length);
        if (column < 0)
            return fc_fail(err, FC_ERR_INPUT, "forces: there is no column '%.*s'", (int)length,
                           name);
        fc_layout_use(layout, column, "force", FC_SLOT_FORCE + axis);
        name += length + 1;
    }
    return FC_OK;
}

fc_status fc_layout_find_charges(fc_row_layout *layout, char *const *words, const char *name,
                                 fc_error *err)
{
    const int column = find_word(layout, words, name, strlen(name));
    if (column < 0)
        return fc_fail(err, FC_ERR_INPUT, "charges: there is no column '%.80s'", name);
    fc_layout_use(layout, column, "charge", FC_SLOT_CHARGE);
    return FC_OK;
}

/* Allocates a zeroed array. Returns NULL if it is not wanted, or if memory ran out. */
static void *optional_array(bool wanted, size_t bytes, bool *failed)
{
    void *array = wanted ? calloc(1, bytes) : NULL;
    *failed |= wanted && !array;
    return array;
}

fc_status fc_frame_alloc(fc_frame *frame, size_t count, const bool has[FC_SLOTS], fc_error *err)
{
    const unsigned arrays = (has[FC_SLOT_CHARGE] ? FC_IN_CHARGES : 0U) |
                            (has[FC_SLOT_MASS] ? FC_IN_MASSES : 0U) |
                            (has[FC_SLOT_ORIENTATION] ? FC_IN_ORIENTATIONS : 0U) |
                            (has[FC_SLOT_TYPE] ? FC_IN_TYPES : 0U);
    const fc_status status = fc_system_alloc(&frame->system, count, arrays, err);
    if (status)
        return status;
    const size_t column = (count + 1) * sizeof(double);
    bool failed = false;
    frame->forces = optional_array(has[FC_SLOT_FORCE], 3 * column, &failed);
    frame->energies = optional_array(has[FC_SLOT_ENERGY], column, &failed);
    frame->potential = optional_array(has[FC_SLOT_POTENTIAL], column, &failed);
    frame->torques = optional_array(has[FC_SLOT_TORQUE], 3 * column, &failed);
    frame->virials = optional_array(has[FC_SLOT_VIRIAL], 6 * column, &failed);
    frame->ids = optional_array(has[FC_SLOT_ID], (count + 1) * sizeof *frame->ids, &failed);
    if (failed)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the results of %zu particles", count);
    return FC_OK;
}

/* ---- One row ---- */

/* A file's precision is judged from the digits in a frame's first rows. */
enum { ROWS_FOR_DIGITS = 4096, MOST_DECIMALS = 400 };

static void count_digits(const char *word, fc_digits *digits)
{
    const size_t length = strcspn(word, "eEdD"), lead = strspn(word, "+-0.");
    const char *point = memchr(word, '.', length);
    const int significant = (int)(length - lead) - (point && point >= word + lead);
    const long exponent = word[length] ? strtol(word + length + 1, NULL, 10) : 0;
    const double decimals = (point ? (double)(word + length - point - 1) : 0) - (double)exponent;
    if (significant > digits->significant)
        digits->significant = significant;
    if (significant > 0 && decimals > digits->decimals && decimals < MOST_DECIMALS)
        digits->decimals = (int)decimals;
    /* Python writes 1.0 where C's %g writes 1. */
    digits->padded |= point && word + length - point > 2 && word[length - 1] == '0';
}

static fc_digits *digits_of(fc_frame *frame, int slot)
{
    if (slot < FC_SLOT_FORCE)
        return &frame->position_digits;
    if (slot < FC_SLOT_CHARGE)
        return &frame->force_digits;
    return slot == FC_SLOT_CHARGE ? &frame->charge_digits : NULL;
}

typedef struct row {
    fc_frame *frame;
    const fc_row_layout *layout;
    size_t index;
    double number[FC_SLOTS];
    const char *source[FC_SLOTS]; /* the column that gave it */
} row;

static fc_status reject_conflict(const row *values, const char *name, int slot, double number,
                                 fc_error *err)
{
    const char *advice = "in the header, rename the one that is not meant";
    if (slot == FC_SLOT_CHARGE)
        advice = "choose one with --charges (in a case, charges)";
    else if (values->layout->renaming)
        advice = values->layout->renaming;
    else if (slot >= FC_SLOT_FORCE && slot < FC_SLOT_CHARGE)
        advice = "choose one with --forces (in a case, forces)";
    return fc_fail(err, FC_ERR_INPUT, "%s is %g but %s is %g, in another column: %s",
                   values->source[slot], values->number[slot], name, number, advice);
}

static fc_status read_cell(const char *word, size_t column, row *into, fc_error *err)
{
    fc_frame *frame = into->frame;
    const char *name = into->layout->columns[column].name;
    const int slot = into->layout->columns[column].slot;
    if (!name)
        return FC_OK;
    if (!*word)
        return fc_fail(err, FC_ERR_INPUT, "%s: the cell is empty", name);
    if (slot == FC_SLOT_TYPE)
        return fc_system_type(&frame->system, word, &frame->system.types[into->index], err);
    double number = 0;
    const fc_status status = slot == FC_SLOT_ID
                                 ? fc_parse_integer(word, &frame->ids[into->index], err)
                                 : fc_parse_number(word, strlen(word), &number, err);
    if (status)
        return fc_fail_in(err, status, "%s", name);
    if (into->source[slot] && into->number[slot] != number)
        return reject_conflict(into, name, slot, number, err);
    if (slot == FC_SLOT_MASS && number < 0)
        return fc_fail(err, FC_ERR_INPUT, "%s: %g is a negative mass%s%s", name, number,
                       into->layout->renaming ? "; if that column is no mass, " : "",
                       into->layout->renaming ? into->layout->renaming : "");
    into->number[slot] = number;
    into->source[slot] = name;
    if (into->index < ROWS_FOR_DIGITS && digits_of(frame, slot))
        count_digits(word, digits_of(frame, slot));
    return FC_OK;
}

static void store(const row *values)
{
    fc_array arrays[FC_ARRAYS];
    fc_frame_arrays(values->frame, arrays);
    for (const fc_array *array = arrays; array < arrays + FC_ARRAYS; array++)
        for (int k = 0; array->values && k < array->width; k++)
            array->values[values->index * (size_t)array->width + (size_t)k] =
                values->number[array->slot + k];
}

fc_status fc_read_row(char *text, const fc_row_layout *layout, size_t i, fc_frame *frame,
                      fc_error *err)
{
    row values = {.frame = frame, .layout = layout, .index = i};
    const bool has_separators = strpbrk(text, ",;") != NULL;
    size_t found = 0;
    for (const char *word = fc_next_word(&text); word; word = fc_next_word(&text), found++) {
        if (found >= (size_t)layout->count && word[0] == '#')
            break;
        const fc_status status =
            found < (size_t)layout->count ? read_cell(word, found, &values, err) : FC_OK;
        if (status)
            return status;
    }
    if (found != (size_t)layout->count)
        return fc_fail(err, FC_ERR_INPUT, "the row has %zu columns, but %s %d%s", found,
                       layout->source, layout->count,
                       has_separators ? "; separate columns with blanks" : "");
    store(&values);
    return FC_OK;
}

fc_status fc_read_cells(char *const *words, const fc_row_layout *layout, size_t i, fc_frame *frame,
                        fc_error *err)
{
    row values = {.frame = frame, .layout = layout, .index = i};
    fc_status status = FC_OK;
    for (size_t c = 0; c < (size_t)layout->count && !status; c++)
        status = read_cell(words[c], c, &values, err);
    store(&values);
    return status;
}
