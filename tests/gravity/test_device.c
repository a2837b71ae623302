/* What only the GPU has: launch sizes, graphs, repeatable bits and device memory. */
#include "gpu/device.h"
#include "tests/gravity/variants.h"
#include "tests/support/arrays.h"

GPU_GRAVITY_TEST(EVERY_BASIS, scf_device, launch_sizes_change_only_the_rounding)
{
    static const char *const ORDERS[] = {"nmax=10 lmax=6", "nmax=25 lmax=9"};
    static const char *const LAUNCHES[] = {"block=32 waves=1", "block=96 waves=3", "block=256",
                                           "block=1024 waves=8", "waves=2 deterministic=1"};
    const fc_system *system = gravity_halo(20011, 1);
    for (int o = 0; o < 2; o++) {
        const test_result twin = gravity_twin(v, system, ORDERS[o], NULL);
        for (size_t i = 0; i < sizeof LAUNCHES / sizeof *LAUNCHES; i++) {
            const char *text = test_text("%s %s", ORDERS[o], LAUNCHES[i]);
            const test_result result = gravity_compute(v, system, text, NULL);
            gravity_expect_same(v, &result, &twin, gravity_limit(v, text), text);
        }
    }
    const fc_setup setup = gravity_setup(v, 100, "block=100");
    fc_solver *solver = NULL;
    expect_refusal(fc_solver_create(v->method, &setup, &solver, &err), FC_ERR_INPUT, "block 100");
}

/* More particles than the device has threads, and equal masses, whose rounding does not average. */
GPU_GRAVITY_TEST(EVERY_BASIS | NBODY, gravity_device, long_sums_keep_their_digits)
{
    const fc_system *system = gravity_sample(fc_model_triaxial(), 1200007, 2);
    const fc_system *points = gravity_ladder(0.01, 100, 65);
    const test_call at_points = gravity_at(points, TEST_WHOLE);
    const test_call *call = v->is_scf ? NULL : &at_points;
    const char *text = v->is_scf ? "nmax=4 lmax=3" : "";
    const test_result result = gravity_compute(v, system, text, call);
    const test_result twin = gravity_twin(v, system, text, call);
    gravity_expect_same(v, &result, &twin, v->rounding, "1200007 particles");
}

GPU_GRAVITY_TEST(SCF, scf_device, deterministic_runs_give_the_same_bits)
{
    const char *text = "nmax=13 lmax=7 deterministic=1";
    const fc_system *system = gravity_halo(50021, 3);
    const test_result first = gravity_compute(v, system, text, NULL);
    const test_solver solver = gravity_solver(v, system->count, text);
    const double *coefficients = NULL;
    for (int run = 0; run < 8; run++) {
        const test_result again = test_compute(solver, system, NULL);
        gravity_expect_same(v, &again, &first, 0, test_text("run %d", run));
        if (run == 0)
            coefficients = gravity_coefficients(solver);
        else
            gravity_expect_coefficients(gravity_coefficients(solver), coefficients, 13, 7, 0, text);
    }
    fc_solver_destroy(solver.handle);
}

GPU_GRAVITY_TEST(SCF, scf_device, memory_is_small_and_ignores_the_capacity)
{
    static const size_t CAPACITIES[] = {1000, 1 << 23, 2000000000};
    for (int deterministic = 0; deterministic < 2; deterministic++) {
        size_t bytes[3];
        for (int i = 0; i < 3; i++) {
            const test_solver solver = gravity_solver(
                v, CAPACITIES[i], test_text("nmax=20 lmax=12 deterministic=%d", deterministic));
            bytes[i] = fc_solver_device_bytes(solver.handle);
            fc_solver_destroy(solver.handle);
        }
        cr_expect(bytes[0] > 0 && bytes[0] < 64000000 && bytes[1] == bytes[0] &&
                      bytes[2] == bytes[0],
                  "%s: %zu, %zu and %zu bytes", v->name, bytes[0], bytes[1], bytes[2]);
    }
}

enum { COUNT = 3000 };

/* A solver on a stream of its own, with one evaluation captured as a graph. */
typedef struct replay {
    const char *text;
    void *stream, *graph;
    fc_solver *solver;
    test_array positions, masses, forces, totals;
} replay;

static test_array on_device(fc_precision precision, const void *values, size_t count)
{
    return test_array_of_reals(FC_DEVICE, precision, values, count);
}

static replay capture(const gravity_variant *v, const char *text, bool in_halves)
{
    const fc_system *stale = gravity_halo(COUNT, 4);
    replay r = {.text = text,
                .positions = on_device(v->precision, stale->positions, (size_t)3 * COUNT),
                .masses = on_device(v->precision, stale->masses, COUNT),
                .forces = on_device(v->precision, stale->positions, (size_t)3 * COUNT),
                .totals = on_device(FC_DOUBLE, stale->masses, 10)};
    fc_setup setup = gravity_setup(v, COUNT, text);
    assert_ok(fc_stream_create(&r.stream, &err));
    setup.stream = r.stream;
    r.solver = test_solver_create(v->method, &setup).handle;
    const fc_input in = {
        .size = sizeof in, .count = COUNT, .positions = r.positions.data, .masses = r.masses.data};
    const fc_output out = {.size = sizeof out,
                           .forces = r.forces.data,
                           .energy = r.totals.data,
                           .virial = (double *)r.totals.data + 1};
    /* Capturing the very first call shows that no call allocates or waits. */
    assert_ok(fc_graph_begin(r.stream, &err));
    if (in_halves) {
        assert_ok(fc_solver_expand(r.solver, &in, false, &err));
        assert_ok(fc_solver_evaluate(r.solver, &in, &out, &err));
    } else {
        assert_ok(fc_solver_compute(r.solver, &in, &out, &err));
    }
    assert_ok(fc_graph_end(r.stream, &r.graph, &err));
    return r;
}

static void overwrite(const replay *r, const test_array *array, fc_precision precision,
                      const void *values, size_t count)
{
    const test_array fresh = test_array_of_reals(FC_HOST, precision, values, count);
    assert_ok(fc_device_copy(array->data, fresh.data, fresh.bytes, r->stream, &err));
}

static void finish(const gravity_variant *v, replay *r, const fc_system *system)
{
    assert_ok(fc_solver_check(r->solver, &err));
    double *totals = test_array_finish_output(&r->totals, FC_DOUBLE, "the totals");
    const test_result result = {
        .rows = COUNT,
        .forces = (double (*)[3])test_array_finish_output(&r->forces, v->precision, "the forces"),
        .energy = totals,
        .virial = totals + 1};
    const test_result twin = gravity_twin(v, system, r->text, NULL);
    gravity_expect_same(v, &result, &twin, v->rounding, test_text("a graph of %s", r->text));
    fc_graph_destroy(r->graph);
    fc_solver_destroy(r->solver);
    fc_stream_destroy(r->stream);
    fc_device_free(r->positions.data);
    fc_device_free(r->masses.data);
}

GPU_GRAVITY_TEST(SCF | NBODY, gravity_device, two_graphs_run_at_once_and_follow_their_particles)
{
    replay replays[] = {capture(v, v->is_scf ? "nmax=10 lmax=6" : "G=1", false),
                        capture(v, v->is_scf ? "scale=2 G=3" : "softening=0.1", v->is_scf)};
    const fc_system *systems[2];
    for (unsigned step = 0; step < 2; step++) {
        for (unsigned k = 0; k < 2; k++) {
            const replay *r = &replays[k];
            systems[k] = gravity_halo(COUNT, 10 + 2 * step + k);
            overwrite(r, &r->positions, v->precision, systems[k]->positions, (size_t)3 * COUNT);
            overwrite(r, &r->masses, v->precision, systems[k]->masses, COUNT);
        }
        for (int n = 0; n < 10; n++)
            assert_ok(fc_graph_launch(replays[n % 2].graph, replays[n % 2].stream, &err));
    }
    for (int k = 0; k < 2; k++)
        finish(v, &replays[k], systems[k]);
}
