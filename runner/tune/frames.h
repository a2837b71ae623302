/* The frames that a setting must be accurate on: the given one and, if that is a perfect lattice,
 * copies with displaced particles. A lattice's errors cancel by symmetry, like its forces. */
#pragma once

#include "runner/tune/structure.h"
#include "runner/verify/reference.h"

enum { FC_DISPLACED_FRAMES = 2 };

/* Starts zeroed, and points into itself. */
typedef struct fc_frames {
    int count;
    const fc_system *system[1 + FC_DISPLACED_FRAMES];
    fc_reference reference[1 + FC_DISPLACED_FRAMES]; /* each is opened by its first measurement */
    fc_system displaced[FC_DISPLACED_FRAMES];
    fc_structure structure;
    bool is_borrowed; /* it is a copy of another search's, which closes it */
    double scale;     /* the smallest scale of any frame's relative error; 0 until measured */
} fc_frames;

void fc_frames_close(fc_frames *frames);

/* Opens the reference of one frame, given some method's forces on it. Opening the first may add the
 * others. */
fc_status fc_frames_open(fc_frames *frames, int index, const fc_case *point, fc_settings method,
                         const double (*forces)[3], fc_exact_options options, fc_error *err);

/* Gives the result a note if there are displaced frames. */
void fc_frames_note(const fc_frames *frames, fc_result *result);
