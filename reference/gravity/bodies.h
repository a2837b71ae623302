/* What the gravity methods share: reading the input, and turning a field into the outputs. */
#pragma once

#include "core/gravity_params.h"
#include "reference/particles.h"

#define FC_CPU_GRAVITY_METHOD                                                                      \
    .size = sizeof(fc_method), .backend = "cpu", .family = "gravity", .memory = FC_HOST,           \
    .precisions = 1U << FC_DOUBLE, .required_inputs = FC_IN_MASSES, .outputs = FC_GRAVITY_OUTPUTS

/* Without masses every particle counts as 1. */
static inline double fc_mass(const fc_input *in, size_t i)
{
    return in->masses ? ((const double *)in->masses)[i * (size_t)in->mass_stride] : 1;
}

/* fc_particles_check, and the same for masses and target positions. */
fc_status fc_bodies_check(const fc_input *in, fc_error *err);

/* Where a row of the output is evaluated. */
typedef struct fc_target {
    const double *position;
    size_t row;
    size_t particle; /* in->count at a target position */
} fc_target;

typedef struct fc_gravity {
    double potential, acceleration[3];
} fc_gravity;

/* Called from several threads at once, with *field zeroed. */
typedef fc_status fc_field_at(const void *state, const fc_input *in, const fc_target *target,
                              fc_gravity *field, fc_error *err);

/* Fills every output that is asked for, with the virial taken about `origin`. If rows fail, the
 * first one's message is kept. `row_ns` is about how long field_at takes. */
fc_status fc_bodies_evaluate(fc_field_at *field_at, const void *state, double row_ns,
                             const double origin[3], const fc_input *in, const fc_output *out,
                             fc_error *err);
