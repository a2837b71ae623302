/* Virtual sites: particles whose position is a function of their parents', and whose force those
 * parents take over. See docs/virtual-sites.md.
 *
 * The parents are i, j, k and l, and r_ij leads from i to the nearest image of j. unit(v) is
 * v / |v|. GROMACS's a, b and c are those of a .tpr, which grompp has derived from the topology's.
 *
 *   kind      the site lies at r_i +                           GROMACS      OpenMM
 *   AVERAGE   the sum of weight[0] r_ip over the parents p     1, 2, 3, N   Two- and
 *                                                                           ThreeParticleAverageSite
 *   2FD       a unit(r_ij)                                     2fd
 *   3FD       b unit(r_ij + a r_jk)                            3fd
 *   3FAD      a unit(r_ij) + b unit(r_jk less its part         3fad
 *             along r_ij)
 *   3OUT      a r_ij + b r_ik + c r_ij x r_ik                  3out         OutOfPlaneSite
 *   4FD       c unit(r_ij + a r_jk + b r_jl)                   4fd
 *   4FDN      c unit((a r_ik - r_ij) x (b r_il - r_ij))        4fdn
 *   LOCAL     o + a ex + b ey + c ez                                        LocalCoordinatesSite
 *
 * An average's weights add up to 1. In GROMACS they are (1), (1 - a, a), (1 - a - b, a, b), and for
 * N each parent's own a. An OutOfPlaneSite's weight12, weight13 and weightCross are a, b and c. For
 * LOCAL, weight[0], [1] and [2] are the origin, x and y weights, whose sums over r_ip give o, x and
 * y. Then ex = unit(x), ez = unit(x x y) and ey = ez x ex, and (a, b, c) is the local position.
 *
 * An average whose first parent is the site's own particle is implicit, as in LAMMPS's TIP4P: one
 * particle stands for an atom and for its charge, which lies elsewhere. Placing moves that particle
 * from the atom to the charge. Spreading leaves it the atom's share of the force. */
#pragma once

#include <stdbool.h>

#include "fieldcheck.h"

typedef enum fc_site_kind {
    FC_SITE_AVERAGE,
    FC_SITE_2FD,
    FC_SITE_3FD,
    FC_SITE_3FAD,
    FC_SITE_3OUT,
    FC_SITE_4FD,
    FC_SITE_4FDN,
    FC_SITE_LOCAL,
    FC_SITE_KINDS
} fc_site_kind;

typedef struct fc_site_parent {
    int32_t particle;
    double weight[3]; /* given only for AVERAGE and LOCAL */
} fc_site_parent;

typedef struct fc_virtual_site {
    int32_t particle;
    fc_site_kind kind;
    double a, b, c;
    size_t parent_count;
    size_t first_parent; /* in fc_sites.parents; set by fc_sites_add */
} fc_virtual_site;

/* Part of an fc_system. Starts zeroed. */
typedef struct fc_sites {
    fc_virtual_site *list; /* once settled, each follows the sites that it is built on */
    fc_site_parent *parents;
    size_t count, parent_count, room, parent_room;
    bool atoms_are_displaced; /* the particles of implicit sites are at their charges */
    bool are_given; /* a code computed its forces with the sites where they are, so they stay */
} fc_sites;

struct fc_system;

/* Adds a site, in any order. The system has its count by now. fc_sites_settle must follow the last
 * one, which fc_frame_check does for a reader. */
fc_status fc_sites_add(struct fc_system *system, fc_virtual_site site,
                       const fc_site_parent *parents, fc_error *err);

/* For a reader that meets any other kind of site; `name` is the code's own for it. */
fc_status fc_sites_refuse(const char *name, fc_error *err);

/* Orders the sites and places them. Refuses a particle that is two sites, or built on itself. */
fc_status fc_sites_settle(struct fc_system *system, fc_error *err);

/* Replaces the sites of `to` by those of `from`, which has the same particles, and places them. */
fc_status fc_sites_copy(const struct fc_system *from, struct fc_system *to, fc_error *err);

void fc_sites_free(fc_sites *sites);

static inline const fc_site_parent *fc_parents_of(const fc_sites *sites,
                                                  const fc_virtual_site *site)
{
    return sites->parents + site->first_parent;
}

static inline bool fc_site_is_implicit(const fc_sites *sites, const fc_virtual_site *site)
{
    return fc_parents_of(sites, site)->particle == site->particle;
}

/* ---- Positions and forces. These need settled sites, and do nothing without any. ---- */

/* Puts every site where its parents now say. Implicit ones move only if they are at their atoms. */
void fc_sites_place(struct fc_system *system);

/* Moves the particles of implicit sites back to their atoms. */
void fc_sites_return_to_atoms(struct fc_system *system);

/* Hands each site's force to its parents, and leaves it none. `forces` has a row for every
 * particle. A `virial`, the sum of r F, becomes that of the atoms; it may be NULL. */
void fc_sites_spread(const struct fc_system *system, double (*forces)[3], double *virial);

/* The same for sizes, such as that of a charge: each parent gains the site's, times the rms share
 * that it takes of a force in any direction. */
void fc_sites_spread_sizes(const struct fc_system *system, double *sizes);

/* Zeroes the rows of the sites that are particles of their own. */
void fc_sites_drop_forces(const struct fc_system *system, double (*forces)[3]);

/* Marks, beside the marked particles, every site whose force reaches one of them. */
void fc_sites_mark_loads(const struct fc_system *system, bool *marked);
