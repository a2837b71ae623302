/* The error that a file would show even if its program were exact, from the digits that it kept. */

#include "core/box.h"
#include "core/vec3.h"
#include "runner/judge/difference.h"
#include "runner/verify/verifying.h"

/* Inputs with this many digits change the forces by less than the exact sum's own error. */
enum { FULL_DIGITS = 15, FULL_BITS = 53 };

/* A charge such as -0.8476 is exact: only one that fills what %g prints is taken as rounded. */
enum { ROUNDED_CHARGE_DIGITS = 6 };

static bool is_coarse(const fc_digits *digits)
{
    return digits->bits ? digits->bits < FULL_BITS : digits->significant < FULL_DIGITS;
}

double fc_floor_of_force(const fc_audit *audit, size_t i)
{
    const fc_frame *frame = audit->frame;
    if (!frame->forces)
        return 0;
    const double rounding = fc_frame_force_rounding(frame, i);
    const double mass = frame->system.masses ? fabs(frame->system.masses[i]) : 1;
    if (audit->reference.quantity == FC_AS_FORCES)
        return frame->accelerations ? rounding * mass : rounding;
    return frame->accelerations || mass == 0 ? rounding : rounding / mass;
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

/* The exact sum again, for other inputs that the file would have stored alike. */
static fc_status sum_unrounded(const fc_audit *audit, fc_values *forces, fc_error *err)
{
    fc_auto_system other = {0};
    fc_status status =
        fc_system_copy(audit->reference.system, audit->reference.system->count, &other, err);
    if (!status) {
        fc_sites_return_to_atoms(&other);
        unround(audit->frame, &other);
        fc_sites_place(&other);
        status = fc_reference_repeat(&audit->reference, &other, forces, err);
    }
    const fc_verifying *verifying = fc_verifying_of(audit->reference.standard);
    if (status || !verifying->add_subtracted ||
        (status = verifying->add_subtracted(audit, &other, 1, forces, err)))
        return status;
    return verifying->add_subtracted(audit, audit->reference.system, -1, forces, err);
}

fc_status fc_verify_floor(fc_audit *audit, json_t *details, fc_error *err)
{
    const fc_reference *reference = &audit->reference;
    const fc_sample *sample = &reference->sample;
    if (!(audit->row_floors = calloc(sample->count, sizeof *audit->row_floors)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu particles", sample->count);
    fc_auto_values other = {0};
    /* A prediction is made from the very positions that the exact sum has. */
    const bool is_rounded = !fc_judges_settings(audit) && is_coarse(&audit->frame->position_digits);
    const fc_status status = is_rounded ? sum_unrounded(audit, &other, err) : FC_OK;
    double forces2 = 0, inputs2 = 0;
    for (size_t r = 0; !status && r < sample->count; r++) {
        const double share = sample->weights[r] / (double)sample->population;
        const double force = fc_floor_of_force(audit, (size_t)sample->particles[r]);
        const double input = other.rows
                                 ? fc_distance(fc_values_row(&other, FC_FORCES, r),
                                               fc_values_row(&reference->exact, FC_FORCES, r), 3)
                                 : 0;
        audit->row_floors[r] = hypot(force, input);
        forces2 += share * force * force;
        inputs2 += share * input * input;
    }
    audit->floor = sqrt(forces2 + inputs2);
    json_t *floor = fc_new_member(details, "floor");
    fc_set_number(floor, "rms", audit->floor);
    fc_set_number(floor, "relative", fc_relative(audit->floor, reference->scale));
    fc_set_number(floor, "forces", sqrt(forces2));
    fc_set_number(floor, "inputs", sqrt(inputs2));
    return status;
}
