/* The share of a slab's error that its padding causes. */
#pragma once

#include "runner/trial.h"
#include "runner/yardstick.h"

/* As fc_family.examine. Sets result.slab_error and, where the padding hides the method's own error,
 * holds the method to its padded sum as well. */
fc_status fc_examine_padding(const fc_trial *trial, json_t *result, fc_error *err);

/* The rms distance between the forces that `method` converges to and the true ones. Its `slab` is a
 * number. */
fc_status fc_measure_padding(const json_t *point, const json_t *method, const fc_system *system,
                             fc_exact_options options, double *rms, fc_error *err);

/* Sets result.slab_error, and result.warning if the padding is what spoils the forces. Both errors
 * are relative; `own_error` is the method's distance from its padded sum. */
void fc_describe_padding(const json_t *method, double slab_error, double own_error, json_t *result);
