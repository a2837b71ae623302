#include "runner/fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double fc_get_number(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : (double)NAN;
}

const char *fc_get_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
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

void fc_set_number(json_t *object, const char *key, double number)
{
    json_object_set_new(object, key, fc_json_number(number));
}

void fc_set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, fc_json_text(text));
}
