/* The cardinal B-spline. */
#pragma once

#include "gpu/mesh/window.cuh"

namespace FC_PRECISION
{

/* (n - 1) w_j^n = (t + n - j - 1/2) w_{j-1}^{n-1} + (j + 1/2 - t) w_j^{n-1} */
inline Pieces bspline_pieces(const fc_mesh_shape &shape)
{
    Pieces pieces = {{{1}}};
    for (int n = 2; n <= shape.order; n++) {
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

} // namespace FC_PRECISION
