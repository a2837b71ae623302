/* Virtual sites and differences of two files, on LAMMPS's own forces of TIP4P water. */
#include "core/vec3.h"
#include "formats/tip4p.h"
#include "runner/families/coulomb/coulomb.h"
#include "runner/verify/audit.h"
#include "tests/runner/frames.h"

#define WATER sample_path("tip4p/water.dump"), "--topology", sample_path("tip4p/water.data")
#define MINUS "--minus", sample_path("tip4p/water-uncharged.dump")
#define LOG "--log", sample_path("tip4p/water.log")
#define TIP4P "--tip4p=1,2,0.15,0.9572,104.52"
#define HALF_OF_REAL "--set=prefactor=166.031855"

/* LAMMPS estimates an error of 3.3e-4, and the rms force is above 5. */
#define AS_ESTIMATED "--tolerance=1e-4"

Test(water, the_log_settles_all_that_flags_can)
{
    const json_t *logged = verify(0, WATER, MINUS, LOG, AS_ESTIMATED);
    const json_t *told = verify(0, WATER, MINUS, TIP4P, HALF_OF_REAL, AS_ESTIMATED);
    cr_expect_eq(number_at(logged, "n"), 81);
    expect_near(number_at(logged, "force_error.rms"), number_at(told, "force_error.rms"), 1e-12,
                "the error");
    verify(1, WATER, LOG);
    cr_expect(strstr(test_program("verify", sample_path("tip4p/water.dump"), LOG).err,
                     "give --tip4p 1,2,0.15,R0,THETA0"));
}

Test(water, the_model_has_its_own_bonds)
{
    const char *dump = sample_path("tip4p/water.dump");
    expect_near(number_at(verify(0, dump, MINUS, TIP4P, HALF_OF_REAL), "force_error.rms"),
                number_at(verify(0, WATER, MINUS, TIP4P, HALF_OF_REAL), "force_error.rms"), 1e-12,
                "the error without the topology");
    const char *solute =
        test_scratch_file("solute.dump", replaced(test_read_file(dump), "\n1 1 ", "\n1 3 "));
    const test_outcome outcome = test_program("eval", solute, TIP4P);
    cr_expect(outcome.exit_status == 2 && strstr(outcome.err, "atoms 1 and 2 seem to be bonded"),
              "%s", outcome.err);
}

Test(water, the_explanation_names_the_model)
{
    static const char FLAG[] = "--tip4p 1,2,0.15,0.9572,104.52";
    expect_cause(verify(1, WATER, MINUS, HALF_OF_REAL), "tip4p", FLAG);
    expect_cause(verify(1, WATER, MINUS, HALF_OF_REAL, "--tip4p=1,2,0.125,0.9572,104.52"), "tip4p",
                 FLAG);
    expect_cause(verify(1, sample_path("tip4p/water.dump"), MINUS, HALF_OF_REAL), "tip4p", FLAG);
    expect_cause(verify(1, WATER, MINUS, LOG, "--special-bonds=0,0.5,0"), "exclusions",
                 "--special-bonds 0,0,0");
    expect_cause(verify(1, WATER, MINUS, TIP4P, "--units=real"), "factor", "0.5");
}

Test(water, a_wrong_model_is_refused)
{
    static const char *const REFUSALS[][2] = {{"2,1,0.15,0.9572,104.52", "next two ids"},
                                              {"1,3,0.15,0.9572,104.52", "no atom has the type 3"},
                                              {"1,2,0.15,0.9572,1.82", "in degrees"},
                                              {"1,2,0.9572,0.15,104.52", "outside the molecule"},
                                              {"1,2,1,1,0.15,10", "O,H,QDIST,R0,THETA0"}};
    for (size_t r = 0; r < sizeof REFUSALS / sizeof *REFUSALS; r++) {
        const test_outcome outcome = test_program("eval", WATER, "--tip4p", REFUSALS[r][0]);
        cr_expect(outcome.exit_status == 2 && strstr(outcome.err, REFUSALS[r][1]), "%s",
                  outcome.err);
    }
}

static const char *water_case(const char *more)
{
    return test_text(
        "system: {file: '%s', topology: '%s', minus: '%s', tip4p: [1, 2, 0.15, 0.9572, "
        "104.52]}\nmethod: {name: ewald, prefactor: 166.031855, accuracy: 1e-8}\n%s",
        sample_path("tip4p/water.dump"), sample_path("tip4p/water.data"),
        sample_path("tip4p/water-uncharged.dump"), more);
}

Test(water, eval_and_run_are_about_the_atoms)
{
    const fc_frame *ours = forces_of(water_case("")),
                   *whole = read_path(sample_path("tip4p/water.dump"), NULL, 0),
                   *rest = read_path(sample_path("tip4p/water-uncharged.dump"), NULL, 0);
    cr_assert_eq(ours->system.count, 81);
    for (size_t i = 0; i < 81; i++)
        for (int a = 0; a < 3; a++) {
            expect_near(ours->system.positions[i][a], whole->system.positions[i][a], 1e-14, "x");
            expect_near(ours->forces[i][a], whole->forces[i][a] - rest->forces[i][a], 2e-3,
                        "a force, to four times the tolerance");
        }
    const char *path = test_scratch_file(
        "run.yaml", water_case("expect: {forces: file, tolerance: 1e-4, reason: LAMMPS's PPPM}\n"));
    const test_outcome outcome = test_program("run", path, "--backend=cpu");
    cr_expect_eq(outcome.exit_status, 0, "%s%s", outcome.out, outcome.err);
}

Test(minus, the_floor_is_that_of_the_coarser_file)
{
    const fc_frame *rest = read_path(sample_path("tip4p/water-uncharged.dump"), NULL, 0);
    double sum = 0;
    for (size_t n = 0; n < 3 * rest->system.count; n++) /* a step of the twelfth digit */
        sum += pow(10, 2 * (floor(log10(fabs(rest->forces[n / 3][n % 3]))) - 11)) / 12;
    expect_near(number_at(verify(0, WATER, MINUS, LOG), "floor.forces") / sqrt(sum / 81), 1, 1e-6,
                "the floor over that rounding");
}

Test(minus, slips_with_the_two_files_are_named)
{
    const char *dump = sample_path("tip4p/water.dump");
    expect_cause(verify(1, WATER, LOG, "--minus", dump), "zero", "same forces");
    const char *uncharged = test_scratch_file(
        "uncharged.xyz", "1\nProperties=species:S:1:pos:R:3:charge:R:1\nH 0 0 0 0\n");
    const char *charged = test_scratch_file(
        "charged.xyz", "1\nProperties=species:S:1:pos:R:3:charge:R:1\nH 0 0 0 1\n");
    cr_expect(strstr(test_program("eval", uncharged, "--minus", charged).err, "swapped"));
}

Test(minus, another_frame_is_refused)
{
    const char *text = test_read_file(sample_path("tip4p/water-uncharged.dump"));
    const double x =
        read_path(sample_path("tip4p/water-uncharged.dump"), NULL, 0)->system.positions[4][0];
    const char *const changes[][3] = {
        {"TIMESTEP\n0", "TIMESTEP\n1", "at step 1, not 0"},
        {"\n81 2 ", "\n82 2 ", "the id 82"},
        {test_text("%.12g", x), test_text("%.12g", x + 1e-6), "particle 5 lies 1e-06 away"},
        {"fx fy fz", "vx vy vz", "only one of the two files has forces"},
        {test_text("%.12g", x), test_text("%.12g", x - 9.3), ""}, /* an image is no other place */
    };
    for (size_t c = 0; c < sizeof changes / sizeof *changes; c++) {
        const char *other =
            test_scratch_file("other", replaced(text, changes[c][0], changes[c][1]));
        const test_outcome outcome = test_program("verify", WATER, LOG, "--minus", other);
        cr_expect(outcome.exit_status == (*changes[c][2] ? 2 : 0) &&
                      strstr(outcome.err, changes[c][2]),
                  "%s", outcome.err);
    }
}

/* ---- Sites that are particles of their own ---- */

/* The same water, whose sites come after all atoms, with LAMMPS's forces. */
static fc_frame with_explicit_sites(void)
{
    const fc_frame *whole = read_path(sample_path("tip4p/water.dump"), NULL, 0),
                   *rest = read_path(sample_path("tip4p/water-uncharged.dump"), NULL, 0);
    const double share = 0.15 / (0.9572 * cos(104.52 * M_PI / 360));
    fc_frame frame = {.system.box = whole->system.box,
                      .forces = calloc(108, sizeof *frame.forces),
                      .position_digits.bits = 53,
                      .force_digits.bits = 53};
    fc_system *system = &frame.system;
    fc_excluded_pair pairs[81];
    assert_ok(fc_system_alloc(system, 108, FC_IN_CHARGES, &err));
    memcpy(system->positions, whole->system.positions, 81 * sizeof *system->positions);
    for (int32_t i = 0; i < 81; i++) {
        const int32_t site = 81 + i / 3;
        system->charges[i % 3 ? i : site] = whole->system.charges[i];
        fc_add_scaled(whole->forces[i], -1, rest->forces[i], frame.forces[i]);
        pairs[i] = i % 3 ? (fc_excluded_pair){i, site, 0} : (fc_excluded_pair){i + 1, i + 2, 0};
        const fc_site_parent parents[] = {
            {i, {1 - share}}, {i + 1, {share / 2}}, {i + 2, {share / 2}}};
        if (i % 3 == 0)
            assert_ok(
                fc_sites_add(system, (fc_virtual_site){site, .parent_count = 3}, parents, &err));
    }
    assert_ok(fc_system_exclude(system, pairs, 81, &err));
    assert_ok(fc_frame_check(&frame, &err));
    return frame;
}

static fc_settings ewald(void)
{
    const fc_settings method = fc_settings_new(&fc_ewald_algorithm);
    fc_set(method, &fc_param_prefactor, 166.031855);
    return method;
}

/* The cause of the frame's failure, or "none". */
static const char *cause_of(const fc_frame *frame)
{
    fc_auto_settings method = ewald();
    const fc_case point = {.method = method,
                           .json = test_keep_json(json_pack("{s:{}}", "system")),
                           .system.method = fc_twin_of(method)};
    fc_audit audit = fc_audit_of(&point, frame, 0, (fc_accuracy){.value = 1e-4});
    fc_auto_result result = {0};
    assert_ok(fc_verify_frame(&audit, (fc_exact_options){0}, &result, &err));
    return result.status == FC_PASS
               ? "none"
               : test_text("%s",
                           json_string_value(fc_get_path(result.details, "explanation.cause")));
}

Test(explicit_sites, only_the_forces_on_their_parents_are_judged)
{
    fc_auto_frame frame = with_explicit_sites();
    cr_expect_str_eq(cause_of(&frame), "none");
    const double oxygen_share = frame.system.sites.parents[0].weight[0];
    for (size_t w = 0; w < 27; w++) /* as in OpenMM's state */
        fc_add_scaled(frame.forces[81 + w], 1 / oxygen_share, frame.forces[3 * w],
                      frame.forces[81 + w]);
    cr_expect_str_eq(cause_of(&frame), "none");
    for (size_t i = 0; i < 81; i++)
        fc_add_scaled(frame.forces[i], -frame.system.sites.parents[i].weight[0],
                      frame.forces[81 + i / 3], frame.forces[i]);
    cr_expect_str_eq(cause_of(&frame), "unspread");
}

Test(explicit_sites, a_neutral_parent_that_lacks_its_force_is_found)
{
    fc_auto_frame frame = with_explicit_sites();
    memset(frame.forces[30], 0, sizeof *frame.forces);
    cr_expect_str_eq(cause_of(&frame), "one particle");
}

/* Copies of a periodic cell feel the forces of the original. */
Test(explicit_sites, a_sample_gets_the_forces_of_the_sites_outside_it)
{
    fc_auto_frame frame = with_explicit_sites();
    fc_auto_frame tiled = {.position_digits.bits = 53, .force_digits.bits = 53};
    assert_ok(fc_system_replicate(&frame.system, (const int[3]){6, 6, 6}, &tiled.system, &err));
    cr_assert_gt(tiled.system.count, FC_SAMPLE_ABOVE);
    tiled.forces = calloc(tiled.system.count, sizeof *tiled.forces);
    for (size_t i = 0; i < tiled.system.count; i++)
        memcpy(tiled.forces[i], frame.forces[i % 108], sizeof *tiled.forces);
    cr_expect_str_eq(cause_of(&tiled), "none");
}
