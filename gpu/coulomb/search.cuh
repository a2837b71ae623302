/* Finds the sources within the cutoff of a cluster's targets.
 *
 * A cluster's lanes first plan one range of sites each, in one image of one column. Then they go
 * through the ranges together, move each site into the cluster's frame, and list those in reach.
 * The search pauses when a list is nearly full, so no number of neighbours is too many.
 * A warp serves several clusters, and all its lanes call these functions together. */
#pragma once

#include <limits>

#include "gpu/coulomb/reach_test.cuh"

namespace FC_PRECISION
{

/* Sources that a list holds. More would take shared memory from other blocks. */
constexpr int LIST = FC_SINGLE_BUILD ? 108 : 40;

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

/* Which ranges to plan next. The columns around a cluster's own are numbered row by row. */
struct Sweep {
    real radius;        /* in cutoffs, from 1 to Columns.list_radius */
    int column, stride; /* the next to plan, and the distance between two that it takes */
    int lap;            /* how often the next ranges have passed the top of their column */
    bool once;          /* a pair is found from only one of its ends */
};

/* In shared memory. */
struct Neighbours {
    real target_v[3][CLUSTER], target_q[CLUSTER];
    Range range[CLUSTER + 1]; /* those that hold sites, and then one that ends at 0 */
    Sweep sweep;
    Cluster cluster;
    Bounds bounds;
};

struct SourceList {
    ReachTest test;
    Charge source[LIST];
    int site[LIST];
};

/* From a source to a target. */
struct Offset {
    real v[3], r2;
};

__device__ __forceinline__ Offset offset_of(const real (&target_v)[3][CLUSTER], int target,
                                            const Charge &source)
{
    const real x = target_v[0][target] - source.v[0];
    const real y = target_v[1][target] - source.v[1];
    const real z = target_v[2][target] - source.v[2];
    return {{x, y, z}, x * x + y * y + z * z};
}

/* How far a cluster's lanes have come through the planned ranges. */
struct Search {
    int range, taken; /* the current one, and the sites taken from it */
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
                                          const Neighbours &near, const Sweep &sweep, int number,
                                          bool *goes_on)
{
    const Cluster &cluster = near.cluster;
    const Bounds &bounds = near.bounds;
    const int row = 2 * columns.reach[1] + 1;
    const int step[2] = {number / row - columns.reach[0], number % row - columns.reach[1]};
    Range range = {};
    real half_chord2 = sweep.radius * sweep.radius;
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
    const bool upwards = sweep.once && (step[0] | step[1]) == 0;
    int lap = 0;
    int low = own_cell + (upwards ? 0 : (int)floor(within - below * columns.cells_per_length));
    low = unwrap(low, stack, &lap);
    lap += sweep.lap;
    const int high = own_cell + (int)floor(within + above * columns.cells_per_length) - lap * stack;
    if (high < 0)
        return range;
    if (sweep.lap > 0)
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

/* Plans the next ranges, and returns false if no columns are left. */
__device__ __forceinline__ bool plan_ranges(const CellList &cells, const Columns &columns,
                                            Neighbours *s_near, Search *search)
{
    const Sweep sweep = s_near->sweep;
    if (__all_sync(ALL_LANES, sweep.column >= columns_in_reach(columns)))
        return false;
    const int lane = cluster_lane();
    bool goes_on = false;
    const Range range =
        range_of(cells, columns, *s_near, sweep, sweep.column + lane * sweep.stride, &goes_on);
    const unsigned filled = cluster_ballot(range.first < range.end);
    const bool laps = __any_sync(ALL_LANES, goes_on);
    __syncwarp();
    if (range.first < range.end)
        s_near->range[__popc(filled & ((1U << lane) - 1))] = range;
    if (lane == 0) {
        s_near->range[__popc(filled)] = {};
        s_near->sweep.lap = laps ? sweep.lap + 1 : 0;
        s_near->sweep.column = sweep.column + (laps ? 0 : CLUSTER * sweep.stride);
    }
    __syncwarp();
    search->range = 0;
    return true;
}

/* To find each pair once, a cluster searches its own column upwards, and the columns after it.
 * `parts` searches share a cluster's columns. */
__device__ __forceinline__ Search begin_search(const Columns &columns, real radius, bool once,
                                               int part, int parts, Neighbours *s_near)
{
    if (cluster_lane() == 0) {
        s_near->sweep = {radius, (once ? columns_in_reach(columns) / 2 : 0) + part, parts, 0, once};
        s_near->range[0] = {};
    }
    __syncwarp();
    return {};
}

/* A lane's share of a pass: the sites from `first` on, CLUSTER apart, in the cluster's frame. */
struct Candidates {
    static constexpr int COUNT = PASS / CLUSTER;
    Charge source[COUNT];
    int first, end; /* sites from `end` on are past the range's end */
};

/* It loads past the range's end, so that no branch keeps its loads from being in flight together.
 */
__device__ __forceinline__ Candidates load_candidates(const ColumnSite *__restrict__ d_sites,
                                                      real level_height, const Neighbours &near,
                                                      const Search &search)
{
    const Range range = near.range[search.range];
    Candidates candidates = {{}, range.first + search.taken + cluster_lane(), range.end};
#pragma unroll
    for (int n = 0; n < Candidates::COUNT; n++) {
        const ColumnSite at = (d_sites + candidates.first)[n * CLUSTER];
        candidates.source[n] = {{range.shift[0] + at.x, range.shift[1] + at.y,
                                 range.shift[2] + level_height * (real)(at.level - range.floor)},
                                at.charge};
    }
    return candidates;
}

/* Gives `visit` the sites of the planned ranges, each with its number and whether it is before its
 * range's end. While it visits one pass, the next is on its way. Stops early and returns true if
 * one of the warp's lists might outgrow `room`. */
template <typename Visit>
__device__ __forceinline__ bool walk_ranges(const CellList &cells, const Columns &columns,
                                            const Neighbours &near, int room, Search *search,
                                            Visit visit)
{
    const real level_height = columns.level_height;
    Candidates now = load_candidates(cells.d_sites, level_height, near, *search);
#pragma unroll 1
    while (__any_sync(ALL_LANES, now.end > 0)) {
        if (__any_sync(ALL_LANES, search->listed > room - PASS))
            return true;
        const bool goes_on = now.first - cluster_lane() + PASS < now.end;
        search->taken = goes_on ? search->taken + PASS : 0;
        search->range += !goes_on && now.end > 0;
        const Candidates next = load_candidates(cells.d_sites, level_height, near, *search);
#pragma unroll
        for (int n = 0; n < Candidates::COUNT; n++)
            visit(now.source[n], now.first + n * CLUSTER, now.first + n * CLUSTER < now.end);
        now = next;
    }
    return false;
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

/* Of the targets that place_cluster filled in. A __syncwarp must follow. */
__device__ __forceinline__ void prepare_test(const Neighbours &near, SourceList *s_list)
{
    const int lane = cluster_lane();
    const real v[3] = {near.target_v[0][lane], near.target_v[1][lane], near.target_v[2][lane]};
    set_reach(&s_list->test, lane, lane < near.cluster.count, v, near.bounds.rounding);
}

/* Returns true if it paused because one of the warp's lists might not hold another pass. */
__device__ __forceinline__ bool find_sources(const CellList &cells, const Columns &columns,
                                             Neighbours *s_near, SourceList *s_list, Search *search)
{
    while (true) {
        const ReachTest test = s_list->test;
        const auto list = [&](const Charge &source, int site, bool exists) {
            const bool in_reach = may_reach(test, source) & exists;
            const int place = claim_place(in_reach, search);
            if (in_reach) {
                s_list->source[place] = source;
                s_list->site[place] = site;
            }
        };
        if (walk_ranges(cells, columns, *s_near, LIST, search, list))
            return true;
        if (!plan_ranges(cells, columns, s_near, search))
            return false;
    }
}

} // namespace FC_PRECISION
