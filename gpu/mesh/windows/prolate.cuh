/* The prolate function, stretched over the window's nodes. */
#pragma once

#include "gpu/mesh/prolate_function.cuh"
#include "gpu/mesh/window.cuh"

namespace FC_PRECISION
{

/* The pieces pass through its values at as many Gauss points as there are nodes. At each point the
 * values are divided by their sum, or a constant potential would exert a force under ad. */
inline Pieces prolate_pieces(const fc_mesh_shape &shape)
{
    const int order = shape.order;
    const ProlateFunction psi = prolate_function(shape.window_bandwidth);
    long double t[FC_MAX_ORDER], weight[FC_MAX_ORDER][FC_MAX_ORDER];
    for (int n = 0; n < order; n++) {
        t[n] = gauss_point(n, order).t;
        long double sum = 0;
        for (int node = 0; node < order; node++)
            sum += weight[node][n] = prolate_at(psi, (2 * node + 1 - order - 2 * t[n]) / order);
        for (int node = 0; node < order; node++)
            weight[node][n] /= sum;
    }
    Pieces pieces = {};
    for (int node = 0; node < order; node++) {
        interpolate_points(order, t, weight[node]);
        for (int power = 0; power < order; power++)
            pieces.coefficient[node][power] = (double)weight[node][power];
    }
    return pieces;
}

} // namespace FC_PRECISION
