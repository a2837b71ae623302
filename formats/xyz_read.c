#include "formats/xyz.h"

#include <stdlib.h>
#include <string.h>

#include "formats/text.h"
#include "formats/xyz_header.h"

/* What a frame's first line promises. */
typedef struct promise {
    size_t count, line;
} promise;

static bool is_count(const char *text)
{
    const char *end = text + strspn(text, "0123456789");
    const char after = end[strspn(end, FC_BLANKS)];
    return end > text && (after == '\0' || after == '#');
}

/* Reads the count on the current line, and moves to the header. */
static fc_status begin_frame(fc_lines *lines, promise *frame, fc_error *err)
{
    if (!is_count(lines->text))
        return fc_fail(err, FC_ERR_INPUT,
                       "%s:%zu: an XYZ frame starts with the number of particles, not '%.80s'",
                       lines->path, lines->number, lines->text);
    *frame = (promise){strtoull(lines->text, NULL, 10), lines->number};
    if (frame->count > lines->bytes / strlen("0 0 0"))
        return fc_fail(err, FC_ERR_INPUT,
                       "%s:%zu: %.80s particles cannot be in a file of %zu bytes: the count is "
                       "wrong or the file is truncated",
                       lines->path, lines->number, lines->text, lines->bytes);
    const fc_status status = fc_lines_next(lines, err);
    if (!status && !lines->text)
        return fc_fail(err, FC_ERR_INPUT, "%s:%zu: the file ends before the frame's header line",
                       lines->path, lines->number);
    return status;
}

static fc_status next_row(fc_lines *lines, promise frame, size_t row, fc_error *err)
{
    const fc_status status = fc_lines_next_filled(lines, err);
    if (status || (lines->text && !is_count(lines->text)))
        return status;
    return fc_fail(err, FC_ERR_INPUT,
                   "%s:%zu: the %s ends after %zu of the %zu particles that line %zu announces",
                   lines->path, lines->number, lines->text ? "frame" : "file", row, frame.count,
                   frame.line);
}

/* Moves to the next frame's count. Without this look ahead, a count that is too small would
 * silently drop particles. */
static fc_status end_frame(fc_lines *lines, promise frame, fc_error *err)
{
    const fc_status status = fc_lines_next_filled(lines, err);
    if (status || !lines->text || is_count(lines->text))
        return status;
    return fc_fail(err, FC_ERR_INPUT,
                   "%s:%zu: '%.80s' follows the last of the %zu particles that line %zu announces",
                   lines->path, lines->number, lines->text, frame.count, frame.line);
}

static fc_status skip_frame(fc_lines *lines, fc_error *err)
{
    promise frame = {0};
    fc_status status = begin_frame(lines, &frame, err);
    for (size_t row = 0; row < frame.count && !status; row++)
        status = next_row(lines, frame, row, err);
    return status ? status : end_frame(lines, frame, err);
}

/* NULL if the file has no such column, or if memory ran out. */
static void *result_array(const fc_xyz_layout *layout, int slot, size_t bytes, bool *failed)
{
    void *array = layout->has[slot] ? calloc(1, bytes) : NULL;
    *failed |= layout->has[slot] && !array;
    return array;
}

static fc_status allocate(fc_frame *frame, size_t count, const fc_xyz_layout *layout, fc_error *err)
{
    const unsigned arrays = (layout->has[FC_XYZ_CHARGE] ? FC_IN_CHARGES : 0U) |
                            (layout->has[FC_XYZ_MASS] ? FC_IN_MASSES : 0U) |
                            (layout->has[FC_XYZ_ORIENTATION] ? FC_IN_ORIENTATIONS : 0U) |
                            (layout->species >= 0 ? FC_IN_TYPES : 0U);
    const fc_status status = fc_system_alloc(&frame->system, count, arrays, err);
    if (status)
        return status;
    const size_t column = (count + 1) * sizeof(double);
    bool failed = false;
    frame->forces = result_array(layout, FC_XYZ_FORCE, 3 * column, &failed);
    frame->energies = result_array(layout, FC_XYZ_ENERGY, column, &failed);
    frame->potential = result_array(layout, FC_XYZ_POTENTIAL, column, &failed);
    frame->torques = result_array(layout, FC_XYZ_TORQUE, 3 * column, &failed);
    frame->virials = result_array(layout, FC_XYZ_VIRIAL, 6 * column, &failed);
    if (failed)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the results of %zu particles", count);
    return FC_OK;
}

typedef struct row_values {
    double number[FC_XYZ_SLOTS];
    const char *source[FC_XYZ_SLOTS]; /* the column that gave it */
    const char *species;
} row_values;

static fc_status read_cell(const char *word, fc_xyz_column column, row_values *row, fc_error *err)
{
    double number = 0;
    const fc_status status = fc_parse_number(word, strlen(word), &number, err);
    if (status)
        return fc_fail_in(err, status, "%s", column.name);
    if (row->source[column.slot] && row->number[column.slot] != number)
        return fc_fail(err, FC_ERR_INPUT,
                       "%s is %g but %s is %g: in Properties, rename the one that is not meant",
                       row->source[column.slot], row->number[column.slot], column.name, number);
    row->number[column.slot] = number;
    row->source[column.slot] = column.name;
    return FC_OK;
}

static fc_status split_row(char *rest, const fc_xyz_layout *layout, row_values *row, fc_error *err)
{
    const bool has_separators = strpbrk(rest, ",;") != NULL;
    size_t found = 0;
    for (const char *word = fc_next_word(&rest); word; word = fc_next_word(&rest), found++) {
        if (found >= (size_t)layout->count) {
            if (word[0] == '#')
                break;
            continue;
        }
        if ((int)found == layout->species)
            row->species = word;
        const fc_xyz_column column = layout->columns[found];
        const fc_status status = column.name ? read_cell(word, column, row, err) : FC_OK;
        if (status)
            return status;
    }
    if (found != (size_t)layout->count)
        return fc_fail(err, FC_ERR_INPUT, "the row has %zu columns, but %s %d%s", found,
                       layout->declared ? "Properties lists" : "a header without Properties means",
                       layout->count, has_separators ? "; separate columns with blanks" : "");
    return FC_OK;
}

static fc_status store_row(const row_values *row, size_t i, fc_frame *frame, fc_error *err)
{
    fc_system *system = &frame->system;
    fc_xyz_array arrays[FC_XYZ_ARRAYS];
    fc_xyz_arrays(frame, arrays);
    for (const fc_xyz_array *array = arrays; array < arrays + FC_XYZ_ARRAYS; array++)
        if (array->values)
            memcpy(array->values + i * (size_t)array->width, row->number + array->slot,
                   (size_t)array->width * sizeof(double));
    return row->species ? fc_system_type(system, row->species, &system->types[i], err) : FC_OK;
}

static fc_status read_frame(fc_lines *lines, fc_frame *frame, fc_error *err)
{
    promise promised = {0};
    fc_status status = begin_frame(lines, &promised, err);
    if (status)
        return status;
    fc_xyz_layout layout;
    status = fc_xyz_parse_header(lines->text, frame, &layout, err);
    if (!status)
        status = allocate(frame, promised.count, &layout, err);
    for (size_t i = 0; i < promised.count && !status; i++) {
        status = next_row(lines, promised, i, err);
        if (status)
            return status;
        row_values row = {0};
        status = split_row(lines->text, &layout, &row, err);
        if (!status)
            status = store_row(&row, i, frame, err);
    }
    return status ? fc_lines_blame(lines, err, status) : end_frame(lines, promised, err);
}

static fc_status seek_frame(fc_lines *lines, size_t index, fc_error *err)
{
    fc_status status = fc_lines_next_filled(lines, err);
    size_t skipped = 0;
    for (; skipped < index && !status && lines->text; skipped++)
        status = skip_frame(lines, err);
    if (status || lines->text)
        return status;
    if (skipped == 0)
        return fc_fail(err, FC_ERR_INPUT, "%s: the file is empty", lines->path);
    return fc_fail(err, FC_ERR_INPUT, "%s: there is no frame %zu: the file has frames 0..%zu",
                   lines->path, index, skipped - 1);
}

fc_status fc_xyz_read(const char *path, size_t index, fc_frame *frame, fc_error *err)
{
    *frame = (fc_frame){0};
    fc_lines lines;
    fc_status status = fc_lines_open(path, &lines, err);
    if (!status)
        status = seek_frame(&lines, index, err);
    if (!status)
        status = read_frame(&lines, frame, err);
    fc_lines_close(&lines);
    if (status)
        fc_frame_free(frame);
    return status;
}
