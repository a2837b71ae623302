#include "core/box.h"

#include <string.h>

#include "core/status.h"
#include "core/vec3.h"

/* Below this ratio of volume to product of edges, fractional coordinates lose most digits. */
static const double FLATTEST = 1e-10;

/* A vector must shrink by more than rounding to count as shorter, or a tie would loop forever. */
static const double SHORTER = 1 - 1e-12;

fc_box fc_box_orthorhombic(double x, double y, double z)
{
    return (fc_box){.cell = {{x, 0, 0}, {0, y, 0}, {0, 0, z}}, .periodic = {1, 1, 1}};
}

static double area_of(const fc_box *box)
{
    double across[3];
    fc_cross(box->cell[0], box->cell[1], across);
    return fc_norm(across);
}

void fc_box_normal(const fc_box *box, double normal[3])
{
    const double area = area_of(box);
    fc_cross(box->cell[0], box->cell[1], normal);
    for (int i = 0; i < 3; i++)
        normal[i] /= area;
}

void fc_box_give_height(fc_box *box)
{
    const double side = sqrt(area_of(box));
    if (!box->periodic[0] || !box->periodic[1] || box->periodic[2] || !(side > 0))
        return;
    double normal[3];
    fc_box_normal(box, normal);
    if (fabs(fc_dot(normal, box->cell[2])) <= FLATTEST * side)
        for (int i = 0; i < 3; i++)
            box->cell[2][i] = side * normal[i];
}

fc_status fc_box_check(const fc_box *box, fc_error *err)
{
    double edges = 1;
    for (int a = 0; a < 3; a++) {
        const double *v = box->cell[a];
        if (!isfinite(box->origin[a]))
            return fc_fail(err, FC_ERR_INPUT, "the origin holds %g", box->origin[a]);
        if (!isfinite(fc_dot(v, v)))
            return fc_fail(err, FC_ERR_INPUT, "cell vector %c is (%g, %g, %g)", 'a' + a, v[0], v[1],
                           v[2]);
        edges *= fc_norm(v);
    }
    if (!box->periodic[0] && !box->periodic[1] && !box->periodic[2])
        return FC_OK;
    const double volume = fc_lattice_of(box).volume;
    if (!(volume > FLATTEST * edges))
        return fc_fail(err, FC_ERR_INPUT, "the cell is flat: edges %g, %g and %g span volume %g",
                       fc_norm(box->cell[0]), fc_norm(box->cell[1]), fc_norm(box->cell[2]), volume);
    return FC_OK;
}

bool fc_box_equal(const fc_box *a, const fc_box *b)
{
    bool equal = true;
    for (int i = 0; i < 3; i++) {
        equal = equal && a->origin[i] == b->origin[i] && a->periodic[i] == b->periodic[i];
        for (int j = 0; j < 3; j++)
            equal = equal && a->cell[i][j] == b->cell[i][j];
    }
    return equal;
}

fc_lattice fc_lattice_of(const fc_box *box)
{
    fc_lattice lattice;
    memcpy(lattice.origin, box->origin, sizeof lattice.origin);
    memcpy(lattice.cell, box->cell, sizeof lattice.cell);
    for (int a = 0; a < 3; a++)
        fc_cross(box->cell[(a + 1) % 3], box->cell[(a + 2) % 3], lattice.dual[a]);
    const double determinant = fc_dot(box->cell[0], lattice.dual[0]);
    for (int a = 0; a < 3; a++) {
        for (int i = 0; i < 3; i++)
            lattice.dual[a][i] /= determinant;
        lattice.width[a] = 1 / fc_norm(lattice.dual[a]);
    }
    lattice.volume = fabs(determinant);
    return lattice;
}

/* v += i p + j q, if that shortens v. */
static bool shorten(double v[3], double i, const double p[3], double j, const double q[3])
{
    double candidate[3];
    fc_add_scaled(v, i, p, candidate);
    fc_add_scaled(candidate, j, q, candidate);
    if (!(fc_dot(candidate, candidate) < SHORTER * fc_dot(v, v)))
        return false;
    memcpy(v, candidate, sizeof candidate);
    return true;
}

fc_lattice fc_lattice_reduced(const fc_box *box)
{
    fc_box reduced = *box;
    for (bool changed = true; changed;) {
        changed = false;
        for (int a = 0; a < 3; a++) {
            double *v = reduced.cell[a];
            const double *p = reduced.cell[(a + 1) % 3], *q = reduced.cell[(a + 2) % 3];
            changed |= shorten(v, -rint(fc_dot(v, p) / fc_dot(p, p)), p, 0, q);
            changed |= shorten(v, 0, p, -rint(fc_dot(v, q) / fc_dot(q, q)), q);
            for (int signs = 0; signs < 4; signs++)
                changed |= shorten(v, signs & 1 ? 1 : -1, p, signs & 2 ? 1 : -1, q);
        }
    }
    return fc_lattice_of(&reduced);
}

void fc_lattice_nearest_image(const fc_lattice *reduced, double d[3])
{
    double cells[3], shift[3];
    for (int a = 0; a < 3; a++)
        cells[a] = rint(fc_dot(reduced->dual[a], d));
    fc_combine(cells, reduced->cell, shift);
    fc_add_scaled(d, -1, shift, d);

    /* In a reduced basis every face of the Voronoi cell belongs to one of the 26 neighbours. */
    for (bool changed = true; changed;) {
        changed = false;
        for (int a = -1; a <= 1; a++)
            for (int b = -1; b <= 1; b++)
                for (int c = -1; c <= 1; c++) {
                    fc_combine((const double[3]){a, b, c}, reduced->cell, shift);
                    changed |= shorten(d, 1, shift, 0, shift);
                }
    }
}

double fc_lattice_least_width(const fc_lattice *lattice)
{
    return fmin(lattice->width[0], fmin(lattice->width[1], lattice->width[2]));
}

double fc_lattice_shortest_vector(const fc_lattice *reduced)
{
    return fmin(fc_norm(reduced->cell[0]),
                fmin(fc_norm(reduced->cell[1]), fc_norm(reduced->cell[2])));
}

void fc_lattice_fraction(const fc_lattice *lattice, const double position[3], double fraction[3])
{
    double relative[3];
    fc_add_scaled(position, -1, lattice->origin, relative);
    for (int a = 0; a < 3; a++)
        fraction[a] = fc_dot(lattice->dual[a], relative);
}
