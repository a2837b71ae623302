/* The cheapest Ewald parameters whose error bound meets `accuracy`. */
#include "core/params.h"
#include "core/solver.h"
#include "core/status.h"
#include "core/vec3.h"
#include "reference/coulomb/slab.h"
#include "reference/ewald/bound.h"
#include "reference/search.h"

static const double DEFAULT_ACCURACY = 1e-12;

/* A band-limited splitting has a cutoff of this many spacings, if nothing else decides it. */
static const double USUAL_SPACINGS = 3;

/* Rough nanoseconds on one core. Only their ratios matter. */
static const double PAIR_COST = 6, IMAGE_COST = 20, SOURCE_WAVE_COST = 0.2, ROW_WAVE_COST = 0.4,
                    WAVE_COST = 60;

typedef struct problem {
    fc_coulomb_params given;
    fc_lattice reduced;
    double given_kcut; /* infinite if the waves are ours to choose */
    fc_charge_summary charges;
    double rows;              /* particles that feel a force */
    double tail_per_accuracy; /* the sum of both tails that a relative error of 1 allows */
    double goal;              /* for that sum */
} problem;

typedef struct plan {
    double alpha, cutoff, kcut;
    double tail, cost;
} plan;

typedef fc_errors tail_function(const fc_lattice *reduced, const fc_splitting *splitting,
                                double cut);

typedef struct cut_search {
    const problem *p;
    tail_function *tail;
    const fc_splitting *splitting;
} cut_search;

static bool is_long_enough(double cut, void *context)
{
    const cut_search *s = context;
    return s->tail(&s->p->reduced, s->splitting, cut).force <= s->p->goal / 2;
}

/* The shortest cut, between 1 and 25 times `unit`, whose tail is within half the goal. */
static double shortest_cut(const problem *p, tail_function *tail, const fc_splitting *splitting,
                           double unit)
{
    cut_search search = {p, tail, splitting};
    return fc_bisect(is_long_enough, &search, (fc_bracket){unit, 25 * unit}, 14, 0).high;
}

static double cost_of(const problem *p, const plan *candidate)
{
    double images = 1, waves = M_PI / 12; /* half the sphere, in its box */
    for (int a = 0; a < 3; a++) {
        images *= 2 * candidate->cutoff / p->reduced.width[a] + 1;
        waves *= candidate->kcut * fc_norm(p->reduced.cell[a]) / M_PI + 1;
    }
    const double pairs = p->charges.count * fc_images_within(&p->charges, candidate->cutoff);
    return p->rows * (PAIR_COST * pairs + IMAGE_COST * images) +
           waves * (SOURCE_WAVE_COST * p->charges.count + ROW_WAVE_COST * p->rows + WAVE_COST);
}

/* The cost includes both parts even if only one is asked for, so both get the same alpha. */
static plan plan_for(const problem *p, double alpha)
{
    plan result = {.alpha = alpha, .cutoff = p->given.cutoff, .kcut = p->given_kcut};
    fc_coulomb_params params = p->given;
    params.alpha = alpha;
    const fc_splitting splitting = fc_splitting_of(&params);
    if (result.cutoff == 0)
        result.cutoff = shortest_cut(p, fc_real_tail, &splitting, 1 / alpha);
    if (isinf(result.kcut))
        result.kcut = shortest_cut(p, fc_wave_tail, &splitting, 2 * alpha);
    if (p->given.has_real || p->given.alpha == 0)
        result.tail += fc_real_tail(&p->reduced, &splitting, result.cutoff).force;
    if (p->given.has_reciprocal || p->given.alpha == 0)
        result.tail += fc_wave_tail(&p->reduced, &splitting, result.kcut).force;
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
    const double highest = 16 * fmax(cbrt(p->charges.count) / side, fmax(from_cutoff, from_kcut));
    plan best = plan_for(p, lowest);
    for (int step = 1; lowest * pow(1.03, step) < highest; step++) {
        const plan candidate = plan_for(p, lowest * pow(1.03, step));
        if (is_better(p, &candidate, &best))
            best = candidate;
    }
    return best;
}

static bool is_complete(const fc_coulomb_params *params)
{
    if (fc_splitting_type_of(params)->is_band_limited)
        return params->alpha > 0;
    return params->alpha > 0 && (!params->has_real || params->cutoff > 0) &&
           (!params->has_reciprocal || isfinite(fc_shortest_neglected_wave(params)));
}

/* Chooses the slab factor if it is free, and leaves the rest of the error goal to the two tails. A
 * given factor is kept, and its padded sum is still converged. If that padding may miss `accuracy`,
 * the parameter is removed. */
static fc_status settle_padding(const fc_setup *setup, const fc_input *in,
                                const fc_charge_summary *charges, problem *p, fc_params *chosen,
                                fc_error *err)
{
    if (!p->given.slab_is_free && (p->given.slab == 0 || p->given.accuracy == 0))
        return FC_OK;
    fc_slab slab;
    fc_slab_measure(&slab, &setup->box, in, charges);
    const double goal = FC_PADDING_SHARE * p->goal * charges->largest * charges->sum_abs;
    const double least = fc_slab_least_factor(&slab, &p->given, goal);
    if (!p->given.slab_is_free && p->given.slab < least) {
        fc_params_remove(chosen, "accuracy");
        return FC_OK;
    }
    p->goal *= 1 - FC_PADDING_SHARE;
    if (!p->given.slab_is_free)
        return FC_OK;
    fc_params_set(chosen, "slab", least);
    return fc_coulomb_params_pad(setup, least, &p->given, err);
}

static fc_status choose_cuts(problem *p, fc_params *chosen, fc_error *err)
{
    p->reduced = fc_lattice_reduced(&p->given.box);
    const plan best = best_plan(p);
    if (p->given.accuracy > 0 && best.tail > p->goal)
        return fc_fail(err, FC_ERR_INPUT,
                       "accuracy %g is out of reach with the given parameters: the best bound is "
                       "%.2g; leave more of them out",
                       p->given.accuracy, best.tail / p->tail_per_accuracy);
    fc_params_set(chosen, "alpha", best.alpha);
    if (p->given.has_real && p->given.cutoff == 0)
        fc_params_set(chosen, "cutoff", best.cutoff);
    if (p->given.has_reciprocal && isinf(p->given_kcut))
        fc_params_set(chosen, "kcut", best.kcut);
    return FC_OK;
}

static double band_error(const problem *p, double bandwidth, double cutoff)
{
    return fc_splitting_type_of(&p->given)->force_error(
               &p->charges, fc_prolate_screening(bandwidth) / cutoff, cutoff) /
           (p->charges.largest * p->charges.sum_abs);
}

static double cutoff_with(const problem *p, double bandwidth)
{
    if (p->given.cutoff > 0)
        return p->given.cutoff;
    return isinf(p->given_kcut) ? USUAL_SPACINGS * fc_charge_spacing(&p->charges)
                                : bandwidth / p->given_kcut;
}

static bool is_wide_enough(double bandwidth, void *context)
{
    const problem *p = context;
    const double cutoff = cutoff_with(p, bandwidth);
    return band_error(p, bandwidth, cutoff) <= p->goal ||
           (p->given.cutoff > 0 && bandwidth >= cutoff * p->given_kcut);
}

/* With all its waves a band-limited splitting is exact, whatever its parameters. It gets those with
 * which the band alone would meet the goal. A given kcut is where that band ends. */
static fc_status choose_band(problem *p, fc_params *chosen, fc_error *err)
{
    const fc_bracket range = {fc_param_bandwidth.min, fc_param_bandwidth.max};
    double bandwidth = p->given.bandwidth;
    if (bandwidth == 0)
        bandwidth = fc_bisect(is_wide_enough, p, range, 20, 0).low;
    const double cutoff = cutoff_with(p, bandwidth);
    const double error = band_error(p, fmin(bandwidth, cutoff * p->given_kcut), cutoff);
    if (p->given.accuracy > 0 && p->given.has_reciprocal && isfinite(p->given_kcut) &&
        error > 1.01 * p->goal)
        return fc_fail(
            err, FC_ERR_INPUT,
            "accuracy %g is out of reach with the given parameters: the waves end too "
            "soon with bandwidth %.4g at cutoff %.4g; leave kcut and kmax out, or these two",
            p->given.accuracy, bandwidth, cutoff);
    fc_params_set(chosen, "bandwidth", bandwidth);
    fc_params_set(chosen, "cutoff", cutoff);
    return FC_OK;
}

fc_status fc_ewald_choose(const fc_setup *setup, const fc_input *in, fc_params *chosen,
                          fc_error *err)
{
    problem p = {.rows = fmax(1, (double)fc_output_rows(in))};
    fc_charge_summary charges;
    fc_status status = fc_coulomb_params_read(setup, &p.given, err);
    if (status || (is_complete(&p.given) && p.given.slab == 0) ||
        (status = fc_charges_summarise(setup, in, &charges, err)) ||
        (status = fc_slab_check_fit(&p.given, in, err)))
        return status;

    p.charges = fc_charges_or_unit(charges);
    /* The forces are not known yet, so they are taken to be weak. */
    p.tail_per_accuracy =
        FC_WEAK_FORCES * fc_force_scale(&p.charges) / (p.charges.largest * p.charges.sum_abs);
    p.goal = p.tail_per_accuracy * (p.given.accuracy > 0 ? p.given.accuracy : DEFAULT_ACCURACY);
    status = settle_padding(setup, in, &charges, &p, chosen, err);
    if (status || is_complete(&p.given))
        return status;
    p.given_kcut = fc_shortest_neglected_wave(&p.given);
    return (fc_splitting_type_of(&p.given)->is_band_limited ? choose_band : choose_cuts)(&p, chosen,
                                                                                         err);
}
