#include "reference/mesh/stencil.h"

#include <stdlib.h>

#include "reference/periodic.h"

void fc_stencil_of(const fc_mesh *mesh, const fc_site *site, fc_stencil *stencil)
{
    *stencil = (fc_stencil){.fits_vector = site->first[2] + FC_LANES <= mesh->shape.size[2]};
    size_t stride = 1;
    for (int a = 2; a >= 0; a--) {
        const int size = mesh->shape.size[a];
        mesh->window->weights(mesh->support[a], site->offset[a], stencil->weight[a],
                              stencil->slope[a]);
        for (int j = 0; j < mesh->support[a]; j++)
            stencil->node[a][j] = stride * (size_t)fc_wrap_index(site->first[a] + j, size);
        stride *= (size_t)size;
    }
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

/* A site's own potential is sum_d K(d) A_a(d_a) A_b(d_b) A_c(d_c), where A(d) = sum_j w_j w_(j+d)
 * is even in d. Moving the site moves both the source and the probe, so the field that the probe
 * feels is half the derivative of that. */
void fc_self_gradient(const fc_mesh *mesh, const fc_self_kernel *kernel, const fc_stencil *stencil,
                      double gradient[3])
{
    const int *support = mesh->support;
    double overlap[3][FC_MAX_ORDER] = {0}, half_slope[3][FC_MAX_ORDER] = {0};
    for (int a = 0; a < 3; a++) {
        const double *w = stencil->weight[a], *slope = stencil->slope[a];
        for (int d = 0; d < support[a]; d++)
            for (int j = 0; j + d < support[a]; j++) {
                overlap[a][d] += w[j] * w[j + d];
                half_slope[a][d] += (slope[j] * w[j + d] + w[j] * slope[j + d]) / 2;
            }
    }
    gradient[0] = gradient[1] = gradient[2] = 0;
    for (int i = 0; i < support[0]; i++)
        for (int j = 0; j < support[1]; j++) {
            double value = 0, slope = 0;
            for (int k = 0; k < support[2]; k++) {
                value += kernel->at[i][j][k] * overlap[2][k];
                slope += kernel->at[i][j][k] * half_slope[2][k];
            }
            gradient[0] += half_slope[0][i] * overlap[1][j] * value;
            gradient[1] += overlap[0][i] * half_slope[1][j] * value;
            gradient[2] += overlap[0][i] * overlap[1][j] * slope;
        }
}
