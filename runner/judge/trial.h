/* One evaluation, and the checks made on it. See docs/verdicts.md. */
#pragma once

#include "runner/judge/difference.h"
#include "runner/judge/judging.h"

/* A natural scale times this stands in for a quantity that vanishes or cancels. */
#define FC_FLOOR_SHARE 0.1

/* Forces this far below their floor are rounding noise around a symmetric zero. */
#define FC_VANISHING 1e-3

/* What errors are measured against. */
typedef struct fc_scales {
    double rms_force;          /* the twin's */
    double force_floor;        /* stands in for forces that vanish */
    double column[FC_COLUMNS]; /* one row's gross size, before anything cancels */
    double energy, virial;
    double length;                        /* the natural energy over the natural force; may be 0 */
    double contrast, conditioning, noise; /* as in fc_natural_scales */
    fc_latitude latitude;                 /* zeros, except for a plugin */
} fc_scales;

typedef struct fc_trial {
    fc_cache *cache;
    fc_driver *driver; /* configured and loaded for `question` */
    fc_question question;
    const char *part; /* the part of the force; NULL for what the case asks for */
    fc_checks *checks;
    double accuracy; /* what the parameters were just chosen for; 0 for nothing */
    bool bench;
    bool without_twin; /* the twin refuses this case */

    /* Set by fc_trial_evaluate. */
    const fc_system *system;
    fc_values values;
    /* `values` itself, where a fresh twin computed those. For a method of one's own, see own.h. */
    const fc_values *twin;
    fc_scales scales;
    double *row_forces; /* as in fc_judging; may be NULL */

    /* Set by fc_trial_find_exact. */
    fc_estimate estimate;
    fc_sample sample;  /* empty if the exact answer has every particle */
    fc_values exact;   /* empty if there is none, */
    fc_error no_exact; /* for this reason */

    /* Set by fc_judge_method for a method with its own conventions: the twin's relative error. */
    double twin_error;
} fc_trial;

/* Evaluates on the driver and on a fresh twin. End with fc_trial_free in any case. */
fc_status fc_trial_evaluate(fc_trial *trial, fc_error *err);
void fc_trial_free(fc_trial *trial);

/* The last step of fc_trial_evaluate: sets `scales` and `row_forces` from `system` and `twin`. */
fc_status fc_trial_find_scales(fc_trial *trial, fc_error *err);

/* After fc_trial_evaluate: the twin's error estimate, and the exact answer. */
fc_status fc_trial_find_exact(fc_trial *trial, fc_error *err);

/* The question that the trial's exact answer belongs to. */
fc_question fc_trial_exact_question(const fc_trial *trial);

/* How far these outputs lie from the exact answer. */
fc_difference fc_trial_from_exact(const fc_trial *trial, const fc_values *values);

/* How many times the usual rounding these parameters cause in the driver's precision. */
double fc_trial_conditioning(const fc_trial *trial);

/* The relative rms error that rounding may cause in the driver's precision, or its error floor. */
double fc_trial_rounding(const fc_trial *trial);

/* A shallow copy whose scales are so much larger that the rounding limit covers the latitude. */
fc_trial fc_trial_with_latitude(const fc_trial *trial);

/* The worst of a billion Gaussian errors is about four times their rms. Truncation errors come
 * from a few close terms each, so their tail is longer. */
#define FC_WORST_FACTOR 10.0

/* No particle's force, and so its rounding, exceeds sqrt(N) times the rms. */
static inline double fc_trial_largest_force(const fc_trial *trial)
{
    return fmax(FC_WORST_FACTOR, sqrt((double)trial->values.rows)) *
           trial->scales.column[FC_FORCES];
}

/* The row of a column that lies furthest from `reference`, relative to its size. */
fc_worst fc_trial_worst_row(const fc_trial *trial, const fc_values *values,
                            const fc_values *reference, int column);

/* Adds `worst_particle` to a check, if there are particles. */
void fc_trial_blame(const fc_trial *trial, fc_check *check, fc_worst worst);

/* A scheme that is not the twin's may have this many times the twin's method error. The twin's is
 * the least possible for its mesh, and smooth PME on a coarse one errs about twice as much. */
#define FC_CONVENTION_FACTOR 3.0

/* An expansion's orders and scale settle its field, so another scheme differs only in how it
 * evaluates the basis, by tables or the like. This is the relative rms difference allowed. */
#define FC_OTHER_EXPANSION 0.02

/* As fc_checks_add, with the step and the part before the name. */
fc_check *fc_trial_check(const fc_trial *trial, fc_check_kind kind, const char *name, double value,
                         double limit, const char *reason);

/* Adds a check that was not made, and says why. */
void fc_trial_skip(const fc_trial *trial, fc_check_kind kind, const char *name, const char *reason);

/* Judges the implementation error, and records it in `result` unless that is NULL. */
fc_status fc_judge_implementation(const fc_trial *trial, fc_result *result, fc_error *err);

/* Adds only the checks against the twin, without the search for the first stage that differs. */
void fc_compare_with_twin(const fc_trial *trial);

/* Checks what the timed launches computed against the twin. */
void fc_judge_timed(const fc_trial *trial, const fc_values *timed);

/* The same after the particles have moved: `moved` is the system that `timed` belongs to. */
fc_status fc_judge_timed_in_motion(const fc_trial *trial, const fc_system *moved,
                                   const fc_values *timed, fc_error *err);

/* Judges the method error, and records it, the estimate and a warning in `result` unless NULL. */
fc_status fc_judge_method(fc_trial *trial, fc_result *result, fc_error *err);

/* How many times the estimate the method error may be, and why no such limit applies, or NULL. */
double fc_theory_factor(const fc_trial *trial, const fc_estimate *estimate);
const char *fc_theory_exemption(const fc_trial *trial, const fc_estimate *estimate);

/* Records the estimate in the result, and its warning if it has one. */
void fc_describe_estimate(const fc_estimate *estimate, fc_result *result);

/* The tolerance of `expect`. In single precision, or with an error floor, it is at least `factor`
 * times rounding. A method with its own conventions also gets the error that those may have. */
double fc_expected_limit(const fc_trial *trial, double factor);

/* Checks the outputs against the answers in the case's `expect`. */
fc_status fc_judge_expected(const fc_trial *trial, fc_error *err);

/* Checks the result's own numbers against the case's `require`. */
fc_status fc_judge_required(const fc_trial *trial, const fc_result *result, fc_error *err);

/* Judges wrong answers in place of the trial's own. A check that passed and fails them all is
 * marked `decisive`; a check of forces that zero forces meet too is shown as skipped. `result` is
 * the one that the judges filled in, or NULL after a step and for a part. */
fc_status fc_mark_decisive_checks(const fc_trial *trial, const fc_result *result, fc_error *err);

/* Adds a check of kind `variation` for each one tried. `trial` is the job's first, and has been
 * judged; its driver may have taken steps since. */
fc_status fc_judge_variations(const fc_trial *trial, fc_error *err);
