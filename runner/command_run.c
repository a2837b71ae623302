/* `run` and `bench`: cases to jobs, jobs to results. */
#include <string.h>

#include "bench/clock.h"
#include "core/status.h"
#include "runner/case_schema.h"
#include "runner/commands.h"
#include "runner/fields.h"
#include "runner/junit.h"
#include "runner/methods.h"
#include "runner/plugin.h"
#include "runner/random/suite.h"
#include "runner/replay.h"
#include "runner/table.h"
#include "runner/tasks.h"

/* A broken kernel fails most random cases, and a few small ones tell as much as all. */
enum { MOST_SHRUNK = 5 };

typedef struct batch {
    fc_invocation *call;
    bool bench;
    bool flags_win; /* over the back ends and precisions that the cases name */
    json_t *points, *machine, *results;
    fc_table table;
    fc_random_suite random;
    size_t shrunk;
    const json_t *rehearsed; /* the last point */
    size_t job_count, gpu_jobs, offered_jobs;
} batch;

static bool offered(const fc_job *job)
{
    return job->method->precisions & (1U << job->precision);
}

/* A method that a plugin lacks has one job, to show as skipped. */
static bool is_lacking(const fc_job *job)
{
    return !job->method->precisions && job->precision == FC_DOUBLE;
}

/* A precision that was asked for by name has its job even where it is not offered. */
static bool wanted(const batch *b, const fc_job *job)
{
    const fc_options *options = &b->call->options;
    const char *backend = job->method->backend;
    return fc_text_is(json_object_get(job->point, "method"), "name", job->method->name) &&
           (!options->backend || strcmp(options->backend, backend) == 0) &&
           (options->precision == FC_ANY_PRECISION ? offered(job) || is_lacking(job)
                                                   : options->precision == (int)job->precision) &&
           (b->flags_win || fc_case_allows(job->point, job->method, job->precision));
}

static fc_status for_each_job(batch *b, fc_status (*visit)(batch *, const fc_job *, fc_error *),
                              fc_error *err)
{
    fc_status status = FC_OK;
    for (size_t p = 0; p < json_array_size(b->points); p++)
        for (size_t m = 0; fc_method_at(m); m++)
            for (int precision = 0; fc_precision_names[precision] && !status; precision++) {
                const fc_job job = {.point = json_array_get(b->points, p),
                                    .method = fc_method_at(m),
                                    .precision = (fc_precision)precision,
                                    .bench = b->bench};
                if (wanted(b, &job))
                    status = visit(b, &job, err);
            }
    return status;
}

static fc_status count_job(batch *b, const fc_job *job, fc_error *err)
{
    (void)err;
    b->job_count++;
    b->gpu_jobs += job->method->memory == FC_DEVICE;
    b->offered_jobs += offered(job);
    return FC_OK;
}

/* FC_ERR_UNSUPPORTED, with the reason, if the job cannot run here. */
static fc_status check_runnable(const batch *b, const fc_job *job, fc_error *err)
{
    if (json_object_get(job->point, "skip"))
        return fc_fail(err, FC_ERR_UNSUPPORTED, "%s", fc_get_text(job->point, "skip"));
    if (!job->method->precisions)
        return fc_fail(err, FC_ERR_UNSUPPORTED, "%s has no %s", job->method->backend,
                       job->method->name);
    if (!offered(job))
        return fc_fail(err, FC_ERR_UNSUPPORTED, "%s on the %s has no %s precision",
                       job->method->name, job->method->backend, fc_precision_names[job->precision]);
    if (job->method->memory == FC_DEVICE && json_object_get(b->machine, "no_gpu"))
        return fc_fail(err, FC_ERR_UNSUPPORTED, "%s", fc_get_text(b->machine, "no_gpu"));
    return fc_plugin_accepts(job->method, job->point, err);
}

/* The loader has checked all but nested parameters, which only their method understands. */
static fc_status rehearse_job(batch *b, const fc_job *job, fc_error *err)
{
    fc_job twin = {.point = job->point,
                   .method = fc_twin_of(json_object_get(job->point, "method"))};
    bool nested = false;
    for (const fc_param_spec *const *spec = twin.method->params; *spec; spec++)
        nested |= (*spec)->type == FC_PARAM_NESTED;
    if (!nested || b->rehearsed == job->point || check_runnable(b, job, NULL) != FC_OK)
        return FC_OK;
    b->rehearsed = job->point;
    json_t *nothing = NULL;
    const fc_status status =
        fc_worker_ask(&b->call->worker, fc_task_rehearse(&twin), &nothing, err);
    /* Any other failure is the job's to report. */
    return status == FC_ERR_INPUT ? fc_fail_in(err, status, "%s", fc_get_text(job->point, "source"))
                                  : FC_OK;
}

/* A plugin's refusal of a case that the twin takes is that job's failure, not bad input. */
static bool is_plugins_fault(batch *b, const fc_job *job)
{
    const fc_job twin = {.point = job->point,
                         .method = fc_twin_of(json_object_get(job->point, "method"))};
    json_auto_t *answer = NULL;
    return fc_is_plugin(job->method) &&
           fc_worker_ask(&b->call->worker, fc_task_run(&twin), &answer, NULL) == FC_OK;
}

/* Fails only for what must stop the run. */
static fc_status perform(batch *b, const fc_job *job, json_t **result, fc_error *err)
{
    fc_status status = check_runnable(b, job, err);
    if (!status)
        status = fc_worker_ask(&b->call->worker, fc_task_run(job), result, err);
    if (status && status != FC_ERR_UNSUPPORTED && status != FC_ERR_DEVICE &&
        !is_plugins_fault(b, job))
        return fc_fail_in(
            err, status, "%s",
            fc_get_text(job->point, json_object_get(job->point, "seed") ? "case" : "source"));
    if (status)
        *result =
            fc_job_unfinished(job, status == FC_ERR_UNSUPPORTED ? "skip" : "error", err->message);
    return FC_OK;
}

static bool fails_too(void *context, const fc_job *job)
{
    json_auto_t *result = NULL;
    fc_error err;
    return perform(context, job, &result, &err) == FC_OK && fc_result_failed(result);
}

static fc_status follow_up(batch *b, const fc_job *job, json_t *result, fc_error *err)
{
    const fc_options *options = &b->call->options;
    b->call->failed = true;
    json_object_set_new(result, "replay", fc_replay_line(options, job));
    /* Each try at a job that hangs would take the whole time limit. */
    const bool hung = fc_get_number(result, "wall_s") >= options->timeout_s;
    if (!json_object_get(job->point, "seed") || hung || b->shrunk++ >= MOST_SHRUNK)
        return FC_OK;
    return fc_random_shrink(&b->random, options, job, fails_too, b, result, err);
}

static fc_status run_job(batch *b, const fc_job *job, fc_error *err)
{
    char errand[256];
    snprintf(errand, sizeof errand, "[%zu/%zu] %s, %s %s", json_array_size(b->results) + 1,
             b->job_count, fc_get_text(job->point, "case"), job->method->backend,
             fc_precision_names[job->precision]);
    json_auto_t *result = NULL;
    b->call->worker.errand = errand;
    const double start = fc_clock();
    fc_status status = perform(b, job, &result, err);
    if (!status)
        fc_set_number(result, "wall_s", fc_clock() - start);
    if (!status && fc_result_failed(result))
        status = follow_up(b, job, result, err);
    b->call->worker.errand = NULL;
    if (status)
        return status;
    if (!b->call->options.json)
        fc_table_row(&b->table, result);
    json_array_append(b->results, result);
    return FC_OK;
}

static fc_status publish(batch *b, fc_error *err)
{
    const fc_options *options = &b->call->options;
    json_t *document = fc_results_document(options, b->machine, b->results);
    if (!fc_option(options, "random")) /* those meshes are coarse on purpose */
        fc_table_warn(b->results);
    fc_status status = options->out ? fc_save_results(b->call, document, err) : FC_OK;
    if (!status && fc_option(options, "junit"))
        status = fc_junit_write(fc_option(options, "junit"), b->results, err);
    if (options->json)
        fc_print_json(document, JSON_INDENT(1));
    else
        fc_table_finish(b->results, status ? NULL : options->out);
    json_decref(document);
    return status;
}

/* Finds what is wrong before any job runs. */
static fc_status prepare(batch *b, fc_error *err)
{
    const fc_options *options = &b->call->options;
    if (fc_option(options, "seed") && !fc_option(options, "random"))
        return fc_fail(err, FC_ERR_INPUT,
                       "--seed goes with --random; for a case's seed, use --set system.seed=S");
    fc_status status =
        fc_option(options, "random")
            ? fc_random_open(&b->random, options, b->points, err)
            : fc_load_points(b->call, b->bench ? "bench/cases" : "cases", b->points, err);
    if (!status)
        status = for_each_job(b, count_job, err);
    if (!status && b->offered_jobs == 0) {
        b->job_count = 0;
        b->flags_win = true;
        status = for_each_job(b, count_job, err);
    }
    if (!status && options->backend && b->offered_jobs == 0)
        return fc_fail(err, FC_ERR_INPUT, "none of these cases runs on the %s in %s precision",
                       options->backend,
                       options->precision < 0 ? "any" : fc_precision_names[options->precision]);
    if (!status)
        status = fc_describe_machine(b->call, b->gpu_jobs > 0, &b->machine, err);
    if (!status)
        status = for_each_job(b, rehearse_job, err);
    return !status && options->out ? fc_prepare_out(b->call, err) : status;
}

fc_status fc_command_run(fc_invocation *call, fc_error *err)
{
    batch b = {.call = call,
               .bench = strcmp(call->options.command, "bench") == 0,
               .points = json_array(),
               .results = json_array()};
    fc_status status = prepare(&b, err);
    b.table = fc_table_for(b.points, b.bench);
    if (!status)
        status = for_each_job(&b, run_job, err);
    if (!status)
        status = publish(&b, err);
    fc_random_close(&b.random);
    json_decref(b.points);
    json_decref(b.machine);
    json_decref(b.results);
    return status;
}
