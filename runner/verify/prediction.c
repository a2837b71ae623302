#include "core/vec3.h"
#include "runner/judge/difference.h"
#include "runner/verify/mismatch.h"

/* A floor is one draw of a noise, or a figure from other systems. */
static const double FLOOR_FACTOR = 3;

/* A neighbour list that is kept for some steps misses a few pairs just within the cutoff. All pairs
 * beyond it together make no more than the settings' error. */
static const double SHARE_OF_ERROR = 0.05;

/* Forces with less than this share of the settings' error were not computed with them. */
static const double FINER_SHARE = 0.5;

/* As for the exact sum. */
static const double PARTICLE_FACTOR = 20;

void fc_prediction_free(fc_prediction *prediction)
{
    free(prediction->forces);
    free(prediction->on_cutoff);
    fc_settings_free(&prediction->method);
    *prediction = (fc_prediction){0};
}

static double relative(const fc_audit *audit, double rms)
{
    return fc_relative(rms, audit->reference.scale);
}

/* The relative rms distance between the frame's forces and the prediction, and its limit. */
static double distance(const fc_audit *audit)
{
    const size_t count = audit->frame->system.count;
    return relative(audit, fc_distance(*audit->forces, *audit->prediction.forces, 3 * count) /
                               sqrt((double)count));
}

static double limit(const fc_audit *audit)
{
    const fc_prediction *prediction = &audit->prediction;
    const size_t count = audit->frame->system.count;
    const double on_cutoff = fc_distance(prediction->on_cutoff, NULL, count) / sqrt((double)count);
    return relative(audit, on_cutoff + FLOOR_FACTOR * hypot(prediction->floor, audit->floor) +
                               prediction->latitude + SHARE_OF_ERROR * prediction->error.rms);
}

const char *fc_why_settings_prove_nothing(const fc_audit *audit)
{
    const fc_prediction *prediction = &audit->prediction;
    if (!fc_judges_settings(audit) || prediction->error.relative > audit->tolerance ||
        relative(audit, hypot(prediction->error.rms, prediction->floor)) <= audit->tolerance)
        return NULL;
    return "the settings meet the tolerance, but not with the code's own rounding added: only its "
           "forces can tell";
}

/* A particle whose position has few digits for the forces on it is allowed its own floor. */
static fc_worst worst_particle(const fc_audit *audit, double allowed)
{
    const fc_reference *reference = &audit->reference;
    fc_worst worst = {0};
    for (size_t i = 0; i < reference->system->count; i++) {
        const double floor = reference->rows[i] < 0 ? 0 : audit->row_floors[reference->rows[i]];
        const double apart = fc_distance(audit->forces[i], audit->prediction.forces[i], 3) -
                             audit->prediction.on_cutoff[i];
        const double size = fmax(reference->sizes[i], fc_relative(floor, allowed));
        worst = fc_worse(worst, (fc_worst){fc_relative(apart, size), i});
    }
    return worst;
}

static fc_check *add_check(fc_result *result, const char *name, double value, double allowed,
                           const char *reason)
{
    const bool is_void = !(allowed < 1);
    fc_check *check = fc_checks_add(&result->checks, FC_CHECK_IMPLEMENTATION, name, value,
                                    is_void ? FC_NO_LIMIT : allowed,
                                    is_void ? "forces of zero would meet its limit" : reason);
    /* These checks may fail a frame, but a pass must come from the tolerance. */
    check->is_decisive = check->verdict == FC_PASS && result->method_verdict != FC_SKIP;
    return check;
}

/* No fault makes forces much more accurate. They come from finer settings, as when a run's input
 * only lends its charges to a later rerun. */
static bool has_finer_settings(const fc_audit *audit)
{
    return audit->error.rms < FINER_SHARE * audit->prediction.error.rms &&
           distance(audit) > limit(audit);
}

void fc_check_prediction(const fc_audit *audit, fc_result *result)
{
    if (!audit->prediction.forces || fc_judges_settings(audit) || has_finer_settings(audit))
        return;
    const double allowed = limit(audit);
    result->has_implementation_error = true;
    result->implementation_error = distance(audit);
    add_check(
        result, "rms force vs its settings", result->implementation_error, allowed,
        "3 x the floors of the code and of the file's digits, the known differences of the "
        "code's scheme, the pairs on the cutoff, and 5% of the settings' error for its lists");
    const fc_worst worst = worst_particle(audit, allowed);
    fc_check *check =
        add_check(result, "worst particle vs settings", worst.error, PARTICLE_FACTOR * allowed,
                  "20 x the limit of the rms, relative to its own force or a typical one");
    check->has_worst_particle = true;
    check->worst_particle = worst.particle;
    fc_result_conclude(result);
}

static const char *text_of_settings(const fc_audit *audit, fc_result *result)
{
    const fc_prediction *prediction = &audit->prediction;
    return fc_result_text(
        result,
        "The run's settings were judged, not the %s binary: there are no forces, so ours at those "
        "settings stand in for them. %s's own arithmetic adds about %.1e relative%s.",
        prediction->code, prediction->code, relative(audit, prediction->floor),
        prediction->floor > prediction->error.rms
            ? ", which is more than the settings' error: the run is no more accurate than that"
            : "");
}

static const char *text_of_forces(const fc_audit *audit, fc_result *result)
{
    if (has_finer_settings(audit))
        return fc_result_text(result,
                              "The run's settings cause a relative error of %.2e. These forces are "
                              "more accurate, so they come from other settings, and are held to "
                              "the tolerance alone.",
                              audit->prediction.error.relative);
    static const char *const DELIVERS[] = {
        [FC_SKIP] = "is not judged on", [FC_PASS] = "delivers", [FC_FAIL] = "does not deliver"};
    return fc_result_text(result,
                          "%s %s what its settings should give. They cause a relative error of "
                          "%.2e, and its forces are %.1e from ours at the same settings, where "
                          "%.1e is allowed.",
                          audit->prediction.code, DELIVERS[result->implementation_verdict],
                          audit->prediction.error.relative, distance(audit), limit(audit));
}

void fc_describe_prediction(const fc_audit *audit, fc_result *result)
{
    const fc_prediction *prediction = &audit->prediction;
    fc_set_text(result->details, "judged", fc_judges_settings(audit) ? "settings" : "forces");
    if (*prediction->obstacle.message)
        fc_result_add_note(
            result, fc_result_text(result, "The forces are not held to the run's settings: %s.",
                                   prediction->obstacle.message));
    if (!prediction->forces)
        return;
    json_t *details = fc_new_member(result->details, "prediction");
    fc_set_text(details, "text",
                (fc_judges_settings(audit) ? text_of_settings : text_of_forces)(audit, result));
    fc_set_text(details, "code", audit->frame->run.code);
    json_object_set(details, "method", prediction->method.values);
    fc_set_number(details, "rms", prediction->error.rms);
    fc_set_number(details, "relative", prediction->error.relative);
    fc_set_number(details, "code_floor", relative(audit, prediction->floor));
    if (fc_judges_settings(audit))
        return;
    fc_set_number(details, "distance", distance(audit));
    fc_set_number(details, "limit", limit(audit));
}
