/* The bound on a slab's padding error, and the padding that is chosen by it. The truth is Parry's
 * two-dimensional sum. */
#include "core/box.h"
#include "core/params.h"
#include "core/vec3.h"
#include "reference/coulomb/slab.h"
#include "reference/ewald/planar.h"
#include "tests/reference/errors.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

enum { COUNT = 25 }; /* so with net charge */

/* Wide and thin, with every vector tilted. */
static fc_system *film(void)
{
    const fc_box box = {.cell = {{20, 0, 1}, {7, 16, 0}, {2, -1, 4}}, .periodic = {1, 1, 0}};
    return test_random_charges(box, COUNT, 5);
}

static test_result evaluate(const fc_method *method, const fc_system *system, const char *given)
{
    return test_evaluate(method, FC_DOUBLE, system,
                         test_choose(method, system, test_params(NULL, given)));
}

typedef struct miss {
    double rms, relative, energy;
} miss;

static miss from_truth(const fc_system *system, const test_result *result)
{
    double forces[COUNT][3], error2 = 0, force2 = 0;
    const double energy = fc_planar_ewald(system, 1, forces);
    for (size_t i = 0; i < system->count; i++) {
        force2 += fc_dot(forces[i], forces[i]);
        fc_add_scaled(forces[i], -1, result->forces[i], forces[i]);
        error2 += fc_dot(forces[i], forces[i]);
    }
    return (miss){sqrt(error2 / (double)system->count), sqrt(error2 / force2),
                  fabs(energy - *result->energy)};
}

Test(slab, an_open_cell_is_padded_until_its_sum_is_the_true_one)
{
    const fc_system *system = film();
    const test_result result = evaluate(fc_ewald_cpu(), system, "");
    const miss m = from_truth(system, &result);
    cr_expect(m.relative <= 1e-12 && m.energy <= 1e-11, "%g, %g", m.relative, m.energy);
}

/* Four to a dozen waves carry the error, and the bound adds their amplitudes. */
Test(slab, the_estimate_bounds_what_the_padding_adds_without_much_slack)
{
    const fc_system *system = film();
    const test_result exact = evaluate(fc_ewald_cpu(), system, "slab=auto");
    for (int factor = 6; factor <= 14; factor += 4) {
        const fc_params *params =
            test_choose(fc_ewald_cpu(), system, test_params(NULL, test_text("slab=%d", factor)));
        const test_result padded = test_evaluate(fc_ewald_cpu(), FC_DOUBLE, system, params);
        const fc_estimate bound = test_estimate(fc_ewald_cpu(), system, params);
        const fc_errors found = test_measure(&padded, &exact);
        cr_expect_eq(bound.kind, FC_ESTIMATE_BOUND);
        cr_expect(found.force <= bound.force_error && bound.force_error <= 4 * found.force,
                  "slab %d: %g, bound %g", factor, found.force, bound.force_error);
        cr_expect(found.energy <= bound.energy_error && found.virial <= bound.virial_error);
    }
}

Test(slab, gross_padding_leaves_no_part_an_estimate_to_judge_by)
{
    const fc_system *system = film();
    for (const char *const *part = fc_param_part.choices; *part; part++) {
        const fc_params *given = test_params(NULL, test_text("slab=1.5 alpha=0.5 part=%s", *part));
        cr_expect_eq(
            test_estimate(fc_ewald_cpu(), system, test_choose(fc_ewald_cpu(), system, given)).kind,
            FC_ESTIMATE_ROUGH, "%s", *part);
    }
}

Test(slab, p3m_chooses_enough_padding_and_little_more)
{
    const fc_system *system = film();
    for (int digits = 3; digits <= 7; digits += 2) {
        const double accuracy = pow(10, -digits);
        const fc_params *chosen = test_choose(
            fc_p3m_cpu(), system, test_params(NULL, test_text("accuracy=%g", accuracy)));
        const test_result result = test_evaluate(fc_p3m_cpu(), FC_DOUBLE, system, chosen);
        cr_expect_leq(from_truth(system, &result).relative, accuracy);
        const double less = 0.55 * fc_params_number(chosen, "slab", 0);
        const test_result short_of = evaluate(fc_ewald_cpu(), system, test_text("slab=%g", less));
        cr_expect_gt(from_truth(system, &short_of).relative, accuracy);
    }
}

Test(slab, an_accuracy_that_the_given_padding_misses_is_not_claimed)
{
    const fc_system *system = film();
    fc_params *params = test_params(NULL, "accuracy=1e-4 slab=2");
    const fc_params *ewald = test_choose(fc_ewald_cpu(), system, params);
    cr_expect(fc_params_number(ewald, "slab", 0) == 2 && !fc_params_find(ewald, "accuracy"));
    const fc_setup setup = test_setup(system, params, FC_DOUBLE);
    const fc_input in = fc_system_input(system);
    expect_refusal(fc_method_choose(fc_p3m_cpu(), &setup, &in, params, &err), FC_ERR_INPUT,
                   "padding alone");
}

/* A pair as far apart as the slab is tall would be nearer across a gap chosen for the waves alone.
 */
Test(slab, an_excluded_pair_is_never_taken_across_the_gap)
{
    fc_box box = fc_box_orthorhombic(2, 2, 60);
    box.periodic[2] = 0;
    const double rows[][4] = {{0.5, 0.5, 1, 1}, {0.5, 0.5, 59, -1}};
    fc_system *system = test_charges(box, 2, rows);
    double forces[2][3];
    const double with_pair = fc_planar_ewald(system, 1, forces);
    system->exclusion_start = (int32_t[]){0, 1, 2};
    system->exclusion_partner = (int32_t[]){1, 0};
    const test_result result = evaluate(fc_ewald_cpu(), system, "");
    system->exclusion_start = system->exclusion_partner = NULL;
    expect_near(*result.energy, with_pair + 1.0 / 58, 1e-10, "the energy");
    expect_near(result.forces[0][2], forces[0][2] - 1.0 / (58 * 58), 1e-11, "the force");
}

Test(slab, a_cell_needs_no_height)
{
    fc_system *system = film();
    for (int tiny = 0; tiny < 2; tiny++) {
        system->box.cell[2][0] = system->box.cell[2][1] = 0;
        system->box.cell[2][2] = tiny * 1e-6;
        const test_result ewald = evaluate(fc_ewald_cpu(), system, "");
        const test_result p3m = evaluate(fc_p3m_cpu(), system, "accuracy=1e-4");
        cr_expect_leq(from_truth(system, &ewald).relative, 1e-12);
        cr_expect_leq(from_truth(system, &p3m).relative, 1e-4);
    }
}

Test(slab, a_solver_refuses_auto_and_charges_that_do_not_fit)
{
    fc_system *system = film();
    fc_setup setup = test_setup(
        system, test_params(NULL, "alpha=0.3 cutoff=9 mesh=16 order=4 slab=auto"), FC_DOUBLE);
    fc_solver *handle = NULL;
    expect_refusal(fc_solver_create(fc_p3m_cpu(), &setup, &handle, &err), FC_ERR_INPUT,
                   "fc_method_choose");
    setup.params = test_params(setup.params, "slab=2");
    const test_solver solver = test_solver_create(fc_p3m_cpu(), &setup);
    test_result result;
    system->positions[3][2] += 20;
    expect_refusal(test_try_compute(solver, system, NULL, &result, &err), FC_ERR_INPUT,
                   "the charges span");
    system->charges[3] = 0;
    assert_ok(test_try_compute(solver, system, NULL, &result, &err));
    fc_solver_destroy(solver.handle);
}
