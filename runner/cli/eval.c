#include "runner/cli/commands.h"
#include "runner/exec/requests.h"

enum { PARTICLES_SHOWN = 10 };

static void print_numbers(const json_t *list, size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i++) {
        const json_t *number = json_array_get(list, i);
        if (json_is_number(number))
            printf(" %19.12g", json_number_value(number));
        else
            printf(" %19s", "not finite");
    }
}

static void print_error(const json_t *answer)
{
    const json_t *error = json_object_get(answer, "force_error");
    if (error)
        printf("error    %.2e of the rms force, against the exact sum%s\n",
               fc_get_number(error, "relative"),
               json_object_get(answer, "gross_error") ? ": a GROSS ERROR, over 10%" : "");
    if (json_object_get(answer, "slab_error"))
        printf("  %-12s %.2e from the true two-dimensional sum, by the padding alone\n", "slab",
               fc_get_number(answer, "slab_error"));
    if (json_object_get(answer, "unmeasured"))
        printf("error    not measured: %s\n", fc_get_text(answer, "unmeasured"));
}

static void print_answer(const json_t *answer)
{
    const json_t *forces = json_object_get(answer, "forces");
    const size_t n = fc_get_count(answer, "n");
    printf("method   %s\n", fc_label_of(json_object_get(answer, "method")).text);
    printf("n        %zu\n", n);
    print_error(answer);
    printf("energy   %.15g\n", fc_get_number(answer, "energy"));
    json_t *terms = json_object_get(answer, "terms"), *term = NULL;
    const char *name = NULL;
    json_object_foreach (terms, name, term)
        printf("  %-12s %.15g\n", name, fc_get_number(terms, name));
    const json_t *pairs = json_object_get(answer, "pair_totals");
    for (size_t p = 0; p < json_array_size(pairs); p++) {
        const json_t *pair = json_array_get(pairs, p);
        if (fc_get_number(pair, "energy") != 0)
            printf("  %s with %s: %.15g\n", json_string_value(fc_get_path(pair, "types.0")),
                   json_string_value(fc_get_path(pair, "types.1")), fc_get_number(pair, "energy"));
    }
    const json_t *virial = json_object_get(answer, "virial");
    for (size_t row = 0; virial && row < 3; row++) {
        printf("%-8s", row == 0 ? "virial" : "");
        print_numbers(virial, 3 * row, 3);
        putchar('\n');
    }
    const json_t *potential = json_object_get(answer, "potential");
    const json_t *last = potential ? potential : json_object_get(answer, "energies");
    printf("%-8s %19s %19s %19s", "particle", "fx", "fy", "fz");
    printf(last ? " %19s\n" : "\n", potential ? "potential" : "energy");
    for (size_t i = 0; i < json_array_size(forces); i++) {
        printf("%-8zu", i);
        print_numbers(json_array_get(forces, i), 0, 3);
        print_numbers(last, i, last ? 1 : 0);
        putchar('\n');
    }
    if (n > PARTICLES_SHOWN)
        printf("and %zu more: --json or -o FILE.xyz gives them all\n", n - PARTICLES_SHOWN);
}

static fc_status plan(const fc_invocation *call, const fc_suite *suite, fc_job *job, fc_error *err)
{
    const fc_case *point = suite->points;
    if (suite->count > 1)
        return fc_fail(
            err, FC_ERR_INPUT,
            "the sweep has %zu points, and eval takes one: use --point, or fix each swept key with "
            "--set (the first point is %s)",
            suite->count, fc_label_of(point->swept).text);
    if (point->skip)
        return fc_fail(err, FC_ERR_INPUT, "%s", point->skip);

    const char *name = fc_twin_of(point->method)->name;
    const char *backend = call->options.backend ? call->options.backend : "cpu";
    *job = (fc_job){point, fc_method_find(&call->registry, name, backend),
                    fc_options_precision(&call->options), .device = call->worker.device};
    if (job->method && !job->method->precisions)
        return fc_fail(err, FC_ERR_INPUT, "%s has no %s: name one of its methods with --method",
                       backend, name);
    if (!job->method || !(job->method->precisions & (1U << job->precision)))
        return fc_fail(err, FC_ERR_INPUT, "%s on the %s has no %s precision", name, backend,
                       fc_precision_names[job->precision]);
    return fc_job_admits(job, err);
}

static fc_status add_export(const char *text, const fc_job *job, json_t *exports, fc_error *err)
{
    const char *equals = strchr(text, '=');
    if (!equals || !equals[1])
        return fc_fail(err, FC_ERR_INPUT, "--export %.80s is not NAME=FILE", text);
    char name[96];
    snprintf(name, sizeof name, "%.*s", (int)(equals - text), text);
    const fc_status status =
        fc_export_check(job->method, fc_judging_of(job->point->method), name, err);
    if (status)
        return status;
    if (json_object_get(exports, name))
        return fc_fail(err, FC_ERR_INPUT, "--export %s is given twice", name);
    if (json_object_set_new(exports, name, json_string(equals + 1)) != 0)
        return fc_fail(err, FC_ERR_INPUT, "--export %.300s: the name is not UTF-8", text);
    return FC_OK;
}

/* Evaluates in this process and not in a worker, since the MPI ranks listen only to this one. */
static fc_status evaluate_on_ranks(const fc_job *job, const fc_eval_request *wanted,
                                   json_t **answer, fc_error *err)
{
    if (!fc_is_divisible(job->point->method, job->method))
        return fc_fail(err, FC_ERR_INPUT,
                       "%s on the %s is not divided among ranks: use fieldcheck itself",
                       job->method->name, job->method->backend);
    if (json_object_size(wanted->exports) > 0)
        return fc_fail(err, FC_ERR_INPUT, "--export needs one solver: use fieldcheck itself");
    fc_auto_cache cache = {0};
    return fc_job_eval(job, &cache, wanted, answer, err);
}

static fc_status evaluate(fc_invocation *call, const fc_suite *suite, json_t **answer,
                          fc_error *err)
{
    const fc_options *options = &call->options;
    json_auto_t *exports = json_object(), *out = json_string(fc_or_empty(options->out));
    const fc_eval_request wanted = {options->out, exports, options->json ? 0 : PARTICLES_SHOWN,
                                    call->ranks ? call->ranks->divide : NULL};
    fc_job job;
    fc_machine machine = {0};
    fc_status status = plan(call, suite, &job, err);
    if (!status && !out)
        status = fc_fail(err, FC_ERR_INPUT, "-o %.300s: the name is not UTF-8", options->out);
    for (const char *const *text = options->exports; *text && !status; text++)
        status = add_export(*text, &job, exports, err);
    if (!status)
        status = fc_check_outputs(options, suite, err);
    if (!status && options->require_gpu)
        status = fc_describe_machine(&call->worker, job.device, FC_GPU_REQUIRED, &machine, err);
    json_decref(machine.facts);
    call->worker.activity = "evaluating";
    if (!status)
        status = call->ranks
                     ? evaluate_on_ranks(&job, &wanted, answer, err)
                     : fc_worker_ask(&call->worker, fc_request_eval(&job, &wanted), answer, err);
    if (status && !strstr(err->message, options->paths[0]))
        fc_error_prefix(err, "%s", options->paths[0]);
    return status;
}

fc_status fc_command_eval(fc_invocation *call, fc_error *err)
{
    const fc_options *options = &call->options;
    fc_auto_suite suite = {0};
    json_auto_t *answer = NULL;
    fc_status status = fc_load_subject(call, &suite, err);
    if (!status)
        status = fc_filter_suite(&options->filter, &call->registry, &suite, err);
    if (!status)
        status = evaluate(call, &suite, &answer, err);
    if (!status && options->json)
        fc_print_json(answer, 0);
    else if (!status)
        print_answer(answer);

    if (json_object_get(answer, "warning"))
        fprintf(stderr, "fieldcheck: warning: %s: %s\n", options->paths[0],
                fc_get_text(answer, "warning"));
    call->failed = fc_get_number(answer, "nonfinite") > 0;
    if (call->failed)
        fprintf(stderr, "fieldcheck: %s: %.0f outputs are not finite\n", options->paths[0],
                fc_get_number(answer, "nonfinite"));
    return status;
}
