/* The cardinal B-spline M_P, which is 0 outside (0, P). Node j has the weight M_P(t + P - j - 1/2).
 */
#include "reference/mesh/window.h"

/* (p - 1) M_p(x) = x M_(p-1)(x) + (p - x) M_(p-1)(x - 1) (Essmann et al. 1995, eq. 4.1) */
fc_pieces fc_bspline_pieces(const fc_mesh_shape *shape)
{
    fc_pieces pieces = {{{1}}};
    for (int p = 2; p <= shape->order; p++) {
        const fc_pieces lower = pieces;
        pieces = (fc_pieces){0};
        for (int power = 0; power < p - 1; power++)
            for (int j = 0; j < p - 1; j++) {
                const double share = lower.coefficient[power][j] / (p - 1);
                pieces.coefficient[power][j] += (j + 0.5) * share;
                pieces.coefficient[power + 1][j] -= share;
                pieces.coefficient[power][j + 1] += (p - j - 1.5) * share;
                pieces.coefficient[power + 1][j + 1] += share;
            }
    }
    return pieces;
}
