/* The variations of a list of pairs. */
#include "runner/judge/variations/varying.h"
#include "runner/families/mesh.h"
#include "runner/families/pairs/pairs.h"

/* A pair of types may have a style only once, so each copy of a pair's entry gets a pair with a new
 * type, and half of the particles get those types. An entry for all types cannot be copied. */
static bool give_copies_new_pairs(fc_variant *v, json_t *list, size_t first_copy)
{
    fc_system *system = &v->system;
    const int old = system->type_count;
    for (size_t e = json_array_size(list); e-- > first_copy;)
        if (!json_object_get(json_array_get(list, e), "types"))
            json_array_remove(list, e);
    int32_t newest = -1, partner = 0;
    for (size_t e = first_copy; e < json_array_size(list); e++, partner++) {
        if (partner > newest) {
            char name[32];
            snprintf(name, sizeof name, "copy%zu", e);
            if (!system->types || fc_system_type(system, name, &newest, NULL))
                return false;
            partner = 0;
        }
        json_object_set_new(
            json_array_get(list, e), "types",
            json_pack("[s, s]", system->type_names[partner], system->type_names[newest]));
    }
    for (size_t i = 1; i < system->count && system->type_count > old; i += 2)
        system->types[i] = old + fc_roll_index(&v->dice, system->type_count - old);
    return system->type_count > old;
}

/* Puts points between those of a table, closer together towards the end of each interval. */
static void refine_column(json_t *table, const char *key, size_t between)
{
    const json_t *coarse = json_object_get(table, key);
    json_t *fine = json_array();
    for (size_t n = 0; n + 1 < json_array_size(coarse); n++) {
        const double from = json_number_value(json_array_get(coarse, n)),
                     to = json_number_value(json_array_get(coarse, n + 1));
        for (size_t m = 0; m < between; m++) {
            const double t = (double)m / (double)between;
            json_array_append_new(fine, json_real(from + (to - from) * t * (3 - t) / 2));
        }
    }
    json_array_append(fine, json_array_get(coarse, json_array_size(coarse) - 1));
    json_object_set_new(table, key, fine);
}

static bool refine_tables(fc_variant *v, double points)
{
    bool found = false;
    json_t *pair = NULL;
    size_t index = 0;
    json_array_foreach (fc_setting_json(v->method, &fc_param_pairs), index, pair) {
        const size_t count = json_array_size(json_object_get(pair, "k"));
        if (count < 2 || (double)count > points / 2)
            continue;
        refine_column(pair, "k", (size_t)points / (count - 1));
        refine_column(pair, "u", (size_t)points / (count - 1));
        found = true;
    }
    return found;
}

/* Each ramp has a length of its own, so at a late step some have ended and others have not. */
static bool ramp_every_entry(fc_variant *v, double step)
{
    const json_t *pairs = fc_setting_json(v->method, &fc_param_pairs);
    json_t *pair = NULL;
    size_t index = 0;
    json_array_foreach (pairs, index, pair) {
        const json_t *amplitude = json_object_get(pair, "amplitude");
        const double to = 3 * (amplitude ? json_number_value(amplitude) : 1);
        const int steps = 4 + (int)(index % 4);
        json_object_set_new(pair, "ramp", json_pack("{s:f, s:i}", "to", to, "steps", steps));
    }
    v->rescales = true;
    fc_set(v->method, &fc_param_step, step);
    return true;
}

const fc_varying fc_pair_varying = {
    .changes =
        {
            [7] = {"a long table", refine_tables, 5000},
            FC_RENAMINGS,
            {"a ramp on every entry", ramp_every_entry, 1},
            {"ramps of which some have ended", ramp_every_entry, 6},
        },
    .is_unusual = fc_mesh_is_unusual,
    .tell_copies_apart = give_copies_new_pairs,
};
