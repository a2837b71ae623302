/* `verify`, `tune` and the readers, for particles that Python holds or wants to hold. */
#pragma once

#include "formats/frame.h"

/* What the command's flags would say. Text may be NULL, but for `path`, `system` and `method`. */
typedef struct fc_bridge_subject {
    const char *path;             /* the file to read, or a name for the frame that is given */
    const char *system, *method;  /* JSON maps of keys of a case */
    const char *const *overrides; /* "key=value", ending with NULL */
    const char *force_case, *topology, *minus, *log; /* paths */
    const fc_plugin *plugin;                         /* a back end written in Python; may be NULL */
    void (*begin_job)(fc_method *method);            /* with it, as in fc_interpreter */
} fc_bridge_subject;

/* Starts zeroed, and ends with fc_bridge_reply_free, also after a failure. Text may be NULL. */
typedef struct fc_bridge_reply {
    char *results;          /* a JSON list */
    char *text;             /* what the command prints */
    char *notes, *warnings; /* a line for each */
} fc_bridge_reply;

/* Leaves it zeroed. */
void fc_bridge_reply_free(fc_bridge_reply *reply);

typedef struct fc_bridge_query {
    fc_bridge_subject subject;
    const fc_frame *frame;   /* which is only borrowed */
    bool has_all_exclusions; /* see fc_source_take */
    const char *backend;     /* "cpu", "gpu", or NULL for a GPU if there is one */
    int device;
    bool all; /* the exact sum on every particle */
} fc_bridge_query;

/* `tolerance` is as the flag takes it, or NULL. `index` is that of the frame in its file. */
fc_status fc_bridge_verify(const fc_bridge_query *query, const char *tolerance, size_t index,
                           fc_bridge_reply *reply, fc_error *err);

/* `accuracy` is as the flag takes it, or NULL. `code` and `frees_cutoff` are as in fc_tuner. */
fc_status fc_bridge_tune(const fc_bridge_query *query, const char *accuracy, const char *code,
                         bool frees_cutoff, fc_precision precision, fc_bridge_reply *reply,
                         fc_error *err);

/* The frames of a file. Starts zeroed, and ends with fc_bridge_file_close, also after a failure. */
typedef struct fc_bridge_file {
    fc_frame frame;        /* the last one read, which the next replaces */
    size_t frames;         /* read or passed over so far */
    bool finished;         /* there was no further frame */
    bool cut_short;        /* the last failure was that the file ends within a frame */
    bool holds_masses;     /* its format is one for gravity */
    fc_bridge_reply reply; /* the notes and warnings so far */
    struct fc_bridge_reading *reading;
} fc_bridge_file;

fc_status fc_bridge_file_open(const fc_bridge_subject *subject, fc_bridge_file *file,
                              fc_error *err);
fc_status fc_bridge_file_next(fc_bridge_file *file, fc_error *err);
void fc_bridge_file_close(fc_bridge_file *file);
