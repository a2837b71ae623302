/* A method of one's own: a plugin's method with a name that none of ours has. It has no twin, and
 * is held to its family's exact sum. See docs/own-method.md. */
#pragma once

#include "runner/methods/registry.h"
#include "runner/methods/settings.h"

/* The family of a descriptor with a new name. Fails if it names none that takes such a method, or
 * if its name cannot be told from one of the registry's. */
fc_status fc_own_family(const fc_registry *registry, const fc_method *method,
                        const fc_family **family, fc_error *err);

/* The family's parameter that `understands` may mean by this name; NULL if there is none. */
const fc_param_spec *fc_own_shared_param(const fc_family *family, const char *name);

/* Checks the names in `understands`, and those of the method's own parameters. */
fc_status fc_own_check_params(const fc_family *family, const fc_method *method, fc_error *err);

/* Whether the parameter is one of those that define the family's exact answer. */
bool fc_is_physical(const fc_family *family, const char *name);

/* Settings of another algorithm of the family, for the same physical problem and with all else left
 * open. The caller frees them. */
fc_settings fc_same_physics(const fc_algorithm *algorithm, fc_settings from);

/* The same for a method of one's own, to stand in for a case of ours. If the method declares an
 * accuracy, they ask for one. */
fc_settings fc_own_settings(const fc_algorithm *own, fc_settings ours);

/* The plugin's first method of its own in the family; NULL if there is none. */
const fc_algorithm *fc_own_in_family(const fc_registry *registry, const fc_family *family);

/* Whether the method declares an accuracy, and this one is within its range. */
bool fc_own_takes_accuracy(const fc_algorithm *own, double accuracy);
