/* Excluded pairs, which may be as close as they like. They are summed in double, but for the usual
 * ones in a single-precision call without totals. */
#include <algorithm>
#include <climits>

#include "gpu/coulomb/bond_sums.cuh"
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

/* This thread's target, and the place of its sums. Either is -1 if there is none. */
static __device__ __forceinline__ Bonded bonded_of(const RealSpace &space,
                                                   const Particles &particles,
                                                   const Exclusions &exclusions, int *place)
{
    const int n = thread_index();
    const bool by_place = space.cells.deterministic || particles.d_targets;
    int i = n < particles.count ? n : -1;
    if (by_place)
        i = summed_particle(space.cells, particles, n);
    *place = -1;
    if (i < 0)
        return {i, 0, 0, {}};
    /* These loads do not wait for each other. */
    *place = by_place ? n : space.cells.d_rank[i];
    return {i, exclusions.d_start[i], exclusions.d_start[i + 1], fetch_particle(particles, i)};
}

/* Sums this thread's target in double, and tallies its nearest and its farther images. */
template <typename Form>
static __device__ __forceinline__ void
sum_target(const RealSpace &space, const Form &form, const Particles &particles,
           const Exclusions &exclusions, Tally *nearest, Tally *farther)
{
    int place = -1;
    const Bonded bonded = bonded_of(space, particles, exclusions, &place);
    if (place < 0)
        return;
    PartnerSums sums = sum_partners(space, form, particles, exclusions, bonded);
    double force[3];
    for (int axis = 0; axis < 3; axis++)
        force[axis] = sums.nearest.force[axis] + sums.farther.force[axis];
    sums.partners.reach = __fsqrt_ru(__double2float_ru(sums.reach2));
    store_sums(space, place, force, sums.nearest.tally.energy + sums.farther.tally.energy,
               sums.partners);
    const double share = space.cells.d_columns->energy_unit * bonded.own.charge / 2;
    *nearest = scaled(sums.nearest.tally, share);
    *farther = scaled(sums.farther.tally, share);
}

struct ExclusionWork {
    RealSpace space;
    const Splitting *d_splitting;
    Particles particles;
    Exclusions exclusions;
};

/* field_i = sum over excluded partners j of q_j times the gradient of the smooth part less `scale`
 * times the bare law. Their farther images belong to the real term, and have their own tallies. CPU
 * twin: fc_real_add. Mapping: one thread per target, in the caller's order, or in the sorted one if
 * deterministic. Traffic: the particle and each partner are read, and eight words scattered.
 * Latency bounds it. */
template <typename Form, bool TOTALS>
static __global__ void __launch_bounds__(TALLY_BLOCK, TOTALS ? 4 : 6)
    exclusions_kernel(const __grid_constant__ ExclusionWork work)
{
    const RealSpace &space = work.space;
    Tally nearest = {}, farther = {};
    sum_target(space, form_at<Form>(work.d_splitting), work.particles, work.exclusions, &nearest,
               &farther);
    check_partners(work.particles, work.exclusions);
    if (TOTALS) {
        static_assert(FC_TERM_EXCLUDED == FC_TERM_REAL + 1);
        store_block_tally(farther, space.d_by_block);
        store_block_tally(nearest, space.d_by_block + gridDim.x);
    }
}

/* Not inlined, or its many doubles would drive the usual partners' sums out of the registers. */
template <typename Form>
static __device__ __noinline__ void sum_unusual_target(const ExclusionWork &work)
{
    Tally nearest = {}, farther = {};
    sum_target(work.space, form_at<Form>(work.d_splitting), work.particles, work.exclusions,
               &nearest, &farther);
}

/* The same without totals, and in floats for each target whose partners are all usual ones. */
template <typename Form>
static __global__ void __launch_bounds__(TALLY_BLOCK, 8)
    usual_exclusions_kernel(const __grid_constant__ ExclusionWork work)
{
    int place = -1;
    const Bonded bonded = bonded_of(work.space, work.particles, work.exclusions, &place);
    Partners partners = {{Partners::NONE, Partners::NONE, Partners::NONE}, 0};
    const Form &form = form_at<Form>(work.d_splitting);
    BondSums sums;
    if (__any_sync(ALL_LANES, bonded.end - bonded.first > Partners::FEW)) {
        sums = share_bonds(work.space, form, work.particles, work.exclusions, bonded);
        partners = {{Partners::MANY, bonded.first, bonded.end}, 0};
    } else {
        sums = sum_bonds<1>(work.space, form, work.particles, work.exclusions, bonded, &partners);
    }
    check_partners(work.particles, work.exclusions); /* its loads would queue behind the stores */
    if (place < 0)
        return;
    if (sums.reach2 == INFINITY) {
        sum_unusual_target<Form>(work);
        return;
    }
    partners.reach = fast_sqrt(sums.reach2) * BOND_MARGIN;
    const double force[3] = {sums.force[0], sums.force[1], sums.force[2]};
    store_sums(work.space, place, force, sums.energy, partners);
}

void exclusions_set(const RealSpace &space, const Evaluation &evaluation)
{
    const Particles &particles = evaluation.particles;
    /* The lists of all particles are checked, however few the targets. */
    const int blocks = blocks_for(std::max(particles.count, particles.target_count), TALLY_BLOCK);
    const auto kernel = with_form(*evaluation.splitting, [&](const auto &form) {
        using Form = FC_FORM_OF(form);
        if constexpr (FC_SINGLE_BUILD)
            if (!evaluation.wants_totals && !space.cells.deterministic)
                return usual_exclusions_kernel<Form>;
        return evaluation.wants_totals ? exclusions_kernel<Form, true>
                                       : exclusions_kernel<Form, false>;
    });
    kernel<<<blocks, TALLY_BLOCK, 0, evaluation.stream>>>(
        {space, evaluation.d_splitting, particles, exclusions_of(evaluation.in)});
    if (evaluation.wants_totals)
        totals_collect({space.d_by_block, evaluation.totals.d_by_term}, FC_TERM_REAL, blocks,
                       evaluation.stream, 2);
}

} // namespace FC_PRECISION
