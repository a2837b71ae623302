/* Excluded pairs, which may be as close as they like. They are summed in double, but for the usual
 * ones in a single-precision call without totals. */
#include <algorithm>
#include <climits>

#include "gpu/coulomb/partner_check.cuh"

namespace FC_PRECISION
{

/* Sums for a particle of unit charge, in cutoffs. The tally holds each pair's whole energy, not
 * half. */
struct Interaction {
    double force[3];
    Tally tally;
};

/* `offset` is in the caller's units. */
static __device__ void add_pair(const Columns &columns, Pair<double> pair, double charge,
                                const double offset[3], Interaction *sum)
{
    double d[3];
    for (int axis = 0; axis < 3; axis++) {
        d[axis] = offset[axis] * columns.per_cutoff;
        sum->force[axis] += charge * pair.push * d[axis];
    }
    sum->tally.energy += charge * pair.energy;
    add_virial(&sum->tally, 0, charge * pair.push, d);
}

static __device__ __forceinline__ void wrap_into_cell(const fc_lattice &lattice, double d[3])
{
    double cells[3];
    for (int a = 0; a < 3; a++)
        cells[a] = -rint(dot(lattice.dual[a], d));
    shift_by_cells(lattice.cell, cells, d);
}

static __device__ void move_to_nearest_image(const Columns &columns, double d[3])
{
    if (4 * dot(d, d) < (1 - 1e-9) * columns.shortest * columns.shortest)
        return;
    wrap_into_cell(columns.lattice, d);
    /* Within half the shortest lattice vector no other image can be nearer. A tie must stay a tie
     * despite rounding, so that both ends of a pair take the same image. */
    for (bool moved = 4 * dot(d, d) > columns.shortest * columns.shortest; moved;) {
        moved = false;
        for (int n = 0; n < 27; n++) {
            const int along[3] = {n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1};
            const double neighbour[3] = {(double)along[0], (double)along[1], (double)along[2]};
            double image[3] = {d[0], d[1], d[2]};
            shift_by_cells(columns.shortest_edges, neighbour, image);
            if (dot(image, image) < (1 - 1e-12) * dot(d, d)) {
                memcpy(d, image, sizeof image);
                moved = true;
            }
        }
    }
}

template <typename Form>
static __device__ void add_farther_images(const Columns &columns, const Form &form,
                                          const double nearest[3], double charge, Interaction *sum)
{
    int reach[3];
    for (int a = 0; a < 3; a++)
        reach[a] = (int)(columns.cutoff / columns.lattice.width[a] +
                         fabs(dot(columns.lattice.dual[a], nearest)));
    for (int a = -reach[0]; a <= reach[0]; a++)
        for (int b = -reach[1]; b <= reach[1]; b++)
            for (int c = -reach[2]; c <= reach[2]; c++) {
                const double cells[3] = {(double)a, (double)b, (double)c};
                double d[3] = {nearest[0], nearest[1], nearest[2]};
                shift_by_cells(columns.lattice.cell, cells, d);
                const double r2 = dot(d, d) * columns.per_cutoff * columns.per_cutoff;
                if ((a | b | c) && r2 < FC_CUTOFF_SHRINK)
                    add_pair(columns, screened_pair(form, r2), charge, d, sum);
            }
}

/* A particle, and its entries in the caller's list of partners. */
struct Bonded {
    int i, first, end;
    Particle own;
};

struct PartnerSums {
    Interaction nearest, farther;
    double reach2;
    Partners partners;
};

/* A partner's nearest image gives `scale` times the bare law, less the smooth part. */
template <typename Form>
static __device__ __forceinline__ void
add_partner(const Columns &columns, const Form &form, const Particles &particles, int i,
            const Particle &own, const Particle &partner, double scale, PartnerSums *sums)
{
    double d[3];
    separation(own, partner, d);
    move_to_nearest_image(columns, d);
    const double r2 = dot(d, d) * columns.per_cutoff * columns.per_cutoff;
    Pair<double> pair = excluded_pair(form, r2);
    if (scale != 0 && r2 < Form::Bare::COINCIDENT_R2)
        raise_fault(particles, FAULT_COINCIDENT, i);
    else if (scale != 0)
        pair = plus_scaled(pair, scale, bare_pair(typename Form::Bare(), r2));
    add_pair(columns, pair, partner.charge, d, &sums->nearest);

    if (!(r2 < 1))
        return;
    /* Up to here no other image counts. */
    const double alone = columns.shortest * columns.per_cutoff - 1;
    const bool has_others = alone <= 0 || r2 >= alone * alone;
    sums->reach2 = fmax(sums->reach2, has_others ? 1 : r2);
    if (has_others)
        add_farther_images(columns, form, d, partner.charge, &sums->farther);
}

/* The entry whose partner has the lowest site after `*site`, or -1. Going by site, not by the
 * caller's list, keeps the bits the same for every order of the input. */
static __device__ int next_by_site(const CellList &cells, const Particles &particles,
                                   const Exclusions &exclusions, int i, int *site)
{
    int entry = -1, lowest = INT_MAX;
    for (int e = exclusions.d_start[i]; e < exclusions.d_start[i + 1]; e++) {
        const int j = exclusions.d_partner[e];
        const int other = is_partner(particles, i, j) ? cells.d_rank[j] : -1;
        if (other > *site && other < lowest) {
            lowest = other;
            entry = e;
        }
    }
    *site = lowest;
    return entry;
}

template <typename Form>
static __device__ __forceinline__ PartnerSums sum_partners(const RealSpace &space, const Form &form,
                                                           const Particles &particles,
                                                           const Exclusions &exclusions,
                                                           const Bonded &bonded)
{
    const auto &[i, first, end, own] = bonded;
    const int count = end - first;
    PartnerSums sums = {};
    for (int &site : sums.partners.site)
        site = Partners::NONE;
    for (int n = 0, last_site = -1; n < count; n++) {
        const int e = space.cells.deterministic
                          ? next_by_site(space.cells, particles, exclusions, i, &last_site)
                          : first + n;
        if (e < 0 || !is_partner(particles, i, exclusions.d_partner[e]))
            continue;
        const int j = exclusions.d_partner[e], site = space.cells.d_rank[j];
        const double scale = exclusions.d_scale ? exclusions.d_scale[e] : 0;
        const Particle partner = fetch_particle(particles, j);
        if (partner.charge != 0 && is_finite(partner))
            add_partner(*space.cells.d_columns, form, particles, i, own, partner, scale, &sums);
        for (int k = 0; k < Partners::FEW; k++)
            sums.partners.site[k] = k == n ? site : sums.partners.site[k];
    }
    if (count > Partners::FEW)
        sums.partners = {{Partners::MANY, first, end}, 0};
    return sums;
}

/* Starts the field at `place` with these sums, in the caller's frame and in cutoffs. */
static __device__ __forceinline__ void store_sums(const RealSpace &space, int place,
                                                  const double force[3], double energy,
                                                  const Partners &partners)
{
    const auto &axes = space.cells.d_columns->axes;
    space.d_fields[place] = {
        {(real)dot(axes[0], force), (real)dot(axes[1], force), (real)dot(axes[2], force)},
        (real)energy};
    space.d_partners[place] = partners;
}

/* From a partner to the particle, in cutoffs. It is the nearest image if it is shorter than the
 * root of `limit2`. Only a molecule that the box's face cuts takes arithmetic in double. */
static __device__ __forceinline__ void bond_of(const Columns &columns, const Particle &own,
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

/* Adds what add_partner adds for the nearest image, and returns r^2. */
template <typename Form>
static __device__ __forceinline__ float add_bond(const Form &form, float charge, float scale,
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
static __device__ __forceinline__ void
add_usual_partner(const Columns &columns, const Form &form, const Particle &own,
                  const Particle &partner, float scale, float limit2, BondSums *sums)
{
    constexpr float LEAST_R2 = (float)std::max(1e-12, +Form::Bare::COINCIDENT_R2);
    float d[3];
    bond_of(columns, own, partner, limit2, d);
    const float r2 = add_bond(form, (float)partner.charge, scale, d, sums);
    const bool usual = r2 > LEAST_R2 && r2 < limit2 && isfinite(partner.charge);
    sums->reach2 = fmaxf(sums->reach2, usual ? r2 : INFINITY);
}

/* Covers the rounding of a squared distance in floats. */
constexpr float MARGIN = 1 + 16 * FLT_EPSILON;

/* What sum_partners does, in floats, for every STRIDE-th entry and with a few loads in flight
 * together. A usual partner is also valid, and has just one image in the cutoff. With a stride of 1
 * it also looks up the sites of the last few. */
template <int STRIDE, typename Form>
static __device__ __forceinline__ BondSums sum_bonds(const RealSpace &space, const Form &form,
                                                     const Particles &particles,
                                                     const Exclusions &exclusions,
                                                     const Bonded &bonded, Partners *partners)
{
    constexpr int FEW = Partners::FEW;
    const Columns &columns = *space.cells.d_columns;
    const float alone = (float)(columns.shortest * columns.per_cutoff - 1);
    const float limit2 = __saturatef(alone) * __saturatef(alone) / MARGIN;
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
static __device__ __forceinline__ BondSums share_bonds(const RealSpace &space, const Form &form,
                                                       const Particles &particles,
                                                       const Exclusions &exclusions,
                                                       const Bonded &bonded)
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

/* Stores the sums at `place` and returns true, if all the partners are usual ones. The whole warp
 * calls it. */
template <typename Form>
static __device__ __forceinline__ bool
sum_usual_partners(const RealSpace &space, const Form &form, const Particles &particles,
                   const Exclusions &exclusions, const Bonded &bonded, int place)
{
    Partners partners = {{Partners::NONE, Partners::NONE, Partners::NONE}, 0};
    BondSums sums;
    if (__any_sync(ALL_LANES, bonded.end - bonded.first > Partners::FEW)) {
        sums = share_bonds(space, form, particles, exclusions, bonded);
        partners = {{Partners::MANY, bonded.first, bonded.end}, 0};
    } else {
        sums = sum_bonds<1>(space, form, particles, exclusions, bonded, &partners);
    }
    if (place < 0 || sums.reach2 == INFINITY)
        return false;
    partners.reach = sqrtf(sums.reach2) * MARGIN;
    const double force[3] = {sums.force[0], sums.force[1], sums.force[2]};
    store_sums(space, place, force, sums.energy, partners);
    return true;
}

/* On a multiprocessor, without totals. */
constexpr int RESIDENT_BLOCKS = FC_SINGLE_BUILD ? 8 : 6;

/* field_i = sum over excluded partners j of q_j times the gradient of the smooth part less `scale`
 * times the bare law. Their farther images belong to the real term, and have their own tallies. CPU
 * twin: fc_real_add. Mapping: one thread per target, in the caller's order, or in the sorted one if
 * deterministic. Traffic: the particle and each partner are read, and eight words scattered.
 * Latency bounds it. */
template <typename Form, bool TOTALS>
static __global__ void __launch_bounds__(TALLY_BLOCK, TOTALS ? 4 : RESIDENT_BLOCKS)
    exclusions_kernel(RealSpace space, const Splitting *__restrict__ d_splitting,
                      Particles particles, Exclusions exclusions)
{
    const Columns &columns = *space.cells.d_columns;
    const Form &form = form_at<Form>(d_splitting);
    int place = thread_index(), i = place < particles.count ? place : -1;
    const bool by_place = space.cells.deterministic || particles.d_targets;
    if (by_place)
        i = summed_particle(space.cells, particles, place);
    /* These loads do not wait for each other. */
    Bonded bonded = {i, 0, 0, {}};
    if (i >= 0) {
        bonded = {i, exclusions.d_start[i], exclusions.d_start[i + 1],
                  fetch_particle(particles, i)};
        place = by_place ? place : space.cells.d_rank[i];
    }
    check_partners(particles, exclusions);
    const bool has_site = i >= 0 && place >= 0;
    if (FC_SINGLE_BUILD && !TOTALS && !space.cells.deterministic &&
        sum_usual_partners(space, form, particles, exclusions, bonded, has_site ? place : -1))
        return;
    PartnerSums sums = {};
    if (has_site) {
        sums = sum_partners(space, form, particles, exclusions, bonded);
        double force[3];
        for (int axis = 0; axis < 3; axis++)
            force[axis] = sums.nearest.force[axis] + sums.farther.force[axis];
        sums.partners.reach = __fsqrt_ru(__double2float_ru(sums.reach2));
        store_sums(space, place, force, sums.nearest.tally.energy + sums.farther.tally.energy,
                   sums.partners);
    }
    if (TOTALS) {
        const double share = has_site ? columns.energy_unit * bonded.own.charge / 2 : 0;
        static_assert(FC_TERM_EXCLUDED == FC_TERM_REAL + 1);
        store_block_tally(scaled(sums.farther.tally, share), space.d_by_block);
        store_block_tally(scaled(sums.nearest.tally, share), space.d_by_block + gridDim.x);
    }
}

void exclusions_set(const RealSpace &space, const Evaluation &evaluation)
{
    const Particles &particles = evaluation.particles;
    /* The lists of all particles are checked, however few the targets. */
    const int blocks = blocks_for(std::max(particles.count, particles.target_count), TALLY_BLOCK);
    const auto kernel = with_form(*evaluation.splitting, [&](const auto &form) {
        using Form = FC_FORM_OF(form);
        return evaluation.wants_totals ? exclusions_kernel<Form, true>
                                       : exclusions_kernel<Form, false>;
    });
    kernel<<<blocks, TALLY_BLOCK, 0, evaluation.stream>>>(space, evaluation.d_splitting, particles,
                                                          exclusions_of(evaluation.in));
    if (evaluation.wants_totals)
        totals_collect({space.d_by_block, evaluation.totals.d_by_term}, FC_TERM_REAL, blocks,
                       evaluation.stream, 2);
}

} // namespace FC_PRECISION
