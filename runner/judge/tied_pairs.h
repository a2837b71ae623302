/* An excluded pair that is half a cell apart, to within rounding, has two nearest images. Two right
 * codes may exclude different ones, so the forces on such a pair have no single right value. */
#pragma once

#include "runner/judge/trial.h"

/* Takes the tied pairs out of the exclusions, and those further apart than `reach`. The other
 * entries keep their order. */
void fc_drop_tied_pairs(fc_system *system, fc_settings method, double reach);

/* Fails with a tied pair of the trial's system, if the failed checks blame only tied particles. */
fc_status fc_blame_tied_pair(const fc_trial *trial, fc_error *err);
