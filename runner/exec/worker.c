#include "runner/exec/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/status.h"
#include "driver/clock.h"
#include "runner/base/json.h"
#include "runner/base/threads.h"

enum { TICK_MS = 100 };

fc_status fc_worker_send(FILE *pipe, const json_t *message, fc_error *err)
{
    if (json_dumpf(message, pipe, JSON_COMPACT | FC_JSON_DIGITS) != 0 || fputc('\n', pipe) == EOF ||
        fflush(pipe) != 0)
        return fc_fail(err, FC_ERR_SYSTEM, "cannot write to a pipe: %s", strerror(errno));
    return FC_OK;
}

json_t *fc_worker_receive(FILE *pipe)
{
    char *line = NULL;
    size_t room = 0;
    json_t *message = getline(&line, &room, pipe) > 0 ? json_loads(line, 0, NULL) : NULL;
    free(line);
    return message;
}

int fc_worker_stop(fc_worker *worker)
{
    int wait_status = 0;
    if (worker->requests)
        fclose(worker->requests);
    if (worker->replies)
        fclose(worker->replies);
    if (worker->pid > 0)
        waitpid(worker->pid, &wait_status, 0);
    worker->requests = worker->replies = NULL;
    worker->pid = 0;
    return wait_status;
}

void fc_worker_kill(fc_worker *worker)
{
    if (worker->pid > 0)
        kill(worker->pid, SIGKILL);
    fc_worker_stop(worker);
}

/* Returns an errno value. */
static int spawn(fc_worker *worker, int input, int output)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    char *program = (char *)worker->program, *plugin = (char *)worker->plugin;
    char *const native[] = {program, FC_WORKER_COMMAND, plugin, NULL};
    char *const hosted[] = {program, "-m", "fieldcheck", FC_WORKER_COMMAND, plugin, NULL};
    const cpu_set_t cores = fc_threads_unbind();
    const int failure = posix_spawn(&worker->pid, program, &actions, NULL,
                                    worker->is_python ? hosted : native, environ);
    sched_setaffinity(0, sizeof cores, &cores);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static fc_status start(fc_worker *worker, fc_error *err)
{
    int down[2], up[2];
    if (pipe2(down, O_CLOEXEC) != 0 || pipe2(up, O_CLOEXEC) != 0)
        return fc_fail(err, FC_ERR_MEMORY, "cannot make a pipe: %s", strerror(errno));
    const int failure = spawn(worker, down[0], up[1]);
    close(down[0]);
    close(up[1]);
    worker->requests = fdopen(down[1], "w");
    worker->replies = fdopen(up[0], "r");
    if (!failure && worker->requests && worker->replies)
        return FC_OK;
    fc_worker_stop(worker);
    return fc_fail(err, FC_ERR_MEMORY, "cannot start %s: %s", worker->program,
                   strerror(failure ? failure : ENOMEM));
}

static bool has_replied(const fc_worker *worker, int wait_ms)
{
    struct pollfd replies = {.fd = fileno(worker->replies), .events = POLLIN};
    return poll(&replies, 1, wait_ms) > 0;
}

static bool is_overdue(const fc_worker *worker)
{
    return fc_clock() - worker->asked_at >= worker->timeout_s;
}

bool fc_worker_is_done(const fc_worker *worker, int wait_ms)
{
    return has_replied(worker, wait_ms) || is_overdue(worker);
}

/* False if time ran out first. */
static bool await_reply(const fc_worker *worker)
{
    const bool show = worker->activity && isatty(STDERR_FILENO);
    do
        if (show)
            fprintf(stderr, "\r%.68s %.0f s\033[K", worker->activity,
                    fc_clock() - worker->asked_at);
    while (!fc_worker_is_done(worker, TICK_MS));
    if (show)
        fputs("\r\033[K", stderr);
    return has_replied(worker, 0);
}

static fc_status explain_death(int wait_status, fc_error *err)
{
    if (WIFSIGNALED(wait_status))
        return fc_fail(err, FC_ERR_DEVICE, "the worker died of signal %d (%s)",
                       WTERMSIG(wait_status), strsignal(WTERMSIG(wait_status)));
    return fc_fail(err, FC_ERR_DEVICE, "the worker exited with status %d",
                   WEXITSTATUS(wait_status));
}

/* A dead worker must show as a failed write, not end this process too. */
static fc_status send_request(fc_worker *worker, const json_t *request, fc_error *err)
{
    const sighandler_t before = signal(SIGPIPE, SIG_IGN);
    fc_status status = fc_worker_send(worker->requests, request, err);
    if (status)
        status = explain_death(fc_worker_stop(worker), err);
    signal(SIGPIPE, before);
    return status;
}

fc_status fc_worker_collect(fc_worker *worker, json_t **answer, fc_error *err)
{
    *answer = NULL;
    if (!await_reply(worker)) {
        fc_worker_kill(worker);
        return fc_fail(err, FC_ERR_DEVICE, "no result after %g s; --timeout raises the limit",
                       worker->timeout_s);
    }
    json_auto_t *reply = fc_worker_receive(worker->replies);
    if (!reply)
        return explain_death(fc_worker_stop(worker), err);
    const fc_status status = (fc_status)json_integer_value(json_object_get(reply, "status"));
    *answer = json_incref(json_object_get(reply, "answer"));
    if (status)
        fc_error_set(err, "%s", fc_get_text(reply, "message"));
    if (status == FC_ERR_DEVICE)
        fc_worker_kill(worker); /* a CUDA fault lasts as long as the process */
    return status;
}

fc_status fc_worker_post(fc_worker *worker, json_t *request, fc_error *err)
{
    json_object_set_new(request, "device", json_integer(worker->device));
    fc_status status = worker->pid ? FC_OK : start(worker, err);
    if (!status)
        status = send_request(worker, request, err);
    json_decref(request);
    worker->asked_at = fc_clock();
    return status;
}

fc_status fc_worker_ask(fc_worker *worker, json_t *request, json_t **answer, fc_error *err)
{
    *answer = NULL;
    if (worker->answer_here) {
        json_auto_t *taken = request;
        fc_error unread;
        return worker->answer_here(worker->server, taken, answer, err ? err : &unread);
    }
    const fc_status status = fc_worker_post(worker, request, err);
    return status ? status : fc_worker_collect(worker, answer, err);
}
