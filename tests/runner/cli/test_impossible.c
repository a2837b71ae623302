/* An impossible `skin` or `motion` is refused with its value, by every way in. */
#include "core/box.h"
#include "core/params.h"
#include "tests/runner/jobs.h"
#include "tests/runner/program.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/paths.h"

static void expect_error(test_outcome outcome, const char *key, const char *value)
{
    const char *said = test_text("%s%s", outcome.err, outcome.out);
    cr_expect(outcome.exit_status == 2 && strstr(said, key) && strstr(said, value),
              "%s %s: exit %d\n%s", key, value, outcome.exit_status, said);
}

static const char *case_with(const char *method, const char *rest)
{
    return test_scratch_file("case.yaml",
                             test_text("system: {generate: uniform, n: 20, box: 8}\n"
                                       "method: {part: real, alpha: 1, cutoff: 3, %s}\n%s\n",
                                       method, rest));
}

Test(impossible, values_in_a_case_and_in_a_flag)
{
    static const char *const VALUES[] = {"-0.5", "nan", "inf", "thick", "1e+31", "4000", NULL};
    for (const char *const *value = VALUES; *value; value++) {
        const char *in_method = test_text("name: p3m, skin: %s", *value);
        expect_error(test_program("run", case_with(in_method, "")), "skin", *value);
        const char *motion = test_text("motion: {drift: %s}", *value);
        expect_error(test_program("bench", case_with("name: p3m", motion)), "drift", *value);
        for (const char *const *key = FC_WORDS("skin", "motion.drift", "motion.strain"); *key;
             key++)
            expect_error(test_program("bench", case_with("name: p3m", ""), "--set",
                                      test_text("%s=%s", *key, *value)),
                         *key, *value);
    }
    expect_error(test_program("run", case_with("name: ewald, skin: 0.3", "")), "unknown key",
                 "'skin'");
}

Test(impossible, skins_in_the_library)
{
    static const struct {
        double skin;
        const char *words;
    } ROWS[] = {{-0.5, "skin -0.5 is outside"},
                {(double)NAN, "skin nan is outside"},
                {(double)INFINITY, "skin inf is outside"},
                {4000, "skin 4000 is over 10 times the cutoff 3"}};
    fc_params params = *test_params(NULL, "part=real alpha=1 cutoff=3");
    const fc_setup setup = {sizeof setup, .params = &params, .capacity = 1,
                            .box = fc_box_orthorhombic(8, 8, 8)};
    fc_solver *solver = NULL;
    for (size_t r = 0; r < sizeof ROWS / sizeof *ROWS; r++) {
        fc_params_set(&params, "skin", ROWS[r].skin);
        expect_refusal(fc_solver_create(fc_p3m_cpu(), &setup, &solver, &err), FC_ERR_INPUT,
                       ROWS[r].words);
    }
    fc_params_set_text(&params, "skin", "thick");
    expect_refusal(fc_solver_create(fc_p3m_cpu(), &setup, &solver, &err), FC_ERR_INPUT,
                   "skin is 'thick'");
    fc_params_set(&params, "skin", 0.3);
    expect_refusal(fc_solver_create(fc_ewald_cpu(), &setup, &solver, &err), FC_ERR_INPUT,
                   "unknown parameter 'skin'");
}
