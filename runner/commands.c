#include "runner/commands.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/status.h"
#include "runner/case.h"
#include "runner/fields.h"
#include "runner/filter.h"
#include "runner/report.h"

enum { LONGEST_PATH = PATH_MAX + 32 };

fc_status fc_load_points(const fc_invocation *call, const char *bundled, json_t *points,
                         fc_error *err)
{
    const fc_options *options = &call->options;
    fc_status status = FC_OK;
    if (options->path_count == 0) {
        char folder[LONGEST_PATH];
        snprintf(folder, sizeof folder, "%s/%s", call->root, bundled);
        status = fc_cases_load(folder, options->overrides, points, err);
    }
    for (int i = 0; i < options->path_count && !status; i++)
        status = fc_cases_load(options->paths[i], options->overrides, points, err);
    return status ? status : fc_filter_points(options, points, err);
}

fc_status fc_prepare_out(const fc_invocation *call, fc_error *err)
{
    const char *out = call->options.out;
    char path[LONGEST_PATH];
    const size_t length = (size_t)snprintf(path, sizeof path, "%s/.", out);
    bool made = true;
    for (size_t i = 1; i < length && i < sizeof path && made; i++)
        if (path[i] == '/') {
            path[i] = '\0';
            made = mkdir(path, 0777) == 0 || errno == EEXIST;
            path[i] = '/';
        }
    if (!made || access(path, W_OK) != 0)
        return fc_fail(err, FC_ERR_INPUT, "--out %.300s: %s", out, strerror(errno));
    return FC_OK;
}

fc_status fc_draw_report(const fc_invocation *call, const json_t *document, fc_error *err)
{
    char plots[LONGEST_PATH];
    snprintf(plots, sizeof plots, "%s/plots", call->root);
    return fc_report_write(document, call->options.out, plots, err);
}

json_t *fc_results_document(const fc_options *options, json_t *machine, json_t *results)
{
    return json_pack("{s:i, s:s, s:O, s:O}", "format", 1, "command", options->command, "machine",
                     machine, "results", results);
}

/* A reader sees the old file or the new one, never half of one. */
static fc_status write_results(const char *folder, const json_t *document, fc_error *err)
{
    char path[PATH_MAX], draft[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/results.json", folder);
    snprintf(draft, sizeof draft, "%s.%d.tmp", path, (int)getpid());
    if (json_dump_file(document, draft, JSON_INDENT(1) | FC_JSON_DIGITS) == 0 &&
        rename(draft, path) == 0)
        return FC_OK;
    fc_error_set(err, "cannot write %.300s: %s", path, strerror(errno));
    unlink(draft);
    return FC_ERR_SYSTEM;
}

fc_status fc_save_results(const fc_invocation *call, const json_t *document, fc_error *err)
{
    fc_status status = write_results(call->options.out, document, err);
    if (!status)
        status = fc_draw_report(call, document, err);
    if (status == FC_ERR_UNSUPPORTED)
        fprintf(stderr, "fieldcheck: %s\n", err->message);
    return status == FC_ERR_UNSUPPORTED ? FC_OK : status;
}

void fc_print_json(const json_t *document, size_t flags)
{
    json_dumpf(document, stdout, flags | FC_JSON_DIGITS);
    putchar('\n');
}
