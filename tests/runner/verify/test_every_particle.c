/* Wrong forces that a sample, a close pair or a heavy body could hide; frames that prove
 * nothing. */
#include "core/vec3.h"
#include "tests/runner/frames.h"

#define LARGE_MELT "system: {generate: uniform, n: 20002, box: 27, min_distance: 0.5"
#define FINE_P3M "}\nmethod: {name: p3m, mesh: 54, order: 7, alpha: 0.85, cutoff: 4"
#define GAUSSIAN "pairs: [{types: [A, A], style: gaussian, amplitude: 5, sigma: 1.2}]"

/* Zeroes every `step`th force, and returns the relative rms error that this makes. For gravity it
 * is that of the accelerations. */
static double lose_forces(fc_frame *frame, size_t step)
{
    double lost = 0, all = 0;
    for (size_t i = 0; i < frame->system.count; i++) {
        const double mass = frame->system.masses ? frame->system.masses[i] : 1;
        const double square = fc_dot(frame->forces[i], frame->forces[i]) / (mass * mass);
        all += square;
        if (i % step == step - 1) {
            lost += square;
            memset(frame->forces[i], 0, sizeof *frame->forces);
        }
    }
    return sqrt(lost / all);
}

static bool passes(const json_t *result, const char *check)
{
    return json_is_true(json_object_get(test_check_named(result, check), "pass"));
}

static void expect_lost(fc_frame *frame, size_t step, const char *judged_as)
{
    const double truth = lose_forces(frame, step);
    const json_t *result = verify(1, saved(frame), "--units=lj", judged_as);
    cr_expect(fc_get_path(result, "force_error.sample"));
    /* The forces that were lost, and the screen, are right to 1e-3 or better. */
    expect_near(number_at(result, "force_error.relative") / truth, 1, 2e-3, judged_as);
    expect_cause(result, "lost forces", test_text(": %zu, ", step - 1));
    /* A few forces are too small to pass their limit. */
    const size_t lost = frame->system.count / step;
    expect_near(number_at(result, "explanation.count"), (double)lost, 0.01 * (double)lost, "count");
}

Test(every_particle, few_or_many_lost_forces_are_found_among_many_charges)
{
    fc_frame *frame = forces_of(LARGE_MELT FINE_P3M "}");
    expect_lost(frame, 1250, "--method=ewald");
    assert_ok(fc_frame_read(test_scratch_path("forces.xyz"), NULL, 0,
                            frame = test_alloc(1, sizeof *frame), &err));
    expect_lost(frame, 7, "--method=ewald");
}

Test(every_particle, one_part_of_the_sum_is_screened)
{
    static const char *const PARTS[] = {"real", "reciprocal"};
    for (int p = 0; p < 2; p++) {
        const char *path = test_scratch_file(
            "part.yaml", test_text("method: {name: ewald, alpha: 0.85, part: %s}", PARTS[p]));
        expect_lost(forces_of(test_text(LARGE_MELT FINE_P3M ", part: %s}", PARTS[p])), 5000,
                    test_text("--case=%s", path));
    }
}

Test(every_particle, a_slab_is_screened_as_a_slab)
{
    expect_lost(
        forces_of(
            "system: {generate: uniform, n: 20002, box: [20, 20, 50], min_distance: 0.5}\n"
            "method: {name: p3m, mesh: [40, 40, 200], order: 7, alpha: 0.85, cutoff: 4, slab: 2}"),
        5000, "--slab=auto");
}

Test(every_particle, a_pair_style_is_screened)
{
    expect_lost(
        forces_of(LARGE_MELT "}\nmethod: {name: pair-mesh, mesh: 64, order: 7, " GAUSSIAN "}"),
        5000,
        test_text("--case=%s",
                  test_scratch_file("pairs.yaml", "method: {name: pair-direct, " GAUSSIAN "}")));
}

Test(every_particle, lost_forces_are_found_among_many_stars)
{
    const char *method = "method: {name: nbody, softening: 0.05, G: 3}";
    fc_frame *frame = forces_of(test_text("system: {generate: hernquist, n: 20002}\n%s", method));
    const char *flag = test_text("--case=%s", test_scratch_file("stars.yaml", method));
    cr_expect(fc_get_path(verify(0, saved(frame), flag), "force_error.sample"));
    expect_lost(frame, 5000, flag);
}

Test(every_particle, the_screen_follows_the_spline_and_each_types_length)
{
    const char *method = "method: {name: nbody, softening: 0.02, softening_kernel: spline, "
                         "softening_by_type: {B: 0.2}}";
    fc_frame *frame =
        forces_of(test_text("system: {generate: hernquist, n: 20002, types: 2}\n%s", method));
    const char *flag = test_text("--case=%s", test_scratch_file("stars.yaml", method));
    cr_expect(fc_get_path(verify(0, saved(frame), flag), "force_error.sample"));
}

Test(every_particle, a_tolerance_finer_than_the_screen_takes_the_whole_sum)
{
    fc_frame *frame = forces_of("system: {generate: plummer, n: 20002}\nmethod: {name: nbody}");
    frame->forces[4321][0] += 1e-10 * fc_norm(frame->forces[4321]);
    const json_t *result = verify(1, saved(frame), "--method=nbody", "--tolerance=1e-13");
    expect_cause(result, "one particle", "4321");
}

/* The frame's particles, with their exact forces. */
static fc_frame *summed(const fc_frame *frame, const char *method)
{
    return forces_of(test_text("system: {file: %s}\nmethod: {name: %s}", saved(frame), method));
}

static fc_frame *with_close_pair(void)
{
    fc_frame *frame = forces_of(MELT "method: {name: ewald}");
    fc_add_scaled(frame->system.positions[0], 1e-3, (const double[3]){1, 0, 0},
                  frame->system.positions[1]);
    return summed(frame, "ewald");
}

Test(every_particle, a_close_pair_hides_nothing)
{
    for (int lost = 0; lost < 2; lost++) {
        fc_frame *frame = with_close_pair();
        verify(0, saved(frame), "--units=lj");
        for (size_t i = 2; i < frame->system.count; i++)
            fc_add_scaled(frame->forces[i], lost ? -1 : 0.01, frame->forces[i], frame->forces[i]);
        const json_t *result = verify(1, saved(frame), "--units=lj");
        cr_expect(passes(result, "relative rms force vs exact"));
        cr_expect(passes(result, "worst particle vs exact") == !lost);
        cr_expect(!passes(result, "worst type vs exact"));
    }
}

Test(every_particle, a_force_is_lost_however_weak_and_whatever_the_tolerance)
{
    fc_frame *frame = forces_of(MELT "method: {name: ewald}");
    frame->system.charges[7] *= 5e-5;
    frame = summed(frame, "ewald");
    memset(frame->forces[7], 0, sizeof *frame->forces);
    const json_t *result = verify(1, saved(frame), "--units=lj");
    cr_expect(passes(result, "worst particle vs exact") && !passes(result, "lost forces"));
    expect_cause(result, "one particle", "7 is wrong. The file has no force");

    frame = forces_of(MELT "method: {name: ewald}");
    cr_assert(lose_forces(frame, 100) < 0.25);
    expect_cause(verify(1, saved(frame), "--units=lj", "--tolerance=0.25"), "lost forces", "3 of");
}

Test(every_particle, a_rare_type_is_judged_on_its_own)
{
    fc_frame *frame =
        forces_of("system: {generate: uniform, n: 3000, box: 15, min_distance: 0.5, types: 2}\n"
                  "method: {name: p3m, accuracy: 1e-5}");
    for (size_t i = 0; i < frame->system.count; i++) {
        frame->system.types[i] = i < 20;
        fc_add_scaled(frame->forces[i], i < 20 ? 0.008 : 0, frame->forces[i], frame->forces[i]);
    }
    const json_t *result = verify(1, saved(frame), "--units=lj");
    cr_expect(passes(result, "relative rms force vs exact") &&
              passes(result, "worst particle vs exact"));
    expect_cause(result, "some particles",
                 test_text("all of type %s", frame->system.type_names[1]));
}

Test(every_particle, the_outskirts_of_a_halo_count)
{
    fc_frame *frame = forces_of("system: {generate: hernquist, n: 2000}\nmethod: {name: nbody}");
    size_t outside = 0;
    for (size_t i = 0; i < frame->system.count; i++)
        if (fc_norm(frame->system.positions[i]) > 25) {
            memset(frame->forces[i], 0, sizeof *frame->forces);
            outside++;
        }
    const json_t *result = verify(1, saved(frame), "--method=nbody", "--tolerance=3e-3");
    cr_expect(passes(result, "relative rms force vs exact"));
    expect_cause(result, "lost forces", test_text("%zu of 2000", outside));
}

Test(every_particle, light_stars_count_as_much_as_heavy_ones)
{
    fc_frame *frame = forces_of("system: {generate: plummer, n: 400}\nmethod: {name: nbody}");
    for (size_t i = 200; i < 400; i++)
        frame->system.masses[i] *= 1e-4;
    frame = summed(frame, "nbody");
    double light = 0, all = 0;
    for (size_t i = 0; i < 400; i++) {
        const double square = pow(fc_norm(frame->forces[i]) / frame->system.masses[i], 2);
        all += square;
        light += i < 200 ? 0 : square;
        fc_add_scaled(frame->forces[i], i < 200 ? 0 : -0.5, frame->forces[i], frame->forces[i]);
    }
    const json_t *result = verify(1, saved(frame), "--method=nbody");
    expect_near(number_at(result, "force_error.relative"), 0.5 * sqrt(light / all), 1e-12, "rms");
    expect_cause(result, "some particles", "0.5 times");
}

enum { MASSIVE_STARS = 200 };

/* A table of accelerations, with its ids in reverse. Every `step`th tracer has its own reversed. */
static const char *with_tracers(const fc_system *stars, size_t step)
{
    const char *path = test_scratch_path("tracers.txt");
    FILE *file = fopen(path, "w");
    cr_assert(file);
    fprintf(file, "id m x y z ax ay az\n");
    for (size_t i = stars->count; i-- > 0;) {
        const double *r = stars->positions[i];
        const double sign = i >= MASSIVE_STARS && i % step == 0 ? -1 : 1;
        double d[3], a[3] = {0};
        for (size_t j = 0; j < MASSIVE_STARS; j++) {
            fc_add_scaled(stars->positions[j], -1, r, d);
            fc_add_scaled(a, j == i ? 0 : sign * 0.5 / pow(fc_norm(d), 3), d, a);
        }
        fprintf(file, "%zu %g %.17g %.17g %.17g %.17g %.17g %.17g\n", i,
                i < MASSIVE_STARS ? 0.5 : 0, r[0], r[1], r[2], a[0], a[1], a[2]);
    }
    fclose(file);
    return path;
}

Test(every_particle, massless_tracers_are_judged_by_their_accelerations)
{
    static const int COUNTS[] = {400, 20002};
    for (int c = 0; c < 2; c++) {
        const fc_frame *frame = forces_of(
            test_text("system: {generate: plummer, n: %d}\nmethod: {name: scf, nmax: 0, lmax: 0}",
                      COUNTS[c]));
        const json_t *right = verify(0, with_tracers(&frame->system, SIZE_MAX));
        cr_expect(number_at(right, "force_error.relative") < 1e-12);
        const size_t step = (size_t)COUNTS[c] / 2 + 7;
        expect_cause(verify(1, with_tracers(&frame->system, step)), "one particle",
                     test_text("particle %zu ", step));
    }
}

/* ---- Frames that are not judged ---- */

/* Rock salt with forces of zero, and positions to that many digits. */
static const char *rock_salt(int digits, double force)
{
    const double a = 2.8200137;
    const char *text = test_text("64\nLattice=\"%.17g 0 0 0 %.17g 0 0 0 %.17g\" "
                                 "Properties=pos:R:3:q:R:1:forces:R:3\n",
                                 4 * a, 4 * a, 4 * a);
    for (int i = 0; i < 64; i++) {
        const int x = i / 16, y = i / 4 % 4, z = i % 4;
        text = test_text("%s%.*g %.*g %.*g %d %g 0 0\n", text, digits, 100 + a * x, digits, a * y,
                         digits, a * z, (x + y + z) % 2 * 2 - 1, force);
    }
    return text;
}

static void expect_measured(test_outcome outcome, const char *why)
{
    const json_t *result = test_result_at(test_json_of(outcome, 1), 0);
    cr_expect(fc_text_is(result, "status", "measured") &&
                  strstr(fc_get_text(result, "message"), why) && strstr(outcome.err, why),
              "%s", outcome.err);
    cr_expect(json_is_number(fc_get_path(result, "force_error.rms")));
}

Test(not_judged, forces_that_vanish_by_symmetry_prove_nothing)
{
    for (int digits = 6; digits <= 17; digits += 11)
        expect_measured(test_program("verify", test_scratch_file("salt.xyz", rock_salt(digits, 0)),
                                     "--units=lj", "--json"),
                        "symmetry");
    const json_t *pushed = verify(1, test_scratch_file("salt.xyz", rock_salt(17, 1)), "--units=lj");
    cr_expect(fc_text_is(pushed, "status", "fail"));
}

Test(not_judged, one_judged_frame_sets_the_exit_status)
{
    const char *melt = test_read_file(saved(forces_of(MELT "method: {name: ewald}")));
    const test_outcome outcome = test_program(
        "verify", test_scratch_file("both.xyz", test_text("%s%s", rock_salt(17, 0), melt)),
        "--units=lj");
    cr_expect(outcome.exit_status == 0 && strstr(outcome.out, "1 passed, 0 failed, 1 measured"),
              "%s", outcome.out);
}

Test(not_judged, a_tolerance_that_zero_forces_meet_proves_nothing)
{
    expect_measured(test_program("verify", saved(forces_of(MELT "method: {name: ewald}")),
                                 "--units=lj", "--json", "--tolerance=1"),
                    "forces of zero");
}
