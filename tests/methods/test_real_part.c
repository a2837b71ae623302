/* Pairs within the cutoff, and excluded pairs. */
#include "tests/methods/variants.h"

METHOD_TEST(EWALD | P3M, real_part, sums_every_image_within_any_cutoff)
{
    const fc_box boxes[] = {fc_box_orthorhombic(10, 10, 10), fc_box_orthorhombic(2, 9, 40),
                            test_triclinic_box(), test_sheared_box()};
    static const double cutoffs[] = {1.5, 3.25, 5, 6.5, 10, 17};
    for (size_t b = 0; b < sizeof boxes / sizeof *boxes; b++)
        for (size_t c = 0; c < sizeof cutoffs / sizeof *cutoffs; c++) {
            /* Weak screening, so that a pair lost near the cutoff shows. */
            const char *text =
                test_text("part=real cutoff=%g alpha=%g", cutoffs[c], 1 / cutoffs[c]);
            expect_textbook_result(v, test_random_charges(boxes[b], 67, 11), rough_params(v, text),
                                   test_text("box %zu, %s", b, text));
        }

    /* More particles in one cell than any block holds. */
    enum { SIDE = 11, COUNT = SIDE * SIDE * SIDE };
    fc_system *crowd = test_random_charges(boxes[0], COUNT, 12);
    for (size_t i = 0; i < COUNT; i++)
        for (size_t a = 0, digits = i; a < 3; a++, digits /= SIDE)
            crowd->positions[i][a] = 0.25 + (double)(digits % SIDE) / 4;
    expect_textbook_result(v, crowd, rough_params(v, "part=real"), "crowded");
}

/* Chains of four with a force field's scales. Partners are anywhere, so across faces and past the
 * cutoff too. */
static fc_system *chains(fc_box box)
{
    enum { COUNT = 40 };
    static const double scales[] = {0, 0, 0.5, 0.8125};
    fc_system *system = test_random_charges(box, COUNT, 13);
    fc_excluded_pair pairs[COUNT / 4 * 6];
    size_t count = 0;
    for (int32_t i = 0; i < COUNT; i++)
        for (int32_t j = i + 1; j / 4 == i / 4; j++)
            pairs[count++] = (fc_excluded_pair){i, j, scales[j - i]};
    assert_ok(fc_system_exclude(system, pairs, count, &err));
    return system;
}

METHOD_TEST(EWALD | P3M, real_part, an_exclusion_scales_only_the_nearest_image)
{
    const fc_box boxes[] = {fc_box_orthorhombic(4, 5, 6), test_sheared_box()};
    for (size_t b = 0; b < sizeof boxes / sizeof *boxes; b++) {
        fc_system *system = chains(boxes[b]);
        const fc_params *params = fine_params(v, &boxes[b], "");
        const test_result total = expect_textbook_result(v, system, params, "total");
        expect_textbook_result(v, system, rough_params(v, "part=real"), "short cutoff");

        const test_result bare = variant_evaluate(v, test_random_charges(boxes[b], 40, 13), params);
        cr_expect(test_force_distance(&total, &bare) > 0.01, "%s ignores exclusions", v->name);

        fc_system unscaled = *system;
        unscaled.exclusion_scale = NULL;
        const fc_params *real = test_params(params, "part=real");
        const test_result result = variant_evaluate(v, &unscaled, real);
        const test_result exact = textbook_ewald(&unscaled, real);
        expect_equal_results(v, &result, &exact, "no scales");
    }
}

METHOD_TEST(EWALD | P3M, real_part, excluded_charges_may_coincide)
{
    static const double distances[] = {0, 1e-8, 0.1};
    const fc_box box = fc_box_orthorhombic(10, 10, 10);
    for (size_t i = 0; i < sizeof distances / sizeof *distances; i++) {
        fc_system *system = test_charges(
            box, 3, (const double[][4]){{0, 1, 2, 1}, {distances[i], 1, 2, -0.5}, {1, 2, 3, -0.5}});
        assert_ok(fc_system_exclude(system, &(fc_excluded_pair){0, 1, 0}, 1, &err));
        const char *what = test_text("excluded at r = %g", distances[i]);
        expect_textbook_result(v, system, fine_params(v, &box, ""), what);
        expect_textbook_result(v, system, fine_params(v, &box, "part=real"), what);
    }
}

/* Of four particles, the first three are meant to exclude each other. */
METHOD_TEST(EWALD | P3M, real_part, a_list_of_partners_that_breaks_the_rules_is_refused)
{
    static struct {
        const char *flaw, *words;
        int32_t start[5], partner[8];
        double scale[8];
    } LISTS[] = {{"each pair once", "from each end", {0, 2, 3, 3, 3}, {1, 2, 2}, {0}},
                 {"one end missing", "from each end", {0, 2, 4, 5, 5}, {1, 2, 0, 2, 0}, {0}},
                 {"a ring of single ends", "from each end", {0, 1, 2, 3, 3}, {1, 2, 0}, {0}},
                 {"a pair twice", "list", {0, 3, 6, 8, 8}, {1, 2, 1, 0, 0, 2, 0, 1}, {0}},
                 {"two scales", "scale", {0, 2, 4, 6, 6}, {1, 2, 0, 2, 0, 1}, {0, 0.5}},
                 {"NaN", "not finite", {0, 2, 4, 6, 6}, {1, 2, 0, 2, 0, 1}, {NAN, 0, NAN}},
                 {"a stranger to an uncharged particle", "partner", {0, 0, 0, 0, 1}, {4}, {0}}};
    const fc_box box = fc_box_orthorhombic(10, 10, 10);
    const fc_system *sound = test_charges(
        box, 4, (const double[][4]){{0, 1, 2, 1}, {1, 1, 2, -0.5}, {1, 2, 3, -0.5}, {5, 5, 5, 0}});
    const test_solver solver = variant_solver(v, sound, rough_params(v, ""));
    for (size_t n = 0; n < sizeof LISTS / sizeof *LISTS; n++) {
        fc_system system = *sound;
        system.exclusion_start = LISTS[n].start;
        system.exclusion_partner = LISTS[n].partner;
        system.exclusion_scale = LISTS[n].scale;
        test_result result;
        fc_error err = {0};
        const fc_status status = test_try_compute(solver, &system, NULL, &result, &err);
        cr_expect(status == FC_ERR_INPUT && strstr(err.message, LISTS[n].words), "%s, %s: %s",
                  v->name, LISTS[n].flaw, err.message);
        test_compute(solver, sound, NULL);
    }
    fc_solver_destroy(solver.handle);
}

DOUBLE_TEST(EWALD, real_part, the_lists_of_particles_that_are_no_targets_are_checked_too)
{
    enum { COUNT = 700 };
    static int32_t start[COUNT + 1], partner[COUNT];
    for (int i = 0; i < COUNT; i++) {
        start[i + 1] = i + 1;
        partner[i] = COUNT - 1 - i;
    }
    fc_system system = *test_random_charges(fc_box_orthorhombic(10, 10, 10), COUNT, 1);
    system.exclusion_start = start;
    system.exclusion_partner = partner;
    const test_call call = {.targets = (const int32_t[]){3}, .target_count = 1};
    const test_solver solver = variant_solver(v, &system, rough_params(v, ""));
    test_compute(solver, &system, &call);
    partner[500] = 600;
    test_result result;
    expect_refusal(test_try_compute(solver, &system, &call, &result, &err), FC_ERR_INPUT,
                   "from each end");
    fc_solver_destroy(solver.handle);
}
