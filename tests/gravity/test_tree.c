/* The tree that screens a direct sum. */
#include "core/params.h"
#include "core/random.h"
#include "core/vec3.h"
#include "reference/gravity/softening.h"
#include "reference/gravity/tree.h"
#include "tests/support/evaluate.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"

enum { COUNT = 3000 };

/* A cusp with masses over four decades, some tracers, one negative mass and a heap in one place. */
static fc_system awkward_cluster(void)
{
    static char *NAMES[] = {"A", "B", "C"};
    fc_system system = {.count = COUNT,
                        .positions = test_alloc(COUNT, sizeof *system.positions),
                        .masses = test_alloc(COUNT, sizeof *system.masses),
                        .types = test_alloc(COUNT, sizeof *system.types),
                        .type_count = 3,
                        .type_names = NAMES};
    for (size_t i = 0; i < COUNT; i++) {
        const double radius = i < 100 ? 0 : pow(10, 3 * fc_random_at(5 * i + 3) - 2);
        for (size_t a = 0; a < 3; a++)
            system.positions[i][a] = 1000 + radius * (fc_random_at(5 * i + a) - 0.5);
        system.masses[i] = i % 10 ? pow(10, -4 * fc_random_at(5 * i + 4)) : 0;
        system.types[i] = (int32_t)(i % 3);
    }
    system.masses[777] = -1;
    return system;
}

typedef struct tree_error {
    double rms_acceleration, worst_potential; /* both relative */
} tree_error;

/* Only particles with mass show their acceleration in the direct sum's forces. */
static tree_error measure(const fc_system *system, const fc_params *given,
                          const test_result *direct, double opening)
{
    const fc_setup setup = test_setup(system, given, FC_DOUBLE);
    fc_auto_nbody_params params = {0};
    assert_ok(fc_nbody_params_read(&setup, &params, &err));
    double (*accelerations)[3] = test_alloc(COUNT, sizeof *accelerations);
    double *potential = test_alloc(COUNT, sizeof *potential), miss2 = 0, all2 = 0, worst = 0;
    assert_ok(fc_tree_field(system, &params, opening, accelerations, potential, &err));
    for (size_t i = 0; i < COUNT; i++) {
        worst = fmax(worst, fabs(potential[i] / direct->potential[i] - 1));
        if (system->masses[i] == 0)
            continue;
        double miss[3];
        fc_add_scaled(accelerations[i], -1 / system->masses[i], direct->forces[i], miss);
        miss2 += fc_dot(miss, miss);
        all2 += pow(fc_norm(direct->forces[i]) / system->masses[i], 2);
    }
    return (tree_error){sqrt(miss2 / all2), worst};
}

static void expect_convergence(const fc_params *params, const char *what)
{
    const fc_system system = awkward_cluster();
    const test_result direct = test_evaluate(fc_nbody_cpu(), FC_DOUBLE, &system, params);
    const tree_error wide = measure(&system, params, &direct, 0.4),
                     narrow = measure(&system, params, &direct, 0.1),
                     none = measure(&system, params, &direct, 0);
    /* The first term left out is at most opening^3 of a node's potential. */
    cr_expect(wide.worst_potential < pow(0.4, 3) && narrow.worst_potential < pow(0.1, 3), "%s",
              what);
    /* A wrong quadrupole would leave an error that falls only as the square. */
    cr_expect(narrow.rms_acceleration < wide.rms_acceleration / pow(4, 3), "%s: %g after %g", what,
              narrow.rms_acceleration, wide.rms_acceleration);
    cr_expect(none.rms_acceleration < 1e-13 && none.worst_potential < 1e-13,
              "%s: rounding in sums of 3000 terms", what);
}

Test(tree, it_converges_to_the_direct_sum_as_a_quadrupole_does)
{
    static const fc_param LENGTHS[] = {{.name = "A", .count = 1, .number = {0.3}},
                                       {.name = "C", .count = 1, .number = {0.002}}};
    static const char *const TEXTS[] = {"G=2 softening=0.01",
                                        "softening=0.01 softening_kernel=spline",
                                        "softening=0.1 softening_kernel=spline"};
    for (size_t t = 0; t < sizeof TEXTS / sizeof *TEXTS; t++) {
        fc_params *params = test_params(NULL, TEXTS[t]);
        expect_convergence(params, TEXTS[t]);
        fc_params_put(params,
                      (fc_param){.name = "softening_by_type", .items = LENGTHS, .item_count = 2});
        expect_convergence(params, test_text("%s, by type", TEXTS[t]));
    }
}

/* Each factor is minus the slope of the one before it, over r. A central difference over 1e-5 of r
 * errs by about 1e-9. */
Test(tree, the_higher_derivatives_of_the_spline_follow_from_its_potential)
{
    for (int step = 0; step < 20; step++) {
        const double r = 0.2 + 0.17 * step;
        double derivative[3][4];
        for (int side = 0; side < 3; side++) {
            const fc_softened g = fc_spline_softened(pow(r * (1 + 1e-5 * (side - 1)), 2), 1);
            const double factors[] = {g.depth, g.pull, g.tide, g.tide_slope};
            for (int k = 0; k < 4; k++)
                derivative[side][k] = factors[k] * pow(g.inverse, 2 * k + 1);
        }
        for (int k = 1; k < 4; k++)
            expect_near(derivative[1][k],
                        (derivative[0][k - 1] - derivative[2][k - 1]) / (2e-5 * r * r),
                        1e-7 * derivative[1][k], test_text("D^%d at r = %g", k, r));
    }
}
