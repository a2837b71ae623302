/* Reading nested parameters, such as a list of pairs or of walls. Messages name the key; the caller
 * says where it lies, with fc_fail_in. */
#pragma once

#include <stdbool.h>

#include "fieldcheck.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NULL if the map lacks the key. */
const fc_param *fc_nested_find(const fc_param *map, const char *key);

/* It is a map, and has no key twice and none but `keys`, which ends with NULL. */
fc_status fc_nested_check_keys(const fc_param *map, const char *const *keys, fc_error *err);

/* In the rest, a key that is left out is an error. */

/* A list of maps or words, which may be empty. */
fc_status fc_nested_list(const fc_param *map, const char *key, const fc_param **list,
                         fc_error *err);

/* Exactly `count` finite numbers. */
fc_status fc_nested_numbers(const fc_param *map, const char *key, size_t count, double *numbers,
                            fc_error *err);

/* One number above zero. */
fc_status fc_nested_positive(const fc_param *map, const char *key, double *number, fc_error *err);

/* The index of a word in `choices`, which ends with NULL. */
fc_status fc_nested_choice(const fc_param *map, const char *key, const char *const *choices,
                           int *choice, fc_error *err);

/* How many numbers or items a value has. */
size_t fc_nested_length(const fc_param *value);

/* The index of the setup's type of that name. */
fc_status fc_setup_type(const fc_setup *setup, const char *name, int *type, fc_error *err);

#ifdef __cplusplus
}
#endif
