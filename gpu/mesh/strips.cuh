/* The layout in which a small system is spread and gathered without a sort.
 *
 * Strip (x, y, z) stands for the four nodes from (x, y, z) on along axis 2, so each node is in four
 * strips. A row of a window is then one aligned strip, wherever the window starts. Strips
 * are stored as [mesh][x][z][y], which makes a plane of a window contiguous. A node's density is
 * the sum of its four entries, and its field is copied to all four. */
#pragma once

#include "gpu/real.cuh"

namespace FC_PRECISION
{

constexpr int STRIP = 4;

struct alignas(16) Strip {
    real node[STRIP];
};

/* All zero between calls. */
struct DensityStrips {
    Strip *d_sums;     /* NULL: the mesh is not held in strips */
    Strip *d_errors;   /* what rounding took from the large sums */
    int *d_has_errors; /* for each plane */
};

/* The densities of nodes z and z + 1 of a row of `length` nodes, whose strips lie `pitch` apart. */
__device__ __forceinline__ complex sum_of_strips(const Strip *d_row, int pitch, int z, int length)
{
    complex sum = {d_row[z * pitch].node[0], d_row[(z + 1) * pitch].node[0]};
    sum.y += d_row[z * pitch].node[1];
#pragma unroll
    for (int n = 1; n < STRIP; n++) {
        z = (z > 0 ? z : length) - 1;
        const Strip strip = d_row[z * pitch];
        sum.x += strip.node[n];
        sum.y += n + 1 < STRIP ? strip.node[(n + 1) % STRIP] : 0;
    }
    return sum;
}

} // namespace FC_PRECISION
