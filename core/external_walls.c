#include "core/external_walls.h"

#include <math.h>
#include <strings.h>

#include "core/nested.h"
#include "core/status.h"

static const char *const SHAPES[] = {"plane", "sphere", "cylinder", NULL};

static const char *const KEYS[][6] = {
    [FC_WALL_PLANE] = {"shape", "origin", "normal"},
    [FC_WALL_SPHERE] = {"shape", "origin", "radius", "inside"},
    [FC_WALL_CYLINDER] = {"shape", "origin", "axis", "radius", "inside"},
};

/* In two dimensions z may be left out. */
static fc_status read_vector(const fc_param *map, const char *key, int dimensions, double vector[3],
                             fc_error *err)
{
    const fc_param *value = fc_nested_find(map, key);
    const bool planar = dimensions == 2 && value && fc_nested_length(value) == 2;
    return fc_nested_numbers(map, key, planar ? 2 : 3, vector, err);
}

static fc_status read_direction(const fc_param *map, const char *key, int dimensions,
                                double unit[3], fc_error *err)
{
    const fc_status status = read_vector(map, key, dimensions, unit, err);
    if (status)
        return status;
    const double length = hypot(hypot(unit[0], unit[1]), unit[2]);
    if (length == 0 || !isfinite(length))
        return fc_fail(err, FC_ERR_INPUT, "%s [%g, %g, %g] has %s length, and so no direction", key,
                       unit[0], unit[1], unit[2], length == 0 ? "zero" : "no finite");
    for (int a = 0; a < 3; a++)
        unit[a] /= length;
    return FC_OK;
}

static fc_status read_inside(const fc_param *map, bool *inside, fc_error *err)
{
    const fc_param *value = fc_nested_find(map, "inside");
    if (value && value->text) {
        *inside = strcasecmp(value->text, "true") == 0;
        if (*inside || strcasecmp(value->text, "false") == 0)
            return FC_OK;
        return fc_fail(err, FC_ERR_INPUT, "inside is '%.80s', which is not true or false",
                       value->text);
    }
    double truth = 1;
    const fc_status status = value ? fc_nested_numbers(map, "inside", 1, &truth, err) : FC_OK;
    if (!status && truth != 0 && truth != 1)
        return fc_fail(err, FC_ERR_INPUT, "inside %.15g is not true or false", truth);
    *inside = truth != 0;
    return status;
}

static fc_status read_round(const fc_param *map, int dimensions, fc_wall *wall, fc_error *err)
{
    fc_status status = fc_nested_numbers(map, "radius", 1, &wall->radius, err);
    if (!status && wall->radius < 0)
        return fc_fail(err, FC_ERR_INPUT, "radius %.15g is negative", wall->radius);
    if (!status && wall->shape == FC_WALL_CYLINDER)
        status = read_direction(map, "axis", dimensions, wall->direction, err);
    return status ? status : read_inside(map, &wall->inside, err);
}

static fc_status flatten(fc_wall *wall, fc_error *err)
{
    if (wall->shape == FC_WALL_PLANE && wall->direction[2] != 0)
        return fc_fail(err, FC_ERR_INPUT, "normal has a part along z" FC_NO_THIRD_DIMENSION);
    if (wall->shape == FC_WALL_CYLINDER && (wall->direction[0] != 0 || wall->direction[1] != 0))
        return fc_fail(err, FC_ERR_INPUT,
                       "an axis other than [0, 0, 1] pushes along z" FC_NO_THIRD_DIMENSION);
    if (wall->shape != FC_WALL_SPHERE)
        return FC_OK;
    if (wall->origin[2] != 0)
        return fc_fail(err, FC_ERR_INPUT, "origin has z = %.15g" FC_NO_THIRD_DIMENSION,
                       wall->origin[2]);
    wall->shape = FC_WALL_CYLINDER;
    wall->direction[2] = 1;
    return FC_OK;
}

fc_status fc_wall_read(const fc_param *map, int dimensions, fc_wall *wall, fc_error *err)
{
    static const char *const ANY_KEY[] = {"shape",  "origin", "normal", "axis",
                                          "radius", "inside", NULL};
    int shape = 0;
    fc_status status = fc_nested_check_keys(map, ANY_KEY, err);
    if (!status)
        status = fc_nested_choice(map, "shape", SHAPES, &shape, err);
    if (!status)
        status = fc_nested_check_keys(map, KEYS[shape], err);
    if (status)
        return status;

    *wall = (fc_wall){.shape = (fc_wall_shape)shape};
    if (shape == FC_WALL_PLANE || fc_nested_find(map, "origin"))
        status = read_vector(map, "origin", dimensions, wall->origin, err);
    if (!status && shape == FC_WALL_PLANE)
        status = read_direction(map, "normal", dimensions, wall->direction, err);
    else if (!status)
        status = read_round(map, dimensions, wall, err);
    return status || dimensions == 3 ? status : flatten(wall, err);
}
