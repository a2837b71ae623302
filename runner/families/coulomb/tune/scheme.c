#include "runner/families/coulomb/tune/scheme.h"

#include "core/vec3.h"
#include "reference/coulomb/slab.h"
#include "reference/p3m/structure.h"
#include "reference/search.h"
#include "runner/families/coulomb/tune/codes.h"
#include "runner/methods/params.h"

/* A free mesh has at most this many nodes for each particle, or the floor if that is more. */
static const double NODES_PER_PARTICLE = 64, FEWEST_MOST_NODES = 1 << 24;

/* The spacing of a mesh is bisected to about a thousandth, which tells any two sides apart. */
enum { SPACING_HALVINGS = 12 };

/* Before anything is measured, the rms force is a guess. */
static double allowed_error(const fc_tuner *tuner, const fc_p3m_problem *problem, double relative)
{
    return relative * (tuner->frames.scale > 0
                           ? tuner->frames.scale / fabs(problem->given.prefactor)
                           : fc_force_scale(&problem->charges));
}

static fc_status check_problem(const fc_p3m_problem *problem, fc_error *err)
{
    if (problem->charges.sum_q2 == 0 || problem->given.prefactor == 0)
        return fc_fail(err, FC_ERR_INPUT, "every charge is zero, so there is nothing to tune");
    if (!(problem->given.has_real && problem->given.has_reciprocal))
        return fc_fail(err, FC_ERR_INPUT, "tune balances both parts of the sum: leave `part` out");
    return FC_OK;
}

fc_status fc_scheme_open(fc_tuner *tuner, fc_settings given, fc_scheme *scheme, fc_error *err)
{
    const fc_system *system = tuner->system;
    const bool chooses_slab = fc_has_auto_slab(given);
    *scheme = (fc_scheme){.longest_cutoff = INFINITY};
    fc_p3m_problem *problem = &scheme->problem;
    fc_auto_params stated = {0};
    fc_params params;
    const fc_setup setup = {
        .size = sizeof setup, .params = &params, .box = system->box, .capacity = system->count};
    const fc_input in = fc_system_input(system);
    fc_crowding crowding = {0};
    fc_status status = fc_params_for(fc_p3m_cpu(), given, &stated, err);
    if (!status)
        status = fc_params_complete(fc_p3m_cpu(), &stated, &params, err);
    if (!status)
        status = fc_coulomb_params_read(&setup, &problem->given, err);
    if (!status)
        status = fc_charges_summarise(&setup, &in, &problem->charges, err);
    if (!status && !chooses_slab)
        status = fc_slab_check_fit(&problem->given, &in, err);
    if (!status)
        status = check_problem(problem, err);
    if (!status)
        status = fc_measure_crowding(&system->box, &in, &problem->charges,
                                     2 * fc_charge_spacing(&problem->charges), &crowding, err);
    if (!status && chooses_slab)
        status = fc_tune_padding(tuner, &setup, allowed_error(tuner, problem, tuner->accuracy),
                                 &problem->given, err);
    if (!fc_has_setting(given, &fc_param_for_gpu))
        problem->given.for_gpu = tuner->exact.on_gpu && !tuner->code;
    problem->crowding = fmax(crowding.factor, 1);
    problem->most_nodes = fmin(fmax(FEWEST_MOST_NODES, NODES_PER_PARTICLE * (double)system->count),
                               FC_MAX_MESH_NODES);
    return status;
}

void fc_scheme_set_order(const fc_tuner *tuner, int order, fc_scheme *scheme)
{
    scheme->problem.given.shape.order = order;
    if (tuner->code)
        fc_code_constrain(tuner, &scheme->problem);
}

/* A slab's padding takes its part of the allowance, unless it alone exceeds that. */
double fc_scheme_goal(const fc_tuner *tuner, const fc_scheme *scheme)
{
    const double padding = fc_p3m_tuning_of(tuner)->slab_error, allowed = tuner->allowance;
    return allowed_error(tuner, &scheme->problem,
                         padding < allowed ? sqrt(allowed * allowed - padding * padding) : allowed);
}

static fc_p3m_plan plan_for(const fc_tuner *tuner, const fc_scheme *scheme, fc_coulomb_params given,
                            double goal)
{
    fc_p3m_problem problem = scheme->problem;
    problem.given = given;
    problem.factors = fc_p3m_tuning_of(tuner)->factors[scheme->shapes];
    return fc_p3m_plan_for(&problem, goal);
}

fc_p3m_plan fc_scheme_assess(const fc_tuner *tuner, const fc_scheme *scheme,
                             fc_coulomb_params params)
{
    const fc_code *code = fc_p3m_tuning_of(tuner)->code;
    if (params.alpha == 0 && code && code->own_alpha)
        params.alpha = code->own_alpha(&params);
    return plan_for(tuner, scheme, params, 0);
}

/* ---- A mesh for a cutoff, and a cutoff for a mesh ---- */

typedef struct bisection {
    const fc_tuner *tuner;
    const fc_scheme *scheme;
    double goal;
    fc_coulomb_params params; /* without an alpha, unless that is given */
    fc_p3m_plan last, met;    /* the latest plan, and the latest that met the goal */
} bisection;

static bool meets_goal(bisection *b)
{
    if (b->last.params.cutoff != b->params.cutoff ||
        !fc_mesh_shape_equal(&b->last.params.shape, &b->params.shape))
        b->last = fc_scheme_assess(b->tuner, b->scheme, b->params);
    if (b->last.error <= b->goal)
        b->met = b->last;
    return b->last.error <= b->goal;
}

static bool is_fine_enough(double log_density, void *context)
{
    bisection *b = context;
    fc_mesh_shape *shape = &b->params.shape;
    for (int a = 0; a < 3; a++)
        shape->size[a] = fc_p3m_allowed_side(
            &b->scheme->problem, exp(log_density) * fc_norm(b->params.box.cell[a]) - 1e-6);
    return fc_mesh_nodes(shape) > b->scheme->too_few_nodes && meets_goal(b);
}

/* The sketch's mesh is an upper bound unless the code sets alpha, or that mesh has failed. */
static fc_p3m_plan coarsest_mesh(bisection *b, const fc_p3m_plan *sketch)
{
    double density = 0;
    for (int a = 0; a < 3; a++)
        density = fmax(density, sketch->params.shape.size[a] / fc_norm(b->params.box.cell[a]));
    const double room =
        b->scheme->problem.most_nodes / (double)fc_mesh_nodes(&sketch->params.shape);
    const fc_bracket range = {log(density / 8), log(density * fmin(2, cbrt(room)))};
    fc_bisect(is_fine_enough, b, range, SPACING_HALVINGS, 0);
    if (b->met.cost > 0)
        return b->met;
    return b->last.cost > 0 ? b->last : *sketch;
}

static bool is_long_enough(double cutoff, void *context)
{
    bisection *b = context;
    b->params.cutoff = cutoff;
    return meets_goal(b);
}

/* For a code that sets alpha itself, which then falls as the cutoff grows. */
static double cutoff_for_mesh(bisection b, const fc_p3m_plan *sketch)
{
    const fc_scheme *scheme = b.scheme;
    const fc_bracket range = {fmax(sketch->params.cutoff / 2, scheme->shortest_cutoff),
                              fmin(2 * sketch->params.cutoff, scheme->longest_cutoff)};
    b.params.shape = sketch->params.shape;
    return fc_bisect(is_long_enough, &b, range, 20, 1e-3).high;
}

/* Sets the cutoff in `given` if the best one lies outside the scheme's limits. */
static fc_p3m_plan sketch_within_limits(const fc_tuner *tuner, const fc_scheme *scheme, double goal,
                                        fc_coulomb_params *given)
{
    const fc_p3m_plan plan = plan_for(tuner, scheme, *given, goal);
    const double within =
        fmin(fmax(plan.params.cutoff, scheme->shortest_cutoff), scheme->longest_cutoff);
    if (given->cutoff > 0 || within == plan.params.cutoff)
        return plan;
    given->cutoff = within;
    return plan_for(tuner, scheme, *given, goal);
}

fc_p3m_plan fc_scheme_sketch(const fc_tuner *tuner, const fc_scheme *scheme, double goal)
{
    fc_coulomb_params given = scheme->problem.given;
    return sketch_within_limits(tuner, scheme, goal, &given);
}

/* A prolate's bandwidths take too long to fit on every mesh that a bisection meets. */
fc_p3m_plan fc_scheme_plan(const fc_tuner *tuner, const fc_scheme *scheme, double goal,
                           double leniency)
{
    bisection b = {tuner, scheme, goal, .params = scheme->problem.given};
    const fc_p3m_plan sketch = sketch_within_limits(tuner, scheme, goal, &b.params);
    const fc_code *code = fc_p3m_tuning_of(tuner)->code;
    if (!isfinite(sketch.cost) || sketch.params.bandwidth > 0 ||
        sketch.params.shape.window != FC_WINDOW_BSPLINE)
        return sketch;
    if (b.params.cutoff == 0 && !(code && code->own_alpha))
        return sketch;
    if (b.params.cutoff == 0)
        b.params.cutoff = cutoff_for_mesh(b, &sketch);
    else
        b.goal *= leniency;
    return b.params.shape.size[0] ? fc_scheme_assess(tuner, scheme, b.params)
                                  : coarsest_mesh(&b, &sketch);
}

fc_settings fc_scheme_settings(const fc_tuner *tuner, const fc_p3m_plan *plan)
{
    const fc_coulomb_params *p = &plan->params;
    const int *size = p->shape.size;
    const fc_settings method = fc_settings_new(&fc_p3m_algorithm);
    fc_set_axes(method, &fc_param_mesh, (const double[]){size[0], size[1], size[2]}, 3);
    fc_set(method, &fc_param_order, p->shape.order);
    fc_set(method, &fc_param_diff, p->shape.diff);
    fc_set(method, &fc_param_influence, p->influence);
    fc_set(method, &fc_param_splitting,
           p->bandwidth > 0 ? FC_SPLITTING_PROLATE : FC_SPLITTING_GAUSSIAN);
    if (p->bandwidth > 0)
        fc_set(method, &fc_param_bandwidth, fc_rounded(p->bandwidth, 4));
    else
        fc_set(method, &fc_param_alpha, fc_rounded(p->alpha, 4));
    fc_set(method, &fc_param_window, p->shape.window);
    if (p->shape.window_bandwidth > 0)
        fc_set(method, &fc_param_window_bandwidth, fc_rounded(p->shape.window_bandwidth, 3));
    fc_set(method, &fc_param_cutoff, fc_rounded(p->cutoff, 4));
    fc_set(method, &fc_param_part, FC_PART_TOTAL);
    fc_set(method, &fc_param_prefactor, p->prefactor);
    fc_set(method, &fc_param_aliases, p->aliases);
    json_object_update(method.values, tuner->fixed.values);
    return method;
}
