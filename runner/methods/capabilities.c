#include "runner/methods/capabilities.h"

#include "core/names.h"
#include "core/params.h"
#include "core/status.h"
#include "core/vec3.h"

/* A cutoff or a spacing that is on its limit stays within it after rounding. */
static const double SLACK = 1e-9;

/* ---- The declaration ---- */

static const fc_accepted *declared_for(const fc_method *method, const fc_param_spec *spec)
{
    const fc_accepted *const *values = fc_capabilities_of(method)->values;
    while (values && *values && strcmp((*values)->name, spec->name) != 0)
        values++;
    return values ? *values : NULL;
}

static bool has_range(const fc_accepted *values)
{
    return values->min != 0 || values->max != 0;
}

static bool is_number(const fc_param_spec *spec)
{
    return spec->type == FC_PARAM_REAL || spec->type == FC_PARAM_INTEGER;
}

/* The least accepted number that is not below this one, or else the largest. */
static double round_up(const fc_accepted *values, const fc_param_spec *spec, double number)
{
    if (spec->type == FC_PARAM_INTEGER)
        number = ceil(number);
    if (values && has_range(values))
        number = fmin(fmax(number, values->min), values->max);
    double above = INFINITY, largest = -(double)INFINITY;
    for (size_t i = 0; values && i < values->count; i++) {
        if (is_number(spec) && values->numbers[i] > spec->max)
            continue;
        largest = fmax(largest, values->numbers[i]);
        above = values->numbers[i] >= number ? fmin(above, values->numbers[i]) : above;
    }
    return values && values->count > 0 ? fmin(above, largest) : number;
}

static fc_status check_values(const fc_method *method, const fc_accepted *values, fc_error *err)
{
    if (values->size < sizeof *values || !values->name || (values->count > 0 && !values->numbers))
        return fc_fail(err, FC_ERR_INPUT, "each fc_accepted needs its size, name and numbers");
    const fc_param_spec *spec = fc_method_param(method, values->name);
    if (!spec || spec->type == FC_PARAM_NESTED)
        return fc_fail(err, FC_ERR_INPUT, "it declares values of '%.80s', which %s", values->name,
                       spec ? "is nested" : "it does not understand");
    const double least = round_up(values, spec, spec->min);
    if (!(values->min <= values->max) || (values->words && !values->words[0]) ||
        (is_number(spec) && !(least >= spec->min && least <= spec->max)))
        return fc_fail(err, FC_ERR_INPUT, "it accepts no value that %s can have", spec->name);
    for (const char *const *word = values->words; word && *word; word++)
        if (fc_names_find(spec->choices, *word) < 0)
            return fc_fail(err, FC_ERR_INPUT, "'%.80s' is no value of %s", *word, spec->name);
    return FC_OK;
}

fc_status fc_capabilities_check(const fc_method *method, fc_error *err)
{
    const fc_capabilities *limits = fc_capabilities_of(method);
    if (limits->size < sizeof *limits)
        return fc_fail(err, FC_ERR_INPUT, "its capabilities need size = sizeof(fc_capabilities)");
    if (!(limits->max_cutoff >= 0 && limits->max_cutoff <= 2))
        return fc_fail(
            err, FC_ERR_INPUT,
            "max_cutoff is %g, but is a share of the cell's width, up to 2; for a length, "
            "declare the values of the cutoff",
            limits->max_cutoff);
    if (limits->cells > FC_CELL_CUBIC ||
        (limits->max_particles > 0 && limits->max_particles < limits->min_particles))
        return fc_fail(err, FC_ERR_INPUT,
                       "its cells, min_particles or max_particles are out of range");
    fc_status status = FC_OK;
    for (const fc_accepted *const *values = limits->values; values && *values && !status; values++)
        status = check_values(method, *values, err);
    return status;
}

/* ---- One parameter's values ---- */

/* A parameter that is left out has its default. One without a default is still to be chosen, as is
 * a number that is given as a word. */
static bool takes_value(const fc_accepted *values, fc_settings settings, const fc_param_spec *spec)
{
    const json_t *value = fc_setting_json(settings, spec);
    if (spec->type == FC_PARAM_CHOICE)
        return !values->words ||
               fc_names_find(values->words, value ? json_string_value(value) : *spec->choices) >= 0;
    if (value ? json_is_string(value) : !spec->has_default && spec->type != FC_PARAM_BOOLEAN)
        return true;
    bool takes = true;
    for (int a = 0; a == 0 || a < (int)json_array_size(value); a++) {
        const double number = fc_setting_along(settings, spec, a);
        takes = takes && round_up(values, spec, number) == number;
    }
    return takes;
}

static fc_status refuse_value(const fc_method *method, const fc_accepted *values, fc_error *err)
{
    enum { MOST_LISTED = 5 };
    char text[160] = "";
    if (values->words)
        fc_names_join(values->words, text, sizeof text);
    else if (values->count == 0)
        snprintf(text, sizeof text, "from %.10g to %.10g", values->min, values->max);
    for (size_t i = 0, used = 0; i < values->count && i <= MOST_LISTED; i++)
        used += (size_t)(i < MOST_LISTED ? snprintf(text + used, sizeof text - used, "%s%g",
                                                    i ? ", " : "", values->numbers[i])
                                         : snprintf(text + used, sizeof text - used, ", ..."));
    return fc_takes_only(method, err, "`%s` %s", values->name, text);
}

/* ---- The limits that depend on the cell ---- */

double fc_longest_cutoff(const fc_method *method, fc_settings settings, const fc_box *box)
{
    const double share = fc_capabilities_of(method)->max_cutoff;
    if (share == 0 || !box || !box->periodic[0])
        return INFINITY;
    const fc_box summed = fc_summed_box(settings, box);
    const fc_lattice lattice = fc_lattice_of(&summed);
    return share * fc_lattice_least_width(&lattice);
}

typedef struct mesh_axes {
    int count;
    double length[3], nodes[3];
} mesh_axes;

static mesh_axes axes_of(fc_settings settings, const fc_param_spec *mesh, const fc_box *box)
{
    const fc_box summed = fc_summed_box(settings, box);
    mesh_axes axes = {box->periodic[2] || settings.algorithm->family->padding ? 3 : 2, {0}, {0}};
    for (int a = 0; a < axes.count; a++) {
        axes.length[a] = fc_norm(summed.cell[a]);
        axes.nodes[a] = fc_setting_along(settings, mesh, a);
    }
    return axes;
}

static mesh_axes with_spacing(const fc_method *method, const fc_param_spec *mesh, mesh_axes axes,
                              double spacing)
{
    for (int a = 0; a < axes.count; a++)
        axes.nodes[a] =
            round_up(declared_for(method, mesh), mesh, (1 - SLACK) * axes.length[a] / spacing);
    return axes;
}

/* If any spacing gives this mesh, its own coarsest does. */
static bool has_one_spacing(const fc_method *method, const fc_param_spec *mesh, mesh_axes axes)
{
    double coarsest = 0;
    for (int a = 0; a < axes.count; a++)
        coarsest = fmax(coarsest, axes.length[a] / axes.nodes[a]);
    const mesh_axes even = with_spacing(method, mesh, axes, coarsest);
    bool same = true;
    for (int a = 0; a < axes.count; a++)
        same = same && even.nodes[a] == axes.nodes[a];
    return same;
}

static bool needs_one_spacing(const fc_method *method, fc_settings settings,
                              const fc_param_spec *spec, const fc_box *box)
{
    return box && spec == settings.algorithm->family->mesh && fc_has_setting(settings, spec) &&
           fc_capabilities_of(method)->one_spacing;
}

/* ---- Whether settings are accepted ---- */

static bool must_keep_self_force(const fc_method *method, fc_settings settings,
                                 const fc_param_spec *spec)
{
    return spec == settings.algorithm->family->keep_self_force &&
           fc_capabilities_of(method)->keeps_self_force;
}

static fc_status check_limits(const fc_method *method, fc_settings settings,
                              const fc_param_spec *spec, const fc_box *box, fc_error *err)
{
    const fc_accepted *values = declared_for(method, spec);
    if (values && !takes_value(values, settings, spec))
        return refuse_value(method, values, err);
    if (spec == settings.algorithm->family->cutoff &&
        fc_setting(settings, spec) > fc_longest_cutoff(method, settings, box))
        return fc_takes_only(method, err, "`%s` up to %g of the cell's width", spec->name,
                             fc_capabilities_of(method)->max_cutoff);
    if (needs_one_spacing(method, settings, spec, box) &&
        !has_one_spacing(method, spec, axes_of(settings, spec, box)))
        return fc_takes_only(method, err, "a `%s` with one spacing", spec->name);
    if (must_keep_self_force(method, settings, spec) && fc_setting(settings, spec) == 0)
        return fc_takes_only(method, err, "`%s` true", spec->name);
    return FC_OK;
}

fc_status fc_within_capabilities(const fc_method *method, fc_settings settings, const fc_box *box,
                                 fc_error *err)
{
    fc_status status = FC_OK;
    for (const fc_param_spec *const *spec = fc_twin_of(settings)->params;
         method->capabilities && *spec && !status; spec++)
        status = check_limits(method, settings, *spec, box, err);
    return status;
}

static bool is_default(const fc_param_spec *spec, const json_t *value)
{
    if (spec->type == FC_PARAM_CHOICE)
        return strcmp(json_string_value(value), spec->choices[0]) == 0;
    bool same = spec->has_default || spec->type == FC_PARAM_BOOLEAN;
    for (size_t i = 0; i == 0 || i < json_array_size(value); i++)
        same = same && fc_along_axis(value, (int)i) == spec->default_number;
    return same;
}

/* `accuracy` and `for_gpu` reach any method through the parameters that they choose, and a method
 * that ignores the skin has the same results. */
static bool goes_unread(const fc_method *method, fc_settings settings, const fc_param_spec *spec)
{
    const fc_family *family = settings.algorithm->family;
    const json_t *value = fc_setting_json(settings, spec);
    return value && !fc_method_param(method, spec->name) && !is_default(spec, value) &&
           !fc_is_accuracy(spec) && spec != family->for_gpu && spec != family->skin &&
           !must_keep_self_force(method, settings, spec);
}

fc_status fc_plugin_reads(const fc_method *method, fc_settings settings, fc_error *err)
{
    const fc_param_spec *const *ours =
        fc_is_own(settings) ? settings.algorithm->family->physical : fc_twin_of(settings)->params;
    for (const fc_param_spec *const *spec = ours; *spec; spec++)
        if (goes_unread(method, settings, *spec))
            return fc_fail(err, FC_ERR_UNSUPPORTED, "%s's %s does not read `%s`", method->backend,
                           method->name, (*spec)->name);
    return FC_OK;
}

fc_status fc_plugin_accepts(const fc_method *method, fc_settings settings, const fc_box *box,
                            fc_error *err)
{
    const fc_status status = fc_plugin_reads(method, settings, err);
    return status ? status : fc_within_capabilities(method, settings, box, err);
}

/* ---- The nearest accepted settings ---- */

/* The mean spacing keeps about as many nodes as there were. */
static void fit_spacing(const fc_method *method, fc_settings settings, const fc_param_spec *mesh,
                        const fc_box *box)
{
    const mesh_axes axes = axes_of(settings, mesh, box);
    double mean = 1;
    for (int a = 0; a < axes.count; a++)
        mean *= pow(axes.length[a] / axes.nodes[a], 1.0 / axes.count);
    fc_set_axes(settings, mesh, with_spacing(method, mesh, axes, mean).nodes, axes.count);
}

static void fit_numbers(const fc_accepted *values, fc_settings settings, const fc_param_spec *spec,
                        double most)
{
    const int axes = (int)json_array_size(fc_setting_json(settings, spec));
    double numbers[3];
    for (int a = 0; a == 0 || a < axes; a++)
        numbers[a] = round_up(values, spec, fmin(fc_setting_along(settings, spec, a), most));
    if (axes > 0)
        fc_set_axes(settings, spec, numbers, axes);
    else
        fc_set(settings, spec, numbers[0]);
}

bool fc_fit_setting(const fc_method *method, fc_settings settings, const fc_param_spec *spec,
                    const fc_box *box)
{
    if (goes_unread(method, settings, spec))
        return fc_unset(settings, spec);
    if (check_limits(method, settings, spec, box, NULL) == FC_OK)
        return false;
    const fc_accepted *values = declared_for(method, spec);
    if (must_keep_self_force(method, settings, spec))
        fc_set(settings, spec, true);
    else if (spec->type == FC_PARAM_CHOICE)
        fc_set(settings, spec, fc_names_find(spec->choices, values->words[0]));
    else if (needs_one_spacing(method, settings, spec, box))
        fit_spacing(method, settings, spec, box);
    else if (spec == settings.algorithm->family->cutoff) /* a barostat needs a little room */
        fit_numbers(values, settings, spec,
                    fc_rounded(0.98 * fc_longest_cutoff(method, settings, box), 3));
    else
        fit_numbers(values, settings, spec, INFINITY);
    return true;
}
