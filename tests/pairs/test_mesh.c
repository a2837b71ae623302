/* pair-mesh against the exact sum, and the properties that it has on any mesh. */
#include "core/vec3.h"
#include "tests/pairs/variants.h"

/* At h <= 0.3 and order 7, the waves that matter (k < 4) have aliases of (0.19 / 0.81)^7 = 4e-5,
 * and less than a tenth of the force. */
static const char FINE_3D[] = "mesh=35,36,40 order=7", FINE_2D[] = "mesh=35,40,1 order=7";
static const double FINE_ERROR = 4e-6;

static void expect_exact_answer(const mesh_variant *v, const fc_system *system, const char *pairs)
{
    const char *fine = system->box.periodic[2] ? FINE_3D : FINE_2D;
    const char *what = test_text("%zu particles, %s, %s", system->count, fine, pairs);
    const test_result result = mesh_result(v, system, pair_params(pairs, fine), what);
    const test_result exact = exact_result(test_rounded(system, v->precision), pairs);
    expect_mesh_result(v, &result, &exact, FINE_ERROR, what);
}

MESH_TEST(pair_mesh, every_style_converges_in_a_triclinic_cell)
{
    for (const char *const *pairs = style_examples(); *pairs; pairs++)
        expect_exact_answer(v, typed_system(test_triclinic_box(), 101, 2, 1), *pairs);
}

MESH_TEST(pair_mesh, every_style_converges_in_a_sheared_plane)
{
    for (const char *const *pairs = style_examples(); *pairs; pairs++)
        expect_exact_answer(v, typed_system(sheared_plane(), 101, 2, 2), *pairs);
}

MESH_TEST(pair_mesh, a_plane_may_be_tilted_and_left_handed)
{
    const fc_box box = {{1, 2, 3}, {{2, 8, 5}, {9, -1, 3}, {0, 0, 4}}, {1, 1, 0}};
    expect_exact_answer(v, typed_system(box, 60, 2, 3), all_styles());
}

MESH_TEST(pair_mesh, takes_one_type_16_types_and_64)
{
    const fc_system *one = typed_system(test_triclinic_box(), 50, 1, 4);
    expect_exact_answer(v, one, "{types: [A, A], style: erf, amplitude: 1, sigma: 1, radius: 1}");
    const fc_system *sixteen = typed_system(test_triclinic_box(), 150, 16, 4);
    expect_exact_answer(v, sixteen, many_pairs(sixteen));
    const fc_system *most = typed_system(sheared_plane(), 150, FC_MAX_PAIR_TYPES, 4);
    expect_exact_answer(v, most, many_pairs(most));
}

MESH_TEST(pair_mesh, a_type_may_have_no_particles_or_no_pairs)
{
    fc_system *system = typed_system(test_triclinic_box(), 60, 4, 5);
    for (size_t i = 0; i < system->count; i++)
        system->types[i] = system->types[i] == 1 ? 3 : system->types[i];
    expect_exact_answer(
        v, system,
        test_text("%s, {types: [A, D], style: gaussian, amplitude: 3, sigma: 1}", all_styles()));
}

MESH_TEST(pair_mesh, takes_no_particles_and_one)
{
    for (size_t count = 0; count < 2; count++) {
        expect_exact_answer(v, typed_system(test_triclinic_box(), count, 2, 6), all_styles());
        expect_exact_answer(v, typed_system(sheared_plane(), count, 2, 6), all_styles());
    }
}

MESH_TEST(pair_mesh, positions_may_lie_on_the_faces_and_outside)
{
    fc_system *system = typed_system(fc_box_orthorhombic(10, 10, 10), 40, 2, 7);
    const double edges[] = {0, -1e-20, 10, nextafterf(10, 0), -10, 25, -17.5};
    for (size_t i = 0; i < 21; i++)
        system->positions[i][i % 3] = edges[i / 3];
    expect_exact_answer(v, system, style_examples()[0]);
}

MESH_TEST(pair_mesh, a_lattice_has_the_pressure_of_a_uniform_fluid)
{
    /* Its first peak has u(k) = exp(-2 pi^2 / spacing^2) = 1e-34, and is not on this mesh. */
    enum { SIDE = 16 };
    const double spacing = 0.5, length = SIDE * spacing, amplitude = 3, density = 8;
    fc_system *system =
        typed_system(fc_box_orthorhombic(length, length, length), (size_t)SIDE * SIDE * SIDE, 1, 1);
    for (size_t i = 0; i < system->count; i++)
        for (int a = 0; a < 3; a++)
            system->positions[i][a] = spacing * (double)((i >> 4 * a) % SIDE) + 0.125;
    const char *pairs = "{types: [A, A], style: gaussian, amplitude: 3, sigma: 1}";
    /* The forces are rounding around a large mean field, and are not compared. */
    const test_solver solver = mesh_solver(v, system, pair_params(pairs, "mesh=16 order=3"));
    const test_result result = test_compute(solver, system, NULL);
    fc_solver_destroy(solver.handle);
    const double pressure = amplitude * density * density / 2;
    for (int i = 0; i < 9; i++)
        expect_near(result.virial[i] / pow(length, 3), i % 4 ? 0 : pressure, v->rounding * pressure,
                    "W / V");
}

/* Dividing a wide window out of a mesh much coarser than sigma would magnify rounding by up to
 * (pi / 2)^(6 order), so those meshes go without. */
static const char *const AWKWARD[] = {
    "mesh=17,19,13 order=1",
    "mesh=16,14,18 order=2",
    "mesh=15,21,25 order=3",
    "mesh=12,12,12 order=4",
    "mesh=23,16,17 order=5 deconvolve=0",
    "mesh=18,29,20 order=6",
    "mesh=4,5,6 order=7 deconvolve=0",
    "mesh=2,3,2 order=2",
    "mesh=1,1,1 order=4",
    "mesh=1,2,9 order=5 deconvolve=0",
    "mesh=8,1,1 order=3",
    "mesh=8,8,513 order=3",
    "mesh=13,17 order=1",
    "mesh=16,12 order=2",
    "mesh=37,20 order=3 deconvolve=0",
    "mesh=14,31 order=6",
    "mesh=3,2 order=7 deconvolve=0",
    "mesh=1,5 order=2",
    "mesh=6,1 order=2",
};

MESH_TEST(pair_mesh, any_mesh_conserves_momentum_and_its_energies_add_up)
{
    for (size_t n = 0; n < sizeof AWKWARD / sizeof *AWKWARD; n++) {
        const fc_params *params = pair_params(all_styles(), AWKWARD[n]);
        const bool flat = fc_params_find(params, "mesh")->count == 2;
        const fc_system *system =
            typed_system(flat ? sheared_plane() : test_triclinic_box(), 67, 2, n);
        const test_result result = mesh_result(v, system, params, AWKWARD[n]);
        const test_limits limits = pair_limits(&result, v->rounding);
        double momentum[3] = {0}, energy = 0;
        for (size_t i = 0; i < system->count; i++) {
            fc_add_scaled(momentum, 1, result.forces[i], momentum);
            energy += result.energies[i];
        }
        const double *pair = result.pair_energies;
        expect_near(fc_norm(momentum) / (double)system->count, 0, limits.force, AWKWARD[n]);
        expect_near(energy, *result.energy, limits.energy, AWKWARD[n]);
        expect_near(pair[0] + pair[1] + pair[3], *result.energy, limits.energy, AWKWARD[n]);
        expect_near(result.terms[0] + result.terms[1], *result.energy, limits.energy, AWKWARD[n]);
    }
}

DOUBLE_MESH_TEST(pair_mesh, the_virial_is_the_slope_of_its_own_energy_on_odd_and_even_meshes)
{
    static const char *const MESHES[] = {"mesh=8,10,8 order=3", "mesh=9,7,11 order=4",
                                         "mesh=8,9,6 order=2 deconvolve=0", "mesh=8,10 order=3"};
    for (int n = 0; n < 4; n++) {
        const fc_system *system =
            typed_system(n < 3 ? test_triclinic_box() : sheared_plane(), 30, 2, 8);
        const fc_params *params = test_params(pair_params(all_styles(), MESHES[n]), v->tuning);
        expect_virial_is_derivative(v->method, system, params, MESHES[n]);
    }
}

MESH_TEST(pair_mesh, a_mirror_image_has_mirrored_forces_though_nyquist_modes_are_strong)
{
    const fc_system *system = typed_system(fc_box_orthorhombic(10, 11, 12), 50, 2, 9);
    const fc_params *params = pair_params(all_styles(), "mesh=8,10,12 order=3");
    const test_result result = mesh_result(v, system, params, "original");
    for (int a = 0; a < 3; a++) {
        fc_system *mirrored = test_copy(system);
        for (size_t i = 0; i < system->count; i++)
            mirrored->positions[i][a] *= -1;
        const test_result image = mesh_result(v, mirrored, params, "mirrored");
        for (size_t i = 0; i < system->count; i++)
            image.forces[i][a] *= -1;
        const test_result back = {image.rows, image.forces, .energies = image.energies};
        expect_mesh_result(v, &back, &result, 0, "mirrored");
    }
}

DOUBLE_MESH_TEST(pair_mesh, a_wave_on_the_last_point_of_a_table_is_left_out)
{
    /* Aliases of the last wave kept, k = 2, are (2 / 126)^7 = 3e-13 of it. */
    const fc_system *system = typed_system(fc_box_orthorhombic(2 * M_PI, 1, 1), 9, 2, 10);
    const char *pairs = "{types: [A, B], style: table, k: [0, 1.5, 3], u: [1, 2, 1]}";
    const test_result result =
        mesh_result(v, system, pair_params(pairs, "mesh=128,2,2 order=7"), pairs);
    const test_result exact = exact_result(system, pairs);
    expect_mesh_result(v, &result, &exact, 0, pairs);
}
