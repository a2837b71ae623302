/* Changes of what the particles are: their charges or masses, types and orientations. */
#include <stdio.h>

#include "core/pair_params.h"
#include "runner/judge/variations/variant.h"

static void reverse(void *rows, size_t count, size_t size)
{
    char *first = rows, held[4 * sizeof(double)];
    for (size_t i = 0; i < count / 2; i++) {
        memcpy(held, first + i * size, size);
        memcpy(first + i * size, first + (count - 1 - i) * size, size);
        memcpy(first + (count - 1 - i) * size, held, size);
    }
}

bool fc_exchange_weights(fc_variant *v, double unused)
{
    (void)unused;
    double *weights = fc_variant_weights(v);
    if (weights && v->system.count > 3)
        reverse(weights + 1, v->system.count / 4 * 2, sizeof *weights);
    return weights && v->system.count > 3;
}

/* Multiplies each weight by a random factor from `least` to 1. */
static bool spread_weights(fc_variant *v, double least)
{
    double *weights = fc_variant_weights(v);
    for (size_t i = 0; weights && i < v->system.count; i++)
        weights[i] *= fc_roll_size(&v->dice, i % 2 ? least : 0.5, 1);
    return weights;
}

static bool scale_one_weight(fc_variant *v, double factor)
{
    double *weights = fc_variant_weights(v);
    if (weights)
        weights[v->system.count / 2] *= v->is_float ? fmin(factor, 30) : factor;
    return weights;
}

bool fc_zero_weights(fc_variant *v, double every)
{
    double *weights = fc_variant_weights(v);
    for (size_t i = 0; weights && i < v->system.count; i++)
        if (i % (size_t)every == 0 || i == v->system.count - 1)
            weights[i] = 0;
    return weights;
}

static bool give_one_sign(fc_variant *v, double sign)
{
    double *weights = fc_variant_weights(v);
    for (size_t i = 0; weights && i < v->system.count; i++)
        weights[i] = sign * fabs(weights[i]);
    return weights && (sign < 0 || weights == v->system.charges);
}

/* Takes another unit, such as coulombs for charges or grams for masses. */
static bool change_unit(fc_variant *v, double exponent)
{
    double *weights = fc_variant_weights(v);
    for (size_t i = 0; weights && i < v->system.count; i++)
        weights[i] = ldexp(weights[i], (int)exponent / (v->is_float ? 8 : 1));
    v->rescales = true;
    return weights;
}

static bool has_types(const fc_variant *v, int fewest)
{
    return (v->inputs & FC_IN_TYPES) && v->system.types && v->system.type_count >= fewest;
}

static bool exchange_types(fc_variant *v, double unused)
{
    (void)unused;
    if (has_types(v, 2))
        reverse(v->system.types, v->system.count, sizeof *v->system.types);
    return has_types(v, 2);
}

static bool empty_a_type(fc_variant *v, double unused)
{
    (void)unused;
    const int count = v->system.type_count, empty = fc_roll_index(&v->dice, count);
    for (size_t i = 0; has_types(v, 2) && i < v->system.count; i++)
        if (v->system.types[i] == empty)
            v->system.types[i] = (empty + 1) % count;
    return has_types(v, 2);
}

/* Parameters name the types, so the same indices then mean other things. */
static bool reverse_names(fc_variant *v, double unused)
{
    (void)unused;
    if (has_types(v, 2))
        reverse((void *)v->system.type_names, (size_t)v->system.type_count, sizeof(char *));
    return has_types(v, 2);
}

/* The new types come first, their names start like the first one's, and no parameter names them.
 * Every fifth particle gets one. */
static bool add_types(fc_variant *v, double total)
{
    fc_system *system = &v->system;
    const int old = system->type_count, added = total > 0 ? (int)total - old : 2;
    if (!has_types(v, 1) || added <= 0)
        return false;
    for (int32_t t = 0, index = 0; t < added; t++) {
        char name[96];
        snprintf(name, sizeof name, "%.64s%d", system->type_names[0], t);
        if (fc_system_type(system, name, &index, NULL) || index != old + t)
            return false;
    }
    reverse((void *)system->type_names, (size_t)system->type_count, sizeof(char *));
    for (size_t i = 0; i < system->count; i++)
        system->types[i] =
            i % 5 == 4 ? fc_roll_index(&v->dice, added) : system->type_count - 1 - system->types[i];
    return true;
}

/* Quaternions need not have unit length, and q turns as -q does. */
static bool scale_quaternions(fc_variant *v, double largest)
{
    double (*turns)[4] = v->inputs & FC_IN_ORIENTATIONS ? v->system.orientations : NULL;
    if (turns)
        reverse(turns, v->system.count, sizeof *turns);
    for (size_t i = 0; turns && i < v->system.count; i++) {
        const double factor = (i % 2 ? -1 : 1) * fc_roll_size(&v->dice, 1 / largest, largest);
        for (int c = 0; c < 4; c++)
            turns[i][c] *= factor;
    }
    return turns;
}

static bool drop(void *array)
{
    void **pointer = (void **)array;
    const bool was_there = *pointer != NULL;
    free(*pointer);
    *pointer = NULL;
    return was_there;
}

/* Drops the arrays that these parameters do not need, and the types if there is only one. */
static bool leave_out_arrays(fc_variant *v, double unused)
{
    (void)unused;
    fc_system *system = &v->system;
    const unsigned optional = v->backend->inputs & ~v->backend->required_inputs;
    bool any = false;
    if (optional & ~v->inputs & FC_IN_CHARGES)
        any |= drop((void *)&system->charges);
    if (optional & ~v->inputs & FC_IN_ORIENTATIONS)
        any |= drop((void *)&system->orientations);
    if ((optional & FC_IN_TYPES) && system->type_count == 1)
        any |= drop((void *)&system->types);
    return any;
}

const fc_change fc_species_changes[] = {
    {"charges or masses exchanged", fc_exchange_weights, 0},
    {"unequal charges or masses", spread_weights, 0.5},
    {"charges or masses over nine decades", spread_weights, 1e-9},
    {"one charge or mass changed slightly", scale_one_weight, 1 + 1e-6},
    {"one large charge or mass", scale_one_weight, 1e4},
    {"some charges or masses zero", fc_zero_weights, 3},
    {"all charges or masses zero", fc_zero_weights, 1},
    {"only positive charges", give_one_sign, 1},
    {"only negative charges or masses", give_one_sign, -1},
    {"tiny charges or masses", change_unit, -70},
    {"huge charges or masses", change_unit, 140},
    {"types exchanged", exchange_types, 0},
    {"a type without particles", empty_a_type, 0},
    {"the types' names in another order", reverse_names, 0},
    {"types that no parameter names", add_types, 0},
    {"64 types", add_types, FC_MAX_PAIR_TYPES},
    {"300 types", add_types, 300},
    {"quaternions of any length and sign", scale_quaternions, 10},
    {"the optional arrays left out", leave_out_arrays, 0},
    {0},
};
