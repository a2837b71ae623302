/* What a run input says of every frame of its run. */
#pragma once

#include <string.h>

#include "formats/frame.h"

static inline bool fc_is_of_gromacs(const fc_frame *frame)
{
    return strcmp(frame->run.code, "gromacs") == 0;
}

/* A rerun takes the virtual sites as its trajectory has them, even if an .xtc has rounded them. */
static inline bool fc_gmx_has_given_sites(const fc_frame *frame)
{
    return frame->forces && fc_is_of_gromacs(frame);
}

/* If the frame's run is such a slab, opens its cell along c. GROMACS wraps atoms along c unless
 * there are walls, so the slab is put together again, with its widest gap at the cell's faces. */
fc_status fc_gmx_open_slab(fc_frame *frame, fc_error *err);

/* Whether such a slab, once opened, has charges on both sides of a face that GROMACS wraps at. */
bool fc_gmx_splits_slab(const fc_frame *frame);

/* Gives a frame of the same atoms the run input's exclusions, virtual sites and slab and, if it
 * lacks them, its types and units. The frame has its `run` already, and may be in nm or in Å. */
fc_status fc_gmx_lend(const fc_frame *input, fc_frame *frame, fc_error *err);
