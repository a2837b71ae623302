/* The direct sum. */
#include "tests/gravity/variants.h"

GRAVITY_TEST(NBODY, nbody, two_bodies_obey_newton_and_plummer)
{
    /* 3 apart, and 5 with softening 4. */
    const fc_system *pair = gravity_bodies(2, (const double[][4]){{1, 1, 1, 2}, {2, 3, -1, 5}});
    for (int softened = 0; softened < 2; softened++) {
        const double r = softened ? 5 : 3, pull = 7 * 2 * 5 / (r * r * r);
        double forces[2][3] = {{pull, 2 * pull, -2 * pull}, {-pull, -2 * pull, 2 * pull}};
        double potential[2] = {-7 * 5 / r, -7 * 2 / r}, energy = -7 * 2 * 5 / r;
        const test_result expected = {
            .rows = 2, .forces = forces, .potential = potential, .energy = &energy};
        const char *text = softened ? "G=7 softening=4" : "G=7";
        const test_result result = gravity_compute(v, pair, text, NULL);
        gravity_expect_same(v, &result, &expected, v->rounding, text);
    }
}

static test_result textbook_sum(const fc_system *system, double softening)
{
    const test_result sum = {.rows = system->count,
                             .forces = test_alloc(system->count, sizeof(double[3])),
                             .potential = test_alloc(system->count, sizeof(double))};
    for (size_t i = 0; i < system->count; i++)
        for (size_t j = 0; j < system->count; j++) {
            if (i == j || system->masses[j] == 0)
                continue;
            double apart[3];
            fc_add_scaled(system->positions[j], -1, system->positions[i], apart);
            const double r = hypot(fc_norm(apart), softening);
            sum.potential[i] -= system->masses[j] / r;
            fc_add_scaled(sum.forces[i], system->masses[i] * system->masses[j] / (r * r * r), apart,
                          sum.forces[i]);
        }
    return sum;
}

GRAVITY_TEST(NBODY, nbody, many_bodies_match_the_textbook_and_the_virial_theorem)
{
    fc_system *system = gravity_halo(777, 1);
    system->masses[5] = 0;
    system->masses[6] *= -1;
    memset(system->positions[7], 0, sizeof(double[3])); /* where padding tends to lie */
    const test_result result = gravity_compute(v, system, "", NULL);
    const test_result expected = textbook_sum(system, 0);
    gravity_expect_same(v, &result, &expected, v->rounding, "unsoftened");
    expect_near(result.virial[0] + result.virial[4] + result.virial[8], *result.energy,
                v->rounding * fabs(*result.energy), "the trace of the virial");
}

GRAVITY_TEST(NBODY, nbody, coincident_bodies_need_softening_or_no_mass)
{
    fc_system *system = gravity_halo(300, 2);
    memcpy(system->positions[290], system->positions[17], sizeof(double[3]));
    const test_solver solver = gravity_solver(v, system->count, "");
    test_result result;
    expect_refusal(test_try_compute(solver, system, NULL, &result, &err), FC_ERR_INPUT,
                   "coincides");
    const fc_system point = {.count = 1, .positions = system->positions + 40};
    const test_call on_particle = gravity_at(&point, TEST_WHOLE);
    expect_refusal(test_try_compute(solver, test_head(system, 100), &on_particle, &result, &err),
                   FC_ERR_INPUT, "coincides");

    result = gravity_compute(v, system, "softening=0.125", NULL);
    test_result expected = textbook_sum(system, 0.125);
    gravity_expect_same(v, &result, &expected, v->rounding, "softened");

    system->masses[17] = system->masses[290] = system->masses[40] = 0;
    result = test_compute(solver, system, NULL);
    expected = textbook_sum(system, 0);
    gravity_expect_same(v, &result, &expected, v->rounding, "massless");
    result = test_compute(solver, system, &on_particle);
    expect_near(result.potential[0], expected.potential[40],
                v->rounding * fabs(expected.potential[40]), "on a massless particle");
    fc_solver_destroy(solver.handle);
}

Test(nbody, a_field_that_overflows_is_refused)
{
    const gravity_variant v = {.name = "nbody", .method = fc_nbody_cpu(), .tuning = ""};
    const fc_system *pair =
        gravity_bodies(2, (const double[][4]){{0, 0, 0, 1e100}, {1e-150, 0, 0, 1e100}});
    const test_solver solver = gravity_solver(&v, 2, "");
    test_result result;
    expect_refusal(test_try_compute(solver, pair, NULL, &result, &err), FC_ERR_INPUT,
                   "particle 0 overflows");
    fc_solver_destroy(solver.handle);
}
