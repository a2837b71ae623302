/* The quantities that an entry of a case's `figures` names. */
#include <fnmatch.h>

#include "core/names.h"
#include "core/params.h"
#include "core/status.h"
#include "runner/results/figures/plot.h"

/* What a result has only under some commands, back ends, systems or sweeps. */
// clang-format off
static const char *const OCCASIONAL[] = {
    "system.*", "motion.*", "layout", "outputs", "threads", "rank", "frame", "wall_s", "device_bytes",
    "repeat_spread", "float_floor", "implementation_error.relative",
    "estimate.force_error", "estimate.kind", "profile.position", "profile.rms",
    "force_error.rms", "force_error.relative", "force_error.max", "force_error.sample",
    "force_error.interval*", "floor.relative", "tolerance",
    "time.median_s", "time.spread_s", "time.min_s", "time.plain_s", "time.graph_s", "time.cold_s",
    "time.setup_s", "time.upload_s", "time.download_s", "time.bytes", "time.bytes_per_s",
    "time.particles_per_s", "time.repeats", "time.launch", "time.stages",
    "ceiling.least_s", "ceiling.share", "ceiling.fft_s", "ceiling.fmas", "ceiling.fma_per_s",
    "ceiling.copy_bytes_per_s",
    NULL};
// clang-format on

json_t *fc_quantity_of(const fc_result *result, const char *key)
{
    json_t *found = json_object_get(result->point, key);
    if (!found)
        found = fc_get_path(result->method, key);
    return found ? found : fc_get_path(result->details, key);
}

static bool is_absent(fc_results results, const char *key)
{
    FC_EACH (result, results)
        if (fc_quantity_of(result, key))
            return false;
    return true;
}

static bool declares(const fc_method *method, const char *key)
{
    static const char STAGE[] = "time.stages.";
    if (strncmp(key, STAGE, strlen(STAGE)) == 0)
        return fc_names_find(method->stages, key + strlen(STAGE)) >= 0;
    return fc_method_param(method, key);
}

static bool matches_any(const char *const *patterns, const char *key)
{
    for (; patterns && *patterns; patterns++)
        if (fnmatch(*patterns, key, 0) == 0)
            return true;
    return false;
}

static bool is_unknown(const fc_registry *registry, fc_results results, const char *key)
{
    const fc_algorithm *algorithm = fc_algorithm_find(registry, fc_method_name_of(results.list));
    if (matches_any(OCCASIONAL, key) ||
        (algorithm && matches_any(algorithm->family->quantities, key)))
        return false;
    for (const fc_method *const *method = registry->methods; *method; method++)
        if (strcmp((*method)->name, fc_method_name_of(results.list)) == 0 && declares(*method, key))
            return false;
    return is_absent(results, key);
}

static bool is_text(fc_results results, const char *key)
{
    FC_EACH (result, results)
        if (!json_is_string(fc_quantity_of(result, key)))
            return false;
    return true;
}

typedef enum flaw { UNKNOWN, TEXT, ABSENT } flaw;

/* Lists the figure's quantities that have the flaw, as "'a', 'b'"; NULL if none has. `series` and
 * `split` are examined only for unknown names. */
static char *list_quantities(const fc_registry *registry, const fc_curves_spec *spec,
                             fc_results results, flaw kind)
{
    const bool axes_only = kind != UNKNOWN;
    json_auto_t *keys = json_pack("[s]", spec->x);
    json_array_extend(keys, spec->y);
    json_array_extend(keys, axes_only ? NULL : spec->series);
    json_array_extend(keys, axes_only ? NULL : spec->split);
    char *list = NULL;
    for (size_t k = 0; k < json_array_size(keys); k++) {
        const char *key = json_string_value(json_array_get(keys, k));
        if (key && (kind == UNKNOWN ? is_unknown(registry, results, key)
                                    : (kind == TEXT ? is_text : is_absent)(results, key)))
            fc_append(&list, ", ", "'%.80s'", key);
    }
    return list;
}

fc_status fc_check_quantities(const fc_registry *registry, const fc_curves_spec *spec,
                              fc_results results, fc_error *err)
{
    fc_auto_text *unknown = list_quantities(registry, spec, results, UNKNOWN);
    fc_auto_text *texts = list_quantities(registry, spec, results, TEXT);
    if (unknown)
        return fc_fail(err, FC_ERR_INPUT,
                       "no swept key, parameter or field of a result is named %s", unknown);
    if (texts)
        return fc_fail(err, FC_ERR_INPUT, "an axis needs numbers, but there is text in %s", texts);
    return FC_OK;
}

char *fc_why_no_points(const fc_curves_spec *spec, fc_results results)
{
    fc_auto_text *absent = list_quantities(NULL, spec, results, ABSENT);
    if (absent)
        return fc_sprintf("this run did not give %s", absent);
    return fc_sprintf("no result has numbers for both axes%s",
                      strpbrk(spec->log, "xy") ? ", and positive ones for a log axis" : "");
}
