#include "runner/results/share.h"

#include "core/names.h"
#include "runner/methods/registry.h"

enum { MOST_REASONS = 5 };

static bool counts(const fc_result *result)
{
    return result->backend && fc_names_find(fc_backend_names, result->backend) < 0 &&
           !fc_get_flag(result->details, "lacks_method");
}

static int largest_first(const void *left, const void *right)
{
    const fc_result_group *a = left, *b = right;
    if (a->results.count == b->results.count)
        return strcmp(a->name, b->name);
    return a->results.count < b->results.count ? 1 : -1;
}

static void add_reasons(fc_groups *reasons, size_t jobs, char **text)
{
    qsort(reasons->list, reasons->count, sizeof *reasons->list, largest_first);
    fc_append(text, "\n", "Lifting these limits would raise that share most:");
    for (size_t r = 0; r < reasons->count && r < MOST_REASONS; r++)
        fc_append(text, "\n", "  up to %4.1f%%  %s",
                  100 * (double)reasons->list[r].results.count / (double)jobs,
                  reasons->list[r].name);
}

char *fc_share_judged(fc_results results)
{
    fc_auto_groups reasons = {0};
    const char *backend = NULL;
    size_t jobs = 0, judged = 0, adapted = 0;
    FC_EACH (result, results) {
        if (!counts(result))
            continue;
        const bool is_judged = result->status == FC_PASS || result->status == FC_FAIL;
        backend = result->backend;
        jobs++;
        judged += is_judged;
        adapted += is_judged && json_object_get(result->details, "adapted");
        if (!is_judged)
            fc_groups_add(&reasons, result, "%s",
                          result->status == FC_ERROR ? "errors, such as a crash or an exception"
                                                     : fc_why_not_judged(result));
    }
    if (jobs == 0)
        return fc_sprintf("%s", "");
    /* Rounded down, so that 100% means all. */
    char *text = fc_sprintf("Judged: %zu of the %zu jobs for the methods of %s (%zu%%)", judged,
                            jobs, backend, 100 * judged / jobs);
    if (adapted > 0)
        fc_append(&text, ", ", "%zu of them with adapted parameters", adapted);
    if (reasons.count > 0)
        add_reasons(&reasons, jobs, &text);
    return text;
}
