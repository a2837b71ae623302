#include "core/nbody_params.h"

#include <stdlib.h>

#include "core/nested.h"
#include "core/params.h"
#include "core/status.h"

const fc_param_spec fc_param_softening =
    FC_SPEC("softening", "softening length: at r = 0 the potential is -G m / this",
            FC_REAL_IN(0, 1e30), FC_DEFAULT(0), .dimension = FC_LENGTH);
const fc_param_spec fc_param_softening_kernel = FC_SPEC(
    "softening_kernel", "Plummer's, or Gadget's spline, which ends at 2.8 softening lengths",
    FC_ONE_OF("plummer", "spline"));
const fc_param_spec fc_param_softening_by_type =
    FC_SPEC("softening_by_type", "a map such as {A: 0.5} of the types with a length of their own",
            .type = FC_PARAM_NESTED, .by_type = 1, .dimension = FC_LENGTH);

static fc_status read_length(const fc_setup *setup, const fc_param *map, const fc_param *item,
                             double *by_type, fc_error *err)
{
    if (fc_nested_find(map, item->name) != item)
        return fc_fail(err, FC_ERR_INPUT, "type '%.80s' is given twice", item->name);
    int type = 0;
    fc_status status = fc_setup_type(setup, item->name, &type, err);
    if (status)
        return status;
    const fc_param length = fc_nested_plain(item, FC_PARAM_REAL);
    if ((status = fc_param_check(&fc_param_softening, &length, err)))
        return fc_fail_in(err, status, "type %.80s", item->name);
    by_type[type] = length.number[0];
    return FC_OK;
}

static fc_status read_lengths(const fc_setup *setup, const fc_param *map, fc_nbody_params *params,
                              fc_error *err)
{
    if (!fc_nested_is_map(map))
        return fc_fail(err, FC_ERR_INPUT, "expected %s", fc_param_softening_by_type.about);
    if (map->item_count == 0)
        return FC_OK;
    params->type_count = setup->type_count > 0 ? setup->type_count : 1;
    if (!(params->by_type = calloc((size_t)params->type_count, sizeof *params->by_type)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %d types", params->type_count);
    for (int type = 0; type < params->type_count; type++)
        params->by_type[type] = params->softening;
    fc_status status = FC_OK;
    for (size_t i = 0; i < map->item_count && !status; i++)
        status = read_length(setup, map, &map->items[i], params->by_type, err);
    return status;
}

fc_status fc_nbody_params_read(const fc_setup *setup, fc_nbody_params *params, fc_error *err)
{
    const fc_params *given = setup->params;
    *params = (fc_nbody_params){
        .softening = fc_params_number(given, "softening", 0),
        .gravity = fc_params_number(given, "G", 1),
        .kernel = (fc_softening_kernel)fc_params_choice(given, &fc_param_softening_kernel)};
    const fc_param *map = fc_params_find(given, fc_param_softening_by_type.name);
    const fc_status status = map ? read_lengths(setup, map, params, err) : FC_OK;
    return status ? fc_fail_in(err, status, "%s", map->name) : FC_OK;
}

void fc_nbody_params_free(fc_nbody_params *params)
{
    free(params->by_type);
    *params = (fc_nbody_params){0};
}

fc_status fc_nbody_check_has_types(int type_count, const fc_input *in, fc_error *err)
{
    if (type_count > 1 && in->count > 0 && !in->types)
        return fc_fail(err, FC_ERR_INPUT, "softening_by_type needs the particles' types");
    return FC_OK;
}
