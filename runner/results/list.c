#include "runner/results/list.h"

#include "core/status.h"

const fc_verdict fc_worst_first[] = {FC_ERROR, FC_FAIL, FC_MEASURED, FC_PASS, FC_SKIP};

fc_status fc_results_from_json(const json_t *stored, fc_results *results, fc_error *err)
{
    const size_t count = json_array_size(stored);
    *results = (fc_results){.list = calloc(count + 1, sizeof(fc_result))};
    if (!results->list)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu results", count);
    for (size_t r = 0; r < count; r++) {
        if (!json_is_object(json_array_get(stored, r)))
            continue;
        results->list[results->count] = fc_result_from_json(json_array_get(stored, r));
        if (results->list[results->count++].checks.spare.name)
            return fc_fail(err, FC_ERR_MEMORY, "no memory for the checks of result %zu", r);
    }
    return FC_OK;
}

void fc_results_free(fc_results *results)
{
    FC_EACH (result, *results)
        fc_result_free(result);
    free(results->list);
    *results = (fc_results){0};
}

fc_tally fc_tally_of(fc_results results)
{
    fc_tally tally = {0};
    FC_EACH (result, results) {
        tally.with[result->status] += !fc_is_known_failure(result);
        tally.known += fc_is_known_failure(result);
        tally.failures += fc_fails_the_run(result);
        tally.gross += fc_has_gross_error(result);
    }
    return tally;
}

static int severity_of(const fc_result *frame)
{
    return 2 * fc_is_failure(frame->status) + (frame->status == FC_PASS);
}

bool fc_frame_is_worse(const fc_result *a, const fc_result *b)
{
    if (!b || severity_of(a) != severity_of(b))
        return !b || severity_of(a) > severity_of(b);
    /* An error that is not finite is the largest of all. */
    const double first = fc_relative_error(a).value, second = fc_relative_error(b).value;
    return isnan(first) ? !isnan(second) : first > second;
}

const fc_result *fc_worst_frame(fc_results frames)
{
    const fc_result *worst = frames.list;
    for (size_t f = 1; f < frames.count; f++)
        worst = fc_frame_is_worse(&frames.list[f], worst) ? &frames.list[f] : worst;
    return worst;
}

fc_results fc_settings_tried(const fc_result *best)
{
    fc_results tried;
    fc_results_from_json(json_object_get(best->details, "tried"), &tried, NULL);
    return tried;
}

static fc_result_group *group_named(const fc_groups *groups, const char *name)
{
    const json_t *position = json_object_get(groups->positions, name);
    return groups->list && position ? &groups->list[json_integer_value(position)] : NULL;
}

void fc_groups_add(fc_groups *groups, const fc_result *result, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fc_auto_text *name = fc_vsprintf(format, args);
    va_end(args);
    fc_result_group *group = group_named(groups, name);
    const size_t count = group ? group->results.count : 0;
    fc_result *longer = realloc(group ? group->results.list : NULL, (count + 1) * sizeof *longer);
    if (!longer)
        return;
    longer[count] = *result;
    const fc_results results = {longer, count + 1};
    if (group) {
        group->results = results;
    } else if ((group = realloc(groups->list, (groups->count + 1) * sizeof *group))) {
        groups->list = group;
        groups->positions = groups->positions ? groups->positions : json_object();
        fc_set_count(groups->positions, name, groups->count);
        groups->list[groups->count++] = (fc_result_group){fc_sprintf("%s", name), results};
    } else {
        free(longer);
    }
}

fc_results fc_groups_find(const fc_groups *groups, const char *name)
{
    const fc_result_group *group = group_named(groups, name);
    return group ? group->results : (fc_results){0};
}

void fc_groups_free(fc_groups *groups)
{
    FC_EACH (group, *groups) {
        fc_text_free(&group->name);
        free(group->results.list);
    }
    free(groups->list);
    json_decref(groups->positions);
    *groups = (fc_groups){0};
}

fc_groups fc_group_by_case(fc_results results)
{
    fc_groups cases = {0};
    FC_EACH (result, results)
        fc_groups_add(&cases, result, "%s", result->case_name);
    return cases;
}

fc_groups fc_group_by_file(fc_results results, const char *command)
{
    fc_groups files = {0};
    FC_EACH (result, results) {
        const char *run = fc_or_empty(result->run);
        if (strcmp(result->command, command) == 0)
            fc_groups_add(&files, result, "%s%s%s, %s", run, *run ? ": " : "", result->case_name,
                          result->backend);
    }
    return files;
}
