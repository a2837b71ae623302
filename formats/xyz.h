/* Extended XYZ, as ASE and OVITO read and write it. See docs/cases.md. */
#pragma once

#include "formats/frame.h"

/* Reads frame `index`, counted from 0, holding no other in memory. On success the caller releases
 * *frame with fc_frame_free; on failure it is zeroed. */
fc_status fc_xyz_read(const char *path, size_t index, fc_frame *frame, fc_error *err);

/* Writes the arrays that the frame has, with enough digits to read back the same doubles. */
fc_status fc_xyz_write(const char *path, const fc_frame *frame, fc_error *err);
