#include "runner/job.h"

#include <math.h>

#include "bench/clock.h"
#include "bench/timer.h"
#include "core/names.h"
#include "core/params.h"
#include "core/status.h"
#include "runner/fields.h"
#include "runner/methods.h"
#include "runner/trial.h"

/* For each measurement that fc_time makes. */
static const double RUN_BUDGET_S = 0.002, BENCH_BUDGET_S = 0.1;

const char *const fc_precision_names[] = {"double", "single", NULL};

/* A job under way. */
typedef struct progress {
    const fc_job *job;
    fc_cache *cache;
    fc_driver driver;
    fc_scene scene;
    json_t *asked;   /* the case's method, with the `set` steps so far */
    json_t *chosen;  /* the same, completed */
    double accuracy; /* as in fc_method_rules */
    double setup_s;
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

static fc_status choose(progress *p, fc_error *err)
{
    fc_question question = {.scene = p->scene, .method = p->asked};
    question.scene.rounded = false;
    p->accuracy = fc_get_number(p->asked, "accuracy");
    json_decref(p->chosen);
    return fc_oracle_choose(p->cache, &question, &p->chosen, err);
}

static fc_status configure(progress *p, const json_t *method, fc_error *err)
{
    const fc_system *system = NULL;
    fc_params params = {0};
    fc_params_from_json(p->job->method, method, &params);
    const fc_status status = fc_scene_system(p->cache, &p->scene, &system, err);
    return status ? status : fc_driver_configure(&p->driver, &params, system, err);
}

static fc_status load(progress *p, fc_error *err)
{
    const fc_system *system = NULL;
    const fc_status status = fc_scene_system(p->cache, &p->scene, &system, err);
    return status ? status : fc_driver_load(&p->driver, system, NULL, 0, err);
}

static unsigned timed_outputs(const json_t *point)
{
    static const char *const names[] = {"forces", "energies", "energy", "virial", NULL};
    static const unsigned bits[] = {FC_OUT_FORCES, FC_OUT_ENERGIES, FC_OUT_ENERGY, FC_OUT_VIRIAL};
    const json_t *asked = json_object_get(point, "outputs");
    unsigned outputs = FC_OUT_FORCES;
    for (size_t i = 0; i < json_array_size(asked); i++) {
        const int found = fc_names_find(names, json_string_value(json_array_get(asked, i)));
        outputs |= found < 0 ? 0 : bits[found];
    }
    return outputs;
}

static json_t *describe_time(const progress *p, const fc_timing *timing)
{
    const fc_spread *seconds = &timing->seconds;
    const char *const *stage_names = p->job->method->stages;
    json_t *stages = json_object();
    for (int s = 0; s < fc_names_count(stage_names) && s < FC_MAX_STAGES; s++)
        fc_set_number(stages, stage_names[s], timing->stage_s[s]);
    json_t *time = json_pack(
        "{s:f, s:f, s:f, s:i, s:s, s:o, s:f, s:f, s:f}", "median_s", seconds->median, "spread_s",
        seconds->upper_quartile - seconds->lower_quartile, "min_s", seconds->min, "repeats",
        seconds->repeats, "launch", timing->launch, "stages", stages, "setup_s", p->setup_s,
        "upload_s", p->driver.upload_s, "download_s", p->driver.download_s);
    if (p->job->method->memory == FC_DEVICE) {
        fc_set_number(time, "plain_s", timing->plain_s);
        fc_set_number(time, "graph_s", timing->graph_s);
    }
    return time;
}

static fc_status measure_time(progress *p, const fc_trial *trial, fc_error *err)
{
    fc_timing timing;
    fc_values timed;
    const fc_status status =
        fc_time(&p->driver, timed_outputs(p->job->point),
                p->job->bench ? BENCH_BUDGET_S : RUN_BUDGET_S, &timing, &timed, err);
    if (!status) {
        fc_judge_timed(trial, &timed);
        json_object_set_new(p->result, "time", describe_time(p, &timing));
        json_object_set_new(p->result, "device_bytes",
                            json_integer((json_int_t)fc_solver_device_bytes(p->driver.solver)));
    }
    fc_values_free(&timed);
    return status;
}

/* Evaluates and judges `method`, for which the solver is configured. */
static fc_status judge(progress *p, const json_t *method, const char *part, fc_error *err)
{
    fc_trial trial = {
        .cache = p->cache,
        .driver = &p->driver,
        .question = {.scene = p->scene, .method = method},
        .part = part,
        .checks = json_object_get(p->result, "checks"),
    };
    /* The result's own figures are those of what the case asks for, before any step. */
    json_t *headline = !part && p->scene.steps == 0 ? p->result : NULL;
    const fc_method_rules rules = {.theory = !p->job->bench, .accuracy = p->accuracy};
    fc_status status = fc_trial_evaluate(&trial, err);
    if (!status)
        status = fc_judge_implementation(&trial, headline, err);
    if (!status && headline)
        status = measure_time(p, &trial, err);
    if (!status)
        status = fc_judge_method(&trial, rules, headline, err);
    if (!status && headline)
        status = fc_judge_expected(&trial, err);
    fc_values_free(&trial.values);
    return status;
}

static fc_status judge_whole_and_parts(progress *p, fc_error *err)
{
    const char *const *parts = fc_family_of(p->job->method)->parts(p->chosen);
    fc_status status = judge(p, p->chosen, NULL, err);
    if (p->job->bench || !parts[0])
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

/* The solver is told only what a simulation would tell it: nothing, for a move or a new count. */
static fc_status take_step(progress *p, const json_t *step, fc_error *err)
{
    json_t *changes = json_object_get(step, "set");
    fc_status status = fc_solver_check(p->driver.solver, err);
    p->scene.steps++;
    p->accuracy = (double)NAN;
    if (!status && changes) {
        json_object_update(p->asked, changes);
        status = choose(p, err);
    }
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
    fc_params params = {0};
    fc_params_from_json(method, p->chosen, &params);
    const fc_status status = fc_params_complete(method, &params, &params, err);
    json_object_set_new(p->result, "method", fc_params_to_json(method, &params));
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

fc_status fc_job_run(const fc_job *job, fc_cache *cache, json_t **result, fc_error *err)
{
    progress p = {
        .job = job,
        .cache = cache,
        .driver = {.method = job->method, .precision = job->precision, .device = job->device},
        .scene = {.point = job->point, .rounded = job->precision == FC_SINGLE},
        .asked = json_deep_copy(json_object_get(job->point, "method")),
        .result = new_result(job),
    };
    const json_t *steps = json_object_get(job->point, "steps");
    fc_status status = begin(&p, err);
    if (!status)
        status = judge_whole_and_parts(&p, err);
    for (size_t s = 0; s < json_array_size(steps) && !status; s++)
        status = take_step(&p, json_array_get(steps, s), err);
    conclude(p.result);

    *result = status ? NULL : json_incref(p.result);
    fc_driver_close(&p.driver);
    json_decref(p.asked);
    json_decref(p.chosen);
    json_decref(p.result);
    return status;
}
