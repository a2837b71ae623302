/* A job, done again in the other ways that the interface allows. See docs/verdicts.md. */
#include <zlib.h>

#include "core/box.h"
#include "runner/judge/variations/calls.h"
#include "runner/judge/variations/kept_list.h"
#include "runner/judge/variations/twin.h"
#include "runner/judge/variations/varying.h"

/* What the twin may spend on one job's variations, in rough nanoseconds. A job that cannot afford
 * them all takes each with the same odds, unless its case asks for all. */
static const double BUDGET = 6e7;

/* A variation this cheap is taken, however much dearer it is than its job. */
static const double TRIFLING_COST = 1e7;

/* What all ways of calling cost, and what all changes and histories cost, in evaluations. */
static const double COST_OF_CALLS = 50, COST_OF_CHANGES = 900;

/* A job with smaller odds takes none, or one unlucky draw would cost many budgets. */
static const double LEAST_ODDS = 0.005;

/* A job stops after MOST_FAILURES failed variations, since more would tell nothing new. */
enum { MOST_FAILURES = 3, DRAWN_CALLS = 8 };

/* The traits with which a simulation code calls its solver. */
static const unsigned SIMULATION = FC_WIDE_POSITIONS | FC_WEIGHT_IN_LANE | FC_STRIDED_INPUTS |
                                   FC_WIDE_FORCES | FC_STRIDED_ENERGIES | FC_PADDED_VIRIALS |
                                   FC_ACCUMULATE;

typedef struct progress {
    const fc_trial *job;
    uint64_t seed, turn;
    double odds;
    fc_dice dice;     /* of the variation in hand */
    unsigned avoided; /* the traits that failed or were refused on their own */
    int failures;
} progress;

/* What became of one way to get some outputs. */
typedef struct outcome {
    fc_status status;
    fc_error error;
    fc_disagreement found;
} outcome;

static bool is_right(const outcome *o)
{
    return !o->status && fc_is_within_limit(o->found);
}

static bool is_refusal(const outcome *o)
{
    return o->status == FC_ERR_UNSUPPORTED || o->status == FC_ERR_MEMORY;
}

/* Only a fault of the device, or a write outside an array, ends the job. */
static fc_status report(progress *p, const char *name, const outcome *o, fc_error *err)
{
    char full_name[320];
    snprintf(full_name, sizeof full_name, "with %s", name);
    if (o->status == FC_ERR_DEVICE)
        return fc_fail(err, o->status, "%.200s: %.300s", full_name, o->error.message);
    if (is_refusal(o))
        fc_trial_skip(p->job, FC_CHECK_VARIATION, full_name, o->error.message);
    else if (o->status)
        fc_trial_check(p->job, FC_CHECK_VARIATION, full_name, 1, 0, o->error.message);
    else
        fc_check_agreement(p->job, FC_CHECK_VARIATION, full_name, o->found);
    p->failures += !is_right(o) && !is_refusal(o);
    return FC_OK;
}

/* The cost of one evaluation on the twin, in rough nanoseconds. Listing the terms of a sum costs as
 * much as a hundred particles do. */
static double cost_of(fc_settings method, const fc_system *system)
{
    fc_system counted = *system;
    counted.count += 100;
    const fc_work work = fc_least_work(method, &counted);
    const double n = (double)counted.count;
    const double nodes = work.mesh.channels * (double)fc_mesh_nodes(&work.mesh);
    return 300 * n + 50 * nodes +
           (method.algorithm->is_exact || fc_is_own(method) ? 10 * n * n : work.fmas);
}

/* Many types on a large mesh, say, are left to a job with a small one. */
static bool is_affordable(const fc_trial *job, const fc_variant *variant)
{
    const double own = cost_of(job->question.method, job->system);
    return variant->targets || cost_of(variant->method, &variant->system) < 4 * own + TRIFLING_COST;
}

/* Each variation has a stretch of the random sequence to itself, so that it is the same whichever
 * others are taken. */
static bool takes_next(progress *p)
{
    p->dice = (fc_dice){(p->seed << 32) + (p->turn++ << 22)};
    return fc_roll_odds(&p->dice, p->odds) && p->odds >= LEAST_ODDS && p->failures < MOST_FAILURES;
}

static unsigned roll_traits(progress *p, const fc_variant *variant, double odds)
{
    unsigned traits = 0;
    for (unsigned trait = 1; trait <= FC_LAST_TRAIT; trait <<= 1)
        traits |= fc_roll_odds(&p->dice, trait == FC_ONE_BY_ONE ? odds / 3 : odds) ? trait : 0;
    return traits & fc_possible_traits(variant, p->job->driver) & ~p->avoided;
}

/* ---- The job's own problem, called in other ways ---- */

static outcome try_call(const fc_trial *trial, const fc_variant *variant, unsigned traits,
                        const fc_values *right)
{
    outcome o = {0};
    fc_auto_values values = {0};
    if (!(o.status = fc_call_with(trial, variant, traits, &values, &o.error)))
        o.found = fc_disagreement_of(trial, &values, right);
    o.found.limit *= variant->lost_digits;
    return o;
}

/* Drops every trait without which the call is still wrong, so that the check names the cause. */
static unsigned shrink(const fc_trial *trial, const fc_variant *variant, unsigned traits,
                       const fc_values *right, outcome *o)
{
    for (unsigned trait = 1; trait <= traits && o->status != FC_ERR_DEVICE; trait <<= 1) {
        if (!(traits & trait) || traits == trait)
            continue;
        const outcome without = try_call(trial, variant, traits & ~trait, right);
        if (!is_right(&without) && is_refusal(&without) == is_refusal(o)) {
            traits &= ~trait;
            *o = without;
        }
    }
    return traits;
}

static fc_status judge_call(progress *p, fc_variant *same, unsigned traits, fc_error *err)
{
    if (!traits)
        return FC_OK;
    same->dice = p->dice;
    outcome o = try_call(p->job, same, traits, &p->job->values);
    if (!is_right(&o))
        traits = shrink(p->job, same, traits, &p->job->values, &o);
    if (!is_right(&o) && (traits & (traits - 1)) == 0)
        p->avoided |= traits;
    char name[256] = "";
    fc_name_traits(traits, name, sizeof name);
    return report(p, name, &o, err);
}

/* However large the job, it gets one call as a simulation makes it. */
static fc_status judge_calls(progress *p, fc_error *err)
{
    fc_variant same;
    fc_status status = fc_variant_of(p->job, p->dice, &same, err);
    const unsigned possible = status ? 0 : fc_possible_traits(&same, p->job->driver);
    for (unsigned trait = 1; trait <= FC_LAST_TRAIT && !status; trait <<= 1)
        if (takes_next(p))
            status = judge_call(p, &same, trait & possible, err);
    for (int call = 0; call < DRAWN_CALLS && !status; call++)
        if (takes_next(p))
            status = judge_call(p, &same, roll_traits(p, &same, 0.4), err);
    if (!status && p->failures < MOST_FAILURES)
        status = judge_call(p, &same, SIMULATION & possible & ~p->avoided, err);
    fc_variant_free(&same);
    return status;
}

/* ---- Other problems, on the same solver ---- */

static fc_status configure_job(const progress *p, fc_error *err)
{
    p->job->driver->layout = FC_PACKED;
    return fc_oracle_configure(p->job->cache, &p->job->question, p->job->driver, err);
}

/* A simulation tells its solver of a new box or new parameters, and of nothing else. */
static bool needs_update(const fc_trial *job, const fc_variant *variant)
{
    const fc_system *before = job->system, *after = &variant->system;
    bool same = json_equal(job->question.method.values, variant->method.values) &&
                fc_box_equal(&before->box, &after->box) &&
                before->type_count == after->type_count && after->count <= job->driver->capacity &&
                variant->target_count <= job->driver->capacity;
    for (int t = 0; same && t < before->type_count; t++)
        same = strcmp(before->type_names[t], after->type_names[t]) == 0;
    return !same;
}

/* The first call after the change has random traits, and the second none. A job that takes every
 * variation adds a simulation's call. `name` gains the traits if only they go wrong. */
static outcome try_variant(progress *p, const fc_variant_twin *reference, const fc_variant *variant,
                           char *name, size_t size)
{
    const fc_trial *trial = &reference->trial;
    const unsigned traits = roll_traits(p, variant, 0.25);
    fc_auto_values first = {0}, plain = {0};
    outcome varied = {0}, o = {0};
    varied.status = fc_call_with(trial, variant, traits, &first, &varied.error);
    if (varied.status != FC_ERR_DEVICE &&
        !(o.status = fc_call_with(trial, variant, 0, &plain, &o.error)))
        o.found = fc_variant_miss(reference, &plain);
    if (!varied.status && !o.status)
        varied.found = fc_variant_gap(reference, &first, &plain);
    if (is_right(&o) && !is_right(&varied) && !is_refusal(&varied)) {
        o = varied;
        const outcome again =
            o.status == FC_ERR_DEVICE ? o : try_call(trial, variant, traits, &plain);
        if (is_right(&again))
            snprintf(name + strlen(name), size - strlen(name), ", in the first call");
        else
            fc_name_traits(shrink(trial, variant, traits, &plain, &o), name, size);
    }
    if (is_right(&o) && isinf(p->odds)) {
        const unsigned usual =
            SIMULATION & fc_possible_traits(variant, trial->driver) & ~p->avoided;
        varied = try_call(trial, variant, usual, &plain);
        if (!is_right(&varied) && !is_refusal(&varied)) {
            o = varied;
            fc_name_traits(shrink(trial, variant, usual, &plain, &o), name, size);
        }
    }
    return o;
}

static outcome try_job_again(const progress *p, bool update)
{
    const fc_trial *job = p->job;
    outcome o = {0};
    fc_auto_values values = {0};
    job->driver->layout = FC_PACKED;
    o.status = update ? configure_job(p, &o.error) : FC_OK;
    if (!o.status && !(o.status = fc_evaluate_again(job, job->driver, &values, &o.error)))
        o.found = fc_disagreement_of(job, &values, &job->values);
    return o;
}

/* Goes to the variant and back to the job, so that only one thing changes each way. */
static fc_status judge_variant(progress *p, const fc_variant_twin *reference,
                               const fc_variant *variant, fc_error *err)
{
    fc_driver *driver = p->job->driver;
    const bool update = needs_update(p->job, variant);
    const size_t capacity = driver->capacity;
    char name[256];
    snprintf(name, sizeof name, "%s", variant->name);
    outcome o = {0};
    driver->capacity = variant->target_count > capacity ? variant->target_count : capacity;
    o.status =
        update ? fc_oracle_configure(NULL, &reference->trial.question, driver, &o.error) : FC_OK;
    if (!o.status)
        o = try_variant(p, reference, variant, name, sizeof name);
    driver->capacity = capacity;
    const outcome back = o.status == FC_ERR_DEVICE ? o : try_job_again(p, update);
    if (is_right(&back) || !(is_right(&o) || is_refusal(&o)))
        return report(p, name, &o, err);
    snprintf(name, sizeof name, "%s in the call before", variant->name);
    return report(p, name, &back, err);
}

/* A family's own changes may set parameters of ours, which a method of one's own does not have. */
static bool is_void(const fc_trial *job, const fc_change *change, const fc_variant *variant)
{
    const fc_change *of_family = fc_varying_of(variant->method)->changes;
    bool is_familys = false;
    for (int c = 0; c < FC_FAMILY_CHANGES; c++)
        is_familys |= change == &of_family[c];
    return is_familys && fc_is_own(variant->method) &&
           json_equal(job->question.method.values, variant->method.values);
}

static fc_status judge_change(progress *p, const fc_change *change, fc_error *err)
{
    fc_variant variant;
    fc_variant_twin reference = {0};
    fc_status status = fc_variant_of(p->job, p->dice, &variant, err);
    snprintf(variant.name, sizeof variant.name, "%s", change->name);
    if (!status && change->apply(&variant, change->amount) && !is_void(p->job, change, &variant) &&
        is_affordable(p->job, &variant) && fc_variant_twin_open(&reference, p->job, &variant))
        status = judge_variant(p, &reference, &variant, err);
    fc_variant_twin_close(&reference);
    fc_variant_free(&variant);
    return status;
}

static fc_status judge_history(progress *p, const fc_history *history, fc_error *err)
{
    fc_variant other;
    fc_auto_values values = {0};
    outcome o = {0};
    fc_status status = fc_variant_of(p->job, p->dice, &other, err);
    snprintf(other.name, sizeof other.name, "%s", history->name);
    if (!status && !(o.status = history->play(p->job, &other, &values, &o.error)) && values.outputs)
        o.found = fc_disagreement_of(p->job, &values, &p->job->values);
    if (!status && (o.status || values.outputs))
        status = report(p, other.name, &o, err);
    fc_variant_free(&other);
    return status ? status : configure_job(p, err);
}

static fc_status judge_histories(progress *p, const fc_history *list, fc_error *err)
{
    fc_status status = FC_OK;
    for (const fc_history *history = list; history && history->name && !status; history++)
        status = takes_next(p) ? judge_history(p, history, err) : FC_OK;
    return status;
}

static fc_status judge_changes(progress *p, const fc_change *list, fc_error *err)
{
    fc_status status = FC_OK;
    for (const fc_change *change = list; change->name && !status; change++)
        status = takes_next(p) ? judge_change(p, change, err) : FC_OK;
    return status;
}

static fc_status judge_kept_list(progress *p, fc_error *err)
{
    fc_status status = configure_job(p, err);
    if (!status)
        status = judge_histories(p, fc_kept_list_histories, err);
    return status ? status : judge_changes(p, fc_kept_list_changes, err);
}

static fc_status judge_other_problems(progress *p, fc_error *err)
{
    static const fc_change *const CHANGES[] = {
        fc_position_changes, fc_species_changes, fc_exclusion_changes, fc_target_changes,
        fc_cell_changes,     fc_param_changes,   fc_list_changes,      NULL};
    const fc_varying *varying = fc_varying_of(p->job->question.method);
    const fc_driver *driver = p->job->driver;
    const bool expands = driver->method->expand && !driver->coefficients_given;
    fc_status status = configure_job(p, err);
    if (!status)
        status = judge_histories(p, fc_solver_histories, err);
    if (!status && expands)
        status = judge_histories(p, varying->expansion_histories, err);
    if (!status && p->odds >= LEAST_ODDS)
        try_job_again(p, false); /* a change must meet a solver that has run */
    for (const fc_change *const *list = CHANGES; *list && !status; list++)
        status = judge_changes(p, *list, err);
    for (int c = 0; c < FC_FAMILY_CHANGES && !status; c++)
        if (takes_next(p) && varying->changes[c].name)
            status = judge_change(p, &varying->changes[c], err);
    return status;
}

/* ---- The choice. It follows from the case alone, so that a replay makes the same one. ---- */

static uint64_t seed_of(const fc_trial *trial)
{
    const fc_case *point = trial->question.point;
    json_auto_t *identity =
        json_pack("[s, O?, O]", point->name, point->swept, trial->question.method.values);
    fc_auto_free char *text = json_dumps(identity, JSON_SORT_KEYS);
    return text ? crc32_z(0, (const Bytef *)text, strlen(text)) : 0;
}

fc_status fc_judge_variations(const fc_trial *trial, fc_error *err)
{
    const double affordable = trial->question.point->properties >> FC_VARIATIONS & 1
                                  ? (double)INFINITY
                                  : BUDGET / cost_of(trial->question.method, trial->system);
    progress p = {.job = trial, .seed = seed_of(trial), .odds = affordable / 4 / COST_OF_CALLS};
    fc_status status = configure_job(&p, err);
    if (!status)
        status = judge_calls(&p, err);
    /* A stale list is the likeliest fault of a solver with a skin, so no budget applies. These come
     * before the other problems, some of which make a solver give up its list for a while. */
    p.odds = fmax(affordable, 1);
    if (!status && fc_skin_of(trial->question.method) > 0)
        status = judge_kept_list(&p, err);
    p.odds = affordable / COST_OF_CHANGES;
    if (!status)
        status = judge_other_problems(&p, err);
    if (status == FC_ERR_UNSUPPORTED)
        fc_trial_skip(trial, FC_CHECK_VARIATION, "the remaining variations", err->message);
    return status == FC_ERR_UNSUPPORTED ? FC_OK : status;
}
