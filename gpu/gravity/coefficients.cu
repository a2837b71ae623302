#include "gpu/gravity/expansion.cuh"

namespace FC_PRECISION
{

constexpr int SETTLE_BLOCK = 512;
static_assert(SETTLE_BLOCK >= 2 * (FC_SCF_MOST_N + SPARE_TERMS));

/* The whole block calls this. It sums one harmonic's moments over the slots and zeroes them; thread
 * 2n + part gets the sum. Groups of threads divide the slots in a fixed way. */
static __device__ double collect_moments(const Moments &moments, int l, int m)
{
    __shared__ double s_sums[SETTLE_BLOCK];
    const int width = 2 * moments.length, teams = SETTLE_BLOCK / width;
    const int team = (int)threadIdx.x / width, member = (int)threadIdx.x % width;
    double *d_moment = moments.d_slots + moment_index(moments, l, m, member / 2, member % 2);
    double sum = 0;
    for (int slot = team; slot < moments.slots && team < teams; slot += teams)
        sum += d_moment[(size_t)slot * moments.slot_size];
    for (int slot = team; slot < moments.slots && team < teams; slot += teams)
        d_moment[(size_t)slot * moments.slot_size] = 0;
    s_sums[threadIdx.x] = sum;
    __syncthreads();
    for (int other = 1; other < teams && team == 0; other++)
        sum += s_sums[other * width + member];
    return sum;
}

/* S + i T = coefficient_scale times the sum of a moment over the slots. It then filters these and
 * tabulates the terms of the series. CPU twin: fc_basis_normalise.
 * Mapping: one block per (l, m), and one thread per coefficient.
 * Traffic: every slot is read and zeroed once, whatever the number of particles. */
static __global__ void __launch_bounds__(SETTLE_BLOCK)
    settle_kernel(Basis basis, Moments moments, double *d_coefficients, Terms terms,
                  bool accumulate)
{
    __shared__ double s_coefficients[FC_SCF_MOST_N + 1][2];
    const int l = (int)blockIdx.y, m = (int)blockIdx.x;
    const int n = (int)threadIdx.x / 2, part = (int)threadIdx.x % 2;
    const double moment = m <= l ? collect_moments(moments, l, m) : 0;
    if (n <= basis.nmax) {
        double *d_coefficient =
            d_coefficients + 2 * ((n * (basis.lmax + 1) + l) * (basis.lmax + 1) + m) + part;
        double coefficient = 0;
        if (m <= l && keeps(basis.kept_l, l) && keeps(basis.kept_m, m) && (m > 0 || part == 0))
            coefficient =
                (accumulate ? *d_coefficient : 0) + moment * coefficient_scale(basis.kind, l, m, n);
        *d_coefficient = s_coefficients[n][part] = coefficient;
    }
    __syncthreads();
    if (m <= l && n <= basis.nmax && part == 0)
        terms.d_table[term_index(terms, l, m, n)] = term_of(basis, s_coefficients, l, m, n);
}

void settle_coefficients(const Expansion &expansion, bool accumulate, cudaStream_t stream)
{
    const dim3 harmonics(expansion.basis.lmax + 1, expansion.basis.lmax + 1);
    settle_kernel<<<harmonics, SETTLE_BLOCK, 0, stream>>>(
        expansion.basis, expansion.moments, expansion.d_coefficients, expansion.terms, accumulate);
}

} // namespace FC_PRECISION
