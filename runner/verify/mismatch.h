/* A failed frame, cut down to a few rows on which its possible causes are tried. */
#pragma once

#include "core/box.h"
#include "reference/search.h"
#include "runner/verify/checks.h"

enum { FC_TRIAL_ROWS = 256, FC_WORST_ROWS = 16, FC_MOST_PATTERNS = 4 };

/* The share of the error that a cause may leave, since the program's own error remains. */
static const double FC_MOST_LEFT = 0.2;

/* A vector on each of the rows. */
typedef struct fc_pattern {
    double at[FC_TRIAL_ROWS][3];
} fc_pattern;

typedef struct fc_mismatch {
    const fc_audit *audit;
    size_t rows;
    int32_t particle[FC_TRIAL_ROWS]; /* the FC_WORST_ROWS worst first, then others at random */
    fc_pattern given, exact, miss;
    json_t *explanation; /* set by the cause that fits */
} fc_mismatch;

/* Leaves `explanation` NULL unless it is the cause. */
typedef fc_status fc_cause(fc_mismatch *mismatch, fc_error *err);

/* The causes that any force can have. */
extern fc_cause fc_cause_lost_forces, fc_cause_factor, fc_cause_few_particles,
    fc_cause_scaled_particles, fc_cause_some_particles;

/* Those that need a prediction. The last two always fit. */
extern fc_cause fc_cause_settings, fc_cause_floor, fc_cause_other_settings;

/* The norm of a - b; `b` may be NULL. Here and in fits each row counts relative to its particle's
 * size, so that a close pair cannot decide alone. */
double fc_pattern_distance(const fc_mismatch *mismatch, const fc_pattern *a, const fc_pattern *b);

/* The forces on the rows of a CPU method, whose parameters are chosen first if it can. */
fc_status fc_forces_on_rows(const fc_mismatch *mismatch, const fc_method *method, fc_params params,
                            const fc_box *box, fc_pattern *forces, fc_error *err);

/* Spreads forces on all particles, in place, and takes those on the rows. */
void fc_spread_to_rows(const fc_mismatch *mismatch, double (*forces)[3], fc_pattern *pattern);

/* The least-squares multiples of the patterns that make `target`; 0 for one that adds nothing.
 * Returns the norm of what is left. */
double fc_fit(const fc_mismatch *mismatch, const fc_pattern *target, const fc_pattern *patterns,
              int count, double *multiples);

/* Whether a cause that leaves this much has accounted for the mismatch. */
bool fc_accounts_for(const fc_mismatch *mismatch, double left);

__attribute__((format(printf, 3, 4))) void fc_explain(fc_mismatch *mismatch, const char *cause,
                                                      const char *format, ...);
