/* Changes of the cell: its place, shape, handedness and unit of length. */
#include "core/vec3.h"
#include "runner/judge/variations/variant.h"

/* Gravity must ignore the box, so a change of its shape tells nothing there. */
static bool has_cell(const fc_variant *v)
{
    return v->system.box.periodic[0];
}

static int cell_axes(const fc_variant *v)
{
    return v->system.box.periodic[2] ? 3 : 2;
}

static void multiply(const double map[3][3], double vector[3])
{
    const double before[3] = {vector[0], vector[1], vector[2]};
    for (int a = 0; a < 3; a++)
        vector[a] = fc_dot(map[a], before);
}

/* Applies a linear map to the cell, its origin and the positions. */
static bool deform(fc_variant *v, const double map[3][3])
{
    fc_system *system = &v->system;
    multiply(map, system->box.origin);
    for (int a = 0; a < 3; a++)
        multiply(map, system->box.cell[a]);
    for (size_t i = 0; i < system->count; i++)
        multiply(map, system->positions[i]);
    return has_cell(v);
}

#define IDENTITY {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}

bool fc_stretch_one_axis(fc_variant *v, double factor)
{
    double map[3][3] = IDENTITY;
    const int axis = fc_roll_index(&v->dice, cell_axes(v));
    map[axis][axis] = factor;
    return deform(v, (const double (*)[3])map);
}

/* A barostat's step, which a solver that compares boxes with a tolerance misses. */
static bool strain_slightly(fc_variant *v, double strain)
{
    return fc_stretch_one_axis(v, 1 + (v->is_float ? sqrt(strain) : strain));
}

static bool stretch_evenly(fc_variant *v, double f)
{
    return deform(v, (const double[3][3]){{f, 0, 0}, {0, f, 0}, {0, 0, f}});
}

static bool reshape(fc_variant *v, double f)
{
    return deform(v, (const double[3][3]){{f, 0, 0}, {0, 1 / f, 0}, {0, 0, 1}});
}

bool fc_tilt(fc_variant *v, double slope)
{
    double map[3][3] = IDENTITY;
    const int axes = cell_axes(v), row = fc_roll_index(&v->dice, axes);
    map[row][(row + 1 + fc_roll_index(&v->dice, axes - 1)) % axes] = slope;
    return deform(v, (const double (*)[3])map);
}

static bool tilt_all(fc_variant *v, double s)
{
    const double up = cell_axes(v) == 3 ? s : 0;
    return deform(v, (const double[3][3]){{1, s, -0.7 * up}, {0, 1, 0.4 * up}, {0, 0, 1}});
}

/* Adds a multiple of a to b, which gives the same lattice in a basis that is far from reduced. */
static bool shear_basis(fc_variant *v, double multiple)
{
    fc_box *box = &v->system.box;
    fc_add_scaled(box->cell[1], multiple, box->cell[0], box->cell[1]);
    return has_cell(v);
}

/* Gives the same lattice, with its first two vectors in the other order. */
static bool swap_vectors(fc_variant *v, double unused)
{
    (void)unused;
    const fc_box before = v->system.box;
    memcpy(v->system.box.cell[0], before.cell[1], sizeof before.cell[1]);
    memcpy(v->system.box.cell[1], before.cell[0], sizeof before.cell[0]);
    return has_cell(v);
}

/* Rotates the system about z and then about x. */
static bool rotate(fc_variant *v, double angle)
{
    const double c = cos(angle), s = sin(angle);
    return deform(v, (const double[3][3]){{c, -s, 0}, {c * s, c * c, -s}, {s * s, s * c, c}});
}

static void roll_shift(fc_variant *v, double lengths, double shift[3])
{
    for (int a = 0; a < 3; a++)
        shift[a] = (double)(float)((fc_roll_odds(&v->dice, 0.5) ? -1 : 1) * lengths * v->length *
                                   fc_roll(&v->dice, 0.5, 1));
}

static bool move_origin(fc_variant *v, double lengths)
{
    double shift[3];
    roll_shift(v, lengths, shift);
    fc_add_scaled(v->system.box.origin, 1, shift, v->system.box.origin);
    return has_cell(v);
}

/* A coordinate that lies that many times the system's size from zero has lost as many digits. */
static bool translate(fc_variant *v, double lengths)
{
    double shift[3];
    lengths = v->is_float ? fmin(lengths, 4) : lengths;
    roll_shift(v, lengths, shift);
    fc_add_scaled(v->system.box.origin, 1, shift, v->system.box.origin);
    for (size_t i = 0; i < v->system.count; i++)
        fc_add_scaled(v->system.positions[i], 1, shift, v->system.positions[i]);
    const fc_param_spec *center = fc_param_measuring(v->method, FC_POSITION);
    for (int a = 0; a < 3; a++)
        shift[a] += fc_setting_along(v->method, center, a);
    if (center)
        fc_set_axes(v->method, center, shift, 3);
    v->lost_digits = 1 + lengths;
    v->rescales = true; /* a virial may be taken about zero */
    return true;
}

/* Lengthens and tilts c, but leaves the particles. In two dimensions c plays no part at all. */
static bool lean_c(fc_variant *v, double share)
{
    fc_box *box = &v->system.box;
    fc_add_scaled(box->cell[2], share, box->cell[2], box->cell[2]);
    fc_add_scaled(box->cell[2], share, box->cell[0], box->cell[2]);
    return has_cell(v);
}

static bool toggle_periodic_c(fc_variant *v, double unused)
{
    (void)unused;
    v->system.box.periodic[2] = !v->system.box.periodic[2];
    return has_cell(v);
}

static bool add_cell(fc_variant *v, double lengths)
{
    const double side = lengths * v->length;
    const bool had_none = !has_cell(v);
    v->system.box =
        (fc_box){{side, -side, 0}, {{side, 0, 0}, {0, side, 0}, {0, 0, side}}, {1, 1, 1}};
    return had_none;
}

/* Takes another unit of length, such as metres for molecules or centimetres for galaxies. A float
 * has an eighth of a double's decades. */
static bool change_unit(fc_variant *v, double exponent)
{
    const double factor = ldexp(1, (int)exponent / (v->is_float ? 8 : 1));
    stretch_evenly(v, factor);
    fc_settings_scale_lengths(v->method, factor);
    v->rescales = true;
    return true;
}

const fc_change fc_cell_changes[] = {
    {"another origin", move_origin, 0.9},
    {"everything shifted", translate, 1},
    {"everything far from zero", translate, 1000},
    {"everything very far from zero", translate, 1e6},
    {"a left-handed cell", fc_stretch_one_axis, -1},
    {"a and b swapped", swap_vectors, 0},
    {"a rotated cell", rotate, 0.7},
    {"one tilt", fc_tilt, 0.3},
    {"a slight tilt", fc_tilt, -1e-4},
    {"three tilts", tilt_all, -0.3},
    {"a tilt of two whole cells", shear_basis, 2},
    {"a longer, leaning c", lean_c, 0.3},
    {"a longer cell", fc_stretch_one_axis, 1.3},
    {"a smaller cell", stretch_evenly, 0.7},
    {"another shape of the same volume", reshape, 1.25},
    {"a slight strain", strain_slightly, 1e-7},
    {"the other periodicity along c", toggle_periodic_c, 0},
    {"a periodic cell to ignore", add_cell, 0.5},
    {"tiny lengths", change_unit, -40},
    {"huge lengths", change_unit, 66},
    {0},
};
