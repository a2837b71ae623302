/* Particles in a box, on the host, in double precision. */
#pragma once

#include "core/sites.h"

enum { FC_MOST_TYPES = 4096 };

/* Owns its arrays. Those that a file or generator does not provide are NULL. */
typedef struct fc_system {
    fc_box box;
    size_t count;
    double (*positions)[3];
    double *charges;
    double *masses;
    double (*orientations)[4];
    int32_t *types; /* indices into type_names */
    char **type_names;
    int type_count;
    /* As in fc_input. */
    int32_t *exclusion_start;
    int32_t *exclusion_partner;
    double *exclusion_scale;
    fc_sites sites;
} fc_system;

typedef struct fc_excluded_pair {
    int32_t i, j;
    double scale; /* the share of the interaction that remains */
} fc_excluded_pair;

/* Allocates zeroed positions, and the other per-particle arrays in `arrays` (fc_input_bits). After
 * a failure here or below, the caller still releases the system with fc_system_free. */
fc_status fc_system_alloc(fc_system *system, size_t count, unsigned arrays, fc_error *err);

/* Finds the type of that name, adding it if it is new. */
fc_status fc_system_type(fc_system *system, const char *name, int32_t *type, fc_error *err);

/* Replaces the exclusions. A pair may be repeated, in either order, with the same scale. */
fc_status fc_system_exclude(fc_system *system, const fc_excluded_pair *pairs, size_t pair_count,
                            fc_error *err);

void fc_system_drop_exclusions(fc_system *system);

/* Tiles the box. Copies follow one another, each in the order of the original. */
fc_status fc_system_replicate(const fc_system *system, const int copies[3], fc_system *out,
                              fc_error *err);

/* The first `count` particles, with the exclusions and virtual sites among them. */
fc_status fc_system_copy(const fc_system *system, size_t count, fc_system *out, fc_error *err);

/* These distinct particles, in this order, with the exclusions and virtual sites among them. */
fc_status fc_system_select(const fc_system *system, const int32_t *particles, size_t count,
                           fc_system *out, fc_error *err);

/* The fc_input_bits of the arrays that the system has. */
unsigned fc_system_arrays(const fc_system *system);

/* `values` may be NULL. */
void fc_round_to_float(double *values, size_t count);

/* Rounds what a single-precision solver is given in float. The box stays in double. */
void fc_system_round_to_float(fc_system *system);

/* Borrows the system's arrays. */
fc_input fc_system_input(const fc_system *system);

size_t fc_system_exclusion_entries(const fc_system *system);

void fc_system_free(fc_system *system);
