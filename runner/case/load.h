/* Case files, checked and expanded into the points of their sweeps. See docs/cases.md. */
#pragma once

#include "runner/case/case.h"
#include "runner/case/yaml_tree.h"

typedef struct fc_loader {
    const fc_registry *registry;
    const fc_observer *observer; /* may be NULL */
    /* "key=value", ending with NULL; may be NULL. Each also replaces a sweep over its key. */
    const char *const *overrides;
    /* In a suite an override may be unknown to a case, or leave a point invalid. Both are only
     * recorded in the point, and the two checks below judge the suite. */
    bool in_suite;
    bool has_particles; /* the caller holds them, so `system` names no file and no generator */
} fc_loader;

/* Appends the points of a case file or, in a suite, of every case under a folder in the order of
 * their paths. */
fc_status fc_cases_load(const fc_loader *loader, const char *path, fc_suite *suite, fc_error *err);

/* The same for a case that has been parsed. */
fc_status fc_case_expand(const fc_loader *loader, fc_node root, fc_suite *suite, fc_error *err);

/* Fails if no point's case has the key of some override. */
fc_status fc_check_override_keys(const fc_suite *suite, fc_error *err);

/* Fails if all points that some override applies to are invalid. */
fc_status fc_check_override_values(const fc_suite *suite, fc_error *err);
