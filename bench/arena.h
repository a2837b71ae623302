/* Arrays in a method's memory space and precision, filled from and read into host doubles. */
#pragma once

#include <stdbool.h>

#include "fieldcheck.h"

enum { FC_ARENA_MAX_ARRAYS = 16 };

typedef struct fc_arena_array {
    void *start;
    size_t bytes;
    uint64_t digest; /* when it was sealed */
} fc_arena_array;

/* Set the first four fields, zero the rest, and end with fc_arena_release whatever happened. */
typedef struct fc_arena {
    bool on_device;
    fc_precision precision;
    void *stream;
    bool guarded; /* each array lies between two margins, which nothing may write to */

    fc_arena_array arrays[FC_ARENA_MAX_ARRAYS];
    int count;
    double copy_s; /* spent copying to and from a device */
} fc_arena;

static inline size_t fc_real_size(fc_precision precision)
{
    return precision == FC_SINGLE ? sizeof(float) : sizeof(double);
}

/* The first `width` numbers of each of `count` rows, and how far apart the rows lie. */
typedef struct fc_rows {
    size_t count, width;
    size_t stride, host_stride;
} fc_rows;

fc_status fc_arena_allocate(fc_arena *arena, size_t bytes, void **array, fc_error *err);

/* These two make a new array, or nothing if `from` is NULL. Each row's last lane gets the bits of
 * its `tags`, unless that is NULL. */
fc_status fc_arena_put_reals(fc_arena *arena, const double *from, const int32_t *tags, fc_rows rows,
                             const void **to, fc_error *err);
fc_status fc_arena_put_indices(fc_arena *arena, const int32_t *from, size_t count,
                               const int32_t **to, fc_error *err);

fc_status fc_arena_get_reals(fc_arena *arena, const void *from, fc_rows rows, double *to,
                             fc_error *err);
fc_status fc_arena_get_doubles(fc_arena *arena, const double *from, size_t count, double *to,
                               fc_error *err);

/* Fills every array with NaN. */
fc_status fc_arena_poison(const fc_arena *arena, fc_error *err);

/* Remembers the arrays' contents. */
fc_status fc_arena_seal(fc_arena *arena, fc_error *err);

/* For a guarded arena: the first array whose margins were written to or, if `sealed`, whose
 * contents changed. NULL if there is none. */
fc_status fc_arena_find_damage(fc_arena *arena, bool sealed, const void **array, fc_error *err);

/* Frees the arrays; the arena can be used again. */
void fc_arena_release(fc_arena *arena);
