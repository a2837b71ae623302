/* Electrostatics: the Ewald sum and P3M. */
#pragma once

#include "core/coulomb_params.h"
#include "runner/judge/judging.h"

extern const fc_family fc_coulomb_family;
extern const fc_algorithm fc_ewald_algorithm, fc_p3m_algorithm;
extern const fc_judging fc_coulomb_judging;
extern const struct fc_varying fc_coulomb_varying;
extern const struct fc_verifying fc_coulomb_verifying;
extern const struct fc_tunable fc_p3m_tunable;
extern fc_property_judge fc_judge_by_parry;

void fc_plot_errors(struct fc_plots *plots, const struct fc_document *document);

/* False if the settings are not valid. */
bool fc_read_coulomb(fc_settings method, const fc_box *box, fc_coulomb_params *params);

fc_status fc_draw_coulomb(struct fc_drawn *drawn, fc_error *err);

static inline bool fc_is_part(fc_settings method, fc_part part)
{
    return fc_setting_is(method, &fc_param_part, (int)part);
}

static inline bool fc_has_prolate_splitting(fc_settings method)
{
    return fc_setting_is(method, &fc_param_splitting, FC_SPLITTING_PROLATE);
}

/* Alpha or, of a prolate splitting, that of the Gaussian that it resembles. 0 if it is not set. */
static inline double fc_screening_of(fc_settings method)
{
    const double cutoff = fc_setting(method, &fc_param_cutoff);
    return fc_has_prolate_splitting(method) && cutoff > 0
               ? fc_prolate_screening(fc_setting(method, &fc_param_bandwidth)) / cutoff
               : fc_setting(method, &fc_param_alpha);
}

/* Fails if the method has a real part in which two charges in one place interact. */
fc_status fc_check_charges_apart(const fc_system *system, fc_settings method, fc_error *err);

/* The whole force between two unit charges, over their distance and before the prefactor. */
static inline double fc_bare_force_over_r(bool is_dispersion, double r2)
{
    return is_dispersion ? -6 / pow(r2, 4) : 1 / (r2 * sqrt(r2));
}

/* Fails, naming the flag that helps, unless the frame has what the sum needs. */
fc_status fc_check_coulomb_frame(fc_settings method, const fc_frame *frame, fc_error *err);
