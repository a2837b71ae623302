#include "tests/faults/verlet/list.h"

#include <stdlib.h>
#include <string.h>

#include "core/coulomb_params.h"
#include "core/vec3.h"
#include "reference/particles.h"

bool list_alloc(List *list, Fault fault, size_t capacity)
{
    *list = (List){.fault = fault,
                   .sites = calloc(capacity + 1, sizeof(Site)),
                   .built_sites = calloc(capacity + 1, sizeof(Site))};
    return list->sites && list->built_sites;
}

void list_free(List *list)
{
    free(list->sites);
    free(list->built_sites);
    free(list->pairs);
}

static bool is_excluded(const fc_input *in, const Pair *pair)
{
    if (!in->exclusion_start || pair->i >= in->count)
        return false;
    for (int32_t e = in->exclusion_start[pair->i]; e < in->exclusion_start[pair->i + 1]; e++)
        if ((size_t)in->exclusion_partner[e] == pair->j)
            return true;
    return false;
}

static double squared_distance(const List *list, const Pair *pair, double apart[3])
{
    double fraction[3];
    for (int a = 0; a < 3; a++)
        fraction[a] =
            list->sites[pair->i].fraction[a] - list->sites[pair->j].fraction[a] - pair->shift[a];
    fc_combine(fraction, list->geometry.lattice.cell, apart);
    return fc_dot(apart, apart);
}

bool list_pair_acts(const List *list, const fc_input *in, const Pair *pair, double apart[3])
{
    const double cutoff = list->geometry.cutoff;
    return squared_distance(list, pair, apart) < FC_CUTOFF_SHRINK * cutoff * cutoff &&
           (list->fault == STALE_EXCLUSIONS || !is_excluded(in, pair));
}

/* ---- Building ---- */

static bool append(List *list, const Pair *pair)
{
    if (list->fault == OVERFLOW_DROPPED && list->first_pair_count > 0 &&
        list->pair_count == 2 * list->first_pair_count)
        return true;
    if (list->pair_count == list->room) {
        const size_t room = 2 * list->room + 1024;
        Pair *pairs = realloc(list->pairs, room * sizeof *pairs);
        if (!pairs)
            return false;
        list->pairs = pairs;
        list->room = room;
    }
    list->pairs[list->pair_count++] = *pair;
    return true;
}

static bool belongs(const List *list, const fc_input *in, Pair *pair)
{
    const Site *first = &list->sites[pair->i], *second = &list->sites[pair->j];
    const double reach =
        list->geometry.cutoff + (list->fault == SHORT_LIST ? 0.9 : 1) * list->geometry.skin;
    double apart[3];
    for (int a = 0; a < 3; a++)
        pair->shift[a] = rint(first->fraction[a] - second->fraction[a]);
    return first->charge != 0 && second->charge != 0 &&
           squared_distance(list, pair, apart) < reach * reach &&
           !(list->fault == STALE_EXCLUSIONS && is_excluded(in, pair));
}

static bool build(List *list, const fc_input *in)
{
    list->is_built = list->was_due = false;
    list->pair_count = 0;
    for (size_t i = 0; i < in->count; i++)
        for (size_t j = 0; j < i; j++) {
            Pair pair = {.i = i, .j = j};
            if (belongs(list, in, &pair) && !append(list, &pair))
                return false;
        }
    list->is_built = true;
    list->built_geometry = list->geometry;
    list->built_count = in->count;
    memcpy(list->built_sites, list->sites, in->count * sizeof(Site));
    if (list->first_pair_count == 0)
        list->first_pair_count = list->pair_count;
    return true;
}

/* ---- Deciding whether the list still serves ---- */

/* Measured in the cell that the list was built in. */
static double largest_move(const List *list, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i += list->fault == SAMPLED_MOVES ? 16 : 1) {
        double fraction[3], move[3];
        fc_add_scaled(list->sites[i].fraction, -1, list->built_sites[i].fraction, fraction);
        for (int a = 0; a < 3 && list->fault == STALE_IMAGES; a++)
            fraction[a] -= rint(fraction[a]);
        fc_combine(fraction, list->built_geometry.lattice.cell, move);
        largest = fmax(largest, fc_norm(move));
    }
    return largest;
}

/* No vector was longer in the old cell by more than this share, the strain's Frobenius norm. */
static double largest_strain(const List *list)
{
    double sum = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            double strain = -(i == j);
            for (int a = 0; a < 3; a++)
                strain +=
                    list->built_geometry.lattice.cell[a][i] * list->geometry.lattice.dual[a][j];
            sum += i != j && list->fault == SHEAR_IGNORED ? 0 : strain * strain;
        }
    return list->fault == STRAIN_IGNORED ? 0 : sqrt(sum);
}

static bool has_other_members(const List *list, size_t count)
{
    if (count > list->built_count && list->fault != MORE_IGNORED)
        return true;
    if (count < list->built_count && list->fault != FEWER_IGNORED)
        return true;
    for (size_t i = 0; i < count && i < list->built_count; i++)
        if (list->built_sites[i].charge == 0 && list->sites[i].charge != 0)
            return list->fault != NEW_CHARGE_IGNORED;
    return false;
}

static bool is_stale(List *list, size_t count, double checksum)
{
    const Geometry *now = &list->geometry, *then = &list->built_geometry;
    if (!list->is_built || has_other_members(list, count) || now->skin != then->skin ||
        (now->cutoff != then->cutoff && list->fault != CUTOFF_IGNORED))
        return true;
    if (list->fault == SUM_AS_CHECKSUM && fabs(checksum - list->checksum) <= 1e-13 * checksum)
        return false;
    const double moved = largest_move(list, count < list->built_count ? count : list->built_count);
    const double by_moves = (list->fault == WHOLE_SKIN ? 1 : 2) * moved;
    const double by_strain = now->cutoff * largest_strain(list);
    if (list->fault == SEPARATE_LIMITS)
        return fmax(by_moves, by_strain) >= now->skin;
    const bool is_due = by_moves + by_strain >= now->skin;
    if (list->fault != ONE_CALL_LATE || moved + by_strain >= now->skin)
        return is_due;
    const bool was_due = list->was_due;
    list->was_due = is_due;
    return was_due;
}

bool list_refresh(List *list, const fc_input *in)
{
    double checksum = 0;
    for (size_t i = 0; i < in->count; i++) {
        fc_lattice_fraction(&list->geometry.lattice, fc_position(in, i), list->sites[i].fraction);
        list->sites[i].charge = fc_charge(in, i);
        checksum += fc_dot(fc_position(in, i), fc_position(in, i));
    }
    if (is_stale(list, in->count, checksum) && !build(list, in))
        return false;
    list->checksum = checksum;
    for (size_t i = 0; i < in->count; i++) {
        if (list->fault == STALE_CHARGES)
            list->sites[i].charge = list->built_sites[i].charge;
        if (list->fault == LAST_STEP_ONLY)
            list->built_sites[i] = list->sites[i];
    }
    return true;
}
