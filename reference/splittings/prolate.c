/* The prolate splitting of 1 / r (Liang, Lu, Barnett, Greengard and Jiang, arXiv 2505.09727). With
 * x = r / cutoff, the smooth part is S / r, where S is 2 / lambda times the integral of psi from 0
 * to x, and 1 from x = 1 on. Its transform is 4 pi psi(k / K) / k^2 within the band K = c / cutoff.
 */
#include "core/vec3.h"
#include "reference/parallel.h"
#include "reference/splittings/splitting.h"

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

/* 1 / r less smooth_pair. */
FC_VECTORISED static void real_pairs(const fc_splitting *s, int count, const double *r2,
                                     double *energy, double *force_over_r)
{
    const double per_cutoff2 = 1 / (s->cutoff * s->cutoff),
                 peak = 2 / (s->prolate.lambda * s->cutoff);
#pragma omp simd
    for (int n = 0; n < count; n++) {
        const fc_even_value mean = fc_even_at(&s->prolate.mean, r2[n] * per_cutoff2);
        const double inverse = 1 / sqrt(r2[n]);
        energy[n] = inverse - peak * mean.value;
        force_over_r[n] = inverse * inverse * inverse + peak * per_cutoff2 * mean.slope_over_x;
    }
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

/* Past 1, psi is about psi(1) J0(u) with u = c sqrt(x^2 - 1), and its square integrates to
 * psi(1)^2 / 2 c. The first lobe is so narrow that a small cell may have a whole shell of waves in
 * it, or none. This is the squared error with the lobe's own waves, over that with their mean. */
static double shell_factor(const fc_splitting *s, const fc_lattice *reduced)
{
    /* J0's first zero, and the integral of u J0^2 up to there. */
    static const double LOBE_END = 2.405, LOBE_INTEGRAL = 0.779;
    /* Among more waves than these, the lobe has about its share. */
    static const double MOST_WAVES = 1e6;
    const double c = s->bandwidth, band = band_of(s), last_x2 = 1 + pow(LOBE_END / c, 2);
    double most[3], basis[3][3] = {{0}}, waves = 1;
    for (int a = 0; a < 3; a++) {
        most[a] = floor(sqrt(last_x2) * band * fc_norm(reduced->cell[a]) / (2 * M_PI));
        fc_add_scaled(basis[a], 2 * M_PI / band, reduced->dual[a], basis[a]);
        waves *= 2 * most[a] + 1;
    }
    if (waves > MOST_WAVES)
        return 1;
    double sum = 0;
    for (int i = -(int)most[0]; i <= most[0]; i++)
        for (int j = -(int)most[1]; j <= most[1]; j++)
            for (int l = -(int)most[2]; l <= most[2]; l++) {
                double x[3];
                fc_combine((const double[3]){i, j, l}, basis, x);
                const double x2 = fc_dot(x, x);
                if (x2 >= FC_CUTOFF_SHRINK && x2 < last_x2)
                    sum += pow(j0(c * sqrt(fmax(x2 - 1, 0))), 2) / sqrt(x2);
            }
    const double lobe = 2 * M_PI * M_PI * sum / (reduced->volume * pow(band, 3));
    return fmax(1 - 2 * LOBE_INTEGRAL / c, 0) + 2 * c * lobe;
}

/* The dropped waves have k > K, and under a strain phi changes there by about 2 c times itself.
 * The band's edge also adds K psi(1) q^2 / pi to the trace of every charge's virial. */
static fc_errors errors(const fc_splitting *s, const fc_charge_summary *charges,
                        const fc_lattice *reduced)
{
    const double mean = force_error(charges, s->alpha, s->cutoff);
    const double force = mean * sqrt(shell_factor(s, reduced));
    const double energy = fmax(force, mean) / (2 * band_of(s));
    const double bias = sqrt(charges->sum_q4 / charges->count) * band_of(s) *
                        fabs(fc_even_at(&s->prolate.psi, 1).value) / M_PI;
    return (fc_errors){force, energy, 2 * s->bandwidth * energy + bias / sqrt(3)};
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
    .errors = errors,
};
