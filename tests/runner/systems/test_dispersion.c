/* Where the C of power 6 come from, and the header key `exclusions`. */
#include "runner/case/load.h"
#include "tests/formats/support.h"
#include "tests/runner/jobs.h"

#define XYZ(columns, keys, first, second)                                                          \
    "2\nLattice=\"9 0 0 0 9 0 0 0 9\" Properties=species:S:1:pos:R:3" columns " " keys "\n"        \
    "Ar 1 1 1 " first "\nKr 2 2 2 " second "\n"
#define DUMP(columns, first, second)                                                               \
    "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 9\n0 9\n0 9\n"      \
    "ITEM: ATOMS id x y z " columns "\n2 2 2 2 " second "\n1 1 1 1 " first "\n"
#define DATA(sections)                                                                             \
    "\n2 atoms\n3 atom types\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n\n" sections                  \
    "\nAtoms # charge\n\n2 2 -1 2 2 2\n1 1 1 1 1 1\n"

/* C = 2 sqrt(epsilon) sigma^3 is 8 for (0.25, 2), and 2916 for (4, 9). Type 3 has no particles. */
#define PAIRS "\n\n1 0.25 2\n2 4 9 12.0\n3 1 1\n"
#define ALL_PAIRS(cross)                                                                           \
    "PairIJ Coeffs # lj/cut\n\n1 1 0.25 2\n1 2 " cross "\n1 3 7 7\n2 2 4 9\n2 3 7 7\n3 3 1 1\n"

static fc_status build(const char *text, const char *keys, int power, fc_frame *frame,
                       fc_error *err)
{
    if (text)
        test_scratch_file("particles", text);
    const char *path =
        test_scratch_file("case.yaml", test_text("system: {%s%s}\nmethod: {name: ewald, power: %d}",
                                                 text ? "file: particles, " : "", keys, power));
    fc_auto_suite suite = {0};
    const fc_status status =
        fc_cases_load(&(fc_loader){.registry = test_registry()}, path, &suite, err);
    return status ? status : fc_system_build(&suite.points->system, NULL, frame, err);
}

/* The numbers are small and whole, so every step is exact. */
static void expect_strengths(const char *text, const char *keys, double first, double second)
{
    fc_auto_frame frame = {0};
    assert_ok(build(text, keys, 6, &frame, &err));
    cr_expect(frame.system.charges[0] == first && frame.system.charges[1] == second,
              "%s with %s: %g and %g", text, keys, frame.system.charges[0],
              frame.system.charges[1]);
}

static void expect_refused(const char *text, const char *keys, int power, const char *words)
{
    fc_auto_frame frame = {0};
    expect_refusal(build(text, keys, power, &frame, &err), FC_ERR_INPUT, words);
}

Test(dispersion_source, a_column_is_taken_by_its_name_and_never_the_charges)
{
    expect_strengths(XYZ(":q:R:1:Dispersion:R:1", "", "1 3", "-1 5"), "", 3, 5);
    expect_strengths(XYZ(":c6:R:1:dispersion:R:1", "", "1 3", "2 5"), "charges: c6", 1, 2);
    expect_strengths(DUMP("q dispersion", "1 3", "-1 5"), "", 3, 5);
    expect_strengths(DUMP("q", "1", "2"), "charges: q", 1, 2);
    expect_refused(XYZ(":charge:R:1", "", "1", "2"), "", 6, "not its electric charge");
    expect_refused(DUMP("q", "1", "2"), "", 6, "not its electric charge");
    expect_refused(DATA(""), "", 6, "not its electric charge");
    test_scratch_file("data", DATA(""));
    expect_refused(DUMP("type", "1", "2"), "topology: data", 6, "not its electric charge");
    expect_refused(DUMP("q", "1", "2"), "charges: x", 6, "'x' has another use");
    expect_refused(DUMP("q", "1", "-0.4"), "charges: q", 6, "particle 2 has a negative C, -0.4");
}

Test(dispersion_source, coulomb_ignores_the_column_and_the_coefficients)
{
    fc_auto_frame xyz = {0}, data = {0};
    assert_ok(build(XYZ(":dispersion:R:1", "", "3", "5"), "", 1, &xyz, &err));
    cr_expect_null(xyz.system.charges);
    assert_ok(build(DATA("Pair Coeffs # lj/cut\n\n1 nonsense\n"), "", 1, &data, &err));
    cr_expect_eq(data.system.charges[1], -1);
    expect_refused(DATA(""), "lennard_jones: [1, 1]", 1, "--set power=6");
}

Test(dispersion_source, epsilon_and_sigma_are_given_by_type)
{
    const char *plain = XYZ(":q:R:1", "", "1", "-1");
    expect_strengths(plain, "lennard_jones: {Kr: [4, 9], Ar: [0.25, 2], Xe: [1, 1]}", 8, 2916);
    expect_strengths(plain, "lennard_jones: 'Kr:4:9, Ar:0.25:2'", 8, 2916);
    expect_strengths(plain, "lennard_jones: '0:0,Kr:4:9'", 0, 2916);
    expect_strengths(DUMP("q", "1", "2"), "lennard_jones: [0.25, 2]", 8, 8);
    expect_strengths(DATA(ALL_PAIRS("1 5.5")), "lennard_jones: [0.25, 2]", 8, 8);
    expect_refused(plain, "lennard_jones: 'Ar:1:1'", 6, "for the type 'Kr'");
    expect_refused(plain, "lennard_jones: '1:1,kr:4:9'", 6, "'kr', which no particle has");
    expect_refused(plain, "lennard_jones: 'Ar:1:1,Ar:2:1'", 6, "'Ar' twice");
    expect_refused(plain, "lennard_jones: 'Ar:-0.2:1'", 6, "epsilon -0.2");
    expect_refused(plain, "lennard_jones: 'Ar:1'", 6, "TYPE:EPSILON:SIGMA");
    expect_refused(plain, "lennard_jones: {Ar: [1, 2, 3]}", 6, "[EPSILON, SIGMA]");
    expect_refused(plain, "lennard_jones: [1, 1], charges: q", 6, "leave one out");
    expect_refused(DUMP("q", "1", "2"), "lennard_jones: '1:1:1'", 6, "it has no types");
}

Test(dispersion_source, generated_particles_get_no_negative_c)
{
    expect_strengths(NULL, "generate: uniform, n: 2, box: 9", 1, 1);
    expect_strengths(NULL, "generate: uniform, n: 2, box: 9, lennard_jones: [0.25, 2]", 8, 8);
}

Test(dispersion_source, pair_coefficients_count_only_in_a_lennard_jones_style)
{
    expect_strengths(DATA("Pair Coeffs # lj/cut/coul/long/omp" PAIRS), "", 8, 2916);
    expect_strengths(DATA(ALL_PAIRS("1 4.24264")), "", 8, 2916);
    expect_strengths(
        DATA("Atom Type Labels\n\n1 Ar\n2 Kr\n3 Xe\n\nPairIJ Coeffs # lj/cut\n\n"
             "Ar Ar 0.25 2\nAr Kr 1 4.24264\nAr Xe 1 1\nKr Kr 4 9\n2 3 1 1\n3 3 1 1\n"),
        "", 8, 2916);
    expect_refused(DATA("Pair Coeffs" PAIRS), "", 6, "do not name their style");
    for (const char *const *style =
             (const char *const[]){"buck", "lj/class2", "lj/cut/soft", "hybrid", NULL};
         *style; style++)
        expect_refused(test_text(DATA("Pair Coeffs # %s" PAIRS), *style), "", 6, *style);
    expect_refused(DATA("Pair Coeffs # lj/cut\n\n1 1 1\n2 1 1\n"), "", 6, "2 of the 3 rows");
    expect_refused(DATA("Pair Coeffs # lj/cut\n\n1 1 1\n2 -1 1\n3 1 1\n"), "", 6, "epsilon is -1");
}

Test(dispersion_source, a_topology_lends_its_coefficients_by_type_or_else_by_particle)
{
    test_scratch_file("data", DATA("Pair Coeffs # lj/cut" PAIRS));
    expect_strengths(DUMP("type", "2", "3"), "topology: data", 2916, 2);
    expect_strengths(DUMP("element", "Ar", "Kr"), "topology: data", 8, 2916);
    expect_strengths(DUMP("q", "1", "2"), "topology: data", 8, 2916);
    expect_strengths(DUMP("q", "1", "2"), "topology: data, charges: q", 1, 2);
}

Test(dispersion_source, another_mixing_rule_is_refused_by_name)
{
    expect_refused(DATA(ALL_PAIRS("1 5.5")), "", 6, "arithmetic (Lorentz-Berthelot) mixing");
    expect_refused(DATA(ALL_PAIRS("0.0219452 8.01825")), "", 6, "sixthpower");
    expect_refused(DATA(ALL_PAIRS("1.001 4.24264")), "mixing: geometric", 6, "explicit cross term");
    expect_refused(DATA("Pair Coeffs # lj/cut" PAIRS), "mixing: lorentz-berthelot", 6,
                   "mixing is lorentz-berthelot");
    const char *charmm = DATA("Pair Coeffs # lj/charmm/coul/long" PAIRS);
    expect_refused(charmm, "", 6, "Lorentz-Berthelot) mixing by default");
    expect_strengths(charmm, "mixing: geometric", 8, 2916);
    expect_strengths(replaced(charmm, "2 4 9", "2 4 2"), "", 8, 32);
}

Test(header_exclusions, are_read_with_their_scales_and_checked)
{
    fc_auto_frame frame = {0};
    assert_ok(build(XYZ(":q:R:1", "exclusions=\"1 0 0.5\"", "1", "-1"), "", 1, &frame, &err));
    cr_assert_eq(fc_system_exclusion_entries(&frame.system), 2);
    cr_expect_eq(frame.system.exclusion_scale[0], 0.5);
    expect_refused(XYZ(":q:R:1", "exclusions=\"0 1\"", "1", "-1"), "", 1, "three numbers");
    expect_refused(XYZ(":q:R:1", "exclusions=\"1 2 0\"", "1", "-1"), "", 1, "particles in 0..1");
    expect_refused(XYZ(":q:R:1", "exclusions=\"0 1 2\"", "1", "-1"), "", 1, "scale in 0..1");
}
