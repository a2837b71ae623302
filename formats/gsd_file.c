#include "formats/gsd_file.h"

#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct header {
    uint64_t magic, index_location, index_entries, names_location, name_segments;
    uint32_t schema_version, version;
    char application[64], schema[64], reserved[80];
} header;

enum { SEGMENT_BYTES = 64, MOST_NAMES = UINT16_MAX + 1, BATCH = 4096 };
enum { U8 = 1, U16, U32, U64, I8, I16, I32, I64, F32, F64, CHARACTER, TYPES };
static const size_t TYPE_BYTES[TYPES] = {0, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8, 1};

static fc_status check_span(fc_gsd *gsd, uint64_t location, double bytes, const char *what,
                            fc_error *err)
{
    gsd->truncated = (double)location + bytes > (double)gsd->bytes;
    return gsd->truncated ? fc_fail(err, FC_ERR_INPUT, "the file ends before %.200s does", what)
                          : FC_OK;
}

static fc_status read_at(fc_gsd *gsd, uint64_t location, void *into, size_t bytes, const char *what,
                         fc_error *err)
{
    const fc_status status = check_span(gsd, location, (double)bytes, what, err);
    if (!status && pread(gsd->descriptor, into, bytes, (off_t)location) != (ssize_t)bytes)
        return fc_fail(err, FC_ERR_INPUT, "cannot read %.200s: %s", what, strerror(errno));
    return status;
}

/* Version 1 gives each name a segment, and version 2 packs them. */
static fc_status read_names(fc_gsd *gsd, const header *head, fc_error *err)
{
    const char *what = "the list of names";
    fc_status status = check_span(gsd, head->names_location,
                                  (double)head->name_segments * SEGMENT_BYTES, what, err);
    if (status)
        return status;
    const size_t bytes = head->name_segments * SEGMENT_BYTES;
    const size_t most = bytes / 2 < MOST_NAMES ? bytes / 2 + 1 : MOST_NAMES;
    gsd->name_block = calloc(bytes + 1, 1);
    gsd->names = (const char **)calloc(most, sizeof *gsd->names);
    gsd->first = calloc(most, sizeof *gsd->first);
    gsd->current = calloc(most, sizeof *gsd->current);
    if (!gsd->name_block || !gsd->names || !gsd->first || !gsd->current)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %s", what);
    status = read_at(gsd, head->names_location, gsd->name_block, bytes, what, err);
    for (size_t at = 0; at < bytes && gsd->name_block[at] && gsd->name_count < most;) {
        gsd->names[gsd->name_count++] = gsd->name_block + at;
        at += head->version >> 16 < 2 ? SEGMENT_BYTES : strlen(gsd->name_block + at) + 1;
    }
    return status;
}

fc_status fc_gsd_open(const char *path, fc_gsd **opened, fc_error *err)
{
    fc_gsd *gsd = *opened = calloc(1, sizeof *gsd);
    if (!gsd)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to read the file");
    struct stat about;
    gsd->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (gsd->descriptor < 0 || fstat(gsd->descriptor, &about) != 0)
        return fc_fail(err, FC_ERR_INPUT, "%s", strerror(errno));
    gsd->bytes = (uint64_t)about.st_size;
    header head;
    fc_status status = read_at(gsd, 0, &head, sizeof head, "the header", err);
    if (status)
        return status;
    if (head.magic != 0x65DF65DF65DF65DF)
        return fc_fail(err, FC_ERR_INPUT, "it is not a GSD file");
    if (head.version >> 16 > 2)
        return fc_fail(err, FC_ERR_INPUT, "GSD version %u is newer than 2", head.version >> 16);
    memcpy(gsd->schema, head.schema, sizeof head.schema);
    status = check_span(gsd, head.index_location, (double)head.index_entries * sizeof(fc_gsd_chunk),
                        "the index", err);
    gsd->next_entry = head.index_location;
    gsd->index_end = head.index_location + head.index_entries * sizeof(fc_gsd_chunk);
    return status ? status : read_names(gsd, &head, err);
}

void fc_gsd_close(void *state)
{
    fc_gsd *gsd = state;
    if (gsd->descriptor >= 0)
        close(gsd->descriptor);
    free(gsd->name_block);
    free((void *)gsd->names);
    free(gsd->first);
    free(gsd->current);
    free(gsd);
}

fc_status fc_gsd_advance(fc_gsd *gsd, bool *found, fc_error *err)
{
    memset(gsd->current, 0, gsd->name_count * sizeof *gsd->current);
    *found = false;
    for (uint64_t frame = 0; gsd->next_entry < gsd->index_end;
         gsd->next_entry += sizeof(fc_gsd_chunk)) {
        fc_gsd_chunk chunk;
        const fc_status status =
            read_at(gsd, gsd->next_entry, &chunk, sizeof chunk, "the index", err);
        if (status || chunk.location == 0 || (*found && chunk.frame != frame))
            return status;
        if (chunk.location < 0 || chunk.name >= gsd->name_count || chunk.type == 0 ||
            chunk.type >= TYPES)
            return fc_fail(err, FC_ERR_INPUT, "the index is damaged at byte %" PRIu64,
                           gsd->next_entry);
        *found = true;
        frame = chunk.frame;
        gsd->current[chunk.name] = chunk;
        if (frame == 0)
            gsd->first[chunk.name] = chunk;
    }
    return FC_OK;
}

const fc_gsd_chunk *fc_gsd_find(const fc_gsd *gsd, const fc_gsd_chunk *chunks, const char *name)
{
    for (size_t n = 0; n < gsd->name_count; n++)
        if (chunks[n].location != 0 && strcmp(gsd->names[n], name) == 0)
            return &chunks[n];
    return NULL;
}

fc_status fc_gsd_check(fc_gsd *gsd, const fc_gsd_chunk *chunk, uint64_t rows, uint32_t columns,
                       fc_error *err)
{
    const char *name = gsd->names[chunk->name];
    if (chunk->rows != rows || chunk->columns != columns)
        return fc_fail(err, FC_ERR_INPUT,
                       "%.200s is %" PRIu64 " x %u, but must be %" PRIu64 " x %u", name,
                       chunk->rows, chunk->columns, rows, columns);
    return check_span(gsd, (uint64_t)chunk->location,
                      (double)rows * columns * (double)TYPE_BYTES[chunk->type], name, err);
}

typedef union batch {
    uint8_t u8[BATCH];
    uint16_t u16[BATCH];
    uint32_t u32[BATCH];
    uint64_t u64[BATCH];
    int8_t i8[BATCH];
    int16_t i16[BATCH];
    int32_t i32[BATCH];
    int64_t i64[BATCH];
    float f32[BATCH];
    double f64[BATCH];
} batch;

static double number_at(const batch *numbers, int type, size_t i)
{
    switch (type) {
    case U16:
        return numbers->u16[i];
    case U32:
        return numbers->u32[i];
    case U64:
        return (double)numbers->u64[i];
    case I8:
        return numbers->i8[i];
    case I16:
        return numbers->i16[i];
    case I32:
        return numbers->i32[i];
    case I64:
        return (double)numbers->i64[i];
    case F32:
        return numbers->f32[i];
    case F64:
        return numbers->f64[i];
    default:
        return numbers->u8[i];
    }
}

fc_status fc_gsd_add(fc_gsd *gsd, const fc_gsd_chunk *chunk, uint64_t rows, uint32_t columns,
                     double *values, fc_error *err)
{
    const char *name = gsd->names[chunk->name];
    const size_t count = rows * columns, size = TYPE_BYTES[chunk->type];
    fc_status status = fc_gsd_check(gsd, chunk, rows, columns, err);
    batch numbers;
    for (size_t i = 0; i < count && !status; i++) {
        if (i % BATCH == 0 &&
            (status = read_at(gsd, (uint64_t)chunk->location + i * size, &numbers,
                              (count - i < BATCH ? count - i : BATCH) * size, name, err)))
            return status;
        values[i] += number_at(&numbers, chunk->type, i % BATCH);
        if (!isfinite(values[i]))
            return fc_fail(err, FC_ERR_INPUT, "%.200s is %g in row %zu", name, values[i],
                           i / columns);
    }
    return status;
}

int fc_gsd_bits(const fc_gsd_chunk *chunk)
{
    return chunk->type == F32 ? FLT_MANT_DIG : DBL_MANT_DIG;
}
