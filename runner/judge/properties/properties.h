/* Checks that need no reference: what must hold between a method's own results. See
 * docs/verdicts.md. */
#pragma once

#include "runner/judge/own.h"

/* Checks the properties that the case lists. */
fc_status fc_judge_properties(const fc_trial *trial, fc_result *result, fc_error *err);

/* ---- For the files of this folder ---- */

extern fc_property_judge fc_judge_symmetry, fc_judge_gradient, fc_judge_strain;

/* Whether the method has the property only up to its error, as a method of one's own has most. */
bool fc_holds_within_error(fc_settings method, fc_property property);

/* Evaluates on a fresh solver of the same back end. The caller frees `values` in any case. */
fc_status fc_evaluate_other(const fc_trial *trial, fc_settings method, const fc_system *system,
                            fc_values *values, fc_error *err);
