/* Every CPU method, `verify` and `tune`, cancelled at each place where they look for that. */
#include "core/cancel.h"
#include "runner/base/cache.h"
#include "runner/base/cleanup.h"
#include "runner/tune/outcome.h"
#include "runner/verify/audit.h"
#include "tests/robust/calls.h"
#include "tests/robust/subjects.h"
#include "tests/runner/jobs.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"

static _Thread_local int cancelled;
static _Thread_local long looks_left = -1;

fc_cancel_flag fc_host_cancel_flag(void)
{
    cancelled |= looks_left == 0;
    looks_left--;
    return &cancelled;
}

static void cancel_at(long look)
{
    cancelled = 0;
    looks_left = look;
}

/* Returns whether there were that many looks. */
static bool stop_cancelling(void)
{
    const bool was_cancelled = cancelled;
    cancel_at(-1);
    return was_cancelled;
}

Test(cancel, a_cancelled_call_gives_no_answer_and_holds_no_memory)
{
    for (const subject *s = test_subjects(FC_HOST); s->method; s++) {
        bool was_cancelled = true;
        long look = 0;
        for (; was_cancelled; look++) {
            fc_values values = {0};
            test_fail_call(-1);
            cancel_at(look);
            const fc_status status = test_live_once(s, &values, NULL);
            was_cancelled = stop_cancelling();
            test_failed_call();
            cr_assert_eq(status, was_cancelled ? FC_ERR_CANCELLED : FC_OK, "%s, look %ld: %d",
                         s->method->name, look, status);
            cr_assert_eq(test_still_held(), 0, "%s, look %ld", s->method->name, look);
            fc_values_free(&values);
        }
        cr_expect_gt(look, 1, "%s", s->method->name);
    }
}

static fc_params chosen_for(const subject *s)
{
    const fc_setup setup = test_setup(s->system, s->params, FC_DOUBLE);
    const fc_input in = fc_system_input(s->system);
    fc_params chosen;
    assert_ok(fc_method_choose(s->twin, &setup, &in, &chosen, &err));
    return chosen;
}

/* A mesh tabulates its multiplier once, so a table that was left half made would stay wrong. */
Test(cancel, a_solver_is_as_good_as_new_after_a_cancelled_call)
{
    for (const subject *s = test_subjects(FC_HOST); s->method; s++) {
        const fc_values *usual = test_usual_values(s);
        const fc_params chosen = chosen_for(s);
        bool was_cancelled = true;
        for (long look = 0; was_cancelled; look++) {
            fc_auto_driver driver = {s->method, s->precision, .device = 0};
            fc_auto_values lost = {0}, values = {0};
            cancel_at(look);
            if (fc_driver_configure(&driver, &chosen, s->system, NULL) == FC_ERR_CANCELLED)
                continue;
            assert_ok(fc_driver_load(&driver, s->system, NULL, 0, &err));
            fc_driver_evaluate(&driver, fc_driver_outputs(&driver), &lost, NULL);
            was_cancelled = stop_cancelling();
            assert_ok(fc_driver_evaluate(&driver, fc_driver_outputs(&driver), &values, &err));
            cr_assert(test_same_values(s, &values, usual), "%s, look %ld", s->method->name, look);
        }
    }
}

static fc_status note_if_cancelled(fc_cache *cache, const void *request, void *item, size_t *bytes,
                                   fc_error *err)
{
    (void)cache, (void)request, (void)err;
    *bytes = sizeof(bool);
    *(bool *)item = fc_is_cancelled(fc_cancel_flag_of_call());
    return FC_OK;
}

Test(cancel, what_a_cancelled_call_made_is_not_cached)
{
    static const fc_cached_type notes = {sizeof(bool), note_if_cancelled, NULL};
    fc_auto_cache cache = {0};
    const void *item = NULL;
    cancel_at(0);
    expect_refusal(fc_cache_get(&cache, &notes, json_string("key"), NULL, &item, &err),
                   FC_ERR_CANCELLED, "cancelled");
    stop_cancelling();
    assert_ok(fc_cache_get(&cache, &notes, json_string("key"), NULL, &item, &err));
    cr_expect_not(*(const bool *)item);
}

static fc_status verify(const fc_case *point, const fc_frame *frame)
{
    fc_audit audit = fc_audit_of(point, frame, 0, (fc_accuracy){0});
    fc_auto_result result = {0};
    return fc_verify_frame(&audit, (fc_exact_options){0}, &result, NULL);
}

static fc_status tune(const fc_case *point, const fc_frame *frame)
{
    fc_tuner tuner = {point, .accuracy = 0.1};
    json_auto_t *results = NULL;
    fc_status status = fc_tuner_open(&tuner, NULL);
    if (!status)
        status = fc_tuner_search(&tuner, frame, NULL);
    if (!status)
        status = fc_tuner_outcome(&tuner, NULL, &results, NULL);
    fc_tuner_close(&tuner);
    return status;
}

/* The forces are the positions, which no cause explains, so `verify` tries them all. The searches
 * look thousands of times, so the steps grow. */
static void cancel_throughout(fc_status (*command)(const fc_case *, const fc_frame *),
                              const char *system, const char *method)
{
    const fc_case *point = point_of(test_text("system: {%s}\nmethod: {%s}", system, method));
    fc_frame frame;
    assert_ok(fc_system_build(&point->system, NULL, &frame, &err));
    frame.forces = frame.system.positions;
    bool was_cancelled = true;
    for (long look = 0; was_cancelled; look += 1 + look / 4) {
        cancel_at(look);
        const fc_status status = command(point, &frame);
        was_cancelled = stop_cancelling();
        cr_assert_eq(status != FC_OK, was_cancelled, "%s, look %ld: %d", method, look, status);
    }
    fc_system_free(&frame.system);
}

Test(cancel, verify_and_tune_give_no_result_once_they_are_cancelled)
{
    const char *salt = "generate: uniform, n: 60, box: 5, min_distance: 0.5, units: reduced";
    const char *stars = "generate: plummer, n: 500";
    cancel_throughout(verify, salt, "name: ewald");
    cancel_throughout(verify, stars, "name: nbody");
    cancel_throughout(tune, salt, "name: p3m, order: 4, splitting: gaussian, window: bspline");
    cancel_throughout(tune, stars, "name: scf, lmax: 0");
}
