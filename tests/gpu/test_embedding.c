/* What a simulation code relies on when it calls the GPU solver every step. */
#include "core/box.h"
#include "gpu/device.h"
#include "tests/support/compare.h"
#include "tests/support/expect.h"
#include "tests/support/gpu.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

enum { COUNT = 2000 };

/* A solver on a stream of its own, with one evaluation captured as a graph. */
typedef struct replay {
    fc_system *system;
    fc_setup setup;
    fc_solver *solver;
    void *graph;
    double *d_positions, *d_charges, *d_results; /* forces, energies, energy, virial */
} replay;

enum { RESULTS = 4 * COUNT + 10 };

static double *device_doubles(size_t count)
{
    void *d_memory = NULL;
    assert_ok(fc_device_alloc(count * sizeof(double), &d_memory, &err));
    return d_memory;
}

static replay capture(const char *method, uint64_t seed)
{
    replay r = {.system = test_random_charges(fc_box_orthorhombic(12, 13, 14), COUNT, seed)};
    r.setup = test_setup(r.system, test_params(NULL, method), FC_DOUBLE);
    assert_ok(fc_stream_create(&r.setup.stream, &err));
    assert_ok(fc_solver_create(fc_p3m_gpu(), &r.setup, &r.solver, &err));
    r.d_positions = device_doubles((size_t)3 * COUNT);
    r.d_charges = device_doubles(COUNT);
    r.d_results = device_doubles(RESULTS);
    const fc_input in = {
        .size = sizeof in, .count = COUNT, .positions = r.d_positions, .charges = r.d_charges};
    const fc_output out = {.size = sizeof out,
                           .forces = r.d_results,
                           .energies = r.d_results + (size_t)3 * COUNT,
                           .energy = r.d_results + (size_t)4 * COUNT,
                           .virial = r.d_results + (size_t)4 * COUNT + 1};
    /* Capturing the very first call shows that no call allocates or waits. */
    assert_ok(fc_graph_begin(r.setup.stream, &err));
    assert_ok(fc_solver_compute(r.solver, &in, &out, &err));
    assert_ok(fc_graph_end(r.setup.stream, &r.graph, &err));
    return r;
}

static void upload(const replay *r)
{
    void *stream = r->setup.stream;
    assert_ok(fc_device_fill(r->d_results, 0xff, RESULTS * sizeof(double), stream, &err));
    assert_ok(fc_device_copy(r->d_positions, r->system->positions, COUNT * sizeof(double[3]),
                             stream, &err));
    assert_ok(
        fc_device_copy(r->d_charges, r->system->charges, COUNT * sizeof(double), stream, &err));
}

static void expect_twin(const replay *r, const char *method)
{
    double *values = test_alloc(RESULTS, sizeof(double));
    assert_ok(
        fc_device_copy(values, r->d_results, RESULTS * sizeof(double), r->setup.stream, &err));
    const test_result result = {.rows = COUNT,
                                .forces = (double (*)[3])values,
                                .energies = values + (size_t)3 * COUNT,
                                .energy = values + (size_t)4 * COUNT,
                                .virial = values + (size_t)4 * COUNT + 1};
    const test_result twin =
        test_evaluate(fc_p3m_cpu(), FC_DOUBLE, r->system, test_params(NULL, method));
    test_expect_same(&result, &twin, 1e-11, method); /* the limit in double */
}

static void release(replay *r)
{
    fc_graph_destroy(r->graph);
    fc_solver_destroy(r->solver);
    fc_stream_destroy(r->setup.stream);
    fc_device_free(r->d_positions);
    fc_device_free(r->d_charges);
    fc_device_free(r->d_results);
}

Test(gpu_embedding, two_graphs_run_at_once_and_follow_their_particles_and_box)
{
    test_need_gpu();
    static const char *const METHODS[] = {
        "alpha=0.8 cutoff=3.5 mesh=24,25,28 order=5 diff=ad skin=0.2",
        "alpha=0.9 cutoff=3 mesh=20,20,48 order=4 diff=ik slab=2"};
    replay replays[] = {capture(test_text("%s kernel=tiled", METHODS[0]), 1),
                        capture(METHODS[1], 2)};
    static const double STRETCH[] = {1, 1.01, 0.4, 3};
    for (int step = 0; step < 4; step++) {
        for (replay *r = replays; r < replays + 2; r++) {
            for (int a = 0; a < 3; a++) {
                r->system->box.cell[a][a] *= STRETCH[step];
                for (int i = 0; i < COUNT; i++)
                    r->system->positions[i][a] = STRETCH[step] * r->system->positions[i][a] + 0.1;
            }
            r->system->box.cell[1][0] = 0.3 * step;
            r->setup.box = r->system->box;
            assert_ok(fc_solver_update(r->solver, &r->setup, &err));
            upload(r);
        }
        for (int n = 0; n < 20; n++)
            assert_ok(fc_graph_launch(replays[n % 2].graph, replays[n % 2].setup.stream, &err));
        for (int n = 0; n < 2; n++)
            expect_twin(&replays[n], METHODS[n]);
    }
    for (int n = 0; n < 2; n++)
        release(&replays[n]);
}

Test(gpu_embedding, a_position_that_is_not_finite_sets_a_flag_and_spoils_nothing_else)
{
    test_need_gpu();
    const char *method = "alpha=0.8 cutoff=3.5 mesh=24,24,48 order=5 diff=ad slab=2";
    static const double BAD[] = {NAN, INFINITY, -INFINITY};
    for (int n = 0; n < 3; n++) {
        replay r = capture(test_text("%s kernel=%s", method, n == 1 ? "atomic" : "tiled"), 3);
        r.system->positions[77][n] = BAD[n];
        upload(&r);
        assert_ok(fc_graph_launch(r.graph, r.setup.stream, &err));
        expect_refusal(fc_solver_check(r.solver, &err), FC_ERR_INPUT, "particle 77");
        assert_ok(fc_solver_check(r.solver, &err));
        r.system->positions[77][n] = 0;
        r.system->charges[77] = 0;
        expect_twin(&r, method);
        release(&r);
    }
}

Test(gpu_embedding, the_largest_finite_positions_stay_on_the_mesh)
{
    test_need_gpu();
    static const char *const KERNELS[] = {"tiled", "atomic"};
    for (int n = 0; n < 2; n++) {
        replay r =
            capture(test_text("alpha=0.8 cutoff=3.5 mesh=24 order=5 kernel=%s", KERNELS[n]), 4);
        r.system->positions[1][0] = 1.7e308;
        r.system->positions[2][1] = -1.7e308;
        r.system->positions[3][2] = 1e30;
        upload(&r);
        assert_ok(fc_graph_launch(r.graph, r.setup.stream, &err));
        assert_ok(fc_solver_check(r.solver, &err));
        release(&r);
    }
}

Test(gpu_embedding, memory_is_within_100_bytes_a_particle_and_12_meshes)
{
    test_need_gpu();
    static const struct {
        size_t particles, nodes;
        const char *method;
    } SIZES[] = {
        {1 << 22, (size_t)32 * 32 * 32, "mesh=32 diff=ad deterministic=1"},
        {1000, (size_t)128 * 128 * 128, "mesh=128 diff=ik deterministic=1"},
        {1000, (size_t)125 * 135 * 150, "mesh=125,135,150 diff=ik"},
        {1000, (size_t)192 * 192 * 192, "mesh=192 diff=ad"},
    };
    for (size_t n = 0; n < sizeof SIZES / sizeof *SIZES; n++) {
        const fc_setup setup = {
            .size = sizeof setup,
            .params = test_params(test_params(NULL, "alpha=0.8 cutoff=3 order=5"), SIZES[n].method),
            .box = fc_box_orthorhombic(100, 100, 100),
            .capacity = SIZES[n].particles,
            .precision = FC_SINGLE};
        fc_solver *solver = NULL;
        assert_ok(fc_solver_create(fc_p3m_gpu(), &setup, &solver, &err));
        const size_t bytes = fc_solver_device_bytes(solver);
        const size_t limit = 100 * SIZES[n].particles + 12 * sizeof(float) * SIZES[n].nodes;
        cr_expect(bytes <= limit && bytes > limit / 6, "%s: %zu bytes, limit %zu", SIZES[n].method,
                  bytes, limit);
        fc_solver_destroy(solver);
    }
}

/* Water's density, cutoff and skin. */
Test(gpu_embedding, memory_with_a_kept_list_is_within_400_bytes_a_particle)
{
    test_need_gpu();
    const fc_setup setup = {
        .size = sizeof setup,
        .params = test_params(NULL, "alpha=2.88 cutoff=1 skin=0.1 mesh=128 order=5 diff=ad"),
        .box = fc_box_orthorhombic(18, 18, 18),
        .capacity = 583200,
        .precision = FC_SINGLE};
    fc_solver *solver = NULL;
    assert_ok(fc_solver_create(fc_p3m_gpu(), &setup, &solver, &err));
    const size_t bytes = fc_solver_device_bytes(solver), meshes = 3 * sizeof(float) << 21;
    cr_expect(bytes <= 400 * setup.capacity + meshes && bytes > 200 * setup.capacity, "%zu bytes",
              bytes);
    fc_solver_destroy(solver);
}

Test(gpu_embedding, a_skin_too_wide_for_the_box_takes_no_memory)
{
    test_need_gpu();
    size_t bytes[2];
    for (int has_skin = 0; has_skin < 2; has_skin++) {
        const char *method = test_text("part=real alpha=2.88 cutoff=1 skin=%d", 9 * has_skin);
        const fc_setup setup = {.size = sizeof setup,
                                .params = test_params(NULL, method),
                                .box = fc_box_orthorhombic(18, 18, 18),
                                .capacity = 583200};
        fc_solver *solver = NULL;
        assert_ok(fc_solver_create(fc_p3m_gpu(), &setup, &solver, &err));
        bytes[has_skin] = fc_solver_device_bytes(solver);
        fc_solver_destroy(solver);
    }
    cr_expect_eq(bytes[1], bytes[0]);
}

Test(gpu_embedding, what_does_not_fit_is_refused_and_the_next_solver_works)
{
    test_need_gpu();
    const fc_system *system = test_random_charges(fc_box_orthorhombic(10, 10, 10), 100, 5);
    const fc_params *params = test_params(NULL, "alpha=0.8 cutoff=3 mesh=32 order=7");
    fc_solver *solver = NULL;
    fc_setup setup = test_setup(system, test_params(params, "tile=16"), FC_DOUBLE);
    expect_refusal(fc_solver_create(fc_p3m_gpu(), &setup, &solver, &err), FC_ERR_INPUT, "tile 16");
    /* Over 230 GB. */
    setup.params = test_params(params, "mesh=1280");
    setup.capacity = 2000000000;
    expect_refusal(fc_solver_create(fc_p3m_gpu(), &setup, &solver, &err), FC_ERR_MEMORY,
                   "out of memory");
    setup.device = 1000;
    expect_refusal(fc_solver_create(fc_p3m_gpu(), &setup, &solver, &err), FC_ERR_NO_DEVICE, "1000");

    const test_result twin = test_evaluate(fc_p3m_cpu(), FC_DOUBLE, system, params);
    const test_result result = test_evaluate(fc_p3m_gpu(), FC_DOUBLE, system, params);
    test_expect_same(&result, &twin, 1e-11, "after the refusals");
}
