#include "runner/exec/plan.h"

#include "core/names.h"
#include "runner/case/load.h"
#include "runner/exec/requests.h"

/* Double, single and mixed on the CPU, the GPU and a plugin. */
enum { MOST_JOBS_PER_POINT = 9 };

static bool is_offered(const fc_job *job)
{
    return job->method->precisions & (1U << job->precision);
}

/* A method that a plugin lacks has one job, to show as skipped. */
static bool is_lacking(const fc_job *job)
{
    return !job->method->precisions && job->precision == FC_DOUBLE;
}

/* What a case puts beside a plugin's method runs on our back ends. */
static bool is_on_backend(const fc_plan *plan, const fc_job *job)
{
    const bool of_plugin = plan->backend && fc_names_find(fc_backend_names, plan->backend) < 0;
    if (of_plugin && job->point->is_baseline && !fc_is_own(job->point->method))
        return !fc_is_plugin(job->method);
    return !plan->backend || strcmp(plan->backend, job->method->backend) == 0;
}

/* A precision that was asked for by name has its job even where it is not offered. */
static bool is_asked_for(const fc_plan *plan, const fc_job *job)
{
    return strcmp(fc_twin_of(job->point->method)->name, job->method->name) == 0 &&
           is_on_backend(plan, job) &&
           (plan->precision == FC_ANY_PRECISION ? is_offered(job) || is_lacking(job)
                                                : plan->precision == (int)job->precision);
}

/* Lists the jobs. With `flags_win`, the flags override the back ends and precisions that the cases
 * name. Returns whether any job is offered. */
static bool list_jobs(fc_plan *plan, const fc_registry *registry, bool flags_win)
{
    bool any = false;
    plan->count = 0;
    for (size_t p = 0; p < plan->suite.count; p++)
        for (const fc_method *const *method = registry->methods; *method; method++)
            for (int precision = 0; fc_precision_names[precision]; precision++) {
                const fc_job job = {&plan->suite.points[p], *method, (fc_precision)precision,
                                    .bench = plan->bench};
                if (is_asked_for(plan, &job) &&
                    (flags_win || fc_case_allows(job.point, job.method, job.precision))) {
                    plan->jobs[plan->count++] = job;
                    any |= is_offered(&job);
                }
            }
    return any;
}

fc_status fc_plan_admits(const fc_plan *plan, const fc_job *job, fc_error *err)
{
    if (job->point->invalid)
        return fc_fail(err, FC_ERR_INPUT, "%s", job->point->invalid);
    if (job->point->skip)
        return fc_fail(err, FC_ERR_UNSUPPORTED, "%s", job->point->skip);
    if (!job->method->precisions)
        return fc_fail(err, FC_ERR_UNSUPPORTED, "%s has no %s", job->method->backend,
                       job->method->name);
    if (!is_offered(job))
        return fc_fail(err, FC_ERR_UNSUPPORTED, "%s on the %s has no %s precision",
                       job->method->name, job->method->backend, fc_precision_names[job->precision]);
    if (job->method->memory == FC_DEVICE && plan->machine.no_gpu)
        return fc_fail(err, FC_ERR_UNSUPPORTED, "%s", plan->machine.no_gpu);
    return fc_job_admits(job, err);
}

bool fc_overrides_are_to_blame(fc_worker *worker, const fc_job *job, fc_request_maker *request)
{
    fc_case as_written;
    if (!fc_case_without_overrides(job->point, &as_written))
        return false;
    fc_job plain = *job;
    plain.point = &as_written;
    if (fc_is_plugin(plain.method))
        plain = fc_twin_job(&plain);
    json_auto_t *answer = NULL;
    return fc_worker_ask(worker, request(&plain), &answer, NULL) != FC_ERR_INPUT;
}

static bool has_nested_params(const fc_method *method)
{
    bool nested = false;
    for (const fc_param_spec *const *spec = method->params; *spec; spec++)
        nested |= (*spec)->type == FC_PARAM_NESTED;
    return nested;
}

/* The loader has checked all but nested parameters, which only their method understands. */
static fc_status rehearse(fc_worker *worker, const fc_plan *plan, fc_error *err)
{
    const fc_case *last = NULL;
    for (const fc_job *job = plan->jobs; job < plan->jobs + plan->count; job++) {
        const fc_job twin = fc_twin_job(job);
        if (!has_nested_params(twin.method) || job->point == last ||
            fc_plan_admits(plan, job, NULL) != FC_OK)
            continue;
        last = job->point;
        json_t *nothing = NULL;
        /* Any other failure is the job's to report. */
        if (fc_worker_ask(worker, fc_request_rehearse(&twin), &nothing, err) != FC_ERR_INPUT)
            continue;
        if (!fc_overrides_are_to_blame(worker, &twin, fc_request_rehearse))
            return fc_fail_in(err, FC_ERR_INPUT, "%s", fc_case_origin(job->point));
        fc_case_mark_invalid(&plan->suite.points[job->point - plan->suite.points], err->message);
    }
    return fc_check_override_values(&plan->suite, err);
}

fc_status fc_plan_make(fc_plan *plan, const fc_registry *registry, fc_worker *worker, fc_error *err)
{
    plan->jobs = calloc(plan->suite.count + 1, MOST_JOBS_PER_POINT * sizeof(fc_job));
    if (!plan->jobs)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the list of jobs");
    if (!list_jobs(plan, registry, false) && !list_jobs(plan, registry, true) && plan->backend)
        return fc_fail(err, FC_ERR_INPUT, "none of these cases runs on the %s in %s precision",
                       plan->backend,
                       plan->precision < 0 ? "any" : fc_precision_names[plan->precision]);
    fc_gpu_need need = plan->requires_gpu ? FC_GPU_REQUIRED : FC_NO_GPU;
    for (size_t j = 0; j < plan->count && need == FC_NO_GPU; j++)
        need = plan->jobs[j].method->memory == FC_DEVICE ? FC_GPU_IF_ANY : FC_NO_GPU;
    const fc_status status = fc_describe_machine(worker, worker->device, need, &plan->machine, err);
    return status ? status : rehearse(worker, plan, err);
}

void fc_plan_free(fc_plan *plan)
{
    fc_suite_free(&plan->suite);
    json_decref(plan->machine.facts);
    free(plan->jobs);
}
