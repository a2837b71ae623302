/* A failed frame, cut down to a few rows on which its possible causes are tried. */
#pragma once

#include "core/box.h"
#include "runner/verify/verdict.h"

enum { FC_TRIAL_ROWS = 256, FC_MOST_PATTERNS = 4 };

/* A vector on each of the rows. */
typedef struct fc_pattern {
    double at[FC_TRIAL_ROWS][3];
} fc_pattern;

typedef struct fc_mismatch {
    const fc_audit *audit;
    size_t rows;
    int32_t particle[FC_TRIAL_ROWS]; /* the one with the largest error first */
    size_t row[FC_TRIAL_ROWS];       /* of the yardstick */
    fc_pattern given, exact, miss;
    json_t *explanation; /* set by the cause that fits */
} fc_mismatch;

/* Leaves `explanation` NULL unless it is the cause. */
typedef fc_status fc_cause(fc_mismatch *mismatch, fc_error *err);

/* Those of Coulomb forces, in the order in which to try them. */
extern fc_cause fc_cause_exclusion_scales, fc_cause_unknown_exclusions, fc_cause_slab,
    fc_cause_missing_part, fc_cause_other_forces;

/* The least-squares multiples of the patterns that make `target`; 0 for one that adds nothing.
 * Returns the norm of what is left. */
double fc_fit(const fc_mismatch *mismatch, const fc_pattern *target, const fc_pattern *patterns,
              int count, double *multiples);

/* Whether a cause that leaves this much has accounted for the mismatch. */
bool fc_accounts_for(const fc_mismatch *mismatch, double left);

__attribute__((format(printf, 3, 4))) void fc_explain(fc_mismatch *mismatch, const char *cause,
                                                      const char *format, ...);

/* The displacement from particle j to particle i, by the nearest image. */
void fc_displacement(const fc_system *system, const fc_lattice *reduced, size_t i, size_t j,
                     double d[3]);

enum { FC_NEIGHBOURS = 8 };

/* The displacements of particle i from its nearest neighbours, the nearest first. Returns how many.
 */
int fc_nearest_neighbours(const fc_system *system, size_t i, size_t neighbour[FC_NEIGHBOURS],
                          double d[FC_NEIGHBOURS][3]);
