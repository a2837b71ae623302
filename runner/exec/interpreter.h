/* Python, when it runs this program in its own process so that a script can be a plugin. See
 * docs/python-backends.md. */
#pragma once

#include <stdbool.h>

#include "fieldcheck.h"

struct fc_registry;

typedef struct fc_interpreter {
    const char *program;      /* given `-m fieldcheck`, it runs this program afresh */
    const char *const *typed; /* the words that started this program; ends with NULL */
    const char *root;         /* with cases/ and plots/ */

    /* Runs the script. `digest` changes with the code that it loaded. Both last as long as the
     * process. */
    fc_status (*load)(const char *path, const fc_plugin **plugin, const char **digest,
                      fc_error *err);
    /* A function declares no outputs. This offers them all in `method`, and the next evaluation
     * takes out those that the function does not return. */
    void (*begin_job)(fc_method *method);
} fc_interpreter;

bool fc_is_script(const char *plugin);

/* Adds a shared library or, if `interpreter` is not NULL, a script to the registry. Only a script
 * sets *digest. */
fc_status fc_load_backend(const fc_interpreter *interpreter, struct fc_registry *registry,
                          const char *path, const char **digest, fc_error *err);

/* Adds a plugin that Python has made to the registry, with every output on offer. */
fc_status fc_interpreter_add_plugin(const fc_interpreter *interpreter, struct fc_registry *registry,
                                    const fc_plugin *plugin, fc_error *err);

/* Call this before each job. It does nothing unless the method is a script's. */
void fc_interpreter_begin_job(const fc_interpreter *interpreter, const fc_method *method);

/* Between these calls standard output goes to standard error, so that what a plugin prints lands
 * in no table and no JSON. The second takes what the first returned. */
int fc_divert_output(void);
void fc_restore_output(int output);
