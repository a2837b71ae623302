#include "runner/tune/trials.h"

#include "reference/search.h"
#include "runner/job/timing.h"
#include "runner/methods/own.h"
#include "runner/results/text.h"
#include "runner/verify/checks.h"

/* Neighbours in a real crystal move together, which leaves weaker forces than independent
 * displacements do: rock salt at 300 K had up to 1.2 times the relative error. */
static const double DISPLACED_MARGIN = 1.3;

static const double TIMING_S = 0.02;

/* Raises *worst_case to the accuracy at which `verify` would just pass each particle and type. */
static fc_status verify_too(const fc_tuner *tuner, const fc_reference *reference,
                            const double (*forces)[3], fc_force_error error, double *worst_case,
                            fc_error *err)
{
    const fc_audit audit = {
        .tolerance = tuner->accuracy, .forces = forces, .reference = *reference, .error = error};
    fc_auto_result result = {0};
    const fc_status status = fc_verify_judge(&audit, &result, err);
    for (size_t c = 0; c < result.checks.count; c++) {
        const fc_check *check = &result.checks.list[c];
        const double needed = tuner->accuracy * check->value / check->limit;
        if (check->verdict != FC_SKIP && needed > *worst_case)
            *worst_case = needed;
    }
    return status;
}

static fc_status open_frame(fc_tuner *tuner, int index, fc_settings method,
                            const double (*forces)[3], fc_error *err)
{
    fc_frames *frames = &tuner->frames;
    /* Or a method of one's own might be held to itself, as an expansion is. */
    fc_auto_settings held_to = fc_is_own(method)
                                   ? fc_same_physics(method.algorithm->family->exact_sum, method)
                                   : fc_settings_copy(method);
    fc_status status =
        fc_frames_open(frames, index, tuner->point, held_to, forces, tuner->exact, err);
    if (!status && tuner->tunable->examine_frame)
        status = tuner->tunable->examine_frame(tuner, index, forces, err);
    const double scale = frames->reference[index].scale;
    frames->scale = index == 0 ? scale : fmin(frames->scale, scale);
    return status;
}

/* Measures the error on one frame, and keeps it in *worst if it is the worst so far. */
static fc_status judge_frame(fc_tuner *tuner, int index, fc_settings method,
                             const double (*forces)[3], fc_measured *worst, fc_error *err)
{
    const fc_reference *reference = &tuner->frames.reference[index];
    fc_status status = reference->system ? FC_OK : open_frame(tuner, index, method, forces, err);
    if (status)
        return status;
    const fc_force_error error = fc_reference_measure(reference, forces);
    double worst_case = fc_relative(error.interval[1], reference->scale);
    status = verify_too(tuner, reference, forces, error, &worst_case, err);
    worst_case *= index > 0 ? DISPLACED_MARGIN : 1;
    if (index == 0 || isnan(worst_case) || worst_case > worst->worst_case) {
        worst->error = error;
        worst->worst_case = worst_case;
        worst->frame = index;
    }
    return status;
}

/* Evaluates the settings on one frame, and times them unless `time` is NULL. */
static fc_status run_frame(const fc_tuner *tuner, int index, fc_settings method, fc_values *forces,
                           fc_times *time, fc_error *err)
{
    fc_auto_driver driver = {.method = tuner->method,
                             .precision = tuner->precision,
                             .device = tuner->exact.device,
                             .unwanted = ~(unsigned)FC_OUT_FORCES,
                             .guarded = fc_is_plugin(tuner->method)};
    const fc_system *system = tuner->frames.system[index];
    const fc_question question = {.point = tuner->point, .given = system, .method = method};
    fc_status status = fc_oracle_open(NULL, &question, &driver, err);
    if (status || (status = fc_driver_evaluate(&driver, FC_OUT_FORCES, forces, err)))
        return status;
    fc_sites_spread(system, (double (*)[3])forces->column[FC_FORCES], NULL);
    if (!time)
        return FC_OK;
    fc_auto_values timed = {0};
    fc_timing timing;
    status =
        fc_time(&driver, FC_OUT_FORCES, (fc_effort){.seconds = TIMING_S}, &timing, &timed, err);
    if (!status)
        *time = fc_times_of(tuner->method, &timing);
    return status;
}

/* Opening the first frame may add the others. It is the one that is timed. */
static fc_status judge_frames(fc_tuner *tuner, fc_settings method, fc_times *time,
                              fc_measured *measured, fc_values *worst, fc_error *err)
{
    fc_status status = FC_OK;
    fc_tell(tuner->point->observer, FC_NEWS_TASK, "trying %s", fc_label_of(method.values).text);
    for (int f = 0; f <= FC_DISPLACED_FRAMES && f < tuner->frames.count && !status; f++) {
        fc_auto_values forces = {0};
        status = run_frame(tuner, f, method, &forces, f == 0 ? time : NULL, err);
        if (!status)
            status = judge_frame(tuner, f, method, (const double (*)[3])forces.column[FC_FORCES],
                                 measured, err);
        if (measured->frame == f) {
            fc_values_free(worst);
            *worst = forces;
            forces = (fc_values){0};
        }
    }
    fc_tell(tuner->point->observer, FC_NEWS_TASK, "searching");
    return status;
}

fc_status fc_tuner_measure(fc_tuner *tuner, fc_settings method, fc_measured *measured,
                           fc_error *err)
{
    fc_auto_values unused = {0};
    return judge_frames(tuner, method, &measured->time, measured, &unused, err);
}

fc_status fc_tuner_judge(fc_tuner *tuner, fc_settings method, fc_measured *measured,
                         fc_values *forces, fc_error *err)
{
    return judge_frames(tuner, method, NULL, measured, forces, err);
}

fc_status fc_tuner_time(fc_tuner *tuner, fc_settings method, fc_times *time, fc_error *err)
{
    fc_auto_values unused = {0};
    fc_tell(tuner->point->observer, FC_NEWS_TASK, "timing %s", fc_label_of(method.values).text);
    return run_frame(tuner, 0, method, &unused, time, err);
}

static fc_result result_of(const fc_tuner *tuner, fc_settings method, const fc_measured *measured)
{
    const fc_settings searched = {method.algorithm, json_object()};
    fc_settings_take(searched, method, tuner->searched);
    json_incref(measured->time.stages);
    return (fc_result){.case_name = tuner->point->name,
                       .backend = tuner->method->backend,
                       .precision = fc_precision_names[tuner->precision],
                       .point = searched.values,
                       .method = json_incref(method.values),
                       .has_count = true,
                       .count = tuner->system->count,
                       .has_force_error = true,
                       .force_error = measured->error,
                       .time = measured->time,
                       .details = json_incref(measured->details)};
}

void fc_tuner_set_baseline(fc_tuner *tuner, fc_settings method, const fc_measured *measured)
{
    tuner->baseline = result_of(tuner, method, measured);
}

const fc_result *fc_tuner_find(const fc_tuner *tuner, fc_settings method)
{
    for (size_t r = 0; r < tuner->tried_count; r++)
        if (json_equal(tuner->tried[r].method, method.values))
            return &tuner->tried[r];
    return NULL;
}

const fc_result *fc_tuner_add(fc_tuner *tuner, fc_settings method, const fc_measured *measured)
{
    if (tuner->tried_count == FC_MOST_TRIED)
        return NULL;
    fc_result *result = &tuner->tried[tuner->tried_count];
    *result = result_of(tuner, method, measured);
    fc_check *check = fc_checks_add(&result->checks, FC_CHECK_METHOD, "accuracy",
                                    measured->worst_case / tuner->allowance * tuner->accuracy,
                                    tuner->accuracy, "the accuracy asked for");
    check->is_decisive = check->verdict == FC_PASS;
    fc_result_conclude(result);
    tuner->tried_count += result->checks.count;
    return result->checks.count ? result : NULL;
}

/* ---- One line of settings, refined by the loop that also serves `accuracy` ---- */

typedef struct tried_setting {
    fc_settings method;
    fc_measured measured;
} tried_setting;

typedef struct line_search {
    fc_tuner *tuner;
    fc_proposer *propose;
    void *line;
    tried_setting now, best;
} line_search;

static void release(tried_setting *setting)
{
    fc_settings_free(&setting->method);
    json_decref(setting->measured.time.stages);
    *setting = (tried_setting){0};
}

/* Along one line, the looser aim is the cheaper setting. */
static fc_status plan(void *context, fc_attempt *now, fc_error *err)
{
    line_search *s = context;
    fc_settings next = {0};
    const fc_status status = s->propose(s->tuner, s->line, now->aim, &next, err);
    now->exists = next.values;
    now->repeats = json_equal(next.values, s->now.method.values);
    now->expected = now->aim;
    now->cost = -now->aim;
    release(&s->now);
    s->now.method = next;
    return status;
}

static fc_status measure(void *context, fc_attempt *now, const fc_attempt *best, fc_error *err)
{
    (void)best;
    line_search *s = context;
    const fc_status status = fc_tuner_measure(s->tuner, s->now.method, &s->now.measured, err);
    now->used = s->now.measured.worst_case / s->tuner->allowance;
    now->loosest = FC_MOST_OPTIMISM;
    return status;
}

static void keep(void *context)
{
    line_search *s = context;
    release(&s->best);
    s->best = s->now;
    json_incref(s->best.method.values);
    json_incref(s->best.measured.time.stages);
}

fc_status fc_tuner_follow(fc_tuner *tuner, fc_proposer *propose, void *line, double *aim,
                          const fc_result **result, fc_error *err)
{
    static const fc_refinement LOOP = {.target = 0.75,
                                       .safe = 0.9,
                                       .loose_enough = 0.5,
                                       .most_rounds = 7,
                                       .bisects = true,
                                       plan,
                                       measure,
                                       keep};
    line_search s = {tuner, propose, .line = line};
    fc_attempt best;
    const fc_status status = fc_refine(&LOOP, &s, *aim, &best, err);
    *aim = best.used <= LOOP.safe ? best.aim : 1;
    *result = fc_tuner_find(tuner, s.best.method);
    if (!status && s.best.method.values && !*result)
        *result = fc_tuner_add(tuner, s.best.method, &s.best.measured);
    release(&s.now);
    release(&s.best);
    return status;
}
