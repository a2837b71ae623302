/* Plain tables of masses and positions: `m x y z`, or the columns that a header names. */
#include <stdlib.h>
#include <string.h>

#include "formats/columns.h"
#include "formats/reader.h"

/* Spreadsheets separate with commas or semicolons, and quote names. */
static void blank_separators(char *text)
{
    const char *separators = fc_has_decimal_commas(text) ? ";\"" : ",;\"";
    for (char *at = text; (at = strpbrk(at, separators));)
        *at = ' ';
}

static bool find_vector(fc_row_layout *layout, char *const *words, const char *const names[3],
                        int slot)
{
    int found = 0;
    for (int a = 0; a < 3; a++)
        found += fc_layout_find(layout, words, names[a], slot + a);
    return found == 3;
}

typedef struct table {
    fc_row_layout layout;
    bool named;         /* the layout is known */
    bool accelerations; /* in place of forces */
    size_t rows, first_line;
} table;

/* Any line that names x, y and z is a header. Overwrites `text`. */
static fc_status try_header(char *text, const char *forces, table *found, fc_error *err)
{
    fc_row_layout layout = {.source = "the columns named are"};
    char *words[FC_MOST_COLUMNS];
    blank_separators(text);
    fc_status status = fc_layout_split(text + strspn(text, "#"), words, &layout, err);
    if (status ||
        !find_vector(&layout, words, (const char *const[]){"x", "y", "z"}, FC_SLOT_POSITION))
        return status;
    fc_layout_find(&layout, words, "m", FC_SLOT_MASS);
    fc_layout_find(&layout, words, "mass", FC_SLOT_MASS);
    fc_layout_find(&layout, words, "q", FC_SLOT_CHARGE);
    fc_layout_find(&layout, words, "id", FC_SLOT_ID);
    bool whole = true;
    if (forces)
        status = fc_layout_find_forces(&layout, words, forces, err);
    else if (!find_vector(&layout, words, (const char *const[]){"fx", "fy", "fz"}, FC_SLOT_FORCE))
        whole = found->accelerations =
            !layout.has[FC_SLOT_FORCE] &&
            find_vector(&layout, words, (const char *const[]){"ax", "ay", "az"}, FC_SLOT_FORCE);
    const bool *has = layout.has + FC_SLOT_FORCE;
    if (!whole && (has[0] || has[1] || has[2]))
        return fc_fail(err, FC_ERR_INPUT, "a component of the force is missing");
    found->layout = layout;
    found->named = true;
    return status;
}

static fc_status name_columns(const char *names, const char *forces, table *found, fc_error *err)
{
    char *copy = strdup(names);
    if (!copy)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the names of the columns");
    found->named = false;
    const fc_status status = try_header(copy, forces, found, err);
    free(copy);
    if (!status && !found->named)
        return fc_fail(err, FC_ERR_INPUT, "columns '%.80s' must include x, y and z", names);
    return status;
}

/* A comment such as "# x y z in kpc" names the positions, but is no header. */
static fc_status settle_columns(const fc_reader *reader, char *first_row, table *found,
                                fc_error *err)
{
    fc_row_layout row = {0};
    char *words[FC_MOST_COLUMNS];
    blank_separators(first_row);
    const fc_status status = fc_layout_split(first_row, words, &row, err);
    const char *stated = reader->options.columns;
    if (status || (!stated && found->named && found->layout.count == row.count))
        return status;
    if (stated || (row.count == 4 && !found->named))
        return name_columns(stated ? stated : "m x y z", reader->options.forces, found, err);
    return fc_fail(err, FC_ERR_INPUT,
                   "no header names these %d columns: give them as in --columns m,x,y,z,vx,vy,vz "
                   "(in a case, columns)",
                   row.count);
}

static bool is_row(const char *text)
{
    return *text != '#' && text[strspn(text, FC_BLANKS ",;")] != '\0';
}

/* A first pass, since a table does not say how long it is. */
static fc_status survey(const fc_reader *reader, table *found, fc_error *err)
{
    fc_lines lines;
    fc_status status = fc_lines_open(reader->path, &lines, err);
    while (!status && !(status = fc_lines_next(&lines, err)) && lines.text) {
        if (found->rows > 0) {
            found->rows += is_row(lines.text);
        } else if (fc_starts_with_number(lines.text)) {
            found->rows = 1;
            found->first_line = lines.number;
            status = settle_columns(reader, lines.text, found, err);
        } else {
            status = try_header(lines.text, reader->options.forces, found, err);
        }
        if (status)
            status = fc_lines_blame(&lines, err, status);
    }
    fc_lines_close(&lines);
    return status;
}

static fc_status next_frame(fc_reader *reader, fc_frame *frame, fc_error *err)
{
    fc_lines *lines = &reader->lines;
    if (lines->bytes == SIZE_MAX)
        return fc_fail(err, FC_ERR_INPUT, "%s: a table must be a file, not a pipe", reader->path);
    table found = {0};
    fc_status status = reader->frames == 0 ? survey(reader, &found, err) : FC_OK;
    reader->finished = !status && found.rows == 0;
    if (status || reader->finished)
        return status;
    if (found.accelerations && !found.layout.has[FC_SLOT_MASS])
        return fc_fail(err, FC_ERR_INPUT, "%s: accelerations need a column of masses, m",
                       reader->path);
    status = fc_frame_alloc(frame, found.rows, found.layout.has, err);
    for (size_t i = 0; i < found.rows && !status;) {
        if ((status = fc_lines_next(lines, err)))
            return status;
        if (!lines->text)
            return fc_fail(err, FC_ERR_INPUT, "%s changed while it was read", reader->path);
        if (lines->number < found.first_line || !is_row(lines->text))
            continue;
        blank_separators(lines->text);
        status = fc_read_row(lines->text, &found.layout, i++, frame, err);
    }
    frame->unfinished = lines->at_end;
    if (status)
        return fc_lines_blame(lines, err, status);
    return found.accelerations ? fc_frame_weigh_accelerations(frame, err) : FC_OK;
}

const fc_format fc_table_format = {.is_text = true, .holds_masses = true, .next = next_frame};
