/* The order in which a job is judged: what its case asks for, the parts of that, each step, and
 * last the variations. */
#include "runner/job/job.h"

#include <omp.h>

#include "driver/clock.h"
#include "runner/job/setup.h"
#include "runner/job/timing.h"
#include "runner/judge/properties/properties.h"
#include "runner/judge/tied_pairs.h"
#include "runner/methods/params.h"

/* A job under way. */
typedef struct progress {
    const fc_job *job;
    fc_job_setup setup;
    double setup_s;
    bool is_adapted; /* some settings were changed to suit the back end */
    bool is_behind;  /* a step was refused, so the solver may lack its cell or parameters */
    fc_trial first;  /* of what the case asks for, before any step */
    fc_settings first_method;
    fc_result *result;
} progress;

fc_result fc_job_unfinished(const fc_job *job, fc_verdict status, const char *message)
{
    return (fc_result){
        .case_name = job->point->name,
        .about = job->point->about,
        .backend = job->method->backend,
        .precision = fc_precision_names[job->precision],
        .point = json_incref(job->point->swept),
        .method = json_incref(job->point->method.values),
        .status = status,
        .details = job->method->precisions ? NULL : json_pack("{s:b}", "lacks_method", true),
        .message = message};
}

/* What a back end does not offer is one skipped check, and leaves the others standing. */
static fc_status allow_refusal(const progress *p, fc_status status, const char *part,
                               const char *what, const fc_error *err)
{
    if (status != FC_ERR_UNSUPPORTED)
        return status;
    const fc_trial trial = {
        .question = p->setup.question, .part = part, .checks = &p->result->checks};
    fc_trial_skip(&trial, FC_CHECK_OUTPUT, what, err->message);
    return FC_OK;
}

/* The checks that are made only once: on what the case asks for, before any step. */
static fc_status judge_headline(progress *p, const fc_trial *trial, fc_error *err)
{
    const fc_family *family = trial->question.method.algorithm->family;
    fc_status status = fc_judge_expected(trial, err);
    if (!status && family->judging->examine && !fc_is_own(trial->question.method))
        status = allow_refusal(p, family->judging->examine(trial, p->result, err), NULL,
                               family->name, err);
    if (!status)
        status = fc_judge_properties(trial, p->result, err);
    return status ? status : fc_judge_required(trial, p->result, err);
}

/* Evaluates and judges `method`, for which the solver is configured. End with fc_trial_free. */
static fc_status judge_trial(progress *p, fc_settings method, const char *part, fc_trial *trial,
                             fc_error *err)
{
    *trial = (fc_trial){
        .cache = p->setup.cache,
        .driver = &p->setup.driver,
        .question = p->setup.question,
        .part = part,
        .checks = &p->result->checks,
        .accuracy = p->setup.accuracy,
        .bench = p->job->bench,
        .without_twin = p->job->point->may_refuse,
    };
    trial->question.method = method;
    p->is_adapted |= p->setup.adapted != NULL;
    fc_result *headline = trial == &p->first ? p->result : NULL;
    fc_status status = fc_trial_evaluate(trial, err);
    if (!status)
        status = fc_judge_implementation(trial, headline, err);
    if (!status && headline && !trial->without_twin)
        status = allow_refusal(p, fc_job_time(p->job, trial, p->setup_s, headline, err), NULL,
                               "timing", err);
    if (!status)
        status = fc_trial_find_exact(trial, err);
    if (!status)
        status = fc_judge_method(trial, headline, err);
    if (!status && headline)
        status = judge_headline(p, trial, err);
    return status ? status : fc_mark_decisive_checks(trial, headline, err);
}

static fc_status judge(progress *p, fc_settings method, const char *part, fc_error *err)
{
    fc_trial trial;
    const fc_status status = judge_trial(p, method, part, &trial, err);
    fc_trial_free(&trial);
    return status;
}

static fc_status judge_part(progress *p, const fc_param_spec *part, int index, fc_error *err)
{
    fc_auto_settings method = fc_settings_copy(p->setup.question.method);
    fc_set(method, part, index);
    fc_status status = fc_job_setup_configure(&p->setup, method, err);
    if (!status)
        status = judge(p, method, part->choices[index], err);
    return allow_refusal(p, status, part->choices[index], "evaluation", err);
}

static fc_status judge_parts(progress *p, fc_error *err)
{
    const fc_job *job = p->job;
    const fc_settings whole = p->setup.question.method;
    const fc_param_spec *part = whole.algorithm->family->part;
    if (job->bench || job->point->may_refuse || !part || !fc_setting_is(whole, part, 0) ||
        fc_is_own(whole) || !fc_method_param(job->method, part->name))
        return FC_OK;
    fc_status status = FC_OK;
    for (int index = 1; part->choices[index] && !status; index++)
        status = judge_part(p, part, index, err);
    if (status || p->setup.question.steps == job->point->step_count)
        return status;
    /* The next step must meet a solver that has run, or it could not expose stale state. */
    status = fc_job_setup_configure(&p->setup, whole, err);
    if (!status)
        status = fc_driver_launch(&p->setup.driver, fc_driver_outputs(&p->setup.driver), err);
    p->is_behind = status != FC_OK;
    return allow_refusal(p, status, NULL, "the whole after its parts", err);
}

/* The solver is told only what a simulation would tell it: nothing, for a move or a new count. */
static fc_status take_step(progress *p, fc_error *err)
{
    fc_job_setup *setup = &p->setup;
    const fc_step step = fc_case_step(p->job->point, setup->question.steps++);
    fc_status status = fc_solver_check(setup->driver.solver, err);
    setup->accuracy = 0;
    if (!status && (step.changes || p->is_behind))
        status = fc_job_setup_choose(setup, step.changes, err);
    if (!status && (step.changes || p->is_behind || step.kind == FC_STEP_RESIZE))
        status = fc_job_setup_configure(setup, setup->question.method, err);
    if (!status)
        status = fc_job_setup_load(setup, err);
    if (!status)
        status = judge(p, setup->question.method, NULL, err);
    p->is_behind = status != FC_OK;
    status = status ? allow_refusal(p, status, NULL, "evaluation", err) : judge_parts(p, err);
    return status ? fc_fail_in(err, status, "step %zu", setup->question.steps) : FC_OK;
}

/* The result names every parameter that ran, defaults included, and how the case has it timed. */
static fc_status record_setup(progress *p, fc_error *err)
{
    static const char *const COPIED[] = {"layout", "outputs", "threads", "figures", NULL};
    const fc_method *method = p->job->method;
    fc_auto_params given = {0};
    fc_params complete;
    fc_status status = fc_params_for(method, p->setup.question.method, &given, err);
    if (!status && !(status = fc_params_complete(method, &given, &complete, err))) {
        json_decref(p->result->method);
        p->result->method = fc_params_to_json(method, &complete, p->setup.question.method);
    }
    json_object_set(fc_result_details(p->result), "adapted", p->setup.adapted);
    for (const char *const *key = COPIED; *key; key++)
        json_object_set(fc_result_details(p->result), *key,
                        json_object_get(p->job->point->json, *key));
    return status;
}

/* The system is built first, so that its time is not counted as setup. */
static fc_status begin(progress *p, fc_error *err)
{
    fc_job_setup *setup = &p->setup;
    const fc_system *system = NULL;
    fc_status status = fc_question_system(setup->cache, &setup->question, &system, err);
    if (status)
        return status;
    p->result->has_count = true;
    p->result->count = system->count;
    status = fc_job_setup_choose(setup, NULL, err);
    const double start = fc_clock();
    if (!status)
        status = fc_job_setup_configure(setup, setup->question.method, err);
    p->setup_s = fc_clock() - start;
    if (!status)
        status = fc_job_setup_load(setup, err);
    return status ? status : record_setup(p, err);
}

static fc_status judge_all_steps(progress *p, fc_error *err)
{
    fc_status status = begin(p, err);
    p->first_method = fc_settings_copy(p->setup.question.method);
    if (!status)
        status = judge_trial(p, p->first_method, NULL, &p->first, err);
    if (!status)
        status = judge_parts(p, err);
    while (!status && p->setup.question.steps < p->job->point->step_count)
        status = take_step(p, err);
    return status;
}

static void end(progress *p)
{
    fc_trial_free(&p->first);
    fc_settings_free(&p->first_method);
    fc_job_setup_close(&p->setup);
}

/* A case's limits and expected answers were set for its own parameters. One that the twin misses
 * too with the adapted ones says nothing about the back end. */
static void excuse_what_the_twin_fails(const progress *p)
{
    const fc_job twin = fc_twin_job(p->job);
    fc_auto_result twins = fc_job_unfinished(&twin, FC_ERROR, NULL);
    progress alike = {&twin, fc_job_setup_open(&twin, p->setup.cache), .result = &twins};
    alike.setup.suited_to = p->job->method;
    fc_error ignored;
    judge_all_steps(&alike, &ignored);
    end(&alike);
    FC_EACH (check, p->result->checks) {
        const fc_check *same = fc_checks_find(&twins.checks, check->name);
        if (check->verdict == FC_FAIL && check->kind == FC_CHECK_METHOD && same &&
            same->verdict == FC_FAIL) {
            check->verdict = FC_SKIP;
            check->reason = "with the parameters adapted to the back end, the twin misses it too";
        }
    }
}

/* A system that cannot be built, such as a bad file, does not pass as a refusal. */
static fc_status accept_refusal(progress *p, fc_error *err)
{
    const bool has_message = *err->message;
    fc_checks_add(&p->result->checks, FC_CHECK_OUTPUT, "a refusal without a message", !has_message,
                  0, err->message)
        ->is_decisive = has_message;
    const fc_system *system = NULL;
    return fc_question_system(p->setup.cache, &p->setup.question, &system, err);
}

/* No twin can say that a case suits a method of one's own. If the system is sound, a failure is the
 * method's, and so that of its job and not of the input. */
static fc_status blame_own_method(progress *p, fc_status status, const fc_error *err)
{
    const fc_system *system = NULL;
    if (status == FC_ERR_UNSUPPORTED || status == FC_ERR_DEVICE ||
        fc_question_system(p->setup.cache, &p->setup.question, &system, NULL) ||
        fc_admits(system, p->job->point->method, NULL))
        return status;
    p->result->status = FC_ERROR;
    p->result->message = fc_result_text(p->result, "%s", err->message);
    return FC_OK;
}

/* An error would discard the checks before it, and one that is a known failure would hide them. A
 * fault of the device stays an error, since the process must not go on. */
static fc_status keep_failed_checks(const progress *p, fc_status status, const fc_error *err)
{
    if ((status != FC_ERR_INPUT && status != FC_ERR_SYSTEM) || !fc_is_plugin(p->job->method) ||
        !fc_checks_failed(&p->result->checks))
        return status;
    fc_checks_add(&p->result->checks, FC_CHECK_OUTPUT, "the rest of the job", 1, 0, err->message);
    return FC_OK;
}

fc_status fc_job_run(const fc_job *job, fc_cache *cache, fc_result *result, fc_error *err)
{
    const fc_case *point = job->point;
    *result = fc_job_unfinished(job, FC_ERROR, NULL);
    if (fc_job_foresee_memory(job, true, err))
        return FC_ERR_MEMORY;
    const int usual_threads = omp_get_max_threads();
    omp_set_num_threads(point->threads ? point->threads : usual_threads);
    progress p = {job, fc_job_setup_open(job, cache), .result = result};
    fc_status status = judge_all_steps(&p, err);
    if (p.is_adapted && fc_checks_failed(&result->checks))
        excuse_what_the_twin_fails(&p);
    status = keep_failed_checks(&p, status, err);
    /* Every variation of a job that has failed would only fail again. */
    if (!status && !job->bench && !point->may_refuse && !fc_checks_failed(&result->checks))
        status = keep_failed_checks(&p, fc_judge_variations(&p.first, err), err);
    if (point->may_refuse && (status == FC_ERR_INPUT || status == FC_ERR_MEMORY))
        status = accept_refusal(&p, err);
    if (!status && p.first.system && fc_checks_failed(&result->checks))
        status = fc_blame_tied_pair(&p.first, err);
    if (!status)
        fc_result_conclude(result);
    else if (fc_is_own(point->method))
        status = blame_own_method(&p, status, err);
    end(&p);
    omp_set_num_threads(usual_threads);
    return status;
}
