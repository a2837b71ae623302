#include "core/status.h"
#include "runner/commands.h"
#include "runner/compare/compare.h"
#include "runner/fields.h"

static const double USUAL_ERROR_FACTOR = 2, USUAL_PERCENT = 10;

static fc_status read_thresholds(const fc_options *options, fc_thresholds *limits, fc_error *err)
{
    double percent = USUAL_PERCENT;
    limits->error_factor = USUAL_ERROR_FACTOR;
    fc_status status = fc_option_positive(options, "error-factor", &limits->error_factor, err);
    if (!status)
        status = fc_option_positive(options, "slowdown-percent", &percent, err);
    limits->slowdown = percent / 100;
    if (!status && limits->error_factor < 1)
        return fc_fail(err, FC_ERR_INPUT, "--error-factor %g is below 1", limits->error_factor);
    return status;
}

fc_status fc_command_compare(fc_invocation *call, fc_error *err)
{
    const fc_options *options = &call->options;
    if (options->path_count != 2)
        return fc_fail(err, FC_ERR_INPUT, "usage: fieldcheck compare OLD.json NEW.json");
    fc_thresholds limits;
    json_auto_t *old = NULL, *new = NULL;
    fc_status status = read_thresholds(options, &limits, err);
    if (!status)
        status = fc_results_read(options->paths[0], &old, err);
    if (!status)
        status = fc_results_read(options->paths[1], &new, err);
    if (status)
        return status;
    json_auto_t *comparison = fc_compare(old, new, limits);
    if (options->json)
        fc_print_json(comparison, JSON_INDENT(1));
    else
        fc_print_comparison(comparison, fc_option(options, "markdown") != NULL);
    call->failed = fc_get_number(comparison, "regressions") > 0;
    return FC_OK;
}
