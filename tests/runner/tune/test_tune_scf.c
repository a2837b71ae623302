/* What `tune` claims of an expansion, against the true fields of models. */
#include <stdio.h>
#include <stdlib.h>

#include "core/vec3.h"
#include "reference/gravity/basis.h"
#include "reference/gravity/models.h"
#include "runner/base/json.h"
#include "tests/runner/program.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/paths.h"
#include "tests/support/systems.h"

/* Equal masses that add up to 1. */
typedef struct stars {
    size_t count;
    double (*positions)[3], (*accelerations)[3];
} stars;

static double uniform(void *state)
{
    return test_random(state);
}

static stars sample_of(const fc_model *model, size_t count)
{
    const stars s = {count, test_alloc(count, sizeof *s.positions),
                     test_alloc(count, sizeof *s.accelerations)};
    uint64_t state = 1;
    for (size_t i = 0; i < count; i++) {
        fc_model_sample(model, uniform, &state, s.positions[i]);
        fc_model_field(model, s.positions[i], s.accelerations[i]);
    }
    return s;
}

/* `more` is further rows of the table. */
static const char *saved(const stars *s, const char *more)
{
    const char *path = test_scratch_path("stars.txt");
    FILE *file = fopen(path, "we");
    cr_assert(file);
    for (size_t i = 0; i < s->count; i++)
        fprintf(file, "%.17g %.17g %.17g %.17g\n", 1 / (double)s->count, s->positions[i][0],
                s->positions[i][1], s->positions[i][2]);
    fputs(more, file);
    fclose(file);
    return path;
}

static double true_error(const stars *s, const json_t *choice)
{
    char *method = json_dumps(json_object_get(choice, "method"), FC_JSON_DIGITS);
    const char *path = test_scratch_file(
        "case.yaml", test_text("system: {file: stars.txt}\nmethod: %s\n", method));
    free(method);
    const json_t *forces =
        json_object_get(test_json_of(test_program("eval", path, "--json"), 0), "forces");
    double error = 0, size = 0;
    for (size_t i = 0; i < s->count; i++)
        for (int a = 0; a < 3; a++) {
            const double found = (double)s->count * fc_along_axis(json_array_get(forces, i), a);
            error += pow(found - s->accelerations[i][a], 2);
            size += pow(s->accelerations[i][a], 2);
        }
    return sqrt(error / size);
}

#define tune(...) test_program("tune", "--json", "--backend=cpu", __VA_ARGS__)

Test(tune_scf, a_small_halo_far_from_the_origin_keeps_its_centre_and_its_scale)
{
    fc_model model = fc_model_sphere(FC_HERNQUIST);
    model.scale = 0.05;
    memcpy(model.center, (double[]){654321.987, -20000.123, 7.654}, sizeof model.center);
    const stars s = sample_of(&model, 4000);
    const json_t *choice =
        test_result_at(test_json_of(tune(saved(&s, ""), "--accuracy=0.3"), 0), 0);
    for (int a = 0; a < 3; a++)
        expect_near(fc_along_axis(fc_get_path(choice, "method.center"), a), model.center[a],
                    0.03 * model.scale, "three times what 4000 particles allow");
    expect_near(fc_get_optional(choice, "method.scale").value, model.scale, 0.25 * model.scale,
                "one step of the search");
    cr_expect(true_error(&s, choice) <= 0.3);
}

Test(tune_scf, a_plummer_sphere_needs_one_term_of_clutton_brocks_basis_at_its_own_scale)
{
    fc_model model = fc_model_sphere(FC_PLUMMER);
    model.scale = 3;
    const stars s = sample_of(&model, 1000);
    const json_t *choice = test_result_at(
        test_json_of(
            tune(saved(&s, ""), "--accuracy=0.15", "--set=basis=clutton-brock", "--set=lmax=0"), 0),
        0);
    cr_expect(fc_get_optional(choice, "method.nmax").value == 0);
    expect_near(fc_get_optional(choice, "method.scale").value, model.scale, 0.1 * model.scale,
                "three times the scatter of the half-mass radius of 1000 particles");
    cr_expect(true_error(&s, choice) <= 0.15);
}

Test(tune_scf, the_text_has_every_digit_of_the_centre)
{
    static const char *const CENTRES[] = {"1234567.89012345", "1234567.8901234567"};
    for (int c = 0; c < 2; c++) {
        fc_model model = fc_model_sphere(FC_PLUMMER);
        model.center[0] = strtod(CENTRES[c], NULL);
        const stars s = sample_of(&model, 500);
        const char *text = test_program("tune", saved(&s, ""), "--accuracy=0.9", "--backend=cpu",
                                        test_text("--set=center=[%s, 0, 0]", CENTRES[c]))
                               .out;
        cr_expect(strstr(text, test_text("[%s,", CENTRES[c])), "%s", text);
    }
}

Test(tune_scf, the_error_of_a_disc_includes_the_degrees_that_were_never_expanded)
{
    fc_model model = fc_model_sphere(FC_PLUMMER);
    model.axes[2] = 0.1;
    const stars s = sample_of(&model, 4000);
    const json_t *low =
        test_result_at(test_json_of(tune(saved(&s, ""), "--accuracy=0.1", "--set=nmax=4",
                                         "--set=lmax=4", "--set=scale=0.8"),
                                    1),
                       0);
    const double error = true_error(&s, low);
    expect_near(fc_get_optional(low, "force_error.relative").value, error, 0.25 * error,
                "the scatter of the estimate");
    const json_t *choice =
        test_result_at(test_json_of(tune(saved(&s, ""), "--accuracy=0.3"), 0), 0);
    cr_expect(true_error(&s, choice) <= 0.3);
}

/* Across any thin sheet the acceleration reaches 2 pi Sigma, and no order gives that. */
Test(tune_scf, a_sheet_thinner_than_the_spacing_of_its_particles_does_not_pass)
{
    const fc_model model = fc_model_sphere(FC_PLUMMER);
    const stars s = sample_of(&model, 1500);
    for (size_t i = 0; i < s.count; i++)
        s.positions[i][2] *= 1e-4;
    test_json_of(tune(saved(&s, ""), "--accuracy=0.4"), 1);
}

/* In Jaffe's sphere the enclosed mass is r / (1 + r), the square root of Hernquist's. */
Test(tune_scf, a_cusp_that_is_steeper_than_the_basis_does_not_pass)
{
    const fc_model model = fc_model_sphere(FC_HERNQUIST);
    const stars s = sample_of(&model, 1500);
    for (size_t i = 0; i < s.count; i++) {
        const double old = fc_norm(s.positions[i]), mass = pow(old / (1 + old), 2),
                     r = mass / (1 - mass);
        for (int a = 0; a < 3; a++) {
            s.accelerations[i][a] = -mass / (r * r) * s.positions[i][a] / old;
            s.positions[i][a] *= r / old;
        }
    }
    const json_t *best = test_result_at(test_json_of(tune(saved(&s, ""), "--accuracy=0.3"), 1), 0);
    cr_expect(true_error(&s, best) > 0.3);
}

Test(tune_scf, a_black_hole_is_part_of_the_field_and_not_of_its_noise)
{
    const fc_model model = fc_model_sphere(FC_PLUMMER);
    const stars s = sample_of(&model, 1500);
    const json_t *choice =
        test_result_at(test_json_of(tune(saved(&s, "0.2 0.5 0 0\n"), "--accuracy=0.3",
                                         "--set=center=0,0,0", "--set=nmax=4", "--set=lmax=0"),
                                    1),
                       0);
    cr_expect(fc_get_optional(choice, "force_error.truncation").value > 0.3);
}

Test(tune_scf, the_gradients_of_the_terms_add_up_to_that_of_the_series)
{
    fc_basis *basis = test_alloc(1, sizeof *basis);
    assert_ok(fc_basis_init(basis, &(fc_scf_params){.nmax = 5, .lmax = 4, .scale = 1}, &err));
    double complex *coefficients = test_alloc(fc_basis_size(basis), sizeof *coefficients);
    uint64_t state = 1;
    for (size_t k = 0; k < fc_basis_size(basis); k++) {
        const double real = test_random(&state);
        coefficients[k] = real + I * test_random(&state);
    }
    fc_basis_filter(basis, coefficients);
    fc_polar place;
    fc_term_gradients *terms = test_alloc(1, sizeof *terms);
    double value = 0, whole[3];
    cr_assert(fc_basis_locate(basis, (double[]){0.3, -0.5, 0.4}, &place));
    cr_assert(!fc_basis_sum(basis, coefficients, &place, &value, whole));
    cr_assert(!fc_basis_term_gradients(basis, coefficients, &place, *terms));
    for (int a = 0; a < 3; a++) {
        double sum = 0;
        for (int n = 0; n <= 5; n++)
            for (int l = 0; l <= 4; l++)
                sum += (*terms)[n][l][a];
        expect_near(sum, whole[a], 1e-12 * fc_norm(whole), "rounding, in another order");
    }
}
