/* Whether a run in which nothing failed has shown anything. */

#include "runner/case/load.h"
#include "runner/exec/plan.h"

/* Whether the job passed only because its case allows a refusal, so that no force was judged. */
static bool is_refusal(const fc_job *job, const fc_result *result)
{
    return job->point->may_refuse && result->status == FC_PASS &&
           result->implementation_verdict != FC_PASS && result->method_verdict != FC_PASS;
}

fc_status fc_check_overrides_ran(const fc_plan *plan, fc_results results, fc_error *err)
{
    fc_auto_suite tried = {0};
    fc_status status = FC_OK;
    for (size_t j = 0; j < plan->count && !status; j++) {
        const fc_result *result = &results.list[j];
        fc_case point = *plan->jobs[j].point;
        if (json_object_get(result->details, "invalid"))
            point.invalid = fc_get_text(result->details, "invalid");
        if (point.invalid || (result->status != FC_SKIP && !is_refusal(&plan->jobs[j], result)))
            status = fc_suite_add(&tried, point, err);
    }
    return status ? status : fc_check_override_values(&tried, err);
}

/* The back end other than the CPU that a flag names, or NULL. */
static const char *named_backend(const fc_plan *plan)
{
    if (plan->backend)
        return strcmp(plan->backend, "cpu") == 0 ? NULL : plan->backend;
    return plan->requires_gpu ? "gpu" : NULL;
}

/* A sweep over a new method's parameters has no limit to meet. Its figure is what it shows. */
static bool is_for_a_figure(const fc_case *point)
{
    return fc_is_own(point->method) && json_array_size(point->figures) > 0;
}

/* Refusals alone are enough only where nothing else was asked for. */
static bool is_unjudged(const char *backend, const fc_plan *plan, fc_results results, fc_error *why)
{
    size_t skipped = 0, measured = 0, refusals = 0;
    for (size_t j = 0; j < plan->count; j++) {
        const fc_result *result = &results.list[j];
        if (strcmp(result->backend, backend) != 0)
            continue;
        if (result->status == FC_SKIP)
            skipped++;
        else if (result->status == FC_MEASURED && !is_for_a_figure(plan->jobs[j].point))
            measured++;
        else if (is_refusal(&plan->jobs[j], result))
            refusals++;
        else
            return false;
    }
    fc_error_set(why,
                 "nothing was judged on the back end %.80s: of its jobs, %zu were skipped, %zu had "
                 "no limit to apply, and %zu only refused a case that allows it",
                 backend, skipped, measured, refusals);
    return skipped + measured > 0;
}

bool fc_run_shows_nothing(const fc_plan *plan, fc_results results, fc_error *why)
{
    if (plan->count == 0) {
        fc_error_set(why, "nothing was evaluated: these cases and flags make no job");
        return true;
    }
    if (fc_tally_of(results).with[FC_SKIP] == plan->count) {
        fc_error_set(why, "nothing was evaluated: every job was skipped (the first: %s)",
                     fc_or_empty(results.list->message));
        return true;
    }
    return named_backend(plan) && is_unjudged(named_backend(plan), plan, results, why);
}
