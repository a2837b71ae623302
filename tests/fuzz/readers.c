/* libFuzzer's entry: reads its bytes as a file of the format $FUZZ_FORMAT. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "formats/lammps_log/log.h"
#include "formats/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); // NOLINT(misc-use-internal-linkage)

/* What callers index with must be in range. */
static void check_indices(const fc_frame *frame)
{
    const fc_system *system = &frame->system;
    for (size_t i = 0; system->types && i < system->count; i++)
        if (system->types[i] < 0 || system->types[i] >= system->type_count)
            abort();
    for (size_t e = 0; e < fc_system_exclusion_entries(system); e++)
        if ((size_t)system->exclusion_partner[e] >= system->count)
            abort();
    for (size_t b = 0; b < frame->bond_count; b++)
        if ((size_t)frame->bonds[b][0] >= system->count ||
            (size_t)frame->bonds[b][1] >= system->count)
            abort();
    for (int kind = 0; kind < FC_LINK_KINDS; kind++)
        for (size_t l = 0; l < frame->links[kind].count; l++)
            for (int end = kind == FC_LINK_BODY; end < 2; end++)
                if ((size_t)frame->links[kind].ends[l][end] >= system->count)
                    abort();
}

/* The same bytes serve as the data file, which may complete the log. */
static void read_log(const char *path)
{
    fc_lammps_log log;
    fc_lammps_run run;
    fc_frame frame = {0};
    fc_error err;
    if (!fc_lammps_log_read(path, path, &log, &err) &&
        !fc_frame_set_text(&frame, "step", "0", &err))
        fc_lammps_log_find(&log, &frame, &run, &err);
    fc_frame_free(&frame);
    free(log.runs);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[] = P_tmpdir "/fieldcheck-fuzz-XXXXXX";
    const int file = mkstemp(path);
    if (file < 0 || write(file, data, size) != (ssize_t)size)
        abort();
    const fc_format *told = NULL;
    fc_error err;
    fc_format_of(path, NULL, &told, &err);

    fc_reader reader;
    const fc_read_options options = {.format = getenv("FUZZ_FORMAT"), .dispersion = size % 2};
    if (options.format && strcmp(options.format, "lammps-log") == 0)
        read_log(path);
    fc_status status = fc_reader_open(path, &options, &reader, &err);
    while (!status && !reader.finished) {
        fc_frame frame;
        status = fc_reader_next(&reader, &frame, &err);
        check_indices(&frame);
        fc_frame_free(&frame);
    }
    fc_reader_close(&reader);
    close(file);
    unlink(path);
    return 0;
}
