/* Summing the series for the potential and its gradient at one place.
 *
 * For each (l, m) the sum over n gives two complex amplitudes: one for the potential and one for
 * its radial slope. The sum over m is then Horner's rule in zeta, which runs downward like the
 * Legendre recurrence. */
#pragma once

#include "gpu/gravity/basis.cuh"
#include "gpu/gravity/rows.cuh"

namespace FC_PRECISION
{

/* The complex factors of p_n q_m zeta^m in the potential and in its radial slope, or their sums
 * over n. The real parts come first because m = 0 needs no others. */
struct alignas(16) Term {
    real value_x, slope_x, value_y, slope_y;
};

FC_INLINE Term scaled_term(const Term &term, real p)
{
    return {p * term.value_x, p * term.slope_x, p * term.value_y, p * term.slope_y};
}

FC_INLINE void add_term(Term *sum, const Term &term, real p)
{
    sum->value_x += p * term.value_x;
    sum->slope_x += p * term.slope_x;
    sum->value_y += p * term.value_y;
    sum->slope_y += p * term.slope_y;
}

/* The term of degree n, from one harmonic's S and T for n = 0 to nmax.
 *
 * The slope of q^(2l+1) C_n is q^(2l+1) decay ((1 - xi) C_n' / nu - (2l + 1) C_n), and that is a
 * series in C:
 *
 *     (1 - xi) C_n' = -n C_n + 2 sum over k < n of (-1)^(n-1-k) (k + alpha) C_k */
FC_INLINE Term term_of(const Basis &basis, const double (*coefficients)[2], int l, int m, int n)
{
    const double unit =
        basis.potential_unit * harmonic_scale(basis.kind, l, m) * radial_scale(basis.kind, l, n);
    const double alpha = gegenbauer_alpha(basis.kind, l), nu = nu_of(basis.kind);
    double value[2], slope[2];
    for (int part = 0; part < 2; part++) {
        double alternating = 0;
        for (int higher = basis.nmax; higher > n; higher--)
            alternating = coefficients[higher][part] - alternating;
        value[part] = unit * coefficients[n][part];
        slope[part] = (unit * 2 * (n + alpha) * alternating - n * value[part]) / nu -
                      (2 * l + 1) * value[part];
    }
    return {(real)value[0], (real)slope[0], (real)-value[1], (real)-slope[1]};
}

/* The sums over m so far, and the derivatives of the first by u_z and by zeta. */
struct Horner {
    Recurrence legendre;
    complex value, slope, by_z, by_zeta;
};

/* The top harmonic, m = l. */
FC_INLINE Horner horner_start(const Term &sum)
{
    return {{1, 0}, {sum.value_x, sum.value_y}, {sum.slope_x, sum.slope_y}, {}, {}};
}

/* sum zeta + q (x + i y). Turning comes first, since it need not wait for x and y. */
FC_INLINE complex horner_next(complex sum, const real u[3], real q, real x, real y)
{
    const complex turned = times_zeta(sum, u);
    return {std::fma(q, x, turned.x), std::fma(q, y, turned.y)};
}

FC_INLINE void horner_step(Horner *horner, const real u[3], int l, int m, const Term &sum)
{
    const real t = factors().angular[harmonic_index(l, m)].slope * horner->legendre.value;
    legendre_step(&horner->legendre, l, m, u);
    const real q = horner->legendre.value;
    horner->by_zeta = times_zeta(horner->by_zeta, u, horner->value);
    horner->by_z = horner_next(horner->by_z, u, t, sum.value_x, sum.value_y);
    horner->value = horner_next(horner->value, u, q, sum.value_x, sum.value_y);
    horner->slope = horner_next(horner->slope, u, q, sum.slope_x, sum.slope_y);
}

/* horner_step for m = l - 1, where q_m = u_z, without the products by ones and zeros. */
FC_INLINE void horner_first_step(Horner *horner, const real u[3], const Term &sum)
{
    const real q = u[2];
    horner->legendre = {q, 1};
    horner->by_zeta = horner->value;
    horner->by_z = {sum.value_x, sum.value_y};
    horner->value = horner_next(horner->value, u, q, sum.value_x, sum.value_y);
    horner->slope = horner_next(horner->slope, u, q, sum.slope_x, sum.slope_y);
}

/* The sums over l so far. */
struct Series {
    Place place;
    real weight; /* of this l: q for l = 0, else q v^l / s, which is finite at s = 0 */
    real potential, radial;
    real by_u[3];
};

FC_INLINE Series series_start(const Place &place)
{
    return {place, place.q, 0, 0, {}};
}

/* The recurrence in n is linear, so the weight may enter as its p_0 or multiply the finished sums.
 * The second saves the products of the n = 0 terms, but unweighted sums can overflow a float. */
constexpr bool WEIGHS_FIRST = FC_SINGLE_BUILD;

FC_INLINE Recurrence series_radial(const Series &series)
{
    return {WEIGHS_FIRST ? series.weight : 1, 0};
}

FC_INLINE void series_add(Series *series, int l, const Horner &horner)
{
    const real weight = WEIGHS_FIRST ? 1 : series->weight;
    const real lever = l == 0 ? weight : weight * series->place.s;
    series->potential += lever * horner.value.x;
    series->radial +=
        lever * series->place.decay * horner.slope.x + (real)l * weight * horner.value.x;
    series->by_u[0] += weight * horner.by_zeta.x;
    series->by_u[1] -= weight * horner.by_zeta.y;
    series->by_u[2] += weight * horner.by_z.x;
}

/* Advances the weight from l to l + 1. It is needed for an l that is filtered out, too. */
FC_INLINE void series_advance(Series *series, int l)
{
    const Place &place = series->place;
    series->weight *= l == 0 ? place.v_over_s : place.v;
}

/* u is a unit vector, so only the part of by_u perpendicular to it enters the gradient. At the
 * centre u is zero, which leaves the uniform acceleration of the l = 1 terms. */
FC_INLINE Field series_field(const Basis &basis, const Series &series)
{
    const real *u = series.place.u, *by_u = series.by_u;
    const real along = series.radial - (u[0] * by_u[0] + u[1] * by_u[1] + u[2] * by_u[2]);
    Field field = {series.potential, {}};
    for (int axis = 0; axis < 3; axis++)
        field.acceleration[axis] = -basis.inverse_scale * (by_u[axis] + along * u[axis]);
    return field;
}

/* The whole warp calls this. */
__device__ __forceinline__ void put_series(const Rows &rows, int64_t row, real mass,
                                           const Basis &basis, const Series &series)
{
    const real *u = series.place.u, r = basis.scale * series.place.s;
    put_row(rows, row, mass, series_field(basis, series), {r * u[0], r * u[1], r * u[2]});
}

/* The table of terms is [l][piece][m, descending][n], with a row for each m. A piece is as many
 * successive n > 0 as a kernel keeps in registers. After those a row holds the term from which its
 * sum starts: n = 0 in the first piece, and zero in the others. Unused places hold zeros. */
struct Terms {
    Term *d_table;
    int pieces, piece_length;
    int pitch; /* from one row to the next */
};

/* The fewest equal pieces, with their length rounded up to a multiple of `step`. */
inline Terms terms_in_pieces(int nmax, int longest, int step = 1)
{
    const int count = nmax > 0 ? nmax : 1, pieces = divide_up(count, longest);
    const int length = round_up(divide_up(count, pieces), step);
    return {nullptr, pieces, length, length + 1};
}

/* Where the (l + 1) * pitch terms of a piece start. */
FC_INLINE int piece_start(const Terms &terms, int l, int piece)
{
    return (harmonic_index(l, 0) * terms.pieces + piece * (l + 1)) * terms.pitch;
}

/* The terms to allocate. Kernels may load three rows past the last, and ignore them. */
inline int table_size(const Terms &terms, int lmax)
{
    return piece_start(terms, lmax + 1, 0) + 3 * terms.pitch;
}

FC_INLINE int term_index(const Terms &terms, int l, int m, int n)
{
    const int piece = n == 0 ? 0 : (n - 1) / terms.piece_length;
    const int within = n == 0 ? terms.piece_length : (n - 1) % terms.piece_length;
    return piece_start(terms, l, piece) + (l - m) * terms.pitch + within;
}

/* The whole series, one term after another. The table must have one piece. */
FC_INLINE Series sum_series(const Basis &basis, const Terms &terms, const Place &place)
{
    Series series = series_start(place);
    const Term *row = terms.d_table;
    for (int l = 0; l <= basis.lmax; series_advance(&series, l++)) {
        Horner horner = {};
        for (int m = l; m >= 0; m--, row += terms.pitch) {
            Recurrence p = series_radial(series);
            Term sum = scaled_term(row[terms.piece_length], p.value);
            for (int n = 0; n < basis.nmax; n++) {
                radial_step(&p, basis.kind, l, n, place.xi);
                add_term(&sum, row[n], p.value);
            }
            if (m == l)
                horner = horner_start(sum);
            else if (m == l - 1)
                horner_first_step(&horner, place.u, sum);
            else
                horner_step(&horner, place.u, l, m, sum);
        }
        series_add(&series, l, horner);
    }
    return series;
}

} // namespace FC_PRECISION
