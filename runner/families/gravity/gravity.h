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

static inline fc_nbody_params fc_nbody_params_of(fc_settings method)
{
    return (fc_nbody_params){fc_setting(method, &fc_param_softening),
                             fc_setting(method, &fc_param_gravity)};
}

/* The size of each particle's acceleration, from its potential: it does not vanish where pulls
 * cancel. */
void fc_typical_accelerations(const fc_system *system, fc_settings method, const double *potential,
                              double *sizes);
