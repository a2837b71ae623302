/* For one mode let u_m = U(k_m)^2 / sum U^2 be the share of alias m, and g = G (sum U^2). Averaged
 * over where two charges are, the mode adds this to the squared error of their potential:
 *
 *     (phi_0 - g u_0)^2 + sum_(m != 0) phi_m (phi_m - 2 g u_m) + g^2 (1 - u_0^2)
 *
 * and the like to that of their force. The textbook writes it as a difference of two sums that
 * agree to 20 digits on a fine mesh. Here 1 - u_0 is summed directly, so nothing cancels. */
#include "reference/p3m/mesh_error.h"

#include "core/vec3.h"
#include "reference/p3m/influence.h"

/* phi is summed over this many aliases on each side. */
enum { NEAR_ALIASES = 2, MOST_SAMPLES = 128 };

/* One index along an axis, which represents `weight` neighbouring indices. */
typedef struct sample {
    double weight;
    fc_alias_line line;
    double aliased;       /* 1 - u_0 */
    double slope;         /* T / U, which is the index if the window's pieces meet */
    double shift, shift2; /* the means of T_m / U_m - slope and of its square, weighted by u_m */
    double ripple;        /* sum U_m U_(m+1) / sum U^2: how a self energy varies across a cell */
    int count;            /* of the near aliases, m = 0 first: */
    double index[2 * NEAR_ALIASES + 1];
    double share[2 * NEAR_ALIASES + 1], slope_share[2 * NEAR_ALIASES + 1]; /* u_m, u_m T_m / U_m */
} sample;

typedef struct axis_samples {
    int count;
    sample list[MOST_SAMPLES];
} axis_samples;

/* Sums over the modes, for a pair's potential or for its virial. */
typedef struct scalar_sums {
    double variance, bias, ripple[3];
} scalar_sums;

typedef struct mode_sums {
    double force, force_squared, potential_squared;
    scalar_sums potential, virial;
} mode_sums;

static void sample_at(const fc_influence *influence, int axis, double n, double weight, sample *s)
{
    const double size = influence->shape.size[axis];
    *s = (sample){.weight = weight};
    fc_alias_line_of(influence, axis, n, &s->line);
    const fc_alias_sums *sums = &s->line.sums;
    const double power = s->line.power, slope = sums->own.t / sums->own.u;
    s->aliased = sums->uu / power;
    s->slope = slope * size;
    s->shift = (sums->ut - slope * sums->uu) / power * size;
    s->shift2 = (sums->tt - slope * (2 * sums->ut - slope * sums->uu)) / power * size * size;
    s->ripple = sums->ripple / power;
    for (int turn = 0; turn <= 2 * NEAR_ALIASES; turn++) {
        const int m = turn % 2 ? (turn + 1) / 2 : -turn / 2;
        const double index = n + m * size, k = 2 * M_PI * index / influence->length[axis];
        if (m && k * k >= influence->splitting.last_k2)
            continue;
        const fc_window_wave wave =
            m ? fc_window_transform(&influence->window, index / size) : sums->own;
        s->index[s->count] = index;
        s->share[s->count] = wave.u * wave.u / power;
        s->slope_share[s->count++] = wave.u * wave.t / power * size;
    }
}

/* Neighbouring indices share a sample where the summand is smooth: on the scale of alpha,
 * and of the index itself. Steps stay small beside the mesh, since the error is steep near its
 * edge. A window with jumps errs by the same share at the longest waves, where phi is steep. */
static void sample_axis(const fc_influence *influence, int axis, bool both_signs, axis_samples *out)
{
    const int size = influence->shape.size[axis], last = (size - 1) / 2;
    const double smooth = 0.7 * influence->splitting.alpha / sqrt(influence->metric[axis][axis]);
    sample *next = out->list;
    sample_at(influence, axis, 0, 1, next++);
    for (int n = 1, step; n <= last; n += step) {
        step = (int)fmax(1, fmin(fmin(fmax(n / 3.0, smooth), size / 16.0), last + 1 - n));
        if (influence->shape.window != FC_WINDOW_BSPLINE && step > n)
            step = n;
        const double middle = n + (step - 1) / 2.0;
        sample_at(influence, axis, middle, both_signs ? step : 2 * step, next++);
        if (both_signs)
            sample_at(influence, axis, -middle, step, next++);
    }
    if (size % 2 == 0)
        sample_at(influence, axis, size / 2.0, 1, next++);
    out->count = (int)(next - out->list);
}

typedef struct mode {
    const sample *along[3];
    bool with_virial;
    double g;
    double k[3];          /* k_0 */
    double derivative[3]; /* D for ik, and T / U for ad */
    double force, potential, potential_bias, virial_bias;
} mode;

/* Bounds the Frobenius norm of a wave's virial over its energy. */
static double virial_factor(const fc_splitting *splitting, const mode *m, double k2)
{
    if (!m->with_virial)
        return 0;
    return sqrt(3) + (k2 > 0 ? fabs(k2 * splitting->type->strain(splitting, k2) - 2) : 0);
}

static void add_alias(const fc_influence *influence, const int m[3], mode *out)
{
    const fc_splitting *splitting = &influence->splitting;
    double n[3], k[3], share[3], slope_share[3];
    for (int a = 0; a < 3; a++) {
        n[a] = out->along[a]->index[m[a]];
        share[a] = out->along[a]->share[m[a]];
        slope_share[a] = out->along[a]->slope_share[m[a]];
    }
    fc_combine(n, influence->basis, k);
    const double k2 = fc_dot(k, k), mesh = out->g * share[0] * share[1] * share[2];
    const bool is_own = !m[0] && !m[1] && !m[2];
    if (k2 >= splitting->last_k2 && !is_own)
        return;
    const double phi = k2 > 0 ? splitting->type->transform(splitting, k2) : 0;
    const double bias = fabs(is_own ? out->g - phi : phi);
    out->potential_bias += bias;
    out->virial_bias += bias * virial_factor(splitting, out, k2);
    if (is_own) {
        for (int i = 0; i < 3; i++)
            out->force += pow(phi * k[i] - mesh * out->derivative[i], 2);
        out->potential += pow(phi - mesh, 2);
        return;
    }
    double gradient[3];
    fc_alias_gradient(influence, share, slope_share, gradient);
    const double along = influence->shape.diff == FC_DIFF_IK ? mesh * fc_dot(k, out->derivative)
                                                             : out->g * fc_dot(k, gradient);
    out->force += phi * (phi * k2 - 2 * along);
    out->potential += phi * (phi - 2 * mesh);
}

/* sum u_m (T_m / U_m)^2, less that square at m = 0: ad also differentiates the aliases. */
static double alias_k2_excess(const fc_influence *influence, const mode *m)
{
    double sum = 0;
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++) {
            const sample *p = m->along[a], *q = m->along[b];
            sum += influence->metric[a][b] *
                   (2 * p->slope * q->shift + (a == b ? p->shift2 : p->shift * q->shift));
        }
    return sum;
}

static void add_mode(const fc_influence *influence, const sample *a, const sample *b,
                     const sample *c, bool with_virial, mode_sums *sums)
{
    const fc_alias_line *const lines[3] = {&a->line, &b->line, &c->line};
    const bool by_ik = influence->shape.diff == FC_DIFF_IK;
    mode m = {{a, b, c}, with_virial, .g = fc_influence_at(influence, lines)};
    double n[3], d[3], aliased = 0;
    for (int i = 0; i < 3; i++) {
        n[i] = lines[i]->principal;
        d[i] = by_ik ? lines[i]->derivative : m.along[i]->slope;
        m.g *= lines[i]->power;
        aliased += m.along[i]->aliased * (1 - aliased);
    }
    fc_combine(n, influence->basis, m.k);
    fc_combine(d, influence->basis, m.derivative);
    const double scattered = m.g * m.g * aliased * (2 - aliased);
    m.potential = scattered;
    m.force = scattered * fc_dot(m.derivative, m.derivative) +
              (by_ik ? 0 : m.g * m.g * alias_k2_excess(influence, &m));
    for (int i = 0; i < a->count; i++)
        for (int j = 0; j < b->count; j++)
            for (int l = 0; l < c->count; l++)
                add_alias(influence, (const int[3]){i, j, l}, &m);

    const double weight = a->weight * b->weight * c->weight;
    const double factor = virial_factor(&influence->splitting, &m, fc_dot(m.k, m.k));
    sums->force += weight * m.force;
    sums->force_squared += weight * m.force * m.force;
    sums->potential.variance += weight * m.potential;
    sums->potential_squared += weight * m.potential * m.potential;
    sums->virial.variance += weight * m.potential * factor * factor;
    sums->potential.bias += weight * m.potential_bias;
    sums->virial.bias += weight * m.virial_bias;
    for (int i = 0; i < 3; i++) {
        sums->potential.ripple[i] += weight * m.g * m.along[i]->ripple;
        sums->virial.ripple[i] += weight * fabs(m.g * m.along[i]->ripple) * factor;
    }
}

static void add_scalar_sums(scalar_sums *sums, const scalar_sums *more)
{
    sums->variance += more->variance;
    sums->bias += more->bias;
    fc_add_scaled(sums->ripple, 1, more->ripple, sums->ripple);
}

/* Planes are added in order, so that the sums do not depend on the number of threads. */
static mode_sums sum_modes(const fc_coulomb_params *params, bool with_virial)
{
    const fc_influence influence = fc_influence_of(params);
    axis_samples axes[3];
    for (int a = 0; a < 3; a++) /* k and -k err alike in any cell */
        sample_axis(&influence, a, a < 2 && !fc_influence_is_mirrored(&influence), &axes[a]);
    mode_sums planes[MOST_SAMPLES], sums = {0};
    const double plane_ns = 300.0 * axes[1].count * axes[2].count;
#pragma omp parallel for schedule(dynamic) if (fc_worth_threads((size_t)axes[0].count, plane_ns))
    for (int i = 0; i < axes[0].count; i++) {
        mode_sums plane = {0};
        for (int j = 0; j < axes[1].count; j++)
            for (int l = 0; l < axes[2].count; l++)
                add_mode(&influence, &axes[0].list[i], &axes[1].list[j], &axes[2].list[l],
                         with_virial, &plane);
        planes[i] = plane;
    }
    for (int i = 0; i < axes[0].count; i++) {
        sums.force += planes[i].force;
        sums.force_squared += planes[i].force_squared;
        sums.potential_squared += planes[i].potential_squared;
        add_scalar_sums(&sums.potential, &planes[i].potential);
        add_scalar_sums(&sums.virial, &planes[i].virial);
    }
    return sums;
}

/* The rms error of q phi / 2. The other charges add at random. A charge's own potential is off by a
 * bias, and by a ripple 2 c_a cos(2 pi u_a) along each axis. */
static double share_error(const scalar_sums *sums, const fc_charge_summary *charges, double volume)
{
    const double others = sqrt(fmax(sums->variance, 0) / (volume * charges->volume));
    const double own = (sums->bias + M_SQRT2 * fc_norm(sums->ripple)) / volume;
    return (charges->sum_q2 * others + sqrt(charges->sum_q4) * own) / (2 * sqrt(charges->count));
}

/* The waves k and -k count as one. */
static double independent_modes(double sum, double sum_of_squares)
{
    return sum_of_squares > 0 ? sum * sum / (2 * sum_of_squares) : 0;
}

static double force_error(const mode_sums *sums, const fc_charge_summary *charges, double volume)
{
    const double q = fmax(sums->force, 0) / volume;
    return charges->sum_q2 * sqrt(q / (charges->count * charges->volume));
}

double fc_p3m_mesh_force_error(const fc_coulomb_params *params, const fc_charge_summary *charges)
{
    const mode_sums sums = sum_modes(params, false);
    return force_error(&sums, charges, fc_lattice_of(&params->box).volume);
}

fc_mesh_error fc_p3m_mesh_error(const fc_coulomb_params *params, const fc_charge_summary *charges)
{
    const mode_sums sums = sum_modes(params, true);
    const double volume = fc_lattice_of(&params->box).volume;
    return (fc_mesh_error){
        .errors = {force_error(&sums, charges, volume),
                   share_error(&sums.potential, charges, volume),
                   share_error(&sums.virial, charges, volume)},
        .modes = independent_modes(sums.force, sums.force_squared),
        .random_energy =
            share_error(&(scalar_sums){.variance = sums.potential.variance}, charges, volume),
        .energy_modes = independent_modes(sums.potential.variance, sums.potential_squared),
    };
}
