/* The user's own `gmx dump`, which turns GROMACS's binary files into text. */
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "formats/text.h"

typedef struct fc_gmx_file {
    const char *path;
    const char *flag, *extension; /* as in `gmx dump -s NAME.tpr` */
    bool is_double;
} fc_gmx_file;

typedef struct fc_gmx {
    const char *program; /* NULL until it has started */
    pid_t pid;           /* 0 once it has ended */
    FILE *complaints;    /* its standard error */
    char output_name[PATH_MAX + 16];
} fc_gmx;

/* Starts it on a zeroed `gmx`, and gives its output as `lines`, which the caller closes. Call
 * fc_gmx_close whether or not this succeeds. */
fc_status fc_gmx_start(const fc_gmx_file *file, fc_gmx *gmx, fc_lines *lines, fc_error *err);

/* For when its output has ended. Fails if gmx did, or found the file truncated, and otherwise
 * leaves `err` as it is. */
fc_status fc_gmx_wait(fc_gmx *gmx, const char *path, bool *is_truncated, fc_error *err);

/* Stops it if it still runs. */
void fc_gmx_close(fc_gmx *gmx);
