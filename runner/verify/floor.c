/* The error that a file would show even if its program were exact, from the digits that it kept. */
#include <math.h>

#include "core/box.h"
#include "core/vec3.h"
#include "runner/difference.h"
#include "runner/fields.h"
#include "runner/verify/verdict.h"

/* Inputs with this many digits change the forces by less than the exact sum's own error. */
enum { FULL_DIGITS = 15, FULL_BITS = 53 };

/* A charge such as -0.8476 is exact: only one that fills what %g prints is taken as rounded. */
enum { ROUNDED_CHARGE_DIGITS = 6 };

static bool is_coarse(const fc_digits *digits)
{
    return digits->bits ? digits->bits < FULL_BITS : digits->significant < FULL_DIGITS;
}

/* Rounding to a step errs by step / sqrt(12). */
static double floor_of_forces(const fc_frame *frame)
{
    const size_t count = frame->system.count, stride = 1 + count / FC_SAMPLE_ABOVE;
    double sum = 0, rows = 0;
    for (size_t i = 0; i < count; i += stride, rows++)
        for (int a = 0; a < 3; a++)
            sum += pow(fc_digits_step(&frame->force_digits, frame->forces[i][a]), 2) / 12;
    return sqrt(sum / rows);
}

static double rounding_at(const fc_digits *digits, double value, uint64_t index)
{
    return (fc_random_at(index) - 0.5) * fc_digits_step(digits, value);
}

/* Moves each number to another that would have been stored alike. */
static void unround(const fc_frame *frame, fc_system *system)
{
    const fc_lattice lattice = frame->fractional ? fc_lattice_of(&system->box) : (fc_lattice){0};
    const fc_digits *charge = &frame->charge_digits;
    const bool rounded_charges =
        system->charges && (charge->bits || charge->significant >= ROUNDED_CHARGE_DIGITS);
#pragma omp parallel for if (system->count > FC_THREADED_ROWS)
    for (size_t i = 0; i < system->count; i++) {
        double *position = system->positions[i], fraction[3], change[3], shift[3];
        fc_lattice_fraction(&lattice, position, fraction);
        for (size_t a = 0; a < 3; a++)
            change[a] = rounding_at(&frame->position_digits,
                                    frame->fractional ? fraction[a] : position[a], 4 * i + a);
        fc_combine(change, lattice.cell, shift);
        fc_add_scaled(position, 1, frame->fractional ? shift : change, position);
        if (rounded_charges)
            system->charges[i] += rounding_at(charge, system->charges[i], 4 * i + 3);
    }
}

static fc_status floor_of_inputs(const fc_audit *audit, double *floor, fc_error *err)
{
    const fc_yardstick *stick = &audit->stick;
    fc_system other;
    fc_values forces = {0};
    fc_status status = fc_system_copy(stick->system, stick->system->count, &other, err);
    if (!status) {
        unround(audit->frame, &other);
        status = fc_yardstick_repeat(stick, &other, stick->standard, &forces, err);
    }
    double sum = 0;
    for (size_t r = 0; !status && r < forces.rows; r++)
        sum += fc_yardstick_weight(stick, r) *
               pow(fc_distance(fc_values_row(&forces, FC_FORCES, r),
                               fc_values_row(&stick->exact, FC_FORCES, r), 3),
                   2);
    *floor = sqrt(sum);
    fc_values_free(&forces);
    fc_system_free(&other);
    return status;
}

fc_status fc_verify_floor(fc_audit *audit, json_t *result, fc_error *err)
{
    const double forces = floor_of_forces(audit->frame);
    double inputs = 0;
    const fc_status status =
        is_coarse(&audit->frame->position_digits) ? floor_of_inputs(audit, &inputs, err) : FC_OK;
    audit->floor = hypot(forces, inputs);
    json_object_set_new(
        result, "floor",
        json_pack("{s:o, s:o, s:o, s:o}", "rms", fc_json_number(audit->floor), "relative",
                  fc_json_number(fc_relative(audit->floor, audit->stick.scale)), "forces",
                  fc_json_number(forces), "inputs", fc_json_number(inputs)));
    return status;
}
