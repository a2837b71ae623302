#include "core/system.h"

#include <stdlib.h>
#include <string.h>

#include "core/box.h"
#include "core/solver.h"
#include "core/status.h"
#include "core/vec3.h"

fc_status fc_system_alloc(fc_system *system, size_t count, unsigned arrays, fc_error *err)
{
    if (count > FC_MAX_PARTICLES)
        return fc_fail(err, FC_ERR_INPUT, "%zu particles are past the limit of %d", count,
                       FC_MAX_PARTICLES);
    /* 80 bytes hold one particle and one set of its results. */
    const fc_status status = fc_check_host_memory(80.0 * (double)count, "this system", err);
    if (status)
        return status;
    const size_t slots = count + 1; /* never 0, so that NULL means absent */
    system->count = count;
    if (!(system->positions = calloc(slots, sizeof *system->positions)) ||
        ((arrays & FC_IN_CHARGES) && !(system->charges = calloc(slots, sizeof(double)))) ||
        ((arrays & FC_IN_MASSES) && !(system->masses = calloc(slots, sizeof(double)))) ||
        ((arrays & FC_IN_ORIENTATIONS) &&
         !(system->orientations = calloc(slots, sizeof *system->orientations))) ||
        ((arrays & FC_IN_TYPES) && !(system->types = calloc(slots, sizeof(int32_t)))))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu particles", count);
    return FC_OK;
}

fc_status fc_system_type(fc_system *system, const char *name, int32_t *type, fc_error *err)
{
    for (*type = 0; *type < system->type_count; ++*type)
        if (strcmp(system->type_names[*type], name) == 0)
            return FC_OK;
    if (system->type_count == FC_MOST_TYPES)
        return fc_fail(err, FC_ERR_INPUT, "type '%.80s' is past the limit of %d types", name,
                       FC_MOST_TYPES);
    if (!system->type_names)
        system->type_names = (char **)calloc(FC_MOST_TYPES, sizeof(char *));
    if (!system->type_names || !(system->type_names[*type] = strdup(name)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for type '%.80s'", name);
    system->type_count++;
    return FC_OK;
}

size_t fc_system_exclusion_entries(const fc_system *system)
{
    return system->exclusion_start ? (size_t)system->exclusion_start[system->count] : 0;
}

void fc_system_drop_exclusions(fc_system *system)
{
    free(system->exclusion_start);
    free(system->exclusion_partner);
    free(system->exclusion_scale);
    system->exclusion_start = system->exclusion_partner = NULL;
    system->exclusion_scale = NULL;
}

static int compare_pairs(const void *left, const void *right)
{
    const fc_excluded_pair *a = left, *b = right;
    return a->i != b->i ? a->i - b->i : a->j - b->j;
}

/* `entries` holds each pair from both ends, sorted. */
static fc_status store_exclusions(fc_system *system, const fc_excluded_pair *entries, size_t count,
                                  fc_error *err)
{
    fc_system_drop_exclusions(system);
    system->exclusion_start = calloc(system->count + 1, sizeof(int32_t));
    system->exclusion_partner = calloc(count + 1, sizeof(int32_t));
    system->exclusion_scale = calloc(count + 1, sizeof(double));
    if (!system->exclusion_start || !system->exclusion_partner || !system->exclusion_scale)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu exclusions", count);
    size_t kept = 0;
    for (size_t e = 0; e < count; e++) {
        const fc_excluded_pair *pair = &entries[e];
        if (e > 0 && compare_pairs(pair, pair - 1) == 0) {
            if (pair->scale != pair[-1].scale)
                return fc_fail(err, FC_ERR_INPUT, "pair (%d, %d) has two scales, %g and %g",
                               pair->i, pair->j, pair[-1].scale, pair->scale);
            continue;
        }
        system->exclusion_start[pair->i + 1]++;
        system->exclusion_partner[kept] = pair->j;
        system->exclusion_scale[kept++] = pair->scale;
    }
    for (size_t i = 0; i < system->count; i++)
        system->exclusion_start[i + 1] += system->exclusion_start[i];
    return FC_OK;
}

fc_status fc_system_exclude(fc_system *system, const fc_excluded_pair *pairs, size_t pair_count,
                            fc_error *err)
{
    if (pair_count > INT32_MAX / 2)
        return fc_fail(err, FC_ERR_INPUT, "%zu excluded pairs are past the limit of %d", pair_count,
                       INT32_MAX / 2);
    fc_auto_free fc_excluded_pair *entries = fc_scratch(2 * pair_count, sizeof *entries);
    if (!entries)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu excluded pairs", pair_count);
    for (size_t p = 0; p < pair_count; p++) {
        const int32_t i = pairs[p].i, j = pairs[p].j;
        if (i < 0 || j < 0 || (size_t)i >= system->count || (size_t)j >= system->count)
            return fc_fail(
                err, FC_ERR_INPUT,
                "excluded pair (%d, %d) is outside the %zu particles, which count from 0", i, j,
                system->count);
        if (i == j)
            return fc_fail(err, FC_ERR_INPUT, "particle %d is excluded from itself", i);
        entries[2 * p] = pairs[p];
        entries[2 * p + 1] = (fc_excluded_pair){j, i, pairs[p].scale};
    }
    qsort(entries, 2 * pair_count, sizeof *entries, compare_pairs);
    return store_exclusions(system, entries, 2 * pair_count, err);
}

/* Copy number `copy` lies at these multiples of the cell vectors. */
static void copy_offset(size_t copy, const int copies[3], double offset[3])
{
    for (int a = 2; a >= 0; a--) {
        offset[a] = (double)(copy % (size_t)copies[a]);
        copy /= (size_t)copies[a];
    }
}

/* A molecule may straddle a face, and then i's nearest image of j lies in another copy. */
static size_t partner_copy(const fc_system *system, size_t i, size_t j, size_t copy,
                           const int copies[3])
{
    if (copies[0] == 1 && copies[1] == 1 && copies[2] == 1)
        return 0;
    const fc_lattice lattice = fc_lattice_of(&system->box);
    const fc_lattice reduced = fc_lattice_reduced(&system->box);
    double written[3], shift[3], offset[3];
    fc_add_scaled(system->positions[j], -1, system->positions[i], written);
    memcpy(shift, written, sizeof shift);
    fc_lattice_nearest_image(&reduced, shift);
    fc_add_scaled(shift, -1, written, shift);
    copy_offset(copy, copies, offset);
    size_t partner = 0;
    for (int a = 0; a < 3; a++) {
        const double along = offset[a] + rint(fc_dot(lattice.dual[a], shift));
        partner =
            partner * (size_t)copies[a] + (size_t)(along - copies[a] * floor(along / copies[a]));
    }
    return partner;
}

static fc_status tile_exclusions(const fc_system *system, size_t count, const int copies[3],
                                 fc_system *out, fc_error *err)
{
    const size_t copy_count = count ? out->count / count : 0;
    fc_auto_free fc_excluded_pair *pairs =
        fc_scratch(copy_count * fc_system_exclusion_entries(system) / 2, sizeof *pairs);
    if (!pairs)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the exclusions of %zu copies",
                       copy_count);
    size_t pair_count = 0;
    for (size_t copy = 0; copy < copy_count; copy++)
        for (size_t i = 0; i < count; i++)
            for (int32_t e = system->exclusion_start[i]; e < system->exclusion_start[i + 1]; e++) {
                const size_t j = (size_t)system->exclusion_partner[e];
                if (j > i && j < count)
                    pairs[pair_count++] = (fc_excluded_pair){
                        (int32_t)(copy * count + i),
                        (int32_t)(partner_copy(system, i, j, copy, copies) * count + j),
                        system->exclusion_scale[e]};
            }
    return fc_system_exclude(out, pairs, pair_count, err);
}

/* Adds a site of `system` to `out`, in which particle i has become numbers[i] - 1. A site that has
 * lost its particle or a parent, whose number is 0, is left out. */
static fc_status carry_site(const fc_system *system, fc_virtual_site site, const int32_t *numbers,
                            fc_system *out, fc_error *err)
{
    fc_auto_free fc_site_parent *parents = fc_scratch(site.parent_count, sizeof *parents);
    if (!parents)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a virtual site");
    site.particle = numbers[site.particle] - 1;
    bool is_whole = site.particle >= 0;
    for (size_t p = 0; p < site.parent_count; p++) {
        parents[p] = fc_parents_of(&system->sites, &site)[p];
        parents[p].particle = numbers[parents[p].particle] - 1;
        is_whole &= parents[p].particle >= 0;
    }
    out->sites.atoms_are_displaced = system->sites.atoms_are_displaced;
    out->sites.are_given = system->sites.are_given;
    return is_whole ? fc_sites_add(out, site, parents, err) : FC_OK;
}

static fc_status tile_sites(const fc_system *system, size_t count, const int copies[3],
                            fc_system *out, fc_error *err)
{
    const fc_sites *sites = &system->sites;
    fc_auto_free int32_t *numbers = fc_scratch(system->count, sizeof *numbers);
    fc_status status = numbers ? FC_OK : fc_fail(err, FC_ERR_MEMORY, "no memory for virtual sites");
    for (const fc_virtual_site *site = sites->list; site < sites->list + sites->count; site++)
        for (size_t copy = 0; copy * count < out->count && !status; copy++) {
            const size_t i = (size_t)site->particle;
            for (size_t p = 0; p <= site->parent_count; p++) {
                const size_t j = p ? (size_t)fc_parents_of(sites, site)[p - 1].particle : i;
                const size_t number = partner_copy(system, i, j, copy, copies) * count + j + 1;
                numbers[j] = j < count ? (int32_t)number : 0;
            }
            status = carry_site(system, *site, numbers, out, err);
        }
    return status;
}

unsigned fc_system_arrays(const fc_system *system)
{
    return (system->charges ? FC_IN_CHARGES : 0U) | (system->masses ? FC_IN_MASSES : 0U) |
           (system->orientations ? FC_IN_ORIENTATIONS : 0U) | (system->types ? FC_IN_TYPES : 0U) |
           (system->exclusion_start ? FC_IN_EXCLUSIONS : 0U);
}

/* Allocates a system with the same box, types and kinds of array as `system`. */
static fc_status allocate_like(const fc_system *system, size_t count, fc_system *out, fc_error *err)
{
    *out = (fc_system){.box = system->box};
    fc_status status = fc_system_alloc(out, count, fc_system_arrays(system), err);
    for (int32_t t = 0, same = 0; t < system->type_count && !status; t++)
        status = fc_system_type(out, system->type_names[t], &same, err);
    return status;
}

static void copy_particle(const fc_system *system, size_t from, fc_system *out, size_t to)
{
    memcpy(out->positions[to], system->positions[from], sizeof *out->positions);
    if (system->charges)
        out->charges[to] = system->charges[from];
    if (system->masses)
        out->masses[to] = system->masses[from];
    if (system->orientations)
        memcpy(out->orientations[to], system->orientations[from], sizeof *out->orientations);
    if (system->types)
        out->types[to] = system->types[from];
}

/* Tiles the first `count` particles. */
static fc_status tile(const fc_system *system, size_t count, const int copies[3], fc_system *out,
                      fc_error *err)
{
    const double total = (double)count * copies[0] * copies[1] * copies[2];
    fc_status status = allocate_like(system, (size_t)fmin(total, 1e18), out, err);
    if (status)
        return status;

    for (int a = 0; a < 3; a++)
        for (int i = 0; i < 3; i++)
            out->box.cell[a][i] *= copies[a];
    for (size_t copy = 0, first = 0; first < out->count; copy++, first += count) {
        double offset[3], shift[3];
        copy_offset(copy, copies, offset);
        fc_combine(offset, system->box.cell, shift);
        for (size_t i = 0; i < count; i++) {
            copy_particle(system, i, out, first + i);
            fc_add_scaled(system->positions[i], 1, shift, out->positions[first + i]);
        }
    }
    if (system->exclusion_start)
        status = tile_exclusions(system, count, copies, out, err);
    return !status && system->sites.count ? tile_sites(system, count, copies, out, err) : status;
}

fc_status fc_system_replicate(const fc_system *system, const int copies[3], fc_system *out,
                              fc_error *err)
{
    return tile(system, system->count, copies, out, err);
}

fc_status fc_system_copy(const fc_system *system, size_t count, fc_system *out, fc_error *err)
{
    return tile(system, count, (const int[3]){1, 1, 1}, out, err);
}

static fc_status select_exclusions(const fc_system *system, const int32_t *particles,
                                   fc_system *out, fc_error *err)
{
    const int32_t *start = system->exclusion_start;
    size_t entries = 0, pair_count = 0;
    for (size_t k = 0; k < out->count; k++)
        entries += (size_t)(start[particles[k] + 1] - start[particles[k]]);
    fc_auto_free fc_excluded_pair *pairs = fc_scratch(entries, sizeof *pairs);
    /* The place of each particle in the selection, from 1; 0 until it is selected. */
    fc_auto_free int32_t *number = fc_scratch(system->count, sizeof *number);
    if (!pairs || !number)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu exclusions", entries);
    for (int32_t k = 0; (size_t)k < out->count; k++) {
        number[particles[k]] = k + 1;
        for (int32_t e = start[particles[k]]; e < start[particles[k] + 1]; e++)
            if (number[system->exclusion_partner[e]])
                pairs[pair_count++] = (fc_excluded_pair){number[system->exclusion_partner[e]] - 1,
                                                         k, system->exclusion_scale[e]};
    }
    return fc_system_exclude(out, pairs, pair_count, err);
}

static fc_status select_sites(const fc_system *system, const int32_t *particles, fc_system *out,
                              fc_error *err)
{
    fc_auto_free int32_t *numbers = fc_scratch(system->count, sizeof *numbers);
    if (!numbers)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for virtual sites");
    for (int32_t k = 0; (size_t)k < out->count; k++)
        numbers[particles[k]] = k + 1;
    fc_status status = FC_OK;
    for (size_t s = 0; s < system->sites.count && !status; s++)
        status = carry_site(system, system->sites.list[s], numbers, out, err);
    return status;
}

fc_status fc_system_select(const fc_system *system, const int32_t *particles, size_t count,
                           fc_system *out, fc_error *err)
{
    fc_status status = allocate_like(system, count, out, err);
    for (size_t k = 0; k < count && !status; k++)
        copy_particle(system, (size_t)particles[k], out, k);
    if (!status && system->exclusion_start)
        status = select_exclusions(system, particles, out, err);
    return !status && system->sites.count ? select_sites(system, particles, out, err) : status;
}

void fc_round_to_float(double *values, size_t count)
{
    for (size_t i = 0; values && i < count; i++)
        values[i] = (double)(float)values[i];
}

void fc_system_round_to_float(fc_system *system)
{
    fc_round_to_float((double *)system->positions, 3 * system->count);
    fc_round_to_float(system->charges, system->count);
    fc_round_to_float(system->masses, system->count);
    fc_round_to_float((double *)system->orientations, 4 * system->count);
    fc_round_to_float(system->exclusion_scale, fc_system_exclusion_entries(system));
}

fc_input fc_system_input(const fc_system *system)
{
    return (fc_input){
        .size = sizeof(fc_input),
        .count = system->count,
        .positions = system->positions,
        .charges = system->charges,
        .masses = system->masses,
        .types = system->types,
        .orientations = system->orientations,
        .position_stride = 3,
        .charge_stride = 1,
        .mass_stride = 1,
        .type_stride = 1,
        .exclusion_start = system->exclusion_start,
        .exclusion_partner = system->exclusion_partner,
        .exclusion_scale = system->exclusion_scale,
    };
}

void fc_system_free(fc_system *system)
{
    for (int t = 0; t < system->type_count; t++)
        free(system->type_names[t]);
    free((void *)system->type_names);
    free(system->positions);
    free(system->charges);
    free(system->masses);
    free(system->orientations);
    free(system->types);
    fc_system_drop_exclusions(system);
    fc_sites_free(&system->sites);
    *system = (fc_system){0};
}
