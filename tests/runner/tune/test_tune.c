/* `tune`, end to end. Its choices are judged by `run`, on all particles. The clock orders the
 * shortlist, so what is asked of the first must hold for all. */
#include <stdlib.h>

#include "runner/base/json.h"
#include "tests/formats/support.h"
#include "tests/runner/program.h"

#define tuned(exit_status, ...)                                                                    \
    test_json_of(test_program("tune", "--json", "--backend=cpu", __VA_ARGS__), exit_status)
#define tune(...) test_result_at(tuned(__VA_ARGS__), 0)

static const char *case_of(const char *system, const char *method)
{
    return test_scratch_file("case.yaml", test_text("system: %s\nmethod: %s\n", system, method));
}

static double true_error(const char *system, const json_t *choice)
{
    char *method = json_dumps(json_object_get(choice, "method"), FC_JSON_DIGITS);
    const test_outcome outcome =
        test_program("run", case_of(system, method), "--backend=cpu", "--json");
    free(method);
    const json_t *document = test_keep_json(json_loads(outcome.out, 0, NULL));
    return fc_get_optional(test_result_at(document, 0), "force_error.relative").value;
}

static void expect_all_meet(const char *system, const json_t *document, double accuracy)
{
    const size_t count = json_array_size(json_object_get(document, "results"));
    cr_expect(count > 0);
    for (size_t r = 0; r < count; r++) {
        const double error = true_error(system, test_result_at(document, r));
        cr_expect(error <= accuracy && error >= accuracy / 10, "%s at %g, choice %zu: %g", system,
                  accuracy, r + 1, error);
    }
}

static void expect_met(const char *system, const char *method, double accuracy)
{
    expect_all_meet(system,
                    tuned(0, case_of(system, method), "--accuracy", test_text("%g", accuracy)),
                    accuracy);
}

Test(tune, p3m_meets_the_accuracy_without_waste)
{
    expect_met("{generate: uniform, n: 400, box: [7, 8, 9], min_distance: 0.5}", "{name: ewald}",
               1e-7);
    expect_met("{generate: blob, n: 400, box: 10}", "{name: p3m, mesh: 4, order: 2}", 1e-4);
    expect_met("{generate: uniform, n: 300, box: 7, molecule_size: 3}", "{name: ewald, slab: 3}",
               1e-3);
}

/* A blob's rms force is far from the first guess. With the cutoff held, no timing steers the search
 * and every line is listed. */
Test(tune, a_poor_guess_of_the_force_leaves_no_wasteful_setting)
{
    const char *blob = "{generate: blob, n: 400, box: 10}";
    expect_all_meet(
        blob, tuned(0, case_of(blob, "{name: p3m}"), "--accuracy=1e-4", "--set=cutoff=1.5"), 1e-4);
}

/* Bit 2 s + w is set if a setting with splitting s and window w was timed, where 1 is prolate. */
static unsigned pairs_tried(const char *method, const char *flag)
{
    const char *system = "{generate: uniform, n: 200, box: 6, min_distance: 0.7}";
    const json_t *choice =
        tune(0, case_of(system, method), "--accuracy=1e-3", "--set=cutoff=2", flag);
    const json_t *tried = json_object_get(choice, "tried");
    unsigned pairs = 0;
    for (size_t t = 0; t < json_array_size(tried); t++) {
        const json_t *point = json_object_get(json_array_get(tried, t), "point");
        pairs |= 1U << (2 * fc_text_is(point, "splitting", "prolate") +
                        fc_text_is(point, "window", "prolate"));
    }
    return pairs;
}

Test(tune, searches_each_splitting_and_window_that_is_not_ruled_out)
{
    cr_expect_eq(pairs_tried("{name: p3m, splitting: prolate, bandwidth: 3}", "--json"), 15);
    cr_expect_eq(pairs_tried("{name: p3m}", "--set=alpha=1.6"), 3);
    cr_expect_eq(pairs_tried("{name: p3m}", "--set=splitting=prolate"), 12);
    cr_expect_eq(pairs_tried("{name: p3m}", "--set=window=bspline"), 5);
    cr_expect_eq(pairs_tried("{name: p3m, influence: spme}", "--json"), 5);
    cr_expect_eq(pairs_tried("{name: p3m, power: 6}", "--json"), 3);
    cr_expect_eq(pairs_tried("{name: p3m}", "--for=lammps"), 1);
}

/* Theory, which knows no molecules, finds this band too narrow at any sensible cutoff. */
Test(tune, a_given_bandwidth_does_not_stretch_the_cutoff)
{
    const json_t *choice =
        tune(0, test_root_path("cases/prolates/prolate-water.yaml"), "--accuracy=1e-4",
             "--set=splitting=prolate", "--set=bandwidth=12.5");
    const double cutoff =
        json_number_value(json_object_get(json_object_get(choice, "method"), "cutoff"));
    cr_expect(cutoff > 0 && cutoff < 1.5, "cutoff %g nm in a box of 3", cutoff);
}

Test(tune, p3m_meets_it_on_published_systems)
{
    expect_met(test_text("{file: '%s', special_bonds: [1, 1, 1]}",
                         test_external_path("published/espresso_cloud_wall.xyz")),
               "{name: ewald}", 1e-5);
    expect_met(test_text("{file: '%s', molecule_size: 3}",
                         test_external_path("published/nist_spce_cubic1.xyz")),
               "{name: ewald}", 1e-6);
}

Test(tune, pair_mesh_meets_the_accuracy_without_waste)
{
    expect_met(
        "{generate: uniform, n: 500, box: [8, 9, 10]}",
        "{name: pair-direct, pairs: [{types: [A, A], style: gaussian, amplitude: 2, sigma: 1}]}",
        1e-4);
}

Test(tune, scf_finds_the_centre_and_admits_the_noise)
{
    const char *halo = "{generate: triaxial, n: 20000}";
    const json_t *document = tuned(0, case_of(halo, "{name: scf}"), "--accuracy=0.2");
    const json_t *choice = test_result_at(document, 0);
    expect_all_meet(halo, document, 0.2);
    expect_near(json_number_value(fc_get_path(choice, "method.center.0")), 0.1, 0.03,
                "half the sphere that found it");
    cr_expect(fc_text_is(
        tune(1, case_of("{generate: plummer, n: 1000}", "{name: nbody}"), "--accuracy=1e-3"),
        "status", "fail"));
}

Test(tune, what_is_set_stays_and_may_put_the_accuracy_out_of_reach)
{
    const char *file = sample_path("charge_plain.data");
    const json_t *choice = tune(0, file, "--accuracy=1e-4", "--set=cutoff=7.5", "--set=order=4");
    cr_expect(fc_get_optional(choice, "method.cutoff").value == 7.5 &&
              fc_get_optional(choice, "method.order").value == 4);
    cr_expect(fc_get_optional(choice, "method.prefactor").value == 1);
    tune(1, file, "--accuracy=1e-6", "--set=cutoff=3", "--set=mesh=8");
}

Test(tune, each_code_gets_its_own_limits_and_words)
{
    static const char *const rows[][3] = {{"lammps", "ik", "kspace_modify mesh "},
                                          {"gromacs", "ad", "pme-order = 4\n"},
                                          {"hoomd", "ik", "resolution=("},
                                          {"espresso", "ik", "prefactor=332.06371"},
                                          {"openmm", "ad", "setCutoffDistance(0.7)"}};
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++) {
        const json_t *choice = tune(0, sample_path("plain.dump"), "--accuracy=1e-3", "--units=real",
                                    "--set=cutoff=7", "--for", rows[r][0]);
        const json_t *method = json_object_get(choice, "method");
        cr_expect(fc_text_is(method, "diff", rows[r][1]) &&
                      strstr(fc_get_text(choice, "settings"), rows[r][2]),
                  "%s", fc_get_text(choice, "settings"));
        cr_expect(fc_text_is(method, "influence", "spme") == fc_text_is(method, "diff", "ad"));
    }
}

Test(tune, what_cannot_be_done_is_refused_with_the_reason)
{
    static const char *const rows[][4] = {
        {"plain.dump", "--accuracy=1e-7", "--for=lammps", "erfc"},
        {"triclinic.dump", "--accuracy=1e-4", "--for=espresso", "triclinic"},
        {"plain.dump", "--accuracy=1e-4", "--for=amber", "gromacs"},
        {"plain.dump", "--json", "--for=lammps", "--accuracy"},
        {"plain.dump", "--accuracy=2", "--json", "outside"},
        {"two_frames.xyz", "--accuracy=0.1", "--method=external", "nothing to tune"},
    };
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++) {
        const test_outcome outcome =
            test_program("tune", sample_path(rows[r][0]), rows[r][1], rows[r][2]);
        cr_expect(outcome.exit_status == 2 && strstr(outcome.err, rows[r][3]),
                  "row %zu: exit %d, %s", r, outcome.exit_status, outcome.err);
    }
}
