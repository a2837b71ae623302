#include "runner/base/json.h"
#include "runner/results/document.h"
#include "tests/runner/program.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/paths.h"

static const char BENCHMARK[] =
    "{\"format\": 1, \"command\": \"bench\", \"machine\": {\"cpu\": \"Z80\", \"gpu\": {\"name\": "
    "\"H100\"}},"
    " \"results\": [{\"case\": \"salt\", \"backend\": \"gpu\", \"precision\": \"single\", \"n\": 8,"
    " \"method\": {\"name\": \"p3m\", \"mesh\": [8, 8, 8], \"order\": 5}, \"status\": \"pass\","
    " \"verdicts\": {\"method\": \"pass\"},"
    " \"force_error\": {\"rms\": 1e-3, \"relative\": 1e-4},"
    " \"time\": {\"median_s\": 1e-4, \"spread_s\": 1e-6, \"repeats\": 100}}]}";

/* `changes` is a JSON object without its braces, from paths into the document to their values. */
static const char *changed(const char *name, const char *changes)
{
    json_auto_t *document = json_loads(BENCHMARK, 0, NULL);
    char *text = test_text("{%s}", changes);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_auto_t *values = json_loads(text, 0, NULL);
    cr_assert(values, "%s", text);
    const char *path = NULL;
    json_t *value = NULL;
    json_object_foreach (values, path, value)
        cr_assert(*path == '/' ? fc_set_path(document, path + 1, value)
                               : fc_set_path(test_result_at(document, 0), path, value));
    assert_ok(fc_results_write(test_scratch_path(name), document, &err));
    return test_scratch_path(name);
}

Test(compare, only_what_got_worse_is_a_regression)
{
    static const struct {
        const char *old, *new, *flag;
        int exit_status;
        const char *words;
    } ROWS[] = {
        {"", "", NULL, 0, "1 results compared, 0 regressed"},
        {"", "'status': 'fail'", NULL, 1, "FAIL: new failure"},
        {"", "'status': 'error'", NULL, 1, "FAIL: new failure"},
        {"'status': 'fail'", "'status': 'fail'", NULL, 0, "still fails"},
        {"'status': 'fail'", "", NULL, 0, "fixed"},
        {"'/results': []", "'status': 'fail'", NULL, 1, "FAIL: new failure"},
        {"'/results': []", "", NULL, 0, "new"},
        {"", "'/results': []", NULL, 1, "FAIL: disappeared"},
        {"", "'method.order': 4", NULL, 1, "FAIL: disappeared"},
        {"", "'motion': {'drift': 0.1}", NULL, 1, "FAIL: disappeared"},
        {"", "'method.mesh': [8.0, 8.0, 8.0]", NULL, 0, "1 results compared"},
        {"'method.pairs': [{'sigma': 1.0}]", "'method.pairs': [{'sigma': 1}]", NULL, 0,
         "1 results compared"},
        {"'method.pairs': [{'sigma': 1.5}]", "'method.pairs': [{'sigma': 1}]", NULL, 1,
         "FAIL: disappeared"},
        {"'method.pairs': [{'sigma': 1}]", "'method.pairs': [{'sigma': 1}, {}]", NULL, 1,
         "FAIL: disappeared"},
        {"", "'precision': 'double'", NULL, 1, "FAIL: disappeared"},
        {"", "'status': 'skip', 'n': null, 'method': {'name': 'p3m', 'mesh': 8}", NULL, 1,
         "now skipped"},
        {"'status': 'skip'", "'/results': []", NULL, 0, "0 regressed"},
        {"", "'method.later_parameter': 1", NULL, 0, "1 results compared"},
        {"'method.kernel': 'tiled', 'method.tile': 8, 'method.chunk': 64",
         "'method.kernel': 'auto', 'method.transform': 'auto', 'method.skin': 0.1", NULL, 0,
         "1 results compared"},
        {"'method.kernel': 'tiled'", "'method.kernel': 'atomic'", NULL, 1, "FAIL: disappeared"},
        {"'point': {'kernel': 'tiled'}", "'point': {'kernel': 'auto'}", NULL, 1,
         "FAIL: disappeared"},
        {"'method.accuracy': 1e-4", "'method.accuracy': 1e-4, 'method.order': 6", NULL, 0,
         "1 results"},
        {"", "'force_error.rms': 1e-2, 'force_error.relative': 1e-3", NULL, 1, "FAIL: error grew"},
        {"", "'force_error.rms': 1.9e-3", NULL, 0, "0 regressed"},
        {"", "'force_error.rms': 1.9e-3", "--error-factor=1.5", 1, "error grew"},
        {"'force_error.rms': 1e-6", "'force_error.relative': 9e-6", NULL, 0, "0 regressed"},
        {"", "'force_error.rms': null", NULL, 1, "error not measured"},
        {"", "'time.median_s': 1.2e-4", NULL, 1, "+20.0%  FAIL: slower"},
        {"", "'time.median_s': 1.08e-4", NULL, 0, "0 regressed"},
        {"", "'time.median_s': 1.08e-4", "--slowdown-percent=5", 1, "slower"},
        {"", "'time.median_s': 1.2e-4, 'time.spread_s': 3e-5", NULL, 0,
         "+20.0%  time too noisy to judge (noise 32%)"},
        {"'/command': 'run'", "'time.median_s': 1.5e-4", NULL, 0,
         "Too noisy to judge: 1 of the times"},
        {"'/command': 'run'", "'/command': 'run'", NULL, 0, "+0.0%  time too noisy to judge"},
        {"", "'time.median_s': 1.01e-4, 'time.spread_s': 3e-5", NULL, 0,
         "+1.0%\n\nNoise of up to 32% could hide a slowdown of over 10% in 1 of"},
        {"", "'time.median_s': 1.01e-4", NULL, 0, "+1.0%\n\n1 results compared"},
        {"", "'time.median_s': 0.5e-4", NULL, 0, "faster"},
        {"", "'time.median_s': 1, '/machine.gpu.name': 'K80'", NULL, 0,
         "different hardware: H100; K80"},
        {"", "'time.median_s': 1, '/machine.cpu': '6502'", NULL, 1, "slower"},
        {"'backend': 'cpu'", "'backend': 'cpu', 'time.median_s': 1, '/machine.cpu': '6502'", NULL,
         0, "Z80; 6502"},
    };
    for (size_t r = 0; r < sizeof ROWS / sizeof *ROWS; r++) {
        const test_outcome outcome = test_program("compare", changed("old.json", ROWS[r].old),
                                                  changed("new.json", ROWS[r].new), ROWS[r].flag);
        cr_expect(outcome.exit_status == ROWS[r].exit_status && strstr(outcome.out, ROWS[r].words),
                  "{%s} to {%s}: exit %d\n%s%s", ROWS[r].old, ROWS[r].new, outcome.exit_status,
                  outcome.out, outcome.err);
    }
}

Test(compare, its_page_keeps_a_noisy_time_apart_from_one_that_did_not_change)
{
    static const char *const ROWS[][2] = {
        {"'time.median_s': 2e-4", "<h2>Regressions: 1"},
        {"'time.median_s': 1.2e-4, 'time.spread_s': 3e-5",
         "<h2>No change but a time too noisy to judge: 1"},
        {"", "<h2>No change found: 1"},
    };
    for (size_t r = 0; r < sizeof ROWS / sizeof *ROWS; r++) {
        const test_outcome outcome =
            test_program("compare", changed("<old>.json", ""), changed("new.json", ROWS[r][0]),
                         "--out", test_scratch_path("to"));
        cr_expect(outcome.exit_status == (r == 0), "%s", outcome.err);
        const char *page = test_read_file(test_scratch_path("to/comparison.html"));
        for (size_t other = 0; other < sizeof ROWS / sizeof *ROWS; other++)
            cr_expect((strstr(page, ROWS[other][1]) != NULL) == (other == r), "row %zu", r);
        cr_expect(strstr(page, "&#60;old&#62;.json") && !strstr(page, "<old>"));
    }
}

Test(compare, a_name_stays_text_in_markdown)
{
    const char *path = changed("a.json", "'case': 'a|b <i> `c` @all\\n[d](e)'");
    const test_outcome outcome = test_program("compare", path, path, "--markdown");
    cr_expect(
        strstr(outcome.out, "|\n| a\\|b \\<i\\> \\`c\\` @&#8203;all \\[d\\](e) | gpu single |"),
        "%s", outcome.out);
}

Test(compare, a_damaged_or_newer_file_is_refused_and_a_resaved_one_is_not)
{
    const char *good = changed("good.json", "");
    const char *const rows[][2] = {
        {changed("newer.json", "'/format': 2"), "newer.json: its format 2 is newer"},
        {changed("status.json", "'status': 'passed'"), "result 0 is damaged"},
        {changed("time.json", "'time.median_s': 'fast'"), "time.median_s"},
        {test_scratch_file("cut.json", test_text("%.100s", BENCHMARK)), "cut.json:1: damaged"},
        {test_scratch_file("other.json", "{\"n\": 2}"), "not a results file"},
        {test_scratch_path("none.json"), "none.json: No such file"},
    };
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++) {
        const test_outcome both[] = {
            test_program("compare", good, rows[r][0]),
            test_program("plot", rows[r][0], "--out", test_scratch_path("p"))};
        for (int c = 0; c < 2; c++)
            cr_expect(both[c].exit_status == 2 && strstr(both[c].err, rows[r][1]), "%s",
                      both[c].err);
    }
    const char *resaved = test_scratch_file("bom.json", test_text("\xEF\xBB\xBF%s\r\n", BENCHMARK));
    cr_expect(test_program("compare", good, resaved).exit_status == 0);
}
