#include "runner/exec/requests.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "runner/exec/machine.h"
#include "runner/exec/progress.h"
#include "runner/families/families.h"

typedef enum task { RUN, EVAL, REHEARSE, DESCRIBE_GPU } task;

static json_t *request_for(task what, const fc_job *job)
{
    return json_pack("{s:i, s:O, s:s, s:s, s:i, s:b, s:b}", "task", what, "point", job->point->json,
                     "name", job->method->name, "backend", job->method->backend, "precision",
                     job->precision, "bench", job->bench, "needs_gpu",
                     job->method->memory == FC_DEVICE);
}

json_t *fc_request_run(const fc_job *job)
{
    return request_for(RUN, job);
}

json_t *fc_request_eval(const fc_job *job, const fc_eval_request *wanted)
{
    json_t *request = request_for(EVAL, job);
    fc_set_text(request, "xyz", wanted->xyz);
    json_object_set(request, "exports", wanted->exports);
    fc_set_count(request, "rows", wanted->most_rows);
    return request;
}

json_t *fc_request_rehearse(const fc_job *job)
{
    return request_for(REHEARSE, job);
}

json_t *fc_request_gpu(void)
{
    return json_pack("{s:i}", "task", DESCRIBE_GPU);
}

static fc_status perform(fc_server *server, const json_t *request, json_t **answer, fc_error *err)
{
    const fc_registry *registry = server->registry;
    fc_cache *cache = &server->cache;
    const task what = (task)fc_get_count(request, "task");
    const int device = (int)fc_get_count(request, "device");
    if (what == DESCRIBE_GPU)
        return fc_describe_gpu(device, answer, err);
    const char *name = fc_get_text(request, "name");
    const fc_method *method = fc_method_find(registry, name, fc_get_text(request, "backend"));
    if (!method)
        return fc_fail(err, FC_ERR_DEVICE, "the plugin changed while it was being judged");
    const fc_case point = fc_case_of(json_object_get(request, "point"),
                                     fc_algorithm_find(registry, name), &fc_console);
    const fc_job job = {&point, method, (fc_precision)fc_get_count(request, "precision"), device,
                        fc_get_flag(request, "bench")};
    fc_interpreter_begin_job(server->interpreter, method);
    if (what == REHEARSE)
        return fc_job_rehearse(&job, cache, err);
    if (what == EVAL) {
        const fc_eval_request wanted = {fc_find_text(request, "xyz"),
                                        json_object_get(request, "exports"),
                                        .most_rows = fc_get_count(request, "rows")};
        return fc_job_eval(&job, cache, &wanted, answer, err);
    }
    fc_auto_result result = {0};
    const fc_status status = fc_job_run(&job, cache, &result, err);
    *answer = status ? NULL : fc_result_to_json(&result);
    return status;
}

fc_status fc_answer_request(fc_server *server, const json_t *request, json_t **answer,
                            fc_error *err)
{
    *err = (fc_error){0};
    const fc_status status = perform(server, request, answer, err);
    fc_cache_trim(&server->cache, server->cache_bytes);
    return status;
}

/* Moves a standard stream to a descriptor that no other code knows, and no child inherits. */
static FILE *take_stream(int standard, const char *mode, int replacement)
{
    const int moved = fcntl(standard, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return moved < 0 || dup2(replacement, standard) < 0 ? NULL : fdopen(moved, mode);
}

int fc_serve_requests(const char *plugin, const fc_interpreter *interpreter)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* Whatever a kernel or a library prints must not land among the replies, and a debugger's
     * prompt must not wait for the requests. */
    const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    FILE *requests = nothing < 0 ? NULL : take_stream(STDIN_FILENO, "r", nothing);
    if (!requests)
        return EXIT_FAILURE;
    FILE *replies = take_stream(STDOUT_FILENO, "w", STDERR_FILENO);
    if (!replies) {
        fclose(requests);
        return EXIT_FAILURE;
    }
    fc_registry registry = fc_registry_of(fc_families);
    const char *digest = NULL;
    fc_error why = {0};
    fc_status status =
        plugin ? fc_load_backend(interpreter, &registry, plugin, &digest, &why) : FC_OK;
    if (status)
        fprintf(stderr, "fieldcheck: in the worker: %s\n", why.message);

    fc_server server = {&registry, interpreter, .cache_bytes = (size_t)(fc_host_memory() / 8)};
    json_t *request = NULL;
    while (!status && (request = fc_worker_receive(requests))) {
        fc_error err;
        json_t *answer = NULL;
        const fc_status done = fc_answer_request(&server, request, &answer, &err);
        json_auto_t *reply = json_pack("{s:i, s:o, s:o*}", "status", done, "message",
                                       fc_json_text(done ? err.message : ""), "answer", answer);
        status = fc_worker_send(replies, reply, NULL);
        json_decref(request);
    }
    fc_cache_free(&server.cache);
    fclose(requests);
    fclose(replies);
    fc_plugin_close(&registry);
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
