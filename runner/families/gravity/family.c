#include "runner/families/gravity/gravity.h"
#include "runner/judge/variations/varying.h"
#include "runner/methods/params.h"

fc_status fc_nbody_params_of(fc_settings method, const fc_system *system, fc_nbody_params *params,
                             fc_error *err)
{
    fc_auto_params given = {0};
    const fc_setup setup = {.params = &given,
                            .type_count = system->type_count,
                            .type_names = (const char *const *)system->type_names};
    const fc_status status = fc_params_for(fc_nbody_cpu(), method, &given, err);
    *params = (fc_nbody_params){0};
    return status ? status : fc_nbody_params_read(&setup, params, err);
}

static void give_center_two_axes(fc_settings method)
{
    fc_set_axes(method, &fc_param_center, (const double[]){0.5, 0.5}, 2);
}

static const fc_varying VARYING = {.expansion_histories = fc_expansion_histories,
                                   .spoil = give_center_two_axes};

// clang-format off
static const char *const QUANTITIES[] = {
    "expansion.truncation", "expansion.worst_truncation", "expansion.noise",
    "expansion.worst_noise", "expansion.predicted_noise", "expansion.noise_ratio",
    "expansion.smooth_monopoles*", "expansion.smooth_rest", "expansion.spectrum.n",
    "expansion.spectrum.energy", "expansion.spectrum.energy.*", "expansion.profile.radius",
    "expansion.profile.truncation", "expansion.profile.noise", "expansion.profile.total",
    NULL};
// clang-format on

const fc_family fc_gravity_family = {
    .name = "gravity",
    .algorithms = (const fc_algorithm *const[]){&fc_nbody_algorithm, &fc_scf_algorithm, NULL},
    .judging = &fc_gravity_judging,
    .varying = &VARYING,
    .verifying = &fc_gravity_verifying,
    .tunable = &fc_scf_tunable,
    .adaptable = FC_SPECS(&fc_param_nmax, &fc_param_lmax),
    .quantities = QUANTITIES,
    .exact_sum = &fc_nbody_algorithm,
    .physical = FC_SPECS(FC_NBODY_PARAMS),
};

const fc_algorithm fc_nbody_algorithm = {&fc_gravity_family,  fc_nbody_cpu, fc_nbody_gpu,
                                         .is_exact = true,    .odds = 0.04, .draw = fc_draw_gravity,
                                         .is_divisible = true};

const fc_algorithm fc_scf_algorithm = {
    &fc_gravity_family,      fc_scf_cpu,          fc_scf_gpu, .odds = 0.12,
    .draw = fc_draw_gravity, .is_divisible = true};
