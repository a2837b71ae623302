/* The expansion against smooth models: truncation error, and particle noise. */
#include "tests/gravity/variants.h"

static test_result smooth_field(const gravity_variant *v, fc_model model, const char *text,
                                const fc_system *points)
{
    const fc_setup setup = gravity_setup(v, points->count, text);
    fc_scf_params params;
    assert_ok(fc_scf_params_read(&setup, &params, &err));
    const size_t count = fc_scf_coefficient_count(params.nmax, params.lmax);
    double *coefficients = test_alloc(count, sizeof *coefficients);
    assert_ok(fc_model_coefficients(&model, &params, coefficients, &err));
    const test_solver solver = test_solver_create(v->method, &setup);
    assert_ok(fc_solver_set_coefficients(solver.handle, coefficients, count, &err));
    const test_result field = test_compute(solver, points, &(test_call){.half = TEST_EVALUATE});
    fc_solver_destroy(solver.handle);
    return field;
}

static test_result exact_field(fc_model model, const fc_system *points)
{
    const test_result field = {.rows = points->count,
                               .forces = test_alloc(points->count, sizeof(double[3])),
                               .potential = test_alloc(points->count, sizeof(double))};
    for (size_t i = 0; i < points->count; i++)
        field.potential[i] = fc_model_field(&model, points->positions[i], field.forces[i]);
    return field;
}

static double worst_truncation(const gravity_variant *v, fc_model model, const char *text,
                               const fc_system *points)
{
    const test_result field = smooth_field(v, model, text, points);
    const test_result exact = exact_field(model, points);
    double worst = 0;
    for (size_t i = 0; i < points->count; i++) {
        const double error =
            gravity_distance(field.forces[i], exact.forces[i]) / fc_norm(exact.forces[i]);
        worst = isnan(error) || error > worst ? error : worst;
    }
    return worst;
}

GRAVITY_TEST(EVERY_BASIS, scf_accuracy, the_sphere_of_a_basis_needs_one_term)
{
    const fc_model model = {v->basis ? FC_PLUMMER : FC_HERNQUIST, 3, 2.5, {0, 0, 0}, {1, 1, 1}};
    const fc_system *points = gravity_ladder(1e-6, 1e6, 50);
    const test_result exact = exact_field(model, points);
    static const char *const ORDERS[] = {"nmax=0 lmax=0", "nmax=10 lmax=6"};
    for (int t = 0; t < 2; t++) {
        /* A core's force vanishes at the centre, where the rounding of the dipole does not. */
        const char *text =
            test_text("%s scale=2.5 drop_dipole=%d", ORDERS[t], model.profile == FC_PLUMMER);
        const test_result field = smooth_field(v, model, text, points);
        gravity_expect_rows(v, &field, &exact, v->rounding, text);
    }
}

GRAVITY_TEST(SCF, scf_accuracy, a_plummer_sphere_converges_at_the_known_rate)
{
    const fc_model model = fc_model_sphere(FC_PLUMMER);
    const fc_system *points = gravity_ladder(0.1, 10, 200);
    /* Known to two digits. */
    expect_near(worst_truncation(v, model, "nmax=6 lmax=0", points), 7.6e-2, 0.05e-2, v->name);
    expect_near(worst_truncation(v, model, "nmax=16 lmax=2", points), 1.8e-5, 0.05e-5 + v->rounding,
                v->name);
}

GRAVITY_TEST(SCF, scf_accuracy, a_triaxial_model_off_the_centre_converges_to_its_field)
{
    fc_model model = fc_model_triaxial();
    model.profile = FC_PLUMMER;
    const fc_system *points = gravity_ladder(0.1, 10, 100);
    static const char *const TEXTS[] = {"nmax=6 lmax=2", "nmax=12 lmax=6", "nmax=20 lmax=12"};
    /* The density is analytic, so the error falls geometrically: by about 2 for each l. */
    double last = 1;
    for (int t = 0; t < 3; t++) {
        const double error = worst_truncation(v, model, TEXTS[t], points);
        cr_expect(error < last / 8, "%s, %s: error %.2e after %.2e", v->name, TEXTS[t], error,
                  last);
        last = error;
    }
}

/* Each multipole of this sphere is analytic in xi, and is under a sixth of the one before it. */
GRAVITY_TEST(OTHER_BASES, scf_accuracy, a_plummer_sphere_of_another_scale_and_centre_converges)
{
    const fc_model model = {FC_PLUMMER, 1, 1.25, {0.1, -0.05, 0.08}, {1, 1, 1}};
    const double error =
        worst_truncation(v, model, "nmax=20 lmax=12", gravity_ladder(0.3, 30, 100));
    expect_near(error, 0, pow(6, -12) + v->rounding, v->name);
}

GRAVITY_TEST(SCF, scf_accuracy, noise_falls_as_the_root_of_the_count)
{
    enum { DRAWS = 4 };
    static const size_t COUNTS[] = {250, 16000};
    const char *text = "nmax=6 lmax=4";
    const fc_model model = fc_model_triaxial();
    const fc_system *points = gravity_ladder(0.3, 3, 200);
    const test_result smooth = smooth_field(v, model, text, points);
    const test_call call = gravity_at(points, TEST_WHOLE);
    double variance[2] = {0};
    for (unsigned k = 0; k < 2 * DRAWS; k++) {
        const test_result noisy =
            gravity_compute(v, gravity_sample(model, COUNTS[k % 2], k + 1), text, &call);
        variance[k % 2] += pow(test_force_distance(&noisy, &smooth), 2);
    }
    /* Some 20 modes in each of 4 draws fix a variance to 16%, and so the slope to 0.027. */
    expect_near(log(variance[1] / variance[0]) / (2 * log(64)), -0.5, 3 * 0.027, v->name);
}
