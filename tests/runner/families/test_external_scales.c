/* The size of external fields that cancel, which rounding is measured against. */
#include "runner/judge/trial.h"
#include "tests/runner/jobs.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"

static fc_scales scales_with_second_spring(double stiffness)
{
    const fc_case *point = point_of(test_text(
        "system: {generate: uniform, n: 20, box: 8}\nmethod:\n  name: external\n  fields:\n"
        "    - {style: harmonic, params: {A: {kx: 1, ky: 0, kz: 0}}}\n"
        "    - {style: harmonic, params: {A: {kx: %.17g, ky: 0, kz: 0}}}\n",
        stiffness));
    fc_auto_cache cache = {0};
    fc_auto_driver driver = {.method = fc_twin_of(point->method)};
    fc_trial trial = {&cache, &driver, .question = {point, .method = point->method}};
    assert_ok(fc_question_system(&cache, &trial.question, &trial.system, &err));
    assert_ok(fc_oracle_evaluate(&cache, &trial.question, &trial.twin, &err));
    assert_ok(fc_trial_find_scales(&trial, &err));
    return trial.scales;
}

Test(external_scales, fields_that_cancel_keep_a_tenth_of_the_strongest)
{
    const fc_scales one = scales_with_second_spring(0), both = scales_with_second_spring(1),
                    cancelled = scales_with_second_spring(-0.9999);
    for (const int *c = (const int[]){FC_FORCES, FC_ENERGIES, FC_VIRIALS, -1}; *c >= 0; c++) {
        cr_expect_gt(one.column[*c], 0);
        cr_expect_float_eq(both.column[*c] / one.column[*c], 2, 1e-12);
        cr_expect_float_eq(cancelled.column[*c] / one.column[*c], FC_FLOOR_SHARE, 1e-12);
    }
}
