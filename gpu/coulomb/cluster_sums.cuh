/* How a cluster of targets meets single sources, whether a search or the kept list provides them:
 * begin_cluster, then `meet` for each source, and finish_cluster. */
#pragma once

#include "gpu/coulomb/cluster_partners.cuh"

namespace FC_PRECISION
{

/* How the work is dealt out. The last pieces are small, so that all multiprocessors end together.
 */
struct Schedule {
    int whole_blocks;        /* each searches all the columns around its clusters */
    int split_blocks, parts; /* then come so many blocks, once for each part of the columns */
    int short_runs; /* the last warps take one segment of a kept list, the others several */
};

struct PairWork {
    CellList cells;
    KeptList list;
    Particles particles;
    Exclusions exclusions;
    Field *d_fields;
    const Partners *d_partners;
    Tally *d_by_block; /* NULL: no totals */
    const Splitting *d_splitting;
    FittedLaw fitted;
    real fitted_screening;
    Schedule schedule;
    bool once; /* a pair is met from one end, which adds to the fields of both */
};

/* Squared distances. The sites' rounded coordinates serve pairs from `near` to `inner`. Closer
 * pairs have forces large enough to magnify the rounding, and up to `outer` it could move a pair
 * across the cutoff. Below `watched`, which is at least `near`, a pair may be excluded. */
struct alignas(16) Radii {
    real watched, inner, outer, near;
};

/* One cluster's share of shared memory. */
struct ClusterMemory {
    Neighbours near;
    SourceList found;
    Radii radii;
    ClusterPartners partners;
};

/* A lane's sums for the cluster's targets. The virial is in the columns' frame, and is divided by
 * the largest target charge, since a product of two charges may be too small for a float. */
struct Sums {
    Field field[CLUSTER];
    real virial[6];
    real per_charge; /* 1 / that charge */
};

/* By target, the fields of the pairs that were redone in double. It lies in local memory. */
struct Redone {
    Field field[CLUSTER];
    unsigned targets = 0; /* a bit for each that has a field */
};

/* A steeper law magnifies the rounding more. */
template <typename Bare>
__device__ __forceinline__ Radii radii_of(real rounding, real partner_reach)
{
    const real edge = (real)(0.5 + 0.5 * FC_CUTOFF_SHRINK);
    const real inner = edge - rounding, outer = edge + rounding;
    constexpr real STEEPNESS = Bare::POWER > 1 ? 1.5 : 1;
    /* In a sparse or very long box a float cannot place a site well enough for any pair. */
    const real near =
        rounding > (real)4e-6 ? outer : STEEPNESS * fmax((real)1 / 16, 0x1p16F * rounding);
    const real watched = fmin(fmax(near, partner_reach + rounding), outer);
    return {watched * watched, inner * inner, outer * outer, near * near};
}

/* Non-negative numbers order as their bits do. */
__device__ __forceinline__ Word bits_of(real value)
{
#if FC_SINGLE_BUILD
    return __float_as_uint(value);
#else
    return __double_as_longlong(value);
#endif
}

/* Over a source's pairs, the least r^2 and the least r^2 - inner, as bits. As an unsigned integer,
 * a difference below `inner` wraps to a large one. */
struct Extremes {
    Word least, least_past_inner;
};

__device__ __forceinline__ Extremes extremes_of(const Offset d[CLUSTER], const Radii &radii)
{
    Word least = bits_of(d[0].r2), least_past_inner = least - bits_of(radii.inner);
    for (int k = 1; k < CLUSTER; k++) {
        least = min(least, bits_of(d[k].r2));
        least_past_inner = min(least_past_inner, bits_of(d[k].r2) - bits_of(radii.inner));
    }
    return {least, least_past_inner};
}

/* Whether any r^2 is below `close`, or from `inner` to `outer`. */
__device__ __forceinline__ bool any_in_doubt(const Extremes &extremes, real close,
                                             const Radii &radii)
{
    return (extremes.least < bits_of(close)) |
           (extremes.least_past_inner < bits_of(radii.outer) - bits_of(radii.inner));
}

__device__ __forceinline__ PartnerLists partner_lists(const PairWork &work)
{
    return {work.exclusions, work.cells.d_index, work.cells.d_rank, work.particles.count};
}

/* Leaves out the pairs of a source with itself and with its excluded partners, and within a cluster
 * the second end of each pair. */
template <bool FROM_LIST>
__device__ __forceinline__ void leave_out(const PairWork &work, const Columns &columns,
                                          const ClusterMemory &own, const Charge &source, int site,
                                          Offset d[CLUSTER])
{
    const int first = own.near.cluster.first;
    const unsigned member = site - first;
    unsigned left_out = 0;
    if (member < CLUSTER && offset_of(own.near.target_v, (int)member, source).r2 < columns.home2)
        left_out = (work.once ? ~0U : 1U) << member;
    const ClusterPartners &partners = own.partners;
    if (FROM_LIST && partners.are_few) {
        for (int k = 0; k < CLUSTER; k++) {
            bool out = false;
            for (int n = 0; n < Partners::FEW; n++)
                out |= partners.few[n][k] == site;
            d[k].r2 = out ? NOWHERE : d[k].r2;
        }
    } else {
        left_out |= partners.fit ? targets_excluding(partners.table, site)
                                 : look_up_partners(partner_lists(work), site, first);
    }
    for (int k = 0; k < CLUSTER; k++)
        d[k].r2 = left_out >> k & 1 ? NOWHERE : d[k].r2;
}

/* Redoes a pair in double from the caller's positions, at the image that `rough` points to. */
template <typename Bare>
__device__ __forceinline__ Offset exact_offset(const PairWork &work, const Columns &columns,
                                               int target, int source, Offset rough)
{
    const int i = work.cells.d_index[target], j = work.cells.d_index[source];
    double d[3], miss[3], cells[3];
    separation(fetch_particle(work.particles, i), fetch_particle(work.particles, j), d);
    for (int axis = 0; axis < 3; axis++) {
        miss[axis] = -d[axis];
        for (int a = 0; a < 3; a++)
            miss[axis] += columns.cutoff * rough.v[a] * columns.axes[a][axis];
    }
    for (int a = 0; a < 3; a++)
        cells[a] = rint(dot(columns.lattice.dual[a], miss));
    shift_by_cells(columns.lattice.cell, cells, d);
    for (double &component : d)
        component *= columns.per_cutoff;
    const double r2 = dot(d, d);
    if (r2 < Bare::COINCIDENT_R2 && i != j)
        raise_fault(work.particles, FAULT_COINCIDENT, max(i, j));
    return {{(real)dot(columns.axes[0], d), (real)dot(columns.axes[1], d),
             (real)dot(columns.axes[2], d)},
            r2 > 0 && r2 < FC_CUTOFF_SHRINK ? (real)r2 : NOWHERE};
}

__device__ __forceinline__ bool is_rough(const Radii &radii, real r2)
{
    return (r2 < radii.near) | ((r2 >= radii.inner) & (r2 < radii.outer));
}

/* Only if `wanted`. Unlike a branch, a predicate lets the hot loop form the address early. */
template <bool ENERGY>
__device__ __forceinline__ void add_to_field(bool wanted, Field *d_field, const Field &field)
{
#if FC_SINGLE_BUILD && __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12010 /* has atomics on float4 */
    asm volatile("{ .reg .pred wanted; setp.ne.b32 wanted, %0, 0;"
                 "@wanted red.global.add.v4.f32 [%1], {%2, %3, %4, %5}; }" ::"r"((int)wanted),
                 "l"(d_field), "f"(field.v[0]), "f"(field.v[1]), "f"(field.v[2]),
                 "f"(field.potential));
#else
    for (int a = 0; a < 3 && wanted; a++)
        atomicAdd(&d_field->v[a], field.v[a]);
    if (ENERGY && wanted)
        atomicAdd(&d_field->potential, field.potential);
#endif
}

/* Makes the compiler load again what it would otherwise keep in registers. */
__device__ __forceinline__ void forget_loads()
{
    asm volatile("" ::: "memory");
}

/* virial += charge r field, for its upper triangle. */
__device__ __forceinline__ void add_moment(real charge, const real r[3], const real field[3],
                                           Sums *sums)
{
    for (int a = 0; a < 3; a++)
        for (int b = a; b < 3; b++)
            sums->virial[virial_index(a, b)] += charge * sums->per_charge * r[a] * field[b];
}

/* What the hot loop needs besides the sums. Its registers hold either the positions or the charges,
 * and it loads the others on each trip. */
struct Targets {
    Radii radii;
    real v[3][CLUSTER], q[CLUSTER];
};

__device__ __forceinline__ void load_positions(const ClusterMemory &own, Targets *targets)
{
    forget_loads();
    for (int a = 0; a < 3; a++)
        for (int k = 0; k < CLUSTER; k++)
            targets->v[a][k] = own.near.target_v[a][k];
}

__device__ __forceinline__ void load_charges(const ClusterMemory &own, Targets *targets)
{
    forget_loads();
    for (int k = 0; k < CLUSTER; k++)
        targets->q[k] = own.near.target_q[k];
}

__device__ __forceinline__ Targets targets_of(const ClusterMemory &own)
{
    Targets targets = {own.radii, {}, {}};
    load_positions(own, &targets);
    load_charges(own, &targets);
    return targets;
}

/* Computes the rough pairs one by one from exact offsets, and takes them out of `d`. Their fields
 * are summed apart, because the virial of a close pair must come from its own offset. */
template <bool ENERGY, typename Law>
__device__ __forceinline__ void redo_rough_pairs(const PairWork &work, const Columns &columns,
                                                 const Law &law, const ClusterMemory &own,
                                                 Targets *targets, const Charge &source, int site,
                                                 Offset d[CLUSTER], Redone &redone, Sums *sums)
{
    unsigned rough = 0, kept = 0;
    for (int k = 0; k < CLUSTER; k++) {
        rough |= (unsigned)is_rough(own.radii, d[k].r2) << k;
        kept |= (unsigned)(d[k].r2 < own.radii.inner) << k;
    }
    kept &= ~rough;
    for (; rough; rough &= rough - 1) {
        const int k = __ffs((int)rough) - 1;
        const Offset exact =
            exact_offset<typename Law::Bare>(work, columns, own.near.cluster.first + k, site,
                                             offset_of(own.near.target_v, k, source));
        if (exact.r2 == NOWHERE)
            continue;
        const Pair<real> pair = screened_pair(law, exact.r2);
        const real target_q = own.near.target_q[k];
        Field at_target = redone.targets >> k & 1 ? redone.field[k] : Field{}, at_source = {};
        for (int a = 0; a < 3; a++) {
            at_target.v[a] += source.q * pair.push * exact.v[a];
            at_source.v[a] = -target_q * pair.push * exact.v[a];
        }
        if (ENERGY) {
            at_target.potential += source.q * pair.energy;
            at_source.potential = target_q * pair.energy;
            add_moment(-source.q, exact.v, at_source.v, sums);
        }
        redone.field[k] = at_target;
        redone.targets |= 1U << k;
        add_to_field<ENERGY>(work.once, work.d_fields + site, at_source);
    }
    /* Forming the offsets anew frees their registers for the loop above. */
    load_positions(own, targets);
    for (int k = 0; k < CLUSTER; k++) {
        d[k] = offset_of(targets->v, k, source);
        d[k].r2 = kept >> k & 1 ? d[k].r2 : NOWHERE;
    }
}

/* The body of the hot loop: one source against every target. Excluded and rough pairs are taken out
 * first, and then a pair counts if r^2 < outer. Neither end's own charge enters its field.
 * The virial, the sum of (r_target - r_source) F over pairs, is summed as r F over both ends. */
template <bool ENERGY, bool FROM_LIST, typename Law>
__device__ __forceinline__ void meet(const PairWork &work, const Columns &columns, const Law &law,
                                     const ClusterMemory &own, Targets *targets,
                                     const Charge &source, int site, Redone &redone, Sums *sums)
{
    constexpr bool KEEPS_POSITIONS = !ENERGY && !FROM_LIST;
    Offset d[CLUSTER];
    if (!KEEPS_POSITIONS)
        load_positions(own, targets);
    for (int k = 0; k < CLUSTER; k++)
        d[k] = offset_of(targets->v, k, source);
    const Radii &radii = targets->radii;
    const Extremes extremes = extremes_of(d, radii);
    /* A list also holds sources that no pair reaches, whose atomics would add only zeros. With
     * energies no register is left to remember which, and only the missing ones are skipped. */
    const bool reached = ENERGY ? source.v[1] < NOWHERE : extremes.least < bits_of(radii.outer);
    if (__builtin_expect(any_in_doubt(extremes, radii.watched, radii), 0)) {
        const bool may_be_rough = any_in_doubt(extremes, own.radii.near, radii);
        leave_out<FROM_LIST>(work, columns, own, source, site, d);
        if (__builtin_expect(
                may_be_rough && any_in_doubt(extremes_of(d, radii), own.radii.near, radii), 0))
            redo_rough_pairs<ENERGY>(work, columns, law, own, targets, source, site, d, redone,
                                     sums);
    }
    if (FROM_LIST) /* a lane that redid a pair would otherwise go on alone */
        __syncwarp();
    if (KEEPS_POSITIONS)
        load_charges(own, targets);
    Field at_source = {};
#pragma unroll
    for (int k = 0; k < CLUSTER; k++) {
        const bool counts = d[k].r2 < targets->radii.outer;
        /* With energies, skipping a pair would take a branch, and so it counts as zero. */
        Pair<real> pair = screened_pair(law, d[k].r2);
        pair = ENERGY && !counts ? Pair<real>{} : pair;
        const real on_target = source.q * pair.push, on_source = targets->q[k] * pair.push;
        if (!ENERGY && !counts)
            continue;
        for (int a = 0; a < 3; a++) {
            sums->field[k].v[a] += on_target * d[k].v[a];
            at_source.v[a] -= on_source * d[k].v[a];
        }
        if (ENERGY) {
            sums->field[k].potential += source.q * pair.energy;
            at_source.potential += targets->q[k] * pair.energy;
        }
    }
    if (ENERGY)
        add_moment(source.q, source.v, at_source.v, sums);
    add_to_field<ENERGY>(FROM_LIST ? reached : work.once, work.d_fields + site, at_source);
}

/* Calls `use`, from the whole warp, with the fitted law if that serves, and else with the closed
 * form. Uncharged particles have no sites, and do not make the charges any denser. */
template <bool ENERGY, typename Form, typename Use>
__device__ __forceinline__ void with_law(const PairWork &work,
                                         [[maybe_unused]] const LawChoice &laws, Use use)
{
#if FC_SINGLE_BUILD
    if constexpr (std::is_same_v<typename Form::Bare, FittedLaw::Bare> &&
                  (!ENERGY || Form::FITS_ENERGY))
        if (__all_sync(ALL_LANES, site_count(work.cells) >= laws.fitted_from &&
                                      work.fitted_screening == laws.screening))
            return use(work.fitted);
#endif
    Held<Form> form = form_at<Form>(work.d_splitting);
    use(form);
}

/* Of the target that has its sums at `place`, or is missing if that is -1. */
__device__ __forceinline__ Partners partners_at(const PairWork &work, int place)
{
    if (place >= 0 && work.exclusions.d_start)
        return work.d_partners[place];
    return {{Partners::NONE, Partners::NONE, Partners::NONE}, 0};
}

/* Notes the partners of the targets, which are in shared memory, and starts their sums. */
template <int LANES, typename Bare>
__device__ __forceinline__ Sums begin_cluster(const PairWork &work, const Partners &partners,
                                              real rounding, ClusterMemory *s_own)
{
    note_partners<LANES>(partner_lists(work), partners, &s_own->partners);
    const Radii radii = radii_of<Bare>(rounding, cluster_max(partners.reach));
    if (threadIdx.x % LANES == 0)
        s_own->radii = radii;
    __syncwarp();
    const real largest = cluster_max(fabs(s_own->near.target_q[cluster_lane()]));
    return {{}, {}, 1 / fmax(largest, std::numeric_limits<real>::min())};
}

/* Leaves in field[0] of lane k the sum over the cluster's lanes of field k. In each round a lane
 * keeps one half of its fields, and trades the other. */
template <bool ENERGY>
__device__ __forceinline__ void sum_over_lanes(Field field[CLUSTER])
{
#pragma unroll
    for (int half = CLUSTER / 2; half > 0; half /= 2)
#pragma unroll
        for (int k = 0; k < half; k++) {
            for (int a = 0; a < 3; a++)
                field[k].v[a] = traded_sum(field[k].v[a], field[k + half].v[a], half);
            if (ENERGY)
                field[k].potential =
                    traded_sum(field[k].potential, field[k + half].potential, half);
        }
}

/* Adds the lanes' sums to the targets' fields and to the folded tally. This lane adds to the field
 * at `place`, unless that is -1. */
template <bool ENERGY>
__device__ __forceinline__ void finish_cluster(const PairWork &work, const Neighbours &near,
                                               int place, Redone &redone, Sums *sums,
                                               double *s_tally)
{
    Field *field = sums->field;
#pragma unroll
    for (int k = 0; k < CLUSTER && ENERGY; k++) {
        const real r[3] = {near.target_v[0][k], near.target_v[1][k], near.target_v[2][k]};
        add_moment(near.target_q[k], r, field[k].v, sums);
    }
    if (redone.targets) {
#pragma unroll
        for (int k = 0; k < CLUSTER; k++) {
            const Field apart = redone.targets >> k & 1 ? redone.field[k] : Field{};
            for (int a = 0; a < 3; a++)
                field[k].v[a] += apart.v[a];
            field[k].potential += ENERGY ? apart.potential : 0;
        }
    }
    sum_over_lanes<ENERGY>(field);
    add_to_field<ENERGY>(place >= 0, work.d_fields + max(place, 0), field[0]);
    if (ENERGY) {
        const double charge = 1 / (double)sums->per_charge;
        Tally own = {(double)near.target_q[cluster_lane()] * field[0].potential, {}};
        for (int n = 0; n < 6; n++)
            own.virial[n] = sums->virial[n] * charge;
        *s_tally += fold_tally(own);
    }
}

} // namespace FC_PRECISION
