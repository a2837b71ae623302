/* The natural force of Coulomb's real part, which rounding is measured against. */
#include "core/box.h"
#include "runner/families/coulomb/coulomb.h"
#include "runner/judge/judging.h"
#include "tests/support/expect.h"
#include "tests/support/systems.h"

/* Of a lone unit charge, which feels no force. */
static double natural_force(fc_box box)
{
    const double rows[][4] = {{1, 1, 0.25, 1}};
    fc_auto_settings method = fc_settings_new(&fc_p3m_algorithm);
    fc_set(method, &fc_param_part, FC_PART_REAL);
    return fc_coulomb_judging.scales(test_charges(box, 1, rows), method, &(fc_values){0}).force;
}

Test(coulomb_scales, the_natural_force_is_that_at_the_mean_spacing)
{
    cr_expect_float_eq(natural_force(fc_box_orthorhombic(4, 4, 4)), 1.0 / 16, 1e-15);
}

/* The images' forces are 64 times that at the mean spacing, and so is their rounding. */
Test(coulomb_scales, in_a_thin_cell_it_is_that_of_the_nearest_image)
{
    fc_box box = fc_box_orthorhombic(16, 8, 0.5);
    cr_expect_float_eq(natural_force(box), 4, 1e-14);
    box.cell[2][0] = 16; /* the same lattice */
    cr_expect_float_eq(natural_force(box), 4, 1e-14);
}

Test(coulomb_scales, a_thin_slab_has_no_images_across_it)
{
    fc_box box = fc_box_orthorhombic(16, 8, 0.5);
    box.periodic[2] = 0;
    cr_expect_leq(natural_force(box), (1 + 1e-14) / 16);
}
