/* `tune`: a frame and an accuracy to a shortlist of settings, the best first. */
#include "runner/cli/commands.h"
#include "runner/tune/tuner.h"

typedef struct tuning {
    fc_invocation *call;
    fc_tuner tuner;
    fc_machine machine;
} tuning;

static void print_shortlist(const fc_tuner *tuner, fc_results shortlist)
{
    const fc_result *best = shortlist.list;
    int width = 0;
    FC_EACH (result, shortlist)
        width = (int)fmax(width, (double)strlen(fc_label_of(result->point).text));
    printf("%s on %zu particles, timed on the %s in %s precision\n\n   %-*s %9s %12s\n",
           tuner->method->name, best->count, best->backend, best->precision, width, "settings",
           "error", "time, us");
    FC_EACH (result, shortlist)
        printf("%td  %-*s %9.2e %12.1f\n", result - best + 1, width,
               fc_label_of(result->point).text, result->force_error.relative,
               1e6 * result->time.median_s);
    if (best->note)
        printf("\n%s\n", best->note);
    if (tuner->tunable->remark)
        tuner->tunable->remark(tuner, best, stdout);
    if (tuner->obstacle)
        printf("\nFAIL: no setting reaches %g %s.\n", tuner->accuracy, tuner->obstacle);
    else if (best->status != FC_PASS)
        printf("\nFAIL: nothing that was tried reaches %g; this is the most accurate.\n",
               tuner->accuracy);
    if (!best->code) {
        fc_auto_text *line = fc_method_as_line(best->method);
        printf("\n%s\n", line);
        return;
    }
    printf("\nOur times do not predict %s's: time these there, then verify the one you keep.\n",
           best->code);
    FC_EACH (result, shortlist)
        printf("\n%c %td\n%s", tuner->comment_mark ? tuner->comment_mark : '#', result - best + 1,
               result->settings);
}

static fc_status publish(const tuning *t, bool stopped, fc_error *err)
{
    const fc_options *options = &t->call->options;
    fc_result list[FC_SHORTLIST];
    const fc_results shortlist = {list, fc_tuner_shortlist(&t->tuner, list)};
    if (shortlist.count == 0)
        return fc_fail(err, FC_ERR_INPUT, "no mesh that fits the limits reaches %g",
                       t->tuner.accuracy);
    json_auto_t *results = json_array();
    FC_EACH (result, shortlist) {
        json_array_append_new(results, fc_result_to_json(result));
        fc_result_read_details(result);
    }
    json_auto_t *document =
        fc_results_document(fc_command_name(options), t->machine.facts, results);
    fc_set_flag(document, "unfinished", stopped);
    t->call->failed = list->status != FC_PASS;
    if (options->json)
        fc_print_json(document, JSON_INDENT(1));
    else
        print_shortlist(&t->tuner, shortlist);
    FC_EACH (result, shortlist)
        fc_result_free(result);
    return options->out ? fc_save_results(t->call, document, err) : FC_OK;
}

static void publish_early(void *context)
{
    const tuning *t = context;
    fc_error problem;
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
    /* Asking for the CPU is a mistake, and having no GPU is the machine's limit. */
    if (!status && t->tuner.precision != FC_DOUBLE && !t->tuner.exact.on_gpu)
        status = fc_fail(err, options->backend ? FC_ERR_INPUT : FC_ERR_NO_DEVICE,
                         "single precision needs a GPU");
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
    tuning t = {call, .tuner = {suite.points, options->accuracy, options->code,
                                .precision = fc_options_precision(options)}};
    fc_auto_frame frame = {0};
    if (!(status = fc_tuner_open(&t.tuner, err)))
        status = fc_start_clock(options, publish_early, &t, err);
    if (!status)
        status = fc_system_build(&suite.points->system, &fc_console, &frame, err);
    if (!status)
        status = search(&t, &frame, err);
    fc_progress_stop();
    if (!status)
        status = publish(&t, false, err);
    json_decref(t.machine.facts);
    fc_tuner_close(&t.tuner);
    return status;
}
