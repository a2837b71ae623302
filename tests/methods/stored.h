/* Frames that hold a result which another program computed. They last as long as the test. */
#pragma once

#include "formats/reader.h"
#include "tests/methods/variants.h"
#include "tests/support/paths.h"

/* `charges` names their column, and may be NULL. */
static inline fc_frame *read_frame_with(const char *path, const char *charges)
{
    fc_frame *frame = test_alloc(1, sizeof *frame);
    assert_ok(fc_frame_read(path, &(fc_read_options){.charges = charges}, 0, frame, &err));
    return frame;
}

static inline fc_frame *read_frame(const char *path)
{
    return read_frame_with(path, NULL);
}

static inline double *key_numbers(const fc_frame *frame, const char *key, size_t count)
{
    double *numbers = test_alloc(count, sizeof *numbers);
    assert_ok(fc_frame_numbers(frame, key, count, numbers, &err));
    return numbers;
}

static inline double key_number(const fc_frame *frame, const char *key)
{
    return *key_numbers(frame, key, 1);
}

static inline test_result stored_result(const fc_frame *frame)
{
    return (test_result){
        .rows = frame->system.count,
        .forces = frame->forces,
        .energy = key_numbers(frame, "energy", 1),
        .virial = key_numbers(frame, "virial", 9),
    };
}
