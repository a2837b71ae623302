#include "runner/exec/outcome.h"

#include "runner/exec/plan.h"
#include "runner/exec/requests.h"

/* A plugin's refusal of a case that the twin takes is that job's failure, not bad input. */
static bool is_plugins_fault(fc_worker *worker, const fc_job *job)
{
    const fc_job twin = fc_twin_job(job);
    json_auto_t *answer = NULL;
    return fc_is_plugin(job->method) &&
           fc_worker_ask(worker, fc_request_run(&twin), &answer, NULL) == FC_OK;
}

static json_t *unfinished(const fc_job *job, fc_verdict status, const char *message)
{
    fc_auto_result result = fc_job_unfinished(job, status, message);
    return fc_result_to_json(&result);
}

json_t *fc_result_of_refusal(const fc_job *job, fc_status status, const char *reason)
{
    if (status != FC_ERR_INPUT)
        return unfinished(job, FC_SKIP, reason);
    fc_auto_text *message = fc_sprintf("invalid with --set: %s", reason);
    json_t *result = unfinished(job, FC_SKIP, message);
    fc_set_text(result, "invalid", reason);
    return result;
}

fc_status fc_result_of_reply(fc_worker *worker, const fc_job *job, const fc_reply *reply,
                             json_t **result, fc_error *err)
{
    const fc_status status = reply->status;
    const char *message = reply->error.message;
    if (!status)
        *result = json_incref(reply->answer);
    else if (status == FC_ERR_UNSUPPORTED)
        *result = unfinished(job, FC_SKIP, message);
    else if (status == FC_ERR_DEVICE || is_plugins_fault(worker, job))
        *result = unfinished(job, FC_ERROR, message);
    else if (status == FC_ERR_INPUT && fc_overrides_are_to_blame(worker, job, fc_request_run))
        *result = fc_result_of_refusal(job, status, message);
    else
        return fc_fail(err, status, "%s: %s", fc_case_origin(job->point), message);
    fc_set_number(*result, "wall_s", reply->wall_s);
    return FC_OK;
}
