/* Plans P3M by theory and, with `accuracy`, corrects the plan by measuring. See docs/estimates.md.
 */
#include <math.h>
#include <string.h>

#include "core/status.h"
#include "reference/coulomb/slab.h"
#include "reference/p3m/measure.h"
#include "reference/p3m/plan.h"
#include "reference/p3m/structure.h"
#include "reference/search.h"
#include "reference/splittings/splitting.h"

/* The order and the relative error that are used without `accuracy`. */
enum { DEFAULT_ORDER = 5 };
static const double DEFAULT_AIM = 1e-5;

/* The share of `accuracy` that a plan may use. The rest covers single precision and the noise of
 * sampling, here and in the runner. */
#define SAFE 0.8

/* Symmetry can make the measured forces right while the energy is wrong. So however small the
 * measured error is, the estimated one may be at most this many times `accuracy`. */
static const double MOST_OPTIMISM = 5;

/* While a given slab padding may be the cause of the error, the goal falls by only CAUTIOUS_STEP a
 * round. If the error then stays above STALLED times its size, the padding is the cause. */
static const double CAUTIOUS_STEP = 4, STALLED = 0.9;

/* A free mesh has at most this many nodes for each particle, or the floor if that is more. */
static const double NODES_PER_PARTICLE = 64, NODES_FOR_ACCURACY = 1 << 24,
                    NODES_BY_DEFAULT = 1 << 21;

typedef struct request {
    const fc_setup *setup;
    fc_p3m_problem problem;
    bool chooses_slab;
    fc_slab slab; /* measured only if there is one */

    /* The state of the search for `accuracy`. */
    fc_p3m_reference reference;
    fc_params *chosen;
    fc_p3m_plan now, before, best;
    bool stalled;
} request;

static bool is_complete(const fc_coulomb_params *params)
{
    return !params->slab_is_free && params->alpha > 0 &&
           (!params->has_real || params->cutoff > 0) &&
           (!params->has_reciprocal || (params->shape.size[0] && params->shape.order &&
                                        !fc_lacks_window_bandwidth(&params->shape)));
}

static void write_plan(const fc_p3m_plan *plan, fc_params *chosen)
{
    const fc_coulomb_params *params = &plan->params;
    const int *size = params->shape.size;
    if (params->bandwidth > 0)
        fc_params_set(chosen, "bandwidth", params->bandwidth);
    else
        fc_params_set(chosen, "alpha", params->alpha);
    if (params->slab > 0)
        fc_params_set(chosen, "slab", params->slab);
    if (fc_needs_cutoff(params))
        fc_params_set(chosen, "cutoff", params->cutoff);
    if (params->has_reciprocal && !fc_params_find(chosen, "mesh"))
        fc_params_set3(chosen, "mesh", size[0], size[1], size[2]);
    if (params->has_reciprocal)
        fc_params_set(chosen, "order", params->shape.order);
    if (params->has_reciprocal && params->shape.window_bandwidth > 0)
        fc_params_set(chosen, "window_bandwidth", params->shape.window_bandwidth);
}

static bool is_same_plan(const fc_p3m_plan *a, const fc_p3m_plan *b)
{
    return a->params.alpha == b->params.alpha && a->params.cutoff == b->params.cutoff &&
           a->params.slab == b->params.slab &&
           fc_mesh_shape_equal(&a->params.shape, &b->params.shape);
}

/* Limits the mesh. With `accuracy`, frees the values given for a part that is not asked for. */
static void frame_problem(fc_p3m_problem *problem)
{
    fc_coulomb_params *given = &problem->given;
    const bool measured = given->accuracy > 0;
    problem->most_nodes = fmin(fmax(measured ? NODES_FOR_ACCURACY : NODES_BY_DEFAULT,
                                    NODES_PER_PARTICLE * problem->charges.count),
                               FC_MAX_MESH_NODES);
    if (!measured && given->shape.order == 0)
        given->shape.order = DEFAULT_ORDER;
    if (measured && !fc_needs_cutoff(given))
        given->cutoff = 0;
    if (measured && !given->has_reciprocal) {
        memset(given->shape.size, 0, sizeof given->shape.size);
        given->shape.order = 0;
    }
}

/* If the padding is free, takes the least whose error is a small share of `allowed`. */
static fc_status pad(request *r, double allowed, fc_error *err)
{
    fc_coulomb_params *given = &r->problem.given;
    fc_status status = FC_OK;
    if (r->chooses_slab)
        status = fc_coulomb_params_pad(
            r->setup, fc_slab_least_factor(&r->slab, given, FC_PADDING_SHARE * allowed), given,
            err);
    frame_problem(&r->problem);
    return status;
}

static bool may_be_padding(const request *r, double error)
{
    const double factor = r->problem.given.slab;
    return factor > 0 && !r->chooses_slab && fc_slab_errors(&r->slab, factor).force > error / 2;
}

static fc_status out_of_reach(const fc_coulomb_params *given, double best_error, bool by_padding,
                              fc_error *err)
{
    if (by_padding)
        return fc_fail(err, FC_ERR_INPUT,
                       "accuracy %g is out of reach with slab %g, whose padding alone leaves an "
                       "error of %.2g: give a larger factor, or auto",
                       given->accuracy, given->slab, best_error);
    return fc_fail(err, FC_ERR_INPUT,
                   "accuracy %g is out of reach with the given parameters: the best is %.2g; "
                   "leave more of them out",
                   given->accuracy, best_error);
}

static fc_status plan(void *context, fc_attempt *attempt, fc_error *err)
{
    (void)err;
    request *r = context;
    r->before = r->now;
    r->now = fc_p3m_plan_for(&r->problem, attempt->aim);
    attempt->exists = !is_same_plan(&r->now, &r->before);
    attempt->expected = r->now.error;
    attempt->cost = r->now.cost;
    return FC_OK;
}

static fc_status measure(void *context, fc_attempt *attempt, const fc_attempt *best, fc_error *err)
{
    request *r = context;
    fc_params params = *r->chosen;
    fc_p3m_measurement measured;
    write_plan(&r->now, &params);
    const fc_status status = fc_p3m_measure(&r->reference, &params, &measured, err);
    if (status)
        return status;
    /* On a perfect lattice the errors cancel like the forces, so the estimate counts too. */
    const double allowed = r->problem.given.accuracy * measured.scale;
    attempt->used = fmax(measured.error, measured.vanishing ? r->now.error : 0) / allowed;
    attempt->loosest = MOST_OPTIMISM * allowed;
    if (attempt->used > SAFE && may_be_padding(r, measured.error)) {
        attempt->next_aim = r->now.error / CAUTIOUS_STEP;
        attempt->is_last =
            r->now.error < r->before.error / 2 && attempt->used > STALLED * best->used;
    }
    r->stalled = attempt->is_last;
    return pad(r, allowed, err);
}

static void keep(void *context)
{
    request *r = context;
    r->best = r->now;
}

/* The reference's Ewald sums choose their own padding, so that they give the true slab's forces. */
static fc_status measure_and_tune(request *r, const fc_input *in, double goal, fc_error *err)
{
    static const fc_refinement loop = {.target = 0.65,
                                       .safe = SAFE,
                                       .loose_enough = 0.4,
                                       .most_rounds = 8,
                                       .plan = plan,
                                       .measure = measure,
                                       .keep = keep};
    const fc_coulomb_params *given = &r->problem.given;
    fc_params params = *r->setup->params;
    fc_setup setup = *r->setup;
    setup.params = &params;
    if (given->slab > 0)
        fc_params_set_text(&params, "slab", "auto");
    fc_attempt best = {0};
    fc_status status = fc_p3m_reference_open(&r->reference, &setup, in, &r->problem.charges, err);
    if (!status)
        status = fc_refine(&loop, r, goal, &best, err);
    fc_p3m_reference_close(&r->reference);
    if (status || !(best.used <= 1))
        return status ? status : out_of_reach(given, best.used * given->accuracy, r->stalled, err);
    write_plan(&r->best, r->chosen);
    return FC_OK;
}

fc_status fc_p3m_choose(const fc_setup *setup, const fc_input *in, fc_params *chosen, fc_error *err)
{
    request r = {.setup = setup, .chosen = chosen};
    fc_p3m_problem *problem = &r.problem;
    fc_status status = fc_coulomb_params_read(setup, &problem->given, err);
    if (status || (status = fc_slab_check_fit(&problem->given, in, err)) ||
        is_complete(&problem->given))
        return status;
    fc_charge_summary charges;
    fc_crowding crowding = {.factor = 1};
    status = fc_charges_summarise(setup, in, &charges, err);
    if (!status && charges.sum_q2 > 0)
        status = fc_measure_crowding(&setup->box, in, &charges, 2 * fc_charge_spacing(&charges),
                                     &crowding, err);
    if (status)
        return status;
    problem->charges = fc_charges_or_unit(charges);
    problem->crowding = fmax(crowding.factor, 1);
    r.chooses_slab = problem->given.slab_is_free;
    if (problem->given.slab > 0)
        fc_slab_measure(&r.slab, &setup->box, in, &charges);

    /* Crowding raises the forces as it does the errors, so it drops out of the first guess. */
    const double accuracy = problem->given.accuracy;
    const double goal = (accuracy > 0 ? accuracy : DEFAULT_AIM) * fc_force_scale(&problem->charges);
    if ((status = pad(&r, goal, err)))
        return status;
    if (accuracy > 0 && charges.sum_q2 > 0)
        return measure_and_tune(&r, in, goal, err);
    r.best = fc_p3m_plan_for(problem, goal);
    write_plan(&r.best, chosen);
    return FC_OK;
}
