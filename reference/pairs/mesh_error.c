/* The error functional of Hockney and Eastwood (1988), for a given multiplier G, not the best:
 *     Q = 1/V sum_k [ D^2 G^2 (sum_m U_m^2)^2 - 2 G sum_m U_m^2 u_m D.k_m + sum_m k_m^2 u_m^2 ]
 * It is summed over waves k_m rather than modes, in a form that does not cancel. */
#include "reference/pairs/mesh_error.h"

#include <gsl/gsl_math.h>

#include "core/vec3.h"
#include "reference/mesh/mesh.h"

/* Away from 0, one index stands for a run of them, 1 / COARSENING of its distance long. */
enum { COARSENING = 8, MOST_RUNS = 320 };
static const double FARTHEST_INDEX = 1e7;

/* A run of wave indices along one axis. */
typedef struct run {
    double length, index;
    double folded, derivative; /* the index of its mode, and that in D */
    double window2;            /* U^2 at `index` */
    double mode_window2;       /* U^2 at `folded` */
    double aliased;            /* the U^2 of that mode's aliases, over mode_window2 */
    double ripple;             /* sum U_m U_(m+1) over sum U_m^2 */
} run;

typedef struct axis_runs {
    int count;
    run list[MOST_RUNS];
} axis_runs;

static run run_at(int index, int length, int size, const fc_window *window)
{
    const int mode = ((index % size) + size) % size, folded = fc_centred_index(mode, size);
    const fc_alias_sums aliases = fc_window_aliases(window, (double)folded / size);
    const double own = gsl_pow_2(aliases.own.u);
    return (run){length,
                 index,
                 folded,
                 fc_derivative_index(mode, size),
                 .window2 = gsl_pow_2(fc_window_transform(window, (double)index / size).u),
                 .mode_window2 = own,
                 .aliased = aliases.uu / own,
                 .ripple = aliases.ripple / (own + aliases.uu)};
}

/* Runs shorten again towards the edge of the mesh, where the error changes fastest. */
static void list_runs(int last, int size, const fc_window *window, axis_runs *runs)
{
    runs->count = 0;
    for (int first = 0, length = 1; first <= last && runs->count + 2 <= MOST_RUNS;
         first += length) {
        const int to_edge = size / 2 - first;
        length = 1 + 2 * (first / (2 * COARSENING));
        if (to_edge >= 0 && length > to_edge)
            length = to_edge ? (to_edge - 1) | 1 : 1;
        const int middle = first + length / 2;
        runs->list[runs->count++] = run_at(middle, length, size, window);
        if (middle)
            runs->list[runs->count++] = run_at(-middle, length, size, window);
    }
}

/* One wave, and the mode that it folds into. */
typedef struct wave {
    double count;
    bool principal; /* it is that mode */
    double k[3], folded[3], derivative[3];
    double window2, mode_window2, aliased; /* as in `run` */
    double ripple[3];
} wave;

static wave wave_of(const fc_lattice *lattice, const run *const runs[3])
{
    wave w = {.count = 1, .principal = true, .window2 = 1, .mode_window2 = 1};
    for (int a = 0; a < 3; a++) {
        const run *r = runs[a];
        w.count *= r->length;
        w.principal = w.principal && r->index == r->folded;
        fc_add_scaled(w.k, 2 * M_PI * r->index, lattice->dual[a], w.k);
        fc_add_scaled(w.folded, 2 * M_PI * r->folded, lattice->dual[a], w.folded);
        fc_add_scaled(w.derivative, 2 * M_PI * r->derivative, lattice->dual[a], w.derivative);
        w.window2 *= r->window2;
        w.mode_window2 *= r->mode_window2;
        w.aliased += r->aliased * (1 + w.aliased);
        w.ripple[a] = r->ripple;
    }
    return w;
}

/* The wave's part of Q. The exact force is u times `exact`, and the mesh's G times `meshed`. */
static double squared_error(const wave *w, double u, const double exact[3], double green,
                            const double meshed[3])
{
    const double passed = green * w->window2;
    if (!w->principal)
        return u * (u * fc_dot(exact, exact) - 2 * passed * fc_dot(exact, meshed));
    double gap[3] = {0};
    fc_add_scaled(gap, passed, meshed, gap);
    fc_add_scaled(gap, -u, exact, gap);
    return fc_dot(gap, gap) +
           passed * passed * fc_dot(meshed, meshed) * w->aliased * (2 + w->aliased);
}

/* A particle's own term has a bias, and a ripple along each axis with its place in the cell. */
typedef struct scalar_sums {
    double variance, bias, ripple[3];
} scalar_sums;

static void add_scalar(scalar_sums *sums, const wave *w, double u, double green)
{
    const double one[3] = {1, 0, 0};
    const double own = w->principal ? green * w->window2 * (1 + w->aliased) : 0;
    sums->variance += w->count * squared_error(w, u, one, green, one);
    sums->bias += w->count * fabs(own - u);
    fc_add_scaled(sums->ripple, w->count * own, w->ripple, sums->ripple);
}

/* A particle gets half of each of its pairs' energy and virial. */
static fc_scalar_error scalar_error(const scalar_sums *sums, double volume)
{
    const double self2 = gsl_pow_2(sums->bias) + 2 * fc_dot(sums->ripple, sums->ripple);
    return (fc_scalar_error){fmax(sums->variance, 0) / (4 * volume), self2 / gsl_pow_2(2 * volume)};
}

typedef struct error_sums {
    const fc_pair_params *params;
    const fc_kernel *kernels;
    int kernel_count;
    double force, force_squared, force2;
    scalar_sums energy, virial;
} error_sums;

/* At least the Frobenius norm of u 1 + kk u' / k. */
static double virial_size(const error_sums *sums, fc_spectral u, double k2)
{
    return sqrt(sums->params->dimensions) * fabs(u.value) + k2 * fabs(u.slope);
}

static void add_wave(error_sums *sums, const wave *w)
{
    const double k2 = fc_dot(w->k, w->k), mode_k2 = fc_dot(w->folded, w->folded);
    const fc_spectral u = fc_kernels_at(sums->kernels, sums->kernel_count, k2);
    const fc_spectral mode_u =
        w->principal ? u : fc_kernels_at(sums->kernels, sums->kernel_count, mode_k2);
    const double sharpen = sums->params->deconvolve ? 1 / w->mode_window2 : 1;
    const double force = squared_error(w, u.value, w->k, sharpen * mode_u.value, w->derivative);
    sums->force += w->count * force;
    sums->force_squared += w->count * force * force;
    sums->force2 += w->count * k2 * u.value * u.value;
    add_scalar(&sums->energy, w, u.value, sharpen * mode_u.value);
    add_scalar(&sums->virial, w, virial_size(sums, u, k2),
               sharpen * virial_size(sums, mode_u, mode_k2));
}

fc_pair_error fc_pair_mesh_error(const fc_pair_params *params, const fc_kernel *kernels, int count)
{
    const fc_lattice lattice = fc_lattice_of(&params->box);
    double reach = 0;
    for (int t = 0; t < count; t++)
        reach = fmax(reach, fc_kernel_reach(&kernels[t]));
    const fc_window window = fc_window_of(&params->shape);
    axis_runs runs[3];
    for (int a = 0; a < 3; a++) {
        const double last = fmin(reach * fc_norm(lattice.cell[a]) / (2 * M_PI), FARTHEST_INDEX);
        list_runs(a < params->dimensions ? (int)last : 0, params->shape.size[a], &window, &runs[a]);
    }
    error_sums sums = {params, kernels, .kernel_count = count};
    for (const run *a = runs[0].list; a < runs[0].list + runs[0].count; a++)
        for (const run *b = runs[1].list; b < runs[1].list + runs[1].count; b++)
            for (const run *c = runs[2].list; c < runs[2].list + runs[2].count; c++) {
                const wave w = wave_of(&lattice, (const run *const[3]){a, b, c});
                if (fc_norm(w.k) <= reach)
                    add_wave(&sums, &w);
            }
    return (fc_pair_error){
        .force_variance = fmax(sums.force, 0) / lattice.volume,
        .force2 = sums.force2 / lattice.volume,
        .modes = sums.force_squared > 0 ? sums.force * sums.force / sums.force_squared : 0,
        .energy = scalar_error(&sums.energy, lattice.volume),
        .virial = scalar_error(&sums.virial, lattice.volume),
    };
}
