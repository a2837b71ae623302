/* The settings of a run input, which `gmx dump` prints as its inputrec. */
#pragma once

#include "formats/run_settings.h"
#include "formats/text.h"

typedef struct fc_gmx_settings {
    fc_run_settings run;
    bool has_free_energy; /* without it, GROMACS ignores state B */
} fc_gmx_settings;

/* Reads from the line "inputrec:" to the line "topology:". Refuses a run whose Coulomb force is not
 * an Ewald sum of its charges. */
fc_status fc_gmx_read_settings(fc_lines *lines, const char *path, fc_gmx_settings *settings,
                               fc_error *err);
