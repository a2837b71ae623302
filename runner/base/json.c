#include "runner/base/json.h"

#include <stdio.h>

#include "core/names.h"

double fc_number_or(const json_t *object, const char *key, double absent)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : absent;
}

double fc_get_number(const json_t *object, const char *key)
{
    return fc_number_or(object, key, (double)NAN);
}

fc_optional fc_number_if(bool is_present, double value)
{
    return (fc_optional){is_present, is_present && isfinite(value) ? value : (double)NAN};
}

fc_optional fc_get_optional(const json_t *object, const char *path)
{
    const json_t *value = fc_get_path(object, path);
    return json_is_number(value) ? (fc_optional){true, json_number_value(value)}
                                 : (fc_optional){json_is_null(value), (double)NAN};
}

double fc_rounded(double value, int digits)
{
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, value);
    return strtod(text, NULL);
}

size_t fc_get_count(const json_t *object, const char *key)
{
    const double number = fc_get_number(object, key);
    return number >= 0 && number < 0x1p63 ? (size_t)number : 0;
}

int fc_get_choice(const json_t *object, const char *key, const char *const *names)
{
    const int index = fc_names_find(names, fc_get_text(object, key));
    return index < 0 ? 0 : index;
}

bool fc_get_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

const char *fc_find_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

double fc_along_axis(const json_t *value, int axis)
{
    const json_t *number = json_is_array(value) ? json_array_get(value, (size_t)axis) : value;
    return json_is_true(number) ? 1 : json_number_value(number);
}

const char *fc_get_text(const json_t *object, const char *key)
{
    const char *text = fc_find_text(object, key);
    return text ? text : "";
}

bool fc_text_is(const json_t *object, const char *key, const char *text)
{
    return strcmp(fc_get_text(object, key), text) == 0;
}

json_t *fc_json_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *fc_json_numbers(const double *numbers, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, fc_json_number(numbers[i]));
    return list;
}

json_t *fc_json_text(const char *text)
{
    json_t *value = json_string(text);
    if (value)
        return value;
    char *ascii = strdup(text);
    for (char *c = ascii; c && *c; c++)
        if ((unsigned char)*c > 127)
            *c = '?';
    value = json_string(ascii);
    free(ascii);
    return value;
}

json_t *fc_json_texts(const char *const *texts, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, fc_json_text(texts[i]));
    return list;
}

void fc_set_number(json_t *object, const char *key, double number)
{
    json_object_set_new(object, key, fc_json_number(number));
}

void fc_set_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, fc_json_text(text));
}

void fc_set_count(json_t *object, const char *key, size_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

void fc_set_flag(json_t *object, const char *key, bool flag)
{
    if (flag)
        json_object_set_new(object, key, json_true());
}

json_t *fc_new_member(json_t *object, const char *key)
{
    json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

/* SIZE_MAX, which no list has, unless the text is all digits. */
static size_t index_in(const char *text, size_t length)
{
    return length > 0 && strspn(text, "0123456789") >= length ? strtoul(text, NULL, 10) : SIZE_MAX;
}

static json_t *child_of(const json_t *parent, const char *key, size_t length)
{
    if (json_is_array(parent))
        return json_array_get(parent, index_in(key, length));
    const char *name = NULL;
    json_t *child = NULL;
    json_object_foreach ((json_t *)parent, name, child)
        if (strncmp(name, key, length) == 0 && name[length] == '\0')
            return child;
    return NULL;
}

/* Follows all but the last key, and leaves that in *path. */
static json_t *parent_of(const json_t *root, const char **path)
{
    for (const char *dot = NULL; (dot = strchr(*path, '.')); *path = dot + 1)
        root = child_of(root, *path, (size_t)(dot - *path));
    return (json_t *)root;
}

json_t *fc_get_path(const json_t *root, const char *path)
{
    const json_t *parent = parent_of(root, &path);
    return child_of(parent, path, strlen(path));
}

bool fc_set_path(json_t *root, const char *path, json_t *value)
{
    json_t *parent = parent_of(root, &path), *copy = json_deep_copy(value);
    return (json_is_array(parent) ? json_array_set_new(parent, index_in(path, strlen(path)), copy)
                                  : json_object_set_new(parent, path, copy)) == 0;
}
