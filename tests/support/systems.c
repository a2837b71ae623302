#include "tests/support/systems.h"

#include "core/vec3.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"

double test_random(uint64_t *state)
{
    /* Knuth's MMIX generator. Its high bits are the good ones. */
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return ldexp((double)(*state >> 11), -53);
}

static fc_system *blank_system(fc_box box, size_t count)
{
    fc_system *system = test_alloc(1, sizeof *system);
    system->box = box;
    assert_ok(fc_system_alloc(system, count, FC_IN_CHARGES, &err));
    return system;
}

fc_system *test_charges(fc_box box, size_t count, const double rows[][4])
{
    fc_system *system = blank_system(box, count);
    for (size_t i = 0; i < count; i++) {
        memcpy(system->positions[i], rows[i], sizeof system->positions[i]);
        system->charges[i] = rows[i][3];
    }
    return system;
}

fc_system *test_random_charges(fc_box box, size_t count, uint64_t seed)
{
    fc_system *system = blank_system(box, count);
    for (size_t i = 0; i < count; i++) {
        memcpy(system->positions[i], box.origin, sizeof box.origin);
        for (int a = 0; a < 3; a++)
            fc_add_scaled(system->positions[i], test_random(&seed), box.cell[a],
                          system->positions[i]);
        system->charges[i] = i % 2 ? -system->charges[i - 1] : 0.5 + test_random(&seed);
    }
    fc_system_round_to_float(system);
    return system;
}

fc_system *test_head(const fc_system *system, size_t count)
{
    fc_system *copy = test_alloc(1, sizeof *copy);
    assert_ok(fc_system_copy(system, count, copy, &err));
    return copy;
}

fc_system *test_copy(const fc_system *system)
{
    return test_head(system, system->count);
}

fc_system *test_rounded(const fc_system *system, fc_precision precision)
{
    fc_system *copy = test_copy(system);
    if (precision == FC_SINGLE)
        fc_system_round_to_float(copy);
    return copy;
}

fc_box test_triclinic_box(void)
{
    return (fc_box){.cell = {{9.5, 1, -0.5}, {2.5, 10, 1.5}, {-2, 3, 11}}, .periodic = {1, 1, 1}};
}

fc_box test_sheared_box(void)
{
    return (fc_box){.cell = {{9, 0, 0}, {11.5, 10, 0}, {-10, 12.5, 11}}, .periodic = {1, 1, 1}};
}
