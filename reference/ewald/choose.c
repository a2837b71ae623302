#include "reference/ewald/choose.h"

#include "core/solver.h"
#include "core/status.h"
#include "core/vec3.h"
#include "reference/ewald/bound.h"

static const double DEFAULT_ACCURACY = 1e-12;

/* Rough nanoseconds on one core. Only their ratios matter. */
static const double PAIR_COST = 6, IMAGE_COST = 20, SOURCE_WAVE_COST = 0.2, ROW_WAVE_COST = 0.4,
                    WAVE_COST = 60;

typedef struct problem {
    fc_coulomb_params given;
    fc_lattice reduced;
    double given_kcut;        /* infinite if the waves are ours to choose */
    double sources, rows;     /* particles that exert a force, and that feel one */
    double tail_per_accuracy; /* the sum of both tails that a relative error of 1 allows */
    double goal;              /* for that sum */
} problem;

typedef struct plan {
    double alpha, cutoff, kcut;
    double tail, cost;
} plan;

typedef fc_errors tail_function(const fc_lattice *reduced, double alpha, double cut);

/* The shortest cut, between 1 and 25 times `unit`, whose tail is within half the goal. */
static double shortest_cut(const problem *p, tail_function *tail, double alpha, double unit)
{
    double low = unit, high = 25 * unit;
    for (int step = 0; step < 14; step++) {
        const double middle = (low + high) / 2;
        if (tail(&p->reduced, alpha, middle).force <= p->goal / 2)
            high = middle;
        else
            low = middle;
    }
    return high;
}

static double cost_of(const problem *p, const plan *candidate)
{
    double images = 1, waves = M_PI / 12; /* half the sphere, in its box */
    for (int a = 0; a < 3; a++) {
        images *= 2 * candidate->cutoff / p->reduced.width[a] + 1;
        waves *= candidate->kcut * fc_norm(p->reduced.cell[a]) / M_PI + 1;
    }
    const double pairs = p->sources * 4 * M_PI / 3 * pow(candidate->cutoff, 3) / p->reduced.volume;
    return p->rows * (PAIR_COST * pairs + IMAGE_COST * images) +
           waves * (SOURCE_WAVE_COST * p->sources + ROW_WAVE_COST * p->rows + WAVE_COST);
}

/* Both parts count in the cost even if one is asked for, so that each gets the alpha of the total.
 */
static plan plan_for(const problem *p, double alpha)
{
    plan result = {.alpha = alpha, .cutoff = p->given.cutoff, .kcut = p->given_kcut};
    if (result.cutoff == 0)
        result.cutoff = shortest_cut(p, fc_real_tail, alpha, 1 / alpha);
    if (isinf(result.kcut))
        result.kcut = shortest_cut(p, fc_wave_tail, alpha, 2 * alpha);
    if (p->given.has_real || p->given.alpha == 0)
        result.tail += fc_real_tail(&p->reduced, alpha, result.cutoff).force;
    if (p->given.has_reciprocal || p->given.alpha == 0)
        result.tail += fc_wave_tail(&p->reduced, alpha, result.kcut).force;
    result.cost = cost_of(p, &result);
    return result;
}

static bool is_better(const problem *p, const plan *a, const plan *b)
{
    const bool both_meet_goal = a->tail <= p->goal && b->tail <= p->goal;
    return both_meet_goal && a->cost != b->cost ? a->cost < b->cost : a->tail < b->tail;
}

/* Scans alpha in steps of 3%, from well below to well above every scale of the problem. */
static plan best_plan(const problem *p)
{
    if (p->given.alpha > 0)
        return plan_for(p, p->given.alpha);
    const double side = cbrt(p->reduced.volume);
    const double from_cutoff = p->given.cutoff > 0 ? 1 / p->given.cutoff : 1 / side;
    const double from_kcut = isinf(p->given_kcut) ? 1 / side : p->given_kcut / 16;
    const double lowest = fmin(1 / side, fmin(from_cutoff, from_kcut)) / 4;
    const double highest = 16 * fmax(cbrt(p->sources) / side, fmax(from_cutoff, from_kcut));
    plan best = plan_for(p, lowest);
    for (int step = 1; lowest * pow(1.03, step) < highest; step++) {
        const plan candidate = plan_for(p, lowest * pow(1.03, step));
        if (is_better(p, &candidate, &best))
            best = candidate;
    }
    return best;
}

fc_status fc_ewald_choose(const fc_setup *setup, const fc_input *in, fc_params *chosen,
                          fc_error *err)
{
    problem p;
    fc_charge_summary charges;
    fc_status status = fc_coulomb_params_read(setup, &p.given, err);
    if (status)
        return status;
    p.given_kcut = fc_shortest_neglected_wave(&p.given);
    const bool needs_cutoff = p.given.has_real && p.given.cutoff == 0;
    const bool needs_kcut = p.given.has_reciprocal && isinf(p.given_kcut);
    if (p.given.alpha > 0 && !needs_cutoff && !needs_kcut)
        return FC_OK;
    status = fc_charges_summarise(setup, in, &charges, err);
    if (status)
        return status;

    charges = fc_charges_or_unit(charges);
    p.reduced = fc_lattice_reduced(&p.given.box);
    p.sources = charges.count;
    p.rows = fmax(1, (double)fc_output_rows(in));
    /* The forces are not known yet, so they are taken to be weak. */
    p.tail_per_accuracy =
        FC_WEAK_FORCES * fc_force_scale(&charges) / (charges.largest * charges.sum_abs);
    p.goal = p.tail_per_accuracy * (p.given.accuracy > 0 ? p.given.accuracy : DEFAULT_ACCURACY);
    const plan best = best_plan(&p);
    if (p.given.accuracy > 0 && best.tail > p.goal)
        return fc_fail(err, FC_ERR_INPUT,
                       "accuracy %g is out of reach with the given parameters: the best bound is "
                       "%.2g; leave more of them out",
                       p.given.accuracy, best.tail / p.tail_per_accuracy);
    fc_params_set(chosen, "alpha", best.alpha);
    if (needs_cutoff)
        fc_params_set(chosen, "cutoff", best.cutoff);
    if (needs_kcut)
        fc_params_set(chosen, "kcut", best.kcut);
    return FC_OK;
}
