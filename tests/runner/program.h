/* Runs the fieldcheck program. What these return lasts as long as the test. */
#pragma once

#include <jansson.h>
#include <sys/types.h>

typedef struct test_outcome {
    int exit_status;
    const char *out, *err;
} test_outcome;

/* `arguments` ends with NULL. */
pid_t test_program_start(const char *const *arguments);
pid_t test_command_start(const char *const *words); /* any other program, named first */
test_outcome test_program_finish(pid_t program);

#define test_program(...)                                                                          \
    test_program_finish(test_program_start((const char *const[]){__VA_ARGS__, NULL}))

/* The path of a plugin that `make test` builds. */
const char *test_plugin_path(const char *name);

/* The path of the plugin in tests/faults, which has that fault from now on. */
const char *test_planted(const char *fault);

/* The outcome of a command that draws, which must succeed. Skips the test without gnuplot. */
test_outcome test_drawn_or_skip(test_outcome outcome);

/* Standard output, which must be JSON and nothing else, after that exit status. */
json_t *test_json_of(test_outcome outcome, int exit_status);

json_t *test_result_at(const json_t *document, size_t index);

/* The result's check of that name, which must exist. */
json_t *test_check_named(const json_t *result, const char *name);

/* Takes over `value` and returns it. */
json_t *test_keep_json(json_t *value);
