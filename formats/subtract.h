/* The difference between the forces of two files. */
#pragma once

#include "formats/frame.h"

/* Subtracts the forces of `other`, which must be the same particles at the same step and places,
 * and records the rounding of both. The frame's other answers, such as its energy, are dropped.
 * Frames that both have no forces are only compared. */
fc_status fc_frame_subtract(fc_frame *frame, const fc_frame *other, fc_error *err);
