/* What a family adds to the variations that every job gets. Any of it may be left out. */
#pragma once

#include "runner/judge/variations/histories.h"

enum { FC_FAMILY_CHANGES = 16 };

typedef struct fc_varying {
    /* A change's place in this list sets its random draws, so it keeps its place, and places may
     * stay empty. */
    fc_change changes[FC_FAMILY_CHANGES];
    /* For a basis expansion that computes its own coefficients. */
    const fc_history *expansion_histories;
    /* The parameters whose absence means something, ending with NULL. */
    const fc_param_spec *const *optional;
    /* Whether a parameter has a value that few codes know. No change leads a plugin there. */
    bool (*is_unusual)(fc_settings method);
    /* Makes the settings ones that its methods refuse, and that harm no solver which takes them. */
    void (*spoil)(fc_settings method);
    /* Repairs a list whose entries from `first_copy` on are copies. False if it cannot. */
    bool (*tell_copies_apart)(fc_variant *variant, json_t *list, size_t first_copy);
} fc_varying;

static inline const fc_varying *fc_varying_of(fc_settings method)
{
    static const fc_varying NOTHING = {0};
    return method.algorithm->family->varying ? method.algorithm->family->varying : &NOTHING;
}
