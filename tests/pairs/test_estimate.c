/* pair-mesh's expected error, its warning and its choice of parameters. */
#include "tests/pairs/support.h"

static const char UNIT[] = "{types: [A, B], style: gaussian, amplitude: 3, sigma: 1}";

static fc_estimate estimate_of(const fc_system *system, const fc_params *params)
{
    const fc_setup setup = test_setup(system, params, FC_DOUBLE);
    const fc_input in = fc_system_input(system);
    fc_estimate estimate = {.size = sizeof estimate};
    assert_ok(fc_method_estimate(fc_pair_mesh_cpu(), &setup, &in, &estimate, &err));
    return estimate;
}

static fc_system *random_system(int dimensions, size_t count)
{
    const fc_box box = {.cell = {{15, 0, 0}, {3, 14, 0}, {-2, 1, 16}}, .periodic = {1, 1, 1}};
    const fc_box plane = {.cell = {{60, 0, 0}, {15, 56, 0}, {0, 0, 1}}, .periodic = {1, 1, 0}};
    return typed_system(dimensions == 3 ? box : plane, count, 2, 1);
}

static void expect_estimate_holds(const fc_system *system, const char *pairs,
                                  const test_result *exact, const char *text)
{
    const fc_params *params = pair_params(pairs, text);
    const fc_estimate estimate = estimate_of(system, params);
    const test_result result = test_evaluate(fc_pair_mesh_cpu(), FC_DOUBLE, system, params);
    const char *what = test_text("%s %.50s", text, pairs);
    cr_expect(estimate.kind == FC_ESTIMATE_EXPECTED, "%s: %s", what, estimate.basis);
    /* Four standard deviations for an error that is spread over 100 modes. */
    expect_near(test_force_distance(&result, exact) / estimate.force_error, 1, 0.3, what);
    /* The limits of docs/verdicts.md. */
    const double count = (double)system->count;
    const test_limits limits = {2 * estimate.force_error, 2 * estimate.energy_error,
                                2 * count * estimate.energy_error,
                                .virial = 2 * count * estimate.virial_error};
    test_expect_within(&result, exact, limits, what);
}

Test(pair_estimate, is_the_error_of_random_particles)
{
    static const char *const MESHES[2][5] = {
        {"mesh=128 order=1", "mesh=60 order=2", "mesh=125,150 order=4", "mesh=160 order=7",
         "mesh=128 order=3 deconvolve=0"},
        {"mesh=30 order=1", "mesh=15 order=2", "mesh=27,30,32 order=4", "mesh=36 order=7",
         "mesh=30 order=3 deconvolve=0"}};
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        const fc_system *system = random_system(dimensions, 600);
        const char *const *examples = style_examples();
        for (int style = 0; examples[style]; style += dimensions - 1) {
            const test_result exact = exact_result(system, examples[style]);
            for (int n = 0; n < 5; n++)
                expect_estimate_holds(system, examples[style], &exact, MESHES[dimensions - 2][n]);
        }
    }
}

Test(pair_estimate, is_rough_where_particles_are_ordered_or_few)
{
    const fc_params *params = pair_params(UNIT, "mesh=30 order=4");
    fc_system *layered = random_system(3, 600);
    for (size_t i = 0; i < layered->count; i++)
        layered->types[i] = layered->positions[i][2] < 8;
    const fc_estimate estimates[] = {estimate_of(layered, params),
                                     estimate_of(random_system(3, 20), params),
                                     estimate_of(random_system(3, 0), params)};
    for (int n = 0; n < 3; n++)
        cr_expect(estimates[n].kind == FC_ESTIMATE_ROUGH && isfinite(estimates[n].force_error),
                  "%d: %s, %g", n, estimates[n].basis, estimates[n].force_error);
    cr_expect(strstr(estimates[0].basis, "density wave"));
}

Test(pair_estimate, warns_of_a_mesh_too_coarse_for_sigma)
{
    static const struct {
        const char *text, *words;
    } CASES[] = {
        {"mesh=20,20,15 order=7", "spacing exceeds"},
        {"mesh=2 order=3", "spacing exceeds"},
        {"mesh=17 order=2", "at this order"},
        {"mesh=32 order=4 deconvolve=0", "without deconvolve"},
        {"mesh=17 order=5", NULL},
        {"mesh=64 order=2 deconvolve=0", NULL},
    };
    const fc_system *system = random_system(3, 600);
    for (size_t n = 0; n < sizeof CASES / sizeof *CASES; n++) {
        const fc_estimate estimate = estimate_of(system, pair_params(UNIT, CASES[n].text));
        const char *warning = estimate.warning;
        cr_expect(CASES[n].words ? warning && strstr(warning, CASES[n].words) : !warning, "%s: %s",
                  CASES[n].text, warning ? warning : "no warning");
        cr_expect(estimate.force_error > 0);
    }
}

Test(pair_choose, meets_the_accuracy_without_waste)
{
    static const struct {
        const char *text;
        double accuracy;
    } CASES[] = {{"", 1e-4},
                 {"accuracy=1e-2", 1e-2},
                 {"accuracy=1e-7", 1e-7},
                 {"accuracy=1e-3 order=4", 1e-3},
                 {"accuracy=1e-3 mesh=120", 1e-3},
                 {"deconvolve=0", 3e-2}};
    const fc_system *system = random_system(2, 600);
    const test_result exact = exact_result(system, UNIT);
    for (size_t n = 0; n < sizeof CASES / sizeof *CASES; n++) {
        const fc_params *chosen =
            test_choose(fc_pair_mesh_cpu(), system, pair_params(UNIT, CASES[n].text));
        const test_result result = test_evaluate(fc_pair_mesh_cpu(), FC_DOUBLE, system, chosen);
        const double share =
            test_force_distance(&result, &exact) / test_rms_force(&exact) / CASES[n].accuracy;
        /* It aims at half, and the next order or friendly size gains up to a factor of 5. */
        cr_expect(share < 1 && share > 0.1, "%s: %g of the accuracy", CASES[n].text, share);
    }
}

Test(pair_choose, ignores_the_amplitude_so_that_a_ramp_may_start_at_zero)
{
    const fc_system *system = random_system(3, 10);
    const char *ramp = "{types: [A, B], style: gaussian, amplitude: 0, sigma: 1,"
                       " ramp: {to: 3, steps: 10}}";
    const fc_params *ramped = test_choose(fc_pair_mesh_cpu(), system, pair_params(ramp, ""));
    const fc_params *fixed = test_choose(fc_pair_mesh_cpu(), system, pair_params(UNIT, ""));
    for (int a = 0; a < 3; a++)
        expect_near(fc_params_find(ramped, "mesh")->number[a],
                    fc_params_find(fixed, "mesh")->number[a], 0, "mesh");
}

Test(pair_choose, says_when_the_accuracy_is_out_of_reach)
{
    const fc_system *system = random_system(3, 10);
    const fc_input in = fc_system_input(system);
    static const char *const CASES[] = {"accuracy=1e-6 mesh=16", "accuracy=1e-9 order=1"};
    for (int n = 0; n < 2; n++) {
        const fc_setup setup = test_setup(system, pair_params(UNIT, CASES[n]), FC_DOUBLE);
        fc_params chosen;
        expect_refusal(fc_method_choose(fc_pair_mesh_cpu(), &setup, &in, &chosen, &err),
                       FC_ERR_INPUT, "is out of reach");
    }
}
