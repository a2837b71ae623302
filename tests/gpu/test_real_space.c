/* The real-space kernels against their CPU twin. */
#include "core/box.h"
#include "core/solver.h"
#include "core/vec3.h"
#include "gpu/device.h"
#include "tests/gpu/twin.h"
#include "tests/support/compare.h"
#include "tests/support/expect.h"
#include "tests/support/gpu.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

static const test_call FORCES_ONLY = {.omitted = ~(unsigned)FC_OUT_FORCES};

static void expect_twin(const fc_system *system, const char *method)
{
    test_expect_twin(system, test_text("part=real %s", method),
                     (const char *const[]){"deterministic=0", "deterministic=1", NULL});
}

/* The fit holds up to alpha cutoff = 3.3 or so; beyond, the closed form takes over. */
Test(gpu_twin, real_part_with_weak_and_strong_screening)
{
    const fc_system *system = test_jittered_lattice(test_triclinic_box(), 12);
    static const double ALPHAS[] = {0.01, 0.4, 0.93, 1.04, 1.1, 1.2, 2};
    for (size_t n = 0; n < sizeof ALPHAS / sizeof *ALPHAS; n++)
        expect_twin(system, test_text("cutoff=3 alpha=%g", ALPHAS[n]));
}

/* The force is 1/300 of the bare one, so an error in proportion to that would show. */
Test(gpu_twin, real_part_of_a_lone_screened_pair)
{
    const double rows[][4] = {{1, 1, 1, 1}, {3, 2.5, 1.75, -1}};
    expect_twin(test_charges(fc_box_orthorhombic(7, 7, 7), 2, rows), "cutoff=3 alpha=1");
}

Test(gpu_twin, real_part_of_a_screened_pair_among_uncharged_particles)
{
    fc_system *system = test_jittered_lattice(fc_box_orthorhombic(7, 7, 7), 8);
    memset(system->charges, 0, system->count * sizeof *system->charges);
    const double positions[2][3] = {{1, 1, 1}, {3, 2.5, 1.75}};
    memcpy(system->positions, positions, sizeof positions);
    system->charges[0] = 1;
    system->charges[1] = -1;
    expect_twin(system, "cutoff=3 alpha=1");
}

/* Their bare force is 10,000 times any other, and must not pass through the sums. */
Test(gpu_twin, real_part_when_excluded_partners_nearly_coincide)
{
    fc_system *system = test_molecules(test_jittered_lattice(test_triclinic_box(), 12), 2, 0.01);
    for (size_t i = 0; i < system->count; i++) /* neutral pairs would leave next to no force */
        system->charges[i] = fabs(system->charges[i]) * (i / 2 % 2 ? 1 : -1);
    expect_twin(system, "cutoff=3 alpha=1");
}

Test(gpu_twin, real_part_when_large_molecules_reach_past_the_cutoff)
{
    expect_twin(test_molecules(test_jittered_lattice(test_sheared_box(), 12), 24, 1.2),
                "cutoff=2 alpha=1.4");
    expect_twin(test_molecules(test_jittered_lattice(test_triclinic_box(), 6), 6, 1.5),
                "cutoff=9 alpha=0.3");
}

/* A cluster's table of partners is half full, too full for some clusters, and too small for all. */
Test(gpu_twin, real_part_with_many_partners)
{
    static const size_t SIZES[] = {12, 60, 200};
    for (size_t n = 0; n < sizeof SIZES / sizeof *SIZES; n++) {
        const fc_system *system = test_molecules(
            test_jittered_lattice(fc_box_orthorhombic(14, 15, 16), 12), SIZES[n], 1.5);
        expect_twin(system, "cutoff=3 alpha=0.9");
        expect_twin(system, "cutoff=3 alpha=0.9 skin=0.3");
    }
}

/* The search tests distances in half precision, from the centre of a cluster. Here each charge has
 * a neighbour just inside the cutoff, and a cluster is up to hundreds of cutoffs wide. */
Test(gpu_twin, real_part_when_pairs_at_the_cutoff_lie_far_apart)
{
    for (int spacing = 1; spacing <= 256; spacing *= 4) {
        const double side = 10 * spacing;
        fc_system *system = test_jittered_lattice(fc_box_orthorhombic(side, side, side), 10);
        uint64_t seed = 4;
        for (size_t i = 1; i < system->count; i += 2) {
            double step[3];
            for (int a = 0; a < 3; a++)
                step[a] = test_random(&seed) - 0.5;
            fc_add_scaled(system->positions[i - 1], 0.9995 / fc_norm(step), step,
                          system->positions[i]);
        }
        expect_twin(system, "cutoff=1 alpha=0.3");
    }
}

/* Without totals, single precision sums these in floats: by a series up to alpha r = 1, and then in
 * closed form. Wrapping cuts the molecules at the faces. */
Test(gpu_twin, real_part_of_wrapped_molecules_of_every_width)
{
    for (size_t size = 3; size <= 8; size += 5) {
        fc_system *system =
            test_molecules(test_jittered_lattice(fc_box_orthorhombic(12, 12, 12), 6), size, 1);
        for (size_t i = 0; i < 3 * system->count; i++)
            system->positions[i / 3][i % 3] = fmod(system->positions[i / 3][i % 3] + 12, 12);
        expect_twin(system, "alpha=0.8 cutoff=4");
    }
}

/* In each column one cluster has members on both sides of the gap. */
Test(gpu_twin, real_part_when_clusters_span_a_vacuum)
{
    fc_system *system = test_jittered_lattice(fc_box_orthorhombic(12, 12, 12), 12);
    system->box.cell[2][2] = 200;
    for (size_t i = 0; i < system->count; i++)
        system->positions[i][2] -= 6;
    expect_twin(system, "cutoff=3 alpha=0.9");
}

Test(gpu_twin, real_part_refuses_coincident_charges)
{
    fc_system *system = test_jittered_lattice(fc_box_orthorhombic(8, 8, 8), 8);
    memcpy(system->positions[300], system->positions[17], sizeof *system->positions);
    const fc_params *params = test_params(NULL, "part=real cutoff=3 alpha=0.9");
    for (fc_precision precision = FC_DOUBLE; precision <= FC_MIXED; precision++) {
        const fc_setup setup = test_setup(system, params, precision);
        const test_solver solver = test_solver_create(fc_p3m_gpu(), &setup);
        test_result result;
        expect_refusal(test_try_compute(solver, system, &FORCES_ONLY, &result, &err), FC_ERR_INPUT,
                       "particle 300 coincides");
        fc_solver_destroy(solver.handle);
    }
}

Test(gpu_twin, real_part_refuses_charges_so_close_that_floats_overflow)
{
    const double rows[][4] = {{0, 1, 1, 1}, {1e-14, 1, 1, -1}};
    const fc_system *system = test_charges(fc_box_orthorhombic(8, 8, 8), 2, rows);
    const fc_setup setup =
        test_setup(system, test_params(NULL, "part=real cutoff=3 alpha=0.9"), FC_MIXED);
    const test_solver solver = test_solver_create(fc_p3m_gpu(), &setup);
    test_result result;
    expect_refusal(test_try_compute(solver, system, &FORCES_ONLY, &result, &err), FC_ERR_INPUT,
                   "particle 1 coincides");
    fc_solver_destroy(solver.handle);
}

/* A graph keeps the fitted law that it was captured with. It is captured with `first`, and then
 * runs with `second` and with `first` again. */
static void expect_graph_follows(const char *first, const char *second)
{
    test_need_gpu();
    const fc_system *system =
        test_rounded(test_jittered_lattice(test_triclinic_box(), 10), FC_SINGLE);
    const size_t count = system->count;
    const fc_params *params = test_params(NULL, test_text("part=real cutoff=3 %s", first));
    fc_setup setup = test_setup(system, params, FC_MIXED);
    assert_ok(fc_stream_create(&setup.stream, &err));
    const test_solver solver = test_solver_create(fc_p3m_gpu(), &setup);
    void *d_memory = NULL, *graph = NULL;
    assert_ok(fc_device_alloc(7 * count * sizeof(double), &d_memory, &err));
    double *d_positions = d_memory, *d_charges = d_positions + 3 * count,
           *d_forces = d_charges + count;
    const size_t bytes = count * sizeof(double);
    assert_ok(fc_device_copy(d_positions, system->positions, 3 * bytes, setup.stream, &err));
    assert_ok(fc_device_copy(d_charges, system->charges, bytes, setup.stream, &err));
    const fc_input in = {
        .size = sizeof in, .count = count, .positions = d_positions, .charges = d_charges};
    const fc_output out = {.size = sizeof out, .forces = d_forces};
    assert_ok(fc_graph_begin(setup.stream, &err));
    assert_ok(fc_solver_compute(solver.handle, &in, &out, &err));
    assert_ok(fc_graph_end(setup.stream, &graph, &err));

    for (const char *const *next = (const char *const[]){second, first, NULL}; *next; next++) {
        setup.params = test_params(params, *next);
        assert_ok(fc_solver_update(solver.handle, &setup, &err));
        assert_ok(fc_graph_launch(graph, setup.stream, &err));
        const test_result result = {.rows = count, .forces = test_alloc(count, sizeof(double[3]))};
        assert_ok(fc_device_copy(result.forces, d_forces, 3 * bytes, setup.stream, &err));
        const test_result twin = test_evaluate(fc_p3m_cpu(), FC_DOUBLE, system, setup.params);
        test_expect_same(&result, &twin, 1e-5, *next); /* the limit in mixed precision */
    }
    fc_graph_destroy(graph);
    fc_solver_destroy(solver.handle);
    fc_stream_destroy(setup.stream);
    fc_device_free(d_memory);
}

Test(gpu_twin, real_part_in_a_graph_follows_a_new_splitting)
{
    expect_graph_follows("alpha=0.9", "alpha=0.7");
    expect_graph_follows("splitting=prolate bandwidth=11", "splitting=prolate bandwidth=8");
}

/* Solvers that keep their lists, one in each precision. The screening is weak, so that one missing
 * pair at the cutoff would be ten times the tolerance. */
typedef struct kept {
    fc_setup setup;
    test_solver solver[FC_MIXED + 1];
} kept;

static const double SKIN = 0.5;

static kept kept_create(const fc_system *system)
{
    const char *method = test_text("part=real cutoff=2.5 alpha=0.3 skin=%g", SKIN);
    kept k = {.setup = test_setup(system, test_params(NULL, method), FC_DOUBLE)};
    for (k.setup.precision = FC_DOUBLE; k.setup.precision <= FC_MIXED; k.setup.precision++)
        k.solver[k.setup.precision] = test_solver_create(fc_p3m_gpu(), &k.setup);
    return k;
}

static void kept_destroy(const kept *k)
{
    for (int precision = FC_DOUBLE; precision <= FC_MIXED; precision++)
        fc_solver_destroy(k->solver[precision].handle);
}

static void expect_fresh_result(kept *k, const fc_system *system, const char *after)
{
    const fc_system *rounded = test_rounded(system, FC_SINGLE);
    const test_result twin = test_evaluate(fc_p3m_cpu(), FC_DOUBLE, rounded, k->setup.params);
    k->setup.box = rounded->box;
    for (fc_precision precision = FC_DOUBLE; precision <= FC_MIXED; precision++) {
        k->setup.precision = precision;
        assert_ok(fc_solver_update(k->solver[precision].handle, &k->setup, &err));
        const char *what = test_text("after %s in %s", after, fc_precision_names[precision]);
        const double tolerance = test_tolerance_of(precision);
        const test_result forces = test_compute(k->solver[precision], rounded, &FORCES_ONLY);
        const test_result all = test_compute(k->solver[precision], rounded, NULL);
        test_expect_same(&forces, &twin, tolerance, test_text("%s, forces only", what));
        test_expect_same(&all, &twin, tolerance, what);
    }
}

/* 4096 particles, in a box that is wide enough for a list to be kept. */
static fc_system *liquid(fc_box box)
{
    for (int n = 0; n < 9; n++)
        box.cell[n / 3][n % 3] *= 1.6;
    return test_jittered_lattice(box, 16);
}

/* Particles of odd and even index go opposite ways, so that some pairs close at twice the step. */
static void drift(fc_system *system, double step)
{
    for (size_t i = 0; i < system->count; i++)
        system->positions[i][i / 2 % 3] += i % 2 ? step : -step;
}

/* x += share * (the coordinate along `by`), for the particles and the cell alike. */
static void strain(fc_system *system, int by, double share)
{
    for (size_t i = 0; i < system->count; i++)
        system->positions[i][0] += share * system->positions[i][by];
    for (int a = 0; a < 3; a++)
        system->box.cell[a][0] += share * system->box.cell[a][by];
    system->box.origin[0] += share * system->box.origin[by];
}

Test(gpu_twin, skin_through_every_shell_and_a_rebuild)
{
    fc_system *system = test_molecules(liquid(test_triclinic_box()), 3, 0.3);
    kept k = kept_create(system);
    for (int step = 0; step < 9; step++, drift(system, SKIN / 12.1))
        expect_fresh_result(&k, system, test_text("%d steps", step));
    kept_destroy(&k);
}

Test(gpu_twin, skin_in_a_box_that_shrinks_and_shears)
{
    fc_system *system = liquid(test_sheared_box());
    kept k = kept_create(system);
    for (int step = 0; step < 10; step++, strain(system, step / 6, -0.04))
        expect_fresh_result(&k, system, test_text("%d strains", step));
    system->box.cell[1][1] *= 0.98;
    expect_fresh_result(&k, system, "a new box around the same positions");
    strain(system, 0, -0.7);
    expect_fresh_result(&k, system, "a box too thin for a list");
    kept_destroy(&k);
}

/* The list keeps its basis, which the strain leaves no longer the shortest. Partners all over the
 * cell must still find their nearest images. */
Test(gpu_twin, skin_in_a_dodecahedron_under_a_barostat)
{
    const fc_box box = {.cell = {{11, 0, 0}, {0, 11, 0}, {5.5, 5.5, 11 * M_SQRT1_2}},
                        .periodic = {1, 1, 1}};
    fc_system *system = test_molecules(liquid(box), 2, 12);
    kept k = kept_create(system);
    for (int step = 0; step < 6; step++, strain(system, 0, step < 3 ? 0.03 : -0.04))
        expect_fresh_result(&k, system, test_text("%d strains", step));
    kept_destroy(&k);
}

Test(gpu_twin, skin_whatever_the_caller_changes)
{
    fc_system *system = liquid(test_triclinic_box());
    const double charge = system->charges[5];
    system->charges[5] = 0;
    kept k = kept_create(system);
    expect_fresh_result(&k, system, "the first call");
    for (int a = 0; a < 3; a++)
        system->positions[9][a] += 2 * system->box.cell[1][a];
    expect_fresh_result(&k, system, "a move to another image");
    system->positions[4095][0] += 3.3;
    expect_fresh_result(&k, system, "a jump");
    for (size_t i = 0; i < system->count; i += 2)
        system->charges[i] *= -1.5;
    expect_fresh_result(&k, system, "new charges");
    system->charges[5] = charge;
    expect_fresh_result(&k, system, "a first charge");
    system->charges[6] = 0;
    expect_fresh_result(&k, system, "a lost charge");
    expect_fresh_result(&k, test_head(system, 3001), "fewer particles");
    expect_fresh_result(&k, system, "more particles");
    for (size_t i = 0; i < system->count / 2; i++)
        for (int a = 0; a < 3; a++) {
            const double first = system->positions[i][a];
            system->positions[i][a] = system->positions[system->count - 1 - i][a];
            system->positions[system->count - 1 - i][a] = first;
        }
    expect_fresh_result(&k, system, "another order");
    static const fc_excluded_pair PAIRS[] = {{0, 1, 0}, {1, 2, 0.5}, {1, 17, 0}, {1, 257, 0}};
    assert_ok(fc_system_exclude(system, PAIRS, 4, &err));
    expect_fresh_result(&k, system, "new exclusions");
    k.setup.params = test_params(k.setup.params, "cutoff=2.8");
    expect_fresh_result(&k, system, "a longer cutoff");
    kept_destroy(&k);
}

/* A small crowd gives its clusters several segments each, and a large one outgrows the list. After
 * that the solver does without a list for 32 calls. */
Test(gpu_twin, skin_when_particles_crowd_together)
{
    fc_system *system = liquid(fc_box_orthorhombic(10, 10, 10));
    kept k = kept_create(system);
    for (size_t crowd = 800; crowd < system->count; crowd *= 5) {
        fc_system *crowded = test_copy(system);
        for (size_t n = 0; n < crowd; n++)
            for (int a = 0; a < 3; a++)
                crowded->positions[n * 1237 % system->count][a] /= 9;
        expect_fresh_result(&k, crowded, test_text("a crowd of %zu", crowd));
        drift(crowded, SKIN / 5);
        expect_fresh_result(&k, crowded, test_text("a step of a crowd of %zu", crowd));
    }
    for (int call = 0; call < 32; call++)
        test_compute(k.solver[FC_SINGLE], system, &FORCES_ONLY);
    expect_fresh_result(&k, system, "the crowd has gone");
    kept_destroy(&k);
}

Test(gpu_twin, skin_when_clusters_span_a_vacuum)
{
    fc_system *system = liquid(fc_box_orthorhombic(10, 10, 10));
    system->box.cell[2][2] = 40;
    kept k = kept_create(system);
    for (int step = 0; step < 3; step++, drift(system, SKIN / 5))
        expect_fresh_result(&k, system, test_text("%d steps", step));
    kept_destroy(&k);
}
