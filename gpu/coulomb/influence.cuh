/* Hockney and Eastwood's optimal influence function, with phi = 4 pi exp(-k^2 / 4 alpha^2) / k^2
 * and sums over the aliases k_m of a mode:
 *
 *   ik: G = D . sum U^2 k_m phi / (|D|^2 (sum U^2)^2), D being k with Nyquist indices as 0
 *   ad: G = sum U^2 k_m^2 phi / (sum U^2  sum U^2 k_m^2)
 *
 * and smooth PME's, G = phi / |b|^2, with b the discrete transform of the window at its knots. */
#pragma once

#include "core/coulomb_params.h"
#include "gpu/mesh/grid.cuh"

namespace FC_PRECISION
{

struct Influence {
    Grid grid;
    Frame frame;
    AliasSum alias_sum;
    double alpha;
    int aliases;
    bool ik, spme;
};

inline Influence influence_of(const Grid &grid, const fc_coulomb_params &params)
{
    return {grid,
            frame_of(grid, params.box),
            window_alias_sum(grid.order),
            params.alpha,
            params.aliases,
            params.shape.diff == FC_DIFF_IK,
            params.spme};
}

/* The aliases of a mode along one axis have the indices first + m size. */
struct AxisAliases {
    int count;
    double first;
    double power[2 * FC_MAX_ALIASES + 2]; /* U^2 */
    double power_sum;                     /* over all aliases, not only these */
};

FC_INLINE AxisAliases axis_aliases(const Influence &influence, const Mode &mode, int axis)
{
    const double size = influence.grid.size[axis];
    const bool nyquist = mode.nyquist[axis];
    const double index = nyquist ? -size / 2 : mode.index[axis];
    AxisAliases aliases = {2 * influence.aliases + 1 + nyquist,
                           index - influence.aliases * size,
                           {},
                           alias_sum_at(influence.alias_sum, index / size)};
    for (int m = 0; m < aliases.count; m++) {
        /* A Nyquist index is +size/2 as much as -size/2; their mean keeps G mirror-symmetric. */
        const double share = nyquist && (m == 0 || m == aliases.count - 1) ? 0.5 : 1;
        aliases.power[m] =
            share * window_power(influence.grid.order, index / size + (m - influence.aliases));
    }
    return aliases;
}

/* The spline's values at its knots are Eulerian numbers over (order - 1)!, and symmetric. */
FC_INLINE double knot_transform(int order, double frequency)
{
    double value[FC_MAX_ORDER] = {1};
    for (int n = 2; n < order; n++)
        for (int j = n - 1; j >= 0; j--)
            value[j] = ((j + 1) * value[j] + (j > 0 ? (n - j) * value[j - 1] : 0)) / n;
    double sum = order == 1;
    for (int j = 0; j < order - 1; j++)
        sum += value[j] * cos(M_PI * frequency * (2 * j - (order - 2)));
    return sum;
}

/* At an odd order b vanishes on a Nyquist index, which then takes its neighbours'. */
FC_INLINE double spme_at(const Influence &influence, const Mode &mode)
{
    const Grid &grid = influence.grid;
    double b = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int n = mode.nyquist[axis] ? grid.size[axis] / 2 - grid.order % 2 : mode.index[axis];
        b *= knot_transform(grid.order, (double)n / grid.size[axis]);
    }
    const double k2 = wave_of(grid, influence.frame, mode).square;
    const double phi =
        k2 > 0 ? 4 * M_PI * exp(-k2 / (4 * influence.alpha * influence.alpha)) / k2 : 0;
    return phi / (b * b * influence.frame.volume);
}

/* G / V */
FC_INLINE double influence_at(const Influence &influence, const Mode &mode)
{
    if (influence.spme)
        return spme_at(influence, mode);
    const double index[3] = {(double)mode.index[0], (double)mode.index[1], (double)mode.index[2]};
    double derivative[3];
    wave_vector(influence.frame, index, derivative);
    const double derivative2 = dot(derivative, derivative);
    const bool any_nyquist = mode.nyquist[0] || mode.nyquist[1] || mode.nyquist[2];
    if (derivative2 == 0 && (influence.ik || !any_nyquist))
        return 0;

    /* Aliases whose Gaussian is below e^-45 of the mode's own are lost in rounding. */
    const double decay = 1 / (4 * influence.alpha * influence.alpha);
    const double negligible_k2 = any_nyquist ? INFINITY : derivative2 + 45 / decay;
    const AxisAliases x = axis_aliases(influence, mode, 0), y = axis_aliases(influence, mode, 1),
                      z = axis_aliases(influence, mode, 2);
    const int *size = influence.grid.size;
    double numerator = 0, power_k2 = 0;
    for (int i = 0; i < x.count; i++)
        for (int j = 0; j < y.count; j++)
            for (int l = 0; l < z.count; l++) {
                const double alias[3] = {x.first + i * size[0], y.first + j * size[1],
                                         z.first + l * size[2]};
                double k[3];
                wave_vector(influence.frame, alias, k);
                const double k2 = dot(k, k), power = x.power[i] * y.power[j] * z.power[l];
                power_k2 += power * k2;
                if (k2 < negligible_k2)
                    numerator +=
                        power * exp(-decay * k2) * (influence.ik ? dot(derivative, k) / k2 : 1);
            }
    const double power_sum = x.power_sum * y.power_sum * z.power_sum;
    const double denominator = power_sum * (influence.ik ? derivative2 * power_sum : power_k2);
    return 4 * M_PI * numerator / (denominator * influence.frame.volume);
}

} // namespace FC_PRECISION
