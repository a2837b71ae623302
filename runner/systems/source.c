#include "runner/systems/source.h"

#include "formats/frame_copy.h"
#include "formats/subtract.h"
#include "formats/topology.h"
#include "runner/systems/dispersion.h"
#include "runner/systems/logged.h"

/* The log may name the atom style, which a data file does not always settle. */
static fc_status read_log_and_topology(fc_source *source, fc_error *err)
{
    const fc_system_spec *spec = source->spec;
    fc_read_options of_topology = {.atom_style = spec->reading.atom_style,
                                   .dispersion = spec->reading.dispersion};
    const char *data =
        source->reader.format == &fc_lammps_data_format ? spec->file : spec->topology;
    fc_status status = spec->log ? fc_lammps_log_read(spec->log, data, &source->log, err) : FC_OK;
    if (status || !spec->topology)
        return status;
    const char *logged = spec->log ? source->log.runs[source->log.count - 1].model.atom_style : "";
    if (!of_topology.atom_style && strncmp(logged, "hybrid ", strlen("hybrid ")) == 0)
        of_topology.atom_style = logged;
    return fc_frame_read(spec->topology, &of_topology, 0, &source->topology, err);
}

fc_status fc_source_open(const fc_system_spec *spec, const fc_observer *observer, fc_source *source,
                         fc_error *err)
{
    *source = (fc_source){.spec = spec, .observer = observer};
    fc_read_options of_minus = spec->reading;
    of_minus.charges = NULL;
    fc_status status = fc_reader_open(spec->file, &spec->reading, &source->reader, err);
    if (!status && spec->minus)
        status = fc_reader_open(spec->minus, &of_minus, &source->minus, err);
    return status ? status : read_log_and_topology(source, err);
}

void fc_source_close(fc_source *source)
{
    fc_reader_close(&source->reader);
    fc_reader_close(&source->minus);
    fc_frame_free(&source->topology);
    free(source->log.runs);
    source->log = (fc_lammps_log){0};
}

static fc_status check_links(const fc_source *source, const fc_frame *frame, fc_error *err)
{
    for (int kind = 0; kind < FC_LINK_KINDS; kind++)
        if (source->spec->links >> kind & 1 && frame->links[kind].count == 0)
            return fc_fail(err, FC_ERR_INPUT,
                           "exclude names %s, but there is none: name a GSD file that has them "
                           "with --topology (in a case, topology)",
                           fc_link_names[kind]);
    return FC_OK;
}

static fc_status check_bonds(fc_source *source, const fc_frame *frame, fc_error *err)
{
    const bool stated = source->spec->has_bond_scales,
               is_dispersion = source->spec->reading.dispersion;
    const double *kept = fc_bond_scales(source->spec, frame);
    const bool excludes = fc_scales_exclude(kept);
    if (frame->has_templates && frame->system.charges && excludes)
        return fc_fail(err, FC_ERR_INPUT,
                       "with atom style template the bonds are in molecule files, which are not "
                       "read: name a data file that has them with --topology, or exclude no pair "
                       "with --special-bonds 1,1,1 (in a case, topology and special_bonds)");
    if (stated && frame->bond_count == 0 && excludes)
        return fc_fail(err, FC_ERR_INPUT,
                       "special_bonds needs bonds: name a file that has them with --topology (in a "
                       "case, topology)");
    if (!stated && frame->bond_count > 0 && frame->system.charges && !source->has_noted_bonds)
        fc_tell(source->observer, FC_NEWS_NOTE,
                "1-2, 1-3 and 1-4 pairs keep %g, %g and %g of their %s force, the default of "
                "the file's program; --special-bonds (in a case, special_bonds) sets that%s",
                kept[0], kept[1], kept[2], is_dispersion ? "dispersion" : "Coulomb",
                is_dispersion ? ", and takes the lj weights of LAMMPS's special_bonds" : "");
    source->has_noted_bonds |= frame->bond_count > 0;
    return check_links(source, frame, err);
}

static void note_unused_bonds(fc_source *source)
{
    static const char NOTE[] = "%s concerns only the Coulomb force; %s counts every pair";
    const fc_system_spec *spec = source->spec;
    if (spec->has_bond_scales && !source->has_noted_bonds)
        fc_tell(source->observer, FC_NEWS_NOTE, NOTE, "special_bonds", spec->method->name);
    if (spec->links && !source->has_noted_bonds)
        fc_tell(source->observer, FC_NEWS_NOTE, NOTE, "exclude", spec->method->name);
    source->has_noted_bonds = true;
}

/* A table's header may call the masses by a name that the reader does not know. */
static fc_status check_table(const fc_source *source, const fc_frame *frame, fc_error *err)
{
    if (source->reader.format != &fc_table_format || frame->system.masses ||
        !(source->spec->method->required_inputs & FC_IN_MASSES))
        return FC_OK;
    return fc_fail(err, FC_ERR_INPUT,
                   "%s needs masses, and no column is named m or mass: name the columns as in "
                   "--columns x,y,z,m (in a case, columns), or the force with --method",
                   source->spec->method->name);
}

static fc_status check_trajectory(const fc_source *source, const fc_frame *frame, fc_error *err)
{
    if (frame->system.charges || !source->reader.format->is_of_gromacs)
        return FC_OK;
    return fc_fail(err, FC_ERR_INPUT,
                   "a trajectory of GROMACS has no charges: name the run's .tpr with --topology "
                   "(in a case, topology)");
}

/* Passes over the frames before the one that `frame` names. */
static fc_status read_wanted(fc_source *source, fc_frame *frame, fc_error *err)
{
    fc_reader *reader = &source->reader;
    if (!source->spec->has_frame)
        return fc_reader_next(reader, frame, err);
    *frame = (fc_frame){0};
    reader->finished = reader->frames > 0;
    return reader->finished ? FC_OK : fc_reader_seek(reader, source->spec->frame, frame, err);
}

static fc_status subtract_same_frame(fc_source *source, fc_frame *frame, fc_error *err)
{
    const size_t index = source->reader.frames - 1;
    fc_frame other;
    fc_status status = fc_reader_seek(&source->minus, index, &other, err);
    source->reader.cut_short |= source->minus.cut_short;
    if (!status && (status = fc_frame_subtract(frame, &other, err)))
        fc_error_prefix(err, "%s, frame %zu", source->minus.path, index);
    fc_frame_free(&other);
    return status ? fc_fail_in(err, status, "minus") : FC_OK;
}

static fc_status check_and_finish(fc_source *source, fc_frame *frame, fc_error *err)
{
    const bool bonds_exclude = fc_bonds_exclude(source->spec);
    if (!bonds_exclude)
        note_unused_bonds(source);
    const fc_status status =
        bonds_exclude ? check_bonds(source, frame, err) : check_table(source, frame, err);
    return status ? status : fc_system_finish(source->spec, frame, err);
}

fc_status fc_source_next(fc_source *source, fc_frame *frame, fc_error *err)
{
    const fc_reader *reader = &source->reader;
    fc_status status = read_wanted(source, frame, err);
    if (status || reader->finished)
        return status;
    if (source->spec->minus)
        status = subtract_same_frame(source, frame, err);
    if (!status && source->topology.system.positions)
        status =
            fc_frame_adopt(frame, &source->topology, reader->format == &fc_lammps_dump_format, err);
    if (!status)
        status = check_trajectory(source, frame, err);
    if (!status)
        status = fc_source_apply_run(source, frame, err);
    if (!status && source->spec->reading.dispersion)
        status = fc_dispersion_of_file(source->spec, &source->topology, frame, err);
    if (!fc_bonds_exclude(source->spec))
        fc_system_drop_exclusions(&frame->system);
    if (!status)
        status = check_and_finish(source, frame, err);
    if (status)
        fc_frame_free(frame);
    return status ? fc_fail_in(err, status, "%s", reader->path) : FC_OK;
}

fc_status fc_source_take(const fc_system_spec *spec, const fc_observer *observer,
                         const fc_frame *given, bool has_all_exclusions, fc_frame *frame,
                         fc_error *err)
{
    fc_source source = {.spec = spec, .observer = observer};
    fc_frame wanted = *given;
    if (has_all_exclusions && !fc_bonds_exclude(spec))
        wanted.system.exclusion_start = NULL;
    fc_status status = fc_frame_copy(&wanted, frame, err);
    if (!status)
        status = fc_frame_check(frame, err);
    if (!status && frame->accelerations && !frame->forces) {
        frame->forces = frame->accelerations;
        status = fc_frame_weigh_accelerations(frame, err);
    }
    frame->holds_dispersion &= spec->reading.dispersion;
    if (!status && spec->reading.dispersion && !frame->lennard_jones)
        status = fc_dispersion_of_file(spec, &source.topology, frame, err);
    if (!status && !has_all_exclusions)
        status = check_and_finish(&source, frame, err);
    if (status)
        fc_frame_free(frame);
    return status;
}
