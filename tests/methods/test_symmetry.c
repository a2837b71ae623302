/* Changes of the input that must not change the answer, however coarse the mesh. */
#include "tests/methods/variants.h"

/* Axis a of the copy is axis from[a] of the original. */
static fc_system *permuted(const fc_system *system, const int from[3])
{
    fc_system *copy = test_copy(system);
    for (int a = 0; a < 3; a++) {
        copy->box.cell[a][a] = system->box.cell[from[a]][from[a]];
        for (size_t i = 0; i < system->count; i++)
            copy->positions[i][a] = system->positions[i][from[a]];
    }
    return copy;
}

static test_result permuted_result(const test_result *result, const int from[3])
{
    const test_result copy = test_add_scaled(result, 0, result);
    for (int a = 0; a < 3; a++) {
        for (size_t i = 0; i < result->rows; i++)
            copy.forces[i][a] = result->forces[i][from[a]];
        for (int b = 0; b < 3; b++)
            copy.virial[3 * a + b] = result->virial[3 * from[a] + from[b]];
    }
    return copy;
}

/* `slack` multiplies the rounding limit. */
static void expect_axes_permute(const variant *v, const fc_system *system, const fc_params *base,
                                const int mesh[3], double slack)
{
    static const int orders[][3] = {{0, 1, 2}, {1, 2, 0}, {2, 0, 1},
                                    {0, 2, 1}, {1, 0, 2}, {2, 1, 0}};
    fc_params *params = test_params(base, test_text("mesh=%d,%d,%d", mesh[0], mesh[1], mesh[2]));
    const test_result twin = test_evaluate(v->twin, FC_DOUBLE, system, params);
    for (size_t p = 0; p < sizeof orders / sizeof *orders; p++) {
        const int *from = orders[p];
        const char *text = test_text("mesh=%d,%d,%d", mesh[from[0]], mesh[from[1]], mesh[from[2]]);
        const test_result result =
            variant_evaluate(v, permuted(system, from), test_params(base, text));
        const test_result expected = permuted_result(&twin, from);
        test_expect_within(&result, &expected, variant_limits(&expected, slack * v->rounding),
                           variant_label(v, text));
    }
}

METHOD_TEST(P3M, symmetry, permuting_the_axes_permutes_the_forces)
{
    const fc_params *params = rough_params(v, "part=reciprocal");
    expect_axes_permute(v, test_random_charges(fc_box_orthorhombic(10, 20, 10), 60, 1), params,
                        (int[3]){18, 38, 18}, 1);

    const fc_system *cube = test_random_charges(fc_box_orthorhombic(10, 10, 10), 60, 2);
    static const int lengths[] = {511, 512, 1025};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        /* ad takes differences of the potential, whose rounding then counts as 1 / h. */
        const double slack = v->is_ad ? lengths[i] / 32.0 : 1;
        expect_axes_permute(v, cube, params, (int[3]){8, 8, lengths[i]}, slack);
    }
}

/* A derivative that is kept on the Nyquist planes breaks this by 3e-5. */
METHOD_TEST(P3M, symmetry, mirroring_x_mirrors_the_forces)
{
    const fc_system *system = test_random_charges(fc_box_orthorhombic(10, 10, 10), 100, 3);
    fc_system *mirror = test_copy(system);
    for (size_t i = 0; i < mirror->count; i++)
        mirror->positions[i][0] *= -1;
    const fc_params *params = rough_params(v, "part=reciprocal mesh=16 alpha=1.008 order=7");
    const test_result result = variant_evaluate(v, mirror, params);
    test_result expected = variant_evaluate(v, system, params);
    expected.virial = NULL;
    for (size_t i = 0; i < expected.rows; i++)
        expected.forces[i][0] *= -1;
    expect_equal_results(v, &result, &expected, "mirrored");
}

static void expect_edges_alike(const variant *v, const fc_params *params, const char *what)
{
    const double just_below = v->precision == FC_SINGLE ? nextafterf(10, 0) : nextafter(10, 0);
    const double edges[] = {-0.0, -1e-20, 10, just_below, -10, 50};
    fc_system *system = test_random_charges(fc_box_orthorhombic(10, 10, 10), 40, 4);
    /* A particle on each face, and one on the corner. */
    double *coordinates[] = {&system->positions[0][0], &system->positions[1][1],
                             &system->positions[2][2], &system->positions[3][0],
                             &system->positions[3][1], &system->positions[3][2]};
    for (size_t c = 0; c < sizeof coordinates / sizeof *coordinates; c++)
        *coordinates[c] = 0;
    const test_solver solver = variant_solver(v, system, params);
    const test_result expected = test_compute(solver, system, NULL);
    for (size_t e = 0; e < sizeof edges / sizeof *edges; e++) {
        for (size_t c = 0; c < sizeof coordinates / sizeof *coordinates; c++)
            *coordinates[c] = edges[e];
        const test_result result = test_compute(solver, system, NULL);
        expect_equal_results(v, &result, &expected, test_text("%s, at %.17g", what, edges[e]));
    }
    fc_solver_destroy(solver.handle);
}

METHOD_TEST(EWALD | P3M, symmetry, all_faces_of_the_box_are_the_same_place)
{
    if (!v->is_p3m)
        expect_edges_alike(v, rough_params(v, ""), "total");
    /* At order 2 the ad force jumps at a node. */
    for (int order = v->is_ad ? 3 : 1; v->is_p3m && order <= FC_MAX_ORDER; order++) {
        const char *text = test_text("order=%d", order);
        expect_edges_alike(v, rough_params(v, text), text);
    }
}

METHOD_TEST(EWALD | P3M, symmetry, the_origin_and_the_order_of_particles_do_not_matter)
{
    enum { COUNT = 101, STEP = 37 };
    const fc_params *params = rough_params(v, "");
    const double origin[3] = {-5.25, 3.5, -17};
    fc_box box = test_triclinic_box();
    memcpy(box.origin, origin, sizeof origin);
    const fc_system *system = test_random_charges(box, COUNT, 5);
    const test_result result = variant_evaluate(v, system, params);

    fc_system *moved = test_copy(system);
    moved->box = test_triclinic_box();
    for (size_t i = 0; i < COUNT; i++)
        for (int a = 0; a < 3; a++)
            moved->positions[i][a] -= origin[a];
    const test_result at_zero = test_evaluate(v->twin, FC_DOUBLE, moved, params);
    expect_equal_results(v, &result, &at_zero, "moved with its origin");

    fc_system *shuffled = test_copy(system);
    const test_result expected = test_add_scaled(&result, 0, &result);
    for (size_t i = 0; i < COUNT; i++) {
        const size_t from = i * STEP % COUNT;
        memcpy(shuffled->positions[i], system->positions[from], sizeof(double[3]));
        shuffled->charges[i] = system->charges[from];
        memcpy(expected.forces[i], result.forces[from], sizeof(double[3]));
        expected.energies[i] = result.energies[from];
    }
    const test_result reordered = variant_evaluate(v, shuffled, params);
    expect_equal_results(v, &reordered, &expected, "shuffled");
}

/* Copies of a cell, on as many copies of its mesh, excite the same waves as the cell alone. */
METHOD_TEST(P3M, symmetry, a_mesh_smaller_than_the_window_acts_like_its_copies)
{
    static const int meshes[][3] = {{1, 1, 1}, {2, 3, 4}, {5, 1, 2}, {3, 5, 7}};
    const fc_system *system = test_random_charges(fc_box_orthorhombic(3, 4, 5), 12, 6);
    for (size_t m = 0; m < sizeof meshes / sizeof *meshes; m++) {
        const int *mesh = meshes[m];
        const int copies[3] = {1 + 7 / mesh[0], 1 + 7 / mesh[1], 1 + 7 / mesh[2]};
        const char *text = test_text("mesh=%d,%d,%d", mesh[0], mesh[1], mesh[2]);
        fc_params *params = test_params(rough_params(v, "part=reciprocal order=7"), text);
        const test_result result = evaluate_beside_twin(v, system, params, text);

        fc_system *tiled = test_alloc(1, sizeof *tiled);
        assert_ok(fc_system_replicate(system, copies, tiled, &err));
        fc_params_set3(params, "mesh", mesh[0] * copies[0], mesh[1] * copies[1],
                       mesh[2] * copies[2]);
        const test_result whole = test_evaluate(v->twin, FC_DOUBLE, tiled, params);
        /* The self-force that ad subtracts includes a particle's own images, which differ. */
        const test_result first_copy = {.rows = system->count,
                                        .forces = v->is_ad ? NULL : whole.forces,
                                        .energies = whole.energies};
        expect_equal_results(v, &result, &first_copy, text);
    }
}
