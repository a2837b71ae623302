/* The sites that a cluster's targets exclude, held in shared memory so that a source is checked
 * against all the targets at once. */
#pragma once

#include "gpu/coulomb/real_space.cuh"
#include "gpu/coulomb/search.cuh"

namespace FC_PRECISION
{

/* A hash table with open addressing. */
struct alignas(16) PartnerTable {
    /* Enough for targets with about 20 partners each, since neighbours share most of theirs. */
    static constexpr int SLOTS = FC_SINGLE_BUILD ? 128 : 64, MOST_PROBES = 24;
    unsigned key[SLOTS];         /* the site + 1, or 0 in an empty slot */
    unsigned targets[SLOTS / 4]; /* a byte for each slot, with a bit for each target */
};

/* Fibonacci hashing, which spreads runs of consecutive sites evenly. */
__device__ __forceinline__ unsigned home_slot(unsigned key)
{
    return __umulhi(key * 0x9e3779b9U, PartnerTable::SLOTS);
}

__device__ __forceinline__ unsigned next_slot(unsigned slot)
{
    return slot + 1 < PartnerTable::SLOTS ? slot + 1 : 0;
}

/* LANES lanes do this together. */
template <int LANES>
__device__ __forceinline__ void clear_table(PartnerTable *s_table)
{
    constexpr int WORDS = sizeof(PartnerTable) / sizeof(int4);
#pragma unroll
    for (int first = 0; first < WORDS; first += LANES)
        if (const int word = first + (int)(threadIdx.x % LANES); word < WORDS)
            ((int4 *)s_table)[word] = {};
}

/* Returns false if the table is too full. A negative site is skipped. The whole warp calls it. */
__device__ __forceinline__ bool add_partner(PartnerTable *s_table, int target, int site)
{
    const unsigned key = site + 1U;
    unsigned slot = home_slot(key);
    bool seeking = site >= 0;
#pragma unroll 1
    for (int probe = 0; probe < PartnerTable::MOST_PROBES && __any_sync(ALL_LANES, seeking);
         probe++) {
        const unsigned held = seeking ? atomicCAS(&s_table->key[slot], 0, key) : key;
        seeking = held != 0 && held != key;
        slot = seeking ? next_slot(slot) : slot;
    }
    if (site >= 0 && !seeking)
        atomicOr(&s_table->targets[slot / 4], 1U << (slot % 4 * 8 + target));
    return !seeking;
}

/* A bit for each target that excludes `site`. */
__device__ __forceinline__ unsigned targets_excluding(const PartnerTable &table, int site)
{
    const unsigned key = site + 1U;
    unsigned slot = home_slot(key), held = table.key[slot];
#pragma unroll 1
    for (int probe = 1; held != key && held != 0 && probe < PartnerTable::MOST_PROBES; probe++)
        held = table.key[slot = next_slot(slot)];
    return held == key ? ((const uint8_t *)table.targets)[slot] : 0;
}

/* The caller's lists of partners, and how their particles and the sites correspond. */
struct PartnerLists {
    Exclusions exclusions;
    const int *d_index, *d_rank;
    int count;
};

/* Adds every STRIDE-th partner of the target, from the one numbered `offset`. Those of a long list
 * come from the caller's arrays, with a few loads in flight together. The whole warp calls it. */
template <int STRIDE>
__device__ __forceinline__ bool add_partners(PartnerTable *s_table, int target,
                                             const Partners &partners, int offset,
                                             const PartnerLists &lists)
{
    const bool many = partners.site[0] == Partners::MANY;
    bool fits = true;
    for (const int site : partners.site)
        fits &= add_partner(s_table, target, many || offset > 0 ? Partners::NONE : site);
    constexpr int TOGETHER = STRIDE == 1 ? 6 : 3;
    const int *d_partner = lists.exclusions.d_partner, end = many ? partners.site[2] : 0;
#pragma unroll 1
    for (int e = many ? partners.site[1] + offset : 0; __any_sync(ALL_LANES, e < end && fits);
         e += TOGETHER * STRIDE) {
        int site[TOGETHER];
        for (int n = 0; n < TOGETHER; n++)
            site[n] = e + n * STRIDE < end ? d_partner[e + n * STRIDE] : Partners::NONE;
        for (int &j : site)
            j = (unsigned)j < (unsigned)lists.count ? lists.d_rank[j] : Partners::NONE;
#pragma unroll
        for (const int partner : site)
            fits &= add_partner(s_table, target, partner);
    }
    return fits;
}

/* A bit for each of the sites from `first` on that the particle at `site` excludes. */
__device__ __forceinline__ unsigned look_up_partners(const PartnerLists &lists, int site, int first)
{
    const int j = lists.d_index[site], end = lists.exclusions.d_start[j + 1];
    unsigned partners = 0;
#pragma unroll 4
    for (int e = lists.exclusions.d_start[j]; e < end; e++) {
        const int i = lists.exclusions.d_partner[e];
        const unsigned member =
            (unsigned)i < (unsigned)lists.count ? lists.d_rank[i] - first : CLUSTER;
        partners |= member < CLUSTER ? 1U << member : 0;
    }
    return partners;
}

/* The lanes of a kept list soon end their cluster, and would feel the wait for a table. If the
 * targets have few partners, as in water, they list them instead. Partners that overflow the table
 * are looked up. */
struct ClusterPartners {
    union {
        PartnerTable table;
        int few[Partners::FEW][CLUSTER];
    };
    bool are_few, fit;
};

/* The cluster has LANES lanes, which hold the targets' `partners` in turn. A __syncwarp must
 * follow. */
template <int LANES>
__device__ __forceinline__ void note_partners(const PartnerLists &lists, const Partners &partners,
                                              ClusterPartners *s_noted)
{
    const int lane = (int)(threadIdx.x % LANES);
    const bool are_few =
        LANES > CLUSTER && !__any_sync(ALL_LANES, partners.site[0] == Partners::MANY);
    bool fit = true;
    if (are_few) {
        for (int n = 0; n < Partners::FEW && lane < CLUSTER; n++)
            s_noted->few[n][lane] = partners.site[n];
    } else {
        clear_table<LANES>(&s_noted->table);
        __syncwarp();
        if (lists.exclusions.d_start)
            fit = add_partners<LANES / CLUSTER>(&s_noted->table, cluster_lane(), partners,
                                                lane / CLUSTER, lists);
        fit = LANES > CLUSTER ? __all_sync(ALL_LANES, fit) : cluster_ballot(!fit) == 0;
    }
    if (lane == 0) {
        s_noted->are_few = are_few;
        s_noted->fit = fit;
    }
}

} // namespace FC_PRECISION
