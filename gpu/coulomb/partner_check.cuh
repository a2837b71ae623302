/* Checks the caller's lists of excluded partners. The sums would take a list that names each pair
 * from one end only, as many codes store theirs, and give wrong forces. */
#pragma once

#include "gpu/coulomb/real_space.cuh"
#include "gpu/reduce.cuh"

namespace FC_PRECISION
{

/* An entry's term in the checksum. The term of the same pair from its other end cancels it. */
__device__ __forceinline__ unsigned checksum_term(int i, int j, float scale)
{
    const auto mixed = [](unsigned word) {
        constexpr unsigned GOLDEN = 0x9e3779b1; /* 2^32 over the golden ratio */
        word *= GOLDEN;
        return word ^ word >> 16;
    };
    const unsigned scale_bits = scale == 0 ? 0 : __float_as_uint(scale);
    const unsigned hash = mixed(mixed(mixed(scale_bits + 1) ^ min(i, j)) ^ max(i, j));
    return i < j ? hash : -hash;
}

__device__ inline bool is_listed(const Exclusions &exclusions, int first, int end, int j)
{
    bool listed = false;
    for (int e = first; e < end; e++)
        listed |= exclusions.d_partner[e] == j;
    return listed;
}

/* Returns the sum of the list's terms. */
__device__ __forceinline__ unsigned check_list(const Particles &particles,
                                               const Exclusions &exclusions, int i)
{
    const int first = exclusions.d_start[i], end = exclusions.d_start[i + 1];
    if (first < 0 || end < first) {
        raise_fault(particles, FAULT_PARTNER, i);
        return 0;
    }
    unsigned checksum = 0;
    uint64_t seen = 0; /* indices modulo 64, which rarely repeat within a molecule */
    for (int e = first; e < end; e++) {
        const int j = exclusions.d_partner[e];
        const float scale = exclusions.d_scale ? (float)exclusions.d_scale[e] : 0;
        const uint64_t bit = (uint64_t)1 << (unsigned)j % 64;
        if (!is_partner(particles, i, j))
            raise_fault(particles, FAULT_PARTNER, i);
        if (!isfinite(scale))
            raise_fault(particles, FAULT_SCALE, i);
        if (seen & bit && is_listed(exclusions, first, e, j))
            raise_fault(particles, FAULT_PARTNER_TWICE, i);
        seen |= bit;
        checksum += checksum_term(i, j, scale);
    }
    return checksum;
}

/* Each thread checks one particle's list, and the whole warp calls this. Looking up each pair's
 * other end would cost more than the sums do. The checksum is zero for sound lists, and for others
 * with a chance of 2^-32. CPU twin: fc_particles_check. */
__device__ __forceinline__ void check_partners(const Particles &particles,
                                               const Exclusions &exclusions)
{
    const int i = thread_index();
    const unsigned checksum =
        lane_sum(i < particles.count ? check_list(particles, exclusions, i) : 0);
    if (threadIdx.x % WARP == 0 && checksum != 0)
        atomicAdd(&particles.d_faults->checksum[blockIdx.x % Faults::SHARES].share, checksum);
}

} // namespace FC_PRECISION
