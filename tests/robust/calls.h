/* The tests' copy of the library allocates, and calls CUDA and cuFFT, through tests/robust/calls.c,
 * which can fail any one of them. */
#pragma once

#include <stdbool.h>

/* From now on, call number `index` fails, counted from 0. A negative index fails none. */
void test_fail_call(long index);

/* Ends that. Returns the name of the call that failed, or NULL if there were not so many. */
const char *test_failed_call(void);

/* Blocks of host and device memory, and cuFFT plans, taken and not given back in between. */
long test_still_held(void);
