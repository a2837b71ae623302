/* Sums that LAMMPS computed: see cases/data/gaussian/README.md. */
#include <stdio.h>
#include <stdlib.h>

#include "core/vec3.h"
#include "formats/reader.h"
#include "tests/pairs/variants.h"
#include "tests/support/paths.h"

typedef struct stored {
    const fc_system *system;
    const char *pairs;
    double least_sigma, self_energy;
    test_result result;
} stored;

/* The key `pairs` is "I J amplitude sigma; ...". */
static stored read_stored(const char *path)
{
    fc_frame *frame = test_alloc(1, sizeof *frame);
    assert_ok(fc_frame_read(path, NULL, 0, frame, &err));
    double *totals = test_alloc(10, sizeof *totals);
    stored file = {
        &frame->system, "", INFINITY,
        .result = {frame->system.count, frame->forces, .energy = totals, .virial = totals + 1}};
    assert_ok(fc_frame_numbers(frame, "energy", 1, file.result.energy, &err));
    assert_ok(fc_frame_numbers(frame, "virial", 9, file.result.virial, &err));
    assert_ok(fc_frame_numbers(frame, "self_energy", 1, &file.self_energy, &err));
    for (char *rest = test_text("%s", fc_frame_text(frame, "pairs")); rest;) {
        char word[4][32];
        cr_assert(sscanf(strsep(&rest, ";"), "%31s %31s %31s %31s", word[0], word[1], word[2],
                         word[3]) == 4);
        file.pairs = test_text("%s{types: [%s, %s], style: gaussian, amplitude: %s, sigma: %s},",
                               file.pairs, word[0], word[1], word[2], word[3]);
        file.least_sigma = fmin(file.least_sigma, strtod(word[3], NULL));
    }
    return file;
}

static const char *const *stored_paths(void)
{
    return test_glob(test_root_path("cases/data/gaussian/*.xyz"));
}

static stored two_types(void)
{
    return read_stored(test_root_path("cases/data/gaussian/gauss3d_two_types.xyz"));
}

Test(pair_files, are_matched_by_the_direct_sum)
{
    for (const char *const *path = stored_paths(); *path; path++) {
        const stored file = read_stored(*path);
        const test_result result = exact_result(file.system, file.pairs);
        test_expect_same(&result, &file.result, 1e-11, *path); /* the files hold 1e-12 */
        expect_near(result.terms[FC_PAIR_SELF], -file.self_energy, 1e-13 * file.self_energy, *path);
        expect_near(result.terms[FC_PAIR_CONVOLUTION], *file.result.energy + file.self_energy,
                    1e-11 * *file.result.energy, *path);
    }
}

MESH_TEST(pair_files, are_met_to_1e_4_at_order_6_and_a_third_of_sigma)
{
    for (const char *const *path = stored_paths(); *path; path++) {
        const stored file = read_stored(*path);
        const fc_box *box = &file.system->box;
        fc_param mesh = {.name = "mesh", .count = box->periodic[2] ? 3 : 2};
        for (int a = 0; a < mesh.count; a++)
            mesh.number[a] = ceil(3 * fc_norm(box->cell[a]) / file.least_sigma);
        fc_params *params = pair_params(file.pairs, "order=6");
        fc_params_put(params, mesh);
        const test_result result = mesh_result(v, file.system, params, *path);
        test_expect_same(&result, &file.result, 1e-4, *path);
    }
}

static double force_error(const mesh_variant *v, const stored *file, int mesh, int order,
                          bool deconvolve)
{
    const char *text = test_text("mesh=%d order=%d deconvolve=%d", mesh, order, deconvolve);
    const test_solver solver = mesh_solver(v, file->system, pair_params(file->pairs, text));
    const test_result result =
        test_compute(solver, file->system, &(test_call){.omitted = ~(unsigned)FC_OUT_FORCES});
    fc_solver_destroy(solver.handle);
    return test_force_distance(&result, &file->result) / test_rms_force(&file->result);
}

MESH_TEST(pair_files, have_the_errors_of_an_independent_model)
{
    /* [h = sigma, sigma / 2, sigma / 4][deconvolve][order - 2], to two digits. */
    static const double ERRORS[3][2][4] = {
        {{0.35, 0.45, 0.54, 0.60}, {0.17, 8.0e-2, 5.0e-2, 3.7e-2}},
        {{0.11, 0.15, 0.20, 0.24}, {3.1e-2, 4.9e-3, 1.1e-3, 2.6e-4}},
        {{0.029, 0.042, 0.056, 0.069}, {7.4e-3, 5.1e-4, 4.6e-5, 4.6e-6}},
    };
    const stored file = two_types();
    for (int row = 0; row < 3; row++)
        for (int deconvolve = 0; deconvolve < 2; deconvolve++)
            for (int order = 2; order <= 5; order++) {
                const double expected = ERRORS[row][deconvolve][order - 2];
                expect_near(force_error(v, &file, 20 << row, order, deconvolve), expected,
                            0.1 * expected + v->rounding,
                            test_text("%s mesh %d, order %d, deconvolve %d", v->tuning, 20 << row,
                                      order, deconvolve));
            }
}

MESH_TEST(pair_files, gain_from_every_order_when_deconvolved)
{
    /* At h = sigma / 2 the waves that matter have aliases under half their size, per order. */
    const stored file = two_types();
    double previous = 1;
    for (int order = 1; order <= FC_MAX_ORDER; order++) {
        const double error = force_error(v, &file, 40, order, true);
        cr_expect(error < previous / 2, "order %d: %.2e after %.2e", order, error, previous);
        previous = error;
    }
}
