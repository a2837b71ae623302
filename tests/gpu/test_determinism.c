/* deterministic: true */
#include "tests/support/compare.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

enum { COUNT = 30000, MOLECULE = 4 };

static size_t *identity(void)
{
    size_t *place = test_alloc(COUNT, sizeof *place);
    for (size_t i = 0; i < COUNT; i++)
        place[i] = i;
    return place;
}

static size_t *shuffled(uint64_t seed)
{
    size_t *place = identity();
    for (size_t i = COUNT - 1; i > 0; i--) {
        const size_t j = (size_t)(test_random(&seed) * (double)(i + 1)), old = place[i];
        place[i] = place[j];
        place[j] = old;
    }
    return place;
}

/* A charged slab with exclusions and a crowd that splits bins; particle i is stored at place[i]. */
static fc_system *arranged(const size_t *place)
{
    const fc_system *original = test_random_charges(test_triclinic_box(), COUNT, 1);
    fc_system *system = test_copy(original);
    fc_excluded_pair *pairs = test_alloc((size_t)COUNT * MOLECULE, sizeof *pairs);
    size_t pair_count = 0;
    for (size_t i = 0; i < COUNT; i++) {
        for (int a = 0; a < 3; a++)
            system->positions[place[i]][a] = original->positions[i][a] / (i % 3 ? 1 : 7);
        system->charges[place[i]] = original->charges[i] * (i % 1000 ? 1 : 37.3);
        for (size_t j = i - i % MOLECULE; j < i; j++)
            pairs[pair_count++] = (fc_excluded_pair){(int32_t)place[i], (int32_t)place[j], 0.5};
    }
    assert_ok(fc_system_exclude(system, pairs, pair_count, &err));
    return system;
}

static size_t differing_numbers(const test_result *first, const test_result *other,
                                const size_t *place)
{
    size_t count = *first->energy != *other->energy;
    for (int n = 0; n < 9; n++)
        count += first->virial[n] != other->virial[n];
    for (size_t i = 0; i < COUNT; i++) {
        count += first->energies[i] != other->energies[place[i]];
        for (int a = 0; a < 3; a++)
            count += first->forces[i][a] != other->forces[place[i]][a];
    }
    return count;
}

static void expect_same_bits(fc_precision precision, const char *variant)
{
    const fc_params *params = test_params(
        test_params(NULL, "alpha=3 cutoff=0.8 mesh=32,30,64 order=5 slab=2 deterministic=1"),
        variant);
    const fc_system *system = arranged(identity());
    const fc_setup setup = test_setup(system, params, precision);
    const test_solver solver = test_solver_create(fc_p3m_gpu(), &setup);
    const test_result first = test_compute(solver, system, NULL);
    for (uint64_t run = 0; run < 8; run++) {
        const size_t *place = run < 4 ? identity() : shuffled(run);
        const test_result again = test_compute(solver, arranged(place), NULL);
        const size_t differing = differing_numbers(&first, &again, place);
        cr_expect(differing == 0, "%s, %s: %zu numbers differ", variant,
                  run < 4 ? "repeated" : "shuffled", differing);
    }
    fc_solver_destroy(solver.handle);
}

static void expect_every_variant(fc_precision precision)
{
    expect_same_bits(precision, "diff=ik");
    expect_same_bits(precision, "diff=ad chunk=100");
    expect_same_bits(precision, "diff=ad kernel=atomic");
}

Test(gpu_determinism, single_repeats_its_bits_in_any_order)
{
    expect_every_variant(FC_SINGLE);
}

Test(gpu_determinism, double_repeats_its_bits_in_any_order)
{
    expect_every_variant(FC_DOUBLE);
}
