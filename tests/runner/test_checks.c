/* The checks pass a right kernel, and catch and locate each planted fault. */
#include "runner/case.h"
#include "runner/fields.h"
#include "runner/job.h"
#include "runner/methods.h"
#include "tests/runner/faulty.h"
#include "tests/runner/program.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/paths.h"

#define MELT                                                                                       \
    "system: {generate: uniform, n: 200, box: [8, 8, 8], seed: 3, min_distance: 0.5}\n"            \
    "method: {name: p3m, mesh: 16, order: 4, alpha: 0.8, cutoff: 3.5}\n"

static json_t *point_of(const char *text)
{
    json_t *points = test_keep_json(json_array());
    assert_ok(fc_case_load(test_scratch_file("case.yaml", text), (const char *const[]){NULL},
                           points, &err));
    return json_array_get(points, 0);
}

static json_t *run(fc_job job)
{
    fc_cache cache = {0};
    json_t *result = NULL;
    assert_ok(fc_job_run(&job, &cache, &result, &err));
    fc_cache_trim(&cache, 0);
    return test_keep_json(result);
}

static json_t *run_faulty(const char *text, test_fault fault, fc_precision precision)
{
    return run((fc_job){
        .point = point_of(text), .method = test_faulty_p3m(fault), .precision = precision});
}

static json_t *run_twin(const char *text)
{
    const json_t *point = point_of(text);
    return run((fc_job){.point = point, .method = fc_twin_of(json_object_get(point, "method"))});
}

static void expect_verdicts(const json_t *result, const char *status, const char *implementation,
                            const char *method)
{
    const json_t *verdicts = json_object_get(result, "verdicts");
    cr_expect_str_eq(fc_get_text(result, "status"), status);
    cr_expect_str_eq(fc_get_text(verdicts, "implementation"), implementation);
    cr_expect_str_eq(fc_get_text(verdicts, "method"), method);
}

static json_t *expect_check(const json_t *result, const char *name, const json_t *pass)
{
    json_t *check = test_check_named(result, name);
    cr_expect(json_equal(json_object_get(check, "pass"), pass), "%s: value %g, limit %g", name,
              fc_get_number(check, "value"), fc_get_number(check, "limit"));
    return check;
}

Test(checks, a_right_kernel_passes_in_both_precisions_and_after_every_step)
{
    const char *text = MELT "steps: [{move: 0.1}, {resize: [1, 1.1, 1.2]}, {count: 100},"
                            " {set: {order: 5}}, {count: 200}]\n";
    for (int precision = FC_DOUBLE; precision <= FC_SINGLE; precision++) {
        const json_t *result = run_faulty(text, TEST_NO_FAULT, (fc_precision)precision);
        expect_verdicts(result, "pass", "pass", "pass");
        expect_check(result, "step 5: reciprocal part: virial vs twin", json_true());
    }
}

Test(checks, each_planted_fault_fails_its_check_and_is_located)
{
    static const struct {
        test_fault fault;
        bool names_victim;
        const char *failing, *passing, *stage;
    } faults[] = {
        {TEST_NAN_FORCE, true, "worst force vs twin", "energy vs twin", "forces"},
        {TEST_NAN_FORCE, true, "rms force vs exact", "energy vs exact", ""},
        {TEST_UNWRITTEN_ENERGIES, false, "non-finite outputs", "rms force vs twin", ""},
        {TEST_ONE_WRONG_FORCE, true, "worst force vs twin", "virial vs twin", "forces"},
        {TEST_SWAPPED_ENERGIES, false, "rms particle energy vs twin", "energy vs twin", "energies"},
        {TEST_SWAPPED_ENERGIES, false, "rms particle energy vs exact", "energy vs exact", ""},
        {TEST_WRONG_ENERGY, false, "energy vs twin", "rms particle energy vs twin", "energy"},
        {TEST_WRONG_VIRIAL, false, "virial vs twin", "rms force vs twin", "virial"},
        {TEST_WRONG_DENSITY, false, "reciprocal part: rms force vs twin",
         "real part: rms force vs twin", "density"},
        {TEST_WRONG_FORCES_ALONE, true, "timed rms force vs twin", "rms force vs twin", ""},
    };
    for (size_t f = 0; f < sizeof faults / sizeof *faults; f++)
        for (int precision = FC_DOUBLE; precision <= FC_SINGLE; precision++) {
            const json_t *result = run_faulty(MELT, faults[f].fault, (fc_precision)precision);
            cr_expect_str_eq(fc_get_text(result, "status"), "fail");
            expect_check(result, faults[f].passing, json_true());
            const json_t *check = expect_check(result, faults[f].failing, json_false());
            cr_expect_str_eq(fc_get_text(check, "first_stage"), faults[f].stage);
            if (faults[f].names_victim)
                cr_expect(fc_get_number(check, "worst_particle") == TEST_VICTIM);
        }
}

/* Moving the mesh changes which error P3M makes, not its size. */
Test(checks, the_two_verdicts_are_separate)
{
    expect_verdicts(run_faulty(MELT, TEST_WRONG_DENSITY, FC_DOUBLE), "fail", "fail", "pass");
    expect_verdicts(run_faulty(MELT "limits: {force_error: 1e-9, reason: out of reach}",
                               TEST_NO_FAULT, FC_DOUBLE),
                    "fail", "pass", "fail");
}

Test(checks, a_stale_box_fails_at_its_step)
{
    const json_t *result =
        run_faulty(MELT "steps: [{move: 0.1}, {resize: 1.01}]", TEST_STALE_BOX, FC_DOUBLE);
    expect_check(result, "step 1: rms force vs twin", json_true());
    expect_check(result, "step 2: rms force vs twin", json_false());
}

Test(checks, the_twin_is_not_its_own_judge_until_it_has_taken_a_step)
{
    expect_verdicts(run_twin(MELT), "pass", "skip", "pass");
    expect_verdicts(run_twin(MELT "steps: [{resize: 1.1}]"), "pass", "pass", "pass");
}

Test(checks, a_clustered_system_has_its_method_error_reported_but_not_judged)
{
    const json_t *result =
        run_twin("system: {generate: blob, n: 1000, box: [10, 10, 10], seed: 1}\n"
                 "method: {name: p3m, mesh: 16, order: 4, alpha: 1, cutoff: 3}");
    expect_verdicts(result, "pass", "skip", "skip");
    const json_t *check = expect_check(result, "rms force vs exact", json_null());
    cr_expect(fc_get_number(check, "value") > 0 && *fc_get_text(check, "reason"));
}

Test(checks, bench_judges_only_stated_limits_and_only_the_part_asked_for)
{
    fc_job job = {.point = point_of(MELT), .method = test_faulty_p3m(TEST_NO_FAULT), .bench = true};
    const json_t *result = run(job), *checks = json_object_get(result, "checks");
    expect_verdicts(result, "pass", "pass", "skip");
    for (size_t c = 0; c < json_array_size(checks); c++)
        cr_expect(!strstr(fc_get_text(json_array_get(checks, c), "name"), "part:"));
    job.point = point_of(MELT "limits: {relative_force_error: 1e-9, reason: out of reach}");
    expect_verdicts(run(job), "fail", "pass", "fail");
}

Test(checks, outside_answers_are_compared)
{
    const char *format = "system: {file: '%s'}\nmethod: {name: ewald, accuracy: 1e-12}\n"
                         "expect: {forces: file, virial: file, energy: %s, tolerance: 1e-10, "
                         "reason: the trust of the file}";
    const char *crystal = test_root_path("cases/data/coulomb/madelung_nacl.xyz");
    /* Four formula units at distance 1/2: -8 times Madelung's constant. */
    const json_t *right = run_twin(test_text(format, crystal, "-13.980516757065456"));
    expect_verdicts(right, "pass", "skip", "pass");
    cr_expect(fc_get_number(json_object_get(right, "force_error"), "relative") < 1e-11,
              "vanishing forces are not their own scale");

    const json_t *wrong = run_twin(test_text(format, crystal, "-13.98051675"));
    expect_check(wrong, "energy vs expected", json_false());
    expect_check(wrong, "rms force vs expected", json_true());
    expect_check(wrong, "virial vs expected", json_true());
}

/* 128 copies of a cell, and of its mesh, have the errors of one. */
Test(checks, a_sample_finds_the_error_that_the_full_sum_does)
{
    const char *format = "system: {file: '%s', replicate: [%s]}\n"
                         "method: {name: p3m, part: reciprocal, mesh: [%s], order: 3, alpha: 0.9}";
    const char *cell = test_root_path("cases/data/coulomb/ewald_cubic.xyz");
    const json_t *small = run_twin(test_text(format, cell, "1, 1, 1", "12, 12, 12"));
    const json_t *large = run_twin(test_text(format, cell, "4, 4, 8", "48, 48, 96"));
    const json_t *full = json_object_get(small, "force_error");
    const json_t *sample = json_object_get(large, "force_error");
    const json_t *interval = json_object_get(sample, "interval");
    const double width = json_number_value(json_array_get(interval, 1)) -
                         json_number_value(json_array_get(interval, 0));
    const double rms = fc_get_number(full, "rms");

    cr_expect(!json_object_get(full, "sample") && fc_get_number(sample, "sample") >= 1000);
    cr_expect(width > 0 && width < rms / 4);
    expect_near(fc_get_number(sample, "rms"), rms, width, "sampled error"); /* four sigma */
    expect_check(large, "energy vs exact", json_null());
}
