#include "runner/families/mesh.h"

#include "core/coulomb_params.h"
#include "core/vec3.h"
#include "gpu/tuning.h"

fc_mesh_shape fc_mesh_shape_of(fc_settings method, int dimensions, int channels)
{
    if (!fc_has_setting(method, &fc_param_mesh))
        return (fc_mesh_shape){0};
    fc_mesh_shape shape = {.dimensions = dimensions,
                           .size = {1, 1, 1},
                           .order = (int)fc_setting(method, &fc_param_order),
                           .channels = channels,
                           .diff = fc_setting_is(method, &fc_param_diff, FC_DIFF_AD) ? FC_DIFF_AD
                                                                                     : FC_DIFF_IK};
    for (int a = 0; a < dimensions; a++)
        shape.size[a] = (int)fc_setting_along(method, &fc_param_mesh, a);
    return shape;
}

bool fc_mesh_force_jumps(fc_settings method)
{
    const double order = fc_setting(method, &fc_param_order);
    return fc_setting_is(method, &fc_param_window, FC_WINDOW_PROLATE) || order == 1 ||
           (order == 2 && fc_setting_is(method, &fc_param_diff, FC_DIFF_AD));
}

bool fc_mesh_is_unusual(fc_settings method)
{
    return fc_setting(method, &fc_param_order) > FC_USUAL_MAX_ORDER ||
           fc_setting_is(method, &fc_param_influence, FC_INFLUENCE_PLAIN);
}

/* Two correct codes may put a particle on the edge of a cell on different sides. */
const char *fc_mesh_exemption(fc_property property, fc_settings method)
{
    const bool moves = property == FC_LATTICE_SHIFT || property == FC_MESH_SHIFT ||
                       property == FC_AXES || property == FC_MIRROR || property == FC_REPLICATION ||
                       property == FC_GRADIENT;
    return moves && fc_mesh_force_jumps(method)
               ? "with this window the force jumps at the edges of cells"
               : NULL;
}

/* A side is often prime, and now and then smaller than any window. */
void fc_draw_mesh(fc_drawn *drawn, double spacing, int dimensions)
{
    static const int PRIMES[] = {3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 53, 67};
    fc_dice *dice = &drawn->dice;
    double sides[3];
    for (int a = 0; a < dimensions; a++) {
        const double nodes = fc_norm(drawn->system.box.cell[a]) / spacing;
        int side = (int)fmin(fmax(nodes * fc_roll(dice, 0.8, 1.25), 2), 64);
        if (fc_roll_odds(dice, 0.35))
            for (const int *prime = PRIMES, wanted = side; (side = *prime) < wanted;)
                prime++;
        sides[a] = fc_roll_odds(dice, 0.04) ? 2 + fc_roll_index(dice, 3) : side;
    }
    fc_set_axes(drawn->method, &fc_param_mesh, sides, dimensions);
}

void fc_place_on_mesh(fc_settings method, fc_placement *placement)
{
    if (!fc_has_setting(method, &fc_param_mesh))
        return;
    for (int a = 0; a < placement->dimensions; a++)
        placement->mesh[a] = (int)fc_setting_along(method, &fc_param_mesh, a);
    placement->off_edges = fc_mesh_force_jumps(method);
}

void fc_draw_mesh_engine(fc_drawn *drawn)
{
    fc_dice *dice = &drawn->dice;
    const double kernel = fc_roll(dice, 0, 1);
    if (kernel < 0.5) /* for so few particles, `auto` seldom takes the tiles */
        fc_set(drawn->method, &fc_param_kernel, kernel < 0.15 ? FC_KERNEL_ATOMIC : FC_KERNEL_TILED);
    if (fc_roll_odds(dice, 0.25))
        fc_set(drawn->method, &fc_param_transform, FC_TRANSFORM_CUFFT);
    if (fc_roll_odds(dice, 0.2))
        fc_set(drawn->method, &fc_param_deterministic, true);
    if (fc_roll_odds(dice, 0.2))
        fc_set(drawn->method, &fc_param_unsort, FC_UNSORT_ALWAYS);
    if (fc_roll_odds(dice, 0.2))
        fc_set(drawn->method, &fc_param_chunk, 1 + fc_roll_index(dice, 100));
}
