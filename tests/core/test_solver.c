/* The entry points, around a method that only records what it is given. */
#include "core/box.h"
#include "core/coulomb_params.h"
#include "core/params.h"
#include "core/solver.h"
#include "core/status.h"
#include "tests/support/expect.h"
#include "tests/support/params.h"

static struct {
    int created, destroyed, updated;
    bool has_fault;
    double prefactor;
    fc_input in;
    fc_output out;
} seen;

static fc_status spy_create(const fc_setup *setup, void **state, fc_error *err)
{
    if (fc_params_number(setup->params, "alpha", 0) == 13)
        return fc_fail(err, FC_ERR_MEMORY, "unlucky");
    seen.prefactor = fc_params_number(setup->params, "prefactor", NAN);
    seen.created++;
    *state = &seen;
    return FC_OK;
}

/* Takes a new box in place, but no alpha. */
static fc_status spy_update(void *state, const fc_setup *setup, fc_error *err)
{
    (void)state, (void)err;
    if (fc_params_find(setup->params, "alpha"))
        return FC_ERR_UNSUPPORTED;
    seen.updated++;
    return FC_OK;
}

static fc_status spy_compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    (void)state, (void)err;
    seen.in = *in;
    seen.out = *out;
    return FC_OK;
}

static void spy_destroy(void *state)
{
    seen.destroyed += state != NULL;
    seen.has_fault = false;
}

static fc_status spy_check(void *state, fc_error *err)
{
    (void)state;
    const bool had_fault = seen.has_fault;
    seen.has_fault = false;
    return had_fault ? fc_fail(err, FC_ERR_INPUT, "particle 1 is bad") : FC_OK;
}

static const fc_method spy = {
    .size = sizeof(fc_method),
    .name = "spy",
    .backend = "cpu",
    .precisions = 1U << FC_DOUBLE,
    .inputs = FC_IN_CHARGES | FC_IN_TARGET_POSITIONS,
    .required_inputs = FC_IN_CHARGES,
    .outputs = FC_OUT_FORCES | FC_OUT_ENERGY,
    .params = (const fc_param_spec *const[]){&fc_param_alpha, &fc_param_prefactor, NULL},
    .create = spy_create,
    .update = spy_update,
    .compute = spy_compute,
    .destroy = spy_destroy,
    .check = spy_check,
};

static double numbers[12];
static const int32_t indices[4];
static const fc_input two_charges = {
    .size = sizeof(fc_input), .count = 2, .positions = numbers, .charges = numbers};
static const fc_output forces_only = {.size = sizeof(fc_output), .forces = numbers};

static fc_setup setup;
static fc_solver *solver;

static void create_solver(void)
{
    setup = (fc_setup){.size = sizeof setup, .box = fc_box_orthorhombic(1, 1, 1), .capacity = 2};
    assert_ok(fc_solver_create(&spy, &setup, &solver, &err));
}

static void destroy_solver(void)
{
    fc_solver_destroy(solver);
}

TestSuite(solver, .init = create_solver, .fini = destroy_solver);

Test(solver, a_method_sees_defaults_and_real_strides)
{
    assert_ok(fc_solver_compute(solver, &two_charges, &forces_only, &err));
    cr_expect(seen.prefactor == 1);
    cr_expect(seen.in.position_stride == 3 && seen.in.charge_stride == 1);
    cr_expect(seen.out.force_stride == 3 && seen.out.energy_stride == 1);
}

Test(solver, an_update_recreates_only_when_it_must)
{
    setup.box.cell[0][0] = 2;
    assert_ok(fc_solver_update(solver, &setup, &err));
    cr_expect(seen.updated == 1 && seen.created == 1);
    setup.capacity = 3;
    assert_ok(fc_solver_update(solver, &setup, &err));
    cr_expect(seen.updated == 1 && seen.created == 2 && seen.destroyed == 1);
    setup.params = test_params(NULL, "alpha=1");
    assert_ok(fc_solver_update(solver, &setup, &err));
    cr_expect(seen.created == 3 && seen.destroyed == 2);
}

Test(solver, a_fault_is_reported_once_even_if_updates_have_replaced_the_state)
{
    seen.has_fault = true;
    for (setup.capacity = 3; setup.capacity <= 4; setup.capacity++)
        assert_ok(fc_solver_update(solver, &setup, &err));
    expect_refusal(fc_solver_check(solver, &err), FC_ERR_INPUT, "particle 1 is bad");
    assert_ok(fc_solver_check(solver, &err));
}

Test(solver, a_failed_update_keeps_the_state_and_capacity)
{
    setup.params = test_params(NULL, "alpha=13");
    setup.capacity = 1;
    expect_refusal(fc_solver_update(solver, &setup, &err), FC_ERR_MEMORY, "unlucky");
    cr_expect(seen.destroyed == 0);
    assert_ok(fc_solver_compute(solver, &two_charges, &forces_only, &err));
}

static void expect_no_solver(const fc_setup *bad, fc_status status, const char *words)
{
    fc_solver *other = solver;
    expect_refusal(fc_solver_create(&spy, bad, &other, &err), status, words);
    cr_expect_null(other);
    cr_expect(fc_solver_create(&spy, bad, &other, NULL) == status);
}

Test(solver, a_bad_setup_yields_no_solver)
{
    fc_setup unsized = setup, newer = setup, single = setup, huge = setup, flat = setup;
    unsized.size = 0;
    newer.size += 8;
    single.precision = FC_SINGLE;
    huge.capacity = (size_t)1 << 32;
    flat.box.cell[2][2] = 0;
    expect_no_solver(NULL, FC_ERR_INPUT, "fc_setup is NULL");
    expect_no_solver(&unsized, FC_ERR_INPUT, "fc_setup.size is 0");
    expect_no_solver(&newer, FC_ERR_INPUT, "fc_setup.size");
    expect_no_solver(&single, FC_ERR_UNSUPPORTED, "no single precision");
    expect_no_solver(&huge, FC_ERR_INPUT, "capacity 4294967296");
    expect_no_solver(&flat, FC_ERR_INPUT, "flat");
}

Test(solver, the_smallest_layouts_are_those_of_the_first_release)
{
    fc_setup released = setup;
    released.size = offsetof(fc_setup, owner);
    assert_ok(fc_solver_update(solver, &released, &err));
    released.size = offsetof(fc_setup, type_names);
    expect_no_solver(&released, FC_ERR_INPUT, "fc_setup.size");

    fc_output out = forces_only;
    out.size = offsetof(fc_output, pair_virials);
    expect_refusal(fc_solver_compute(solver, &two_charges, &out, &err), FC_ERR_INPUT,
                   "fc_output.size");

    fc_method theirs = spy, ours;
    theirs.owner = &seen;
    theirs.size = offsetof(fc_method, owner);
    assert_ok(fc_method_adopt(&theirs, &ours, &err));
    cr_expect(ours.size == sizeof ours && ours.create == spy_create && !ours.owner);
    theirs.size = offsetof(fc_method, error_floor);
    expect_refusal(fc_method_adopt(&theirs, &ours, &err), FC_ERR_INPUT, "fc_method.size");
}

/* These four count their calls in the int that the descriptor's owner points to. */
static fc_status owned_update(void *state, const fc_setup *given, fc_error *err)
{
    (void)state, (void)err;
    ++*(int *)given->owner;
    return FC_OK;
}

static fc_status owned_create(const fc_setup *given, void **state, fc_error *err)
{
    *state = &seen;
    return owned_update(NULL, given, err);
}

static fc_status owned_choose(const fc_setup *given, const fc_input *in, fc_params *chosen,
                              fc_error *err)
{
    (void)in, (void)chosen;
    return owned_update(NULL, given, err);
}

static fc_status owned_estimate(const fc_setup *given, const fc_input *in, fc_estimate *estimate,
                                fc_error *err)
{
    (void)in, (void)estimate;
    return owned_update(NULL, given, err);
}

Test(solver, one_set_of_functions_serves_many_owners)
{
    int calls[2] = {0}, callers_own = 0;
    setup.owner = &callers_own;
    for (int n = 0; n < 2; n++) {
        fc_method method = spy;
        method.create = owned_create;
        method.update = owned_update;
        method.choose = owned_choose;
        method.estimate = owned_estimate;
        method.owner = &calls[n];
        fc_solver *owned = NULL;
        fc_params chosen;
        fc_estimate estimate = {.size = sizeof estimate};
        assert_ok(fc_solver_create(&method, &setup, &owned, &err));
        assert_ok(fc_solver_update(owned, &setup, &err));
        assert_ok(fc_method_choose(&method, &setup, &two_charges, &chosen, &err));
        assert_ok(fc_method_estimate(&method, &setup, &two_charges, &estimate, &err));
        fc_solver_destroy(owned);
    }
    cr_expect(calls[0] == 4 && calls[1] == 4 && callers_own == 0);
}

Test(solver, a_bad_call_never_reaches_the_method)
{
    fc_input many = two_charges, uncharged = many, wide = many, excluded = many, targeted = many;
    many.count = 3;
    uncharged.charges = NULL;
    wide.position_stride = 5;
    excluded.exclusion_start = excluded.exclusion_partner = indices;
    targeted.target_positions = numbers;
    fc_output torques = forces_only, narrow = forces_only, energy = forces_only;
    torques.torques = numbers;
    narrow.force_stride = 2;
    energy.energy = numbers;
    const struct {
        const fc_input *in;
        const fc_output *out;
        fc_status status;
        const char *words;
    } calls[] = {
        {&many, &forces_only, FC_ERR_INPUT, "3 particles exceed the capacity of 2"},
        {&uncharged, &forces_only, FC_ERR_INPUT, "spy needs charges"},
        {&wide, &forces_only, FC_ERR_INPUT, "position_stride 5"},
        {&excluded, &forces_only, FC_ERR_UNSUPPORTED, "spy takes no exclusions"},
        {&targeted, &energy, FC_ERR_INPUT, "not target_positions"},
        {&two_charges, &torques, FC_ERR_UNSUPPORTED, "spy gives no torques"},
        {&two_charges, &narrow, FC_ERR_INPUT, "force_stride 2"},
        {&two_charges, NULL, FC_ERR_INPUT, "fc_output is NULL"},
    };
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        expect_refusal(fc_solver_compute(solver, calls[i].in, calls[i].out, &err), calls[i].status,
                       calls[i].words);
    cr_expect(seen.in.size == 0);
}

Test(solver, optional_functions_may_be_absent)
{
    fc_estimate estimate = {.size = sizeof estimate};
    fc_params chosen;
    size_t count = 0;
    assert_ok(fc_solver_check(solver, &err));
    assert_ok(fc_method_choose(&spy, &setup, &two_charges, &chosen, &err));
    cr_expect(chosen.count == 1 && fc_solver_device_bytes(solver) == 0);
    expect_refusal(fc_method_estimate(&spy, &setup, &two_charges, &estimate, &err),
                   FC_ERR_UNSUPPORTED, "no error estimate");
    expect_refusal(fc_solver_inspect(solver, &two_charges, "density", NULL, &count, &err),
                   FC_ERR_UNSUPPORTED, "does not show 'density'");
}
