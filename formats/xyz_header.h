/* The second line of an extended XYZ frame: its box, its columns and its other keys. */
#pragma once

#include "formats/columns.h"

/* Fills in the frame's box and keys. `forces` names the property that holds them, or is NULL for
 * the usual names. Overwrites `line`. */
fc_status fc_xyz_parse_header(char *line, const char *forces, fc_frame *frame,
                              fc_row_layout *layout, fc_error *err);
