/* Writes extended XYZ, as ASE and OVITO read it. See docs/formats.md. */
#pragma once

#include "formats/frame.h"

/* Writes the arrays that the frame has, with enough digits to read back the same doubles. */
fc_status fc_xyz_write(const char *path, const fc_frame *frame, fc_error *err);
