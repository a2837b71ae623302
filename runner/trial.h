/* One evaluation, and the checks made on it. See docs/verdicts.md. */
#pragma once

#include "bench/driver.h"
#include "runner/family.h"

/* A natural scale times this stands in for a quantity that vanishes or cancels. */
#define FC_FLOOR_SHARE 0.1

/* What errors are measured against. */
typedef struct fc_scales {
    double rms_force;       /* the twin's */
    double force_floor;     /* stands in for forces that vanish */
    double force;           /* the larger of those two */
    double particle_energy; /* gross sizes, before anything cancels */
    double energy, virial;
    double contrast; /* as in fc_natural_scales */
} fc_scales;

typedef struct fc_trial {
    fc_cache *cache;
    fc_driver *driver; /* configured and loaded for `question` */
    fc_question question;
    const char *part; /* NULL for what the case asks for */
    json_t *checks;   /* the list to append to */

    /* Set by fc_trial_evaluate. */
    fc_values values;
    const fc_values *twin; /* `values` itself, where a fresh twin computed those */
    fc_scales scales;
} fc_trial;

/* Evaluates on the driver and on a fresh twin. The caller frees trial->values in any case. */
fc_status fc_trial_evaluate(fc_trial *trial, fc_error *err);

/* The relative rms error that rounding may cause in the driver's precision. */
double fc_trial_rounding(const fc_trial *trial);

/* As a limit, shows the check as skipped. */
#define FC_NO_LIMIT (-1.0)

/* Appends a check, which passes only if value <= limit, and lends it for adding details. */
json_t *fc_trial_check(const fc_trial *trial, const char *kind, const char *name, double value,
                       double limit, const char *reason);

/* Implementation error. Sets result.implementation_error unless `result` is NULL. */
fc_status fc_judge_implementation(const fc_trial *trial, json_t *result, fc_error *err);

/* The same for what the timed launches computed. */
void fc_judge_timed(const fc_trial *trial, const fc_values *timed);

typedef struct fc_method_rules {
    bool theory;     /* judge against the method's estimate, unless the case has `limits` */
    double accuracy; /* what the parameters were just chosen for; NaN for nothing */
} fc_method_rules;

/* Method error. Sets result.force_error and result.estimate unless `result` is NULL. */
fc_status fc_judge_method(const fc_trial *trial, fc_method_rules rules, json_t *result,
                          fc_error *err);

/* Against the outside answers in the case's `expect`. */
fc_status fc_judge_expected(const fc_trial *trial, fc_error *err);
