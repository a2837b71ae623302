/* Why a frame of Coulomb forces may fail, and the geometry of pairs that those causes share. */
#pragma once

#include "runner/families/coulomb/coulomb.h"
#include "runner/verify/verifying.h"

extern fc_cause fc_cause_padding, fc_cause_exclusion_scales, fc_cause_linked_pairs,
    fc_cause_excluded_pairs, fc_cause_unknown_exclusions, fc_cause_slab, fc_cause_missing_part,
    fc_cause_both_parts, fc_cause_splitting, fc_cause_other_forces, fc_cause_pair_errors,
    fc_cause_mesh, fc_cause_tip4p, fc_cause_unspread, fc_cause_all_forces, fc_cause_periodic_run,
    fc_cause_adapted, fc_cause_one_sided_pair;

/* Those of dispersion alone. */
extern fc_cause fc_cause_repulsion, fc_cause_repulsion_cutoff, fc_cause_lennard_jones,
    fc_cause_dispersion_factor, fc_cause_type_parameters, fc_cause_mixing, fc_cause_plain_cutoff,
    fc_cause_electric_charges;

static inline bool fc_audits_dispersion(const fc_audit *audit)
{
    return fc_takes_dispersion(audit->reference.standard);
}

/* Gives `to` the parameters that decide where `from` cuts the force in two. */
void fc_take_splitting(fc_settings to, fc_settings from);

/* Of the sums that a cause is tried with. */
#define FC_TRIAL_ACCURACY 1e-5

/* An Ewald sum on the rows, with the audit's power and prefactor beside `params`. A slab of 0 is
 * none, and an infinite one is the true two-dimensional sum. */
fc_status fc_ewald_on_rows(const fc_mismatch *mismatch, fc_params params, double slab,
                           fc_pattern *forces, fc_error *err);

/* As fc_verifying.screen. */
fc_status fc_coulomb_screen(const fc_question *question, double accuracy, fc_values *screen,
                            fc_error *err);

/* As fc_verifying.predict. */
fc_status fc_coulomb_predict(const fc_audit *audit, fc_settings method, fc_exact_options options,
                             fc_prediction *prediction, fc_error *err);

/* Gives each charge the summed sizes of the real-space forces of its pairs that lie on the cutoff
 * of the frame's run. `method` is ours at that run's settings, and `sizes` arrives zeroed. */
fc_status fc_measure_cutoff_pairs(const fc_frame *frame, fc_settings method, double *sizes,
                                  fc_error *err);

/* With `exclude: body`, the file's forces less what HOOMD-blue's mesh leaves of the pairs within a
 * body. The caller frees *forces, also after a failure; it is NULL if no body is excluded. */
fc_status fc_forces_between_bodies(const fc_audit *audit, fc_settings method,
                                   fc_exact_options options, double (**forces)[3], fc_error *err);

/* An alpha is fitted to rounding, after a scan, since its misfit is flat far from the best. */
enum { FC_ALPHA_SCAN = 40 };
#define FC_ALPHA_TOLERANCE 1e-7

static inline bool fc_is_slab(const fc_audit *audit)
{
    return fc_is_padded(audit->reference.standard) || !audit->reference.system->box.periodic[2];
}

/* The reduced lattice in which pairs take their nearest image. */
fc_lattice fc_image_lattice(const fc_audit *audit);

/* The displacement from particle j to particle i, by the nearest image. */
void fc_displacement(const fc_system *system, const fc_lattice *reduced, size_t i, size_t j,
                     double d[3]);

/* The pair's place among the system's exclusions; -1 if it has none. */
int32_t fc_exclusion_entry(const fc_system *system, int32_t i, int32_t j);

/* Whether it has a place there, with any scale. */
static inline bool fc_is_excluded(const fc_system *system, int32_t i, int32_t j)
{
    return fc_exclusion_entry(system, i, j) >= 0;
}

/* One more bit beside those of the kinds of link. */
enum { FC_SCALED_BONDS = 1U << FC_LINK_KINDS };

/* The exclusions of *excluded become the pairs that links of these kinds join. The caller frees it,
 * also after a failure. */
fc_status fc_exclude_links(const fc_audit *audit, unsigned kinds, fc_system *excluded,
                           fc_error *err);

enum { FC_NEIGHBOURS = 8 };

/* Finds particle i's nearest neighbours and its displacements from them, the nearest first. Returns
 * how many. */
int fc_nearest_neighbours(const fc_audit *audit, size_t i, size_t neighbour[FC_NEIGHBOURS],
                          double d[FC_NEIGHBOURS][3]);
