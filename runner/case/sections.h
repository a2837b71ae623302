/* The sections of a case: its `system` (system_keys.c), and what it asks of its results: limits,
 * expected answers, required numbers and figures (check_keys.c). */
#pragma once

#include <string.h>

#include "runner/case/keys.h"

#define FC_SYSTEM_PREFIX "system."
#define FC_MOTION_PREFIX "motion."

static inline bool fc_key_has_prefix(const char *key, const char *prefix)
{
    return strncmp(key, prefix, strlen(prefix)) == 0;
}

/* The keys of `system` as a sweep names them, with FC_SYSTEM_PREFIX. */
extern const fc_key fc_system_settings[];

fc_status fc_read_system(fc_node node, json_t **value, fc_error *err);

/* Checks that the keys of a point's system, once swept, go together. */
fc_status fc_check_system(fc_node node, const json_t *system, bool has_particles, fc_error *err);

/* Resolves the path at point[map][key], if there is one, so that it opens from the working folder.
 * If it needs a variable that is not set, the point gets a `skip` instead. */
fc_status fc_resolve_file(fc_node root, const char *map, const char *key, json_t *point,
                          fc_error *err);

#define FC_REQUIRE_PREFIX "require."

/* These are key readers. */
fc_status fc_read_limits(fc_node node, json_t **value, fc_error *err);
fc_status fc_read_expect(fc_node node, json_t **value, fc_error *err);
fc_status fc_read_requirement(fc_node node, json_t **value, fc_error *err);
fc_status fc_read_figure(fc_node node, json_t **value, fc_error *err);

/* A key of one requirement as a sweep names it, such as require.0.value. */
extern const fc_key fc_requirement_setting;

fc_key_reader fc_read_lennard_jones, fc_read_mixing;

/* Fails if the system has keys of dispersion that contradict the method or each other. */
fc_status fc_check_dispersion_keys(fc_node node, const json_t *system, bool is_dispersion,
                                   fc_error *err);
