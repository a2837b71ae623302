/* What a run judged and what it did not, for each family of forces on each back end. */
#include "runner/results/report/parts.h"
#include "runner/results/share.h"

static const char *backend_of(const fc_result *result)
{
    return result->backend;
}

static fc_groups group_by(fc_results results, const char *(*name_of)(const fc_result *result))
{
    fc_groups groups = {0};
    FC_EACH (result, results)
        fc_groups_add(&groups, result, "%s", name_of(result));
    return groups;
}

/* ---- The table ---- */

static void write_cell(FILE *page, fc_results results)
{
    if (results.count == 0) {
        fputs("<td class=\"about\">&ndash;", page);
        return;
    }
    const fc_tally tally = fc_tally_of(results);
    fputs("<td><div class=\"bar\">", page);
    for (size_t s = 0; s < FC_VERDICTS; s++)
        if (tally.with[fc_worst_first[s]] > 0)
            fc_html(page, "<i class=\"is-%s\" style=\"flex: %zu\"></i>",
                    fc_verdict_names[fc_worst_first[s]], tally.with[fc_worst_first[s]]);
    if (tally.known > 0)
        fc_html(page, "<i class=\"is-known\" style=\"flex: %zu\"></i>", tally.known);
    fputs("</div>", page);
    fc_write_tally(page, results, true);
    size_t by_twin = 0, by_answer = 0;
    FC_EACH (result, results) {
        by_twin += result->implementation_verdict != FC_SKIP;
        by_answer += result->method_verdict != FC_SKIP;
    }
    if (by_twin > 0)
        fc_html(page, "<small>judged: implementation %zu, method %zu</small>", by_twin, by_answer);
    else if (by_answer > 0) /* as on the twin itself */
        fc_html(page, "<small>judged: method %zu</small>", by_answer);
    else if (tally.with[FC_PASS] + tally.with[FC_FAIL] + tally.known == 0)
        fputs("<small>nothing judged</small>", page);
}

static void write_family(FILE *page, const fc_result_group *family, const fc_groups *backends)
{
    fc_auto_groups methods = group_by(family->results, fc_method_name_of);
    fc_html(page, "<tbody><tr><th rowspan=\"%zu\">%s", methods.count, family->name);
    FC_EACH (method, methods) {
        fc_auto_groups cells = group_by(method->results, backend_of);
        fputs(method == methods.list ? "" : "\n<tr>", page);
        fc_html(page, "<td class=\"word\">%s", method->name);
        FC_EACH (backend, *backends)
            write_cell(page, fc_groups_find(&cells, backend->name));
    }
    fputs("\n</tbody>\n", page);
}

static void write_families(FILE *page, const fc_registry *registry, fc_results results,
                           const fc_groups *backends)
{
    fc_auto_groups families = {0};
    FC_EACH (result, results) {
        const fc_algorithm *algorithm = fc_algorithm_find(registry, fc_method_name_of(result));
        fc_groups_add(&families, result, "%s", algorithm ? algorithm->family->name : "other");
    }
    fputs("<div class=\"wide\"><table class=\"families\">\n<thead><tr><th>family<th>method", page);
    FC_EACH (backend, *backends)
        fc_html(page, "<th>%s", backend->name);
    fputs("</thead>\n", page);
    FC_EACH (family, families)
        write_family(page, family, backends);
    fputs("</table></div>\n", page);
}

/* ---- What was not judged ---- */

/* The part of the result that was not judged; NULL if all of it was. */
static const char *unjudged_part(const fc_result *result)
{
    if (result->status == FC_SKIP || result->status == FC_MEASURED)
        return result->status == FC_SKIP ? "all: skipped" : "all: only measured";
    return *fc_why_not_judged(result) ? "the method" : NULL;
}

/* A group for each back end and reason, the commonest first. They cannot be found by name. */
static fc_groups reasons_not_judged(fc_results results)
{
    fc_groups reasons = {0};
    FC_EACH (result, results)
        if (unjudged_part(result))
            fc_groups_add(&reasons, result, "%s\n%s\n%s", result->backend, unjudged_part(result),
                          fc_why_not_judged(result));
    FC_EACH (next, reasons) { /* an insertion sort, which keeps equals in their order */
        const fc_result_group moved = *next;
        fc_result_group *place = next;
        for (; place > reasons.list && place[-1].results.count < moved.results.count; place--)
            *place = place[-1];
        *place = moved;
    }
    return reasons;
}

static void write_idle_backend(FILE *page, const fc_result_group *backend)
{
    fc_auto_groups reasons = reasons_not_judged(backend->results);
    if (reasons.count > 0 && fc_tally_of(backend->results).with[FC_SKIP] == backend->results.count)
        fc_html(page, "<p><b>Nothing ran on the back end %s.</b> %s: %s</p>\n", backend->name,
                reasons.count > 1 ? "The commonest reason" : "The reason",
                fc_why_not_judged(reasons.list->results.list));
}

static void write_reasons(FILE *page, fc_results results)
{
    fc_auto_groups reasons = reasons_not_judged(results);
    if (reasons.count == 0)
        return;
    fputs("<details>\n<summary>What was not judged, and why</summary>\n", page);
    for (fc_html_table table = {.page = page}; fc_next_pass(&table);)
        FC_EACH (reason, reasons) {
            const fc_result *first = reason->results.list;
            fc_begin_row(&table, NULL);
            fc_number_cell(&table, "results", FC_CELL_COUNT,
                           fc_number_if(true, (double)reason->results.count));
            fc_word_cell(&table, "back end", first->backend);
            fc_word_cell(&table, "not judged", unjudged_part(first));
            fc_text_cell(&table, "because", fc_why_not_judged(first));
        }
    fputs("</details>\n", page);
}

void fc_write_summary(FILE *page, const fc_registry *registry, fc_results results)
{
    const fc_tally tally = fc_tally_of(results);
    fc_auto_groups backends = group_by(results, backend_of);
    fputs("<section id=\"summary\">\n", page);
    write_families(page, registry, results, &backends);
    fputs("<p class=\"about\">The implementation is judged against the CPU twin, and the method "
          "against an exact or stored answer.",
          page);
    if (tally.with[FC_MEASURED] > 0)
        fputs(" A measured result has its error and time, but no limit was applied: it is not a "
              "pass.",
              page);
    if (tally.gross > 0)
        fputs(" A gross error is a relative force error over 10%, whatever the status.", page);
    fputs("</p>\n", page);
    FC_EACH (backend, backends)
        write_idle_backend(page, backend);
    fc_auto_text *share = fc_share_judged(results);
    if (*share)
        fc_html(page, "<pre>%s</pre>\n", share);
    write_reasons(page, results);
    fputs("</section>\n", page);
}
