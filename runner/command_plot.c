#include "core/status.h"
#include "runner/commands.h"
#include "runner/fields.h"

static bool holds_results(const json_t *document)
{
    const json_t *results = json_object_get(document, "results");
    for (size_t r = 0; r < json_array_size(results); r++)
        if (!json_is_string(json_object_get(json_array_get(results, r), "case")))
            return false;
    return fc_get_number(document, "format") == 1 && json_is_array(results);
}

/* The first document lends its other fields to the merged one. */
static fc_status merge(const char *path, json_t *merged, fc_error *err)
{
    json_error_t problem;
    json_t *document = json_load_file(path, 0, &problem);
    if (!document && problem.line < 1)
        return fc_fail(err, FC_ERR_INPUT, "%s", problem.text);
    if (!document)
        return fc_fail(err, FC_ERR_INPUT, "%.300s:%d: %s", path, problem.line, problem.text);
    const bool valid = holds_results(document);
    if (valid) {
        json_array_extend(json_object_get(merged, "results"), json_object_get(document, "results"));
        json_object_update_missing(merged, document);
    }
    json_decref(document);
    return valid ? FC_OK
                 : fc_fail(err, FC_ERR_INPUT, "%.300s is not a results file of format 1", path);
}

fc_status fc_command_plot(fc_invocation *call, fc_error *err)
{
    const fc_options *options = &call->options;
    if (options->path_count == 0 || !options->out)
        return fc_fail(err, FC_ERR_INPUT, "usage: fieldcheck plot RESULTS.json... --out DIR");
    json_t *merged = json_pack("{s:[]}", "results");
    fc_status status = FC_OK;
    for (int i = 0; i < options->path_count && !status; i++)
        status = merge(options->paths[i], merged, err);
    if (!status)
        status = fc_prepare_out(call, err);
    if (!status)
        status = fc_draw_report(call, merged, err);
    json_decref(merged);
    if (!status)
        printf("Report: %s/report.html\n", options->out);
    /* Without gnuplot it is the machine that cannot, not the input that is bad. */
    return status == FC_ERR_UNSUPPORTED ? FC_ERR_NO_DEVICE : status;
}
