/* The influence function. With U the window's transform, T that of its gradient, phi that of the
 * smooth part, k_m the aliases of a mode and D its wave vector with Nyquist indices as 0:
 *
 *     optimal ik:  G = D . sum U^2 k_m phi(k_m) / (D^2 (sum U^2)^2)
 *     optimal ad:  G = sum U T . k_m phi(k_m) / (sum U^2  sum T^2)
 *     plain:       G = phi(k) / U^2
 *
 * The first is from Hockney and Eastwood (1988, eq. 8-22); for ad with a B-spline, where T = k_m U,
 * see Ballenegger, Cerda and Holm (2012). Smooth PME has G = phi(k) / |b|^2, with b the discrete
 * transform of the window at its knots: the inverse of the b of Essmann et al. (1995, eq. 4.4), up
 * to a phase. U is a product over the axes, so the aliases of each index of each axis are tabulated
 * once. */
#pragma once

#include "core/vec3.h"
#include "reference/mesh/window.h"
#include "reference/splittings/splitting.h"

typedef struct fc_influence {
    fc_mesh_shape shape;
    fc_window window;
    fc_splitting splitting;
    fc_influence_kind kind;
    int aliases;
    bool truncates_slope_sum;
    double basis[3][3];  /* k = sum_a n_a basis[a] */
    double metric[3][3]; /* k^2 = sum_ab n_a metric[a][b] n_b */
    double length[3];    /* of the cell vectors */
    double longest_wave; /* |k^2 phi| of a mode where G is near its largest; or 0 */
} fc_influence;

/* The aliases n + m size of one index n. T is counted in indices too. */
typedef struct fc_alias_line {
    double derivative; /* n, or 0 if it is a Nyquist index */
    double principal;  /* n */
    double knot_power; /* |b|^2; spme only */
    fc_alias_sums sums;
    double power;     /* the sum of U^2 over all m */
    double moment[3]; /* the sums of U^2, U T and T^2 that make up that of the vector T squared */
    int count;        /* of the aliases whose phi is not negligible: */
    double index[2 * FC_MAX_ALIASES + 2];
    double u2[2 * FC_MAX_ALIASES + 2], ut[2 * FC_MAX_ALIASES + 2];
} fc_alias_line;

fc_influence fc_influence_of(const fc_coulomb_params *params);

/* In a rectangular cell, the sign of no index matters. */
static inline bool fc_influence_is_mirrored(const fc_influence *influence)
{
    const double (*metric)[3] = influence->metric;
    return metric[0][1] == 0 && metric[0][2] == 0 && metric[1][2] == 0;
}

/* `n` lies between -size / 2 and size / 2, and need not be an integer. */
void fc_alias_line_of(const fc_influence *influence, int axis, double n, fc_alias_line *line);

/* The vector U T of an alias, from the U^2 and U T of each axis. */
static inline void fc_alias_gradient(const fc_influence *influence, const double u2[3],
                                     const double ut[3], double gradient[3])
{
    const double along[3] = {ut[0] * u2[1] * u2[2], u2[0] * ut[1] * u2[2], u2[0] * u2[1] * ut[2]};
    fc_combine(along, influence->basis, gradient);
}

/* G, for the mode with one line from each axis. The wave k = 0 is added apart, so G(0) = 0. */
double fc_influence_at(const fc_influence *influence, const fc_alias_line *const lines[3]);
