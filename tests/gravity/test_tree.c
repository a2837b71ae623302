/* The tree that screens a direct sum. */
#include "core/random.h"
#include "core/vec3.h"
#include "reference/gravity/tree.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"

enum { COUNT = 3000 };

/* A cusp with masses over four decades, some tracers, one negative mass and a heap in one place. */
static fc_system awkward_cluster(void)
{
    fc_system system = {.count = COUNT,
                        .positions = test_alloc(COUNT, sizeof *system.positions),
                        .masses = test_alloc(COUNT, sizeof *system.masses)};
    for (size_t i = 0; i < COUNT; i++) {
        const double radius = i < 100 ? 0 : pow(10, 3 * fc_random_at(5 * i + 3) - 2);
        for (size_t a = 0; a < 3; a++)
            system.positions[i][a] = 1000 + radius * (fc_random_at(5 * i + a) - 0.5);
        system.masses[i] = i % 10 ? pow(10, -4 * fc_random_at(5 * i + 4)) : 0;
    }
    system.masses[777] = -1;
    return system;
}

/* The rms error of the accelerations, and the worst of the potential; both relative. */
static void measure(double opening, double errors[2])
{
    const fc_system system = awkward_cluster();
    const fc_nbody_params params = {.softening = 0.01, .gravity = 2};
    double (*accelerations)[3] = test_alloc(COUNT, sizeof *accelerations);
    double *potential = test_alloc(COUNT, sizeof *potential), miss2 = 0, all2 = 0;
    assert_ok(fc_tree_field(&system, params, opening, accelerations, potential, &err));
    errors[1] = 0;
    for (size_t i = 0; i < COUNT; i++) {
        double pull[3] = {0}, depth = 0, d[3];
        for (size_t j = 0; j < COUNT; j++) {
            fc_add_scaled(system.positions[j], -1, system.positions[i], d);
            const double s = sqrt(fc_dot(d, d) + 1e-4),
                         well = j == i ? 0 : 2 * system.masses[j] / s;
            fc_add_scaled(pull, well / (s * s), d, pull);
            depth += well;
        }
        fc_add_scaled(accelerations[i], -1, pull, d);
        miss2 += fc_dot(d, d);
        all2 += fc_dot(pull, pull);
        errors[1] = fmax(errors[1], fabs(potential[i] / depth + 1));
    }
    errors[0] = sqrt(miss2 / all2);
}

Test(tree, it_converges_to_the_direct_sum_as_a_quadrupole_does)
{
    double wide[2], narrow[2], direct[2];
    measure(0.4, wide);
    measure(0.1, narrow);
    measure(0, direct);
    /* The first term left out is at most opening^3 of a node's potential. */
    cr_expect(wide[1] < pow(0.4, 3) && narrow[1] < pow(0.1, 3));
    /* A wrong quadrupole would leave an error that falls only as the square. */
    cr_expect(narrow[0] < wide[0] / pow(4, 3), "%g after %g", narrow[0], wide[0]);
    cr_expect(direct[0] < 1e-13 && direct[1] < 1e-13, "rounding in sums of 3000 terms");
}
