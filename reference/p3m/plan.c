/* For each order, meshes are tried from coarse to fine. Each gets the alpha and the cutoff that
 * suit it best, until the mesh alone costs more than the best plan so far. */
#include "reference/p3m/plan.h"

#include <math.h>

#include "core/box.h"
#include "core/vec3.h"
#include "reference/mesh/fft.h"
#include "reference/p3m/estimate.h"
#include "reference/p3m/mesh_error.h"
#include "reference/search.h"

/* Only the ratios within one machine's costs matter. */
typedef struct costs {
    double neighbour, image; /* of a charge within the cutoff, and of the cell that is searched */
    double window_node[2];   /* by fc_diff, for spreading and gathering together */
    double transform;        /* for each node and each factor of 2 in their number */
} costs;

/* Rough nanoseconds on one core, and picoseconds on an H100 in single precision. */
static const costs CPU_COSTS = {8, 20, {[FC_DIFF_IK] = 2.8, [FC_DIFF_AD] = 2.8}, 0.6};
static const costs GPU_COSTS = {1.6, 20, {[FC_DIFF_IK] = 1.1, [FC_DIFF_AD] = 0.65}, 0.55};

/* The estimates hold for alpha cutoff above the first and alpha h below the second of these. */
static const double LEAST_SCREENING = 1.6, COARSEST_MESH = 1.5;

/* The mesh's part of the error when alpha is free; the cutoff gets the rest, in quadrature. */
static const double MESH_SHARE = 0.8;

/* An error that is this share of another, unavoidable one is not worth lowering. */
static const double UNNOTICED = 0.1;

enum { SMALLEST_SIDE = 4 };

typedef struct search {
    const fc_p3m_problem *problem;
    const costs *cost;
    fc_lattice reduced;
    double longest_edge;
    double goal;
    double alpha_h; /* of the last mesh: a good start for the next */
} search;

static double mesh_error(const search *s, fc_coulomb_params params, double alpha)
{
    params.alpha = alpha;
    return fc_p3m_mesh_error(&params, &s->problem->charges).errors.force;
}

static double real_error(const search *s, double alpha, double cutoff)
{
    return fc_cutoff_force_error(&s->problem->charges, alpha, cutoff);
}

/* The product alpha cutoff at which the real part's error is just below `error`. */
static double screening_for(const search *s, double cutoff, double error)
{
    const double exponent = log(real_error(s, 0, cutoff) / (0.99 * error));
    return sqrt(fmax(exponent, LEAST_SCREENING * LEAST_SCREENING));
}

/* The screening depends only weakly on the cutoff, so a few rounds settle it. */
static double cutoff_for(const search *s, double alpha, double error)
{
    double cutoff = 3 / alpha;
    for (int round = 0; round < 5; round++)
        cutoff = screening_for(s, cutoff, error) / alpha;
    return cutoff;
}

/* Secant steps on log error against log alpha, whose slope is about the order. */
static double alpha_for_mesh(search *s, const fc_coulomb_params *params)
{
    const double spacing = fc_coarsest_spacing(params);
    const double highest = log(COARSEST_MESH / spacing), lowest = log(0.5 / s->longest_edge);
    double x = log(s->alpha_h / spacing), slope = params->shape.order + 0.5;
    double miss = log(mesh_error(s, *params, exp(x)) / (MESH_SHARE * s->goal));
    for (int round = 0; round < 12 && fabs(miss) > 0.05; round++) {
        const double step = fmin(fmax(-miss / slope, -1), 1);
        const double next = fmin(fmax(x + step, lowest), highest);
        if (next == x)
            break;
        const double next_miss = log(mesh_error(s, *params, exp(next)) / (MESH_SHARE * s->goal));
        slope = fmax((next_miss - miss) / (next - x), 1);
        x = next;
        miss = next_miss;
    }
    s->alpha_h = exp(x) * spacing;
    return exp(x);
}

typedef struct fixed_sizes {
    const search *s;
    const fc_coulomb_params *params;
} fixed_sizes;

static double total_error(double alpha, void *context)
{
    const fixed_sizes *f = context;
    return hypot(mesh_error(f->s, *f->params, alpha), real_error(f->s, alpha, f->params->cutoff));
}

static double alpha_for(search *s, const fc_coulomb_params *params)
{
    if (params->cutoff == 0)
        return alpha_for_mesh(s, params);
    /* Past alpha cutoff = 6.5 only rounding is left. */
    const fc_bracket range = {0.5 / params->cutoff, 6.5 / params->cutoff};
    if (s->problem->given.shape.size[0])
        return fc_minimize(total_error, &(fixed_sizes){s, params}, range, 0, 1e-3).x;
    return screening_for(s, params->cutoff, s->goal * M_SQRT1_2) / params->cutoff;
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
    if (both)
        params.alpha = alpha_for(s, &params);
    const double mesh = params.has_reciprocal || both ? mesh_error(s, params, params.alpha) : 0;
    double real = 0, cost = mesh_cost(s, &params.shape);
    if (params.has_real || both) {
        const double left = mesh < s->goal ? sqrt(s->goal * s->goal - mesh * mesh) : 0;
        if (params.cutoff == 0)
            params.cutoff = cutoff_for(s, params.alpha, fmax(left, UNNOTICED * mesh));
        real = real_error(s, params.alpha, params.cutoff);
        cost += real_cost(s, params.cutoff);
    }
    return (fc_p3m_plan){params, hypot(mesh, real), cost};
}

static void keep_better(const search *s, fc_p3m_plan candidate, fc_p3m_plan *best)
{
    const bool both_meet_goal = candidate.error <= s->goal && best->error <= s->goal;
    if (both_meet_goal ? candidate.cost < best->cost : candidate.error < best->error)
        *best = candidate;
}

/* The GPU's fastest transforms need an even side. */
static int allowed_side(const fc_p3m_problem *problem, double least)
{
    const double factor = problem->even_sides || problem->given.for_gpu ? 2 : 1;
    const double side = fmax(least, fmax(SMALLEST_SIDE, problem->least_side));
    return (int)factor * fc_fft_friendly_size((int)ceil(side / factor));
}

static void try_meshes(search *s, fc_coulomb_params params, fc_p3m_plan *best)
{
    for (int side = SMALLEST_SIDE; side <= FC_MAX_MESH_SIDE;
         side = fc_fft_friendly_size(side + 1 + side / 24)) {
        double nodes = 1;
        for (int a = 0; a < 3; a++) {
            /* An edge that is the longest but for rounding gets the same size. */
            const double least = side * fc_norm(params.box.cell[a]) / s->longest_edge - 1e-3;
            params.shape.size[a] = allowed_side(s->problem, least);
            nodes *= params.shape.size[a];
        }
        if (nodes > s->problem->most_nodes ||
            (best->error <= s->goal && mesh_cost(s, &params.shape) > best->cost))
            return;
        keep_better(s, complete(s, params), best);
    }
}

fc_p3m_plan fc_p3m_plan_for(const fc_p3m_problem *problem, double goal)
{
    const fc_coulomb_params *given = &problem->given;
    search s = {problem, given->for_gpu ? &GPU_COSTS : &CPU_COSTS, fc_lattice_reduced(&given->box),
                .goal = goal, .alpha_h = 0.5};
    for (int a = 0; a < 3; a++)
        s.longest_edge = fmax(s.longest_edge, fc_norm(given->box.cell[a]));
    if (given->has_real && given->alpha > 0 && given->cutoff > 0)
        s.goal = fmax(goal, hypot(1, UNNOTICED) * real_error(&s, given->alpha, given->cutoff));

    fc_p3m_plan best = {*given, INFINITY, INFINITY};
    const int order = given->shape.order;
    fc_coulomb_params params = *given;
    for (params.shape.order = order ? order : FC_MAX_ORDER;
         params.shape.order >= (order ? order : 2); params.shape.order--) {
        if (given->shape.size[0])
            keep_better(&s, complete(&s, params), &best);
        else
            try_meshes(&s, params, &best);
    }
    /* Report only what was asked for. */
    const fc_coulomb_params *found = &best.params;
    if (!given->has_real)
        best.error = mesh_error(&s, *found, found->alpha);
    if (!given->has_reciprocal)
        best.error = real_error(&s, found->alpha, found->cutoff);
    return best;
}
