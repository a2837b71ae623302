/* The sum of erfc(alpha r) / r over neighbours. */
#include <climits>

#include "gpu/coulomb/pair_laws.cuh"
#include "gpu/coulomb/real_space.cuh"

namespace FC_PRECISION
{

struct PairWork {
    CellList cells;
    Particles particles;
    Exclusions exclusions;
    Results results;
    Tally *d_by_block;
    int lanes; /* that share one target's columns */
};

struct Seeker {
    Target target;
    ColumnPlace place;
    int lowest_partner, highest_partner; /* of its exclusions; most pairs fall outside */
};

/* Per unit charge of the target, in the columns' frame. */
template <typename Number>
struct Sums {
    Number force[3], energy, virial[6];
};

/* Two kinds of pair need more than the sites' rounded coordinates: close ones, whose large forces
 * magnify the rounding, and those that it could move across the cutoff. */
struct Shells {
    real near2, inner2, outer2;
};

struct Offset {
    real x, y, z;
    real r2; /* 0: the pair does not count */
};

/* Redoes a pair in double from the caller's positions, at the image that `rough` points to. */
static __device__ __noinline__ Offset exact_offset(const PairWork &work, int i, int j, Offset rough)
{
    const Columns &columns = *work.cells.d_columns;
    double d[3], miss[3], cells[3];
    separation(fetch_particle(work.particles, i), fetch_particle(work.particles, j), d);
    for (int axis = 0; axis < 3; axis++)
        miss[axis] = rough.x * columns.axes[0][axis] + rough.y * columns.axes[1][axis] +
                     rough.z * columns.axes[2][axis] - d[axis];
    for (int a = 0; a < 3; a++)
        cells[a] = rint(dot(columns.lattice.dual[a], miss));
    shift_by_cells(columns.lattice, cells, d);
    const double r2 = dot(d, d);
    if (r2 == 0 && i != j)
        raise_fault(work.particles, FAULT_COINCIDENT, i);
    return {(real)dot(columns.axes[0], d), (real)dot(columns.axes[1], d),
            (real)dot(columns.axes[2], d),
            r2 < FC_CUTOFF_SHRINK * columns.cutoff * columns.cutoff ? (real)r2 : 0};
}

static __device__ __forceinline__ bool is_excluded(const PairWork &work, const Seeker &seeker,
                                                   int site)
{
    const int j = work.cells.sort.d_index[site], i = seeker.target.particle;
    if (j < seeker.lowest_partner || j > seeker.highest_partner)
        return false;
    for (int e = work.exclusions.d_start[i]; e < work.exclusions.d_start[i + 1]; e++)
        if (work.exclusions.d_partner[e] == j)
            return true;
    return false;
}

/* Sites first..last of one image of one column. The target lies at `from` as seen from the point
 * at the column's corner and at level `floor`, which is below all of them. */
struct Range {
    int first, last;
    real from[3];
    Level floor;
};

struct PairConstants {
    Shells shells;
    real alpha, level_height;
};

static __device__ __forceinline__ void add_range(const PairWork &work,
                                                 const PairConstants &constants,
                                                 const Seeker &seeker, const Range &range,
                                                 bool with_exclusions, Sums<real> *sums)
{
    const Shells &shells = constants.shells;
    const ColumnSite *d_sites = (const ColumnSite *)work.cells.sort.d_sites;
    for (int j = range.first; j < range.last; j++) {
        const ColumnSite site = d_sites[j];
        Offset d = {range.from[0] - site.x, range.from[1] - site.y,
                    range.from[2] - constants.level_height * (real)(site.level - range.floor), 0};
        d.r2 = d.x * d.x + d.y * d.y + d.z * d.z;
        if (d.r2 >= shells.outer2 || (with_exclusions && is_excluded(work, seeker, j)))
            continue;
        if (d.r2 < shells.near2 || d.r2 > shells.inner2) {
            if (j == seeker.target.site && d.r2 < shells.near2)
                continue;
            d = exact_offset(work, seeker.target.particle, work.cells.sort.d_index[j], d);
            if (d.r2 == 0)
                continue;
        }
        const Pair<real> pair = screened_pair(constants.alpha, d.r2);
        const real push = site.charge * pair.push, v[3] = {d.x, d.y, d.z};
        sums->energy += site.charge * pair.energy;
        for (int a = 0; a < 3; a++) {
            sums->force[a] += push * v[a];
            for (int b = a; b < 3; b++)
                sums->virial[virial_index(a, b)] += push * v[a] * v[b];
        }
    }
}

/* index = image * count + the result, which is in 0..count-1 */
static __device__ __forceinline__ int unwrap(int index, int count, int *image)
{
    *image = 0;
    if ((unsigned)index < (unsigned)count)
        return index;
    *image = index < 0 ? -1 - (-1 - index) / count : index / count;
    return index - *image * count;
}

/* The column `step` columns away from the target's own. */
static __device__ __forceinline__ Sums<real>
sum_column(const PairWork &work, const Columns &columns, const PairConstants &constants,
           const Seeker &seeker, const int step[2], bool with_exclusions)
{
    const ColumnPlace &place = seeker.place;
    Sums<real> sums = {};
    real apart2 = 0;
    for (int a = 0; a < 2; a++) {
        const real between = fabs((real)step[a] + (real)0.5 - place.within[a]) - (real)0.5;
        const real gap = fmax(between, (real)0) * columns.gap[a];
        apart2 += gap * gap;
    }
    const real half_chord2 = constants.shells.outer2 - columns.squareness * apart2;
    if (half_chord2 <= 0)
        return sums;

    int image[2];
    const int column =
        unwrap(place.column[0] + step[0], columns.count[0], &image[0]) * columns.count[1] +
        unwrap(place.column[1] + step[1], columns.count[1], &image[1]);
    Level level = place.site.level;
    if (image[0] | image[1])
        level -= level_of(image[0] * columns.rise[0] + image[1] * columns.rise[1]);

    const int cells = columns.count[2], own_cell = cell_in_column(level, cells);
    const real within = (real)(Level)(level * cells) * (real)(1 / LEVELS);
    const real reach = sqrt(half_chord2) * columns.cells_per_length;
    const int top = own_cell + (int)floor(within + reach);
    const int *d_first = work.cells.d_first + column * cells;
    for (int bottom = own_cell + (int)floor(within - reach); bottom <= top;) {
        int lap = 0;
        const int cell = unwrap(bottom, cells, &lap), length = min(top - bottom + 1, cells - cell);
        Range range = {d_first[cell], d_first[cell + length], {}, cell * columns.cell_levels};
        range.from[0] =
            place.site.x - (step[0] * columns.step[0][0] + step[1] * columns.step[1][0]);
        range.from[1] =
            place.site.y - (step[0] * columns.step[0][1] + step[1] * columns.step[1][1]);
        range.from[2] =
            (real)((((double)level - (double)range.floor) / LEVELS - lap) * columns.height);
        add_range(work, constants, seeker, range, with_exclusions, &sums);
        bottom += length;
    }
    return sums;
}

static __device__ __forceinline__ Seeker seeker_of(const PairWork &work, const Columns &columns,
                                                   const Target &target, bool with_exclusions)
{
    const int i = target.particle;
    Seeker seeker = {target, column_place(columns, fetch_particle(work.particles, i)), INT_MAX, -1};
    if (with_exclusions)
        for (int e = work.exclusions.d_start[i]; e < work.exclusions.d_start[i + 1]; e++) {
            seeker.lowest_partner = min(seeker.lowest_partner, work.exclusions.d_partner[e]);
            seeker.highest_partner = max(seeker.highest_partner, work.exclusions.d_partner[e]);
        }
    return seeker;
}

/* Columns are summed in the working precision, and their sums in double. */
static __device__ __forceinline__ Sums<double> sum_columns(const PairWork &work,
                                                           const Columns &columns,
                                                           const Target &target, int lane,
                                                           bool with_exclusions)
{
    const Seeker seeker = seeker_of(work, columns, target, with_exclusions);
    const real cutoff = (real)columns.cutoff,
               near = (real)fmin(columns.cutoff, columns.shortest) / 16;
    const real inner = cutoff * (real)FC_CUTOFF_SHRINK - columns.margin,
               outer = cutoff + columns.margin;
    const PairConstants constants = {{near * near, inner * fabs(inner), outer * outer},
                                     (real)columns.alpha,
                                     (real)(columns.height / LEVELS)};
    Sums<double> total = {};
    int step[2] = {-columns.reach[0], -columns.reach[1] + lane};
    for (;; step[1] += work.lanes) {
        for (; step[1] > columns.reach[1]; step[1] -= 2 * columns.reach[1] + 1)
            step[0]++;
        if (step[0] > columns.reach[0])
            break;
        const Sums<real> sums = sum_column(work, columns, constants, seeker, step, with_exclusions);
        total.energy += sums.energy;
        for (int n = 0; n < 3; n++)
            total.force[n] += sums.force[n];
        for (int n = 0; n < 6; n++)
            total.virial[n] += sums.virial[n];
    }
    return total;
}

/* Turns half of each pair's virial back into the caller's frame. */
static __device__ Tally tally_of(const Columns &columns, const Sums<double> &sums, double charge)
{
    Tally tally = {charge * sums.energy / 2, {}};
    for (int a = 0; a < 3; a++)
        for (int b = a; b < 3; b++)
            for (int m = 0; m < 3; m++)
                for (int n = 0; n < 3; n++)
                    tally.virial[virial_index(a, b)] += charge / 2 * columns.axes[m][a] *
                                                        columns.axes[n][b] *
                                                        sums.virial[virial_index(m, n)];
    return tally;
}

/* Each pair is met from both ends, so no thread writes another's row.
 * Mapping: one thread per sorted particle, or a group of lanes when targets are too few to fill
 * the device. Traffic: one cached 16 B load per candidate; arithmetic bounds it. */
static __device__ __forceinline__ void sum_pairs(const PairWork &work, bool with_exclusions,
                                                 bool with_energy)
{
    __shared__ Columns s_columns;
    copy_to_shared(&s_columns, work.cells.d_columns);
    __syncthreads();
    const int lane = (int)threadIdx.x % work.lanes;
    const Target target = target_of(work.cells, work.particles, thread_index() / work.lanes);
    Sums<double> sums = {};
    double charge = 0;
    if (target.particle >= 0) {
        sums = sum_columns(work, s_columns, target, lane, with_exclusions);
        charge = ((const ColumnSite *)work.cells.sort.d_sites)[target.site].charge;
    }
    if (with_energy && work.d_by_block)
        store_block_tally(tally_of(s_columns, sums, charge), work.d_by_block);

    double force[3] = {};
    for (int a = 0; a < 3; a++) {
        const double component = charge * lane_sum(sums.force[a], work.lanes);
        for (int axis = 0; axis < 3; axis++)
            force[axis] += component * s_columns.axes[a][axis];
    }
    const double energy = with_energy ? charge * lane_sum(sums.energy, work.lanes) / 2 : 0;
    if (target.particle >= 0 && lane == 0)
        add_to_row(work.results, target.row, force, energy);
}

/* The compiler drops from each of these whatever its constant flags leave unused. */
static __global__ void __launch_bounds__(TALLY_BLOCK)
    pair_forces_kernel(const __grid_constant__ PairWork work)
{
    sum_pairs(work, false, false);
}

static __global__ void __launch_bounds__(TALLY_BLOCK)
    molecular_pair_forces_kernel(const __grid_constant__ PairWork work)
{
    sum_pairs(work, true, false);
}

static __global__ void __launch_bounds__(TALLY_BLOCK)
    pair_forces_and_energies_kernel(const __grid_constant__ PairWork work)
{
    sum_pairs(work, work.exclusions.d_start != nullptr, true);
}

void pairs_add(const CellList &cells, const Evaluation &evaluation)
{
    const int64_t targets = evaluation.particles.target_count;
    int lanes = WARP;
    while (lanes > 1 && targets * lanes > (int64_t)TALLY_BLOCKS * TALLY_BLOCK)
        lanes /= 2;
    const PairWork work = {cells,
                           evaluation.particles,
                           exclusions_of(evaluation.in),
                           evaluation.results,
                           evaluation.wants_totals ? evaluation.totals.d_by_block : nullptr,
                           lanes};
    const auto forces_kernel =
        work.exclusions.d_start ? molecular_pair_forces_kernel : pair_forces_kernel;
    const auto kernel = work.d_by_block || work.results.d_energies ? pair_forces_and_energies_kernel
                                                                   : forces_kernel;
    const int blocks = blocks_for(targets * lanes, TALLY_BLOCK);
    kernel<<<blocks, TALLY_BLOCK, 0, evaluation.stream>>>(work);
    if (evaluation.wants_totals)
        totals_collect(evaluation.totals, FC_TERM_REAL, blocks, evaluation.stream);
}

} // namespace FC_PRECISION
