/* `verify`: frames to results, one at a time, so that memory does not grow with their number. */

#include "runner/cli/commands.h"
#include "runner/results/print.h"
#include "runner/systems/source.h"
#include "runner/verify/audit.h"

typedef struct verification {
    fc_invocation *call;
    const fc_case *point;
    fc_machine machine;
    fc_exact_options exact;
    json_t *kept;                  /* every result, but only for --out */
    fc_result worst;               /* the result whose details are shown */
    size_t frames, passed, failed; /* the other frames are measured, but not judged */
    bool cut_short;                /* the frame after those is truncated */
} verification;

/* Takes over `result`. */
static void record(verification *v, fc_result *result)
{
    const fc_options *options = &v->call->options;
    json_auto_t *stored = fc_result_to_json(result);
    fc_result_read_details(result);
    if (options->json && v->frames == 0) {
        fputs("{\"format\": 1, \"command\": \"verify\", \"machine\": ", stdout);
        json_dumpf(v->machine.facts, stdout, 0);
        fputs(", \"results\": [", stdout);
    }
    if (options->json) {
        fputs(v->frames ? ",\n" : "\n", stdout);
        json_dumpf(stored, stdout, FC_JSON_DIGITS);
    } else {
        fc_print_frame_row(result, v->frames == 0, stdout);
    }
    if (result->warning)
        fprintf(stderr, "fieldcheck: warning: frame %.0f: %s\n", result->frame.index.value,
                result->warning);
    v->passed += result->status == FC_PASS;
    v->failed += result->status == FC_FAIL;
    json_array_append(v->kept, stored);
    const bool is_worst = fc_frame_is_worse(result, v->frames++ ? &v->worst : NULL);
    fc_result_free(is_worst ? &v->worst : result);
    if (is_worst)
        v->worst = *result;
}

static fc_status judge_frame(verification *v, const fc_frame *frame, size_t index, fc_error *err)
{
    const fc_options *options = &v->call->options;
    fc_status status = FC_OK;
    fc_tell(&fc_console, FC_NEWS_TASK, "frame %zu of %zu particles", index, frame->system.count);
    if (!v->machine.facts) {
        fc_warn_of_units(&v->point->system, frame, &fc_console);
        status = fc_settle_machine(v->call, frame->system.count > FC_WORTH_A_GPU, &v->machine,
                                   &v->exact, err);
        v->exact.divide = v->call->ranks ? v->call->ranks->divide : NULL;
    }
    if (status)
        return status;
    fc_audit audit = fc_audit_of(v->point, frame, index, options->tolerance);
    fc_result result;
    if ((status = fc_verify_frame(&audit, v->exact, &result, err))) {
        fc_result_free(&result);
        return index ? fc_fail_in(err, status, "%s, frame %zu", options->paths[0], index)
                     : fc_fail_in(err, status, "%s", options->paths[0]);
    }
    fc_progress_pause();
    record(v, &result);
    fc_progress_resume();
    return FC_OK;
}

static fc_status judge_frames(verification *v, fc_error *err)
{
    if (!v->point->system.file || v->point->skip)
        return fc_fail(err, FC_ERR_INPUT, "%s: verify needs a file with forces",
                       v->call->options.paths[0]);
    fc_source source;
    fc_status status = fc_source_open(&v->point->system, &fc_console, &source, err);
    while (!status && !source.reader.finished) {
        fc_auto_frame frame = {0};
        fc_tell(&fc_console, FC_NEWS_TASK, "frame %zu", source.reader.frames);
        fc_tell(&fc_console, FC_NEWS_STAGE, "reading");
        status = fc_source_next(&source, &frame, err);
        if (!status && !source.reader.finished)
            status = judge_frame(v, &frame, source.reader.frames - 1, err);
    }
    fc_progress_stop();
    if (status && source.reader.cut_short && v->frames > 0) {
        fprintf(stderr, "fieldcheck: warning: frame %zu is cut short, and is not judged: %s\n",
                source.reader.frames, err->message);
        v->cut_short = true;
        status = FC_OK;
    }
    fc_source_close(&source);
    return status;
}

/* Prints and saves the outcome. After a bad frame, it covers the frames before that. */
static fc_status conclude(verification *v, bool stopped, fc_error *err)
{
    const fc_options *options = &v->call->options;
    const size_t measured = v->frames - v->passed - v->failed;
    v->call->failed = v->failed > 0 || v->passed == 0;
    if (measured == v->frames)
        fprintf(stderr, "fieldcheck: no frame was judged: %s\n", fc_why_not_judged(&v->worst));
    if (options->json) {
        printf("\n]%s%s}\n", v->cut_short ? ", \"cut_short\": true" : "",
               stopped ? ", \"unfinished\": true" : "");
    } else {
        fc_print_frame_details(&v->worst, stdout);
        printf("\n%zu passed, %zu failed", v->passed, v->failed);
        if (measured > 0)
            printf(", %zu measured but not judged", measured);
        printf("%s%s\n", v->cut_short ? ", 1 cut short" : "",
               stopped ? "; the rest is not judged" : "");
    }
    if (!options->out)
        return FC_OK;
    json_auto_t *document =
        fc_results_document(fc_command_name(options), v->machine.facts, v->kept);
    fc_set_flag(document, "cut_short", v->cut_short);
    fc_set_flag(document, "unfinished", stopped);
    return fc_save_results(v->call, document, err);
}

static void conclude_early(void *context)
{
    verification *v = context;
    fc_error problem;
    if (v->frames == 0)
        fc_report_no_results(&v->call->options);
    else if (conclude(v, true, &problem) != FC_OK)
        fprintf(stderr, "fieldcheck: %s\n", problem.message);
    fc_out_folder_close(&v->call->folder);
}

fc_status fc_command_verify(fc_invocation *call, fc_error *err)
{
    const fc_options *options = &call->options;
    if (options->precision > FC_DOUBLE)
        return fc_fail(err, FC_ERR_INPUT, "verify takes its exact sum in double precision only");
    json_auto_t *kept = options->out ? json_array() : NULL;
    fc_auto_suite suite = {0};
    call->options.subject.drops_checks = true;
    fc_status status = fc_load_subject(call, &suite, err);
    verification v = {.call = call, .point = suite.points, .kept = kept};
    if (!status)
        status = fc_claim_outputs(call, &suite, err);
    if (!status)
        status = fc_start_clock(options, conclude_early, &v, err);
    if (!status)
        status = judge_frames(&v, err);
    fc_progress_stop();
    const fc_status saved =
        v.frames > 0 ? conclude(&v, status != FC_OK, status ? NULL : err) : FC_OK;
    json_decref(v.machine.facts);
    fc_result_free(&v.worst);
    return status ? status : saved;
}
