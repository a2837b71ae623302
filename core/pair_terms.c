#include "core/pair_terms.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/nested.h"
#include "core/params.h"
#include "core/status.h"

/* A cubic spline needs three points. */
enum { FEWEST_POINTS = 3 };

/* The self energy integrates over this many oscillations of a ball's transform, times a few. */
static const double MOST_RADIUS_OVER_SIGMA = 1e4;

#define COMMON_KEYS "types", "style", "amplitude", "ramp"

static const char *const ANY_KEYS[] = {COMMON_KEYS, "sigma", "radius", "charges", "k", "u", NULL};

static const char *const *const STYLE_KEYS[] = {
    [FC_STYLE_GAUSSIAN] = (const char *const[]){COMMON_KEYS, "sigma", NULL},
    [FC_STYLE_GAUSSIAN_ERF] = (const char *const[]){COMMON_KEYS, "sigma", "radius", NULL},
    [FC_STYLE_ERF] = (const char *const[]){COMMON_KEYS, "sigma", "radius", NULL},
    [FC_STYLE_CHARGES] = (const char *const[]){COMMON_KEYS, "sigma", "charges", NULL},
    [FC_STYLE_TABLE] = (const char *const[]){COMMON_KEYS, "k", "u", NULL},
};

/* From the end points at every step, so that nothing drifts and both ends are exact. */
static fc_status apply_ramp(const fc_param *ramp, double step, double *amplitude, fc_error *err)
{
    double to = 0, steps = 0;
    fc_status status = fc_nested_check_keys(ramp, (const char *const[]){"to", "steps", NULL}, err);
    if (!status)
        status = fc_nested_numbers(ramp, "to", 1, &to, err);
    if (!status)
        status = fc_nested_positive(ramp, "steps", &steps, err);
    if (!status && steps != floor(steps))
        status = fc_fail(err, FC_ERR_INPUT, "steps %.15g is not a whole number", steps);
    if (status)
        return fc_fail_in(err, status, "ramp");
    const double done = fmin(step / steps, 1);
    *amplitude = (1 - done) * *amplitude + done * to;
    return FC_OK;
}

static fc_status read_amplitude(const fc_setup *setup, const fc_param *entry, fc_style_term *term,
                                fc_error *err)
{
    fc_status status = FC_OK;
    term->amplitude = 1;
    if (term->style != FC_STYLE_TABLE || fc_nested_find(entry, "amplitude"))
        status = fc_nested_numbers(entry, "amplitude", 1, &term->amplitude, err);
    const fc_param *ramp = fc_nested_find(entry, "ramp");
    if (status || !ramp)
        return status;
    return apply_ramp(ramp, fc_params_number(setup->params, "step", 0), &term->amplitude, err);
}

/* The bounds keep the sixth power of a length, and its inverse, within a double. */
static fc_status read_length(const fc_param *entry, const char *key, double *length, fc_error *err)
{
    const fc_status status = fc_nested_positive(entry, key, length, err);
    if (!status && (*length < 1e-30 || *length > 1e30))
        return fc_fail(err, FC_ERR_INPUT, "%s %.15g is outside 1e-30..1e30", key, *length);
    return status;
}

static fc_status read_lengths(const fc_param *entry, fc_style_term *term, fc_error *err)
{
    fc_status status = read_length(entry, "sigma", &term->sigma, err);
    if (!status && (term->style == FC_STYLE_GAUSSIAN_ERF || term->style == FC_STYLE_ERF))
        status = read_length(entry, "radius", &term->radius, err);
    if (!status && term->radius > MOST_RADIUS_OVER_SIGMA * term->sigma)
        return fc_fail(err, FC_ERR_INPUT, "radius %.15g is more than %g times sigma %.15g",
                       term->radius, MOST_RADIUS_OVER_SIGMA, term->sigma);
    return status;
}

/* On failure too, the caller frees term->k. */
static fc_status read_table(const fc_param *entry, fc_style_term *term, fc_error *err)
{
    const fc_param *k = fc_nested_find(entry, "k");
    const size_t count = k ? fc_nested_length(k) : 0;
    term->k = calloc(2 * count + 1, sizeof *term->k);
    if (!term->k)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a table of %zu points", count);
    term->u = term->k + count;
    term->point_count = count;
    const fc_status status = fc_nested_numbers(entry, "k", count, term->k, err);
    if (status)
        return status;
    if (count < FEWEST_POINTS)
        return fc_fail(err, FC_ERR_INPUT, "a table needs %d points or more, but k has %zu",
                       FEWEST_POINTS, count);
    if (term->k[0] != 0)
        return fc_fail(err, FC_ERR_INPUT, "k starts at %.15g, but must start at 0", term->k[0]);
    for (size_t i = 1; i < count; i++)
        if (term->k[i] <= term->k[i - 1])
            return fc_fail(err, FC_ERR_INPUT, "k must rise, but %.15g follows %.15g", term->k[i],
                           term->k[i - 1]);
    return fc_nested_numbers(entry, "u", count, term->u, err);
}

/* A type whose name is a number, as in LAMMPS's files, may arrive as that number. */
static fc_status read_type(const fc_setup *setup, const fc_param *types, size_t i, int *type,
                           fc_error *err)
{
    const fc_param *item = types->item_count ? &types->items[i] : NULL;
    if (item && item->text)
        return fc_setup_type(setup, item->text, type, err);
    if (item && item->count != 1)
        return fc_fail(err, FC_ERR_INPUT, "types takes two names, such as [A, B]");
    char name[32];
    snprintf(name, sizeof name, "%.15g", item ? item->number[0] : types->number[i]);
    return fc_setup_type(setup, name, type, err);
}

static fc_status read_types(const fc_setup *setup, const fc_param *entry, int types[2],
                            fc_error *err)
{
    const fc_param *list = fc_nested_find(entry, "types");
    if (!list)
        return fc_fail(err, FC_ERR_INPUT, "types is missing");
    if (fc_nested_length(list) != 2 || (list->item_count && list->items[0].name))
        return fc_fail(err, FC_ERR_INPUT, "types takes two names, such as [A, B]");
    const fc_status status = read_type(setup, list, 0, &types[0], err);
    return status ? status : read_type(setup, list, 1, &types[1], err);
}

/* On success `params` owns the term's table. */
static fc_status append(fc_pair_params *params, fc_style_term term, fc_error *err)
{
    if (term.types[0] > term.types[1]) {
        const int larger = term.types[0];
        term.types[0] = term.types[1];
        term.types[1] = larger;
    }
    fc_style_term *terms = realloc(params->terms, ((size_t)params->term_count + 1) * sizeof term);
    if (!terms)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %d terms", params->term_count + 1);
    params->terms = terms;
    terms[params->term_count++] = term;
    return FC_OK;
}

static fc_status read_charges(const fc_setup *setup, const fc_param *map, int *types,
                              double *charges, fc_error *err)
{
    if (!map->item_count || !map->items[0].name)
        return fc_fail(err, FC_ERR_INPUT, "expected a charge for each type, such as {A: 1, B: -1}");
    for (size_t i = 0; i < map->item_count; i++) {
        const char *name = map->items[i].name ? map->items[i].name : "";
        int type = 0;
        fc_status status = fc_setup_type(setup, name, &type, err);
        if (!status && fc_nested_find(map, name) != &map->items[i])
            status = fc_fail(err, FC_ERR_INPUT, "%.80s is given twice", name);
        if (!status)
            status = fc_nested_numbers(map, name, 1, &charges[i], err);
        if (status)
            return status;
        types[i] = type;
    }
    return FC_OK;
}

/* One term for every pair of the charged types. */
static fc_status append_charged_pairs(const fc_setup *setup, const fc_param *map,
                                      fc_style_term term, fc_pair_params *params, fc_error *err)
{
    int types[FC_MAX_PAIR_TYPES] = {0};
    double charges[FC_MAX_PAIR_TYPES] = {0};
    fc_status status = read_charges(setup, map, types, charges, err);
    if (status)
        return fc_fail_in(err, status, "charges");
    const double bjerrum_length = term.amplitude;
    for (size_t i = 0; i < map->item_count; i++)
        for (size_t j = i; j < map->item_count && !status; j++) {
            term.types[0] = types[i];
            term.types[1] = types[j];
            term.amplitude = bjerrum_length * (charges[i] * charges[j]);
            status = append(params, term, err);
        }
    return status;
}

static fc_status read_style(const fc_param *entry, fc_pair_style *style, fc_error *err)
{
    int choice = 0;
    fc_status status = fc_nested_check_keys(entry, ANY_KEYS, err);
    if (!status)
        status = fc_nested_choice(entry, "style", fc_pair_styles, &choice, err);
    if (status)
        return status;
    *style = (fc_pair_style)choice;
    status = fc_nested_check_keys(entry, STYLE_KEYS[choice], err);
    if (status)
        return fc_fail_in(err, status, "style %s", fc_pair_styles[choice]);
    if (*style == FC_STYLE_CHARGES &&
        !fc_nested_find(entry, "types") == !fc_nested_find(entry, "charges"))
        return fc_fail(err, FC_ERR_INPUT,
                       "style charges takes either types or charges, such as {A: 1, B: -1}: a "
                       "charge belongs to a type, not to a particle");
    return FC_OK;
}

fc_status fc_pair_entry_read(const fc_setup *setup, const fc_param *entry, fc_pair_params *params,
                             fc_error *err)
{
    fc_style_term term = {0};
    fc_status status = read_style(entry, &term.style, err);
    if (!status)
        status = read_amplitude(setup, entry, &term, err);
    if (!status && term.style != FC_STYLE_TABLE)
        status = read_lengths(entry, &term, err);
    if (status)
        return status;
    const fc_param *charges = fc_nested_find(entry, "charges");
    if (charges)
        return append_charged_pairs(setup, charges, term, params, err);
    status = read_types(setup, entry, term.types, err);
    if (!status && term.style == FC_STYLE_TABLE)
        status = read_table(entry, &term, err);
    if (!status)
        status = append(params, term, err);
    if (status)
        free(term.k);
    return status;
}
