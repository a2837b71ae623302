#include "gpu/coulomb/corrections.cuh"

#include <algorithm>

#include "core/box.h"
#include "gpu/upload.cuh"

namespace FC_PRECISION
{

struct CorrectionConstants {
    double self;       /* as in Scales */
    double background; /* the zero wave over 2 V */
    double slab;       /* 2 pi / V, or 0 */
    double origin[3], normal[3], height;
    fc_coulomb_term background_term;
};

enum { SUM_Q, SUM_QQ, SUM_QZ, SUM_QZZ, SUMS };

/* Each term is split into a coarse and a fine part on grids so wide that no sum of them rounds
 * (Demmel and Nguyen, 2013). The sums are then the same in whatever order atomics add them. */
struct ChargeMoments {
    double largest[SUMS];
    double coarse[SUMS], fine[SUMS];
};

static __device__ double height_of(const CorrectionConstants &constants, const Particle &particle)
{
    double z = 0;
    for (int i = 0; i < 3; i++)
        z += constants.normal[i] * ((double)particle.position[i] - constants.origin[i]);
    return z;
}

static __device__ void moment_terms(const CorrectionConstants &constants, const Particle &particle,
                                    double term[SUMS])
{
    const double q = particle.charge, z = height_of(constants, particle);
    term[SUM_Q] = q;
    term[SUM_QQ] = __dmul_rn(q, q); /* never fused into what follows */
    term[SUM_QZ] = __dmul_rn(q, z);
    term[SUM_QZZ] = __dmul_rn(term[SUM_QZ], z);
}

/* Finds the largest term of each sum. Mapping and traffic as in sum_moments_kernel. */
static __global__ void bound_moments_kernel(Particles particles,
                                            const CorrectionConstants *d_constants,
                                            ChargeMoments *d_moments)
{
    double largest[SUMS] = {};
    for (int i = thread_index(); i < particles.count; i += (int)(gridDim.x * blockDim.x)) {
        double term[SUMS];
        moment_terms(*d_constants, load_particle(particles, i), term);
        for (int n = 0; n < SUMS; n++)
            largest[n] = fmax(largest[n], fabs(term[n]));
    }
    /* By way of shared memory, since atomics on one address in global memory queue up. */
    __shared__ double s_largest[SUMS];
    if (threadIdx.x < SUMS)
        s_largest[threadIdx.x] = 0;
    __syncthreads();
    for (int n = 0; n < SUMS; n++)
        raise_maximum(&s_largest[n], largest[n]);
    __syncthreads();
    if (threadIdx.x < SUMS)
        atomicMax((long long *)&d_moments->largest[threadIdx.x],
                  __double_as_longlong(s_largest[threadIdx.x]));
}

/* Sums q, q^2, q z and q z^2. (x + 1.5 * 2^e) - 1.5 * 2^e rounds x to a multiple of 2^(e - 52).
 * CPU twin: fc_corrections_add. Mapping: threads stride over the particles, and read each once. */
static __global__ void sum_moments_kernel(Particles particles,
                                          const CorrectionConstants *d_constants, int count_bits,
                                          ChargeMoments *d_moments)
{
    double rounder[SUMS], coarse[SUMS] = {}, fine[SUMS] = {};
    for (int n = 0; n < SUMS; n++)
        rounder[n] = ldexp(1.5, exponent_above(d_moments->largest[n]) + count_bits);
    const double finer = ldexp(1.0, count_bits - 52);
    for (int i = thread_index(); i < particles.count; i += (int)(gridDim.x * blockDim.x)) {
        double term[SUMS];
        moment_terms(*d_constants, load_particle(particles, i), term);
        for (int n = 0; n < SUMS; n++) {
            const double part = (term[n] + rounder[n]) - rounder[n];
            coarse[n] += part;
            fine[n] += (term[n] - part + finer * rounder[n]) - finer * rounder[n];
        }
    }
    for (int n = 0; n < SUMS; n++) {
        const double block_coarse = block_sum(coarse[n]), block_fine = block_sum(fine[n]);
        if (threadIdx.x == 0) {
            atomicAdd(&d_moments->coarse[n], block_coarse);
            atomicAdd(&d_moments->fine[n], block_fine);
        }
    }
}

/* With Q = sum q, M = sum q z and the padded height L, Yeh and Berkowitz's slab term is
 * (2 pi / V) (M^2 - Q sum q z^2 - Q^2 L^2 / 12). CPU twin: fc_corrections_add.
 * Mapping: one thread per row. Traffic: the particle is read, and its row added to. */
static __global__ void correct_kernel(Particles particles, const CorrectionConstants *d_constants,
                                      const ChargeMoments *d_moments, Results results,
                                      Tally *d_by_term)
{
    const CorrectionConstants &c = *d_constants;
    double sum[SUMS];
    for (int n = 0; n < SUMS; n++)
        sum[n] = d_moments->coarse[n] + d_moments->fine[n];
    const double net = sum[SUM_Q], dipole = sum[SUM_QZ], spread = net * c.height * c.height / 12;

    const int row = thread_index();
    if (row == 0 && d_by_term) {
        const double background = c.background * net * net;
        const double slab = c.slab * (dipole * dipole - net * (sum[SUM_QZZ] + spread));
        d_by_term[FC_TERM_SELF].energy = c.self * sum[SUM_QQ];
        d_by_term[c.background_term].energy += background;
        add_virial(&d_by_term[c.background_term], background, 0, c.normal);
        d_by_term[FC_TERM_SLAB].energy = slab;
        add_virial(&d_by_term[FC_TERM_SLAB], slab, -2 * slab, c.normal);
    }

    const int i = target_particle(particles, row);
    if (i < 0 || (!results.d_forces && !results.d_energies))
        return;
    const Particle particle = load_particle(particles, i);
    const double q = particle.charge, z = height_of(c, particle);
    const double push = -2 * c.slab * q * (dipole - net * z);
    const double force[3] = {push * c.normal[0], push * c.normal[1], push * c.normal[2]};
    const double slab = z * dipole - (sum[SUM_QZZ] + net * z * z) / 2 - spread;
    add_to_row(results, row, force, q * (c.self * q + c.background * net + c.slab * slab));
}

Corrections corrections_alloc(Context *context)
{
    return {FC_ALLOC(context, CorrectionConstants, 1), FC_ALLOC(context, ChargeMoments, 1), false};
}

void corrections_set(Corrections *corrections, const fc_coulomb_params &params,
                     const Scales &scales, const Context &context)
{
    const fc_lattice lattice = fc_lattice_of(&params.box);
    corrections->slab = params.slab > 0;
    CorrectionConstants constants = {scales.self,
                                     scales.zero_wave / (2 * lattice.volume),
                                     corrections->slab ? 2 * M_PI / lattice.volume : 0,
                                     {},
                                     {},
                                     lattice.width[2],
                                     scales.zero_term};
    for (int i = 0; i < 3 && corrections->slab; i++) {
        constants.origin[i] = lattice.origin[i];
        constants.normal[i] = lattice.dual[2][i] * lattice.width[2];
    }
    upload(context, corrections->d_constants, constants);
}

void corrections_add(const Corrections &corrections, const Evaluation &evaluation)
{
    Results results = evaluation.results;
    if (!corrections.slab)
        results.d_forces = nullptr;
    const bool per_row = results.d_forces || results.d_energies;
    if (!per_row && !evaluation.wants_totals)
        return;
    const Particles &particles = evaluation.particles;
    cudaStream_t stream = evaluation.stream;
    const int blocks = std::min(blocks_for(particles.count), 512);
    cudaMemsetAsync(corrections.d_moments, 0, sizeof(ChargeMoments), stream);
    bound_moments_kernel<<<blocks, PLAIN_BLOCK, 0, stream>>>(particles, corrections.d_constants,
                                                             corrections.d_moments);
    sum_moments_kernel<<<blocks, PLAIN_BLOCK, 0, stream>>>(
        particles, corrections.d_constants, bits_for(particles.count) + 1, corrections.d_moments);
    correct_kernel<<<blocks_for(per_row ? particles.target_count : 1), PLAIN_BLOCK, 0, stream>>>(
        particles, corrections.d_constants, corrections.d_moments, results,
        evaluation.wants_totals ? evaluation.totals.d_by_term : nullptr);
}

} // namespace FC_PRECISION
