/* The Gaussian splitting of -1 / r^6, whose alpha is usually called beta. With x = alpha r, and
 * g_n = exp(-x^2) times the first n terms of exp(x^2), the real part is -g_3 / r^6, and its force
 * over distance -6 g_4 / r^8. */
#include <gsl/gsl_pow_int.h>

#include "reference/splittings/gaussian.h"

/* Past this b = k / (2 alpha), exp(-b^2) is about to underflow. */
static const double FARTHEST_WAVE = 25;

static void complete(fc_splitting *s)
{
    s->zero_wave = -M_PI * sqrt(M_PI) * gsl_pow_3(s->alpha) / 3;
    s->last_k2 = pow(FC_GAUSSIAN_REACH * s->alpha, 2);
}

typedef struct screening {
    double g3, g4;
} screening;

static inline screening screening_at(double x2)
{
    const double gaussian = exp(-x2), g3 = gaussian * (1 + x2 * (1 + x2 / 2));
    return (screening){g3, g3 + gaussian * x2 * x2 * x2 * (1.0 / 6)};
}

FC_VECTORISED static void real_pairs(const fc_splitting *s, int count, const double *r2,
                                     double *energy, double *force_over_r)
{
    const double alpha2 = s->alpha * s->alpha;
#pragma omp simd
    for (int n = 0; n < count; n++) {
        const screening g = screening_at(alpha2 * r2[n]);
        const double inverse2 = 1 / r2[n], inverse6 = inverse2 * inverse2 * inverse2;
        energy[n] = -g.g3 * inverse6;
        force_over_r[n] = -6 * g.g4 * inverse6 * inverse2;
    }
}

/* 1 - g_n cancels at small x, where it is summed as the rest of the series of exp(x^2). */
static fc_pair_term smooth_pair(const fc_splitting *s, double r2)
{
    const double alpha2 = s->alpha * s->alpha, x2 = alpha2 * r2;
    if (x2 > 4) {
        const screening g = screening_at(x2);
        return (fc_pair_term){(g.g3 - 1) / gsl_pow_3(r2), 6 * (g.g4 - 1) / gsl_pow_4(r2)};
    }
    double rest = 0; /* the sum of x^2m / (m + 4)!, whose terms are below 1e-19 by m = 28 */
    for (int m = 28; m >= 0; m--)
        rest = (1 + x2 * rest) / (m + 4);
    rest /= 6;
    const double factor = -gsl_pow_3(alpha2) * exp(-x2);
    return (fc_pair_term){factor * (1.0 / 6 + x2 * rest), 6 * factor * alpha2 * rest};
}

/* phi' / k, over its value at k = 0. */
static double slope_shape(double b)
{
    return exp(-b * b) - sqrt(M_PI) * b * erfc(b);
}

/* phi, over its value at k = 0. */
static double shape(double b)
{
    return exp(-b * b) - 2 * b * b * slope_shape(b);
}

static double transform(const fc_splitting *s, double k2)
{
    const double b = sqrt(k2) / (2 * s->alpha);
    return b < FARTHEST_WAVE ? s->zero_wave * shape(b) : 0;
}

/* A short wave can have energy through an alias that is longer, so the limit is needed too. */
static double strain(const fc_splitting *s, double k2)
{
    const double b = sqrt(k2) / (2 * s->alpha);
    const double ratio = b < FARTHEST_WAVE ? 3 * slope_shape(b) / shape(b) : 1 + 1 / (b * b);
    return ratio / (2 * s->alpha * s->alpha);
}

/* The shape is 3 / 2 times the exponential integral E_(5/2)(b^2), and E_n(z) < exp(-z) / z. */
static double envelope(const fc_splitting *s)
{
    return -6 * s->zero_wave * s->alpha * s->alpha;
}

/* The squared force is integrated as if it kept falling at the rate that it has at the cutoff. */
static double force_error(const fc_charge_summary *charges, double alpha, double cutoff)
{
    const double x2 = pow(alpha * cutoff, 2), force = 6 * screening_at(x2).g4 / gsl_pow_7(cutoff);
    const double rate = (12 + 4 * gsl_pow_4(x2) / (6 + x2 * (6 + x2 * (3 + x2)))) / cutoff;
    return charges->sum_q2 * force * cutoff *
           sqrt(4 * M_PI / (rate * charges->count * charges->volume));
}

/* The C have one sign, so the plain integral is a bias, and is taken exactly. */
static fc_errors errors(const fc_splitting *s, const fc_charge_summary *charges,
                        const fc_lattice *reduced)
{
    const double x = s->alpha * s->cutoff, x2 = x * x, cube = gsl_pow_3(s->cutoff);
    const double rate = 10 + 4 * gsl_pow_3(x2) / (2 + x2 * (2 + x2));
    const fc_tail_integrals tail = {
        4 * M_PI * (exp(-x2) * (1 + x2) / 3 - sqrt(M_PI) * x * x2 * erfc(x) / 12) / cube,
        4 * M_PI * gsl_pow_2(screening_at(x2).g3) / (rate * gsl_pow_3(cube))};
    return fc_dropped_pair_errors(s, charges, reduced, tail);
}

const fc_splitting_type fc_dispersion_splitting = {
    .power = 6,
    .sign = -1,
    .zero_wave_term = FC_TERM_FOURIER,
    .least_screening = 1,
    .most_screening = 6.8, /* only rounding is left */
    .complete = complete,
    .real_pairs = real_pairs,
    .smooth_pair = smooth_pair,
    .transform = transform,
    .strain = strain,
    .envelope = envelope,
    .force_error = force_error,
    .errors = errors,
};
