#include "formats/reader.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "core/box.h"
#include "core/names.h"

const char *const fc_format_names[] = {"xyz",    "lammps-data", "lammps-dump", "gsd",
                                       "gadget", "table",       NULL};
static const fc_format *const FORMATS[] = {&fc_xyz_format,         &fc_lammps_data_format,
                                           &fc_lammps_dump_format, &fc_gsd_format,
                                           &fc_gadget_format,      &fc_table_format};

/* ---- Telling the format ---- */

enum { MAGIC_BYTES = 8, TELLING_LINES = 200 };

static const fc_format *binary_format_of(const char *path)
{
    char magic[MAGIC_BYTES];
    FILE *file = fopen(path, "re");
    const bool whole = file && fread(magic, sizeof magic, 1, file) == 1;
    if (file)
        fclose(file);
    if (whole && memcmp(magic, "\xDF\x65\xDF\x65\xDF\x65\xDF\x65", sizeof magic) == 0)
        return &fc_gsd_format;
    return whole && memcmp(magic, "\x89HDF\r\n\x1A\n", sizeof magic) == 0 ? &fc_gadget_format
                                                                          : NULL;
}

static bool counts_atoms(const char *text)
{
    int end = 0;
    return sscanf(text, "%*[0-9] atoms%n", &end) == 0 && end > 0;
}

static bool has_xyz_extension(const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') : path;
    return strcasestr(name, ".xyz") || strcasestr(name, ".extxyz");
}

/* A data file's first line is any text, so it is told by its count of atoms. */
static fc_status text_format_of(fc_lines *lines, const fc_format **format, fc_error *err)
{
    fc_status status = fc_lines_next_filled(lines, err);
    if (!status && !lines->text)
        return fc_fail(err, FC_ERR_INPUT, "%s: the file is empty", lines->path);
    if (!status && (fc_is_count(lines->text) || has_xyz_extension(lines->path)))
        *format = &fc_xyz_format;
    if (!status && strncmp(lines->text, "ITEM:", strlen("ITEM:")) == 0)
        *format = &fc_lammps_dump_format;
    bool has_numbers = false;
    for (int n = 0; n < TELLING_LINES && !status && lines->text && !*format; n++) {
        has_numbers |= fc_starts_with_number(lines->text);
        if (counts_atoms(lines->text))
            *format = &fc_lammps_data_format;
        else
            status = fc_lines_next_filled(lines, err);
    }
    if (status || *format)
        return status;
    *format = has_numbers ? &fc_table_format : NULL;
    return *format
               ? FC_OK
               : fc_fail(err, FC_ERR_INPUT,
                         "%s is not extended XYZ, LAMMPS data or dump, GSD, Gadget HDF5 or a table",
                         lines->path);
}

fc_status fc_format_of(const char *path, const fc_read_options *options, const fc_format **format,
                       fc_error *err)
{
    if (options && options->format) {
        const int named = fc_names_find(fc_format_names, options->format);
        *format = named < 0 ? NULL : FORMATS[named];
        return *format ? FC_OK : fc_names_reject(fc_format_names, "format", options->format, err);
    }
    struct stat about;
    *format = NULL;
    if (stat(path, &about) == 0 && S_ISFIFO(about.st_mode))
        return fc_fail(err, FC_ERR_INPUT, "%s is a pipe: name its format with --format", path);
    if ((*format = binary_format_of(path)))
        return FC_OK;
    fc_lines lines;
    fc_status status = fc_lines_open(path, &lines, err);
    if (!status)
        status = text_format_of(&lines, format, err);
    fc_lines_close(&lines);
    return status;
}

/* ---- Reading ---- */

fc_status fc_reader_open(const char *path, const fc_read_options *options, fc_reader *reader,
                         fc_error *err)
{
    *reader = (fc_reader){.path = path, .options = options ? *options : (fc_read_options){0}};
    const fc_status status = fc_format_of(path, options, &reader->format, err);
    if (status || !reader->format || !reader->format->is_text)
        return status;
    return fc_lines_open(path, &reader->lines, err);
}

void fc_reader_close(fc_reader *reader)
{
    if (reader->state)
        reader->format->close(reader->state);
    fc_lines_close(&reader->lines);
    *reader = (fc_reader){0};
}

fc_status fc_reader_next(fc_reader *reader, fc_frame *frame, fc_error *err)
{
    *frame = (fc_frame){0};
    fc_status status = reader->format->next(reader, frame, err);
    reader->cut_short |= status == FC_ERR_INPUT && reader->lines.at_end;
    if (!status && reader->finished && reader->frames == 0)
        status = fc_fail(err, FC_ERR_INPUT, "%s: the file is empty", reader->path);
    fc_box_give_height(&frame->system.box);
    if (!status && !reader->finished &&
        ((status = fc_box_check(&frame->system.box, err)) || (status = fc_frame_sort(frame, err))))
        fc_error_prefix(err, "%s, frame %zu", reader->path, reader->frames);
    if (status || reader->finished)
        fc_frame_free(frame);
    else
        reader->frames++;
    return status;
}

fc_status fc_reader_seek(fc_reader *reader, size_t index, fc_frame *frame, fc_error *err)
{
    *frame = (fc_frame){0};
    fc_status status = FC_OK;
    while (!status && reader->frames <= index) {
        fc_frame_free(frame);
        status = fc_reader_next(reader, frame, err);
        if (!status && reader->finished)
            return fc_fail(err, FC_ERR_INPUT,
                           "%s: there is no frame %zu: the file has frames 0..%zu", reader->path,
                           index, reader->frames - 1);
    }
    return status;
}

fc_status fc_frame_read(const char *path, const fc_read_options *options, size_t index,
                        fc_frame *frame, fc_error *err)
{
    *frame = (fc_frame){0};
    fc_reader reader;
    fc_status status = fc_reader_open(path, options, &reader, err);
    if (!status)
        status = fc_reader_seek(&reader, index, frame, err);
    fc_reader_close(&reader);
    return status;
}
