/* One point of a case's sweep, checked and typed. See docs/cases.md. */
#pragma once

#include "bench/motion.h"
#include "runner/methods/registry.h"
#include "runner/methods/settings.h"
#include "runner/systems/build.h"
#include "runner/systems/steps.h"

typedef enum fc_property {
    FC_LATTICE_SHIFT,
    FC_MESH_SHIFT,
    FC_SHUFFLE,
    FC_AXES,
    FC_MIRROR,
    FC_REPLICATION,
    FC_CHARGE_SCALING,
    FC_LENGTH_SCALING,
    FC_MOMENTUM,
    FC_GRADIENT,
    FC_STRAIN,
    FC_REPEAT,
    FC_ALL_PROPERTIES, /* the ones above; those below are asked for by name */
    FC_ESTIMATE,
    FC_BAD_TYPE,
    FC_FLOAT_FLOOR,
    FC_TRUE_SLAB,
    FC_VARIATIONS, /* not a check of its own: the job gets every variation */
    FC_PROPERTIES
} fc_property;

/* By fc_property; ends with NULL. */
extern const char *const fc_property_names[];

/* The outputs' names in a case, ending with NULL; and a name's fc_output_bits, or 0 if unknown. */
extern const char *const fc_output_names[];
unsigned fc_output_named(const char *name);

/* The error that the case allows, in place of a limit from theory. One that it leaves out is 0. */
typedef struct fc_limits {
    const char *reason; /* NULL if the case states no limit */
    double force_error, relative_force_error;
} fc_limits;

/* The answers from another source that the case expects. */
typedef struct fc_expect {
    const char *reason; /* NULL if the case expects none */
    unsigned outputs;   /* the fc_output_bits that it has, */
    unsigned in_file;   /* and those of them that the system's file holds */
    double energy, virial[9], tolerance;
    fc_coefficient_file coefficients;
    bool each_row, same_parameters;
} fc_expect;

/* A number of the result, by its path there, and the value that it must have. */
typedef struct fc_requirement {
    const char *quantity, *reason;
    double value, tolerance;
} fc_requirement;

/* It borrows everything from `json`. Text that the case does not give is NULL. */
typedef struct fc_case {
    json_t *json;                /* for the worker's pipe, and for the keys of caches */
    const fc_observer *observer; /* hears of all work on this case; may be NULL */

    const char *name, *about, *source;
    json_t *swept; /* the swept keys, and their values here */
    size_t index;  /* its place in the sweep */
    bool is_drawn; /* it was drawn at random, from `seed` */
    uint64_t seed;
    json_t *tags, *figures;
    json_t *adapt; /* the names of the parameters that may change to suit a plugin, or `all` */

    fc_system_spec system;
    fc_settings method;
    size_t step_count, requirement_count;
    fc_motion motion; /* between the calls that `bench` times */
    fc_limits limits;
    fc_expect expect;
    unsigned properties, outputs;  /* a bit for each fc_property; fc_output_bits to time */
    unsigned memories, precisions; /* a bit for each fc_memory and fc_precision that it runs in */
    int repeats, threads;          /* 0 for the usual number */
    bool is_adapted;               /* a case of ours gave its system to a method of one's own */
    bool is_baseline; /* it is under `beside`, and runs on our back ends whatever the flags say */
    bool is_adversarial, may_refuse, has_hoomd_layout;

    const char *skip;          /* why it cannot run on this machine */
    const char *invalid;       /* why the overrides leave it invalid */
    json_t *overrides;         /* a list of the --set flags that apply to it */
    json_t *unknown_overrides; /* maps each other --set to why it does not apply */
} fc_case;

/* `json` is a point as the loader makes it. */
fc_case fc_case_of(json_t *json, const fc_algorithm *algorithm, const fc_observer *observer);

fc_step fc_case_step(const fc_case *point, size_t index);
fc_requirement fc_case_requirement(const fc_case *point, size_t index);

/* The point as its file has it. False if no override applies, or if it is invalid without them. */
bool fc_case_without_overrides(const fc_case *point, fc_case *plain);
void fc_case_mark_invalid(fc_case *point, const char *reason);

/* Whether its `backends` and `precisions` include these. */
bool fc_case_allows(const fc_case *point, const fc_method *method, fc_precision precision);

/* Whether one of its figures has an `x` that starts like this. */
bool fc_case_draws(const fc_case *point, const char *prefix);

/* Names the case in a message: by its file or, as a drawn case's file is temporary, by its name. */
static inline const char *fc_case_origin(const fc_case *point)
{
    return point->is_drawn ? point->name : point->source;
}

/* The paths in `json` of the files that it reads besides `source`. Ends with NULL. */
extern const char *const fc_case_file_keys[];

/* The points of some cases. Starts zeroed, and ends with fc_suite_free. */
typedef struct fc_suite {
    fc_case *points;
    size_t count;
} fc_suite;

/* Takes a reference to point.json. */
fc_status fc_suite_add(fc_suite *suite, fc_case point, fc_error *err);
void fc_suite_free(fc_suite *suite);
#define fc_auto_suite __attribute__((cleanup(fc_suite_free))) fc_suite
