/* The sum of erfc(alpha r) / r over neighbours. */
#include <climits>

#include "gpu/coulomb/pair_laws.cuh"
#include "gpu/coulomb/real_space.cuh"

namespace FC_PRECISION
{

/* Sites taken at a time, so that their loads and special functions overlap. */
constexpr int BATCH = 4;
static_assert(BATCH <= SPARE_SITES + 1);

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
};

/* Per unit charge of the target, in the columns' frame. */
template <typename Number>
struct Sums {
    real force[3];
    Number energy, virial[6];
};

template <typename Number>
static __device__ __forceinline__ void add_sums(Sums<Number> *total, const Sums<real> &part)
{
    total->energy += part.energy;
    for (int n = 0; n < 3; n++)
        total->force[n] += part.force[n];
    for (int n = 0; n < 6; n++)
        total->virial[n] += part.virial[n];
}

/* Sites first..last of a column and then, if the range wraps past its top, sites bottom..resumed.
 * The target lies at `from` as seen from the column's corner at level `floor`, where it starts. */
struct Range {
    int first, last, bottom, resumed;
    real from[3];
    Level floor;
    /* The target's excluded partners in it lie at sites first_partner + [0, partner_span). */
    unsigned first_partner, partner_span;
};

struct Offset {
    real v[3], r2;
};

/* Explicit fused operations give both passes over a range the same bits. */
static __device__ __forceinline__ Offset rough_offset(const PairScales &scales, const Range &range,
                                                      const ColumnSite &site)
{
    const real x = range.from[0] - site.x, y = range.from[1] - site.y;
    const real z = fma(-scales.level_height, (real)(site.level - range.floor), range.from[2]);
    return {{x, y, z}, fma(x, x, fma(y, y, z * z))};
}

static __device__ __forceinline__ bool rough_will_do(const PairScales &scales, real r2)
{
    return (r2 >= scales.near2) & (r2 <= scales.inner2);
}

/* Redoes a pair in double from the caller's positions, at the image that `rough` points to.
 * Its r2 is 0 if it does not count. */
static __device__ __noinline__ Offset exact_offset(const PairWork &work, int i, int j, Offset rough)
{
    const Columns &columns = *work.cells.d_columns;
    double d[3], miss[3], cells[3];
    separation(fetch_particle(work.particles, i), fetch_particle(work.particles, j), d);
    for (int axis = 0; axis < 3; axis++)
        miss[axis] = rough.v[0] * columns.axes[0][axis] + rough.v[1] * columns.axes[1][axis] +
                     rough.v[2] * columns.axes[2][axis] - d[axis];
    for (int a = 0; a < 3; a++)
        cells[a] = rint(dot(columns.lattice.dual[a], miss));
    shift_by_cells(columns.lattice, cells, d);
    const double r2 = dot(d, d);
    if (r2 == 0 && i != j)
        raise_fault(work.particles, FAULT_COINCIDENT, i);
    return {{(real)dot(columns.axes[0], d), (real)dot(columns.axes[1], d),
             (real)dot(columns.axes[2], d)},
            r2 < FC_CUTOFF_SHRINK * columns.cutoff * columns.cutoff ? (real)r2 : 0};
}

/* By site rather than by index, so that the order of the sums does not depend on the caller's. */
static __device__ __forceinline__ void find_partners(const PairWork &work, int i, Range *range)
{
    int lowest = INT_MAX, highest = -1;
    for (int e = work.exclusions.d_start[i]; e < work.exclusions.d_start[i + 1]; e++) {
        const int j = work.exclusions.d_partner[e];
        const int site =
            (unsigned)j < (unsigned)work.particles.count ? work.cells.sort.d_rank[j] : -1;
        if ((site >= range->first && site < range->last) ||
            (site >= range->bottom && site < range->resumed)) {
            lowest = min(lowest, site);
            highest = max(highest, site);
        }
    }
    range->first_partner = lowest;
    range->partner_span = highest < 0 ? 0 : highest - lowest + 1;
}

static __device__ __forceinline__ bool may_be_partner(const Range &range, int site)
{
    return (unsigned)site - range.first_partner < range.partner_span;
}

static __device__ __forceinline__ bool is_partner(const PairWork &work, const Seeker &seeker,
                                                  int site)
{
    const int i = seeker.target.particle;
    for (int e = work.exclusions.d_start[i]; e < work.exclusions.d_start[i + 1]; e++)
        if (work.exclusions.d_partner[e] == work.cells.d_index[site])
            return true;
    return false;
}

static __device__ __forceinline__ void add_pair(real alpha, const Offset &d, real charge,
                                                bool counts, Sums<real> *sums)
{
    const Pair<real> pair = screened_pair(alpha, d.r2);
    const real push = charge * pair.push;
    if (!counts)
        return;
    sums->energy += charge * pair.energy;
    for (int a = 0; a < 3; a++) {
        sums->force[a] += push * d.v[a];
        for (int b = a; b < 3; b++)
            sums->virial[virial_index(a, b)] += push * d.v[a] * d.v[b];
    }
}

/* The hot loop. One loop serves both pieces of a range, or a warp would wait for the lanes that
 * wrap. Returns whether it passed over a pair that needs a second look. */
static __device__ __forceinline__ bool add_plain_pairs(const PairWork &work,
                                                       const PairScales &scales, const Range &range,
                                                       Sums<real> *sums)
{
    real nearest_left2 = scales.outer2;
    int j = range.first, left = range.last - range.first, later = range.resumed - range.bottom;
    while (true) {
        if (left <= 0) {
            j = range.bottom;
            left = later;
            later = 0;
        }
        if (left <= 0)
            return nearest_left2 < scales.outer2;
        const ColumnSite *d_batch = (const ColumnSite *)work.cells.sort.d_sites + j;
#pragma unroll
        for (int n = 0; n < BATCH; n++) {
            const ColumnSite site = d_batch[n];
            const Offset d = rough_offset(scales, range, site);
            const bool plain = rough_will_do(scales, d.r2) & !may_be_partner(range, j + n);
            add_pair(scales.alpha, d, site.charge, plain & (n < left), sums);
            /* A site past the end can only cause a needless second look. */
            if (!plain)
                nearest_left2 = fmin(nearest_left2, d.r2);
        }
        j += BATCH;
        left -= BATCH;
    }
}

static __device__ __forceinline__ void add_other_pairs(const PairWork &work,
                                                       const PairScales &scales,
                                                       const Seeker &seeker, const Range &range,
                                                       Sums<real> *sums)
{
    const int upper = range.last - range.first;
#pragma unroll 1
    for (int n = 0; n < upper + range.resumed - range.bottom; n++) {
        const int j = n < upper ? range.first + n : range.bottom + n - upper;
        const ColumnSite site = ((const ColumnSite *)work.cells.sort.d_sites)[j];
        Offset d = rough_offset(scales, range, site);
        const bool rough = rough_will_do(scales, d.r2), suspect = may_be_partner(range, j);
        const bool itself = j == seeker.target.site && d.r2 < scales.near2;
        if (d.r2 >= scales.outer2 || (rough && !suspect) || itself ||
            (suspect && is_partner(work, seeker, j)))
            continue;
        if (!rough)
            d = exact_offset(work, seeker.target.particle, work.cells.d_index[j], d);
        add_pair(scales.alpha, d, site.charge, d.r2 > 0, sums);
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
sum_column(const PairWork &work, const Columns &columns, const PairScales &scales,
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
    const real half_chord2 = scales.outer2 - columns.squareness * apart2;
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
    const real within = (real)(Level)(level * cells) * (real)(1 / WORD_RANGE);
    const real reach = half_chord2 * rsqrt(half_chord2) * columns.cells_per_length;
    const int top = own_cell + (int)floor(within + reach);
    const int *d_first = work.cells.d_first + column * cells;
    for (int bottom = own_cell + (int)floor(within - reach); bottom <= top;) {
        int lap = 0;
        const int cell = unwrap(bottom, cells, &lap);
        /* `floor` is rounded down, so a range that wraps must stop short of its first cell. */
        const int length = min(top - bottom + 1, cell == 0 ? cells : cells - 1),
                  end = cell + length;
        Range range = {d_first[cell],
                       d_first[min(end, cells)],
                       d_first[0],
                       d_first[max(end - cells, 0)],
                       {},
                       cell * columns.cell_levels,
                       0,
                       0};
        const real across[2] = {(real)step[0], (real)step[1]};
        range.from[0] =
            place.site.x - (across[0] * columns.step[0][0] + across[1] * columns.step[1][0]);
        range.from[1] =
            place.site.y - (across[0] * columns.step[0][1] + across[1] * columns.step[1][1]);
        range.from[2] =
            (real)((((double)level - (double)range.floor) / WORD_RANGE - lap) * columns.height);
        if (with_exclusions)
            find_partners(work, seeker.target.particle, &range);
        if (add_plain_pairs(work, scales, range, &sums))
            add_other_pairs(work, scales, seeker, range, &sums);
        bottom += length;
    }
    return sums;
}

/* A column is summed in the working precision; energy and virial then go on in double. */
static __device__ __forceinline__ Sums<double> sum_columns(const PairWork &work,
                                                           const Columns &columns,
                                                           const Target &target, int lane,
                                                           bool with_exclusions)
{
    const Seeker seeker = {target,
                           column_place(columns, fetch_particle(work.particles, target.particle))};
    const PairScales scales = columns.scales;
    /* Every lane starts on the side that it is nearer to, so their ranges are alike in length. */
    const int side[2] = {seeker.place.within[0] < (real)0.5 ? 1 : -1,
                         seeker.place.within[1] < (real)0.5 ? 1 : -1};
    Sums<double> total = {};
    int step[2] = {-columns.reach[0], -columns.reach[1] + lane};
    for (;; step[1] += work.lanes) {
        for (; step[1] > columns.reach[1]; step[1] -= 2 * columns.reach[1] + 1)
            step[0]++;
        if (step[0] > columns.reach[0])
            break;
        const int mirrored[2] = {side[0] * step[0], side[1] * step[1]};
        add_sums(&total, sum_column(work, columns, scales, seeker, mirrored, with_exclusions));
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

/* Enough resident blocks to hide the loads; only the rare exact pairs then spill registers. */
constexpr int FORCE_BLOCKS = FC_SINGLE_BUILD ? 6 : 4;

/* The compiler drops from each of these whatever its constant flags leave unused. */
static __global__ void __launch_bounds__(TALLY_BLOCK, FORCE_BLOCKS)
    pair_forces_kernel(const __grid_constant__ PairWork work)
{
    sum_pairs(work, false, false);
}

static __global__ void __launch_bounds__(TALLY_BLOCK, FORCE_BLOCKS)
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
