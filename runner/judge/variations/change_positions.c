/* Changes of where the particles are, of their order and of their number. */

#include "core/box.h"
#include "core/vec3.h"
#include "runner/judge/variations/variant.h"

/* How many of the cell's vectors a particle may be shifted by. */
static int periodic_axes(const fc_variant *v)
{
    const int *periodic = v->system.box.periodic;
    if (!periodic[0])
        return 0;
    return periodic[2] && !fc_is_padded(v->method) ? 3 : 2;
}

/* Along a slab's or a plane's normal nothing moves, or a particle could leave the cell. */
static void move_one(fc_variant *v, size_t i, double share)
{
    const fc_box *box = &v->system.box;
    const double reach = share * v->length / cbrt((double)v->system.count);
    double *position = v->system.positions[i];
    for (int a = 0; a < periodic_axes(v); a++)
        fc_add_scaled(position, fc_roll(&v->dice, -reach, reach) / fc_norm(box->cell[a]),
                      box->cell[a], position);
    for (int a = 0; a < 3 && !box->periodic[0]; a++)
        position[a] += fc_roll(&v->dice, -reach, reach);
}

bool fc_move_all(fc_variant *v, double share)
{
    for (size_t i = 0; i < v->system.count; i++)
        move_one(v, i, v->is_float ? fmax(share, 1e-3) : share);
    return v->system.count > 0;
}

bool fc_move_middle(fc_variant *v, double share)
{
    if (v->system.count < 4)
        return false;
    move_one(v, v->system.count / 2 - 1, share);
    return true;
}

/* Lifts the particles off the plane, onto which a two-dimensional method must project them. */
static bool lift_off_plane(fc_variant *v, double share)
{
    for (size_t i = 0; i < v->system.count; i++)
        fc_add_scaled(v->system.positions[i], fc_roll(&v->dice, -share, share),
                      v->system.box.cell[2], v->system.positions[i]);
    return periodic_axes(v) == 2 && !fc_is_padded(v->method);
}

bool fc_unwrap(fc_variant *v, double cells)
{
    cells = v->is_float ? fmin(cells, 8) : cells;
    for (size_t i = 0; i < v->system.count; i++)
        for (int a = 0; a < periodic_axes(v); a++)
            fc_add_scaled(v->system.positions[i], rint(fc_roll(&v->dice, -cells, cells)),
                          v->system.box.cell[a], v->system.positions[i]);
    v->lost_digits = 1 + cells;
    v->rescales = true; /* a field's energy and virial grow with the distance */
    return periodic_axes(v) > 0;
}

/* Every third particle has one coordinate on a face, or a rounding error away from it. It is moved
 * first, or two particles of one row of a lattice would end a rounding error apart. */
static bool put_on_faces(fc_variant *v, double unused)
{
    (void)unused;
    static const double FACES[] = {0, 1, -1e-20, 1 - 0x1p-53, -1, 0.5};
    const size_t axes = (size_t)periodic_axes(v);
    if (axes == 0 || fc_force_jumps(v->method))
        return false;
    const fc_lattice lattice = fc_lattice_of(&v->system.box);
    for (size_t i = 0; i < v->system.count; i += 3) {
        double fraction[3], offset[3];
        move_one(v, i, 0.3);
        fc_lattice_fraction(&lattice, v->system.positions[i], fraction);
        fraction[i / 3 % axes] = FACES[fc_roll_index(&v->dice, sizeof FACES / sizeof *FACES)];
        fc_combine(fraction, lattice.cell, offset);
        fc_add_scaled(lattice.origin, 1, offset, v->system.positions[i]);
    }
    return true;
}

/* In open space, puts particles at the centre of an expansion, on its axes and in its planes. */
static bool put_on_axes(fc_variant *v, double unused)
{
    (void)unused;
    enum { COMBINATIONS = 7 };
    double center[3];
    fc_settings_center(v->method, center);
    for (size_t i = 0; i < COMBINATIONS && i < v->system.count; i++)
        for (int a = 0; a < 3; a++)
            if ((COMBINATIONS - i) >> a & 1)
                v->system.positions[i][a] = center[a];
    return !v->system.box.periodic[0];
}

/* Takes particle i to this share of its distance from the first. */
static void draw_in(fc_system *system, size_t i, double share)
{
    double apart[3];
    fc_add_scaled(system->positions[i], -1, system->positions[0], apart);
    fc_add_scaled(system->positions[0], share, apart, system->positions[i]);
}

/* A distance is the difference of two coordinates, and loses digits as it shrinks. */
bool fc_crowd(fc_variant *v, double share)
{
    for (size_t i = 1; i < v->system.count; i++)
        draw_in(&v->system, i, share);
    v->lost_digits = 1 / share;
    return v->system.count > 1;
}

static bool place_last(fc_variant *v, double share)
{
    if (v->system.count < 2)
        return false;
    if (v->is_float && share > 0)
        share = sqrt(share);
    draw_in(&v->system, v->system.count - 1, share);
    v->lost_digits = share > 0 && share < 0.01 ? 0.01 / share : 1;
    return share < 1 || !v->system.box.periodic[0];
}

static bool keep_some(fc_variant *v, size_t count)
{
    fc_auto_free int32_t *order = fc_roll_order(&v->dice, v->system.count);
    if (!order)
        return false;
    fc_auto_system all = v->system;
    return fc_system_select(&all, order, count, &v->system, NULL) == FC_OK;
}

bool fc_reorder(fc_variant *v, double unused)
{
    (void)unused;
    return v->system.count > 1 && keep_some(v, v->system.count);
}

static bool keep_few(fc_variant *v, double count)
{
    return (double)v->system.count > count && keep_some(v, (size_t)count);
}

/* Kernels work in warps, tiles and blocks of a power of two, and treat the last one apart. */
static bool keep_blocks(fc_variant *v, double rest)
{
    if (v->system.count < 34)
        return false;
    const int largest = ilogb((double)v->system.count - 2);
    const int exponent =
        fc_roll_odds(&v->dice, 0.5) ? largest : 5 + fc_roll_index(&v->dice, largest - 4);
    return keep_some(v, (size_t)(ldexp(1, exponent) + rest));
}

const fc_change fc_position_changes[] = {
    {"the particles moved", fc_move_all, 0.3},
    {"the particles moved slightly", fc_move_all, 1e-6},
    {"one particle moved", fc_move_middle, 2},
    {"the particles in another order", fc_reorder, 0},
    {"particles off the plane", lift_off_plane, 2},
    {"positions outside the cell", fc_unwrap, 3},
    {"positions far outside the cell", fc_unwrap, 2000},
    {"particles on the cell's faces", put_on_faces, 0},
    {"particles on the axes", put_on_axes, 0},
    {"the particles crowded together", fc_crowd, 0.1},
    {"two particles very close", place_last, 1e-5},
    {"two particles in one place", place_last, 0},
    {"one particle far away", place_last, 1e7},
    {"one particle very far away", place_last, 1e11},
    {"no particles", keep_few, 0},
    {"one particle", keep_few, 1},
    {"two particles", keep_few, 2},
    {"seven particles", keep_few, 7},
    {"whole blocks of particles", keep_blocks, 0},
    {"one particle more than whole blocks", keep_blocks, 1},
    {"one particle less than whole blocks", keep_blocks, -1},
    {0},
};
