/* A counting sort of the particles by an integer key, in two kernels that keep their writes
 * together. Writes of half a sector, scattered over more than the cache holds, are far slower.
 *
 * Consecutive keys form a group, and consecutive particles a batch. In the first kernel, a block
 * turns one batch into sites and stages them in the order of their groups, so that a batch holds
 * one run of sites for each group. In the second, a block collects one group's runs from all the
 * batches and sorts them by key. The mesh and the cell list each wrap these steps in kernels. */
#pragma once

#include <cub/block/block_scan.cuh>

#include "gpu/particles.cuh"
#include "gpu/sort_plan.cuh"

namespace FC_PRECISION
{

/* A staged site's tag holds its key within its group, and below that its index within its batch. */
constexpr int BATCH_BITS = 12;
static_assert(MOST_BATCH <= 1 << BATCH_BITS);

/* A barrier must lie between two uses. */
__device__ __forceinline__ int sum_before_thread(int value, int *total)
{
    using Scan = cub::BlockScan<int, SORT_BLOCK, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ Scan::TempStorage s_scan;
    Scan(s_scan).ExclusiveSum(value, value, *total);
    return value;
}

/* Replaces each count by the sum of those before it. It begins and ends with a barrier. */
__device__ __forceinline__ void counts_to_firsts(int *s_counts, int length)
{
    const int share = (length + SORT_BLOCK - 1) / SORT_BLOCK | 1; /* odd, to use every bank */
    const int first = (int)threadIdx.x * share, end = min(first + share, length);
    __syncthreads();
    int sum = 0, total = 0;
    for (int n = first; n < end; n++)
        sum += s_counts[n];
    sum = sum_before_thread(sum, &total);
    for (int n = first; n < end; n++) {
        const int count = s_counts[n];
        s_counts[n] = sum;
        sum += count;
    }
    __syncthreads();
}

/* The first kernel. key_of(i, particle, &site) makes a site and returns its key, or returns -1 to
 * leave the particle out. It is called after a barrier. */
template <typename Site, typename KeyOf>
__device__ __forceinline__ void stage_batch(const Sort &sort, const Particles &particles,
                                            KeyOf key_of)
{
    constexpr int IN_FLIGHT = 4;
    extern __shared__ int4 s_memory[];
    Site *s_sites = (Site *)s_memory;
    int *s_keys = (int *)(s_sites + sort.batch); /* the group, and below it the key within it */
    int *s_ends = s_keys + sort.batch;
    uint16_t *s_order = (uint16_t *)(s_ends + sort.groups);
    const int first = (int)blockIdx.x * sort.batch,
              count = min(sort.batch, particles.count - first);

    for (int group = (int)threadIdx.x; group < sort.groups; group += SORT_BLOCK)
        s_ends[group] = 0;
    for (int base = 0; base < count; base += IN_FLIGHT * SORT_BLOCK) {
        Particle fetched[IN_FLIGHT];
#pragma unroll
        for (int k = 0; k < IN_FLIGHT; k++)
            fetched[k] = fetch_particle(
                particles, first + min(base + k * SORT_BLOCK + (int)threadIdx.x, count - 1));
        if (base == 0)
            __syncthreads();
#pragma unroll
        for (int k = 0; k < IN_FLIGHT; k++) {
            const int n = base + k * SORT_BLOCK + (int)threadIdx.x;
            if (n >= count)
                break;
            Site site = {};
            const int key = key_of(first + n, validated(particles, first + n, fetched[k]), &site);
            s_sites[n] = site;
            const unsigned group = (unsigned)key / sort.group_keys;
            s_keys[n] = key < 0 ? -1 : (int)(group << KEY_BITS | (key - group * sort.group_keys));
            if (key >= 0)
                atomicAdd(&s_ends[group], 1);
        }
    }
    counts_to_firsts(s_ends, sort.groups);
    for (int n = (int)threadIdx.x; n < count; n += SORT_BLOCK)
        if (s_keys[n] >= 0)
            s_order[atomicAdd(&s_ends[s_keys[n] >> KEY_BITS], 1)] = (uint16_t)n;
    __syncthreads();

    for (int group = (int)threadIdx.x; group < sort.groups; group += SORT_BLOCK) {
        sort.d_runs[(size_t)blockIdx.x * (sort.groups + 1) + group + 1] = (uint16_t)s_ends[group];
        atomicAdd(&sort.d_group_first[group + 1], s_ends[group]);
    }
    for (int place = (int)threadIdx.x; place < s_ends[sort.groups - 1]; place += SORT_BLOCK) {
        const int n = s_order[place];
        ((Site *)sort.d_staged)[first + place] = s_sites[n];
        sort.d_tags[first + place] = (s_keys[n] & ((1 << KEY_BITS) - 1)) << BATCH_BITS | n;
    }
}

/* What one block of the second kernel sorts: a group, or a part of a crowded one. */
struct Piece {
    int group;
    int skipped;      /* sites of the group that earlier pieces take */
    int first, count; /* of its sites in the sorted order */
};

/* The piece that starts `skipped` sites into a group. The last piece includes the remainder. */
__device__ __forceinline__ Piece piece_at(const Sort &sort, int group, int skipped)
{
    const int first = sort.d_group_first[group] + skipped;
    const int left = sort.d_group_first[group + 1] - first;
    const bool is_last = !sort.splits_groups || left < 2 * sort.piece;
    return {group, skipped, first, is_last ? left : sort.piece};
}

/* Deals out the later pieces of crowded groups. Each holds a multiple of sort.piece in the sorted
 * order, and goes to the block of that number. For most blocks the count is 0. */
__device__ __forceinline__ Piece later_piece(const Sort &sort)
{
    __shared__ int s_group, s_skipped;
    const int64_t mark = (int64_t)blockIdx.x * sort.piece;
    bool found = false;
    for (int group = (int)threadIdx.x; group < sort.groups; group += SORT_BLOCK) {
        const int first = sort.d_group_first[group], end = sort.d_group_first[group + 1];
        if (mark - first < sort.piece || mark >= end)
            continue;
        const int skipped = (int)(mark - first) / sort.piece * sort.piece;
        if (end - first - skipped >= sort.piece) {
            s_group = group;
            s_skipped = skipped;
            found = true;
        }
    }
    return __syncthreads_or(found) ? piece_at(sort, s_group, s_skipped) : Piece{};
}

/* The runs of one group in up to SORT_BLOCK batches. Sites are numbered from the piece's first. */
struct Runs {
    int first[SORT_BLOCK];
    int shift[SORT_BLOCK]; /* from a site's number to its place among the staged sites */
    int end;
};

__device__ __forceinline__ void load_runs(const Sort &sort, int batches, int group, int first_batch,
                                          int first_site, Runs *s_runs)
{
    const int batch = first_batch + (int)threadIdx.x;
    const uint16_t *d_run = sort.d_runs + (size_t)batch * (sort.groups + 1) + group;
    const int start = batch < batches ? d_run[0] : 0, end = batch < batches ? d_run[1] : 0;
    int total = 0;
    const int first = s_runs->first[threadIdx.x] =
        first_site + sum_before_thread(end - start, &total);
    s_runs->shift[threadIdx.x] = batch < batches ? batch * sort.batch + start - first : 0;
    if (threadIdx.x == 0)
        s_runs->end = first_site + total;
    __syncthreads();
}

__device__ __forceinline__ int staged_place(const Runs &runs, int run_count, int n)
{
    int run = 0;
#pragma unroll
    for (int step = SORT_BLOCK / 2; step > 0; step /= 2)
        if (step < run_count && runs.first[run + step] <= n)
            run += step;
    return n + runs.shift[run];
}

/* For each thread. One round then takes a group of 2048 sites, and its fluctuation too. In double
 * precision, more would not fit in the registers. */
constexpr int SITES_IN_FLIGHT = FC_SINGLE_BUILD ? 5 : 3;

/* A site as the second kernel meets it. */
template <typename Site>
struct Staged {
    int place, key, particle;
    Site site;
};

/* Calls visit(staged) for each site of the piece, and ends with a barrier. Laid end to end, the
 * runs number the group's sites, and a bisection finds the run that holds each number. What `visit`
 * does not use is not loaded. */
template <typename Site, int IN_FLIGHT = SITES_IN_FLIGHT, typename Visit>
__device__ __forceinline__ void visit_piece(const Sort &sort, int count, const Piece &piece,
                                            Runs *s_runs, bool first_visit, Visit visit)
{
    const int batches = divide_up(count, sort.batch);
    for (int base = 0, done = -piece.skipped; base < batches && done < piece.count;
         base += SORT_BLOCK) {
        if (first_visit || batches > SORT_BLOCK)
            load_runs(sort, batches, piece.group, base, done, s_runs);
        const int runs = min(batches - base, SORT_BLOCK), end = min(s_runs->end, piece.count);
        for (int first = max(done, 0) + (int)threadIdx.x; first < end;
             first += IN_FLIGHT * SORT_BLOCK) {
            Staged<Site> staged[IN_FLIGHT];
            int tag[IN_FLIGHT];
#pragma unroll
            for (int k = 0; k < IN_FLIGHT; k++)
                if (const int n = first + k * SORT_BLOCK; n < end) {
                    const int place = staged[k].place = staged_place(*s_runs, runs, n);
                    tag[k] = sort.d_tags[place];
                    staged[k].site = ((const Site *)sort.d_staged)[place];
                }
#pragma unroll
            for (int k = 0; k < IN_FLIGHT; k++)
                if (first + k * SORT_BLOCK < end) {
                    staged[k].key = tag[k] >> BATCH_BITS;
                    staged[k].particle =
                        (staged[k].place & -sort.batch) + tag[k] % (1U << BATCH_BITS);
                    visit(staged[k]);
                }
        }
        done = s_runs->end;
        __syncthreads();
    }
}

/* The second kernel. It counts the piece's keys, and then calls put(staged, n) with each site's
 * place n in the piece. Afterwards s_ends holds where each key's sites end. */
template <typename Site, typename Put>
__device__ __forceinline__ void sort_piece(const Sort &sort, int count, const Piece &piece,
                                           Runs *s_runs, int *s_ends, Put put)
{
    for (int key = (int)threadIdx.x; key < sort.group_keys; key += SORT_BLOCK)
        s_ends[key] = 0;
    visit_piece<Site, 2 * SITES_IN_FLIGHT>(
        sort, count, piece, s_runs, true,
        [&](const Staged<Site> &staged) { atomicAdd(&s_ends[staged.key], 1); });
    counts_to_firsts(s_ends, sort.group_keys);
    visit_piece<Site>(sort, count, piece, s_runs, false, [&](const Staged<Site> &staged) {
        put(staged, atomicAdd(&s_ends[staged.key], 1));
    });
}

/* Where a key's sites start in the piece. */
__device__ __forceinline__ int key_start(const int *s_ends, int key)
{
    return key > 0 ? s_ends[key - 1] : 0;
}

} // namespace FC_PRECISION
