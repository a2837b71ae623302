/* The file of known failures. See "Known failures" in docs/commands.md. */
#pragma once

#include "runner/results/result.h"

/* Every line of the file, so that an update keeps what was written by hand. Zeroed, it lists
 * nothing. End with fc_known_free. */
typedef struct fc_known_failures {
    struct fc_known_line *list;
    size_t count;
    bool has_crlf;
} fc_known_failures;

/* With `may_be_absent`, a file that does not exist lists nothing. */
fc_status fc_known_read(const char *path, bool may_be_absent, fc_known_failures *known,
                        fc_error *err);
void fc_known_free(fc_known_failures *known);

/* Records in a stored result what the list says of it. Its status does not change. */
void fc_known_mark(const fc_known_failures *known, const char *job, json_t *stored);

/* Lists the job if it fails in a way that is not listed, and takes it off the list if it passes. */
fc_status fc_known_update(fc_known_failures *known, const char *job, const json_t *stored,
                          fc_error *err);
fc_status fc_known_write(const char *path, const fc_known_failures *known, fc_error *err);
