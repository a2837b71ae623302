/* The prolate splitting of 1 / r (Liang, Lu, Barnett, Greengard and Jiang, arXiv 2505.09727). With
 * x = r / cutoff, the smooth part is S / r, where S is 2 / lambda times the integral of psi from 0
 * to x, and 1 from x = 1 on. Its transform is 4 pi psi(k / K) / k^2 within the band K = c / cutoff.
 */
#include "reference/parallel.h"
#include "reference/splittings/splitting.h"

/* Pairs whose polynomials are summed side by side, to hide the latency of each. */
enum { RUN = 4 * FC_LANES };

static double band_of(const fc_splitting *s)
{
    return s->bandwidth / s->cutoff;
}

/* psi = 1 - chi x^2 / 2 near 0. A shell of waves may lie exactly on the band's edge. */
static void complete(fc_splitting *s)
{
    const double band2 = band_of(s) * band_of(s);
    s->prolate = fc_prolate_of(s->bandwidth);
    s->zero_wave = -2 * M_PI * s->prolate.chi / band2;
    s->last_k2 = FC_CUTOFF_SHRINK * band2;
}

static fc_pair_term smooth_pair(const fc_splitting *s, double r2)
{
    const double cutoff2 = s->cutoff * s->cutoff, peak = 2 / (s->prolate.lambda * s->cutoff);
    if (r2 >= FC_CUTOFF_SHRINK * cutoff2)
        return fc_whole_pair(s, r2);
    const fc_even_value mean = fc_even_at(&s->prolate.mean, r2 / cutoff2);
    return (fc_pair_term){peak * mean.value, -peak * mean.slope_over_x / cutoff2};
}

/* 1 / r less smooth_pair, with fc_even_at turned inside out. */
static inline __attribute__((always_inline)) void real_run(const fc_splitting *s, int count,
                                                           const double *restrict r2,
                                                           double *restrict energy,
                                                           double *restrict force_over_r)
{
    const fc_even_polynomial *mean = &s->prolate.mean;
    const double to_y = 2 / (s->cutoff * s->cutoff), peak = 2 / (s->prolate.lambda * s->cutoff);
    double y[RUN], value[RUN], slope[RUN];
#pragma omp simd
    for (int n = 0; n < count; n++) {
        y[n] = to_y * r2[n] - 1;
        value[n] = slope[n] = 0;
    }
    for (int power = mean->terms - 1; power >= 0; power--)
#pragma GCC unroll RUN
        for (int n = 0; n < count; n++) {
            slope[n] = slope[n] * y[n] + value[n];
            value[n] = value[n] * y[n] + mean->coefficient[power];
        }
#pragma omp simd
    for (int n = 0; n < count; n++) {
        const double inverse = 1 / sqrt(r2[n]);
        energy[n] = inverse - peak * value[n];
        force_over_r[n] = inverse * inverse * inverse + 2 * peak * to_y * slope[n];
    }
}

FC_VECTORISED static void real_pairs(const fc_splitting *s, int count, const double *r2,
                                     double *energy, double *force_over_r)
{
    int first = 0;
    for (; first + RUN <= count; first += RUN)
        real_run(s, RUN, r2 + first, energy + first, force_over_r + first);
    for (; first < count; first += FC_LANES)
        real_run(s, FC_LANES, r2 + first, energy + first, force_over_r + first);
}

/* 0 outside the band, and where only rounding is left of psi. */
static fc_even_value psi_of_wave(const fc_splitting *s, double k2)
{
    if (!(k2 < s->last_k2))
        return (fc_even_value){0};
    const fc_even_value psi = fc_even_at(&s->prolate.psi, k2 / (band_of(s) * band_of(s)));
    return psi.value > 0 ? psi : (fc_even_value){0};
}

static double transform(const fc_splitting *s, double k2)
{
    return 4 * M_PI * psi_of_wave(s, k2).value / k2;
}

static double strain(const fc_splitting *s, double k2)
{
    const fc_even_value psi = psi_of_wave(s, k2);
    return psi.value > 0 ? 2 / k2 - psi.slope_over_x / (psi.value * band_of(s) * band_of(s)) : 0;
}

/* The integral of k^2 phi^2 past the band is that of psi^2 past 1, whose share of the whole tends
 * to 4 sqrt(pi c) exp(-2 c). The root is 1 to 2% high for c from 6 to 20. */
static double force_error(const fc_charge_summary *charges, double alpha, double cutoff)
{
    const double c = 2 * pow(alpha * cutoff, 2);
    return charges->sum_q2 * exp(-c) *
           sqrt(16 * M_PI * c / (cutoff * charges->count * charges->volume));
}

/* The dropped waves have k > K, and under a strain phi changes there by about 2 c times itself.
 * The band's edge also adds K psi(1) q^2 / pi to the trace of every charge's virial. */
static fc_errors scalar_errors(const fc_splitting *s, const fc_charge_summary *charges,
                               const fc_lattice *reduced)
{
    (void)reduced;
    const double energy = force_error(charges, s->alpha, s->cutoff) / (2 * band_of(s));
    const double bias = sqrt(charges->sum_q4 / charges->count) * band_of(s) *
                        fabs(fc_even_at(&s->prolate.psi, 1).value) / M_PI;
    return (fc_errors){.energy = energy, .virial = 2 * s->bandwidth * energy + bias / sqrt(3)};
}

const fc_splitting_type fc_prolate_splitting = {
    .power = 1,
    .sign = 1,
    .zero_wave_term = FC_TERM_BACKGROUND,
    .is_band_limited = true,
    .least_screening = 1.3, /* c = 3.4 */
    .most_screening = 4.47, /* FC_MAX_BANDWIDTH */
    .complete = complete,
    .real_pairs = real_pairs,
    .smooth_pair = smooth_pair,
    .transform = transform,
    .strain = strain,
    .force_error = force_error,
    .scalar_errors = scalar_errors,
};
