/* `tune` for another code: the coarsest mesh, a run's own settings, and what the lines leave alone.
 */
#include "runner/families/coulomb/tune/codes.h"
#include "runner/judge/difference.h"
#include "runner/tune/outcome.h"
#include "tests/runner/jobs.h"
#include "tests/runner/program.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/paths.h"

static const char *water(void)
{
    return test_text("system: {file: '%s', units: gromacs, molecule_size: 3}\n",
                     test_root_path("cases/data/water/spce.xyz"));
}

#define IONS "system: {generate: uniform, n: 200, box: 3, min_distance: 0.3, units: gromacs}\n"

/* GROMACS's defaults for a box of 3 nm. */
static const fc_run_settings GROMACS = {"gromacs",        {25, 25, 25}, 4,
                                        .alpha = 3.12341, .cutoff = 1,  .lj_cutoff = 1};

/* The tuner has what is asked. The results last as long as the test. */
static fc_status search(const char *system, const char *fixed, fc_run_settings run, fc_tuner *tuner,
                        json_t **results, fc_error *err)
{
    fc_auto_frame frame = {0};
    tuner->point = point_of(test_text("%smethod: {name: p3m, %s}", system, fixed));
    fc_status status = fc_tuner_open(tuner, err);
    if (!status)
        status = fc_system_build(&tuner->point->system, NULL, &frame, err);
    frame.run = run;
    frame.system.box.periodic[2] = run.slab == 0;
    if (!status)
        status = fc_tuner_search(tuner, &frame, err);
    if (!status && !(status = fc_tuner_outcome(tuner, NULL, results, err)))
        test_keep_json(*results);
    fc_tuner_close(tuner);
    return status;
}

static const json_t *shortlist(const char *system, const char *fixed, fc_run_settings run,
                               fc_tuner *tuner)
{
    json_t *results = NULL;
    assert_ok(search(system, fixed, run, tuner, &results, &err));
    return results;
}

#define best_of(...) json_array_get(shortlist(__VA_ARGS__), 0)

static double at(const json_t *result, const char *path)
{
    return fc_get_optional(result, path).value;
}

static bool says(const json_t *result, const char *line)
{
    return strstr(fc_get_text(result, "settings"), line);
}

/* The file holds OpenMM's converged forces, which the search never sees. */
static double error_of_smooth_pme(const fc_frame *frame, int side, double alpha)
{
    const fc_case *point = point_of(test_text("%smethod: {name: p3m, influence: spme, diff: ad, "
                                              "order: 4, cutoff: 1, mesh: %d, alpha: %g}",
                                              water(), side, alpha));
    const fc_question question = {.point = point, .given = &frame->system};
    fc_auto_cache cache = {0};
    fc_auto_values values = {0};
    assert_ok(fc_oracle_add(&cache, &question, point->method, 1, &values, &err));
    const size_t numbers = 3 * frame->system.count;
    return fc_distance(values.column[FC_FORCES], *frame->forces, numbers) /
           fc_distance(*frame->forces, NULL, numbers);
}

Test(tune_codes, no_alpha_makes_the_next_coarser_mesh_good_enough_for_water)
{
    const double accuracy = 3.4e-4;
    const json_t *best = best_of(water(), "cutoff: 1, order: 4", (fc_run_settings){0},
                                 &(fc_tuner){.accuracy = accuracy, .code = "gromacs"});
    fc_auto_frame frame = {0};
    assert_ok(fc_system_build(&point_of(test_text("%smethod: {name: p3m}", water()))->system, NULL,
                              &frame, &err));
    cr_assert_eq(at(best, "method.mesh.0"), 25);
    cr_expect_leq(error_of_smooth_pme(&frame, 25, at(best, "method.alpha")), accuracy);
    cr_expect_gt(error_of_smooth_pme(&frame, 25, GROMACS.alpha), accuracy,
                 "alpha was not searched");
    for (int step = 0; step <= 8; step++) /* less the reserve of 0.2% */
        cr_expect_gt(error_of_smooth_pme(&frame, 24, 2.7 + 0.05 * step), 0.998 * accuracy);
}

/* Some of these lie just below the error of a mesh, which is then tried in vain. */
Test(tune_codes, every_accuracy_between_two_meshes_is_met)
{
    const char *ions =
        "system: {generate: uniform, n: 200, box: [3, 3.2, 3.5], min_distance: 0.3}\n";
    for (int step = 0; step < 8; step++) {
        const double accuracy = 2.9e-4 - 4e-6 * step;
        const json_t *best = best_of(ions, "cutoff: 1", (fc_run_settings){0},
                                     &(fc_tuner){.accuracy = accuracy, .code = "openmm"});
        cr_expect(fc_text_is(best, "status", "pass") &&
                      at(best, "force_error.relative") <= accuracy,
                  "at %g", accuracy);
    }
}

Test(tune_codes, a_run_sets_the_target_and_learns_whether_it_is_the_best)
{
    const json_t *best = best_of(IONS, "", GROMACS, &(fc_tuner){0});
    const double target = at(best, "baseline.force_error.relative");
    cr_expect(fc_text_is(best, "code", "GROMACS") && at(best, "method.cutoff") == 1);
    cr_expect(at(best, "force_error.relative") <= target && at(best, "method.mesh.0") <= 25);
    cr_expect(at(best, "cost_s") <= at(best, "baseline.cost_s"));

    fc_run_settings tuned = GROMACS;
    tuned.alpha = at(best, "method.alpha");
    tuned.mesh[0] = tuned.mesh[1] = tuned.mesh[2] = (int)at(best, "method.mesh.0");
    const json_t *again = best_of(IONS, "", tuned, &(fc_tuner){0});
    cr_expect(fc_get_flag(again, "is_baseline_best") &&
              strstr(fc_get_text(again, "note"), "already"));

    /* Nearly all of this one's error is that of the real part. */
    const fc_run_settings wasteful = {"gromacs", {48, 48, 48}, 4, .alpha = 2.3, .cutoff = 1};
    const json_t *cheaper = best_of(IONS, "", wasteful, &(fc_tuner){0});
    cr_expect(!fc_get_flag(cheaper, "is_baseline_best") && at(cheaper, "method.mesh.0") <= 20);
}

Test(tune_codes, a_run_that_is_not_sure_to_meet_the_accuracy_is_not_the_best)
{
    const fc_run_settings run = {"lammps", {12, 12, 12}, 5, true, .alpha = 3, .cutoff = 0.9};
    const char *fixed = "order: 5, cutoff: 0.9, mesh: 16";
    const double error =
        at(best_of(IONS, fixed, run, &(fc_tuner){0}), "baseline.force_error.relative");
    cr_expect(!fc_get_flag(best_of(IONS, fixed, run, &(fc_tuner){.accuracy = 1.01 * error}),
                           "is_baseline_best"),
              "LAMMPS's ad errs more than ours");
}

Test(tune_codes, a_dielectric_divides_the_forces_whoever_states_the_units)
{
    fc_run_settings run = GROMACS;
    run.dielectric = 4;
    expect_near(at(best_of(IONS, "order: 4", run, &(fc_tuner){0}), "method.prefactor"),
                138.935457644382 / 4, 1e-12, "rounding");
}

Test(tune_codes, higher_orders_follow_the_one_that_stays_on_the_gpu)
{
    const json_t *results = shortlist(IONS, "", GROMACS, &(fc_tuner){.accuracy = 2e-5});
    const json_t *first = json_array_get(results, 0), *second = json_array_get(results, 1);
    cr_expect(says(first, "pme-order = 4\n") && !fc_get_flag(first, "leaves_gpu"));
    cr_expect(says(second, "not on a GPU") && fc_get_flag(second, "leaves_gpu"));
    cr_expect_lt(at(second, "cost_s"), at(first, "cost_s"));
    cr_expect(strstr(fc_get_text(first, "note"), "do not meet"));
}

Test(tune_codes, the_cutoff_of_lennard_jones_changes_only_if_it_is_freed)
{
    static const struct {
        const char *code, *fixed, *words;
        bool has_run;
    } refused[] = {{"gromacs", "", "--set cutoff=R", false},
                   {"openmm", "", "--set cutoff=R", false},
                   {"gromacs", "cutoff: 0.9", "Lennard-Jones, which is 1", true},
                   {"openmm", "cutoff: 1.1", "Lennard-Jones, which is 1", true}};
    json_t *unused = NULL;
    for (size_t r = 0; r < sizeof refused / sizeof *refused; r++)
        expect_refusal(
            search(IONS, refused[r].fixed, refused[r].has_run ? GROMACS : (fc_run_settings){0},
                   &(fc_tuner){.accuracy = 1e-3, .code = refused[r].code}, &unused, &err),
            FC_ERR_INPUT, refused[r].words);
    cr_expect(!says(best_of(IONS, "cutoff: 1.1", GROMACS, &(fc_tuner){0}), "rvdw"));
    cr_expect(says(best_of(IONS, "cutoff: 0.9", GROMACS, &(fc_tuner){.frees_cutoff = true}),
                   "rvdw = 0.9"));
}

Test(tune_codes, a_freed_cutoff_keeps_to_the_switch_and_takes_a_fixed_list_along)
{
    fc_run_settings run = GROMACS;
    run.lj_switch = 0.85;
    run.list_cutoff = 1.05;
    const json_t *best =
        best_of(IONS, "order: 4", run, &(fc_tuner){.accuracy = 0.05, .frees_cutoff = true});
    cr_expect(says(best, "rvdw = 0.935 ") && says(best, "rlist = 0.985 "), "%s",
              fc_get_text(best, "settings"));
}

Test(tune_codes, a_table_that_is_too_coarse_is_replaced)
{
    const fc_run_settings run = {"lammps",          {12, 12, 12},   5, .alpha = 3, .cutoff = 0.9,
                                 .is_double = true, .table_bits = 8};
    cr_expect(says(best_of(IONS, "order: 7", run, &(fc_tuner){.accuracy = 2e-5}),
                   "pair_modify table 12"));
    cr_expect(!says(best_of(IONS, "order: 7", run, &(fc_tuner){.accuracy = 1e-2}), "pair_modify"));
}

Test(tune_codes, a_mesh_that_lennard_jones_shares_is_kept)
{
    fc_run_settings run = GROMACS;
    run.has_lj_mesh = true;
    const json_t *results = shortlist(IONS, "", run, &(fc_tuner){.accuracy = 1e-2});
    cr_expect(json_array_size(results) == 1 &&
              says(json_array_get(results, 0), "pme-order = 4\nfourier-nx = 25\n"));
}

Test(tune_codes, lammps_gets_its_own_lines_back_with_another_coulomb_cutoff)
{
    const fc_run_settings run = {"lammps",
                                 {12, 12, 12},
                                 5,
                                 .alpha = 3,
                                 .cutoff = 0.9,
                                 .lj_cutoff = 0.9,
                                 .kspace_style = "pppm/cg",
                                 .before_cutoff = "pair_style hybrid/overlay lj/cut/coul/long 0.9 ",
                                 .after_cutoff = " morse 0.5"};
    const json_t *best = best_of(IONS, "cutoff: 1.25", run, &(fc_tuner){.accuracy = 1e-4});
    cr_expect(
        says(
            best,
            "pair_style hybrid/overlay lj/cut/coul/long 0.9 1.25 morse 0.5\nkspace_style pppm/cg "),
        "%s", fc_get_text(best, "settings"));
    /* It visits the pairs within Lennard-Jones's cutoff anyway. */
    cr_expect_geq(at(best_of(IONS, "", run, &(fc_tuner){.accuracy = 0.1}), "method.cutoff"), 0.9);
}

Test(tune_codes, gromacs_pads_a_slab_between_walls_at_least_twofold)
{
    fc_run_settings run = {"gromacs", {25, 25, 75}, 4, .alpha = 3.12341, .cutoff = 1, .slab = 3};
    cr_expect(says(best_of(IONS, "", run, &(fc_tuner){0}), "wall-ewald-zfac = 3 "));
    cr_expect(says(best_of(IONS, "", run, &(fc_tuner){.accuracy = 0.1}), "wall-ewald-zfac = 2 "));
    json_t *unused = NULL;
    expect_refusal(search(IONS, "slab: 1.5", run, &(fc_tuner){0}, &unused, &err), FC_ERR_INPUT,
                   "twofold");
}

Test(tune_codes, an_accuracy_below_single_precision_asks_for_double)
{
    cr_expect(says(best_of(IONS, "order: 8", GROMACS, &(fc_tuner){.accuracy = 2e-6}), "gmx_d"));
    json_t *unused = NULL;
    expect_refusal(search(IONS, "", GROMACS, &(fc_tuner){.accuracy = 2e-7}, &unused, &err),
                   FC_ERR_INPUT, "floor");
}

Test(tune_codes, an_accuracy_may_be_in_a_codes_own_meaning)
{
    const json_t *best = best_of(IONS, "cutoff: 1", (fc_run_settings){0},
                                 &(fc_tuner){.accuracy = 0.5,
                                             .code = "lammps",
                                             .meaning = fc_accuracy_meaning_of("gromacs")});
    cr_expect(at(best, "force_error.rms") <= 0.5 && at(best, "force_error.rms") > 0.2);
}

/* What HOOMD-blue 7.2.0 chose. It bisects to 1e-5. */
Test(tune_codes, hoomds_alpha_is_its_own)
{
    static const struct {
        fc_coulomb_params params;
        double alpha;
    } rows[] = {
        {{.box.cell = {{13}, {0, 13}, {0, 0, 13}},
          .shape = {.size = {17, 17, 17}, .order = 4},
          .cutoff = 3},
         0.7649352},
        {{.box.cell = {{13}, {0, 13}, {0, 0, 200}},
          .shape = {.size = {12, 12, 180}, .order = 5},
          .cutoff = 5},
         0.4787944},
        {{.box.cell = {{13}, {4.2, 14}, {-3, 6, 15}},
          .shape = {.size = {16, 18, 20}, .order = 6},
          .cutoff = 4},
         0.6774457},
    };
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++)
        expect_near(fc_hoomd_alpha(&rows[r].params), rows[r].alpha, 1e-5, "its bisection");
}
