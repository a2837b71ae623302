#include "runner/case/case.h"

#include "core/names.h"
#include "core/solver.h"
#include "driver/values.h"
#include "formats/topology.h"

const char *const fc_property_names[] = {
    "lattice-shift",
    "mesh-shift",
    "shuffle",
    "axes",
    "mirror",
    "replication",
    "charge-scaling",
    "length-scaling",
    "momentum",
    "gradient",
    "strain",
    "repeat",
    "all",
    "estimate",
    "bad-type",
    "float-floor",
    "true-slab",
    "variations",
    NULL,
};

const char *const fc_output_names[] = {"forces", "energies", "potential",   "torques", "virials",
                                       "energy", "virial",   "pair_totals", NULL};

const char *const fc_case_file_keys[] = {
    "system.file", "system.topology",     "system.minus",
    "system.log",  "system.coefficients", "expect.coefficients",
    NULL};

unsigned fc_output_named(const char *name)
{
    static const unsigned totals[] = {FC_OUT_ENERGY, FC_OUT_VIRIAL, FC_OUT_PAIR_TOTALS};
    const int found = fc_names_find(fc_output_names, name);
    if (found < 0)
        return 0;
    return found < FC_COLUMNS ? fc_columns[found].bit : totals[found - FC_COLUMNS];
}

/* A bit for each of `names` that the list under `key` holds; `absent` if there is no list. */
static unsigned bits_of(const json_t *object, const char *key, const char *const *names,
                        unsigned absent)
{
    const json_t *list = json_object_get(object, key);
    unsigned bits = list ? 0 : absent;
    for (size_t i = 0; i < json_array_size(list); i++)
        bits |= 1U << fc_names_find(names, json_string_value(json_array_get(list, i)));
    return bits;
}

static fc_coefficient_file coefficients_of(const json_t *map)
{
    const int stated = fc_names_find(fc_convention_names, fc_get_text(map, "convention"));
    return (fc_coefficient_file){fc_find_text(map, "coefficients"),
                                 stated < 0 ? FC_CONVENTION_UNSTATED : (fc_convention)stated};
}

static fc_system_spec system_of(const json_t *system, fc_settings method)
{
    const json_t *box = json_object_get(system, "box"),
                 *copies = json_object_get(system, "replicate"),
                 *scales = json_object_get(system, "special_bonds");
    fc_system_spec spec = {
        .method = fc_twin_of(method),
        .units = fc_find_text(system, "units"),
        .is_generated = json_object_get(system, "generate"),
        .recipe = {.generator = (fc_generator)fc_get_choice(system, "generate", fc_generator_names),
                   .count = fc_get_count(system, "n"),
                   .seed = (unsigned long)fc_number_or(system, "seed", 1),
                   .types = (int)fc_number_or(system, "types", 1),
                   .dimensions = json_array_size(box) == 2 ? 2 : 3,
                   .min_distance = fc_number_or(system, "min_distance", 0),
                   .sorted = fc_get_flag(system, "sorted")},
        .file = fc_find_text(system, "file"),
        .topology = fc_find_text(system, "topology"),
        .minus = fc_find_text(system, "minus"),
        .log = fc_find_text(system, "log"),
        .tip4p = fc_find_text(system, "tip4p"),
        .reading = {.format = fc_find_text(system, "format"),
                    .atom_style = fc_find_text(system, "atom_style"),
                    .columns = fc_find_text(system, "columns"),
                    .forces = fc_find_text(system, "forces"),
                    .charges = fc_find_text(system, "charges"),
                    .dispersion = fc_takes_dispersion(method)},
        .lennard_jones = json_object_get(system, "lennard_jones"),
        .states_mixing = json_object_get(system, "mixing"),
        .repulsion_cutoff = fc_number_or(system, "repulsion", 0),
        .has_frame = json_object_get(system, "frame"),
        .frame = fc_get_count(system, "frame"),
        .has_bond_scales = scales,
        .links = bits_of(system, "exclude", fc_link_names, 0),
        .molecule_size = fc_get_count(system, "molecule_size"),
        .exclusions = json_object_get(system, "exclusions"),
        .is_replicated = copies,
        .coefficients = coefficients_of(system),
    };
    for (int a = 0; a < 3; a++) {
        spec.recipe.edges[a] = fc_along_axis(box, a);
        spec.bond_scales[a] = fc_along_axis(scales, a);
        spec.copies[a] = copies ? (int)fc_along_axis(copies, a) : 1;
    }
    return spec;
}

static fc_expect expect_of(json_t *map)
{
    fc_expect expect = {.reason = fc_find_text(map, "reason"),
                        .energy = fc_number_or(map, "energy", 0),
                        .tolerance = fc_number_or(map, "tolerance", 0),
                        .coefficients = coefficients_of(map),
                        .each_row = fc_get_flag(map, "each_row"),
                        .same_parameters = fc_get_flag(map, "same_parameters")};
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach (map, key, value) {
        expect.outputs |= fc_output_named(key);
        expect.in_file |= json_is_string(value) ? fc_output_named(key) : 0;
    }
    for (int i = 0; i < 9; i++)
        expect.virial[i] = fc_along_axis(json_object_get(map, "virial"), i);
    return expect;
}

fc_case fc_case_of(json_t *json, const fc_algorithm *algorithm, const fc_observer *observer)
{
    const json_t *limits = json_object_get(json, "limits"),
                 *outputs = json_object_get(json, "outputs");
    const json_t *motion = json_object_get(json, "motion");
    const fc_settings method = {algorithm, json_object_get(json, "method")};
    fc_case point = {
        .json = json,
        .observer = observer,
        .name = fc_get_text(json, "case"),
        .about = fc_find_text(json, "about"),
        .source = fc_get_text(json, "source"),
        .swept = json_object_get(json, "point"),
        .index = fc_get_count(json, "index"),
        .tags = json_object_get(json, "tags"),
        .adapt = json_object_get(json, "adapt"),
        .figures = json_object_get(json, "figures"),
        .system = system_of(json_object_get(json, "system"), method),
        .method = method,
        .step_count = json_array_size(json_object_get(json, "steps")),
        .requirement_count = json_array_size(json_object_get(json, "require")),
        .motion = {fc_number_or(motion, "drift", 0), fc_number_or(motion, "strain", 0)},
        .limits = {fc_find_text(limits, "reason"), fc_number_or(limits, "force_error", 0),
                   fc_number_or(limits, "relative_force_error", 0)},
        .expect = expect_of(json_object_get(json, "expect")),
        .properties = bits_of(json, "properties", fc_property_names, 0),
        .memories = bits_of(json, "backends", fc_backend_names, ~0U),
        .precisions = bits_of(json, "precisions", fc_precision_names, ~0U),
        .repeats = (int)fc_get_count(json, "repeats"),
        .threads = (int)fc_get_count(json, "threads"),
        .is_adapted = fc_get_flag(json, "adapted"),
        .is_baseline = fc_get_flag(json, "baseline"),
        .is_adversarial = fc_get_flag(json, "adversarial"),
        .may_refuse = fc_get_flag(json, "may_refuse"),
        .has_hoomd_layout = fc_text_is(json, "layout", "hoomd"),
        .skip = fc_find_text(json, "skip"),
        .invalid = fc_find_text(json, "invalid"),
        .overrides = json_object_get(json, "overrides"),
        .unknown_overrides = json_object_get(json, "unknown_overrides"),
    };
    if (point.properties >> FC_ALL_PROPERTIES & 1)
        point.properties =
            (point.properties ^ 1U << FC_ALL_PROPERTIES) | ((1U << FC_ALL_PROPERTIES) - 1);
    for (size_t i = 0; i < json_array_size(outputs); i++)
        point.outputs |= fc_output_named(json_string_value(json_array_get(outputs, i)));
    return point;
}

fc_step fc_case_step(const fc_case *point, size_t index)
{
    static const char *const KINDS[] = {"move", "resize", "count", "set", NULL};
    void *only = json_object_iter(json_array_get(json_object_get(point->json, "steps"), index));
    json_t *value = json_object_iter_value(only);
    return (fc_step){(fc_step_kind)fc_names_find(KINDS, json_object_iter_key(only)),
                     {fc_along_axis(value, 0), fc_along_axis(value, 1), fc_along_axis(value, 2)},
                     json_is_object(value) ? value : NULL};
}

fc_requirement fc_case_requirement(const fc_case *point, size_t index)
{
    const json_t *wanted = json_array_get(json_object_get(point->json, "require"), index);
    return (fc_requirement){fc_get_text(wanted, "quantity"), fc_get_text(wanted, "reason"),
                            fc_get_number(wanted, "value"), fc_get_number(wanted, "tolerance")};
}

bool fc_case_without_overrides(const fc_case *point, fc_case *plain)
{
    json_t *json = json_object_get(point->json, "without_overrides");
    *plain = fc_case_of(json, point->method.algorithm, point->observer);
    return json;
}

void fc_case_mark_invalid(fc_case *point, const char *reason)
{
    fc_set_text(point->json, "invalid", reason);
    point->invalid = fc_get_text(point->json, "invalid");
}

bool fc_case_allows(const fc_case *point, const fc_method *method, fc_precision precision)
{
    return (point->memories >> method->memory & 1) && (point->precisions >> precision & 1);
}

bool fc_case_draws(const fc_case *point, const char *prefix)
{
    for (size_t f = 0; f < json_array_size(point->figures); f++)
        if (strncmp(fc_get_text(json_array_get(point->figures, f), "x"), prefix, strlen(prefix)) ==
            0)
            return true;
    return false;
}

fc_status fc_suite_add(fc_suite *suite, fc_case point, fc_error *err)
{
    fc_case *longer = reallocarray(suite->points, suite->count + 1, sizeof point);
    if (!longer)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu points", suite->count + 1);
    json_incref(point.json);
    suite->points = longer;
    suite->points[suite->count++] = point;
    return FC_OK;
}

void fc_suite_free(fc_suite *suite)
{
    for (size_t p = 0; p < suite->count; p++)
        json_decref(suite->points[p].json);
    free(suite->points);
    *suite = (fc_suite){0};
}
