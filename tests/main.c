/* Criterion's main, plus --require-gpu: a test that finds no GPU then fails instead of skipping.
 * Each test runs in a process of its own, so settings reach it through the environment. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/gpu.h"
#include "tests/support/paths.h"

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

int main(int argc, char **argv)
{
    if (take_flag(&argc, argv, "--require-gpu"))
        setenv(TEST_REQUIRE_GPU, "1", 1);
    /* Tests run side by side, and spinning threads would starve one another. */
    setenv("OMP_WAIT_POLICY", "passive", 0);

    struct criterion_test_set *tests = criterion_initialize();
    bool passed = true;
    if (criterion_handle_args(argc, argv, true)) {
        passed = test_scratch_begin() && criterion_run_all_tests(tests);
        test_scratch_end();
    }
    criterion_finalize(tests);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
