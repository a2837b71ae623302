/* Hockney and Eastwood's optimal influence function, with phi = 4 pi exp(-k^2 / 4 alpha^2) / k^2
 * and sums over the aliases k_m of a mode:
 *
 *   ik: G = D . sum U^2 k_m phi / (|D|^2 (sum U^2)^2), D being k with Nyquist indices as 0
 *   ad: G = sum U^2 k_m^2 phi / (sum U^2  sum U^2 k_m^2)
 *
 * and smooth PME's, G = phi / |b|^2, with b the discrete transform of the window at its knots. */
#pragma once

#include "core/coulomb_params.h"
#include "gpu/context.cuh"
#include "gpu/mesh/grid.cuh"

namespace FC_PRECISION
{

/* What does not depend on the box, for the indices of each axis in turn. */
struct AxisTables {
    struct Moments *d_moments;
    struct Alias *d_aliases; /* [alias, nearest first][index] */
    int indices;
};

struct Influence {
    real *d_values; /* G(k) / V */
    AxisTables tables;
    int aliases; /* of the tables; -1 until they are filled */
    bool spme;
};

Influence influence_alloc(Context *context, const Grid &grid);

void influence_set(Influence *influence, const Grid &grid, const fc_coulomb_params &params,
                   const Context &context);

} // namespace FC_PRECISION
