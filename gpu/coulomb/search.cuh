/* Finds the sources within the cutoff of a cluster's bounding box.
 *
 * A cluster's lanes first plan one range of sites each, in one image of one column. Then they go
 * through the ranges together, move each site into the cluster's frame, and list those in reach.
 * The search pauses when a list is nearly full, so no number of neighbours is too many.
 * A warp serves several clusters, and all its lanes call these functions together. */
#pragma once

#include <limits>

#include "gpu/coulomb/columns.cuh"

namespace FC_PRECISION
{

/* Sources that a list holds. More would take shared memory from other blocks. */
constexpr int LIST = FC_SINGLE_BUILD ? 128 : 48;

/* A site in first..end-1 lies at shift + (x, y, its height above the level `floor`). */
struct alignas(8) Range {
    int first, end;
    Level floor;
    real shift[3];
};

struct Bounds {
    real half[3];   /* the box's half widths */
    real centre[2]; /* from the column's corner */
    Level bottom;
    real rounding; /* as in Columns, which leaves out the cluster's own height */
};

/* In shared memory. */
struct Neighbours {
    real target_v[3][CLUSTER], target_q[CLUSTER];
    Range range[CLUSTER];
    Cluster cluster;
    Bounds bounds;
};

struct SourceList {
    Charge source[LIST];
    int site[LIST];
};

/* From a source to a target. */
struct Offset {
    real v[3], r2;
};

__device__ __forceinline__ Offset offset_of(const Neighbours &near, int target,
                                            const Charge &source)
{
    const real x = near.target_v[0][target] - source.v[0];
    const real y = near.target_v[1][target] - source.v[1];
    const real z = near.target_v[2][target] - source.v[2];
    return {{x, y, z}, x * x + y * y + z * z};
}

/* The columns around a cluster's own are numbered row by row. */
struct Search {
    real radius;        /* in cutoffs, from 1 to Columns.list_radius */
    int column, stride; /* the next to plan, and the distance between two that it takes */
    bool once;          /* a pair is found from only one of its ends */
    int lap;            /* how often the next ranges have passed the top of their column */
    unsigned pending;   /* the ranges that are not finished */
    int taken;          /* from the first of them */
    int listed;
};

__device__ __forceinline__ int cluster_lane()
{
    return (int)(threadIdx.x % CLUSTER);
}

/* The votes of this cluster's lanes, from bit 0. */
__device__ __forceinline__ unsigned cluster_ballot(bool vote)
{
    return __ballot_sync(ALL_LANES, vote) >> (threadIdx.x % WARP - cluster_lane()) &
           ((1U << CLUSTER) - 1);
}

template <typename Number>
__device__ __forceinline__ Number cluster_max(Number value)
{
    for (int distance = CLUSTER / 2; distance > 0; distance /= 2)
        value = max(value, __shfl_xor_sync(ALL_LANES, value, distance));
    return value;
}

/* A coordinate beyond every cutoff, whose square is still finite. */
constexpr real NOWHERE = (real)1e18;

/* The largest error of a distance, in a cluster that reaches `extent` from its centre. */
__device__ __forceinline__ real rounding_within(const Columns &columns, real extent)
{
    return columns.rounding + 8 * std::numeric_limits<real>::epsilon() * extent;
}

/* Fills in the cluster, its bounds and its targets. */
__device__ __forceinline__ void place_cluster(const CellList &cells, const Columns &columns,
                                              const Cluster &cluster, Neighbours *s_near)
{
    const int lane = cluster_lane();
    const ColumnSite site = cells.d_sites[cluster.first + (lane < cluster.count ? lane : 0)];
    const real across[2] = {site.x, site.y};
    Bounds bounds = {};
    for (int i = 0; i < 2; i++) {
        const real low = -cluster_max(-across[i]), high = cluster_max(across[i]);
        bounds.centre[i] = (low + high) / 2;
        bounds.half[i] = (high - low) / 2;
    }
    bounds.bottom = ~cluster_max(~site.level);
    const real z = columns.level_height * (real)(site.level - bounds.bottom);
    bounds.half[2] = cluster_max(z) / 2;
    bounds.rounding = rounding_within(columns, bounds.half[2]);

    s_near->target_v[0][lane] = lane < cluster.count ? site.x - bounds.centre[0] : NOWHERE;
    s_near->target_v[1][lane] = site.y - bounds.centre[1];
    s_near->target_v[2][lane] = z - bounds.half[2];
    s_near->target_q[lane] = site.charge;
    if (lane == 0) {
        s_near->cluster = cluster;
        s_near->bounds = bounds;
    }
    __syncwarp();
}

__device__ __forceinline__ int columns_in_reach(const Columns &columns)
{
    return (2 * columns.reach[0] + 1) * (2 * columns.reach[1] + 1);
}

/* To find each pair once, a cluster searches its own column upwards, and the columns after it.
 * `parts` searches share a cluster's columns. */
__device__ __forceinline__ Search search_of(const Columns &columns, real radius, bool once,
                                            int part, int parts)
{
    return {radius, (once ? columns_in_reach(columns) / 2 : 0) + part, parts, once, 0, 0, 0, 0};
}

/* index = image * count + the result, which is in 0..count-1 */
__device__ __forceinline__ int unwrap(int index, int count, int *image)
{
    *image = 0;
    if ((unsigned)index < (unsigned)count)
        return index;
    *image = index < 0 ? -1 - (-1 - index) / count : index / count;
    return index - *image * count;
}

/* The cells of a column that the cutoff may reach, after `lap` passes of its top. */
__device__ __forceinline__ Range range_of(const CellList &cells, const Columns &columns,
                                          const Neighbours &near, const Search &search, int number,
                                          bool *goes_on)
{
    const Cluster &cluster = near.cluster;
    const Bounds &bounds = near.bounds;
    const int row = 2 * columns.reach[1] + 1;
    const int step[2] = {number / row - columns.reach[0], number % row - columns.reach[1]};
    Range range = {};
    real half_chord2 = search.radius * search.radius;
    for (int i = 0; i < 2; i++) {
        const real along_a = columns.step[0][i], along_b = columns.step[1][i];
        range.shift[i] = (real)step[0] * along_a + (real)step[1] * along_b - bounds.centre[i];
        const real gap = fabs(range.shift[i] + (along_a + along_b) / 2) -
                         (fabs(along_a) + fabs(along_b)) / 2 - bounds.half[i] - bounds.rounding;
        half_chord2 -= gap < 0 ? 0 : gap * gap;
    }
    if (!(half_chord2 > 0) || step[0] > columns.reach[0] || cluster.count == 0)
        return range;

    int image[2];
    const int column =
        unwrap(cluster.column[0] + step[0], columns.count[0], &image[0]) * columns.count[1] +
        unwrap(cluster.column[1] + step[1], columns.count[1], &image[1]);
    Level level = bounds.bottom;
    if (image[0] | image[1])
        level -= level_of(image[0] * columns.rise[0] + image[1] * columns.rise[1]);

    const int stack = columns.count[2], own_cell = cell_in_column(level, stack);
    const real within = (real)(Level)(level * stack) * (real)(1 / WORD_RANGE);
    const real below = sqrt(half_chord2) + bounds.rounding, above = below + 2 * bounds.half[2];
    const bool upwards = search.once && (step[0] | step[1]) == 0;
    int lap = 0;
    int low = own_cell + (upwards ? 0 : (int)floor(within - below * columns.cells_per_length));
    low = unwrap(low, stack, &lap);
    lap += search.lap;
    const int high = own_cell + (int)floor(within + above * columns.cells_per_length) - lap * stack;
    if (high < 0)
        return range;
    if (search.lap > 0)
        low = 0;
    *goes_on = high >= stack;

    const int *d_first = cells.d_first + column * stack;
    range.first = upwards && lap == 0 ? cluster.first : d_first[low];
    range.end = d_first[min(high + 1, stack)];
    range.floor = low * columns.cell_levels;
    range.shift[2] =
        (real)((((double)range.floor - (double)level) / WORD_RANGE + lap) * columns.height -
               bounds.half[2]);
    return range;
}

__device__ __forceinline__ void plan_ranges(const CellList &cells, const Columns &columns,
                                            Neighbours *s_near, Search *search)
{
    bool goes_on = false;
    const Range range = range_of(cells, columns, *s_near, *search,
                                 search->column + cluster_lane() * search->stride, &goes_on);
    __syncwarp();
    s_near->range[cluster_lane()] = range;
    __syncwarp();
    search->pending = cluster_ballot(range.first < range.end);
    search->lap = __any_sync(ALL_LANES, goes_on) ? search->lap + 1 : 0;
    if (search->lap == 0)
        search->column += CLUSTER * search->stride;
}

/* The hardware clamps a float to 0..1 for free. That changes no test against a radius of 1. */
__device__ __forceinline__ real gap_of(real excess)
{
#if FC_SINGLE_BUILD
    return __saturatef(excess);
#else
    return fmax(excess, 0.0);
#endif
}

/* A lane's share of one pass: the sites from `first` on, CLUSTER apart, in the cluster's frame. */
struct Candidates {
    static constexpr int COUNT = PASS / CLUSTER;
    Charge source[COUNT];
    int first, left; /* sites from first + left on are past the range's end */
};

/* One pass over the first pending range. It loads past the range's end, so that no branch keeps
 * its loads from being in flight together. */
__device__ __forceinline__ Candidates load_candidates(const ColumnSite *__restrict__ d_sites,
                                                      real level_height, const Neighbours &near,
                                                      Search *search)
{
    const Range range = near.range[max(__ffs((int)search->pending) - 1, 0)];
    const int first = range.first + search->taken + cluster_lane();
    const int left = search->pending ? range.end - first : 0;
    search->taken += PASS;
    if (left + cluster_lane() <= PASS) {
        search->pending &= search->pending - 1;
        search->taken = 0;
    }

    Candidates candidates = {{}, first, left};
#pragma unroll
    for (int n = 0; n < Candidates::COUNT; n++) {
        const ColumnSite at = (d_sites + first)[n * CLUSTER];
        candidates.source[n] = {{range.shift[0] + at.x, range.shift[1] + at.y,
                                 range.shift[2] + level_height * (real)(at.level - range.floor)},
                                at.charge};
    }
    return candidates;
}

/* Counts the lanes of the cluster that `add` to its list, and returns this lane's place there. */
__device__ __forceinline__ int claim_place(bool adds, Search *search)
{
    const unsigned lane_bit = 1U << threadIdx.x % WARP;
    const unsigned own_lanes = (lane_bit >> cluster_lane()) * ((1U << CLUSTER) - 1);
    const unsigned votes = __ballot_sync(ALL_LANES, adds) & own_lanes;
    const int place = search->listed + __popc(votes & (lane_bit - 1));
    search->listed += __popc(votes);
    return place;
}

/* Lists those within the cutoff of a box with these half widths. */
__device__ __forceinline__ void list_sources(const Candidates &candidates, const real half[3],
                                             SourceList *s_list, Search *search)
{
#pragma unroll
    for (int n = 0; n < Candidates::COUNT; n++) {
        const Charge &source = candidates.source[n];
        real gap[3];
        for (int i = 0; i < 3; i++)
            gap[i] = gap_of(fabs(source.v[i]) - half[i]);
        const bool in_reach = (gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2] < 1) &
                              (n * CLUSTER < candidates.left);
        const int place = claim_place(in_reach, search);
        if (in_reach) {
            s_list->source[place] = source;
            s_list->site[place] = candidates.first + n * CLUSTER;
        }
    }
}

/* Returns true if it paused because one of the warp's lists might not hold another pass. */
__device__ __forceinline__ bool find_sources(const CellList &cells, const Columns &columns,
                                             Neighbours *s_near, SourceList *s_list, Search *search)
{
    while (true) {
        real half[3];
        for (int i = 0; i < 3; i++)
            half[i] = s_near->bounds.half[i] + s_near->bounds.rounding;
        const real level_height = columns.level_height;
        while (__any_sync(ALL_LANES, search->pending != 0)) {
            if (__any_sync(ALL_LANES, search->listed > LIST - PASS))
                return true;
            list_sources(load_candidates(cells.d_sites, level_height, *s_near, search), half,
                         s_list, search);
        }
        if (search->column >= columns_in_reach(columns))
            return false;
        plan_ranges(cells, columns, s_near, search);
    }
}

} // namespace FC_PRECISION
