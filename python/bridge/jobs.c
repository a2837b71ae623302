#include "python/bridge/jobs.h"

#include "driver/clock.h"
#include "runner/cli/commands.h"
#include "runner/exec/job_id.h"
#include "runner/exec/outcome.h"
#include "runner/exec/plan.h"
#include "runner/exec/requests.h"
#include "runner/families/families.h"
#include "runner/random/suite.h"
#include "runner/results/known.h"
#include "runner/results/share.h"

/* Less than a worker keeps, since a test run may have many of these, in many processes. */
static const size_t CACHE_BYTES = (size_t)1 << 28;

struct fc_bridge_jobs {
    fc_options options; /* of the command that would run the same jobs */
    fc_registry registry;
    fc_server server;
    fc_worker worker;
    fc_random_cases random;
    fc_plan plan;
    fc_known_failures known;
    json_t *results; /* the last of each job, or null; then those of the jobs that were left out */
    char *text;
};

static fc_status load_points(fc_bridge_jobs *jobs, const fc_bridge_selection *selection,
                             fc_error *err)
{
    const fc_loader loader = {&jobs->registry, .overrides = selection->overrides, .in_suite = true};
    fc_suite *suite = &jobs->plan.suite;
    fc_status status = FC_OK;
    for (const char *const *path = selection->paths; *path && !status; path++)
        status = fc_cases_load(&loader, *path, suite, err);
    if (!status && *selection->paths)
        status = fc_filter_suite(&jobs->options.filter, &jobs->registry, suite, err);
    jobs->random = (fc_random_cases){loader, selection->random, selection->seed,
                                     .families = selection->families};
    if (!status && selection->random > 0)
        status = fc_random_open(&jobs->random, suite, err);
    if (!status)
        status = fc_check_override_keys(suite, err);
    return status ? status : fc_check_override_values(suite, err);
}

static fc_status require_method(const fc_bridge_jobs *jobs, fc_error *err)
{
    const fc_suite *suite = &jobs->plan.suite;
    const char *backend = jobs->plan.backend;
    for (size_t p = 0; p < suite->count; p++)
        if (fc_method_find(&jobs->registry, fc_twin_of(suite->points[p].method)->name, backend)
                ->precisions)
            return FC_OK;
    return suite->count == 0
               ? fc_fail(err, FC_ERR_INPUT, "there is no case, and none is drawn")
               : fc_fail(err, FC_ERR_INPUT, "%.80s accepts none of these cases: it has no %s",
                         backend, fc_twin_of(suite->points->method)->name);
}

/* A drawn case stays even if it is refused, so that `random` says how many there are. An empty list
 * is an error, since a test run would pass with it. */
static fc_status keep_accepted(fc_plan *plan, json_t *results, fc_error *err)
{
    fc_error why = {0};
    size_t kept = 0;
    for (size_t j = 0; j < plan->count; j++) {
        const fc_job *job = &plan->jobs[j];
        if (!job->method->precisions)
            continue;
        const fc_status refusal = job->point->is_drawn ? FC_OK : fc_plan_admits(plan, job, &why);
        if (refusal) {
            json_array_append_new(results, fc_result_of_refusal(job, refusal, why.message));
        } else {
            json_array_insert_new(results, kept, json_null());
            plan->jobs[kept++] = *job;
        }
    }
    plan->count = kept;
    return kept ? FC_OK
                : fc_fail(err, FC_ERR_INPUT, "%s accepts none of these cases: %.400s",
                          plan->backend, why.message);
}

fc_status fc_bridge_jobs_open(const fc_interpreter *interpreter, const fc_plugin *plugin,
                              const fc_bridge_selection *selection, fc_bridge_jobs **jobs,
                              fc_error *err)
{
    fc_bridge_jobs *made = *jobs = malloc(sizeof *made);
    if (!made)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the list of jobs");
    *made = (fc_bridge_jobs){
        .options = {.command = FC_RUN,
                    .typed = interpreter->typed,
                    .plugin = selection->script,
                    .filter = {selection->names, selection->families, selection->tags, -1}},
        .registry = fc_registry_of(fc_families),
        .server = {&made->registry, interpreter, .cache_bytes = CACHE_BYTES},
        .worker = {.answer_here = fc_answer_request, .server = &made->server},
        .plan = {.backend = plugin->name, .precision = FC_ANY_PRECISION},
        .results = json_array(),
    };
    fc_status status = fc_interpreter_add_plugin(interpreter, &made->registry, plugin, err);
    if (!status && selection->known_failures)
        status = fc_known_read(selection->known_failures, false, &made->known, err);
    if (!status)
        status = load_points(made, selection, err);
    if (!status)
        status = require_method(made, err);
    if (!status)
        status = fc_plan_make(&made->plan, &made->registry, &made->worker, err);
    return status ? status : keep_accepted(&made->plan, made->results, err);
}

void fc_bridge_jobs_close(fc_bridge_jobs *jobs)
{
    if (!jobs)
        return;
    fc_text_free(&jobs->text);
    json_decref(jobs->results);
    fc_known_free(&jobs->known);
    fc_cache_free(&jobs->server.cache);
    fc_plan_free(&jobs->plan);
    fc_random_close(&jobs->random);
    fc_plugin_close(&jobs->registry);
    free(jobs);
}

size_t fc_bridge_job_count(const fc_bridge_jobs *jobs)
{
    return jobs->plan.count;
}

const char *fc_bridge_job_name(fc_bridge_jobs *jobs, size_t index)
{
    fc_text_free(&jobs->text);
    return jobs->text = fc_job_name(&jobs->plan.jobs[index]);
}

static fc_status run(fc_bridge_jobs *jobs, const fc_job *job, json_t **stored, fc_error *err)
{
    fc_reply reply = {0};
    if ((reply.status = fc_plan_admits(&jobs->plan, job, &reply.error))) {
        *stored = fc_result_of_refusal(job, reply.status, reply.error.message);
        return FC_OK;
    }
    const double start = fc_clock();
    reply.status = fc_worker_ask(&jobs->worker, fc_request_run(job), &reply.answer, &reply.error);
    reply.wall_s = fc_clock() - start;
    const fc_status status = fc_result_of_reply(&jobs->worker, job, &reply, stored, err);
    json_decref(reply.answer);
    return status;
}

fc_status fc_bridge_job_run(fc_bridge_jobs *jobs, size_t index, const char **result, fc_error *err)
{
    const fc_job *job = &jobs->plan.jobs[index];
    json_auto_t *stored = NULL;
    const fc_status status = run(jobs, job, &stored, err);
    if (status)
        return status;
    fc_known_mark(&jobs->known, fc_bridge_job_name(jobs, index), stored);
    if (jobs->options.plugin &&
        fc_is_failure((fc_verdict)fc_get_choice(stored, "status", fc_verdict_names)))
        json_object_set_new(stored, "replay", fc_replay_line(&jobs->options, job));
    json_array_set(jobs->results, index, stored);
    fc_auto_result typed = fc_result_from_json(stored);
    fc_auto_text *account = fc_account_of(&typed);
    fc_set_text(stored, "text", account);
    fc_text_free(&jobs->text);
    *result = jobs->text = json_dumps(stored, JSON_COMPACT | FC_JSON_DIGITS);
    return *result ? FC_OK : fc_fail(err, FC_ERR_MEMORY, "no memory for a result");
}

fc_status fc_bridge_jobs_summary(fc_bridge_jobs *jobs, const char **text, fc_error *err)
{
    fc_auto_results results = {0};
    const fc_status status = fc_results_from_json(jobs->results, &results, err);
    fc_text_free(&jobs->text);
    *text = jobs->text = fc_share_judged(results);
    return status;
}
