/* Shorthands for the members of JSON objects. */
#pragma once

#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Doubles survive a round trip. */
#define FC_JSON_DIGITS JSON_REAL_PRECISION(17)

/* NaN if there is no such number. */
double fc_get_number(const json_t *object, const char *key);
double fc_number_or(const json_t *object, const char *key, double absent);
/* These give 0, or false, for a member that is absent or makes no sense. */
size_t fc_get_count(const json_t *object, const char *key);
int fc_get_choice(const json_t *object, const char *key, const char *const *names);
bool fc_get_flag(const json_t *object, const char *key);

/* A number that may be absent. If it is absent or not finite, its value is NaN. */
typedef struct fc_optional {
    bool is_present;
    double value;
} fc_optional;

fc_optional fc_number_if(bool is_present, double value);
/* null, which stands for a number that is not finite, counts as present. */
fc_optional fc_get_optional(const json_t *object, const char *path);

/* Rounds to that many significant digits, so that what is measured is what a user types. */
double fc_rounded(double value, int digits);

/* One axis's number, from a list or from a single number that serves all axes. True is 1. */
double fc_along_axis(const json_t *value, int axis);

/* The first gives NULL if there is no such text, and the second "". */
const char *fc_find_text(const json_t *object, const char *key);
const char *fc_get_text(const json_t *object, const char *key);

bool fc_text_is(const json_t *object, const char *key, const char *text);

/* These write null for NaN and infinity, which JSON cannot hold. */
json_t *fc_json_number(double number);
json_t *fc_json_numbers(const double *numbers, size_t count);

/* Text that is not UTF-8, such as some paths, has its other bytes replaced by '?'. */
json_t *fc_json_text(const char *text);
json_t *fc_json_texts(const char *const *texts, int count);

void fc_set_number(json_t *object, const char *key, double number);
void fc_set_count(json_t *object, const char *key, size_t count);
/* These add nothing for NULL, or for false. */
void fc_set_text(json_t *object, const char *key, const char *text);
void fc_set_flag(json_t *object, const char *key, bool flag);
/* Adds an empty object under the key, and returns it. `object` owns it. */
json_t *fc_new_member(json_t *object, const char *key);

/* A path is keys and list indices, as in pairs.0.sigma. NULL if it leads nowhere. */
json_t *fc_get_path(const json_t *root, const char *path);

/* Replaces what the path leads to, or adds its last key to a map. False if it leads nowhere. */
bool fc_set_path(json_t *root, const char *path, json_t *value);
