#include "core/box.h"
#include "core/coulomb_params.h"
#include "core/names.h"
#include "core/params.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"

Test(params, setting_replaces_and_removing_keeps_the_rest)
{
    fc_params params = {0};
    fc_params_set(&params, "alpha", 1);
    fc_params_set3(&params, "mesh", 4, 5, 6);
    fc_params_set(&params, "alpha", 2);
    cr_expect(params.count == 2 && fc_params_number(&params, "alpha", 0) == 2);
    fc_params_remove(&params, "alpha");
    cr_expect(params.count == 1 && fc_params_number(&params, "alpha", -1) == -1);
    cr_expect(fc_params_find(&params, "mesh")->number[2] == 6);
    cr_expect_null(fc_params_find(NULL, "mesh"));
}

Test(params, completing_adds_only_declared_defaults)
{
    fc_params *params = test_params(NULL, "aliases=0");
    assert_ok(fc_params_complete(fc_p3m_gpu(), params, params, &err));
    cr_expect(fc_params_number(params, "aliases", -1) == 0);
    cr_expect(fc_params_number(params, "prefactor", -1) == 1);
    cr_expect_str_eq(fc_params_find(params, "diff")->text, "ik");
    cr_expect_null(fc_params_find(params, "alpha"));
}

Test(params, a_bad_value_is_refused_by_name_and_value)
{
    static const char *const mistakes[][2] = {
        {"order=99", "order 99 is outside 1..8"},
        {"order=2.5", "order 2.5 is not a whole number"},
        {"order=3,4", "order takes one number, not 2"},
        {"alpha=nan", "alpha nan is outside"},
        {"alpha=0", "alpha 0 is outside"},
        {"alpha=wide", "alpha is 'wide', which is not a number"},
        {"mesh=8,0,8", "mesh 0 is outside"},
        {"deterministic=2", "deterministic 2 is not true or false"},
        {"diff=3", "diff is 3, but takes one of: ik, ad"},
        {"part=Recipocal", "unknown part 'Recipocal'; did you mean 'reciprocal'?"},
        {"odrer=5", "unknown parameter 'odrer'; did you mean 'order'?"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        fc_params *params = test_params(NULL, mistakes[i][0]);
        expect_refusal(fc_params_complete(fc_p3m_gpu(), params, params, &err), FC_ERR_INPUT,
                       mistakes[i][1]);
    }
}

Test(params, one_too_many_is_reported_when_used)
{
    fc_params params = {0};
    for (int i = 0; i <= FC_MAX_PARAMS; i++)
        fc_params_set(&params, test_text("p%d", i), i);
    expect_refusal(fc_params_complete(fc_p3m_gpu(), &params, &params, &err), FC_ERR_INPUT,
                   "33 parameters");
}

static fc_setup cube_setup(const char *text)
{
    return (fc_setup){.params = test_params(NULL, text), .box = fc_box_orthorhombic(10, 10, 10)};
}

Test(params, a_solver_is_refused_what_it_cannot_run)
{
    static const char *const p3m[][2] = {
        {"", "alpha is missing"},
        {"alpha=1", "cutoff is missing"},
        {"alpha=1 cutoff=3", "mesh is missing"},
        {"alpha=1 cutoff=3 mesh=8", "order is missing"},
        {"alpha=1 cutoff=1e4", "cutoff 10000 reaches"},
        {"splitting=prolate cutoff=3", "bandwidth is missing"},
        {"splitting=prolate alpha=0.8", "alpha 0.8 goes only with splitting gaussian"},
        {"bandwidth=9", "bandwidth 9 goes only with splitting prolate"},
        {"splitting=prolate bandwidth=9 cutoff=3 mesh=12,8,12",
         "bandwidth 9 is more than mesh 12x8x12 can hold: at cutoff 3 the most is 7.54"},
        {"alpha=1 cutoff=3 mesh=8 order=4 window=prolate", "window_bandwidth is missing"},
        {"alpha=1 window=prolate influence=spme", "influence spme needs window bspline"},
        {"power=3", "power 3 is unknown"},
        {"power=6 splitting=prolate", "power 6 has only the gaussian splitting"},
        {"power=6 slab=3", "power 6 has no slab"},
        {"mesh=8,8", "mesh has 2 numbers"},
        {"mesh=1296", "mesh 1296x1296x1296 has 2176782336 nodes"},
        {"mesh=1048576", "past the limit"},
        {"order=1 diff=ad", "ad needs order 2"},
    };
    fc_coulomb_params read;
    for (size_t i = 0; i < sizeof p3m / sizeof *p3m; i++) {
        const fc_setup setup = cube_setup(p3m[i][0]);
        expect_refusal(fc_p3m_params_require(&setup, &read, &err), FC_ERR_INPUT, p3m[i][1]);
    }
    fc_setup setup = cube_setup("alpha=1 cutoff=3");
    expect_refusal(fc_ewald_params_require(&setup, &read, &err), FC_ERR_INPUT, "kcut is missing");
    setup = cube_setup("alpha=1 cutoff=3 kmax=5000");
    expect_refusal(fc_ewald_params_require(&setup, &read, &err), FC_ERR_INPUT, "kmax 5000");
}

Test(params, a_part_needs_only_its_own)
{
    fc_coulomb_params read;
    fc_setup setup = cube_setup("part=real alpha=1 cutoff=3");
    assert_ok(fc_p3m_params_require(&setup, &read, &err));
    cr_expect(read.has_real && !read.has_reciprocal);
    setup = cube_setup("part=reciprocal alpha=1 mesh=8 order=3");
    assert_ok(fc_p3m_params_require(&setup, &read, &err));
    cr_expect(!read.has_real && read.has_reciprocal && fc_mesh_nodes(&read.shape) == 512);
}

Test(params, only_a_slab_may_be_open_along_c)
{
    fc_coulomb_params read;
    fc_setup setup = cube_setup("");
    setup.box.periodic[2] = 0;
    expect_refusal(fc_ewald_params_require(&setup, &read, &err), FC_ERR_INPUT, "slab is missing");
    setup.params = test_params(NULL, "slab=3");
    assert_ok(fc_coulomb_params_read(&setup, &read, &err));
    cr_expect(read.box.cell[2][2] == 30 && read.box.cell[1][1] == 10);
    setup.box.periodic[0] = 0;
    expect_refusal(fc_coulomb_params_read(&setup, &read, &err), FC_ERR_INPUT, "pbc is \"F T F\"");
}

Test(params, a_key_that_has_only_parts_suggests_its_first_part)
{
    static const char *const KEYS[] = {"skin", "motion.drift", "motion.strain", NULL};
    expect_refusal(fc_names_reject(KEYS, "key", "motion", &err), FC_ERR_INPUT,
                   "did you mean 'motion.drift'?");
}
