/* How two unit charges interact in the real-space part. */
#pragma once

#include <cfloat>

#include "gpu/real.cuh"

namespace FC_PRECISION
{

/* The force on the first is `push` times the vector from the second to the first. */
template <typename Number>
struct Pair {
    Number energy, push;
};

/* erfc(alpha r) / r */
FC_INLINE Pair<double> screened_pair(double alpha, double r2)
{
    const double inverse_r = rsqrt(r2), x = alpha * r2 * inverse_r;
    const double energy = erfc(x) * inverse_r;
    return {energy, (energy + M_2_SQRTPI * alpha * exp(-x * x)) * inverse_r * inverse_r};
}

/* exp(x^2) erfc(x) as a polynomial in t = 1 / (1 + ERFC_STRETCH x). A minimax fit, good to 6e-8
 * relative up to x = 3; beyond, its error in erfc stays under 2e-12. */
constexpr float ERFC_STRETCH = 0.475F;

FC_INLINE float scaled_erfc(float t)
{
    constexpr float COEFFICIENT[] = {0.269557622F, 0.248071863F,  0.344420269F, -0.131952992F,
                                     0.608846148F, -0.432761804F, 0.0938189182F};
    float sum = COEFFICIENT[6];
    for (int n = 5; n >= 0; n--)
        sum = sum * t + COEFFICIENT[n];
    return sum * t;
}

/* The same in single precision, where erfc and its derivative share one exponential. */
__device__ __forceinline__ Pair<float> screened_pair(float alpha, float r2)
{
    const float inverse_r = fast_rsqrt(r2);
    const float gaussian = fast_exp2(-(float)M_LOG2E * alpha * alpha * r2);
    const float t = fast_reciprocal(1 + ERFC_STRETCH * alpha * (r2 * inverse_r));
    const float energy = scaled_erfc(t) * inverse_r;
    return {gaussian * energy,
            gaussian * (energy + (float)M_2_SQRTPI * alpha) * (inverse_r * inverse_r)};
}

/* -erf(alpha r) / r, which cancels what the reciprocal part gives an excluded pair. Near r = 0 the
 * closed form cancels, so there it is the series in x = alpha r, converged at x = 1/2. */
FC_INLINE Pair<double> excluded_pair(double alpha, double r2)
{
    const double x2 = alpha * alpha * r2;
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

/* The same in single precision, where the series serves up to x = 1. From there on erf is most of
 * 1, so that erfc - 1 loses little. */
__device__ __forceinline__ Pair<float> excluded_pair(float alpha, float r2)
{
    const float x2 = alpha * alpha * r2;
    if (x2 > 1) {
        const Pair<float> screened = screened_pair(alpha, r2);
        const float inverse_r = fast_rsqrt(r2);
        return {screened.energy - inverse_r, screened.push - inverse_r * inverse_r * inverse_r};
    }
    constexpr int LAST = 10;
    double coefficient = 1; /* (-1)^n / n! */
#pragma unroll
    for (int n = 1; n <= LAST; n++)
        coefficient /= -n;
    float energy = 0, push = 0;
#pragma unroll
    for (int n = LAST; n >= 0; coefficient *= -n, n--) {
        energy = energy * x2 + (float)(-M_2_SQRTPI * coefficient / (2 * n + 1));
        push = push * x2 + (float)(-M_2_SQRTPI * coefficient * 2 / (2 * n + 3));
    }
    return {alpha * energy, alpha * alpha * alpha * push};
}

/* The pair kernel knows a law only through pair_of, with lengths in cutoffs. */
struct ScreenedLaw {
    real alpha;
};

__device__ __forceinline__ Pair<real> pair_of(const ScreenedLaw &law, real r2)
{
    return screened_pair(law.alpha, r2);
}

/* push = 1 / r^3 - P(r^2) / Q(r^2), for any splitting whose long-range part is smooth. It has no
 * energy, and is fitted in single precision only. */
struct FittedLaw {
    static constexpr int P_TERMS = 5, Q_TERMS = 6;
    float p[P_TERMS], q[Q_TERMS]; /* q[0] is 1 */
};

template <int TERMS, typename Number>
FC_INLINE Number polynomial(const float *coefficient, Number x)
{
    Number sum = coefficient[TERMS - 1];
    for (int n = TERMS - 2; n >= 0; n--)
        sum = sum * x + coefficient[n];
    return sum;
}

__device__ __forceinline__ Pair<float> pair_of(const FittedLaw &law, float r2)
{
    const float inverse_r = fast_rsqrt(r2);
    const float p = polynomial<FittedLaw::P_TERMS>(law.p, r2);
    const float q = polynomial<FittedLaw::Q_TERMS - 1>(law.q + 1, r2) * r2 + 1;
    return {0, inverse_r * inverse_r * inverse_r - p * fast_reciprocal(q)};
}

/* The push that the reciprocal part gives a pair, in a splitting with one parameter. */
using SmoothPush = double (*)(double shape, double r2);

/* Fits P / Q to it up to r = 1. Returns whether the force then errs by under FIT_LIMIT / r^2, which
 * is about what evaluating it in floats costs. */
constexpr double FIT_LIMIT = 4 * FLT_EPSILON;
bool fit_law(SmoothPush smooth_push, double shape, FittedLaw *law);

inline double gaussian_smooth_push(double alpha, double r2)
{
    return -excluded_pair(alpha, r2).push;
}

/* The fitted law is a launch argument, since constant memory spares the hot loop register reads.
 * LawChoice is in device memory, so a graph captured with a stale fit can use the closed form. */
struct LawChoice {
    ScreenedLaw screened;
    int fitted_from; /* the fewest charges that the fitted law serves */
};

} // namespace FC_PRECISION
