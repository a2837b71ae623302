/* The particles that a case's `system` describes. */
#pragma once

#include <jansson.h>

#include "formats/frame.h"

/* Reads or generates them. A file's stored forces, energies and keys come along unless `replicate`
 * changes the system. `system` is that of a point from fc_case_load. On success the caller releases
 * *frame with fc_frame_free; on failure it is zeroed. */
fc_status fc_system_build(const json_t *system, fc_frame *frame, fc_error *err);
