/* Past a limit, the refusal names it and its cause. See docs/limits.md. */
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/solver.h"
#include "core/status.h"
#include "tests/runner/program.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/paths.h"

static void expect_refused(test_outcome outcome, int exit_status, const char *name,
                           const char *words)
{
    cr_expect(outcome.exit_status == exit_status && strstr(outcome.err, name) &&
                  strstr(outcome.err, words),
              "exit %d, expected %d with '%s' and '%s': %s", outcome.exit_status, exit_status, name,
              words, outcome.err);
}

static char *repeated(char letter, size_t count)
{
    return memset(test_alloc(count + 1, 1), letter, count);
}

#define SALT "system: {generate: uniform, n: 10, box: 5}\n"

Test(limits, a_case_past_one_is_refused_with_its_key)
{
    const char *const rows[][2] = {
        {"system: {generate: uniform, n: 3e9, box: 5}\nmethod: {name: ewald}", "2000000000"},
        {SALT "method: {name: p3m, mesh: 2000, order: 3, alpha: 1, cutoff: 2}", "2147483647"},
        {SALT "method: {name: p3m, order: 9}", "order"},
        {"system: {generate: hernquist, n: 9}\nmethod: {name: scf, nmax: 65, lmax: 0}", "nmax"},
        {SALT "method: {name: p3m}\nsweep: {order: &a [1, 2, 3, 4, 5, 6, 7], mesh: *a, alpha: *a,\n"
              "        cutoff: *a, system.n: *a}",
         "limit of 10000"},
        {test_text("about: %s", repeated('[', 100000)), "limit of 16 levels"},
    };
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++)
        expect_refused(test_program("run", test_scratch_file("big.yaml", rows[r][0])), 2,
                       "big.yaml", rows[r][1]);
}

Test(limits, an_endless_line_and_a_huge_case_are_not_read)
{
    const char *line = repeated('7', 17 << 20);
    expect_refused(test_program("eval", test_scratch_file("line.xyz", test_text("2\n%s", line))), 2,
                   "line.xyz:2", "limit of 16 MiB");
    const char *path = test_scratch_file("huge.yaml", SALT);
    cr_assert(truncate(path, 17 << 20) == 0);
    expect_refused(test_program("run", path), 2, "huge.yaml", "limit of 16 MiB");
}

Test(limits, a_system_that_fits_only_without_its_results_is_not_drawn)
{
    const char *path = test_scratch_file(
        "big.yaml", test_text("system: {generate: uniform, n: %.0f, box: 5}\nmethod: {name: ewald}",
                              floor(fc_host_memory() / 300)));
    if (fc_host_memory() / 300 > FC_MAX_PARTICLES)
        cr_skip_test("this machine holds the largest system");
    expect_refused(test_program("eval", path), 3, "big.yaml", "system.n needs");
    expect_refused(test_program("run", path, "--backend", "cpu"), 3, "big.yaml", "system.n needs");
}

/* With 0.9 GB, the particles of these would fit, and so would the given mesh alone. */
Test(limits, a_job_needs_room_for_its_mesh_beside_its_particles)
{
    const char *const rows[][2] = {
        {"system: {generate: uniform, n: 1e6, box: 200}\nmethod: {name: p3m}", "system.n with"},
        {"system: {generate: uniform, n: 1000, box: 20, replicate: 10}\nmethod: {name: p3m}",
         "system.replicate with"},
        {"system: {generate: uniform, n: 3e5, box: 99}\n"
         "method: {name: p3m, mesh: 240, order: 3, alpha: 1, cutoff: 3}",
         "300000 particles with"}};
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("the sanitizer's own memory is past the cap");
#endif
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++) {
        const char *const words[] = {"/bin/sh",
                                     "-c",
                                     "ulimit -d 900000 && \"$0\" eval \"$1\"",
                                     test_program_path(),
                                     test_scratch_file("big.yaml", rows[r][0]),
                                     NULL};
        expect_refused(test_program_finish(test_command_start(words)), 3, rows[r][1],
                       "the mesh of p3m needs");
    }
}

/* Charges that are a lattice vector apart coincide too. */
Test(limits, coincident_charges_are_refused_before_any_sum)
{
    const char *path = test_scratch_file(
        "twice.xyz", "4\nLattice=\"4 0 0 1 4 0 0 0 4\" units=reduced "
                     "Properties=species:S:1:pos:R:3:charge:R:1:forces:R:3\n"
                     "A 1 2 3 1 0 0 1\nA 3 3 3 -1 0 0 1\nA 2 6 -1 1 0 0 1\nA 3 3 3 0 0 0 1\n");
    const char *pair = "0 and 2 coincide", *place = "at 1 2 3";
    expect_refused(test_program("eval", path), 2, pair, place);
    expect_refused(test_program("verify", path), 2, pair, place);
    expect_refused(test_program("tune", path, "--accuracy", "1e-4"), 2, pair, place);
    const char *start = "method: {name: ewald}\nbackends: cpu\nsystem: {file: twice.xyz";
    const char *half = test_text("%s, exclusions: [[0, 2, 0.5]]}", start);
    const char *none = test_text("%s, exclusions: [[0, 2, 0]]}", start);
    expect_refused(test_program("run", test_scratch_file("half.yaml", half)), 2, pair, place);
    cr_expect(test_program("eval", test_scratch_file("none.yaml", none)).exit_status == 0);
    cr_expect(
        test_program("eval", path, "--set", "part=reciprocal", "--set", "alpha=1").exit_status ==
        0);
}

Test(limits, a_cap_on_memory_counts_like_its_end)
{
    struct rlimit before;
    getrlimit(RLIMIT_DATA, &before);
    fc_error err;
    setrlimit(RLIMIT_DATA, &(struct rlimit){1000000000, before.rlim_max});
    const fc_status status = fc_check_host_memory(1.5e9, "this", &err);
    setrlimit(RLIMIT_DATA, &before);
    cr_expect(status == FC_ERR_MEMORY);
    cr_expect_str_eq(err.message, "this needs 1.5 GB of memory, and this process may have 1.0 GB");
}
