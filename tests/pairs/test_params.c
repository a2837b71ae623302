/* What the list `pairs` means, and what is refused. */
#include "tests/pairs/variants.h"
#include "tests/support/nested.h"

#define AB "types: [A, B], "
#define GAUSSIAN "style: gaussian, amplitude: 1, sigma: 1"
#define CHARGES "style: charges, amplitude: 1, sigma: 1"

static void expect_refused(const fc_system *system, const fc_params *params, const char *words)
{
    const fc_method *methods[] = {fc_pair_direct_cpu(), fc_pair_mesh_cpu()};
    for (int m = 0; m < 2; m++) {
        const fc_setup setup =
            test_setup(system, test_params(params, m ? "mesh=8 order=2" : ""), FC_DOUBLE);
        fc_solver *solver = NULL;
        expect_refusal(fc_solver_create(methods[m], &setup, &solver, &err), FC_ERR_INPUT, words);
        fc_solver_destroy(solver);
    }
}

Test(pair_params, a_bad_entry_is_refused_with_its_key_and_value)
{
    static const char *const CASES[][2] = {
        {"", "pairs must be a list"},
        {"gaussian", "entry 1: expected a map"},
        {"{" AB GAUSSIAN "}, {types: [A, X], " GAUSSIAN "}", "entry 2: unknown type 'X'"},
        {"{" AB GAUSSIAN "}, {types: [B, A], " GAUSSIAN "}",
         "[A, B] is given twice with style gau"},
        {"{" AB CHARGES "}, {charges: {A: 1, B: 1}, " CHARGES "}", "twice with style charges"},
        {"{" GAUSSIAN "}", "types is missing"},
        {"{types: A, " GAUSSIAN "}", "types takes two names"},
        {"{types: [A, B, A], " GAUSSIAN "}", "types takes two names"},
        {"{types: [A, [B]], " GAUSSIAN "}", "types takes two names"},
        {"{types: {x: A, y: B}, " GAUSSIAN "}", "types takes two names"},
        {"{" AB "style: gausian, amplitude: 1, sigma: 1}", "unknown style 'gausian'"},
        {"{" AB "amplitude: 1, sigma: 1}", "style is missing"},
        {"{" AB GAUSSIAN ", sgima: 1}", "unknown key 'sgima'"},
        {"{" AB GAUSSIAN ", radius: 1}", "entry 1: key 'radius' goes only with: gaussian_erf, erf"},
        {"{" AB "style: gaussian, sigma: 1}", "amplitude is missing"},
        {"{" AB "style: gaussian, amplitude: big, sigma: 1}", "amplitude is 'big'"},
        {"{" AB "style: gaussian, amplitude: 1, sigma: 0}", "sigma 0 is outside 1e-30..1e+30"},
        {"{" AB "style: gaussian, amplitude: 1, sigma: -2}", "sigma -2 is outside"},
        {"{" AB "style: gaussian, amplitude: 1, sigma: 1e-200}", "sigma 1e-200 is outside"},
        {"{" AB "style: erf, amplitude: 1, sigma: 1}", "radius is missing"},
        {"{" AB "style: erf, amplitude: 1, sigma: 1, radius: 0}", "radius 0 is outside"},
        {"{" AB "style: erf, amplitude: 1, sigma: 1, radius: 1e5}", "10000 times sigma 1"},
        {"{" AB GAUSSIAN ", ramp: 3}", "ramp: expected a map"},
        {"{" AB GAUSSIAN ", ramp: {steps: 3}}", "ramp: to is missing"},
        {"{" AB GAUSSIAN ", ramp: {to: 1, steps: 0}}", "ramp: steps 0 is not positive"},
        {"{" AB GAUSSIAN ", ramp: {to: 1, steps: 2.5}}", "steps 2.5 is not a whole number"},
        {"{" CHARGES "}", "either types or charges"},
        {"{" AB CHARGES ", charges: {A: 1}}", "either types or charges"},
        {"{" CHARGES ", charges: [1, -1]}", "charges is not a map of types"},
        {"{" CHARGES ", charges: {}}", "a charge for each type"},
        {"{" CHARGES ", charges: {Na: 1}}", "charges: unknown type 'Na'"},
        {"{" CHARGES ", charges: {A: plus}}", "charges, type A: charges is 'plus'"},
        {"{" AB "style: table, u: [1, 2, 3]}", "k is missing"},
        {"{" AB "style: table, k: [0, 1], u: [1, 0]}", "3 points or more, but k has 2"},
        {"{" AB "style: table, k: [1, 2, 3], u: [1, 1, 0]}", "k starts at 1"},
        {"{" AB "style: table, k: [0, 2, 2, 3], u: [1, 1, 0, 0]}", "2 follows 2"},
        {"{" AB "style: table, k: [0, 1, 2, 3], u: [1, 1, 0]}", "u takes 4 numbers, not 3"},
        {"{" AB "style: table, k: [0, 1, 2], u: [1, x, 0]}", "u, entry 2: u is 'x'"},
    };
    const fc_system *system = typed_system(test_triclinic_box(), 4, 2, 1);
    for (size_t n = 0; n < sizeof CASES / sizeof *CASES; n++)
        expect_refused(system, pair_params(CASES[n][0], ""), CASES[n][1]);
}

Test(pair_params, a_bad_setup_is_refused)
{
    const fc_params *good = pair_params("{" AB GAUSSIAN "}", "");
    fc_system *system = typed_system(test_triclinic_box(), 4, 2, 1);
    fc_params *unlisted = test_params(NULL, "");
    expect_refused(system, unlisted, "pairs must be a list");
    fc_params_put(unlisted, test_nested("pairs", "{" AB GAUSSIAN "}"));
    expect_refused(system, unlisted, "pairs is not a list");
    expect_refused(system, test_params(good, "step=-1"), "step -1 is outside");
    expect_refused(test_random_charges(system->box, 4, 1), good, "the particles have no types");
    expect_refused(typed_system(system->box, 4, FC_MAX_PAIR_TYPES + 1, 1), good, "65 types");
    system->box.periodic[1] = 0;
    expect_refused(system, good, "not \"T F T\"");
}

MESH_TEST(pair_params, a_mesh_must_be_complete_and_fit_the_dimensions)
{
    static const char *const CASES[][2] = {{"order=3", "needs mesh"},
                                           {"mesh=8", "needs order"},
                                           {"mesh=8 order=9", "order 9 is outside 1..8"},
                                           {"mesh=8,8,8 order=3", "mesh has 3 numbers"}};
    const fc_system *system = typed_system(sheared_plane(), 4, 2, 1);
    for (size_t n = 0; n < sizeof CASES / sizeof *CASES; n++) {
        const fc_setup setup = mesh_setup(v, system, pair_params("{" AB GAUSSIAN "}", CASES[n][0]));
        fc_solver *solver = NULL;
        expect_refusal(fc_solver_create(v->method, &setup, &solver, &err), FC_ERR_INPUT,
                       CASES[n][1]);
    }
}

Test(pair_params, the_direct_sum_refuses_what_would_take_hours_and_bad_particles)
{
    static const char *const CASES[][2] = {
        {"{" AB "style: table, k: [0, 1, 1e4], u: [1, 0, 0]}", "waves, past the limit"},
        {"{" AB "style: erf, amplitude: 1, sigma: 0.001, radius: 1}", "the limit of pair-direct"}};
    fc_system *system = typed_system(test_triclinic_box(), 4, 2, 1);
    for (size_t n = 0; n < sizeof CASES / sizeof *CASES; n++) {
        const fc_setup setup = test_setup(system, pair_params(CASES[n][0], ""), FC_DOUBLE);
        fc_solver *solver = NULL;
        expect_refusal(fc_solver_create(fc_pair_direct_cpu(), &setup, &solver, &err), FC_ERR_INPUT,
                       CASES[n][1]);
    }
    const fc_setup setup = test_setup(system, pair_params("{" AB GAUSSIAN "}", ""), FC_DOUBLE);
    const test_solver solver = test_solver_create(fc_pair_direct_cpu(), &setup);
    test_result result;
    system->types[3] = 2;
    expect_refusal(test_try_compute(solver, system, NULL, &result, &err), FC_ERR_INPUT,
                   "particle 3 has type 2, which is outside 0..1");
    fc_solver_destroy(solver.handle);
}

Test(pair_params, terms_are_sorted_grouped_and_scaled_by_charge_and_ramp)
{
    fc_system *system = typed_system(test_triclinic_box(), 4, 2, 1);
    int32_t numbered = 0;
    assert_ok(fc_system_type(system, "7", &numbered, &err));
    const char *pairs = "{style: charges, charges: {7: -2, A: 3}, amplitude: 1, sigma: 1,"
                        " ramp: {to: 0, steps: 4}}, {types: [7, A], " GAUSSIAN "},"
                        "{types: [7, 7], style: table, k: [0, 1, 2], u: [1, 1, 0]}";
    const fc_setup setup = test_setup(system, pair_params(pairs, "step=1"), FC_DOUBLE);
    fc_pair_params params;
    assert_ok(fc_pair_params_read(&setup, &params, &err));
    static const fc_style_term EXPECTED[] = {{{0, 0}, FC_STYLE_CHARGES, .amplitude = 6.75},
                                             {{0, 2}, FC_STYLE_GAUSSIAN, .amplitude = 1},
                                             {{0, 2}, FC_STYLE_CHARGES, .amplitude = -4.5},
                                             {{2, 2}, FC_STYLE_CHARGES, .amplitude = 3},
                                             {{2, 2}, FC_STYLE_TABLE, .amplitude = 1}};
    cr_assert(params.term_count == 5 && params.pair_count == 3);
    for (int t = 0; t < 5; t++) {
        const fc_style_term *term = &params.terms[t], *expected = &EXPECTED[t];
        cr_expect(term->types[0] == expected->types[0] && term->types[1] == expected->types[1] &&
                      term->style == expected->style && term->amplitude == expected->amplitude,
                  "term %d", t);
    }
    cr_expect(params.pairs[1].first == 1 && params.pairs[1].count == 2);
    fc_pair_params_free(&params);
}
