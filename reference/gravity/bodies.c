#include "reference/gravity/bodies.h"

#include "core/cancel.h"
#include "core/solver.h"
#include "core/status.h"
#include "reference/parallel.h"

static const double *target_position(const fc_input *in, size_t row)
{
    return (const double *)in->target_positions + row * (size_t)in->position_stride;
}

fc_status fc_bodies_check(const fc_input *in, fc_error *err)
{
    for (size_t i = 0; i < in->count; i++)
        if (!isfinite(fc_mass(in, i)))
            return fc_fail(err, FC_ERR_INPUT, "particle %zu has mass %g, which is not finite", i,
                           fc_mass(in, i));
    for (size_t row = 0; in->target_positions && row < in->target_count; row++) {
        const double *r = target_position(in, row);
        if (!isfinite(r[0]) || !isfinite(r[1]) || !isfinite(r[2]))
            return fc_fail(err, FC_ERR_INPUT,
                           "target %zu has position (%g, %g, %g), which is not finite", row, r[0],
                           r[1], r[2]);
    }
    return fc_particles_check(in, err);
}

static fc_target target_of(const fc_input *in, size_t row)
{
    if (in->target_positions)
        return (fc_target){.position = target_position(in, row), .row = row, .particle = in->count};
    const size_t particle = fc_row_particle(in, row);
    return (fc_target){.position = fc_position(in, particle), .row = row, .particle = particle};
}

typedef struct totals {
    double energy, virial[9];
} totals;

static void write_row(const fc_input *in, const fc_target *target, const fc_gravity *field,
                      const double origin[3], const fc_output *out, totals *sum)
{
    const double mass = in->target_positions ? 1 : fc_mass(in, target->particle);
    const double energy = mass * field->potential / 2;
    for (size_t a = 0; a < 3; a++) {
        const double force = mass * field->acceleration[a];
        if (out->forces) {
            double *slot = (double *)out->forces + target->row * (size_t)out->force_stride + a;
            *slot = out->accumulate ? *slot + force : force;
        }
        for (size_t b = 0; b < 3; b++)
            sum->virial[3 * a + b] += force * (target->position[b] - origin[b]);
    }
    if (out->potential)
        ((double *)out->potential)[target->row] = field->potential;
    if (out->energies)
        ((double *)out->energies)[target->row * (size_t)out->energy_stride] = energy;
    sum->energy += energy;
}

static void write_totals(const totals shares[FC_SHARES], const fc_output *out)
{
    totals sum = {0};
    for (int share = 0; share < FC_SHARES; share++) {
        sum.energy += shares[share].energy;
        for (int i = 0; i < 9; i++)
            sum.virial[i] += shares[share].virial[i];
    }
    if (out->energy)
        *out->energy = sum.energy;
    for (int i = 0; out->virial && i < 9; i++)
        out->virial[i] = sum.virial[i];
}

fc_status fc_bodies_evaluate(fc_field_at *field_at, const void *state, double row_ns,
                             const double origin[3], const fc_input *in, const fc_output *out,
                             fc_error *err)
{
    const size_t rows = fc_output_rows(in);
    size_t failed = rows;
    totals shares[FC_SHARES];
    const bool threaded = fc_worth_threads(rows, row_ns);
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic) reduction(min : failed) if (threaded)
    for (int share = 0; share < FC_SHARES; share++) {
        const fc_range range = fc_share(rows, share, FC_SHARES);
        totals sum = {0};
        for (size_t row = range.begin; row < range.end && row < failed && !fc_is_cancelled(cancel);
             row++) {
            const fc_target target = target_of(in, row);
            fc_gravity field = {0};
            if (field_at(state, in, &target, &field, NULL))
                failed = row;
            else
                write_row(in, &target, &field, origin, out, &sum);
        }
        shares[share] = sum;
    }
    if (failed < rows) {
        const fc_target target = target_of(in, failed);
        return field_at(state, in, &target, &(fc_gravity){0}, err); /* again, for its message */
    }
    write_totals(shares, out);
    return FC_OK;
}
