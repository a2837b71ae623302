/* A fine P3M mesh, which screens a large frame. */
#include "reference/coulomb/slab.h"
#include "reference/p3m/plan.h"
#include "reference/p3m/structure.h"
#include "runner/families/coulomb/verify/causes.h"

/* Plans from theory alone, as if the forces were weak. A slab gets the padding that it needs, not
 * the given one. */
static fc_status plan_p3m(const fc_question *question, double accuracy, fc_coulomb_params *planned,
                          fc_error *err)
{
    const fc_system *system = question->given;
    const fc_input in = fc_system_input(system);
    fc_params params = {.size = sizeof params};
    fc_params_set(&params, fc_param_power.name, fc_setting(question->method, &fc_param_power));
    if (fc_is_padded(question->method))
        fc_params_set_text(&params, fc_param_slab.name, "auto");
    const fc_setup setup = {.size = sizeof setup, .params = &params, .box = system->box};
    fc_p3m_problem problem = {.most_nodes = fc_screen_most_nodes(system)};
    fc_charge_summary *charges = &problem.charges;
    fc_crowding crowding;
    fc_status status = fc_coulomb_params_read(&setup, &problem.given, err);
    if (status || (status = fc_charges_summarise(&setup, &in, charges, err)) ||
        charges->sum_q2 == 0)
        return status;
    const double goal = accuracy * FC_WEAK_FORCES * fc_force_scale(charges);
    if (problem.given.slab_is_free) {
        fc_slab slab;
        fc_slab_measure(&slab, &setup.box, &in, charges);
        const double factor = fc_slab_least_factor(&slab, &problem.given, goal);
        status = fc_coulomb_params_pad(&setup, factor, &problem.given, err);
    }
    if (status || (status = fc_measure_crowding(&setup.box, &in, charges,
                                                2 * fc_charge_spacing(charges), &crowding, err)))
        return status;
    problem.crowding = fmax(crowding.factor, 1);
    *planned = fc_p3m_plan_for(&problem, goal).params;
    return FC_OK;
}

/* With the plan's cutoff and mesh, the real part is accurate at any larger alpha and the reciprocal
 * part at any smaller one. A prolate's real part is exact, since it ends at its cutoff. The other
 * part is what that leaves of the total. */
fc_status fc_coulomb_screen(const fc_question *question, double accuracy, fc_values *screen,
                            fc_error *err)
{
    fc_coulomb_params plan = {0};
    fc_status status = plan_p3m(question, accuracy, &plan, err);
    if (status || plan.alpha == 0)
        return status;
    const int *size = plan.shape.size;
    fc_auto_settings p3m = fc_settings_new(&fc_p3m_algorithm);
    fc_set_axes(p3m, &fc_param_mesh, (const double[]){size[0], size[1], size[2]}, 3);
    fc_set(p3m, &fc_param_order, plan.shape.order);
    fc_set(p3m, &fc_param_alpha, plan.alpha);
    fc_set(p3m, &fc_param_cutoff, plan.cutoff);
    fc_set(p3m, &fc_param_prefactor, fc_setting(question->method, &fc_param_prefactor));
    fc_settings_take(p3m, question->method, FC_SPECS(&fc_param_power));
    if (plan.slab > 0)
        fc_set(p3m, &fc_param_slab, plan.slab);

    const bool is_prolate = fc_has_prolate_splitting(question->method);
    const double alpha = fc_setting(question->method, &fc_param_alpha);
    const fc_part accurate_part =
        is_prolate || alpha > plan.alpha ? FC_PART_REAL : FC_PART_RECIPROCAL;
    const bool needs_total = !fc_is_part(question->method, accurate_part);
    if (needs_total)
        status = fc_screen_add(question, p3m, 1, screen, err);
    if (status || fc_is_part(question->method, FC_PART_TOTAL))
        return status;
    fc_unset(p3m, &fc_param_alpha);
    fc_take_splitting(p3m, question->method);
    fc_set(p3m, &fc_param_part, accurate_part);
    return fc_screen_add(question, p3m, needs_total ? -1 : 1, screen, err);
}
