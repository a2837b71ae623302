#include "formats/reader.h"

#include "core/cancel.h"

fc_status fc_reader_open(const char *path, const fc_read_options *options, fc_reader *reader,
                         fc_error *err)
{
    *reader = (fc_reader){.path = path, .options = options ? *options : (fc_read_options){0}};
    const fc_status status = fc_format_of(path, options, &reader->format, err);
    if (status || !reader->format)
        return status;
    if (reader->options.charges && !reader->format->names_columns)
        return fc_fail(err, FC_ERR_INPUT,
                       "%s: charges chooses a column by name, and this format names none", path);
    return reader->format->is_text ? fc_lines_open(path, &reader->lines, err) : FC_OK;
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
    reader->finished |= reader->format->has_one_frame && reader->frames > 0;
    fc_status status = fc_check_cancelled(err);
    if (!status && !reader->finished)
        status = reader->format->next(reader, frame, err);
    reader->cut_short |= status == FC_ERR_INPUT && reader->lines.at_end;
    if (!status && reader->finished && reader->frames == 0)
        status = fc_fail(err, FC_ERR_INPUT, "%s: the file is empty", reader->path);
    if (!status && !reader->finished &&
        ((status = fc_frame_check(frame, err)) || (status = fc_frame_sort(frame, err))))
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
