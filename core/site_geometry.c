/* Where a virtual site lies, and how its force reaches its parents. sites.h has the formulas.
 *
 * A site's offset from its first parent is a function of three arms, each a weighted sum of the
 * vectors to the other parents. A force is spread by the transposed Jacobian of that function, as
 * virtual work demands. The function is evaluated in complex numbers: a tiny imaginary step in one
 * argument leaves the derivative in the imaginary part, exact to rounding since nothing is
 * subtracted (Squire and Trapp, 1998). */
#include <complex.h>
#include <string.h>

#include "core/box.h"
#include "core/system.h"
#include "core/vec3.h"

enum { ARMS = 3 };

static const double IMAGINARY_STEP = 1e-100;

typedef struct vector {
    double complex x[3];
} vector;

static const vector ZERO = {{0}};

/* u + factor v */
static vector plus(vector u, double complex factor, vector v)
{
    return (vector){{u.x[0] + factor * v.x[0], u.x[1] + factor * v.x[1], u.x[2] + factor * v.x[2]}};
}

static vector times(double complex factor, vector v)
{
    return plus(ZERO, factor, v);
}

static double complex dot(vector u, vector v)
{
    return u.x[0] * v.x[0] + u.x[1] * v.x[1] + u.x[2] * v.x[2];
}

static vector cross(vector u, vector v)
{
    return (vector){{u.x[1] * v.x[2] - u.x[2] * v.x[1], u.x[2] * v.x[0] - u.x[0] * v.x[2],
                     u.x[0] * v.x[1] - u.x[1] * v.x[0]}};
}

/* Zero has no direction. OpenMM's sites on a straight line have such axes, and do not use them. */
static vector unit(vector v)
{
    const double complex length2 = dot(v, v);
    return creal(length2) > 0 ? times(1 / csqrt(length2), v) : ZERO;
}

/* ---- The offset of each kind. Without weights, the arms are r_ij, r_ik and r_il. ---- */

static vector average(const fc_virtual_site *site, const vector arm[ARMS])
{
    (void)site;
    return arm[0];
}

static vector along_a_line(const fc_virtual_site *site, const vector arm[ARMS])
{
    return times(site->a, unit(arm[0]));
}

static vector towards_a_line(const fc_virtual_site *site, const vector arm[ARMS])
{
    return times(site->b, unit(plus(times(1 - site->a, arm[0]), site->a, arm[1])));
}

static vector at_an_angle(const fc_virtual_site *site, const vector arm[ARMS])
{
    const vector along = unit(arm[0]), across = unit(plus(arm[1], -dot(along, arm[1]), along));
    return plus(times(site->a, along), site->b, across);
}

static vector out_of_plane(const fc_virtual_site *site, const vector arm[ARMS])
{
    return plus(plus(times(site->a, arm[0]), site->b, arm[1]), site->c, cross(arm[0], arm[1]));
}

static vector towards_a_plane(const fc_virtual_site *site, const vector arm[ARMS])
{
    const vector first = times(1 - site->a - site->b, arm[0]);
    return times(site->c, unit(plus(plus(first, site->a, arm[1]), site->b, arm[2])));
}

static vector along_a_normal(const fc_virtual_site *site, const vector arm[ARMS])
{
    const vector back = times(-1, arm[0]);
    return times(site->c, unit(cross(plus(back, site->a, arm[1]), plus(back, site->b, arm[2]))));
}

static vector in_local_axes(const fc_virtual_site *site, const vector arm[ARMS])
{
    const vector ex = unit(arm[1]), ez = unit(cross(arm[1], arm[2])), ey = cross(ez, ex);
    return plus(plus(plus(arm[0], site->a, ex), site->b, ey), site->c, ez);
}

static vector (*const OFFSETS[FC_SITE_KINDS])(const fc_virtual_site *, const vector[ARMS]) = {
    [FC_SITE_AVERAGE] = average,     [FC_SITE_2FD] = along_a_line,
    [FC_SITE_3FD] = towards_a_line,  [FC_SITE_3FAD] = at_an_angle,
    [FC_SITE_3OUT] = out_of_plane,   [FC_SITE_4FD] = towards_a_plane,
    [FC_SITE_4FDN] = along_a_normal, [FC_SITE_LOCAL] = in_local_axes};

/* ---- One site among its parents ---- */

typedef struct geometry {
    const fc_system *system;
    bool is_periodic; /* along all axes */
    fc_lattice lattice;
    /* Of the site in hand. */
    const fc_virtual_site *site;
    const fc_site_parent *parents;
    vector arm[ARMS];
    double slope[ARMS][3][3]; /* [n][a][b] is d offset_b / d arm[n]_a */
} geometry;

static geometry geometry_of(const fc_system *system)
{
    const fc_box *box = &system->box;
    geometry g = {system, .is_periodic = box->periodic[0] && box->periodic[1] && box->periodic[2]};
    if (system->sites.count > 0)
        g.lattice = g.is_periodic ? fc_lattice_reduced(box) : fc_lattice_of(box);
    return g;
}

/* From the first parent to the nearest image of a particle. */
static void reach(const geometry *g, int32_t particle, double d[3])
{
    const fc_system *system = g->system;
    fc_add_scaled(system->positions[particle], -1, system->positions[g->parents->particle], d);
    if (g->is_periodic)
        fc_lattice_nearest_image(&g->lattice, d);
    for (int a = 0; a < 3 && !g->is_periodic; a++)
        if (system->box.periodic[a])
            fc_add_scaled(d, -rint(fc_dot(g->lattice.dual[a], d)), g->lattice.cell[a], d);
}

static void take_site(geometry *g, size_t s)
{
    g->site = &g->system->sites.list[s];
    g->parents = fc_parents_of(&g->system->sites, g->site);
    memset(g->arm, 0, sizeof g->arm);
    for (size_t p = 1; p < g->site->parent_count; p++) {
        double d[3];
        reach(g, g->parents[p].particle, d);
        for (int n = 0; n < ARMS; n++)
            g->arm[n] = plus(g->arm[n], g->parents[p].weight[n], (vector){{d[0], d[1], d[2]}});
    }
}

static void find_offset(const geometry *g, double offset[3])
{
    const vector found = OFFSETS[g->site->kind](g->site, g->arm);
    for (int a = 0; a < 3; a++)
        offset[a] = creal(found.x[a]);
}

static void find_slopes(geometry *g)
{
    for (int n = 0; n < ARMS; n++)
        for (int a = 0; a < 3; a++) {
            vector stepped[ARMS] = {g->arm[0], g->arm[1], g->arm[2]};
            stepped[n].x[a] += IMAGINARY_STEP * (double complex)I;
            const vector offset = OFFSETS[g->site->kind](g->site, stepped);
            for (int b = 0; b < 3; b++)
                g->slope[n][a][b] = cimag(offset.x[b]) / IMAGINARY_STEP;
        }
}

/* What parent p takes of a force on the site. The first parent takes what the others leave. */
static void find_share(const geometry *g, size_t p, const double force[3], double share[3])
{
    double weight[ARMS] = {0};
    if (p > 0)
        memcpy(weight, g->parents[p].weight, sizeof weight);
    for (size_t other = 1; p == 0 && other < g->site->parent_count; other++)
        fc_add_scaled(weight, -1, g->parents[other].weight, weight);
    for (int a = 0; a < 3; a++) {
        share[a] = p == 0 ? force[a] : 0;
        for (int n = 0; n < ARMS; n++)
            share[a] += weight[n] * fc_dot(g->slope[n][a], force);
    }
}

/* ---- All sites ---- */

void fc_sites_place(fc_system *system)
{
    fc_sites *sites = &system->sites;
    geometry g = geometry_of(system);
    for (size_t s = 0; s < sites->count && !sites->are_given; s++) {
        if (sites->atoms_are_displaced && fc_site_is_implicit(sites, &sites->list[s]))
            continue;
        double offset[3];
        take_site(&g, s);
        find_offset(&g, offset);
        fc_add_scaled(system->positions[g.parents->particle], 1, offset,
                      system->positions[g.site->particle]);
    }
    sites->atoms_are_displaced = sites->count > 0;
}

/* Seen from the charge, the weighted vectors to all parents add up to zero. */
void fc_sites_return_to_atoms(fc_system *system)
{
    fc_sites *sites = &system->sites;
    geometry g = geometry_of(system);
    for (size_t s = 0; s < sites->count && sites->atoms_are_displaced; s++) {
        if (!fc_site_is_implicit(sites, &sites->list[s]))
            continue;
        double offset[3], *position = system->positions[sites->list[s].particle];
        take_site(&g, s);
        find_offset(&g, offset);
        fc_add_scaled(position, -1 / g.parents->weight[0], offset, position);
    }
    sites->atoms_are_displaced = false;
}

/* The share acts at the parent, and no longer at the site. */
static void add_to_virial(const geometry *g, size_t p, const double share[3], double virial[9])
{
    double lever[3], offset[3];
    reach(g, g->parents[p].particle, lever);
    find_offset(g, offset);
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            virial[3 * a + b] += (lever[a] - offset[a]) * share[b];
}

void fc_sites_spread(const fc_system *system, double (*forces)[3], double *virial)
{
    geometry g = geometry_of(system);
    for (size_t s = system->sites.count; s-- > 0;) {
        double force[3], share[3], *of_site = forces[system->sites.list[s].particle];
        if (fc_dot(of_site, of_site) == 0)
            continue;
        memcpy(force, of_site, sizeof force);
        memset(of_site, 0, sizeof force);
        take_site(&g, s);
        find_slopes(&g);
        for (size_t p = 0; p < g.site->parent_count; p++) {
            find_share(&g, p, force, share);
            fc_add_scaled(forces[g.parents[p].particle], 1, share, forces[g.parents[p].particle]);
            if (virial && g.site->kind != FC_SITE_AVERAGE) /* an average strains with the cell */
                add_to_virial(&g, p, share, virial);
        }
    }
}

void fc_sites_spread_sizes(const fc_system *system, double *sizes)
{
    geometry g = geometry_of(system);
    for (size_t s = system->sites.count; s-- > 0;) {
        take_site(&g, s);
        find_slopes(&g);
        const double size = sizes[g.site->particle];
        sizes[g.site->particle] = 0;
        for (size_t p = 0; p < g.site->parent_count; p++) {
            double share[3], sum2 = 0;
            for (int a = 0; a < 3; a++) {
                find_share(&g, p, (const double[3]){a == 0, a == 1, a == 2}, share);
                sum2 += fc_dot(share, share);
            }
            sizes[g.parents[p].particle] += size * sqrt(sum2 / 3);
        }
    }
}
