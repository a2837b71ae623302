/* A solver that lives through changes of its box and parameters. */
#include "tests/methods/variants.h"

/* Returns the twin's result. */
static test_result expect_update_equals_fresh(const variant *v, test_solver solver,
                                              const fc_system *system, const fc_params *params,
                                              const char *what)
{
    const fc_setup setup = variant_setup(v, system, params);
    assert_ok(fc_solver_update(solver.handle, &setup, &err));
    const test_result result = test_compute(solver, system, NULL);
    const test_result fresh = test_evaluate(v->twin, FC_DOUBLE, system, params);
    expect_equal_results(v, &result, &fresh, what);
    return fresh;
}

METHOD_TEST(EWALD | P3M, updates, a_new_box_leaves_nothing_of_the_old)
{
    fc_box shifted = test_sheared_box();
    shifted.origin[1] = 0.2;
    const fc_box boxes[] = {fc_box_orthorhombic(100, 100, 100),
                            fc_box_orthorhombic(5, 5, 5),
                            fc_box_orthorhombic(5.05, 5.05, 5.05),
                            test_sheared_box(),
                            shifted,
                            fc_box_orthorhombic(30, 4, 12)};
    const fc_params *params = rough_params(v, v->is_p3m ? "" : "kcut=2");
    const test_solver solver = variant_solver(v, test_random_charges(boxes[0], 21, 22), params);
    for (size_t b = 0; b < sizeof boxes / sizeof *boxes; b++)
        expect_update_equals_fresh(v, solver, test_random_charges(boxes[b], 21, 22), params,
                                   test_text("box %zu", b));
    expect_update_equals_fresh(v, solver, test_random_charges(boxes[1], 99, 22), params,
                               "larger capacity");
    fc_solver_destroy(solver.handle);
}

/* Changes each alone, there and back. */
static void expect_changes_arrive(const variant *v, const char *const *changes)
{
    /* Coarse and cut short, so that every parameter matters. */
    const fc_params *base = rough_params(v, v->is_p3m ? "cutoff=2 mesh=8,9,10" : "cutoff=2 kcut=3");
    const fc_system *system = test_random_charges(fc_box_orthorhombic(10, 10, 10), 61, 23);
    const test_solver solver = variant_solver(v, system, base);
    for (; *changes; changes++) {
        const test_result changed =
            expect_update_equals_fresh(v, solver, system, test_params(base, *changes), *changes);
        const test_result back =
            expect_update_equals_fresh(v, solver, system, base, test_text("after %s", *changes));
        const double effect = test_force_distance(&changed, &back);
        const double noise = variant_limits(&back, v->rounding).force;
        cr_expect(effect > 2 * noise, "%s: %s moves the forces by %.2e, and rounding by %.2e",
                  v->name, *changes, effect, noise);
    }
    fc_solver_destroy(solver.handle);
}

METHOD_TEST(EWALD | P3M, updates, every_parameter_reaches_the_solver)
{
    static const char *const shared[] = {"alpha=0.7",   "cutoff=6",  "prefactor=-3",    "slab=2",
                                         "prefactor=0", "part=real", "part=reciprocal", NULL};
    static const char *const ewald[] = {"kcut=4", "kmax=2", "kmax=9,1,9", NULL};
    static const char *const p3m[] = {"mesh=12,9,10", "mesh=8,7,10",    "mesh=8,9,11",
                                      "mesh=10,9,8",  "order=4",        "order=7",
                                      "aliases=0",    "influence=spme", NULL};
    expect_changes_arrive(v, shared);
    expect_changes_arrive(v, v->is_p3m ? p3m : ewald);
    if (v->is_p3m)
        expect_changes_arrive(v, (const char *const[]){v->is_ad ? "diff=ik" : "diff=ad", NULL});
}

METHOD_TEST(EWALD | P3M, updates, a_refusal_or_a_second_solver_disturbs_nothing)
{
    const fc_system *system = test_random_charges(fc_box_orthorhombic(10, 10, 10), 50, 24);
    const fc_params *params = rough_params(v, "");
    const test_result alone = variant_evaluate(v, system, params);
    const test_solver solver = variant_solver(v, system, params);

    const struct {
        const char *text, *words;
    } refusals[] = {
        {"alpha=-1", "alpha -1"},
        {"alpha=0.5 cutoff=1e6", "cutoff 1e+06"},
        {v->is_p3m ? "alpha=0.5 mesh=1296" : "alpha=0.5 kcut=1e5", "past the limit"},
        {v->is_p3m ? "diff=ad order=1" : "order=5", "order"},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        fc_setup setup = variant_setup(v, system, test_params(params, refusals[i].text));
        setup.box = test_sheared_box();
        expect_refusal(fc_solver_update(solver.handle, &setup, &err), FC_ERR_INPUT,
                       refusals[i].words);
        const test_result result = test_compute(solver, system, NULL);
        expect_equal_results(v, &result, &alone, test_text("after refusing %s", refusals[i].text));
    }

    const fc_system *other = test_random_charges(test_triclinic_box(), 83, 25);
    const fc_params *other_params = fine_params(v, &other->box, "alpha=0.6 prefactor=332");
    const test_result other_alone = expect_textbook_result(v, other, other_params, "prefactor");
    const test_solver second = variant_solver(v, other, other_params);
    const test_result beside = test_compute(solver, system, NULL);
    expect_equal_results(v, &beside, &alone, "beside a second solver");
    fc_solver_destroy(solver.handle);
    const test_result survivor = test_compute(second, other, NULL);
    expect_equal_results(v, &survivor, &other_alone, "after the first solver is gone");
    fc_solver_destroy(second.handle);
}
