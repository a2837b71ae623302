#include "runner/tune/own.h"

#include "core/params.h"
#include "runner/job/suit.h"
#include "runner/methods/own.h"
#include "runner/results/text.h"

/* ---- Ours, on the same frame ---- */

/* A host method is shown beside our CPU, and a device method beside our GPU. */
static fc_status tune_ours(fc_tuner *ours, const fc_tuner *tuner, const fc_frame *frame,
                           fc_error *err)
{
    fc_auto_settings method =
        fc_same_physics(tuner->fixed.algorithm->family->tunable->algorithm, tuner->fixed);
    ours->lent_point = *tuner->point;
    ours->lent_point.method = method;
    ours->point = &ours->lent_point;
    ours->accuracy = tuner->accuracy;
    ours->exact = tuner->exact;
    ours->exact.on_gpu &= tuner->method->memory == FC_DEVICE;
    ours->precision = ours->exact.on_gpu ? tuner->precision : FC_DOUBLE;
    const fc_status status = fc_tuner_open(ours, err);
    ours->lent_point.method = ours->fixed;
    return status ? status : fc_tuner_search(ours, frame, err);
}

/* Only a method that is held to the same exact sum compares, which an expansion is not. Its frames
 * then serve both searches, so that both errors have one scale. */
static fc_status search_beside(fc_tuner *tuner, const fc_frame *frame, fc_error *err)
{
    const fc_family *family = tuner->fixed.algorithm->family;
    if (!family->tunable || family->tunable->algorithm != family->screen)
        return FC_OK;
    if (!(tuner->beside = calloc(1, sizeof *tuner->beside)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory to tune a second method");
    const fc_status status = tune_ours(tuner->beside, tuner, frame, err);
    const fc_frames *frames = &tuner->beside->frames;
    if (status == FC_ERR_INPUT) {
        fc_tell(tuner->point->observer, FC_NEWS_WARNING,
                "none of our methods is shown beside it: %s", err->message);
        return FC_OK;
    }
    if (!status && frames->reference[frames->count - 1].system) {
        tuner->frames = *frames;
        tuner->frames.is_borrowed = true;
    }
    return status;
}

/* ---- The method itself ---- */

static bool is_dial(const fc_tuner *tuner, fc_settings start, const fc_param_spec *spec)
{
    return spec->type != FC_PARAM_NESTED && fc_has_setting(start, spec) &&
           !fc_is_physical(start.algorithm->family, spec->name) &&
           !fc_is_overridden(tuner->point, spec) &&
           (spec->dimension == FC_PURE_NUMBER || spec->dimension == FC_LENGTH ||
            spec->dimension == FC_INVERSE_LENGTH);
}

/* A method that has chosen other parameters from its accuracy is searched on those. */
static void list_dials(const fc_tuner *tuner, fc_settings start, const fc_param_spec **dials)
{
    const fc_method *method = tuner->method;
    const fc_param_spec *accuracy = fc_method_param(method, fc_any_accuracy.name);
    bool has_chosen = false;
    for (const fc_param_spec *const *spec = method->params; *spec; spec++)
        if (*spec != accuracy && is_dial(tuner, start, *spec)) {
            *dials++ = *spec;
            has_chosen |= !(*spec)->has_default && (*spec)->type != FC_PARAM_CHOICE;
        }
    if (accuracy && !(method->choose && has_chosen))
        *dials++ = accuracy;
    *dials = NULL;
}

static fc_status search(fc_tuner *tuner, const fc_frame *frame, fc_error *err)
{
    const fc_param_spec *accuracy = fc_method_param(tuner->method, fc_any_accuracy.name);
    fc_auto_settings open = fc_settings_copy(tuner->fixed), start = {0};
    if (accuracy)
        fc_set(open, accuracy, fmin(fmax(tuner->accuracy, accuracy->min), accuracy->max));
    fc_status status = fc_plugin_accepts(tuner->method, open, NULL, err);
    if (!status)
        status = fc_oracle_choose_for(tuner->point, tuner->system, open, &start, err);
    if (status || (status = search_beside(tuner, frame, err)))
        return status;
    const fc_param_spec *dials[FC_MAX_PARAMS + 1];
    list_dials(tuner, start, dials);
    return fc_search_dials(tuner, start, dials, err);
}

static const fc_result *best_of(const fc_tuner *tuner)
{
    const fc_result *best = NULL;
    for (size_t r = 0; tuner && r < tuner->tried_count; r++)
        best = fc_tuner_prefers(&tuner->tried[r], best) ? &tuner->tried[r] : best;
    return best;
}

static void remark(const fc_tuner *tuner, const fc_result *best, FILE *out)
{
    const fc_result *ours = best_of(tuner->beside);
    if (!ours)
        return;
    const char *name = tuner->beside->method->name;
    fprintf(out, "\nBeside it, %s on the %s in %s precision%s:\n\n     %s  %9.2e %12.1f\n", name,
            ours->backend, ours->precision,
            ours->status == FC_PASS ? "" : ", which misses the accuracy",
            fc_label_of(ours->point).text, ours->force_error.relative, 1e6 * ours->time.median_s);
    if (ours->status == FC_PASS && best->status == FC_PASS)
        fprintf(out, "\n%s takes %.2g times as long as %s.\n", tuner->method->name,
                best->time.median_s / ours->time.median_s, name);
}

const fc_tunable fc_own_tunable = {.search = search, .remark = remark};
