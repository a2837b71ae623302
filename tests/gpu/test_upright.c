/* The basis of the cell list's columns. It needs no GPU. */
#include "core/vec3.h"
#include "gpu/coulomb/upright.h"
#include "tests/support/expect.h"
#include "tests/support/systems.h"

static fc_lattice upright(const fc_box *box, fc_basis *basis)
{
    const fc_lattice reduced = fc_lattice_reduced(box);
    return fc_upright_lattice(box, &reduced, basis);
}

static bool same_basis(const fc_basis *a, const fc_basis *b)
{
    bool same = true;
    for (int n = 0; n < 9; n++)
        same = same && a->times[n / 3][n % 3] == b->times[n / 3][n % 3];
    return same;
}

/* A cube, a hexagonal prism, and GROMACS's dodecahedra and truncated octahedron. */
Test(upright, a_barostat_does_not_change_the_basis_where_several_tie)
{
    const fc_box boxes[] = {
        {.cell = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
        {.cell = {{1, 0, 0}, {0.5, sqrt(3) / 2, 0}, {0, 0, 0.8}}},
        {.cell = {{1, 0, 0}, {0, 1, 0}, {0.5, 0.5, M_SQRT1_2}}},
        {.cell = {{1, 0, 0}, {0.5, sqrt(3) / 2, 0}, {0.5, sqrt(3) / 6, sqrt(6) / 3}}},
        {.cell = {{1, 0, 0}, {1.0 / 3, sqrt(8) / 3, 0}, {-1.0 / 3, sqrt(2) / 3, sqrt(6) / 3}}}};
    uint64_t seed = 1;
    for (size_t b = 0; b < sizeof boxes / sizeof *boxes; b++) {
        fc_basis basis = {0};
        upright(&boxes[b], &basis);
        const fc_basis first = basis;
        for (int step = 0; step < 100; step++) {
            fc_box box = boxes[b];
            for (int axis = 0; axis < 3; axis++) {
                const double stretch = 0.99 + 0.02 * test_random(&seed);
                for (int a = 0; a < 3; a++)
                    box.cell[a][axis] *= stretch;
            }
            const fc_lattice lattice = upright(&box, &basis);
            cr_assert(same_basis(&basis, &first), "box %zu, step %d", b, step);
            expect_near(lattice.volume, fc_lattice_of(&box).volume, 1e-14, "the volume");
        }
    }
}

Test(upright, a_basis_that_has_become_poor_is_replaced)
{
    fc_basis basis = {0};
    fc_box box = fc_box_orthorhombic(3, 4, 5);
    upright(&box, &basis);
    box.cell[1][0] = 3;
    cr_expect_eq(fc_norm(upright(&box, &basis).cell[1]), 4, "after a shear");
    box.cell[0][0] = 9;
    box.cell[1][0] = 9;
    cr_expect_eq(fc_norm(upright(&box, &basis).cell[2]), 9, "after a stretch");
}
