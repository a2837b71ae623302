/* Theory ranks each splitting, window, order and way of differentiating. The best few are measured
 * and timed, and then the cutoff of the fastest moves for as long as that saves time. */

#include "core/cancel.h"
#include "reference/coulomb/slab.h"
#include "reference/p3m/estimate.h"
#include "reference/p3m/mesh_error.h"
#include "reference/p3m/plan.h"
#include "reference/p3m/structure.h"
#include "reference/search.h"
#include "runner/families/coulomb/tune/codes.h"
#include "runner/methods/params.h"

/* Two splittings and two windows make four pairs, and each has two ways of differentiating. */
enum { PAIRS = 4, MOST_LINES = PAIRS * 2 * FC_MAX_ORDER };
enum { MEASURED_LINES = 5, WALKED_LINES = 2, MOST_STEPS = 5 };
static const double CUTOFF_STEP = 1.2;

/* Below an order that costs this many times a higher one, none is worth planning. */
static const double HOPELESS = 1.4;

/* A free mesh has at most this many nodes for each particle, or the floor if that is more. */
static const double NODES_PER_PARTICLE = 64, FEWEST_MOST_NODES = 1 << 24;

/* Settings with one splitting, window, order and diff, and perhaps one cutoff. */
typedef struct line {
    fc_p3m_problem problem;
    size_t pair; /* of splitting and window */
    double shortest_cutoff, longest_cutoff;
    double cost, aim;
    const fc_result *result;
} line;

static double goal_of(const fc_tuner *tuner, const line *l, double aim)
{
    /* The rms force is known once something has been measured. */
    const double scale = tuner->frames.scale > 0
                             ? tuner->frames.scale / fabs(l->problem.given.prefactor)
                             : fc_force_scale(&l->problem.charges);
    return aim * tuner->accuracy * scale;
}

typedef struct balance {
    const fc_charge_summary *charges;
    fc_coulomb_params params;
} balance;

static bool is_too_sharp(double alpha, void *context)
{
    balance *b = context;
    b->params.alpha = alpha;
    return fc_p3m_mesh_error(&b->params, b->charges).errors.force >
           fc_splitting_type_of(&b->params)->force_error(b->charges, alpha, b->params.cutoff);
}

/* The alpha at which both parts have the same expected error. */
static double balanced_alpha(const fc_p3m_problem *problem, fc_coulomb_params params)
{
    const fc_bracket range = {0.5 / params.cutoff, 6.5 / params.cutoff};
    const fc_bracket found =
        fc_bisect(is_too_sharp, &(balance){&problem->charges, params}, range, 11, 0);
    return (found.low + found.high) / 2;
}

static fc_p3m_plan plan_for(const fc_tuner *tuner, const line *l, double aim)
{
    fc_p3m_problem problem = l->problem;
    fc_p3m_plan plan = fc_p3m_plan_for(&problem, goal_of(tuner, l, aim));
    const double within = fmin(fmax(plan.params.cutoff, l->shortest_cutoff), l->longest_cutoff);
    if (within != plan.params.cutoff && problem.given.cutoff == 0) {
        problem.given.cutoff = within;
        plan = fc_p3m_plan_for(&problem, goal_of(tuner, l, aim));
    }
    const fc_code *code = fc_p3m_tuning_of(tuner)->code;
    if (isfinite(plan.cost) && code && code->balances_alpha)
        plan.params.alpha = balanced_alpha(&problem, plan.params);
    return plan;
}

static fc_status propose(const fc_tuner *tuner, void *context, double aim, fc_settings *method,
                         fc_error *err)
{
    (void)err;
    const fc_p3m_plan plan = plan_for(tuner, context, aim);
    const fc_coulomb_params *p = &plan.params;
    const int *size = p->shape.size;
    if (!isfinite(plan.cost) || !plan.holds_band)
        return FC_OK;
    *method = fc_settings_new(&fc_p3m_algorithm);
    fc_set_axes(*method, &fc_param_mesh, (const double[]){size[0], size[1], size[2]}, 3);
    fc_set(*method, &fc_param_order, p->shape.order);
    fc_set(*method, &fc_param_diff, p->shape.diff);
    fc_set(*method, &fc_param_influence, p->influence);
    fc_set(*method, &fc_param_splitting,
           p->bandwidth > 0 ? FC_SPLITTING_PROLATE : FC_SPLITTING_GAUSSIAN);
    if (p->bandwidth > 0)
        fc_set(*method, &fc_param_bandwidth, fc_rounded(p->bandwidth, 4));
    else
        fc_set(*method, &fc_param_alpha, fc_rounded(p->alpha, 4));
    fc_set(*method, &fc_param_window, p->shape.window);
    if (p->shape.window_bandwidth > 0)
        fc_set(*method, &fc_param_window_bandwidth, fc_rounded(p->shape.window_bandwidth, 3));
    fc_set(*method, &fc_param_cutoff, fc_rounded(p->cutoff, 4));
    fc_set(*method, &fc_param_part, FC_PART_TOTAL);
    fc_set(*method, &fc_param_prefactor, p->prefactor);
    fc_set(*method, &fc_param_aliases, p->aliases);
    json_object_update(method->values, tuner->fixed.values);
    return FC_OK;
}

static fc_status frame_problem(fc_tuner *tuner, bool chooses_slab, line *base, fc_error *err)
{
    const fc_system *system = tuner->system;
    fc_p3m_problem *problem = &base->problem;
    fc_params given, params;
    const fc_setup setup = {
        .size = sizeof setup, .params = &params, .box = system->box, .capacity = system->count};
    const fc_input in = fc_system_input(system);
    fc_crowding crowding = {0};
    fc_status status = fc_params_for(fc_p3m_cpu(), tuner->fixed, &given, err);
    if (!status)
        status = fc_params_complete(fc_p3m_cpu(), &given, &params, err);
    if (!status)
        status = fc_coulomb_params_read(&setup, &problem->given, err);
    if (!status)
        status = fc_charges_summarise(&setup, &in, &problem->charges, err);
    if (!status && !chooses_slab)
        status = fc_slab_check_fit(&problem->given, &in, err);
    if (!status && (problem->charges.sum_q2 == 0 || problem->given.prefactor == 0))
        status = fc_fail(err, FC_ERR_INPUT, "every charge is zero, so there is nothing to tune");
    if (!status && !(problem->given.has_real && problem->given.has_reciprocal))
        status =
            fc_fail(err, FC_ERR_INPUT, "tune balances both parts of the sum: leave `part` out");
    if (!status)
        status = fc_measure_crowding(&system->box, &in, &problem->charges,
                                     2 * fc_charge_spacing(&problem->charges), &crowding, err);
    if (!status && chooses_slab)
        status = fc_tune_padding(tuner, &setup, goal_of(tuner, base, 1), &problem->given, err);
    fc_params_release(&given);
    if (!fc_has_setting(tuner->fixed, &fc_param_for_gpu))
        problem->given.for_gpu = tuner->exact.on_gpu;
    problem->crowding = fmax(crowding.factor, 1);
    problem->most_nodes = fmin(fmax(FEWEST_MOST_NODES, NODES_PER_PARTICLE * (double)system->count),
                               FC_MAX_MESH_NODES);
    base->longest_cutoff = tuner->code ? fc_code_longest_cutoff(tuner) : (double)INFINITY;
    return status;
}

/* The codes of --for have no prolates. */
static bool is_splitting_free(const fc_tuner *tuner)
{
    return !tuner->code && !fc_has_setting(tuner->fixed, &fc_param_splitting) &&
           !fc_has_setting(tuner->fixed, &fc_param_alpha) && !fc_takes_dispersion(tuner->fixed);
}

static bool is_window_free(const fc_tuner *tuner)
{
    return !tuner->code && !fc_has_setting(tuner->fixed, &fc_param_window) &&
           !fc_setting_is(tuner->fixed, &fc_param_influence, FC_INFLUENCE_SPME);
}

static bool is_allowed(const fc_tuner *tuner, const line *start, int order)
{
    const fc_mesh_shape *given = &start->problem.given.shape;
    const fc_diff diff = given->diff;
    if ((given->order ? order != given->order : order < 2) || (diff == FC_DIFF_AD && order < 2) ||
        (fc_has_setting(tuner->fixed, &fc_param_diff) &&
         !fc_setting_is(tuner->fixed, &fc_param_diff, diff)))
        return false;
    return !tuner->code ||
           fc_code_allows(fc_p3m_tuning_of(tuner)->code, order, diff, given->order != 0);
}

static int compare_costs(const void *left, const void *right)
{
    const line *a = left, *b = right;
    return (a->cost > b->cost) - (a->cost < b->cost);
}

static int compare_results(const void *left, const void *right)
{
    const line *a = left, *b = right;
    return fc_tuner_prefers(b->result, a->result) - fc_tuner_prefers(a->result, b->result);
}

/* False if the pair is ruled out. Pair 0 has what is given, or the defaults. */
static bool take_pair(const fc_tuner *tuner, size_t pair, line *l)
{
    const bool other_splitting = pair / 2, other_window = pair % 2;
    l->pair = pair;
    if (other_splitting)
        l->problem.given.splitting = FC_SPLITTING_PROLATE;
    if (other_window)
        l->problem.given.shape.window = FC_WINDOW_PROLATE;
    return (!other_splitting || is_splitting_free(tuner)) &&
           (!other_window || is_window_free(tuner));
}

static void take_order(const fc_tuner *tuner, int order, line *l)
{
    l->problem.given.shape.order = order;
    const fc_code *code = fc_p3m_tuning_of(tuner)->code;
    if (code) {
        l->problem.given.influence = code->spme ? FC_INFLUENCE_SPME : FC_INFLUENCE_OPTIMAL;
        l->problem.even_sides = code->even_sides;
        l->problem.least_side = 2 * order;
    }
    const fc_p3m_plan plan = plan_for(tuner, l, 1);
    l->cost = plan.error <= 1.01 * plan.goal ? plan.cost : 1e30 * plan.error / plan.goal;
}

/* From the highest order down, until they are hopeless. Returns how many it lists. */
static size_t list_orders(const fc_tuner *tuner, const line *start, line lines[FC_MAX_ORDER])
{
    size_t count = 0;
    double least = INFINITY;
    for (int order = FC_MAX_ORDER; order > 0; order--) {
        if (!is_allowed(tuner, start, order))
            continue;
        line *l = &lines[count++];
        *l = *start;
        take_order(tuner, order, l);
        least = fmin(least, l->cost);
        if (l->cost > HOPELESS * least)
            break;
    }
    return count;
}

/* Lists the lines of the first few pairs, the cheapest in theory first, and returns how many. */
static size_t list_lines(const fc_tuner *tuner, const line *base, size_t pairs,
                         line lines[MOST_LINES])
{
    size_t listed[2 * PAIRS] = {0}, count = 0;
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic)
    for (size_t kind = 0; kind < 2 * pairs; kind++) {
        line start = *base;
        start.problem.given.shape.diff = (fc_diff)(kind % 2);
        if (!fc_is_cancelled(cancel) && take_pair(tuner, kind / 2, &start))
            listed[kind] = list_orders(tuner, &start, &lines[kind * FC_MAX_ORDER]);
    }
    for (size_t kind = 0; kind < 2 * pairs; kind++)
        for (size_t l = 0; l < listed[kind]; l++)
            lines[count++] = lines[kind * FC_MAX_ORDER + l];
    qsort(lines, count, sizeof *lines, compare_costs);
    return count;
}

/* Keeps the cheapest few and, as theory may misjudge a pair, each pair's cheapest. */
static size_t pick_lines(line *lines, size_t count)
{
    bool has_pair[PAIRS] = {false};
    size_t picked = 0;
    for (size_t l = 0; l < count; l++)
        if (l < MEASURED_LINES || !has_pair[lines[l].pair]) {
            has_pair[lines[l].pair] = true;
            lines[picked++] = lines[l];
        }
    return picked;
}

/* Measures what theory proposes for the accuracy. */
static fc_status measure_plan(fc_tuner *tuner, line *l, bool adds_result, fc_error *err)
{
    fc_auto_settings method = {0};
    fc_measured measured = {0};
    fc_status status = propose(tuner, l, 1, &method, err);
    if (status || !method.values)
        return status;
    status = fc_tuner_measure(tuner, method, true, &measured, err);
    measured.worst_case = fmax(measured.worst_case, fc_p3m_tuning_of(tuner)->slab_error);
    if (!status && adds_result)
        fc_tuner_add(tuner, method, &measured);
    json_decref(measured.time.stages);
    return status;
}

static fc_status walk_cutoff(fc_tuner *tuner, const line *start, fc_error *err)
{
    const fc_result *best = start->result;
    const double first =
        fc_setting((fc_settings){&fc_p3m_algorithm, best->method}, &fc_param_cutoff);
    for (int direction = -1; direction <= 1 && best == start->result; direction += 2)
        for (int step = 1; step <= MOST_STEPS; step++) {
            line next = *start;
            next.problem.given.cutoff = fc_rounded(first * pow(CUTOFF_STEP, direction * step), 3);
            if (next.problem.given.cutoff > start->longest_cutoff ||
                next.problem.given.cutoff < start->shortest_cutoff)
                break;
            const fc_status status =
                fc_tuner_follow(tuner, propose, &next, &next.aim, &next.result, err);
            if (status)
                return status;
            if (!fc_tuner_prefers(next.result, best))
                break;
            best = next.result;
        }
    return FC_OK;
}

fc_status fc_search_p3m(fc_tuner *tuner, fc_error *err)
{
    line base = {0}, lines[MOST_LINES];
    const bool chooses_slab =
        fc_is_padded(tuner->fixed) && fc_setting(tuner->fixed, &fc_param_slab) == 0;
    fc_status status = frame_problem(tuner, chooses_slab, &base, err);
    if (status)
        return status;
    size_t count = list_lines(tuner, &base, 1, lines);
    if (count == 0)
        return fc_fail(err, FC_ERR_INPUT,
                       "the order or diff that --set gives cannot be tuned for this code: see "
                       "--for in docs/tune.md");
    /* The rms force sets the meaning of an aim, and so the ranking and the padding. It must be
     * known before a line is followed: a point planned on the guess would give the bisection a
     * false end. */
    status = measure_plan(tuner, &lines[0], false, err);
    if (status || tuner->frames.scale == 0)
        return status;
    status = frame_problem(tuner, chooses_slab, &base, err);
    if (!status && tuner->code)
        status = fc_code_shortest_cutoff(tuner, &base.shortest_cutoff, err);
    if (!status && base.problem.given.slab > 0)
        status = fc_tuner_measure_padding(tuner, err);
    if (status)
        return status;
    count = list_lines(tuner, &base, PAIRS, lines);
    /* No mesh makes up for too little padding, so one setting is enough to show the failure. */
    if (!(fc_p3m_tuning_of(tuner)->slab_error < tuner->allowance)) {
        tuner->obstacle = "with so little padding; --slab auto finds enough";
        return measure_plan(tuner, &lines[0], true, err);
    }
    double aim = 1;
    count = pick_lines(lines, count);
    for (size_t l = 0; l < count && !status; l++) {
        status = fc_tuner_follow(tuner, propose, &lines[l], &aim, &lines[l].result, err);
        lines[l].aim = aim;
    }
    qsort(lines, count, sizeof *lines, compare_results);
    const bool is_free = base.problem.given.cutoff == 0 && base.problem.given.alpha == 0;
    for (size_t l = 0; l < count && l < WALKED_LINES && is_free && !status; l++)
        if (lines[l].result)
            status = walk_cutoff(tuner, &lines[l], err);
    return status;
}
