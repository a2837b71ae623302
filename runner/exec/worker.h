/* The process that runs jobs, so that a crash or a hang costs one result. It is this program
 * executed afresh, since CUDA and OpenMP do not survive fork. Requests and replies are one line of
 * JSON each, over pipes. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

#include "fieldcheck.h"

/* The command that makes the program a worker. */
#define FC_WORKER_COMMAND "--worker"

struct fc_server;

/* Set the first six fields, zero the rest, and end with fc_worker_stop. */
typedef struct fc_worker {
    const char *program;
    bool is_python;     /* `program` is the interpreter that hosts it */
    const char *plugin; /* for it to load; may be NULL */
    int device;
    double timeout_s;     /* for one request */
    const char *activity; /* shown as progress, if standard error is a terminal */

    /* Or set only these, and fc_worker_ask has its answers from this process. */
    fc_status (*answer_here)(struct fc_server *server, const json_t *request, json_t **answer,
                             fc_error *err);
    struct fc_server *server;

    pid_t pid;
    double asked_at;
    FILE *requests, *replies;
} fc_worker;

/* Takes over `request`, and starts a worker if there is none. The status is the task's, or
 * FC_ERR_DEVICE if the worker died or ran out of time; that status always ends the worker. On
 * success the caller releases *answer. */
fc_status fc_worker_ask(fc_worker *worker, json_t *request, json_t **answer, fc_error *err);

/* The same in two halves, for a caller that has other things to watch in between. */
fc_status fc_worker_post(fc_worker *worker, json_t *request, fc_error *err);
bool fc_worker_is_done(const fc_worker *worker, int wait_ms);
fc_status fc_worker_collect(fc_worker *worker, json_t **answer, fc_error *err);

int fc_worker_stop(fc_worker *worker);  /* returns its wait status */
void fc_worker_kill(fc_worker *worker); /* even in the middle of a request */

/* Writes one line and flushes it. */
fc_status fc_worker_send(FILE *pipe, const json_t *message, fc_error *err);

/* NULL at the end of the pipe, or if the line is cut short. */
json_t *fc_worker_receive(FILE *pipe);
