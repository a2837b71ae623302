/* Criterion's main, plus --require-gpu: a test that finds no GPU then fails instead of skipping.
 * Each test runs in a process of its own, so settings reach it through the environment. */
#include <criterion/criterion.h>
#include <criterion/options.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/names.h"
#include "tests/support/gpu.h"
#include "tests/support/paths.h"

/* Not a test of speed: the longest takes seconds. */
enum { HUNG_AFTER_S = 900 };

/* Removes `flag` from the arguments, and says whether it was there. */
static bool take_flag(int *argc, char **argv, const char *flag)
{
    const int given = *argc;
    *argc = 0;
    for (int i = 0; i < given; i++)
        if (strcmp(argv[i], flag) != 0)
            argv[(*argc)++] = argv[i];
    argv[*argc] = NULL;
    return *argc < given;
}

/* Criterion declines to run in the same way after these as after a misspelt option. */
static bool asks_a_question(int argc, char **argv)
{
    static const char *const flags[] = {"-h", "--help", "-l", "--list", "-v", "--version", NULL};
    for (int i = 1; i < argc; i++)
        if (fc_names_find(flags, argv[i]) >= 0)
            return true;
    return false;
}

int main(int argc, char **argv)
{
    if (take_flag(&argc, argv, "--require-gpu"))
        setenv(TEST_REQUIRE_GPU, "1", 1);
    /* Tests run side by side, and spinning threads would starve one another. */
    setenv("OMP_WAIT_POLICY", "passive", 0);

    struct criterion_test_set *tests = criterion_initialize();
    criterion_options.timeout = HUNG_AFTER_S;
    bool passed = asks_a_question(argc, argv);
    if (criterion_handle_args(argc, argv, true)) {
        passed = test_scratch_begin() && criterion_run_all_tests(tests);
        test_scratch_end();
    }
    criterion_finalize(tests);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
