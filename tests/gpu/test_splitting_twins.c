/* The prolate splitting and window, the plain influence function and power 6, against the twins. */
#include "core/box.h"
#include "core/mesh_params.h"
#include "core/solver.h"
#include "tests/gpu/twin.h"
#include "tests/support/compare.h"
#include "tests/support/expect.h"
#include "tests/support/gpu.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

static const char *const DEFAULT[] = {"kernel=tiled", NULL};
static const char *const PAIR_KERNELS[] = {"skin=0", "skin=0.3", "deterministic=1", NULL};

Test(gpu_twin, prolate_window_of_every_order)
{
    static const char *const KERNELS[] = {"kernel=auto", "kernel=tiled", "deterministic=1",
                                          "kernel=atomic deterministic=1", NULL};
    const fc_system *system = test_random_charges(test_triclinic_box(), 501, 1);
    for (int order = 1; order <= FC_MAX_ORDER; order++)
        for (int ad = 0; ad <= (order > 1); ad++)
            test_expect_twin(system,
                             test_text("part=reciprocal alpha=0.8 mesh=20,27,36 window=prolate "
                                       "order=%d window_bandwidth=%g diff=%s",
                                       order, 2.4 * order, ad ? "ad" : "ik"),
                             KERNELS);
}

/* Such a window overshoots: its weights run from -0.37 to 1.37. A heap's force on itself cancels,
 * so a second heap gives the forces their size. */
Test(gpu_twin, a_narrow_prolate_window_does_not_overflow)
{
    fc_system *system = test_random_charges(fc_box_orthorhombic(8, 8, 8), 2048, 6);
    for (size_t i = 0; i < system->count; i++) {
        system->charges[i] = 1.9999999;
        for (int a = 0; a < 3; a++)
            system->positions[i][a] = i % 8 == 0 ? 3.001 : 4.001;
    }
    test_expect_twin(system,
                     "part=reciprocal alpha=0.8 mesh=16 order=2 window=prolate window_bandwidth=40",
                     (const char *const[]){"chunk=1024", "deterministic=1",
                                           "kernel=atomic deterministic=1", NULL});
}

/* The mesh is coarse and sheared and has Nyquist planes, so that the aliases matter. */
static void expect_every_influence(const fc_system *system, const char *splitting)
{
    static const char *const SCHEMES[] = {
        "diff=ik",
        "diff=ad",
        "diff=ad aliases=0",
        "diff=ik influence=plain",
        "diff=ad influence=spme",
        "diff=ik window=prolate window_bandwidth=11",
        "diff=ad window=prolate window_bandwidth=11",
        "diff=ad window=prolate window_bandwidth=11 aliases=4",
        "diff=ad window=prolate window_bandwidth=11 influence=plain",
    };
    for (size_t n = 0; n < sizeof SCHEMES / sizeof *SCHEMES; n++)
        test_expect_twin(
            system, test_text("part=reciprocal mesh=10,15,14 order=5 %s %s", splitting, SCHEMES[n]),
            DEFAULT);
}

Test(gpu_twin, gaussian_splitting_with_every_influence)
{
    expect_every_influence(test_random_charges(test_triclinic_box(), 201, 3), "alpha=1");
}

Test(gpu_twin, prolate_splitting_with_every_influence)
{
    expect_every_influence(test_random_charges(test_triclinic_box(), 201, 3),
                           "splitting=prolate bandwidth=8 cutoff=3.5");
}

Test(gpu_twin, dispersion_with_every_influence)
{
    expect_every_influence(test_positive(test_random_charges(test_triclinic_box(), 201, 3)),
                           "power=6 alpha=1");
}

/* Shells of waves lie exactly on the band's edge, where a narrow band's phi is still large. */
Test(gpu_twin, a_band_that_ends_on_the_nyquist_planes)
{
    const fc_system *system = test_random_charges(fc_box_orthorhombic(8, 8, 8), 100, 4);
    for (int ad = 0; ad <= 1; ad++)
        test_expect_twin(
            system,
            test_text("splitting=prolate bandwidth=%.17g cutoff=1 mesh=10 order=4 diff=%s",
                      1.25 * M_PI, ad ? "ad" : "ik"),
            DEFAULT);
}

/* The fitted law serves the first three, and the series the others. */
Test(gpu_twin, prolate_real_part_at_every_bandwidth)
{
    const fc_system *system =
        test_molecules(test_jittered_lattice(fc_box_orthorhombic(14, 15, 16), 14), 3, 0.5);
    static const double BANDWIDTHS[] = {1, 6, 13, 25, FC_MAX_BANDWIDTH};
    for (size_t n = 0; n < sizeof BANDWIDTHS / sizeof *BANDWIDTHS; n++)
        test_expect_twin(
            system, test_text("part=real splitting=prolate cutoff=3 bandwidth=%g", BANDWIDTHS[n]),
            PAIR_KERNELS);
}

/* The force is 1/300 of the bare one, so an error in proportion to that would show. */
Test(gpu_twin, prolate_real_part_of_a_lone_screened_pair)
{
    const double rows[][4] = {{1, 1, 1, 1}, {3, 2.5, 1.75, -1}};
    test_expect_twin(test_charges(fc_box_orthorhombic(7, 7, 7), 2, rows),
                     "part=real splitting=prolate cutoff=3 bandwidth=14", DEFAULT);
}

Test(gpu_twin, dispersion_real_part_with_weak_and_strong_screening)
{
    const fc_system *system =
        test_positive(test_jittered_lattice(fc_box_orthorhombic(14, 15, 16), 14));
    static const double BETAS[] = {0.01, 0.9, 2};
    for (size_t n = 0; n < sizeof BETAS / sizeof *BETAS; n++)
        test_expect_twin(system, test_text("part=real power=6 cutoff=3 alpha=%g", BETAS[n]),
                         PAIR_KERNELS);
    test_expect_twin(test_positive(test_random_charges(test_sheared_box(), 1000, 5)),
                     "part=real power=6 cutoff=3 alpha=0.9", PAIR_KERNELS);
}

/* Partners coincide, lie beyond the cutoff, and have several images within it. */
Test(gpu_twin, excluded_pairs_of_each_splitting_at_every_distance)
{
    static const char *const SPLITTINGS[] = {"splitting=prolate bandwidth=9", "power=6 alpha=0.7"};
    for (int n = 0; n < 2; n++) {
        const char *method = test_text("part=real %s", SPLITTINGS[n]);
        test_expect_twin(
            test_positive(test_molecules(test_jittered_lattice(test_triclinic_box(), 8), 2, 0)),
            test_text("%s cutoff=3", method), DEFAULT);
        test_expect_twin(
            test_positive(test_molecules(test_jittered_lattice(test_sheared_box(), 8), 8, 1.5)),
            test_text("%s cutoff=2", method), PAIR_KERNELS);
        test_expect_twin(
            test_positive(test_molecules(test_jittered_lattice(test_triclinic_box(), 6), 6, 1.5)),
            test_text("%s cutoff=9", method), DEFAULT);
    }
}

/* With so many particles and planes, the mesh's kernels take priority over the pairs'. */
Test(gpu_twin, prolates_on_a_mesh_that_shares_the_device)
{
    test_expect_twin(
        test_molecules(test_jittered_lattice(fc_box_orthorhombic(50, 34, 32), 38), 3, 0.5),
        "splitting=prolate bandwidth=9 cutoff=2.2 mesh=72,48,48 order=5 diff=ad window=prolate "
        "window_bandwidth=12",
        (const char *const[]){"skin=0", "skin=0.3", NULL});
}

Test(gpu_twin, prolates_in_a_charged_slab)
{
    fc_system *system = test_random_charges(fc_box_orthorhombic(9, 10, 8), 301, 6);
    system->charges[0] += 5;
    test_expect_twin(system,
                     "splitting=prolate bandwidth=10 cutoff=3 slab=3 mesh=12,12,30 order=6 diff=ad "
                     "window=prolate window_bandwidth=14",
                     DEFAULT);
}

/* Argon's C in metres and kJ/mol is 8e-29. G / V is then 1e54. */
Test(gpu_twin, dispersion_in_metres_and_in_huge_units)
{
    for (int huge = 0; huge <= 1; huge++) {
        const double unit = huge ? 3.4e8 : 3.4e-10;
        fc_system *system = test_positive(test_molecules(
            test_jittered_lattice(fc_box_orthorhombic(9 * unit, 9 * unit, 9 * unit), 8), 2,
            0.3 * unit));
        for (size_t i = 0; i < system->count; i++)
            system->charges[i] *= pow(unit, 3);
        for (int ad = 0; ad <= 1; ad++)
            test_expect_twin(system,
                             test_text("power=6 alpha=%g cutoff=%g mesh=24 order=5 diff=%s",
                                       1 / unit, 3 * unit, ad ? "ad" : "ik"),
                             DEFAULT);
    }
}

static void expect_bad_input(const fc_system *system, const char *method, const char *words)
{
    const fc_setup setup = test_setup(system, test_params(NULL, method), FC_MIXED);
    const test_solver solver = test_solver_create(fc_p3m_gpu(), &setup);
    test_result result;
    expect_refusal(test_try_compute(solver, system, NULL, &result, &err), FC_ERR_INPUT, words);
    fc_solver_destroy(solver.handle);
}

Test(gpu_twin, dispersion_refuses_a_negative_c_and_a_pair_that_overflows)
{
    fc_system *system = test_positive(test_jittered_lattice(fc_box_orthorhombic(8, 8, 8), 8));
    system->charges[300] = -0.1;
    expect_bad_input(system, "power=6 alpha=1 part=real cutoff=3", "particle 300 has a negative C");
    expect_bad_input(system, "power=6 alpha=1 part=reciprocal mesh=16 order=4",
                     "particle 300 has a negative C");
    const double rows[][4] = {{0, 1, 1, 1}, {1e-5, 1, 1, 1}};
    expect_bad_input(test_charges(system->box, 2, rows), "power=6 alpha=1 part=real cutoff=3",
                     "particle 1 coincides");
}

/* Each step changes one thing that a table on the device depends on. */
Test(gpu_twin, updates_between_splittings_equal_a_fresh_solver)
{
    static const char *const STEPS[] = {
        "alpha=0.9 cutoff=3",
        "alpha=0.9 cutoff=3 power=6",
        "alpha=0.8 cutoff=3 power=6",
        "alpha=0.8 cutoff=2.7 power=6",
        "splitting=prolate cutoff=3 bandwidth=10",
        "splitting=prolate cutoff=3 bandwidth=12",
        "splitting=prolate cutoff=3.3 bandwidth=12",
        "splitting=prolate cutoff=3.3 bandwidth=12 influence=plain",
        "splitting=prolate cutoff=3.3 bandwidth=12 window=prolate window_bandwidth=12",
        "splitting=prolate cutoff=3.3 bandwidth=12 window=prolate window_bandwidth=13",
        "alpha=0.9 cutoff=3 window=prolate window_bandwidth=13",
    };
    const fc_system *system = test_rounded(
        test_positive(test_molecules(test_jittered_lattice(test_triclinic_box(), 8), 2, 0.5)),
        FC_SINGLE);
    const fc_params *mesh = test_params(NULL, "mesh=24 order=5 diff=ad skin=0.2");
    for (fc_precision precision = FC_DOUBLE; precision <= FC_MIXED; precision++) {
        fc_setup setup = test_setup(system, test_params(mesh, STEPS[0]), precision);
        const test_solver solver = test_solver_create(fc_p3m_gpu(), &setup);
        for (size_t n = 0; n < sizeof STEPS / sizeof *STEPS; n++) {
            setup.params = test_params(mesh, STEPS[n]);
            assert_ok(fc_solver_update(solver.handle, &setup, &err));
            const test_result twin = test_evaluate(fc_p3m_cpu(), FC_DOUBLE, system, setup.params);
            const test_result all = test_compute(solver, system, NULL);
            const test_result forces =
                test_compute(solver, system, &(test_call){.omitted = ~(unsigned)FC_OUT_FORCES});
            test_expect_same(&all, &twin, test_tolerance_of(precision), STEPS[n]);
            test_expect_same(&forces, &twin, test_tolerance_of(precision), STEPS[n]);
        }
        fc_solver_destroy(solver.handle);
    }
}
