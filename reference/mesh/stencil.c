#include "reference/mesh/stencil.h"

#include <stdlib.h>
#include <string.h>

#include "reference/periodic.h"

void fc_stencil_of(const fc_mesh *mesh, const fc_site *site, fc_stencil *stencil)
{
    *stencil = (fc_stencil){.fits_vector = site->first[2] + FC_LANES <= mesh->shape.size[2]};
    size_t stride = 1;
    for (int a = 2; a >= 0; a--) {
        const int size = mesh->shape.size[a];
        if (a < mesh->shape.dimensions)
            fc_window_weights(&mesh->window, site->offset[a], stencil->weight[a],
                              stencil->slope[a]);
        else
            stencil->weight[a][0] = 1;
        for (int j = 0; j < mesh->support[a]; j++)
            stencil->node[a][j] = stride * (size_t)fc_wrap_index(site->first[a] + j, size);
        stride *= (size_t)size;
    }
}

/* Sums over b and then a with a lane for each node along c, and over c last. */
FC_VECTORISED fc_sample fc_stencil_sample(const fc_mesh *mesh, const fc_stencil *stencil,
                                          const double *nodes)
{
    const double (*weight)[FC_LANES] = stencil->weight, (*slope)[FC_LANES] = stencil->slope;
    double value[FC_LANES] = {0}, by_a[FC_LANES] = {0}, by_b[FC_LANES] = {0};
    for (int i = 0; i < mesh->support[0]; i++) {
        double plane[FC_LANES] = {0}, plane_by_b[FC_LANES] = {0};
        for (int j = 0; j < mesh->support[1]; j++) {
            const double *row = nodes + stencil->node[0][i] + stencil->node[1][j];
            double wrapped[FC_LANES];
            for (int k = 0; !stencil->fits_vector && k < FC_LANES; k++)
                wrapped[k] = row[stencil->node[2][k]];
            const double *run = stencil->fits_vector ? row + stencil->node[2][0] : wrapped;
#pragma omp simd
            for (int k = 0; k < FC_LANES; k++) {
                plane[k] += weight[1][j] * run[k];
                plane_by_b[k] += slope[1][j] * run[k];
            }
        }
#pragma omp simd
        for (int k = 0; k < FC_LANES; k++) {
            value[k] += weight[0][i] * plane[k];
            by_a[k] += slope[0][i] * plane[k];
            by_b[k] += weight[0][i] * plane_by_b[k];
        }
    }
    fc_sample sample = {0};
    for (int k = 0; k < mesh->support[2]; k++) {
        sample.value += weight[2][k] * value[k];
        sample.gradient[0] += weight[2][k] * by_a[k];
        sample.gradient[1] += weight[2][k] * by_b[k];
        sample.gradient[2] += slope[2][k] * value[k];
    }
    return sample;
}

void fc_self_kernel_fold(const fc_mesh *mesh, const double *potential, fc_self_kernel *kernel)
{
    const int *size = mesh->shape.size, *support = mesh->support;
    *kernel = (fc_self_kernel){0};
    for (int i = 1 - support[0]; i < support[0]; i++)
        for (int j = 1 - support[1]; j < support[1]; j++)
            for (int k = 1 - support[2]; k < support[2]; k++) {
                const int row = fc_wrap_index(i, size[0]) * size[1] + fc_wrap_index(j, size[1]);
                kernel->at[abs(i)][abs(j)][abs(k)] +=
                    potential[row * size[2] + fc_wrap_index(k, size[2])];
            }
}

/* A(d) = sum_j w_j w_(j+d), and half its derivative. */
FC_VECTORISED static void correlate(int order, const fc_stencil *restrict stencil,
                                    fc_stencil *restrict overlap)
{
    double weight[3][2 * FC_LANES] = {{0}}, slope[3][2 * FC_LANES] = {{0}};
    for (int a = 0; a < 3; a++) {
        memcpy(weight[a], stencil->weight[a], sizeof stencil->weight[a]);
        memcpy(slope[a], stencil->slope[a], sizeof stencil->slope[a]);
    }
    for (int j = 0; j < order; j++)
        for (int a = 0; a < 3; a++)
#pragma omp simd
            for (int d = 0; d < FC_LANES; d++) {
                overlap->weight[a][d] += weight[a][j] * weight[a][j + d];
                overlap->slope[a][d] +=
                    (slope[a][j] * weight[a][j + d] + weight[a][j] * slope[a][j + d]) / 2;
            }
}

/* The self potential is sum_d K(d) A_a(d_a) A_b(d_b) A_c(d_c): the kernel K, interpolated with A as
 * the window. Moving the site moves both source and target, so its force is half the slope. */
fc_sample fc_self_sample(const fc_mesh *mesh, const fc_self_kernel *kernel,
                         const fc_stencil *stencil)
{
    fc_stencil overlap = {.fits_vector = true};
    correlate(mesh->shape.order, stencil, &overlap);
    for (size_t d = 0; d < FC_MAX_ORDER; d++) {
        overlap.node[0][d] = d * FC_MAX_ORDER * FC_LANES;
        overlap.node[1][d] = d * FC_LANES;
    }
    return fc_stencil_sample(mesh, &overlap, (const double *)kernel->at);
}
