#include "runner/judge/variations/kept_list.h"

#include "core/box.h"
#include "core/vec3.h"

/* A kernel that lists by clusters may hold a pair for its neighbours' sake, so one is too few. */
enum { MOST_PAIRS = 128 };

static double cutoff_of(const fc_variant *v)
{
    return fc_setting(v->method, v->method.algorithm->family->cutoff);
}

/* A huge skin would make moves and strains that no simulation has. */
static double skin_of(const fc_variant *v)
{
    return fmin(fc_skin_of(v->method), cutoff_of(v));
}

/* ---- Calls before the job's own ---- */

/* A system that the twin refuses too, such as a slab that has outgrown its cell, is passed over. */
static fc_status visit(const fc_trial *trial, const fc_variant *v, bool update, fc_error *err)
{
    const fc_question question = fc_variant_question(trial, v);
    fc_status status = update ? fc_oracle_configure(NULL, &question, trial->driver, err) : FC_OK;
    if (!status)
        status = fc_compute_first(trial->driver, v, v->system.count, FC_OUT_FORCES, err);
    return status == FC_ERR_INPUT && !fc_twin_takes(&question) ? FC_OK : status;
}

/* A call with the particles scattered over the cell comes first, so that no older list serves. */
static fc_status build_list_on(const fc_trial *trial, const fc_variant *v, bool update,
                               fc_error *err)
{
    fc_variant scattered = *v;
    fc_status status = fc_system_copy(&v->system, v->system.count, &scattered.system, err);
    if (!status && fc_move_all(&scattered, cbrt((double)v->system.count) / 2))
        status = visit(trial, &scattered, update, err);
    fc_system_free(&scattered.system);
    return status ? status : visit(trial, v, false, err);
}

static fc_status return_to_job(const fc_trial *trial, bool update, fc_values *values, fc_error *err)
{
    const fc_status status =
        update ? fc_oracle_configure(trial->cache, &trial->question, trial->driver, err) : FC_OK;
    return status ? status : fc_evaluate_again(trial, trial->driver, values, err);
}

static fc_status start_from(const fc_trial *trial, const fc_variant *v, bool update,
                            fc_values *values, fc_error *err)
{
    const fc_status status = build_list_on(trial, v, update, err);
    return status ? status : return_to_job(trial, update, values, err);
}

/* ---- Pairs that come within the cutoff ---- */

/* Finds the free particle that lies furthest from i within the cutoff, or one nearly as far.
 * `apart` points from it to i, and stays zero if there is none. */
static size_t find_partner(const fc_variant *v, const fc_lattice *reduced, const bool *is_paired,
                           size_t i, double apart[3])
{
    const double cutoff = cutoff_of(v), far_enough = cutoff - 0.05 * skin_of(v);
    size_t partner = i;
    double furthest = 0;
    for (size_t j = 0; j < v->system.count && furthest < far_enough; j++) {
        double d[3];
        fc_add_scaled(v->system.positions[i], -1, v->system.positions[j], d);
        fc_lattice_nearest_image(reduced, d);
        if (!is_paired[j] && fc_norm(d) > furthest && fc_norm(d) < cutoff) {
            partner = j;
            furthest = fc_norm(d);
            memcpy(apart, d, sizeof d);
        }
    }
    return partner;
}

/* Gives both ends of some pairs just within the cutoff a unit vector that points away from the
 * other end. The other particles keep zeros. False if memory ran out. */
static bool point_pairs_apart(fc_variant *v, double (*away)[3])
{
    const fc_lattice reduced = fc_summed_lattice(v->method, &v->system.box);
    fc_auto_free int32_t *order = fc_roll_order(&v->dice, v->system.count);
    fc_auto_free bool *is_paired = fc_scratch(v->system.count, sizeof *is_paired);
    for (size_t n = 0; order && is_paired && n < v->system.count && n < MOST_PAIRS; n++) {
        const size_t i = (size_t)order[n];
        double apart[3] = {0};
        const size_t j = is_paired[i] ? i : find_partner(v, &reduced, is_paired, i, apart);
        if (j == i)
            continue;
        is_paired[i] = is_paired[j] = true;
        fc_add_scaled(away[i], 1 / fc_norm(apart), apart, away[i]);
        fc_add_scaled(away[j], -1, away[i], away[j]);
    }
    return order && is_paired;
}

/* A way to the job's system in equal steps. Each cause is given as the most by which it closes a
 * pair at the cutoff over the whole way, in skins. A list is stale once they add up to 1. */
typedef struct approach {
    double by_moves, by_shrinking, by_shear;
    int steps;
} approach;

/* Puts `v` where this share of the way is left. It gets the same axes for the same dice. */
static void place(const fc_system *end, approach way, const double (*away)[3], double left,
                  fc_variant *v)
{
    const double length = left * skin_of(v), strain = length / cutoff_of(v);
    const fc_dice dice = v->dice;
    v->system.box = end->box;
    for (size_t i = 0; i < end->count; i++)
        fc_add_scaled(end->positions[i], way.by_moves * length / 2, away[i],
                      v->system.positions[i]);
    fc_stretch_one_axis(v, 1 + way.by_shrinking * strain);
    fc_tilt(v, 2 * way.by_shear * strain); /* a slope s stretches a diagonal by s / 2 */
    v->dice = dice;
}

static fc_status follow(const fc_trial *trial, fc_variant *v, approach way, fc_values *values,
                        fc_error *err)
{
    fc_auto_free double (*away)[3] = fc_scratch(v->system.count, sizeof *away);
    if (!away || (way.by_moves > 0 && !point_pairs_apart(v, away)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory to move %zu particles", v->system.count);
    const bool update = way.by_shrinking > 0 || way.by_shear > 0;
    fc_status status = FC_OK;
    for (int left = way.steps; left > 0 && !status; left--) {
        place(trial->system, way, (const double (*)[3])away, (double)left / way.steps, v);
        status = (left == way.steps ? build_list_on : visit)(trial, v, update, err);
    }
    return status ? status : return_to_job(trial, update, values, err);
}

/* ---- The histories ---- */

/* The list still serves, but only if it reaches as far as it should. */
static fc_status approach_fully(const fc_trial *trial, fc_variant *other, fc_values *values,
                                fc_error *err)
{
    return follow(trial, other, (approach){.by_moves = 0.98, .steps = 1}, values, err);
}

/* A kernel may read only as much of its list as the moves so far call for. */
static fc_status approach_halfway(const fc_trial *trial, fc_variant *other, fc_values *values,
                                  fc_error *err)
{
    return follow(trial, other, (approach){.by_moves = 0.5, .steps = 1}, values, err);
}

/* Only the last step is past the limit, so a solver that rebuilds one call late fails too. */
static fc_status drift_slowly(const fc_trial *trial, fc_variant *other, fc_values *values,
                              fc_error *err)
{
    return follow(trial, other, (approach){.by_moves = 1.12, .steps = 8}, values, err);
}

static fc_status shrink_slowly(const fc_trial *trial, fc_variant *other, fc_values *values,
                               fc_error *err)
{
    return follow(trial, other, (approach){.by_shrinking = 1.3, .steps = 3}, values, err);
}

static fc_status shear_slowly(const fc_trial *trial, fc_variant *other, fc_values *values,
                              fc_error *err)
{
    return follow(trial, other, (approach){.by_shear = 1.3, .steps = 3}, values, err);
}

/* Neither cause alone would make the list stale. */
static fc_status drift_and_shrink(const fc_trial *trial, fc_variant *other, fc_values *values,
                                  fc_error *err)
{
    return follow(trial, other, (approach){.by_moves = 0.7, .by_shrinking = 0.7, .steps = 1},
                  values, err);
}

static fc_status gain_charges(const fc_trial *trial, fc_variant *other, fc_values *values,
                              fc_error *err)
{
    return fc_zero_weights(other, 50) ? start_from(trial, other, false, values, err) : FC_OK;
}

static bool keep_first(fc_variant *v, double share)
{
    fc_auto_system all = v->system;
    const size_t count = (size_t)(share * (double)all.count);
    return fc_system_copy(&all, count, &v->system, NULL) == FC_OK && count < all.count;
}

static fc_status gain_particles(const fc_trial *trial, fc_variant *other, fc_values *values,
                                fc_error *err)
{
    return keep_first(other, 0.9) ? start_from(trial, other, false, values, err) : FC_OK;
}

static fc_status lengthen_cutoff(const fc_trial *trial, fc_variant *other, fc_values *values,
                                 fc_error *err)
{
    const double cutoff = cutoff_of(other);
    fc_set(other->method, other->method.algorithm->family->cutoff,
           fmax(cutoff - 1.3 * skin_of(other), cutoff / 4));
    return start_from(trial, other, true, values, err);
}

const fc_history fc_kept_list_histories[] = {
    {"a kept list and pairs that close by nearly the skin", approach_fully},
    {"a kept list and pairs that close by half the skin", approach_halfway},
    {"a kept list and a slow drift", drift_slowly},
    {"a kept list and a shrinking cell", shrink_slowly},
    {"a kept list and a shearing cell", shear_slowly},
    {"a kept list and a drift in a shrinking cell", drift_and_shrink},
    {"a kept list and charges that were zero", gain_charges},
    {"a kept list and more particles", gain_particles},
    {"a kept list and a longer cutoff", lengthen_cutoff},
    {0},
};

/* The crowd comes last, since a solver whose list has overflowed may do without one for a while. */
const fc_change fc_kept_list_changes[] = {
    {"a kept list and a jump", fc_move_middle, 4},
    {"a kept list and other periodic images", fc_unwrap, 1},
    {"a kept list and another order", fc_reorder, 0},
    {"a kept list and fewer particles", keep_first, 0.9},
    {"a kept list and other charges", fc_exchange_weights, 0},
    {"a kept list and other exclusions", fc_exclude_chains, 3},
    {"a kept list and a crowd", fc_crowd, 0.5},
    {0},
};
