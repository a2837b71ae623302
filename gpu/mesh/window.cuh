/* The window: a B-spline, held as one polynomial for each node that it covers. Kernels know it
 * only through this file, so any window made of polynomial pieces can take its place. */
#pragma once

#include "core/mesh_params.h"
#include "gpu/real.cuh"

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

/* (n - 1) w_j^n = (t + n - j - 1/2) w_{j-1}^{n-1} + (j + 1/2 - t) w_j^{n-1} */
FC_INLINE constexpr Pieces window_pieces(int order)
{
    Pieces pieces = {{{1}}};
    for (int n = 2; n <= order; n++) {
        Pieces next = {};
        for (int j = 0; j < n; j++)
            for (int power = 0; power < n - 1; power++) {
                const double left = j > 0 ? pieces.coefficient[j - 1][power] : 0;
                const double right = pieces.coefficient[j][power];
                next.coefficient[j][power] += ((n - j - 0.5) * left + (j + 0.5) * right) / (n - 1);
                next.coefficient[j][power + 1] += (left - right) / (n - 1);
            }
        pieces = next;
    }
    return pieces;
}

FC_INLINE constexpr real piece_value(const Pieces &pieces, int order, int node, real t)
{
    real value = (real)pieces.coefficient[node][order - 1];
    for (int power = order - 2; power >= 0; power--)
        value = value * t + (real)pieces.coefficient[node][power];
    return value;
}

FC_INLINE constexpr real piece_slope(const Pieces &pieces, int order, int node, real t)
{
    real slope = (real)((order - 1) * pieces.coefficient[node][order - 1]);
    for (int power = order - 2; power >= 1; power--)
        slope = slope * t + (real)(power * pieces.coefficient[node][power]);
    return slope;
}

/* The largest weight: that of a node with the particle on it. */
inline double window_peak(int order)
{
    return piece_value(window_pieces(order), order, order / 2, order % 2 ? 0 : (real)0.5);
}

template <int ORDER>
struct Weights {
    real value[ORDER];
    real slope[ORDER]; /* d/dt */
};

template <int ORDER>
FC_INLINE Weights<ORDER> window_weights(real t)
{
    constexpr Pieces PIECES = window_pieces(ORDER);
    Weights<ORDER> weights = {};
    for (int node = 0; node < ORDER; node++) {
        weights.value[node] = piece_value(PIECES, ORDER, node, t);
        weights.slope[node] = piece_slope(PIECES, ORDER, node, t);
    }
    return weights;
}

/* U^2 at a frequency in cycles per cell, U = sinc(pi f)^order being the window's transform. */
FC_INLINE double window_power(int order, double frequency)
{
    const double sinc = frequency == 0 ? 1 : sin(M_PI * frequency) / (M_PI * frequency);
    double power = 1;
    for (int n = 0; n < order; n++)
        power *= sinc * sinc;
    return power;
}

/* The sum of sinc^n over all aliases is a polynomial S_n in c = cos(pi f), with no negative
 * coefficient: S_2 = 1 and S_{n+1} = c S_n + (1 - c^2) S_n' / n. This is S_{2 order}. */
struct AliasSum {
    double coefficient[2 * FC_MAX_ORDER];
};

inline AliasSum window_alias_sum(int order)
{
    AliasSum sum = {{1}};
    for (int n = 2; n < 2 * order; n++) {
        AliasSum next = {};
        for (int power = 0; power <= n - 2; power++) {
            next.coefficient[power + 1] += sum.coefficient[power] * (n - power) / n;
            if (power > 0)
                next.coefficient[power - 1] += sum.coefficient[power] * power / n;
        }
        sum = next;
    }
    return sum;
}

FC_INLINE double alias_sum_at(const AliasSum &sum, double frequency)
{
    const double c = cos(M_PI * frequency);
    double value = 0;
    for (int power = 2 * FC_MAX_ORDER - 1; power >= 0; power--)
        value = value * c + sum.coefficient[power];
    return value;
}

/* sum_j w_j w_{j+lag}, which is even in t: [lag][power of t^2]. */
inline Pieces window_autocorrelation(int order)
{
    const Pieces pieces = window_pieces(order);
    Pieces result = {};
    for (int lag = 0; lag < order; lag++)
        for (int j = 0; j + lag < order; j++)
            for (int p = 0; p < order; p++)
                for (int q = p % 2; q < order; q += 2)
                    result.coefficient[lag][(p + q) / 2] +=
                        pieces.coefficient[j][p] * pieces.coefficient[j + lag][q];
    return result;
}

} // namespace FC_PRECISION
