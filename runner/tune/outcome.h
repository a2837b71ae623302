/* What a search has found so far, for programs and for people. */
#pragma once

#include "runner/tune/tuner.h"

/* Gives the shortlist as a JSON list of results, which the caller releases, and describes it on
 * `text` unless that is NULL. That of a method of one's own is followed by ours. Fails if no
 * setting was timed. */
fc_status fc_tuner_outcome(const fc_tuner *tuner, FILE *text, json_t **results, fc_error *err);
