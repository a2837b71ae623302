#include "bench/timer.h"
#include "core/box.h"
#include "core/names.h"
#include "tests/support/expect.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

Test(timer, the_median_and_quartiles_ignore_an_outlier)
{
    const fc_spread odd = fc_spread_of((double[]){4, 1000, 1, 3, 2}, 5);
    cr_expect(odd.median == 3 && odd.min == 1 && odd.repeats == 5);
    cr_expect(odd.lower_quartile == 2 && odd.upper_quartile == 4);
    cr_expect(fc_spread_of((double[]){4, 1, 3, 2}, 4).median == 2.5);
    cr_expect(fc_spread_of((double[]){7}, 1).upper_quartile == 7);
}

Test(timer, a_stage_that_does_not_run_takes_no_time)
{
    const fc_system *system = test_random_charges(fc_box_orthorhombic(6, 6, 6), 100, 1);
    const fc_params *params = test_params(NULL, "part=reciprocal alpha=1 mesh=16 order=4");
    fc_driver driver = {.method = fc_p3m_cpu()};
    fc_timing timing;
    fc_values timed;
    assert_ok(fc_driver_configure(&driver, params, system, &err));
    assert_ok(fc_driver_load(&driver, system, NULL, 0, &err));
    assert_ok(fc_time(&driver, FC_OUT_FORCES, (fc_effort){0}, &timing, &timed, &err));

    cr_expect(timing.seconds.repeats == 1 && timing.seconds.median > 0);
    cr_expect(timing.stage_s[fc_names_find(driver.method->stages, "spread")] > 0);
    cr_expect(timing.stage_s[fc_names_find(driver.method->stages, "real")] == 0);
    cr_expect(timed.rows == 100 && fc_values_count_nonfinite(&timed) == 0);
    fc_values_free(&timed);
    fc_driver_close(&driver);
}
