/* The particles that a case's `system` describes. */
#pragma once

#include <jansson.h>

#include "formats/reader.h"

/* Reads or generates them. A file's stored forces, energies and keys come along unless `replicate`
 * changes the system. `system` is that of a point from fc_case_load. On success the caller releases
 * *frame with fc_frame_free; on failure it is zeroed. */
fc_status fc_system_build(const json_t *system, fc_frame *frame, fc_error *err);

/* The same for each frame of a file in turn, or only for the one that the system's `frame` names.
 */
typedef struct fc_source {
    const json_t *system;
    fc_reader reader; /* its `finished` and `cut_short` hold here too */
    fc_frame topology;
    bool has_noted_scales;
} fc_source;

/* Call fc_source_close whether or not this succeeds. */
fc_status fc_source_open(const json_t *system, fc_source *source, fc_error *err);
fc_status fc_source_next(fc_source *source, fc_frame *frame, fc_error *err);
void fc_source_close(fc_source *source);

/* The share of their interaction that the frame's 1-2, 1-3 and 1-4 pairs keep. */
void fc_bond_scales(const json_t *system, const fc_frame *frame, double scales[3]);
