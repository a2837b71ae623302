/* `motion`: what a solver sees while `bench` times it, and what is checked afterwards. */
#include "bench/timer.h"
#include "core/vec3.h"
#include "runner/case/load.h"
#include "runner/judge/difference.h"
#include "tests/runner/jobs.h"
#include "tests/runner/program.h"
#include "tests/support/expect.h"
#include "tests/support/gpu.h"
#include "tests/support/memory.h"
#include "tests/support/paths.h"

enum { COUNT = 200, MOST_CALLS = 2 * FC_LEAST_ROUND_CALLS + 1 };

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

/* Call 0 is the job's own evaluation, so the first round is calls 1 to FC_LEAST_ROUND_CALLS. */
Test(motion, each_particle_drifts_along_its_own_line_and_the_box_grows)
{
    const double drift = 0.01, growth = 1.002;
    const json_t *result = run_spy(MELT "motion: {drift: 0.01, strain: 0.002}", true);
    cr_expect_str_eq(fc_get_text(result, "status"), "pass");
    cr_expect_eq(json_number_value(fc_get_path(result, "motion.drift")), drift);

    double steps[COUNT][3], mean[3] = {0};
    for (int call = 2; call <= FC_LEAST_ROUND_CALLS; call++) {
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

    for (int call = 1; call < MOST_CALLS; call += FC_LEAST_ROUND_CALLS) {
        cr_expect_eq(seen.edges[call], 8);
        cr_expect_eq(fc_distance(*seen.positions[call], *seen.positions[0], 3 * (size_t)COUNT), 0);
    }
}

/* Follows the first particle, as a solver that keeps a list with a skin of 0.1 would. */
static struct {
    double start[3], listed_at[3];
    int calls, rounds, rebuilds_at_start, later_rebuilds;
    bool in_round;
} keeper;

static fc_status compute_keeper(void *state, const fc_input *in, const fc_output *out,
                                fc_error *err)
{
    const double *position = in->positions;
    const bool is_first = keeper.calls++ == 0;
    if (is_first)
        memcpy(keeper.start, position, sizeof keeper.start);
    const double moved = fc_distance(position, keeper.listed_at, 3);
    const bool rebuilds = is_first || moved > 0.05 - 1e-9;
    const bool at_start = fc_distance(position, keeper.start, 3) == 0;
    if (rebuilds)
        memcpy(keeper.listed_at, position, sizeof keeper.listed_at);
    /* The untimed call between two rounds is the only long jump away from the start. */
    keeper.rounds += at_start && !keeper.in_round && !is_first;
    keeper.rebuilds_at_start += at_start && rebuilds && !is_first;
    keeper.in_round = at_start || (keeper.in_round && moved < 0.075);
    keeper.later_rebuilds += keeper.in_round && !at_start && rebuilds;
    return fc_p3m_cpu()->compute(state, in, out, err);
}

Test(motion, every_round_holds_its_share_of_rebuilds)
{
    static const struct {
        double drift;
        int calls, rebuilds;
    } ROWS[] = {{0.0025, 40, 2}, {0.0017, 60, 2}, {0.0005, 100, 1}};
    fc_method method = *fc_p3m_cpu();
    method.compute = compute_keeper;
    for (size_t r = 0; r < sizeof ROWS / sizeof *ROWS; r++) {
        memset(&keeper, 0, sizeof keeper);
        const char *text = test_text("system: {generate: uniform, n: 20, box: 8}\n"
                                     "method: {name: p3m, part: real, alpha: 1, cutoff: 1, "
                                     "skin: 0.1}\nmotion: {drift: %g}",
                                     ROWS[r].drift);
        const json_t *result = run((fc_job){point_of(text), &method, .bench = true});
        cr_expect_eq(json_number_value(fc_get_path(result, "time.round_calls")), ROWS[r].calls);
        cr_expect(keeper.rounds > 1 && keeper.rebuilds_at_start == keeper.rounds &&
                      keeper.later_rebuilds == (ROWS[r].rebuilds - 1) * keeper.rounds,
                  "drift %g: %d and %d rebuilds in %d rounds", ROWS[r].drift,
                  keeper.rebuilds_at_start, keeper.later_rebuilds, keeper.rounds);
    }
}

Test(motion, a_lists_lifetime_counts_the_strain_and_has_bounds)
{
    /* sqrt(3) ((1 + 1e-3)^n - 1) reaches 0.1 / 1.1 at n = 51.2. */
    cr_expect_eq(fc_list_lifetime((fc_motion){.strain = 1e-3}, 1, 0.1, 2000), 52);
    cr_expect_eq(fc_list_lifetime((fc_motion){.drift = 1e-9}, 1, 0.1, 2000), 0);
    cr_expect_eq(fc_list_lifetime((fc_motion){.strain = -0.01}, 1, 5, 2000), 0);
    cr_expect_eq(fc_list_lifetime((fc_motion){.drift = 0.1}, 1, 0, 2000), 0);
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
