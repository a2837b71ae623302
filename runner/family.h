/* What the checks must know about a kind of force, beyond its methods' descriptors. */
#pragma once

#include "runner/oracle.h"

/* Typical sizes for one particle, from the system and the parameters alone. */
typedef struct fc_natural_scales {
    double force, energy;
    double contrast; /* how many times the typical particle's error the strongest one has */
} fc_natural_scales;

typedef struct fc_family {
    const char *name;
    /* Values of `part` to judge on their own as well, ending with NULL. */
    const char *const *(*parts)(const json_t *method);
    fc_natural_scales (*scales)(const fc_system *system, const json_t *method);
    /* What the question's method approximates. The caller frees `exact`, also after a failure. */
    fc_status (*exact)(fc_cache *cache, const fc_question *question, fc_values *exact,
                       fc_error *err);
} fc_family;

extern const fc_family fc_coulomb_family;

/* NULL if there is none. */
const fc_family *fc_family_of(const fc_method *method);
