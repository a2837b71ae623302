/* The mesh's geometry: where a particle falls, and which wave a mode stands for.
 * Axis 2 is contiguous in memory. A two-dimensional mesh uses axes 1 and 2, and axis 0 is flat. */
#pragma once

#include "core/box.h"
#include "gpu/mesh/window.cuh"

namespace FC_PRECISION
{

struct Grid {
    int size[3];
    int order;
    int channels;
    bool flat;
    int nodes, modes; /* of one channel; along axis 2 there are size[2] / 2 + 1 modes */
};

/* All that depends on the box. It lives in device memory, so graphs outlive a change of box. */
struct Frame {
    double origin[3];
    double dual[3][3];   /* dual[axis] . r is the fraction of the cell along a mesh axis */
    double shift[3];     /* window_shift, wrapped into [0, size) */
    real gradient[3][3]; /* of the mesh coordinate along each axis */
    double axes[3][3];   /* of the ik fields: x, y and z, or two in a flat mesh's plane */
    real wave[3][3];     /* 2 pi dual, along those axes */
    double volume;
};

/* What a multiplier kernel works on. */
struct Spectra {
    Grid grid;
    const Frame *d_frame;
    complex *d_modes;
    complex *d_gradient; /* NULL when no ik forces are wanted */
    bool keep_potential;
};

inline Grid grid_of(const fc_mesh_shape &shape)
{
    const bool flat = shape.dimensions == 2;
    Grid grid = {{1, 1, 1}, shape.order, shape.channels, flat, 0, 0};
    for (int a = 0; a < shape.dimensions; a++)
        grid.size[a + flat] = shape.size[a];
    grid.nodes = grid.size[0] * grid.size[1] * grid.size[2];
    grid.modes = grid.size[0] * grid.size[1] * (grid.size[2] / 2 + 1);
    return grid;
}

FC_INLINE int dimensions_of(const Grid &grid)
{
    return grid.flat ? 2 : 3;
}

/* Orthonormal: along a, and across it within the plane of a and b. */
inline void plane_axes(const fc_lattice &lattice, double axes[3][3])
{
    const double *a = lattice.cell[0], *b = lattice.cell[1], shear = dot(a, b) / dot(a, a);
    const double across[3] = {b[0] - shear * a[0], b[1] - shear * a[1], b[2] - shear * a[2]};
    for (int i = 0; i < 3; i++) {
        axes[0][i] = a[i] / sqrt(dot(a, a));
        axes[1][i] = across[i] / sqrt(dot(across, across));
    }
}

inline Frame frame_of(const Grid &grid, const fc_box &box)
{
    const fc_lattice lattice = fc_lattice_of(&box);
    Frame frame = {};
    frame.volume = grid.flat ? lattice.volume / lattice.width[2] : lattice.volume;
    for (int axis = 0; axis < 3; axis++) {
        frame.origin[axis] = box.origin[axis];
        frame.axes[axis][axis] = !grid.flat;
    }
    if (grid.flat)
        plane_axes(lattice, frame.axes);
    for (int axis = grid.flat; axis < 3; axis++) {
        const double shift = window_shift(grid.order), size = grid.size[axis];
        frame.shift[axis] = shift - size * floor(shift / size);
        for (int i = 0; i < 3; i++) {
            const double dual = lattice.dual[axis - grid.flat][i];
            frame.dual[axis][i] = dual;
            frame.gradient[axis][i] = (real)(grid.size[axis] * dual);
            frame.wave[axis][i] =
                (real)(2 * M_PI * dot(lattice.dual[axis - grid.flat], frame.axes[i]));
        }
    }
    return frame;
}

/* The coordinate, in [0, size), whose floor is the window's first node. It is formed in double,
 * since float would lose the fraction in a long box, and no input can take it out of range.
 * The shift comes last, where it is exact, so a particle on an edge falls as the formula says. */
FC_INLINE double window_coordinate(const Grid &grid, const Frame &frame, int axis,
                                   const caller_real position[3])
{
    double fraction = 0;
    for (int i = 0; i < 3; i++)
        fraction = fma(frame.dual[axis][i], (double)position[i] - frame.origin[i], fraction);
    const double size = grid.size[axis];
    const double coordinate = (fraction - floor(fraction)) * size + frame.shift[axis];
    const double wrapped = coordinate < size ? coordinate : coordinate - size;
    return wrapped < size ? wrapped : 0;
}

FC_INLINE int wrap_node(int node, int size)
{
    return node < size ? node : node % size;
}

/* The force on a unit charge, from the potential's slope along each mesh axis. */
FC_INLINE real force_from_slopes(const Frame &frame, const real slope[3], int component)
{
    return -(slope[0] * frame.gradient[0][component] + slope[1] * frame.gradient[1][component] +
             slope[2] * frame.gradient[2][component]);
}

/* Turns a field from the frame's axes to x, y and z. */
FC_INLINE void to_cartesian(const Grid &grid, const Frame &frame, real field[3])
{
    const real first = field[0], second = field[1];
    for (int i = 0; i < 3 && grid.flat; i++)
        field[i] = first * (real)frame.axes[0][i] + second * (real)frame.axes[1][i];
}

struct Mode {
    int index[3]; /* in (-size / 2, size / 2), and 0 on a Nyquist plane */
    bool nyquist[3];
};

/* As in Mode. */
FC_INLINE int signed_index(int stored, int size)
{
    if (2 * stored == size)
        return 0;
    return 2 * stored < size ? stored : stored - size;
}

FC_INLINE Mode mode_of(const Grid &grid, int offset)
{
    const unsigned row_length = grid.size[2] / 2 + 1, row = (unsigned)offset / row_length;
    const unsigned plane = row / grid.size[1];
    const int stored[3] = {(int)plane, (int)(row - plane * grid.size[1]),
                           (int)(offset - row * row_length)};
    Mode mode = {};
    for (int axis = 0; axis < 3; axis++) {
        mode.nyquist[axis] = 2 * stored[axis] == grid.size[axis];
        mode.index[axis] = signed_index(stored[axis], grid.size[axis]);
    }
    return mode;
}

/* Along one of the frame's axes. */
__device__ __forceinline__ real wave_component(const Frame &d_frame, const Mode &mode,
                                               int component)
{
    real k = 0;
    for (int axis = 0; axis < 3; axis++)
        k += (real)mode.index[axis] * __ldg(&d_frame.wave[axis][component]);
    return k;
}

FC_INLINE void wave_vector(const Frame &frame, const double index[3], double k[3])
{
    for (int i = 0; i < 3; i++)
        k[i] = 2 * M_PI *
               (index[0] * frame.dual[0][i] + index[1] * frame.dual[1][i] +
                index[2] * frame.dual[2][i]);
}

/* The sign of a Nyquist index is arbitrary, so the tensor k k is averaged over both signs. That
 * drops its cross terms, and leaves the sum of p p over the four parts p of k. */
struct Wave {
    double parts[4][3]; /* of each axis if it is at Nyquist; then the rest */
    double square;
};

FC_INLINE Wave wave_of(const Grid &grid, const Frame &frame, const Mode &mode)
{
    Wave wave = {};
    const double index[3] = {(double)mode.index[0], (double)mode.index[1], (double)mode.index[2]};
    wave_vector(frame, index, wave.parts[3]);
    wave.square = dot(wave.parts[3], wave.parts[3]);
    for (int axis = 0; axis < 3; axis++)
        if (mode.nyquist[axis]) {
            for (int i = 0; i < 3; i++)
                wave.parts[axis][i] = M_PI * grid.size[axis] * frame.dual[axis][i];
            wave.square += dot(wave.parts[axis], wave.parts[axis]);
        }
    return wave;
}

/* A mode of the half spectrum stands for its conjugate too, unless that is stored as well. */
FC_INLINE int multiplicity(const Mode &mode)
{
    return mode.index[2] == 0 ? 1 : 2;
}

} // namespace FC_PRECISION
