/* U^2 is a product over the axes, so all but the Gaussian comes from a table for each axis. */
#include "gpu/coulomb/influence.cuh"

#include <limits>

#include "core/vec3.h"
#include "gpu/overlap.cuh"

namespace FC_PRECISION
{

enum class Scheme { IK, AD, SPME };

/* A Nyquist index has one alias more than the others. */
constexpr int MOST_ALIASES = 2 * FC_MAX_ALIASES + 2;

/* Modes that one thread computes. */
constexpr int RUN = FC_SINGLE_BUILD ? 8 : 4;

struct alignas(2 * sizeof(real)) Alias {
    real index;
    real weight; /* U^2 over this axis's factor of the denominator; for smooth PME, 1 / b^2 */
};

/* With reciprocal vectors b_a, the mean of k^2 over a mode's aliases is
 * |sum mean_a b_a|^2 + sum variance_a |b_a|^2, in which nothing cancels. For ik it is |D|^2. */
struct alignas(16) Moments {
    double mean, variance; /* of the alias index, under U^2 */
};

struct AxisMode {
    Moments moments;
    Alias alias[MOST_ALIASES];
};

/* The spline's values at its knots are Eulerian numbers over (order - 1)!, and symmetric. */
static __device__ double knot_transform(int order, double frequency)
{
    double value[FC_MAX_ORDER] = {1};
    for (int n = 2; n < order; n++)
        for (int j = n - 1; j >= 0; j--)
            value[j] = ((j + 1) * value[j] + (j > 0 ? (n - j) * value[j - 1] : 0)) / n;
    double sum = order == 1;
    for (int j = 0; j < order - 1; j++)
        sum += value[j] * cos(M_PI * frequency * (2 * j - (order - 2)));
    return sum;
}

/* At an odd order b vanishes on a Nyquist index, which then takes its neighbours'. */
static __device__ AxisMode spme_mode(int order, int size, int index)
{
    const bool nyquist = 2 * index == -size;
    const double b = knot_transform(order, (double)(nyquist ? size / 2 - order % 2 : index) / size);
    AxisMode mode = {};
    mode.moments.mean = nyquist ? 0 : index;
    mode.moments.variance = nyquist ? (double)index * index : 0;
    mode.alias[0].weight = (real)(1 / (b * b));
    return mode;
}

static __device__ AxisMode aliased_mode(int order, int size, int index, int aliases, bool ik,
                                        double power_sum)
{
    const bool nyquist = 2 * index == -size;
    const int count = 2 * aliases + 1 + nyquist, inwards = index < 0 ? 1 : -1;
    AxisMode mode = {};
    double power[MOST_ALIASES] = {}, sum = 0;
    for (int m = 0; m < MOST_ALIASES; m++) {
        const int turns = inwards * (m % 2 ? (m + 1) / 2 : -m / 2);
        mode.alias[m].index = (real)(index + (double)turns * size);
        /* A Nyquist index is +size/2 as much as -size/2; their mean keeps G mirror-symmetric. */
        const double share = nyquist && m >= count - 2 ? 0.5 : 1;
        power[m] = m < count ? share * window_power(order, (double)mode.alias[m].index / size) : 0;
        sum += power[m];
    }
    for (int m = 0; m < count; m++)
        mode.moments.mean += power[m] / sum * mode.alias[m].index;
    for (int m = 0; m < count; m++) {
        const double deviation = mode.alias[m].index - mode.moments.mean;
        mode.moments.variance += power[m] / sum * deviation * deviation;
        mode.alias[m].weight = (real)(power[m] / (power_sum * (ik ? power_sum : sum)));
    }
    if (ik)
        mode.moments = {nyquist ? 0.0 : index, 0};
    return mode;
}

/* Mapping: one thread per index of each axis, in double. It runs once for each `aliases`. */
static __global__ void axis_tables_kernel(Grid grid, AliasSum alias_sum, Scheme scheme, int aliases,
                                          AxisTables tables)
{
    const int place = thread_index();
    if (place >= tables.indices)
        return;
    int axis = 0, n = place;
    for (; n >= grid.size[axis]; axis++)
        n -= grid.size[axis];
    const int size = grid.size[axis], index = 2 * n < size ? n : n - size;
    const AxisMode mode = scheme == Scheme::SPME
                              ? spme_mode(grid.order, size, index)
                              : aliased_mode(grid.order, size, index, aliases, scheme == Scheme::IK,
                                             alias_sum_at(alias_sum, (double)index / size));
    tables.d_moments[place] = mode.moments;
    for (int m = 0; m < MOST_ALIASES; m++)
        tables.d_aliases[m * tables.indices + place] = mode.alias[m];
}

/* Wave vectors are in units of 2 alpha, so that the Gaussian is exp(-k^2). Each reciprocal vector
 * is split along and across the first: b_a = shear_a b_0 + across_a. */
struct Reciprocal {
    double square[3]; /* of each b_a */
    double shear[3], across[3][3];
    real factor;    /* 4 pi / V, over the unit squared */
    int aliases[3]; /* that matter, along each axis */
};

/* The wave vectors with given indices y and z are k = (x + shift) b_0 + across. A row is formed in
 * double, since its parts cancel in a sheared cell. */
struct Row {
    double shift, across[3];
};

static __device__ __forceinline__ Row row_of(const Reciprocal &reciprocal, double y, double z)
{
    Row row = {y * reciprocal.shear[1] + z * reciprocal.shear[2], {}};
    for (int i = 0; i < 3; i++)
        row.across[i] = y * reciprocal.across[1][i] + z * reciprocal.across[2][i];
    return row;
}

/* Modes that differ only in x, and so share their rows. */
struct Run {
    int x[RUN], y, z; /* places in the tables */
    Row mean;
    real mean_along[RUN]; /* the mean x + shift */
};

static __device__ __forceinline__ real gaussian(real k2)
{
#if FC_SINGLE_BUILD
    return fast_exp2(-(float)M_LOG2E * k2);
#else
    return exp(-k2);
#endif
}

/* Adds weight exp(-k^2), for ik times D . k / k^2, over the aliases in one row. */
template <Scheme SCHEME>
static __device__ __forceinline__ void add_row(const Reciprocal &reciprocal,
                                               const AxisTables &tables, const Run &run, Alias y,
                                               Alias z, real sum[RUN])
{
    const Row row = row_of(reciprocal, y.index, z.index);
    /* In two parts, the shift keeps its digits where x cancels it. */
    const real shift = (real)row.shift, shift_rest = (real)(row.shift - shift);
    const real square = (real)reciprocal.square[0], across = (real)dot(row.across, row.across);
    const real derivative_across = (real)dot(run.mean.across, row.across);
#pragma unroll 1
    for (int i = 0; i < reciprocal.aliases[0]; i++)
#pragma unroll
        for (int n = 0; n < RUN; n++) {
            const Alias x = tables.d_aliases[i * tables.indices + run.x[n]];
            const real along = (x.index + shift) + shift_rest, k2 = square * along * along + across;
            real term = x.weight * gaussian(k2);
            if (SCHEME == Scheme::IK)
                term *= (square * along * run.mean_along[n] + derivative_across) / k2;
            sum[n] += y.weight * z.weight * term;
        }
}

/* G / V, by the formulas of influence.cuh. CPU twin: fc_influence_at.
 * Mapping: one thread per run, z fastest. Traffic: one real written for about eight exponentials,
 * so arithmetic bounds it. */
template <Scheme SCHEME>
static __global__ void __launch_bounds__(PLAIN_BLOCK)
    influence_kernel(Grid grid, Reciprocal reciprocal, AxisTables tables, real *d_values)
{
    follow_previous_kernel();
    const int row_length = grid.size[2] / 2 + 1, plane = grid.size[1] * row_length;
    const int first_x = thread_index() / plane * RUN, in_plane = thread_index() % plane;
    if (first_x >= grid.size[0])
        return;
    Run run = {};
    run.y = grid.size[0] + in_plane / row_length;
    run.z = grid.size[0] + grid.size[1] + in_plane % row_length;
    const Moments y = tables.d_moments[run.y], z = tables.d_moments[run.z];
    run.mean = row_of(reciprocal, y.mean, z.mean);
    const double shared_square = dot(run.mean.across, run.mean.across) +
                                 y.variance * reciprocal.square[1] +
                                 z.variance * reciprocal.square[2];
    real mean_square[RUN], sum[RUN] = {};
#pragma unroll
    for (int n = 0; n < RUN; n++) {
        run.x[n] = min(first_x + n, grid.size[0] - 1);
        const Moments x = tables.d_moments[run.x[n]];
        const double along = x.mean + run.mean.shift;
        run.mean_along[n] = (real)along;
        mean_square[n] =
            (real)((along * along + x.variance) * reciprocal.square[0] + shared_square);
        if (SCHEME == Scheme::SPME)
            sum[n] = tables.d_aliases[run.x[n]].weight * tables.d_aliases[run.y].weight *
                     tables.d_aliases[run.z].weight * gaussian(mean_square[n]);
    }
#pragma unroll 1
    for (int j = 0; j < reciprocal.aliases[1] && SCHEME != Scheme::SPME; j++)
#pragma unroll 1
        for (int l = 0; l < reciprocal.aliases[2]; l++)
            add_row<SCHEME>(reciprocal, tables, run, tables.d_aliases[j * tables.indices + run.y],
                            tables.d_aliases[l * tables.indices + run.z], sum);
#pragma unroll
    for (int n = 0; n < RUN; n++)
        if (first_x + n < grid.size[0]) {
            const int offset = (first_x + n) * plane + in_plane;
            d_values[offset] = offset > 0 && mean_square[n] > 0
                                   ? reciprocal.factor * (sum[n] / mean_square[n])
                                   : 0;
        }
}

/* Past the nearest n aliases along a cell vector of N nodes, |k| >= pi n N / its length, and U^2 is
 * at most n^(-2 order) of the mode's own. They are left out once that is lost in the rounding of
 * the longest waves. */
static Reciprocal reciprocal_of(const Grid &grid, const fc_coulomb_params &params)
{
    const fc_lattice lattice = fc_lattice_of(&params.box);
    const double unit = 2 * params.alpha;
    Reciprocal reciprocal = {};
    reciprocal.factor = (real)(4 * M_PI / (unit * unit * lattice.volume));
    double b[3][3], longest_k2 = 0;
    for (int a = 0; a < 3; a++) {
        for (int i = 0; i < 3; i++)
            b[a][i] = 2 * M_PI * lattice.dual[a][i] / unit;
        reciprocal.square[a] = dot(b[a], b[a]);
        reciprocal.shear[a] = dot(b[a], b[0]) / reciprocal.square[0];
        for (int i = 0; i < 3; i++)
            reciprocal.across[a][i] = b[a][i] - reciprocal.shear[a] * b[0][i];
        longest_k2 = fmax(longest_k2, reciprocal.square[a]);
    }
    const double negligible = log(std::numeric_limits<real>::epsilon() / 16);
    for (int a = 0; a < 3; a++) {
        const double nyquist = M_PI * grid.size[a] / (fc_norm(lattice.cell[a]) * unit);
        int n = 2;
        while (n < 2 * params.aliases + 2 &&
               longest_k2 - pow(n * nyquist, 2) - 2 * grid.order * log(n) > negligible)
            n++;
        reciprocal.aliases[a] = n;
    }
    return reciprocal;
}

Influence influence_alloc(Context *context, const Grid &grid)
{
    const int indices = grid.size[0] + grid.size[1] + grid.size[2];
    const AxisTables tables = {FC_ALLOC(context, Moments, indices),
                               FC_ALLOC(context, Alias, (size_t)MOST_ALIASES * indices), indices};
    return {FC_ALLOC(context, real, grid.modes), tables, -1, false};
}

void influence_set(Influence *influence, const Grid &grid, const fc_coulomb_params &params,
                   const Context &context)
{
    cudaStream_t stream = context.stream;
    const bool spme = params.influence == FC_INFLUENCE_SPME;
    Scheme scheme = Scheme::SPME;
    auto kernel = influence_kernel<Scheme::SPME>;
    if (!spme) {
        const bool ik = params.shape.diff == FC_DIFF_IK;
        scheme = ik ? Scheme::IK : Scheme::AD;
        kernel = ik ? influence_kernel<Scheme::IK> : influence_kernel<Scheme::AD>;
    }
    if (influence->aliases != params.aliases || influence->spme != spme)
        axis_tables_kernel<<<blocks_for(influence->tables.indices), PLAIN_BLOCK, 0, stream>>>(
            grid, window_alias_sum(grid.order), scheme, params.aliases, influence->tables);
    influence->aliases = params.aliases;
    influence->spme = spme;
    const int runs = divide_up(grid.size[0], RUN) * (grid.modes / grid.size[0]);
    launch_early(context.starts_early, kernel, blocks_for(runs), {PLAIN_BLOCK, 0}, stream, grid,
                 reciprocal_of(grid, params), influence->tables, influence->d_values);
}

} // namespace FC_PRECISION
