/* `tune` for a method of one's own, of which only the declared parameters are known. See
 * docs/own-method.md. */
#pragma once

#include "runner/tune/tuner.h"

/* It serves every such method, so it has no `algorithm` and no `searched`. */
extern const fc_tunable fc_own_tunable;

/* Searches from `start`, which has every parameter, and changes only those of `dials`, a list that
 * ends with NULL. */
fc_status fc_search_dials(fc_tuner *tuner, fc_settings start, const fc_param_spec *const *dials,
                          fc_error *err);
