/* The sums over a particle's excluded partners in floats, which serve if all are usual ones, as the
 * bonded neighbours in a molecule are. */
#pragma once

#include <algorithm>

#include "gpu/coulomb/real_space.cuh"

namespace FC_PRECISION
{

/* One cell vector at a time, since the whole lattice would take 36 registers. */
__device__ __forceinline__ void wrap_into_cell(const fc_lattice &lattice, double d[3])
{
#pragma unroll 1
    for (int a = 0; a < 3; a++) {
        const double cells = rint(dot(lattice.dual[a], d));
        for (int axis = 0; axis < 3; axis++)
            d[axis] -= cells * lattice.cell[a][axis];
    }
}

/* A particle, and its entries in the caller's list of partners. */
struct Bonded {
    int i, first, end;
    Particle own;
};

/* From a partner to the particle, in cutoffs. It is the nearest image if it is shorter than the
 * root of `limit2`. Only a molecule that the box's face cuts takes arithmetic in double. */
__device__ __forceinline__ void bond_of(const Columns &columns, const Particle &own,
                                        const Particle &partner, float limit2, float d[3])
{
    for (int axis = 0; axis < 3; axis++)
        d[axis] = (float)(own.position[axis] - partner.position[axis]) * (float)columns.per_cutoff;
    if (d[0] * d[0] + d[1] * d[1] + d[2] * d[2] < limit2)
        return;
    double far[3];
    separation(own, partner, far);
    wrap_into_cell(columns.lattice, far);
    for (int axis = 0; axis < 3; axis++)
        d[axis] = (float)(far[axis] * columns.per_cutoff);
}

/* What a particle's partners give it, in floats. */
struct BondSums {
    float force[3], energy;
    float reach2; /* infinite if some partner is not a usual one */
};

/* Adds `scale` times the bare law, less the smooth part, and returns r^2. */
template <typename Form>
__device__ __forceinline__ float add_bond(const Form &form, float charge, float scale,
                                          const float d[3], BondSums *sums)
{
    const float r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
    const Pair<float> pair =
        plus_scaled(excluded_pair(form, r2), scale, bare_pair(typename Form::Bare(), r2));
    for (int axis = 0; axis < 3; axis++)
        sums->force[axis] += charge * pair.push * d[axis];
    sums->energy += charge * pair.energy;
    return r2;
}

/* A usual partner is apart from the particle, and nearer than the root of `limit2`. */
template <typename Form>
__device__ __forceinline__ void add_usual_partner(const Columns &columns, const Form &form,
                                                  const Particle &own, const Particle &partner,
                                                  float scale, float limit2, BondSums *sums)
{
    constexpr float LEAST_R2 = (float)std::max(1e-12, +Form::Bare::COINCIDENT_R2);
    float d[3];
    bond_of(columns, own, partner, limit2, d);
    const float r2 = add_bond(form, (float)partner.charge, scale, d, sums);
    const bool usual = r2 > LEAST_R2 && r2 < limit2 && isfinite(partner.charge);
    sums->reach2 = fmaxf(sums->reach2, usual ? r2 : INFINITY);
}

/* Covers the rounding of a squared distance in floats. */
constexpr float BOND_MARGIN = 1 + 16 * FLT_EPSILON;

/* Sums every STRIDE-th entry, with a few loads in flight
 * together. A usual partner is also valid, and has just one image in the cutoff. With a stride of 1
 * it also looks up the sites of the last few. */
template <int STRIDE, typename Form>
__device__ __forceinline__ BondSums sum_bonds(const RealSpace &space, const Form &form,
                                              const Particles &particles,
                                              const Exclusions &exclusions, const Bonded &bonded,
                                              Partners *partners)
{
    constexpr int FEW = Partners::FEW;
    const Columns &columns = *space.cells.d_columns;
    const float alone = (float)(columns.shortest * columns.per_cutoff - 1);
    const float limit2 = __saturatef(alone) * __saturatef(alone) * (1 / BOND_MARGIN);
    const int end = bonded.end;
    BondSums sums = {};
    for (int e = bonded.first; e < end; e += FEW * STRIDE) {
        int j[FEW];
        float scale[FEW];
        Particle partner[FEW];
        bool valid = true;
        for (int n = 0; n < FEW; n++) {
            const int entry = min(e + n * STRIDE, end - 1);
            j[n] = exclusions.d_partner[entry];
            scale[n] = exclusions.d_scale ? (float)exclusions.d_scale[entry] : 0;
            valid &= is_partner(particles, bonded.i, j[n]);
        }
        if (!valid)
            return {{}, 0, INFINITY};
        for (int n = 0; n < FEW; n++) {
            partner[n] = fetch_particle(particles, j[n]);
            if (STRIDE == 1)
                partners->site[n] = e + n < end ? space.cells.d_rank[j[n]] : Partners::NONE;
        }
#pragma unroll
        for (int n = 0; n < FEW; n++)
            if (e + n * STRIDE < end && partner[n].charge != 0)
                add_usual_partner(columns, form, bonded.own, partner[n], scale[n], limit2, &sums);
    }
    return sums;
}

/* The same for a warp with long lists, where a few lanes share each particle in turn. Their loads
 * then fall in the same cache lines. */
template <typename Form>
__device__ __forceinline__ BondSums share_bonds(const RealSpace &space, const Form &form,
                                                const Particles &particles,
                                                const Exclusions &exclusions, const Bonded &bonded)
{
    constexpr int LANES = 4;
    const int share = (int)(threadIdx.x % LANES);
    BondSums own_sums = {};
#pragma unroll 1
    for (int turn = 0; turn < LANES; turn++) {
        Bonded shared = {__shfl_sync(ALL_LANES, bonded.i, turn, LANES),
                         __shfl_sync(ALL_LANES, bonded.first, turn, LANES) + share,
                         __shfl_sync(ALL_LANES, bonded.end, turn, LANES),
                         {}};
        for (int axis = 0; axis < 3; axis++)
            shared.own.position[axis] =
                __shfl_sync(ALL_LANES, bonded.own.position[axis], turn, LANES);
        BondSums sums = sum_bonds<LANES>(space, form, particles, exclusions, shared, nullptr);
        for (int distance = LANES / 2; distance > 0; distance /= 2) {
            for (float &component : sums.force)
                component += __shfl_xor_sync(ALL_LANES, component, distance);
            sums.energy += __shfl_xor_sync(ALL_LANES, sums.energy, distance);
            sums.reach2 = fmaxf(sums.reach2, __shfl_xor_sync(ALL_LANES, sums.reach2, distance));
        }
        own_sums = share == turn ? sums : own_sums;
    }
    return own_sums;
}

} // namespace FC_PRECISION
