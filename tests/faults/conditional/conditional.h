/* A plugin that wraps the CPU methods and plants the fault that PLANTED_FAULT names. Each fault
 * hides behind a condition: the kernel is right until a caller does one particular, legal thing.
 *
 * To add one, write its hook in its family's file and give it a row in faults.c
 * and in planted.txt. */
#pragma once

#include <stdbool.h>

#include "fieldcheck.h"

typedef struct Kernel Kernel;

/* ---- Faults ---- */

typedef fc_status ComputeHook(Kernel *kernel, const fc_input *in, const fc_output *out,
                              fc_error *err);
typedef fc_status ExpandHook(Kernel *kernel, const fc_input *in, int accumulate, fc_error *err);
typedef fc_status UpdateHook(Kernel *kernel, const fc_setup *setup, fc_error *err);
typedef void SetupHook(Kernel *kernel);

/* A hook takes the place of the method's function of that name. Any may be NULL. */
typedef struct Fault {
    const char *name;
    const char *method;
    const char *about;
    ComputeHook *compute;
    ComputeHook *evaluate;
    ExpandHook *expand;
    UpdateHook *update;
    SetupHook *after_setup; /* follows every create and update that succeeds */
} Fault;

/* NULL if `name` is NULL or no fault's. */
const Fault *find_fault(const char *name);

/* ---- A CPU method with a fault around it ---- */

/* What the faults need of the latest setup. A parameter that the method lacks is 0. */
typedef struct Settings {
    fc_box box;
    size_t capacity;
    int type_count;
    double mesh[3], step;
    double nmax, lmax, scale, center[3];
    double softening, G;
} Settings;

/* What the faults remember of earlier calls. */
typedef struct History {
    size_t calls;
    bool began_with_exclusions;
    size_t left_on_mesh;      /* particles that a refused call had spread */
    size_t largest_count;     /* of any call so far */
    const int32_t *types;     /* the array that was last read, */
    size_t type_rows;         /* and how much of it */
    bool coefficients_cached; /* in Kernel.old_coefficients */
} History;

struct Kernel {
    const Fault *fault;
    const fc_method *method; /* the right one, */
    void *state;             /* and its state */
    Settings settings;
    History history;

    /* Work space with a row for each particle. It starts as zeros and outlasts a call. */
    double *positions, *vectors; /* up to four lanes */
    double *weights;             /* charges or masses */
    int32_t *indices;
    double *coefficients, *old_coefficients; /* for an expansion */
};

/* A copy of `method` whose functions work on a Kernel. The caller supplies `create`. */
fc_method wrap_method(const fc_method *method);

/* On success the caller owns *state and releases it with the wrapped method's `destroy`. */
fc_status create_kernel(const fc_method *method, const Fault *fault, const fc_setup *setup,
                        void **state, fc_error *err);

/* The right method, for hooks to call. */
ComputeHook right_compute, right_evaluate;
ExpandHook right_expand;
UpdateHook right_update;

/* ---- The caller's arrays, which are host doubles with their strides resolved ---- */

const double *position_of(const fc_input *in, size_t i);
double charge_of(const fc_input *in, size_t i);
double mass_of(const fc_input *in, size_t i);
int32_t type_of(const fc_input *in, size_t i);

/* Each returns `in` with one array replaced by a copy in the work space, which a hook may then
 * change. Positions keep their stride, and the others are packed. */
fc_input with_own_positions(Kernel *kernel, const fc_input *in);
fc_input with_own_charges(Kernel *kernel, const fc_input *in);
fc_input with_own_masses(Kernel *kernel, const fc_input *in);
fc_input with_own_types(Kernel *kernel, const fc_input *in);

/* Returns `out` with the forces going to kernel->vectors, and not accumulating. */
fc_output with_own_forces(Kernel *kernel, const fc_output *out);

/* Gives the caller row `from` of those forces as row `to`, adding it if the caller asked. */
void deliver_force(const Kernel *kernel, const fc_output *out, size_t from, size_t to);

/* Negative for a left-handed cell. */
double signed_volume(const fc_box *box);

/* The coordinate along a cell vector, from 0 to 1 inside the cell. */
double fractional(const fc_box *box, const double position[3], int axis);

/* ---- Hooks, by family. The table says what each does. ---- */

UpdateHook ignore_shear;
ComputeHook truncate_node_index, skip_negative_background, ignore_late_exclusions,
    keep_refused_charge, overflow_crowded_bins, gather_by_short_index, skip_tiny_charges,
    cut_long_exclusion_lists, sort_targets, skip_virial_mirror;

UpdateHook keep_coefficients, keep_coefficients_for_new_constant;
SetupHook drop_coefficient_cache, publish_softening;
ExpandHook expand_and_drop_cache, skip_empty_expansion;
ComputeHook compute_and_drop_cache, evaluate_from_cache, compute_with_clamped_radii,
    evaluate_with_clamped_radii, stop_points_at_count, keep_stale_padding, use_shared_softening,
    read_points_packed, drop_full_last_tile, overwrite_wide_points;

UpdateHook keep_highest_step, wrap_step, skip_ramped_charges, ignore_long_tables;
ComputeHook reverse_left_handed_forces, reuse_cached_types, pack_types_in_four_bits,
    wrap_call_stamp;

UpdateHook ignore_many_walls;
ComputeHook accumulate_torques, ignore_virial_pitch, ignore_type_stride, skip_unaligned_row,
    restore_energy_lane, flatten_slab;
