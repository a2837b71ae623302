#include "runner/tune/outcome.h"

#include "core/cancel.h"
#include "runner/results/list.h"
#include "runner/results/text.h"

/* For another code the last column is the modelled cost, over that of the first row. */
static void print_row(const char *rank, const fc_result *result, int width, double unit_cost,
                      FILE *out)
{
    fprintf(out, "%-3s  %-*s %9.2e", rank, width, fc_label_of(result->point).text,
            result->force_error.relative);
    if (unit_cost > 0)
        fprintf(out, " %12.2f", fc_cost_of(result) / unit_cost);
    else
        fprintf(out, " %12.1f", 1e6 * result->time.median_s);
    fprintf(out, "%s\n", fc_get_flag(result->details, "leaves_gpu") ? "  (leaves the GPU)" : "");
}

static void print_table(const fc_tuner *tuner, fc_results shortlist, FILE *out)
{
    const fc_result *best = shortlist.list;
    const fc_result *first = tuner->baseline.method ? &tuner->baseline : best;
    int width = (int)strlen(fc_label_of(first->point).text);
    FC_EACH (result, shortlist)
        width = (int)fmax(width, (double)strlen(fc_label_of(result->point).text));
    if (best->code)
        fprintf(out, "%s on %zu particles, for an error of %.3g\n", best->code, best->count,
                tuner->accuracy);
    else
        fprintf(out, "%s on %zu particles, timed on the %s in %s precision\n", tuner->method->name,
                best->count, best->backend, best->precision);
    fprintf(out, "\n     %-*s %9s %12s\n", width, "settings", "error",
            best->code ? "cost" : "time, us");
    const double unit_cost = best->code ? fc_cost_of(first) : 0;
    if (first != best)
        print_row("now", first, width, unit_cost, out);
    FC_EACH (result, shortlist) {
        fc_auto_text *rank = fc_sprintf("%td", result - best + 1);
        print_row(rank, result, width, unit_cost, out);
    }
}

static void print_shortlist(const fc_tuner *tuner, fc_results shortlist, FILE *out)
{
    const fc_result *best = shortlist.list;
    print_table(tuner, shortlist, out);
    if (best->note)
        fprintf(out, "\n%s\n", best->note);
    if (tuner->tunable->remark)
        tuner->tunable->remark(tuner, best, out);
    if (best->status != FC_PASS && tuner->obstacle)
        fprintf(out, "\nFAIL: no setting reaches %g %s.\n", tuner->accuracy, tuner->obstacle);
    else if (best->status != FC_PASS)
        fprintf(out, "\nFAIL: nothing that was tried reaches %g; this is the most accurate.\n",
                tuner->accuracy);
    if (!best->code) {
        fc_auto_text *line = fc_method_as_line(best->method);
        fprintf(out, "\n%s\n", line);
        return;
    }
    if (best->status != FC_PASS)
        return;
    fprintf(out,
            "\nThe costs come from a model of %s on a CPU: time these there, then verify the one "
            "you keep.\n",
            best->code);
    FC_EACH (result, shortlist)
        fprintf(out, "\n%c %td\n%s", tuner->comment_mark ? tuner->comment_mark : '#',
                result - best + 1, result->settings);
}

static void append_shortlist(const fc_tuner *tuner, json_t *results)
{
    fc_result list[FC_SHORTLIST];
    const fc_results shortlist = {list, fc_tuner_shortlist(tuner, list)};
    FC_EACH (result, shortlist) {
        json_array_append_new(results, fc_result_to_json(result));
        fc_result_free(result);
    }
}

fc_status fc_tuner_outcome(const fc_tuner *tuner, FILE *text, json_t **results, fc_error *err)
{
    if (fc_check_cancelled(err))
        return FC_ERR_CANCELLED;
    fc_result list[FC_SHORTLIST];
    const fc_results shortlist = {list, fc_tuner_shortlist(tuner, list)};
    if (shortlist.count == 0)
        return fc_fail(err, FC_ERR_INPUT, "no mesh that fits the limits reaches %g",
                       tuner->accuracy);
    *results = json_array();
    FC_EACH (result, shortlist) {
        json_array_append_new(*results, fc_result_to_json(result));
        fc_result_read_details(result);
    }
    if (tuner->beside)
        append_shortlist(tuner->beside, *results);
    if (text)
        print_shortlist(tuner, shortlist, text);
    FC_EACH (result, shortlist)
        fc_result_free(result);
    return FC_OK;
}
