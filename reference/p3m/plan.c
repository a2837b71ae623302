/* For each order, meshes are tried from coarse to fine. Each gets the alpha and the cutoff that
 * suit it best, until the cost is well past its least. A bandwidth follows from
 * these two: see fc_coulomb_params_screen. */
#include "reference/p3m/plan.h"

#include <math.h>

#include "core/box.h"
#include "core/cancel.h"
#include "core/vec3.h"
#include "reference/mesh/fft.h"
#include "reference/p3m/estimate.h"
#include "reference/p3m/mesh_error.h"
#include "reference/search.h"

/* Rough nanoseconds on one core, and picoseconds on an H100 in single precision. */
static const fc_p3m_costs CPU_COSTS = {8, 20, {[FC_DIFF_IK] = 2.8, [FC_DIFF_AD] = 2.8}, 0.6};
static const fc_p3m_costs GPU_COSTS = {1.6, 20, {[FC_DIFF_IK] = 1.1, [FC_DIFF_AD] = 0.65}, 0.55};

/* The estimates hold for alpha h below the first, and for an alpha cutoff that is the second above
 * the splitting's least. */
static const double COARSEST_MESH = 1.5, SCREENING_MARGIN = 0.1;

/* A band's estimate stays within 25% down to c = 1.1, which has this alpha cutoff. So
 * narrow a band is enough where a few close pairs make the rms force. */
static const double NARROWEST_SCREENING = 0.75;

/* A chosen band takes at most this share of the mesh's, so that the box can still grow. */
static const double BAND_SHARE = 0.98;

/* A prolate window's best bandwidth lies between these multiples of the order. */
static const fc_bracket WINDOW_BANDWIDTHS = {1.5, 4};

/* A bandwidth that is given without a cutoff sets the error. It is taken at this many spacings. */
static const double USUAL_SPACINGS = 2.5;

/* The mesh's part of the error when alpha is free; the splitting gets the rest, in quadrature. */
static const double MESH_SHARE = 0.8, SPLITTING_SHARE = 0.6;

/* An error that is this share of another, unavoidable one is not worth lowering. */
static const double UNNOTICED = 0.1;

/* The cost falls and then rises as the mesh gets finer, but for steps smaller than this factor. A
 * window that was fitted to the last mesh costs the next one less than that too. */
static const double ROUGHNESS = 1.15;

enum { SMALLEST_SIDE = 4 };

typedef struct search {
    const fc_p3m_problem *problem;
    const fc_p3m_costs *cost;
    fc_error_parts factors;
    const fc_splitting_type *splitting;
    fc_lattice reduced;
    double longest_edge;
    double goal;
    /* Those of the last mesh: a good start for the next. */
    double alpha_h, window_bandwidth_per_node;
    fc_cancel_flag cancel;
} search;

/* The error of the pairs or waves that the splitting drops. */
static double splitting_error(const search *s, double alpha, double cutoff)
{
    return s->factors.splitting * s->splitting->force_error(&s->problem->charges, alpha, cutoff);
}

typedef struct screening_search {
    const search *s;
    double cutoff, error;
} screening_search;

static bool screens_enough(double screening, void *context)
{
    const screening_search *f = context;
    return splitting_error(f->s, screening / f->cutoff, f->cutoff) <= 0.99 * f->error;
}

/* The product alpha cutoff at which that error is just below `error`. */
static double screening_for(const search *s, double cutoff, double error)
{
    if (s->problem->given.bandwidth > 0)
        return fc_prolate_screening(s->problem->given.bandwidth);
    const double least = s->splitting->is_band_limited
                             ? NARROWEST_SCREENING
                             : s->splitting->least_screening + SCREENING_MARGIN;
    const fc_bracket range = {least, s->splitting->most_screening};
    return fc_bisect(screens_enough, &(screening_search){s, cutoff, error}, range, 20, 0).high;
}

/* The screening depends only weakly on the cutoff, so a few rounds settle it. */
static double cutoff_for(const search *s, double alpha, double error)
{
    double cutoff = 3 / alpha;
    for (int round = 0; round < 8; round++)
        cutoff = screening_for(s, cutoff, error) / alpha;
    return cutoff;
}

/* A given bandwidth is kept to the last digit. */
static void screen(const search *s, fc_coulomb_params *params, double alpha, double cutoff)
{
    fc_coulomb_params_screen(params, alpha, cutoff);
    if (s->problem->given.bandwidth > 0)
        params->bandwidth = s->problem->given.bandwidth;
}

/* A free cutoff gets its share of the goal. Only a band-limited splitting's mesh depends on it. */
static void set_alpha(const search *s, fc_coulomb_params *params, double alpha)
{
    const double given = s->problem->given.cutoff;
    screen(s, params, alpha, given > 0 ? given : cutoff_for(s, alpha, SPLITTING_SHARE * s->goal));
}

static double mesh_error(const search *s, const fc_coulomb_params *params)
{
    return s->factors.mesh * fc_p3m_mesh_force_error(params, &s->problem->charges);
}

static double mesh_error_at(const search *s, fc_coulomb_params params, double alpha)
{
    set_alpha(s, &params, alpha);
    return mesh_error(s, &params);
}

/* A mesh and an order, whose other parameters are sought. */
typedef struct candidate {
    const search *s;
    fc_coulomb_params params;
} candidate;

static bool overfills_mesh(double alpha, void *context)
{
    candidate *c = context;
    set_alpha(c->s, &c->params, alpha);
    return c->params.bandwidth > BAND_SHARE * fc_widest_band(&c->params) * c->params.cutoff;
}

/* The part of the range in which the mesh holds the band. */
static fc_bracket held_alphas(const search *s, const fc_coulomb_params *params, fc_bracket range)
{
    if (s->splitting->is_band_limited)
        range.high = fc_bisect(overfills_mesh, &(candidate){s, *params}, range, 30, 1e-3).low;
    return range;
}

/* Secant steps on log error against log alpha, whose slope is about the order. */
static double alpha_for_mesh(search *s, const fc_coulomb_params *params)
{
    const double spacing = fc_coarsest_spacing(params), aim = MESH_SHARE * s->goal;
    const fc_bracket range =
        held_alphas(s, params, (fc_bracket){0.5 / s->longest_edge, COARSEST_MESH / spacing});
    const double highest = log(range.high), lowest = log(range.low);
    double x = fmin(log(s->alpha_h / spacing), highest), slope = params->shape.order + 0.5;
    double miss = log(mesh_error_at(s, *params, exp(x)) / aim);
    for (int round = 0; round < 12 && fabs(miss) > 0.05; round++) {
        const double step = fmin(fmax(-miss / slope, -1), 1);
        const double next = fmin(fmax(x + step, lowest), highest);
        if (next == x)
            break;
        const double next_miss = log(mesh_error_at(s, *params, exp(next)) / aim);
        slope = fmax((next_miss - miss) / (next - x), 1);
        x = next;
        miss = next_miss;
    }
    s->alpha_h = exp(x) * spacing;
    return exp(x);
}

static double total_error(double alpha, void *context)
{
    const candidate *c = context;
    return hypot(mesh_error_at(c->s, c->params, alpha),
                 splitting_error(c->s, alpha, c->params.cutoff));
}

static double alpha_for(search *s, const fc_coulomb_params *params)
{
    const double cutoff = s->problem->given.cutoff;
    if (cutoff == 0)
        return alpha_for_mesh(s, params);
    if (!s->problem->given.shape.size[0])
        return screening_for(s, cutoff, s->goal * M_SQRT1_2) / cutoff;
    const fc_bracket range = {s->splitting->least_screening / (1.8 * cutoff),
                              s->splitting->most_screening / cutoff};
    return fc_minimize(total_error, &(candidate){s, *params}, held_alphas(s, params, range), 0,
                       1e-3)
        .x;
}

static double error_with_window(double window_bandwidth, void *context)
{
    candidate *c = context;
    c->params.shape.window_bandwidth = window_bandwidth;
    return mesh_error(c->s, &c->params);
}

static void fit_window(search *s, fc_coulomb_params *params)
{
    const int order = params->shape.order;
    const fc_bracket range = {WINDOW_BANDWIDTHS.low * order, WINDOW_BANDWIDTHS.high * order};
    params->shape.window_bandwidth =
        fc_minimize(error_with_window, &(candidate){s, *params}, range, 0, 0.02).x;
    s->window_bandwidth_per_node = params->shape.window_bandwidth / order;
}

/* The best window depends on alpha, and alpha on the window, but both weakly. */
static void fit_alpha_and_window(search *s, fc_coulomb_params *params)
{
    const bool alpha_is_free = params->alpha == 0;
    if (fc_lacks_window_bandwidth(&params->shape)) {
        params->shape.window_bandwidth = s->window_bandwidth_per_node * params->shape.order;
        if (alpha_is_free)
            set_alpha(s, params, alpha_for(s, params));
        fit_window(s, params);
    }
    if (alpha_is_free)
        set_alpha(s, params, alpha_for(s, params));
}

/* Gives a free cutoff what the mesh leaves of the goal, and returns the mesh's error. A band
 * changes with the cutoff, and that error with it: so there is a margin, and the band never widens
 * past the mesh's. */
static double fit_cutoff(const search *s, fc_coulomb_params *params, double mesh)
{
    const bool has_band = s->splitting->is_band_limited;
    const double spent = has_band ? 1.03 * mesh : mesh;
    const double left = spent < s->goal ? sqrt(s->goal * s->goal - spent * spent) : 0;
    const double cutoff = cutoff_for(s, params->alpha, fmax(left, UNNOTICED * mesh));
    screen(s, params, params->alpha, cutoff);
    if (!has_band)
        return mesh;
    const double longer = fmax(cutoff, params->bandwidth / (BAND_SHARE * fc_widest_band(params)));
    screen(s, params, params->alpha * cutoff / longer, longer);
    return mesh_error(s, params);
}

static double mesh_cost(const search *s, const fc_mesh_shape *shape)
{
    const double nodes = (double)fc_mesh_nodes(shape);
    const double transforms = shape->diff == FC_DIFF_IK ? 4 : 2;
    return s->cost->window_node[shape->diff] * pow(shape->order, 3) * s->problem->charges.charged +
           s->cost->transform * transforms * nodes * log2(nodes);
}

static double real_cost(const search *s, double cutoff)
{
    const fc_charge_summary *charges = &s->problem->charges;
    const double sphere = fc_images_within(charges, cutoff);
    /* However crowded a cluster, it holds no more than all the charges. */
    const double share = fmin(s->problem->crowding * sphere, 1 + sphere);
    double images = 1;
    for (int a = 0; a < 3; a++)
        images *= 2 * cutoff / s->reduced.width[a] + 1;
    return charges->charged *
           (s->cost->neighbour * share * charges->charged + s->cost->image * images);
}

/* Completes parameters that have their mesh and order. A free alpha balances both parts, even if
 * only one is asked for. */
static fc_p3m_plan complete(search *s, fc_coulomb_params params)
{
    const bool both = params.alpha == 0;
    fit_alpha_and_window(s, &params);
    double mesh = params.has_reciprocal || both ? mesh_error(s, &params) : 0;
    double dropped = 0, cost = mesh_cost(s, &params.shape);
    if (fc_needs_cutoff(&params) || both) {
        if (s->problem->given.cutoff == 0)
            mesh = fit_cutoff(s, &params, mesh);
        dropped = splitting_error(s, params.alpha, params.cutoff);
        cost += real_cost(s, params.cutoff);
    }
    /* A mesh that cannot hold the band ranks after all that can. */
    const double excess = params.bandwidth / (fc_widest_band(&params) * params.cutoff);
    const bool holds_band = !(params.has_reciprocal && excess > 1 + FC_BAND_ROUNDING);
    return (fc_p3m_plan){params,
                         holds_band ? hypot(mesh, dropped) : 1e100 * excess,
                         {dropped, mesh},
                         cost,
                         .holds_band = holds_band};
}

static void keep_better(const search *s, fc_p3m_plan plan, fc_p3m_plan *best)
{
    const bool both_meet_goal = plan.error <= s->goal && best->error <= s->goal;
    if (both_meet_goal ? plan.cost < best->cost : plan.error < best->error)
        *best = plan;
}

/* The GPU's fastest transforms need an even side. A factor of 11 or 13 pays only beside a 4. */
int fc_p3m_allowed_side(const fc_p3m_problem *problem, double least)
{
    const int factor = problem->even_sides || problem->given.for_gpu ? 2 : 1;
    const int prime = problem->largest_prime ? problem->largest_prime : FC_FFT_FRIENDLY_PRIME;
    const double side = fmax(least, fmax(SMALLEST_SIDE, problem->least_side));
    return (int)fmin(factor * fc_smooth_size((int)ceil(side / factor), prime < 7 ? prime : 7),
                     4 * fc_smooth_size((int)ceil(side / 4), prime));
}

static bool is_far_dearer(const search *s, const fc_p3m_plan *plan, const fc_p3m_plan *other)
{
    return plan->error <= s->goal && other->error <= s->goal &&
           plan->cost > ROUGHNESS * other->cost;
}

/* Fitting a window takes most of the time, so a mesh must first come near the best without it. */
static fc_p3m_plan plan_on_mesh(search *s, fc_coulomb_params params, const fc_p3m_plan *best)
{
    if (!fc_lacks_window_bandwidth(&params.shape))
        return complete(s, params);
    fc_coulomb_params with_last_window = params;
    with_last_window.shape.window_bandwidth = s->window_bandwidth_per_node * params.shape.order;
    const fc_p3m_plan plan = complete(s, with_last_window);
    return is_far_dearer(s, &plan, best) ? plan : complete(s, params);
}

static void try_meshes(search *s, fc_coulomb_params params, fc_p3m_plan *best)
{
    fc_p3m_plan best_of_order = {.error = INFINITY};
    for (int side = SMALLEST_SIDE; side <= FC_MAX_MESH_SIDE;
         side = fc_fft_friendly_size(side + 1 + side / 24)) {
        double nodes = 1;
        for (int a = 0; a < 3; a++) {
            /* An edge that is the longest but for rounding gets the same size. */
            const double least = side * fc_norm(params.box.cell[a]) / s->longest_edge - 1e-3;
            params.shape.size[a] = fc_p3m_allowed_side(s->problem, least);
            nodes *= params.shape.size[a];
        }
        if (nodes > s->problem->most_nodes ||
            (best->error <= s->goal && mesh_cost(s, &params.shape) > best->cost))
            return;
        /* Even a cancelled search gives a valid plan, since its caller may look at it. */
        if (isfinite(best->error) && fc_is_cancelled(s->cancel))
            return;
        const fc_p3m_plan plan = plan_on_mesh(s, params, best);
        keep_better(s, plan, best);
        keep_better(s, plan, &best_of_order);
        if (is_far_dearer(s, &plan, &best_of_order))
            return;
    }
}

static void try_order(search *s, int order, fc_p3m_plan *best)
{
    fc_coulomb_params params = s->problem->given;
    params.shape.order = order;
    if (params.shape.size[0])
        keep_better(s, complete(s, params), best);
    else
        try_meshes(s, params, best);
}

/* No mesh makes up for the error of a splitting that is given. */
static double least_goal(const search *s)
{
    const fc_coulomb_params *given = &s->problem->given;
    if (fc_needs_cutoff(given) && given->alpha > 0 && given->cutoff > 0)
        return hypot(1, UNNOTICED) * splitting_error(s, given->alpha, given->cutoff);
    if (given->bandwidth == 0)
        return 0;
    const double cutoff = USUAL_SPACINGS * fc_charge_spacing(&s->problem->charges);
    return splitting_error(s, fc_prolate_screening(given->bandwidth) / cutoff, cutoff) /
           SPLITTING_SHARE;
}

fc_p3m_plan fc_p3m_plan_for(const fc_p3m_problem *problem, double goal)
{
    const fc_coulomb_params *given = &problem->given;
    const fc_p3m_costs *our_costs = given->for_gpu ? &GPU_COSTS : &CPU_COSTS;
    search s = {problem,
                problem->costs.transform > 0 ? &problem->costs : our_costs,
                problem->factors.mesh > 0 ? problem->factors : (fc_error_parts){1, 1},
                fc_splitting_type_of(given),
                fc_lattice_reduced(&given->box),
                .alpha_h = 0.5,
                .window_bandwidth_per_node = 2.5,
                .cancel = fc_cancel_flag_of_call()};
    for (int a = 0; a < 3; a++)
        s.longest_edge = fmax(s.longest_edge, fc_norm(given->box.cell[a]));
    s.goal = fmax(goal, least_goal(&s));

    fc_p3m_plan best = {*given, .error = INFINITY, .cost = INFINITY};
    const int order = given->shape.order;
    const bool has_prolate =
        s.splitting->is_band_limited || given->shape.window != FC_WINDOW_BSPLINE;
    for (int next = order ? order : FC_USUAL_MAX_ORDER; next >= (order ? order : 2); next--)
        try_order(&s, next, &best);
    if (!order && (has_prolate || best.error > s.goal))
        try_order(&s, FC_MAX_ORDER, &best);

    best.goal = s.goal;

    /* Report only what was asked for. */
    const fc_coulomb_params *found = &best.params;
    if (isfinite(best.cost) && !(given->has_real && given->has_reciprocal))
        best.error =
            hypot(given->has_reciprocal ? mesh_error(&s, found) : 0,
                  fc_is_truncated(given) ? splitting_error(&s, found->alpha, found->cutoff) : 0);
    return best;
}
