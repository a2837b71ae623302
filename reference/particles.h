/* Reading an fc_input of host doubles. */
#pragma once

#include "fieldcheck.h"

static inline const double *fc_position(const fc_input *in, size_t i)
{
    return (const double *)in->positions + i * (size_t)in->position_stride;
}

/* Without charges every particle counts as 1. */
static inline double fc_charge(const fc_input *in, size_t i)
{
    return in->charges ? ((const double *)in->charges)[i * (size_t)in->charge_stride] : 1;
}

/* Without types every particle has type 0. */
static inline int32_t fc_type(const fc_input *in, size_t i)
{
    return in->types ? in->types[i * (size_t)in->type_stride] : 0;
}

/* The particle that a row of the output belongs to. */
static inline size_t fc_row_particle(const fc_input *in, size_t row)
{
    return in->targets ? (size_t)in->targets[row] : row;
}

/* Every number is finite, every index is a particle's, and exclusions are listed from both ends. */
fc_status fc_particles_check(const fc_input *in, fc_error *err);

/* Every type lies in 0 .. type_count - 1, if the input has types. */
fc_status fc_types_check(const fc_input *in, int type_count, fc_error *err);
