/* One small system down each path of P3M's kernels. These are the tests that racecheck can afford,
 * since it follows every access to shared memory. */
#include "core/box.h"
#include "tests/gpu/twin.h"
#include "tests/support/compare.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

static void expect_path(const fc_system *system, const char *method, const char *tuning)
{
    test_expect_twin(system, method, (const char *const[]){tuning, NULL});
}

static void expect_mesh_path(const char *scheme, const char *tuning)
{
    expect_path(test_random_charges(test_triclinic_box(), 400, 1),
                test_text("part=reciprocal alpha=0.8 %s", scheme), tuning);
}

Test(gpu_paths, strips)
{
    expect_mesh_path("mesh=10,12,14 order=4 diff=ad", "kernel=auto");
    expect_mesh_path("mesh=9,8,12 order=3 diff=ik", "kernel=auto");
}

Test(gpu_paths, tiles)
{
    expect_mesh_path("mesh=12,20,18 order=5 diff=ad", "unsort=always");
    expect_mesh_path("mesh=14,9,20 order=7 diff=ik", "unsort=never");
}

Test(gpu_paths, tiles_in_several_chunks_and_in_a_fixed_order)
{
    expect_mesh_path("mesh=12 order=2 diff=ik", "block=96 chunk=33 tile=3");
    expect_mesh_path("mesh=12 order=4 diff=ad", "deterministic=1");
}

/* The 4096 bins hold one chunk's worth on average, which rounds up to about 5600 chunks. That is
 * more than the blocks that a device of up to 160 multiprocessors is given. */
Test(gpu_paths, blocks_that_take_a_second_chunk)
{
    expect_path(test_random_charges(fc_box_orthorhombic(40, 40, 10), 16384, 1),
                "part=reciprocal alpha=0.8 mesh=64,64,16 order=3 diff=ad",
                "tile=1 chunk=4 block=64");
}

Test(gpu_paths, the_baseline_and_cufft)
{
    expect_mesh_path("mesh=11,8,6 order=3 diff=ad", "kernel=atomic deterministic=1");
}

/* The box is wide enough for a list, which a solver's first call builds and the others use. */
static void expect_real_path(size_t molecule, const char *tuning)
{
    const fc_system *system =
        test_molecules(test_jittered_lattice(fc_box_orthorhombic(7, 8, 9), 7), molecule, 1);
    expect_path(system, "part=real alpha=1.2 cutoff=2.2", tuning);
}

Test(gpu_paths, pairs_by_search)
{
    expect_real_path(3, "deterministic=0");
    expect_real_path(3, "deterministic=1");
}

Test(gpu_paths, pairs_by_a_kept_list)
{
    expect_real_path(3, "skin=0.3");
}

Test(gpu_paths, pairs_with_many_partners)
{
    expect_real_path(12, "skin=0");
    expect_real_path(12, "skin=0.3");
}

/* The search pauses only when it has found more sources than it can hold. */
Test(gpu_paths, both_parts_of_a_crowd)
{
    expect_path(test_crowd_beside_a_gas(601), "alpha=1 cutoff=2.5 mesh=16 order=5 diff=ad",
                "deterministic=0");
}

static const fc_system *small_molecules(void)
{
    return test_positive(
        test_molecules(test_jittered_lattice(fc_box_orthorhombic(7, 8, 9), 7), 3, 1));
}

Test(gpu_paths, prolates)
{
    expect_path(small_molecules(),
                "splitting=prolate bandwidth=9 cutoff=2.2 mesh=12 order=8 diff=ad window=prolate "
                "window_bandwidth=18 skin=0.3",
                "kernel=tiled");
}

Test(gpu_paths, dispersion)
{
    expect_path(small_molecules(), "power=6 alpha=1.2 cutoff=2.2 mesh=12 order=4 influence=plain",
                "kernel=auto");
}

/* For all rows and for a few targets. Ewald runs in double only. */
static void expect_ewald_path(const fc_system *system, const char *method)
{
    static const int32_t TARGETS[] = {5, 0, 17};
    const test_call calls[] = {{.omitted = 0}, {.targets = TARGETS, .target_count = 3}};
    const fc_setup setup = test_setup(system, test_params(NULL, method), FC_DOUBLE);
    const test_solver gpu = test_solver_create(fc_ewald_gpu(), &setup);
    const test_solver twin = test_solver_create(fc_ewald_cpu(), &setup);
    for (size_t n = 0; n < 2; n++) {
        const test_result result = test_compute(gpu, system, &calls[n]);
        const test_result expected = test_compute(twin, system, &calls[n]);
        test_expect_same(&result, &expected, test_tolerance_of(FC_DOUBLE), method);
    }
    fc_solver_destroy(gpu.handle);
    fc_solver_destroy(twin.handle);
}

/* Partners coincide, and the last cutoff reaches each particle's own images. */
Test(gpu_paths, ewald_with_each_splitting)
{
    const fc_system *system =
        test_positive(test_molecules(test_jittered_lattice(test_triclinic_box(), 6), 2, 0));
    expect_ewald_path(system, "power=6 alpha=0.8 cutoff=4 kcut=5");
    expect_ewald_path(system, "splitting=prolate bandwidth=9 cutoff=3 kcut=10");
    expect_ewald_path(system, "splitting=prolate bandwidth=9 cutoff=3 kmax=4");
    expect_ewald_path(system, "splitting=prolate bandwidth=9 cutoff=3");
    expect_ewald_path(system, "splitting=prolate bandwidth=40 cutoff=12 part=reciprocal");
}
