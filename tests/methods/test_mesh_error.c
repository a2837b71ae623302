/* The error of the mesh, measured against the exact reciprocal sum. */
#include "tests/methods/variants.h"

static double estimated_error(const variant *v, const fc_system *system, const fc_params *params)
{
    const fc_setup setup = test_setup(system, params, FC_DOUBLE);
    const fc_input in = fc_system_input(system);
    fc_estimate estimate = {.size = sizeof estimate};
    assert_ok(fc_method_estimate(v->twin, &setup, &in, &estimate, &err));
    return estimate.force_error;
}

/* Returns the error. Hockney and Eastwood's estimate is a mean over uniform systems. */
static double expect_estimated_error(const variant *v, const fc_system *system,
                                     const test_result *exact, const char *text)
{
    const fc_params *params = test_params(rough_params(v, "part=reciprocal"), text);
    const test_result result = variant_evaluate(v, system, params);
    const double error = test_force_distance(&result, exact);
    const double estimate = estimated_error(v, system, params);
    cr_expect(error <= 2 * estimate && error >= estimate / 2,
              "%s, %s: error %.3e is not within a factor of 2 of the estimate %.3e", v->name, text,
              error, estimate);
    return error;
}

METHOD_TEST(P3M, mesh_error, follows_its_estimate_at_every_order_and_mesh)
{
    const fc_system *system = test_random_charges(fc_box_orthorhombic(10, 10, 10), 200, 7);
    const test_result exact = textbook_reciprocal(system, 0.8, 0);
    double previous = INFINITY;
    for (int order = v->is_ad ? 2 : 1; order <= FC_MAX_ORDER; order++) {
        const double error =
            expect_estimated_error(v, system, &exact, test_text("mesh=20 order=%d", order));
        cr_expect(error < previous, "%s: error %.3e at order %d, but %.3e at order %d", v->name,
                  error, order, previous, order - 1);
        previous = error;
    }
    static const char *const awkward[] = {"mesh=15,21,25", "mesh=17,19,23", "mesh=13,32,37 order=4",
                                          "mesh=8,8,511",  "mesh=8,512,8",  "mesh=1025,8,8"};
    for (size_t i = 0; i < sizeof awkward / sizeof *awkward; i++)
        expect_estimated_error(v, system, &exact, awkward[i]);
}

/* Atomics on floats round at every term, and the rounding of ten thousand terms on a node alone
 * reaches the limit. That kernel has no bins to overflow, so in single precision it gets 400. */
METHOD_TEST(P3M, mesh_error, is_no_larger_with_ten_thousand_charges_in_one_cell)
{
    enum { ONLOOKERS = 100 };
    const bool adds_floats = v->precision == FC_SINGLE && strstr(v->tuning, "kernel=atomic");
    const size_t crowd = adds_floats ? 400 : 10000;
    const fc_box box = fc_box_orthorhombic(10, 10, 10);
    fc_system *system = test_random_charges(box, crowd + ONLOOKERS, 8);
    /* Between a node and the midpoint after it, which is one cell at odd and even orders. */
    const double spacing = 10.0 / 32;
    for (size_t i = 0; i < crowd; i++)
        for (int a = 0; a < 3; a++)
            system->positions[i][a] = spacing * (7.01 + 0.048 * system->positions[i][a]);
    fc_system_round_to_float(system);

    const test_result result =
        evaluate_beside_twin(v, system, fine_params(v, &box, "part=reciprocal"), "crowded");
    const test_result exact = test_evaluate(fc_ewald_cpu(), FC_DOUBLE, system,
                                            test_params(NULL, "part=reciprocal alpha=0.8 kcut=8"));
    test_expect_within(&result, &exact, variant_limits(&exact, fine_error(v) + v->rounding),
                       variant_label(v, "crowded"));
}
