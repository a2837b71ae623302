/* The influence function. Hockney and Eastwood's optimal one has sums over the aliases k_m of a
 * mode, with U the window's transform and U s_m that of its gradient:
 *
 *   ik: G = sum U^2 D . k_m phi / (|D|^2 (sum U^2)^2), D being k with Nyquist indices as 0
 *   ad: G = sum U^2 s_m . k_m phi / (sum U^2  sum U^2 s_m^2), where a spline has s_m = k_m
 *
 * The plain one is phi / U^2, and smooth PME's is phi / |b|^2, with b the discrete transform of the
 * window at its knots. */
#pragma once

#include "gpu/coulomb/splitting.cuh"
#include "gpu/mesh/engine.cuh"

namespace FC_PRECISION
{

/* Which formula applies. AD_JUMPS is ad with a window that is no spline. */
enum class Scheme { IK, AD, AD_JUMPS, PLAIN, SPME };

/* What does not depend on the box, for the indices of each axis in turn. */
struct AxisTables {
    struct Moments *d_moments;
    struct Alias *d_aliases; /* [alias, nearest first][index] */
    real *d_defects;         /* likewise: the index of s_m less that of k_m */
    int indices;
};

struct Influence {
    real *d_values; /* G(k) / V, over `unit` */
    double unit;
    AxisTables tables;
    int aliases; /* of the tables; -1 until they are filled */
    Scheme scheme;
};

Influence influence_alloc(Context *context, const Grid &grid);

void influence_set(Influence *influence, const Mesh &mesh, const fc_coulomb_params &params,
                   const Splitting &splitting, const Splitting *d_splitting);

} // namespace FC_PRECISION
