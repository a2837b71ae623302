/* Ewald's splitting: 1 / r = erfc(alpha r) / r + erf(alpha r) / r. */
#include "reference/splittings/gaussian.h"

#include "core/vec3.h"
#include "reference/ewald/bound.h"

static void complete(fc_splitting *s)
{
    s->zero_wave = -M_PI / (s->alpha * s->alpha);
    s->last_k2 = pow(FC_GAUSSIAN_REACH * s->alpha, 2);
}

FC_VECTORISED static void real_pairs(const fc_splitting *s, int count, const double *r2,
                                     double *energy, double *force_over_r)
{
    const double alpha = s->alpha;
#pragma omp simd
    for (int n = 0; n < count; n++) {
        const fc_pair_term pair = fc_screened_pair(alpha, r2[n]);
        energy[n] = pair.energy;
        force_over_r[n] = pair.force_over_r;
    }
}

/* The force cancels at small r, where the Taylor series takes over. */
static fc_pair_term smooth_pair(const fc_splitting *s, double r2)
{
    const double alpha = s->alpha, x2 = alpha * alpha * r2, peak = M_2_SQRTPI * alpha;
    if (x2 > 0.25) {
        const double r = sqrt(r2), energy = erf(alpha * r) / r;
        return (fc_pair_term){energy, (energy - peak * exp(-x2)) / r2};
    }
    fc_pair_term series = {0, 0};
    double power = peak; /* times (-x^2)^n / n!, which is below 1e-19 by n = 14 */
    for (int n = 0; n < 14; n++) {
        series.energy += power / (2 * n + 1);
        series.force_over_r += 2 * alpha * alpha * power / (2 * n + 3);
        power *= -x2 / (n + 1);
    }
    return series;
}

static double transform(const fc_splitting *s, double k2)
{
    return 4 * M_PI * exp(-k2 / (4 * s->alpha * s->alpha)) / k2;
}

/* Essmann et al. (1995, eq. 2.7) */
static double strain(const fc_splitting *s, double k2)
{
    return 2 / k2 + 1 / (2 * s->alpha * s->alpha);
}

static double envelope(const fc_splitting *s)
{
    (void)s;
    return 4 * M_PI;
}

/* Kolafa and Perram (1992, eq. 18) */
static double force_error(const fc_charge_summary *charges, double alpha, double cutoff)
{
    return 2 * charges->sum_q2 * exp(-alpha * alpha * cutoff * cutoff) /
           sqrt(charges->count * cutoff * charges->volume);
}

/* The cutoff takes three things from a charge's energy: the other charges, which add at random;
 * their mean density (Q - q) / V, which adds coherently; and its own images, which are no nearer
 * than the shortest cell vector. At the cutoff a pair's virial is at most 2 (alpha cutoff)^2 +
 * power + 1 times its energy, and a little more past it. */
fc_errors fc_dropped_pair_errors(const fc_splitting *s, const fc_charge_summary *charges,
                                 const fc_lattice *reduced, fc_tail_integrals tail)
{
    const double rms_q = sqrt(charges->sum_q2 / charges->count);
    const double rms_q2 = sqrt(charges->sum_q4 / charges->count);
    const double nearest_image = fc_lattice_shortest_vector(reduced);

    const double random = rms_q * sqrt(charges->sum_q2 * tail.squared / charges->volume) / 2;
    const double mean = (rms_q * fabs(charges->net) + rms_q2) * tail.plain / (2 * charges->volume);
    const double own = rms_q2 * fc_real_tail(reduced, s, fmax(s->cutoff, nearest_image)).energy;
    const double energy = random + mean + own;
    return (fc_errors){.force = s->type->force_error(charges, s->alpha, s->cutoff),
                       .energy = energy,
                       .virial = (2 * pow(s->alpha * s->cutoff, 2) + s->type->power + 2) * energy};
}

/* Past the cutoff erfc falls by e within 1 / (2 alpha^2 cutoff). */
static fc_errors errors(const fc_splitting *s, const fc_charge_summary *charges,
                        const fc_lattice *reduced)
{
    const double rest = erfc(s->alpha * s->cutoff), area = M_PI / (s->alpha * s->alpha);
    const fc_tail_integrals tail = {2 * area * rest, area * rest * rest / s->cutoff};
    return fc_dropped_pair_errors(s, charges, reduced, tail);
}

const fc_splitting_type fc_gaussian_splitting = {
    .power = 1,
    .sign = 1,
    .zero_wave_term = FC_TERM_BACKGROUND,
    .least_screening = 1.5,
    .most_screening = 6.5, /* only rounding is left */
    .complete = complete,
    .real_pairs = real_pairs,
    .smooth_pair = smooth_pair,
    .transform = transform,
    .strain = strain,
    .envelope = envelope,
    .force_error = force_error,
    .errors = errors,
};
