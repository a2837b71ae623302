#include "runner/results/result.h"

#include <stdarg.h>

const char *const fc_verdict_names[] = {"skip", "pass", "fail", "measured", "error", NULL};
const char *const fc_check_kind_names[] = {"output", "implementation", "method", "variation", NULL};
const char *const fc_known_names[] = {"no", "failure", "changed", "fixed", NULL};
static const char *const ESTIMATE_KINDS[] = {"rough", "expected", "bound", NULL};

static const char *keep_text(fc_checks *checks, const char *text)
{
    json_t *copy = fc_json_text(text);
    checks->texts = checks->texts ? checks->texts : json_array();
    return json_array_append_new(checks->texts, copy) == 0 ? json_string_value(copy) : "";
}

static fc_check *append(fc_checks *checks, fc_check check)
{
    fc_check *longer = realloc(checks->list, (checks->count + 1) * sizeof check);
    checks->list = longer ? longer : checks->list;
    fc_check *place = longer ? &longer[checks->count++] : &checks->spare;
    *place = check;
    return place;
}

fc_check *fc_checks_add(fc_checks *checks, fc_check_kind kind, const char *name, double value,
                        double limit, const char *reason)
{
    const fc_verdict verdict = value <= limit && isfinite(limit) ? FC_PASS : FC_FAIL;
    return append(checks,
                  (fc_check){keep_text(checks, name), kind, value, limit,
                             limit < 0 ? FC_SKIP : verdict, .reason = keep_text(checks, reason)});
}

fc_check *fc_checks_find(const fc_checks *checks, const char *name)
{
    for (size_t c = checks->count; c-- > 0;)
        if (strcmp(checks->list[c].name, name) == 0)
            return &checks->list[c];
    return NULL;
}

/* The verdict of the checks whose kind has its bit in `kinds`. A pass needs a decisive check. */
static fc_verdict verdict_of(const fc_checks *checks, unsigned kinds)
{
    fc_verdict verdict = FC_SKIP;
    for (size_t c = 0; c < checks->count && verdict != FC_FAIL; c++) {
        const fc_check *check = &checks->list[c];
        if ((kinds >> check->kind & 1) && (check->verdict == FC_FAIL || check->is_decisive))
            verdict = check->verdict == FC_FAIL ? FC_FAIL : FC_PASS;
    }
    return verdict;
}

bool fc_checks_failed(const fc_checks *checks)
{
    return verdict_of(checks, ~0U) == FC_FAIL;
}

void fc_checks_free(fc_checks *checks)
{
    free(checks->list);
    json_decref(checks->texts);
    *checks = (fc_checks){0};
}

void fc_result_free(fc_result *result)
{
    fc_checks_free(&result->checks);
    json_decref(result->point);
    json_decref(result->method);
    json_decref(result->time.stages);
    json_decref(result->time.overheads);
    json_decref(result->details);
    *result = (fc_result){0};
}

const char *fc_result_text(fc_result *result, const char *format, ...)
{
    char text[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    return keep_text(&result->checks, text);
}

void fc_result_add_note(fc_result *result, const char *text)
{
    result->note = result->note ? fc_result_text(result, "%s\n%s", result->note, text) : text;
}

json_t *fc_result_details(fc_result *result)
{
    return result->details = result->details ? result->details : json_object();
}

/* The first check of the method error, which is that of the rms force; or NULL. */
static const fc_check *rms_force_check(const fc_checks *checks)
{
    FC_EACH (check, *checks)
        if (check->kind == FC_CHECK_METHOD)
            return check;
    return NULL;
}

void fc_result_conclude(fc_result *result)
{
    const fc_checks *checks = &result->checks;
    /* A variation that changes the outputs is a fault of the implementation too. */
    result->implementation_verdict =
        verdict_of(checks, 1U << FC_CHECK_IMPLEMENTATION | 1U << FC_CHECK_VARIATION);
    result->method_verdict = verdict_of(checks, 1U << FC_CHECK_METHOD);
    result->status = verdict_of(checks, ~0U);
    result->message = NULL;
    if (checks->spare.name) {
        result->status = FC_ERROR;
        result->message = "no memory to keep every check";
    } else if (result->status == FC_SKIP) {
        result->status = FC_MEASURED;
        const fc_check *rms = rms_force_check(checks);
        result->message =
            rms && rms->verdict == FC_SKIP ? rms->reason : "wrong forces would meet its limits too";
    }
}

/* ---- Questions about a result ---- */

fc_optional fc_particle_count(const fc_result *result)
{
    return fc_number_if(result->has_count, (double)result->count);
}

fc_optional fc_rms_error(const fc_result *result)
{
    const fc_force_error *error = &result->force_error;
    return fc_number_if(result->has_force_error && !error->lacks_rms, error->rms);
}

fc_optional fc_relative_error(const fc_result *result)
{
    const fc_force_error *error = &result->force_error;
    return fc_number_if(result->has_force_error && !error->lacks_relative, error->relative);
}

fc_optional fc_largest_error(const fc_result *result)
{
    const fc_force_error *error = &result->force_error;
    return fc_number_if(result->has_force_error && !error->lacks_max, error->max);
}

fc_optional fc_estimated_error(const fc_result *result)
{
    return fc_number_if(result->estimate.basis, result->estimate.force_error);
}

fc_optional fc_median_time(const fc_result *result)
{
    return fc_number_if(result->time.launch, result->time.median_s);
}

const char *fc_method_name_of(const fc_result *result)
{
    return fc_get_text(result->method, "name");
}

double fc_accuracy_asked(const fc_result *result)
{
    return result->checks.count > 0 ? result->checks.list[0].limit : (double)NAN;
}

const char *fc_why_not_judged(const fc_result *result)
{
    const fc_check *rms = rms_force_check(&result->checks);
    const bool is_unjudged = result->method_verdict == FC_SKIP && !result->lacks_verdicts;
    const char *of_method = rms && is_unjudged ? rms->reason : "";
    const char *message = result->message ? result->message : "";
    if (result->status == FC_MEASURED && !*message)
        return *of_method ? of_method : "no limit applies to its forces";
    return result->status == FC_SKIP || result->status == FC_MEASURED ? message : of_method;
}

bool fc_results_fail_alike(const fc_result *a, const fc_result *b)
{
    FC_EACH (first, a->checks)
        FC_EACH (second, b->checks)
            if (first->verdict == FC_FAIL && second->verdict == FC_FAIL &&
                strcmp(first->name, second->name) == 0)
                return true;
    return a->status == FC_ERROR && b->status == FC_ERROR;
}

/* ---- To JSON ---- */

static json_t *check_to_json(const fc_check *check)
{
    const bool skipped = check->verdict == FC_SKIP;
    json_t *object =
        json_pack("{s:s, s:s}", "name", check->name, "kind", fc_check_kind_names[check->kind]);
    fc_set_number(object, "value", check->value);
    fc_set_number(object, "limit", skipped ? (double)NAN : check->limit);
    json_object_set_new(object, "pass",
                        skipped ? json_null() : json_boolean(check->verdict == FC_PASS));
    fc_set_text(object, "reason", check->reason);
    if (check->has_found)
        fc_set_number(object, "found", check->found);
    if (check->has_worst_particle)
        fc_set_count(object, "worst_particle", check->worst_particle);
    fc_set_text(object, "type", check->type);
    fc_set_text(object, "first_stage", check->first_stage);
    fc_set_flag(object, "decisive", check->is_decisive);
    return object;
}

static void add_times(const fc_times *time, json_t *object)
{
    fc_set_number(object, "median_s", time->median_s);
    fc_set_number(object, "spread_s", time->spread_s);
    fc_set_number(object, "min_s", time->min_s);
    fc_set_count(object, "repeats", (size_t)time->repeats);
    fc_set_text(object, "launch", time->launch);
    json_object_set(object, "stages", time->stages);
    if (time->plain_s > 0)
        fc_set_number(object, "plain_s", time->plain_s);
    if (time->graph_s > 0)
        fc_set_number(object, "graph_s", time->graph_s);
    if (time->cold_s > 0)
        fc_set_number(object, "cold_s", time->cold_s);
    json_object_update(object, time->overheads);
}

static void add_force_error(const fc_force_error *error, json_t *object)
{
    fc_set_number(object, "rms", error->rms);
    fc_set_number(object, "relative", error->relative);
    fc_set_number(object, "max", error->max);
    if (error->sample > 0) {
        fc_set_count(object, "sample", error->sample);
        json_object_set_new(object, "interval", fc_json_numbers(error->interval, 2));
    }
}

void fc_result_add_findings(const fc_result *result, json_t *object)
{
    if (result->has_implementation_error)
        fc_set_number(fc_new_member(object, "implementation_error"), "relative",
                      result->implementation_error);
    if (result->estimate.basis) {
        json_t *estimate = fc_new_member(object, "estimate");
        fc_set_number(estimate, "force_error", result->estimate.force_error);
        fc_set_text(estimate, "kind", ESTIMATE_KINDS[result->estimate.kind]);
        fc_set_text(estimate, "basis", result->estimate.basis);
    }
    if (result->has_force_error)
        add_force_error(&result->force_error, fc_new_member(object, "force_error"));
    fc_set_flag(object, "gross_error", fc_has_gross_error(result));
    fc_set_text(object, "warning", result->warning);
    json_object_update(object, result->details);
}

json_t *fc_result_to_json(const fc_result *result)
{
    /* Whoever opens a failed frame reads its explanation first. */
    json_t *object =
        json_pack("{s:O*}", "explanation", json_object_get(result->details, "explanation"));
    fc_set_text(object, "case", result->case_name);
    fc_set_text(object, "about", result->about);
    json_object_set(object, "point", result->point);
    json_object_set(object, "method", result->method);
    fc_set_text(object, "backend", result->backend);
    fc_set_text(object, "precision", result->precision);
    json_object_set_new(object, "n",
                        result->has_count ? json_integer((json_int_t)result->count) : json_null());
    fc_set_text(object, "status", fc_verdict_names[result->status]);
    json_t *verdicts = fc_new_member(object, "verdicts"), *checks = json_array();
    fc_set_text(verdicts, "implementation", fc_verdict_names[result->implementation_verdict]);
    fc_set_text(verdicts, "method", fc_verdict_names[result->method_verdict]);
    FC_EACH (check, result->checks)
        json_array_append_new(checks, check_to_json(check));
    json_object_set_new(object, "checks", checks);
    fc_set_text(object, "message", result->message);
    fc_set_text(object, "note", result->note);
    if (result->time.launch)
        add_times(&result->time, fc_new_member(object, "time"));
    fc_result_add_findings(result, object);
    return object;
}

/* ---- From JSON. A number that is not finite was stored as null, and is NaN again. ---- */

static fc_check check_from_json(const json_t *object)
{
    const json_t *pass = json_object_get(object, "pass");
    const fc_verdict verdict = json_is_true(pass) ? FC_PASS : FC_FAIL;
    return (fc_check){
        .name = fc_get_text(object, "name"),
        .kind = (fc_check_kind)fc_get_choice(object, "kind", fc_check_kind_names),
        .value = fc_get_number(object, "value"),
        .limit = fc_get_number(object, "limit"),
        .verdict = json_is_boolean(pass) ? verdict : FC_SKIP,
        .reason = fc_get_text(object, "reason"),
        .is_decisive = fc_get_flag(object, "decisive"),
        .has_found = json_object_get(object, "found"),
        .found = fc_get_number(object, "found"),
        .has_worst_particle = json_object_get(object, "worst_particle"),
        .worst_particle = fc_get_count(object, "worst_particle"),
        .first_stage = fc_find_text(object, "first_stage"),
        .type = fc_find_text(object, "type"),
    };
}

static fc_times times_from_json(const json_t *time)
{
    return (fc_times){
        .median_s = fc_number_or(time, "median_s", 0),
        .spread_s = fc_number_or(time, "spread_s", 0),
        .min_s = fc_number_or(time, "min_s", 0),
        .plain_s = fc_number_or(time, "plain_s", 0),
        .graph_s = fc_number_or(time, "graph_s", 0),
        .cold_s = fc_number_or(time, "cold_s", 0),
        .repeats = (int)fmin((double)fc_get_count(time, "repeats"), INT_MAX),
        .launch = isnan(fc_get_number(time, "median_s")) ? NULL : fc_get_text(time, "launch"),
        .lacks_spread = !json_object_get(time, "spread_s"),
        .stages = json_incref(json_object_get(time, "stages")),
    };
}

static fc_force_error force_error_from_json(const json_t *object)
{
    const json_t *interval = json_object_get(object, "interval");
    const fc_optional rms = fc_get_optional(object, "rms"),
                      relative = fc_get_optional(object, "relative"),
                      max = fc_get_optional(object, "max");
    return (fc_force_error){
        .rms = rms.value,
        .relative = relative.value,
        .max = max.value,
        .sample = fc_get_count(object, "sample"),
        .interval = {fc_along_axis(interval, 0), fc_along_axis(interval, 1)},
        .lacks_rms = !rms.is_present,
        .lacks_relative = !relative.is_present,
        .lacks_max = !max.is_present,
    };
}

void fc_result_read_details(fc_result *result)
{
    const json_t *details = result->details, *shrunk = json_object_get(details, "shrunk");
    result->run = fc_find_text(details, "run");
    result->command = fc_find_text(details, "command");
    result->replay = fc_find_text(details, "replay");
    result->explanation = fc_find_text(json_object_get(details, "explanation"), "text");
    result->known = (fc_known)fc_get_choice(details, "known", fc_known_names);
    result->not_listed = fc_find_text(details, "not_listed");
    result->code = fc_find_text(details, "code");
    result->settings = fc_find_text(details, "settings");
    result->slab_error = fc_get_optional(details, "slab_error");
    result->padding = fc_get_number(result->method, "slab");
    result->ceiling_share = fc_get_optional(details, "ceiling.share");
    result->shrunk = (fc_shrunk){
        .case_path = fc_find_text(shrunk, "case"),
        .replay = fc_find_text(shrunk, "replay"),
        .count = fc_get_count(shrunk, "n"),
        .is_intermittent = json_is_false(json_object_get(shrunk, "fails")),
    };
    result->frame = (fc_frame_findings){
        .quantity = fc_text_is(details, "quantity", "acceleration") ? "acceleration" : "force",
        .index = fc_get_optional(result->point, "frame"),
        .step = fc_get_optional(details, "step"),
        .tolerance = fc_get_optional(details, "tolerance"),
        .rms_force = fc_get_optional(details, "rms_force"),
        .floor_rms = fc_get_optional(details, "floor.rms"),
        .floor_relative = fc_get_optional(details, "floor.relative"),
        .worst_particles = json_object_get(details, "worst"),
        .by_type = json_object_get(details, "by_type"),
        .accuracy = json_object_get(details, "accuracy"),
        .stated_tolerance = fc_find_text(details, "stated_tolerance"),
        .judges_settings = fc_text_is(details, "judged", "settings"),
        .run_settings = fc_get_path(details, "prediction.method"),
        .of_settings = json_string_value(fc_get_path(details, "prediction.text")),
    };
}

fc_result fc_result_from_json(const json_t *object)
{
    const json_t *verdicts = json_object_get(object, "verdicts"),
                 *checks = json_object_get(object, "checks"),
                 *error = json_object_get(object, "force_error"),
                 *estimate = json_object_get(object, "estimate");
    const fc_optional from_twin = fc_get_optional(object, "implementation_error.relative"),
                      estimated = fc_get_optional(estimate, "force_error");
    fc_result result = {
        .case_name = fc_get_text(object, "case"),
        .about = fc_find_text(object, "about"),
        .backend = fc_get_text(object, "backend"),
        .precision = fc_get_text(object, "precision"),
        .point = json_incref(json_object_get(object, "point")),
        .method = json_incref(json_object_get(object, "method")),
        .has_count = json_is_number(json_object_get(object, "n")),
        .count = fc_get_count(object, "n"),
        .status = (fc_verdict)fc_get_choice(object, "status", fc_verdict_names),
        .implementation_verdict =
            (fc_verdict)fc_get_choice(verdicts, "implementation", fc_verdict_names),
        .method_verdict = (fc_verdict)fc_get_choice(verdicts, "method", fc_verdict_names),
        .message = fc_find_text(object, "message"),
        .warning = fc_find_text(object, "warning"),
        .note = fc_find_text(object, "note"),
        .has_force_error = json_is_object(error),
        .force_error = force_error_from_json(error),
        .has_implementation_error = from_twin.is_present,
        .implementation_error = from_twin.value,
        .estimate = {.kind = (fc_estimate_kind)fc_get_choice(estimate, "kind", ESTIMATE_KINDS),
                     .basis = estimated.is_present ? fc_get_text(estimate, "basis") : NULL,
                     .force_error = estimated.value},
        .time = times_from_json(json_object_get(object, "time")),
        .details = json_incref((json_t *)object),
        .lacks_verdicts = !json_is_object(verdicts),
        .is_marked_gross = fc_get_flag(object, "gross_error"),
    };
    fc_result_read_details(&result);
    for (size_t c = 0; c < json_array_size(checks); c++)
        append(&result.checks, check_from_json(json_array_get(checks, c)));
    return result;
}
