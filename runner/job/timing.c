#include "runner/job/timing.h"

#include "core/names.h"
#include "runner/methods/params.h"

static const fc_effort RUN_EFFORT = {.seconds = 0.002},
                       BENCH_EFFORT = {.seconds = 0.1, .repeats = 5, .cold = true};

unsigned fc_job_timed_outputs(const fc_job *job)
{
    return (FC_OUT_FORCES | FC_OUT_POTENTIAL | job->point->outputs) & job->method->outputs;
}

fc_times fc_times_of(const fc_method *method, const fc_timing *timing)
{
    const fc_spread *seconds = &timing->seconds;
    const fc_times times = {.median_s = seconds->median,
                            .spread_s = seconds->upper_quartile - seconds->lower_quartile,
                            .min_s = seconds->min,
                            .plain_s = timing->plain_s,
                            .graph_s = timing->graph_s,
                            .cold_s = timing->cold_s,
                            .repeats = seconds->repeats,
                            .launch = timing->launch,
                            .stages = json_object()};
    for (int s = 0; s < fc_names_count(method->stages) && s < FC_MAX_STAGES; s++)
        fc_set_number(times.stages, method->stages[s], timing->stage_s[s]);
    return times;
}

static void add_overheads(const fc_driver *driver, double setup_s, double bytes, fc_times *time)
{
    json_t *keys = time->overheads = json_object();
    fc_set_number(keys, "setup_s", setup_s);
    fc_set_number(keys, "upload_s", driver->inputs.copy_s);
    fc_set_number(keys, "download_s", driver->outputs.copy_s);
    fc_set_count(keys, "bytes", (size_t)bytes);
    fc_set_number(keys, "bytes_per_s", bytes / time->median_s);
    fc_set_number(keys, "particles_per_s", (double)driver->in.count / time->median_s);
}

/* The transforms take their own time, and memory traffic and arithmetic overlap. */
static fc_status add_ceiling(const fc_driver *driver, const fc_work *work, fc_result *result,
                             fc_error *err)
{
    fc_ceilings limits;
    const fc_status status = fc_measure_ceilings(driver, work, &limits, err);
    if (status)
        return fc_fail_in(err, status, "measuring the machine's limits");
    const double least_s =
        limits.fft_s + fmax(work->bytes / limits.copy_bytes_per_s, work->fmas / limits.fma_per_s);
    json_t *ceiling = fc_new_member(fc_result_details(result), "ceiling");
    fc_set_number(ceiling, "share", least_s / result->time.median_s);
    fc_set_number(ceiling, "least_s", least_s);
    fc_set_number(ceiling, "fft_s", limits.fft_s);
    fc_set_number(ceiling, "fmas", work->fmas);
    fc_set_number(ceiling, "fma_per_s", limits.fma_per_s);
    fc_set_number(ceiling, "copy_bytes_per_s", limits.copy_bytes_per_s);
    return FC_OK;
}

static fc_status time_at_rest(const fc_trial *trial, unsigned outputs, fc_effort effort,
                              fc_timing *timing, fc_error *err)
{
    fc_auto_values timed = {0};
    const fc_status status = fc_time(trial->driver, outputs, effort, timing, &timed, err);
    if (!status)
        fc_judge_timed(trial, &timed);
    return status;
}

static int list_lifetime(fc_settings method, fc_motion motion)
{
    return fc_list_lifetime(motion, fc_setting(method, method.algorithm->family->cutoff),
                            fc_skin_of(method), FC_LONGEST_LIFETIME);
}

/* The cutoff must still suit a cell that has shrunk through the longest round there can be. */
static fc_status check_shrunken_cell(const fc_trial *trial, fc_motion motion, fc_error *err)
{
    const fc_settings method = trial->question.method;
    const double calls = fmax(2 * FC_LEAST_ROUND_CALLS, list_lifetime(method, motion));
    fc_box box = trial->system->box;
    for (int i = 0; i < 9; i++)
        box.cell[i / 3][i % 3] *= pow(1 + fmin(motion.strain, 0), calls);
    return fc_within_capabilities(trial->driver->method, method, &box, err);
}

static fc_status time_in_motion(const fc_trial *trial, unsigned outputs, fc_motion motion,
                                fc_timing *timing, fc_error *err)
{
    fc_auto_params params = {0};
    fc_auto_values timed = {0};
    fc_auto_system moved = {0};
    fc_mover mover = {motion, trial->driver, &params, .start = trial->system};
    fc_status status = fc_params_for(trial->driver->method, trial->question.method, &params, err);
    if (!status)
        status = check_shrunken_cell(trial, motion, err);
    if (!status)
        status = fc_mover_open(&mover, err);
    if (!status)
        status = fc_time_in_motion(&mover, list_lifetime(trial->question.method, motion), outputs,
                                   BENCH_EFFORT, timing, &timed, &moved, err);
    if (!status)
        status = fc_judge_timed_in_motion(trial, &moved, &timed, err);
    fc_mover_close(&mover);
    return status ? fc_fail_in(err, status, "in motion, with drift %g and strain %g", motion.drift,
                               motion.strain)
                  : FC_OK;
}

fc_status fc_job_time(const fc_job *job, const fc_trial *trial, double setup_s, fc_result *result,
                      fc_error *err)
{
    fc_driver *driver = trial->driver;
    const unsigned outputs = fc_job_timed_outputs(job);
    fc_work work = fc_least_work(trial->question.method, trial->system);
    work.bytes = (double)fc_driver_traffic(
        driver, fc_inputs_read(trial->question.method, job->method), outputs);
    fc_timing timing;
    const bool in_motion = job->bench && fc_is_moving(job->point->motion);
    const fc_status status =
        in_motion
            ? time_in_motion(trial, outputs, job->point->motion, &timing, err)
            : time_at_rest(trial, outputs, job->bench ? BENCH_EFFORT : RUN_EFFORT, &timing, err);
    if (!status) {
        result->time = fc_times_of(job->method, &timing);
        add_overheads(driver, setup_s, work.bytes, &result->time);
        fc_set_count(fc_result_details(result), "device_bytes",
                     fc_solver_device_bytes(driver->solver));
        if (in_motion) {
            json_object_set(fc_result_details(result), "motion",
                            json_object_get(job->point->json, "motion"));
            fc_set_count(result->time.overheads, "round_calls", (size_t)timing.round_calls);
        }
    }
    /* The least work of a method of one's own is unknown. */
    return !status && job->bench && !fc_is_own(trial->question.method)
               ? add_ceiling(driver, &work, result, err)
               : status;
}
