#include "runner/job.h"

#include <math.h>
#include <omp.h>

#include "bench/clock.h"
#include "bench/timer.h"
#include "core/names.h"
#include "core/params.h"
#include "core/status.h"
#include "runner/case_schema.h"
#include "runner/ceiling.h"
#include "runner/fields.h"
#include "runner/methods.h"
#include "runner/plugin.h"
#include "runner/properties/properties.h"

static const fc_effort RUN_EFFORT = {.seconds = 0.002},
                       BENCH_EFFORT = {.seconds = 0.1, .repeats = 5, .cold = true};

/* On the host, for the system, a solver's arrays and the values that are compared. CPU jobs take
 * 170 to 350, so that one which is let through has room to finish. */
static const double BYTES_PER_PARTICLE = 400;

const char *const fc_backend_names[] = {"cpu", "gpu", NULL};

/* A job under way. */
typedef struct progress {
    const fc_job *job;
    fc_cache *cache;
    fc_driver driver;
    fc_scene scene;
    json_t *asked;   /* the case's method, with the `set` steps so far */
    json_t *chosen;  /* the same, completed */
    double accuracy; /* as in fc_judge_method */
    double setup_s;
    bool may_refuse;
    json_t *result;
} progress;

static json_t *new_result(const fc_job *job)
{
    const json_t *point = job->point;
    return json_pack("{s:O, s:O*, s:O*, s:O, s:s, s:s, s:n, s:s, s:{s:s, s:s}, s:[]}", "case",
                     json_object_get(point, "case"), "about", json_object_get(point, "about"),
                     "point", json_object_get(point, "point"), "method",
                     json_object_get(point, "method"), "backend", job->method->backend, "precision",
                     fc_precision_names[job->precision], "n", "status", "error", "verdicts",
                     "implementation", "skip", "method", "skip", "checks");
}

json_t *fc_job_unfinished(const fc_job *job, const char *status, const char *message)
{
    json_t *result = new_result(job);
    fc_set_text(result, "status", status);
    fc_set_text(result, "message", message);
    return result;
}

/* Of the checks of one kind, or of all if `kind` is NULL. */
static const char *verdict(const json_t *checks, const char *kind)
{
    const char *so_far = "skip";
    for (size_t c = 0; c < json_array_size(checks); c++) {
        const json_t *check = json_array_get(checks, c), *pass = json_object_get(check, "pass");
        if (kind && !fc_text_is(check, "kind", kind))
            continue;
        if (json_is_false(pass))
            return "fail";
        if (json_is_true(pass))
            so_far = "pass";
    }
    return so_far;
}

static void conclude(json_t *result)
{
    const json_t *checks = json_object_get(result, "checks");
    json_t *verdicts = json_object_get(result, "verdicts");
    fc_set_text(result, "status", verdict(checks, NULL));
    fc_set_text(verdicts, "implementation", verdict(checks, "implementation"));
    fc_set_text(verdicts, "method", verdict(checks, "method"));
}

static fc_question question_about(const progress *p, const json_t *method)
{
    return (fc_question){.scene = p->scene, .method = method, .unwanted = p->driver.unwanted};
}

static fc_status choose(progress *p, fc_error *err)
{
    fc_question question = {.scene = p->scene, .method = p->asked};
    question.scene.rounded = false;
    p->accuracy = fc_get_number(p->asked, "accuracy");
    json_decref(p->chosen);
    p->chosen = json_deep_copy(p->asked);
    if (p->may_refuse) /* as the twin would */
        return FC_OK;
    json_auto_t *own = p->chosen;
    p->chosen = NULL;
    question.method = own;
    const fc_status status =
        fc_is_plugin(p->job->method)
            ? fc_oracle_choose_by(p->cache, &question, p->job->method, own, err)
            : FC_OK;
    return status ? status : fc_oracle_choose(p->cache, &question, &p->chosen, err);
}

static fc_status configure(progress *p, const json_t *method, fc_error *err)
{
    const fc_question question = question_about(p, method);
    return fc_oracle_configure(p->cache, &question, &p->driver, err);
}

static fc_status load(progress *p, fc_error *err)
{
    const fc_system *system = NULL;
    const fc_status status = fc_scene_system(p->cache, &p->scene, &system, err);
    return status ? status : fc_driver_load(&p->driver, system, NULL, 0, err);
}

static unsigned timed_outputs(const fc_job *job)
{
    const json_t *asked = json_object_get(job->point, "outputs");
    unsigned outputs = FC_OUT_FORCES | (job->method->outputs & FC_OUT_POTENTIAL);
    for (size_t i = 0; i < json_array_size(asked); i++)
        outputs |= fc_output_named(json_string_value(json_array_get(asked, i)));
    return outputs & job->method->outputs;
}

/* A benchmark spares itself the widest arrays, unless it times them or expects something of them.
 */
static unsigned unwanted_outputs(const fc_job *job)
{
    const bool spare = job->bench && !json_object_get(job->point, "expect");
    return spare ? (FC_OUT_TORQUES | FC_OUT_VIRIALS) & ~timed_outputs(job) : 0;
}

fc_driver fc_job_driver(const fc_job *job)
{
    return (fc_driver){.method = job->method,
                       .precision = job->precision,
                       .device = job->device,
                       .layout = fc_text_is(job->point, "layout", "hoomd") ? FC_HOOMD : FC_PACKED,
                       .unwanted = unwanted_outputs(job),
                       .guarded = !job->bench || fc_is_plugin(job->method)};
}

static fc_work work_of(const progress *p, const fc_system *system)
{
    const fc_family *family = fc_family_of(p->job->method);
    const unsigned inputs = family->inputs ? family->inputs(p->chosen) : p->job->method->inputs;
    fc_work work = family->work ? family->work(p->chosen, system) : (fc_work){0};
    work.bytes = (double)fc_driver_traffic(&p->driver, inputs, timed_outputs(p->job));
    return work;
}

json_t *fc_describe_timing(const fc_method *method, const fc_timing *timing)
{
    const fc_spread *seconds = &timing->seconds;
    json_t *stages = json_object();
    for (int s = 0; s < fc_names_count(method->stages) && s < FC_MAX_STAGES; s++)
        fc_set_number(stages, method->stages[s], timing->stage_s[s]);
    json_t *time =
        json_pack("{s:f, s:f, s:f, s:i, s:s, s:o}", "median_s", seconds->median, "spread_s",
                  seconds->upper_quartile - seconds->lower_quartile, "min_s", seconds->min,
                  "repeats", seconds->repeats, "launch", timing->launch, "stages", stages);
    if (method->memory == FC_DEVICE)
        fc_set_number(time, "plain_s", timing->plain_s);
    if (timing->graph_s > 0)
        fc_set_number(time, "graph_s", timing->graph_s);
    if (timing->cold_s > 0)
        fc_set_number(time, "cold_s", timing->cold_s);
    return time;
}

static json_t *describe_time(const progress *p, const fc_timing *timing, double bytes)
{
    json_t *time = fc_describe_timing(p->job->method, timing);
    fc_set_number(time, "setup_s", p->setup_s);
    fc_set_number(time, "upload_s", p->driver.inputs.copy_s);
    fc_set_number(time, "download_s", p->driver.outputs.copy_s);
    json_object_set_new(time, "bytes", json_integer((json_int_t)bytes));
    fc_set_number(time, "bytes_per_s", bytes / timing->seconds.median);
    fc_set_number(time, "particles_per_s", (double)p->driver.in.count / timing->seconds.median);
    return time;
}

static fc_status measure_time(progress *p, const fc_trial *trial, fc_error *err)
{
    const bool bench = p->job->bench;
    const fc_work work = work_of(p, trial->system);
    fc_timing timing;
    fc_values timed;
    fc_status status = fc_time(&p->driver, timed_outputs(p->job), bench ? BENCH_EFFORT : RUN_EFFORT,
                               &timing, &timed, err);
    if (!status) {
        fc_judge_timed(trial, &timed);
        json_object_set_new(p->result, "time", describe_time(p, &timing, work.bytes));
        json_object_set_new(p->result, "device_bytes",
                            json_integer((json_int_t)fc_solver_device_bytes(p->driver.solver)));
    }
    fc_values_free(&timed);
    json_t *ceiling = NULL;
    if (!status && bench)
        status = fc_describe_ceiling(&p->driver, &work, timing.seconds.median, &ceiling, err);
    json_object_set_new(p->result, "ceiling", ceiling);
    return status;
}

/* What is done once, for what the case asks for and before any step. */
static fc_status judge_headline(progress *p, const fc_trial *trial, fc_error *err)
{
    const fc_family *family = fc_family_of(p->job->method);
    fc_status status = fc_judge_expected(trial, err);
    if (!status && family->examine)
        status = family->examine(trial, p->result, err);
    if (!status)
        status = fc_judge_properties(trial, p->result, err);
    return status ? status : fc_judge_required(trial, p->result, err);
}

/* Evaluates and judges `method`, for which the solver is configured. */
static fc_status judge(progress *p, const json_t *method, const char *part, fc_error *err)
{
    fc_trial trial = {
        .cache = p->cache,
        .driver = &p->driver,
        .question = question_about(p, method),
        .part = part,
        .checks = json_object_get(p->result, "checks"),
        .bench = p->job->bench,
        .without_twin = p->may_refuse,
    };
    json_t *headline = !part && p->scene.steps == 0 ? p->result : NULL;
    fc_status status = fc_trial_evaluate(&trial, err);
    if (!status)
        status = fc_judge_implementation(&trial, headline, err);
    if (!status && headline && !p->may_refuse)
        status = measure_time(p, &trial, err);
    if (!status)
        status = fc_judge_method(&trial, p->accuracy, headline, err);
    if (!status && headline)
        status = judge_headline(p, &trial, err);
    fc_trial_free(&trial);
    return status;
}

static fc_status judge_whole_and_parts(progress *p, fc_error *err)
{
    const fc_family *family = fc_family_of(p->job->method);
    const char *const *parts = family->parts ? family->parts(p->chosen) : NULL;
    fc_status status = judge(p, p->chosen, NULL, err);
    if (p->job->bench || p->may_refuse || !parts || !parts[0] ||
        !fc_method_param(p->job->method, "part"))
        return status;
    for (; *parts && !status; parts++) {
        json_t *method = json_copy(p->chosen);
        fc_set_text(method, "part", *parts);
        status = configure(p, method, err);
        if (!status)
            status = judge(p, method, *parts, err);
        json_decref(method);
    }
    if (status || p->scene.steps == json_array_size(json_object_get(p->job->point, "steps")))
        return status;
    /* The next step must meet a solver that has run, or it could not expose stale state. */
    status = configure(p, p->chosen, err);
    return status ? status : fc_driver_launch(&p->driver, fc_driver_outputs(&p->driver), err);
}

static fc_status change_params(progress *p, json_t *changes, fc_error *err)
{
    json_t *asked = json_deep_copy(p->asked); /* the cache's keys share parts of the old one */
    json_decref(p->asked);
    p->asked = asked;
    const fc_status status = fc_apply_params(changes, asked, err);
    return status ? status : choose(p, err);
}

/* The solver is told only what a simulation would tell it: nothing, for a move or a new count. */
static fc_status take_step(progress *p, const json_t *step, fc_error *err)
{
    json_t *changes = json_object_get(step, "set");
    fc_status status = fc_solver_check(p->driver.solver, err);
    p->scene.steps++;
    p->accuracy = (double)NAN;
    if (!status && changes)
        status = change_params(p, changes, err);
    if (!status && (changes || json_object_get(step, "resize")))
        status = configure(p, p->chosen, err);
    if (!status)
        status = load(p, err);
    if (!status)
        status = judge_whole_and_parts(p, err);
    return status ? fc_fail_in(err, status, "step %zu", p->scene.steps) : FC_OK;
}

static fc_status record_setup(progress *p, fc_error *err)
{
    const fc_method *method = p->job->method;
    fc_params given, complete;
    fc_status status = fc_params_from_json(method, p->chosen, &given, err);
    if (!status)
        status = fc_params_complete(method, &given, &complete, err);
    if (!status)
        json_object_set_new(p->result, "method", fc_params_to_json(method, &complete, p->chosen));
    fc_params_release(&given);
    for (const char *const *key =
             (const char *const[]){"layout", "outputs", "threads", "figures", NULL};
         *key; key++)
        json_object_set(p->result, *key, json_object_get(p->job->point, *key));
    json_object_set_new(p->result, "n", json_integer((json_int_t)p->driver.in.count));
    return status;
}

static fc_status begin(progress *p, fc_error *err)
{
    const fc_system *system = NULL;
    fc_status status = fc_scene_system(p->cache, &p->scene, &system, err);
    if (!status)
        status = choose(p, err);
    const double start = fc_clock();
    if (!status)
        status = configure(p, p->chosen, err);
    p->setup_s = fc_clock() - start;
    if (!status)
        status = load(p, err);
    return status ? status : record_setup(p, err);
}

fc_status fc_job_check_memory(const fc_job *job, fc_error *err)
{
    const double count = json_number_value(fc_get_path(job->point, "system.n"));
    return fc_check_host_memory(BYTES_PER_PARTICLE * count, "system.n", err);
}

static progress start_job(const fc_job *job, fc_cache *cache)
{
    return (progress){
        .job = job,
        .cache = cache,
        .driver = fc_job_driver(job),
        .scene = {.point = job->point, .rounded = job->precision == FC_SINGLE},
        .asked = json_deep_copy(json_object_get(job->point, "method")),
        .may_refuse = json_is_true(json_object_get(job->point, "may_refuse")),
        .result = new_result(job),
    };
}

static void end_job(progress *p)
{
    fc_driver_close(&p->driver);
    json_decref(p->asked);
    json_decref(p->chosen);
    json_decref(p->result);
}

/* The system is built first, so that a bad file does not pass as a refusal. */
static fc_status accept_refusal(progress *p, fc_error *err)
{
    const fc_error refusal = *err;
    const fc_system *system = NULL;
    const fc_status status = fc_scene_system(p->cache, &p->scene, &system, err);
    const fc_trial trial = {.checks = json_object_get(p->result, "checks")};
    fc_trial_check(&trial, "output", "a refusal without a message", !*refusal.message, 0,
                   refusal.message);
    if (!status)
        json_object_set_new(p->result, "n", json_integer((json_int_t)system->count));
    return status;
}

fc_status fc_job_run(const fc_job *job, fc_cache *cache, json_t **result, fc_error *err)
{
    if (fc_job_check_memory(job, err))
        return FC_ERR_MEMORY;
    const int usual_threads = omp_get_max_threads();
    if (json_object_get(job->point, "threads"))
        omp_set_num_threads((int)fc_get_number(job->point, "threads"));
    progress p = start_job(job, cache);
    const json_t *steps = json_object_get(job->point, "steps");
    fc_status status = begin(&p, err);
    if (!status)
        status = judge_whole_and_parts(&p, err);
    for (size_t s = 0; s < json_array_size(steps) && !status; s++)
        status = take_step(&p, json_array_get(steps, s), err);
    if (p.may_refuse && (status == FC_ERR_INPUT || status == FC_ERR_MEMORY))
        status = accept_refusal(&p, err);
    conclude(p.result);
    *result = status ? NULL : json_incref(p.result);
    end_job(&p);
    omp_set_num_threads(usual_threads);
    return status;
}

/* A method reads its parameters when it chooses the rest or, if it never does, when it is created.
 */
static fc_status read_params(progress *p, json_t *changes, fc_error *err)
{
    const fc_status status = change_params(p, changes, err);
    return status || p->job->method->choose ? status : configure(p, p->chosen, err);
}

fc_status fc_job_rehearse(const fc_job *job, fc_cache *cache, fc_error *err)
{
    if (fc_job_check_memory(job, err))
        return FC_ERR_MEMORY;
    progress p = start_job(job, cache);
    const json_t *steps = json_object_get(job->point, "steps");
    const fc_system *system = NULL;
    fc_status status =
        p.may_refuse ? fc_scene_system(cache, &p.scene, &system, err) : read_params(&p, NULL, err);
    for (size_t s = 0; s < json_array_size(steps) && !status; s++) {
        json_t *changes = json_object_get(json_array_get(steps, s), "set");
        if (changes && (status = read_params(&p, changes, err)))
            fc_error_prefix(err, "step %zu", s + 1);
    }
    end_job(&p);
    return status;
}
