/* How soft pair methods are judged. See docs/verdicts.md. */

#include "core/vec3.h"
#include "runner/families/pairs/pairs.h"
#include "runner/judge/trial.h"

/* The smallest sigma. A table counts as the Gaussian that has fallen to 1% at its last k. */
static double finest_length(fc_settings method)
{
    const json_t *pairs = fc_setting_json(method, &fc_param_pairs);
    double length = (double)INFINITY;
    for (size_t p = 0; p < json_array_size(pairs); p++) {
        const json_t *pair = json_array_get(pairs, p), *k = json_object_get(pair, "k");
        length = fmin(length, k ? 3 / json_number_value(json_array_get(k, json_array_size(k) - 1))
                                : fc_get_number(pair, "sigma"));
    }
    return length;
}

/* How far one particle's error may exceed the rms, if the rarest type has all of the error. */
static double contrast(const fc_system *system)
{
    double population[FC_MAX_PAIR_TYPES] = {0}, fewest = (double)system->count;
    for (size_t i = 0; i < system->count; i++)
        population[system->types[i]]++;
    for (int t = 0; t < system->type_count; t++)
        if (population[t] > 0)
            fewest = fmin(fewest, population[t]);
    return fewest > 0 ? sqrt((double)system->count / fewest) : 1;
}

/* A force is the slope of the mean field, and so carries the rounding of all of that field. */
static fc_natural_scales scales(const fc_system *system, fc_settings method, const fc_values *twin)
{
    const double gross = fabs(twin->terms[FC_PAIR_CONVOLUTION]) + fabs(twin->terms[FC_PAIR_SELF]);
    const double energy = fc_relative(gross, (double)system->count);
    return (fc_natural_scales){
        .force = energy / finest_length(method), .energy = energy, .contrast = contrast(system)};
}

static fc_status exact_sum(fc_cache *cache, const fc_question *question, fc_values *exact,
                           fc_error *err)
{
    fc_auto_settings direct = fc_settings_for(&fc_pair_direct_algorithm, question->method);
    return fc_oracle_add(cache, question, direct, 1, exact, err);
}

static fc_status examine(const fc_trial *trial, fc_result *result, fc_error *err)
{
    (void)err;
    const fc_settings method = trial->question.method;
    const json_t *mesh = fc_setting_json(method, &fc_param_mesh);
    const fc_box *box = &trial->system->box;
    double spacing = 0;
    for (int a = 0; mesh && a < (box->periodic[2] ? 3 : 2); a++)
        spacing = fmax(spacing, fc_norm(box->cell[a]) / fc_along_axis(mesh, a));
    if (mesh)
        fc_set_number(fc_result_details(result), "h_over_sigma", spacing / finest_length(method));
    return FC_OK;
}

/* A multiply-add for each node of a window: once to spread, and once for each component. */
static fc_work least_work(fc_settings method, const fc_system *system)
{
    const int dimensions = system->box.periodic[2] ? 3 : 2;
    const fc_mesh_shape mesh = fc_mesh_shape_of(method, dimensions, system->type_count);
    return (fc_work){.fmas = (double)system->count * pow(mesh.order, dimensions) * (1 + dimensions),
                     .mesh = mesh};
}

static const char *exemption(fc_property property, fc_settings method)
{
    if (property == FC_GRADIENT && method.algorithm == &fc_pair_mesh_algorithm)
        return "ik conserves momentum, not energy";
    if (property == FC_CHARGE_SCALING || property == FC_LENGTH_SCALING)
        return FC_NO_SUCH_PROPERTY;
    return fc_mesh_exemption(property, method);
}

const fc_judging fc_pair_judging = {
    .scales = scales,
    .exact = exact_sum,
    .exemption = exemption,
    .force_jumps = fc_mesh_force_jumps,
    .examine = examine,
    .work = least_work,
};
