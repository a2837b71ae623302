#include "core/mesh_params.h"

#include <string.h>

#include "core/params.h"
#include "core/status.h"

const fc_param_spec fc_param_mesh = FC_SPEC("mesh", "nodes along each cell vector",
                                            FC_INTEGER_IN(1, FC_MAX_MESH_SIDE), .per_axis = 1);
const fc_param_spec fc_param_order =
    FC_SPEC("order", "nodes per axis in the window", FC_INTEGER_IN(1, FC_MAX_ORDER));
const fc_param_spec fc_param_diff =
    FC_SPEC("diff", "differentiate in Fourier space (ik) or through the window (ad)",
            FC_ONE_OF("ik", "ad"));
const fc_param_spec fc_param_window =
    FC_SPEC("window", "assigns a particle to the mesh", FC_ONE_OF("bspline", "prolate"));
const fc_param_spec fc_param_window_bandwidth =
    FC_SPEC("window_bandwidth", "c of the prolate window; about 2.5 times the order",
            FC_REAL_IN(1, FC_MAX_BANDWIDTH));

fc_status fc_params_axes(const fc_params *params, const char *name, int dimensions, int values[3],
                         fc_error *err)
{
    const fc_param *param = fc_params_find(params, name);
    /* fc_params_set3 gives a plane a third number, which must then be 1. */
    const bool flat = param && param->count == 3 && param->number[2] == 1;
    if (param && param->count != 1 && param->count != dimensions && !flat)
        return fc_fail(err, FC_ERR_INPUT, "%s has %d numbers, but needs 1 or %d", name,
                       param->count, dimensions);
    for (int a = 0; a < dimensions; a++)
        values[a] = param ? (int)param->number[param->count == 1 ? 0 : a] : 0;
    return FC_OK;
}

fc_status fc_mesh_shape_read(const fc_params *params, int dimensions, fc_mesh_shape *shape,
                             fc_error *err)
{
    *shape = (fc_mesh_shape){
        .dimensions = dimensions,
        .size = {1, 1, 1},
        .order = (int)fc_params_number(params, "order", 0),
        .channels = 1,
        .diff = (fc_diff)fc_params_choice(params, &fc_param_diff),
        .window = (fc_window_kind)fc_params_choice(params, &fc_param_window),
        .window_bandwidth = fc_params_number(params, "window_bandwidth", 0),
    };
    const fc_status status = fc_params_axes(params, "mesh", dimensions, shape->size, err);
    if (status)
        return status;
    if (fc_mesh_nodes(shape) > FC_MAX_MESH_NODES)
        return fc_fail(err, FC_ERR_INPUT, "mesh %dx%dx%d has %zu nodes, past the limit of %d",
                       shape->size[0], shape->size[1], shape->size[2], fc_mesh_nodes(shape),
                       FC_MAX_MESH_NODES);
    if (shape->diff == FC_DIFF_AD && shape->order == 1)
        return fc_fail(err, FC_ERR_INPUT, "diff ad needs order 2 or more: order 1 has no slope");
    if (shape->window != FC_WINDOW_PROLATE && shape->window_bandwidth > 0)
        return fc_fail(err, FC_ERR_INPUT, "window_bandwidth %g goes only with window prolate",
                       shape->window_bandwidth);
    return FC_OK;
}

bool fc_mesh_shape_equal(const fc_mesh_shape *a, const fc_mesh_shape *b)
{
    return a->dimensions == b->dimensions && memcmp(a->size, b->size, sizeof a->size) == 0 &&
           a->order == b->order && a->channels == b->channels && a->diff == b->diff &&
           a->window == b->window && a->window_bandwidth == b->window_bandwidth;
}
