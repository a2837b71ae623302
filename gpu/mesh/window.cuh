/* A window is one polynomial for each node that it covers. It is even, and its weights sum to 1.
 * Each kind has a file in windows/ that makes these pieces; all else follows from them here. */
#pragma once

#include "core/mesh_params.h"
#include "gpu/polynomial.cuh"

namespace FC_PRECISION
{

/* For a particle at mesh coordinate u the window starts at node floor(u + window_shift), and its
 * weights are polynomials in t, the fraction of u + window_shift less 1/2. */
FC_INLINE constexpr double window_shift(int order)
{
    return 1 - 0.5 * order;
}

struct Pieces {
    double coefficient[FC_MAX_ORDER][FC_MAX_ORDER]; /* [node][power of t] */
};

struct Window {
    static constexpr int POINTS = 32; /* enough for FC_MAX_ALIASES */
    int order;
    bool is_spline; /* the pieces meet smoothly, so the transform falls as frequency^-order */
    Pieces pieces;
    GaussPoint points[POINTS];
};

Window window_of(const fc_mesh_shape &shape);

/* What spreading and gathering need, as an argument of their launches. It has only the first half
 * of the nodes, since the others mirror them. */
struct WeightTable {
    real coefficient[FC_MAX_ORDER / 2][FC_MAX_ORDER]; /* [node][power of t] */
};

WeightTable weight_table_of(const Window &window);

/* A node gets no more than this times the larger of the summed positive and negative charges. */
double window_peak(const Window &window, int dimensions);

/* sum_j w_j w_{j+lag}, which is even in t: [lag][power of t^2]. */
Pieces window_autocorrelation(const Window &window);

struct Weight {
    real value;
    real slope; /* d/dt */
};

template <int ORDER>
struct Weights {
    real value[ORDER], slope[ORDER];
};

/* A polynomial in t^2, and its derivative by t^2. */
struct EvenPolynomial {
    real value, derivative;
};

/* Of a polynomial with TERMS terms, those of the powers FIRST, FIRST + 2, ..., over t^FIRST.
 * Horner's rule carries the derivative, which needs no coefficients of its own. */
template <int FIRST, int TERMS>
FC_INLINE EvenPolynomial alternate_terms(const real *coefficient, real t2)
{
    if constexpr (FIRST >= TERMS) {
        return {0, 0};
    } else if constexpr (FIRST + 2 >= TERMS) {
        return {coefficient[FIRST], 0};
    } else {
        const EvenPolynomial rest = alternate_terms<FIRST + 2, TERMS>(coefficient, t2);
        return {rest.value * t2 + coefficient[FIRST],
                FIRST + 4 >= TERMS ? rest.value : rest.derivative * t2 + rest.value};
    }
}

/* The middle node of an odd order, whose weight is even in t. */
template <int ORDER>
FC_INLINE Weight middle_weight(const WeightTable &table, real t)
{
    const EvenPolynomial even =
        alternate_terms<0, ORDER>(table.coefficient[(ORDER - 1) / 2], t * t);
    return {even.value, 2 * t * even.derivative};
}

struct MirroredWeights {
    Weight own, mirror;
};

/* A node and its mirror image have the weights E + t O and E - t O, with E and O even in t. */
template <int ORDER>
FC_INLINE MirroredWeights mirrored_weights(const WeightTable &table, int node, real t)
{
    const real t2 = t * t;
    const EvenPolynomial even = alternate_terms<0, ORDER>(table.coefficient[node], t2);
    const EvenPolynomial odd = alternate_terms<1, ORDER>(table.coefficient[node], t2);
    const real odd_slope = 2 * t2 * odd.derivative + odd.value;
    return {{even.value + t * odd.value, 2 * t * even.derivative + odd_slope},
            {even.value - t * odd.value, 2 * t * even.derivative - odd_slope}};
}

template <int ORDER>
FC_INLINE Weights<ORDER> window_weights(const WeightTable &table, real t)
{
    Weights<ORDER> weights = {};
    const auto set = [&](int node, Weight weight) {
        weights.value[node] = weight.value;
        weights.slope[node] = weight.slope;
    };
    FC_UNROLL
    for (int node = 0; 2 * node + 1 < ORDER; node++) {
        const auto [own, mirror] = mirrored_weights<ORDER>(table, node, t);
        set(node, own);
        set(ORDER - 1 - node, mirror);
    }
    if constexpr (ORDER % 2)
        set(ORDER / 2, middle_weight<ORDER>(table, t));
    return weights;
}

/* What one particle gives the wave of f cycles per cell. With node j at x_j from the particle, they
 * are F = sum w_j exp(2 pi i f x_j) and H = sum w_j' exp(2 pi i f x_j) / (2 pi i). */
struct Response {
    double2 value, slope;
};

FC_INLINE Response window_response(const Window &window, double frequency, double t)
{
    Response sum = {};
    for (int node = 0; node < window.order; node++) {
        double weight = 0, slope = 0, sine = 0, cosine = 0;
        for (int power = window.order - 1; power >= 0; power--) {
            slope = slope * t + weight;
            weight = weight * t + window.pieces.coefficient[node][power];
        }
        sincospi(frequency * (2 * node + 1 - window.order - 2 * t), &sine, &cosine);
        slope /= 2 * M_PI;
        sum.value = {sum.value.x + weight * cosine, sum.value.y + weight * sine};
        sum.slope = {sum.slope.x + slope * sine, sum.slope.y - slope * cosine};
    }
    return sum;
}

FC_INLINE double real_product(double2 a, double2 b)
{
    return a.x * b.x + a.y * b.y;
}

/* U and T, the means of F and H over t. Where the pieces meet, T = f U. */
struct WindowTransform {
    double value, slope;
};

FC_INLINE WindowTransform window_transform(const Window &window, double frequency)
{
    if (frequency == rint(frequency)) /* exactly so, since the weights sum to 1 */
        return {frequency == 0 ? 1.0 : 0.0, 0};
    WindowTransform mean = {};
    for (const GaussPoint &point : window.points) {
        const Response response = window_response(window, frequency, point.t);
        mean.value += point.weight * response.value.x;
        mean.slope += point.weight * response.slope.x;
    }
    return mean;
}

/* Over all aliases of a frequency: the sum of U^2, and the mean and the variance of T / U under
 * that weight. By Parseval's theorem they are means over t. */
struct AliasSums {
    double power, mean, variance;
};

FC_INLINE AliasSums window_alias_sums(const Window &window, double frequency)
{
    AliasSums sums = {};
    for (const GaussPoint &point : window.points) {
        const auto [value, slope] = window_response(window, frequency, point.t);
        sums.power += point.weight * real_product(value, value);
        sums.mean += point.weight * real_product(value, slope);
    }
    sums.mean /= sums.power;
    for (const GaussPoint &point : window.points) {
        const auto [value, slope] = window_response(window, frequency, point.t);
        const double2 deviation = {slope.x - sums.mean * value.x, slope.y - sums.mean * value.y};
        sums.variance += point.weight * real_product(deviation, deviation) / sums.power;
    }
    return sums;
}

} // namespace FC_PRECISION
