/* An excluded pair with two nearest images, of which a right code may take either. */
#include "core/box.h"
#include "runner/base/json.h"
#include "runner/judge/tied_pairs.h"
#include "tests/runner/jobs.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/paths.h"

/* The twin on positions a few roundings further out, so that it takes the other image in a tie. */
static fc_status compute_further_out(void *state, const fc_input *in, const fc_output *out,
                                     fc_error *err)
{
    fc_auto_free double (*positions)[3] = fc_scratch(in->count, sizeof *positions);
    for (size_t i = 0; i < in->count; i++)
        for (size_t a = 0; a < 3; a++)
            positions[i][a] =
                (1 + 1e-15) * ((const double *)in->positions)[i * (size_t)in->position_stride + a];
    fc_input moved = *in;
    moved.positions = positions;
    moved.position_stride = 3;
    return fc_p3m_cpu()->compute(state, &moved, out, err);
}

static fc_job job_taking_other_images(const char *system, const char *rest)
{
    fc_method *method = test_alloc(1, sizeof *method);
    *method = *fc_p3m_cpu();
    method->backend = "other-images";
    method->compute = compute_further_out;
    return (fc_job){.method = method,
                    .point = point_of(test_text(
                        "system: {%s}\nmethod: {name: p3m, mesh: 16, order: 4, alpha: 0.8, "
                        "cutoff: 3.5}\n%s",
                        system, rest))};
}

Test(tied_pairs, a_variation_that_makes_one_does_not_fail_a_right_code)
{
    /* These particles all land on a face across x, or midway between the two. */
    const char *pairs = "[0, 1]";
    for (int i = 0; i < 90; i += 9)
        for (int j = 0; j < i; j += 9)
            pairs = test_text("%s, [%d, %d]", pairs, i, j);
    const json_t *result = run(job_taking_other_images(
        test_text("generate: uniform, n: 90, box: 8, min_distance: 0.5, exclusions: [%s]", pairs),
        "properties: variations"));
    cr_expect_str_eq(fc_get_text(result, "status"), "pass");
    expect_check(result, "with particles on the cell's faces", json_true());
}

static fc_job job_with_a_pair(double apart)
{
    const char *file = test_scratch_file(
        "pair.xyz", test_text("4\nLattice=\"8 0 0 0 8 0 0 0 8\" "
                              "Properties=species:S:1:pos:R:3:charge:R:1\n"
                              "A 1 5 2 1\nB 0 1 1 -1\nA %.17g 1.5 1 1\nB 6 3 7 -1\n",
                              apart));
    return job_taking_other_images(test_text("file: %s, exclusions: [[1, 2]]", file), "");
}

Test(tied_pairs, a_case_that_has_one_gets_its_cause_in_place_of_a_failure)
{
    const fc_job job = job_with_a_pair(4);
    fc_cache cache = {0};
    fc_auto_result result = {0};
    fc_error err;
    cr_expect_eq(fc_job_run(&job, &cache, &result, &err), FC_ERR_INPUT);
    cr_expect(strstr(err.message, "particles 1 and 2") && strstr(err.message, "two nearest images"),
              "%s", err.message);
    fc_cache_free(&cache);
}

Test(tied_pairs, a_pair_that_is_a_little_nearer_is_judged)
{
    cr_expect_str_eq(fc_get_text(run(job_with_a_pair(3.99)), "status"), "pass");
}

static fc_status compute_one_wrong(void *state, const fc_input *in, const fc_output *out,
                                   fc_error *err)
{
    const fc_status status = fc_p3m_cpu()->compute(state, in, out, err);
    if (out->forces)
        ((double *)out->forces)[0] += 0.01;
    return status;
}

Test(tied_pairs, a_wrong_force_on_another_particle_is_still_a_failure)
{
    fc_job job = job_with_a_pair(4);
    fc_method wrong = *job.method;
    wrong.compute = compute_one_wrong;
    job.method = &wrong;
    cr_expect_str_eq(fc_get_text(run(job), "status"), "fail");
}

Test(tied_pairs, a_tie_is_dropped_across_any_face_of_the_summed_cell)
{
    static const struct {
        double height, slab, apart[3];
        bool is_tied;
    } rows[] = {
        {8, 0, {4, 1, 1}, true},           {8, 0, {1, -12, 1}, true}, {8, 0, {4.0001, 1, 1}, true},
        {8, 0, {3.99, 3.99, 3.99}, false}, {8, 0, {0, 0, 0}, false},  {800, 0, {4, 1, 300}, true},
        {800, 0, {3.9, 1, 300}, false},    {8, 2, {1, 1, 4}, false},  {8, 2, {1, 1, 8}, true},
    };
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++) {
        fc_auto_settings method = fc_settings_new(fc_algorithm_find(test_registry(), "ewald"));
        if (rows[r].slab > 0)
            fc_set(method, method.algorithm->family->padding, rows[r].slab);
        /* Particles 0 and 1 are the row's pair, and 1 and 2 are close. */
        fc_auto_system system = {.box = fc_box_orthorhombic(8, 8, rows[r].height)};
        assert_ok(fc_system_alloc(&system, 3, FC_IN_CHARGES, &err));
        memcpy(system.positions[0], rows[r].apart, sizeof *system.positions);
        system.positions[2][0] = 1;
        assert_ok(
            fc_system_exclude(&system, (fc_excluded_pair[]){{0, 1, 0}, {1, 2, 0.5}}, 2, &err));
        fc_drop_tied_pairs(&system, method, INFINITY);
        const int32_t *start = system.exclusion_start;
        cr_expect_eq(start[1], rows[r].is_tied ? 0 : 1, "row %zu", r);
        cr_expect_eq(start[3], 2 * start[1] + 2, "row %zu", r);
        cr_expect_eq(system.exclusion_partner[start[2] - 1], 2, "row %zu", r);
        cr_expect_eq(system.exclusion_scale[start[2] - 1], 0.5, "row %zu", r);
    }
}
