/* Unrolls GROMACS's molecule blocks into atoms, exclusions and virtual sites. */
#include <math.h>
#include <stdlib.h>

#include "formats/gromacs/molecules.h"

/* GROMACS leaves an excluded pair out of its sum, and adds each listed pair on top, however often
 * it is listed and whether or not it is excluded. A term is one of those two things. */
typedef struct term {
    int32_t i, j; /* i < j */
    bool excludes;
    double share; /* of the pair's own Coulomb interaction that it adds */
} term;

typedef struct builder {
    const fc_gmx_topology *topology;
    fc_system *system;
    term *terms;
    size_t term_count;
} builder;

/* Those of its exclusions, and no fewer than those of its listed pairs. */
static double most_terms(const fc_gmx_molecule *molecule)
{
    return (double)(molecule->exclusions.count + molecule->interactions.count);
}

static fc_status add_pair(builder *b, const fc_gmx_interaction *pair, int32_t first, fc_error *err)
{
    const int32_t i = first + pair->atoms[0], j = first + pair->atoms[1];
    const double *values = b->topology->functions.items[pair->function].values;
    const double product = b->system->charges[i] * b->system->charges[j];
    double share = b->topology->fudge_qq;
    if (pair->kind != FC_GMX_LJ14) {
        const double own = values[0] * values[1] * (pair->kind == FC_GMX_LJC14_Q ? values[2] : 1);
        share = own == 0 ? 0 : own / product;
    }
    if (!isfinite(share))
        return fc_fail(err, FC_ERR_INPUT,
                       "the pair of atoms %d and %d has charges of its own, but one of those atoms "
                       "has none, as in a decoupled molecule: the exact sum has no such pair",
                       i + 1, j + 1);
    b->terms[b->term_count++] = (term){i < j ? i : j, i < j ? j : i, false, share};
    return FC_OK;
}

/* A site at the weighted mean of `count` parents, which is a row of VSITEN for each. */
static fc_status add_mean(builder *b, const fc_gmx_interaction *rows, size_t count, int32_t first,
                          fc_error *err)
{
    fc_auto_free fc_site_parent *parents = fc_scratch(count, sizeof *parents);
    if (!parents)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a site of %zu parents", count);
    double others = 0;
    for (size_t p = 0; p < count; p++) {
        if (rows[p].kind != FC_GMX_VSITEN || rows[p].atoms[0] != rows->atoms[0])
            return fc_fail(err, FC_ERR_INPUT, "the site %d has %zu of its %zu parents",
                           first + rows->atoms[0] + 1, p, count);
        const double weight = b->topology->functions.items[rows[p].function].values[1];
        parents[p] = (fc_site_parent){first + rows[p].atoms[1], {weight}};
        others += p > 0 ? weight : 0;
    }
    parents[0].weight[0] = 1 - others; /* as GROMACS places it */
    const fc_virtual_site site = {.particle = first + rows->atoms[0], .parent_count = count};
    return fc_sites_add(b->system, site, parents, err);
}

static fc_status add_site(builder *b, const fc_gmx_interaction *row, int32_t first, fc_error *err)
{
    /* The other kinds are averages. */
    static const fc_site_kind KINDS[FC_GMX_KINDS] = {
        [FC_GMX_VSITE2FD] = FC_SITE_2FD,   [FC_GMX_VSITE3FD] = FC_SITE_3FD,
        [FC_GMX_VSITE3FAD] = FC_SITE_3FAD, [FC_GMX_VSITE3OUT] = FC_SITE_3OUT,
        [FC_GMX_VSITE4FD] = FC_SITE_4FD,   [FC_GMX_VSITE4FDN] = FC_SITE_4FDN};
    const double *values = b->topology->functions.items[row->function].values;
    const double weights[4] = {1 - values[0] - values[1], values[0], values[1]};
    const fc_virtual_site site = {.particle = first + row->atoms[0],
                                  .kind = KINDS[row->kind],
                                  .a = values[0],
                                  .b = values[1],
                                  .c = values[2],
                                  .parent_count = (size_t)row->atom_count - 1};
    fc_site_parent parents[4];
    for (size_t p = 0; p < site.parent_count; p++)
        parents[p] = (fc_site_parent){first + row->atoms[p + 1], {weights[p]}};
    return fc_sites_add(b->system, site, parents, err);
}

/* `first` is the system's number for the molecule's first atom. */
static fc_status add_interactions(builder *b, const fc_gmx_molecule *molecule, int32_t first,
                                  fc_error *err)
{
    for (size_t e = 0; e < molecule->exclusions.count; e++) {
        const fc_excluded_pair *pair = &molecule->exclusions.items[e];
        b->terms[b->term_count++] = (term){first + pair->i, first + pair->j, true, 0};
    }
    fc_status status = FC_OK;
    for (size_t n = 0, count = molecule->interactions.count; n < count && !status;) {
        const fc_gmx_interaction *row = &molecule->interactions.items[n];
        const double rows =
            row->kind == FC_GMX_VSITEN ? b->topology->functions.items[row->function].values[0] : 1;
        if (rows < 1 || rows > (double)(count - n))
            return fc_fail(err, FC_ERR_INPUT, "the site %d cannot have %g parents",
                           first + row->atoms[0] + 1, rows);
        if (row->kind < FC_GMX_VSITE1)
            status = add_pair(b, row, first, err);
        else if (row->kind == FC_GMX_VSITEN)
            status = add_mean(b, row, (size_t)rows, first, err);
        else
            status = add_site(b, row, first, err);
        n += (size_t)rows;
    }
    return status;
}

static fc_status add_molecule(builder *b, const fc_gmx_molecule *molecule, int32_t first,
                              fc_error *err)
{
    for (size_t a = 0, i = (size_t)first; a < molecule->atoms.count; a++, i++) {
        const fc_gmx_atom *atom = &molecule->atoms.items[a];
        b->system->charges[i] = atom->charge;
        b->system->masses[i] = atom->mass;
        b->system->types[i] = atom->type;
    }
    return add_interactions(b, molecule, first, err);
}

static fc_status add_blocks(builder *b, fc_error *err)
{
    const fc_gmx_topology *topology = b->topology;
    fc_status status = FC_OK;
    int32_t first = 0;
    for (size_t n = 0; n < topology->blocks.count; n++) {
        const fc_gmx_block *block = &topology->blocks.items[n];
        const fc_gmx_molecule *molecule = &topology->molecules.items[block->molecule];
        for (int32_t copy = 0; copy < block->copies && !status; copy++) {
            status = add_molecule(b, molecule, first, err);
            first += (int32_t)molecule->atoms.count;
        }
    }
    return status ? status : add_interactions(b, &topology->between, 0, err);
}

static int compare_terms(const void *left, const void *right)
{
    const term *a = left, *b = right;
    return a->i != b->i ? a->i - b->i : a->j - b->j;
}

/* Adds up each pair's terms. */
static fc_status store_exclusions(builder *b, fc_error *err)
{
    fc_auto_free fc_excluded_pair *pairs = fc_scratch(b->term_count, sizeof *pairs);
    if (!pairs)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu excluded pairs", b->term_count);
    qsort(b->terms, b->term_count, sizeof *b->terms, compare_terms);
    size_t count = 0;
    for (const term *t = b->terms, *end = t + b->term_count; t < end;) {
        term sum = *t++;
        for (; t < end && compare_terms(t, &sum) == 0; t++) {
            sum.excludes |= t->excludes;
            sum.share += t->share;
        }
        const double scale = sum.share + !sum.excludes;
        if (scale != 1)
            pairs[count++] = (fc_excluded_pair){sum.i, sum.j, scale};
    }
    return count ? fc_system_exclude(b->system, pairs, count, err) : FC_OK;
}

static fc_status check_one_state(const fc_gmx_molecule *molecule, fc_error *err)
{
    for (size_t a = 0; a < molecule->atoms.count; a++)
        if (molecule->atoms.items[a].is_perturbed)
            return fc_fail(err, FC_ERR_INPUT,
                           "it has free-energy states, between which the charged atom %zu of '%s' "
                           "is perturbed: their mixture is no sum over one set of charges, so "
                           "judge a copy with free-energy = no",
                           a + 1, molecule->name);
    return FC_OK;
}

/* The most digits that any charge needs, of the six that gmx prints. */
static int digits_of_charges(const fc_gmx_molecule *molecule, int digits)
{
    for (size_t a = 0; a < molecule->atoms.count; a++)
        for (char text[32]; digits < 17; digits++) {
            snprintf(text, sizeof text, "%.*g", digits, molecule->atoms.items[a].charge);
            if (strtod(text, NULL) == molecule->atoms.items[a].charge)
                break;
        }
    return digits;
}

fc_status fc_gmx_build(const fc_gmx_topology *topology, bool has_free_energy, fc_frame *frame,
                       fc_error *err)
{
    fc_status status = FC_OK;
    double terms = most_terms(&topology->between);
    for (size_t n = 0; n < topology->blocks.count && !status; n++) {
        const fc_gmx_block *block = &topology->blocks.items[n];
        const fc_gmx_molecule *molecule = &topology->molecules.items[block->molecule];
        terms += block->copies * most_terms(molecule);
        if (has_free_energy && block->copies > 0)
            status = check_one_state(molecule, err);
    }
    int digits = 1;
    for (size_t m = 0; m < topology->molecules.count; m++)
        digits = digits_of_charges(&topology->molecules.items[m], digits);
    frame->charge_digits = (fc_digits){.significant = digits};
    /* The terms, their sums, and both ends of each while they are sorted and stored. */
    if (status ||
        (status =
             fc_check_host_memory(6 * sizeof(term) * terms, "the list of excluded pairs", err)) ||
        (status = fc_system_alloc(&frame->system, (size_t)topology->atom_count,
                                  FC_IN_CHARGES | FC_IN_MASSES | FC_IN_TYPES, err)))
        return status;
    fc_auto_free term *list = fc_scratch((size_t)terms, sizeof *list);
    if (!list)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %.0f excluded pairs", terms);
    builder b = {.topology = topology, .system = &frame->system, .terms = list};
    status = add_blocks(&b, err);
    return status ? status : store_exclusions(&b, err);
}
