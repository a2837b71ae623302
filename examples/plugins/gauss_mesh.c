/* A method of one's own: a mesh Ewald sum with a truncated Gaussian as its window. It has a name
 * that fieldcheck does not know, and so is held to the exact sum. See docs/own-method.md.
 *
 *     cc -O2 -shared -fPIC -Iinclude gauss_mesh.c -o gauss_mesh.so -lfftw3 -lm
 *     fieldcheck run --backend ./gauss_mesh.so
 */
#include <complex.h>
#include <fftw3.h>
#include <math.h>
#include <stdlib.h>

#include <fieldcheck.h>

enum { MOST_WIDTH = 24, MOST_NODES = 1 << 22, MOST_PARTICLES = 10000 };

typedef struct solver {
    double prefactor, alpha, cutoff;
    double cell[3][3], dual[3][3], volume; /* dual[a] . cell[b] is 1 if a == b, and otherwise 0 */
    int width, side[3];
    double sharpness; /* the window is exp(-sharpness u^2), u nodes from the particle */
    double *mesh;
    double complex *spectrum;
    fftw_plan forward, backward;
    double (*fraction)[3], (*force)[3];
} solver;

typedef struct totals {
    double energy, virial[9];
} totals;

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void combine(const double weight[3], const double rows[3][3], double sum[3])
{
    for (int i = 0; i < 3; i++)
        sum[i] = weight[0] * rows[0][i] + weight[1] * rows[1][i] + weight[2] * rows[2][i];
}

/* Returns the cell's volume. */
static double find_dual(const double c[3][3], double dual[3][3])
{
    for (int a = 0; a < 3; a++)
        for (int i = 0; i < 3; i++)
            dual[a][i] = c[(a + 1) % 3][(i + 1) % 3] * c[(a + 2) % 3][(i + 2) % 3] -
                         c[(a + 1) % 3][(i + 2) % 3] * c[(a + 2) % 3][(i + 1) % 3];
    const double volume = dot(c[0], dual[0]);
    for (int n = 0; n < 9; n++)
        dual[n / 3][n % 3] /= volume;
    return fabs(volume);
}

/* ---- The parameters ---- */

static double choose_one(fc_params *chosen, const fc_setup *setup, const char *name, double value)
{
    if (fc_setup_param(setup, name))
        return fc_setup_number(setup, name, 0);
    chosen->list[chosen->count++] = (fc_param){name, .count = 1, .number = {value}};
    return value;
}

/* The real part's tail, the waves past the mesh and the window's edge each fall to a hundredth of
 * the accuracy. That is safe for any system, and `tune` finds what is enough for one. */
static fc_status choose(const fc_setup *setup, const fc_input *in, fc_params *chosen, fc_error *err)
{
    (void)err;
    if (!fc_setup_param(setup, "accuracy"))
        return FC_OK;
    const double folds = log(100 / fc_setup_number(setup, "accuracy", 0));
    double dual[3][3];
    const double apart = cbrt(find_dual(setup->box.cell, dual) / fmax((double)in->count, 1));
    const double cutoff = choose_one(chosen, setup, "cutoff", 4 * apart);
    const double alpha = choose_one(chosen, setup, "alpha", sqrt(folds) / cutoff);
    choose_one(chosen, setup, "spacing", M_PI / (2 * alpha * sqrt(folds)));
    choose_one(chosen, setup, "width", fmin(ceil(folds / (0.45 * M_PI)) + 1, MOST_WIDTH));
    return FC_OK;
}

static void destroy(void *state)
{
    solver *s = state;
    if (!s)
        return;
    fftw_destroy_plan(s->forward);
    fftw_destroy_plan(s->backward);
    free(s->mesh);
    free(s->spectrum);
    free(s->fraction);
    free(s->force);
    free(s);
}

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    solver made = {fc_setup_number(setup, "prefactor", 0), fc_setup_number(setup, "alpha", 0),
                   fc_setup_number(setup, "cutoff", 0),
                   .width = (int)fc_setup_number(setup, "width", 0)};
    const double spacing = fc_setup_number(setup, "spacing", 0);
    if (made.alpha == 0 || made.cutoff == 0 || made.width == 0 || spacing == 0)
        return fc_refuse(err, FC_ERR_INPUT, "give accuracy, or alpha, cutoff, spacing and width");
    memcpy(made.cell, setup->box.cell, sizeof made.cell);
    made.volume = find_dual(made.cell, made.dual);
    made.sharpness = 1.8 * M_PI / made.width; /* its edge and its aliases are then about as large */
    double nodes = 1;
    for (int a = 0; a < 3; a++) {
        const double side = fmin(ceil(sqrt(dot(made.cell[a], made.cell[a])) / spacing), MOST_NODES);
        made.side[a] = (int)side;
        nodes *= side;
    }
    if (nodes > MOST_NODES || setup->capacity > MOST_PARTICLES)
        return fc_refuse(err, FC_ERR_UNSUPPORTED, "this example is for small systems");

    solver *s = malloc(sizeof *s);
    if (!s)
        return fc_refuse(err, FC_ERR_MEMORY, "no memory");
    *s = made;
    s->mesh = calloc((size_t)nodes, sizeof *s->mesh);
    s->spectrum = calloc((size_t)nodes, sizeof *s->spectrum);
    s->fraction = calloc(setup->capacity + 1, sizeof *s->fraction);
    s->force = calloc(setup->capacity + 1, sizeof *s->force);
    if (!s->mesh || !s->spectrum || !s->fraction || !s->force) {
        destroy(s);
        return fc_refuse(err, FC_ERR_MEMORY, "no memory");
    }
    s->forward = fftw_plan_dft_r2c(3, s->side, s->mesh, s->spectrum, FFTW_ESTIMATE);
    s->backward = fftw_plan_dft_c2r(3, s->side, s->spectrum, s->mesh, FFTW_ESTIMATE);
    *state = s;
    return FC_OK;
}

/* ---- The real part: every pair and image within the cutoff ---- */

/* `reach` is the cutoff along each cell vector, in cells. `qq` is halved for a particle's own
 * images, which pull it nowhere. */
static void add_pair(solver *s, size_t i, size_t j, double qq, const double reach[3], totals *sum)
{
    double apart[3];
    int first[3], last[3];
    for (int a = 0; a < 3; a++) {
        apart[a] = s->fraction[i][a] - s->fraction[j][a];
        first[a] = (int)ceil(-reach[a] - apart[a]);
        last[a] = (int)floor(reach[a] - apart[a]);
    }
    for (int x = first[0]; x <= last[0]; x++)
        for (int y = first[1]; y <= last[1]; y++)
            for (int z = first[2]; z <= last[2]; z++) {
                double d[3];
                combine((const double[]){apart[0] + x, apart[1] + y, apart[2] + z}, s->cell, d);
                const double r2 = dot(d, d);
                if (r2 >= s->cutoff * s->cutoff || (i == j && !x && !y && !z))
                    continue;
                const double r = sqrt(r2), energy = qq * erfc(s->alpha * r) / r;
                const double pull =
                    (energy + qq * M_2_SQRTPI * s->alpha * exp(-s->alpha * s->alpha * r2)) / r2;
                sum->energy += energy;
                for (int n = 0; n < 9; n++)
                    sum->virial[n] += pull * d[n / 3] * d[n % 3];
                for (int a = 0; a < 3 && i != j; a++) {
                    s->force[i][a] += pull * d[a];
                    s->force[j][a] -= pull * d[a];
                }
            }
}

/* ---- The mesh ---- */

typedef struct window {
    int node[3][MOST_WIDTH];
    double weight[3][MOST_WIDTH], slope[3][MOST_WIDTH]; /* the slope is per cell vector */
} window;

static window window_at(const solver *s, const double fraction[3])
{
    window w;
    for (int a = 0; a < 3; a++) {
        const double place = fraction[a] * s->side[a];
        const int first = (int)ceil(place - s->width / 2.0);
        for (int n = 0; n < s->width; n++) {
            const double u = place - (first + n);
            w.node[a][n] = ((first + n) % s->side[a] + s->side[a]) % s->side[a];
            w.weight[a][n] = sqrt(s->sharpness / M_PI) * exp(-s->sharpness * u * u);
            w.slope[a][n] = -2 * s->sharpness * u * s->side[a] * w.weight[a][n];
        }
    }
    return w;
}

static void spread(solver *s, size_t i, double q)
{
    const window w = window_at(s, s->fraction[i]);
    for (int x = 0; x < s->width; x++)
        for (int y = 0; y < s->width; y++) {
            double *row =
                &s->mesh[(size_t)(w.node[0][x] * s->side[1] + w.node[1][y]) * (size_t)s->side[2]];
            for (int z = 0; z < s->width; z++)
                row[w.node[2][z]] += q * w.weight[0][x] * w.weight[1][y] * w.weight[2][z];
        }
}

static void gather(solver *s, size_t i, double q)
{
    const window w = window_at(s, s->fraction[i]);
    double slope[3] = {0}, gradient[3];
    for (int x = 0; x < s->width; x++)
        for (int y = 0; y < s->width; y++) {
            const double *row =
                &s->mesh[(size_t)(w.node[0][x] * s->side[1] + w.node[1][y]) * (size_t)s->side[2]];
            double along = 0, along_slope = 0;
            for (int z = 0; z < s->width; z++) {
                along += row[w.node[2][z]] * w.weight[2][z];
                along_slope += row[w.node[2][z]] * w.slope[2][z];
            }
            slope[0] += w.slope[0][x] * w.weight[1][y] * along;
            slope[1] += w.weight[0][x] * w.slope[1][y] * along;
            slope[2] += w.weight[0][x] * w.weight[1][y] * along_slope;
        }
    combine(slope, s->dual, gradient);
    for (int a = 0; a < 3; a++)
        s->force[i][a] -= q * gradient[a];
}

/* Turns one mode of the density into that of the potential. Spreading and gathering each multiply
 * it by the window's transform, which is divided out here. */
static void solve_mode(const solver *s, const int index[3], double complex *mode, totals *sum)
{
    double turns[3], k[3], blur = 0;
    for (int a = 0; a < 3; a++) {
        const int m = 2 * index[a] > s->side[a] ? index[a] - s->side[a] : index[a];
        turns[a] = 2 * M_PI * m;
        blur += pow(turns[a] / s->side[a], 2) / (2 * s->sharpness);
        if (2 * m == s->side[a]) /* the mesh cannot tell this wave from its opposite */
            blur = -(double)INFINITY;
    }
    combine(turns, s->dual, k);
    const double k2 = dot(k, k), decay = 1 / (4 * s->alpha * s->alpha);
    const double green = k2 > 0 ? 4 * M_PI * exp(blur - decay * k2) / (k2 * s->volume) : 0;
    /* Half of the spectrum is stored, so most modes stand for two. */
    const double energy = (index[2] ? 1 : 0.5) * green * creal(*mode * conj(*mode));
    *mode *= green;
    sum->energy += energy;
    for (int n = 0; n < 9 && k2 > 0; n++)
        sum->virial[n] += energy * ((n % 4 == 0) - 2 * (1 / k2 + decay) * k[n / 3] * k[n % 3]);
}

static void solve(solver *s, totals *sum)
{
    fftw_execute(s->forward);
    double complex *mode = s->spectrum;
    for (int x = 0; x < s->side[0]; x++)
        for (int y = 0; y < s->side[1]; y++)
            for (int z = 0; z <= s->side[2] / 2; z++)
                solve_mode(s, (const int[]){x, y, z}, mode++, sum);
    fftw_execute(s->backward);
}

/* ---- The whole ---- */

static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    (void)err;
    solver *s = state;
    const double *positions = in->positions, *charges = in->charges;
    const size_t stride = (size_t)in->charge_stride;
    double reach[3], net_charge = 0;
    totals sum = {0};
    for (int a = 0; a < 3; a++)
        reach[a] = s->cutoff * sqrt(dot(s->dual[a], s->dual[a]));
    memset(s->force, 0, in->count * sizeof *s->force);
    memset(s->mesh, 0, sizeof *s->mesh * (size_t)(s->side[0] * s->side[1] * s->side[2]));
    for (size_t i = 0; i < in->count; i++) {
        const double q = charges[i * stride];
        for (int a = 0; a < 3; a++) {
            const double cells = dot(s->dual[a], &positions[i * (size_t)in->position_stride]);
            s->fraction[i][a] = cells - floor(cells);
        }
        spread(s, i, q);
        for (size_t j = 0; j <= i; j++)
            if (q * charges[j * stride] != 0)
                add_pair(s, i, j, q * charges[j * stride] / (i == j ? 2 : 1), reach, &sum);
        sum.energy -= s->alpha / sqrt(M_PI) * q * q;
        net_charge += q;
    }
    solve(s, &sum);

    double *forces = out->forces;
    for (size_t i = 0; forces && i < in->count; i++) {
        gather(s, i, charges[i * stride]);
        double *force = &forces[i * (size_t)out->force_stride];
        for (int a = 0; a < 3; a++)
            force[a] = (out->accumulate ? force[a] : 0) + s->prefactor * s->force[i][a];
    }
    const double background = -M_PI * pow(net_charge / s->alpha, 2) / (2 * s->volume);
    if (out->energy)
        *out->energy = s->prefactor * (sum.energy + background);
    for (int n = 0; out->virial && n < 9; n++)
        out->virial[n] = s->prefactor * (sum.virial[n] + (n % 4 == 0) * background);
    return FC_OK;
}

#define PARAM(...) (&(const fc_param_spec){.size = sizeof(fc_param_spec), __VA_ARGS__})

static const fc_param_spec *const params[] = {
    PARAM(.name = "alpha", .about = "the real part sums erfc(alpha r) / r", .min = 1e-30,
          .max = 1e30, .dimension = FC_INVERSE_LENGTH),
    PARAM(.name = "cutoff", .about = "range of the real part", .min = 1e-30, .max = 1e30,
          .dimension = FC_LENGTH),
    PARAM(.name = "spacing", .about = "the most distance between nodes", .min = 1e-30, .max = 1e30,
          .dimension = FC_LENGTH),
    PARAM(.name = "width", .about = "nodes per axis in the window", .type = FC_PARAM_INTEGER,
          .min = 2, .max = MOST_WIDTH),
    NULL};

static const fc_method method = {
    .size = sizeof(fc_method),
    .name = "gauss-mesh",
    .family = "coulomb",
    .about = "mesh Ewald sum with a truncated Gaussian window",
    .precisions = 1U << FC_DOUBLE,
    .inputs = FC_IN_CHARGES,
    .outputs = FC_OUT_FORCES | FC_OUT_ENERGY | FC_OUT_VIRIAL,
    .understands = (const char *const[]){"accuracy", "prefactor", NULL},
    .params = params,
    .choose = choose,
    .create = create,
    .compute = compute,
    .destroy = destroy,
};

const fc_plugin *fieldcheck_plugin(void)
{
    static const fc_method *const methods[] = {&method, NULL};
    static const fc_plugin plugin = {sizeof plugin, FC_PLUGIN_INTERFACE, "example", methods};
    return &plugin;
}
