/* An algorithm together with values for its parameters: the `method` of a case. A value is found by
 * its parameter's declaration, never by a name, so a misspelling does not compile. The values are
 * held as JSON, because sweeps set them by path, and caches and results store them. */
#pragma once

#include "core/box.h"
#include "runner/base/json.h"
#include "runner/methods/family.h"

/* It is passed by value, and copies share their values. */
typedef struct fc_settings {
    const fc_algorithm *algorithm;
    json_t *values;
} fc_settings;

/* `new` has no values, `copy` has all those of `from`, and `for` has those that the algorithm's
 * twin declares. End each with fc_settings_free. */
fc_settings fc_settings_new(const fc_algorithm *algorithm);
fc_settings fc_settings_copy(fc_settings from);
fc_settings fc_settings_for(const fc_algorithm *algorithm, fc_settings from);
void fc_settings_free(fc_settings *settings);
#define fc_auto_settings __attribute__((cleanup(fc_settings_free))) fc_settings

static inline const fc_method *fc_twin_of(fc_settings settings)
{
    return fc_algorithm_twin(settings.algorithm);
}

/* Whether they are those of a method of one's own. Its parameters may have the names of ours, and
 * mean something else. So to these functions its settings have no parameter of ours, other than the
 * accuracy and the physical ones: reading finds none, and writing does nothing. */
static inline bool fc_is_own(fc_settings settings)
{
    return settings.algorithm && settings.algorithm->own;
}

/* ---- Reading. A parameter that is not set reads as its default, or else as 0. ---- */

bool fc_has_setting(fc_settings settings, const fc_param_spec *spec);
double fc_setting(fc_settings settings, const fc_param_spec *spec); /* a word such as auto is 0 */
double fc_setting_along(fc_settings settings, const fc_param_spec *spec, int axis);
bool fc_setting_is(fc_settings settings, const fc_param_spec *spec, int choice);

/* For nested parameters. NULL if it is not set, or if `spec` is NULL. */
json_t *fc_setting_json(fc_settings settings, const fc_param_spec *spec);

/* ---- Writing ---- */

/* The number is typed as declared; for a choice, it is the index. */
void fc_set(fc_settings settings, const fc_param_spec *spec, double number);
void fc_set_axes(fc_settings settings, const fc_param_spec *spec, const double *numbers, int count);
void fc_set_json(fc_settings settings, const fc_param_spec *spec,
                 json_t *value);                                /* takes it over */
bool fc_unset(fc_settings settings, const fc_param_spec *spec); /* false if it was not set */
json_t *fc_number_as(const fc_param_spec *spec, double number);

/* Gives `to` the values that `from` has for these parameters, whose list ends with NULL. */
void fc_settings_take(fc_settings to, fc_settings from, const fc_param_spec *const *specs);
#define FC_SPECS(...) ((const fc_param_spec *const[]){__VA_ARGS__, NULL})

/* ---- What means the same in every family ---- */

/* The relative rms force error from which a method chooses its other parameters. */
extern const fc_param_spec fc_any_accuracy;

static inline bool fc_is_accuracy(const fc_param_spec *spec)
{
    return strcmp(spec->name, fc_any_accuracy.name) == 0;
}

static inline bool fc_is_padded(fc_settings settings)
{
    return fc_has_setting(settings, settings.algorithm->family->padding);
}

static inline bool fc_takes_dispersion(fc_settings settings)
{
    const fc_family *family = settings.algorithm->family;
    return family->takes_dispersion && family->takes_dispersion(&settings);
}

/* The parameter that a system of units sets; NULL if units mean nothing to this force. */
static inline const fc_param_spec *fc_coulomb_constant_of(fc_settings settings)
{
    return fc_takes_dispersion(settings) ? NULL : settings.algorithm->family->coulomb_constant;
}

/* The cell that the method sums over: a slab's is padded, once its factor is a number. */
fc_box fc_summed_box(fc_settings settings, const fc_box *box);

/* That cell's reduced lattice. */
fc_lattice fc_summed_lattice(fc_settings settings, const fc_box *box);

/* The skin of the neighbour list that a solver may keep; 0 if it has none. */
static inline double fc_skin_of(fc_settings settings)
{
    const fc_family *family = settings.algorithm->family;
    return fc_has_setting(settings, family->cutoff) ? fc_setting(settings, family->skin) : 0;
}

/* The twin's first parameter of that dimension; NULL if it has none. */
const fc_param_spec *fc_param_measuring(fc_settings settings, fc_dimension dimension);

/* The point that the method is centred on, or the origin. */
void fc_settings_center(fc_settings settings, double center[3]);

/* ---- Every value, nested ones too ---- */

/* `spec` declares the value, or the list or map that holds it. Returns its replacement, or NULL. */
typedef json_t *fc_value_visitor(void *context, const fc_param_spec *spec, const char *path,
                                 json_t *value);

/* The first visits all values of the twin's parameters. The second visits those within one list or
 * map, whose own path is given. A list or map comes before its contents. */
void fc_visit_settings(fc_settings settings, fc_value_visitor *visit, void *context);
void fc_visit_within(const fc_param_spec *spec, json_t *value, const char *path,
                     fc_value_visitor *visit, void *context);

/* Multiplies every number of that dimension. */
void fc_settings_scale(fc_settings settings, fc_dimension dimension, double factor);

/* Multiplies every length and position, and divides every inverse length. */
void fc_settings_scale_lengths(fc_settings settings, double factor);
