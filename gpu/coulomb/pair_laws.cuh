/* How two unit charges interact in the real-space part. Lengths are in cutoffs. */
#pragma once

#include <cfloat>

#include "gpu/polynomial.cuh"

namespace FC_PRECISION
{

/* The force on the first is `push` times the vector from the second to the first. */
template <typename Number>
struct alignas(2 * sizeof(Number)) Pair {
    Number energy, push;
};

template <typename Number>
FC_INLINE Pair<Number> plus_scaled(Pair<Number> pair, Number scale, Pair<Number> other)
{
    return {pair.energy + scale * other.energy, pair.push + scale * other.push};
}

/* The laws that a splitting may cut in two. Not far below COINCIDENT_R2, the push overflows. */
struct InverseDistance {
    static constexpr int POWER = 1;
    static constexpr double COINCIDENT_R2 = FC_SINGLE_BUILD ? 1e-24 : 1e-200;
};

struct InverseSixth {
    static constexpr int POWER = 6;
    static constexpr double COINCIDENT_R2 = FC_SINGLE_BUILD ? 1e-8 : 1e-72;
};

/* 1 / r */
template <typename Number>
FC_INLINE Pair<Number> bare_pair(InverseDistance /*law*/, Number r2)
{
    const Number inverse_r = fast_rsqrt(r2);
    return {inverse_r, inverse_r * inverse_r * inverse_r};
}

/* -1 / r^6 */
template <typename Number>
FC_INLINE Pair<Number> bare_pair(InverseSixth /*law*/, Number r2)
{
    const Number inverse_r2 = fast_reciprocal(r2), energy = -inverse_r2 * inverse_r2 * inverse_r2;
    return {energy, 6 * energy * inverse_r2};
}

/* push = 1 / r^3 - P(r^2) / Q(r^2) and energy = 1 / r - E(r^2) / Q(r^2), for any splitting of 1 /
 * r. It is fitted in single precision only. */
struct FittedLaw {
    using Bare = InverseDistance;
    static constexpr int P_TERMS = 5, Q_TERMS = 6, E_TERMS = 9;
    float p[P_TERMS], q[Q_TERMS], e[E_TERMS]; /* q[0] is 1 */
};

FC_INLINE Pair<float> screened_pair(const FittedLaw &law, float r2)
{
    const float inverse_r = fast_rsqrt(r2);
    const float per_q = fast_reciprocal(polynomial(law.q + 1, FittedLaw::Q_TERMS - 1, r2) * r2 + 1);
    return {inverse_r - polynomial(law.e, FittedLaw::E_TERMS, r2) * per_q,
            inverse_r * inverse_r * inverse_r - polynomial(law.p, FittedLaw::P_TERMS, r2) * per_q};
}

/* Fits the law up to r = 1, the energy only if the splitting's form asks for it. Returns whether
 * the force then errs by under FIT_LIMIT / r^2 and that energy by under FIT_LIMIT / r, which is
 * about what evaluating it in floats costs. */
constexpr double FIT_LIMIT = 4 * FLT_EPSILON;
bool fit_law(const struct Splitting &splitting, FittedLaw *law);

/* The fitted law is a launch argument, since constant memory spares the hot loop register reads.
 * LawChoice is in device memory, so a graph captured with a stale fit can use the closed form. */
struct LawChoice {
    real screening;  /* alpha times the cutoff, which decides the fit */
    int fitted_from; /* the fewest charges that the fitted law serves */
};

} // namespace FC_PRECISION
