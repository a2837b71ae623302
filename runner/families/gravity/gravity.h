/* Self-gravity: the direct sum and the SCF expansion. */
#pragma once

#include "core/nbody_params.h"
#include "runner/judge/variations/histories.h"

extern const fc_family fc_gravity_family;
extern const fc_algorithm fc_nbody_algorithm, fc_scf_algorithm;
extern const fc_judging fc_gravity_judging;
extern const struct fc_verifying fc_gravity_verifying;
extern const struct fc_tunable fc_scf_tunable;
extern const fc_history fc_expansion_histories[];

fc_status fc_draw_gravity(struct fc_drawn *drawn, fc_error *err);

/* The direct sum's parameters for the types of this system. End with fc_nbody_params_free, also
 * after a failure. */
fc_status fc_nbody_params_of(fc_settings method, const fc_system *system, fc_nbody_params *params,
                             fc_error *err);

/* The size of each particle's acceleration, from its potential: it does not vanish where pulls
 * cancel. */
void fc_typical_accelerations(const fc_system *system, fc_settings method, const double *potential,
                              double *sizes);
