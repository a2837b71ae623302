/* Changes that take several parameters at once. */
#include "runner/judge/variations/varying.h"
#include "runner/families/coulomb/coulomb.h"
#include "runner/families/mesh.h"

/* A new prolate has half the bandwidth that would resemble the Gaussian, so that the mesh holds it.
 */
static bool swap_splitting(fc_variant *v, double unused)
{
    (void)unused;
    const double alpha = fc_screening_of(v->method),
                 cutoff = fc_setting(v->method, &fc_param_cutoff);
    const bool was_prolate = fc_unset(v->method, &fc_param_bandwidth);
    fc_set(v->method, &fc_param_splitting,
           was_prolate ? FC_SPLITTING_GAUSSIAN : FC_SPLITTING_PROLATE);
    if (fc_unset(v->method, &fc_param_alpha))
        fc_set(v->method, &fc_param_bandwidth, pow(alpha * cutoff, 2));
    else
        fc_set(v->method, &fc_param_alpha, alpha);
    v->rescales = true;
    return true;
}

/* Particles may lie on nodes, so only the window with jumps can be left. */
static bool take_bspline(fc_variant *v, double unused)
{
    (void)unused;
    fc_set(v->method, &fc_param_window, FC_WINDOW_BSPLINE);
    v->rescales = true;
    return fc_unset(v->method, &fc_param_window_bandwidth);
}

static bool swap_power(fc_variant *v, double unused)
{
    (void)unused;
    fc_set(v->method, &fc_param_power, fc_setting(v->method, &fc_param_power) == 1 ? 6 : 1);
    for (size_t i = 0; i < v->system.count; i++)
        v->system.charges[i] = fabs(v->system.charges[i]);
    v->rescales = true;
    return true;
}

const fc_varying fc_coulomb_varying = {
    .changes = {{"the other splitting", swap_splitting, 0},
                {"the B-spline window", take_bspline, 0},
                {"the other power", swap_power, 0}},
    .optional = FC_SPECS(&fc_param_slab, &fc_param_kmax),
    .is_unusual = fc_mesh_is_unusual,
};
