/* Makes the prolate splitting's tables, on the host. */
#include "gpu/coulomb/splittings/prolate.cuh"

#include <limits>

namespace FC_PRECISION
{

constexpr int TERMS = ProlateFunction::TERMS;

/* Two polynomials, before they are rounded. */
struct ExactSeries {
    long double energy[TERMS], push[TERMS];
};

/* With y = 2 x^2 - 1, -(1 / x) d/dx is -4 d/dy. */
static ExactSeries with_push(const long double energy[TERMS])
{
    ExactSeries series = {};
    for (int k = 0; k < TERMS; k++) {
        series.energy[k] = energy[k];
        series.push[k] = k + 1 < TERMS ? -4 * (k + 1) * energy[k + 1] : 0;
    }
    return series;
}

/* E = -S / x solves (x E)' = E + 2 (1 + y) dE/dy = -2 psi / lambda, from the highest power down. */
static ExactSeries excluded_series(const ProlateFunction &psi)
{
    long double energy[TERMS + 1] = {};
    for (int k = TERMS - 1; k >= 0; k--)
        energy[k] = -2 * (psi.coefficient[k] / psi.lambda + (k + 1) * energy[k + 1]) / (2 * k + 1);
    return with_push(energy);
}

/* Leaves out the last terms, as far as they are lost beside 1. */
template <typename Number>
static Series<Number> rounded(const ExactSeries &exact)
{
    constexpr long double LOST = std::numeric_limits<Number>::epsilon() / 4;
    constexpr int STEP = Series<Number>::STEP;
    Series<Number> series = {{}, 1};
    for (int k = 0; k < Series<Number>::MOST_TERMS; k++) {
        series.step[k / STEP].term[k % STEP] = {(Number)exact.energy[k], (Number)exact.push[k]};
        if (fabsl(exact.energy[k]) > LOST || fabsl(exact.push[k]) > LOST)
            series.steps = k / STEP + 1;
    }
    return series;
}

/* What Prolate.screening stands for, at u = 2 r - 1. */
static Pair<double> screening_at(const ExactSeries &excluded, float decay, long double u)
{
    const long double r = (1 + u) / 2, y = 2 * r * r - 1, growth = exp2l(-decay * r * r);
    return {(double)((1 + r * polynomial(excluded.energy, TERMS, y)) * growth),
            (double)((1 + r * r * r * polynomial(excluded.push, TERMS, y)) * growth)};
}

/* Interpolates at the fewest Chebyshev points that leave only rounding halfway between them. */
static Series<float> screening_series(const ExactSeries &excluded, float decay)
{
    for (int terms = Series<float>::STEP;; terms += Series<float>::STEP) {
        ExactSeries series = {};
        long double u[TERMS];
        for (int n = 0; n < terms; n++) {
            u[n] = -cosl(M_PIl * (n + 0.5L) / terms);
            const Pair<double> value = screening_at(excluded, decay, u[n]);
            series.energy[n] = value.energy;
            series.push[n] = value.push;
        }
        interpolate_points(terms, u, series.energy);
        interpolate_points(terms, u, series.push);
        bool holds = true;
        for (int n = 0; n <= terms && holds; n++) {
            const long double between = cosl(M_PIl * n / terms);
            const Pair<double> value = screening_at(excluded, decay, between);
            holds = fabsl(polynomial(series.energy, terms, between) - value.energy) < FLT_EPSILON &&
                    fabsl(polynomial(series.push, terms, between) - value.push) < FLT_EPSILON;
        }
        if (holds || terms == Series<float>::MOST_TERMS)
            return rounded<float>(series);
    }
}

Scales form_set(Prolate *form, const fc_coulomb_params &params)
{
    const ProlateFunction psi = prolate_function(params.bandwidth);
    const ExactSeries excluded = excluded_series(psi);
    form->psi = rounded<double>(with_push(psi.coefficient));
    form->excluded = rounded<double>(excluded);
    form->rounded_excluded = rounded<float>(excluded);
    /* psi falls from exp(-c r^2 / 2) in the middle to exp(-c) at the end. The limit keeps the
     * rounding of a long double from being magnified into a float's digits. */
    form->decay = (float)(-M_LOG2E * fmin(0.6 * params.bandwidth, 16));
    form->screening = screening_series(excluded, form->decay);

    const double band = params.bandwidth / params.cutoff, amplitude = 4 * M_PI / (band * band);
    return {band, amplitude, -1 / ((double)psi.lambda * params.cutoff),
            -amplitude * (double)psi.chi / 2, FC_TERM_BACKGROUND};
}

} // namespace FC_PRECISION
