#include "runner/cli/commands.h"

#include "runner/exec/placement.h"

enum { LONGEST_PATH = PATH_MAX + 32 };

fc_loader fc_loader_of(const fc_invocation *call, bool in_suite)
{
    return (fc_loader){&call->registry, &fc_console, call->options.overrides, .in_suite = in_suite};
}

fc_status fc_load_suite(const fc_invocation *call, const char *bundled, fc_suite *suite,
                        fc_error *err)
{
    const fc_options *options = &call->options;
    const fc_loader loader = fc_loader_of(call, true);
    char folder[LONGEST_PATH];
    snprintf(folder, sizeof folder, "%s/%s", call->root, bundled);
    fc_status status = options->path_count ? FC_OK : fc_cases_load(&loader, folder, suite, err);
    for (int i = 0; i < options->path_count && !status; i++)
        status = fc_cases_load(&loader, options->paths[i], suite, err);
    if (!status)
        status = fc_check_override_keys(suite, err);
    if (!status)
        status = fc_filter_suite(&options->filter, &call->registry, suite, err);
    return status ? status : fc_check_override_values(suite, err);
}

fc_status fc_load_subject(const fc_invocation *call, fc_suite *suite, fc_error *err)
{
    const fc_options *options = &call->options;
    const fc_loader loader = fc_loader_of(call, false);
    if (options->path_count != 1)
        return fc_fail(err, FC_ERR_INPUT, "%s takes one case or file, not %d",
                       fc_command_name(options), options->path_count);
    return fc_subject_load(&loader, &options->subject, suite, err);
}

fc_status fc_settle_machine(const fc_invocation *call, bool wants_gpu, fc_machine *machine,
                            fc_exact_options *exact, fc_error *err)
{
    const fc_options *options = &call->options;
    const fc_placement placement = {options->backend, (int)options->device, options->require_gpu,
                                    options->all};
    return fc_place_sums(&placement, wants_gpu, &fc_console, machine, exact, err);
}

fc_status fc_start_clock(const fc_options *options, fc_last_words *last_words, void *context,
                         fc_error *err)
{
    return fc_progress_start(options->timeout_s > 0 ? options->timeout_s : (double)INFINITY,
                             last_words, context, err);
}

fc_status fc_claim_outputs(fc_invocation *call, const fc_suite *suite, fc_error *err)
{
    const fc_options *options = &call->options;
    const fc_status status =
        options->out ? fc_out_folder_open(&call->folder, options->out, err) : FC_OK;
    return status ? status : fc_check_outputs(options, suite, err);
}

fc_status fc_draw_report(fc_invocation *call, const json_t *document, unsigned formats,
                         fc_error *err)
{
    char plots[LONGEST_PATH];
    snprintf(plots, sizeof plots, "%s/plots", call->root);
    const fc_plots where = {&call->registry, call->options.out, plots, .formats = formats};
    fc_auto_document typed = {0};
    const fc_status status = fc_document_from_json(document, &typed, err);
    return status ? status : fc_report_write(&typed, where, &call->figures, err);
}

fc_status fc_save_results(fc_invocation *call, const json_t *document, fc_error *err)
{
    char path[LONGEST_PATH];
    snprintf(path, sizeof path, "%s/results.json", call->options.out);
    fc_status status = fc_results_write(path, document, err);
    if (!status)
        status = fc_draw_report(call, document, 0, err);
    if (call->figures.status == FC_ERR_UNSUPPORTED) {
        fprintf(stderr, "fieldcheck: %s\n", call->figures.error.message);
        call->figures.status = FC_OK;
    }
    return status;
}

void fc_print_json(const json_t *document, size_t flags)
{
    json_dumpf(document, stdout, flags | FC_JSON_DIGITS);
    putchar('\n');
}

void fc_report_no_results(const fc_options *options)
{
    json_auto_t *none = json_array();
    json_auto_t *document = fc_results_document(fc_command_name(options), json_null(), none);
    json_object_set_new(document, "unfinished", json_true());
    if (options->json)
        fc_print_json(document, JSON_INDENT(1));
    fprintf(stderr, "fieldcheck: there is no result yet%s\n",
            options->out ? ", so the folder of --out is left as it was" : "");
}
