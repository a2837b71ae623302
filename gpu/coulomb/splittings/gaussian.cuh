/* Ewald's splitting of 1 / r: erfc(alpha r) / r, and phi = 4 pi exp(-k^2 / 4 alpha^2) / k^2. */
#pragma once

#include "gpu/coulomb/splittings/form.cuh"

namespace FC_PRECISION
{

struct Gaussian {
    using Bare = InverseDistance;
    using Spectral = real;
    static constexpr bool FITS_ENERGY = false;
    double alpha;
};

inline Scales form_set(Gaussian *form, const fc_coulomb_params &params)
{
    const double alpha = params.alpha, amplitude = M_PI / (alpha * alpha);
    form->alpha = alpha * params.cutoff;
    return {2 * alpha, amplitude, -alpha / sqrt(M_PI), -amplitude, FC_TERM_BACKGROUND};
}

FC_INLINE Pair<double> screened_pair(const Gaussian &form, double r2)
{
    const double inverse_r = rsqrt(r2), x = form.alpha * r2 * inverse_r;
    const double energy = erfc(x) * inverse_r;
    return {energy, (energy + M_2_SQRTPI * form.alpha * exp(-x * x)) * inverse_r * inverse_r};
}

/* exp(x^2) erfc(x) as a polynomial in t = 1 / (1 + ERFC_STRETCH x). A minimax fit, good to 6e-8
 * relative up to x = 3; beyond, its error in erfc stays under 2e-12. */
constexpr float ERFC_STRETCH = 0.475F;

FC_INLINE float scaled_erfc(float t)
{
    constexpr float COEFFICIENT[] = {0.269557622F, 0.248071863F,  0.344420269F, -0.131952992F,
                                     0.608846148F, -0.432761804F, 0.0938189182F};
    return polynomial(COEFFICIENT, 7, t) * t;
}

/* In single precision, erfc and its derivative share one exponential. */
FC_INLINE Pair<float> screened_pair(const Gaussian &form, float r2)
{
    const float alpha = (float)form.alpha, inverse_r = fast_rsqrt(r2);
    const float gaussian = fast_exp2(-(float)M_LOG2E * alpha * alpha * r2);
    const float t = fast_reciprocal(1 + ERFC_STRETCH * alpha * (r2 * inverse_r));
    const float energy = scaled_erfc(t) * inverse_r;
    return {gaussian * energy,
            gaussian * (energy + (float)M_2_SQRTPI * alpha) * (inverse_r * inverse_r)};
}

/* -erf(alpha r) / r. Near r = 0 the closed form cancels, so there it is the series in x = alpha r,
 * converged at x = 1/2. */
FC_INLINE Pair<double> excluded_pair(const Gaussian &form, double r2)
{
    const double alpha = form.alpha, x2 = alpha * alpha * r2;
    if (x2 > 0.25) {
        const double r = sqrt(r2), energy = -erf(alpha * r) / r;
        return {energy, (energy + M_2_SQRTPI * alpha * exp(-x2)) / r2};
    }
    double energy = 0, push = 0, power = 1; /* (-x^2)^n / n! */
    FC_UNROLL
    for (int n = 0; n < 13; n++) {
        energy += power * (1.0 / (2 * n + 1));
        push += power * (2.0 / (2 * n + 3));
        power *= x2 * (-1.0 / (n + 1));
    }
    return {-M_2_SQRTPI * alpha * energy, -M_2_SQRTPI * alpha * alpha * alpha * push};
}

/* In single precision the series serves up to x = 1. From there on erf is most of 1, so that
 * erfc - 1 loses little. */
FC_INLINE Pair<float> excluded_pair(const Gaussian &form, float r2)
{
    const float alpha = (float)form.alpha, x2 = alpha * alpha * r2;
    if (x2 > 1)
        return plus_scaled(screened_pair(form, r2), -1.0F, bare_pair(Gaussian::Bare(), r2));
    constexpr int LAST = 10;
    double coefficient = 1; /* (-1)^n / n! */
    FC_UNROLL
    for (int n = 1; n <= LAST; n++)
        coefficient /= -n;
    float energy = 0, push = 0;
    FC_UNROLL
    for (int n = LAST; n >= 0; coefficient *= -n, n--) {
        energy = energy * x2 + (float)(-M_2_SQRTPI * coefficient / (2 * n + 1));
        push = push * x2 + (float)(-M_2_SQRTPI * coefficient * 2 / (2 * n + 3));
    }
    return {alpha * energy, alpha * alpha * alpha * push};
}

template <typename Number>
FC_INLINE Number wave_shape(const Gaussian & /*form*/, Number k2)
{
    return fast_exp(-k2);
}

FC_INLINE double wave_strain(const Gaussian & /*form*/, double k2)
{
    return 2 / k2 + 2;
}

inline double wave_reach2(const Gaussian & /*form*/, double k2, double e_folds)
{
    return k2 + e_folds;
}

} // namespace FC_PRECISION
