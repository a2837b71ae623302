/* Every way of calling a solver gives the same field. */
#include "tests/gravity/variants.h"

GRAVITY_TEST(SCF | NBODY, gravity_calls, any_count_up_to_the_capacity_leaves_nothing_behind)
{
    static const size_t COUNTS[] = {129, 0, 3001, 1, 31, 32, 33, 2, 127, 1025, 129};
    const test_solver solver = gravity_solver(v, 3001, "");
    for (size_t i = 0; i < sizeof COUNTS / sizeof *COUNTS; i++) {
        const fc_system *system = gravity_halo(COUNTS[i], COUNTS[i]);
        const test_result result = test_compute(solver, system, NULL);
        const test_result fresh = gravity_twin(v, system, "", NULL);
        gravity_expect_same(v, &result, &fresh, v->rounding, test_text("%zu particles", COUNTS[i]));
    }
    fc_solver_destroy(solver.handle);
}

GRAVITY_TEST(SCF | NBODY, gravity_calls, a_capacity_of_zero_gives_zero_totals)
{
    const test_result result = gravity_compute(v, gravity_halo(0, 1), "", NULL);
    cr_expect(*result.energy == 0);
    for (int i = 0; i < 9; i++)
        cr_expect(result.virial[i] == 0);
}

GRAVITY_TEST(SCF | NBODY, gravity_calls, strides_and_accumulation_change_only_the_layout)
{
    const fc_system *system = gravity_halo(333, 1);
    const test_result plain = gravity_twin(v, system, "", NULL);
    const test_result before = test_add_scaled(&plain, -4, &plain);
    const test_call calls[] = {
        {.position_stride = 4},
        {.force_stride = 4, .energy_stride = 3},
        {.masses_in_positions = true, .force_stride = 4, .energy_stride = 4},
        {.accumulate_into = (const double (*)[3])before.forces},
        {.accumulate_into = (const double (*)[3])before.forces, .force_stride = 4},
    };
    const test_solver solver = gravity_solver(v, system->count, "");
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        test_result expected = plain;
        if (calls[i].accumulate_into)
            expected.forces = test_add_scaled(&before, 1, &plain).forces;
        const test_result result = test_compute(solver, system, &calls[i]);
        gravity_expect_same(v, &result, &expected, v->rounding, test_text("layout %zu", i));
    }
    fc_solver_destroy(solver.handle);
}

GRAVITY_TEST(SCF | NBODY, gravity_calls, each_output_can_be_had_alone)
{
    const fc_system *system = gravity_halo(333, 2);
    const test_result all = gravity_twin(v, system, "", NULL);
    const test_solver solver = gravity_solver(v, system->count, "");
    for (unsigned bit = 1; bit <= FC_GRAVITY_OUTPUTS; bit <<= 1) {
        if (!(bit & FC_GRAVITY_OUTPUTS))
            continue;
        const test_result alone = test_compute(solver, system, &(test_call){.omitted = ~bit});
        gravity_expect_same(v, &alone, &all, v->rounding, test_text("output %#x", bit));
    }
    fc_solver_destroy(solver.handle);
}

GRAVITY_TEST(SCF | NBODY, gravity_calls, energies_and_virial_follow_from_the_field)
{
    const fc_system *system = gravity_halo(300, 3);
    const double center[3] = {v->is_scf ? 0.5 : 0, v->is_scf ? -2 : 0, v->is_scf ? 1 : 0};
    const test_result result =
        gravity_compute(v, system, v->is_scf ? "center=0.5,-2,1 scale=2 G=3" : "G=3", NULL);
    double energy = 0, virial[9] = {0};
    const test_result expected = {.rows = system->count,
                                  .energies = test_alloc(system->count, sizeof(double)),
                                  .energy = &energy,
                                  .virial = virial};
    for (size_t i = 0; i < system->count; i++) {
        energy += expected.energies[i] = system->masses[i] * result.potential[i] / 2;
        for (int k = 0; k < 9; k++)
            virial[k] += result.forces[i][k / 3] * (system->positions[i][k % 3] - center[k % 3]);
    }
    gravity_expect_same(v, &result, &expected, v->rounding, "from forces and potential");
}

GRAVITY_TEST(SCF | NBODY, gravity_calls, targets_pick_rows_in_any_order)
{
    enum { COUNT = 200, TARGETS = 333 };
    const fc_system *system = gravity_halo(COUNT, 4);
    const test_result all = gravity_twin(v, system, "", NULL);
    int32_t targets[TARGETS];
    double forces[TARGETS][3], potential[TARGETS], energies[TARGETS];
    for (int row = 0; row < TARGETS; row++) {
        targets[row] = (COUNT - 1 + 37 * row) % COUNT;
        memcpy(forces[row], all.forces[targets[row]], sizeof *forces);
        potential[row] = all.potential[targets[row]];
        energies[row] = all.energies[targets[row]];
    }
    static const size_t ROWS[] = {0, 33, TARGETS};
    for (int i = 0; i < 3; i++) {
        const test_call call = {.targets = targets, .target_count = ROWS[i], .force_stride = 4};
        const test_result picked = gravity_compute(v, system, "", &call);
        const test_result expected = {
            .rows = ROWS[i], .forces = forces, .potential = potential, .energies = energies};
        gravity_expect_same(v, &picked, &expected, v->rounding, test_text("%zu targets", ROWS[i]));
    }
}

GRAVITY_TEST(SCF | NBODY, gravity_calls, target_positions_feel_what_a_light_particle_would)
{
    enum { SOURCES = 100, POINTS = 161 };
    const double light = 0x1p-70;
    fc_system *together = gravity_halo(SOURCES + POINTS, 5);
    for (size_t i = SOURCES; i < together->count; i++)
        together->masses[i] = light;
    const test_result all = gravity_twin(v, together, "", NULL);
    const test_result tail = {
        .rows = POINTS, .forces = all.forces + SOURCES, .energies = all.energies + SOURCES};
    test_result expected = test_add_scaled(&tail, 1 / light, &tail); /* 1 + 2^70 rounds to 2^70 */
    expected.potential = all.potential + SOURCES;

    const fc_system points = {.count = POINTS, .positions = together->positions + SOURCES};
    test_call call = gravity_at(&points, TEST_WHOLE);
    for (int stride = 3; stride <= 4; stride++) {
        call.position_stride = stride;
        const test_result result = gravity_compute(v, test_head(together, SOURCES), "", &call);
        gravity_expect_same(v, &result, &expected, v->rounding, "target positions");
    }
    const test_result empty = gravity_compute(v, test_head(together, 0), "", &call);
    cr_expect(test_rms_force(&empty) == 0 && empty.potential[POINTS - 1] == 0, "%s", v->name);
}

GRAVITY_TEST(SCF | NBODY, gravity_calls, an_update_equals_a_fresh_solver)
{
    static const char *const OF_SCF[] = {"G=-2.5",        "scale=0.4", "center=0.3,-0.2,0.1",
                                         "nmax=9",        "lmax=8",    "even_m=1",
                                         "nmax=2 lmax=1", "",          NULL};
    static const char *const OF_NBODY[] = {"G=-2.5", "softening=0.3", "", NULL};
    const fc_system *system = gravity_halo(200, 6);
    const test_solver solver = gravity_solver(v, system->count, "");
    test_result last = test_compute(solver, system, NULL);
    for (const char *const *text = v->is_scf ? OF_SCF : OF_NBODY; *text; text++) {
        const fc_setup setup = gravity_setup(v, system->count, *text);
        assert_ok(fc_solver_update(solver.handle, &setup, &err));
        const test_result result = test_compute(solver, system, NULL);
        const test_result fresh = gravity_twin(v, system, *text, NULL);
        gravity_expect_same(v, &result, &fresh, v->rounding, *text);
        cr_expect(test_force_distance(&result, &last) > 0.01 * test_rms_force(&last),
                  "%s: '%s' changes nothing", v->name, *text);
        last = result;
    }
    fc_solver_destroy(solver.handle);
}

GRAVITY_TEST(SCF | NBODY, gravity_calls, units_of_any_size_give_the_same_system)
{
    /* A galaxy in SI units, or in parsecs and solar masses about a centre that is no float. */
    const bool single = v->precision == FC_SINGLE;
    const double length = single ? 1e3 : 3e19, mass = single ? 1e11 : 2e40;
    const double gravity = single ? 4.3e-3 : 6.674e-11;
    const double center[3] = {123.456789 * length, -200.1 * length, 50.00001 * length};
    fc_model model = fc_model_triaxial();
    model.mass = mass;
    model.scale = length;
    memcpy(model.center, center, sizeof center);
    const fc_system *system = gravity_sample(model, 300, 7);
    const char *basis = test_text("nmax=20 lmax=12 scale=%.17g center=%.17g,%.17g,%.17g", length,
                                  center[0], center[1], center[2]);
    const char *text = test_text("G=%g %s", gravity, v->is_scf ? basis : "");
    const test_result result = gravity_beside_twin(v, system, text);

    fc_system *reduced = test_copy(system);
    for (size_t i = 0; i < system->count; i++) {
        reduced->masses[i] /= mass;
        for (int a = 0; a < 3; a++)
            reduced->positions[i][a] = (system->positions[i][a] - center[a]) / length;
    }
    const gravity_variant twin = gravity_twin_of(v);
    const test_result plain =
        gravity_compute(&twin, reduced, v->is_scf ? "nmax=20 lmax=12" : "", NULL);
    for (size_t i = 0; i < system->count; i++) {
        plain.potential[i] *= gravity * mass / length;
        for (int a = 0; a < 3; a++)
            plain.forces[i][a] *= gravity * pow(mass / length, 2);
    }
    const test_result expected = {
        .rows = plain.rows, .forces = plain.forces, .potential = plain.potential};
    gravity_expect_same(v, &result, &expected, v->rounding, "against reduced units");
}

GRAVITY_TEST(SCF | NBODY, gravity_calls, bad_particles_are_named_and_the_solver_recovers)
{
    const fc_system *good = gravity_halo(200, 8);
    const test_solver solver = gravity_solver(v, good->count, "");
    test_result result;
    static const double BAD[] = {NAN, INFINITY, -INFINITY, NAN, INFINITY};
    for (int i = 0; i < 5; i++) {
        fc_system *bad = test_copy(good);
        *(i < 3 ? &bad->positions[77][i] : &bad->masses[77]) = BAD[i];
        expect_refusal(test_try_compute(solver, bad, NULL, &result, &err), FC_ERR_INPUT,
                       i % 2 ? "particle 77" : "not finite");
    }
    fc_system *points = gravity_ladder(0.1, 10, 40);
    points->positions[35][1] = NAN;
    const test_call at_points = gravity_at(points, TEST_WHOLE);
    expect_refusal(test_try_compute(solver, good, &at_points, &result, &err), FC_ERR_INPUT,
                   "not finite");
    const test_call beyond = {.targets = (const int32_t[]){5, 200, 7}, .target_count = 3};
    expect_refusal(test_try_compute(solver, good, &beyond, &result, &err), FC_ERR_INPUT,
                   "target 1");
    const fc_system massless = {.count = good->count, .positions = good->positions};
    expect_refusal(test_try_compute(solver, &massless, NULL, &result, &err), FC_ERR_INPUT,
                   "needs masses");

    result = test_compute(solver, good, NULL);
    const test_result twin = gravity_twin(v, good, "", NULL);
    gravity_expect_same(v, &result, &twin, v->rounding, "after the refusals");
    fc_solver_destroy(solver.handle);
}

GRAVITY_TEST(SCF | NBODY, gravity_calls, bad_parameters_are_named_and_change_nothing)
{
    static const char *const OF_SCF[][2] = {{"nmax=65", "nmax 65"},
                                            {"lmax=33", "lmax 33"},
                                            {"lmax=-1", "lmax -1"},
                                            {"scale=0", "scale 0"},
                                            {"scale=-2", "scale -2"},
                                            {"center=1,2", "center"},
                                            {NULL, NULL}};
    static const char *const OF_NBODY[][2] = {{"softening=-1", "softening -1"}, {NULL, NULL}};
    const fc_system *system = gravity_halo(50, 9);
    const test_solver solver = gravity_solver(v, system->count, "");
    for (const char *const(*bad)[2] = v->is_scf ? OF_SCF : OF_NBODY; (*bad)[0]; bad++) {
        const fc_setup setup = gravity_setup(v, system->count, (*bad)[0]);
        expect_refusal(fc_solver_update(solver.handle, &setup, &err), FC_ERR_INPUT, (*bad)[1]);
    }
    if (v->is_scf) {
        fc_setup setup = gravity_setup(v, system->count, "");
        setup.params = test_params(NULL, "nmax=4");
        expect_refusal(fc_solver_update(solver.handle, &setup, &err), FC_ERR_INPUT, "needs lmax");
    }
    const test_result result = test_compute(solver, system, NULL);
    const test_result twin = gravity_twin(v, system, "", NULL);
    gravity_expect_same(v, &result, &twin, v->rounding, "after the refusals");
    fc_solver_destroy(solver.handle);
}
