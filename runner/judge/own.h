/* The limits of a method of one's own. It has no twin and no theory of ours, so they all follow
 * from the force error that it states. See docs/own-method.md. */
#pragma once

#include "runner/judge/agreement.h"

/* A changed system has an error of its own, which nothing has measured. Small and odd ones differ
 * this much from what a method expects of them. */
#define FC_CHANGED_SYSTEM_FACTOR 10.0

/* The absolute errors that a method may have, rounding included. */
typedef struct fc_allowance {
    double force; /* rms; NaN if no limit is stated */
    double energy, virial;
    const char *basis; /* what states the limit, or why nothing does */
} fc_allowance;

/* What the method states of the trial's system: the least of its accuracy and its estimate, or else
 * its error floor. `estimate` is the method's, and `accuracy` may be 0. */
fc_allowance fc_own_promise(const fc_trial *trial, double accuracy, const fc_estimate *estimate);

/* That for the trial itself or, where it states none, the limit of the case. */
fc_allowance fc_own_allowance(const fc_trial *trial);

/* Adds the checks against the exact answer, which lies this far from the trial's outputs. */
void fc_judge_own_error(const fc_trial *trial, const fc_difference *difference);

/* How far two sets of outputs are apart, in units of the allowance. The limit is `factor`. */
fc_disagreement fc_own_disagreement(const fc_trial *trial, const fc_values *values,
                                    const fc_values *reference, fc_allowance allowance,
                                    double factor);

/* Sets trial->twin to what gives the scales: the exact answer or, for a large system, a screen. */
fc_status fc_own_find_reference(fc_trial *trial, fc_error *err);

/* Evaluates the trial's question on a new solver of its back end. The caller frees `values`, also
 * after a failure. */
fc_status fc_own_evaluate_afresh(const fc_trial *trial, fc_settings method, fc_values *values,
                                 fc_error *err);

/* `method` with what the case leaves open chosen again, for another system. The caller frees
 * *chosen, also after a failure. */
fc_status fc_own_choose_again(const fc_trial *trial, fc_settings method, const fc_system *system,
                              fc_settings *chosen, fc_error *err);
