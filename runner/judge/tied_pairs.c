#include "runner/judge/tied_pairs.h"

#include "core/vec3.h"

/* The share of a lattice vector within which a pair counts as midway. A float position that lies
 * eight cells out is rounded by a hundredth of this. */
static const double MARGIN = 1e-4;

static bool has_periodic_exclusions(const fc_system *system)
{
    return system->exclusion_start && system->box.periodic[0];
}

/* A pair is tied if another image becomes the nearest once it is stretched a little. */
static bool is_tied_or_beyond(const fc_system *system, const fc_lattice *summed, size_t i, size_t j,
                              double reach)
{
    double nearest[3], stretched[3], wrapped[3];
    fc_add_scaled(system->positions[i], -1, system->positions[j], nearest);
    fc_lattice_nearest_image(summed, nearest);
    fc_add_scaled(nearest, 2 * MARGIN, nearest, stretched);
    memcpy(wrapped, stretched, sizeof wrapped);
    fc_lattice_nearest_image(summed, wrapped);
    return fc_norm(stretched) > reach ||
           fc_distance(wrapped, stretched, 3) > fc_lattice_least_width(summed) / 2;
}

void fc_drop_tied_pairs(fc_system *system, fc_settings method, double reach)
{
    if (!has_periodic_exclusions(system))
        return;
    const fc_lattice summed = fc_summed_lattice(method, &system->box);
    int32_t entry = 0, kept = 0;
    for (size_t i = 0; i < system->count; i++) {
        for (; entry < system->exclusion_start[i + 1]; entry++) {
            const size_t j = (size_t)system->exclusion_partner[entry];
            /* Both ends ask in the same order, so they get the same answer. */
            if (is_tied_or_beyond(system, &summed, i < j ? i : j, i < j ? j : i, reach))
                continue;
            if (system->exclusion_scale)
                system->exclusion_scale[kept] = system->exclusion_scale[entry];
            system->exclusion_partner[kept++] = (int32_t)j;
        }
        system->exclusion_start[i + 1] = kept;
    }
}

static bool find_tied_partner(const fc_system *system, const fc_lattice *summed, size_t i,
                              size_t *partner)
{
    for (int32_t e = system->exclusion_start[i]; e < system->exclusion_start[i + 1]; e++) {
        *partner = (size_t)system->exclusion_partner[e];
        if (is_tied_or_beyond(system, summed, i, *partner, INFINITY))
            return true;
    }
    return false;
}

fc_status fc_blame_tied_pair(const fc_trial *trial, fc_error *err)
{
    const fc_system *system = trial->system;
    const fc_method *backend = trial->driver->method;
    const unsigned inputs = backend->inputs & fc_inputs_read(trial->question.method, backend);
    if (!(inputs & FC_IN_EXCLUSIONS) || !has_periodic_exclusions(system))
        return FC_OK;
    const fc_lattice summed = fc_summed_lattice(trial->question.method, &system->box);
    size_t i = 0, j = 0;
    for (size_t c = 0; c < trial->checks->count; c++) {
        const fc_check *check = &trial->checks->list[c];
        if (check->verdict != FC_FAIL || !check->has_worst_particle)
            continue;
        i = check->worst_particle;
        if (i >= system->count || !find_tied_partner(system, &summed, i, &j))
            return FC_OK;
    }
    if (i == j) /* no check blames a particle */
        return FC_OK;
    return fc_fail(err, FC_ERR_INPUT,
                   "the excluded particles %zu and %zu are half a cell apart and have two nearest "
                   "images, of which a right code may exclude either; move one of them, or use a "
                   "larger cell",
                   i < j ? i : j, i < j ? j : i);
}
