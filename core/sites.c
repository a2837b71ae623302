/* The list of a system's virtual sites. Their geometry is in site_geometry.c. */
#include "core/sites.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/status.h"
#include "core/system.h"

/* Weights in single precision, or typed with six digits, may miss their sum by this. */
static const double WEIGHT_ROUNDING = 1e-5;

/* 0 for a kind that takes any number, with weights. */
static const size_t PARENT_COUNTS[FC_SITE_KINDS] = {[FC_SITE_2FD] = 2,  [FC_SITE_3FD] = 3,
                                                    [FC_SITE_3FAD] = 3, [FC_SITE_3OUT] = 3,
                                                    [FC_SITE_4FD] = 4,  [FC_SITE_4FDN] = 4};

static bool is_particle(const fc_system *system, int32_t i)
{
    return i >= 0 && (size_t)i < system->count;
}

static fc_status check_parents(const fc_system *system, const fc_virtual_site *site,
                               const fc_site_parent *parents, fc_error *err)
{
    const size_t needed = PARENT_COUNTS[site->kind];
    if (site->parent_count == 0 || (needed && site->parent_count != needed))
        return fc_fail(err, FC_ERR_INPUT, "its kind cannot have %zu parents", site->parent_count);
    for (size_t p = 0; p < site->parent_count; p++) {
        if (!is_particle(system, parents[p].particle))
            return fc_fail(err, FC_ERR_INPUT, "its parent %d is outside the %zu particles",
                           parents[p].particle, system->count);
        if (parents[p].particle == site->particle && (p > 0 || site->kind != FC_SITE_AVERAGE))
            return fc_fail(err, FC_ERR_INPUT, "it is built on itself");
    }
    return FC_OK;
}

/* With other sums, the site would not follow its parents when they all move alike. */
static fc_status check_weights(const fc_virtual_site *site, const fc_site_parent *parents,
                               fc_error *err)
{
    const int sets = site->kind == FC_SITE_LOCAL ? 3 : site->kind == FC_SITE_AVERAGE;
    for (int set = 0; set < sets; set++) {
        double sum = 0;
        for (size_t p = 0; p < site->parent_count; p++)
            sum += parents[p].weight[set];
        if (!(fabs(sum - (set == 0)) <= WEIGHT_ROUNDING))
            return fc_fail(err, FC_ERR_INPUT, "its weights add up to %.9g, not %d", sum, set == 0);
    }
    return isfinite(site->a + site->b + site->c)
               ? FC_OK
               : fc_fail(err, FC_ERR_INPUT, "its parameters are %g, %g and %g", site->a, site->b,
                         site->c);
}

static bool make_room(fc_sites *sites, size_t more_parents)
{
    if (sites->count == sites->room) {
        fc_virtual_site *list = reallocarray(sites->list, 2 * sites->count + 1, sizeof *list);
        if (!list)
            return false;
        sites->list = list;
        sites->room = 2 * sites->count + 1;
    }
    const size_t needed = sites->parent_count + more_parents;
    if (needed > sites->parent_room) {
        fc_site_parent *parents = reallocarray(sites->parents, 2 * needed, sizeof *parents);
        if (!parents)
            return false;
        sites->parents = parents;
        sites->parent_room = 2 * needed;
    }
    return true;
}

fc_status fc_sites_add(fc_system *system, fc_virtual_site site, const fc_site_parent *parents,
                       fc_error *err)
{
    if (!is_particle(system, site.particle))
        return fc_fail(err, FC_ERR_INPUT, "virtual site %d is outside the %zu particles",
                       site.particle, system->count);
    fc_status status = check_parents(system, &site, parents, err);
    if (status || (status = check_weights(&site, parents, err)))
        return fc_fail_in(err, status, "virtual site %d (counted from 0)", site.particle);
    fc_sites *sites = &system->sites;
    if (!make_room(sites, site.parent_count))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu virtual sites", sites->count + 1);
    site.first_parent = sites->parent_count;
    sites->list[sites->count++] = site;
    for (size_t p = 0; p < site.parent_count; p++) {
        /* These weights pick out r_ij, r_ik and r_il. */
        const fc_site_parent plain = {parents[p].particle, {p == 1, p == 2, p == 3}};
        sites->parents[sites->parent_count++] = PARENT_COUNTS[site.kind] ? plain : parents[p];
    }
    return FC_OK;
}

fc_status fc_sites_refuse(const char *name, fc_error *err)
{
    return fc_fail(err, FC_ERR_INPUT,
                   "it has virtual sites of the kind %.80s, whose forces cannot be spread", name);
}

static bool waits_for_parent(const fc_sites *sites, const fc_virtual_site *site,
                             const bool *is_waiting)
{
    const fc_site_parent *parents = fc_parents_of(sites, site);
    for (size_t p = fc_site_is_implicit(sites, site); p < site->parent_count; p++)
        if (is_waiting[parents[p].particle])
            return true;
    return false;
}

/* Each pass brings forward the sites whose parents are all in place. */
static fc_status order(fc_sites *sites, bool *is_waiting, fc_error *err)
{
    for (size_t done = 0; done < sites->count;) {
        const size_t before = done;
        for (size_t s = done; s < sites->count; s++) {
            const fc_virtual_site site = sites->list[s];
            if (waits_for_parent(sites, &site, is_waiting))
                continue;
            is_waiting[site.particle] = false;
            sites->list[s] = sites->list[done];
            sites->list[done++] = site;
        }
        if (done == before)
            return fc_fail(err, FC_ERR_INPUT,
                           "virtual site %d (counted from 0) rests on sites that are built on each "
                           "other",
                           sites->list[done].particle);
    }
    return FC_OK;
}

fc_status fc_sites_settle(fc_system *system, fc_error *err)
{
    fc_sites *sites = &system->sites;
    if (sites->count == 0)
        return FC_OK;
    fc_auto_free bool *is_waiting = fc_scratch(system->count, sizeof *is_waiting);
    if (!is_waiting)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu virtual sites", sites->count);
    for (const fc_virtual_site *site = sites->list; site < sites->list + sites->count; site++) {
        if (is_waiting[site->particle])
            return fc_fail(err, FC_ERR_INPUT, "particle %d (counted from 0) is two virtual sites",
                           site->particle);
        is_waiting[site->particle] = true;
    }
    const fc_status status = order(sites, is_waiting, err);
    if (!status)
        fc_sites_place(system);
    return status;
}

fc_status fc_sites_copy(const fc_system *from, fc_system *to, fc_error *err)
{
    const fc_sites *sites = &from->sites;
    fc_sites_return_to_atoms(to);
    const bool are_given = to->sites.are_given;
    fc_sites_free(&to->sites);
    to->sites.are_given = are_given;
    fc_status status = FC_OK;
    for (size_t s = 0; s < sites->count && !status; s++)
        status = fc_sites_add(to, sites->list[s], fc_parents_of(sites, &sites->list[s]), err);
    if (!status)
        fc_sites_place(to);
    return status;
}

void fc_sites_free(fc_sites *sites)
{
    free(sites->list);
    free(sites->parents);
    *sites = (fc_sites){0};
}

void fc_sites_drop_forces(const fc_system *system, double (*forces)[3])
{
    const fc_sites *sites = &system->sites;
    for (size_t s = 0; s < sites->count; s++)
        if (!fc_site_is_implicit(sites, &sites->list[s]))
            memset(forces[sites->list[s].particle], 0, sizeof *forces);
}

void fc_sites_mark_loads(const fc_system *system, bool *marked)
{
    const fc_sites *sites = &system->sites;
    for (size_t s = 0; s < sites->count; s++) {
        const fc_virtual_site *site = &sites->list[s];
        for (size_t p = 0; p < site->parent_count; p++)
            marked[site->particle] |= marked[fc_parents_of(sites, site)[p].particle];
    }
}
