#include "tests/gpu/twin.h"

#include "core/box.h"
#include "core/solver.h"
#include "tests/support/compare.h"
#include "tests/support/expect.h"
#include "tests/support/gpu.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

double test_tolerance_of(fc_precision precision)
{
    return precision == FC_DOUBLE ? 1e-11 : 1e-5;
}

void test_expect_twin(const fc_system *system, const char *method, const char *const *tunings)
{
    static const struct {
        const char *outputs;
        test_call call;
    } CALLS[] = {{"all outputs", {.omitted = 0}},
                 {"no totals", {.omitted = FC_OUT_ENERGY | FC_OUT_VIRIAL | FC_OUT_TERMS}},
                 {"forces only", {.omitted = ~(unsigned)FC_OUT_FORCES}}};
    const fc_system *rounded = test_rounded(system, FC_SINGLE);
    const fc_params *params = test_params(NULL, method);
    const test_result twin = test_evaluate(fc_p3m_cpu(), FC_DOUBLE, rounded, params);
    for (; *tunings; tunings++)
        for (fc_precision precision = FC_DOUBLE; precision <= FC_MIXED; precision++) {
            const fc_setup setup = test_setup(rounded, test_params(params, *tunings), precision);
            const test_solver solver = test_solver_create(fc_p3m_gpu(), &setup);
            for (size_t c = 0; c < sizeof CALLS / sizeof *CALLS; c++) {
                const test_result result = test_compute(solver, rounded, &CALLS[c].call);
                test_expect_same(&result, &twin, test_tolerance_of(precision),
                                 test_text("%s %s in %s, %s", method, *tunings,
                                           fc_precision_names[precision], CALLS[c].outputs));
            }
            fc_solver_destroy(solver.handle);
        }
}

fc_system *test_jittered_lattice(fc_box box, size_t side)
{
    fc_system *system = test_random_charges(box, side * side * side, 1);
    uint64_t seed = 2;
    for (size_t i = 0; i < system->count; i++) {
        double *position = memcpy(system->positions[i], box.origin, sizeof box.origin);
        for (size_t a = 0, digits = i; a < 3; a++, digits /= side) {
            const double along = ((double)(digits % side) + test_random(&seed) / 2) / (double)side;
            for (int axis = 0; axis < 3; axis++)
                position[axis] += along * box.cell[a][axis];
        }
    }
    return system;
}

fc_system *test_molecules(fc_system *system, size_t size, double spread)
{
    fc_excluded_pair *pairs = test_alloc(system->count * size, sizeof *pairs);
    size_t count = 0;
    uint64_t seed = 3;
    for (size_t i = 0; i < system->count; i++) {
        const size_t first = i - i % size;
        for (int a = 0; a < 3 && i > first; a++)
            system->positions[i][a] =
                system->positions[first][a] + spread * (2 * test_random(&seed) - 1);
        for (size_t j = first; j < i; j++)
            pairs[count++] = (fc_excluded_pair){(int32_t)i, (int32_t)j, i - j > 1 ? 0.5 : 0};
    }
    assert_ok(fc_system_exclude(system, pairs, count, &err));
    return system;
}

fc_system *test_positive(fc_system *system)
{
    for (size_t i = 0; i < system->count; i++)
        system->charges[i] = fabs(system->charges[i]);
    return system;
}

fc_system *test_crowd_beside_a_gas(size_t count)
{
    fc_system *system = test_random_charges(fc_box_orthorhombic(40, 40, 40), count, 15);
    for (size_t i = 0; i < system->count; i++) {
        for (int a = 0; a < 3 && i % 4 != 0; a++)
            system->positions[i][a] /= i % 4 == 1 ? 3 : 12;
        system->charges[i] *= i % 7 != 0;
    }
    return system;
}
