/* The basis functions, in a form with no angle, no pole and no overflow.
 *
 * At x = (r - center) / scale, with s = |x|, u = x / s and zeta = u_x + i u_y,
 *
 *     f_nl y_lm exp(i m phi) =
 *         harmonic_scale(l, m) radial_scale(l, n) q v^l p_n(xi) q_m(u_z) zeta^m
 *
 * bases/form.cuh defines q, v and xi. p_n is the Gegenbauer polynomial, scaled so that its
 * recurrence has one factor. q_m is d^m P_l / du_z^m, scaled to 1 at the pole.
 *
 * Bases differ only in those three numbers and in that factor, so they share their kernels. */
#pragma once

#include <limits>

#include "core/gravity_params.h"
#include "gpu/gravity/bases/clutton_brock.cuh"
#include "gpu/gravity/bases/hernquist.cuh"

namespace FC_PRECISION
{

/* Calls `use` with the basis of that kind, and returns what that returns. */
template <typename Use>
FC_INLINE constexpr auto with_basis(fc_basis_kind kind, Use use)
{
    static_assert(FC_BASES == 2);
    switch (kind) {
    case FC_BASIS_CLUTTON_BROCK:
        return use(CluttonBrock{});
    default:
        return use(Hernquist{});
    }
}

FC_INLINE constexpr double nu_of(fc_basis_kind kind)
{
    return with_basis(kind, [](auto form) { return decltype(form)::NU; });
}

struct Basis {
    fc_basis_kind kind;
    int nmax, lmax;
    uint64_t kept_l, kept_m;       /* a bit for each that the filters let through */
    real center[3], center_low[3]; /* their sum is the centre, even if one real cannot hold it */
    real scale, inverse_scale;
    double potential_unit; /* G / scale */
};

inline Basis basis_of(const fc_scf_params &params)
{
    Basis basis = {};
    basis.kind = params.basis;
    basis.nmax = params.nmax;
    basis.lmax = params.lmax;
    for (int l = 0; l <= params.lmax; l++)
        for (int m = 0; m <= l; m++)
            if (fc_scf_keeps(&params, l, m)) {
                basis.kept_l |= (uint64_t)1 << l;
                basis.kept_m |= (uint64_t)1 << m;
            }
    for (int axis = 0; axis < 3; axis++) {
        /* Without `volatile`, g++ 12 folds the difference to zero. */
        const volatile real high = (real)params.center[axis];
        basis.center[axis] = high;
        basis.center_low[axis] = (real)(params.center[axis] - high);
    }
    basis.scale = (real)params.scale;
    basis.inverse_scale = (real)(1 / params.scale);
    basis.potential_unit = params.gravity / params.scale;
    return basis;
}

FC_INLINE bool keeps(uint64_t kept, int index)
{
    return kept >> index & 1;
}

/* Counts the harmonics with 0 <= m <= l in order of l, then m. */
FC_INLINE constexpr int harmonic_index(int l, int m)
{
    return l * (l + 1) / 2 + m;
}

struct Place : Radius {
    real u[3]; /* zero at the centre */
    real s, v;
};

/* Where s^2 overflows, q is zero and so is every basis function. */
template <typename Form>
FC_INLINE Place place_in(Form /*form*/, const Basis &basis, const real position[3])
{
    real x[3], s2 = 0;
    for (int axis = 0; axis < 3; axis++) {
        x[axis] =
            (position[axis] - basis.center[axis] - basis.center_low[axis]) * basis.inverse_scale;
        s2 += x[axis] * x[axis];
    }
    const bool in_range = s2 <= std::numeric_limits<real>::max();
    const bool has_direction = in_range && s2 >= std::numeric_limits<real>::min();
    const real inverse_s = rsqrt(has_direction ? s2 : 1);
    const real s = has_direction ? s2 * inverse_s : 0;
    Place place = {Form::radius(s, has_direction ? s2 : 0), {}, s, 0};
    for (int axis = 0; axis < 3; axis++)
        place.u[axis] = has_direction ? x[axis] * inverse_s : 0;
    place.q = in_range ? place.q : 0;
    place.v = s * place.v_over_s;
    return place;
}

/* This branches on the basis. For several particles, call place_in within one with_basis, so that
 * their arithmetic can overlap. */
FC_INLINE Place place_of(const Basis &basis, const real position[3])
{
    return with_basis(basis.kind, [&](auto form) { return place_in(form, basis, position); });
}

/* Kernels take n in runs of a fixed length, called pieces, so they may go a little past nmax. */
constexpr int SPARE_TERMS = 7;

struct Factors {
    /* p_(n+1) = radial[kind][l][n] xi p_n - p_(n-1), from p_0 = 1. */
    real radial[FC_BASES][FC_SCF_MOST_L + 1][FC_SCF_MOST_N + SPARE_TERMS];
    /* By harmonic_index, packed because the constant cache is small. */
    struct {
        /* q_m = u_z q_(m+1) - legendre |zeta|^2 q_(m+2), from q_l = 1. Upward it is unstable. */
        real legendre;
        real slope; /* dq_m / du_z = slope q_(m+1) */
    } angular[harmonic_index(FC_SCF_MOST_L + 1, 0)];
};

static_assert(sizeof(Factors) <= 64 << 10, "constant memory has room for three bases");

FC_INLINE constexpr double gegenbauer_alpha(fc_basis_kind kind, int l)
{
    return nu_of(kind) * (2 * l + 1) + 0.5;
}

constexpr void fill_radial_factors(double alpha, real *radial)
{
    double ratio = 1 / (2 * alpha); /* radial_scale(l, n) / radial_scale(l, n + 1) */
    for (int n = 0; n < FC_SCF_MOST_N + SPARE_TERMS; n++) {
        radial[n] = (real)(2 * (n + alpha) / (n + 1) * ratio);
        ratio = (n + 2) / ((n + 2 * alpha) * ratio);
    }
}

constexpr Factors recurrence_factors()
{
    Factors factors = {};
    for (int l = 0; l <= FC_SCF_MOST_L; l++) {
        for (int kind = 0; kind < FC_BASES; kind++)
            fill_radial_factors(gegenbauer_alpha((fc_basis_kind)kind, l), factors.radial[kind][l]);
        for (int m = 0; m < l; m++) {
            auto &angular = factors.angular[harmonic_index(l, m)];
            angular.slope = (real)((l - m) * (l + m + 1) / (2.0 * (m + 1)));
            angular.legendre = (real)((l - m - 1) * (l + m + 2) / (4.0 * (m + 1) * (m + 2)));
        }
    }
    return factors;
}

FC_INLINE const Factors &factors()
{
#ifdef __CUDA_ARCH__
    static __constant__ const Factors c_factors = recurrence_factors();
#else
    static constexpr Factors c_factors = recurrence_factors();
#endif
    return c_factors;
}

/* Two successive values of a three-term recurrence. */
struct Recurrence {
    real value, previous;
};

/* From p_n to p_(n+1). */
FC_INLINE void radial_step(Recurrence *p, fc_basis_kind kind, int l, int n, real xi)
{
    *p = {factors().radial[kind][l][n] * xi * p->value - p->previous, p->value};
}

/* From q_(m+1) to q_m. */
FC_INLINE void legendre_step(Recurrence *q, int l, int m, const real u[3])
{
    const real zeta2 = u[0] * u[0] + u[1] * u[1];
    *q = {u[2] * q->value -
              factors().angular[harmonic_index(l, m)].legendre * (zeta2 * q->previous),
          q->value};
}

/* a zeta + b */
FC_INLINE complex times_zeta(complex a, const real u[3], complex b = {-0.0F, -0.0F})
{
    return {std::fma(a.x, u[0], std::fma(-a.y, u[1], b.x)),
            std::fma(a.x, u[1], std::fma(a.y, u[0], b.y))};
}

/* ---- Scales. Each product stays below 1e280 at the largest orders. ---- */

/* C_n / p_n */
FC_INLINE double radial_scale(fc_basis_kind kind, int l, int n)
{
    const double alpha = gegenbauer_alpha(kind, l);
    double above = 1, below = 1;
    for (int k = n; k > 0; k -= 2) {
        above *= 2 * alpha + (k == 1 ? 0 : k - 2);
        below *= k;
    }
    return above / below;
}

/* -(-1)^m sqrt((2l + 1) (l + m)! / (l - m)!) / (4^(nu l) 2^m m!) */
FC_INLINE double harmonic_scale(fc_basis_kind kind, int l, int m)
{
    double above = 2 * l + 1, below = -1;
    for (int k = 1; k <= m; k++) {
        above *= (l + k) * (l + 1 - k);
        below *= -2 * k;
    }
    return ldexp(sqrt(above) / below, -(int)(2 * nu_of(kind)) * l);
}

/* The integral of (1 - xi^2)^(alpha - 1/2) C_n^2 over xi. Wallis's product gives that of n = 0. */
FC_INLINE double gegenbauer_norm(double alpha, int n)
{
    const int power = (int)(2 * alpha) - 1;
    double above = power % 2 ? M_PI_2 : 2, below = 1;
    for (int k = power; k > 1; k -= 2) {
        above *= k;
        below *= k + 1;
    }
    above *= alpha / ((n + alpha) * below);
    below = 1;
    for (int k = 0; k < n; k++) {
        above *= 2 * alpha + k;
        below *= k + 1;
    }
    return above / below;
}

/* I_nl, the integral of potential times density. The Laplacian of a function is that function times
 * -((n + alpha)^2 - 1/4) t / (nu s (1 + t))^2, which in xi leaves Gegenbauer's weight. */
FC_INLINE double basis_norm(fc_basis_kind kind, int l, int n)
{
    const double alpha = gegenbauer_alpha(kind, l);
    const double eigenvalue = (n + alpha - 0.5) * (n + alpha + 0.5) / nu_of(kind);
    return -ldexp(eigenvalue * gegenbauer_norm(alpha, n), -(int)(2 * alpha));
}

/* The factor that turns a moment, the sum of mass q v^l p_n q_m zeta^m, into S + i T. */
FC_INLINE double coefficient_scale(fc_basis_kind kind, int l, int m, int n)
{
    return (m == 0 ? 1 : 2) * harmonic_scale(kind, l, m) * radial_scale(kind, l, n) /
           basis_norm(kind, l, n);
}

} // namespace FC_PRECISION
