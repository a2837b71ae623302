/* The checks pass a right kernel, and catch and locate each planted fault. */
#include "runner/judge/trial.h"
#include "tests/runner/jobs.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/paths.h"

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

static double float_limit_on(int mesh)
{
    const char *text =
        test_text("system: {generate: uniform, n: 130, box: [9, 9, 9], seed: 3}\n"
                  "method: {name: p3m, power: 6, mesh: %d, order: 6, diff: ad, alpha: 0.72,"
                  " part: reciprocal}\n",
                  mesh);
    const json_t *result = run_faulty(text, TEST_NO_FAULT, FC_SINGLE);
    return fc_get_number(expect_check(result, "rms force vs twin", json_true()), "limit");
}

/* On two nodes a side, the window leaves 3e-4 of the shortest wave, and the density's mean is
 * large. A density of floats then errs by 1e-4 of the force or more. */
Test(checks, the_limit_grows_only_where_the_mesh_magnifies_rounding)
{
    cr_expect(float_limit_on(16) == FC_SINGLE_ROUNDING, "%g", float_limit_on(16));
    cr_expect(float_limit_on(2) > 1e-3 && float_limit_on(2) < 1e-2, "%g", float_limit_on(2));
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

Test(checks, the_twin_is_not_its_own_judge_but_is_held_to_a_fresh_one_after_a_step)
{
    expect_verdicts(run_twin(MELT), "pass", "skip", "pass");
    const json_t *result = run_twin(MELT "steps: [{resize: 1.1}]");
    expect_verdicts(result, "pass", "skip", "pass");
    expect_check(result, "step 1: rms force vs twin", json_true());
}

Test(checks, a_clustered_system_has_its_method_error_reported_but_not_judged)
{
    const json_t *result =
        run_twin("system: {generate: blob, n: 1000, box: [10, 10, 10], seed: 1}\n"
                 "method: {name: p3m, mesh: 16, order: 4, alpha: 1, cutoff: 3}");
    expect_verdicts(result, "measured", "skip", "skip");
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

Test(checks, bench_skips_a_required_quantity_that_only_run_gives)
{
    const fc_job job = {.point = point_of("system: {generate: hernquist, n: 1000}\n"
                                          "method: {name: scf, nmax: 1, lmax: 0}\n"
                                          "require: [{quantity: expansion.noise_ratio, value: 1, "
                                          "tolerance: 0.5, reason: noise}]\n"),
                        .method = fc_scf_cpu(),
                        .bench = true};
    expect_check(run(job), "expansion.noise_ratio", json_null());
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

Test(checks, a_stated_limit_fails_where_the_exact_force_is_not_finite)
{
    const fc_case *point = point_of(MELT "limits: {relative_force_error: 0.5, reason: generous}");
    fc_auto_result result = {0};
    fc_trial trial = {.driver = &(fc_driver){.method = fc_p3m_cpu()},
                      .question = {point, .method = point->method},
                      .checks = &result.checks,
                      .estimate.basis = "none"};
    assert_ok(fc_values_alloc(&trial.values, FC_OUT_FORCES, 1, 0, &err));
    assert_ok(fc_values_alloc(&trial.exact, FC_OUT_FORCES, 1, 0, &err));
    trial.exact.column[FC_FORCES][0] = (double)NAN;
    assert_ok(fc_judge_method(&trial, &result, &err));
    cr_expect_eq(fc_checks_find(&result.checks, "stated relative force error")->verdict, FC_FAIL);
    fc_trial_free(&trial);
}
