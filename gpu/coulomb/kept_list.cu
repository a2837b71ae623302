#include "gpu/coulomb/kept_list.cuh"

#include <algorithm>
#include <climits>

#include "gpu/coulomb/search.cuh"

namespace FC_PRECISION
{

constexpr int WARP_CLUSTERS = WARP / CLUSTER;

/* Blocks of the listing kernel that leave each other enough registers on a multiprocessor. */
constexpr int LIST_BLOCKS = FC_SINGLE_BUILD ? 16 : 8;

/* While a segment is gathered, an entry holds its shell above its site. */
constexpr int SITE_BITS = 28;
static_assert(SHELLS <= 1 << (32 - SITE_BITS));

/* After a list could not be built, this many calls do without one. */
constexpr int PAUSE = 32;

/* Of the point `offset` away from the particle, in the caller's frame. */
static __device__ __forceinline__ Fractions fractions_of(const fc_lattice &lattice,
                                                         const Particle &particle,
                                                         const double offset[3])
{
    double r[3];
    for (int i = 0; i < 3; i++)
        r[i] = (double)particle.position[i] - lattice.origin[i] + offset[i];
    return {{level_of(dot(lattice.dual[0], r)), level_of(dot(lattice.dual[1], r)),
             level_of(dot(lattice.dual[2], r))},
            particle.charge};
}

static __device__ __forceinline__ Fractions fractions_of(const fc_lattice &lattice,
                                                         const Particle &particle)
{
    const double none[3] = {-0.0, -0.0, -0.0};
    return fractions_of(lattice, particle, none);
}

/* How far apart, in cutoffs, a pair that is now within the cutoff can have been when it was listed.
 * The strain E since then shrinks no length by more than a share |E|, its Frobenius norm. */
static __device__ double listed_reach(const Columns &columns, const ListState &state, double moved)
{
    double strain2 = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            double strain = -(i == j);
            for (int a = 0; a < 3; a++)
                strain += columns.lattice.cell[a][i] * state.dual[a][j];
            strain2 += strain * strain;
        }
    const double least_stretch = 1 - sqrt(strain2), rounding = 1e-6 + 2 * columns.rounding;
    return least_stretch > 0 ? (1 + 2 * moved) * (1 + rounding) / least_stretch : INFINITY;
}

/* One thread calls this, once every particle's displacement is known. */
static __device__ void decide(const Columns &columns, int count, double moved, ListState *state)
{
    const double reach = listed_reach(columns, *state, moved), radius = columns.list_radius;
    const bool serves =
        state->usable && state->count == count && state->cutoff == columns.cutoff && reach < radius;
    state->stale = !serves;
    state->builds = !serves && state->pause == 0 && radius > 1;
    if (serves) {
        const double outer_shells =
            (SHELLS - INNER_SHELLS) * (reach * reach - 1) / (radius * radius - 1);
        state->shells = min(INNER_SHELLS + (int)ceil(outer_shells), SHELLS);
        return;
    }
    state->usable = state->builds;
    state->shells = INNER_SHELLS;
    state->pause = max(state->pause - 1, 0);
    state->used = 0;
    state->clusters_taken = 0;
    state->count = count;
    state->cutoff = columns.cutoff;
    memcpy(state->dual, columns.lattice.dual, sizeof state->dual);
}

/* Moves each site to its particle, and finds the largest displacement. A particle that has gained
 * or lost its charge counts as infinitely far. The last block to finish then decides.
 * Mapping: threads stride over i, and take both site i and particle i.
 * Traffic: 16 B read scattered, and 52 B coalesced. The CPU keeps no list. */
static __global__ void __launch_bounds__(PLAIN_BLOCK)
    follow_kernel(KeptList list, CellList cells, Particles particles)
{
    __shared__ Columns s_columns;
    __shared__ real s_farthest2;
    ListState *state = list.d_state;
    const bool comparable = state->usable && state->count == particles.count;
    const int sites = cells.d_first[cells.most_cells];
    copy_to_shared(&s_columns, cells.d_columns);
    if (threadIdx.x == 0)
        s_farthest2 = 0;
    __syncthreads();

    real farthest2 = 0;
    for (int i = thread_index(); i < particles.count && comparable;
         i += (int)gridDim.x * PLAIN_BLOCK) {
        const int owner = i < sites ? cells.d_index[i] : i;
        const Level then[3] = {list.d_then[i][0], list.d_then[i][1], list.d_then[i][2]};
        const bool has_site = cells.d_rank[i] >= 0;
        const Particle own = fetch_particle(particles, i), moved = fetch_particle(particles, owner);
        if (has_site != (validated(particles, i, own).charge != 0))
            farthest2 = INFINITY;
        if (i < sites) {
            const Fractions now = list.d_now[i] = fractions_of(s_columns.lattice, moved);
            const auto [step, charge] = charge_of(s_columns.edges, then, now);
            farthest2 = fmax(farthest2, step[0] * step[0] + step[1] * step[1] + step[2] * step[2]);
        }
    }
    raise_maximum(&s_farthest2, farthest2);
    __syncthreads();
    if (threadIdx.x >= WARP)
        return;
    raise_maximum(&state->farthest2, s_farthest2);
    __threadfence();
    __syncwarp();
    if (threadIdx.x == 0 && atomicInc(&state->blocks_done, gridDim.x - 1) == gridDim.x - 1) {
        __threadfence();
        const double moved2 = __ldcg(&state->farthest2);
        decide(s_columns, particles.count, sqrt(moved2), state);
        state->farthest2 = 0;
    }
}

/* One cluster's share of shared memory. */
struct ListMemory {
    Neighbours near;
    unsigned entry[SEGMENT];
    SegmentHead head;
};

static __device__ __forceinline__ void give_up(ListState *state)
{
    state->usable = false;
    state->pause = PAUSE;
}

/* Whether every source stays the image nearest to the cluster's centre while the list serves. */
static __device__ bool has_only_nearest_images(const Columns &columns, const Bounds &bounds)
{
    const double radius = columns.list_radius;
    const double reach = 1.001 * (radius + (radius - 1) / 2 + 2 * bounds.rounding);
    bool nearest = true;
    for (int a = 0; a < 3; a++) {
        double fraction = reach / columns.lattice.width[a];
        for (int i = 0; i < 3; i++)
            fraction += bounds.half[i] * fabs(dot(columns.lattice.dual[a], columns.axes[i]));
        nearest = nearest && fraction * columns.cutoff < 0.5;
    }
    return nearest;
}

/* Records where the cluster's targets are, and its centre. */
static __device__ __forceinline__ void record_targets(const KeptList &list, const CellList &cells,
                                                      const Columns &columns,
                                                      const Particles &particles, ListMemory *s_own)
{
    const Neighbours &near = s_own->near;
    const int lane = cluster_lane(), site = near.cluster.first + lane;
    if (lane >= near.cluster.count)
        return;
    const Particle particle = fetch_particle(particles, cells.d_index[site]);
    const Fractions now = list.d_now[site] = fractions_of(columns.lattice, particle);
    for (int a = 0; a < 3; a++)
        list.d_then[site][a] = now.along[a];
    if (lane > 0)
        return;
    double to_centre[3] = {};
    for (int a = 0; a < 3; a++)
        for (int axis = 0; axis < 3; axis++)
            to_centre[axis] -= columns.cutoff * near.target_v[a][0] * columns.axes[a][axis];
    const Fractions centre = fractions_of(columns.lattice, particle, to_centre);
    s_own->head = {
        {centre.along[0], centre.along[1], centre.along[2]}, site, near.cluster.count, 0};
    if (!has_only_nearest_images(columns, near.bounds))
        give_up(list.d_state);
}

/* A cluster's targets t, such that |s - t|^2 = |s|^2 + square + minus_twice . s, which takes half
 * the instructions that differences do. `square` is lowered by the most that rounding can add. */
struct ExpandedTargets {
    real minus_twice[CLUSTER][3], square[CLUSTER];
};

static __device__ __forceinline__ ExpandedTargets expand_targets(const Neighbours &near,
                                                                 real radius)
{
    const real *half = near.bounds.half, extent = radius + 2 * (half[0] + half[1] + half[2]);
    const real rounding = near.bounds.rounding;
    const real margin = 4 * std::numeric_limits<real>::epsilon() * extent * extent +
                        (2 * radius + rounding) * rounding;
    ExpandedTargets targets = {};
    for (int k = 0; k < CLUSTER; k++) {
        targets.square[k] = -margin;
        for (int a = 0; a < 3; a++) {
            targets.minus_twice[k][a] = -2 * near.target_v[a][k];
            targets.square[k] += near.target_v[a][k] * near.target_v[a][k];
        }
    }
    return targets;
}

/* By its distance from the nearest target, rounded down. From SHELLS on it is out of reach. */
static __device__ __forceinline__ int shell_of(const ExpandedTargets &targets, const Charge &source,
                                               real shells_per_area)
{
    const real *s = source.v;
    real r2 = NOWHERE;
    for (int k = 0; k < CLUSTER; k++) {
        const real *t = targets.minus_twice[k];
        r2 = fmin(r2, targets.square[k] + t[0] * s[0] + t[1] * s[1] + t[2] * s[2]);
    }
    r2 = r2 + s[0] * s[0] + s[1] * s[1] + s[2] * s[2];
    static_assert(INNER_SHELLS == 3);
    const int outer = (int)(INNER_SHELLS + (r2 - 1) * shells_per_area);
    return r2 < 1 ? (r2 > (real)0.04) + (r2 > (real)0.2) : outer;
}

/* The whole warp writes one cluster's `count` gathered entries as segment `number`, sorted by
 * shell, from the entry `first` on. Requires: count <= ROUNDS * WARP. */
template <int ROUNDS>
static __device__ __forceinline__ void
write_segment(const KeptList &list, int count, const ListMemory &gathered, int number, int first)
{
    __shared__ int s_place[SHELLS];
    const int lane = (int)threadIdx.x;
    if (lane < SHELLS)
        s_place[lane] = 0;
    __syncwarp();
    unsigned entry[ROUNDS];
    int rank[ROUNDS];
#pragma unroll
    for (int k = 0; k < ROUNDS; k++)
        entry[k] = gathered.entry[k * WARP + lane];
#pragma unroll
    for (int k = 0; k < ROUNDS; k++)
        rank[k] = k * WARP + lane < count ? atomicAdd(&s_place[entry[k] >> SITE_BITS], 1) : 0;
    __syncwarp();
    const int in_shell = lane < SHELLS ? s_place[lane] : 0;
    int end = in_shell; /* of shell `lane` */
    for (int distance = 1; distance < SHELLS; distance *= 2)
        if (const int below = __shfl_up_sync(ALL_LANES, end, distance); lane >= distance)
            end += below;
    if (lane < SHELLS)
        list.d_segments[number].shell_end[lane] = (uint16_t)end;
    if (lane == 0) {
        SegmentHead head = gathered.head;
        head.first_entry = first;
        list.d_segments[number].head = head;
    }
    const int start = end - in_shell;
#pragma unroll
    for (int k = 0; k < ROUNDS; k++) {
        const int place = __shfl_sync(ALL_LANES, start, (int)(entry[k] >> SITE_BITS)) + rank[k];
        if (k * WARP + lane < count)
            list.d_entries[first + place] = (int)(entry[k] % (1U << SITE_BITS));
    }
    __syncwarp();
}

/* The same for each of the warp's clusters, whose lanes pass 0 if it has nothing to write. The
 * segments go by length, since the pair kernel takes two at a time and waits for the longer. */
static __device__ __forceinline__ void write_segments(const KeptList &list, int count,
                                                      const ListMemory *s_clusters)
{
    const int own = (int)(threadIdx.x / CLUSTER);
    int segments = 0, entries = 0, number = 0, first = 0;
    for (int n = 0; n < WARP_CLUSTERS; n++) {
        const int its_count = __shfl_sync(ALL_LANES, count, n * CLUSTER);
        const bool precedes = its_count > count || (its_count == count && n < own);
        segments += its_count > 0;
        entries += its_count;
        number += precedes;
        first += precedes ? its_count : 0;
    }
    if (segments == 0)
        return;
    const unsigned long long wanted = (unsigned long long)segments << 32 | entries;
    const unsigned long long used =
        __shfl_sync(ALL_LANES, threadIdx.x == 0 ? atomicAdd(&list.d_state->used, wanted) : 0, 0);
    if (used % (1ULL << 32) + entries > list.most_entries ||
        (used >> 32) + segments > list.most_segments) {
        give_up(list.d_state);
        return;
    }
#pragma unroll 1
    for (int n = 0; n < WARP_CLUSTERS; n++) {
        constexpr int ROUNDS = SEGMENT / WARP, FEW_ROUNDS = ROUNDS / 3;
        const int its_count = __shfl_sync(ALL_LANES, count, n * CLUSTER);
        const int its_number = (int)(used >> 32) + __shfl_sync(ALL_LANES, number, n * CLUSTER);
        const int its_first = (int)(unsigned)used + __shfl_sync(ALL_LANES, first, n * CLUSTER);
        if (its_count > FEW_ROUNDS * WARP)
            write_segment<ROUNDS>(list, its_count, s_clusters[n], its_number, its_first);
        else if (its_count > 0)
            write_segment<FEW_ROUNDS>(list, its_count, s_clusters[n], its_number, its_first);
    }
}

static __device__ __forceinline__ void list_cluster(const KeptList &list, const CellList &cells,
                                                    const Columns &columns, ListMemory *s_clusters)
{
    ListMemory *s_own = &s_clusters[threadIdx.x / CLUSTER];
    const real radius = columns.list_radius;
    const real shells_per_area = (SHELLS - INNER_SHELLS) / ((radius - 1) * (radius + 1));
    const ExpandedTargets targets = expand_targets(s_own->near, radius);
    Search search = begin_search(columns, radius, true, 0, 1, &s_own->near);
    const auto gather = [&](const Charge &source, int site, bool exists) {
        const int shell = shell_of(targets, source, shells_per_area);
        const bool in_reach = (shell < SHELLS) & exists;
        const int place = claim_place(in_reach, &search);
        if (in_reach)
            s_own->entry[place] = (unsigned)shell << SITE_BITS | site;
    };
    for (bool more = true; more;) {
        const bool full = walk_ranges(cells, columns, s_own->near, SEGMENT, &search, gather);
        more = full || plan_ranges(cells, columns, &s_own->near, &search);
        if (full || !more) {
            const bool ends = !more || search.listed > SEGMENT - PASS;
            __syncwarp();
            write_segments(list, ends ? search.listed : 0, s_clusters);
            search.listed = ends ? 0 : search.listed;
        }
    }
}

/* Lists each pair within the list radius once, by the search that the pair kernel uses.
 * Mapping: CLUSTER lanes for each cluster; blocks of one warp take the next clusters in turn.
 * Traffic: one cached load for each candidate, and 4 B written for each source. Issue bounds it. */
static __global__ void __launch_bounds__(WARP, LIST_BLOCKS)
    list_kernel(KeptList list, CellList cells, Particles particles)
{
    __shared__ Columns s_columns;
    __shared__ ListMemory s_clusters[WARP_CLUSTERS];
    if (!list.d_state->builds)
        return;
    ListMemory *s_own = &s_clusters[threadIdx.x / CLUSTER];
    copy_to_shared(&s_columns, cells.d_columns);
    const int clusters = *cells.d_cluster_count;
    for (int base = (int)blockIdx.x * WARP_CLUSTERS; base < clusters;) {
        const int taken =
            threadIdx.x == 0 ? atomicAdd(&list.d_state->clusters_taken, WARP_CLUSTERS) : 0;
        const int n = base + (int)(threadIdx.x / CLUSTER);
        __syncwarp();
        place_cluster(cells, s_columns, n < clusters ? cells.d_clusters[n] : Cluster{},
                      &s_own->near);
        record_targets(list, cells, s_columns, particles, s_own);
        list_cluster(list, cells, s_columns, s_clusters);
        base = (int)gridDim.x * WARP_CLUSTERS + __shfl_sync(ALL_LANES, taken, 0);
    }
}

/* A cluster of uniform charges reaches as far as a ball 0.4 of its width larger than the list
 * radius, and lists half of that. A fifth more allows for a denser system, and a constant for a
 * small one. */
static int entries_for(const fc_coulomb_params &params, int capacity)
{
    const fc_lattice lattice = fc_lattice_reduced(&params.box);
    const double density = capacity / lattice.volume * fmax(params.slab, 1);
    const double radius =
        (params.cutoff + params.skin) * cbrt(density) + 0.4 * cbrt(CLUSTER); /* in spacings */
    const double per_cluster = 1.2 * (2 * M_PI / 3) * pow(radius, 3) + CLUSTER;
    return (int)fmin(per_cluster * capacity / CLUSTER + 65536, INT_MAX - 2 * ENTRY_SLACK);
}

KeptList kept_list_alloc(Context *context, const fc_coulomb_params &params, CellList *cells)
{
    const int capacity = context->capacity;
    if (capacity >= 1 << SITE_BITS ||
        !holds_list(fc_lattice_reduced(&params.box), params.cutoff + params.skin))
        return {};
    KeptList list = {};
    list.most_entries = entries_for(params, capacity);
    /* A cluster's segments but the last are within one pass of the search from being full. */
    list.most_segments = most_clusters(*cells, capacity) + list.most_entries / (SEGMENT - PASS);
    const int resident = context->shared_bytes / (WARP_CLUSTERS * (int)sizeof(ListMemory));
    list.list_blocks = std::min(resident, LIST_BLOCKS) * context->multiprocessors;
    list.follow_blocks = filling_blocks(*context) / 2;
    list.d_state = FC_ALLOC(context, ListState, 1);
    list.d_now = FC_ALLOC(context, Fractions, std::max(capacity, 1));
    list.d_then = (Level(*)[3])context_alloc(context, capacity, sizeof *list.d_then);
    list.d_segments =
        FC_ALLOC(context, Segment, list.most_segments + 2); /* the last two are only prefetched */
    list.d_entries = FC_ALLOC(context, int, list.most_entries + ENTRY_SLACK);
    cells->d_stale = list.d_state ? &list.d_state->stale : nullptr;
    return list;
}

void kept_list_follow(const KeptList &list, const CellList &cells, const Evaluation &evaluation)
{
    const int blocks = std::min(blocks_for(evaluation.particles.count), list.follow_blocks);
    follow_kernel<<<blocks, PLAIN_BLOCK, 0, evaluation.stream>>>(list, cells, evaluation.particles);
}

void kept_list_build(const KeptList &list, const CellList &cells, const Evaluation &evaluation)
{
    const int lanes = most_clusters(cells, evaluation.particles.count) * CLUSTER;
    list_kernel<<<std::min(blocks_for(lanes, WARP), list.list_blocks), WARP, 0,
                  evaluation.stream>>>(list, cells, evaluation.particles);
}

} // namespace FC_PRECISION
