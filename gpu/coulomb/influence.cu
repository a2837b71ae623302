/* U^2 is a product over the axes, so all but phi comes from a table for each axis. */
#include "gpu/coulomb/influence.cuh"

#include <limits>

#include "core/vec3.h"
#include "gpu/overlap.cuh"

namespace FC_PRECISION
{

/* A Nyquist index has one alias more than the others. */
constexpr int MOST_ALIASES = 2 * FC_MAX_ALIASES + 2;

/* Modes that one thread computes. */
constexpr int RUN = FC_SINGLE_BUILD ? 8 : 4;

struct alignas(2 * sizeof(real)) Alias {
    real index;
    real weight; /* this axis's factor of G, but for phi and the vectors */
};

/* With reciprocal vectors b_a, the mean of s^2 over a mode's aliases is
 * |sum mean_a b_a|^2 + sum variance_a |b_a|^2, in which nothing cancels. For ik it is |D|^2. */
struct alignas(16) Moments {
    double mean, variance; /* of the alias index, under U^2 */
};

struct AxisMode {
    Moments moments;
    Alias alias[MOST_ALIASES];
    real defect[MOST_ALIASES];
};

/* At an odd order b vanishes on a Nyquist index, which then takes its neighbours'. */
static __device__ AxisMode spme_mode(const Window &window, int size, int index)
{
    const bool nyquist = 2 * index == -size;
    const int used = nyquist ? size / 2 - window.order % 2 : index;
    const double2 b = window_response(window, (double)used / size, -0.5).value;
    AxisMode mode = {};
    mode.moments.mean = nyquist ? 0 : index;
    mode.moments.variance = nyquist ? (double)index * index : 0;
    mode.alias[0].weight = (real)(1 / real_product(b, b));
    return mode;
}

/* Lists the aliases, and returns how many there are. Each weight is the alias's share: a Nyquist
 * index is +size/2 as much as -size/2, and their mean keeps G mirror-symmetric. */
static __device__ int list_aliases(int size, int index, int aliases, AxisMode *mode)
{
    const bool nyquist = 2 * index == -size;
    const int count = 2 * aliases + 1 + nyquist, inwards = index < 0 ? 1 : -1;
    for (int m = 0; m < MOST_ALIASES; m++) {
        const int turns = inwards * (m % 2 ? (m + 1) / 2 : -m / 2);
        const real share = nyquist && m >= count - 2 ? 0.5 : 1;
        mode->alias[m] = {(real)(index + (double)turns * size), m < count ? share : 0};
    }
    return count;
}

static __device__ AxisMode plain_mode(const Window &window, int size, int index)
{
    const double u = window_transform(window, (double)index / size).value;
    AxisMode mode = {};
    for (int m = list_aliases(size, index, 0, &mode) - 1; m >= 0; m--)
        mode.alias[m].weight = (real)(mode.alias[m].weight / (u * u));
    return mode;
}

/* Of the listed aliases alone, which have the weights `power`. */
static __device__ AliasSums truncated_sums(const AxisMode &mode, const double *power, int count,
                                           int size)
{
    AliasSums sums = {};
    for (int m = 0; m < count; m++)
        sums.power += power[m];
    for (int m = 0; m < count; m++)
        sums.mean += power[m] / sums.power * mode.alias[m].index / size;
    for (int m = 0; m < count; m++) {
        const double deviation = (double)mode.alias[m].index / size - sums.mean;
        sums.variance += power[m] / sums.power * deviation * deviation;
    }
    return sums;
}

/* All that decides the tables, besides the mesh. */
struct Recipe {
    Scheme scheme;
    int aliases;
    bool truncates; /* ad's sum of U^2 s^2 */
};

static __device__ AxisMode optimal_mode(const Window &window, const Recipe &recipe, int size,
                                        int index)
{
    AxisMode mode = {};
    const int count = list_aliases(size, index, recipe.aliases, &mode);
    double power[MOST_ALIASES];
    for (int m = 0; m < count; m++) {
        const double alias = mode.alias[m].index;
        const auto [u, slope] = window_transform(window, alias / size);
        power[m] = mode.alias[m].weight * u * u;
        mode.defect[m] = u == 0 ? 0 : (real)(size * slope / u - alias);
    }
    const AliasSums all = window_alias_sums(window, (double)index / size);
    const bool ik = recipe.scheme == Scheme::IK;
    const AliasSums summed =
        !ik && recipe.truncates ? truncated_sums(mode, power, count, size) : all;
    for (int m = 0; m < count; m++)
        mode.alias[m].weight = (real)(power[m] / (all.power * summed.power));
    mode.moments = ik ? Moments{2 * index == -size ? 0.0 : index, 0}
                      : Moments{summed.mean * size, summed.variance * size * size};
    return mode;
}

static __device__ AxisMode axis_mode(const Window &window, const Recipe &recipe, int size,
                                     int index)
{
    switch (recipe.scheme) {
    case Scheme::SPME:
        return spme_mode(window, size, index);
    case Scheme::PLAIN:
        return plain_mode(window, size, index);
    default:
        return optimal_mode(window, recipe, size, index);
    }
}

/* Mapping: one thread per index of each axis, in double. It runs once for each recipe. */
static __global__ void axis_tables_kernel(Grid grid, const __grid_constant__ Window window,
                                          Recipe recipe, AxisTables tables)
{
    const int place = thread_index();
    if (place >= tables.indices)
        return;
    int axis = 0, n = place;
    for (; n >= grid.size[axis]; axis++)
        n -= grid.size[axis];
    const int size = grid.size[axis], index = 2 * n < size ? n : n - size;
    const AxisMode mode = axis_mode(window, recipe, size, index);
    tables.d_moments[place] = mode.moments;
    for (int m = 0; m < MOST_ALIASES; m++) {
        tables.d_aliases[m * tables.indices + place] = mode.alias[m];
        tables.d_defects[m * tables.indices + place] = mode.defect[m];
    }
}

/* Wave vectors are in the splitting's unit. Each reciprocal vector is split along and across the
 * first: b_a = shear_a b_0 + across_a. */
struct Reciprocal {
    double square[3]; /* of each b_a */
    double shear[3], across[3][3];
    real factor;    /* the splitting's amplitude, over V and Influence.unit */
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
template <typename Number>
struct Run {
    int x[RUN], y, z; /* places in the tables */
    Row mean;
    Number mean_along[RUN]; /* the mean x + shift */
};

/* Adds the numerator's terms for the aliases in one row, which is alias j of y and l of z. */
template <Scheme SCHEME, typename Form, typename Number>
static __device__ __forceinline__ void add_row(const Form &form, const Reciprocal &reciprocal,
                                               const AxisTables &tables, const Run<Number> &run,
                                               int j, int l, Number sum[RUN])
{
    const int at_y = j * tables.indices + run.y, at_z = l * tables.indices + run.z;
    const Alias y = tables.d_aliases[at_y], z = tables.d_aliases[at_z];
    const Row row = row_of(reciprocal, y.index, z.index);
    /* In two parts, the shift keeps its digits where x cancels it. */
    const Number shift = (Number)row.shift, shift_rest = (Number)(row.shift - shift);
    const Number square = (Number)reciprocal.square[0],
                 across = (Number)dot(row.across, row.across);
    /* Of D, or of s - k. */
    const Row other = SCHEME == Scheme::AD_JUMPS
                          ? row_of(reciprocal, tables.d_defects[at_y], tables.d_defects[at_z])
                          : run.mean;
    const Number other_across = (Number)dot(other.across, row.across);
#pragma unroll 1
    for (int i = 0; i < reciprocal.aliases[0]; i++)
#pragma unroll
        for (int n = 0; n < RUN; n++) {
            const int at_x = i * tables.indices + run.x[n];
            const Alias x = tables.d_aliases[at_x];
            const Number along = (x.index + shift) + shift_rest,
                         k2 = square * along * along + across;
            Number term = x.weight * wave_shape(form, k2);
            if (SCHEME == Scheme::IK)
                term *= (square * along * run.mean_along[n] + other_across) / k2;
            if (SCHEME == Scheme::AD_JUMPS)
                term *= 1 + (square * along * (tables.d_defects[at_x] + (Number)other.shift) +
                             other_across) /
                                k2;
            if (SCHEME == Scheme::PLAIN)
                term /= k2;
            sum[n] += y.weight * z.weight * term;
        }
}

/* G / V, by the formulas of influence.cuh. CPU twin: fc_influence_at.
 * Mapping: one thread per run, z fastest. Traffic: one real written for up to about eight values of
 * phi, so arithmetic bounds it. */
template <Scheme SCHEME, typename Form>
static __global__ void __launch_bounds__(PLAIN_BLOCK)
    influence_kernel(Grid grid, const Splitting *d_splitting, Reciprocal reciprocal,
                     AxisTables tables, real *d_values)
{
    using Number = typename Form::Spectral;
    follow_previous_kernel();
    const Form &form = form_at<Form>(d_splitting);
    const int row_length = grid.size[2] / 2 + 1, plane = grid.size[1] * row_length;
    const int first_x = thread_index() / plane * RUN, in_plane = thread_index() % plane;
    if (first_x >= grid.size[0])
        return;
    Run<Number> run = {};
    run.y = grid.size[0] + in_plane / row_length;
    run.z = grid.size[0] + grid.size[1] + in_plane % row_length;
    const Moments y = tables.d_moments[run.y], z = tables.d_moments[run.z];
    run.mean = row_of(reciprocal, y.mean, z.mean);
    const double shared_square = dot(run.mean.across, run.mean.across) +
                                 y.variance * reciprocal.square[1] +
                                 z.variance * reciprocal.square[2];
    Number denominator[RUN], sum[RUN] = {};
#pragma unroll
    for (int n = 0; n < RUN; n++) {
        run.x[n] = min(first_x + n, grid.size[0] - 1);
        const Moments x = tables.d_moments[run.x[n]];
        const double along = x.mean + run.mean.shift;
        const double mean_square =
            (along * along + x.variance) * reciprocal.square[0] + shared_square;
        run.mean_along[n] = (Number)along;
        denominator[n] = SCHEME == Scheme::PLAIN ? 1 : (Number)mean_square;
        if (SCHEME == Scheme::SPME)
            sum[n] = tables.d_aliases[run.x[n]].weight * tables.d_aliases[run.y].weight *
                     tables.d_aliases[run.z].weight * wave_shape(form, denominator[n]);
    }
#pragma unroll 1
    for (int j = 0; j < reciprocal.aliases[1] && SCHEME != Scheme::SPME; j++)
#pragma unroll 1
        for (int l = 0; l < reciprocal.aliases[2]; l++)
            add_row<SCHEME>(form, reciprocal, tables, run, j, l, sum);
#pragma unroll
    for (int n = 0; n < RUN; n++)
        if (first_x + n < grid.size[0]) {
            const int offset = (first_x + n) * plane + in_plane;
            d_values[offset] = offset > 0 && denominator[n] > 0
                                   ? reciprocal.factor * (real)(sum[n] / denominator[n])
                                   : 0;
        }
}

static auto kernel_for(Scheme scheme, const Splitting &splitting)
{
    return with_form(splitting, [&](const auto &form) {
        using Form = FC_FORM_OF(form);
        switch (scheme) {
        case Scheme::IK:
            return influence_kernel<Scheme::IK, Form>;
        case Scheme::AD:
            return influence_kernel<Scheme::AD, Form>;
        case Scheme::AD_JUMPS:
            return influence_kernel<Scheme::AD_JUMPS, Form>;
        case Scheme::PLAIN:
            return influence_kernel<Scheme::PLAIN, Form>;
        default:
            return influence_kernel<Scheme::SPME, Form>;
        }
    });
}

/* Past the nearest n aliases along an axis, |k| is at least n times `nyquist`, and a spline's U^2
 * is at most n^(-2 order) of the mode's own. They are left out once that is lost in the rounding of
 * the longest waves. */
static int aliases_that_matter(const Window &window, const Splitting &splitting, double longest_k2,
                               double nyquist, int most)
{
    const double lost = -log(std::numeric_limits<real>::epsilon() / 16);
    int n = 1;
    for (; n < most; n++) {
        const double e_folds = lost - (window.is_spline ? 2 * window.order * log(n) : 0);
        const double reach2 = with_form(
            splitting, [&](const auto &form) { return wave_reach2(form, longest_k2, e_folds); });
        if (pow(n * nyquist, 2) >= reach2)
            break;
    }
    return n;
}

/* A C grows as length^3 and G / V as length^-6, which in metres is past a float's range. So there G
 * is held in a unit near length^-3, a power of 2^32 that is 1 in all usual units. */
static double unit_of(const Splitting &splitting)
{
    return power_of(splitting) == 1 ? 1 : exp2(32 * rint(3 * log2(splitting.scales.unit) / 32));
}

static Reciprocal reciprocal_of(const Mesh &mesh, const fc_coulomb_params &params,
                                const Splitting &splitting)
{
    const fc_lattice lattice = fc_lattice_of(&params.box);
    const double unit = splitting.scales.unit;
    Reciprocal reciprocal = {};
    reciprocal.factor = (real)(splitting.scales.amplitude / (lattice.volume * unit_of(splitting)));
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
    for (int a = 0; a < 3; a++) {
        const double nyquist = M_PI * mesh.grid.size[a] / (fc_norm(lattice.cell[a]) * unit);
        /* The plain function has both signs of a Nyquist index. */
        reciprocal.aliases[a] = params.influence == FC_INFLUENCE_PLAIN
                                    ? 2
                                    : aliases_that_matter(mesh.window, splitting, longest_k2,
                                                          nyquist, 2 * params.aliases + 2);
    }
    return reciprocal;
}

static Scheme scheme_of(const Window &window, const fc_coulomb_params &params)
{
    if (params.influence != FC_INFLUENCE_OPTIMAL)
        return params.influence == FC_INFLUENCE_SPME ? Scheme::SPME : Scheme::PLAIN;
    if (params.shape.diff == FC_DIFF_IK)
        return Scheme::IK;
    return window.is_spline ? Scheme::AD : Scheme::AD_JUMPS;
}

Influence influence_alloc(Context *context, const Grid &grid)
{
    const int indices = grid.size[0] + grid.size[1] + grid.size[2];
    const size_t aliases = (size_t)MOST_ALIASES * indices;
    const AxisTables tables = {FC_ALLOC(context, Moments, indices),
                               FC_ALLOC(context, Alias, aliases), FC_ALLOC(context, real, aliases),
                               indices};
    return {FC_ALLOC(context, real, grid.modes), 1, tables, -1, Scheme::IK};
}

void influence_set(Influence *influence, const Mesh &mesh, const fc_coulomb_params &params,
                   const Splitting &splitting, const Splitting *d_splitting)
{
    const Grid &grid = mesh.grid;
    cudaStream_t stream = mesh.context->stream;
    /* Only a new solver can change whether the sum is truncated. */
    const Recipe recipe = {scheme_of(mesh.window, params), params.aliases,
                           fc_truncates_slope_sum(&params)};
    if (influence->aliases != recipe.aliases || influence->scheme != recipe.scheme)
        axis_tables_kernel<<<blocks_for(influence->tables.indices, WARP), WARP, 0, stream>>>(
            grid, mesh.window, recipe, influence->tables);
    influence->aliases = recipe.aliases;
    influence->scheme = recipe.scheme;
    influence->unit = unit_of(splitting);
    const int runs = divide_up(grid.size[0], RUN) * (grid.modes / grid.size[0]);
    launch_with({mesh.context->starts_early}, kernel_for(recipe.scheme, splitting),
                blocks_for(runs), {PLAIN_BLOCK, 0}, stream, grid, d_splitting,
                reciprocal_of(mesh, params, splitting), influence->tables, influence->d_values);
}

} // namespace FC_PRECISION
