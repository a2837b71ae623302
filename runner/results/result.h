/* What became of a job, of a frame given to `verify`, or of a setting that `tune` tried. This file
 * alone knows how a result and its checks are stored as JSON. See docs/verdicts.md. */
#pragma once

#include "fieldcheck.h"
#include "runner/base/json.h"

/* Points `item` at each element of a struct that has a `list` and a `count`. */
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name that is being declared
#define FC_EACH(item, items)                                                                       \
    for (__typeof__(*(items).list) *item = (items).list;                                           \
         item && item < (items).list + (items).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

/* A relative force error above this is pointed out. */
#define FC_GROSS_ERROR 0.1

/* The relative rms error that rounding may cause. */
#define FC_DOUBLE_ROUNDING 1e-11
#define FC_SINGLE_ROUNDING 1e-5

/* A check, and each of a result's two verdicts, is one of the first three. */
typedef enum fc_verdict {
    FC_SKIP,
    FC_PASS,
    FC_FAIL,
    FC_MEASURED, /* it has an error and a time, but no limit applied to them */
    FC_ERROR,    /* it crashed, hung, or was refused without reason */
    FC_VERDICTS
} fc_verdict;

extern const char *const fc_verdict_names[];

/* What the file of known failures says of a job. */
typedef enum fc_known { FC_NOT_LISTED, FC_FAILS_AS_LISTED, FC_FAILS_ANEW, FC_PASSES_NOW } fc_known;

extern const char *const fc_known_names[];

typedef enum fc_check_kind {
    FC_CHECK_OUTPUT,         /* the outputs are finite, and consistent with each other */
    FC_CHECK_IMPLEMENTATION, /* against the twin, or a property of the method */
    FC_CHECK_METHOD,         /* against the exact answer */
    FC_CHECK_VARIATION       /* the job, called in another way or with one thing changed */
} fc_check_kind;

extern const char *const fc_check_kind_names[];

typedef struct fc_check {
    const char *name;
    fc_check_kind kind;
    double value, limit;
    fc_verdict verdict;
    const char *reason; /* why it has this limit, or none */
    bool is_decisive;   /* wrong forces would have failed it, so a pass may rest on it */

    /* Clues to a failure. */
    bool has_found, has_worst_particle;
    double found; /* the quantity that a requirement is about */
    size_t worst_particle;
    const char *first_stage, *type; /* may be NULL */
} fc_check;

/* Starts zeroed. */
typedef struct fc_checks {
    fc_check *list;
    size_t count;
    json_t *texts;  /* owns the checks' names and reasons */
    fc_check spare; /* takes the checks that there is no memory for */
} fc_checks;

/* A check that is given this limit is shown as skipped. */
#define FC_NO_LIMIT (-1.0)

/* Appends a check, which passes only if value <= limit. The pointer that it returns is valid until
 * the next check is added. */
fc_check *fc_checks_add(fc_checks *checks, fc_check_kind kind, const char *name, double value,
                        double limit, const char *reason);
/* The last check of that name, or NULL. */
fc_check *fc_checks_find(const fc_checks *checks, const char *name);
bool fc_checks_failed(const fc_checks *checks);
void fc_checks_free(fc_checks *checks);

typedef struct fc_force_error {
    double rms, relative, max;
    size_t sample;      /* how many particles it was estimated from; 0 if it is of all */
    double interval[2]; /* of the rms, at 95% */
    bool lacks_rms, lacks_relative, lacks_max; /* a peer's result may give only some */
} fc_force_error;

/* In seconds. A time that was not taken is 0. */
typedef struct fc_times {
    double median_s, spread_s, min_s, plain_s, graph_s, cold_s;
    int repeats;
    const char *launch; /* NULL if nothing was timed */
    json_t *stages;     /* from their names to their times */
    json_t *overheads;  /* further keys of `time`, such as setup_s; may be NULL */
    bool lacks_spread;  /* as a peer's time may */
} fc_times;

/* The smallest case that was found to fail like a random one. */
typedef struct fc_shrunk {
    const char *case_path, *replay; /* NULL if the case was not shrunk */
    size_t count;                   /* of particles */
    bool is_intermittent;           /* it does not fail every time */
} fc_shrunk;

/* What `verify` adds to the result of a frame. */
typedef struct fc_frame_findings {
    const char *quantity; /* "force" or "acceleration" */
    fc_optional index, step, tolerance, rms_force;
    fc_optional floor_rms, floor_relative; /* the error that the file's digits alone cause */
    const json_t *worst_particles, *by_type, *accuracy; /* tables; see docs/commands.md */
    const char *stated_tolerance; /* if it was given in a code's meaning, as in lammps:1e-4 */
    bool judges_settings;         /* the frame had no forces, and ours stood in for them */
    const json_t *run_settings;   /* as our method's; NULL if they are unknown */
    const char *of_settings;      /* with those: whether the code delivers what they should give */
} fc_frame_findings;

/* Starts zeroed, and ends with fc_result_free. It holds a reference to each JSON value. Text is
 * borrowed or made by fc_result_text, and is NULL where there is none. */
typedef struct fc_result {
    const char *case_name, *about, *backend, *precision;
    json_t *point, *method; /* the swept keys, and the parameters that ran */
    size_t count;           /* of particles */

    bool has_count, has_force_error, has_implementation_error;

    fc_verdict status, implementation_verdict, method_verdict;
    fc_checks checks;
    const char *message; /* why it is skipped, measured or an error */
    const char *warning, *note;

    fc_force_error force_error;
    double implementation_error; /* relative rms */
    fc_estimate estimate;        /* its basis is NULL if there is none */
    fc_times time;

    /* Further keys, which only one command or one family has. In a result that was read from JSON,
     * this holds all of its keys. */
    json_t *details;

    /* Typed views of `details`, which fc_result_read_details sets. They are not written. */
    const char *run, *command;        /* where it came from, if `plot` has merged several files */
    const char *replay, *explanation; /* of a failure */
    const char *code, *settings;      /* from `tune --for`: a program, and lines for its input */
    fc_optional slab_error, ceiling_share;
    double padding; /* the factor that causes slab_error */
    fc_shrunk shrunk;
    fc_frame_findings frame;
    const char *not_listed; /* the failures that make it FC_FAILS_ANEW */
    fc_known known;

    /* Only a result that was read from JSON has these set. */
    bool lacks_verdicts, is_marked_gross;
} fc_result;

void fc_result_free(fc_result *result);
#define fc_auto_result __attribute__((cleanup(fc_result_free))) fc_result

/* Text that lasts as long as the result. */
__attribute__((format(printf, 2, 3))) const char *fc_result_text(fc_result *result,
                                                                 const char *format, ...);
/* Adds a paragraph to its `note`. */
void fc_result_add_note(fc_result *result, const char *text);
/* Returns its `details` to add keys to, and makes them if there are none. */
json_t *fc_result_details(fc_result *result);

/* Sets the status and the verdicts from the checks and, if it is only measured, the message. */
void fc_result_conclude(fc_result *result);

json_t *fc_result_to_json(const fc_result *result);
/* Adds only the estimate, the errors, the warning and the details to `object`. */
void fc_result_add_findings(const fc_result *result, json_t *object);
/* Reads a stored result, in which any key may be absent. Changes to it do not reach `object`. */
fc_result fc_result_from_json(const json_t *object);
/* Call this before printing a result that was built in memory. fc_result_from_json calls it. */
void fc_result_read_details(fc_result *result);

fc_optional fc_particle_count(const fc_result *result);
fc_optional fc_rms_error(const fc_result *result);
fc_optional fc_relative_error(const fc_result *result);
fc_optional fc_largest_error(const fc_result *result);
fc_optional fc_estimated_error(const fc_result *result);
fc_optional fc_median_time(const fc_result *result);
const char *fc_method_name_of(const fc_result *result);
/* The accuracy that `tune` asked of a setting, which is the limit of its first check. */
double fc_accuracy_asked(const fc_result *result);

/* Why the result, or else its method error alone, was not judged. "" if both were. */
const char *fc_why_not_judged(const fc_result *result);

/* Whether both have crashed or hung, or both fail some check of the same name. */
bool fc_results_fail_alike(const fc_result *a, const fc_result *b);

static inline bool fc_is_failure(fc_verdict status)
{
    return status == FC_FAIL || status == FC_ERROR;
}

/* A known failure keeps its status, but fails no run. */
static inline bool fc_is_known_failure(const fc_result *result)
{
    return fc_is_failure(result->status) && result->known == FC_FAILS_AS_LISTED;
}

static inline bool fc_fails_the_run(const fc_result *result)
{
    return fc_is_failure(result->status) && !fc_is_known_failure(result);
}

/* Whether the job ran to its end. */
static inline bool fc_is_finished(fc_verdict status)
{
    return status != FC_SKIP && status != FC_ERROR;
}

static inline bool fc_has_gross_error(const fc_result *result)
{
    return result->is_marked_gross ||
           (result->has_force_error && result->force_error.relative > FC_GROSS_ERROR);
}
