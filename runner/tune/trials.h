/* For the families' searches: settings are timed, held to the exact sum, and recorded. */
#pragma once

#include "runner/tune/tuner.h"

/* Forces can be right by symmetry on this frame and on no other, so a measurement may lower the
 * error that theory expects by no more than this factor. */
#define FC_MOST_OPTIMISM 30.0

/* A setting's time, and its error on the frame where it is furthest from the accuracy. Starts
 * zeroed. */
typedef struct fc_measured {
    fc_times time; /* the caller releases its `stages`, also after a failure */
    fc_force_error error;
    double worst_case; /* the least relative accuracy that it is sure to meet */
    int frame;         /* on which that was */
    json_t *details;   /* for its result; borrowed, and may be NULL */
} fc_measured;

/* Times complete settings, and holds them to the exact sum. */
fc_status fc_tuner_measure(fc_tuner *tuner, fc_settings method, fc_measured *measured,
                           fc_error *err);

/* Each does one of the two. `forces` arrives empty and receives those on the measured frame. The
 * caller frees it, also after a failure. */
fc_status fc_tuner_time(fc_tuner *tuner, fc_settings method, fc_times *time, fc_error *err);
fc_status fc_tuner_judge(fc_tuner *tuner, fc_settings method, fc_measured *measured,
                         fc_values *forces, fc_error *err);

/* The result that these settings have already; NULL if there is none. */
const fc_result *fc_tuner_find(const fc_tuner *tuner, fc_settings method);

/* Adds a result, which passes if the measurement is within the allowance. The tuner owns it. */
const fc_result *fc_tuner_add(fc_tuner *tuner, fc_settings method, const fc_measured *measured);

/* Records the input's own settings, whose error the shortlist is shown beside. */
void fc_tuner_set_baseline(fc_tuner *tuner, fc_settings method, const fc_measured *measured);

/* Proposes settings that theory expects to have `aim` times the wanted error. It leaves *method
 * zeroed if there are none. */
typedef fc_status fc_proposer(const fc_tuner *tuner, void *line, double aim, fc_settings *method,
                              fc_error *err);

/* Follows one line of settings to the cheapest whose measured error is safely within the accuracy
 * or, failing that, the most accurate. Adds its result and lends that. *aim comes in as a
 * first guess and leaves as a better one. *result is NULL if nothing was proposed. */
fc_status fc_tuner_follow(fc_tuner *tuner, fc_proposer *propose, void *line, double *aim,
                          const fc_result **result, fc_error *err);
