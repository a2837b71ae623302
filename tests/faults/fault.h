/* A plugin that is a copy of the CPU twins with one fault planted, which $PLANTED_FAULT names.
 * planted.txt says which case must catch each. */
#pragma once

#include <stdbool.h>

#include "core/system.h"

/* A fault's view of one solver. */
typedef struct victim {
    fc_setup setup;   /* as the twin gets it */
    fc_params params; /* of that setup */
    fc_setup first;   /* the box and the parameters that it was created with */
    fc_params first_params;
    fc_system system; /* a copy of the particles, as the twin gets them */
    int calls;
    /* The twin's results, all of them. */
    double (*forces)[3], *energies, *potential, energy, virial[9];
    double (*last_forces)[3]; /* of the call before */
    const fc_input *in;       /* the caller's own */
    const fc_output *out;
} victim;

/* Each hook may be NULL. */
typedef struct fault {
    const char *name, *method;
    void (*on_setup)(victim *v);
    void (*on_input)(victim *v);
    void (*on_output)(victim *v);
} fault;

/* These lists end with a fault that has no name. */
extern const fault coulomb_faults[], other_faults[];

/* For the faults that lie inside the twins, in inside.c. */
bool is_planted(const char *name);
