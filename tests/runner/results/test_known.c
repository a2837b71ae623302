/* The file of known failures hides what it lists, and nothing else. */
#include "runner/results/known.h"
#include "tests/runner/program.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/paths.h"

/* A result with one check, whose limit is 0. */
static json_t *checked(const char *name, double value)
{
    fc_auto_result result = {.case_name = "salt"};
    fc_checks_add(&result.checks, FC_CHECK_METHOD, name, value, 0, "")->is_decisive = true;
    fc_result_conclude(&result);
    return test_keep_json(fc_result_to_json(&result));
}

static json_t *ended(fc_verdict status, const char *message)
{
    return test_keep_json(fc_result_to_json(&(fc_result){.status = status, .message = message}));
}

static const char *marked(const char *list, const char *job, json_t *stored)
{
    fc_known_failures known;
    assert_ok(fc_known_read(test_scratch_file("known.txt", list), false, &known, &err));
    fc_known_mark(&known, job, stored);
    fc_known_free(&known);
    return fc_get_text(stored, "known");
}

static const char *updated(const char *list, const char *job, const json_t *stored)
{
    const char *path = test_scratch_file("known.txt", list);
    fc_known_failures known;
    assert_ok(fc_known_read(path, false, &known, &err));
    assert_ok(fc_known_update(&known, job, stored, &err));
    assert_ok(fc_known_write(path, &known, &err));
    fc_known_free(&known);
    return test_read_file(path);
}

Test(known, a_failure_is_known_only_as_it_is_listed)
{
    const char *list =
        "\xEF\xBB\xBFsalt order=5  # why\r\n\r\n\tforce <= 0.1 # more\r\n  # aside\r\n"
        "  virial = nan\r\nrandom-*\r\n with *";
    cr_expect_str_eq(marked(list, "salt order=5", checked("force", 0.1)), "failure");
    cr_expect_str_eq(marked(list, "salt order=5", checked("force", 0.11)), "changed");
    cr_expect_str_eq(marked(list, "salt order=5", checked("force", NAN)), "changed");
    cr_expect_str_eq(marked(list, "salt order=5", checked("virial", NAN)), "failure");
    cr_expect_str_eq(marked(list, "salt order=5", checked("virial", 1)), "changed");
    cr_expect_str_eq(marked(list, "salt order=5", checked("with targets", 1)), "changed");
    cr_expect_str_eq(marked(list, "salt order=5", ended(FC_ERROR, "force")), "changed");
    cr_expect_str_eq(marked(list, "salt order=5", checked("force", 0)), "fixed");
    cr_expect_str_eq(marked(list, "salt order=5", ended(FC_MEASURED, "")), "");
    cr_expect_str_eq(marked(list, "salt order=55", checked("force", 0.1)), "");
    cr_expect_str_eq(marked(list, "random-7", checked("with targets", 9)), "failure");
    cr_expect_str_eq(marked(list, "random-7", checked("force", 0)), "");
}

Test(known, what_is_written_is_read_back_whatever_its_names_hold)
{
    const char *job = " odd # [x] * \\ ", *check = "a <= 3 #?\n";
    const char *list = updated("", job, checked(check, 1));
    cr_expect_str_eq(marked(list, job, checked(check, 2)), "failure");
    cr_expect_str_eq(marked(list, job, checked(check, 2.1)), "changed");
    cr_expect_str_eq(marked(list, " odd # x y \\ ", checked(check, 1)), "");
    list = updated("", "salt", ended(FC_ERROR, "mine.py:12: KeyError: 'mesh'"));
    cr_expect_str_eq(marked(list, "salt", ended(FC_ERROR, "mine.py:7: KeyError: 'mesh'")),
                     "failure");
    cr_expect_str_eq(marked(list, "salt", ended(FC_ERROR, "mine.py:12: NameError")), "changed");
}

Test(known, an_update_changes_only_its_job)
{
    const char *list = "# first\r\na # mine\r\n  force <= 1\r\n# second\r\nb\r\n  *\r\n";
    cr_expect_str_eq(updated(list, "a", checked("force", 0.5)), list);
    cr_expect_str_eq(updated(list, "a", ended(FC_SKIP, "")), list);
    cr_expect_str_eq(updated(list, "a", checked("force", 0)),
                     "# first\r\n# second\r\nb\r\n  *\r\n");
    cr_expect_str_eq(updated(list, "a", checked("virial", NAN)),
                     "# first\r\na # mine\r\n    virial = nan\r\n# second\r\nb\r\n  *\r\n");
    cr_expect_str_eq(updated(list, "c", checked("force", 2)),
                     test_text("%sc\r\n    force <= 4\r\n", list));
}

Test(known, a_bad_file_is_refused_with_its_line)
{
    static const char *const BAD[][2] = {
        {"# a\n  force\n", ":2: an indented line"},
        {"a\nb\n  force\n", ":1: 'a' needs the checks"},
        {"a\n  force\nb", ":3: 'b' needs the checks"},
        {"a\n  force <= much\n", ":2: 'much' after <="},
    };
    for (size_t b = 0; b < sizeof BAD / sizeof *BAD; b++) {
        fc_known_failures known;
        expect_refusal(fc_known_read(test_scratch_file("bad.txt", BAD[b][0]), true, &known, &err),
                       FC_ERR_INPUT, BAD[b][1]);
        fc_known_free(&known);
    }
}

static test_outcome run_planted(const char *fault, const char *flag, const char *last_flag)
{
    return test_program("run", "--random", "2", "--backend", test_planted(fault),
                        "--known-failures", test_scratch_path("known.txt"), "--junit",
                        test_scratch_path("junit.xml"), "--out", test_scratch_path("results"), flag,
                        last_flag);
}

static void expect_in(const char *text, const char *words)
{
    cr_expect(strstr(text, words), "no '%s' in: %.2000s", words, text);
}

Test(known, a_faulty_plugin_goes_green_and_no_output_calls_that_a_pass)
{
    cr_expect_eq(run_planted("equal-energies", NULL, NULL).exit_status, 2);
    test_scratch_file("known.txt", "");
    cr_expect_eq(run_planted("equal-energies", NULL, NULL).exit_status, 1);
    cr_expect_eq(run_planted("equal-energies", "--update-known", "--resume").exit_status, 0);

    const test_outcome green = run_planted("equal-energies", NULL, NULL);
    cr_expect_eq(green.exit_status, 0);
    expect_in(green.out, "0 passed, 0 failed, 0 skipped, 2 known to fail");
    const char *junit = test_read_file(test_scratch_path("junit.xml"));
    expect_in(junit, "failures=\"0\" errors=\"0\" skipped=\"2\"");
    expect_in(junit, "<skipped message=\"known failure");
    expect_in(test_read_file(test_scratch_path("results/report.html")), "2 known to fail");
    const json_t *result =
        test_result_at(test_json_of(run_planted("equal-energies", "--json", NULL), 0), 0);
    cr_expect(fc_text_is(result, "status", "fail") && fc_text_is(result, "known", "failure"));

    const test_outcome other = run_planted("stale-forces", NULL, NULL);
    cr_expect_eq(other.exit_status, 1);
    expect_in(other.out, "this is new or has grown");
    const test_outcome fixed = run_planted("none", NULL, NULL);
    cr_expect_eq(fixed.exit_status, 0);
    expect_in(fixed.out, "but now passes");
}
