/* The GPU solvers against their CPU twins, wherever the kernels take another path. */
#include "core/box.h"
#include "core/mesh_params.h"
#include "core/solver.h"
#include "gpu/device.h"
#include "tests/gpu/twin.h"
#include "tests/support/arrays.h"
#include "tests/support/compare.h"
#include "tests/support/expect.h"
#include "tests/support/gpu.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

static const char *const DEFAULT[] = {"kernel=tiled", NULL};
/* With few particles, `auto` spreads without a sort: in double, or at an order up to 4. */
static const char *const AUTO[] = {"kernel=auto", NULL};
static const char *const KERNELS[] = {"kernel=auto",
                                      "kernel=tiled",
                                      "deterministic=1",
                                      "kernel=atomic",
                                      "kernel=atomic deterministic=1",
                                      NULL};

static void expect_every_order(const char *diff, int lowest)
{
    const fc_system *system = test_random_charges(test_triclinic_box(), 1001, 1);
    for (int order = lowest; order <= FC_MAX_ORDER; order++)
        test_expect_twin(
            system,
            test_text("part=reciprocal alpha=0.8 mesh=20,27,36 order=%d diff=%s", order, diff),
            KERNELS);
}

Test(gpu_twin, every_order_with_ik)
{
    expect_every_order("ik", 1);
}

Test(gpu_twin, every_order_with_ad)
{
    expect_every_order("ad", 2);
}

/* Atomics on floats round at every term. On 30 nodes, 500 charges give each node 5700 terms, whose
 * rounding alone reaches the limit. So that kernel gets 30 charges. */
Test(gpu_twin, meshes_that_tiles_do_not_fit)
{
    const fc_box box = fc_box_orthorhombic(10, 11, 13);
    const fc_system *system = test_random_charges(box, 500, 2),
                    *few = test_random_charges(box, 30, 2);
    static const char *const IN_FIXED_POINT[] = {"kernel=tiled", "deterministic=1",
                                                 "kernel=atomic deterministic=1", NULL};
    static const char *const MESHES[] = {"17,19,23", "3,2,5", "1,9,18",
                                         "9,1,16",   "6,7,1", "33,8,34"};
    for (size_t m = 0; m < sizeof MESHES / sizeof *MESHES; m++) {
        const char *method = test_text("part=reciprocal alpha=0.4 mesh=%s", MESHES[m]);
        test_expect_twin(system, test_text("%s order=7 diff=ik", method), IN_FIXED_POINT);
        test_expect_twin(few, test_text("%s order=7 diff=ik", method), KERNELS);
        test_expect_twin(system, test_text("%s order=3 diff=ad", method), DEFAULT);
    }
}

Test(gpu_twin, meshes_that_strips_wrap_around)
{
    const fc_system *system = test_random_charges(fc_box_orthorhombic(10, 11, 13), 500, 2);
    static const char *const MESHES[] = {"9,10,2", "3,2,6", "1,9,18", "9,1,4", "35,8,30"};
    for (size_t m = 0; m < sizeof MESHES / sizeof *MESHES; m++) {
        const char *method = test_text("part=reciprocal alpha=0.4 mesh=%s", MESHES[m]);
        test_expect_twin(system, test_text("%s order=4 diff=ik", method), AUTO);
        test_expect_twin(system, test_text("%s order=3 diff=ad", method), AUTO);
    }
}

/* Equal terms round in the same direction, so the errors of a plain sum would add up. */
Test(gpu_twin, unsorted_sums_keep_their_digits_under_two_crowds)
{
    enum { CROWD = 20000 };
    fc_system *system = test_random_charges(fc_box_orthorhombic(8, 8, 8), CROWD + 64, 6);
    for (size_t i = 0; i < CROWD; i++) {
        system->charges[i] = i % 2 ? 0.7 : -0.7;
        for (int a = 0; a < 3; a++)
            system->positions[i][a] = (i % 2 ? 4.1 : 2.9) + 0.1 * a;
    }
    for (int order = 2; order <= 4; order++)
        test_expect_twin(system, test_text("part=reciprocal alpha=0.8 mesh=16 order=%d", order),
                         AUTO);
}

/* Every axis gets each radix alone, and lengths of two and three passes. The fused transform halves
 * the last side. */
Test(gpu_twin, transforms_of_every_radix)
{
    static const int LENGTHS[] = {2, 125, 3, 10, 4, 128, 5, 9, 63, 6, 7, 60, 8, 12, 16};
    enum { COUNT = sizeof LENGTHS / sizeof *LENGTHS };
    for (int n = 0; n < COUNT; n++) {
        const int mesh[3] = {LENGTHS[n], LENGTHS[(n + 1) % COUNT], 2 * LENGTHS[(n + 2) % COUNT]};
        const fc_system *system =
            test_random_charges(fc_box_orthorhombic(mesh[0], mesh[1], mesh[2]), 300, 13);
        for (int ad = 0; ad <= 1; ad++)
            test_expect_twin(system,
                             test_text("part=reciprocal alpha=0.8 mesh=%d,%d,%d order=3 diff=%s",
                                       mesh[0], mesh[1], mesh[2], ad ? "ad" : "ik"),
                             DEFAULT);
    }
}

Test(gpu_twin, cufft_serves_when_asked_for)
{
    const fc_system *system = test_random_charges(test_triclinic_box(), 500, 14);
    static const char *const TUNINGS[] = {"transform=cufft", "transform=cufft kernel=atomic", NULL};
    test_expect_twin(system, "part=reciprocal alpha=0.8 mesh=20,27,36 order=4 diff=ik", TUNINGS);
    test_expect_twin(system, "part=reciprocal alpha=0.8 mesh=20,27,36 order=4 diff=ad", TUNINGS);
}

Test(gpu_twin, cufft_serves_a_small_mesh_beside_many_pairs)
{
    const fc_system *system = test_random_charges(fc_box_orthorhombic(40, 40, 40), 50021, 16);
    test_expect_twin(system, "alpha=0.8 cutoff=1.5 mesh=48 order=3 diff=ad", AUTO);
}

Test(gpu_twin, alias_counts_on_a_coarse_sheared_mesh)
{
    const fc_system *system = test_random_charges(test_triclinic_box(), 200, 3);
    for (int aliases = 0; aliases <= 4; aliases += 2)
        for (int ad = 0; ad <= 1; ad++)
            test_expect_twin(
                system,
                test_text("part=reciprocal alpha=1.5 mesh=6,8,10 order=3 aliases=%d diff=%s",
                          aliases, ad ? "ad" : "ik"),
                DEFAULT);
}

Test(gpu_twin, launch_sizes_do_not_change_the_result)
{
    static const char *const SIZES[] = {
        "block=32 chunk=1 tile=1",        "block=96 chunk=33 tile=3",
        "block=512 chunk=1024 tile=4",    "block=64 chunk=500 tile=8",
        "chunk=7 tile=2 deterministic=1", NULL};
    const fc_system *system = test_random_charges(fc_box_orthorhombic(20, 20, 20), 20011, 4);
    test_expect_twin(system, "part=reciprocal alpha=0.8 mesh=32 order=5 diff=ad", SIZES);
    test_expect_twin(system, "part=reciprocal alpha=0.8 mesh=30 order=2 diff=ik", SIZES);
}

/* The bytes are those of double precision, which needs the most: 8 for each node of each patch, and
 * 36 for each particle of a chunk. A smaller card must refuse. No size is so near a card's that the
 * kernels' static shared memory, under 3 KB, would decide. */
Test(gpu_twin, the_largest_tiles_run_where_they_fit)
{
    static const struct {
        const char *method, *sizes;
        int bytes;
    } LARGE[] = {
        {"mesh=32 order=2 diff=ad", "tile=16 chunk=96", 17 * 17 * 20 * 8 + 96 * 36},
        {"mesh=32 order=5 diff=ad", "block=512 chunk=1024 tile=8", 12 * 12 * 20 * 8 + 1024 * 36},
        {"mesh=30 order=2 diff=ik", "block=512 chunk=1024 tile=8", 3 * 9 * 9 * 20 * 8 + 1024 * 36},
        {"mesh=32 order=6 diff=ad", "block=64 chunk=1000 tile=16", 21 * 21 * 24 * 8 + 1024 * 36},
        {"mesh=30 order=2 diff=ik", "block=64 chunk=1000 tile=16",
         3 * 17 * 17 * 20 * 8 + 1024 * 36},
    };
    test_need_gpu();
    fc_device_info card;
    assert_ok(fc_device_open(0, &card, &err));
    const fc_system *system = test_random_charges(fc_box_orthorhombic(20, 20, 20), 20011, 4);
    for (size_t n = 0; n < sizeof LARGE / sizeof *LARGE; n++) {
        const char *method = test_text("part=reciprocal alpha=0.8 %s", LARGE[n].method);
        if (LARGE[n].bytes < card.shared_bytes) {
            test_expect_twin(system, method, (const char *const[]){LARGE[n].sizes, NULL});
            continue;
        }
        const fc_setup setup =
            test_setup(system, test_params(test_params(NULL, method), LARGE[n].sizes), FC_DOUBLE);
        fc_solver *solver = NULL;
        expect_refusal(fc_solver_create(fc_p3m_gpu(), &setup, &solver, &err), FC_ERR_INPUT,
                       test_text("needs %d bytes of shared memory", LARGE[n].bytes));
    }
}

/* The tile shrinks to leave room for a long chunk, and grows where particles are few. */
Test(gpu_twin, the_tile_follows_the_shared_memory)
{
    const fc_system *system = test_random_charges(fc_box_orthorhombic(20, 20, 20), 20011, 4);
    test_expect_twin(system, "part=reciprocal alpha=0.8 mesh=16 order=7 diff=ik",
                     (const char *const[]){"kernel=tiled", "chunk=512", "chunk=896", NULL});
    test_expect_twin(system, "part=reciprocal alpha=0.8 mesh=96 order=3 diff=ad", DEFAULT);
}

Test(gpu_twin, far_more_bins_than_particles)
{
    const fc_system *system = test_random_charges(fc_box_orthorhombic(64, 64, 64), 3000, 5);
    test_expect_twin(system, "part=reciprocal alpha=0.8 mesh=128 order=4 diff=ik",
                     (const char *const[]){"tile=1", NULL});
}

/* The sort's groups range from empty to many pieces, and some outgrow shared memory. */
Test(gpu_twin, sorting_a_crowd_beside_a_gas)
{
    static const char *const TUNINGS[] = {"unsort=never", "unsort=always", "deterministic=1", NULL};
    test_expect_twin(test_crowd_beside_a_gas(10007),
                     "part=reciprocal alpha=0.8 mesh=64 order=4 diff=ad", TUNINGS);
    test_expect_twin(test_crowd_beside_a_gas(3001), "part=real alpha=4 cutoff=0.7", TUNINGS + 1);
}

/* Like charges of the largest size on one node are the most that the fixed point must hold. */
Test(gpu_twin, a_full_chunk_on_one_node_does_not_overflow)
{
    fc_system *system = test_random_charges(fc_box_orthorhombic(8, 8, 8), 4096 + 64, 6);
    for (size_t i = 0; i < 4096; i++) {
        system->charges[i] = 1.9999999;
        for (int a = 0; a < 3; a++)
            system->positions[i][a] = 4;
    }
    for (int order = 1; order <= 5; order += 2)
        test_expect_twin(system, test_text("part=reciprocal alpha=0.8 mesh=16 order=%d", order),
                         (const char *const[]){"chunk=1024", "chunk=1024 deterministic=1", NULL});
}

Test(gpu_twin, charges_of_very_different_sizes)
{
    fc_system *system = test_random_charges(fc_box_orthorhombic(30, 30, 30), 20000, 7);
    system->charges[0] = 1000;
    for (size_t i = 1; i < system->count; i += 3)
        system->charges[i] = 0;
    test_expect_twin(system, "alpha=0.8 cutoff=3 mesh=48 order=5 diff=ik", KERNELS);
}

Test(gpu_twin, charges_in_coulombs_and_lengths_in_metres)
{
    fc_system *system = test_random_charges(fc_box_orthorhombic(3e-9, 3e-9, 3e-9), 1000, 8);
    for (size_t i = 0; i < system->count; i++)
        system->charges[i] *= 1.6e-19;
    test_expect_twin(system, "alpha=3e9 cutoff=1e-9 mesh=24 order=5 diff=ad prefactor=8.99e9",
                     KERNELS);
    test_expect_twin(system, "alpha=3e9 cutoff=1e-9 mesh=24 order=5 diff=ik prefactor=8.99e9",
                     DEFAULT);
}

/* These counts split a cluster's columns into many parts, a few and one. */
Test(gpu_twin, real_part_with_few_and_many_particles)
{
    static const size_t COUNTS[] = {3001, 40001, 140001};
    for (size_t c = 0; c < sizeof COUNTS / sizeof *COUNTS; c++) {
        fc_box box = test_sheared_box();
        for (int n = 0; n < 9; n++)
            box.cell[n / 3][n % 3] *= cbrt((double)COUNTS[c] / 1000);
        test_expect_twin(test_random_charges(box, COUNTS[c], 9), "part=real alpha=1.2 cutoff=2.2",
                         (const char *const[]){"kernel=tiled", "deterministic=1", NULL});
    }
}

/* A short cutoff leaves a large force on the shell that lies exactly on it. */
Test(gpu_twin, crystal_shell_on_the_cutoff)
{
    fc_system *system = test_random_charges(fc_box_orthorhombic(6, 6, 6), 216, 10);
    for (int i = 0; i < 216; i++) {
        const int site[3] = {i / 36, i / 6 % 6, i % 6};
        for (int a = 0; a < 3; a++)
            system->positions[i][a] = site[a];
    }
    for (int cutoff = 2; cutoff <= 7; cutoff++)
        test_expect_twin(system, test_text("part=real alpha=0.2 cutoff=%d", cutoff), DEFAULT);
}

Test(gpu_twin, close_pair_across_the_far_face_of_a_long_box)
{
    const double rows[][4] = {
        {5, 5, 0.001, 1}, {5, 5.002, 9999.998, -1}, {1, 1, 9990.5, 1}, {1.5, 1, 9991.25, -1}};
    test_expect_twin(test_charges(fc_box_orthorhombic(10, 10, 1e4), 4, rows),
                     "part=real alpha=0.8 cutoff=4", DEFAULT);
}

Test(gpu_twin, intermediates_match_the_twins)
{
    const fc_system *system = test_random_charges(test_triclinic_box(), 500, 11);
    const fc_input host = fc_system_input(system);
    for (int variant = 0; variant < 4; variant++) {
        const fc_precision precision = variant & 1 ? FC_SINGLE : FC_DOUBLE;
        const fc_params *params = test_params(
            NULL, variant & 2 ? "part=reciprocal alpha=0.8 mesh=12,15,16 order=4 diff=ad"
                              : "part=reciprocal alpha=0.8 mesh=12,15,16 order=4 diff=ik");
        const fc_setup twin_setup = test_setup(system, params, FC_DOUBLE);
        const fc_setup setup = test_setup(system, params, precision);
        const test_solver gpu = test_solver_create(fc_p3m_gpu(), &setup);
        const test_solver twin = test_solver_create(fc_p3m_cpu(), &twin_setup);
        test_array positions = test_array_of_reals(
            FC_DEVICE, precision, (const double *)system->positions, 3 * host.count);
        test_array charges = test_array_of_reals(FC_DEVICE, precision, system->charges, host.count);
        fc_input in = host;
        in.positions = positions.data;
        in.charges = charges.data;

        for (const char *const *name = fc_p3m_gpu()->intermediates; *name; name++) {
            enum { NODES = 12 * 15 * 16 };
            double *ours = test_alloc(NODES, sizeof(double)),
                   *theirs = test_alloc(NODES, sizeof(double));
            size_t count = 0, twin_count = 0;
            assert_ok(fc_solver_inspect(gpu.handle, &in, *name, ours, &count, &err));
            assert_ok(fc_solver_inspect(twin.handle, &host, *name, theirs, &twin_count, &err));
            cr_assert(count == twin_count);
            double distance = 0, size = 0;
            for (size_t n = 0; n < count; n++) {
                distance += pow(ours[n] - theirs[n], 2);
                size += pow(theirs[n], 2);
            }
            expect_near(sqrt(distance / size), 0, test_tolerance_of(precision), *name);
        }
        test_array_finish_input(&positions, "positions");
        test_array_finish_input(&charges, "charges");
        fc_solver_destroy(gpu.handle);
        fc_solver_destroy(twin.handle);
    }
}

/* Floats are 0.06 apart there, so single precision cannot even hold the question. */
Test(gpu_twin, mixed_precision_places_particles_far_from_the_origin)
{
    fc_system *system = test_random_charges(test_triclinic_box(), 600, 12);
    assert_ok(fc_system_exclude(system, &(fc_excluded_pair){0, 1, 0.3}, 1, &err));
    for (size_t i = 0; i < 3 * system->count; i++)
        system->positions[i / 3][i % 3] += 1e6 + 0.1;
    for (const char *const *more = (const char *const[]){"diff=ik", "diff=ad", NULL}; *more;
         more++) {
        const fc_params *params =
            test_params(NULL, test_text("alpha=0.8 cutoff=4 mesh=20 order=5 %s", *more));
        const test_result twin = test_evaluate(fc_p3m_cpu(), FC_DOUBLE, system, params);
        const test_result mixed = test_evaluate(fc_p3m_gpu(), FC_MIXED, system, params);
        test_expect_same(&mixed, &twin, test_tolerance_of(FC_MIXED), *more);
    }
}
