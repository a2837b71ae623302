/* Cells and particles for random cases. */
#include "core/box.h"
#include "core/vec3.h"
#include "driver/limits.h"
#include "runner/random/draw.h"

/* Draws a cell about 8 across: even, thin or long, and perhaps sheared past the reduced cell. */
static fc_box draw_box(fc_dice *dice, int dimensions)
{
    fc_box box = fc_box_orthorhombic(1, 1, 1);
    for (int a = 0; a < dimensions; a++) {
        box.cell[a][a] = fc_roll(dice, 6, 10);
        box.origin[a] = fc_roll_odds(dice, 0.4) ? fc_roll(dice, -20, 20) : 0;
    }
    const int odd = fc_roll_index(dice, dimensions);
    if (fc_roll_odds(dice, 0.4))
        box.cell[odd][odd] *= fc_roll_odds(dice, 0.5) ? 0.2 : 4;
    const double shear = fc_roll_odds(dice, 0.5) ? fc_roll_size(dice, 0.1, 1.5) : 0;
    for (int a = 1; a < dimensions; a++)
        for (int b = 0; b < a; b++)
            box.cell[a][b] = shear * fc_roll(dice, -1, 1) * fmin(box.cell[a][a], box.cell[b][b]);
    box.periodic[2] = dimensions == 3;
    return box;
}

/* A drawn cell is upright. */
static void fit_cell(fc_cell_shape shape, fc_box *box)
{
    const int axes = box->periodic[0] + box->periodic[1] + box->periodic[2];
    double side = 1;
    for (int a = 0; a < axes; a++) {
        side *= pow(box->cell[a][a], 1.0 / axes);
        for (int b = a - 1; b >= 0 && shape >= FC_CELL_REDUCED; b--) {
            fc_add_scaled(box->cell[a], -rint(box->cell[a][b] / box->cell[b][b]), box->cell[b],
                          box->cell[a]);
            box->cell[a][b] = shape == FC_CELL_REDUCED ? box->cell[a][b] : 0;
        }
    }
    for (int a = 0; a < axes && shape == FC_CELL_CUBIC; a++)
        box->cell[a][a] = side;
}

void fc_draw_cell(fc_drawn *drawn, int dimensions)
{
    drawn->system.box = draw_box(&drawn->dice, dimensions);
    if (drawn->plugin)
        fit_cell(fc_capabilities_of(drawn->plugin)->cells, &drawn->system.box);
}

size_t fc_draw_count(fc_dice *dice)
{
    static const size_t AWKWARD[] = {0, 1, 2, 3, 31, 33, 127, 129, 257};
    return fc_roll_odds(dice, 0.3) ? AWKWARD[fc_roll_index(dice, sizeof AWKWARD / sizeof *AWKWARD)]
                                   : (size_t)fc_roll_size(dice, 4, 400);
}

typedef enum habit { EVEN, CLUSTERED, ON_NODES, ON_FACES, OUTSIDE, HABITS } habit;

static double draw_fraction(fc_dice *dice, habit kind, double center, int nodes)
{
    static const double FACES[] = {0, 1, -1e-20, 1 - 0x1p-53};
    if (kind == CLUSTERED)
        return center + fc_roll(dice, -0.08, 0.08);
    if (kind == ON_NODES && fc_roll_odds(dice, 0.7))
        return fc_roll_index(dice, 2 * nodes) / (2.0 * nodes);
    if (kind == ON_FACES && fc_roll_odds(dice, 0.3))
        return FACES[fc_roll_index(dice, 4)];
    return fc_roll(dice, 0, 1) + (kind == OUTSIDE ? fc_roll_index(dice, 7) - 3 : 0);
}

static void draw_position(fc_dice *dice, const fc_placement *placement, habit kind,
                          const double center[3], const fc_box *box, double position[3])
{
    double fraction[3] = {0}, offset[3];
    for (int a = 0; a < placement->dimensions; a++) {
        fraction[a] = draw_fraction(dice, kind, center[a], placement->mesh[a]);
        if (placement->off_edges)
            fraction[a] = (floor(2 * placement->mesh[a] * fraction[a]) + fc_roll(dice, 0.1, 0.9)) /
                          (2 * placement->mesh[a]);
        if (a == 2 && placement->in_slab)
            fraction[a] -= floor(fraction[a]);
    }
    fc_combine(fraction, box->cell, offset);
    fc_add_scaled(box->origin, 1, offset, position);
}

/* Particles keep this far apart: in float, much closer ones would count as coinciding. */
static const double CLOSEST = 0.02;

static bool has_room(const fc_system *system, const fc_lattice *reduced, size_t i)
{
    for (size_t j = 0; j < i; j++) {
        double d[3];
        fc_add_scaled(system->positions[i], -1, system->positions[j], d);
        fc_lattice_nearest_image(reduced, d);
        if (fc_norm(d) < CLOSEST)
            return false;
    }
    return true;
}

static double draw_charge(fc_dice *dice, int kind, size_t i)
{
    const double sign = i % 2 ? -1 : 1;
    if (kind == 0)
        return fc_roll(dice, -1, 1.5);
    if (kind == 1)
        return fc_roll_odds(dice, 0.5) ? 0 : sign;
    return kind == 2 && i == 0 ? 30 : sign;
}

fc_status fc_draw_in_box(fc_dice *dice, const fc_placement *placement, int types, fc_system *system,
                         fc_error *err)
{
    fc_status status = fc_system_alloc(
        system, (size_t)fmax(placement->needs_types ? types : 0, (double)fc_draw_count(dice)),
        FC_IN_CHARGES | FC_IN_TYPES, err);
    for (int32_t t = 0, same = 0; t < types && !status; t++)
        status = fc_system_type(system, (const char[]){(char)('A' + t), '\0'}, &same, err);
    const fc_lattice reduced = fc_lattice_reduced(&system->box);
    const habit kind = (habit)fc_roll_index(dice, HABITS);
    const int charges = fc_roll_index(dice, 6);
    double center[3];
    for (int a = 0; a < 3; a++)
        center[a] = fc_roll_odds(dice, 0.5) ? 0 : fc_roll(dice, 0, 1);
    for (size_t i = 0; i < system->count && !status; i++) {
        int attempts = 0;
        do
            draw_position(dice, placement, attempts++ < 10 ? kind : EVEN, center, &system->box,
                          system->positions[i]);
        while (!has_room(system, &reduced, i));
        system->charges[i] = draw_charge(dice, charges, i);
        system->types[i] = i < (size_t)types ? (int32_t)i : fc_roll_index(dice, types);
    }
    return status;
}
