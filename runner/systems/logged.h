/* What a frame learns from the log of the run that wrote it, and from the key `tip4p`. */
#pragma once

#include "runner/systems/source.h"

/* Gives the frame the units, special_bonds, settings and TIP4P sites of its run, wherever the case
 * states none of its own. */
fc_status fc_source_apply_run(fc_source *source, fc_frame *frame, fc_error *err);
