/* The axis, the centre, the far field and high orders. */
#include "tests/gravity/variants.h"

GPU_GRAVITY_TEST(EVERY_BASIS, scf_places, every_order_matches_the_twin)
{
    static const int ORDERS[][2] = {{0, 0},  {0, 5},  {5, 0},  {1, 1},   {10, 6},  {13, 7},
                                    {15, 3}, {16, 4}, {7, 8},  {20, 12}, {24, 2},  {25, 9},
                                    {3, 17}, {0, 32}, {64, 3}, {40, 32}, {64, 32}, {11, 5},
                                    {23, 6}, {32, 5}, {33, 6}, {25, 4},  {9, 32}};
    const fc_system *system = gravity_halo(517, 1);
    for (size_t i = 0; i < sizeof ORDERS / sizeof *ORDERS; i++)
        gravity_beside_twin(
            v, system,
            test_text("nmax=%d lmax=%d scale=1.25 center=0.05,0,-0.1", ORDERS[i][0], ORDERS[i][1]));
}

/* High orders have kernels of their own, which must also skip an l without losing its weight. */
GPU_GRAVITY_TEST(EVERY_BASIS, scf_places, filters_hold_at_high_orders)
{
    static const char *const TEXTS[] = {"nmax=20 lmax=12 even_l=1", "nmax=40 lmax=5 drop_dipole=1",
                                        "nmax=30 lmax=4 even_l=1", "nmax=13 lmax=7 spherical=1"};
    const fc_system *system = gravity_halo(517, 1);
    for (size_t i = 0; i < sizeof TEXTS / sizeof *TEXTS; i++)
        gravity_beside_twin(v, system, TEXTS[i]);
}

/* The sum over m of y_lm y_lm* depends only on the angle between two points. This holds every
 * harmonic to account without a second program. */
GRAVITY_TEST(EVERY_BASIS, scf_places, turning_the_system_turns_the_forces)
{
    static const char *const TEXTS[] = {"nmax=0 lmax=5", "nmax=20 lmax=12", "nmax=40 lmax=32"};
    const fc_system *system = gravity_halo(129, 2);
    fc_system *turned = test_copy(system);
    for (size_t i = 0; i < system->count; i++)
        for (int a = 0; a < 3; a++)
            turned->positions[i][a] = system->positions[i][(a + 1) % 3];
    for (int t = 0; t < 3; t++) {
        const test_result result = gravity_compute(v, turned, TEXTS[t], NULL);
        const test_result twin = gravity_twin(v, system, TEXTS[t], NULL);
        const test_result expected = {.rows = twin.rows,
                                      .forces = test_alloc(twin.rows, sizeof(double[3])),
                                      .potential = twin.potential};
        for (size_t i = 0; i < system->count; i++)
            for (int a = 0; a < 3; a++)
                expected.forces[i][a] = twin.forces[i][(a + 1) % 3];
        gravity_expect_same(v, &result, &expected, gravity_limit(v, TEXTS[t]), TEXTS[t]);
    }
}

/* A turn brings points on the z axis to the x axis, where no formula is singular. */
GRAVITY_TEST(EVERY_BASIS, scf_places, the_z_axis_is_like_any_other_line)
{
    static const double POINTS[][4] = {
        {0, 0, 0.75, 1},   {0, 0, -2, 1},        {-0.0, 0, 0x1p-20, 1}, {1e-4, 0, 1, 1},
        {0, -1e-8, -1, 1}, {1e-12, 1e-12, 3, 1}, {1e-25, 0, -0.5, 1},   {0, 0, -4096, 1}};
    enum { COUNT = sizeof POINTS / sizeof *POINTS };
    const char *text = "nmax=20 lmax=12";
    fc_system *system = gravity_halo(300, 3);
    for (size_t i = 0; i < COUNT; i++)
        memcpy(system->positions[i], POINTS[i], sizeof(double[3]));
    fc_system *turned = test_copy(system);
    for (size_t i = 0; i < system->count; i++)
        for (int a = 0; a < 3; a++)
            turned->positions[i][(a + 1) % 3] = system->positions[i][a];
    const test_result twin = gravity_twin(v, turned, text, NULL);
    double forces[COUNT][3];
    for (size_t i = 0; i < COUNT; i++)
        for (int a = 0; a < 3; a++)
            forces[i][a] = twin.forces[i][(a + 1) % 3];
    const test_result expected = {.rows = COUNT, .forces = forces, .potential = twin.potential};
    test_result result = gravity_compute(v, system, text, NULL);
    result.rows = COUNT;
    gravity_expect_rows(v, &result, &expected, 10 * v->rounding, "on the axis");
}

GRAVITY_TEST(EVERY_BASIS, scf_places, the_centre_feels_the_dipole_and_disturbs_nobody)
{
    const char *text = "center=0.5,-0.25,1";
    const double center[3] = {0.5, -0.25, 1};
    fc_system *system = gravity_halo(200, 4);
    memcpy(system->positions[0], center, sizeof center);
    const test_result result = gravity_compute(v, system, text, NULL);

    /* The l = 0 force is odd in the offset and l >= 2 vanishes with it, so the mean over two
     * opposite offsets is the pull of l = 1. Offsets of 2^-46 leave an error below 1e-11. */
    const gravity_variant twin = gravity_twin_of(v);
    test_result sides[2];
    for (int side = 0; side < 2; side++) {
        system->positions[0][0] = center[0] + (side ? 0x1p-46 : -0x1p-46);
        sides[side] = gravity_compute(&twin, system, text, NULL);
    }
    const test_result difference = test_add_scaled(&sides[1], -1, &sides[0]);
    test_result mean = test_add_scaled(&sides[0], 0.5, &difference);
    gravity_expect_same(v, &result, &mean, v->rounding, "one particle at the centre");
    test_result first = result;
    first.rows = mean.rows = 1;
    gravity_expect_rows(v, &first, &mean, 10 * v->rounding, "at the centre");

    system->positions[0][0] = center[0];
    const test_result level = gravity_compute(v, system, test_text("%s drop_dipole=1", text), NULL);
    cr_expect(fc_norm(level.forces[0]) == 0, "%s: a force at the centre without l = 1", v->name);
}

GRAVITY_TEST(EVERY_BASIS, scf_places, high_orders_hold_from_1e_minus_6_to_1e6)
{
    static const char *const TEXTS[] = {"nmax=8 lmax=16", "nmax=40 lmax=32", "nmax=64 lmax=3"};
    const fc_system *points = gravity_ladder(1e-6, 1e6, 97);
    const fc_system *halo = gravity_halo(4000, 5);
    const test_call call = gravity_at(points, TEST_WHOLE);
    for (int t = 0; t < 3; t++) {
        const double limit = gravity_limit(v, TEXTS[t]);
        test_result result = gravity_compute(v, halo, TEXTS[t], &call);
        test_result twin = gravity_twin(v, halo, TEXTS[t], &call);
        gravity_expect_rows(v, &result, &twin, 10 * limit, TEXTS[t]);

        /* As sources the points hold a point mass. Its series does not converge, and terms far
         * larger than the force cancel in the outskirts, so only the rms is bounded. */
        result = gravity_compute(v, points, TEXTS[t], &call);
        twin = gravity_twin(v, points, TEXTS[t], &call);
        gravity_expect_same(v, &result, &twin, limit, TEXTS[t]);
    }
}

GRAVITY_TEST(EVERY_BASIS, scf_places, radii_whose_squares_leave_the_range_are_harmless)
{
    const bool single = v->precision == FC_SINGLE;
    fc_system *system = gravity_halo(103, 6);
    memcpy(system->positions[100], (double[3]){single ? 1e-30 : 1e-200, 0, 0}, sizeof(double[3]));
    system->positions[101][1] = single ? 1e30 : -1e200;
    system->positions[102][0] = system->positions[102][2] = single ? -3e38 : 1.7e308;
    test_result result = gravity_compute(v, system, "", NULL);
    /* A float still holds the true potential, about 1 / r. */
    for (int i = 101; i < 103; i++)
        cr_expect(fc_norm(result.forces[i]) == 0 &&
                      fabs(result.potential[i]) <= (single ? 1e-29 : 0),
                  "%s: particle %d feels a field", v->name, i);
    cr_expect(isfinite(fc_norm(result.forces[100])), "%s: beside the centre", v->name);

    test_result expected = gravity_twin(v, test_head(system, 101), "", NULL);
    expect_near(result.potential[100], expected.potential[100],
                v->rounding * fabs(expected.potential[100]), v->name);
    result.rows = expected.rows = 100;
    gravity_expect_same(v, &result, &expected, v->rounding, "the other particles");
}

Test(scf_places, the_force_is_minus_the_gradient_at_the_highest_order)
{
    const gravity_variant v = {.name = "scf", .method = fc_scf_cpu(), .is_scf = true, .tuning = ""};
    const char *text = "nmax=64 lmax=32 scale=1.3 G=2 center=0.1,0,0";
    const double h = 1e-6, at[3] = {0.6, -0.7, 0.4};
    fc_system *points = gravity_ladder(1, 2, 7);
    for (int i = 0; i < 7; i++)
        memcpy(points->positions[i], at, sizeof at);
    for (int i = 0; i < 6; i++)
        points->positions[i][i / 2] += i % 2 ? h : -h;
    const test_call call = gravity_at(points, TEST_WHOLE);
    const test_result field = gravity_compute(&v, gravity_halo(50, 7), text, &call);
    /* Rounding gives 1e-14 / h, and truncation (64 h)^2. */
    for (size_t a = 0; a < 3; a++)
        expect_near(field.forces[6][a],
                    (field.potential[2 * a] - field.potential[2 * a + 1]) / (2 * h), 2e-8, "force");
}
