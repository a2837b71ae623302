/* What the random cases of P3M cover. */
#include "core/box.h"
#include "gpu/tuning.h"
#include "runner/families/coulomb/coulomb.h"
#include "runner/random/draw.h"
#include "tests/support/expect.h"

Test(draws, p3m_gets_every_kernel_and_transform_and_skins_that_fit_or_do_not)
{
    enum { SEEDS = 400 };
    int kernels[FC_KERNEL_ATOMIC + 1] = {0}, cufft = 0, roomy = 0, too_thin = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        fc_drawn drawn;
        assert_ok(fc_draw_case(&fc_p3m_algorithm, seed, &drawn, &err));
        for (int k = 0; k <= FC_KERNEL_ATOMIC; k++)
            kernels[k] += fc_setting_is(drawn.method, &fc_param_kernel, k);
        cufft += fc_setting_is(drawn.method, &fc_param_transform, FC_TRANSFORM_CUFFT);
        const fc_lattice cell = fc_lattice_reduced(&drawn.system.box);
        const double width = fc_lattice_least_width(&cell);
        const double skin = fc_skin_of(drawn.method);
        const double reach = fc_setting(drawn.method, &fc_param_cutoff) + skin;
        roomy += skin > 0 && 3 * reach < width;
        too_thin += skin > 0 && 2 * reach > width;
        fc_drawn_free(&drawn);
    }
    for (int k = 0; k <= FC_KERNEL_ATOMIC; k++)
        cr_expect_gt(kernels[k], SEEDS / 10, "kernel %d", k);
    cr_expect_gt(cufft, SEEDS / 10);
    cr_expect_gt(roomy, SEEDS / 7);
    cr_expect_gt(too_thin, SEEDS / 40);
}
