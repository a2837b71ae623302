/* `run` and `bench`: cases to jobs, jobs to results. */
#include <string.h>

#include "core/status.h"
#include "runner/case_schema.h"
#include "runner/commands.h"
#include "runner/fields.h"
#include "runner/methods.h"
#include "runner/table.h"
#include "runner/tasks.h"

typedef struct batch {
    fc_invocation *call;
    bool bench;
    bool flags_win; /* over the back ends and precisions that the cases name */
    json_t *points, *machine, *results;
    fc_table table;
    const json_t *rehearsed; /* the last point */
    size_t job_count, gpu_jobs, offered_jobs;
} batch;

static bool offered(const fc_job *job)
{
    return job->method->precisions & (1U << job->precision);
}

/* A precision that was asked for by name has its job even where it is not offered. */
static bool wanted(const batch *b, const fc_job *job)
{
    const fc_options *options = &b->call->options;
    const char *backend = job->method->backend;
    return fc_text_is(json_object_get(job->point, "method"), "name", job->method->name) &&
           (!options->backend || strcmp(options->backend, backend) == 0) &&
           (options->precision == FC_ANY_PRECISION ? offered(job)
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
    if (!offered(job))
        return fc_fail(err, FC_ERR_UNSUPPORTED, "%s on the %s has no %s precision",
                       job->method->name, job->method->backend, fc_precision_names[job->precision]);
    if (job->method->memory == FC_DEVICE && json_object_get(b->machine, "no_gpu"))
        return fc_fail(err, FC_ERR_UNSUPPORTED, "%s", fc_get_text(b->machine, "no_gpu"));
    return FC_OK;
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

static fc_status run_job(batch *b, const fc_job *job, fc_error *err)
{
    fc_worker *worker = &b->call->worker;
    char errand[256];
    snprintf(errand, sizeof errand, "[%zu/%zu] %s, %s %s", json_array_size(b->results) + 1,
             b->job_count, fc_get_text(job->point, "case"), job->method->backend,
             fc_precision_names[job->precision]);
    json_t *result = NULL;
    worker->errand = errand;
    fc_status status = check_runnable(b, job, err);
    if (!status)
        status = fc_worker_ask(worker, fc_task_run(job), &result, err);
    worker->errand = NULL;

    if (status == FC_ERR_UNSUPPORTED || status == FC_ERR_DEVICE)
        result = fc_job_unfinished(job, status == FC_ERR_DEVICE ? "error" : "skip", err->message);
    else if (status)
        return fc_fail_in(err, status, "%s", fc_get_text(job->point, "source"));
    b->call->failed |= fc_result_failed(result);
    if (!b->call->options.json)
        fc_table_row(&b->table, result);
    json_array_append_new(b->results, result);
    return FC_OK;
}

static fc_status publish(batch *b, fc_error *err)
{
    const fc_options *options = &b->call->options;
    json_t *document = fc_results_document(options, b->machine, b->results);
    fc_table_warn(b->results);
    const fc_status status = options->out ? fc_save_results(b->call, document, err) : FC_OK;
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
    fc_status status = fc_load_points(b->call, b->bench ? "bench/cases" : "cases", b->points, err);
    if (!status)
        status = for_each_job(b, count_job, err);
    if (!status && b->job_count == 0) {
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
    json_decref(b.points);
    json_decref(b.machine);
    json_decref(b.results);
    return status;
}
