/* The window that assigns a particle to the nodes along one axis: a polynomial for each node.
 *
 * A particle at u, counted in nodes, covers `order` nodes from floor(u - order / 2 + 1). Its offset
 * is the fraction that this floor drops, and t is that offset less 1/2. Node j then lies at
 * x_j = j - (order - 1) / 2 - t from the particle. Frequencies f are in cycles per node. */
#pragma once

#include "core/mesh_params.h"
#include "reference/parallel.h"
#include "reference/quadrature.h"

/* [power of t][node], and 0 past the order. */
typedef struct fc_pieces {
    double coefficient[FC_MAX_ORDER][FC_LANES];
} fc_pieces;

fc_pieces fc_bspline_pieces(const fc_mesh_shape *shape);
fc_pieces fc_prolate_pieces(const fc_mesh_shape *shape);

typedef struct fc_window {
    int order;
    fc_pieces pieces;
    fc_node rule[FC_PANEL_NODES]; /* for means over t */
} fc_window;

fc_window fc_window_of(const fc_mesh_shape *shape);

/* The weight of each node, and its derivative by u. */
void fc_window_weights(const fc_window *window, double offset, double weight[FC_LANES],
                       double slope[FC_LANES]);

/* U and T: the means over t of F = sum w_j exp(2 pi i f x_j), and of H, the same sum of the slopes
 * over 2 pi i. T = f U if the pieces meet, as a B-spline's do. */
typedef struct fc_window_wave {
    double u, t;
} fc_window_wave;

fc_window_wave fc_window_transform(const fc_window *window, double frequency);

/* Sums over f + m for all m but 0. Each is exact, and keeps its digits however small it is. */
typedef struct fc_alias_sums {
    fc_window_wave own; /* at m = 0 */
    double uu, ut, tt;
    double ripple; /* up to its sign, the sum of U_m U_(m+1), with m = 0 too */
} fc_alias_sums;

/* For |f| <= 1/2. */
fc_alias_sums fc_window_aliases(const fc_window *window, double frequency);
