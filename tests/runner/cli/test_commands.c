/* The program, end to end. */
#include <stdlib.h>

#include "formats/reader.h"
#include "runner/base/json.h"
#include "tests/runner/program.h"
#include "tests/support/expect.h"
#include "tests/support/gpu.h"
#include "tests/support/memory.h"
#include "tests/support/paths.h"

#define SYSTEM "system: {generate: uniform, n: 100, box: [6, 6, 6], seed: 2, min_distance: 0.5}\n"
#define MELT SYSTEM "method: {name: p3m, mesh: 16, order: 5, alpha: 1, cutoff: 3}\n"

static const char *melt(const char *more)
{
    return test_scratch_file("melt.yaml", test_text(MELT "%s", more));
}

static void expect_fields(const json_t *object, const char *const *keys)
{
    for (; *keys; keys++)
        cr_expect(json_object_get(object, *keys), "'%s' is missing", *keys);
}

#define FIELDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void expect_output(test_outcome outcome, int exit_status, const char *words)
{
    cr_expect(outcome.exit_status == exit_status && strstr(outcome.out, words),
              "exit %d, expected %d with '%s':\n%s%s", outcome.exit_status, exit_status, words,
              outcome.out, outcome.err);
}

Test(commands, results_have_the_documented_fields_and_are_saved)
{
    const char *out = test_scratch_path("new folder/report");
    const json_t *document = test_json_of(test_program("run", melt("sweep: {order: [3, 5]}"),
                                                       "--backend", "cpu", "--json", "--out", out),
                                          0);
    expect_fields(document, FIELDS("format", "command", "machine"));
    cr_expect(json_array_size(json_object_get(document, "results")) == 2);
    const json_t *result = test_result_at(document, 1);
    expect_fields(result, FIELDS("case", "point", "method", "backend", "precision", "n", "status",
                                 "verdicts", "estimate", "device_bytes"));
    expect_fields(json_object_get(result, "force_error"), FIELDS("rms", "relative", "max"));
    expect_fields(json_object_get(result, "time"),
                  FIELDS("median_s", "spread_s", "repeats", "stages", "setup_s", "upload_s"));
    expect_fields(test_check_named(result, "rms force vs exact"),
                  FIELDS("kind", "value", "limit", "pass", "reason", "worst_particle"));
    cr_expect(fc_get_number(json_object_get(result, "method"), "order") == 5);

    const json_t *saved =
        test_keep_json(json_load_file(test_text("%s/results.json", out), 0, NULL));
    cr_expect(json_equal(saved, document));
    cr_expect(strstr(test_read_file(test_text("%s/report.html", out)), "melt"));
}

Test(commands, the_method_of_a_result_reproduces_it)
{
    const char *open = test_scratch_file("a.yaml", SYSTEM "method: {name: p3m, accuracy: 1e-4}");
    const json_t *first =
        test_result_at(test_json_of(test_program("run", open, "--backend=cpu", "--json"), 0), 0);
    char *method = json_dumps(json_object_get(first, "method"), FC_JSON_DIGITS);
    const char *fixed = test_scratch_file("b.yaml", test_text(SYSTEM "method: %s", method));
    free(method);
    const json_t *second =
        test_result_at(test_json_of(test_program("run", fixed, "--backend=cpu", "--json"), 0), 0);

    expect_fields(json_object_get(first, "method"), FIELDS("mesh", "order", "alpha", "cutoff"));
    cr_expect(json_equal(json_object_get(first, "method"), json_object_get(second, "method")));
    /* Threads may add in another order, which moves a relative error by rounding. */
    expect_near(fc_get_number(json_object_get(second, "force_error"), "relative"),
                fc_get_number(json_object_get(first, "force_error"), "relative"), 1e-13, "error");
}

Test(commands, a_failure_is_explained_and_exits_1)
{
    const test_outcome outcome = test_program(
        "run", melt("limits: {force_error: 1e-9, reason: out of reach}"), "--backend", "cpu");
    expect_output(outcome, 1, "limit 1e-09; worst particle");
    expect_output(outcome, 1, "out of reach");
    expect_output(outcome, 1, "\n0 passed, 1 failed, 0 skipped\n");
    cr_expect_str_empty(outcome.err, "progress belongs on a terminal only");
}

Test(commands, without_a_gpu_its_jobs_are_skipped_unless_it_is_required)
{
    const char *path = melt("");
    expect_output(test_program("run", path, "--device", "999"), 0, "1 passed, 0 failed, 3 skipped");
    expect_output(test_program("run", path, "--device", "999", "--require-gpu"), 3, "");
    expect_output(test_program("bench", path, "--device", "999", "--backend", "gpu"), 3, "");
    expect_output(test_program("eval", path, "--device", "999", "--backend", "gpu"), 3, "");
    expect_output(test_program("info", "--device", "999", "--require-gpu"), 3, "");
}

Test(commands, bench_times_the_gpu_both_ways_beside_its_error)
{
    test_need_gpu();
    const json_t *document = test_json_of(
        test_program("bench", melt(""), "--backend", "gpu", "--precision", "single", "--json"), 0);
    cr_expect(json_array_size(json_object_get(document, "results")) == 1);
    const json_t *result = test_result_at(document, 0), *time = json_object_get(result, "time");
    cr_expect(fc_get_number(time, "median_s") ==
              fmin(fc_get_number(time, "plain_s"), fc_get_number(time, "graph_s")));
    cr_expect(fc_get_number(json_object_get(time, "stages"), "spread") > 0);
    cr_expect(fc_get_number(result, "device_bytes") > 0);
    cr_expect(
        json_is_true(json_object_get(test_check_named(result, "timed rms force vs twin"), "pass")));
}

Test(commands, eval_shows_ten_particles_and_counts_the_rest)
{
    const test_outcome outcome = test_program("eval", melt(""), "--set", "system.n=26");
    expect_output(outcome, 0, "n        26\n");
    expect_output(outcome, 0, "and 16 more");
    cr_expect(strstr(outcome.out, "\n9  ") && !strstr(outcome.out, "\n10  "), "%s", outcome.out);
}

Test(commands, eval_prints_and_saves_the_published_forces)
{
    const char *source = test_root_path("cases/data/coulomb/ewald_two_charges.xyz");
    const char *path = test_scratch_file(
        "two.yaml", test_text("system: {file: '%s'}\nmethod: {name: ewald}", source));
    const char *out = test_scratch_path("saved.xyz");
    const json_t *answer =
        test_json_of(test_program("eval", path, "--set", "accuracy=1e-12", "--json", "-o", out), 0);
    cr_expect(fc_get_number(answer, "n") == 2);
    cr_expect(json_array_size(json_object_get(answer, "virial")) == 9);
    cr_expect(json_array_size(json_object_get(answer, "energies")) == 2);

    fc_frame published, saved;
    double energy = 0;
    assert_ok(fc_frame_read(source, NULL, 0, &published, &err));
    assert_ok(fc_frame_read(out, NULL, 0, &saved, &err));
    assert_ok(fc_frame_numbers(&published, "energy", 1, &energy, &err));
    const double trust = 1e-10; /* the file's; its forces and energy are of order 1 */
    expect_near(fc_get_number(answer, "energy"), energy, trust, "energy");
    for (size_t i = 0; i < 2; i++)
        for (size_t a = 0; a < 3; a++) {
            const json_t *force = json_array_get(json_object_get(answer, "forces"), i);
            expect_near(saved.forces[i][a], published.forces[i][a], trust, "force");
            cr_expect(json_number_value(json_array_get(force, a)) == saved.forces[i][a]);
        }
    fc_frame_free(&published);
    fc_frame_free(&saved);
}

Test(commands, plot_draws_saved_results)
{
    const char *first = test_scratch_path("first"), *second = test_scratch_path("second");
    expect_output(test_program("bench", melt(""), "--backend", "cpu", "--out", first), 0, "stages");
    const test_outcome outcome = test_drawn_or_skip(
        test_program("plot", test_text("%s/results.json", first), "--out", second));
    expect_output(outcome, 0, "report.html");
    cr_expect(strstr(test_read_file(test_glob(test_text("%s/*.svg", second))[0]), "melt"));
}

/* A command names its flags when it refuses one of another's. */
Test(commands, the_help_of_each_lists_its_own_flags_once_and_no_others)
{
    for (const char *const *command =
             FIELDS("run", "bench", "eval", "verify", "tune", "compare", "plot", "list", "info");
         *command; command++) {
        const char *foreign = strcmp(*command, "compare") == 0 ? "--resume" : "--markdown";
        const char *flags = strstr(test_program(*command, foreign).err, "its flags:");
        const test_outcome help = test_program(*command, "--help");
        expect_output(help, 0, test_text("usage: fieldcheck %s ", *command));
        cr_assert(flags);
        size_t accepted = 0, listed = 0;
        for (const char *gap = strchr(flags, ':') + 1; gap; gap = strchr(gap + 1, ' '), accepted++)
            expect_output(help, 0, test_text("\n  --%.*s ", (int)strcspn(gap + 1, ",)"), gap + 1));
        for (const char *line = help.out; (line = strstr(line + 1, "\n  --"));)
            listed++;
        cr_expect(listed == accepted, "%s lists %zu of %zu", *command, listed, accepted);
    }
}

Test(commands, the_program_describes_itself)
{
    expect_output(test_program("--version"), 0, FC_VERSION);
    expect_output(test_program("--help"), 0, "--require-gpu");
    expect_output(test_program("list"), 0, "deterministic");
    expect_output(test_program("list", melt("about: Hot salt.")), 0, "Hot salt.");
    expect_fields(test_json_of(test_program("list", "--json"), 0), FIELDS("methods", "cases"));
    expect_fields(test_json_of(test_program("info", "--json"), 0), FIELDS("version", "cpu", "gpu"));
}

static void expect_refused(test_outcome outcome, int exit_status, const char *const *words)
{
    cr_expect(outcome.exit_status == exit_status, "exit %d: %s", outcome.exit_status, outcome.err);
    cr_expect_str_empty(outcome.out);
    for (; *words; words++)
        cr_expect(strstr(outcome.err, *words), "no '%s' in: %s", *words, outcome.err);
}

Test(commands, a_bad_system_file_exits_2_naming_the_case_and_the_place)
{
#define HEADER(c) "2\nLattice=\"4 0 0 0 4 0 " c "\" Properties=species:S:1:pos:R:3:charge:R:1\n"
    static const char *const files[][2] = {
        {HEADER("0 0 4") "Na 0 0 0 1\n", "bad.xyz"},
        {HEADER("0 0 4") "Na 0 0 0 1\nCl 1 nan 1 -1\n", "bad.xyz:4"},
        {HEADER("4 4 0") "Na 0 0 0 1\nCl 1 1 1 -1\n", "flat"},
    };
    const char *path = test_scratch_file(
        "reads.yaml", "system: {file: bad.xyz}\nmethod: {name: ewald, accuracy: 1e-6}");
    for (size_t f = 0; f < sizeof files / sizeof *files; f++) {
        test_scratch_file("bad.xyz", files[f][0]);
        expect_refused(test_program("run", path), 2, FIELDS("reads.yaml", files[f][1]));
        expect_refused(test_program("eval", path), 2, FIELDS("reads.yaml", files[f][1]));
    }
}

Test(commands, a_bad_case_is_refused_before_any_job_runs)
{
    const char *good = melt("");
    const char *misspelt = test_scratch_file("x.yaml", SYSTEM "method: {name: p3m, ordr: 5}");
    const char *too_high = test_scratch_file("y.yaml", SYSTEM "method: {name: p3m, order: 99}");
    expect_refused(test_program("run", good, misspelt), 2, FIELDS("x.yaml:2", "ordr", "'order'"));
    expect_refused(test_program("run", good, too_high), 2, FIELDS("y.yaml:2", "order", "99"));
    expect_refused(test_program("run", good, "absent.yaml"), 2, FIELDS("absent.yaml"));
}

Test(commands, a_size_that_cannot_fit_is_refused)
{
    expect_refused(test_program("run", melt(""), "--set", "mesh=1296"), 2,
                   FIELDS("melt.yaml", "1296"));
    expect_refused(test_program("run", melt("steps: [{count: 101}]")), 2,
                   FIELDS("melt.yaml", "count 101"));
}

Test(commands, bad_usage_exits_2)
{
    const char *path = melt("sweep: {order: [3, 5]}");
    expect_refused(test_program("rnu"), 2, FIELDS("rnu", "'run'"));
    expect_refused(test_program("run", "--bakend=cpu"), 2, FIELDS("bakend", "'backend'"));
    expect_refused(test_program("run", "--backend", "tpu"), 2, FIELDS("tpu"));
    expect_refused(test_program("run", "--precision"), 2, FIELDS("--precision", "value"));
    expect_refused(test_program("run", "--json=yes"), 2, FIELDS("--json", "no value"));
    expect_refused(test_program("run", "--device", "1.5"), 2, FIELDS("--device", "1.5"));
    expect_refused(test_program("run", "--timeout", "soon"), 2, FIELDS("--timeout", "soon"));
    expect_refused(test_program("run", path, "--out", path), 2, FIELDS("--out", "melt.yaml"));
    expect_refused(test_program("run", path, "--backend=cpu", "--precision=single"), 2,
                   FIELDS("single"));
    expect_refused(test_program("list", "--out", "x"), 2, FIELDS("list", "--out"));
    expect_refused(test_program("eval"), 2, FIELDS("one case"));
    expect_refused(test_program("eval", path), 2, FIELDS("2 points", "--set"));
    expect_refused(test_program("eval", path, "--set", "order=4", "--precision", "single"), 2,
                   FIELDS("no single precision"));
    expect_refused(test_program("plot", path), 2, FIELDS("--out"));
    expect_refused(test_program("plot", path, "--out", test_scratch_path("plots")), 2,
                   FIELDS("melt.yaml:1"));
}

Test(commands, eval_spares_its_inputs_and_saves_its_units)
{
    const char *path = melt("sweep: {order: [3, 7]}"), *xyz = test_scratch_path("forces.xyz");
    const char *text = test_read_file(path);
    expect_refused(test_program("eval", path, "--point=1", "-o", path), 2, FIELDS("is an input"));
    expect_refused(
        test_program("eval", path, "--point=1", "--export", test_text("density=%s", path)), 2,
        FIELDS("is an input"));
    cr_expect_str_eq(test_read_file(path), text);
    expect_output(test_program("eval", path, "--point=1", "--units=metal", "-o", xyz), 0,
                  "order=7");
    expect_output(test_program("verify", xyz, "--tolerance=0.1"), 0, "prefactor=14.3996");
    expect_refused(test_program("eval", xyz, "-o", xyz), 2, FIELDS("is an input"));
}

Test(commands, a_setting_needs_to_suit_only_the_cases_that_are_picked)
{
    const char *folder = test_root_path("bench/cases");
    expect_refused(test_program("list", folder, "--set=kernel=atomic", "--family=gravity"), 2,
                   FIELDS("scf-", "unknown kernel"));
    expect_output(test_program("list", folder, "--set=kernel=atomic", "--family=coulomb"), 0,
                  "p3m-small");
}

Test(commands, completion_and_the_man_page_follow_the_table_of_flags)
{
    expect_output(test_program("--complete", "ve"), 0, "verify\ntune\n");
    expect_output(test_program("--complete", "tune", "--for", ""), 0, "lammps\ngromacs\n");
    expect_output(test_program("--complete", "eval", "--method", "p"), 0, "pair-mesh\n");
    cr_expect_str_eq(test_program("--complete", "plot", "--format", "").out, "svg\npng\npdf\n");
    cr_expect_str_eq(test_program("--complete", "info", "-").out,
                     "--json\n--require-gpu\n--device\n--lammps-include\n");
    cr_expect_str_empty(test_program("--complete", "run", "cases/").out, "the shell offers files");
    expect_output(
        test_program("--man"), 0,
        "\\fB\\-\\-error\\-factor\\fR X\nhow far a force error may grow (2)\n.br\nFor compare.");
}
