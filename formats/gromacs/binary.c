/* GROMACS's .tpr, .trr and .xtc files. We read only their headers, and leave the rest to gmx. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/gromacs/program.h"
#include "formats/reader.h"

typedef struct reading {
    fc_gmx_file file;
    fc_gmx gmx;
} reading;

/* The headers are XDR: words of four bytes, the highest first. Past the end, they read as 0. */
static uint32_t next_word(FILE *file)
{
    unsigned char bytes[4] = {0};
    if (feof(file) || ferror(file) || fread(bytes, sizeof bytes, 1, file) != 1)
        return 0;
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static void skip_words(FILE *file, size_t count)
{
    while (count-- > 0 && !feof(file) && !ferror(file))
        next_word(file);
}

/* GROMACS writes the size of its buffer, and then XDR the length of the text. */
static void skip_text(FILE *file)
{
    next_word(file);
    skip_words(file, ((size_t)next_word(file) + 3) / 4);
}

/* gmx does not notice that a run input is truncated: it reads zeros for what is missing. Since
 * GROMACS 2020 the header says how long the rest is. */
static fc_status read_tpr_header(FILE *file, fc_gmx_file *about, fc_error *err)
{
    enum { FIRST_VERSION_WITH_SIZE = 119, FIRST_GENERATION_WITH_SIZE = 27, COUNTS = 3, FLAGS = 6 };
    skip_text(file);
    about->is_double = next_word(file) == sizeof(double);
    const uint32_t version = next_word(file), generation = next_word(file);
    if (!feof(file) &&
        (version < FIRST_VERSION_WITH_SIZE || generation < FIRST_GENERATION_WITH_SIZE))
        return FC_OK;
    skip_text(file);
    skip_words(file, COUNTS + (about->is_double ? 2 : 1) + FLAGS); /* lambda lies between them */
    const double high = next_word(file), rest = 0x1p32 * high + next_word(file);
    if (feof(file) || ferror(file))
        return fc_fail(err, FC_ERR_INPUT, "%s is truncated: it ends within its header",
                       about->path);
    const double size = (double)ftell(file) + rest;
    struct stat found = {0};
    if (fstat(fileno(file), &found) == 0 && (double)found.st_size < size)
        return fc_fail(err, FC_ERR_INPUT, "%s is truncated: it has %.0f of its %.0f bytes",
                       about->path, (double)found.st_size, size);
    return FC_OK;
}

/* After the magic number and a title come the sizes of the frame's parts, of which the third is
 * that of the box. */
static void read_trr_header(FILE *file, fc_gmx_file *about)
{
    next_word(file);
    skip_text(file);
    skip_words(file, 2);
    about->is_double = next_word(file) == 9 * sizeof(double);
}

static fc_status read_header(const fc_format *format, fc_gmx_file *about, fc_error *err)
{
    FILE *file = fopen(about->path, "rbe");
    if (!file)
        return fc_fail(err, FC_ERR_INPUT, "%s: %s", about->path, strerror(errno));
    unsigned char head[32];
    const size_t bytes = fread(head, 1, sizeof head, file);
    fc_status status = FC_OK;
    if (!fc_has_magic(head, bytes, format->magic) || fseek(file, 0, SEEK_SET) != 0)
        status = fc_fail(err, FC_ERR_INPUT, "%s is not a %s file of GROMACS, or is a pipe",
                         about->path, about->extension);
    else if (format == &fc_tpr_format)
        status = read_tpr_header(file, about, err);
    else if (format == &fc_trr_format)
        read_trr_header(file, about);
    fclose(file);
    return status;
}

static fc_status start(fc_reader *reader, fc_gmx_file file, fc_error *err)
{
    reading *r = reader->state = calloc(1, sizeof *r);
    if (!r)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to read %s", reader->path);
    r->file = file;
    r->file.path = reader->path;
    const fc_status status = read_header(reader->format, &r->file, err);
    return status ? status : fc_gmx_start(&r->file, &r->gmx, &reader->lines, err);
}

static fc_status next_of(fc_gmx_file file, fc_reader *reader, fc_frame *frame, fc_error *err)
{
    fc_status status = reader->state ? FC_OK : start(reader, file, err);
    reading *r = reader->state;
    if (status || !reader->lines.file) {
        reader->finished = true;
        return status;
    }
    status = fc_gmx_dump_format.next(reader, frame, err);
    if (frame->run.code[0])
        frame->run.is_double = r->file.is_double;
    /* A gmx_mpi that is stopped before its end leaves its scratch folders behind. */
    const bool is_whole = !status && reader->format->has_one_frame;
    while (is_whole && !status && reader->lines.text)
        status = fc_lines_next(&reader->lines, err);
    /* Whether the file is cut short is for gmx to say, which prints only whole frames. */
    const bool has_ended = reader->lines.at_end || reader->finished;
    reader->lines.at_end = false;
    if (!has_ended || (!status && !reader->finished && !is_whole))
        return status;
    const fc_status of_gmx = fc_gmx_wait(&r->gmx, reader->path, &reader->cut_short, err);
    return of_gmx ? of_gmx : status;
}

static void close_reading(void *state)
{
    fc_gmx_close(&((reading *)state)->gmx);
    free(state);
}

static fc_status next_of_tpr(fc_reader *reader, fc_frame *frame, fc_error *err)
{
    return next_of((fc_gmx_file){.flag = "-s", .extension = ".tpr"}, reader, frame, err);
}

static fc_status next_of_trr(fc_reader *reader, fc_frame *frame, fc_error *err)
{
    return next_of((fc_gmx_file){.flag = "-f", .extension = ".trr"}, reader, frame, err);
}

static fc_status next_of_xtc(fc_reader *reader, fc_frame *frame, fc_error *err)
{
    return next_of((fc_gmx_file){.flag = "-f", .extension = ".xtc"}, reader, frame, err);
}

const fc_format fc_tpr_format = {.has_one_frame = true,
                                 .magic = FC_MAGIC_AT(8, "VERSION "),
                                 .next = next_of_tpr,
                                 .close = close_reading,
                                 .is_of_gromacs = true};
const fc_format fc_trr_format = {.magic = FC_MAGIC("\0\0\x07\xC9"),
                                 .next = next_of_trr,
                                 .close = close_reading,
                                 .is_of_gromacs = true};
const fc_format fc_xtc_format = {.magic = FC_MAGIC("\0\0\x07\xCB"),
                                 .next = next_of_xtc,
                                 .close = close_reading,
                                 .is_of_gromacs = true};
