/* Theory ranks the schemes, and the best few are followed to their cheapest settings. Those for
 * another code are ranked by its costs. For our own methods, the cutoff of the fastest then moves
 * for as long as that saves time. */

#include "core/cancel.h"
#include "runner/families/coulomb/tune/codes.h"
#include "runner/families/coulomb/tune/scheme.h"

/* Each shape of splitting and window has two ways of differentiating. */
enum { MOST_SCHEMES = FC_SHAPES * 2 * FC_MAX_ORDER };
enum { FOLLOWED_SCHEMES = 5, WALKED_SCHEMES = 2, MOST_STEPS = 5 };
static const double CUTOFF_STEP = 1.2;

/* A scheme that costs this many times another is not followed, nor are its lower orders. */
static const double HOPELESS = 1.4;

/* The first mesh is measured only to learn the size of the forces and of both errors, so it is kept
 * to this many nodes for each particle, or the floor if that is more. */
static const double PILOT_NODES_PER_PARTICLE = 16, FEWEST_PILOT_NODES = 1 << 15;

/* A scheme whose best plan errs by more than this many times the goal is not worth measuring. */
static const double OUT_OF_REACH = 3;

/* The other codes have no prolates. */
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

static bool is_allowed(const fc_tuner *tuner, const fc_scheme *start, int order)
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

/* Those that miss the goal come last, the most accurate first. */
static int compare_sketches(const void *left, const void *right)
{
    const fc_scheme *a = left, *b = right;
    const bool both_meet_goal = a->miss <= 1 && b->miss <= 1;
    const double x = both_meet_goal ? a->cost : a->miss, y = both_meet_goal ? b->cost : b->miss;
    return (x > y) - (x < y);
}

static int compare_results(const void *left, const void *right)
{
    const fc_scheme *a = left, *b = right;
    return fc_tuner_prefers(b->result, a->result) - fc_tuner_prefers(a->result, b->result);
}

/* False if those shapes are ruled out. */
static bool take_shapes(const fc_tuner *tuner, size_t shapes, fc_scheme *scheme)
{
    const bool other_splitting = shapes / 2, other_window = shapes % 2;
    scheme->shapes = shapes;
    if (other_splitting)
        scheme->problem.given.splitting = FC_SPLITTING_PROLATE;
    if (other_window)
        scheme->problem.given.shape.window = FC_WINDOW_PROLATE;
    return (!other_splitting || is_splitting_free(tuner)) &&
           (!other_window || is_window_free(tuner));
}

/* From the highest order down, until they are hopeless. Returns how many it lists. */
static size_t list_orders(const fc_tuner *tuner, const fc_scheme *start,
                          fc_scheme schemes[FC_MAX_ORDER])
{
    size_t count = 0;
    double least = INFINITY;
    bool is_hopeless = false;
    for (int order = FC_MAX_ORDER; order > 0; order--) {
        if (!is_allowed(tuner, start, order) ||
            (is_hopeless && !fc_code_always_offers(tuner, order)))
            continue;
        fc_scheme *scheme = &schemes[count++];
        *scheme = *start;
        fc_scheme_set_order(tuner, order, scheme);
        const double goal = fc_scheme_goal(tuner, scheme);
        const fc_p3m_plan plan = fc_scheme_sketch(tuner, scheme, goal);
        scheme->cost = plan.cost;
        scheme->miss = plan.error / (1.01 * plan.goal); /* a plan meets its goal to 1% */
        least = fmin(least, scheme->miss <= 1 ? plan.cost : (double)INFINITY);
        is_hopeless = plan.cost > HOPELESS * least ||
                      (scheme->miss > 1 && !start->problem.given.shape.size[0]);
    }
    return count;
}

/* Lists the schemes of the first few shapes, the best in theory first, and returns how many. */
static size_t list_schemes(const fc_tuner *tuner, const fc_scheme *base, size_t shape_count,
                           fc_scheme schemes[MOST_SCHEMES])
{
    size_t listed[2 * FC_SHAPES] = {0}, count = 0;
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic)
    for (size_t kind = 0; kind < 2 * shape_count; kind++) {
        fc_scheme start = *base;
        start.problem.given.shape.diff = (fc_diff)(kind % 2);
        if (!fc_is_cancelled(cancel) && take_shapes(tuner, kind / 2, &start))
            listed[kind] = list_orders(tuner, &start, &schemes[kind * FC_MAX_ORDER]);
    }
    for (size_t kind = 0; kind < 2 * shape_count; kind++)
        for (size_t s = 0; s < listed[kind]; s++)
            schemes[count++] = schemes[kind * FC_MAX_ORDER + s];
    qsort(schemes, count, sizeof *schemes, compare_sketches);
    return count;
}

/* Keeps the cheapest few and, as theory may misjudge a splitting or a window, the cheapest of each.
 */
static size_t pick_schemes(const fc_tuner *tuner, fc_scheme *schemes, size_t count)
{
    bool has_shapes[FC_SHAPES] = {false};
    size_t picked = 0;
    for (size_t s = 0; s < count && schemes[s].miss <= OUT_OF_REACH; s++) {
        const fc_scheme *scheme = &schemes[s];
        const bool is_cheap = s < FOLLOWED_SCHEMES && scheme->cost <= HOPELESS * schemes[0].cost;
        if (is_cheap || !has_shapes[scheme->shapes] ||
            fc_code_always_offers(tuner, scheme->problem.given.shape.order)) {
            has_shapes[scheme->shapes] = true;
            schemes[picked++] = *scheme;
        }
    }
    return picked;
}

static bool has_any_scheme(const fc_tuner *tuner, fc_scheme base)
{
    for (int kind = 0; kind < 2 * FC_MAX_ORDER; kind++) {
        base.problem.given.shape.diff = (fc_diff)(kind % 2);
        if (is_allowed(tuner, &base, 1 + kind / 2))
            return true;
    }
    return false;
}

/* What all schemes start from. */
static fc_status open_base(fc_tuner *tuner, fc_scheme *base, fc_error *err)
{
    const fc_status status = fc_scheme_open(tuner, tuner->fixed, base, err);
    if (!status && !has_any_scheme(tuner, *base))
        return fc_fail(err, FC_ERR_INPUT,
                       "the order or diff that --set gives cannot be tuned for this code: see "
                       "--for in docs/tune.md");
    if (status || !tuner->code)
        return status;
    base->longest_cutoff = fc_code_longest_cutoff(tuner);
    return tuner->frames.scale > 0 ? fc_code_shortest_cutoff(tuner, &base->shortest_cutoff, err)
                                   : FC_OK;
}

/* Measures the best setting with a modest mesh, and with `records` adds its result. */
static fc_status measure_modest_mesh(fc_tuner *tuner, fc_scheme base, bool records, fc_error *err)
{
    fc_scheme schemes[MOST_SCHEMES], *pilot = schemes;
    base.problem.most_nodes =
        fmax(FEWEST_PILOT_NODES, PILOT_NODES_PER_PARTICLE * (double)tuner->system->count);
    if (list_schemes(tuner, &base, 1, schemes) == 0)
        return fc_check_cancelled(err);
    const fc_p3m_plan plan = fc_scheme_plan(tuner, pilot, fc_scheme_goal(tuner, pilot), 1);
    if (!isfinite(plan.cost) || !plan.holds_band)
        return FC_OK;
    fc_auto_settings method = fc_scheme_settings(tuner, &plan);
    fc_measured measured = {0};
    const fc_status status = fc_scheme_measure(tuner, pilot, &plan, method, &measured, err);
    return status || !records ? status
                              : fc_scheme_record(tuner, pilot, &plan, method, measured, err);
}

/* The other shapes start from what was measured of the first. */
static void share_factors(fc_p3m_tuning *own)
{
    const fc_error_parts first = own->factors[0];
    const double mean = sqrt(first.splitting * first.mesh);
    own->factors[1] = first;
    own->factors[2] = own->factors[3] = (fc_error_parts){mean, mean};
}

static fc_status walk_cutoff(fc_tuner *tuner, const fc_scheme *start, fc_error *err)
{
    const fc_result *best = start->result;
    const double first =
        fc_setting((fc_settings){&fc_p3m_algorithm, best->method}, &fc_param_cutoff);
    for (int direction = -1; direction <= 1 && best == start->result; direction += 2)
        for (int step = 1; step <= MOST_STEPS; step++) {
            fc_scheme next = *start;
            next.problem.given.cutoff = fc_rounded(first * pow(CUTOFF_STEP, direction * step), 3);
            next.too_few_nodes = 0;
            next.result = NULL;
            const fc_status status = fc_scheme_follow(tuner, &next, err);
            if (status)
                return status;
            if (!fc_tuner_prefers(next.result, best))
                break;
            best = next.result;
        }
    return FC_OK;
}

static fc_status follow_schemes(fc_tuner *tuner, const fc_scheme *base, fc_error *err)
{
    fc_scheme schemes[MOST_SCHEMES];
    const size_t count =
        pick_schemes(tuner, schemes, list_schemes(tuner, base, FC_SHAPES, schemes));
    if (count == 0 && tuner->tried_count == 0) {
        if (base->problem.given.cutoff > 0 && !base->problem.given.shape.size[0])
            tuner->obstacle = "at this cutoff, on any mesh that fits the limits";
        return measure_modest_mesh(tuner, *base, true, err);
    }
    fc_status status = FC_OK;
    for (size_t s = 0; s < count && !status; s++)
        status = fc_scheme_follow(tuner, &schemes[s], err);
    if (tuner->code || base->problem.given.cutoff > 0 || base->problem.given.alpha > 0)
        return status;
    qsort(schemes, count, sizeof *schemes, compare_results);
    for (size_t s = 0; s < count && s < WALKED_SCHEMES && !status; s++)
        if (schemes[s].result)
            status = walk_cutoff(tuner, &schemes[s], err);
    return status;
}

/* The padding that it chooses rests on a guess of the force, so that is left open again. */
fc_status fc_measure_pilot(fc_tuner *tuner, fc_error *err)
{
    const bool is_open = fc_has_auto_slab(tuner->fixed);
    fc_scheme base;
    fc_status status = open_base(tuner, &base, err);
    if (!status)
        status = measure_modest_mesh(tuner, base, false, err);
    if (is_open)
        fc_set_json(tuner->fixed, &fc_param_slab, json_string("auto"));
    return status;
}

fc_status fc_search_p3m(fc_tuner *tuner, fc_error *err)
{
    fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    fc_scheme base;
    fc_status status = open_base(tuner, &base, err);
    if (!status && base.problem.given.slab > 0)
        status = fc_tuner_measure_padding(tuner, err);
    if (status)
        return status;
    if (own->slab_error < tuner->allowance) {
        share_factors(own);
        return follow_schemes(tuner, &base, err);
    }
    /* No mesh makes up for too little padding, so one setting is enough to show the failure. */
    if (tuner->tried_count > 0)
        return FC_OK;
    tuner->obstacle = "with so little padding; --slab auto finds enough";
    return measure_modest_mesh(tuner, base, true, err);
}
