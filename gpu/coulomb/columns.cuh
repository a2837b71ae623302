/* The cell list of the real-space part.
 *
 * Space is turned so that z lies along one vector, c, of the reduced lattice, and is cut into
 * columns along it, each a stack of thin cells. Sorted by cell, the neighbours that a particle has
 * in one column are one contiguous range, which is trimmed to the sphere of the cutoff. */
#pragma once

#include "core/box.h"
#include "gpu/coulomb/evaluation.cuh"

namespace FC_PRECISION
{

/* Height as a fraction of |c|, in fixed point: unlike a float it is as fine at the far end of a
 * long box as at the near end, and it wraps by itself. */
using Level = Word;

struct alignas(16) ColumnSite {
    real x, y; /* from the column's corner */
    Level level;
    real charge;
};

/* The sites' rounded coordinates serve pairs with near2 <= r^2 <= inner2. Closer pairs have forces
 * large enough to magnify the rounding, and up to outer2 it could move a pair across the cutoff. */
struct PairScales {
    real near2, inner2, outer2;
    real alpha, level_height;
};

/* All that depends on the box. It lives in device memory, so graphs outlive a change of box. */
struct Columns {
    fc_lattice lattice; /* reduced, in the caller's frame */
    double axes[3][3];  /* x, y and z in the caller's frame */
    double height;      /* |c| */
    double shortest;    /* lattice vector */
    double rise[2];     /* z of a and of b, over the height */
    double alpha, cutoff;
    int count[3];      /* columns along a and b; cells in a column */
    int reach[2];      /* columns within the cutoff, each way */
    Level cell_levels; /* in a cell, rounded down */
    real step[2][2];   /* x and y from a column to the next along a, and along b */
    real gap[2];       /* between a column's opposite faces */
    real cells_per_length;
    real squareness; /* distance^2 >= squareness (gap_a^2 + gap_b^2) in skewed columns */
    PairScales scales;
};

struct CellList {
    Columns *d_columns;
    int *d_first; /* each cell's first site; from the last cell on, the number of sites */
    int most_cells;
    int *d_index;   /* the particle that each site stands for */
    int *d_members; /* deterministic only */
    void *d_scan_space;
    size_t scan_bytes;
    SortSpace sort; /* d_rank ends as each particle's site, or -1 */
};

CellList cell_list_alloc(Context *context, bool deterministic);
void cell_list_set(const CellList &cells, const fc_coulomb_params &params, cudaStream_t stream);
fc_status cell_list_build(const CellList &cells, const Evaluation &evaluation, fc_error *err);

struct ColumnPlace {
    int column[2];
    real within[2]; /* fraction of the column along a and b */
    ColumnSite site;
};

/* Any number of turns; a NaN, which only overflow can cause, gives some level. */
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
    double turns = dot(columns.axes[2], r) / columns.height;
    ColumnPlace place = {};
    for (int a = 0; a < 2; a++) {
        const double fraction = dot(columns.lattice.dual[a], r), image = floor(fraction);
        const double coordinate = (fraction - image) * columns.count[a];
        place.column[a] = min((int)fmax(coordinate, 0.0), columns.count[a] - 1);
        within[a] = coordinate - place.column[a];
        place.within[a] = (real)within[a];
        turns -= image * columns.rise[a];
    }
    place.site = {(real)(within[0] * columns.step[0][0] + within[1] * columns.step[1][0]),
                  (real)(within[0] * columns.step[0][1] + within[1] * columns.step[1][1]),
                  level_of(turns), particle.charge};
    return place;
}

} // namespace FC_PRECISION
