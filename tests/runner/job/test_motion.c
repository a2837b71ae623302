/* `motion`: what a solver sees while `bench` times it, and what is checked afterwards. */
#include "./runner/judge/difference.h"
#include "bench/timer.h"
#include "core/vec3.h"
#include "runner/case/load.h"
#include "tests/runner/jobs.h"
#include "tests/runner/program.h"
#include "tests/support/expect.h"
#include "tests/support/gpu.h"
#include "tests/support/paths.h"

enum { COUNT = 200, MOST_CALLS = 2 * FC_ROUND_CALLS + 1 };

/* The first calls that the spy below was given. */
static struct {
    int calls;
    double edge, edges[MOST_CALLS], positions[MOST_CALLS][COUNT][3];
    bool keeps_first_positions;
} seen;

static fc_status create_spy(const fc_setup *setup, void **state, fc_error *err)
{
    seen.edge = setup->box.cell[0][0];
    return fc_p3m_cpu()->create(setup, state, err);
}

static fc_status compute_spy(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    if (seen.calls < MOST_CALLS) {
        seen.edges[seen.calls] = seen.edge;
        memcpy(seen.positions[seen.calls], in->positions, sizeof *seen.positions);
    }
    seen.calls++;
    fc_input given = *in;
    if (seen.keeps_first_positions)
        given.positions = seen.positions[0];
    return fc_p3m_cpu()->compute(state, &given, out, err);
}

static json_t *run_spy(const char *text, bool bench)
{
    static fc_method spy;
    spy = *fc_p3m_cpu();
    spy.create = create_spy;
    spy.update = NULL;
    spy.compute = compute_spy;
    seen.calls = 0;
    return run((fc_job){.point = point_of(text), .method = &spy, .bench = bench});
}

/* Call 0 is the job's own evaluation, so the first round is calls 1 to FC_ROUND_CALLS. */
Test(motion, each_particle_drifts_along_its_own_line_and_the_box_grows)
{
    const double drift = 0.01, growth = 1.002;
    const json_t *result = run_spy(MELT "motion: {drift: 0.01, strain: 0.002}", true);
    cr_expect_str_eq(fc_get_text(result, "status"), "pass");
    cr_expect_eq(json_number_value(fc_get_path(result, "motion.drift")), drift);

    double steps[COUNT][3], mean[3] = {0};
    for (int call = 2; call <= FC_ROUND_CALLS; call++) {
        cr_expect_float_eq(seen.edges[call], growth * seen.edges[call - 1], 1e-13);
        for (int i = 0; i < COUNT; i++) {
            double step[3];
            for (int a = 0; a < 3; a++)
                step[a] = seen.positions[call][i][a] / growth - seen.positions[call - 1][i][a];
            if (call == 2)
                memcpy(steps[i], step, sizeof step);
            cr_assert_float_eq(fc_norm(step), drift, 1e-13);
            cr_assert_leq(fc_distance(step, steps[i], 3), 1e-13);
        }
    }
    /* The mean of n random unit vectors is about 1 / sqrt(n) long, which is 0.07 here. */
    for (int i = 0; i < COUNT; i++)
        fc_add_scaled(mean, 1 / (drift * COUNT), steps[i], mean);
    cr_expect_lt(fc_norm(mean), 0.2);

    for (int call = 1; call < MOST_CALLS; call += FC_ROUND_CALLS) {
        cr_expect_eq(seen.edges[call], 8);
        cr_expect_eq(fc_distance(*seen.positions[call], *seen.positions[0], 3 * (size_t)COUNT), 0);
    }
}

Test(motion, a_solver_that_misses_the_motion_fails)
{
    seen.keeps_first_positions = true;
    expect_check(run_spy(MELT, true), "timed rms force vs twin", json_true());
    expect_check(run_spy(MELT "motion: {drift: 1e-6}", true), "timed rms force vs twin",
                 json_false());
}

Test(motion, later_checks_see_the_cases_own_system_again)
{
    const json_t *result =
        run_spy(MELT "motion: {drift: 0.01, strain: -0.002}\nproperties: repeat", true);
    cr_expect_str_eq(fc_get_text(result, "status"), "pass");
    cr_expect_eq(seen.edge, 8);
}

Test(motion, run_times_the_particles_at_rest)
{
    const json_t *result = run_spy(MELT "motion: {drift: 0.01}", false);
    cr_expect_null(json_object_get(result, "motion"));
    cr_expect_eq(fc_distance(*seen.positions[1], *seen.positions[0], 3 * (size_t)COUNT), 0);
}

Test(motion, an_impossible_one_is_refused_with_its_value)
{
    static const char *const ROWS[][2] = {{MELT "motion: {drift: -0.5}", "-0.5"},
                                          {MELT "motion: {strain: -1.5}", "-1.5"},
                                          {MELT "motion: {drfit: 1}", "drift"},
                                          {MELT "motion: 0.25", "0.25"},
                                          {MELT "sweep: {motion.strain: [0, 7]}", "7"}};
    for (size_t r = 0; r < sizeof ROWS / sizeof *ROWS; r++) {
        fc_auto_suite suite = {0};
        expect_refusal(fc_cases_load(&(fc_loader){.registry = test_registry()},
                                     test_scratch_file("case.yaml", ROWS[r][0]), &suite, &err),
                       FC_ERR_INPUT, ROWS[r][1]);
    }
}

Test(motion, a_sweep_needs_no_motion_in_the_case)
{
    cr_expect_eq(point_of(MELT "sweep: {motion.drift: [0.25]}")->motion.drift, 0.25);
}

/* The hoomd layout keeps the types in the positions' fourth lane, which must survive. */
Test(motion, on_the_gpu_in_every_precision)
{
    test_need_gpu();
    static const char *const CASES[] = {MELT "motion: {drift: 0.01}",
                                        MELT "motion: {drift: 0.01, strain: 0.002}\nlayout: hoomd"};
    for (int c = 0; c < 2; c++)
        for (fc_precision precision = FC_DOUBLE; precision <= FC_MIXED; precision++) {
            const json_t *result = run(
                (fc_job){point_of(CASES[c]), fc_p3m_gpu(), .precision = precision, .bench = true});
            cr_expect_str_eq(fc_get_text(result, "status"), "pass");
            expect_check(result, "timed rms force vs twin", json_true());
        }
}
