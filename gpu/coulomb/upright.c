#include "gpu/coulomb/upright.h"

#include <math.h>
#include <string.h>

#include "core/vec3.h"

/* The ratio of lengths up to which a basis is nearly as good. */
static const double NEARLY = 1.1;

static fc_box best_box(const fc_box *box, const fc_lattice *reduced)
{
    int longest = 2;
    for (int a = 0; a < 2; a++)
        if (fc_norm(reduced->cell[a]) > fc_norm(reduced->cell[longest]))
            longest = a;
    fc_box upright = *box;
    for (int a = 0; a < 3; a++)
        memcpy(upright.cell[a], reduced->cell[(longest + 1 + a) % 3], sizeof upright.cell[a]);
    return upright;
}

static double edge_product(const fc_box *box)
{
    return fc_norm(box->cell[0]) * fc_norm(box->cell[1]) * fc_norm(box->cell[2]);
}

fc_lattice fc_upright_lattice(const fc_box *box, const fc_lattice *reduced, fc_basis *basis)
{
    const fc_box best = best_box(box, reduced);
    fc_box kept = *box;
    for (int a = 0; a < 3; a++)
        fc_combine(basis->times[a], box->cell, kept.cell[a]);
    if (edge_product(&kept) < NEARLY * edge_product(&best) &&
        NEARLY * fc_norm(kept.cell[2]) > fc_norm(best.cell[2]))
        return fc_lattice_of(&kept);

    const fc_lattice given = fc_lattice_of(box);
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            basis->times[a][b] = rint(fc_dot(given.dual[b], best.cell[a]));
    return fc_lattice_of(&best);
}
