/* Reads the values of a case file as their keys declare them. */
#pragma once

#include <stdbool.h>

#include "runner/case/yaml_tree.h"

/* Checks a node and makes its JSON value. The caller releases *value, after a failure too. */
typedef fc_status fc_key_reader(fc_node node, json_t **value, fc_error *err);

/* A key of a map. Lists of keys end with one that has no name. */
typedef struct fc_key {
    fc_param_spec spec;
    fc_key_reader *read;   /* NULL if `spec` is enough to read the value */
    const char *word_kind; /* if set, the value is read by fc_read_words, with spec.choices */
    bool is_list;          /* the value is a list, and `read` reads each item */
    bool required;
} fc_key;

enum { FC_MOST_KEYS = 3 * FC_MAX_PARAMS };

/* NULL if there is none. A path into a nested value, such as pairs.0.sigma, finds its key. */
const fc_key *fc_key_find(const fc_key *keys, const char *name);

/* These are key readers. Some take what to expect as their first argument. */
fc_status fc_read_text(fc_node node, json_t **value, fc_error *err);
fc_status fc_read_param(const fc_param_spec *spec, fc_node node, json_t **value, fc_error *err);
fc_status fc_read_map(const fc_key *keys, fc_node node, json_t **value, fc_error *err);
fc_status fc_read_list(fc_key_reader *read_item, fc_node node, json_t **value, fc_error *err);

/* Reads one word or several into a list. Each must be among `choices`, unless that is NULL. */
fc_status fc_read_words(const char *kind, const char *const *choices, fc_node node, json_t **value,
                        fc_error *err);

/* Reads a node as the key that node.key names. */
fc_status fc_read_key(const fc_key *keys, fc_node node, json_t **value, fc_error *err);

/* Fails with "KEY is VALUE, but must be WANTED". */
fc_status fc_reject_node(fc_node node, const char *wanted, fc_error *err);
