/* Frames that flatter a setting: molecules without their bonds, and perfect lattices. What is
 * chosen on them is evaluated on the system that they stand for. */
#include <stdlib.h>

#include "runner/base/json.h"
#include "tests/formats/support.h"
#include "tests/runner/program.h"
#include "tests/support/systems.h"

#define json_of(...) test_json_of(test_program(__VA_ARGS__, "--json", "--backend=cpu"), 0)

static const char *xyz_header(int count, double side)
{
    return test_text(
        "%d\nLattice=\"%g 0 0 0 %g 0 0 0 %g\" Properties=species:S:1:pos:R:3:charge:R:1\n", count,
        side, side, side);
}

/* Dipoles with lengths in that range, turned at random and spread about the sites of a grid of
 * spacing 3. */
static const char *soft_dipoles(double shortest, double longest)
{
    uint64_t state = 1;
    const char *text = xyz_header(128, 12);
    for (int m = 0; m < 64; m++) {
        const int site[3] = {m % 4, m / 4 % 4, m / 16};
        double r[3];
        for (int a = 0; a < 3; a++)
            r[a] = 3 * site[a] + 0.6 * test_random(&state);
        const double z = 2 * test_random(&state) - 1, turn = 2 * M_PI * test_random(&state);
        const double length = shortest + (longest - shortest) * m / 63;
        const double across = length * sqrt(1 - z * z);
        text = test_text("%sA %.9f %.9f %.9f 1\nB %.9f %.9f %.9f -1\n", text, r[0], r[1], r[2],
                         r[0] + across * cos(turn), r[1] + across * sin(turn), r[2] + length * z);
    }
    return test_scratch_file("dipoles.xyz", text);
}

static const char *dipoles(double length)
{
    return soft_dipoles(length, length);
}

/* Rock salt of spacing 1, with each coordinate moved by up to `reach`. */
static const char *salt(const char *name, double reach)
{
    uint64_t state = 2;
    const char *text = xyz_header(216, 6);
    for (int i = 0; i < 216; i++) {
        const int site[3] = {i % 6, i / 6 % 6, i / 36};
        double r[3];
        for (int a = 0; a < 3; a++)
            r[a] = site[a] + reach * (2 * test_random(&state) - 1);
        text = test_text("%sA %.9f %.9f %.9f %d\n", text, r[0], r[1], r[2],
                         (site[0] + site[1] + site[2]) % 2 ? 1 : -1);
    }
    return test_scratch_file(name, text);
}

static const char *case_of(const char *system, const char *method)
{
    return test_scratch_file("case.yaml", test_text("system: %s\nmethod: %s\n", system, method));
}

static double error_on(const char *system, const json_t *choice)
{
    char *method = json_dumps(json_object_get(choice, "method"), FC_JSON_DIGITS);
    const json_t *answer = json_of("eval", case_of(system, method));
    free(method);
    return fc_get_optional(answer, "force_error.relative").value;
}

static void expect_all_hold(const json_t *document, const char *note, const char *system,
                            double accuracy)
{
    for (size_t r = 0; r < json_array_size(json_object_get(document, "results")); r++) {
        const json_t *choice = test_result_at(document, r);
        const double error = error_on(system, choice);
        cr_expect(error <= accuracy && error >= accuracy / 20, "choice %zu: %g", r + 1, error);
        cr_expect(strstr(fc_get_text(choice, "note"), note));
    }
}

Test(tune_frames, molecules_without_bonds_meet_the_accuracy_once_they_have_them)
{
    const char *file = dipoles(0.7);
    expect_all_hold(json_of("tune", file, "--accuracy=1e-4", "--set=cutoff=5"), "molecules",
                    test_text("{file: '%s', molecule_size: 2}", file), 1e-4);
    const json_t *as_it_is =
        json_of("tune", file, "--accuracy=1e-2", "--set=order=4", "--special-bonds=1,1,1");
    cr_expect_null(json_object_get(test_result_at(as_it_is, 0), "note"));
}

Test(tune_frames, bonds_that_hold_nearly_all_the_force_are_asked_for)
{
    const test_outcome outcome = test_program("tune", dipoles(0.1), "--accuracy=1e-4");
    cr_expect(outcome.exit_status == 2 && strstr(outcome.err, "--topology"), "%s", outcome.err);
}

Test(tune_frames, soft_bonds_count_although_they_have_no_one_length)
{
    const char *file = soft_dipoles(0.3, 1.2);
    expect_all_hold(json_of("tune", file, "--accuracy=1e-4", "--set=cutoff=5"), "molecules",
                    test_text("{file: '%s', molecule_size: 2}", file), 1e-4);
    const test_outcome shells = test_program("tune", soft_dipoles(0.02, 0.2), "--accuracy=1e-4");
    cr_expect(shells.exit_status == 2 && strstr(shells.err, "--topology"), "%s", shells.err);
}

Test(tune_frames, a_clump_in_a_huge_box_is_no_lattice)
{
    uint64_t state = 3;
    const char *text = xyz_header(60, 1000);
    for (int i = 0; i < 60; i++) {
        const double x = test_random(&state), y = test_random(&state), z = test_random(&state);
        text = test_text("%sA %.9f %.9f %.9f %d\n", text, 10 * x, 10 * y, 10 * z, i % 2 ? 1 : -1);
    }
    const json_t *document = json_of("tune", test_scratch_file("clump.xyz", text),
                                     "--accuracy=1e-4", "--for=lammps", "--special-bonds=1,1,1");
    cr_expect_null(json_object_get(test_result_at(document, 0), "note"));
}

Test(tune_frames, a_warm_crystal_is_taken_as_it_is)
{
    const json_t *document =
        json_of("tune", salt("warm.xyz", 0.08), "--accuracy=1e-2", "--set=order=4");
    cr_expect_null(json_object_get(test_result_at(document, 0), "note"));
}

Test(tune_frames, a_perfect_lattice_is_tuned_for_displaced_particles)
{
    const char *perfect = salt("perfect.xyz", 0);
    const char *warm = test_text("{file: '%s'}", salt("warm.xyz", 0.08));
    expect_all_hold(json_of("tune", perfect, "--accuracy=1e-3", "--set=cutoff=2.7"), "lattice",
                    warm, 1e-3);

    const json_t *chosen = json_of("eval", perfect, "--method=p3m", "--set=accuracy=1e-3");
    cr_expect_leq(error_on(warm, chosen), 1e-3);
}

Test(tune_frames, pair_mesh_is_tuned_for_them_too)
{
    const char *method =
        "{name: pair-mesh, pairs: [{types: [A, A], style: gaussian, amplitude: 2, sigma: 0.4}]}";
    const char *perfect = test_text("{file: '%s'}", salt("perfect.xyz", 0));
    expect_all_hold(json_of("tune", case_of(perfect, method), "--accuracy=1e-3"), "lattice",
                    test_text("{file: '%s'}", salt("warm.xyz", 0.08)), 1e-3);
}

Test(tune_frames, lammps_gets_a_cutoff_that_holds_every_excluded_pair)
{
    const char *path =
        case_of(test_text("{file: '%s', molecule_size: 2}", dipoles(2.5)), "{name: p3m}");
    const test_outcome outcome =
        test_program("tune", path, "--accuracy=1e-2", "--for=lammps", "--set=cutoff=2");
    cr_expect(outcome.exit_status == 2 && strstr(outcome.err, "excluded pair"), "%s", outcome.err);
}

/* The pair's force is nearly all of the rms, and would let any mesh pass. */
Test(tune_frames, a_close_pair_does_not_loosen_the_settings_for_the_others)
{
    const char *warm = test_read_file(salt("warm.xyz", 0.3));
    const char *file = test_scratch_file(
        "pair.xyz", test_text("218%sA 0.5 0.5 0.5 1\nA 0.5 0.5 0.505 -1\n", warm + 3));
    const json_t *best =
        test_result_at(json_of("tune", file, "--accuracy=1e-3", "--set=order=4"), 0);
    char *method = json_dumps(json_object_get(best, "method"), FC_JSON_DIGITS);
    const char *forces = test_scratch_file("forces.xyz", "");
    json_of("eval", case_of(test_text("{file: '%s'}", file), method), "-o", forces);
    free(method);
    json_of("verify", forces, "--units=lj", "--tolerance=1e-3");
}
