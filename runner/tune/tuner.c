#include "runner/tune/tuner.h"

#include "core/names.h"
#include "core/solver.h"
#include "runner/results/text.h"
#include "runner/tune/own.h"

/* Below these accuracies rounding dominates the error, whatever the settings. */
static const double FINEST[] = {[FC_DOUBLE] = 1e-12, [FC_SINGLE] = 1e-6, [FC_MIXED] = 1e-6};

/* A model of another program's costs does not resolve a smaller share than this. */
static const double LEAST_SAVING = 0.03;

void fc_open_for_tuning(const fc_algorithm *algorithm, json_t *method)
{
    const fc_tunable *tunable = algorithm->family->tunable;
    if (!tunable || algorithm->own)
        return;
    fc_node_put(method, "name", json_string(tunable->algorithm->twin()->name));
    for (const fc_param_spec *const *spec = tunable->searched; *spec; spec++)
        json_object_del(method, (*spec)->name);
}

fc_status fc_tuner_set_accuracy(fc_tuner *tuner, double accuracy, fc_error *err)
{
    if (!(accuracy >= FINEST[tuner->precision] && accuracy < 1))
        return fc_fail(err, FC_ERR_INPUT,
                       "--accuracy %g is outside %g..1, the range of this precision", accuracy,
                       FINEST[tuner->precision]);
    tuner->accuracy = tuner->allowance = accuracy;
    tuner->meaning = NULL;
    return FC_OK;
}

fc_status fc_tuner_open(fc_tuner *tuner, fc_error *err)
{
    const fc_case *point = tuner->point;
    const bool is_own = fc_is_own(point->method);
    const fc_tunable *tunable = tuner->tunable =
        is_own ? &fc_own_tunable : point->method.algorithm->family->tunable;
    if (!tunable || (!is_own && tunable->algorithm != point->method.algorithm))
        return fc_fail(err, FC_ERR_INPUT, "%s is exact, and has nothing to tune",
                       fc_twin_of(point->method)->name);
    if (point->skip)
        return fc_fail(err, FC_ERR_INPUT, "%s", point->skip);
    tuner->searched = tunable->searched;
    tuner->fixed = fc_settings_copy(point->method);
    if (tuner->accuracy == 0)
        tuner->accuracy = fc_setting(tuner->fixed, &fc_any_accuracy);
    fc_unset(tuner->fixed, &fc_any_accuracy);
    if (tuner->meaning && tuner->meaning->unit == FC_OVER_RMS_FORCE)
        tuner->meaning = NULL;
    if (tuner->meaning && !tunable->codes)
        return fc_fail(err, FC_ERR_INPUT,
                       "%s:%g applies only to our own Coulomb methods: give a plain number, which "
                       "is relative to the rms force",
                       tuner->meaning->key, tuner->accuracy);
    if (tuner->accuracy == 0 && !tunable->codes) /* or the frame's run may have an error */
        return fc_fail(err, FC_ERR_INPUT, FC_NEEDS_ACCURACY);
    if (tuner->accuracy != 0 && !tuner->meaning &&
        fc_tuner_set_accuracy(tuner, tuner->accuracy, err))
        return FC_ERR_INPUT;
    if (tuner->code && !tunable->codes)
        return fc_fail(err, FC_ERR_INPUT, "--for applies to %s only",
                       is_own ? "our own methods" : "Coulomb forces");
    if (tuner->code && fc_names_find(tunable->codes, tuner->code) < 0)
        return fc_names_reject(tunable->codes, "code", tuner->code, err);
    return FC_OK;
}

fc_status fc_tuner_search(fc_tuner *tuner, const fc_frame *frame, fc_error *err)
{
    const fc_algorithm *algorithm = tuner->fixed.algorithm;
    tuner->method =
        tuner->exact.on_gpu && algorithm->gpu ? algorithm->gpu() : fc_algorithm_twin(algorithm);
    if (!(tuner->method->precisions & 1U << tuner->precision))
        return fc_fail(err, FC_ERR_INPUT, "%s on the %s has no %s precision", tuner->method->name,
                       tuner->method->backend, fc_precision_names[tuner->precision]);
    tuner->exact.tolerance = tuner->accuracy;
    tuner->system = &frame->system;
    tuner->frames = (fc_frames){.count = 1, .system = {tuner->system}};
    fc_tell(tuner->point->observer, FC_NEWS_TASK, "searching");
    return tuner->tunable->search(tuner, frame, err);
}

static void release(fc_tuner *tuner)
{
    fc_frames_close(&tuner->frames);
    fc_settings_free(&tuner->fixed);
    for (size_t r = 0; r < tuner->tried_count; r++)
        fc_result_free(&tuner->tried[r]);
    fc_result_free(&tuner->baseline);
    free(tuner->own);
}

void fc_tuner_close(fc_tuner *tuner)
{
    release(tuner);
    if (tuner->beside)
        release(tuner->beside);
    free(tuner->beside);
}

/* ---- The shortlist ---- */

double fc_cost_of(const fc_result *result)
{
    return fc_number_or(result->details, "cost_s", result->time.median_s);
}

bool fc_tuner_prefers(const fc_result *a, const fc_result *b)
{
    if (!a || !b || a->status != b->status)
        return a && (!b || a->status == FC_PASS);
    const bool leaves_gpu = fc_get_flag(a->details, "leaves_gpu");
    if (a->status == FC_PASS && leaves_gpu != fc_get_flag(b->details, "leaves_gpu"))
        return !leaves_gpu;
    if (a->status == FC_PASS && fc_cost_of(a) != fc_cost_of(b))
        return fc_cost_of(a) < fc_cost_of(b);
    return a->force_error.relative < b->force_error.relative;
}

static int compare_results(const void *left, const void *right)
{
    const fc_result *a = *(const fc_result *const *)left, *b = *(const fc_result *const *)right;
    return fc_tuner_prefers(b, a) - fc_tuner_prefers(a, b);
}

/* Each setting that was timed, with what a figure of time against error needs. */
static json_t *describe_search(const fc_result *tried, size_t count)
{
    json_t *list = json_array();
    for (const fc_result *r = tried; r < tried + count; r++)
        json_array_append_new(list, json_pack("{s:O, s:s, s:{s:o}, s:{s:f}}", "point", r->point,
                                              "status", fc_verdict_names[r->status], "force_error",
                                              "relative", fc_json_number(r->force_error.relative),
                                              "time", "median_s", r->time.median_s));
    return list;
}

/* Says how the best result stands to the run's own settings. */
static void compare_with_baseline(const fc_tuner *tuner, fc_result *best)
{
    const fc_result *baseline = &tuner->baseline;
    const double error = baseline->force_error.relative;
    const double share = fc_cost_of(best) / fc_cost_of(baseline);
    const bool is_enough = baseline->status == FC_PASS;
    const bool is_best = is_enough && best->status == FC_PASS && share > 1 - LEAST_SAVING;
    json_t *details = fc_result_details(best);
    json_object_set_new(details, "baseline",
                        json_pack("{s:O, s:O, s:{s:o, s:o}, s:o}", "point", baseline->point,
                                  "method", baseline->method, "force_error", "relative",
                                  fc_json_number(error), "rms",
                                  fc_json_number(baseline->force_error.rms), "cost_s",
                                  fc_json_number(fc_cost_of(baseline))));
    json_object_set_new(details, "is_baseline_best", json_boolean(is_best));
    fc_auto_text *text = fc_sprintf("The run's own settings have an error of %.3g", error);
    if (is_best)
        fc_append(&text, ", ", "and are already the best: nothing is worth a change for speed.");
    else if (best->status == FC_PASS && baseline->status != FC_SKIP)
        fc_append(&text, is_enough ? ". " : ", and do not meet the accuracy. ",
                  "Setting 1 costs about %.2g times as much.", share);
    else
        fc_append(&text, "", ".");
    if (is_best && best->force_error.relative < (1 - LEAST_SAVING) * error)
        fc_append(&text, " ", "At the same cost, setting 1 has an error of %.3g.",
                  best->force_error.relative);
    fc_result_add_note(best, fc_result_text(best, "%s", text));
}

/* A copy with texts and details of its own to add to. */
static fc_result copy_of(const fc_result *tried)
{
    fc_result copy = *tried;
    json_incref(copy.point);
    json_incref(copy.method);
    json_incref(copy.time.stages);
    copy.details = json_copy(tried->details);
    copy.checks = (fc_checks){0};
    const fc_check *only = tried->checks.list;
    *fc_checks_add(&copy.checks, only->kind, only->name, 0, 0, only->reason) = *only;
    return copy;
}

/* Two modelled costs are equal only if the settings differ in nothing that costs. Those that are
 * missing read as NaN, and are never equal. */
static bool is_same_but_worse(const fc_result *result, const fc_result *better)
{
    return fc_get_number(result->details, "cost_s") == fc_get_number(better->details, "cost_s");
}

size_t fc_tuner_shortlist(const fc_tuner *tuner, fc_result list[FC_SHORTLIST])
{
    const size_t tried = tuner->tried_count;
    const fc_result *ranked[FC_MOST_TRIED];
    for (size_t r = 0; r < tried; r++)
        ranked[r] = &tuner->tried[r];
    qsort((void *)ranked, tried, sizeof *ranked, compare_results);
    size_t count = 0;
    for (size_t r = 0; r < tried && count < FC_SHORTLIST; r++) {
        if (r > 0 && (ranked[r]->status != FC_PASS || is_same_but_worse(ranked[r], ranked[r - 1])))
            continue;
        fc_result *next = &list[count++];
        *next = copy_of(ranked[r]);
        fc_frames_note(&tuner->frames, next);
        if (tuner->tunable->describe)
            tuner->tunable->describe(tuner, next);
    }
    if (count > 0 && tuner->baseline.method)
        compare_with_baseline(tuner, list);
    if (count > 0)
        json_object_set_new(fc_result_details(list), "tried", describe_search(tuner->tried, tried));
    return count;
}
