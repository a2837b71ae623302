/* Plans a scheme's setting, measures its two errors, corrects theory by them, and plans again. */
#include "runner/families/coulomb/tune/codes.h"
#include "runner/families/coulomb/tune/scheme.h"

enum { MOST_ROUNDS = 8 };

/* A plan aims at this share of the goal, and each failure lowers the next aim by the second. */
static const double FIRST_AIM = 0.98, RETREAT = 0.97;

/* Theory's corrections change by about this factor from one mesh to the next. */
static const double LENIENCY = 1.08;

/* A plan is measured only if it promises this share of the best one's cost, or of its error. */
static const double WORTHWHILE = 0.98;

/* One that is expected to fail must lower the error to this share. */
static const double WORTH_A_FAILURE = 0.7;

/* Nor is a plan measured if it costs this many times a setting that has passed, and is slow to
 * measure too: about 10 ms on a core. */
static const double FAR_DEARER = 3, SLOW_COST = 1e7;

/* The least part of a measured error that is put down to the mesh and the splitting, rather than to
 * a slab's padding, which may add to it or cancel it. */
static const double LEAST_UNPADDED = 0.3;

/* The factor that makes theory's error the measured one. The more charges there are, the less a
 * small error can be an accident of the frame. */
static double corrected(const fc_scheme *scheme, double factor, double expected, double measured)
{
    const double least = 1 / fmax(FC_MOST_OPTIMISM, scheme->problem.charges.charged);
    return expected > 0 && isfinite(measured) ? fmax(factor * measured / expected, least) : factor;
}

/* The parts are scaled to add up to the worst case, which also has what they share, the other
 * frames and the worst particle. A band's two errors cannot be told apart, and keep their ratio. */
fc_status fc_scheme_measure(fc_tuner *tuner, const fc_scheme *scheme, const fc_p3m_plan *plan,
                            fc_settings method, fc_measured *measured, fc_error *err)
{
    fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    fc_auto_values forces = {0};
    fc_error_parts shares = {plan->parts.splitting / plan->error, plan->parts.mesh / plan->error};
    fc_status status = fc_tuner_judge(tuner, method, measured, &forces, err);
    if (!status && plan->params.bandwidth == 0)
        status = fc_split_error(&tuner->frames.reference[measured->frame], method, &forces, &shares,
                                err);
    if (status)
        return status;
    const double whole = measured->worst_case, padding = own->slab_error;
    const double unpadded =
        sqrt(fmax(whole * whole - padding * padding, pow(LEAST_UNPADDED * whole, 2)));
    const double error = unpadded * tuner->frames.scale / fabs(plan->params.prefactor);
    fc_error_parts *factors = &own->factors[scheme->shapes];
    if (factors->mesh == 0)
        *factors = (fc_error_parts){1, 1};
    factors->splitting =
        corrected(scheme, factors->splitting, plan->parts.splitting, shares.splitting * error);
    factors->mesh = corrected(scheme, factors->mesh, plan->parts.mesh, shares.mesh * error);
    if (padding > whole)
        measured->worst_case = padding;
    return FC_OK;
}

json_t *fc_rank_for_code(const fc_tuner *tuner, const fc_p3m_plan *plan)
{
    if (!tuner->code)
        return NULL;
    json_t *details = json_object();
    fc_set_number(details, "cost_s", 1e-9 * plan->cost);
    fc_set_flag(details, "leaves_gpu", fc_code_leaves_gpu(tuner, plan->params.shape.order));
    return details;
}

fc_status fc_scheme_record(fc_tuner *tuner, fc_scheme *scheme, const fc_p3m_plan *plan,
                           fc_settings method, fc_measured measured, fc_error *err)
{
    if ((scheme->result = fc_tuner_find(tuner, method)))
        return FC_OK;
    json_auto_t *details = measured.details = fc_rank_for_code(tuner, plan);
    const fc_status status = fc_tuner_time(tuner, method, &measured.time, err);
    if (!status)
        scheme->result = fc_tuner_add(tuner, method, &measured);
    json_decref(measured.time.stages);
    return status;
}

typedef struct attempt {
    fc_p3m_plan plan;
    fc_measured measured;
    bool passes;
} attempt;

static bool is_better(const attempt *now, const attempt *best)
{
    if (now->passes && best->passes && now->plan.cost != best->plan.cost)
        return now->plan.cost < best->plan.cost;
    return now->passes != best->passes ? now->passes
                                       : now->measured.worst_case < best->measured.worst_case;
}

/* `plan` has theory's latest corrections, so the best one is assessed with them too. */
static bool is_worth_measuring(const fc_tuner *tuner, const fc_scheme *scheme,
                               const fc_p3m_plan *plan, const attempt *best)
{
    const fc_coulomb_params *known = &best->plan.params;
    const bool is_same_cutoff = plan->params.cutoff == known->cutoff;
    if (best->passes && plan->cost != best->plan.cost)
        return plan->cost < (is_same_cutoff ? 1 : WORTHWHILE) * best->plan.cost;
    const bool may_pass = plan->error <= LENIENCY * fc_scheme_goal(tuner, scheme);
    return (may_pass && !best->passes) ||
           plan->error < (may_pass ? WORTHWHILE : WORTH_A_FAILURE) *
                             fc_scheme_assess(tuner, scheme, *known).error;
}

static bool is_far_dearer(const fc_tuner *tuner, const fc_p3m_plan *plan)
{
    const double least = fc_p3m_tuning_of(tuner)->least_cost;
    return least > 0 && plan->cost > fmax(FAR_DEARER * least, SLOW_COST) &&
           !fc_code_always_offers(tuner, plan->params.shape.order);
}

/* After a failure, the mesh stays in the running only if another alpha would mend it. */
static void rule_out_mesh(const fc_tuner *tuner, const fc_p3m_plan *failed, double goal,
                          fc_scheme *scheme)
{
    fc_coulomb_params params = failed->params;
    params.alpha = scheme->problem.given.alpha;
    if (params.bandwidth == 0 && fc_scheme_assess(tuner, scheme, params).error > goal)
        scheme->too_few_nodes = fc_mesh_nodes(&params.shape);
}

fc_status fc_scheme_follow(fc_tuner *tuner, fc_scheme *scheme, fc_error *err)
{
    attempt best = {0};
    double aim = FIRST_AIM;
    int round = 0;
    for (; round < MOST_ROUNDS; round++) {
        const double goal = fc_scheme_goal(tuner, scheme);
        attempt now = {.plan = fc_scheme_plan(tuner, scheme, aim * goal, LENIENCY)};
        if (!isfinite(now.plan.cost) || !now.plan.holds_band || is_far_dearer(tuner, &now.plan) ||
            (round > 0 && !is_worth_measuring(tuner, scheme, &now.plan, &best)))
            break;
        fc_auto_settings method = fc_scheme_settings(tuner, &now.plan);
        const fc_status status =
            fc_scheme_measure(tuner, scheme, &now.plan, method, &now.measured, err);
        if (status)
            return status;
        now.passes = now.measured.worst_case <= tuner->allowance;
        if (round == 0 || is_better(&now, &best))
            best = now;
        if (!now.passes) {
            rule_out_mesh(tuner, &now.plan, goal, scheme);
            aim *= RETREAT;
        }
    }
    if (round == 0)
        return FC_OK;
    double *least = &fc_p3m_tuning_of(tuner)->least_cost;
    if (best.passes && (*least == 0 || best.plan.cost < *least))
        *least = best.plan.cost;
    fc_auto_settings method = fc_scheme_settings(tuner, &best.plan);
    return fc_scheme_record(tuner, scheme, &best.plan, method, best.measured, err);
}
