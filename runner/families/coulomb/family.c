#include "core/params.h"
#include "reference/ewald/fourier.h"
#include "runner/families/coulomb/coulomb.h"
#include "runner/methods/params.h"

static bool takes_dispersion(const fc_settings *settings)
{
    return fc_setting(*settings, &fc_param_power) == 6;
}

bool fc_read_coulomb(fc_settings method, const fc_box *box, fc_coulomb_params *params)
{
    fc_auto_params given = {0};
    const fc_setup setup = {.size = sizeof setup, .params = &given, .box = *box};
    return fc_params_for(fc_twin_of(method), method, &given, NULL) == FC_OK &&
           fc_coulomb_params_read(&setup, params, NULL) == FC_OK;
}

const fc_family fc_coulomb_family = {
    .name = "coulomb",
    .algorithms = (const fc_algorithm *const[]){&fc_ewald_algorithm, &fc_p3m_algorithm, NULL},
    .judging = &fc_coulomb_judging,
    .varying = &fc_coulomb_varying,
    .verifying = &fc_coulomb_verifying,
    .tunable = &fc_p3m_tunable,
    .plot = fc_plot_errors,
    .quantities = FC_WORDS("slab_error"),
    .exact_sum = &fc_ewald_algorithm,
    .physical = FC_SPECS(&fc_param_slab, &fc_param_prefactor, &fc_param_power),
    .screen = &fc_p3m_algorithm,
    .part = &fc_param_part,
    .adaptable =
        FC_SPECS(&fc_param_order, &fc_param_diff, &fc_param_influence, &fc_param_aliases,
                 &fc_param_keep_self_force, &fc_param_part, &fc_param_cutoff, &fc_param_mesh),
    .mesh = &fc_param_mesh,
    .keep_self_force = &fc_param_keep_self_force,
    .coulomb_constant = &fc_param_prefactor,
    .takes_dispersion = takes_dispersion,
    .padding = &fc_param_slab,
    .cutoff = &fc_param_cutoff,
    .skin = &fc_param_skin,
    .for_gpu = &fc_param_for_gpu,
};

const fc_algorithm fc_ewald_algorithm = {&fc_coulomb_family,
                                         fc_ewald_cpu,
                                         fc_ewald_gpu,
                                         .odds = 0.07,
                                         .draw = fc_draw_coulomb,
                                         .is_divisible = true,
                                         .divide_sources = fc_ewald_divide_sources};

const fc_algorithm fc_p3m_algorithm = {&fc_coulomb_family, fc_p3m_cpu, fc_p3m_gpu, .odds = 0.48,
                                       .draw = fc_draw_coulomb};
