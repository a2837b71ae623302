/* The ways in which a simulation code calls fc_solver_compute. */
#include "tests/methods/variants.h"

/* Charged, with an excluded pair, so that every term is there. */
static fc_system *sample(size_t count, uint64_t seed)
{
    fc_system *system = test_random_charges(test_triclinic_box(), count, seed);
    assert_ok(fc_system_exclude(system, &(fc_excluded_pair){1, 4, 0.5}, 1, &err));
    return system;
}

static void expect_layouts_alike(const variant *v, const char *text)
{
    static const struct {
        const char *name;
        test_call call;
    } layouts[] = {
        {"strides 3", {.position_stride = 3, .force_stride = 3, .energy_stride = 1}},
        {"position stride 4", {.position_stride = 4}},
        {"force stride 4", {.force_stride = 4}},
        {"charges in lane 4", {.charges_in_positions = true}},
        {"all wide", {.charges_in_positions = true, .force_stride = 4, .energy_stride = 4}},
    };
    const fc_system *system = sample(77, 14);
    const test_solver solver = variant_solver(v, system, rough_params(v, text));
    const test_result plain = test_compute(solver, system, NULL);
    const test_result earlier = {.rows = system->count, .forces = sample(77, 15)->positions};
    test_result added = plain;
    added.forces = test_add_scaled(&plain, 1, &earlier).forces;
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        const char *what = test_text("%s, %s", text, layouts[i].name);
        test_call call = layouts[i].call;
        const test_result result = test_compute(solver, system, &call);
        expect_equal_results(v, &result, &plain, what);
        call.accumulate_into = earlier.forces;
        const test_result sum = test_compute(solver, system, &call);
        expect_equal_results(v, &sum, &added, test_text("%s, accumulated", what));
    }
    fc_solver_destroy(solver.handle);
}

METHOD_TEST(EWALD | P3M, calls, strides_and_accumulation_change_only_the_layout)
{
    expect_layouts_alike(v, "part=total");
    expect_layouts_alike(v, "part=real");
    expect_layouts_alike(v, "part=reciprocal");
}

METHOD_TEST(EWALD | P3M, calls, any_outputs_can_be_left_out)
{
    const fc_system *system = sample(45, 16);
    const test_solver solver = variant_solver(v, system, rough_params(v, "slab=1"));
    const test_result all = test_compute(solver, system, NULL);
    /* Counts down through the proper subsets. */
    for (unsigned omitted = FC_COULOMB_OUTPUTS; omitted;) {
        omitted = (omitted - 1) & FC_COULOMB_OUTPUTS;
        const test_result some = test_compute(solver, system, &(test_call){.omitted = omitted});
        expect_equal_results(v, &some, &all, test_text("without outputs %#x", omitted));
    }
    test_compute(solver, system, &(test_call){.omitted = FC_COULOMB_OUTPUTS});
    fc_solver_destroy(solver.handle);
}

/* Each call follows one with other particles, and finds NaN in its outputs. */
METHOD_TEST(EWALD | P3M, calls, one_solver_takes_any_count_up_to_its_capacity)
{
    static const size_t counts[] = {521, 0, 1, 2, 33, 521, 257, 0, 31, 129};
    const fc_params *params = rough_params(v, "");
    const fc_system *systems[] = {sample(521, 17),
                                  test_random_charges(test_triclinic_box(), 521, 18)};
    const test_solver solver = variant_solver(v, systems[0], params);
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        const fc_system *system = test_head(systems[i % 2], counts[i]);
        const test_result result = test_compute(solver, system, NULL);
        const test_result fresh = test_evaluate(v->twin, FC_DOUBLE, system, params);
        expect_equal_results(v, &result, &fresh, test_text("call %zu, of %zu", i, counts[i]));
    }
    test_result unused;
    expect_refusal(test_try_compute(solver, sample(522, 17), NULL, &unused, &err), FC_ERR_INPUT,
                   "capacity of 521");
    fc_solver_destroy(solver.handle);
}

METHOD_TEST(EWALD | P3M, calls, uncharged_particles_feel_and_do_nothing)
{
    fc_system *system = sample(70, 19);
    const fc_params *params = fine_params(v, &system->box, "");
    expect_textbook_result(v, test_head(system, 0), params, "no particles");
    expect_textbook_result(v, test_head(system, 1), params, "one particle");

    for (size_t i = 1; i < system->count; i += 3)
        system->charges[i] = 0;
    memcpy(system->positions[7], system->positions[0], sizeof(double[3]));
    const test_result some = expect_textbook_result(v, system, params, "some uncharged");
    for (size_t i = 1; i < system->count; i += 3)
        cr_expect(some.forces[i][0] == 0 && some.energies[i] == 0,
                  "%s: uncharged particle %zu has force %g and energy %g", v->name, i,
                  some.forces[i][0], some.energies[i]);

    memset(system->charges, 0, system->count * sizeof(double));
    const test_result none = variant_evaluate(v, system, params);
    const test_result zeros = test_add_scaled(&some, -1, &some);
    test_expect_within(&none, &zeros, (test_limits){0}, variant_label(v, "all uncharged"));
}

METHOD_TEST(EWALD | P3M, calls, non_finite_input_is_reported_and_then_forgotten)
{
    static const double bad[] = {NAN, INFINITY, -INFINITY};
    static const char *const parts[] = {"part=total", "part=real", "part=reciprocal"};
    for (size_t p = 0; p < sizeof parts / sizeof *parts; p++) {
        const fc_system *system = sample(50, 20);
        const test_solver solver = variant_solver(v, system, rough_params(v, parts[p]));
        const test_result before = test_compute(solver, system, NULL);
        for (size_t lane = 0; lane < 4; lane++) {
            fc_system *spoilt = test_copy(system);
            double *number = lane < 3 ? &spoilt->positions[17][lane] : &spoilt->charges[17];
            *number = bad[(p + lane) % 3];
            const char *what = test_text("%s, %g in lane %zu", parts[p], *number, lane);
            test_result result;
            const fc_status status = test_try_compute(solver, spoilt, NULL, &result, NULL);
            cr_expect(status == FC_ERR_INPUT, "%s, %s: status %d", v->name, what, (int)status);
            result = test_compute(solver, system, NULL);
            expect_equal_results(v, &result, &before, test_text("after %s", what));
        }
        fc_solver_destroy(solver.handle);
    }
}

DOUBLE_TEST(EWALD, calls, targets_get_their_rows_of_the_whole_result)
{
    static const int32_t targets[] = {90, 4, 0, 57, 4, 1};
    enum { TARGETS = sizeof targets / sizeof *targets };
    const fc_system *system = sample(91, 21);
    const test_solver solver = variant_solver(v, system, rough_params(v, "slab=2"));
    const test_result whole = test_compute(solver, system, NULL);
    double forces[TARGETS][3], energies[TARGETS];
    for (size_t t = 0; t < TARGETS; t++) {
        memcpy(forces[t], whole.forces[targets[t]], sizeof forces[t]);
        energies[t] = whole.energies[targets[t]];
    }
    const test_result expected = {.rows = TARGETS, .forces = forces, .energies = energies};
    const test_call call = {.targets = targets, .target_count = TARGETS, .force_stride = 4};
    test_result result = test_compute(solver, system, &call);
    expect_equal_results(v, &result, &expected, "targets");

    const test_call stray = {.targets = (const int32_t[]){3, 91}, .target_count = 2};
    cr_expect(test_try_compute(solver, system, &stray, &result, NULL) == FC_ERR_INPUT,
              "target 91 of 91 particles was accepted");
    fc_solver_destroy(solver.handle);
}
