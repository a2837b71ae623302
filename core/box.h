/* The geometry of a cell. */
#pragma once

#include <stdbool.h>

#include "fieldcheck.h"

__BEGIN_DECLS

typedef struct fc_lattice {
    double origin[3];
    double cell[3][3];
    double dual[3][3]; /* dual[a] . cell[b] = delta_ab, so dual[a] . r is a fractional coordinate */
    double width[3];   /* distance between opposite faces */
    double volume;
} fc_lattice;

/* A periodic orthorhombic box at the origin. */
fc_box fc_box_orthorhombic(double x, double y, double z);

/* The unit vector along a x b. */
void fc_box_normal(const fc_box *box, double normal[3]);

/* A cell that is open along c may have no height. Its c then becomes the normal, as long as the
 * root of the area, so that the cell has a volume and a slab has something to pad. */
void fc_box_give_height(fc_box *box);

/* The box is finite and, if any axis is periodic, not flat. */
fc_status fc_box_check(const fc_box *box, fc_error *err);

bool fc_box_equal(const fc_box *a, const fc_box *b);

/* The cell vectors as given. */
fc_lattice fc_lattice_of(const fc_box *box);

/* The same lattice in its shortest basis (Minkowski), however sheared the given one is. */
fc_lattice fc_lattice_reduced(const fc_box *box);

/* The least distance between opposite faces. */
double fc_lattice_least_width(const fc_lattice *lattice);

/* Its length, which is the distance from a point to its own nearest image. */
double fc_lattice_shortest_vector(const fc_lattice *reduced);

/* Replaces a displacement by its shortest periodic image. Needs a reduced lattice. */
void fc_lattice_nearest_image(const fc_lattice *reduced, double d[3]);

/* Fractional coordinates, not wrapped. */
void fc_lattice_fraction(const fc_lattice *lattice, const double position[3], double fraction[3]);

__END_DECLS
