/* One frame of a file: a system, and what the file says about it. */
#pragma once

#include <stdbool.h>

#include "core/system.h"

typedef struct fc_frame_key {
    char *name, *text;
} fc_frame_key;

/* Owns everything it points to. Arrays that the file does not have are NULL. */
typedef struct fc_frame {
    fc_system system;
    double (*forces)[3];
    double *energies;
    double *potential;
    double (*torques)[3];
    double (*virials)[6]; /* xx, xy, xz, yy, yz, zz */
    fc_frame_key *keys;   /* the header, apart from the box and the layout of the columns */
    size_t key_count;
} fc_frame;

/* The value of a header key, whatever the case of its letters; NULL if there is none. */
const char *fc_frame_text(const fc_frame *frame, const char *key);

/* Fails, naming the key, unless it holds exactly `count` finite numbers. */
fc_status fc_frame_numbers(const fc_frame *frame, const char *key, size_t count, double *numbers,
                           fc_error *err);

/* These add the key or replace it. */
fc_status fc_frame_set_text(fc_frame *frame, const char *key, const char *text, fc_error *err);
fc_status fc_frame_set_numbers(fc_frame *frame, const char *key, size_t count,
                               const double *numbers, fc_error *err);

/* Drops the results and the keys, for when they no longer describe the system. */
void fc_frame_drop_results(fc_frame *frame);

/* Leaves a zeroed frame, and accepts one. */
void fc_frame_free(fc_frame *frame);
