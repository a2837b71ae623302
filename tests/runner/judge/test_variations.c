/* Which variations a job gets. `make faults` shows what they catch. */
#include "core/box.h"
#include "core/vec3.h"
#include "runner/base/json.h"
#include "runner/judge/variations/kept_list.h"
#include "tests/runner/jobs.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"

static const char *names_of_variations(const json_t *result)
{
    const json_t *checks = json_object_get(result, "checks");
    const char *names = "";
    for (size_t c = 0; c < json_array_size(checks); c++)
        if (fc_text_is(json_array_get(checks, c), "kind", "variation"))
            names = test_text("%s%s\n", names, fc_get_text(json_array_get(checks, c), "name"));
    return names;
}

Test(variations, each_family_gets_those_of_its_inputs_and_outputs)
{
    static const struct {
        const char *system, *method, *checks[8];
    } rows[] = {
        {"generate: uniform, n: 40, box: 5, min_distance: 0.5",
         "ewald, accuracy: 1e-4",
         {"with another origin", "with excluded pairs without scales", "with repeated targets",
          "with charges or masses in the fourth lane"}},
        {"generate: plummer, n: 40",
         "scf, nmax: 2, lmax: 2",
         {"with some charges or masses zero", "with more points than particles",
          "with the two halves in any order", "with 70,001 points"}},
        {"generate: uniform, n: 40, box: [6, 7], types: 2",
         "pair-mesh, mesh: 12, order: 3, "
         "pairs: [{types: [A, B], style: gaussian, amplitude: 1, sigma: 1}]",
         {"with 64 types", "with particles off the plane", "with a refused update before",
          "with deconvolve false", "with entries that differ in one number",
          "with 70 pairs or fields", "with type names that differ only in case"}},
        {"generate: uniform, n: 40, box: 5",
         "external, fields: [{style: constant, params: {A: {Fx: 1}}}]",
         {"with virial_pitch 0", "with the optional arrays left out", "with 300 types",
          "with one output at a time"}},
    };
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++) {
        const json_t *result =
            run_twin(test_text("system: {%s}\nmethod: {name: %s}\nproperties: variations",
                               rows[r].system, rows[r].method));
        cr_expect(!fc_text_is(result, "status", "fail"), "row %zu", r);
        for (int c = 0; rows[r].checks[c]; c++)
            expect_check(result, rows[r].checks[c], json_true());
    }
}

Test(variations, the_choice_is_the_same_on_every_run_and_none_is_made_for_a_benchmark)
{
    const char *first = names_of_variations(run_twin(MELT));
    cr_expect_str_eq(names_of_variations(run_twin(MELT)), first);
    cr_expect(strlen(first) > 0 &&
              strlen(first) < strlen(names_of_variations(run_twin(MELT "properties: variations"))));
    const fc_job bench = {.point = point_of(MELT), .method = fc_p3m_cpu(), .bench = true};
    cr_expect_str_empty(names_of_variations(run(bench)));
}

Test(variations, a_job_too_large_for_any_other_is_still_called_as_a_simulation_does)
{
    cr_expect_str_eq(names_of_variations(
                         run_twin("system: {generate: plummer, n: 5000}\nmethod: {name: nbody}")),
                     "with position_stride 4, charges or masses in the fourth lane, strided "
                     "inputs, force_stride 4, strided energies, accumulate\n");
}

/* No float kernel could tell such a pair from two particles in one place. */
Test(variations, particles_of_one_row_do_not_meet_on_a_face)
{
    enum { COUNT = 300 };
    fc_auto_settings method = fc_settings_new(fc_algorithm_find(test_registry(), "ewald"));
    fc_variant row = {.method = method, .length = COUNT};
    assert_ok(fc_system_alloc(&row.system, COUNT, FC_IN_CHARGES, &err));
    row.system.box = fc_box_orthorhombic(COUNT, COUNT, COUNT);
    for (int i = 0; i < COUNT; i++)
        row.system.positions[i][0] = i;
    const fc_change *change = fc_position_changes;
    while (!strstr(change->name, "faces"))
        change++;
    cr_assert(change->apply(&row, change->amount));
    const fc_lattice lattice = fc_lattice_reduced(&row.system.box);
    double nearest = INFINITY, d[3];
    for (int i = 0; i < COUNT; i++)
        for (int j = 0; j < i; j++) {
            fc_add_scaled(row.system.positions[i], -1, row.system.positions[j], d);
            fc_lattice_nearest_image(&lattice, d);
            nearest = fmin(nearest, fc_norm(d));
        }
    cr_expect(nearest > 1e-3, "%g", nearest);
    fc_system_free(&row.system);
}

Test(variations, a_job_with_a_skin_takes_all_those_of_a_kept_list_whatever_its_budget)
{
    const char *text = "system: {generate: uniform, n: 1000, box: 11, min_distance: 0.5}\n"
                       "method: {name: p3m, part: real, alpha: 0.8, cutoff: 2.2, skin: ";
    const json_t *result = run_twin(test_text("%s0.3}", text));
    for (const fc_history *history = fc_kept_list_histories; history->name; history++)
        expect_check(result, test_text("with %s", history->name), json_true());
    for (const fc_change *change = fc_kept_list_changes; change->name; change++)
        expect_check(result, test_text("with %s", change->name), json_true());
    cr_expect_null(strstr(names_of_variations(run_twin(test_text("%s0}", text))), "kept list"));
}
