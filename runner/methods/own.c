#include "runner/methods/own.h"

#include <ctype.h>

#include "core/names.h"
#include "core/params.h"
#include "core/status.h"

/* What most simulations ask for. It goes to a method whose accuracy has no default. */
static const double USUAL_ACCURACY = 1e-4;

enum { LONGEST_NAME = 40 };

/* A name becomes a key of cases and a part of file names, and a dot would make it a path. */
static bool is_plain(const char *name)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '-' || name[length] == '_')
        length++;
    return length > 0 && length <= LONGEST_NAME && !name[length];
}

/* Whether two names differ only in case, dashes and underscores. */
static bool look_alike(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "-_");
        b += strspn(b, "-_");
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return !*a && !*b;
    }
}

static fc_status check_name(const fc_registry *registry, const char *name, fc_error *err)
{
    if (!is_plain(name))
        return fc_fail(err, FC_ERR_INPUT,
                       "the name '%.80s' must be 1 to %d letters, digits, dashes and underscores",
                       name, LONGEST_NAME);
    for (const char *const *known = registry->names; *known; known++)
        if (look_alike(name, *known))
            return fc_fail(err, FC_ERR_INPUT,
                           "its method '%s' is too like '%s': spell it so to be held to that "
                           "method, or give a method of your own another name",
                           name, *known);
    return FC_OK;
}

fc_status fc_own_family(const fc_registry *registry, const fc_method *method,
                        const fc_family **family, fc_error *err)
{
    const char *open[FC_MOST_ALGORITHMS + 1] = {0};
    int count = 0;
    *family = NULL;
    for (const fc_family *const *known = registry->families; *known; known++) {
        if ((*known)->exact_sum && count < FC_MOST_ALGORITHMS)
            open[count++] = (*known)->name;
        if (method->family && strcmp(method->family, (*known)->name) == 0)
            *family = *known;
    }
    char families[128];
    fc_names_join(open, families, sizeof families);
    if (!method->family) {
        fc_error unknown;
        fc_names_reject(registry->names, "method", method->name, &unknown);
        return fc_fail(err, FC_ERR_INPUT, "%.300s. A method of your own needs its `family`: %s",
                       unknown.message, families);
    }
    const fc_status status = check_name(registry, method->name, err);
    if (status)
        return status;
    if (!*family)
        return fc_fail_in(err, fc_names_reject(open, "family", method->family, err), "%s",
                          method->name);
    if (!(*family)->exact_sum)
        return fc_fail(err, FC_ERR_INPUT,
                       "%s: the family %s has no sum to approximate, so it takes no new method; "
                       "these do: %s",
                       method->name, method->family, families);
    return FC_OK;
}

bool fc_is_physical(const fc_family *family, const char *name)
{
    return fc_spec_find(family->physical, name);
}

const fc_param_spec *fc_own_shared_param(const fc_family *family, const char *name)
{
    static const fc_param_spec ACCURACY =
        FC_SPEC("accuracy", "relative rms force error to reach", FC_REAL_IN(1e-15, 1));
    return strcmp(name, ACCURACY.name) == 0 ? &ACCURACY : fc_spec_find(family->physical, name);
}

static fc_status reject_understood(const fc_family *family, const char *name, fc_error *err)
{
    const char *shared[FC_MAX_PARAMS + 1] = {fc_any_accuracy.name};
    for (int p = 0; p + 1 < FC_MAX_PARAMS && family->physical[p]; p++)
        shared[p + 1] = family->physical[p]->name;
    char list[256];
    fc_names_join(shared, list, sizeof list);
    return fc_fail(err, FC_ERR_INPUT,
                   "it understands '%.80s', but a method with a new name shares only these with "
                   "ours: %s. Declare any other in `params`",
                   name, list);
}

static fc_status check_own_param(const fc_family *family, const fc_method *method,
                                 const fc_param_spec *spec, fc_error *err)
{
    const char *name = spec->name;
    if (fc_is_physical(family, name))
        return fc_fail(err, FC_ERR_INPUT,
                       "`%s` defines the exact answer, so it belongs in `understands`, and not in "
                       "`params`",
                       name);
    if (!is_plain(name) || fc_names_find(FC_WORDS("name", "backends"), name) >= 0)
        return fc_fail(err, FC_ERR_INPUT, "a case could not set a parameter named '%.80s'", name);
    if (fc_method_param(method, name) != spec)
        return fc_fail(err, FC_ERR_INPUT, "it declares `%s` twice", name);
    if (fc_is_accuracy(spec) && (spec->type != FC_PARAM_REAL || spec->per_axis))
        return fc_fail(err, FC_ERR_INPUT,
                       "`%s` is the relative rms force error, and so one real number", name);
    return FC_OK;
}

fc_status fc_own_check_params(const fc_family *family, const fc_method *method, fc_error *err)
{
    for (const char *const *name = method->understands; name && *name; name++)
        if (!fc_own_shared_param(family, *name))
            return reject_understood(family, *name, err);
    fc_status status = FC_OK;
    for (const fc_param_spec *const *spec = method->params; *spec && !status; spec++)
        if (*spec != fc_own_shared_param(family, (*spec)->name))
            status = check_own_param(family, method, *spec, err);
    return status;
}

fc_settings fc_same_physics(const fc_algorithm *algorithm, fc_settings from)
{
    const fc_settings same = fc_settings_new(algorithm);
    const fc_family *family = algorithm->family;
    fc_settings_take(same, from, family->physical);
    /* The exact answer is the true slab's, which a factor that suits one method may miss. */
    if (fc_is_padded(same))
        fc_set_json(same, family->padding, json_string(family->padding->choices[0]));
    return same;
}

bool fc_own_takes_accuracy(const fc_algorithm *own, double accuracy)
{
    const fc_param_spec *spec = fc_method_param(own->own, fc_any_accuracy.name);
    return spec && accuracy > 0 && accuracy >= spec->min && accuracy <= spec->max;
}

fc_settings fc_own_settings(const fc_algorithm *own, fc_settings ours)
{
    const fc_settings settings = fc_same_physics(own, ours);
    const fc_param_spec *spec = fc_method_param(own->own, fc_any_accuracy.name);
    /* An exact sum is asked for all digits, which says nothing of what to ask of another method. */
    const double asked =
        ours.algorithm == own->family->exact_sum ? 0 : fc_setting(ours, &fc_any_accuracy);
    if (fc_own_takes_accuracy(own, asked))
        fc_set(settings, spec, asked);
    else if (spec)
        fc_set(settings, spec,
               spec->has_default ? spec->default_number
                                 : fmin(fmax(USUAL_ACCURACY, spec->min), spec->max));
    return settings;
}

const fc_algorithm *fc_own_in_family(const fc_registry *registry, const fc_family *family)
{
    const fc_algorithm *const *algorithm = registry->algorithms;
    while (*algorithm && !((*algorithm)->own && (*algorithm)->family == family))
        algorithm++;
    return *algorithm;
}
