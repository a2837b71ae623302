/* The right answer to a variant, and how far another may lie from it. */
#pragma once

#include "runner/judge/agreement.h"
#include "runner/judge/variations/variant.h"

/* It points into itself. */
typedef struct fc_variant_twin {
    fc_trial trial; /* on the job's driver, with the variant's question, scales and twin */
    fc_values twin;
    fc_cache cache;
    double lost_digits;
    double scheme_limit; /* for a back end with conventions: on the relative rms force difference */

    /* For a method of one's own, `twin` is the exact answer. These are the outputs of a fresh
     * solver, and how far the method is from that answer. */
    fc_values fresh;
    fc_disagreement own_error;
} fc_variant_twin;

/* Evaluates the variant on a fresh twin, without its tied pairs. False if the back end cannot be
 * asked it: the twin refuses it, it changes a parameter that the back end does not read, or its
 * results overflow the back end's precision. End with fc_variant_twin_close in any case. */
bool fc_variant_twin_open(fc_variant_twin *reference, const fc_trial *job, fc_variant *variant);
void fc_variant_twin_close(fc_variant_twin *reference);

/* How far these outputs are from the twin's or, without a twin, from those of a fresh solver. */
fc_disagreement fc_variant_miss(const fc_variant_twin *reference, const fc_values *values);

/* How far two results of the back end itself are from each other. */
fc_disagreement fc_variant_gap(const fc_variant_twin *reference, const fc_values *values,
                               const fc_values *others);
