/* The prolate splitting of 1 / r (Liang, Lu, Barnett, Greengard and Jiang, arXiv 2505.09727). The
 * smooth part is S / r, where S rises as the integral of psi from 0 at r = 0 to 1 at the cutoff.
 * Below the band K = c / cutoff, phi = 4 pi psi(k / K) / k^2, and the waves beyond are dropped. */
#pragma once

#include "gpu/coulomb/splittings/form.cuh"
#include "gpu/mesh/prolate_function.cuh"

namespace FC_PRECISION
{

/* Two polynomials, with as many terms as the bandwidth needs. They are summed STEP at a time. */
template <typename Number>
struct Series {
    static constexpr int STEP = 4, MOST_TERMS = sizeof(Number) == 4 ? 32 : ProlateFunction::TERMS;
    struct alignas(16) Step {
        Pair<Number> term[STEP];
    } step[MOST_TERMS / STEP];
    int steps;
};

template <typename Number>
FC_INLINE Pair<Number> series_at(const Series<Number> &series, Number x)
{
    Pair<Number> sum = {};
    int left = series.steps;
    FC_NO_UNROLL
    do {
        const auto step = series.step[--left];
        for (int n = Series<Number>::STEP - 1; n >= 0; n--)
            sum = plus_scaled(step.term[n], x, sum);
    } while (left > 0);
    return sum;
}

struct Prolate {
    using Bare = InverseDistance;
    using Spectral = double; /* a float would move waves across the band's edge */
    static constexpr bool FITS_ENERGY = true;
    /* In y = 2 x^2 - 1. A pair is a function f and -f' / x. */
    Series<double> psi, excluded;
    Series<float> rounded_excluded;
    /* The screened pair over the bare one and over 2^(decay r^2), in 2 r - 1. Unlike the difference
     * of the bare and the smooth part, it keeps a float's digits where the screening is strong. */
    Series<float> screening;
    float decay;
};

Scales form_set(Prolate *form, const fc_coulomb_params &params);

FC_INLINE Pair<double> screened_pair(const Prolate &form, double r2)
{
    return plus_scaled(series_at(form.excluded, 2 * r2 - 1), 1.0, bare_pair(Prolate::Bare(), r2));
}

FC_INLINE Pair<float> screened_pair(const Prolate &form, float r2)
{
    const float inverse_r = fast_rsqrt(r2), common = fast_exp2(form.decay * r2) * inverse_r;
    const Pair<float> share = series_at(form.screening, 2 * r2 * inverse_r - 1);
    return {share.energy * common, share.push * common * (inverse_r * inverse_r)};
}

FC_INLINE Pair<double> excluded_pair(const Prolate &form, double r2)
{
    return r2 < FC_CUTOFF_SHRINK ? series_at(form.excluded, 2 * r2 - 1)
                                 : plus_scaled({}, -1.0, bare_pair(Prolate::Bare(), r2));
}

FC_INLINE Pair<float> excluded_pair(const Prolate &form, float r2)
{
    return r2 < 1 ? series_at(form.rounded_excluded, 2 * r2 - 1)
                  : plus_scaled({}, -1.0F, bare_pair(Prolate::Bare(), r2));
}

/* At the widest bands psi ends in rounding noise, which may be 0 or less. Such waves are dropped.
 */
FC_INLINE double wave_shape(const Prolate &form, double k2)
{
    return k2 < FC_CUTOFF_SHRINK ? fmax(series_at(form.psi, 2 * k2 - 1).energy, 0.0) : 0;
}

FC_INLINE double wave_strain(const Prolate &form, double k2)
{
    if (!(k2 < FC_CUTOFF_SHRINK))
        return 0;
    const auto [psi, fall] = series_at(form.psi, 2 * k2 - 1);
    return psi > 0 ? 2 / k2 + fall / psi : 0;
}

inline double wave_reach2(const Prolate & /*form*/, double /*k2*/, double /*e_folds*/)
{
    return 1;
}

} // namespace FC_PRECISION
