#include "tests/reference/errors.h"

#include "core/box.h"
#include "core/coulomb_params.h"
#include "core/params.h"
#include "core/vec3.h"
#include "tests/support/compare.h"
#include "tests/support/expect.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

fc_system *test_uniform(size_t count, uint64_t seed)
{
    return test_random_charges(fc_box_orthorhombic(10, 10, 10), count, seed);
}

fc_system *test_blob(size_t count)
{
    fc_system *system = test_uniform(count, 1);
    for (size_t i = 0; i < count / 2; i++)
        for (int x = 0; x < 3; x++)
            system->positions[i][x] = 4 + 0.15 * system->positions[i][x];
    return system;
}

fc_system *test_dimers(size_t count)
{
    fc_system *system = test_uniform(count, 2);
    for (size_t i = 1; i < count; i += 2) {
        double bond[3];
        fc_add_scaled(system->positions[i], -1, system->positions[i - 1], bond);
        fc_add_scaled(system->positions[i - 1], 0.3 / fc_norm(bond), bond, system->positions[i]);
        system->charges[i] = -system->charges[i - 1];
    }
    return system;
}

fc_system *test_crystal(int side, bool alternating)
{
    const int count = side * side * side;
    fc_system *system = test_uniform((size_t)count, 3);
    for (int i = 0; i < count; i++) {
        const int site[3] = {i % side, i / side % side, i / side / side};
        for (int x = 0; x < 3; x++)
            system->positions[i][x] = (site[x] + 0.3) * 10 / side;
        system->charges[i] = alternating && (site[0] + site[1] + site[2]) % 2 ? -1 : 1;
    }
    return system;
}

static void keep(fc_params *kept, const fc_params *params, const char *const *names)
{
    for (; *names; names++)
        if (fc_params_find(params, *names))
            fc_params_put(kept, *fc_params_find(params, *names));
}

test_result test_exact(const fc_system *system, const fc_params *params)
{
    fc_params *given = test_params(NULL, "accuracy=1e-14");
    keep(given, params, (const char *const[]){"part", "slab", "prefactor", "power", NULL});
    /* Only a part depends on the splitting. */
    if (fc_params_choice(params, &fc_param_part) != FC_PART_TOTAL)
        keep(given, params,
             fc_params_choice(params, &fc_param_splitting) == FC_SPLITTING_PROLATE
                 ? (const char *const[]){"splitting", "bandwidth", "cutoff", NULL}
                 : (const char *const[]){"alpha", NULL});
    return test_evaluate(fc_ewald_cpu(), FC_DOUBLE, system,
                         test_choose(fc_ewald_cpu(), system, given));
}

fc_errors test_measure(const test_result *result, const test_result *exact)
{
    const double rows = (double)result->rows;
    double energy2 = 0, virial2 = 0;
    for (size_t i = 0; i < result->rows; i++)
        energy2 += pow(result->energies[i] - exact->energies[i], 2);
    for (int i = 0; i < 9; i++)
        virial2 += pow(result->virial[i] - exact->virial[i], 2);
    return (fc_errors){test_force_distance(result, exact), sqrt(energy2 / rows),
                       sqrt(virial2) / rows};
}

fc_estimate test_estimate(const fc_method *method, const fc_system *system, const fc_params *params)
{
    const fc_setup setup = test_setup(system, params, FC_DOUBLE);
    const fc_input in = fc_system_input(system);
    fc_estimate estimate = {.size = sizeof estimate};
    assert_ok(fc_method_estimate(method, &setup, &in, &estimate, &err));
    return estimate;
}
