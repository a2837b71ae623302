/* The text that `gmx dump` prints for a run input or a trajectory. See docs/gromacs.md. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/gromacs/fields.h"
#include "formats/gromacs/lend.h"
#include "formats/gromacs/molecules.h"
#include "formats/gromacs/settings.h"
#include "formats/reader.h"

static fc_status read_box(fc_lines *lines, fc_box *box, fc_error *err)
{
    *box = (fc_box){.periodic = {1, 1, 1}};
    fc_digits unused;
    return fc_gmx_read_table(lines, 3, box->cell, &unused, err);
}

static fc_status read_positions(fc_lines *lines, fc_frame *frame, fc_error *err)
{
    const size_t count = frame->system.count;
    if (!(frame->ids = calloc(count + 1, sizeof *frame->ids)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu atoms", count);
    for (size_t i = 0; i < count; i++)
        frame->ids[i] = (int64_t)i + 1;
    const fc_status status =
        fc_gmx_read_table(lines, count, frame->system.positions, &frame->position_digits, err);
    return status ? status : fc_frame_set_text(frame, "units", "gromacs", err);
}

static fc_status read_topology(fc_reader *reader, bool has_free_energy, fc_frame *frame,
                               fc_error *err)
{
    fc_gmx_topology topology = {0};
    fc_status status = fc_gmx_read_topology(&reader->lines, &topology, &frame->system, err);
    if (!status && (status = fc_gmx_build(&topology, has_free_energy, frame, err)))
        fc_error_prefix(err, "%s", reader->path);
    fc_gmx_topology_free(&topology);
    return status;
}

static fc_status read_run_input(fc_reader *reader, fc_frame *frame, fc_error *err)
{
    if (reader->options.dispersion)
        return fc_fail(err, FC_ERR_INPUT,
                       "%s: only the Coulomb force of a run input is read, and not its dispersion",
                       reader->path);
    fc_lines *lines = &reader->lines;
    fc_gmx_settings settings = {0};
    fc_status status = FC_OK;
    if ((status = fc_gmx_read_settings(lines, reader->path, &settings, err)) ||
        (status = read_topology(reader, settings.has_free_energy, frame, err)) ||
        (status = read_box(lines, &frame->system.box, err)))
        return status;
    while (!status && !fc_gmx_heads_table(lines->text, "x"))
        status = fc_gmx_next_line(lines, err);
    if (status || (status = read_positions(lines, frame, err)))
        return status;
    frame->run = settings.run;
    frame->run.is_double = frame->position_digits.significant >= FLT_DECIMAL_DIG; /* not floats */
    return fc_gmx_open_slab(frame, err);
}

static bool starts_frame(char *text)
{
    return text && fc_after_words(text, "natoms=");
}

static fc_status read_forces(fc_lines *lines, fc_frame *frame, fc_error *err)
{
    const size_t count = frame->system.count;
    if (!(frame->forces = calloc(count + 1, sizeof *frame->forces)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu forces", count);
    frame->holds_all_forces = true;
    return fc_gmx_read_table(lines, count, frame->forces, &frame->force_digits, err);
}

/* Reads from a line such as "natoms= 648  step= 0  time=0.0e+00  lambda= 0" to the next. Leaves
 * the frame empty if it has no positions. */
static fc_status read_trajectory_frame(fc_lines *lines, fc_frame *frame, fc_error *err)
{
    int32_t count = 0;
    double step = 0, time = 0, precision = 0;
    fc_status status = FC_OK;
    if ((status = fc_gmx_index(lines->text, "natoms=", INT32_MAX, &count, err)) ||
        (status = fc_gmx_number(lines->text, "step=", &step, err)) ||
        (status = fc_gmx_number(lines->text, "time=", &time, err)))
        return fc_lines_blame(lines, err, status);
    const bool is_compressed = !fc_gmx_number(lines->text, "prec=", &precision, NULL);
    fc_system *system = &frame->system;
    while (!status && !(status = fc_lines_next(lines, err)) && lines->text &&
           !starts_frame(lines->text))
        if (fc_gmx_heads_table(lines->text, "box"))
            status = read_box(lines, &system->box, err);
        else if (fc_gmx_heads_table(lines->text, "f") && system->positions && !frame->forces)
            status = read_forces(lines, frame, err);
        else if (fc_gmx_heads_table(lines->text, "x") && !system->positions &&
                 !(status = fc_lines_expect(lines, count, "atoms", err)) &&
                 !(status = fc_system_alloc(system, (size_t)count, 0, err)))
            status = read_positions(lines, frame, err);
    if (status || !system->positions)
        return status;
    if (!system->box.periodic[0])
        return fc_lines_fail(lines, err, "the frame before this line has no box");
    if (is_compressed && precision >= 1)
        frame->position_digits = (fc_digits){.significant = FLT_DECIMAL_DIG,
                                             .decimals = (int)lround(log10(precision)),
                                             .padded = true};
    status = fc_frame_set_numbers(frame, "step", 1, &step, err);
    return status ? status : fc_frame_set_numbers(frame, "time", 1, &time, err);
}

/* Between frames, the current line is the first of the next one. */
static fc_status next(fc_reader *reader, fc_frame *frame, fc_error *err)
{
    fc_lines *lines = &reader->lines;
    fc_status status = lines->number == 0 ? fc_lines_next(lines, err) : FC_OK;
    while (!status && lines->text && !frame->system.positions)
        if (starts_frame(lines->text))
            status = read_trajectory_frame(lines, frame, err);
        else if (strcmp(lines->text, "inputrec:") == 0)
            status = read_run_input(reader, frame, err);
        else
            status = fc_lines_next(lines, err);
    if (status || frame->system.positions)
        return status;
    reader->finished = true;
    return reader->frames > 0
               ? FC_OK
               : fc_fail(err, FC_ERR_INPUT,
                         "%s has no frame with positions: in GROMACS, set nstxout as well as "
                         "nstfout",
                         reader->path);
}

const fc_format fc_gmx_dump_format = {.is_text = true, .is_of_gromacs = true, .next = next};
