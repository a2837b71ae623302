/* `verify` of a run whose settings are known. Our own P3M plays the code; the real ones are in
 * test_gromacs.c and in Python's tests. */
#include "runner/base/accuracy.h"
#include "tests/runner/frames.h"

typedef struct run {
    int side;
    double alpha;
    const char *more; /* a line of the log */
} run;

static const run FINE = {32, 0.9, ""}, COARSE = {8, 0.9, ""};

static const char *log_of(run settings)
{
    return test_text(
        "--log=%s",
        test_scratch_file("log.lammps", test_text("LAMMPS (29 Sep 2021)\n"
                                                  "units lj\n"
                                                  "pair_style coul/long 4\n"
                                                  "kspace_style pppm 1e-4\n"
                                                  "PPPM initialization ...\n"
                                                  "%s\n"
                                                  "  G vector (1/distance) = %g\n"
                                                  "  grid = %d %d %d\n"
                                                  "  stencil order = 5\n"
                                                  "  using double precision FFTW3\n"
                                                  "Step Temp\n0 0\n",
                                                  settings.more, settings.alpha, settings.side,
                                                  settings.side, settings.side)));
}

static fc_frame *forces_at(run settings)
{
    return forces_of(test_text(MELT "method: {name: p3m, mesh: %d, order: 5, diff: ik, alpha: %g, "
                                    "cutoff: 4}\n",
                               settings.side, settings.alpha));
}

static const char *without_forces(void)
{
    fc_frame *frame = forces_at(COARSE);
    fc_frame_drop_results(frame);
    return saved(frame);
}

static void expect_verdicts(const json_t *result, const char *method, const char *implementation)
{
    const json_t *verdicts = json_object_get(result, "verdicts");
    cr_expect_str_eq(fc_get_text(verdicts, "method"), method);
    cr_expect_str_eq(fc_get_text(verdicts, "implementation"), implementation);
}

Test(run_settings, stand_in_for_missing_forces_and_say_so)
{
    const json_t *of_forces = verify(0, saved(forces_at(FINE)), "--units=lj");
    const char *bare = without_forces();
    const json_t *of_settings = verify(0, bare, log_of(FINE));
    expect_near(number_at(of_settings, "force_error.rms") / number_at(of_forces, "force_error.rms"),
                1, 1e-8, "the same sum, but for the file's digits");
    cr_expect(fc_text_is(of_forces, "judged", "forces"));
    cr_expect(fc_text_is(of_settings, "judged", "settings"));
    expect_verdicts(of_settings, "pass", "skip");
    cr_expect(strstr(test_program("verify", bare, log_of(FINE)).out, "not the LAMMPS binary"));
    expect_cause(verify(1, bare, log_of(COARSE)), "coarse", "The settings are too coarse");
}

Test(run_settings, prove_nothing_below_the_codes_floor)
{
    const char *bare = without_forces();
    const char *log = log_of((run){32, 0.9, "  using 6-bit tables for long-range coulomb"});
    const json_t *result = verify(1, bare, log);
    cr_expect(number_at(result, "force_error.relative") < 1e-3);
    cr_expect(fc_text_is(result, "status", "measured"));
    cr_expect(strstr(fc_get_text(result, "message"), "rounding"));
}

Test(run_settings, that_predict_nothing_are_named)
{
    const test_outcome outcome =
        test_program("verify", without_forces(), log_of(FINE), "--set=part=real", "--set=alpha=1");
    cr_expect(outcome.exit_status == 2 && strstr(outcome.err, "only the whole Coulomb force"), "%s",
              outcome.err);
}

Test(run_settings, coarse_is_not_broken)
{
    const char *path = saved(forces_at(COARSE)), *out = test_scratch_path("report");
    const json_t *result = verify(1, path, log_of(COARSE), "--out", out);
    expect_verdicts(result, "fail", "pass");
    expect_cause(result, "coarse", "The code is right");
    cr_expect(strstr(test_read_file(test_text("%s/report.html", out)), "LAMMPS delivers what"));
    result = verify(1, path, log_of(FINE));
    expect_verdicts(result, "fail", "fail");
    expect_cause(result, "not as set", "other settings");
}

Test(run_settings, forces_of_finer_settings_are_held_to_the_tolerance_alone)
{
    const char *path = saved(forces_at(FINE));
    const json_t *result = verify(0, path, log_of(COARSE));
    expect_verdicts(result, "pass", "skip");
    cr_expect(strstr(test_program("verify", path, log_of(COARSE)).out, "more accurate"));
    expect_verdicts(verify(1, path, log_of(COARSE), "--tolerance=1e-9"), "fail", "skip");
}

Test(run_settings, faults_within_the_tolerance_fail)
{
    fc_frame *frame = forces_at(FINE);
    expect_verdicts(verify(0, saved(frame), log_of(FINE)), "pass", "pass");
    const json_t *result = verify(1, saved(frame), log_of((run){30, 0.9, ""}));
    expect_verdicts(result, "pass", "fail");
    expect_cause(result, "not as set", "within the tolerance");

    frame->forces[7][0] += 1e-3;
    result = verify(1, saved(frame), log_of(FINE));
    expect_verdicts(result, "pass", "fail");
    cr_expect(number_at(result, "checks.5.worst_particle") == 7);

    frame->forces[7][0] -= 1e-3;
    for (size_t i = 0; i < frame->system.count; i++)
        for (int a = 0; a < 3; a++)
            frame->forces[i][a] *= 1.0001;
    result = verify(1, saved(frame), log_of(FINE));
    expect_verdicts(result, "pass", "fail");
    expect_cause(result, "factor", "1.0001");
}

/* dump_errors.csv has this frame's error in LAMMPS's meaning, 5.935625e-05. That is 0.019710
 * kcal/mol/A, or 0.82467 kJ/mol/nm. */
Test(run_settings, a_tolerance_may_be_in_a_codes_meaning)
{
    const char *const rows[][2] = {{"lammps:5.94e-5", "lammps:5.93e-5"},
                                   {"GROMACS:0.825", "gromacs:0.824"},
                                   {"hoomd:0.01972", "espresso:0.0197"}};
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++)
        for (int fails = 0; fails < 2; fails++)
            verify(fails, sample_path("shuffled.dump"), "--units=real", "--tolerance",
                   rows[r][fails]);
    const json_t *result =
        verify(0, sample_path("shuffled.dump"), "--units=real", "--tolerance=openmm:0.01");
    cr_expect(number_at(result, "tolerance") == 0.01);
    cr_expect(fc_text_is(result, "stated_tolerance", "openmm:0.01"));
}

Test(run_settings, a_bad_tolerance_is_named)
{
    const char *const rows[][2] = {{"lamps:1e-4", "lammps"}, {"lammps:", "positive"},
                                   {"lammps:0", "positive"}, {"lammps:nan", "positive"},
                                   {":1", "unknown code"},   {"1e-4:lammps", "lammps:1e-4"}};
    fc_accuracy accuracy;
    fc_error problem;
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++)
        cr_expect(fc_accuracy_parse("--tolerance", rows[r][0], &accuracy, &problem) &&
                      strstr(problem.message, rows[r][1]),
                  "%s", rows[r][0]);
    const test_outcome outcome =
        test_program("verify", sample_path("shuffled.dump"), "--units=lj", "--tolerance=gromacs:1");
    cr_expect(outcome.exit_status == 2 && strstr(outcome.err, "physical units"), "%s", outcome.err);
}
