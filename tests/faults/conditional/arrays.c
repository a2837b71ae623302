/* Reading the caller's arrays and cell, and copying arrays so that a hook can change them. */
#include "tests/faults/conditional/conditional.h"

const double *position_of(const fc_input *in, size_t i)
{
    return (const double *)in->positions + i * (size_t)in->position_stride;
}

double charge_of(const fc_input *in, size_t i)
{
    return ((const double *)in->charges)[i * (size_t)in->charge_stride];
}

double mass_of(const fc_input *in, size_t i)
{
    return ((const double *)in->masses)[i * (size_t)in->mass_stride];
}

int32_t type_of(const fc_input *in, size_t i)
{
    return in->types ? in->types[i * (size_t)in->type_stride] : 0;
}

fc_input with_own_positions(Kernel *kernel, const fc_input *in)
{
    const size_t stride = (size_t)in->position_stride;
    for (size_t i = 0; i < in->count; i++)
        memcpy(kernel->positions + i * stride, position_of(in, i), 3 * sizeof(double));
    fc_input own = *in;
    own.positions = kernel->positions;
    return own;
}

fc_input with_own_charges(Kernel *kernel, const fc_input *in)
{
    for (size_t i = 0; i < in->count; i++)
        kernel->weights[i] = charge_of(in, i);
    fc_input own = *in;
    own.charges = kernel->weights;
    own.charge_stride = 1;
    return own;
}

fc_input with_own_masses(Kernel *kernel, const fc_input *in)
{
    for (size_t i = 0; i < in->count; i++)
        kernel->weights[i] = mass_of(in, i);
    fc_input own = *in;
    own.masses = kernel->weights;
    own.mass_stride = 1;
    return own;
}

fc_input with_own_types(Kernel *kernel, const fc_input *in)
{
    for (size_t i = 0; i < in->count; i++)
        kernel->indices[i] = type_of(in, i);
    fc_input own = *in;
    own.types = kernel->indices;
    own.type_stride = 1;
    return own;
}

fc_output with_own_forces(Kernel *kernel, const fc_output *out)
{
    fc_output own = *out;
    own.forces = kernel->vectors;
    own.accumulate = 0;
    return own;
}

void deliver_force(const Kernel *kernel, const fc_output *out, size_t from, size_t to)
{
    const size_t stride = (size_t)out->force_stride;
    const double *force = kernel->vectors + from * stride;
    double *row = (double *)out->forces + to * stride;
    for (int axis = 0; axis < 3; axis++)
        row[axis] = out->accumulate ? row[axis] + force[axis] : force[axis];
}

static double triple_product(const double a[3], const double b[3], const double c[3])
{
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

double signed_volume(const fc_box *box)
{
    return triple_product(box->cell[0], box->cell[1], box->cell[2]);
}

double fractional(const fc_box *box, const double position[3], int axis)
{
    const double offset[3] = {position[0] - box->origin[0], position[1] - box->origin[1],
                              position[2] - box->origin[2]};
    return triple_product(offset, box->cell[(axis + 1) % 3], box->cell[(axis + 2) % 3]) /
           signed_volume(box);
}
