#include "runner/tune/outcome.h"

#include "core/cancel.h"
#include "runner/results/list.h"
#include "runner/results/text.h"

static void print_shortlist(const fc_tuner *tuner, fc_results shortlist, FILE *out)
{
    const fc_result *best = shortlist.list;
    int width = 0;
    FC_EACH (result, shortlist)
        width = (int)fmax(width, (double)strlen(fc_label_of(result->point).text));
    fprintf(out, "%s on %zu particles, timed on the %s in %s precision\n\n   %-*s %9s %12s\n",
            tuner->method->name, best->count, best->backend, best->precision, width, "settings",
            "error", "time, us");
    FC_EACH (result, shortlist)
        fprintf(out, "%td  %-*s %9.2e %12.1f\n", result - best + 1, width,
                fc_label_of(result->point).text, result->force_error.relative,
                1e6 * result->time.median_s);
    if (best->note)
        fprintf(out, "\n%s\n", best->note);
    if (tuner->tunable->remark)
        tuner->tunable->remark(tuner, best, out);
    if (tuner->obstacle)
        fprintf(out, "\nFAIL: no setting reaches %g %s.\n", tuner->accuracy, tuner->obstacle);
    else if (best->status != FC_PASS)
        fprintf(out, "\nFAIL: nothing that was tried reaches %g; this is the most accurate.\n",
                tuner->accuracy);
    if (!best->code) {
        fc_auto_text *line = fc_method_as_line(best->method);
        fprintf(out, "\n%s\n", line);
        return;
    }
    fprintf(out,
            "\nOur times do not predict %s's: time these there, then verify the one you keep.\n",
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
