#include "runner/families/coulomb/run.h"

#include "core/names.h"
#include "core/params.h"

bool fc_uses_smooth_pme(const char *code)
{
    return fc_names_find(FC_WORDS("gromacs", "openmm"), code) >= 0;
}

fc_settings fc_settings_of_run(const fc_run_settings *run, double prefactor)
{
    const bool is_smooth = fc_uses_smooth_pme(run->code);
    const fc_settings method = fc_settings_new(&fc_p3m_algorithm);
    fc_set_axes(method, &fc_param_mesh, (const double[]){run->mesh[0], run->mesh[1], run->mesh[2]},
                3);
    fc_set(method, &fc_param_order, run->order);
    fc_set(method, &fc_param_diff, is_smooth || run->is_ad ? FC_DIFF_AD : FC_DIFF_IK);
    fc_set(method, &fc_param_influence,
           is_smooth && !run->is_p3m_ad ? FC_INFLUENCE_SPME : FC_INFLUENCE_OPTIMAL);
    if (run->is_p3m_ad)
        fc_set(method, &fc_param_keep_self_force, true);
    fc_set(method, &fc_param_alpha, run->alpha);
    fc_set(method, &fc_param_cutoff, run->cutoff);
    fc_set(method, &fc_param_prefactor, prefactor);
    if (run->slab > 0)
        fc_set(method, &fc_param_slab, run->slab);
    return method;
}
