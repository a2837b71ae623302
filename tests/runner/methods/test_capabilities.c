/* What a plugin declares steers its cases. The plugin is the twin, which records how it is called.
 */
#include "core/box.h"
#include "runner/families/coulomb/coulomb.h"
#include "runner/families/families.h"
#include "runner/random/draw.h"
#include "runner/results/share.h"
#include "tests/runner/jobs.h"
#include "tests/runner/program.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"

#define NUMBERS(parameter, ...)                                                                    \
    &(const fc_accepted){sizeof(fc_accepted), parameter, .numbers = (const double[]){__VA_ARGS__}, \
                         .count = sizeof((const double[]){__VA_ARGS__}) / sizeof(double)}
#define WORD(parameter, word)                                                                      \
    &(const fc_accepted){sizeof(fc_accepted), parameter, .words = (const char *const[]){word, NULL}}
#define VALUES(...)                                                                                \
    .values = (const fc_accepted *const[])                                                         \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }

static const char *const READS[] = {"mesh",   "order", "diff",      "influence", "alpha",
                                    "cutoff", "part",  "prefactor", NULL};

typedef struct calls {
    bool keeps_self_force; /* whatever it is asked */
    unsigned orders;       /* a bit for each that it was given */
    double longest_cutoff; /* over the cell's width */
} calls;

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    calls *seen = setup->owner;
    const fc_lattice lattice = fc_lattice_of(&setup->box);
    seen->orders |= 1U << (int)fc_setup_number(setup, "order", 0);
    seen->longest_cutoff = fmax(seen->longest_cutoff, fc_setup_number(setup, "cutoff", 0) /
                                                          fc_lattice_least_width(&lattice));
    fc_params params = *setup->params;
    fc_setup own = *setup;
    own.params = &params;
    fc_params_set(&params, "aliases", 2);
    fc_params_set(&params, "keep_self_force", seen->keeps_self_force);
    return fc_p3m_cpu()->create(&own, state, err);
}

static fc_status add_plugin(fc_registry *registry, fc_capabilities limits, calls *seen,
                            fc_error *err)
{
    fc_capabilities *kept = test_alloc(1, sizeof *kept);
    *kept = limits;
    kept->size = sizeof limits;
    fc_method method = *fc_p3m_cpu();
    method.params = NULL;
    method.understands = READS;
    method.create = create;
    method.update = NULL;
    method.choose = NULL;
    method.estimate = NULL;
    method.owner = seen;
    method.capabilities = kept;
    const fc_plugin plugin = {sizeof plugin, FC_PLUGIN_INTERFACE, "mine",
                              (const fc_method *const[]){&method, NULL}};
    *registry = fc_registry_of(fc_families);
    return fc_plugin_add(registry, &plugin, err);
}

static const fc_method *p3m_with(fc_capabilities limits, calls *seen)
{
    fc_registry registry;
    assert_ok(add_plugin(&registry, limits, seen, &err));
    fc_method *copy = test_alloc(1, sizeof *copy);
    const fc_param_spec **params =
        (const fc_param_spec **)test_alloc(FC_MAX_PARAMS + 1, sizeof *params);
    *copy = *fc_method_find(&registry, "p3m", "mine");
    for (int p = 0; copy->params[p]; p++)
        params[p] = copy->params[p];
    copy->params = params;
    fc_plugin_close(&registry);
    return copy;
}

static json_t *judge(const char *text, const fc_method *method)
{
    return run((fc_job){point_of(text), .method = method});
}

static void expect_skip(const char *text, const fc_method *method, const char *reason)
{
    fc_auto_cache cache = {0};
    fc_auto_result result = {0};
    const fc_job job = {point_of(text), .method = method};
    expect_refusal(fc_job_run(&job, &cache, &result, &err), FC_ERR_UNSUPPORTED, reason);
}

Test(capabilities, only_what_a_case_leaves_open_or_lists_is_adapted)
{
    calls seen = {0};
    const fc_method *method =
        p3m_with((fc_capabilities){VALUES(NUMBERS("order", 5), WORD("diff", "ad"))}, &seen);
    expect_skip(MELT, method, "mine's p3m takes only `order` 5");
    expect_skip(MELT "adapt: mesh", method, "`order` 5");
    expect_skip(MELT "adapt: all\nsweep: {order: [4]}", method, "`order` 5");
    expect_skip(MELT "adapt: all\nsweep: {diff: [ik]}", method, "`diff` ad");

    const json_t *result = judge(MELT "adapt: all\nproperties: variations", method);
    cr_expect_str_eq(fc_get_text(result, "status"), "pass");
    cr_expect(json_equal(json_object_get(result, "adapted"),
                         test_keep_json(json_pack("{s:i, s:s}", "order", 5, "diff", "ad"))));
    cr_expect_eq(seen.orders, 1U << 5, "a variation went outside the capabilities");
}

Test(capabilities, a_step_that_is_refused_does_not_block_the_next)
{
    const fc_method *method = p3m_with((fc_capabilities){VALUES(NUMBERS("order", 4))}, &(calls){0});
    const json_t *result =
        judge(MELT "adapt: order\nsteps: [{set: {order: 5}}, {set: {alpha: 0.7}}]", method);
    expect_check(result, "step 1: evaluation", json_null());
    expect_check(result, "step 2: rms force vs twin", json_true());
}

Test(capabilities, an_accuracy_is_met_within_them)
{
    calls seen = {0};
    const fc_method *method =
        p3m_with((fc_capabilities){VALUES(NUMBERS("order", 3), NUMBERS("mesh", 8, 16, 32, 64, 128)),
                                   .max_cutoff = 0.3},
                 &seen);
    const json_t *result = judge(
        "system: {generate: uniform, n: 200, box: 8}\nmethod: {name: p3m, accuracy: 1e-3}", method);
    expect_check(result, "accuracy", json_true());
    cr_expect_eq(seen.orders, 1U << 3);
    cr_expect_leq(seen.longest_cutoff, 0.3);
}

/* The limit suits order 7, and is a hundredth of the error at order 2. */
Test(capabilities, a_limit_that_the_adapted_twin_misses_is_not_applied)
{
    const char *text = "system: {generate: uniform, n: 100, box: 8, min_distance: 0.5}\n"
                       "method: {name: p3m, mesh: 24, order: 7, alpha: 0.8, cutoff: 3.9}\n"
                       "limits: {relative_force_error: 1e-4, reason: of order 7}\nadapt: all";
    expect_check(run_twin(text), "stated relative force error", json_true());
    const json_t *result =
        judge(text, p3m_with((fc_capabilities){VALUES(NUMBERS("order", 2))}, &(calls){0}));
    expect_check(result, "stated relative force error", json_null());
    expect_verdicts(result, "pass", "pass", "skip");
}

Test(capabilities, the_twin_keeps_the_self_force_only_if_the_plugin_says_that_it_does)
{
    for (int keeps = 0; keeps < 2; keeps++)
        for (int declares = 0; declares < 2; declares++) {
            const fc_capabilities limits = {VALUES(WORD("diff", "ad")),
                                            .keeps_self_force = declares};
            const json_t *result = judge(MELT "properties: gradient",
                                         p3m_with(limits, &(calls){.keeps_self_force = keeps}));
            cr_expect_str_eq(fc_get_text(result, "status"), keeps == declares ? "pass" : "fail");
            const json_t *rms = test_check_named(result, "rms force vs twin");
            cr_expect_eq(strstr(fc_get_text(rms, "first_stage"), "keeps_self_force") != NULL,
                         keeps && !declares);
            if (declares)
                expect_check(result, "gradient", json_boolean(keeps));
        }
}

Test(capabilities, a_system_outside_them_is_skipped)
{
    calls seen = {0};
    const char *charged = "system: {generate: uniform, n: 7, box: [8, 8, 9]}\n"
                          "method: {name: p3m, mesh: 16, order: 4, alpha: 0.8, cutoff: 3.5}";
    expect_skip(charged, p3m_with((fc_capabilities){.neutral_only = 1}, &seen), "neutral systems");
    expect_skip(charged, p3m_with((fc_capabilities){.cells = FC_CELL_CUBIC}, &seen), "cubic cells");
    expect_skip(charged, p3m_with((fc_capabilities){.max_particles = 6}, &seen),
                "up to 6 particles");
    expect_skip(charged, p3m_with((fc_capabilities){.min_particles = 8}, &seen), "8 or more");
    expect_skip(charged, p3m_with((fc_capabilities){.max_cutoff = 0.4}, &seen), "0.4 of the cell");
    expect_skip(charged, p3m_with((fc_capabilities){.one_spacing = 1}, &seen), "one spacing");
    cr_expect_eq(seen.orders, 0, "it was called");
}

Test(capabilities, random_cases_are_drawn_within_them)
{
    const fc_capabilities limits = {VALUES(NUMBERS("order", 4, 6), NUMBERS("mesh", 8, 16, 32, 64)),
                                    .cells = FC_CELL_REDUCED,
                                    .max_cutoff = 0.5,
                                    .min_particles = 2,
                                    .max_particles = 50,
                                    .neutral_only = 1};
    const fc_method *method = p3m_with(limits, &(calls){0});
    int sheared = 0, orders = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        fc_drawn drawn;
        assert_ok(fc_draw_case_for(method, &fc_p3m_algorithm, seed, &drawn, &err));
        const fc_system *system = &drawn.system;
        const fc_lattice lattice = fc_lattice_of(&system->box);
        double net = 0;
        for (size_t i = 0; i < system->count; i++)
            net += system->charges[i];
        cr_expect(system->count >= 2 && system->count <= 50 && fabs(net) < 1e-12);
        cr_expect_leq(2 * fabs(lattice.cell[2][0]), lattice.cell[0][0]);
        cr_expect_leq(2 * fc_setting(drawn.method, &fc_param_cutoff),
                      fc_lattice_least_width(&lattice));
        cr_expect_eq(64 % (int)fc_setting_along(drawn.method, &fc_param_mesh, 2), 0);
        cr_expect(!fc_is_padded(drawn.method) && !fc_has_prolate_splitting(drawn.method));
        orders |= 1 << (int)fc_setting(drawn.method, &fc_param_order);
        sheared += lattice.cell[2][0] != 0;
        fc_drawn_free(&drawn);
    }
    cr_expect_eq(orders, 1 << 4 | 1 << 6);
    cr_expect_gt(sheared, 15, "half of the cells are drawn sheared");
}

Test(capabilities, a_bad_declaration_is_refused)
{
    const struct {
        fc_capabilities limits;
        const char *reason;
    } rows[] = {
        {{VALUES(NUMBERS("aliases", 1))}, "'aliases', which it does not understand"},
        {{VALUES(WORD("diff", "fd"))}, "'fd' is no value of diff"},
        {{VALUES(NUMBERS("order", 12))}, "no value that order can have"},
        {{.max_cutoff = 12}, "a share of the cell's width"},
        {{.min_particles = 3, .max_particles = 2}, "out of range"},
    };
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++) {
        fc_registry registry;
        expect_refusal(add_plugin(&registry, rows[r].limits, NULL, &err), FC_ERR_INPUT,
                       rows[r].reason);
        fc_plugin_close(&registry);
    }
}

Test(capabilities, the_share_judged_leaves_out_ours_and_a_method_that_the_plugin_lacks)
{
    json_t *lacking = test_keep_json(json_pack("{s:b}", "lacks_method", true));
    fc_result list[] = {{.backend = "mine", .status = FC_PASS},
                        {.backend = "mine", .status = FC_FAIL},
                        {.backend = "mine", .status = FC_ERROR, .message = "it crashed"},
                        {.backend = "mine", .status = FC_SKIP, .message = "only order 5"},
                        {.backend = "mine", .status = FC_SKIP, .message = "only order 5"},
                        {.backend = "mine", .status = FC_SKIP, .details = lacking},
                        {.backend = "cpu", .status = FC_PASS}};
    fc_auto_text *text = fc_share_judged((fc_results){list, sizeof list / sizeof *list});
    cr_expect(strstr(text, "2 of the 5 jobs for the methods of mine (40%)") &&
                  strstr(text, "40.0%  only order 5\n  up to 20.0%  errors"),
              "%s", text);
}
