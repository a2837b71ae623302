/* `tune` for a method of one's own. */
#include "runner/base/json.h"
#include "tests/runner/program.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/paths.h"

#define SALT "system: {generate: uniform, n: 40, box: 5, seed: 3, min_distance: 0.5}\n"

static double number_at(const json_t *result, const char *path)
{
    return json_number_value(fc_get_path(result, path));
}

/* The case's window is far too narrow, so only a search can reach the accuracy. */
Test(tune_own, it_reaches_the_accuracy_from_a_poor_start_and_is_shown_beside_ours)
{
    const char *plugin = test_plugin_path("gauss_mesh");
    const char *path = test_scratch_file("poor.yaml", SALT "method: {name: gauss-mesh, width: 3}");
    const json_t *document =
        test_json_of(test_program("tune", path, "--backend", plugin, "--accuracy=1e-4",
                                  "--set=cutoff=2.4", "--json"),
                     0);
    const json_t *best = test_result_at(document, 0);
    cr_expect(fc_text_is(best, "status", "pass") && fc_text_is(best, "backend", "example"));
    cr_expect(number_at(best, "method.width") > 3 && number_at(best, "method.cutoff") == 2.4);
    cr_expect(number_at(best, "tried.0.force_error.relative") > 1e-3);
    const size_t count = json_array_size(json_object_get(document, "results"));
    const json_t *ours = test_result_at(document, count - 1);
    cr_expect(fc_text_is(json_object_get(ours, "method"), "name", "p3m") &&
              fc_text_is(ours, "status", "pass"));

    /* `run` measures the error on its own, and holds the line to the accuracy in it. */
    char *line = json_dumps(json_object_get(best, "method"), FC_JSON_DIGITS);
    const char *tuned = test_scratch_file("tuned.yaml", test_text(SALT "method: %s", line));
    free(line);
    const json_t *again = test_result_at(
        test_json_of(test_program("run", tuned, "--backend", plugin, "--json"), 0), 0);
    /* Two exact sums at 1e-13 give errors of 1e-4 that agree to far better than this. */
    cr_expect(
        fabs(number_at(again, "force_error.relative") / number_at(best, "force_error.relative") -
             1) < 1e-6);
}

Test(tune_own, an_accuracy_out_of_reach_fails_and_a_plugin_without_a_new_method_is_refused)
{
    const char *path = test_scratch_file("ours.yaml", SALT "method: {name: p3m, mesh: 8}");
    const test_outcome held =
        test_program("tune", path, "--backend", test_plugin_path("gauss_mesh"), "--accuracy=1e-4",
                     "--set=width=2", "--set=spacing=1", "--set=cutoff=2");
    cr_expect(held.exit_status == 1 && strstr(held.out, "nothing that was tried reaches"), "%s%s",
              held.out, held.err);
    const test_outcome other =
        test_program("tune", path, "--backend", test_plugin_path("minimal"), "--accuracy=1e-4");
    cr_expect(other.exit_status == 2 && strstr(other.err, "has none in the family coulomb"), "%s",
              other.err);
}
