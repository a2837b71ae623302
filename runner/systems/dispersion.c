#include "runner/systems/dispersion.h"

#include "runner/systems/mixing.h"

/* `types` is NULL if all particles have the first of `by_type`. */
static fc_status assign(const fc_lennard_jones *by_type, const int32_t *types, fc_frame *frame,
                        fc_error *err)
{
    fc_system *system = &frame->system;
    if (frame->holds_dispersion)
        free(system->charges);
    else
        frame->electric_charges = system->charges;
    system->charges = calloc(system->count + 1, sizeof *system->charges);
    frame->lennard_jones = calloc(system->count + 1, sizeof *frame->lennard_jones);
    if (!system->charges || !frame->lennard_jones)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu particles' C", system->count);
    for (size_t i = 0; i < system->count; i++) {
        frame->lennard_jones[i] = by_type[types ? types[i] : 0];
        system->charges[i] = fc_dispersion_of(frame->lennard_jones[i]);
    }
    frame->charge_digits = (fc_digits){0};
    frame->holds_dispersion = true;
    return FC_OK;
}

static const json_t *given_for(const json_t *given, const char *type)
{
    const json_t *own = json_object_get(given, type);
    return own ? own : json_object_get(given, FC_ANY_TYPE);
}

/* Beside a value for any type, a misspelt name would pass unseen. */
static fc_status check_names(json_t *given, const fc_system *system, fc_error *err)
{
    const char *name = NULL;
    const json_t *unused = NULL;
    json_object_foreach (given, name, unused) {
        bool is_known = strcmp(name, FC_ANY_TYPE) == 0 || !json_object_get(given, FC_ANY_TYPE);
        for (int t = 0; t < system->type_count; t++)
            is_known |= strcmp(name, system->type_names[t]) == 0;
        if (!is_known)
            return fc_fail(err, FC_ERR_INPUT,
                           "lennard_jones names the type '%.80s', which no particle has", name);
    }
    return FC_OK;
}

/* `typed` has the same particles as the frame. */
static fc_status take_given(json_t *given, const fc_system *typed, fc_frame *frame, fc_error *err)
{
    fc_lennard_jones by_type[FC_MOST_TYPES];
    for (int t = 0; t < (typed->types ? typed->type_count : 1); t++) {
        const json_t *pair = given_for(given, typed->types ? typed->type_names[t] : FC_ANY_TYPE);
        if (!pair && !typed->types)
            return fc_fail(err, FC_ERR_INPUT,
                           "it has no types, which lennard_jones goes by: write them too, or give "
                           "all particles the same, as in --lennard-jones EPSILON:SIGMA");
        if (!pair)
            return fc_fail(err, FC_ERR_INPUT,
                           "lennard_jones has no epsilon and sigma for the type '%.80s'",
                           typed->type_names[t]);
        by_type[t] = (fc_lennard_jones){fc_along_axis(pair, 0), fc_along_axis(pair, 1)};
    }
    const fc_status status = check_names(given, typed, err);
    return status ? status : assign(by_type, typed->types, frame, err);
}

/* The first type that the coefficients lack; NULL if they have all. */
static const char *look_up(const fc_pair_coeffs *coeffs, const fc_system *typed,
                           fc_lennard_jones *by_type)
{
    for (int t = 0; t < typed->type_count; t++) {
        const fc_lennard_jones *own = fc_pair_coeffs_of(coeffs, typed->type_names[t]);
        if (!own)
            return typed->type_names[t];
        by_type[t] = *own;
    }
    return NULL;
}

/* A particle may have changed its type since the data file was written, so the frame's own types
 * count, unless it calls them otherwise, as by element. */
static fc_status take_pair_coeffs(const fc_system_spec *spec, const fc_frame *data, fc_frame *frame,
                                  fc_error *err)
{
    const fc_pair_coeffs *coeffs = &data->pair_coeffs;
    fc_lennard_jones by_type[FC_MOST_TYPES];
    const fc_system *typed = &frame->system;
    if (!typed->types || look_up(coeffs, typed, by_type))
        typed = &data->system;
    const char *missing = look_up(coeffs, typed, by_type);
    if (missing)
        return fc_fail(err, FC_ERR_INPUT, "the pair coefficients lack the type '%.80s'", missing);
    const fc_status status = fc_check_mixing(coeffs, typed, spec->states_mixing, err);
    return status ? status : assign(by_type, typed->types, frame, err);
}

static fc_status reject_missing(const fc_pair_coeffs *coeffs, fc_error *err)
{
    static const char ADVICE[] =
        "give each type's epsilon and sigma with --lennard-jones TYPE:EPSILON:SIGMA,... or name a "
        "column of C with --charges (in a case, lennard_jones or charges)";
    if (coeffs->is_present && !*coeffs->style)
        return fc_fail(err, FC_ERR_INPUT,
                       "the pair coefficients do not name their style, as 'Pair Coeffs # lj/cut' "
                       "does, so they may not be epsilon and sigma: add that comment, or %s",
                       ADVICE);
    if (coeffs->is_present)
        return fc_fail(err, FC_ERR_INPUT,
                       "the pair coefficients are of the style %s, not Lennard-Jones's 12-6: %s",
                       coeffs->style, ADVICE);
    return fc_fail(
        err, FC_ERR_INPUT,
        "power 6 needs each particle's C, which is not its electric charge, and there is "
        "no column 'dispersion' and no Pair Coeffs, here or in --topology: %s",
        ADVICE);
}

static fc_status check_signs(const fc_frame *frame, fc_error *err)
{
    for (size_t i = 0; i < frame->system.count; i++)
        if (frame->system.charges[i] < 0)
            return fc_fail(err, FC_ERR_INPUT,
                           "particle %s has a negative C, %g: with power 6 the charges are C = 2 "
                           "sqrt(epsilon) sigma^3",
                           fc_frame_id(frame, i).text, frame->system.charges[i]);
    return FC_OK;
}

fc_status fc_dispersion_of_file(const fc_system_spec *spec, const fc_frame *topology,
                                fc_frame *frame, fc_error *err)
{
    const fc_frame *data = frame->pair_coeffs.is_present ? frame : topology;
    if (spec->lennard_jones)
        return take_given(spec->lennard_jones,
                          frame->system.types ? &frame->system : &topology->system, frame, err);
    if (data->pair_coeffs.count > 0 && !spec->reading.charges)
        return take_pair_coeffs(spec, data, frame, err);
    frame->holds_dispersion |= spec->reading.charges != NULL;
    return frame->holds_dispersion ? check_signs(frame, err)
                                   : reject_missing(&data->pair_coeffs, err);
}

fc_status fc_dispersion_of_generated(const fc_system_spec *spec, fc_frame *frame, fc_error *err)
{
    fc_system *system = &frame->system;
    if (spec->lennard_jones)
        return take_given(spec->lennard_jones, system, frame, err);
    for (size_t i = 0; system->charges && i < system->count; i++)
        system->charges[i] = fabs(system->charges[i]);
    frame->holds_dispersion = true;
    return FC_OK;
}
