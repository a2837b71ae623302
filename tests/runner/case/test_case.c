#include "runner/case/load.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "core/params.h"
#include "runner/base/json.h"
#include "runner/methods/params.h"
#include "tests/runner/jobs.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/paths.h"

#define SYSTEM "system: {generate: uniform, n: 8, box: 4}\n"
#define METHOD "method: {name: p3m}\n"
#define BASIC SYSTEM METHOD
#define SET(...) ((const char *const[]){__VA_ARGS__, NULL})

static fc_status try_load(const char *path, const char *const *overrides, bool in_suite,
                          fc_suite *suite, fc_error *err)
{
    return fc_cases_load(
        &(fc_loader){test_registry(), .overrides = overrides, .in_suite = in_suite}, path, suite,
        err);
}

static fc_suite load(const char *text, const char *const *overrides)
{
    fc_suite points = {0};
    assert_ok(try_load(test_scratch_file("my.case.yaml", text), overrides, false, &points, &err));
    return points;
}

/* Compares a field of every point with a JSON list, written with ' for ". */
static void expect_fields(fc_suite points, const char *key, const char *list)
{
    char *text = test_text("%s", list);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    json_auto_t *expected = json_loads(text, 0, NULL), *actual = json_array();
    for (size_t p = 0; p < points.count; p++)
        json_array_append(actual, json_object_get(points.points[p].json, key));
    char *shown = json_dumps(actual, 0);
    cr_expect(json_equal(actual, expected), "%s is %s, expected %s", key, shown, text);
    free(shown);
}

static void expect_refused(const char *text, const char *const *overrides, const char *words)
{
    fc_auto_suite points = {0};
    expect_refusal(try_load(test_scratch_file("c.yaml", text), overrides, false, &points, &err),
                   FC_ERR_INPUT, words);
    cr_expect_eq(points.count, 0);
}

Test(cases, values_take_the_types_that_their_keys_declare)
{
    fc_auto_suite points =
        load("name: 1.10\n"
             "system: {generate: uniform, n: 1e6, box: [4, 5, 6.5]}\n"
             "method: {name: p3m, accuracy: 1e-5, cutoff: 4, mesh: [8, 9.0, 010],"
             " deterministic: true, kernel: atomic}\n",
             NULL);
    expect_fields(points, "case", "['1.10']");
    expect_fields(points, "point", "[{}]");
    expect_fields(points, "system",
                  "[{'generate': 'uniform', 'n': 1000000, 'box': [4.0,5.0,6.5]}]");
    expect_fields(points, "method",
                  "[{'name': 'p3m', 'accuracy': 1e-5, 'cutoff': 4.0, 'mesh': [8, 9, 10],"
                  " 'deterministic': true, 'kernel': 'atomic'}]");
}

Test(cases, every_spelling_gives_the_same_case)
{
    static const char *const spellings[] = {
        "\xEF\xBB\xBF---\r\nsystem:\r\n  generate: uniform # kind\r\n  n: &n 8\r\n  box: 4\r\n"
        "method:\r\n  name: 'p3m'\r\n  mesh: *n",
        "{\"system\":{\"generate\":\"uniform\",\"n\":8,\"box\":4},\n"
        "\t\"method\":{\"name\":\"p3m\",\"mesh\":\"8\"}}",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        fc_auto_suite points = load(spellings[i], NULL);
        expect_fields(points, "case", "['my.case']");
        expect_fields(points, "system", "[{'generate': 'uniform', 'n': 8, 'box': 4.0}]");
        expect_fields(points, "method", "[{'name': 'p3m', 'mesh': 8}]");
    }
}

Test(cases, a_sweep_is_a_product_or_a_list)
{
    fc_auto_suite product = load(BASIC "sweep: {order: [3, 5], system.n: [2, 4]}", NULL);
    expect_fields(product, "point",
                  "[{'order': 3, 'system.n': 2}, {'order': 3, 'system.n': 4},"
                  " {'order': 5, 'system.n': 2}, {'order': 5, 'system.n': 4}]");
    fc_auto_suite list = load(BASIC "sweep: [{mesh: [2, 3, 4]}, {system.n: 2}]", NULL);
    expect_fields(list, "method", "[{'name': 'p3m', 'mesh': [2, 3, 4]}, {'name': 'p3m'}]");
    expect_fields(list, "system",
                  "[{'generate': 'uniform', 'n': 8, 'box': 4.0},"
                  " {'generate': 'uniform', 'n': 2, 'box': 4.0}]");
}

Test(cases, an_override_replaces_a_sweep_over_its_key)
{
    const char *text = BASIC "sweep: {order: [3, 5], diff: [ik, ad]}";
    fc_auto_suite points = load(text, SET("order=7", "mesh=8,9,10"));
    expect_fields(points, "point", "[{'diff': 'ik'}, {'diff': 'ad'}]");
    expect_fields(points, "method",
                  "[{'name': 'p3m', 'diff': 'ik', 'order': 7, 'mesh': [8, 9, 10]},"
                  " {'name': 'p3m', 'diff': 'ad', 'order': 7, 'mesh': [8, 9, 10]}]");
    expect_refused(text, SET("order=99"), "--set order=99: order 99 is outside 1..8");
    expect_refused(text, SET("oder=3"), "--set oder=3: unknown key 'oder'; did you mean 'order'?");
    expect_refused(text, SET("alpha=0,8"), "'0,8' has a comma");
    expect_refused(text, SET("alpha="), "alpha is empty");
    expect_refused(text, SET("alpha"), "--set alpha is not key=value");
}

Test(cases, units_set_the_prefactor_unless_the_method_does)
{
    fc_auto_suite points =
        load(BASIC "sweep: [{system.units: real}, {system.units: metal, prefactor: 2}]", NULL);
    expect_fields(points, "method",
                  "[{'name': 'p3m', 'prefactor': 332.06371}, {'name': 'p3m', 'prefactor': 2.0}]");
}

Test(cases, steps_limits_expect_and_outputs_are_passed_on)
{
    fc_auto_suite points =
        load(BASIC "steps: [{move: 1}, {resize: [1, 2, 3]}, {count: 4}, {set: {order: 3}}]\n"
                   "limits: {force_error: 1e-3, reason: why}\n"
                   "expect: {energy: -2, tolerance: 1e-6, reason: how}\n"
                   "outputs: [virial]\n",
             NULL);
    expect_fields(
        points, "steps",
        "[[{'move': 1.0}, {'resize': [1.0,2.0,3.0]}, {'count': 4}, {'set': {'order': 3}}]]");
    expect_fields(points, "limits", "[{'force_error': 1e-3, 'reason': 'why'}]");
    expect_fields(points, "expect", "[{'energy': -2.0, 'tolerance': 1e-6, 'reason': 'how'}]");
    expect_fields(points, "outputs", "[['virial']]");
}

Test(cases, files_lie_beside_the_case_or_in_the_data_folder)
{
    const char *file = test_scratch_file("a.xyz", "");
    const char *external = "system: {file: $FIELDCHECK_DATA/a.xyz}\n" METHOD;
    fc_auto_suite beside = load("system: {file: a.xyz}\n" METHOD, NULL);
    expect_fields(beside, "system", test_text("[{'file': '%s'}]", file));

    unsetenv("FIELDCHECK_DATA");
    fc_auto_suite skipped = load(external, NULL);
    expect_fields(skipped, "skip", "['FIELDCHECK_DATA is not set']");

    setenv("FIELDCHECK_DATA", test_scratch_path("."), 1);
    fc_auto_suite found = load(external, NULL);
    expect_fields(found, "skip", "[]");
    expect_fields(found, "system", test_text("[{'file': '%s/a.xyz'}]", test_scratch_path(".")));
}

Test(cases, a_bad_case_is_refused_with_its_line_key_and_value)
{
    static const char *const cases[][2] = {
        {"", "c.yaml:1: the file is empty, but must be a map"},
        {SYSTEM, "c.yaml:1: the file needs the key 'method'"},
        {SYSTEM "metod: {}", "c.yaml:2: unknown key 'metod'; did you mean 'method'?"},
        {SYSTEM "method: p3m", ":2: method is 'p3m', but must be a map"},
        {SYSTEM "method: {order: 3}", ":2: method needs the key 'name'"},
        {SYSTEM "method: {nmae: p3m}", "did you mean 'name'?"},
        {SYSTEM "method: {name: pppm}", ":2: unknown method 'pppm'; did you mean 'p3m'?"},
        {SYSTEM "method:\n  name: p3m\n  order: 99", ":4: order 99 is outside 1..8"},
        {SYSTEM "method: {name: ewald, mesh: 8}", "unknown key 'mesh'"},
        {SYSTEM "method: {name: p3m, order: 2.5}", "order 2.5 is not a whole number"},
        {SYSTEM "method: {name: p3m, alpha: .nan}", "alpha: '.nan' is not a finite number"},
        {SYSTEM "method: {name: p3m, alpha: 1,5}", "',5' stands alone"},
        {SYSTEM "method: {name: p3m, alpha=1}", "'alpha=1' needs a colon and a space"},
        {SYSTEM "method: {name: p3m, mesh: [1, 2, 3, 4]}", "mesh is a list of 4"},
        {SYSTEM "method: {name: p3m, diff: id}", "unknown diff 'id'"},
        {SYSTEM "method: {name: p3m, deterministic: 2}", "deterministic is '2', but must be true"},
        {BASIC METHOD, ":3: key 'method' is given twice, first on line 2"},
        {SYSTEM "method:\n\tname: p3m", ":3: '\tname: p3m' is not valid YAML: indent with spaces"},
        {"system:\n  n: 1\n\tbox: 2", "indent with spaces"},
        {"name:\xC2\xA0x\n" BASIC, "replace no-break spaces"},
        {SYSTEM "method:\n\xC2\xA0name: p3m", "has no-break spaces"},
        {BASIC "about: salt: molten", ":3: 'about: salt: molten' is not valid YAML: check its"},
        {"```yaml\n" BASIC, ":1: '```yaml' is not valid YAML"},
        {SYSTEM "method: {name: p3m\n", "flow mapping that starts on line 2"},
        {BASIC "---\n" BASIC, ":3: a second document"},
        {BASIC "about: caf\xE9 au lait", "must be text in UTF-8"},
        {BASIC "about: &a [*a]", "alias *a has no complete anchor"},
        {BASIC "about: [[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]", "nesting is past the limit"},
        {METHOD "system: {}", ":2: system needs the key 'file' or 'generate'"},
        {METHOD "system: {generate: blob, n: 2}", "a blob system needs the key 'box'"},
        {METHOD "system:\n  file: c.yaml\n  n: 2", ":4: a file system takes no key 'n'"},
        {METHOD "system: {file: none.xyz}", "none.xyz': No such file"},
        {METHOD "system: {n: -1}", ":2: n -1 is outside"},
        {METHOD "system: {units: reel}", "did you mean 'real'?"},
        {METHOD "system: {exclusions: [1, 2]}", "an exclusion is '1', but must be [i, j]"},
        {BASIC "sweep:\n  order:\n    - 3\n    - 9", ":6: order 9 is outside"},
        {BASIC "sweep: {order: 3}", "order is '3', but must be a list"},
        {BASIC "sweep: {order: []}", "order is a list of 0"},
        {BASIC "sweep: {system.sed: [1]}", "did you mean 'system.seed'?"},
        {BASIC "steps: [{move: 1, count: 2}]", "a map with one key"},
        {BASIC "steps: [{set: {oder: 3}}]", ":3: unknown key 'oder'"},
        {BASIC "limits: {force_error: 1}", "limits needs the key 'reason'"},
        {BASIC "limits: {reason: none}", "limits needs force_error"},
        {BASIC "expect: {energy: 1, reason: x}", "expect needs the key 'tolerance'"},
        {BASIC "expect: {tolerance: 1, reason: x}", "expect needs forces, energy or another"},
        {BASIC "expect: {virial: [1], tolerance: 1, reason: x}", "a list of 9 numbers"},
        {BASIC "expect: {forces: file, tolerance: 1, reason: x}", "needs a system that is a file"},
        {BASIC "outputs: [viral]", "did you mean 'virial'?"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refused(cases[i][0], NULL, cases[i][1]);
}

Test(cases, a_small_file_cannot_expand_without_bound)
{
    const char *aliases = "a0: &a0 x\n";
    for (int i = 0; i < 30; i++)
        aliases = test_text("%sa%d: &a%d [*a%d, *a%d]\n", aliases, i + 1, i + 1, i, i);
    expect_refused(aliases, NULL, "aliased values");
    expect_refused(BASIC "sweep: {order: &a [1, 2, 3, 4, 5, 6, 7], alpha: *a, cutoff: *a, "
                         "mesh: *a, slab: *a}",
                   NULL, ":3: the sweep reaches 16807 points");
}

Test(cases, a_folder_is_loaded_in_order_and_overrides_go_where_they_fit)
{
    fc_auto_suite points = {0};
    const char *folder = test_scratch_path("");
    expect_refusal(try_load(folder, NULL, true, &points, &err), FC_ERR_INPUT,
                   "holds no case files");
    cr_assert_eq(mkdir(test_scratch_path("b"), 0700), 0);
    test_scratch_file("c.YML", BASIC);
    test_scratch_file("b/inner.yaml", SYSTEM "method: {name: ewald}");
    test_scratch_file("a.yaml", BASIC);
    test_scratch_file("._a.yaml", "not a case");
    test_scratch_file("results.json", "{}");
    assert_ok(try_load(folder, SET("order=3"), true, &points, &err));
    expect_fields(points, "case", "['a', 'inner', 'c']");
    expect_fields(points, "method",
                  "[{'name': 'p3m', 'order': 3}, {'name': 'ewald'}, {'name': 'p3m', 'order': 3}]");
    fc_suite_free(&points);
    assert_ok(try_load(folder, SET("oder=3"), true, &points, &err));
    expect_refusal(fc_check_override_keys(&points, &err), FC_ERR_INPUT,
                   "unknown key 'oder'; did you mean 'order'?");
}

Test(cases, a_results_method_is_valid_in_a_case_and_each_back_end_takes_its_share)
{
    const fc_method *gpu = fc_method_find(test_registry(), "p3m", "gpu"),
                    *cpu = fc_method_find(test_registry(), "p3m", "cpu");
    cr_assert(gpu == fc_p3m_gpu() && cpu == fc_p3m_cpu() &&
              !fc_method_find(test_registry(), "p3m", "abacus"));
    fc_params params = *test_params(NULL, "mesh=8,9,10 order=4 diff=ad deterministic=1");
    fc_params_set(&params, "alpha", 1.0 / 3);
    assert_ok(fc_params_complete(gpu, &params, &params, &err));
    json_auto_t *method = fc_params_to_json(gpu, &params, (fc_settings){0});
    char *text = json_dumps(method, FC_JSON_DIGITS);
    fc_auto_suite points = load(test_text(SYSTEM "method: %s", text), NULL);
    free(text);
    cr_expect(json_equal(json_object_get(points.points->json, "method"), method));

    assert_ok(fc_params_for(gpu, points.points->method, &params, &err));
    cr_expect_eq(fc_params_number(&params, "deterministic", 0), 1);
    assert_ok(fc_params_for(cpu, points.points->method, &params, &err));
    cr_expect_null(fc_params_find(&params, "deterministic"));
    cr_expect_eq(fc_params_number(&params, "alpha", 0), 1.0 / 3);
    cr_expect_eq(fc_params_find(&params, "mesh")->number[2], 10);
    cr_expect_str_eq(fc_params_find(&params, "diff")->text, "ad");
}

Test(cases, every_bundled_case_loads_and_says_what_it_is_about)
{
    fc_auto_suite points = {0};
    assert_ok(try_load(test_root_path("cases"), NULL, true, &points, &err));
    for (size_t p = 0; p < points.count; p++)
        cr_expect(*fc_get_text(points.points[p].json, "about"), "%s",
                  fc_get_text(points.points[p].json, "source"));
}
