#include "tests/support/arrays.h"

#include "gpu/device.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"

/* Bytes of 0xff are NaN to a method that reads past the end. */
enum { GUARD_BYTES = 256, GUARD_BYTE = 0xff };

test_array test_array_of_bytes(fc_memory memory, const void *values, size_t bytes)
{
    if (!values)
        return (test_array){0};
    const size_t guarded = bytes + GUARD_BYTES;
    char *initial = memset(test_alloc(guarded, 1), GUARD_BYTE, guarded);
    test_array array = {
        .memory = memory, .bytes = bytes, .initial = memcpy(initial, values, bytes)};
    if (memory == FC_HOST) {
        array.data = memcpy(test_alloc(guarded, 1), initial, guarded);
        return array;
    }
    assert_ok(fc_device_alloc(guarded, &array.data, &err));
    assert_ok(fc_device_copy(array.data, initial, guarded, NULL, &err));
    return array;
}

test_array test_array_of_reals(fc_memory memory, fc_precision precision, const double *values,
                               size_t count)
{
    if (!values || precision != FC_SINGLE)
        return test_array_of_bytes(memory, values, count * sizeof(double));
    float *narrow = test_alloc(count, sizeof *narrow);
    for (size_t i = 0; i < count; i++)
        narrow[i] = (float)values[i];
    return test_array_of_bytes(memory, narrow, count * sizeof *narrow);
}

/* The contents, on the host. */
static void *finish(test_array *array, const char *name)
{
    char *contents = array->data;
    if (array->memory == FC_DEVICE) {
        contents = test_alloc(array->bytes + GUARD_BYTES, 1);
        assert_ok(fc_device_copy(contents, array->data, array->bytes + GUARD_BYTES, NULL, &err));
        fc_device_free(array->data);
    }
    array->data = NULL;
    const char *guard = (const char *)array->initial + array->bytes;
    cr_expect(memcmp(contents + array->bytes, guard, GUARD_BYTES) == 0,
              "the method wrote past the end of %s", name);
    return contents;
}

double *test_array_finish_output(test_array *array, fc_precision precision, const char *name)
{
    if (!array->data)
        return NULL;
    if (precision != FC_SINGLE)
        return finish(array, name);
    const float *narrow = finish(array, name);
    const size_t count = array->bytes / sizeof *narrow;
    double *values = test_alloc(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = narrow[i];
    return values;
}

void test_array_finish_input(test_array *array, const char *name)
{
    if (array->data) {
        const void *contents = finish(array, name);
        cr_expect(memcmp(contents, array->initial, array->bytes) == 0, "the method changed %s",
                  name);
    }
}
