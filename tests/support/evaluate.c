#include "tests/support/evaluate.h"

#include "core/names.h"
#include "tests/support/arrays.h"
#include "tests/support/expect.h"
#include "tests/support/gpu.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"

/* Fills the lanes that an output's stride skips. Finite, so that adding to it shows too. */
static const double SKIPPED_LANE = 0.125;

/* Between the rows of the per-particle virials. */
enum { VIRIAL_PADDING = 3 };

typedef struct inputs {
    test_array positions, charges, masses, types, orientations, start, partner, scale;
    test_array targets, points;
} inputs;

typedef struct outputs {
    test_array forces, torques, energies, potential, virials;
    test_array energy, virial, terms, pair_energies, pair_virials;
} outputs;

static size_t row_length(int stride, size_t width)
{
    return stride ? (size_t)stride : width;
}

/* Lays rows of `width` values (NaN if there are none) `length` apart, with `filler` between. */
static double *spread_rows(const double *values, size_t rows, size_t width, size_t length,
                           double filler)
{
    double *spread = test_alloc(rows * length, sizeof *spread);
    for (size_t i = 0; i < rows; i++) {
        for (size_t lane = 0; lane < width; lane++)
            spread[i * length + lane] = values ? values[i * width + lane] : NAN;
        for (size_t lane = width; lane < length; lane++)
            spread[i * length + lane] = filler;
    }
    return spread;
}

static fc_input place_inputs(test_solver solver, const fc_system *system, const test_call *call,
                             inputs *arrays)
{
    const fc_memory memory = solver.method->memory;
    const fc_precision precision = solver.precision;
    const size_t count = system->count, entries = fc_system_exclusion_entries(system);
    const bool shared = call->charges_in_positions || call->masses_in_positions;
    const int stride = shared ? 4 : call->position_stride;
    const size_t length = row_length(stride, 3);
    double *positions = spread_rows((const double *)system->positions, count, 3, length, NAN);
    for (size_t i = 0; shared && i < count; i++)
        positions[4 * i + 3] = call->masses_in_positions ? system->masses[i] : system->charges[i];
    const double *points = call->target_positions
                               ? spread_rows((const double *)call->target_positions,
                                             call->target_count, 3, length, NAN)
                               : NULL;
    *arrays = (inputs){
        .positions = test_array_of_reals(memory, precision, positions, count * length),
        .charges = test_array_of_reals(memory, precision, system->charges, count),
        .masses = test_array_of_reals(memory, precision, system->masses, count),
        .types = test_array_of_bytes(memory, system->types, count * sizeof(int32_t)),
        .orientations =
            test_array_of_reals(memory, precision, (const double *)system->orientations, 4 * count),
        .points = test_array_of_reals(memory, precision, points, call->target_count * length),
        .start =
            test_array_of_bytes(memory, system->exclusion_start, (count + 1) * sizeof(int32_t)),
        .partner =
            test_array_of_bytes(memory, system->exclusion_partner, entries * sizeof(int32_t)),
        .scale = test_array_of_reals(memory, precision, system->exclusion_scale, entries),
        .targets = test_array_of_bytes(memory, call->targets, call->target_count * sizeof(int32_t)),
    };
    const size_t element = precision == FC_SINGLE ? sizeof(float) : sizeof(double);
    return (fc_input){
        .size = sizeof(fc_input),
        .count = count,
        .positions = arrays->positions.data,
        .position_stride = stride,
        .charges = call->charges_in_positions ? (char *)arrays->positions.data + 3 * element
                                              : arrays->charges.data,
        .charge_stride = call->charges_in_positions ? 4 : 0,
        .masses = call->masses_in_positions ? (char *)arrays->positions.data + 3 * element
                                            : arrays->masses.data,
        .mass_stride = call->masses_in_positions ? 4 : 0,
        .types = arrays->types.data,
        .orientations = arrays->orientations.data,
        .exclusion_start = arrays->start.data,
        .exclusion_partner = arrays->partner.data,
        .exclusion_scale = arrays->scale.data,
        .target_count = call->target_count,
        .targets = arrays->targets.data,
        .target_positions = arrays->points.data,
    };
}

static void finish_inputs(inputs *arrays)
{
    test_array_finish_input(&arrays->positions, "the positions");
    test_array_finish_input(&arrays->charges, "the charges");
    test_array_finish_input(&arrays->masses, "the masses");
    test_array_finish_input(&arrays->types, "the types");
    test_array_finish_input(&arrays->orientations, "the orientations");
    test_array_finish_input(&arrays->start, "exclusion_start");
    test_array_finish_input(&arrays->partner, "exclusion_partner");
    test_array_finish_input(&arrays->scale, "exclusion_scale");
    test_array_finish_input(&arrays->targets, "the targets");
    test_array_finish_input(&arrays->points, "the target positions");
}

static test_array place_rows(test_solver solver, const double *values, size_t rows, size_t width,
                             int stride)
{
    const size_t length = row_length(stride, width);
    return test_array_of_reals(solver.method->memory, solver.precision,
                               spread_rows(values, rows, width, length, SKIPPED_LANE),
                               rows * length);
}

static test_array place_total(test_solver solver, size_t count)
{
    return test_array_of_reals(solver.method->memory, FC_DOUBLE, spread_rows(NULL, count, 1, 1, 0),
                               count);
}

static fc_output place_outputs(test_solver solver, const test_call *call, const test_result *shape,
                               outputs *arrays)
{
    unsigned wanted = solver.method->outputs & ~call->omitted;
    if (call->targets || call->target_positions)
        wanted &= FC_OUT_FORCES | FC_OUT_ENERGIES | FC_OUT_POTENTIAL;
    if (call->half == TEST_EXPAND || call->half == TEST_EXPAND_MORE)
        wanted = 0;
    const size_t pitch = shape->rows + VIRIAL_PADDING;
    const size_t pairs = (size_t)shape->type_count * (size_t)shape->type_count;
    *arrays = (outputs){0};
    if (wanted & FC_OUT_FORCES)
        arrays->forces = place_rows(solver, (const double *)call->accumulate_into, shape->rows, 3,
                                    call->force_stride);
    if (wanted & FC_OUT_ENERGIES)
        arrays->energies = place_rows(solver, NULL, shape->rows, 1, call->energy_stride);
    if (wanted & FC_OUT_TORQUES)
        arrays->torques = place_rows(solver, NULL, shape->rows, 3, call->force_stride);
    if (wanted & FC_OUT_POTENTIAL)
        arrays->potential = place_rows(solver, NULL, shape->rows, 1, 0);
    if (wanted & FC_OUT_VIRIALS)
        arrays->virials = place_rows(solver, NULL, 6, shape->rows, (int)pitch);
    if (wanted & FC_OUT_PAIR_TOTALS) {
        arrays->pair_energies = place_total(solver, pairs);
        arrays->pair_virials = place_total(solver, 9 * pairs);
    }
    if (wanted & FC_OUT_ENERGY)
        arrays->energy = place_total(solver, 1);
    if (wanted & FC_OUT_VIRIAL)
        arrays->virial = place_total(solver, 9);
    if (wanted & FC_OUT_TERMS)
        arrays->terms = place_total(solver, (size_t)shape->term_count);
    return (fc_output){
        .size = sizeof(fc_output),
        .forces = arrays->forces.data,
        .force_stride = call->force_stride,
        .accumulate = call->accumulate_into != NULL,
        .energies = arrays->energies.data,
        .energy_stride = call->energy_stride,
        .potential = arrays->potential.data,
        .torques = arrays->torques.data,
        .virials = arrays->virials.data,
        .virial_pitch = pitch,
        .energy = arrays->energy.data,
        .virial = arrays->virial.data,
        .terms = arrays->terms.data,
        .pair_energies = arrays->pair_energies.data,
        .pair_virials = arrays->pair_virials.data,
    };
}

/* Packs the rows again. */
static double *finish_rows(test_solver solver, test_array *array, size_t rows, size_t width,
                           int stride, const char *name)
{
    double *values = test_array_finish_output(array, solver.precision, name);
    const size_t length = row_length(stride, width);
    size_t touched = 0;
    for (size_t i = 0; values && i < rows; i++) {
        for (size_t lane = width; lane < length; lane++)
            touched += values[i * length + lane] != SKIPPED_LANE;
        memmove(values + i * width, values + i * length, width * sizeof *values);
    }
    cr_expect(touched == 0, "the method changed %zu numbers between %s", touched, name);
    return values;
}

static void finish_outputs(test_solver solver, const test_call *call, outputs *arrays,
                           test_result *result)
{
    result->forces = (double (*)[3])finish_rows(solver, &arrays->forces, result->rows, 3,
                                                call->force_stride, "the forces");
    result->energies = finish_rows(solver, &arrays->energies, result->rows, 1, call->energy_stride,
                                   "the energies");
    result->torques = (double (*)[3])finish_rows(solver, &arrays->torques, result->rows, 3,
                                                 call->force_stride, "the torques");
    result->potential =
        finish_rows(solver, &arrays->potential, result->rows, 1, 0, "the potential");
    result->virials = finish_rows(solver, &arrays->virials, 6, result->rows,
                                  (int)result->rows + VIRIAL_PADDING, "the virials");
    result->energy = test_array_finish_output(&arrays->energy, FC_DOUBLE, "the energy");
    result->virial = test_array_finish_output(&arrays->virial, FC_DOUBLE, "the virial");
    result->terms = test_array_finish_output(&arrays->terms, FC_DOUBLE, "the terms");
    result->pair_energies =
        test_array_finish_output(&arrays->pair_energies, FC_DOUBLE, "the pair energies");
    result->pair_virials =
        test_array_finish_output(&arrays->pair_virials, FC_DOUBLE, "the pair virials");
}

static fc_status call_half(fc_solver *solver, test_half half, const fc_input *in,
                           const fc_output *out, fc_error *err)
{
    if (half == TEST_WHOLE)
        return fc_solver_compute(solver, in, out, err);
    if (half == TEST_EVALUATE)
        return fc_solver_evaluate(solver, in, out, err);
    return fc_solver_expand(solver, in, half == TEST_EXPAND_MORE, err);
}

test_solver test_solver_create(const fc_method *method, const fc_setup *setup)
{
    if (method->memory == FC_DEVICE)
        test_need_gpu();
    test_solver solver = {.method = method, .precision = setup->precision};
    assert_ok(fc_solver_create(method, setup, &solver.handle, &err));
    return solver;
}

fc_status test_try_compute(test_solver solver, const fc_system *system, const test_call *call,
                           test_result *result, fc_error *err)
{
    const test_call plain = {0};
    call = call ? call : &plain;
    *result = (test_result){
        .rows = call->targets || call->target_positions ? call->target_count : system->count,
        .term_count = fc_names_count(solver.method->terms),
        .type_count = system->type_count,
    };
    inputs given;
    outputs taken;
    const fc_input in = place_inputs(solver, system, call, &given);
    const fc_output out = place_outputs(solver, call, result, &taken);
    fc_status status = call_half(solver.handle, call->half, &in, &out, err);
    if (!status)
        status = fc_solver_check(solver.handle, err);
    finish_outputs(solver, call, &taken, result);
    finish_inputs(&given);
    return status;
}

test_result test_compute(test_solver solver, const fc_system *system, const test_call *call)
{
    test_result result;
    assert_ok(test_try_compute(solver, system, call, &result, &err));
    return result;
}

test_result test_evaluate(const fc_method *method, fc_precision precision, const fc_system *system,
                          const fc_params *params)
{
    const fc_setup setup = test_setup(system, params, precision);
    const test_solver solver = test_solver_create(method, &setup);
    const test_result result = test_compute(solver, system, NULL);
    fc_solver_destroy(solver.handle);
    return result;
}
