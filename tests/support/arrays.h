/* Arrays in a method's memory space and precision, written and read as doubles. */
#pragma once

#include <stdbool.h>

#include "fieldcheck.h"

typedef struct test_array {
    void *data; /* for the method; NULL if the array is absent */
    fc_memory memory;
    size_t bytes;
    const void *initial; /* on the host, followed by the guard */
} test_array;

/* A copy of `values` with a guard after it; absent if `values` is NULL. */
test_array test_array_of_bytes(fc_memory memory, const void *values, size_t bytes);
test_array test_array_of_reals(fc_memory memory, fc_precision precision, const double *values,
                               size_t count);

/* These two release the array, and fail the test if its guard was overwritten. */

/* The contents; NULL if the array is absent. They last as long as the test. */
double *test_array_finish_output(test_array *array, fc_precision precision, const char *name);

/* Also fails the test if the contents have changed. */
void test_array_finish_input(test_array *array, const char *name);
