/* A back end with `conventions` cannot match the twin, so its error is held to the twin's error.
 * These limits hold even where theory sets none. See docs/verdicts.md. */
#pragma once

#include "runner/judge/trial.h"

/* The outputs of a twin that keeps the self-force; NULL if the trial's own twin does, if the back
 * end is no plugin, or if the method has no such choice. The cache owns them. */
const fc_values *fc_twin_with_self_force(const fc_trial *trial);

/* How far the twin lies from the exact answer. Another scheme may keep the self-force, so the
 * forces' error is the larger of those with and without it. */
fc_difference fc_twins_error(const fc_trial *trial);

/* `own` is the back end's distance from the exact answer. Sets the trial's `twin_error`, relative
 * to `force_scale`. */
void fc_judge_beside_twin(fc_trial *trial, const fc_difference *own, double force_scale);
