/* Times a loaded driver: by the clock on the host, by CUDA events on a device. */
#pragma once

#include "bench/motion.h"

enum { FC_MAX_STAGES = 16, FC_LEAST_ROUND_CALLS = 40, FC_LONGEST_LIFETIME = 2000 };

typedef struct fc_spread {
    double median, min, lower_quartile, upper_quartile;
    int repeats;
} fc_spread;

typedef struct fc_timing {
    const char *launch;      /* the way that `seconds` was launched: "call", "plain" or "graph" */
    fc_spread seconds;       /* of one evaluation; in motion, of the rounds' means */
    double plain_s, graph_s; /* the medians of both ways on a device; else 0 */
    double cold_s;           /* the median with nothing in the cache; 0 if not measured */
    int round_calls;         /* in motion, the length of a round */
    double stage_s[FC_MAX_STAGES]; /* as in fc_method.stages */
} fc_timing;

typedef struct fc_effort {
    double seconds; /* for each measurement */
    int repeats;    /* at least so many, unless they would take several seconds */
    bool cold;
} fc_effort;

/* The driver has already evaluated once. `timed` receives what the reported way of launching
 * computed, for the caller to check and free. */
fc_status fc_time(fc_driver *driver, unsigned outputs, fc_effort effort, fc_timing *timing,
                  fc_values *timed, fc_error *err);

/* The same for particles in motion. A round is a whole number of `list_lifetime`s, unless that is 0
 * or would take too long. `moved` receives the system that `timed` belongs to, for the caller to
 * free. The driver ends where it began. */
fc_status fc_time_in_motion(fc_mover *mover, int list_lifetime, unsigned outputs, fc_effort effort,
                            fc_timing *timing, fc_values *timed, fc_system *moved, fc_error *err);

/* Sorts the samples, of which there is at least one. */
fc_spread fc_spread_of(double *samples, int count);
