/* What each simulation code means by the accuracy that its users ask for. See docs/verify.md. */
#pragma once

#include "fieldcheck.h"
#include "runner/base/units.h"

/* What a code divides the rms force error by. */
typedef enum fc_error_unit {
    FC_OVER_RMS_FORCE,
    FC_OVER_UNIT_FORCE, /* see fc_unit_force */
    FC_IN_KJ_PER_MOL_NM,
    FC_IN_OWN_UNITS,
} fc_error_unit;

typedef struct fc_accuracy_meaning {
    const char *key; /* in a frame's `accuracy`, and before the colon of lammps:1e-4 */
    fc_error_unit unit;
    const char *code, *text;
} fc_accuracy_meaning;

/* Ends with {0}. */
extern const fc_accuracy_meaning fc_accuracy_meanings[];

/* NULL if no meaning has that key. */
const fc_accuracy_meaning *fc_accuracy_meaning_of(const char *key);

/* The rms force error that counts as 1 in that meaning. It is NaN if that depends on units, and
 * `units` is NULL or cannot say. */
double fc_accuracy_unit(const fc_accuracy_meaning *meaning, const fc_units *units,
                        double rms_force);

/* An rms force error, as a user states it. It is zeroed if none was stated. */
typedef struct fc_accuracy {
    double value;
    const fc_accuracy_meaning *meaning; /* NULL for a plain number, which is over the rms force */
} fc_accuracy;

/* Reads a positive number, or CODE:NUMBER. `name` is the flag or keyword, for the message. */
fc_status fc_accuracy_parse(const char *name, const char *text, fc_accuracy *accuracy,
                            fc_error *err);

/* The same error over the rms force. `units` may be NULL. */
fc_status fc_accuracy_to_relative(fc_accuracy accuracy, const fc_units *units, double rms_force,
                                  double *relative, fc_error *err);
