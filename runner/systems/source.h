/* Each frame of a system's file in turn, or only the one that its `frame` names. */
#pragma once

#include "formats/lammps_log/log.h"
#include "runner/systems/build.h"

typedef struct fc_source {
    const fc_system_spec *spec;
    const fc_observer *observer;
    fc_reader reader; /* its `finished` and `cut_short` hold here too */
    fc_reader minus;
    fc_frame topology;
    fc_lammps_log log;
    bool has_noted_bonds, has_noted_log;
} fc_source;

/* Call fc_source_close whether or not this succeeds. */
fc_status fc_source_open(const fc_system_spec *spec, const fc_observer *observer, fc_source *source,
                         fc_error *err);
fc_status fc_source_next(fc_source *source, fc_frame *frame, fc_error *err);
void fc_source_close(fc_source *source);

/* Copies a frame that the caller holds in memory, and treats it as one that was just read. It may
 * have accelerations in place of forces, but then needs masses. With `has_all_exclusions` its
 * exclusions stand for its bonds, and like those are ignored by a method that takes none. The
 * caller releases *frame, which is zeroed after a failure. */
fc_status fc_source_take(const fc_system_spec *spec, const fc_observer *observer,
                         const fc_frame *given, bool has_all_exclusions, fc_frame *frame,
                         fc_error *err);
