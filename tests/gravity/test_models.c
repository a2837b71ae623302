/* Smooth models, and the twin's own arithmetic. */
#include <gsl/gsl_integration.h>
#include <gsl/gsl_sf_gegenbauer.h>
#include <gsl/gsl_sf_legendre.h>

#include "tests/gravity/variants.h"
#include "tests/support/threads.h"

static const gravity_variant *twin(void)
{
    static gravity_variant v = {.name = "scf", .is_scf = true, .tuning = ""};
    v.method = fc_scf_cpu();
    return &v;
}

static const fc_model MODELS[] = {
    {FC_HERNQUIST, 2, 0.5, {1, 2, 3}, {1, 1, 1}},
    {FC_PLUMMER, 2, 0.5, {1, 2, 3}, {2, 2, 2}},
    {FC_HERNQUIST, 3, 1.5, {0.3, 0, -0.2}, {1, 0.7, 0.35}},
    {FC_PLUMMER, 3, 1.5, {0.3, 0, -0.2}, {0.2, 2, 1}},
};
enum { MODEL_COUNT = sizeof MODELS / sizeof *MODELS };

static void expect_poisson(const fc_model *model, const double offset[3])
{
    const double r = fc_norm(offset), h = 1e-5 * r;
    double at[3], acceleration[3], divergence = 0;
    fc_add_scaled(model->center, 1, offset, at);
    const double potential = fc_model_field(model, at, acceleration);
    for (int a = 0; a < 3; a++) {
        double moved[3] = {at[0], at[1], at[2]}, ahead[3], behind[3];
        moved[a] = at[a] + h;
        double slope = fc_model_field(model, moved, ahead);
        moved[a] = at[a] - h;
        slope = (slope - fc_model_field(model, moved, behind)) / (2 * h);
        /* Here and below: truncation (1e-5 / flattening)^2, and rounding 1e-15 / 1e-5. */
        expect_near(acceleration[a], -slope, 1e-8 * fabs(potential) / r, "acceleration");
        divergence += (ahead[a] - behind[a]) / (2 * h);
    }
    expect_near(divergence, -4 * M_PI * fc_model_density(model, at),
                3e-8 * fc_norm(acceleration) / r, "divergence");
}

Test(models, fields_solve_poissons_equation_and_hold_the_mass)
{
    const fc_system *offsets = gravity_ladder(0.01, 1e4, 25);
    for (const fc_model *model = MODELS; model < MODELS + MODEL_COUNT; model++) {
        for (size_t i = 0; i < offsets->count; i++)
            expect_poisson(model, offsets->positions[i]);
        double acceleration[3];
        const double far = fc_model_field(model, (const double[3]){6e14, 0, 8e14}, acceleration);
        expect_near(far * 1e15, -model->mass, 1e-13, "r Phi at 1e15"); /* the rest is 1 / r */
        cr_expect(isfinite(fc_model_field(model, model->center, acceleration)));
        cr_expect(fc_norm(acceleration) == 0);
    }
}

Test(models, the_homoeoid_integral_matches_closed_forms)
{
    const fc_system *points = gravity_ladder(1e-8, 1e8, 33);
    for (fc_density_profile profile = FC_HERNQUIST; profile <= FC_PLUMMER; profile++) {
        const fc_model sphere = fc_model_sphere(profile);
        fc_model nearly = sphere;
        nearly.axes[1] = nextafter(1, 0);
        for (size_t i = 0; i < points->count; i++) {
            double closed[3], summed[3];
            const double potential = fc_model_field(&sphere, points->positions[i], closed);
            expect_near(fc_model_field(&nearly, points->positions[i], summed), potential,
                        1e-14 * fabs(potential), "potential"); /* 300 terms of one sign */
            expect_near(gravity_distance(summed, closed), 0, 1e-14 * fc_norm(closed), "force");
        }
    }
    /* At the centre of an oblate spheroid, Phi = -asin(e) / e. */
    const fc_model oblate = {FC_HERNQUIST, 1, 1, {0, 0, 0}, {1, 1, 0.1}};
    double acceleration[3];
    expect_near(fc_model_field(&oblate, oblate.center, acceleration), -acos(0.1) / sqrt(0.99),
                1e-14, "the centre of a spheroid");
}

Test(models, samples_have_the_models_potential)
{
    enum { COUNT = 40000 };
    const gravity_variant nbody = {.method = fc_nbody_cpu(), .tuning = ""};
    for (const fc_model *model = MODELS; model < MODELS + MODEL_COUNT; model++) {
        fc_system *points = gravity_ladder(0.1, 20, 12);
        for (size_t i = 0; i < points->count; i++)
            fc_add_scaled(points->positions[i], 1, model->center, points->positions[i]);
        const test_call call = gravity_at(points, TEST_WHOLE);
        /* Softening cuts off the heavy tail of 1 / r, and shifts its mean by under 0.3%. */
        const test_result sum =
            gravity_compute(&nbody, gravity_sample(*model, COUNT, 1), "softening=0.01", &call);
        for (size_t i = 0; i < points->count; i++) {
            double acceleration[3];
            const double exact = fc_model_field(model, points->positions[i], acceleration);
            /* 1 / r scatters by up to 1.5 times its mean; this allows three deviations. */
            expect_near(sum.potential[i], exact, 4.5 * fabs(exact) / sqrt(COUNT), "potential");
        }
    }
}

static double next_in_list(void *cursor)
{
    return *(*(const double **)cursor)++;
}

Test(models, the_sampler_maps_known_numbers_to_a_known_place)
{
    /* A quarter of the mass lies within s = 1. The first pair misses the disc. */
    const double *cursor = (const double[]){0.25, 0, 0, 0.75, 0.25};
    double position[3];
    fc_model_sample(&MODELS[2], next_in_list, (void *)&cursor, position);
    const double expected[3] = {0.3 + 1.5 * M_SQRT1_2, -1.5 * 0.7 * M_SQRT1_2, -0.2};
    expect_near(gravity_distance(position, expected), 0, 1e-15, "position");
}

static double *quadrature(fc_model model, fc_scf_params params)
{
    double *values = test_alloc(fc_scf_coefficient_count(params.nmax, params.lmax), sizeof *values);
    assert_ok(fc_model_coefficients(&model, &params, values, &err));
    return values;
}

Test(models, spheres_have_their_known_coefficients)
{
    const double *hernquist = quadrature(
        MODELS[0], (fc_scf_params){.nmax = 20, .lmax = 6, .scale = 0.5, .center = {1, 2, 3}});
    for (size_t i = 0; i < fc_scf_coefficient_count(20, 6); i++) /* S_0l0 magnifies by 4^l */
        expect_near(hernquist[i], i == 0 ? MODELS[0].mass : 0, 1e-12, "Hernquist");
    const double *own = quadrature(
        fc_model_sphere(FC_PLUMMER),
        (fc_scf_params){.nmax = 20, .lmax = 12, .scale = 1, .basis = FC_BASIS_CLUTTON_BROCK});
    for (size_t i = 0; i < fc_scf_coefficient_count(20, 12); i++)
        expect_near(own[i], i == 0, 1e-12, "Plummer in Clutton-Brock's basis");
    const double *plummer =
        quadrature(fc_model_sphere(FC_PLUMMER), (fc_scf_params){.nmax = 4, .scale = 1});
    static const double KNOWN[] = {1.3045136, -0.0637845, 0.0064095};
    for (int k = 0; k < 3; k++)
        expect_near(plummer[fc_scf_index(0, 2 * k, 0, 0)], KNOWN[k], 0.5e-7, "Plummer");
}

/* Particles at the nodes of a rule in the model's own coordinates, where its cusp does no harm. */
static fc_system *hernquist_lattice(const fc_model *model)
{
    enum { RADII = 96, RINGS = 32, AZIMUTHS = 64 };
    gsl_integration_glfixed_table *radii = gsl_integration_glfixed_table_alloc(RADII);
    gsl_integration_glfixed_table *rings = gsl_integration_glfixed_table_alloc(RINGS);
    fc_system *system = gravity_sample(*model, (size_t)RADII * RINGS * AZIMUTHS, 1);
    for (size_t i = 0; i < system->count; i++) {
        double t = 0, dt = 0, z = 0, dz = 0;
        gsl_integration_glfixed_point(0, 1, i % RADII, &t, &dt, radii);
        gsl_integration_glfixed_point(-1, 1, i / RADII % RINGS, &z, &dz, rings);
        const size_t azimuth = i / RADII / RINGS;
        const double phi = 2 * M_PI * (double)azimuth / AZIMUTHS, sine = sqrt(1 - z * z);
        const double direction[3] = {sine * cos(phi), sine * sin(phi), z};
        for (int a = 0; a < 3; a++)
            system->positions[i][a] =
                model->center[a] + model->scale * model->axes[a] * t / (1 - t) * direction[a];
        system->masses[i] = model->mass * t * dt * dz / AZIMUTHS;
    }
    gsl_integration_glfixed_table_free(radii);
    gsl_integration_glfixed_table_free(rings);
    return system;
}

Test(models, coefficients_match_a_quadrature_about_the_other_centre)
{
    for (int shifted = 0; shifted < 2; shifted++) {
        fc_model model = fc_model_triaxial();
        if (!shifted)
            memset(model.center, 0, sizeof model.center);
        const fc_system *lattice = hernquist_lattice(&model);
        const test_solver solver = gravity_solver(twin(), lattice->count, "nmax=3 lmax=2 scale=2");
        test_compute(solver, lattice, &(test_call){.half = TEST_EXPAND});
        const double *theirs = gravity_coefficients(solver);
        const double *ours = quadrature(model, (fc_scf_params){.nmax = 3, .lmax = 2, .scale = 2});
        /* Shifted, the lattice straddles the basis's kink with cells of 0.015: 0.015^4 is lost. */
        for (size_t i = 0; i < fc_scf_coefficient_count(3, 2); i++)
            expect_near(ours[i], theirs[i], shifted ? 5e-8 : 1e-12, test_text("entry %zu", i));
        fc_solver_destroy(solver.handle);
    }
}

Test(models, the_widest_ratios_of_scale_are_integrated_and_wider_ones_refused)
{
    /* From afar a small model is one particle, whose S_000 is 3 m / (1 + s). */
    const fc_scf_params params = {.scale = 1};
    fc_model model = {FC_PLUMMER, 1, 4e-6, {0, 3, 0}, {1, 1, 1}};
    expect_near(*quadrature(model, params), 0.75, 1e-9, "S_000"); /* 1e6 eps, and scale^2 */
    double value = 0;
    model.scale = 1e-7;
    expect_refusal(fc_model_coefficients(&model, &params, &value, &err), FC_ERR_INPUT, "1e-07");
    model.scale = 0;
    expect_refusal(fc_model_check(&model, &err), FC_ERR_INPUT, "scale 0");
    model = fc_model_triaxial();
    model.axes[2] = 0.05;
    expect_refusal(fc_model_check(&model, &err), FC_ERR_INPUT, "axes 1, 0.8, 0.05");
}

/* f_nl / I_nl, as docs/gravity.md writes it. */
static double textbook_radial(int n, int l, double s)
{
    const long double k = n * (n + 4 * l + 3) / 2.0L + (l + 1) * (2 * l + 1);
    const long double norm = -4 * M_PI * k * tgammal(n + 4 * l + 3) / powl(2, 8 * l + 6) /
                             tgammal(n + 1) / (n + 2 * l + 1.5L) / powl(tgammal(2 * l + 1.5L), 2);
    const double f = -sqrt(4 * M_PI) * pow(s, l) * pow(1 + s, -(2 * l + 1)) *
                     gsl_sf_gegenpoly_n(n, 2 * l + 1.5, (s - 1) / (s + 1));
    return (double)(f / norm);
}

Test(scf_twin, one_particle_has_the_textbook_coefficients_up_to_the_limits)
{
    const double s = 13.0 / 16, phi = atan2(3, -12);
    const fc_system *one = gravity_bodies(1, (const double[][4]){{-0.75, 0.1875, 0.25, 1}});
    const test_solver solver = gravity_solver(twin(), 1, "nmax=64 lmax=32");
    test_compute(solver, one, &(test_call){.half = TEST_EXPAND});
    const double *values = gravity_coefficients(solver);
    expect_near(values[0], 3 / (1 + s), 1e-14, "S_000");
    size_t wrong = 0;
    for (int l = 0; l <= 32; l++)
        for (int n = 0; n <= 64; n++) {
            /* Neighbouring n never vanish together. The limit is log-gamma's rounding at 131. */
            const double radial = textbook_radial(n, l, s);
            const double limit = 1e-12 * hypot(radial, textbook_radial(n + 1, l, s)) * sqrt(l + 1);
            for (int m = 0; m <= l; m++) {
                const double size = (m ? 2 : 1) * radial * gsl_sf_legendre_sphPlm(l, m, 4.0 / 13);
                const double *pair = values + fc_scf_index(32, n, l, m);
                wrong +=
                    !(hypot(pair[0] - size * cos(m * phi), pair[1] - size * sin(m * phi)) <= limit);
            }
        }
    cr_expect(wrong == 0, "%zu coefficients are off", wrong);
    fc_solver_destroy(solver.handle);
}

Test(scf_twin, threads_do_not_change_a_bit)
{
    const gravity_variant nbody = {.method = fc_nbody_cpu(), .tuning = ""};
    const fc_system *system = gravity_halo(2001, 1);
    test_result expanded[2], summed[2];
    const double *smooth[2];
    for (int k = 0; k < 2; k++) {
        test_force_threads(k ? 5 : 1);
        expanded[k] = gravity_compute(twin(), system, "", NULL);
        summed[k] = gravity_compute(&nbody, system, "", NULL);
        smooth[k] = quadrature(MODELS[1], (fc_scf_params){.nmax = 3, .lmax = 3, .scale = 1});
    }
    test_expect_same(&expanded[1], &expanded[0], 0, "scf");
    test_expect_same(&summed[1], &summed[0], 0, "nbody");
    gravity_expect_coefficients(smooth[1], smooth[0], 3, 3, 0, "quadrature");
}
