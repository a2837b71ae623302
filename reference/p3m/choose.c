#include "reference/p3m/choose.h"

#include <math.h>
#include <string.h>

#include "core/status.h"
#include "reference/p3m/gauge.h"
#include "reference/p3m/plan.h"
#include "reference/p3m/structure.h"

/* Without `accuracy`. */
enum { DEFAULT_ORDER = 5 };
static const double DEFAULT_AIM = 1e-5;

/* Shares of `accuracy`. A measured error between LOOSE_ENOUGH and SAFE ends the search. The margin
 * above SAFE is for the noise of a sample, ours and the judge's, and for single precision. */
static const double AIM = 0.65, SAFE = 0.8, LOOSE_ENOUGH = 0.4;

/* Forces can be right by symmetry while the energy is not, so theory may not be overruled by more.
 */
static const double MOST_OPTIMISM = 5;

enum { MOST_ROUNDS = 8 };

/* A free mesh has at most this many nodes for each particle, or the floor if that is more. */
static const double NODES_PER_PARTICLE = 64, NODES_FOR_ACCURACY = 1 << 24,
                    NODES_BY_DEFAULT = 1 << 21;

static bool is_complete(const fc_coulomb_params *params)
{
    return params->alpha > 0 && (!params->has_real || params->cutoff > 0) &&
           (!params->has_reciprocal || (params->shape.size[0] && params->shape.order));
}

static void write_plan(const fc_p3m_plan *plan, fc_params *chosen)
{
    const fc_coulomb_params *params = &plan->params;
    const int *size = params->shape.size;
    fc_params_set(chosen, "alpha", params->alpha);
    if (params->has_real)
        fc_params_set(chosen, "cutoff", params->cutoff);
    if (params->has_reciprocal && !fc_params_find(chosen, "mesh"))
        fc_params_set3(chosen, "mesh", size[0], size[1], size[2]);
    if (params->has_reciprocal)
        fc_params_set(chosen, "order", params->shape.order);
}

static bool is_same_plan(const fc_p3m_plan *a, const fc_p3m_plan *b)
{
    return a->params.alpha == b->params.alpha && a->params.cutoff == b->params.cutoff &&
           fc_mesh_shape_equal(&a->params.shape, &b->params.shape);
}

/* Plans, measures, and corrects the goal by how far theory was off. Keeps the cheapest plan that
 * was safe or, failing that, the most accurate. */
static fc_status tune(const fc_p3m_problem *problem, const fc_gauge *gauge, double goal,
                      fc_params *chosen, fc_error *err)
{
    const double accuracy = problem->given.accuracy, safe = SAFE * accuracy;
    fc_p3m_plan best = {0}, last = {0};
    double best_error = INFINITY;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const fc_p3m_plan plan = fc_p3m_plan_for(problem, goal);
        if (is_same_plan(&plan, &last))
            break;
        last = plan;
        fc_params params = *chosen;
        fc_reading reading;
        write_plan(&plan, &params);
        const fc_status status = fc_gauge_read(gauge, &params, &reading, err);
        if (status)
            return status;

        const double error = reading.error / reading.scale;
        if (error <= safe && best_error <= safe ? plan.cost < best.cost : error < best_error) {
            best = plan;
            best_error = error;
        }
        const double loosest = (reading.vanishing ? 1 : MOST_OPTIMISM) * accuracy * reading.scale;
        const double next = fmin(plan.error * AIM * accuracy / error, loosest);
        if (error <= safe && (error >= LOOSE_ENOUGH * accuracy || next <= goal))
            break;
        goal = next;
    }
    if (!(best_error <= accuracy))
        return fc_fail(err, FC_ERR_INPUT,
                       "accuracy %g is out of reach with the given parameters: the best is %.2g; "
                       "leave more of them out",
                       accuracy, best_error);
    write_plan(&best, chosen);
    return FC_OK;
}

/* With `accuracy`, a value that belongs to the other part must not stand in the way. */
static void frame_problem(fc_p3m_problem *problem)
{
    fc_coulomb_params *given = &problem->given;
    const bool measured = given->accuracy > 0;
    problem->most_nodes = fmin(fmax(measured ? NODES_FOR_ACCURACY : NODES_BY_DEFAULT,
                                    NODES_PER_PARTICLE * problem->charges.count),
                               FC_MAX_MESH_NODES);
    if (!measured && given->shape.order == 0)
        given->shape.order = DEFAULT_ORDER;
    if (measured && !given->has_real)
        given->cutoff = 0;
    if (measured && !given->has_reciprocal) {
        memset(given->shape.size, 0, sizeof given->shape.size);
        given->shape.order = 0;
    }
}

fc_status fc_p3m_choose(const fc_setup *setup, const fc_input *in, fc_params *chosen, fc_error *err)
{
    fc_p3m_problem problem = {.crowding = 1};
    fc_status status = fc_coulomb_params_read(setup, &problem.given, err);
    if (status || is_complete(&problem.given))
        return status;
    fc_charge_summary charges;
    fc_crowding crowding = {.factor = 1};
    status = fc_charges_summarise(setup, in, &charges, err);
    if (!status && charges.sum_q2 > 0)
        status = fc_measure_crowding(&setup->box, in, &charges, 2 * fc_charge_spacing(&charges),
                                     &crowding, err);
    if (status)
        return status;
    problem.charges = fc_charges_or_unit(charges);
    problem.crowding = fmax(crowding.factor, 1);
    frame_problem(&problem);

    /* Crowding raises the forces as it does the errors, so it drops out of the first guess. */
    const double accuracy = problem.given.accuracy;
    const double goal = (accuracy > 0 ? accuracy : DEFAULT_AIM) * fc_force_scale(&problem.charges);
    if (accuracy == 0 || charges.sum_q2 == 0) {
        const fc_p3m_plan plan = fc_p3m_plan_for(&problem, goal);
        write_plan(&plan, chosen);
        return FC_OK;
    }
    fc_gauge gauge;
    status = fc_gauge_open(&gauge, setup, in, &charges, err);
    if (!status)
        status = tune(&problem, &gauge, goal, chosen, err);
    fc_gauge_close(&gauge);
    return status;
}
