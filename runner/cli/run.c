/* `run` and `bench`: jobs to results. */

#include "driver/clock.h"
#include "runner/cli/commands.h"
#include "runner/exec/checkpoint.h"
#include "runner/exec/interrupt.h"
#include "runner/exec/job_id.h"
#include "runner/exec/outcome.h"
#include "runner/exec/plan.h"
#include "runner/exec/requests.h"
#include "runner/random/suite.h"
#include "runner/results/known.h"
#include "runner/results/print.h"

/* A broken kernel fails most random cases, and a few small ones tell as much as all. */
enum { MOST_SHRUNK = 5 };

typedef struct batch {
    fc_invocation *call;
    fc_plan plan;
    fc_random_cases random;
    const fc_result *being_shrunk;
    json_t *ids, *results; /* one for each job; a result is null until it is known */
    json_t *requests;      /* for the jobs that have to run, each with its `job` */
    fc_checkpoint checkpoint;
    fc_known_failures known;
    fc_table table;
    size_t shown, shrunk, resumed;
    const char *junit; /* NULL unless it is asked for and may be written */
} batch;

/* Takes over `request`. The caller releases the answer. */
static fc_reply ask_worker(batch *b, json_t *request)
{
    fc_reply reply = {0};
    const double start = fc_clock();
    if (fc_is_interrupted()) {
        json_decref(request);
        return (fc_reply){.status = FC_ERR_UNSUPPORTED};
    }
    reply.status = fc_worker_ask(&b->call->worker, request, &reply.answer, &reply.error);
    reply.wall_s = fc_clock() - start;
    return reply;
}

static bool fails_too(void *context, const fc_job *job)
{
    batch *b = context;
    const fc_reply reply = ask_worker(b, fc_request_run(job));
    json_auto_t *stored = NULL;
    fc_result_of_reply(&b->call->worker, job, &reply, &stored, NULL);
    json_decref(reply.answer);
    fc_auto_result result = fc_result_from_json(stored);
    return fc_results_fail_alike(&result, b->being_shrunk);
}

/* Adds how to replay a failure and, for a drawn case, a smaller one that fails alike. */
static fc_status follow_up(batch *b, const fc_job *job, const fc_result *failure, double wall_s,
                           fc_error *err)
{
    const fc_options *options = &b->call->options;
    json_object_set_new(failure->details, "replay", fc_replay_line(options, job));
    /* Each try at a job that hangs would take the whole time limit. */
    if (!job->point->is_drawn || fc_is_known_failure(failure) ||
        wall_s >= b->call->worker.timeout_s || b->shrunk++ >= MOST_SHRUNK)
        return FC_OK;
    fc_auto_suite saved = {0};
    size_t count = 0;
    b->being_shrunk = failure;
    const fc_status status =
        fc_random_shrink(&b->random, job, fails_too, b,
                         options->out ? options->out : "fieldcheck-failures", &saved, &count, err);
    fc_job small = *job;
    small.point = saved.points;
    const bool fails = !status && fails_too(b, &small); /* once more, as a fault may come and go */
    if (!status && !fc_is_interrupted())
        json_object_set_new(failure->details, "shrunk",
                            json_pack("{s:I, s:s, s:o*, s:b}", "n", (json_int_t)count, "case",
                                      small.point->source, "replay",
                                      fc_replay_line(options, &small), "fails", fails));
    b->being_shrunk = NULL;
    return status;
}

static fc_status consult_known(batch *b, const fc_job *job, json_t *result, fc_error *err)
{
    fc_auto_text *name = fc_job_name(job);
    const fc_status status =
        b->call->options.update_known ? fc_known_update(&b->known, name, result, err) : FC_OK;
    fc_known_mark(&b->known, name, result);
    return status;
}

static void show_new_rows(batch *b)
{
    for (const json_t *next = NULL; json_is_object(next = json_array_get(b->results, b->shown));
         b->shown++) {
        fc_auto_result result = fc_result_from_json(next);
        b->call->failed |= fc_fails_the_run(&result);
        if (!b->call->options.json)
            fc_table_row(&b->table, &result);
    }
}

static json_t *document_so_far(const batch *b)
{
    json_auto_t *known = json_array();
    for (size_t j = 0; j < json_array_size(b->results); j++)
        if (json_is_object(json_array_get(b->results, j)))
            json_array_append(known, json_array_get(b->results, j));
    json_t *machine = b->plan.machine.facts;
    return fc_results_document(fc_command_name(&b->call->options), machine ? machine : json_null(),
                               known);
}

static fc_status save_so_far(batch *b, fc_error *err)
{
    json_auto_t *document = document_so_far(b);
    return fc_checkpoint_save(&b->checkpoint, document, err);
}

static size_t job_behind(const batch *b, size_t request)
{
    return fc_get_count(json_array_get(b->requests, request), "job");
}

static fc_status take_reply(void *context, const fc_reply *reply, fc_error *err)
{
    batch *b = context;
    const size_t j = job_behind(b, reply->index);
    json_auto_t *result = NULL;
    fc_status status = fc_result_of_reply(&b->call->worker, &b->plan.jobs[j], reply, &result, err);
    /* An interruption may be all that is wrong with this result. One that comes only while a
     * failure is being shrunk leaves the failure standing. */
    const bool is_whole = !fc_is_interrupted();
    if (!status && is_whole)
        status = consult_known(b, &b->plan.jobs[j], result, err);
    fc_auto_result typed = fc_result_from_json(result);
    if (!status && is_whole && fc_is_failure(typed.status))
        status = follow_up(b, &b->plan.jobs[j], &typed, reply->wall_s, err);
    if (!status && is_whole) {
        json_object_set(result, "job_id", json_array_get(b->ids, j));
        json_array_set(b->results, j, result);
        status = fc_checkpoint_is_due(&b->checkpoint) ? save_so_far(b, err) : FC_OK;
        show_new_rows(b);
    }
    return fc_is_interrupted() ? fc_fail(err, FC_ERR_SYSTEM, "the run was interrupted") : status;
}

static fc_status answer_in_turn(batch *b, fc_error *err)
{
    fc_status status = FC_OK;
    fc_interrupt_hold(&b->call->worker);
    for (size_t r = 0; r < json_array_size(b->requests) && !status; r++) {
        const fc_job *job = &b->plan.jobs[job_behind(b, r)];
        char activity[256];
        snprintf(activity, sizeof activity, "[%zu/%zu] %s, %s %s", r + 1,
                 json_array_size(b->requests), job->point->name, job->method->backend,
                 fc_precision_names[job->precision]);
        b->call->worker.activity = activity;
        fc_reply reply = ask_worker(b, json_incref(json_array_get(b->requests, r)));
        reply.index = r;
        status = take_reply(b, &reply, err);
        b->call->worker.activity = NULL;
        json_decref(reply.answer);
    }
    fc_interrupt_release();
    return status;
}

/* Gives the job its result if it is skipped or was done before, and otherwise a request. */
static fc_status enter_job(batch *b, const fc_job_namer *namer, size_t j, fc_error *err)
{
    const fc_job *job = &b->plan.jobs[j];
    json_t *id = fc_job_id(namer, job);
    json_t *earlier = fc_checkpoint_find(&b->checkpoint, id);
    json_array_append_new(b->ids, id);
    fc_error reason;
    const fc_status refusal = fc_plan_admits(&b->plan, job, &reason);
    if (earlier) {
        if (json_object_get(earlier, "replay")) /* the program or the case may have moved since */
            json_object_set_new(earlier, "replay", fc_replay_line(&b->call->options, job));
        json_array_append(b->results, earlier);
        b->resumed++;
    } else if (refusal) {
        json_array_append_new(b->results, fc_result_of_refusal(job, refusal, reason.message));
    } else {
        json_t *request = fc_request_run(job);
        json_object_set_new(request, "job", json_integer((json_int_t)j));
        json_array_append_new(b->requests, request);
        json_array_append_new(b->results, json_null());
    }
    return earlier ? consult_known(b, job, earlier, err) : FC_OK;
}

static fc_status enter_jobs(batch *b, fc_error *err)
{
    const fc_options *options = &b->call->options;
    fc_job_namer namer =
        fc_job_namer_open(b->plan.machine.facts, options->plugin, b->call->script_digest);
    fc_status status = FC_OK;
    for (size_t j = 0; j < b->plan.count && !status; j++)
        status = enter_job(b, &namer, j, err);
    fc_job_namer_close(&namer);
    if (status || !options->resume)
        return status;
    fprintf(stderr, "fieldcheck: resuming: %zu results are kept, and %zu jobs remain\n", b->resumed,
            json_array_size(b->requests));
    return fc_checkpoint_save_dropped(&b->checkpoint, b->ids, options->out, err);
}

static fc_status run_jobs(batch *b, fc_results *results, fc_error *err)
{
    const fc_invocation *call = b->call;
    b->table.bench = b->plan.bench;
    for (size_t p = 0; p < b->plan.suite.count; p++)
        fc_table_fit(&b->table, b->plan.suite.points[p].name, b->plan.suite.points[p].swept);
    show_new_rows(b);
    fc_status status = call->ranks
                           ? call->ranks->answer(&call->worker, b->requests, take_reply, b, err)
                           : answer_in_turn(b, err);
    if (!status && !(status = fc_results_from_json(b->results, results, err)))
        status = fc_check_overrides_ran(&b->plan, *results, err);
    if (status && b->checkpoint.spent_s > 0)
        save_so_far(b, NULL);
    return status;
}

/* `run_error` is why the run as a whole failed, or NULL. */
static fc_status publish(batch *b, fc_results results, const char *run_error, fc_error *err)
{
    const fc_options *options = &b->call->options;
    json_auto_t *document =
        fc_results_document(fc_command_name(options), b->plan.machine.facts, b->results);
    fc_set_text(document, "message", run_error);
    if (options->random < 0) /* drawn meshes are coarse on purpose */
        fc_table_warn(results);
    /* Each of these is written even if the other fails. */
    const fc_status junit = b->junit ? fc_junit_write(b->junit, results, run_error, err) : FC_OK;
    const fc_status status = options->out ? fc_save_results(b->call, document, err) : FC_OK;
    if (options->json)
        fc_print_json(document, JSON_INDENT(1));
    else
        fc_table_finish(results, status ? NULL : options->out);
    return status ? status : junit;
}

static fc_status finish(batch *b, fc_results results, fc_error *err)
{
    fc_error why;
    const bool shows_nothing = fc_run_shows_nothing(&b->plan, results, &why);
    const fc_status status = publish(b, results, shows_nothing ? why.message : NULL, err);
    fflush(stdout);
    if (shows_nothing)
        fprintf(stderr, "fieldcheck: %s\n", why.message);
    b->call->failed |= shows_nothing;
    return status;
}

/* Reports what was finished before the run stopped. With --out it has been saved already. */
static void publish_unfinished(const batch *b, const char *reason)
{
    json_auto_t *document = document_so_far(b);
    fc_auto_results known = {0};
    fc_results_from_json(b->results, &known, NULL);
    fc_set_flag(document, "unfinished", true);
    fc_set_text(document, "message", reason);
    if (b->junit)
        fc_junit_write(b->junit, known, reason, NULL);
    if (b->call->options.json)
        fc_print_json(document, JSON_INDENT(1));
    else if (b->table.has_header)
        fc_table_finish(known, NULL);
}

static fc_status load_points(batch *b, fc_error *err)
{
    const fc_options *options = &b->call->options;
    const fc_filter *filter = &options->filter;
    if (options->random < 0 && options->seed >= 0)
        return fc_fail(err, FC_ERR_INPUT,
                       "--seed goes with --random; for a case's seed, use --set system.seed=S");
    if (options->random < 0)
        return fc_load_suite(b->call, b->plan.bench ? "bench/cases" : "cases", &b->plan.suite, err);
    if (options->path_count > 0 || options->random == 0 || filter->names || filter->tags ||
        filter->index >= 0)
        return fc_fail(
            err, FC_ERR_INPUT,
            "--random draws one case or more, and takes no others; of the filters, only --family");
    b->random = (fc_random_cases){fc_loader_of(b->call, true), (size_t)options->random,
                                  options->seed < 0 ? 1 : (uint64_t)options->seed,
                                  .families = filter->families};
    return fc_random_open(&b->random, &b->plan.suite, err);
}

/* The JUnit file also reports a case that does not load, but no folder is made for that. */
static fc_status prepare(batch *b, fc_error *err)
{
    fc_options without_folder = b->call->options;
    without_folder.out = NULL;
    const char *known = without_folder.known_failures;
    fc_status planned =
        known ? fc_known_read(known, without_folder.update_known, &b->known, err) : FC_OK;
    if (!planned)
        planned = load_points(b, err);
    if (!planned)
        planned = fc_plan_make(&b->plan, &b->call->registry, &b->call->worker, err);
    if (b->call->ranks)
        fc_set_count(b->plan.machine.facts, "ranks", (size_t)b->call->ranks->size);
    const fc_status claimed = planned ? fc_check_outputs(&without_folder, &b->plan.suite, NULL)
                                      : fc_claim_outputs(b->call, &b->plan.suite, err);
    b->junit = claimed ? NULL : b->call->options.junit;
    return planned ? planned : claimed;
}

fc_status fc_command_run(fc_invocation *call, fc_error *err)
{
    const fc_options *options = &call->options;
    const bool resume = options->resume;
    if (resume && !options->out)
        return fc_fail(err, FC_ERR_INPUT, "--resume needs the --out of the run to go on with");
    if (options->update_known && !options->known_failures)
        return fc_fail(err, FC_ERR_INPUT, "--update-known needs the FILE of --known-failures");
    json_auto_t *ids = json_array(), *results = json_array(), *requests = json_array();
    fc_auto_results typed = {0};
    batch b = {.call = call,
               .plan = {.backend = options->backend,
                        .precision = options->precision,
                        .bench = options->command == FC_BENCH,
                        .requires_gpu = options->require_gpu},
               .ids = ids,
               .results = results,
               .requests = requests};
    fc_status status = prepare(&b, err);
    if (!status && options->out)
        status = fc_checkpoint_open(&b.checkpoint, options->out, resume, err);
    if (!status)
        status = enter_jobs(&b, err);
    if (!status)
        status = run_jobs(&b, &typed, err);
    if (!status && options->update_known)
        status = fc_known_write(options->known_failures, &b.known, err);
    if (status)
        publish_unfinished(&b, err->message);
    else
        status = finish(&b, typed, err);
    fc_checkpoint_close(&b.checkpoint, !status);
    fc_known_free(&b.known);
    fc_plan_free(&b.plan);
    fc_random_close(&b.random);
    return status;
}
