/* What eval, verify and tune work on: a case, or a file of particles and what is said of it. */
#pragma once

#include "runner/case/load.h"

/* All but the path may be NULL. Values are text, as a user types them. */
typedef struct fc_subject {
    const char *path;        /* only a name, if the loader has the particles */
    const char *force_case;  /* with a file of particles, a case whose method is the force */
    json_t *system, *method; /* keys to add to those maps of the case */
    const char *topology, *minus, *log; /* paths from the working folder */
    const char *bond_scales;            /* "a,b,c" */
    bool drops_checks; /* leaves out the sweep, and keys only `run` and `bench` use */
    /* Changes the tree of the case's method before it is read. */
    void (*edit)(const fc_algorithm *algorithm, json_t *method);
} fc_subject;

/* Appends the points of the case that the subject amounts to. */
fc_status fc_subject_load(const fc_loader *loader, const fc_subject *subject, fc_suite *suite,
                          fc_error *err);
