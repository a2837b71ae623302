/* The sum of the screened law over neighbours: clusters of targets against single sources. */
#include <cuda_pipeline.h>

#include <algorithm>

#include "gpu/coulomb/cluster_sums.cuh"

namespace FC_PRECISION
{

constexpr int PAIR_BLOCK = 64, BLOCK_CLUSTERS = PAIR_BLOCK / CLUSTER;

/* Blocks on a multiprocessor: as many as leave the hot loop its registers. */
constexpr int RESIDENT_BLOCKS = FC_SINGLE_BUILD ? 8 : 6;

/* Sources computed while a search pauses. The rest stay listed, to even out a warp's clusters. */
constexpr int HELPING = FC_SINGLE_BUILD ? 48 : 24;
static_assert(HELPING % CLUSTER == 0 && LIST >= PASS);

/* With a list of targets, each is a cluster of its own. */
static __device__ __forceinline__ Cluster cluster_of(const PairWork &work, int n)
{
    const CellList &cells = work.cells;
    if (!work.particles.d_targets) { /* neither load waits for the other */
        const Cluster cluster =
            cells.d_clusters[min(n, most_clusters(cells, work.particles.count) - 1)];
        return n < *cells.d_cluster_count ? cluster : Cluster{};
    }
    const int i = summed_particle(cells, work.particles, n);
    if (i < 0)
        return {};
    const ColumnPlace place = column_place(*cells.d_columns, fetch_particle(work.particles, i));
    return {cells.d_rank[i], 1, {place.column[0], place.column[1]}};
}

/* The cluster that a lane serves, and its part of that cluster's columns. */
struct Task {
    int number, part, parts;
    Cluster cluster;
};

static __device__ __forceinline__ Task task_of(const PairWork &work)
{
    const Schedule &schedule = work.schedule;
    int block = (int)blockIdx.x, part = 0, parts = 1;
    if (const int past = block - schedule.whole_blocks; past >= 0) {
        block = schedule.whole_blocks + past % schedule.split_blocks;
        part = past / schedule.split_blocks;
        parts = schedule.parts;
    }
    const int n = block * BLOCK_CLUSTERS + (int)(threadIdx.x / CLUSTER);
    return {n, part, parts, cluster_of(work, n)};
}

/* CLUSTER lanes search for the sources of one cluster, and meet them whenever the search pauses. */
template <bool ENERGY, typename Law>
static __device__ __forceinline__ void sum_by_search(const PairWork &work, const Columns &columns,
                                                     const Law &law, const Task &task,
                                                     ClusterMemory *s_own, double *s_tally)
{
    const Cluster &cluster = task.cluster;
    if (!__any_sync(ALL_LANES, cluster.count > 0))
        return;
    int place = work.particles.d_targets ? task.number : cluster.first + cluster_lane();
    place = cluster_lane() < cluster.count ? place : -1;
    const Partners partners = partners_at(work, place);
    place_cluster(work.cells, columns, cluster, &s_own->near);
    Redone redone;
    Sums sums = begin_cluster<CLUSTER, typename Law::Bare>(work, partners,
                                                           s_own->near.bounds.rounding, s_own);

    prepare_test(s_own->near, &s_own->found);
    Search search = begin_search(columns, 1, work.once, task.part, task.parts, &s_own->near);
    for (bool paused = true; paused;) {
        paused = find_sources(work.cells, columns, &s_own->near, &s_own->found, &search);
        const int end = search.listed, first = paused ? max(end - HELPING, 0) : 0;
        search.listed = first;
        __syncwarp();
        Targets targets = targets_of(*s_own);
#pragma unroll 1
        for (int entry = first + cluster_lane(); entry < end; entry += CLUSTER) {
            /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): `first` is not negative. */
            const Charge source = s_own->found.source[entry];
            meet<ENERGY, false>(work, columns, law, *s_own, &targets, source,
                                s_own->found.site[entry], redone, &sums);
        }
        __syncwarp();
    }
    finish_cluster<ENERGY>(work, s_own->near, place, redone, &sums, s_tally);
}

/* Starts a copy to shared memory. The compiler would wait too soon for a load into registers. */
static __device__ __forceinline__ void fetch_source(Fractions *s_source, const Fractions *d_source)
{
    for (size_t word = 0; word < sizeof(Fractions) / sizeof(int4); word++)
        __pipeline_memcpy_async((int4 *)s_source + word, (const int4 *)d_source + word,
                                sizeof(int4));
    __pipeline_commit();
}

static __device__ __forceinline__ void prefetch(const void *d_address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(d_address));
}

/* The lanes that serve a segment of the kept list. Two segments in a warp halve the cost of
 * beginning and ending one, but need registers that the sums of energies do not leave. */
template <bool ENERGY>
constexpr int LIST_LANES = ENERGY ? WARP : WARP / 2;

/* LIST_LANES lanes meet the sources in one segment of the kept list, each lane every `stride`-th.
 * They hold the cluster in the first of their shares of memory, `s_own`. While a lane computes one
 * source, the next is on its way, and so is the list's entry for the one after that. */
template <bool ENERGY, typename Law>
static __device__ __forceinline__ void
sum_segment(const PairWork &work, const Columns &columns, const Law &law, const Segment *d_segment,
            int stride, int shells, ClusterMemory *s_own, double *s_tally)
{
    const SegmentHead head = d_segment->head;
    const int lane = (int)(threadIdx.x % LIST_LANES<ENERGY>);
    const int own_first = (int)threadIdx.x & (stride - 1);
    /* A vote or a shuffle, here and below, shows the compiler that the lanes agree. */
    constexpr bool WHOLE_WARP = LIST_LANES<ENERGY> == WARP;
    int left = d_segment->shell_end[shells - 1];
    left = WHOLE_WARP ? __shfl_sync(ALL_LANES, left, 0) : left - own_first;
    const Fractions *d_now = work.list.d_now;
    const int *d_entry = work.list.d_entries + head.first_entry + own_first;
    int site = __ldcs(d_entry), next_site = __ldcs(d_entry += stride);
    /* The next segments follow this one, and so do their entries. */
    prefetch(d_segment + 2);
    constexpr int PREFETCHED_LINES = 6;
    if (own_first < PREFETCHED_LINES)
        prefetch(work.list.d_entries +
                 min(head.first_entry + (own_first + 2) * WARP, work.list.most_entries));

    const int place = cluster_lane() < head.count ? head.first + cluster_lane() : -1;
    const Partners partners = partners_at(work, place);
    const Charge target = charge_of(columns.edges, head.anchor, d_now[max(place, head.first)]);
    __syncwarp();
    static_assert(sizeof(Fractions) == sizeof(Charge));
    /* A lane has two slots, CLUSTER apart, in the memory that a search would use. */
    Fractions *s_fetched = (Fractions *)s_own[lane / CLUSTER].found.source + cluster_lane();
    fetch_source(s_fetched, d_now + site);
    if (lane < CLUSTER) {
        for (int a = 0; a < 3; a++)
            s_own->near.target_v[a][lane] = a == 0 && place < 0 ? NOWHERE : target.v[a];
        s_own->near.target_q[lane] = target.q;
    }
    if (lane == 0)
        s_own->near.cluster.first = head.first;
    const real extent = fmax(fmax(fabs(target.v[0]), fabs(target.v[1])), fabs(target.v[2]));
    Redone redone;
    Sums sums = begin_cluster<LIST_LANES<ENERGY>, typename Law::Bare>(
        work, partners, rounding_within(columns, cluster_max(extent)), s_own);

    Targets targets = targets_of(*s_own);
    const Edges edges = columns.edges;
    /* With energies, no register is left for an address in shared memory. */
    const Columns &for_rough_pairs = ENERGY ? *work.cells.d_columns : columns;
    /* All lanes make every trip, or the warp would still be split for the shuffles below. */
#pragma unroll 1
    for (int slot = 0; WHOLE_WARP ? left > 0 : __any_sync(ALL_LANES, left > 0); left -= stride) {
        __pipeline_wait_prior(0);
        Charge source = charge_of(edges, head.anchor, Fractions(s_fetched[slot]));
        source.v[1] = left > (WHOLE_WARP ? lane : 0) ? source.v[1] : NOWHERE;
        const int source_site = site;
        site = next_site;
        slot ^= CLUSTER;
        fetch_source(s_fetched + slot, d_now + site);
        next_site = __ldcs(d_entry += stride);
        meet<ENERGY, true>(work, for_rough_pairs, law, *s_own, &targets, source, source_site,
                           redone, &sums);
    }
    __pipeline_wait_prior(0);
    __syncwarp();
    finish_cluster<ENERGY>(work, s_own->near, place, redone, &sums, s_tally);
}

/* Where a warp's run of segments starts. The long runs are dealt out in twos. */
static __device__ __forceinline__ int run_start(const Schedule &schedule, int segments, int warp)
{
    const int long_runs = (int)gridDim.x * (PAIR_BLOCK / WARP) - schedule.short_runs;
    const int twos = (max(segments - schedule.short_runs, 0) + 1) / 2;
    const int start = warp >= long_runs
                          ? 2 * twos + warp - long_runs
                          : 2 * (warp * (twos / long_runs) + min(warp, twos % long_runs));
    return min(start, segments);
}

/* If the halves of a warp take a segment each, they share an odd last one. */
template <bool ENERGY, typename Law>
static __device__ __forceinline__ void sum_by_list(const PairWork &work, const Columns &columns,
                                                   const Law &law, ClusterMemory *s_clusters,
                                                   double *s_tally)
{
    const int segments = segment_count(*work.list.d_state), shells = work.list.d_state->shells;
    const int own_warp = __shfl_sync(ALL_LANES, (int)(threadIdx.x / WARP), 0);
    const int warp = (int)blockIdx.x * (PAIR_BLOCK / WARP) + own_warp;
    const int end = __shfl_sync(ALL_LANES, run_start(work.schedule, segments, warp + 1), 0);
    constexpr int LANES = LIST_LANES<ENERGY>;
    const int half = (int)(threadIdx.x % WARP / LANES);
    for (int n = __shfl_sync(ALL_LANES, run_start(work.schedule, segments, warp), 0); n < end;
         n += WARP / LANES)
        sum_segment<ENERGY>(work, columns, law, work.list.d_segments + min(n + half, end - 1),
                            n + 1 < end ? LANES : WARP, shells,
                            &s_clusters[(own_warp * WARP + half * LANES) / CLUSTER], s_tally);
}

static __device__ Tally in_callers_frame(const Columns &columns, const Tally &tally)
{
    Tally turned = {tally.energy, {}};
    for (int a = 0; a < 3; a++)
        for (int b = a; b < 3; b++)
            for (int m = 0; m < 3; m++)
                for (int n = 0; n < 3; n++)
                    turned.virial[virial_index(a, b)] +=
                        columns.axes[m][a] * columns.axes[n][b] * tally.virial[virial_index(m, n)];
    return scaled(turned, columns.energy_unit);
}

/* field_i += q_j push(r) (r_i - r_j) and potential_i += q_j energy(r), over all images within the
 * cutoff. CPU twin: fc_real_add.
 * Mapping: CLUSTER lanes for each cluster, or for a part of its columns; or with a kept list,
 * LIST_LANES for each of a few segments in turn. Each lane holds sums for all the targets, and
 * takes one source at a time.
 * Traffic: one cached load for each candidate, and one atomic for each listed source. A pair takes
 * about 35 instructions in single precision, so judge it against the rate of issue. */
template <typename Form, bool ENERGY, bool HAS_LIST>
static __global__ void __launch_bounds__(PAIR_BLOCK, RESIDENT_BLOCKS)
    pairs_kernel(const __grid_constant__ PairWork work)
{
    constexpr int WARPS = PAIR_BLOCK / WARP;
    __shared__ double s_folded[PAIR_BLOCK];
    __shared__ Columns s_columns;
    __shared__ ClusterMemory s_clusters[BLOCK_CLUSTERS];
    const Task task = HAS_LIST ? Task{} : task_of(work); /* its loads overlap the copy's */
    copy_to_shared(&s_columns, work.cells.d_columns);
    __syncthreads();

    double *s_tally = &s_folded[threadIdx.x];
    if (ENERGY)
        *s_tally = 0;
    with_law<ENERGY, Form>(work, s_columns.laws, [&](const auto &law) {
        if (HAS_LIST && __all_sync(ALL_LANES, work.list.d_state->usable)) {
            sum_by_list<ENERGY>(work, s_columns, law, s_clusters, s_tally);
        } else {
            sum_by_search<ENERGY>(work, s_columns, law, HAS_LIST ? task_of(work) : task,
                                  &s_clusters[threadIdx.x / CLUSTER], s_tally);
        }
    });
    if (ENERGY && work.d_by_block) {
        const Tally sum = block_tally<WARPS>(*s_tally);
        if (threadIdx.x == 0)
            work.d_by_block[blockIdx.x] =
                scaled(in_callers_frame(s_columns, sum), work.once ? 1 : 0.5);
    }
}

static int cluster_blocks(const CellList &cells, int count, bool are_targets)
{
    return blocks_for(are_targets ? count : most_clusters(cells, count), BLOCK_CLUSTERS);
}

int pairs_full_blocks(const Context &context)
{
    constexpr int BLOCK_BYTES = sizeof(Columns) + BLOCK_CLUSTERS * sizeof(ClusterMemory);
    static_assert(RESIDENT_BLOCKS * (BLOCK_BYTES + 1024) <= 228 << 10, "an H100 holds them all");
    const int resident = std::min(RESIDENT_BLOCKS, context.shared_bytes / BLOCK_BYTES);
    return 2 * resident * context.multiprocessors;
}

/* Too few clusters to fill the device are all split, unless the order of their sums matters. */
static Schedule schedule_of(const RealSpace &space, int blocks)
{
    constexpr int MOST_PARTS = 16;
    if (space.cells.deterministic)
        return {blocks, 0, 1, 0};
    const int parts = std::min(space.full_blocks / blocks, MOST_PARTS);
    const int short_runs = std::min(2 * space.full_blocks, blocks);
    if (parts > 1)
        return {0, blocks, parts, short_runs};
    const int split = space.full_blocks / 4;
    return {blocks - split, split, 2, short_runs};
}

int pairs_most_blocks(const RealSpace &space, int capacity, bool takes_targets)
{
    return space.full_blocks + std::max(cluster_blocks(space.cells, capacity, false),
                                        cluster_blocks(space.cells, capacity, takes_targets));
}

void pairs_add(const RealSpace &space, const Evaluation &evaluation)
{
    const Particles &particles = evaluation.particles;
    const Schedule schedule = schedule_of(
        space, cluster_blocks(space.cells, particles.target_count, particles.d_targets));
    const int blocks = schedule.whole_blocks + schedule.split_blocks * schedule.parts;
    const PairWork work = {space.cells,
                           space.list,
                           particles,
                           exclusions_of(evaluation.in),
                           space.d_fields,
                           space.d_partners,
                           evaluation.wants_totals ? space.d_by_block : nullptr,
                           evaluation.d_splitting,
                           space.fitted,
                           space.fitted_screening,
                           schedule,
                           !space.cells.deterministic && !particles.d_targets};
    const bool energy = evaluation.wants_totals || evaluation.results.d_energies;
    const auto kernel = with_form(*evaluation.splitting, [&](const auto &form) {
        using Form = FC_FORM_OF(form);
        if (space.list.d_state)
            return energy ? pairs_kernel<Form, true, true> : pairs_kernel<Form, false, true>;
        return energy ? pairs_kernel<Form, true, false> : pairs_kernel<Form, false, false>;
    });
    kernel<<<blocks, PAIR_BLOCK, 0, evaluation.stream>>>(work);
    if (evaluation.wants_totals)
        totals_collect({space.d_by_block, evaluation.totals.d_by_term}, FC_TERM_REAL, blocks,
                       evaluation.stream);
}

} // namespace FC_PRECISION
