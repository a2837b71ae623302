#include "core/params.h"
#include "tests/reference/errors.h"
#include "tests/support/compare.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

/* The relative force error with the chosen parameters, which must keep the given ones. */
static double error_when_chosen(const fc_method *method, const fc_system *system, const char *text)
{
    const fc_params *given = test_params(NULL, text), *chosen = test_choose(method, system, given);
    for (int i = 0; i < given->count; i++)
        cr_expect(fc_params_number(chosen, given->list[i].name, NAN) == given->list[i].number[0],
                  "%s: %s was changed", text, given->list[i].name);
    const test_result result = test_evaluate(method, FC_DOUBLE, system, chosen);
    const test_result exact = test_exact(system, chosen);
    return test_force_distance(&result, &exact) / test_rms_force(&exact);
}

/* An error ten times below the request would have been paid for with time. */
static void expect_accuracy(const fc_system *system, double accuracy, const char *given)
{
    const char *text = test_text("accuracy=%g %s", accuracy, given);
    const double error = error_when_chosen(fc_p3m_cpu(), system, text);
    cr_expect(error <= accuracy && error >= accuracy / 10, "%s: error %.2e", text, error);
}

Test(p3m_choose, meets_the_accuracy_on_even_clustered_and_molecular_systems)
{
    const fc_system *systems[] = {test_uniform(300, 1), test_blob(300), test_dimers(300)};
    for (int s = 0; s < 3; s++)
        for (int digits = 3; digits <= 7; digits++)
            expect_accuracy(systems[s], pow(10, -digits), "");
}

Test(p3m_choose, meets_the_accuracy_around_what_is_given)
{
    const char *const given[] = {
        "mesh=24", "order=3",        "alpha=0.7",         "cutoff=4",
        "diff=ad", "part=real",      "part=reciprocal",   "mesh=20 cutoff=4",
        "slab=3",  "prefactor=-332", "part=real alpha=1", "part=reciprocal alpha=1",
    };
    const fc_system *system = test_random_charges(test_triclinic_box(), 200, 1);
    for (size_t g = 0; g < sizeof given / sizeof *given; g++)
        expect_accuracy(system, 1e-4, given[g]);
}

Test(p3m_choose, uses_a_fifth_to_all_of_the_accuracy_with_prolates)
{
    /* The close pair makes the rms force, so that the narrowest bands are enough. */
    fc_system *charged = test_random_charges(test_triclinic_box(), 201, 1);
    memcpy(charged->positions[1], charged->positions[0], sizeof *charged->positions);
    charged->positions[1][0] += 0.03;
    const fc_system *systems[] = {test_uniform(200, 1), test_blob(200), test_dimers(200), charged};
    for (int s = 0; s < 4; s++)
        for (int digits = 2; digits <= 7; digits++) {
            const char *text = test_text("splitting=prolate window=prolate accuracy=1e-%d diff=%s",
                                         digits, s % 2 ? "ad" : "ik");
            const double used = error_when_chosen(fc_p3m_cpu(), systems[s], text) * pow(10, digits);
            cr_expect(used >= 0.2 && used <= 1, "system %d, %s: uses %.2f", s, text, used);
        }
}

Test(p3m_choose, meets_the_accuracy_around_what_is_given_of_a_prolate)
{
    const char *const given[] = {"splitting=prolate mesh=16",
                                 "splitting=prolate cutoff=4",
                                 "splitting=prolate mesh=20 cutoff=4",
                                 "splitting=prolate part=reciprocal",
                                 "splitting=prolate slab=3",
                                 "window=prolate alpha=0.7",
                                 "window=prolate window_bandwidth=12 order=5"};
    const fc_system *system = test_random_charges(test_triclinic_box(), 200, 1);
    for (size_t g = 0; g < sizeof given / sizeof *given; g++)
        expect_accuracy(system, 1e-4, given[g]);
}

Test(p3m_choose, meets_the_accuracy_of_dispersion)
{
    fc_system *system = test_crystal(6, false);
    for (size_t i = 0; i < system->count; i++)
        system->positions[i][i % 3] += 0.3 * sin((double)(i * i));
    for (int digits = 3; digits <= 7; digits += 2)
        expect_accuracy(system, pow(10, -digits), "power=6");
}

/* Against a transform, a pair costs a GPU a fifth of what it costs a CPU. */
Test(p3m_choose, gives_a_gpu_more_of_the_real_part)
{
    const fc_system *system = test_uniform(4000, 1);
    double cutoff[2];
    for (int for_gpu = 0; for_gpu < 2; for_gpu++) {
        const char *given = test_text("order=5 for_gpu=%d", for_gpu);
        const fc_params *chosen = test_choose(fc_p3m_cpu(), system, test_params(NULL, given));
        cutoff[for_gpu] = fc_params_number(chosen, "cutoff", 0);
    }
    cr_expect_gt(cutoff[1], 1.2 * cutoff[0]);
    expect_accuracy(test_blob(300), 1e-5, "for_gpu=1");
}

Test(p3m_choose, meets_the_accuracy_from_a_sample)
{
    expect_accuracy(test_uniform(6000, 1), 1e-4, "");
}

Test(p3m_choose, refuses_an_accuracy_out_of_reach)
{
    const fc_system *system = test_uniform(100, 1);
    fc_params *params = test_params(NULL, "accuracy=1e-8 mesh=8 order=2 cutoff=2");
    const fc_setup setup = test_setup(system, params, FC_DOUBLE);
    const fc_input in = fc_system_input(system);
    expect_refusal(fc_method_choose(fc_p3m_cpu(), &setup, &in, params, &err), FC_ERR_INPUT,
                   "accuracy 1e-08 is out of reach");
}

Test(p3m_choose, aims_for_five_digits_at_order_five_by_default)
{
    const fc_system *system = test_uniform(300, 1);
    const fc_params *chosen = test_choose(fc_p3m_cpu(), system, test_params(NULL, ""));
    cr_expect_eq(fc_params_number(chosen, "order", 0), 5);
    cr_expect_leq(error_when_chosen(fc_p3m_cpu(), system, ""), 1e-5);
}

Test(choose, adds_nothing_that_the_part_does_not_need)
{
    const fc_method *methods[] = {fc_p3m_cpu(), fc_ewald_cpu()};
    const fc_system *system = test_uniform(100, 1);
    for (int m = 0; m < 2; m++) {
        const fc_params *real = test_choose(methods[m], system, test_params(NULL, "part=real"));
        const fc_params *reciprocal =
            test_choose(methods[m], system, test_params(NULL, "part=reciprocal"));
        cr_expect(fc_params_find(real, "cutoff") && !fc_params_find(reciprocal, "cutoff"));
        cr_expect(!fc_params_find(real, "mesh") && !fc_params_find(real, "order") &&
                  !fc_params_find(real, "kcut"));
        cr_expect_eq(fc_params_number(real, "alpha", NAN),
                     fc_params_number(reciprocal, "alpha", NAN));
    }
}

Test(ewald_choose, meets_the_accuracy_around_what_is_given)
{
    const char *const given[] = {"",       "alpha=0.7", "cutoff=4",
                                 "kcut=5", "kmax=6",    "part=reciprocal"};
    const fc_system *system = test_random_charges(test_triclinic_box(), 100, 1);
    for (size_t g = 0; g < sizeof given / sizeof *given; g++)
        for (int digits = 3; digits <= 12; digits += 3) {
            const char *text = test_text("accuracy=1e-%d %s", digits, given[g]);
            const double error = error_when_chosen(fc_ewald_cpu(), system, text);
            cr_expect(error <= pow(10, -digits), "%s: error %.2e", text, error);
        }
}

/* Few targets make the real part cheap, while the structure factor still needs every source. */
Test(ewald_choose, shifts_the_work_to_real_space_for_few_targets)
{
    const fc_system *system = test_uniform(10000, 1);
    const fc_setup setup = test_setup(system, NULL, FC_DOUBLE);
    fc_input in = fc_system_input(system);
    fc_params for_all, for_few;
    assert_ok(fc_method_choose(fc_ewald_cpu(), &setup, &in, &for_all, &err));
    in.targets = (const int32_t[]){1, 2, 3};
    in.target_count = 3;
    assert_ok(fc_method_choose(fc_ewald_cpu(), &setup, &in, &for_few, &err));
    cr_expect_lt(fc_params_number(&for_few, "kcut", NAN),
                 fc_params_number(&for_all, "kcut", NAN) / 2);
}
