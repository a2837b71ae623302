/* fieldcheck-mpi against fieldcheck. */
#include <stdlib.h>
#include <unistd.h>

#include "core/names.h"
#include "runner/base/json.h"
#include "tests/runner/program.h"
#include "tests/support/expect.h"
#include "tests/support/gpu.h"
#include "tests/support/memory.h"
#include "tests/support/paths.h"

enum { MOST_RANKS = 4, MOST_WORDS = 32 };

/* The sums differ only in their order, which costs a few ulp of the largest number. */
static const double SAME = 1e-12;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static test_outcome on_ranks(int ranks, const char *const *arguments)
{
    const char *program = test_text("%s-mpi", test_program_path());
    if (access(program, X_OK) != 0)
        cr_skip_test("this build has no MPI");
    /* Open MPI leaks, and two that start together must not share a session folder. */
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
    setenv("TMPDIR", test_scratch_path(""), 1);
    const char *words[MOST_WORDS] = {"mpirun",
                                     "--allow-run-as-root",
                                     "--oversubscribe",
                                     "--quiet",
                                     "--bind-to",
                                     "none",
                                     "-n",
                                     test_text("%d", ranks),
                                     program};
    for (int used = fc_names_count(words); *arguments; arguments++)
        words[used++] = *arguments;
    return test_program_finish(test_command_start(words));
}

static const json_t *serial(const char *const *arguments, int exit_status)
{
    return test_json_of(test_program_finish(test_program_start(arguments)), exit_status);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void measure(json_t *ours, const json_t *expected, double *distance, double *size)
{
    const double miss = fabs(json_number_value(ours) - json_number_value(expected));
    cr_assert(expected && json_typeof(ours) == json_typeof(expected) &&
              json_array_size(ours) == json_array_size(expected));
    *distance = fmax(*distance, miss);
    *size = fmax(*size, fabs(json_number_value(expected)));
    for (size_t i = 0; i < json_array_size(ours); i++)
        measure(json_array_get(ours, i), json_array_get(expected, i), distance, size);
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (ours, key, member)
        measure(member, json_object_get(expected, key), distance, size);
}

static void expect_serial_outputs(const char *text, const char *backend, int fewest, int most)
{
    const char *const *words =
        WORDS("eval", test_scratch_file("case.yaml", text), "--json", "--backend", backend);
    const json_t *expected = serial(words, 0), *output = NULL;
    for (int ranks = fewest; ranks <= most; ranks++) {
        const json_t *answer = test_json_of(on_ranks(ranks, words), 0);
        const char *key = NULL;
        json_object_foreach ((json_t *)expected, key, output) {
            double distance = 0, size = 0;
            measure(json_object_get(answer, key), output, &distance, &size);
            /* An error is a difference of forces, and has their rounding. */
            json_t *forces = json_object_get(expected, "forces");
            if (strstr(key, "_error"))
                measure(forces, forces, &distance, &size);
            expect_near(distance, 0, SAME * size, test_text("%s on %d ranks", key, ranks));
        }
    }
}

#define HALO "system: {generate: triaxial, n: 1001}\n"
static const char SCF[] = HALO "method: {name: scf, nmax: 6, lmax: 4}",
                  NBODY[] = HALO "method: {name: nbody, softening: 0.01}",
                  EWALD[] =
                      "system: {generate: uniform, n: 501, box: [7, 8, 9], molecule_size: 3}\n"
                      "method: {name: ewald, slab: 2}";
#define PAIRS                                                                                      \
    "method: {name: pair-direct, pairs: [{types: [A, B], style: gaussian, amplitude: 2, sigma: "   \
    "0.3},"                                                                                        \
    " {types: [B, B], style: charges, amplitude: 1, sigma: 0.5}]}"

Test(ranks, scf_equals_the_serial_result)
{
    expect_serial_outputs(SCF, "cpu", 1, MOST_RANKS);
    expect_serial_outputs(HALO "method: {name: scf, nmax: 6, lmax: 4, basis: clutton-brock}", "cpu",
                          2, 2);
}

Test(ranks, the_exact_sums_equal_the_serial_result)
{
    expect_serial_outputs(EWALD, "cpu", 1, MOST_RANKS);
    expect_serial_outputs(NBODY, "cpu", 1, MOST_RANKS);
    expect_serial_outputs("system: {generate: plummer, n: 101, types: 2}\nmethod: {name: nbody, "
                          "softening_kernel: spline, softening_by_type: {B: 0.3}}",
                          "cpu", 3, 3);
    expect_serial_outputs("system: {generate: uniform, n: 501, box: 8, types: 2}\n" PAIRS, "cpu", 1,
                          MOST_RANKS);
}

Test(ranks, a_rank_may_have_no_particles)
{
    expect_serial_outputs(
        "system: {generate: plummer, n: 2}\nmethod: {name: scf, nmax: 2, lmax: 2}", "cpu", 4, 4);
    expect_serial_outputs("system: {generate: uniform, n: 2, box: 3}\nmethod: {name: ewald}", "cpu",
                          3, 3);
}

Test(ranks, two_share_one_gpu)
{
    test_need_gpu();
    for (const char *const *text = WORDS(SCF, EWALD, NBODY); *text; text++)
        expect_serial_outputs(*text, "gpu", 2, 2);
    expect_serial_outputs(
        "system: {generate: plummer, n: 1}\nmethod: {name: scf, nmax: 2, lmax: 2}", "gpu", 2, 2);
}

/* Above 20000 particles. The forces in the file are another method's, or the error would be noise.
 */
static void expect_serial_verdict(const char *system, const char *rough, const char *exact)
{
    const char *frame = test_scratch_path("frame.xyz");
    const char *path =
        test_scratch_file("rough.yaml", test_text("system: {%s}\n%s", system, rough));
    cr_assert(test_program("eval", path, "-o", frame).exit_status == 0);
    const char *molecules = strstr(system, "molecule_size");
    path = test_scratch_file("exact.yaml",
                             test_text("system: {file: frame.xyz, units: reduced, %s}\n%s",
                                       molecules ? molecules : "frame: 0", exact));
    /* Such a tolerance only measures, which spares the explanation and exits with 1. */
    const char *const *words = WORDS("verify", path, "--json", "--tolerance=1e3", "--backend=cpu");
    const json_t *expected = test_result_at(serial(words, 1), 0);
    const double scale = fc_get_number(expected, "rms_force");
    cr_assert(fc_get_path(expected, "force_error.sample"));
    const json_t *result = test_result_at(test_json_of(on_ranks(3, words), 1), 0);
    expect_near(fc_get_number(result, "rms_force"), scale, SAME * scale, exact);
    for (const char *const *key = WORDS("force_error.rms", "force_error.max"); *key; key++)
        expect_near(json_number_value(fc_get_path(result, *key)),
                    json_number_value(fc_get_path(expected, *key)), SAME * scale, *key);
}

Test(ranks, a_sampled_frame_gets_the_serial_verdict)
{
    expect_serial_verdict(
        "generate: uniform, n: 20004, box: 27, min_distance: 0.3, molecule_size: 3",
        "method: {name: p3m, mesh: 16, order: 3, alpha: 0.5, cutoff: 2}", "method: {name: ewald}");
    expect_serial_verdict("generate: plummer, n: 20004", "method: {name: scf, nmax: 2, lmax: 0}",
                          "method: {name: nbody, softening: 0.01}");
}

static const char *sweep(const char *more)
{
    return test_scratch_file(
        "sweep.yaml", test_text("system: {generate: uniform, box: 6}\n"
                                "method: {name: p3m, mesh: 16, order: 5, alpha: 1, cutoff: 3}\n"
                                "sweep: {system.n: [900, 10, 200], order: [3, 4, 5]}\n%s",
                                more));
}

Test(ranks, a_suite_comes_back_in_the_serial_order)
{
    const char *const *words = WORDS(
        "run", sweep("backends: cpu\nlimits: {force_error: 3e-3, reason: some fail}"), "--json");
    const json_t *expected = serial(words, 1), *document = test_json_of(on_ranks(3, words), 1);
    unsigned ranks_seen = 0;
    cr_assert(json_array_size(json_object_get(document, "results")) == 9);
    for (size_t r = 0; r < 9; r++) {
        ranks_seen |= 1U << (int)fc_get_number(test_result_at(document, r), "rank");
        for (const char *const *key = WORDS("point", "status", "force_error"); *key; key++)
            cr_expect(json_equal(json_object_get(test_result_at(document, r), *key),
                                 json_object_get(test_result_at(expected, r), *key)),
                      "result %zu has another %s", r, *key);
    }
    cr_expect(ranks_seen == 7);
}

Test(ranks, timed_jobs_never_share_a_gpu)
{
    test_need_gpu();
    setenv("CUDA_VISIBLE_DEVICES", "0", 0);
    const json_t *document = test_json_of(
        on_ranks(
            2,
            WORDS("run",
                  sweep("precisions: double\nlimits: {relative_force_error: 0.05, reason: loose}"),
                  "--json")),
        0);
    for (size_t r = 0; r < 18; r++) {
        const json_t *result = test_result_at(document, r);
        cr_expect(fc_text_is(result, "status", "pass"));
        cr_expect(fc_text_is(result, "backend", "cpu") || fc_get_number(result, "rank") == 0);
    }
}

static void expect_one_message(test_outcome outcome, const char *words)
{
    const char *first = strstr(outcome.err, "fieldcheck: ");
    cr_expect(outcome.exit_status == 2 && first && strstr(first, words) &&
                  !strstr(first + 1, "fieldcheck: "),
              "exit %d: %s", outcome.exit_status, outcome.err);
}

Test(ranks, an_error_on_one_ends_all_with_one_message)
{
    const char *stars = test_scratch_file("stars.txt", "1 1 0 0\n1 2 0 0\n1 3 0 0\n1 3 0 0\n");
    expect_one_message(on_ranks(2, WORDS("eval", stars)), "rank 1: ");
    expect_one_message(on_ranks(3, WORDS("run", "missing.yaml")), "missing.yaml");
    expect_one_message(on_ranks(2, WORDS("eval", sweep(""), "--set=order=3", "--set=system.n=9")),
                       "not divided");
    test_scratch_file("cut.xyz", "5\nLattice=\"9 0 0 0 9 0 0 0 9\"\n");
    const char *broken =
        test_scratch_file("broken.yaml", "system: {file: cut.xyz}\nmethod: {name: ewald}\n");
    expect_one_message(on_ranks(4, WORDS("run", sweep(""), broken, sweep(""), "--backend=cpu")),
                       "cut.xyz");
}
