#include "gpu/coulomb/real_space.cuh"

#include <algorithm>
#include <climits>

namespace FC_PRECISION
{

RealSpace real_space_alloc(Context *context, const fc_coulomb_params &params, bool deterministic,
                           bool takes_targets)
{
    RealSpace space = {};
    space.d_fields = FC_ALLOC(context, Field, context->capacity);
    space.d_partners = FC_ALLOC(context, Partners, context->capacity);
    static_assert(sizeof(Field) >= sizeof(ColumnSite) && sizeof(Partners) >= 2 * sizeof(int));
    space.cells = cell_list_alloc(context, deterministic, space.d_fields, space.d_partners);
    /* With a kept list, the bits of a result would depend on the calls before it. */
    if (params.skin > 0 && !deterministic)
        space.list = kept_list_alloc(context, params, &space.cells);
    space.full_blocks = pairs_full_blocks(*context);
    space.d_by_block = FC_ALLOC(context, Tally,
                                std::max(pairs_most_blocks(space, context->capacity, takes_targets),
                                         2 * blocks_for(context->capacity, TALLY_BLOCK)));
    return space;
}

/* The widest spacing of charges, times alpha, at which the fit errs by no more than rounding. */
constexpr double WIDEST_FITTED_SPACING = 2;

void real_space_set(RealSpace *space, const fc_coulomb_params &params, const Splitting &splitting,
                    const Context &context)
{
    const real screening = (real)(params.alpha * params.cutoff);
    const int power = power_of(splitting);
    if (FC_SINGLE_BUILD && power == FittedLaw::Bare::POWER && screening != space->fitted_screening)
        space->fit_holds = fit_law(splitting, &space->fitted);
    space->fitted_screening = screening;
    const double fewest =
        fc_lattice_of(&params.box).volume * pow(params.alpha / WIDEST_FITTED_SPACING, 3);
    const int fitted_from = space->fit_holds ? (int)fmin(ceil(fewest), INT_MAX) : INT_MAX;
    cell_list_set(space->cells, params, space->list.d_state ? params.skin : 0, power,
                  {screening, fitted_from}, &space->basis, context);
}

void real_space_prepare(const RealSpace &space, const Evaluation &evaluation)
{
    if (space.list.d_state)
        kept_list_follow(space.list, space.cells, evaluation);
    cell_list_build(space.cells, evaluation);
    if (space.list.d_state)
        kept_list_build(space.list, space.cells, evaluation);
}

void real_space_sum(const RealSpace &space, const Evaluation &evaluation)
{
    if (evaluation.in->exclusion_start)
        exclusions_set(space, evaluation);
    else if (evaluation.particles.target_count > 0)
        cudaMemsetAsync(space.d_fields, 0, evaluation.particles.target_count * sizeof(Field),
                        evaluation.stream);
    pairs_add(space, evaluation);
}

/* F = q field and E = q potential / 2, back in the caller's frame, units and order. CPU twin:
 * fc_sums_add_row. Mapping: one thread per row. A warp's forces pass through shared memory, so that
 * it writes whole sectors. Traffic: four reals scattered, and the row. */
static __global__ void __launch_bounds__(PLAIN_BLOCK)
    hand_out_kernel(CellList cells, const Field *__restrict__ d_fields, Particles particles,
                    Results results, bool written)
{
    __shared__ caller_real s_forces[PLAIN_BLOCK / WARP][3 * WARP];
    caller_real *s_own = s_forces[threadIdx.x / WARP];
    const int row = thread_index(), lane = (int)(threadIdx.x % WARP);
    const int i = target_particle(particles, row), site = i < 0 ? -1 : cells.d_rank[i];
    const Columns &columns = *cells.d_columns;
    /* In double, since the force may be too small for a float without the prefactor. */
    const double charge =
        i < 0 ? 0 : fetch_particle(particles, i).charge * columns.energy_unit * results.prefactor;
    double force[3] = {}, energy = 0;
    if (site >= 0) {
        const Field field = d_fields[particles.d_targets ? row : site];
        for (int axis = 0; axis < 3; axis++) {
            for (int a = 0; a < 3; a++)
                force[axis] += field.v[a] * columns.axes[a][axis];
            force[axis] *= charge * columns.per_cutoff;
        }
        energy = charge * field.potential / 2;
    }
    if (results.d_energies && row < particles.target_count)
        set_or_add(results.d_energies + (size_t)row * results.energy_stride, (caller_real)energy,
                   written);
    for (int axis = 0; axis < 3; axis++)
        s_own[3 * lane + axis] = (caller_real)force[axis];
    __syncwarp();
    for (int n = lane; n < 3 * WARP && results.d_forces; n += WARP)
        if (const int its_row = row - lane + n / 3; its_row < particles.target_count)
            set_or_add(results.d_forces + (size_t)its_row * results.force_stride + n % 3, s_own[n],
                       written || results.accumulate);
}

void real_space_hand_out(const RealSpace &space, const Evaluation &evaluation, bool written)
{
    hand_out_kernel<<<blocks_for(evaluation.particles.target_count), PLAIN_BLOCK, 0,
                      evaluation.stream>>>(space.cells, space.d_fields, evaluation.particles,
                                           evaluation.results, written);
}

} // namespace FC_PRECISION
