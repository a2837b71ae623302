/* Copies of a frame, and of its parts. */
#pragma once

#include "formats/frame.h"

/* NULL for an array that is NULL. Sets *failed if memory runs out, and otherwise leaves it. */
void *fc_duplicate(const void *array, size_t bytes, bool *failed);

/* Replaces the frame's bonds and links, and what is known of them. *failed is set likewise. */
void fc_frame_copy_bonds(const fc_frame *from, fc_frame *frame, bool *failed);

/* Copies all that `verify` and `tune` read: of the results only forces and accelerations, and no
 * pair coefficients. The caller frees *frame, also after a failure. */
fc_status fc_frame_copy(const fc_frame *from, fc_frame *frame, fc_error *err);
