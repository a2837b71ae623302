/* The cell list of the real-space part.
 *
 * Space is turned so that z lies along one vector, c, of the lattice, and is cut into
 * columns along it, each a stack of thin cells. Sorted by cell, the neighbours that a particle has
 * in one column are one contiguous range, and consecutive sites make compact clusters. */
#pragma once

#include "gpu/coulomb/evaluation.cuh"
#include "gpu/coulomb/upright.h"
#include "gpu/sort_plan.cuh"

namespace FC_PRECISION
{

/* The sites in a cluster, and the lanes that serve it. Each lane keeps sums for them all. */
constexpr int CLUSTER = FC_SINGLE_BUILD ? 8 : 4;

/* A cluster's lanes load this many sites at a time, and so may read that far past the last. */
constexpr int PASS = FC_SINGLE_BUILD ? 24 : 16;

/* Height as a fraction of |c|, in fixed point: unlike a float it is as fine at the far end of a
 * long box as at the near end, and it wraps by itself. */
using Level = Word;

struct alignas(16) ColumnSite {
    real x, y; /* from the column's corner, in cutoffs */
    Level level;
    real charge;
};

/* A site as a cluster sees it: from the centre of the cluster's bounding box, in cutoffs. */
struct alignas(16) Charge {
    real v[3], q;
};

/* Consecutive sites of one column. */
struct alignas(16) Cluster {
    int first, count;
    int column[2];
};

/* The lattice vectors in the columns' frame, in cutoffs over WORD_RANGE. The other parts are 0. */
struct Edges {
    real a_x, a_z, b_x, b_y, b_z, c_z;
};

/* All that depends on the box and the parameters. It lives in device memory, so graphs outlive a
 * change of them. */
struct Columns {
    fc_lattice lattice;          /* upright, in the caller's frame */
    double axes[3][3];           /* x, y and z in the caller's frame */
    double shortest;             /* lattice vector */
    double shortest_edges[3][3]; /* exactly reduced, for the search of a nearest image */
    double rise[2];              /* z of a and of b, over |c| */
    double cutoff, per_cutoff, per_height;
    double energy_unit; /* cutoff^-power */
    int count[3];       /* columns along a and b; cells in a column */
    int reach[2];       /* columns within the list radius, each way */
    Level cell_levels;  /* in a cell, rounded down */

    /* From here on lengths are in cutoffs. */
    double height;   /* |c| */
    real step[2][2]; /* x and y from a column to the next along a, and along b */
    real level_height, cells_per_length;
    real rounding;    /* the largest error of a distance between two sites */
    real home2;       /* (half the distance from a site to its nearest image)^2 */
    real list_radius; /* (cutoff + skin) / cutoff, or 1 if no list is kept */
    Edges edges;
    LawChoice laws;
};

struct CellList {
    Columns *d_columns;
    int most_cells, most_columns;
    Cluster *d_clusters; /* by column, with an empty one between some columns */
    int *d_cluster_count;
    int *d_first; /* each cell's first site; from the last cell on, the number of sites */
    ColumnSite *d_sites;
    int *d_index;       /* the particle that each site stands for */
    int *d_rank;        /* each particle's site, or -1 if it has no charge */
    const int *d_stale; /* unless it is NULL, the list is built only when this is set */
    Sort sort;
    int *d_members; /* deterministic only: the particles of each cell, in any order */
    bool deterministic;
};

/* While it is built, the list borrows room for a site and for two words for each particle. */
CellList cell_list_alloc(Context *context, bool deterministic, void *d_sites_room,
                         void *d_words_room);
void cell_list_set(const CellList &cells, const fc_coulomb_params &params, double skin, int power,
                   const LawChoice &laws, fc_basis *basis, const Context &context);
void cell_list_build(const CellList &cells, const Evaluation &evaluation);

/* Whether a list of this range can be kept in a reduced lattice: it holds only nearest images. */
inline bool holds_list(const fc_lattice &reduced, double range)
{
    return 2 * range < fc_lattice_least_width(&reduced);
}

FC_INLINE int most_clusters(const CellList &cells, int particles)
{
    return particles / CLUSTER + cells.most_columns;
}

struct ColumnPlace {
    int column[2];
    ColumnSite site;
};

/* The level at a height of `turns` times |c|. A NaN, from an overflow, still gives a valid one. */
__device__ __forceinline__ Level level_of(double turns)
{
    return (Level)(__double2ull_rd((turns - floor(turns)) * WORD_RANGE));
}

__device__ __forceinline__ int cell_in_column(Level level, int cells)
{
#if FC_SINGLE_BUILD
    return (int)__umulhi(level, cells);
#else
    return (int)__umul64hi(level, cells);
#endif
}

__device__ __forceinline__ ColumnPlace column_place(const Columns &columns,
                                                    const Particle &particle)
{
    double r[3], within[2];
    for (int i = 0; i < 3; i++)
        r[i] = (double)particle.position[i] - columns.lattice.origin[i];
    double turns = dot(columns.axes[2], r) * columns.per_height;
    ColumnPlace place = {};
    for (int a = 0; a < 2; a++) {
        const double fraction = dot(columns.lattice.dual[a], r), image = floor(fraction);
        const double coordinate = (fraction - image) * columns.count[a];
        place.column[a] = min((int)fmax(coordinate, 0.0), columns.count[a] - 1);
        within[a] = coordinate - place.column[a];
        turns -= image * columns.rise[a];
    }
    place.site = {(real)(within[0] * columns.step[0][0] + within[1] * columns.step[1][0]),
                  (real)(within[0] * columns.step[0][1] + within[1] * columns.step[1][1]),
                  level_of(turns), particle.charge};
    return place;
}

} // namespace FC_PRECISION
