#include "core/box.h"
#include "reference/ewald/planar.h"
#include "tests/reference/errors.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

/* Every limit here allows for some thousands of terms of order 1, each rounded. */

Test(planar_ewald, a_checkerboard_has_its_madelung_constant)
{
    double positions[4][3] = {{0, 0, 5}, {1, 0, 5}, {1, 1, 5}, {0, 1, 5}},
           charges[4] = {1, -1, 1, -1}, forces[4][3];
    const fc_system board = {fc_box_orthorhombic(2, 2, 1), 4, positions, .charges = charges};
    expect_near(fc_planar_ewald(&board, 1, forces), -2 * 1.6155426267128247, 1e-12,
                "two ion pairs");
}

Test(planar_ewald, it_is_the_limit_of_a_padded_slab_whatever_the_splitting)
{
    enum { COUNT = 21 }; /* so with net charge */
    fc_box box = fc_box_orthorhombic(6, 7, 3);
    box.cell[1][0] = 2.5;
    const fc_system *system = test_random_charges(box, COUNT, 4);
    double forces[COUNT][3], other[COUNT][3];
    expect_near(fc_planar_ewald(system, 1, forces), fc_planar_ewald(system, 1.7, other), 1e-10,
                "energy");
    for (int padding = 2; padding <= 20; padding += 6) {
        const fc_params *params =
            test_choose(fc_ewald_cpu(), system,
                        test_params(NULL, test_text("accuracy=1e-13 slab=%d", padding)));
        const test_result padded = test_evaluate(fc_ewald_cpu(), FC_DOUBLE, system, params);
        /* No particle's error is above ten times the bound on the rms. */
        const double bound = 10 * test_estimate(fc_ewald_cpu(), system, params).force_error;
        cr_expect(padding < 20 || bound < 1e-12);
        for (int i = 0; i < 3 * COUNT; i++)
            expect_near(padded.forces[i / 3][i % 3], forces[i / 3][i % 3], bound + 1e-11, "force");
    }
}
