/* The program's commands. See docs/commands.md. */
#pragma once

#include <limits.h>

#include "runner/cli/flags.h"
#include "runner/exec/interpreter.h"
#include "runner/exec/machine.h"
#include "runner/exec/out_folder.h"
#include "runner/exec/progress.h"
#include "runner/exec/ranks.h"
#include "runner/job/job.h"
#include "runner/methods/plugin.h"
#include "runner/results/report/report.h"
#include "runner/verify/reference.h"

/* One invocation of the program. */
typedef struct fc_invocation {
    fc_options options;
    fc_registry registry;
    char root[PATH_MAX]; /* with cases/ and plots/ */
    fc_worker worker;
    fc_out_folder folder;
    const fc_ranks *ranks;             /* may be NULL */
    const fc_interpreter *interpreter; /* NULL unless the plugin is a script */
    const char *script_digest;
    bool failed; /* set by a command: a check failed */

    fc_figure_failure figures; /* becomes the exit status once the command has saved all else */
} fc_invocation;

fc_status fc_command_run(fc_invocation *call, fc_error *err); /* and bench */
fc_status fc_command_eval(fc_invocation *call, fc_error *err);
fc_status fc_command_verify(fc_invocation *call, fc_error *err);
fc_status fc_command_tune(fc_invocation *call, fc_error *err);
fc_status fc_command_compare(fc_invocation *call, fc_error *err);
fc_status fc_command_plot(fc_invocation *call, fc_error *err);
fc_status fc_command_list(fc_invocation *call, fc_error *err);
fc_status fc_command_info(fc_invocation *call, fc_error *err);

/* ---- What the commands share ---- */

/* A loader of cases that applies the overrides of --set. */
fc_loader fc_loader_of(const fc_invocation *call, bool in_suite);

/* Appends the points of the cases on the command line or, if there are none, of the folder
 * `bundled` under the root; but only those that the filters let through. */
fc_status fc_load_suite(const fc_invocation *call, const char *bundled, fc_suite *suite,
                        fc_error *err);

/* Appends the points of the one case or file on the command line. */
fc_status fc_load_subject(const fc_invocation *call, fc_suite *suite, fc_error *err);

/* For a command that works in this process: describes the machine, and says where its exact sums
 * are taken. A GPU is sought only if `wants_gpu`, or if one is required. The caller releases
 * machine->facts, also after a failure. */
fc_status fc_settle_machine(const fc_invocation *call, bool wants_gpu, fc_machine *machine,
                            fc_exact_options *exact, fc_error *err);

/* For a command that works in this process: keeps the time, and at --timeout calls `last_words`. */
fc_status fc_start_clock(const fc_options *options, fc_last_words *last_words, void *context,
                         fc_error *err);

/* Writes results.json, the figures and the report in the folder of --out. */
fc_status fc_save_results(fc_invocation *call, const json_t *document, fc_error *err);

/* Makes and locks the folder of --out, and refuses an output that cannot be written or that would
 * cost the user a file. `suite` may be NULL. */
fc_status fc_claim_outputs(fc_invocation *call, const fc_suite *suite, fc_error *err);

/* Draws the figures and the report in the folder of --out. */
fc_status fc_draw_report(fc_invocation *call, const json_t *document, unsigned formats,
                         fc_error *err);

/* Reports that a command's time ran out before its first result. */
void fc_report_no_results(const fc_options *options);

/* Prints a line of JSON, or several if `flags` indent it, to standard output. */
void fc_print_json(const json_t *document, size_t flags);

/* The command line that runs one job again, quoted for a POSIX shell, as a JSON string. */
json_t *fc_replay_line(const fc_options *options, const fc_job *job);

/* Why this program cannot load a script, and the command line that can. `argv` is the command's. */
fc_status fc_refer_to_python(const fc_invocation *call, int argc, char *const *argv, fc_error *err);

/* Checks that a command's files can be written, and that nothing is lost by them. `suite` names the
 * inputs, and may be NULL. The folder of --out must exist by now. */
fc_status fc_check_outputs(const fc_options *options, const fc_suite *suite, fc_error *err);
