/* A failed frame, cut down to a few rows on which its possible causes are tried. */
#pragma once

#include "core/box.h"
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

/* Which particles are wrong, whatever the force. */
extern fc_cause fc_cause_lost_forces, fc_cause_few_particles, fc_cause_scaled_particles,
    fc_cause_some_particles;

/* Of Coulomb forces. */
extern fc_cause fc_cause_padding, fc_cause_exclusion_scales, fc_cause_linked_pairs,
    fc_cause_excluded_pairs, fc_cause_unknown_exclusions, fc_cause_slab, fc_cause_missing_part,
    fc_cause_other_forces, fc_cause_pair_errors, fc_cause_mesh;

/* Of pair styles. */
extern fc_cause fc_cause_bonded_pairs_left_out;

/* Of a direct sum of gravity. */
extern fc_cause fc_cause_softening;

/* Here and in fits each row counts relative to its particle's size, so that a close pair cannot
 * decide alone. `b` may be NULL. */
double fc_pattern_distance(const fc_mismatch *mismatch, const fc_pattern *a, const fc_pattern *b);

/* The forces on the rows of a CPU method, whose parameters are chosen first if it can. */
fc_status fc_forces_on_rows(const fc_mismatch *mismatch, const fc_method *method, fc_params params,
                            const fc_box *box, fc_pattern *forces, fc_error *err);

/* How far the model with the positive parameter x is from what it should explain. */
typedef fc_status fc_misfit(const fc_mismatch *mismatch, const fc_pattern *target, double x,
                            double *left, fc_error *err);

typedef struct fc_best_fit {
    double x, left;
} fc_best_fit;

/* The least misfit between two values of x, to a part in a thousand. */
fc_status fc_fit_parameter(const fc_mismatch *mismatch, const fc_pattern *target, fc_misfit *misfit,
                           double low, double high, fc_best_fit *best, fc_error *err);

/* The same to rounding, for a misfit that is cheap but flat far from its least value. */
fc_best_fit fc_scan_parameter(double (*misfit)(const void *context, double x), const void *context,
                              double low, double high);

/* The least-squares multiples of the patterns that make `target`; 0 for one that adds nothing.
 * Returns the norm of what is left. */
double fc_fit(const fc_mismatch *mismatch, const fc_pattern *target, const fc_pattern *patterns,
              int count, double *multiples);

/* Whether a cause that leaves this much has accounted for the mismatch. */
bool fc_accounts_for(const fc_mismatch *mismatch, double left);

__attribute__((format(printf, 3, 4))) void fc_explain(fc_mismatch *mismatch, const char *cause,
                                                      const char *format, ...);

bool fc_is_slab(const fc_audit *audit);

/* The reduced lattice in which pairs take their nearest image. */
fc_lattice fc_image_lattice(const fc_audit *audit);

/* The displacement from particle j to particle i, by the nearest image. */
void fc_displacement(const fc_system *system, const fc_lattice *reduced, size_t i, size_t j,
                     double d[3]);

/* Whether the pair is among the system's exclusions, with any scale. */
bool fc_is_excluded(const fc_system *system, int32_t i, int32_t j);

/* One more bit beside those of the kinds of link. */
enum { FC_SCALED_BONDS = 1U << FC_LINK_KINDS };

/* The exclusions of *excluded become the pairs that links of these kinds join. The caller frees it,
 * also after a failure. */
fc_status fc_exclude_links(const fc_audit *audit, unsigned kinds, fc_system *excluded,
                           fc_error *err);

enum { FC_NEIGHBOURS = 8 };

/* The displacements of particle i from its nearest neighbours, the nearest first. Returns how many.
 */
int fc_nearest_neighbours(const fc_audit *audit, size_t i, size_t neighbour[FC_NEIGHBOURS],
                          double d[FC_NEIGHBOURS][3]);
