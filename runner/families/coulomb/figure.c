/* Force error against alpha, one curve for each order. */
#include "runner/families/coulomb/coulomb.h"
#include "runner/results/figures/plot.h"

enum { FEWEST_ALPHAS = 3 };

static double alpha_of(const fc_result *result)
{
    return fc_get_number(result->method, "alpha");
}

/* The result of that order (of any, if it is negative) whose alpha comes next; or NULL. A method
 * without an order counts as order 0. */
static const fc_result *next_result(fc_results results, int order, const fc_result *previous)
{
    const fc_result *next = NULL;
    FC_EACH (result, results)
        if ((order < 0 || fc_get_count(result->method, "order") == (size_t)order) &&
            alpha_of(result) > (previous ? alpha_of(previous) : 0) &&
            (!next || alpha_of(result) < alpha_of(next)))
            next = result;
    return next;
}

static bool sweeps_alpha(fc_results results)
{
    int count = 0;
    for (const fc_result *result = NULL;
         count < FEWEST_ALPHAS && (result = next_result(results, -1, result));)
        count++;
    return count == FEWEST_ALPHAS;
}

static void write_curve(fc_results results, int order, FILE *data)
{
    fprintf(data, "# order %d: alpha, measured rms force error, estimate\n", order);
    for (const fc_result *result = NULL; (result = next_result(results, order, result));)
        fprintf(data, "%.9g %.6e %.6e\n", alpha_of(result), fc_rms_error(result).value,
                fc_estimated_error(result).value);
    fputs("\n\n", data);
}

static void write_curves(const void *subject, FILE *data, FILE *script)
{
    const fc_results *results = subject;
    fc_auto_groups runs = {0};
    bool estimated = false;
    FC_EACH (result, *results) {
        fc_groups_add(&runs, result, "%s", fc_or_empty(result->run));
        estimated |= fc_estimated_error(result).value > 0;
    }
    fprintf(script, "array run[%zu]\norders = ''\nruns = ''\n", runs.count);
    size_t number = 0;
    FC_EACH (run, runs) {
        fc_plot_assign(script, "run", ++number, run->name);
        for (int order = 0; order <= FC_MAX_ORDER; order++)
            if (next_result(run->results, order, NULL)) {
                fprintf(script, "orders = orders . ' %d'; runs = runs . ' %zu'\n", order, number);
                write_curve(run->results, order, data);
            }
    }
    fprintf(script, "estimated = %d\n", estimated);
}

void fc_plot_errors(fc_plots *plots, const fc_document *document)
{
    static const fc_figure_kind kind = {
        .name = "error",
        .caption = "The rms force error against the exact sum, in the system's units. Points are "
                   "measured; lines are the estimates, where there are any.",
        .write = write_curves,
    };
    static const char *const axes[] = {"alpha", "order", "run", NULL};
    fc_auto_groups figures = {0};
    FC_EACH (result, document->results) {
        fc_auto_text *title = fc_job_label(result, axes);
        /* An alpha that was chosen to suit the order makes no curve, and a plugin's new method may
         * have an order that has none. */
        if (json_object_get(result->point, "alpha") && fc_rms_error(result).value > 0 &&
            fc_get_count(result->method, "order") <= FC_MAX_ORDER)
            fc_groups_add(&figures, result, "%s", title);
    }
    FC_EACH (figure, figures)
        if (sweeps_alpha(figure->results))
            fc_plots_add(plots, &kind, figure->name, figure->results.list->case_name,
                         &figure->results);
}
