/* Explanations that need evidence, and slabs. */
#include "core/random.h"
#include "core/vec3.h"
#include "reference/ewald/planar.h"
#include "tests/runner/frames.h"

#define FILM "system: {generate: uniform, n: 60, box: [20, 20, 4], min_distance: 1}\n"

Test(verify_slab, the_true_sum_passes_and_a_padded_one_fails_by_its_padding)
{
    fc_frame *frame = forces_of(FILM "method: {name: ewald, slab: 3}");
    double planar[60][3], miss2 = 0, force2 = 0;
    fc_planar_ewald(&frame->system, 1, planar);
    for (size_t i = 0; i < 60; i++)
        for (int a = 0; a < 3; a++) {
            miss2 += pow(frame->forces[i][a] - planar[i][a], 2);
            force2 += pow(planar[i][a], 2);
        }
    const json_t *result = verify(1, saved(frame), "--units=lj", "--slab=3", "--tolerance=1e-4");
    expect_near(number_at(result, "force_error.relative"), sqrt(miss2 / force2), 1e-10, "error");
    expect_near(number_at(result, "slab_error"), sqrt(miss2 / force2), 1e-10, "slab_error");
    expect_cause(result, "padding", "stretched by 3");
    expect_cause(verify(1, saved(frame), "--units=lj", "--slab=auto", "--tolerance=1e-4"),
                 "padding", "stretched by 3");

    memcpy(frame->forces, planar, sizeof planar);
    verify(0, saved(frame), "--units=lj", "--slab=3", "--tolerance=1e-10");
}

/* Pairs of opposite charges, that far apart. The last two lie across the boundary if `split`. */
static const char *dimers(double length, bool split)
{
    enum { PAIRS = 64 };
    const char *atoms = "", *bonds = "";
    for (int p = 0; p < PAIRS; p++) {
        const int cell[3] = {p / 16, p / 4 % 4, p % 4};
        double r[3], u[3];
        for (int a = 0; a < 3; a++) {
            r[a] = 3 * cell[a] + 1.1 + 0.8 * fc_random_at(6 * (uint64_t)p + (uint64_t)a);
            u[a] = fc_random_at(6 * (uint64_t)p + 3 + (uint64_t)a) - (a == 0 ? -0.5 : 0.5);
        }
        r[0] = split && p >= PAIRS - 2 ? 11.9 : r[0];
        for (int end = 0; end < 2; end++) {
            atoms = test_text("%s%d %d 1 %g %.17g %.17g %.17g\n", atoms, 2 * p + end + 1, p,
                              end ? -1.0 : 0.5 + p % 2, fmod(r[0], 12), r[1], r[2]);
            fc_add_scaled(r, length / fc_norm(u), u, r);
        }
        bonds = test_text("%s%d 1 %d %d\n", bonds, p + 1, 2 * p + 1, 2 * p + 2);
    }
    return test_scratch_file(
        "dimers.data", test_text("\n%d atoms\n%d bonds\n1 atom types\n0 12 xlo xhi\n0 12 ylo yhi\n"
                                 "0 12 zlo zhi\n\nAtoms # full\n\n%s\nBonds\n\n%s",
                                 2 * PAIRS, PAIRS, atoms, bonds));
}

/* What `verify` says once each pair from `first` on is pushed apart by its own amount. */
static const json_t *with_pair_forces(const char *topology, size_t first)
{
    fc_frame *frame =
        forces_of("system: {file: dimers.data, special_bonds: [0, 0, 0]}\nmethod: {name: ewald}");
    for (size_t i = 2 * first; i < frame->system.count; i += 2) {
        double d[3];
        fc_add_scaled(frame->system.positions[i], -1, frame->system.positions[i + 1], d);
        const double push = (fc_random_at(i) - 0.4) / fc_norm(d);
        fc_add_scaled(frame->forces[i], push, d, frame->forces[i]);
        fc_add_scaled(frame->forces[i + 1], -push, d, frame->forces[i + 1]);
    }
    return verify(1, saved(frame), "--units=lj", "--topology", topology, "--special-bonds=0,0,0");
}

Test(explain, errors_within_molecules_are_told_apart)
{
    expect_cause(with_pair_forces(dimers(1e-4, false), 0), "excluded pairs", "nearly coincide");
    expect_cause(with_pair_forces(dimers(1, true), 62), "excluded pairs", "boundary splits");
    expect_cause(with_pair_forces(dimers(1, false), 0), "bonded forces", "SHAKE");
}

Test(explain, scales_that_were_given_are_not_advised)
{
    const char *topology = dimers(1e-2, false);
    const char *file = saved(forces_of(
        "system: {file: dimers.data, special_bonds: [1e-6, 0, 0]}\nmethod: {name: ewald}"));
    expect_cause(verify(1, file, "--units=lj", "--topology", topology, "--special-bonds=0,0,0"),
                 "excluded pairs", "nearly coincide");
}

Test(explain, noise_has_no_cause_and_that_comes_first)
{
    fc_frame *frame = forces_of(MELT "method: {name: ewald}");
    for (size_t i = 0; i < 3 * frame->system.count; i++)
        frame->forces[i / 3][i % 3] += 0.1 * (fc_random_at(i) - 0.5);
    json_t *result = verify(1, saved(frame), "--units=lj");
    expect_cause(result, "unknown", "No cause was found.");
    cr_expect_str_eq(json_object_iter_key(json_object_iter(result)), "explanation");
    const char *text = test_program("verify", saved(frame), "--units=lj").out;
    cr_expect(strstr(text, "No cause") && strstr(text, "No cause") < strstr(text, "rms force"));
}

/* Such an error follows the forces, and so fits a wrong force between distant charges in part. */
Test(explain, an_error_in_one_region_is_not_called_coarse)
{
    fc_frame *frame = forces_of("system: {generate: uniform, n: 1000, box: 10, min_distance: 0.7}\n"
                                "method: {name: ewald}");
    for (size_t i = 0; i < frame->system.count; i++)
        if (frame->system.positions[i][0] < 6)
            fc_add_scaled(frame->forces[i], -0.01, frame->forces[i], frame->forces[i]);
    expect_cause(verify(1, saved(frame), "--units=lj"), "unknown", "No cause");
}

Test(explain, a_force_that_overflows_is_not_blamed_on_digits)
{
    fc_frame *frame = forces_of(MELT "method: {name: ewald}");
    frame->forces[5][1] = 1e200;
    expect_cause(verify(1, saved(frame), "--units=lj"), "one particle", "particle 5 ");
}

Test(explain, an_error_that_overflows_is_not_printed_as_zero)
{
    fc_frame *frame = forces_of(MELT "method: {name: ewald}");
    frame->forces[5][1] = 1e200;
    const char *text = test_program("verify", saved(frame), "--units=lj").out;
    cr_expect(strstr(text, "rms error  nan, or nan relative"), "%s", text);
}

/* Upright dipoles, 1 long, in a cell so low that the nearest image of each end is another. */
Test(explain, a_slab_has_no_neighbours_across_its_cell)
{
    const char *rows =
        "32\nLattice=\"12 0 0 0 12 0 0 0 1.2\" pbc=\"T T F\" Properties=pos:R:3:q:R:1\n";
    for (int p = 0; p < 16; p++) {
        const int column = p / 4, row = p % 4, q = (column + row) % 2 * 2 - 1;
        const double x = 3 * column + fc_random_at((uint64_t)p), y = 3 * row;
        rows = test_text("%s%g %g 0.1 %d\n%g %g 1.1 %d\n", rows, x, y, q, x, y, -q);
    }
    test_scratch_file("upright.xyz", rows);
    fc_frame *frame = forces_of("system: {file: upright.xyz}\nmethod: {name: ewald}");
    for (size_t i = 0; i < 32; i++)
        frame->forces[i][2] += i % 2 ? 1 : -1;
    expect_cause(verify(1, saved(frame), "--units=lj"), "exclusions", "Exclusions are missing");
}

Test(explain, a_few_wrong_particles_are_named)
{
    fc_frame *frame = forces_of(MELT "method: {name: ewald}");
    for (size_t i = 50; i < 300; i += 100)
        frame->forces[i][i % 3] += 3;
    expect_cause(verify(1, saved(frame), "--units=lj"), "few particles", "50, 150, 250.");
}

Test(explain, the_softening_is_fitted)
{
    const char *stars = "system: {generate: plummer, n: 500}\nmethod: {name: nbody, softening: %g}";
    const json_t *result = verify(1, saved(forces_of(test_text(stars, 0.05))), "--method=nbody");
    expect_cause(result, "softening", "in place of 0 ");
    expect_near(number_at(result, "explanation.softening"), 0.05, 1e-4, "the search's resolution");
    expect_cause(verify(1, saved(forces_of(test_text(stars, 0.0))), "--method=nbody",
                        "--set=softening=0.05"),
                 "softening", "of 0 in place of 0.05");
}

Test(explain, a_spline_is_told_from_plummers_softening)
{
    const char *path = saved(forces_of("system: {generate: plummer, n: 500}\nmethod: {name: nbody, "
                                       "softening: 0.05, softening_kernel: spline}"));
    const json_t *result = verify(1, path, "--method=nbody", "--set=softening=0.05");
    expect_cause(result, "softening", "--set softening_kernel=spline");
    expect_near(number_at(result, "explanation.softening"), 0.05, 1e-4, "the search's resolution");
    verify(0, path, "--method=nbody", "--set=softening=0.05", "--set=softening_kernel=spline");
}

/* The file as `eval` writes it, with the C in it if the power is 6. */
static const char *part_of_melt(const char *keys)
{
    const char *path = test_scratch_path("part.xyz"),
               *text = test_text(MELT "method: {name: ewald, %s}", keys);
    test_json_of(test_program("eval", test_scratch_file("case.yaml", text), "--json", "-o", path),
                 0);
    return path;
}

Test(explain, a_part_that_was_split_off_elsewhere_is_fitted)
{
    for (const char *const *part = (const char *const[]){"real", "reciprocal", NULL}; *part; part++)
        for (int power = 1; power <= 6; power += 5) {
            const json_t *result =
                verify(1, part_of_melt(test_text("power: %d, part: %s, alpha: 0.9", power, *part)),
                       "--units=lj", test_text("--set=power=%d", power),
                       test_text("--set=part=%s", *part), "--set=alpha=0.8");
            expect_cause(result, "splitting", "and not alpha 0.8");
            expect_near(number_at(result, "explanation.alpha"), 0.9, 1e-3, "the search's steps");
        }
}

Test(explain, a_prolate_part_is_judged_and_told_from_others)
{
#define PROLATE "--units=lj", "--set=splitting=prolate", "--set=cutoff=4", "--set=bandwidth=12"
    const char *file = part_of_melt("part: real, splitting: prolate, cutoff: 4, bandwidth: 12");
    verify(0, file, PROLATE, "--set=part=real", "--tolerance=1e-10");
    expect_cause(verify(1, file, PROLATE), "no reciprocal part", "bandwidth near 12.");

    file = part_of_melt("part: real, splitting: prolate, cutoff: 4, bandwidth: 10");
    expect_cause(verify(1, file, PROLATE, "--set=part=real"), "splitting", "bandwidth near 10,");
    expect_cause(verify(1, part_of_melt("part: real, alpha: 0.9"), PROLATE, "--set=part=real"),
                 "splitting", "gaussian splitting at alpha near 0.9,");
    file = part_of_melt("part: real, splitting: prolate, cutoff: 4.5, bandwidth: 12");
    expect_cause(verify(1, file, PROLATE, "--set=part=real"), "splitting", "cutoff near 4.5,");
}

Test(explain, the_whole_sum_is_not_taken_for_a_weakly_screened_part)
{
    for (int power = 1; power <= 6; power += 5)
        expect_cause(verify(1, part_of_melt(test_text("power: %d", power)), "--units=lj",
                            test_text("--set=power=%d", power), "--set=part=real",
                            "--set=alpha=0.8"),
                     "both parts", "leave `part` out");
}
