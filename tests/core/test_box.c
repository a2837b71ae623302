#include "core/box.h"
#include "core/vec3.h"
#include "tests/support/expect.h"
#include "tests/support/systems.h"

/* A few roundings of numbers near 1, in cells whose condition number is below 100. */
static const double ROUNDING = 1e-13;

Test(box, fractions_invert_the_cell)
{
    fc_box box = test_triclinic_box();
    box.origin[1] = -3;
    const fc_lattice lattice = fc_lattice_of(&box);
    const double given[3] = {0.25, -1.5, 3};
    double position[3], fraction[3];
    fc_combine(given, box.cell, position);
    fc_add_scaled(position, 1, box.origin, position);
    fc_lattice_fraction(&lattice, position, fraction);
    for (int a = 0; a < 3; a++)
        expect_near(fraction[a], given[a], ROUNDING, "fraction");
}

Test(box, a_left_handed_cell_has_a_volume_and_widths)
{
    const fc_box box = {.cell = {{3, 0, 0}, {3, 4, 0}, {0, 0, -2}}, .periodic = {1, 1, 1}};
    assert_ok(fc_box_check(&box, &err));
    const fc_lattice lattice = fc_lattice_of(&box);
    expect_near(lattice.volume, 24, ROUNDING, "volume");
    expect_near(lattice.width[0], 12.0 / 5, ROUNDING, "width along a");
    expect_near(lattice.width[1], 4, ROUNDING, "width along b");
    expect_near(lattice.width[2], 2, ROUNDING, "width along c");
}

Test(box, reduction_undoes_any_shear)
{
    /* Whole multiples of (2, 0, 0), (0, 3, 0) and (0, 0, 5), with determinant 1. */
    const fc_box box = {.cell = {{2, 21, 0}, {200, 2103, 0}, {-26, 33, 5}}};
    const fc_lattice reduced = fc_lattice_reduced(&box);
    double sum = 0, product = 1;
    for (int a = 0; a < 3; a++) {
        sum += fc_norm(reduced.cell[a]);
        product *= fc_norm(reduced.cell[a]);
    }
    cr_expect(sum == 10 && product == 30 && reduced.volume == 30,
              "lengths sum to %g and multiply to %g; volume %g", sum, product, reduced.volume);
}

static double shortest_by_search(const fc_box *box, const double d[3])
{
    enum { REACH = 14 };
    double shortest = INFINITY;
    for (int a = -REACH; a <= REACH; a++)
        for (int b = -REACH; b <= REACH; b++)
            for (int c = -REACH; c <= REACH; c++) {
                double image[3];
                fc_combine((const double[3]){a, b, c}, box->cell, image);
                fc_add_scaled(image, 1, d, image);
                shortest = fmin(shortest, fc_norm(image));
            }
    return shortest;
}

Test(box, the_nearest_image_is_the_shortest_of_all)
{
    const fc_box boxes[] = {test_triclinic_box(),
                            test_sheared_box(),
                            {.cell = {{0, 6, 6}, {6, 0, 6}, {6, 6, 0}}},
                            {.cell = {{3, 0, 0}, {1.5, 20, 0}, {1.5, 10, 9}}}};
    uint64_t seed = 1;
    for (size_t b = 0; b < sizeof boxes / sizeof *boxes; b++) {
        const fc_lattice reduced = fc_lattice_reduced(&boxes[b]);
        for (int trial = 0; trial < 100; trial++) {
            double d[3];
            for (int a = 0; a < 3; a++)
                d[a] = 40 * test_random(&seed) - 20;
            const double shortest = shortest_by_search(&boxes[b], d);
            fc_lattice_nearest_image(&reduced, d);
            expect_near(fc_norm(d), shortest, 20 * ROUNDING, "distance");
        }
    }
}

Test(box, flat_and_non_finite_cells_are_refused)
{
    fc_box box = {.cell = {{1, 0, 0}, {0, 1, 0}, {1, 1, 1e-12}}, .periodic = {1, 1, 0}};
    expect_refusal(fc_box_check(&box, &err), FC_ERR_INPUT, "flat");
    box = fc_box_orthorhombic(1, 0, 1);
    expect_refusal(fc_box_check(&box, &err), FC_ERR_INPUT, "edges 1, 0 and 1");
    box = fc_box_orthorhombic(1, NAN, 1);
    expect_refusal(fc_box_check(&box, &err), FC_ERR_INPUT, "cell vector b is (0, nan, 0)");
    box = fc_box_orthorhombic(1, 1, 1);
    box.origin[2] = INFINITY;
    expect_refusal(fc_box_check(&box, &err), FC_ERR_INPUT, "origin holds inf");
}

Test(box, open_space_and_cells_in_metres_are_valid)
{
    const fc_box open = {0}, tiny = fc_box_orthorhombic(1e-9, 2e-9, 3e-9);
    assert_ok(fc_box_check(&open, &err));
    assert_ok(fc_box_check(&tiny, &err));
}

Test(box, equality_sees_every_field)
{
    const fc_box box = test_sheared_box();
    fc_box moved = box, tilted = box, opened = box;
    moved.origin[2] = 1e-300;
    tilted.cell[0][2] = 1e-300;
    opened.periodic[2] = 0;
    cr_expect(fc_box_equal(&box, &box));
    cr_expect(!fc_box_equal(&box, &moved));
    cr_expect(!fc_box_equal(&box, &tilted));
    cr_expect(!fc_box_equal(&box, &opened));
}
