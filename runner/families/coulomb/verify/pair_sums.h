/* Sums of a pair force over all images within a cutoff, for the two terms of Lennard-Jones. */
#pragma once

#include "runner/families/coulomb/verify/causes.h"

/* The force on i from j, over their distance and before the prefactor. */
typedef double fc_pair_law(const fc_frame *frame, size_t i, size_t j, double r2);

/* As the second of a pair: every type but the first. */
enum { FC_OTHER_TYPES = -1 };

typedef struct fc_type_pair {
    int32_t first, second;
} fc_type_pair;

typedef struct fc_pair_sum {
    const fc_frame *frame;
    const fc_system *system; /* the frame's, or the same particles elsewhere */
    fc_pair_law *law;
    double cutoff, factor;
    const fc_type_pair *only; /* the types whose pairs count; NULL for all */
} fc_pair_sum;

/* Adds the sum to a row of `forces` for each of `particles`, or of all particles if that is NULL.
 * Exclusions apply as they do to the dispersion, and a particle whose C is 0 takes no part. */
fc_status fc_add_pair_sum(fc_pair_sum sum, const int32_t *particles, size_t rows,
                          double (*forces)[3], fc_error *err);

/* Of the frame's epsilon and sigma, with geometric mixing. */
fc_pair_law fc_repulsion_law;
/* Of the frame's C. */
fc_pair_law fc_dispersion_law;

/* The sum among the frame's own particles, with its prefactor. */
fc_pair_sum fc_audit_pairs(const fc_audit *audit, fc_pair_law *law, double cutoff);

/* That sum on the rows. */
fc_status fc_pairs_on_rows(const fc_mismatch *mismatch, fc_pair_law *law, double cutoff,
                           fc_pattern *forces, fc_error *err);

/* The mean distance between the particles whose C is not 0. */
double fc_dispersion_spacing(const fc_system *system);

/* Where no cutoff is known, pairs are summed over this many of those spacings. */
enum { FC_USUAL_RANGE = 3 };

/* How far the pairs of a trial are summed. */
double fc_pair_range(const fc_audit *audit);

/* The cutoff of the repulsion that is subtracted from the file's forces; 0 if none is. */
static inline double fc_repulsion_cutoff(const fc_audit *audit)
{
    return audit->point->system.repulsion_cutoff;
}

/* The file's forces less that repulsion. The caller frees *forces, also after a failure; it is NULL
 * if none is subtracted. */
fc_status fc_forces_without_repulsion(const fc_audit *audit, fc_settings method,
                                      double (**forces)[3], fc_error *err);

/* As fc_verifying.add_subtracted. */
fc_status fc_add_repulsion(const fc_audit *audit, const fc_system *system, double sign,
                           fc_values *forces, fc_error *err);
