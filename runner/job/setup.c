#include "runner/job/setup.h"

#include "runner/case/schema.h"
#include "runner/job/suit.h"
#include "runner/job/timing.h"

/* A benchmark leaves out the widest arrays, unless it times them or the case expects answers. */
fc_driver fc_job_driver(const fc_job *job)
{
    const unsigned spare =
        job->bench && !job->point->expect.reason ? FC_OUT_TORQUES | FC_OUT_VIRIALS : 0;
    return (fc_driver){.method = job->method,
                       .precision = job->precision,
                       .device = job->device,
                       .layout = job->point->has_hoomd_layout ? FC_HOOMD : FC_PACKED,
                       .unwanted = spare & ~fc_job_timed_outputs(job),
                       .guarded = !job->bench || fc_is_plugin(job->method)};
}

fc_job_setup fc_job_setup_open(const fc_job *job, fc_cache *cache)
{
    const fc_driver driver = fc_job_driver(job);
    return (fc_job_setup){
        job,
        cache,
        driver,
        {.point = job->point, .rounded = job->precision == FC_SINGLE, .unwanted = driver.unwanted},
        .asked = fc_settings_copy(job->point->method),
        .suited_to = job->method};
}

void fc_job_setup_close(fc_job_setup *setup)
{
    fc_driver_close(&setup->driver);
    fc_settings_free(&setup->asked);
    json_decref(setup->adapted);
    fc_settings_free(&setup->question.method);
}

/* A cell that is open along c is padded without being asked, and that changes the sum. */
static fc_status check_padding(const fc_method *backend, fc_settings chosen, fc_error *err)
{
    fc_auto_settings implied = fc_settings_new(chosen.algorithm);
    fc_settings_take(implied, chosen, FC_SPECS(chosen.algorithm->family->padding));
    return fc_plugin_reads(backend, implied, err);
}

fc_status fc_job_choose(const fc_job *job, fc_cache *cache, const fc_question *question,
                        fc_settings *chosen, fc_error *err)
{
    const fc_param_spec *for_gpu = question->method.algorithm->family->for_gpu;
    if (!for_gpu || job->method->memory != FC_DEVICE || fc_has_setting(question->method, for_gpu))
        return fc_oracle_choose(cache, question, chosen, err);
    fc_auto_settings open = fc_settings_copy(question->method);
    fc_set(open, for_gpu, true);
    fc_question on_gpu = *question;
    on_gpu.method = open;
    const fc_status status = fc_oracle_choose(cache, &on_gpu, chosen, err);
    fc_unset(*chosen, for_gpu); /* the back end need not know this key */
    return status;
}

fc_status fc_job_choose_within(const fc_job *job, const fc_method *method, fc_cache *cache,
                               const fc_question *question, const fc_box *box, fc_settings *chosen,
                               fc_error *err)
{
    fc_status status = FC_OK;
    do {
        fc_settings_free(chosen);
        status = fc_job_choose(job, cache, question, chosen, err);
    } while (!status && fc_narrow_choice(method, box, *chosen, question->method));
    return status;
}

/* The choice is made for the unrounded particles, so that every precision gets the same one. */
static fc_status complete(fc_job_setup *setup, const fc_system *system, fc_settings *chosen,
                          fc_error *err)
{
    const fc_job *job = setup->job;
    fc_auto_settings open = fc_settings_copy(*chosen);
    const fc_question question = {
        .point = job->point, .steps = setup->question.steps, .method = open};
    fc_status status = fc_admits(system, open, err);
    if (!status && fc_is_plugin(setup->suited_to) && !fc_is_own(open))
        status = fc_oracle_choose_by(setup->cache, &question, setup->suited_to, err);
    if (status)
        return status;
    fc_auto_settings before = fc_settings_copy(open);
    status = fc_job_choose_within(job, setup->suited_to, setup->cache, &question, &system->box,
                                  chosen, err);
    if (status == FC_ERR_INPUT && (setup->adapted || !json_equal(before.values, open.values)))
        return fc_fail_in(err, FC_ERR_UNSUPPORTED, "within what %s's %s takes",
                          setup->suited_to->backend, setup->suited_to->name);
    if (!status)
        status = fc_job_check_memory(job, true, system, *chosen, err);
    return status ? status : check_padding(job->method, *chosen, err);
}

static fc_status suit(fc_job_setup *setup, const json_t *changes, const fc_system *system,
                      fc_settings settings, fc_error *err)
{
    const fc_method *method = setup->suited_to;
    fc_status status = fc_accepts_particles(method, system, err);
    if (!status)
        status = fc_accepts_cell(method, &system->box, err);
    if (!status)
        status = fc_suit_case(setup->job->point, method, changes, &system->box, settings, err);
    json_decref(setup->adapted);
    setup->adapted = fc_settings_changes(setup->asked, settings);
    return status;
}

fc_status fc_job_setup_choose(fc_job_setup *setup, json_t *changes, fc_error *err)
{
    const fc_case *point = setup->job->point;
    const fc_system *system = NULL;
    fc_status status = fc_apply_params(changes, setup->asked.values, err);
    if (!status)
        status = fc_question_system(setup->cache,
                                    &(fc_question){.point = point, .steps = setup->question.steps},
                                    &system, err);
    if (status)
        return status;
    fc_settings chosen = fc_settings_copy(setup->asked);
    status = suit(setup, changes, system, chosen, err);
    if (!status && !point->may_refuse) /* or the twin would refuse before the back end is asked */
        status = complete(setup, system, &chosen, err);
    /* A method of one's own may have a default accuracy. */
    setup->accuracy = fc_setting(fc_is_own(chosen) ? chosen : setup->asked, &fc_any_accuracy);
    fc_settings_free(status ? &chosen : &setup->question.method);
    if (!status)
        setup->question.method = chosen;
    return status;
}

fc_status fc_job_setup_configure(fc_job_setup *setup, fc_settings method, fc_error *err)
{
    fc_question question = setup->question;
    question.method = method;
    return fc_oracle_configure(setup->cache, &question, &setup->driver, err);
}

fc_status fc_job_setup_load(fc_job_setup *setup, fc_error *err)
{
    const fc_system *system = NULL;
    const fc_status status = fc_question_system(setup->cache, &setup->question, &system, err);
    return status ? status : fc_driver_load(&setup->driver, system, NULL, 0, err);
}

/* A method reads its parameters when it chooses the open ones, or else when it is created. */
static fc_status read_params(fc_job_setup *setup, json_t *changes, fc_error *err)
{
    const fc_status status = fc_job_setup_choose(setup, changes, err);
    return status || setup->job->method->choose
               ? status
               : fc_job_setup_configure(setup, setup->question.method, err);
}

fc_status fc_job_rehearse(const fc_job *job, fc_cache *cache, fc_error *err)
{
    if (fc_is_own(job->point->method)) /* what it refuses is for its job to report */
        return FC_OK;
    if (fc_job_foresee_memory(job, true, err))
        return FC_ERR_MEMORY;
    fc_job_setup setup = fc_job_setup_open(job, cache);
    const fc_system *system = NULL;
    fc_status status = job->point->may_refuse
                           ? fc_question_system(cache, &setup.question, &system, err)
                           : read_params(&setup, NULL, err);
    for (size_t s = 0; s < job->point->step_count && !status; s++) {
        json_t *changes = fc_case_step(job->point, s).changes;
        if (changes && (status = read_params(&setup, changes, err)))
            fc_error_prefix(err, "step %zu", s + 1);
    }
    fc_job_setup_close(&setup);
    return status;
}
