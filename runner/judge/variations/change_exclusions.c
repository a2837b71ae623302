/* Changes of the excluded pairs. */

#include "runner/judge/variations/variant.h"

/* A caller need not sort a particle's partners. */
static void shuffle_partners(fc_variant *v)
{
    fc_system *system = &v->system;
    for (size_t i = 0; i < system->count; i++)
        for (int32_t first = system->exclusion_start[i], e = first;
             e < system->exclusion_start[i + 1]; e++) {
            const int32_t other = first + fc_roll_index(&v->dice, e - first + 1),
                          partner = system->exclusion_partner[e];
            const double scale = system->exclusion_scale[e];
            system->exclusion_partner[e] = system->exclusion_partner[other];
            system->exclusion_scale[e] = system->exclusion_scale[other];
            system->exclusion_partner[other] = partner;
            system->exclusion_scale[other] = scale;
        }
}

/* Replaces the exclusions by pairs at any distance, within the cutoff or not and across the faces.
 * Each of the first `hubs` particles, in a random order, gets up to `partners` of the next ones. */
static bool exclude(fc_variant *v, size_t hubs, size_t partners)
{
    static const double SCALES[] = {0, 0, 0.5, 0.8125, 1};
    fc_system *system = &v->system;
    if (!(v->inputs & FC_IN_EXCLUSIONS) || system->count < 2)
        return false;
    fc_auto_free int32_t *order = fc_roll_order(&v->dice, system->count);
    fc_auto_free fc_excluded_pair *pairs = fc_scratch(hubs * partners, sizeof *pairs);
    size_t count = 0;
    for (size_t i = 0; order && pairs && i < hubs; i++)
        for (size_t j = i + 1; j <= i + partners && j < system->count; j++)
            pairs[count++] =
                (fc_excluded_pair){order[i], order[j],
                                   SCALES[fc_roll_index(&v->dice, sizeof SCALES / sizeof *SCALES)]};
    const bool done = order && pairs && fc_system_exclude(system, pairs, count, NULL) == FC_OK;
    if (done)
        shuffle_partners(v);
    return done;
}

bool fc_exclude_chains(fc_variant *v, double partners)
{
    return exclude(v, v->system.count * 3 / 4, (size_t)partners);
}

static bool exclude_around_few(fc_variant *v, double partners)
{
    return exclude(v, 2, (size_t)partners);
}

static bool exclude_without_scales(fc_variant *v, double partners)
{
    const bool done = fc_exclude_chains(v, partners);
    free(v->system.exclusion_scale);
    v->system.exclusion_scale = NULL;
    return done;
}

/* Only the scales change: the lists, and their addresses, stay the same. */
static bool change_scales(fc_variant *v, double scale)
{
    const size_t entries = fc_system_exclusion_entries(&v->system);
    for (size_t e = 0; e < entries; e++)
        v->system.exclusion_scale[e] = scale;
    return entries > 0;
}

static bool drop_exclusions(fc_variant *v, double unused)
{
    (void)unused;
    fc_system *system = &v->system;
    const bool had_some = system->exclusion_start != NULL;
    free(system->exclusion_start);
    free(system->exclusion_partner);
    free(system->exclusion_scale);
    system->exclusion_start = system->exclusion_partner = NULL;
    system->exclusion_scale = NULL;
    return had_some;
}

const fc_change fc_exclusion_changes[] = {
    {"excluded pairs", fc_exclude_chains, 3},
    {"excluded pairs without scales", exclude_without_scales, 2},
    {"long lists of excluded pairs", exclude_around_few, 300},
    {"empty lists of excluded pairs", fc_exclude_chains, 0},
    {"other scales of the excluded pairs", change_scales, 0.25},
    {"no excluded pairs", drop_exclusions, 0},
    {0},
};
