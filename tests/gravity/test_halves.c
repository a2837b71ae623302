/* Coefficients and field, called apart. */
#include "tests/gravity/variants.h"
#include "tests/support/arrays.h"

static const test_call EXPAND = {.half = TEST_EXPAND}, EVALUATE = {.half = TEST_EVALUATE};

static double *twin_coefficients(const gravity_variant *v, const fc_system *system,
                                 const char *text)
{
    const gravity_variant twin = gravity_twin_of(v);
    const test_solver solver = gravity_solver(&twin, system->count, text);
    test_compute(solver, system, &EXPAND);
    double *values = gravity_coefficients(solver);
    fc_solver_destroy(solver.handle);
    return values;
}

static fc_system slice(const fc_system *system, size_t begin, size_t end)
{
    return (fc_system){.count = end - begin,
                       .positions = system->positions + begin,
                       .masses = system->masses + begin};
}

GRAVITY_TEST(SCF, scf_halves, batches_add_up_to_the_whole)
{
    static const size_t CUTS[] = {0, 1, 1, 34, 700, 1500};
    const char *text = "nmax=13 lmax=7 scale=1.5 G=2";
    const fc_system *system = gravity_halo(1500, 1);
    const test_result whole = gravity_twin(v, system, text, NULL);
    const test_solver solver = gravity_solver(v, 800, text);
    test_compute(solver, gravity_halo(800, 2), NULL); /* which the first batch must replace */
    for (int i = 0; i < 5; i++) {
        const fc_system batch = slice(system, CUTS[i], CUTS[i + 1]);
        test_compute(solver, &batch, &(test_call){.half = i ? TEST_EXPAND_MORE : TEST_EXPAND});
    }
    /* They hold no G. */
    gravity_expect_coefficients(gravity_coefficients(solver),
                                twin_coefficients(v, system, "nmax=13 lmax=7 scale=1.5"), 13, 7,
                                v->rounding, v->name);
    for (size_t begin = 0; begin < system->count; begin += 750) {
        const fc_system batch = slice(system, begin, begin + 750);
        const test_result result = test_compute(solver, &batch, &EVALUATE);
        const test_result expected = {
            .rows = 750, .forces = whole.forces + begin, .potential = whole.potential + begin};
        gravity_expect_same(v, &result, &expected, v->rounding, "evaluated in batches");
    }
    fc_solver_destroy(solver.handle);
}

GRAVITY_TEST(SCF, scf_halves, particles_add_to_coefficients_that_were_set)
{
    const fc_system *system = gravity_halo(400, 3);
    const fc_system first = slice(system, 0, 150), second = slice(system, 150, 400);
    const test_solver solver = gravity_solver(v, system->count, "");
    assert_ok(fc_solver_set_coefficients(solver.handle, twin_coefficients(v, &first, ""),
                                         fc_scf_coefficient_count(6, 5), &err));
    test_compute(solver, &second, &(test_call){.half = TEST_EXPAND_MORE});
    const test_result result = test_compute(solver, system, &EVALUATE);
    const test_result whole = gravity_twin(v, system, "", NULL);
    gravity_expect_same(v, &result, &whole, v->rounding, "set, then added to");
    fc_solver_destroy(solver.handle);
}

static void expect_no_field(const gravity_variant *v, test_solver solver, const fc_system *system,
                            const char *when)
{
    const double *zeros = test_alloc(fc_scf_coefficient_count(6, 5), sizeof *zeros);
    gravity_expect_coefficients(gravity_coefficients(solver), zeros, 6, 5, 0, when);
    const test_result result = test_compute(solver, system, &EVALUATE);
    cr_expect(test_rms_force(&result) == 0 && *result.energy == 0, "%s: a field %s", v->name, when);
}

GRAVITY_TEST(SCF, scf_halves, coefficients_start_at_zero)
{
    const fc_system *system = gravity_halo(100, 4);
    const test_solver solver = gravity_solver(v, system->count, "");
    expect_no_field(v, solver, system, "after create");
    test_compute(solver, system, NULL);
    const fc_setup same = gravity_setup(v, system->count, "");
    assert_ok(fc_solver_update(solver.handle, &same, &err));
    expect_no_field(v, solver, system, "after update");
    test_compute(solver, system, NULL);
    test_compute(solver, test_head(system, 0), &EXPAND);
    expect_no_field(v, solver, system, "after expanding nothing");
    fc_solver_destroy(solver.handle);
}

GRAVITY_TEST(SCF, scf_halves, a_halo_and_a_bulge_act_on_each_other)
{
    const fc_model small = {FC_PLUMMER, 0.25, 0.2, {0.5, 0, 0}, {1, 1, 0.7}};
    const fc_system *systems[] = {gravity_halo(900, 5), gravity_sample(small, 300, 6)};
    static const char *const TEXTS[] = {"nmax=10 lmax=6", "nmax=4 lmax=3 scale=0.2 center=0.5,0,0"};
    const test_solver solvers[] = {gravity_solver(v, 900, TEXTS[0]),
                                   gravity_solver(v, 900, TEXTS[1])};
    for (int k = 0; k < 2; k++)
        test_compute(solvers[k], systems[k], &EXPAND);
    for (int k = 0; k < 2; k++) {
        const fc_system *own = systems[k], *other = systems[1 - k];
        const test_call at_own = gravity_at(own, TEST_WHOLE);
        const test_result pull = gravity_twin(v, other, TEXTS[1 - k], &at_own);
        const fc_system bare = {.count = own->count, .positions = own->positions};
        const test_result per_mass = test_compute(solvers[1 - k], &bare, &EVALUATE);
        gravity_expect_same(v, &per_mass, &pull, v->rounding, "without masses");
        const test_call only_points = gravity_at(own, TEST_EVALUATE);
        const test_result at_points = test_compute(solvers[1 - k], &(fc_system){0}, &only_points);
        gravity_expect_same(v, &at_points, &pull, v->rounding, "at points, without particles");

        const test_result self = test_compute(solvers[k], own, &EVALUATE);
        const test_call add = {.half = TEST_EVALUATE,
                               .accumulate_into = (const double (*)[3])self.forces};
        const test_result total = test_compute(solvers[1 - k], own, &add);
        const test_result expected = {.rows = own->count,
                                      .forces = gravity_twin(v, own, TEXTS[k], NULL).forces};
        for (size_t i = 0; i < own->count; i++)
            fc_add_scaled(expected.forces[i], own->masses[i], pull.forces[i], expected.forces[i]);
        gravity_expect_same(v, &total, &expected, v->rounding, "both fields");
    }
    for (int k = 0; k < 2; k++)
        fc_solver_destroy(solvers[k].handle);
}

/* Bit m of kept[l] says whether that harmonic stays. */
static const struct {
    const char *text;
    unsigned kept[6];
} FILTERS[] = {
    {"", {1, 3, 7, 15, 31, 63}},
    {"spherical=1", {1, 0, 0, 0, 0, 0}},
    {"axisymmetric=1", {1, 1, 1, 1, 1, 1}},
    {"even_l=1", {1, 0, 7, 0, 31, 0}},
    {"even_m=1", {1, 1, 5, 5, 21, 21}},
    {"drop_dipole=1", {1, 0, 7, 15, 31, 63}},
    {"even_l=1 even_m=1", {1, 0, 5, 0, 21, 0}},
    {"axisymmetric=1 drop_dipole=1", {1, 0, 1, 1, 1, 1}},
};

GRAVITY_TEST(SCF, scf_halves, filters_zero_their_terms_however_coefficients_arrive)
{
    const size_t count = fc_scf_coefficient_count(6, 5);
    const fc_system *system = gravity_halo(200, 7);
    const double *all = twin_coefficients(v, system, "");
    const gravity_variant twin = gravity_twin_of(v);
    const test_solver unfiltered = gravity_solver(&twin, system->count, "");
    double *kept = test_alloc(count, sizeof *kept), *littered = test_alloc(count, sizeof *littered);
    for (size_t f = 0; f < sizeof FILTERS / sizeof *FILTERS; f++) {
        for (size_t i = 0; i < count; i++) {
            const size_t m = i / 2 % 6, l = i / 12 % 6;
            kept[i] = FILTERS[f].kept[l] >> m & 1 ? all[i] : 0;
            littered[i] = kept[i] != 0 ? kept[i] : 7;
        }
        assert_ok(fc_solver_set_coefficients(unfiltered.handle, kept, count, &err));
        const test_result expected = test_compute(unfiltered, system, &EVALUATE);
        const test_solver solver = gravity_solver(v, system->count, FILTERS[f].text);
        for (int expanding = 0; expanding < 2; expanding++) {
            const char *what = test_text("%s %s", FILTERS[f].text, expanding ? "computed" : "set");
            assert_ok(fc_solver_set_coefficients(solver.handle, littered, count, &err));
            const test_result result = test_compute(solver, system, expanding ? NULL : &EVALUATE);
            gravity_expect_same(v, &result, &expected, v->rounding, what);
            gravity_expect_coefficients(gravity_coefficients(solver), kept, 6, 5, v->rounding,
                                        what);
        }
        fc_solver_destroy(solver.handle);
    }
    fc_solver_destroy(unfiltered.handle);
}

GRAVITY_TEST(SCF, scf_halves, bad_coefficients_are_refused_and_the_old_ones_stay)
{
    const fc_system *system = gravity_halo(100, 8);
    const test_solver solver = gravity_solver(v, system->count, "");
    test_compute(solver, system, &EXPAND);
    const size_t count = fc_solver_coefficient_count(solver.handle);
    cr_assert_eq(count, 504);
    const double *before = gravity_coefficients(solver);
    double *bad = test_alloc(count, sizeof *bad);
    expect_refusal(fc_solver_set_coefficients(solver.handle, bad, count - 2, &err), FC_ERR_INPUT,
                   "502 coefficients");
    bad[14] = INFINITY;
    expect_refusal(fc_solver_set_coefficients(solver.handle, bad, count, &err), FC_ERR_INPUT,
                   "coefficient 14");
    gravity_expect_coefficients(gravity_coefficients(solver), before, 6, 5, 0, v->name);
    fc_solver_destroy(solver.handle);
}

static void note_stage(void *context, int stage)
{
    int *digits = context;
    *digits = 10 * *digits + stage + 1;
}

GRAVITY_TEST(SCF, scf_halves, stages_are_announced_and_coefficients_can_be_inspected)
{
    const fc_system *system = gravity_halo(100, 9);
    const test_solver solver = gravity_solver(v, system->count, "");
    const fc_memory memory = v->method->memory;
    test_array positions = test_array_of_reals(memory, v->precision, *system->positions, 300);
    test_array masses = test_array_of_reals(memory, v->precision, system->masses, 100);
    test_array potential = test_array_of_reals(memory, v->precision, system->masses, 100);
    fc_input in = {
        .size = sizeof in, .count = 100, .positions = positions.data, .masses = masses.data};
    size_t count = 0;
    assert_ok(fc_solver_inspect(solver.handle, &in, "coefficients", NULL, &count, &err));
    cr_assert_eq(count, fc_scf_coefficient_count(6, 5));
    double *values = test_alloc(count, sizeof *values);
    assert_ok(fc_solver_inspect(solver.handle, &in, "coefficients", values, &count, &err));
    gravity_expect_coefficients(values, twin_coefficients(v, system, ""), 6, 5, v->rounding,
                                v->name);

    int digits = 0;
    in.on_stage = note_stage;
    in.stage_context = &digits;
    const fc_output out = {.size = sizeof out, .potential = potential.data};
    assert_ok(fc_solver_compute(solver.handle, &in, &out, &err));
    cr_expect_eq(digits, 12, "%s announced stages %d, counted from 1", v->name, digits);
    test_array_finish_output(&potential, v->precision, "the potential");
    test_array_finish_input(&positions, "the positions");
    test_array_finish_input(&masses, "the masses");
    fc_solver_destroy(solver.handle);
}
