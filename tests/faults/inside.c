/* Faults in the middle of the twin. The linker's --wrap sends its own uses of these names here. */
#include <math.h>

#include "reference/mesh/mesh.h"
#include "reference/p3m/influence.h"
#include "tests/faults/fault.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-use-internal-linkage)
 */

void __real_fc_window_weights(const fc_window *window, double offset, double *weight,
                              double *slope);
void __real_fc_alias_line_of(const fc_influence *influence, int axis, double n,
                             fc_alias_line *line);
fc_pieces __real_fc_prolate_pieces(const fc_mesh_shape *shape);
void __real_fc_mesh_convolve(fc_mesh *mesh, bool forces, bool energies);

/* Both faults move weight between nodes, so that the sum stays 1. */
void __wrap_fc_window_weights(const fc_window *window, double offset, double *weight, double *slope)
{
    const int order = window->order;
    __real_fc_window_weights(window, offset, weight, slope);
    double moved = is_planted("one-spline-order") && order == 6 ? 0.02 * offset * (1 - offset) : 0;
    if (is_planted("weight-1e-4") && order > 1)
        moved = 1e-4 * weight[order / 2];
    weight[order / 2] -= moved;
    weight[0] += moved;
}

/* Unless they are divided by their sum, the values of psi add up to a little more in some places
 * than in others. */
fc_pieces __wrap_fc_prolate_pieces(const fc_mesh_shape *shape)
{
    fc_pieces pieces = __real_fc_prolate_pieces(shape);
    if (is_planted("bare-window") && shape->order > 2)
        pieces.coefficient[2][shape->order / 2] += 1e-4;
    return pieces;
}

void __wrap_fc_alias_line_of(const fc_influence *influence, int axis, double n, fc_alias_line *line)
{
    __real_fc_alias_line_of(influence, axis, n, line);
    for (int m = 0; is_planted("alias-dropped") && m < line->count; m++)
        if (fabs(line->index[m]) == influence->shape.size[axis] - fabs(n) &&
            2 * fabs(n) < influence->shape.size[axis])
            line->u2[m] = line->ut[m] = 0;
}

void __wrap_fc_mesh_convolve(fc_mesh *mesh, bool forces, bool energies)
{
    const int *size = mesh->shape.size;
    __real_fc_mesh_convolve(mesh, forces, energies);
    if (!is_planted("nyquist-kept") || !forces || mesh->shape.diff != FC_DIFF_IK)
        return;
    for (size_t mode = 0; mode < mesh->modes; mode++) {
        const int a = (int)(mode / (mesh->modes / (size_t)size[0]));
        mesh->scratch[mode] = mesh->multiplier[mode] * mesh->spectrum[mode] * I * 2 * M_PI *
                              fc_centred_index(a, size[0]) / size[0];
    }
    fc_fft_backward(&mesh->fft, mesh->scratch, mesh->gradient);
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-use-internal-linkage) */
