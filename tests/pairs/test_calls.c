/* How pair-mesh is called: layouts, intermediates, ramps and other updates. */
#include "core/vec3.h"
#include "tests/pairs/variants.h"
#include "tests/support/arrays.h"

static const char ROUGH[] = "mesh=18,20,21 order=4";

MESH_TEST(pair_calls, strides_and_accumulate_change_only_the_layout)
{
    const fc_system *system = typed_system(test_triclinic_box(), 77, 2, 1);
    const fc_params *params = pair_params(all_styles(), ROUGH);
    const test_result packed = mesh_result(v, system, params, "packed");
    const test_solver solver = mesh_solver(v, system, params);
    test_call call = {.position_stride = 4, .force_stride = 4, .energy_stride = 3};
    const test_result strided = test_compute(solver, system, &call);
    expect_mesh_result(v, &strided, &packed, 0, "strided");

    call.accumulate_into = (const double (*)[3])packed.forces;
    const test_result added = test_compute(solver, system, &call);
    test_result expected = packed;
    expected.forces = test_add_scaled(&packed, 1, &packed).forces;
    expect_mesh_result(v, &added, &expected, 0, "accumulated");
    fc_solver_destroy(solver.handle);
}

MESH_TEST(pair_calls, each_output_can_be_had_alone)
{
    const fc_system *system = typed_system(test_triclinic_box(), 77, 2, 2);
    const fc_params *params = pair_params(all_styles(), ROUGH);
    const test_result all = mesh_result(v, system, params, "all");
    for (unsigned bit = 1; bit <= FC_PAIR_OUTPUTS; bit *= 2) {
        if (!(bit & FC_PAIR_OUTPUTS))
            continue;
        const test_solver solver = mesh_solver(v, system, params);
        const test_result alone = test_compute(solver, system, &(test_call){.omitted = ~bit});
        expect_mesh_result(v, &alone, &all, 0, test_text("output %u", bit));
        fc_solver_destroy(solver.handle);
    }
}

MESH_TEST(pair_calls, nothing_is_kept_from_the_last_call)
{
    const fc_system *first = typed_system(test_triclinic_box(), 90, 2, 3);
    fc_system *second = typed_system(test_triclinic_box(), 31, 2, 4);
    memset(second->types, 0, second->count * sizeof *second->types);
    const fc_params *params = pair_params(all_styles(), ROUGH);
    const test_solver solver = mesh_solver(v, first, params);
    const fc_system *const sequence[] = {first, second, test_head(first, 0), first};
    for (int n = 0; n < 4; n++) {
        const test_result result = test_compute(solver, sequence[n], NULL);
        const test_result fresh = mesh_result(v, sequence[n], params, "fresh");
        expect_mesh_result(v, &result, &fresh, 0, test_text("call %d", n));
    }
    fc_solver_destroy(solver.handle);
}

static const char *ramped_pairs(const char *amplitude)
{
    return test_text("{types: [A, A], style: gaussian, sigma: 1, amplitude: %s},"
                     "{types: [A, B], style: erf, sigma: 1, radius: 0.8, amplitude: %s},"
                     "{types: [B, B], style: gaussian, sigma: 1.2, amplitude: 2}",
                     amplitude, amplitude);
}

/* The fresh solvers have no ramp, only the amplitude that it should have reached. */
static void expect_ramp(const mesh_variant *v, const char *text, double from, double to)
{
    enum { STEPS = 4 };
    const fc_system *system = typed_system(test_triclinic_box(), 40, 2, 5);
    const char *pairs = ramped_pairs(test_text("%g, ramp: {to: %g, steps: %d}", from, to, STEPS));
    const test_solver solver = mesh_solver(v, system, pair_params(pairs, text));
    static const int SEQUENCE[] = {0, 1, 2, 3, STEPS, 1000000, 1};
    for (size_t n = 0; n < sizeof SEQUENCE / sizeof *SEQUENCE; n++) {
        const char *what = test_text("%s step=%d", text, SEQUENCE[n]);
        const fc_setup setup = mesh_setup(v, system, pair_params(pairs, what));
        assert_ok(fc_solver_update(solver.handle, &setup, &err));
        const test_result result = test_compute(solver, system, NULL);
        const double amplitude = from + (to - from) * fmin(SEQUENCE[n], STEPS) / STEPS;
        const fc_params *fixed = pair_params(ramped_pairs(test_text("%g", amplitude)), text);
        const test_result fresh =
            test_evaluate(v->method, v->precision, system, test_params(fixed, v->tuning));
        expect_mesh_result(v, &result, &fresh, 0, what);
    }
    fc_solver_destroy(solver.handle);
}

MESH_TEST(pair_ramps, equal_a_fresh_solver_at_every_step)
{
    expect_ramp(v, ROUGH, 10, 15);
    expect_ramp(v, ROUGH, -1, 1);
}

Test(pair_ramps, equal_a_fresh_direct_sum_at_every_step)
{
    const mesh_variant direct = {fc_pair_direct_cpu(), FC_DOUBLE, "", 0};
    expect_ramp(&direct, "", 10, 15);
    expect_ramp(&direct, "", -1, 1);
}

Test(pair_ramps, and_new_boxes_are_taken_without_a_new_plan)
{
    const fc_method *method = fc_pair_mesh_cpu();
    const fc_system *system = typed_system(test_triclinic_box(), 10, 2, 1);
    fc_setup setup = test_setup(system, pair_params(ramped_pairs("1"), ROUGH), FC_DOUBLE);
    void *state = NULL;
    assert_ok(method->create(&setup, &state, &err));
    setup.params =
        test_params(pair_params(ramped_pairs("7, ramp: {to: 0, steps: 9}"), ROUGH), "step=3");
    setup.box = test_sheared_box();
    assert_ok(method->update(state, &setup, &err));
    method->destroy(state);
}

MESH_TEST(pair_updates, each_change_equals_a_fresh_solver)
{
    const char *gaussian = "{types: [A, A], style: gaussian, amplitude: 3, sigma: 1}";
    const char *table = "{types: [A, A], style: table, k: [0, 1, 2, 3], u: [3, %d, 0.5, 0]}";
    const fc_box cube = fc_box_orthorhombic(10, 10, 10), sheared = test_triclinic_box();
    const struct {
        const char *pairs, *text;
        fc_box box;
        int types;
    } steps[] = {
        {gaussian, "mesh=16 order=3", cube, 1},
        {gaussian, "mesh=16 order=3", sheared, 1},
        {gaussian, "mesh=16 order=3 deconvolve=0", sheared, 1},
        {gaussian, "mesh=16 order=3 deconvolve=0", sheared, 2},
        {"{types: [A, A], style: gaussian, amplitude: 3, sigma: 1.5}", "mesh=16 order=3", cube, 2},
        {"{types: [A, B], style: gaussian, amplitude: 3, sigma: 1.5}", "mesh=16 order=3", cube, 2},
        {test_text(table, 2), "mesh=16 order=3", cube, 2},
        {test_text(table, 1), "mesh=16 order=3", cube, 2},
        {all_styles(), "mesh=16 order=3", cube, 2},
        {all_styles(), "mesh=16 order=3", sheared, 2},
        {all_styles(), "mesh=16 order=4", sheared, 2},
        {all_styles(), "mesh=18 order=4", sheared, 2},
        {all_styles(), "mesh=18 order=4", sheared_plane(), 2},
    };
    const test_solver solver =
        mesh_solver(v, typed_system(cube, 50, 1, 6), pair_params(gaussian, steps[0].text));
    for (size_t n = 0; n < sizeof steps / sizeof *steps; n++) {
        const fc_system *system = typed_system(steps[n].box, 50, steps[n].types, 6);
        const fc_params *params = pair_params(steps[n].pairs, steps[n].text);
        const fc_setup setup = mesh_setup(v, system, params);
        assert_ok(fc_solver_update(solver.handle, &setup, &err));
        const fc_setup refused = mesh_setup(v, system, pair_params("{style: erf}", steps[n].text));
        expect_refusal(fc_solver_update(solver.handle, &refused, &err), FC_ERR_INPUT, "missing");
        const test_result result = test_compute(solver, system, NULL);
        const test_result fresh = mesh_result(v, system, params, "fresh");
        expect_mesh_result(v, &result, &fresh, 0, test_text("change %zu", n));
    }
    fc_solver_destroy(solver.handle);
}

MESH_TEST(pair_calls, a_bad_type_or_position_is_reported_and_the_next_call_works)
{
    const fc_system *system = typed_system(test_triclinic_box(), 50, 2, 7);
    const fc_params *params = pair_params(all_styles(), ROUGH);
    const test_solver solver = mesh_solver(v, system, params);
    static const int32_t BAD[] = {2, -1, 256, INT32_MAX, INT32_MIN};
    test_result result;
    fc_system *bad = test_copy(system);
    for (size_t n = 0; n < sizeof BAD / sizeof *BAD; n++) {
        bad->types[17] = BAD[n];
        expect_refusal(test_try_compute(solver, bad, NULL, &result, &err), FC_ERR_INPUT, "type");
    }
    bad = test_copy(system);
    bad->positions[23][1] = NAN;
    expect_refusal(test_try_compute(solver, bad, NULL, &result, &err), FC_ERR_INPUT, "particle 23");
    fc_system untyped = *bad;
    untyped.types = NULL;
    expect_refusal(test_try_compute(solver, &untyped, NULL, &result, &err), FC_ERR_INPUT,
                   "needs types");

    result = test_compute(solver, system, NULL);
    const test_result fresh = mesh_result(v, system, params, "fresh");
    expect_mesh_result(v, &result, &fresh, 0, "after the errors");
    fc_solver_destroy(solver.handle);
}

/* The types lie in every third element. */
static double *inspected(const mesh_variant *v, const fc_system *system, const fc_params *params,
                         const char *name, size_t expected_count)
{
    const test_solver solver = mesh_solver(v, system, params);
    const fc_memory memory = v->method->memory;
    int32_t *spaced = test_alloc(3 * system->count, sizeof *spaced);
    for (size_t i = 0; i < 3 * system->count; i++)
        spaced[i] = i % 3 ? -1 : system->types[i / 3];
    test_array positions = test_array_of_reals(
        memory, v->precision, (const double *)system->positions, 3 * system->count);
    test_array types = test_array_of_bytes(memory, spaced, 3 * system->count * sizeof *spaced);
    const fc_input in = {sizeof in, system->count, positions.data, .types = types.data,
                         .type_stride = 3};
    size_t count = 0;
    assert_ok(fc_solver_inspect(solver.handle, &in, name, NULL, &count, &err));
    cr_assert(count == expected_count, "%s has %zu numbers, not %zu", name, count, expected_count);
    double *values = test_alloc(count, sizeof *values);
    assert_ok(fc_solver_inspect(solver.handle, &in, name, values, &count, &err));
    test_array_finish_input(&positions, "the positions");
    test_array_finish_input(&types, "the types");
    fc_solver_destroy(solver.handle);
    return values;
}

static void expect_mesh(const mesh_variant *v, const double *actual, const double *expected,
                        size_t count, const char *what)
{
    double error2 = 0, size2 = 0;
    for (size_t i = 0; i < count; i++) {
        error2 += pow(actual[i] - expected[i], 2);
        size2 += pow(expected[i], 2);
    }
    expect_near(sqrt(error2 / size2), 0, v->rounding, test_text("%s %s", v->tuning, what));
}

/* u and f, as [4][node], of a unit Gaussian of sigma 1 on node 0. Other images are 9 sigma away. */
static double *gaussian_on_nodes(const fc_box *box, const int size[3], int dimensions)
{
    const size_t nodes = (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
    double *values = test_alloc(4 * nodes, sizeof *values);
    for (size_t node = 0; node < nodes; node++)
        for (int image = 0; image < 1 << dimensions; image++) {
            const int at = (int)node;
            const int index[3] = {at / size[2] / size[1], at / size[2] % size[1], at % size[2]};
            double fraction[3], r[3];
            for (int a = 0; a < 3; a++)
                fraction[a] = (double)index[a] / size[a] - (image >> a & 1);
            fc_combine(fraction, box->cell, r);
            const double u = exp(-fc_dot(r, r) / 2) * pow(2 * M_PI, -dimensions / 2.0);
            values[node] += u;
            for (size_t i = 0; i < 3; i++)
                values[(1 + i) * nodes + node] += u * r[i];
        }
    return values;
}

MESH_TEST(pair_calls, intermediates_are_the_density_and_fields_of_one_particle)
{
    /* At order 1 a particle near node 0 is on it, and without `deconvolve` its field is u(r). The
     * meshes reach k = 8, where u(k) is 1e-14. */
    const char *pairs = "{types: [C, B], style: gaussian, amplitude: 1, sigma: 1},"
                        "{types: [A, A], style: gaussian, amplitude: 2, sigma: 1.5}";
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        const fc_box box = {
            {1, 2, 3}, {{10, 1, 0}, {-2, 11, 0}, {1, 1, 10}}, {1, 1, dimensions == 3}};
        const int size[3] = {27, 30, dimensions == 3 ? 28 : 1};
        const size_t nodes = (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
        fc_system *system = typed_system(box, 1, 3, 1);
        memcpy(system->positions[0], (const double[3]){1.0625, 2, 3}, sizeof system->positions[0]);
        system->types[0] = 1;
        const fc_params *sharp =
            pair_params(pairs, dimensions == 3 ? "mesh=27,30,28 order=1" : "mesh=27,30 order=1");
        const fc_params *params = test_params(sharp, "deconvolve=0");
        const double *u = gaussian_on_nodes(&box, size, dimensions), *f = u + nodes;

        double *density = test_alloc(3 * nodes, sizeof *density);
        density[nodes] = (double)nodes / (dimensions == 3 ? 1120 : 112);
        expect_mesh(v, inspected(v, system, params, "density", 3 * nodes), density, 3 * nodes,
                    "density");
        expect_mesh(v, inspected(v, system, params, "potential", 3 * nodes) + 2 * nodes, u, nodes,
                    "potential of C");
        expect_mesh(v, inspected(v, system, params, "force_field", 9 * nodes) + 6 * nodes, f,
                    3 * nodes, "field of C");
        expect_mesh(v, inspected(v, system, sharp, "pair_potential", 2 * nodes) + nodes, u, nodes,
                    "u of B and C");
        expect_mesh(v, inspected(v, system, sharp, "pair_force", 6 * nodes) + 3 * nodes, f,
                    3 * nodes, "f of B and C");
    }
}
