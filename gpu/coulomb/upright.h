/* The basis of the lattice in which the cell list's columns stand. */
#pragma once

#include "core/box.h"

__BEGIN_DECLS

/* Edge a is the sum over b of times[a][b] times the box's edge b. The numbers are whole. */
typedef struct fc_basis {
    double times[3][3];
} fc_basis;

/* The box's `reduced` lattice with its longest vector as c, which leaves the fewest ranges to
 * split.
 *
 * In a cube, a hexagonal cell or a dodecahedron several bases tie, and a barostat's least step
 * would choose another, at the cost of a kept list. So *basis stays as long as it is nearly as
 * good, and is replaced otherwise. One of zeros is always replaced. */
fc_lattice fc_upright_lattice(const fc_box *box, const fc_lattice *reduced, fc_basis *basis);

__END_DECLS
