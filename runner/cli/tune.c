/* `tune`: a frame and an accuracy to a shortlist of settings, the best first. */
#include "runner/cli/commands.h"
#include "runner/exec/placement.h"
#include "runner/tune/outcome.h"

typedef struct tuning {
    fc_invocation *call;
    fc_tuner tuner;
    fc_machine machine;
    int output; /* diverted while a plugin is called here; otherwise negative */
} tuning;

static fc_status publish(const tuning *t, bool stopped, fc_error *err)
{
    const fc_options *options = &t->call->options;
    json_auto_t *results = NULL;
    const fc_status status =
        fc_tuner_outcome(&t->tuner, options->json ? NULL : stdout, &results, err);
    if (status)
        return status;
    json_auto_t *document =
        fc_results_document(fc_command_name(options), t->machine.facts, results);
    fc_set_flag(document, "unfinished", stopped);
    t->call->failed = !fc_text_is(json_array_get(results, 0), "status", fc_verdict_names[FC_PASS]);
    if (options->json)
        fc_print_json(document, JSON_INDENT(1));
    return options->out ? fc_save_results(t->call, document, err) : FC_OK;
}

static void publish_early(void *context)
{
    const tuning *t = context;
    fc_error problem;
    fc_restore_output(t->output);
    if (t->tuner.tried_count == 0)
        fc_report_no_results(&t->call->options);
    else if (publish(t, true, &problem) != FC_OK)
        fprintf(stderr, "fieldcheck: %s\n", problem.message);
    fc_out_folder_close(&t->call->folder);
}

static fc_status search(tuning *t, const fc_frame *frame, fc_error *err)
{
    const fc_options *options = &t->call->options;
    fc_status status = fc_settle_machine(t->call, true, &t->machine, &t->tuner.exact, err);
    if (!status && !options->plugin)
        status = fc_check_precision(t->tuner.precision, options->backend, &t->tuner.exact, err);
    if (!status)
        status = fc_tuner_search(&t->tuner, frame, err);
    return status ? fc_fail_in(err, status, "%s", options->paths[0]) : FC_OK;
}

fc_status fc_command_tune(fc_invocation *call, fc_error *err)
{
    fc_options *options = &call->options;
    options->subject.drops_checks = true;
    options->subject.edit = fc_open_for_tuning;
    fc_auto_suite suite = {0};
    fc_status status = fc_load_subject(call, &suite, err);
    if (status || (status = fc_claim_outputs(call, &suite, err)))
        return status;
    if (options->plugin && !fc_is_own(suite.points->method))
        return fc_fail(err, FC_ERR_INPUT,
                       "tune takes a plugin only for a method of its own, with a new name, and %s "
                       "has none in the family %s",
                       options->backend, suite.points->method.algorithm->family->name);
    tuning t = {call,
                .tuner = {suite.points, options->accuracy.value, options->code,
                          .precision = fc_options_precision(options),
                          .meaning = options->accuracy.meaning,
                          .frees_cutoff = options->free_cutoff},
                .output = options->plugin ? fc_divert_output() : -1};
    fc_auto_frame frame = {0};
    if (!(status = fc_tuner_open(&t.tuner, err)))
        status = fc_start_clock(options, publish_early, &t, err);
    if (!status)
        status = fc_system_build(&suite.points->system, &fc_console, &frame, err);
    if (!status)
        status = search(&t, &frame, err);
    fc_progress_stop();
    fc_restore_output(t.output);
    if (!status)
        status = publish(&t, false, err);
    json_decref(t.machine.facts);
    fc_tuner_close(&t.tuner);
    return status;
}
