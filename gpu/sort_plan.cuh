/* The sizes and the memory of the sort that gpu/sort.cuh describes. */
#pragma once

#include <algorithm>

#include "gpu/overlap.cuh"

namespace FC_PRECISION
{

constexpr int SORT_BLOCK = 512, MOST_BATCH = 4096;

/* A block counts the groups, or the keys of one group, in 48 KB of shared memory. */
constexpr int MOST_GROUPS = 4096, KEY_BITS = 13, MOST_KEYS = MOST_GROUPS << KEY_BITS;

struct Sort {
    int batch;              /* particles in one; a power of two */
    int groups, group_keys; /* a group is so many consecutive keys */
    bool splits_groups;     /* several blocks share a crowded group, and each sorts its own piece */
    int piece;              /* the fewest sites in such a piece */
    int shared_sites;       /* or else the largest group that is put in order in shared memory */
    BlockShape staging, sorting;
    void *d_staged;     /* a site of four reals for each particle; the owner provides it */
    int *d_tags;        /* of the staged sites; likewise */
    uint16_t *d_runs;   /* [batch][group + 1]: where each run starts in its batch */
    int *d_group_first; /* each group's first site; zero between sorts */
};

/* Requires: key_count <= MOST_KEYS. */
inline Sort sort_alloc(Context *context, int key_count, bool splits_groups,
                       const void *staging_kernel, const void *sorting_kernel)
{
    constexpr int BYTES_PER_PARTICLE = 4 * sizeof(real) + sizeof(int) + sizeof(uint16_t);
    const int capacity = std::max(context->capacity, 1), filling = 2 * context->multiprocessors;
    const int staging_room = context_load_kernel(context, staging_kernel).dynamic_bytes;
    const int sorting_room = context_load_kernel(context, sorting_kernel).dynamic_bytes;

    Sort sort = {};
    /* A block for each group fills the device, unless its threads would have no sites: they would
     * keep the other stream's kernels waiting. Groups that are not split should also fit in shared
     * memory, as long as their runs stay as long as a cache line. */
    constexpr int SMALL_GROUP = 2048, SHORTEST_RUN = 8;
    int groups = std::min(filling, divide_up(capacity, SORT_BLOCK));
    if (!splits_groups)
        groups = std::max(groups, std::min(capacity / SMALL_GROUP, MOST_BATCH / SHORTEST_RUN));
    sort.group_keys = std::clamp(divide_up(key_count, groups), 1, 1 << KEY_BITS);
    sort.groups = std::max(divide_up(key_count, sort.group_keys), 1);
    /* A uniform system is split only if it has too few keys to fill the device. */
    sort.piece =
        std::max(divide_up(capacity, sort.group_keys > 1 ? sort.groups : groups), SORT_BLOCK);
    sort.splits_groups = splits_groups;

    const auto staging_bytes = [&](int batch) {
        return batch * BYTES_PER_PARTICLE + sort.groups * (int)sizeof(int);
    };
    sort.batch = MOST_BATCH;
    while (sort.batch > SORT_BLOCK && (2 * staging_bytes(sort.batch) > staging_room ||
                                       divide_up(capacity, sort.batch / 2) <= filling))
        sort.batch /= 2;
    sort.staging = {SORT_BLOCK, staging_bytes(sort.batch)};
    const int key_bytes = sort.group_keys * (int)sizeof(int);
    const int site_bytes = 4 * sizeof(real) + sizeof(int), roomy = sort.piece + sort.piece / 4;
    sort.shared_sites =
        !splits_groups && roomy <= (sorting_room / 2 - key_bytes) / site_bytes ? roomy : 0;
    sort.sorting = {SORT_BLOCK, sort.shared_sites * site_bytes + key_bytes};

    sort.d_runs =
        FC_ALLOC(context, uint16_t, (size_t)divide_up(capacity, sort.batch) * (sort.groups + 1));
    sort.d_group_first = FC_ALLOC(context, int, sort.groups + 1);
    return sort;
}

/* The kernel after the second calls this, to be ready for the next sort. */
__device__ __forceinline__ void clear_group_sums(const Sort &sort)
{
    for (int group = (int)threadIdx.x; blockIdx.x == 0 && group <= sort.groups;
         group += (int)blockDim.x)
        sort.d_group_first[group] = 0;
}

} // namespace FC_PRECISION
