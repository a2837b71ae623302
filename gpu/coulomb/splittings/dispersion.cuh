/* The Gaussian splitting of -1 / r^6. With x = beta r and b = k / 2 beta, the screened energy is
 * -g_3 / r^6 and its push -6 g_4 / r^8, where g_n = exp(-x^2) sum over m < n of x^2m / m!, and
 *
 *   phi = -(pi^(3/2) beta^3 / 3) exp(-b^2) (1 - 2 b^2 A),   A = 1 - sqrt(pi) b exp(b^2) erfc(b). */
#pragma once

#include "gpu/coulomb/splittings/form.cuh"

namespace FC_PRECISION
{

struct Dispersion {
    using Bare = InverseSixth;
    using Spectral = double; /* 1 - 2 b^2 A cancels to 3 / 2 b^2 */
    static constexpr bool FITS_ENERGY = false;
    double beta2;
};

inline Scales form_set(Dispersion *form, const fc_coulomb_params &params)
{
    const double beta = params.alpha, amplitude = -pow(sqrt(M_PI) * beta, 3) / 3;
    form->beta2 = pow(beta * params.cutoff, 2);
    return {2 * beta, amplitude, pow(beta, 6) / 12, amplitude, FC_TERM_FOURIER};
}

template <typename Number>
FC_INLINE Pair<Number> screened_pair(const Dispersion &form, Number r2)
{
    /* The exponential is 0 long before this limit, which keeps its factor finite. */
    const Number x2 = fmin((Number)form.beta2 * r2, (Number)1e4), half_x4 = x2 * x2 / 2;
    const Number inverse_r2 = fast_reciprocal(r2);
    const Number common = -fast_exp(-x2) * inverse_r2 * (inverse_r2 * inverse_r2);
    const Number sum = 1 + x2 + half_x4;
    return {common * sum, common * (6 * sum + 2 * x2 * half_x4) * inverse_r2};
}

/* 1 - g_n cancels at small x, so up to x = 2 it is the sum over m >= n. */
template <typename Number>
FC_INLINE Pair<Number> excluded_pair(const Dispersion &form, Number r2)
{
    const Number beta2 = (Number)form.beta2, x2 = beta2 * r2;
    if (x2 > 4)
        return plus_scaled(screened_pair(form, r2), (Number)-1, bare_pair(Dispersion::Bare(), r2));
    constexpr int LAST = sizeof(Number) == sizeof(float) ? 20 : 32;
    Number tail = 1; /* from m = 4 on, over its first term */
    FC_UNROLL
    for (int m = LAST; m > 4; m--)
        tail = 1 + tail * x2 * (Number)(1.0 / m);
    const Number common = fast_exp(-x2) * beta2 * beta2 * beta2;
    return {common * (4 + x2 * tail) * (Number)(1.0 / 24), common * beta2 * tail / 4};
}

FC_INLINE double dispersion_tail(double b2)
{
    return 1 - sqrt(M_PI * b2) * erfcx(sqrt(b2));
}

FC_INLINE double wave_shape(const Dispersion & /*form*/, double b2)
{
    return b2 * exp(-b2) * (1 - 2 * b2 * dispersion_tail(b2));
}

/* Past b = 25 too few digits are left, and the asymptotic series takes over. */
FC_INLINE double wave_strain(const Dispersion & /*form*/, double b2)
{
    const double tail = dispersion_tail(b2);
    return b2 > 25 * 25 ? 2 + 2 / b2 : 6 * tail / (1 - 2 * b2 * tail);
}

inline double wave_reach2(const Dispersion & /*form*/, double b2, double e_folds)
{
    return b2 + e_folds;
}

} // namespace FC_PRECISION
