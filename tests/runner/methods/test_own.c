/* A plugin's method with a new name. Most tests give that name to one of our own methods. */
#include "core/names.h"
#include "core/params.h"
#include "runner/case/filter.h"
#include "runner/case/load.h"
#include "runner/families/families.h"
#include "tests/runner/jobs.h"
#include "tests/runner/program.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/paths.h"

#define SALT "system: {generate: uniform, n: 60, box: [5, 6, 7], seed: 3, min_distance: 0.5}\n"
#define BY_ACCURACY SALT "method: {name: mine, accuracy: 1e-4}\n"
#define BY_HAND SALT "method: {name: mine, mesh: 20, order: 5, alpha: 1, cutoff: 3}\n"
#define HALO "system: {generate: plummer, n: 50, seed: 2}\nmethod: {name: mine, softening: 0.1}\n"
#define BLEND                                                                                      \
    "system: {generate: uniform, n: 60, box: 6, types: 2, seed: 2}\n"                              \
    "method: {name: mine, accuracy: 1e-3,\n"                                                       \
    "         pairs: [{types: [A, B], style: gaussian, amplitude: 4, sigma: 1}]}\n"

static const fc_method *wrapped;
static double force_factor = 1, energy_factor = 1, virial_factor = 1;

static fc_status compute_scaled(void *state, const fc_input *in, const fc_output *out,
                                fc_error *err)
{
    if (out->accumulate && force_factor != 1)
        return fc_refuse(err, FC_ERR_UNSUPPORTED, "it only overwrites the forces");
    const fc_status status = wrapped->compute(state, in, out, err);
    for (size_t i = 0; out->forces && i < 3 * in->count; i++)
        ((double *)out->forces)[i / 3 * (size_t)out->force_stride + i % 3] *= force_factor;
    if (out->energy)
        *out->energy *= energy_factor;
    for (int n = 0; out->virial && n < 9; n++)
        out->virial[n] *= virial_factor;
    return status;
}

/* One of ours under the name `mine`. All but its physical parameters become its own. */
static fc_method *renamed(const fc_method *ours)
{
    const fc_family *family = fc_algorithm_find(test_registry(), ours->name)->family;
    fc_method *method = test_alloc(1, sizeof *method);
    const fc_param_spec **own = (const fc_param_spec **)test_alloc(FC_MAX_PARAMS + 1, sizeof *own);
    const char **shared = (const char **)test_alloc(FC_MAX_PARAMS + 1, sizeof *shared);
    *method = *(wrapped = ours);
    method->name = "mine";
    method->params = own;
    method->understands = shared;
    method->compute = compute_scaled;
    method->inputs &= ~(unsigned)(FC_IN_TARGETS | FC_IN_TARGET_POSITIONS);
    method->outputs &= FC_OUT_FORCES | FC_OUT_ENERGY | FC_OUT_VIRIAL;
    for (const fc_param_spec *const *spec = ours->params; *spec; spec++)
        if (fc_spec_find(family->physical, (*spec)->name))
            *shared++ = (*spec)->name;
        else
            *own++ = *spec;
    return method;
}

static fc_status add(fc_registry *registry, const fc_method *method, fc_error *err)
{
    *registry = fc_registry_of(fc_families);
    const fc_plugin plugin = {sizeof plugin, FC_PLUGIN_INTERFACE, "theirs",
                              (const fc_method *const[]){method, NULL}};
    return fc_plugin_add(registry, &plugin, err);
}

/* The first point of a case, which may be one of ours. */
static json_t *run_own(const fc_method *method, const char *text)
{
    fc_registry registry;
    fc_auto_suite suite = {0};
    assert_ok(add(&registry, method, &err));
    assert_ok(fc_cases_load(&(fc_loader){.registry = &registry, .in_suite = true},
                            test_scratch_file("case.yaml", text), &suite, &err));
    json_t *result =
        run((fc_job){.point = suite.points, .method = fc_method_find(&registry, "mine", "theirs")});
    fc_plugin_close(&registry);
    return result;
}

static fc_method *without_estimate(fc_method *method)
{
    method->estimate = NULL;
    return method;
}

static fc_method *with_floor(fc_method *method, double floor)
{
    method->error_floor = floor;
    return without_estimate(method);
}

static void expect_reason(const json_t *check, const char *words)
{
    cr_expect(strstr(fc_get_text(check, "reason"), words), "%s", fc_get_text(check, "reason"));
}

Test(own_method, a_descriptor_that_cannot_be_one_is_refused_with_the_reason)
{
    static const fc_param_spec PREFACTOR = FC_SPEC("prefactor", "", FC_FINITE),
                               DOTTED = FC_SPEC("a.b", "", FC_FINITE),
                               ACCURACY = FC_SPEC("accuracy", "", FC_FINITE);
    const struct {
        const char *name, *family, *const *understands;
        const fc_param_spec *const *params;
        const char *words;
    } rows[] = {
        {"p3n", NULL, .words = "p3m"},
        {"mine", NULL, .words = "needs its `family`: coulomb, gravity, pairs"},
        {"P3M", "coulomb", .words = "too like 'p3m'"},
        {"pair_mesh", "pairs", .words = "too like 'pair-mesh'"},
        {"my method", "coulomb", .words = "letters, digits"},
        {"mine", "columb", .words = "unknown family 'columb'"},
        {"mine", "external", .words = "no sum to approximate"},
        {"mine", "coulomb", FC_WORDS("mesh"), .words = "understands 'mesh', but"},
        {"mine", "coulomb", NULL, FC_SPECS(&PREFACTOR), "belongs in `understands`"},
        {"mine", "coulomb", NULL, FC_SPECS(&DOTTED), "named 'a.b'"},
        {"mine", "coulomb", FC_WORDS("accuracy"), FC_SPECS(&ACCURACY), "`accuracy` twice"},
    };
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++) {
        fc_method *method = renamed(fc_p3m_cpu());
        method->name = rows[r].name;
        method->family = rows[r].family;
        method->understands = rows[r].understands;
        method->params = rows[r].params;
        fc_registry registry;
        fc_error err = {0};
        cr_expect(add(&registry, method, &err) == FC_ERR_INPUT &&
                      strstr(err.message, rows[r].words),
                  "row %zu: %s", r, err.message);
        fc_plugin_close(&registry);
    }
}

Test(own_method, each_way_to_state_a_limit_passes_right_forces_and_no_scaled_ones)
{
    const struct {
        const fc_method *(*ours)(void);
        bool estimates;
        double floor;
        const char *text, *basis;
    } rows[] = {
        {fc_p3m_cpu, false, 0, BY_ACCURACY, "the accuracy asked for"},
        {fc_p3m_cpu, true, 0, BY_HAND, "own estimate"},
        {fc_p3m_cpu, false, 1e-3, BY_HAND, "error_floor"},
        {fc_p3m_cpu, false, 0, BY_HAND "limits: {relative_force_error: 1e-3, reason: a test}",
         "the limit of the case"},
        {fc_nbody_cpu, false, 1e-12, HALO, "error_floor"},
        {fc_pair_mesh_cpu, false, 0, BLEND, "the accuracy asked for"},
    };
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++) {
        fc_method *method = renamed(rows[r].ours());
        method = rows[r].estimates ? method : with_floor(method, rows[r].floor);
        force_factor = 1;
        const json_t *right = run_own(method, rows[r].text);
        expect_verdicts(right, "pass", "skip", "pass");
        expect_reason(expect_check(right, "rms force vs exact", json_true()), rows[r].basis);
        for (const double *factor = (const double[]){0, -1, 0.9, 1.1, 1}; *factor != 1; factor++) {
            force_factor = *factor;
            expect_verdicts(run_own(method, rows[r].text), "fail", "skip", "fail");
        }
    }
}

Test(own_method, a_limit_that_gross_errors_meet_or_none_at_all_is_no_pass)
{
    const fc_method *method = without_estimate(renamed(fc_p3m_cpu()));
    const json_t *unlimited = run_own(method, BY_HAND "properties: all");
    expect_verdicts(unlimited, "measured", "skip", "skip");
    cr_expect(strstr(fc_get_text(unlimited, "message"), "states no limit"));
    expect_check(unlimited, "shuffle", json_true());
    expect_check(unlimited, "momentum", json_null());
    for (const double *factor = (const double[]){1, 0.9, 1.1, 0}; *factor != 0; factor++) {
        force_factor = *factor;
        expect_verdicts(run_own(method, BY_HAND "limits: {relative_force_error: 0.12, reason: x}"),
                        "measured", "skip", "skip");
    }
}

Test(own_method, its_energy_and_virial_are_held_to_the_exact_ones)
{
    const fc_method *method = without_estimate(renamed(fc_p3m_cpu()));
    const char *text = SALT "method: {name: mine, accuracy: 1e-6}\n";
    energy_factor = 1.01;
    expect_check(run_own(method, text), "energy vs exact", json_false());
    energy_factor = 1;
    virial_factor = 1.01;
    const json_t *result = run_own(method, text);
    expect_check(result, "energy vs exact", json_true());
    expect_check(result, "virial vs exact", json_false());
}

/* ik's force is no gradient and ad's loses momentum, but each only by its error. */
Test(own_method, a_right_one_has_every_property_and_variation)
{
    for (const char *const *diff = FC_WORDS("ik", "ad"); *diff; diff++) {
        const json_t *result = run_own(
            without_estimate(renamed(fc_p3m_cpu())),
            test_text(SALT "method: {name: mine, accuracy: 1e-4, diff: %s}\n"
                           "properties: [all, variations]\nsteps: [{move: 0.1}, {resize: 1.1}]",
                      *diff));
        expect_verdicts(result, "pass", "skip", "pass");
        for (const char *const *name =
                 FC_WORDS("momentum", "gradient", "axes", "lattice-shift", "length-scaling",
                          "step 2: outputs vs a fresh solver");
             *name; name++)
            expect_check(result, *name, json_true());
        expect_reason(expect_check(result, "mesh-shift", json_null()), "where its nodes are");
    }
}

/* To our P3M these settings would ask for one part, and so for another exact answer. */
Test(own_method, its_parameters_do_not_take_the_meaning_of_ours)
{
    const json_t *result = run_own(with_floor(renamed(fc_p3m_cpu()), 1e-3),
                                   SALT "method: {name: mine, mesh: 20, order: 5, alpha: 1, "
                                        "cutoff: 3, part: reciprocal}\n");
    expect_check(result, "rms force vs exact", json_false());
}

Test(own_method, its_failure_on_a_sound_system_is_an_error_of_that_job_alone)
{
    const json_t *result = run_own(renamed(fc_p3m_cpu()), SALT "method: {name: mine, power: 3}");
    cr_expect(fc_text_is(result, "status", "error") &&
              strstr(fc_get_text(result, "message"), "power 3 is unknown"));
}

static fc_status ignore_update(void *state, const fc_setup *setup, fc_error *err)
{
    (void)state, (void)setup, (void)err;
    return FC_OK;
}

Test(own_method, a_stale_box_fails_against_a_fresh_solver)
{
    fc_method *method = without_estimate(renamed(fc_p3m_cpu()));
    method->update = ignore_update;
    expect_check(run_own(method, BY_ACCURACY "steps: [{resize: 1.01}]"),
                 "step 1: outputs vs a fresh solver", json_false());
}

static fc_status create_untilted(const fc_setup *setup, void **state, fc_error *err)
{
    fc_setup upright = *setup;
    for (int n = 0; n < 9; n++)
        upright.box.cell[n / 3][n % 3] *= n % 4 == 0 || upright.box.cell[0][0] == 0;
    return wrapped->create(&upright, state, err);
}

/* A fresh solver makes the same mistake, so only the exact sum can show it. */
Test(own_method, a_changed_system_is_held_to_its_exact_answer)
{
    fc_method *method = without_estimate(renamed(fc_p3m_cpu()));
    method->create = create_untilted;
    method->update = NULL;
    expect_verdicts(run_own(method, BY_ACCURACY "properties: variations"), "fail", "fail", "pass");
}

Test(own_method, a_case_of_ours_lends_its_system_and_physics_once)
{
    fc_registry registry;
    fc_auto_suite suite = {0};
    assert_ok(add(&registry, renamed(fc_p3m_cpu()), &err));
    const fc_loader loader = {&registry, NULL, FC_WORDS("order=6"), .in_suite = true};
    for (const char *const *sweep = FC_WORDS("{alpha: [0.8, 0.9], prefactor: [1, 2]}",
                                             "{part: [real]}", "{mesh: [8, 9], prefactor: [2]}");
         *sweep; sweep++)
        assert_ok(fc_cases_load(&loader,
                                test_scratch_file("case.yaml", test_text(MELT "sweep: %s", *sweep)),
                                &suite, &err));
    assert_ok(fc_filter_suite(&(fc_filter){.index = -1}, &registry, &suite, &err));
    cr_assert_eq(suite.count, 3);
    json_auto_t *second = json_pack("{s:s, s:f, s:f, s:i}", "name", "mine", "accuracy", 1e-4,
                                    "prefactor", 2.0, "order", 6);
    cr_expect(json_equal(suite.points[1].method.values, second));
    cr_expect(!suite.points[2].is_adapted, "a case about one part stays ours");
    fc_plugin_close(&registry);
}

Test(own_method, the_example_passes_random_cases_and_is_listed)
{
    const char *plugin = test_plugin_path("gauss_mesh");
    const json_t *document =
        test_json_of(test_program("run", "--random=8", "--backend", plugin, "--json"), 0);
    for (size_t r = 0; r < 8; r++)
        expect_verdicts(test_result_at(document, r), "pass", "skip", "pass");
    const test_outcome narrow =
        test_program("run", "--name=deserno-holm", "--backend", plugin, "--set=width=3");
    cr_expect(narrow.exit_status == 1 && strstr(narrow.out, "0 passed, 1 failed"), "%s",
              narrow.out);
    cr_expect(strstr(test_program("list", "--backend", plugin).out, "gauss-mesh on the example"));
}

Test(own_method, one_command_draws_it_beside_ours_and_the_results_open_without_it)
{
    const char *out = test_scratch_path("report"), *again = test_scratch_path("again");
    const char *path = test_scratch_file(
        "both.yaml", SALT "method: {name: gauss-mesh, alpha: 1, cutoff: 3, spacing: 0.5}\n"
                          "sweep: {width: [4, 8]}\n"
                          "beside: [{method: {name: p3m, accuracy: 1e-3}}]\n");
    test_drawn_or_skip(
        test_program("run", path, "--backend", test_plugin_path("gauss_mesh"), "--out", out));
    const char *results = test_text("%s/results.json", out);
    test_drawn_or_skip(test_program("plot", results, "--out", again));
    for (const char *const *folder = FC_WORDS(out, again); *folder; folder++) {
        const char *data =
            test_read_file(test_text("%s/curves-time-against-error-both.dat", *folder));
        cr_expect(strstr(data, "gauss-mesh, example") && strstr(data, "p3m, cpu"), "%s", data);
    }
    cr_expect_eq(test_program("compare", results, results).exit_status, 0);
}
